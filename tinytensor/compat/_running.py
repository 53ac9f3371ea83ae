"""The few things outside tinytensor's API that a model uses in inference, and that must really work."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from enum import Enum
from typing import Any

import tinytensor as tt
from tinytensor._serialization.pytorch.version import TorchVersion

# Pickles hold these names
Version = TorchVersion
finfo = tt.finfo


class SDPBackend(Enum):
    ERROR = -1
    MATH = 0
    FLASH_ATTENTION = 1
    EFFICIENT_ATTENTION = 2
    CUDNN_ATTENTION = 3
    OVERRIDEABLE = 4


class FunctionCtx:
    needs_input_grad: tuple[bool, ...] = ()
    dirty_tensors: tuple[tt.Tensor, ...] = ()

    def save_for_backward(self, *tensors: tt.Tensor) -> None:
        self.to_save = tensors

    def save_for_forward(self, *tensors: tt.Tensor) -> None:
        self.saved_for_forward = tensors

    def mark_dirty(self, *args: tt.Tensor) -> None:
        self.dirty_tensors = args

    def mark_non_differentiable(self, *args: tt.Tensor) -> None:
        self.non_differentiable = args

    def set_materialize_grads(self, value: bool) -> None:
        self.materialize_grads = value


class Function(FunctionCtx):
    """`apply` runs `forward`. Nothing ever calls `backward`."""

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a subclass of autograd.Function must define forward")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> Any:
        raise NotImplementedError("this subclass of autograd.Function does not define setup_context")

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        takes_context = cls.setup_context is Function.setup_context
        if not takes_context:
            bound = inspect.signature(cls.forward).bind(*args, **kwargs)
            bound.apply_defaults()
            args, kwargs = bound.args, bound.kwargs
        inputs = (*args, *kwargs.values())
        context = FunctionCtx()
        context.needs_input_grad = tuple(isinstance(each, tt.Tensor) and each.requires_grad for each in inputs)
        with tt.no_grad():
            if takes_context:
                output = cls.forward(context, *args, **kwargs)
            else:
                output = cls.forward(*args, **kwargs)
                cls.setup_context(context, inputs, output)

        # An input that is returned untouched comes back as a view, whose shape can change on its own.
        untouched = {id(each) for each in inputs if isinstance(each, tt.Tensor)} - set(map(id, context.dirty_tensors))
        if type(output) is tuple:
            return tuple(each.detach() if id(each) in untouched else each for each in output)
        return output.detach() if id(output) in untouched else output


class _AnyTensor(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, tt.Tensor)


class Variable(metaclass=_AnyTensor):
    def __new__(cls, data: tt.Tensor | None = None, requires_grad: bool = False, volatile: bool = False) -> Any:
        if not isinstance(data, tt.Tensor | None):
            raise TypeError(f"Variable: data must be a Tensor, not {type(data).__name__}")
        return (tt.empty(0) if data is None else data.detach()).requires_grad_(requires_grad)


def noop_context_fn() -> tuple[nullcontext[None], nullcontext[None]]:
    return nullcontext(), nullcontext()


def checkpoint(
    function: Callable[..., Any], *args: Any, use_reentrant: bool | None = None,
    context_fn: Callable[[], Any] = noop_context_fn, determinism_check: str = "default", debug: bool = False,
    early_stop: bool = True, **kwargs: Any,
) -> Any:
    kwargs.pop("preserve_rng_state", None)
    if use_reentrant is None or use_reentrant:
        if kwargs or debug or context_fn is not noop_context_fn:
            raise ValueError("checkpoint: context_fn, debug and keywords for the function need use_reentrant=False")
        with tt.no_grad():
            return function(*args)
    forward_context, _ = context_fn()
    with forward_context if tt.is_grad_enabled() else nullcontext():
        return function(*args, **kwargs)


@contextmanager
def fork_rng(
    devices: object = None, enabled: bool = True, _caller: str = "fork_rng", _devices_kw: str = "devices",
    device_type: str | None = None,
) -> Iterator[None]:
    state = tt.get_rng_state()
    try:
        yield
    finally:
        if enabled and device_type != "meta":
            tt.set_rng_state(state)
