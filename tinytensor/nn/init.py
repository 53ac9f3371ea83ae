"""Fill new weights in place. Without a `generator`, they draw from a fast stream that `manual_seed` also sets."""

from tinytensor._ops.exports import claim as _claim
from tinytensor.nn._init import _calculate_correct_fan as _calculate_correct_fan
from tinytensor.nn._init import _calculate_fan_in_and_fan_out as _calculate_fan_in_and_fan_out
from tinytensor.nn._init import _no_grad_fill_ as _no_grad_fill_
from tinytensor.nn._init import _no_grad_normal_ as _no_grad_normal_
from tinytensor.nn._init import _no_grad_trunc_normal_ as _no_grad_trunc_normal_
from tinytensor.nn._init import _no_grad_uniform_ as _no_grad_uniform_
from tinytensor.nn._init import _no_grad_zero_ as _no_grad_zero_
from tinytensor.nn._init import (
    calculate_gain,
    constant_,
    dirac_,
    eye_,
    kaiming_normal_,
    kaiming_uniform_,
    normal_,
    ones_,
    orthogonal_,
    sparse_,
    trunc_normal_,
    uniform_,
    xavier_normal_,
    xavier_uniform_,
    zeros_,
)

__all__ = [
    "calculate_gain", "constant_", "dirac_", "eye_", "kaiming_normal_", "kaiming_uniform_", "normal_", "ones_",
    "orthogonal_", "sparse_", "trunc_normal_", "uniform_", "xavier_normal_", "xavier_uniform_", "zeros_",
]

_claim(globals())
