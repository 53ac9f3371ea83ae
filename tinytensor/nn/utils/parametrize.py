"""A module's tensor as a function of others."""

from tinytensor._ops.exports import claim as _claim
from tinytensor.nn.utils._parametrize import (
    ParametrizationList,
    _blank,
    cached,
    is_parametrized,
    register_parametrization,
    remove_parametrizations,
    type_before_parametrizations,
)

__all__ = [
    "ParametrizationList", "cached", "is_parametrized", "register_parametrization", "remove_parametrizations",
    "type_before_parametrizations",
]

_claim(globals(), _blank)
