from typing import Any, Literal, TypeAlias, overload

from tinytensor._tensor import Tensor
from tinytensor._types import Int, Scalar

_Yes: TypeAlias = Literal[True]
_No: TypeAlias = Literal[False]

# These two give a tensor, and one more for each flag that is set.
@overload
def unique(
    input: Tensor, sorted: bool = True, return_inverse: _No = False, return_counts: _No = False, dim: Int | None = None,
) -> Tensor: ...
@overload
def unique(
    input: Tensor, sorted: bool = True, *, return_inverse: _Yes, return_counts: _No = False, dim: Int | None = None,
) -> tuple[Tensor, Tensor]: ...
@overload
def unique(
    input: Tensor, sorted: bool = True, return_inverse: _No = False, *, return_counts: _Yes, dim: Int | None = None,
) -> tuple[Tensor, Tensor]: ...
@overload
def unique(
    input: Tensor, sorted: bool = True, *, return_inverse: _Yes, return_counts: _Yes, dim: Int | None = None,
) -> tuple[Tensor, Tensor, Tensor]: ...
@overload
def unique(
    input: Tensor, sorted: bool = True, return_inverse: bool = False, return_counts: bool = False,
    dim: Int | None = None,
) -> Any: ...
@overload
def unique_consecutive(
    input: Tensor, return_inverse: _No = False, return_counts: _No = False, dim: Int | None = None,
) -> Tensor: ...
@overload
def unique_consecutive(
    input: Tensor, *, return_inverse: _Yes, return_counts: _No = False, dim: Int | None = None,
) -> tuple[Tensor, Tensor]: ...
@overload
def unique_consecutive(
    input: Tensor, return_inverse: _No = False, *, return_counts: _Yes, dim: Int | None = None,
) -> tuple[Tensor, Tensor]: ...
@overload
def unique_consecutive(
    input: Tensor, *, return_inverse: _Yes, return_counts: _Yes, dim: Int | None = None,
) -> tuple[Tensor, Tensor, Tensor]: ...
@overload
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: Int | None = None,
) -> Any: ...
def bincount(input: Tensor, weights: Tensor | None = None, minlength: Int = 0) -> Tensor: ...
def histc(input: Tensor, bins: Int = 100, min: Scalar = 0, max: Scalar = 0, *, out: Tensor | None = None) -> Tensor: ...
