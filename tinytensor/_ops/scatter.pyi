from collections.abc import Sequence

from tinytensor._tensor import Tensor
from tinytensor._types import Int, Scalar

def index_copy_(
    self: Tensor, dim: Int | None = None, index: Tensor | None = None, source: Tensor | None = None, *,
    axis: Int | None = None,
) -> Tensor: ...
def index_copy(
    input: Tensor, dim: Int | None = None, index: Tensor | None = None, source: Tensor | None = None, *,
    out: Tensor | None = None, axis: Int | None = None,
) -> Tensor: ...
def index_add_(
    self: Tensor, dim: Int | None = None, index: Tensor | None = None, source: Tensor | None = None, *,
    alpha: Scalar = 1, axis: Int | None = None,
) -> Tensor: ...
def index_add(
    input: Tensor, dim: Int | None = None, index: Tensor | None = None, source: Tensor | None = None, *,
    alpha: Scalar = 1, out: Tensor | None = None, axis: Int | None = None,
) -> Tensor: ...
def index_fill_(
    self: Tensor, dim: Int | None = None, index: Tensor | None = None, value: Scalar | None = None, *,
    axis: Int | None = None,
) -> Tensor: ...
def index_fill(
    input: Tensor, dim: Int | None = None, index: Tensor | None = None, value: Scalar | None = None, *,
    axis: Int | None = None,
) -> Tensor: ...
def scatter_(
    self: Tensor, dim: Int | None = None, index: Tensor | None = None, src: Scalar | None = None, *,
    value: Scalar | None = None, reduce: str | None = None, axis: Int | None = None,
) -> Tensor: ...
def scatter(
    input: Tensor, dim: Int | None = None, index: Tensor | None = None, src: Scalar | None = None, *,
    value: Scalar | None = None, reduce: str | None = None, out: Tensor | None = None, axis: Int | None = None,
) -> Tensor: ...
def scatter_add_(
    self: Tensor, dim: Int | None = None, index: Tensor | None = None, src: Tensor | None = None, *,
    axis: Int | None = None,
) -> Tensor: ...
def scatter_add(
    input: Tensor, dim: Int | None = None, index: Tensor | None = None, src: Tensor | None = None, *,
    out: Tensor | None = None, axis: Int | None = None,
) -> Tensor: ...
def scatter_reduce_(
    self: Tensor, dim: Int | None = None, index: Tensor | None = None, src: Tensor | None = None,
    reduce: str | None = None, *, include_self: bool = True, axis: Int | None = None,
) -> Tensor: ...
def scatter_reduce(
    input: Tensor, dim: Int | None = None, index: Tensor | None = None, src: Tensor | None = None,
    reduce: str | None = None, *, include_self: bool = True, out: Tensor | None = None, axis: Int | None = None,
) -> Tensor: ...
def index_put_(input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False) -> Tensor: ...
def index_put(input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False) -> Tensor: ...
def masked_scatter_(self: Tensor, mask: Tensor, source: Tensor) -> Tensor: ...
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor: ...
