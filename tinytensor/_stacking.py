"""The NumPy-style joins, which give each item enough dims and call `cat`."""

from __future__ import annotations

from tinytensor._ops.feed import operand
from tinytensor._ops.join import cat
from tinytensor._tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any


def _as_1d(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim else tensor.unsqueeze(0)


def _as_2d(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim > 1 else _as_1d(tensor).unsqueeze(0)


def _as_3d(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim > 2 else _as_2d(tensor).unsqueeze(2)


def _as_columns(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim > 1 else _as_1d(tensor).unsqueeze(1)


def _at_least(lift: Callable[[Tensor], Tensor], given: tuple[Any, ...], op: str) -> Any:
    if len(given) == 1 and not isinstance(given[0], list | tuple):
        return lift(operand(given[0], op))
    return tuple(lift(operand(item, op)) for item in (given[0] if len(given) == 1 else given))


def _lifted(lift: Callable[[Tensor], Tensor], tensors: Sequence[object], op: str) -> list[Tensor]:
    if not isinstance(tensors, list | tuple):
        raise TypeError(f"{op}: expected a list or tuple of tensors, not {type(tensors).__name__}")
    if not tensors:
        raise RuntimeError(f"{op}: expected at least one tensor, got none")
    return [lift(operand(item, op)) for item in tensors]


def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with at least one dim: the one result, or a tuple of several.

    >>> tt.atleast_1d(tt.tensor(5))
    tensor([5])
    """
    return _at_least(_as_1d, tensors, "atleast_1d")


def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with at least two dims; a vector becomes a row.

    >>> tt.atleast_2d(tt.tensor([1, 2]))
    tensor([[1, 2]])
    """
    return _at_least(_as_2d, tensors, "atleast_2d")


def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with at least three dims; a matrix gains a last one.

    >>> tt.atleast_3d(tt.ones(4)).shape
    tinytensor.Size([1, 4, 1])
    """
    return _at_least(_as_3d, tensors, "atleast_3d")


def hstack(tensors: Sequence[object], *, out: Tensor | None = None) -> Tensor:
    """Join along dim 1, or vectors along their only dim.

    >>> tt.hstack([tt.tensor([1, 2]), tt.tensor([3])])
    tensor([1, 2, 3])
    """
    items = _lifted(_as_1d, tensors, "hstack")
    return cat(items, 0 if items[0].ndim == 1 else 1, out=out)


def vstack(tensors: Sequence[object], *, out: Tensor | None = None) -> Tensor:
    """Join along dim 0, with vectors as rows.

    >>> tt.vstack([tt.tensor([1, 2]), tt.tensor([3, 4])])
    tensor([[1, 2],
            [3, 4]])
    """
    return cat(_lifted(_as_2d, tensors, "vstack"), 0, out=out)


def dstack(tensors: Sequence[object], *, out: Tensor | None = None) -> Tensor:
    """Join along dim 2, with matrices as planes.

    >>> tt.dstack([tt.ones(4, 5), tt.ones(4, 5)]).shape
    tinytensor.Size([4, 5, 2])
    """
    return cat(_lifted(_as_3d, tensors, "dstack"), 2, out=out)


def column_stack(tensors: Sequence[object], *, out: Tensor | None = None) -> Tensor:
    """Join along dim 1, with vectors as columns.

    >>> tt.column_stack([tt.tensor([1, 2]), tt.tensor([3, 4])])
    tensor([[1, 3],
            [2, 4]])
    """
    return cat(_lifted(_as_columns, tensors, "column_stack"), 1, out=out)
