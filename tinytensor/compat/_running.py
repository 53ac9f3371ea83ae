"""The few things outside tinytensor's API that a model uses in inference, and that must really work."""

from __future__ import annotations

import inspect
import weakref
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import ExitStack, contextmanager, nullcontext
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


def functional_call(
    module: tt.nn.Module, parameter_and_buffer_dicts: Any, args: Any = None, kwargs: dict[str, Any] | None = None, *,
    tie_weights: bool = True, strict: bool = False,
) -> Any:
    """Calls the module with these tensors in place of its own. The dict gets any that the module assigns meanwhile."""
    given = parameter_and_buffer_dicts
    if not isinstance(given, dict):
        given = {name: tensor for each in given for name, tensor in each.items()}
        if len(given) < sum(map(len, parameter_and_buffer_dicts)):
            raise ValueError("functional_call: a name is in more than one of the dicts")
    own = dict([*module.named_parameters(remove_duplicate=False), *module.named_buffers(remove_duplicate=False)])
    chosen = dict(given)
    if tie_weights:
        by_tensor = {id(own[name]): tensor for name, tensor in given.items() if name in own}
        chosen |= {name: by_tensor[id(tensor)] for name, tensor in own.items() if id(tensor) in by_tensor}
        if any(chosen[name] is not tensor for name, tensor in given.items()):
            raise ValueError("functional_call: got different values for tied weights; pass tie_weights=False")
    if strict and chosen.keys() != own.keys():
        raise RuntimeError(f"functional_call: these keys are missing or unexpected: {sorted(chosen.keys() ^ own)}")
    with ExitStack() as restoring:
        places = {}
        for name, tensor in chosen.items():
            path, _, last = name.rpartition(".")
            owner = module.get_submodule(path)
            members: Any = next((each for each in (owner._parameters, owner._buffers) if last in each), vars(owner))
            if last in members:
                restoring.callback(members.__setitem__, last, members[last])
            else:
                restoring.callback(members.pop, last)
            members[last], places[name] = tensor, (members, last)
        result = module(*(() if args is None else args if isinstance(args, tuple) else (args,)), **kwargs or {})
        given.update({name: members[last] for name, (members, last) in places.items() if name in given})
        return result


class WeakIdKeyDictionary(MutableMapping[Any, Any]):
    """It finds a key by identity, since `==` of tensors is no bool, and drops it when nothing else holds it."""

    def __init__(self, dict: Any = None) -> None:
        self._entries: Any = {}  # by the key's id: a weak reference to it, and the value
        self.update(dict or {})

    def __getitem__(self, key: Any) -> Any:
        return self._entries[id(key)][1]

    def __setitem__(self, key: Any, value: Any) -> None:
        entries, address = self._entries, id(key)
        entries[address] = weakref.ref(key, lambda _: entries.pop(address, None)), value

    def __delitem__(self, key: Any) -> None:
        del self._entries[id(key)]

    def __iter__(self) -> Iterator[Any]:
        return iter([key for reference, _ in list(self._entries.values()) if (key := reference()) is not None])

    def __len__(self) -> int:
        return len(self._entries)
