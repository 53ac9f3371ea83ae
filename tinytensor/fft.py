"""Discrete Fourier transforms along one dim, which NumPy computes."""

from tinytensor._engine.homes import publish_all as _publish_all
from tinytensor._ops.fft import fft, ifft, irfft, rfft

__all__ = ["fft", "ifft", "irfft", "rfft"]
_publish_all(globals())
