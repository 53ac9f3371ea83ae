"""What the families share: the standard's promotion, its axes, and the docstrings of functions made from a table."""

import sys
from collections.abc import Callable, Sequence
from functools import cache, reduce, wraps
from types import FunctionType, ModuleType
from typing import Any, TypeAlias, TypeVar

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._core.naming import named
from tinytensor._engine.arguments import checked_int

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


def functions_of(*families: ModuleType) -> dict[str, Any]:
    """The public functions that these modules define, as they are exported."""
    return {
        name: _naming_errors(member) for family in families for name, member in vars(family).items()
        if isinstance(member, FunctionType) and member.__module__ == family.__name__ and not name.startswith("_")
    }


@cache
def _naming_errors(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        try:
            return function(*args, **keywords)
        except Exception as error:
            named(error, function.__name__)
            raise

    return call


def picklable(cls: Class) -> Class:
    """Pickles find the class of a result as `tinytensor.array_api._Name`, for good, wherever it is written."""
    cls.__module__, cls.__qualname__ = "tinytensor.array_api", f"_{cls.__name__}"
    setattr(sys.modules[cls.__module__], cls.__qualname__, cls)
    return cls


def read_array(x: object) -> Tensor:
    if not isinstance(x, Tensor):
        raise TypeError(f"expected a Tensor, not {type(x).__name__}; convert it with asarray")
    return x


def check_device(device: Device) -> None:
    if device is not None:
        tt.empty(0, device=device)


def common_dtype(items: Sequence[Operand | DType]) -> DType:
    """The standard's promotion. Unlike in PyTorch's, a 0-d tensor counts as much as any other."""
    dtypes = [item.dtype if isinstance(item, Tensor) else item for item in items if isinstance(item, Tensor | DType)]
    if not dtypes:
        raise TypeError("expected at least one Tensor")
    dtype = reduce(tt.promote_types, dtypes)
    for item in items:
        if not isinstance(item, Tensor | DType):
            dtype = tt.result_type(tt.empty(0, dtype=dtype), 0 if type(item) is int else item)  # an int of any size
    return dtype


def promoted(x1: Operand, x2: Operand) -> tuple[Tensor, Tensor]:
    """Two operands, one of which may be a number, as tensors of their common dtype."""
    if isinstance(x1, Tensor) and isinstance(x2, Tensor) and x1.dtype is x2.dtype:
        return x1, x2
    dtype = common_dtype((x1, x2))
    return tt.as_tensor(x1, dtype=dtype), tt.as_tensor(x2, dtype=dtype)


def read_axis(axis: object, rank: int) -> int:
    index = checked_int(axis, "axis")
    if not -rank <= index < rank:
        raise IndexError(f"axis {index} is out of range for {rank} dims")
    return index % rank


def read_axes(axis: Axes, rank: int) -> tuple[int, ...]:
    """Distinct axes, counted from the front. None means all of them and, unlike in PyTorch, `()` means none."""
    if axis is None:
        return tuple(range(rank))
    axes = tuple(read_axis(each, rank) for each in (axis if isinstance(axis, Sequence) else (axis,)))
    if len(set(axes)) != len(axes):
        raise ValueError(f"an axis is repeated in {axis}")
    return axes


def sole_axis(x: Tensor, axis: int | None) -> int:
    """An axis that may be left out only for a vector."""
    if read_array(x).ndim > 1 and axis is None:
        raise ValueError(f"a tensor of {x.ndim} dims needs an axis")
    return read_axis(0 if axis is None else axis, x.ndim)


def reduce_over(function: Callable[[Tensor, tuple[int, ...]], Tensor], x: Tensor, axis: Axes, keepdims: bool) -> Tensor:
    """Call `function(x, dims)`, always with at least one dim."""
    axes = read_axes(axis, read_array(x).ndim)
    result = function(x, axes) if axes else function(x.unsqueeze(-1), (x.ndim,))
    return result.reshape([1 if dim in axes else size for dim, size in enumerate(x.shape)]) if keepdims else result


def vectors_last(x1: Tensor, x2: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """Both operands, promoted, with `axis` moved to the end. That axis is not broadcast."""
    first, second = (x.movedim(read_axis(axis, x.ndim), -1) for x in promoted(x1, x2))
    if first.size(-1) != second.size(-1):
        raise ValueError(f"the vectors have {first.size(-1)} and {second.size(-1)} elements")
    return first, second
