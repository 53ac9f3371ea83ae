"""PyTorch's formats: a pickle, in which each storage is a persistent id, and the storages' bytes apart from it."""
