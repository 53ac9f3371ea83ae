"""Shape rules for factories and fills."""

from __future__ import annotations

from tinytensor._core.device import is_meta_device
from tinytensor._core.shape import Size
from tinytensor._core.storage import refuse_meta
from tinytensor._core.tensor import Tensor
from tinytensor._dispatch.blanks import blank
from tinytensor._dispatch.shapes import rule, same_sizes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinytensor._dispatch.stand_ins import Call


def _as_real(name: str, value: Any) -> Any:
    """For a tensor that gives only its dtype, or one number of the data."""
    if not isinstance(value, Tensor):
        return value
    tensor: Any = value
    if name == "self":
        return tensor.new_empty(0, device="cpu")
    if tensor.is_meta and (name == "out" or tensor.numel() > 1):
        refuse_meta()
    return tensor.new_zeros(tensor.shape, device="cpu") if tensor.is_meta else tensor


def sized(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Building a model is mostly the usual calls of `empty`, `zeros` and `ones`, which need no stand-ins."""
    if args and keywords.keys() <= {"dtype", "device"} and is_meta_device(keywords.get("device")):
        size = args[0] if len(args) == 1 and isinstance(args[0], tuple | list) else args
        return blank(size, None, function(0, dtype=keywords.get("dtype"), device="cpu").dtype, True)
    return same_sizes("size")(function, args, keywords)


def filled(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """The same for the usual calls of `zero_` and `fill_`, where only the number needs a check."""
    if args and isinstance(args[0], Tensor) and not keywords and all(type(each) in (int, float) for each in args[1:]):
        target: Any = args[0]
        function(blank((), None, target.dtype, False), *args[1:])
        return target
    return same_sizes()(function, args, keywords)


@rule
def strided(call: Call) -> Any:
    call.replace("size", ())
    call.replace("stride", ())
    dtype = call.run(_as_real).dtype
    return blank(call.given["size"], call.given["stride"], dtype, True)


@rule
def from_data(call: Call) -> Any:
    """Numbers are read as usual, which takes no more memory than they have already."""
    if isinstance(data := call.given.get("data", call.given.get("obj")), Tensor):
        if call.function.__name__ == "as_tensor":  # it may give the very tensor
            return data.to(call.given.get("device"), call.given.get("dtype"))  # type: ignore[attr-defined]
        return call.scaled_down()
    return call.run(_as_real).to("meta")


def constructed(function: Any, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """`new` takes sizes, a tensor to view, or data."""
    first = args[1] if len(args) > 1 else None
    if isinstance(first, Tensor):
        return NotImplemented
    if isinstance(first, Size) or not hasattr(first, "__len__"):
        return same_sizes("args", "size")(function, args, keywords)
    return from_data(function, args, keywords)
