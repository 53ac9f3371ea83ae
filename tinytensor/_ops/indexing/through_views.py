"""Copy out of a view, or write through one."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import method, operation
from tinytensor._engine.arguments import checked_dim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinytensor._types import Flag, Int, Ints, Tensor, Value


@operation(out="same dtype", shape=shapes.as_written, any_dtype=True)
def narrow_copy(input: Tensor, dim: Int, start: Int, length: Int) -> Tensor:
    """A copy of what `narrow` gives.

    >>> tt.narrow_copy(tt.arange(4), 0, 1, 2)
    tensor([1, 2])
    """
    return input.narrow(dim, start, length).clone(memory_format=tt.contiguous_format)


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


@operation(shape=shapes.as_written)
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
