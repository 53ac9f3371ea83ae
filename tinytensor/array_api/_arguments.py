"""What the families share: the standard's promotion, its axes, and the docstrings of functions made from a table."""

import sys
from collections.abc import Callable, Sequence
from functools import reduce
from typing import TypeAlias, TypeVar

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._ops.bridge import read_int

DType: TypeAlias = tt.dtype
Device: TypeAlias = tt.device | str | None
Operand: TypeAlias = Tensor | complex
Shape: TypeAlias = int | tuple[int, ...]
Axes: TypeAlias = int | Sequence[int] | None
Function = TypeVar("Function", bound=Callable[..., object])
Class = TypeVar("Class", bound=type)


def described(function: Function, name: str, summary: str, arguments: str, result: str, prefix: str = "xp") -> Function:
    """`function` under its public name, with a summary and an example."""
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{summary}\n\n>>> {prefix}.{name}({arguments})\n{result}\n"
    return function


def picklable(cls: Class) -> Class:
    """Pickles find the class of a result as `tinytensor.array_api._Name`, for good, wherever it is written."""
    cls.__module__, cls.__qualname__ = "tinytensor.array_api", f"_{cls.__name__}"
    setattr(sys.modules[cls.__module__], cls.__qualname__, cls)
    return cls


def read_array(x: object, op: str) -> Tensor:
    if not isinstance(x, Tensor):
        raise TypeError(f"{op}: expected a Tensor, not {type(x).__name__}; convert it with asarray")
    return x


def check_device(device: Device) -> None:
    if device is not None:
        tt.empty(0, device=device)


def common_dtype(items: Sequence[Operand | DType], op: str) -> DType:
    """The standard's promotion. Unlike in PyTorch's, a 0-d tensor counts as much as any other."""
    dtypes = [item.dtype if isinstance(item, Tensor) else item for item in items if isinstance(item, Tensor | DType)]
    if not dtypes:
        raise TypeError(f"{op}: expected at least one Tensor")
    dtype = reduce(tt.promote_types, dtypes)
    for item in items:
        if not isinstance(item, Tensor | DType):
            dtype = tt.result_type(tt.empty(0, dtype=dtype), 0 if type(item) is int else item)  # an int of any size
    return dtype


def promoted(x1: Operand, x2: Operand, op: str) -> tuple[Tensor, Tensor]:
    """Two operands, one of which may be a number, as tensors of their common dtype."""
    if isinstance(x1, Tensor) and isinstance(x2, Tensor) and x1.dtype is x2.dtype:
        return x1, x2
    dtype = common_dtype((x1, x2), op)
    return tt.as_tensor(x1, dtype=dtype), tt.as_tensor(x2, dtype=dtype)


def read_axis(axis: object, rank: int, op: str) -> int:
    index = read_int(axis, op, "axis")
    if not -rank <= index < rank:
        raise IndexError(f"{op}: axis {index} is out of range for {rank} dims")
    return index % rank


def read_axes(axis: Axes, rank: int, op: str) -> tuple[int, ...]:
    """Distinct axes, counted from the front. None means all of them and, unlike in PyTorch, `()` means none."""
    if axis is None:
        return tuple(range(rank))
    axes = tuple(read_axis(each, rank, op) for each in (axis if isinstance(axis, Sequence) else (axis,)))
    if len(set(axes)) != len(axes):
        raise ValueError(f"{op}: an axis is repeated in {axis}")
    return axes


def sole_axis(x: Tensor, axis: int | None, op: str) -> int:
    """An axis that may be left out only for a vector."""
    if read_array(x, op).ndim > 1 and axis is None:
        raise ValueError(f"{op}: a tensor of {x.ndim} dims needs an axis")
    return read_axis(0 if axis is None else axis, x.ndim, op)


def reduce_over(
    function: Callable[[Tensor, tuple[int, ...]], Tensor], x: Tensor, axis: Axes, keepdims: bool, op: str
) -> Tensor:
    """Call `function(x, dims)`, always with at least one dim."""
    axes = read_axes(axis, read_array(x, op).ndim, op)
    result = function(x, axes) if axes else function(x.unsqueeze(-1), (x.ndim,))
    return result.reshape([1 if dim in axes else size for dim, size in enumerate(x.shape)]) if keepdims else result
