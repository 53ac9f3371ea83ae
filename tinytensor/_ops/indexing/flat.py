"""Indices that count through all of a tensor's elements, in row-major order."""

from __future__ import annotations

from math import prod

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_int
from tinytensor._engine.checks import require_same_dtype
from tinytensor._engine.indexing import IndexRangeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Flag, Int, Ints, Tensor

function, method, operation = decorators(shape=shapes.as_written)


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
    if not index.is_meta and ((index < -self.numel()) | (index >= self.numel())).any():
        raise IndexRangeError(f"an index is out of range for {self.numel()} elements")
    return self.index_put_(unravel_index(index, self.shape), source, accumulate)


@operation()
def put(input: Tensor, index: Tensor, source: Tensor, accumulate: Flag = False) -> Tensor:
    """`put_` on a copy.

    >>> tt.put(tt.zeros(3), tt.tensor([1, 1]), tt.ones(2), accumulate=True)
    tensor([0., 2., 0.])
    """
    return put_(input.clone(), index, source, accumulate)


@function(aten=[])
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
