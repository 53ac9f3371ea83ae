"""PyTorch's undocumented names for things that tinytensor has."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import tinytensor as tt
from tinytensor.nn._layers.configured import _ntuple
from tinytensor.nn.utils._reparametrized import _weight_norm as _weight_norm
from tinytensor.nn.utils._reparametrized import norm_except_dim as norm_except_dim

_single, _pair, _triple, _quadruple = map(_ntuple, range(1, 5))
sym_int, sym_float, sym_max, sym_min = int, float, max, min


def _assert(condition: Any, message: str = "") -> None:
    if not condition:
        raise AssertionError(message)


def _check_with(error_type: type[Exception], cond: Any, message: Callable[[], str] | None = None) -> None:
    if not cond:
        raise error_type(message() if message else "a check has failed")


def _check(cond: Any, message: Callable[[], str] | None = None) -> None:
    _check_with(RuntimeError, cond, message)


def _check_tensor_all_with(error_type: type[Exception], cond: tt.Tensor, message: Any = None) -> None:
    _check_with(error_type, cond.all(), message)


def _check_tensor_all(cond: tt.Tensor, message: Callable[[], str] | None = None) -> None:
    _check(cond.all(), message)


_assert_async = _assert


def _shape_as_tensor(input: tt.Tensor) -> tt.Tensor:
    return tt.tensor(input.shape)


def consume_prefix_in_state_dict_if_present(state_dict: dict[str, Any], prefix: str) -> None:
    for key in [key for key in state_dict if key.startswith(prefix)]:
        state_dict[key.removeprefix(prefix)] = state_dict.pop(key)


def _reverse_repeat_tuple(t: tuple[int, ...], n: int) -> tuple[int, ...]:
    return tuple(item for item in reversed(t) for _ in range(n))


def embedding(weight: tt.Tensor, indices: tt.Tensor, *for_gradients: object) -> tt.Tensor:
    return tt.nn.functional.embedding(indices, weight)


def typename(obj: object) -> str:
    return obj.type() if isinstance(obj, tt.Tensor) else f"{type(obj).__module__}.{type(obj).__qualname__}"


def __getattr__(name: str) -> Any:
    """An in-place method, such as `exp_`, is a function too."""
    if name.endswith("_") and not name.startswith("_") and hasattr(tt, name[:-1]):
        return getattr(tt.Tensor, name)
    raise AttributeError(name)
