"""Utilities under PyTorch's names."""

from tinytensor._ops.exports import claim as _claim
from tinytensor.nn.utils import parametrizations, parametrize, rnn
from tinytensor.nn.utils._fusion import (
    fuse_conv_bn_eval,
    fuse_conv_bn_weights,
    fuse_linear_bn_eval,
    fuse_linear_bn_weights,
)
from tinytensor.nn.utils._hooked_norms import (
    _SpectralNormHook,
    _SpectralNormLoadHook,
    _SpectralNormSaveHook,
    _WeightNormHook,
    remove_spectral_norm,
    remove_weight_norm,
    spectral_norm,
    weight_norm,
)
from tinytensor.nn.utils._tools import parameters_to_vector, skip_init, vector_to_parameters

__all__ = [
    "fuse_conv_bn_eval", "fuse_conv_bn_weights", "fuse_linear_bn_eval", "fuse_linear_bn_weights",
    "parameters_to_vector", "parametrizations", "parametrize", "remove_spectral_norm", "remove_weight_norm", "rnn",
    "skip_init", "spectral_norm", "vector_to_parameters", "weight_norm",
]

_claim(globals(), _SpectralNormHook, _SpectralNormLoadHook, _SpectralNormSaveHook, _WeightNormHook)
