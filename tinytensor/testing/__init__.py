"""Assertions about tensors, for tests."""

from tinytensor._ops.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor.testing._assertions")
