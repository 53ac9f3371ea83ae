"""PyTorch's formats: a pickle, in which each storage is a persistent id, and the storages' bytes apart from it."""

LEGACY_MAGIC, LEGACY_VERSION = 0x1950A86A20F9469CFC6C, 1001
