"""Modes, and helpers for classes and functions that take part in `__torch_function__`."""

from tinytensor._ops.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor._dispatch.handlers")
