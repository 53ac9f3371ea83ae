"""Tensors put together from several that are first given enough dims: NumPy's joins, blocks and grids."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._interop.arrays import operand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from tinytensor._types import Out, Tensor

function, _, _ = decorators(shape=shapes.as_written, any_dtype=True)


def _as_1d(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim else tensor.unsqueeze(0)


def _as_2d(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim > 1 else _as_1d(tensor).unsqueeze(0)


def _as_3d(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim > 2 else _as_2d(tensor).unsqueeze(2)


def _as_columns(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim > 1 else _as_1d(tensor).unsqueeze(1)


def _at_least(add_dims: Callable[[Tensor], Tensor], given: tuple[Any, ...]) -> Any:
    if len(given) == 1 and not isinstance(given[0], list | tuple):
        return add_dims(operand(given[0]))
    return tuple(add_dims(operand(item)) for item in (given[0] if len(given) == 1 else given))


def _with_dims(add_dims: Callable[[Tensor], Tensor], tensors: Sequence[object]) -> list[Tensor]:
    if not isinstance(tensors, list | tuple):
        raise TypeError(f"expected a list or tuple of tensors, not {type(tensors).__name__}")
    if not tensors:
        raise RuntimeError("expected at least one tensor, got none")
    return [add_dims(operand(item)) for item in tensors]


@function(view="always")
def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with at least one dim: the one result, or a tuple of several.

    >>> tt.atleast_1d(tt.tensor(5))
    tensor([5])
    """
    return _at_least(_as_1d, tensors)


@function(view="always")
def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with at least two dims; a vector becomes a row.

    >>> tt.atleast_2d(tt.tensor([1, 2]))
    tensor([[1, 2]])
    """
    return _at_least(_as_2d, tensors)


@function(view="always")
def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with at least three dims; a matrix gains a last one.

    >>> tt.atleast_3d(tt.ones(4)).shape
    tinytensor.Size([1, 4, 1])
    """
    return _at_least(_as_3d, tensors)


@function()
def hstack(tensors: Sequence[object], *, out: Out = None) -> Tensor:
    """Join along dim 1, or vectors along their only dim.

    >>> tt.hstack([tt.tensor([1, 2]), tt.tensor([3])])
    tensor([1, 2, 3])
    """
    items = _with_dims(_as_1d, tensors)
    return tt.cat(items, 0 if items[0].ndim == 1 else 1, out=out)


@function(aliases=["row_stack"])
def vstack(tensors: Sequence[object], *, out: Out = None) -> Tensor:
    """Join along dim 0, with vectors as rows.

    >>> tt.vstack([tt.tensor([1, 2]), tt.tensor([3, 4])])
    tensor([[1, 2],
            [3, 4]])
    """
    return tt.cat(_with_dims(_as_2d, tensors), 0, out=out)


@function()
def dstack(tensors: Sequence[object], *, out: Out = None) -> Tensor:
    """Join along dim 2, with matrices as planes.

    >>> tt.dstack([tt.ones(4, 5), tt.ones(4, 5)]).shape
    tinytensor.Size([4, 5, 2])
    """
    return tt.cat(_with_dims(_as_3d, tensors), 2, out=out)


@function()
def column_stack(tensors: Sequence[object], *, out: Out = None) -> Tensor:
    """Join along dim 1, with vectors as columns.

    >>> tt.column_stack([tt.tensor([1, 2]), tt.tensor([3, 4])])
    tensor([[1, 3],
            [2, 4]])
    """
    return tt.cat(_with_dims(_as_columns, tensors), 1, out=out)


@function()
def block_diag(*tensors: Tensor) -> Tensor:
    """A matrix with the given ones along its diagonal and zeros elsewhere. A vector counts as one row.

    >>> tt.block_diag(tt.tensor([[1, 2]]), tt.tensor([[3]]))
    tensor([[1, 2, 0],
            [0, 0, 3]])
    """
    given = [operand(tensor) for tensor in tensors]
    if not given:
        return tt.zeros(1, 0)
    for number, block in enumerate(given):
        if block.ndim > 2:
            raise RuntimeError(f"tensor {number} has {block.ndim} dims; expected at most 2")
    model, *others = sorted(given, key=lambda block: block.ndim == 0)  # 0-d tensors have less say in the dtype
    for block in others:
        model = tt.zeros((0,) if model.ndim else (), dtype=tt.result_type(model, block))
    blocks = [_as_2d(block) for block in given]
    dtype = model.dtype
    shape = sum(block.shape[0] for block in blocks), sum(block.shape[1] for block in blocks)
    result = blocks[0].new_zeros(shape, dtype=dtype)
    row = column = 0
    for block in blocks:
        height, width = block.shape
        result[row : row + height, column : column + width] = block
        row, column = row + height, column + width
    return result


@function(view="always")
def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: str | None = None) -> tuple[Tensor, ...]:
    """For vectors of coordinates, a view of each over the whole grid. With "xy", the first two dims swap.

    >>> rows, columns = tt.meshgrid(tt.tensor([1, 2]), tt.tensor([7, 8, 9]), indexing="ij")
    >>> rows.tolist(), columns.tolist()
    ([[1, 1, 1], [2, 2, 2]], [[7, 8, 9], [7, 8, 9]])
    """
    given = tensors[0] if len(tensors) == 1 and isinstance(tensors[0], list | tuple) else tensors
    axes = [operand(tensor) for tensor in given]
    if indexing not in (None, "ij", "xy"):
        raise RuntimeError(f"indexing must be 'ij' or 'xy'; got {indexing!r}")
    if not axes or any(axis.ndim > 1 or axis.dtype is not axes[0].dtype for axis in axes):
        raise RuntimeError("expected one vector or more, all of one dtype")
    shape = [axis.numel() for axis in axes]
    grids = [
        axis.view([size if other == dim else 1 for other, size in enumerate(shape)]).expand(shape)
        for dim, axis in enumerate(axes)
    ]
    return tuple(grid.transpose(0, 1) if indexing == "xy" and len(axes) > 1 else grid for grid in grids)
