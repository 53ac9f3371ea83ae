from collections.abc import Sequence
from typing import Literal, NamedTuple, overload, type_check_only

from tinytensor._tensor import Tensor
from tinytensor._types import ArrayLike, Int, Number

@type_check_only
class ValuesAndIndices(NamedTuple):
    values: Tensor
    indices: Tensor

def sort(
    input: Tensor, dim: Int = -1, descending: bool = False, *, stable: bool | None = None,
    out: Sequence[Tensor] | None = None, axis: Int | None = None,
) -> ValuesAndIndices: ...
def argsort(
    input: Tensor, dim: Int = -1, descending: bool = False, *, stable: bool | None = None, out: Tensor | None = None,
    axis: Int | None = None,
) -> Tensor: ...
def topk(
    input: Tensor, k: Int, dim: Int = -1, largest: bool = True, sorted: bool = True, *,
    out: Sequence[Tensor] | None = None, axis: Int | None = None,
) -> ValuesAndIndices: ...
def kthvalue(
    input: Tensor, k: Int, dim: Int = -1, keepdim: bool = False, *, out: Sequence[Tensor] | None = None,
    axis: Int | None = None, keepdims: bool | None = None,
) -> ValuesAndIndices: ...
@overload
def median(input: Tensor, dim: None = None, *, axis: None = None) -> Tensor: ...
@overload
def median(
    input: Tensor, dim: Int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None,
    keepdims: bool | None = None,
) -> ValuesAndIndices: ...
@overload
def median(
    input: Tensor, *, axis: Int, keepdim: bool = False, out: Sequence[Tensor] | None = None,
    keepdims: bool | None = None,
) -> ValuesAndIndices: ...
def quantile(
    input: Tensor, q: Number | ArrayLike, dim: Int | None = None, keepdim: bool = False, *,
    interpolation: Literal["linear", "lower", "higher", "midpoint", "nearest"] = "linear", out: Tensor | None = None,
    axis: Int | None = None, keepdims: bool | None = None,
) -> Tensor: ...
