"""PyTorch's undocumented names for things that tinytensor has."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

import tinytensor as tt


def _assert(condition: Any, message: str) -> None:
    if not condition:
        raise AssertionError(message)


def _assert_async(input: tt.Tensor, assert_msg: str = "_assert_async: the tensor is zero") -> None:
    if not input:
        raise RuntimeError(assert_msg)


def _check_with(error_type: type[Exception], cond: bool, message: Callable[[], str] | None) -> None:
    if not isinstance(cond, bool):
        raise TypeError(f"_check: cond must be a bool, not {type(cond).__name__}")
    if not cond:
        raise error_type("a check has failed" if message is None else str(message()))


def _check(cond: bool, message: Callable[[], str] | None = None) -> None:
    _check_with(RuntimeError, cond, message)


def _check_tensor_all_with(
    error_type: type[Exception], cond: tt.Tensor, message: Callable[[], str] | None = None,
) -> None:
    if not isinstance(cond, tt.Tensor) or cond.dtype != tt.bool:
        raise TypeError("_check_tensor_all: cond must be a tensor of bools")
    _check_with(error_type, bool(cond.all()), message)


def _check_tensor_all(cond: tt.Tensor, message: Callable[[], str] | None = None) -> None:
    _check_tensor_all_with(RuntimeError, cond, message)


def _shape_as_tensor(input: tt.Tensor) -> tt.Tensor:
    return tt.tensor(input.shape, dtype=tt.int64)


def sym_int(a: Any) -> int:
    return int(a)


def sym_float(a: Any) -> float:
    return float(a)


def sym_max(a: float, b: float) -> float:
    return max(a, b) if isinstance(a, Integral) and isinstance(b, Integral) else float(max(a, b))


def sym_min(a: float, b: float) -> float:
    return min(a, b) if isinstance(a, Integral) and isinstance(b, Integral) else float(min(a, b))


def embedding(
    weight: tt.Tensor, indices: tt.Tensor, padding_idx: int = -1, scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> tt.Tensor:
    """The last three concern only gradients."""
    return tt.nn.functional.embedding(indices, weight)


def typename(obj: Any, /) -> str:
    if isinstance(obj, tt.Tensor):
        return obj.type()
    named = obj if hasattr(obj, "__name__") else type(obj)
    module, name = getattr(named, "__module__", None), getattr(named, "__qualname__", named.__name__)
    if module in (None, "builtins"):
        return name
    return f"torch.{name}" if module == "tinytensor" else f"{module}.{name}"


def to_dlpack(data: tt.Tensor) -> Any:
    return data.__dlpack__()


def consume_prefix_in_state_dict_if_present(state_dict: dict[str, Any], prefix: str) -> None:
    for key in list(state_dict):
        if key.startswith(prefix):
            state_dict[key.removeprefix(prefix)] = state_dict.pop(key)
    metadata = getattr(state_dict, "_metadata", {})  # by the path of each module, with no dot at the end
    for key in list(metadata):
        if key and (key.startswith(prefix) or key == prefix.replace(".", "")):
            metadata[key[len(prefix):]] = metadata.pop(key)


def _ntuple(n: int, name: str = "parse") -> Callable[[Any], tuple[Any, ...]]:
    def parse(x: Any) -> tuple[Any, ...]:
        return tuple(x) if isinstance(x, Iterable) else (x,) * n

    parse.__name__ = name
    return parse


def _reverse_repeat_tuple(t: tuple[int, ...], n: int) -> tuple[int, ...]:
    return tuple(item for item in reversed(t) for _ in range(n))
