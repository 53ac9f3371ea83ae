# Written by `python -m tools.describe`.

from tinytensor.array_api._fft import fft as fft
from tinytensor.array_api._fft import fftfreq as fftfreq
from tinytensor.array_api._fft import fftn as fftn
from tinytensor.array_api._fft import fftshift as fftshift
from tinytensor.array_api._fft import hfft as hfft
from tinytensor.array_api._fft import ifft as ifft
from tinytensor.array_api._fft import ifftn as ifftn
from tinytensor.array_api._fft import ifftshift as ifftshift
from tinytensor.array_api._fft import ihfft as ihfft
from tinytensor.array_api._fft import irfft as irfft
from tinytensor.array_api._fft import irfftn as irfftn
from tinytensor.array_api._fft import rfft as rfft
from tinytensor.array_api._fft import rfftfreq as rfftfreq
from tinytensor.array_api._fft import rfftn as rfftn

__all__ = [
    "fft", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifftn", "ifftshift", "ihfft", "irfft", "irfftn", "rfft",
    "rfftfreq", "rfftn"
]
