from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias, overload, type_check_only

import numpy as np

from tinytensor._ops.order import ValuesAndIndices
from tinytensor._tensor import Tensor
from tinytensor._types import DType, Int, Ints

_Dim: TypeAlias = int | np.integer[Any]
_Dims: TypeAlias = Int | Ints | None

@type_check_only
class MinAndMax(NamedTuple):
    min: Tensor
    max: Tensor

def sum(
    input: Tensor, dim: _Dims = None, keepdim: bool = False, *, dtype: DType | None = None, out: Tensor | None = None,
    axis: _Dims = None, keepdims: bool | None = None,
) -> Tensor: ...
def mean(
    input: Tensor, dim: _Dims = None, keepdim: bool = False, *, dtype: DType | None = None, out: Tensor | None = None,
    axis: _Dims = None, keepdims: bool | None = None,
) -> Tensor: ...
def nansum(
    input: Tensor, dim: _Dims = None, keepdim: bool = False, *, dtype: DType | None = None, out: Tensor | None = None,
    axis: _Dims = None, keepdims: bool | None = None,
) -> Tensor: ...
def nanmean(
    input: Tensor, dim: _Dims = None, keepdim: bool = False, *, dtype: DType | None = None, out: Tensor | None = None,
    axis: _Dims = None, keepdims: bool | None = None,
) -> Tensor: ...
def prod(
    input: Tensor, dim: Int | None = None, keepdim: bool = False, *, dtype: DType | None = None,
    out: Tensor | None = None, axis: Int | None = None, keepdims: bool | None = None,
) -> Tensor: ...
def all(
    input: Tensor, dim: _Dims = None, keepdim: bool = False, *, out: Tensor | None = None, axis: _Dims = None,
    keepdims: bool | None = None,
) -> Tensor: ...
def any(
    input: Tensor, dim: _Dims = None, keepdim: bool = False, *, out: Tensor | None = None, axis: _Dims = None,
    keepdims: bool | None = None,
) -> Tensor: ...
def amax(
    input: Tensor, dim: _Dims = None, keepdim: bool = False, *, out: Tensor | None = None, axis: _Dims = None,
    keepdims: bool | None = None,
) -> Tensor: ...
def amin(
    input: Tensor, dim: _Dims = None, keepdim: bool = False, *, out: Tensor | None = None, axis: _Dims = None,
    keepdims: bool | None = None,
) -> Tensor: ...
def logsumexp(
    input: Tensor, dim: _Dims = None, keepdim: bool = False, *, out: Tensor | None = None, axis: _Dims = None,
    keepdims: bool | None = None,
) -> Tensor: ...
def argmax(
    input: Tensor, dim: Int | None = None, keepdim: bool = False, *, out: Tensor | None = None, axis: Int | None = None,
    keepdims: bool | None = None,
) -> Tensor: ...
def argmin(
    input: Tensor, dim: Int | None = None, keepdim: bool = False, *, out: Tensor | None = None, axis: Int | None = None,
    keepdims: bool | None = None,
) -> Tensor: ...
def count_nonzero(input: Tensor, dim: _Dims = None, *, axis: _Dims = None) -> Tensor: ...
def aminmax(
    input: Tensor, *, dim: Int | None = None, keepdim: bool = False, out: Sequence[Tensor] | None = None,
    axis: Int | None = None, keepdims: bool | None = None,
) -> MinAndMax: ...

# A tensor has `__index__` too, so a dim is a plain integer here.
@overload
def max(
    input: Tensor, dim: None = None, *, other: Tensor | None = None, out: Tensor | None = None, axis: None = None,
) -> Tensor: ...
@overload
def max(input: Tensor, dim: Tensor, /, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(
    input: Tensor, dim: _Dim, keepdim: bool = False, *, out: Sequence[Tensor] | None = None,
    keepdims: bool | None = None,
) -> ValuesAndIndices: ...
@overload
def max(
    input: Tensor, *, axis: _Dim, keepdim: bool = False, out: Sequence[Tensor] | None = None,
    keepdims: bool | None = None,
) -> ValuesAndIndices: ...
@overload
def min(
    input: Tensor, dim: None = None, *, other: Tensor | None = None, out: Tensor | None = None, axis: None = None,
) -> Tensor: ...
@overload
def min(input: Tensor, dim: Tensor, /, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(
    input: Tensor, dim: _Dim, keepdim: bool = False, *, out: Sequence[Tensor] | None = None,
    keepdims: bool | None = None,
) -> ValuesAndIndices: ...
@overload
def min(
    input: Tensor, *, axis: _Dim, keepdim: bool = False, out: Sequence[Tensor] | None = None,
    keepdims: bool | None = None,
) -> ValuesAndIndices: ...

def var(
    input: Tensor, dim: _Dims = None, unbiased: bool | None = None, keepdim: bool = False, *,
    correction: float | None = None, out: Tensor | None = None, axis: _Dims = None, keepdims: bool | None = None,
) -> Tensor: ...
def std(
    input: Tensor, dim: _Dims = None, unbiased: bool | None = None, keepdim: bool = False, *,
    correction: float | None = None, out: Tensor | None = None, axis: _Dims = None, keepdims: bool | None = None,
) -> Tensor: ...
def var_mean(
    input: Tensor, dim: _Dims = None, unbiased: bool | None = None, keepdim: bool = False, *,
    correction: float | None = None, axis: _Dims = None, keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]: ...
def std_mean(
    input: Tensor, dim: _Dims = None, unbiased: bool | None = None, keepdim: bool = False, *,
    correction: float | None = None, axis: _Dims = None, keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]: ...
def norm(
    input: Tensor, p: float | str | None = "fro", dim: _Dims = None, keepdim: bool = False,
    out: Tensor | None = None, dtype: DType | None = None,
) -> Tensor: ...
