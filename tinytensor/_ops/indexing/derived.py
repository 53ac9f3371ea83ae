"""Indexing that is put together from views and the other operations here."""

from __future__ import annotations

from math import prod

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import function, method, operation
from tinytensor._engine.arguments import checked_dim, checked_int
from tinytensor._engine.checks import require_same_dtype
from tinytensor._engine.indexing import IndexRangeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tinytensor._types import Flag, Int, Ints, Tensor, Value


@method()
def put_(self: Tensor, index: Tensor, source: Tensor, accumulate: Flag = False) -> Tensor:
    """Write, or add, each element of `source` at an index into all the elements. The inverse of `take`.

    >>> tt.zeros(2, 2).put_(tt.tensor([1, -1]), tt.tensor([5., 6.]))
    tensor([[0., 5.],
            [0., 6.]])
    """
    require_same_dtype(self, source, "source")
    if index.dtype is not tt.int64:
        raise RuntimeError(f"the index must be int64; got {index.dtype}")
    if index.numel() != source.numel():
        raise IndexError(f"expected an element for each of {index.numel()} indices; got {source.numel()}")
    index, source = index.flatten(), source.flatten()
    if self.is_contiguous():
        self.view(-1).index_put_([index], source, accumulate)
        return self
    if ((index < -self.numel()) | (index >= self.numel())).any():
        raise IndexRangeError(f"an index is out of range for {self.numel()} elements")
    return self.index_put_(unravel_index(index, self.shape), source, accumulate)


@operation()
def put(input: Tensor, index: Tensor, source: Tensor, accumulate: Flag = False) -> Tensor:
    """`put_` on a copy.

    >>> tt.put(tt.zeros(3), tt.tensor([1, 1]), tt.ones(2), accumulate=True)
    tensor([0., 2., 0.])
    """
    return put_(input.clone(), index, source, accumulate)


def _reduction(input: Tensor, dim: Int, index: Tensor, source: Tensor, reduce: str) -> tuple[Any, ...]:
    """The arguments for `scatter_reduce`."""
    dim, target, rows = checked_dim(dim, max(input.ndim, 1)), tt.atleast_1d(input), tt.atleast_1d(source)
    if reduce not in ("prod", "mean", "amax", "amin"):
        raise RuntimeError(f"reduce must be 'prod', 'mean', 'amax' or 'amin'; got {reduce!r}")
    if index.ndim > 1:
        raise IndexError(f"the index must be a vector; got shape {tuple(index.shape)}")
    if rows.shape != (shape := (*target.shape[:dim], index.numel(), *target.shape[dim + 1 :])):
        raise RuntimeError(f"expected a source of shape {shape}; got {tuple(source.shape)}")
    return dim, index.view(index.numel(), *[1] * (len(shape) - 1 - dim)).expand(shape), rows, reduce


