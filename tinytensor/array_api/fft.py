"""The standard's Fourier transform extension, which NumPy computes."""

from tinytensor._engine.homes import publish_all as _publish_all
from tinytensor.array_api._fft import (
    fft, fftfreq, fftn, fftshift, hfft, ifft, ifftn, ifftshift, ihfft, irfft, irfftn, rfft, rfftfreq, rfftn,
)

__all__ = [
    "fft", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifftn", "ifftshift", "ihfft", "irfft", "irfftn", "rfft",
    "rfftfreq", "rfftn",
]
_publish_all(globals())
