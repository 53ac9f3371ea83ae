"""Tensors that hold combinations of the elements of others."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Flag, Tensor

function, _, _ = decorators(shape=shapes.as_written)


@function(view="maybe")
def cartesian_prod(*tensors: Tensor) -> Tensor:
    """A row for each way to take one element of each vector. One vector is returned as it is.

    >>> tt.cartesian_prod(tt.tensor([1, 2]), tt.tensor([7]))
    tensor([[1, 7],
            [2, 7]])
    """
    grids = tt.meshgrid(tensors)
    tensors = tuple(map(tt.as_tensor, tensors))
    if any(tensor.ndim != 1 for tensor in tensors):
        raise RuntimeError(f"expected vectors; got {[tensor.ndim for tensor in tensors]} dims")
    return tensors[0] if len(tensors) == 1 else tt.stack(grids, -1).view(-1, len(grids))


@function()
def combinations(input: Tensor, r: int = 2, with_replacement: Flag = False) -> Tensor:
    """A row for each way to take `r` elements of a vector, in their order.

    >>> tt.combinations(tt.tensor([1, 2, 3]))
    tensor([[1, 2],
            [1, 3],
            [2, 3]])
    """
    if input.ndim != 1 or r < 0:
        raise RuntimeError(f"expected a vector and an r of at least 0; got {input.ndim} dims and {r}")
    if r == 0 or len(input) < (1 if with_replacement else r):
        return input.new_empty((0, r) if r else 0)
    gap, places = int(not with_replacement), tt.arange(len(input), device=input.device)
    chosen = places[: len(input) - gap * (r - 1), None]
    for left in range(r - 2, -1, -1):
        rows, following = (places[: len(input) - gap * left] >= chosen[:, -1:] + gap).nonzero(as_tuple=True)
        chosen = tt.column_stack([chosen[rows], following])
    return input[chosen]
