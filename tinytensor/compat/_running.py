"""The few things outside tinytensor's API that a model uses in inference, and that must really work."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import ContextDecorator, contextmanager
from enum import Enum
from typing import Any, Self

import tinytensor as tt

_FLOAT8 = {  # the largest value, the gap after 1, and the least normal value
    "float8_e4m3fn": (448.0, 2.0**-3, 2.0**-6), "float8_e4m3fnuz": (240.0, 2.0**-3, 2.0**-7),
    "float8_e5m2": (57344.0, 2.0**-2, 2.0**-14), "float8_e5m2fnuz": (57344.0, 2.0**-3, 2.0**-15),
}


class Version(str):
    """It compares as a version does, with text, a tuple, or whatever prints as one."""

    def _against(self, other: object) -> int:
        ours, theirs = ([*map(int, re.findall(r"\d+", re.split(r"[a-z+]", str(each))[0])), 0, 0][:3]
                        for each in (self, other))
        return (ours > theirs) - (ours < theirs)

    def __lt__(self, other: object) -> bool:
        return self._against(other) < 0

    def __le__(self, other: object) -> bool:
        return self._against(other) <= 0

    def __gt__(self, other: object) -> bool:
        return self._against(other) > 0

    def __ge__(self, other: object) -> bool:
        return self._against(other) >= 0


class finfo(tt.finfo):
    """Libraries also ask for the limits of the 8-bit floats, which are absent."""

    def __init__(self, type: Any = None) -> None:
        if (name := str(type).removeprefix("torch.")) not in _FLOAT8:
            super().__init__(type)
            return
        self.max, self.eps, self.tiny = _FLOAT8[name]
        self.dtype, self.bits, self.min, self.smallest_normal, self.resolution = name, 8, -self.max, self.tiny, 1.0


class Unchanged(ContextDecorator):
    """A context or a decorator for something that cannot happen here, or that does not affect results."""

    def __init__(self, *args: Any, **keywords: Any) -> None:
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass


class autocast(Unchanged):
    """For a device that is not there it does nothing, as in PyTorch."""

    def __init__(self, device_type: str, dtype: Any = None, enabled: bool = True, cache_enabled: Any = None) -> None:
        if enabled and device_type == "cpu" and dtype in (None, tt.bfloat16, tt.float16):
            raise NotImplementedError("torch.autocast is not available: cast the model with to(dtype) instead")


class Registry(Unchanged):
    """For PyTorch's dispatcher. Nothing that is registered here runs, and to call it through `torch.ops` raises."""

    def _register(self, *args: Any, **keywords: Any) -> Self:
        return self

    define = impl = fallback = __or__ = _register


class SDPBackend(Enum):
    ERROR, MATH, FLASH_ATTENTION, EFFICIENT_ATTENTION, CUDNN_ATTENTION, OVERRIDEABLE = range(-1, 5)


class FunctionCtx:
    needs_input_grad: tuple[bool, ...] = ()
    saved_tensors: tuple[tt.Tensor, ...] = ()

    def save_for_backward(self, *tensors: tt.Tensor) -> None:
        self.saved_tensors = tensors

    def _for_gradients_only(self, *args: object) -> None:
        pass

    mark_dirty = mark_non_differentiable = set_materialize_grads = save_for_forward = _for_gradients_only


class Function(FunctionCtx):
    """`apply` runs `forward`. Nothing ever calls `backward`."""

    forward: Callable[..., Any]

    @classmethod
    def apply(cls, *args: Any, **keywords: Any) -> Any:
        if hasattr(cls, "setup_context"):
            return cls.forward(*args, **keywords)
        context = FunctionCtx()
        context.needs_input_grad = (False,) * len(args)
        return cls.forward(context, *args, **keywords)


class _AnyTensor(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, tt.Tensor)


class Variable(metaclass=_AnyTensor):
    def __new__(cls, data: tt.Tensor, requires_grad: bool = False, volatile: bool = False) -> Any:
        return data.detach().requires_grad_(requires_grad)


def checkpoint(
    function: Callable[..., Any], *args: Any, use_reentrant: Any = None, context_fn: Any = None,
    determinism_check: Any = None, debug: Any = None, early_stop: Any = None, preserve_rng_state: Any = None,
    **keywords: Any,
) -> Any:
    return function(*args, **keywords)


class CustomOp:
    """A function that `torch.library.custom_op` was given. It runs as written."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.function(*args, **keywords)

    def register_fake(self, function: Any, /, **settings: Any) -> Any:
        return function

    register_autograd = register_fake


@contextmanager
def fork_rng(devices: object = None, enabled: bool = True, **settings: object) -> Iterator[None]:
    state = tt.get_rng_state()
    try:
        yield
    finally:
        if enabled:
            tt.set_rng_state(state)
