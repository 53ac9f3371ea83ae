"""Grids and block matrices from several tensors."""

from __future__ import annotations

from tinytensor._ops.create import zeros
from tinytensor._ops.facts import result_type
from tinytensor._ops.feed import operand
from tinytensor._stacking import atleast_2d

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinytensor._tensor import Tensor


def block_diag(*tensors: Tensor) -> Tensor:
    """A matrix with the given ones along its diagonal and zeros elsewhere. A vector counts as one row.

    >>> tt.block_diag(tt.tensor([[1, 2]]), tt.tensor([[3]]))
    tensor([[1, 2, 0],
            [0, 0, 3]])
    """
    given = [operand(tensor, "block_diag") for tensor in tensors]
    if not given:
        return zeros(1, 0)
    for number, block in enumerate(given):
        if block.ndim > 2:
            raise RuntimeError(f"block_diag: tensor {number} has {block.ndim} dims; expected at most 2")
    model, *others = sorted(given, key=lambda block: block.ndim == 0)  # 0-d tensors have less say in the dtype
    for block in others:
        model = zeros((0,) if model.ndim else (), dtype=result_type(model, block))
    blocks: list[Tensor] = [atleast_2d(block) for block in given]
    dtype = model.dtype
    result = zeros(sum(block.shape[0] for block in blocks), sum(block.shape[1] for block in blocks), dtype=dtype)
    row = column = 0
    for block in blocks:
        height, width = block.shape
        result[row : row + height, column : column + width] = block
        row, column = row + height, column + width
    return result


def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: str | None = None) -> tuple[Tensor, ...]:
    """For vectors of coordinates, a view of each over the whole grid. With "xy", the first two dims swap.

    >>> rows, columns = tt.meshgrid(tt.tensor([1, 2]), tt.tensor([7, 8, 9]), indexing="ij")
    >>> rows.tolist(), columns.tolist()
    ([[1, 1, 1], [2, 2, 2]], [[7, 8, 9], [7, 8, 9]])
    """
    given = tensors[0] if len(tensors) == 1 and isinstance(tensors[0], list | tuple) else tensors
    axes = [operand(tensor, "meshgrid") for tensor in given]
    if indexing not in (None, "ij", "xy"):
        raise RuntimeError(f"meshgrid: indexing must be 'ij' or 'xy'; got {indexing!r}")
    if not axes or any(axis.ndim > 1 or axis.dtype is not axes[0].dtype for axis in axes):
        raise RuntimeError("meshgrid: expected one vector or more, all of one dtype")
    shape = [axis.numel() for axis in axes]
    grids = [
        axis.view([size if other == dim else 1 for other, size in enumerate(shape)]).expand(shape)
        for dim, axis in enumerate(axes)
    ]
    return tuple(grid.transpose(0, 1) if indexing == "xy" and len(axes) > 1 else grid for grid in grids)
