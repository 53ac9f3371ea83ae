"""Weight norm and spectral norm, as parametrizations."""

from tinytensor._ops.exports import claim as _claim
from tinytensor.nn.utils._reparametrized import _OlderKeys, _SpectralNorm, _WeightNorm, spectral_norm, weight_norm

__all__ = [
    "spectral_norm", "weight_norm",
]

_claim(globals(), _OlderKeys, _SpectralNorm, _WeightNorm)
