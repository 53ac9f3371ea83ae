"""`index_reduce`, as a `scatter_reduce` whose index is the same along every other dim."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_dim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Int, Tensor

_, method, operation = decorators(shape=shapes.as_written)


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