@operation(out="same dtype")
def index_reduce(
    input: Tensor, dim: Int, index: Tensor, source: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """`index_add`, but by "prod", "mean", "amax" or "amin". Without `include_self`, the old value does not count.

    >>> tt.index_reduce(tt.ones(2), 0, tt.tensor([0, 0]), tt.tensor([3., 4.]), "prod")
    tensor([12.,  1.])
    """
    return input.scatter_reduce(*_reduction(input, dim, index, source, reduce), include_self=include_self)


@method()
def index_reduce_(
    self: Tensor, dim: Int, index: Tensor, source: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """`index_reduce`, in place.

    >>> tt.ones(2).index_reduce_(0, tt.tensor([0, 0]), tt.tensor([3., 4.]), "amax")
    tensor([4., 1.])
    """
    return self.scatter_reduce_(*_reduction(self, dim, index, source, reduce), include_self=include_self)


def _with_view_replaced(copy: Tensor, view_of: Callable[[Tensor], Tensor], src: Tensor) -> Tensor:
    view = view_of(copy)
    if view.shape != src.shape:
        raise RuntimeError(f"expected a source of shape {tuple(view.shape)}; got {tuple(src.shape)}")
    view.copy_(src)
    return copy


@operation(shape=shapes.as_written)
def select_scatter(input: Tensor, src: Tensor, dim: Int, index: Int) -> Tensor:
    """A copy with `src` in the place of `select(dim, index)`.

    >>> tt.select_scatter(tt.zeros(2, 2), tt.ones(2), 1, 0)
    tensor([[1., 0.],
            [1., 0.]])
    """
    return _with_view_replaced(input.clone(), lambda copy: copy.select(dim, index), src)


@operation(out="same dtype", shape=shapes.as_written)
def slice_scatter(
    input: Tensor, src: Tensor, dim: Int = 0, start: int | None = None, end: int | None = None, step: Int = 1
) -> Tensor:
    """A copy with `src` in the place of a slice along `dim`.

    >>> tt.slice_scatter(tt.zeros(4), tt.ones(2), step=2)
    tensor([1., 0., 1., 0.])
    """
    key = (slice(None),) * checked_dim(dim, input.ndim) + (slice(start, end, step),)
    return _with_view_replaced(input.clone(), lambda copy: copy[key], src)


@operation(shape=shapes.as_written)
def diagonal_scatter(input: Tensor, src: Tensor, offset: Int = 0, dim1: Int = 0, dim2: Int = 1) -> Tensor:
    """A copy with `src` in the place of a `diagonal`.

    >>> tt.diagonal_scatter(tt.zeros(2, 2), tt.tensor([1., 2.]))
    tensor([[1., 0.],
            [0., 2.]])
    """
    return _with_view_replaced(input.clone(), lambda copy: copy.diagonal(offset, dim1, dim2), src)


@operation()
def as_strided_scatter(
    input: Tensor, src: Tensor, size: Ints, stride: Ints, storage_offset: int | None = None
) -> Tensor:
    """A copy, with its whole storage, that has `src` in the place of an `as_strided` view.

    >>> tt.as_strided_scatter(tt.zeros(4), tt.ones(2), (2,), (3,))
    tensor([1., 0., 0., 1.])
    """
    whole = input.as_strided([input.untyped_storage().nbytes() // input.itemsize], [1], 0).clone()
    copy = whole.as_strided(input.shape, input.stride(), input.storage_offset())
    return _with_view_replaced(input.clone() if 0 in input.stride() else copy,
                               lambda copy: copy.as_strided(size, stride, storage_offset), src)


@method(shape=shapes.as_written)
def fill_diagonal_(self: Tensor, fill_value: Value, wrap: Flag = False) -> Tensor:
    """Set each element whose indices are all equal. With `wrap`, a tall matrix's diagonal starts again, a row on.

    >>> tt.zeros(2, 3).fill_diagonal_(1)
    tensor([[1., 0., 0.],
            [0., 1., 0.]])
    """
    if self.ndim < 2 or (self.ndim > 2 and len(set(self.shape)) > 1):
        raise RuntimeError(f"expected a matrix, or more dims that are equally long; got {tuple(self.shape)}")
    for block in self.split(self.size(1) + 1) if wrap else [self]:
        block.as_strided([min(block.shape)], [sum(block.stride())]).fill_(fill_value)
    return self


@function()
def unravel_index(indices: Tensor, shape: Int | Ints) -> tuple[Tensor, ...]:
    """For row-major indices into all the elements of a shape, the index along each dim.

    >>> tt.unravel_index(tt.tensor([1, 5]), (2, 3))
    (tensor([0, 1]), tensor([1, 2]))
    """
    if indices.is_floating_point() or indices.is_complex() or indices.dtype is tt.bool:
        raise TypeError(f"the indices must be integers; got {indices.dtype}")
    sizes = [checked_int(size, "a size") for size in (shape if isinstance(shape, tuple | list) else [shape])]
    if min(sizes, default=0) < 0:
        raise ValueError(f"a size cannot be negative; got {tuple(sizes)}")
    return tuple(indices.long() // prod(sizes[dim + 1 :]) % size for dim, size in enumerate(sizes))


@operation(out="same dtype")
def nonzero_static(input: Tensor, *, size: int, fill_value: int = -1) -> Tensor:
    """`nonzero`, cut or padded to `size` rows.

    >>> tt.nonzero_static(tt.tensor([0, 7]), size=2)
    tensor([[ 1],
            [-1]])
    """
    result, found = tt.full((size, input.ndim), fill_value), input.nonzero()[:size]
    result[: len(found)] = found
    return result
