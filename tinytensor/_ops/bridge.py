"""What the functions that NumPy computes have in common: their arguments, the call, and `out=`."""

from __future__ import annotations

from tinytensor._ops.facts import is_tensor
from tinytensor._ops.feed import feed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tinytensor._tensor import Tensor


class LinAlgError(RuntimeError):
    """A matrix is singular or not positive definite, or a method did not converge on it.

    >>> issubclass(tt.linalg.LinAlgError, RuntimeError)
    True
    """

    __module__ = "tinytensor.linalg"


def in_numpy(op: str, function: Callable[..., Any], *arguments: object) -> Any:
    """Call `function(numpy, *arguments)` on views of the tensors, without warnings, and copy what it returns.

    The copy owns its storage, so it can be resized as any other result can.
    """
    import numpy

    views = [argument.numpy() if is_tensor(argument) else argument for argument in arguments]
    try:
        with numpy.errstate(all="ignore"):
            result = function(numpy, *views)
    except numpy.linalg.LinAlgError as error:
        raise LinAlgError(f"{op}: {str(error).lower()}") from None
    return tuple(map(feed, result)) if isinstance(result, tuple) else feed(result)


def read_int(value: Any, op: str, name: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{op}: {name} must be an int, not {type(value).__name__}")
    return int(value.__index__())


def read_bool(value: object, op: str, name: str) -> bool:
    if not isinstance(value, bool):
        raise TypeError(f"{op}: {name} must be a bool, not {type(value).__name__}")
    return value


def read_dim(value: object, rank: int, op: str) -> int:
    dim = read_int(value, op, "dim")
    if not -rank <= dim < rank:
        raise IndexError(f"{op}: dim {dim} is out of range for a tensor of {rank} dims")
    return dim % rank


def dim_or_axis(dim: Any, axis: Any, default: object, op: str) -> Any:
    if axis is not None and dim is not default:
        raise TypeError(f"{op}: got both dim and axis, which are the same argument")
    return dim if axis is None else axis


def check_same_dtype(first: Tensor, second: Tensor, op: str) -> None:
    if first.dtype is not second.dtype:
        raise RuntimeError(f"{op}: expected one dtype, got {first.dtype} and {second.dtype}; cast one of them first")


def check_out(result: Tensor, out: object, op: str) -> None:
    if not is_tensor(out):
        raise TypeError(f"{op}: out must be a Tensor, not {type(out).__name__}")
    if out.dtype is not result.dtype:
        raise RuntimeError(f"{op}: expected an out of dtype {result.dtype}, got {out.dtype}")


def deliver(result: Tensor, out: Tensor | None, op: str) -> Tensor:
    if out is None:
        return result
    check_out(result, out, op)
    return feed(result, out=out)
