"""Shape rules for the factories that take strides or data."""

from __future__ import annotations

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
    if tensor.is_meta and tensor.numel() > 1:
        refuse_meta()
    return tensor.new_zeros(tensor.shape, device="cpu") if tensor.is_meta else tensor


@rule
def strided(call: Call) -> Any:
    call.replace("size", ())
    call.replace("stride", ())
    dtype = call.run(_as_real).dtype
    return blank(call.given["size"], call.given["stride"], dtype, True)


@rule
def from_data(call: Call) -> Any:
    """Numbers are read as usual, which takes no more memory than they have already."""
    if isinstance(call.given.get("data", call.given.get("obj")), Tensor):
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
