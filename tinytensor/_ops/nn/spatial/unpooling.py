"""The partial inverse of max pooling."""

from __future__ import annotations

from math import prod

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import function
from tinytensor._engine.formats import prefers_channels_last
from tinytensor._ops.nn.spatial.windows import per_dim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinytensor._types import Int, Ints, Tensor

_DOC = """Zeros, with each maximum back at the position that `max_pool{rank}d` gave for it.

>>> x = tt.tensor([1., 5., 2., 4.]).view({ones}, 4)
>>> tt.nn.functional.max_unpool{rank}d(*tt.nn.functional.max_pool{rank}d_with_indices(x, {size}), {size}).flatten()
tensor([0., 5., 0., 4.])
"""


def unpooled(input: Tensor, indices: Tensor, sizes: Sequence[int]) -> Tensor:
    rank = len(sizes)
    if input.ndim - rank not in (1, 2) or 0 in input.shape[1:] or indices.shape != input.shape:
        raise RuntimeError(f"expected an input and indices of one shape, with {rank + 1} dims that are not empty "
                           f"or a batch of such; got {tuple(input.shape)} and {tuple(indices.shape)}")
    if indices.dtype != tt.int64:
        raise RuntimeError(f"indices must be int64, not {indices.dtype}")
    if not input.is_floating_point():
        raise NotImplementedError(f"not defined for {input.dtype}; cast the tensor first")
    channels = input.shape[:-rank]
    if rank == 2 and input.ndim == 4 and prefers_channels_last(input):
        result = input.new_zeros((channels[0], *sizes, channels[1])).movedim(-1, 1)
    else:
        result = input.new_zeros((*channels, *sizes))
    result.view(*channels, prod(sizes)).scatter_(-1, indices.flatten(-rank), input.flatten(-rank))
    return result


def _declare(rank: int) -> None:
    def max_unpool(
        input: Tensor, indices: Tensor, kernel_size: Int | Ints, stride: Int | Ints | None = None,
        padding: Int | Ints = 0, output_size: Ints | None = None,
    ) -> Tensor:
        kernel = per_dim(kernel_size, rank, "kernel_size", 1)
        jumps = kernel if stride is None else per_dim(stride, rank, "stride", 1)
        settings = zip(input.shape[-rank:], kernel, jumps, per_dim(padding, rank, "padding", 0), strict=False)
        usual = [(size - 1) * jump + taps - 2 * pad for size, taps, jump, pad in settings]
        sizes = usual if output_size is None else [*tt.Size(output_size)]
        sizes = sizes[2:] if len(sizes) == rank + 2 else sizes
        if len(sizes) != rank or any(not 0 <= size or abs(size - near) >= jump
                                     for size, near, jump in zip(sizes, usual, jumps, strict=True)):
            raise ValueError(f"output_size must not be negative, and be less than a stride from {usual}; got {sizes}")
        return unpooled(input, indices, sizes)

    doc = _DOC.format(rank=rank, ones=", ".join("1" * rank), size=(*[1] * (rank - 1), 2))
    function(name=f"max_unpool{rank}d", namespace="nn.functional", doc=doc, aten=[] if rank == 1 else None,
             shape=shapes.as_written)(max_unpool)


_declare(1)
_declare(2)
_declare(3)
