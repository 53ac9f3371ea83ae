"""Discrete Fourier transforms."""

from tinytensor._ops.exports import export as _export

_export(globals())
