"""Shape rules for joins and repetitions. A function that gives a shape gets arguments that have been checked."""

from __future__ import annotations

from tinytensor._dispatch.shapes import rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinytensor._dispatch.stand_ins import Call
    from tinytensor._types import Tensor


def _concatenated(tensors: Sequence[Tensor], dim: int = 0, **_: object) -> list[int]:
    shapes = [tuple(tensor.shape) for tensor in tensors if tuple(tensor.shape) != (0,)] or [(0,)]
    shape = list(shapes[0])
    shape[dim] = sum(each[dim] for each in shapes)
    return shape


def _stacked(tensors: Sequence[Tensor], dim: int = 0, **_: object) -> list[int]:
    shape = list(tensors[0].shape)
    shape.insert(dim % (len(shape) + 1), len(tensors))
    return shape


def _padded(sequences: Sequence[Tensor], batch_first: bool = False, **_: object) -> list[int]:
    shape = [max(map(len, sequences)), *sequences[0].shape[1:]]
    shape.insert(0 if batch_first else 1, len(sequences))
    return shape


def _shorten(call: Call, name: str, dim: Any) -> None:
    """Or else many lengths would make the stand-ins large."""

    def shortened(parameter: str, item: Any) -> Any:
        if parameter == name and getattr(item, "is_meta", False) and item.shape != (0,):
            return item.narrow(dim, 0, min(item.size(dim), 2)) if item.ndim else item
        return item

    call.values = call.mapped(shortened)


@rule
def concatenated(call: Call) -> Any:
    call.check_one_device()
    _shorten(call, "tensors", call.given.get("dim", 0))
    return call.scaled_down(shape_of=_concatenated)


@rule
def stacked(call: Call) -> Any:
    call.check_one_device()
    return call.scaled_down(shape_of=_stacked)


@rule
def padded_sequences(call: Call) -> Any:
    _shorten(call, "sequences", 0)
    return call.scaled_down(shape_of=_padded)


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


@rule
def interleaved(call: Call) -> Any:
    """The counts of `repeat_interleave` must be known, unless `output_size` gives their sum."""
    given: list[Any] = [call.given.get(name) for name in ("input", "repeats", "dim", "output_size")]
    input, repeats, dim, total = given
    if input is None or repeats is None:
        input = repeats = repeats if input is None else input
    elif dim is None and hasattr(input, "flatten"):
        call.replace("input", input := input.flatten())

    def shape_of(**_: object) -> list[int]:
        shape, along = list(input.shape), dim or 0
        if total is not None:
            shape[along] = total
        elif getattr(repeats, "ndim", 0) and len(repeats) != 1:
            shape[along] = int(repeats.sum())
        else:
            shape[along] *= int(repeats)
        return shape

    call.replace("output_size", None)
    if hasattr(repeats, "__index__") and not getattr(repeats, "ndim", 0) and not getattr(repeats, "is_meta", False):
        call.replace("repeats", min(repeats.__index__(), 2))
    return call.scaled_down(shape_of=shape_of, integer=1)
