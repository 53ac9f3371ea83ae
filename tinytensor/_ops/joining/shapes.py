"""The shapes of joins and repetitions, for meta tensors. The operations have checked the arguments by then."""

from __future__ import annotations

from tinytensor._core.storage import refuse_meta
from tinytensor._dispatch.shapes import call_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinytensor._types import Tensor


def concatenated(tensors: Sequence[Tensor], dim: int = 0, **_: object) -> list[int]:
    shapes = [tuple(tensor.shape) for tensor in tensors if tuple(tensor.shape) != (0,)] or [(0,)]
    shape = list(shapes[0])
    shape[dim % len(shape)] = sum(each[dim % len(shape)] for each in shapes)
    return shape


def stacked(tensors: Sequence[Tensor], dim: int = 0, **_: object) -> list[int]:
    shape = list(tensors[0].shape)
    shape.insert(dim % (len(shape) + 1), len(tensors))
    return shape


def tiled(input: Tensor, dims: Sequence[int]) -> list[int]:
    rank = max(input.ndim, len(dims))
    sizes, counts = ((1,) * (rank - len(each)) + tuple(each) for each in (input.shape, dims))
    return [size * count for size, count in zip(sizes, counts, strict=True)]


def repeated(self: Tensor, repeats: Sequence[int]) -> list[int]:
    return tiled(self, repeats)


def lower_triangle(row: int, col: int, offset: int = 0, **_: object) -> list[int]:
    def staircase(steps: int) -> int:
        return max(steps, 0) * (max(steps, 0) + 1) // 2

    # Row i has i + offset + 1 places, less those beyond the last column.
    return [2, staircase(row + offset) - staircase(offset) - staircase(row + offset - col) + staircase(offset - col)]


def upper_triangle(row: int, col: int, offset: int = 0, **_: object) -> list[int]:
    return [2, row * col - lower_triangle(row, col, offset - 1)[1]]


def interleaved(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """The rule of `repeat_interleave`, whose counts must be known unless `output_size` gives their sum."""
    given = call_of(function, args, keywords).arguments()
    input, repeats, dim, total = (given.get(name) for name in ("input", "repeats", "dim", "output_size"))
    if input is None or repeats is None:
        input = repeats = repeats if input is None else input
    if total is None and getattr(repeats, "is_meta", False):
        refuse_meta()
    shape, dim = ([input.numel()], 0) if dim is None else (list(input.shape), dim)  # type: ignore[union-attr]
    if total is None:
        total = int(repeats.sum()) if getattr(repeats, "ndim", 0) and len(repeats) > 1 else shape[dim] * int(repeats)
    shape[dim] = total
    return input.new_empty(shape, device="meta")  # type: ignore[union-attr]
