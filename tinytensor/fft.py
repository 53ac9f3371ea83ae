"""Discrete Fourier transforms, which NumPy computes."""

from tinytensor._engine.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor._ops.spectral.fft")
