from collections.abc import Sequence

from tinytensor._ops.order import ValuesAndIndices
from tinytensor._tensor import Tensor
from tinytensor._types import DType, Int

def cumsum(
    input: Tensor, dim: Int | None = None, *, dtype: DType | None = None, out: Tensor | None = None,
    axis: Int | None = None,
) -> Tensor: ...
def cumprod(
    input: Tensor, dim: Int | None = None, *, dtype: DType | None = None, out: Tensor | None = None,
    axis: Int | None = None,
) -> Tensor: ...
def cumsum_(self: Tensor, dim: Int | None = None, *, dtype: DType | None = None, axis: Int | None = None) -> Tensor: ...
def cumprod_(
    self: Tensor, dim: Int | None = None, *, dtype: DType | None = None, axis: Int | None = None,
) -> Tensor: ...
def cummax(
    input: Tensor, dim: Int | None = None, *, out: Sequence[Tensor] | None = None, axis: Int | None = None,
) -> ValuesAndIndices: ...
def cummin(
    input: Tensor, dim: Int | None = None, *, out: Sequence[Tensor] | None = None, axis: Int | None = None,
) -> ValuesAndIndices: ...
