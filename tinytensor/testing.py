"""Assertions about tensors, for tests."""

from tinytensor._engine.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor._ops.testing")
