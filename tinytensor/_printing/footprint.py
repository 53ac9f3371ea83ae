"""Which elements of its storage a tensor covers, worked out from its strides in a time that ignores its size."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tinytensor._tensor import Tensor

Run = tuple[int, int]  # a positive stride, and a size


def extent(tensor: Tensor) -> range:
    """From the lowest place in the storage that the tensor covers to the highest. It must have an element."""
    reaches = [stride * (size - 1) for size, stride in zip(tensor.shape, tensor.stride(), strict=True)]
    start = tensor.storage_offset()
    return range(start + sum(min(reach, 0) for reach in reaches), start + sum(max(reach, 0) for reach in reaches) + 1)


def first_positions(tensor: Tensor, count: int) -> dict[int, int]:
    """For each covered place among the first `count` of the extent, the first row-major position that lies there."""
    positions = {0: 0}
    for size, stride in zip(tensor.shape, tensor.stride(), strict=True):
        reached: dict[int, int] = {}
        for place, position in positions.items():
            for steps, target in enumerate(range(place, count, abs(stride))[:size] if stride else [place]):
                found = position * size + (size - 1 - steps if stride < 0 else steps)
                reached[target] = min(found, reached.get(target, found))
        positions = reached
    start = extent(tensor).start
    return {start + place: position for place, position in positions.items()}


def nested_runs(tensor: Tensor) -> list[Run] | None:
    """The covered places as runs, longest stride first, each stepping over all the later ones. None if they tangle."""
    runs: list[Run] = []
    for stride, size in sorted(zip(map(abs, tensor.stride()), tensor.shape, strict=True)):
        if stride == 0 or size == 1:
            continue
        if stride > sum(step * (length - 1) for step, length in runs):
            runs.insert(0, (stride, size))
        elif stride % runs[0][0] == 0:  # overlapping windows lengthen the run that they slide along
            runs[0] = (runs[0][0], runs[0][1] + stride // runs[0][0] * (size - 1))
        else:
            return None
    return runs


def count_below(runs: list[Run], limit: int) -> int:
    """How many covered places are less than `limit` past the lowest."""
    count = 0
    for stride, size in runs:
        steps = max(0, min(size - 1, limit // stride))
        count, limit = count * size + steps, limit - steps * stride
    return count + 1 if limit > 0 else count


def unmergeable_dims(tensor: Tensor) -> list[tuple[int, int]]:
    """The neighbouring dims that `view` cannot merge. Those of size 1 are never in the way."""
    sizes, strides = tensor.shape, tensor.stride()
    dims = [dim for dim, size in enumerate(sizes) if size > 1]
    return [(outer, inner) for outer, inner in pairwise(dims) if strides[outer] != strides[inner] * sizes[inner]]
