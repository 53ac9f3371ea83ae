"""The standard's Fourier transform extension."""

import tinytensor.array_api._fft as _fft
from tinytensor._ops.exports import export as _export
from tinytensor.array_api._arguments import functions_of as _functions_of

globals().update(_functions_of(_fft))
_export(globals())
