"""Assertions about tensors, for tests."""

from tinytensor._engine.exports import export as _export

_export(globals())
