"""A module's tensor as a function of others, computed at each use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from tinytensor import Tensor
from tinytensor.nn._layers import Module, ModuleDict, ModuleList, Parameter

Changed = TypeVar("Changed", bound=Module)

# A task, or without the GIL a thread, inherits this and may outlive the block. So the block's end empties the list.
_caches: ContextVar[Sequence[dict[Module, Tensor]]] = ContextVar("caches", default=())


class ParametrizationList(ModuleList):
    """The functions behind one tensor, and their inputs: `original`, or `original0` and so on."""

    def __init__(self, modules: Sequence[Module], original: Tensor, unsafe: bool = False) -> None:
        super().__init__(modules)
        inputs: Any = original
        for module in reversed([*self]):
            if hasattr(module, "right_inverse"):
                with suppress(NotImplementedError):
                    inputs = module.right_inverse(inputs)
        self.unsafe, self.is_tensor = unsafe, isinstance(inputs, Tensor)
        self.ntensors = 1 if self.is_tensor else len(inputs)
        if self.is_tensor and inputs is not original:
            original.data = inputs
        for name, tensor in zip(self._names_(), [original] if self.is_tensor else inputs, strict=True):
            if not isinstance(original, Parameter):
                self.register_buffer(name, tensor)
            else:
                setattr(self, name, original if self.is_tensor else Parameter(tensor, original.requires_grad))

    def _names_(self) -> list[str]:
        return ["original"] if self.is_tensor else [f"original{i}" for i in range(self.ntensors)]

    def right_inverse(self, value: Any) -> None:
        """Set the inputs so that they give `value`."""
        for module in reversed([*self]):
            if not hasattr(module, "right_inverse"):
                raise RuntimeError(f"the tensor cannot be assigned, since {type(module).__name__} has no right_inverse")
            value = module.right_inverse(value)
        pairs = [*zip(self._names_(), [value] if self.is_tensor else value, strict=True)]
        for name, tensor in pairs:
            if tensor.dtype is not getattr(self, name).dtype:
                raise ValueError(f"expected {name} of {getattr(self, name).dtype}; got {tensor.dtype}")
        for name, tensor in pairs:
            getattr(self, name).data = tensor

    def forward(self) -> Any:
        values = [getattr(self, name) for name in self._names_()]
        for module in self:
            values = [module(*values)]
        return values[0]


@contextmanager
def cached() -> Iterator[None]:
    """Inside this block each parametrized tensor is computed once."""
    token = _caches.set(caches := [*_caches.get()] or [{}])
    try:
        yield
    finally:
        caches.clear()
        _caches.reset(token)


def _computed(name: str) -> property:
    def get(module: Module) -> Any:
        functions = module.parametrizations[name]
        cache = next(iter(_caches.get()), None)
        if cache is None:
            return functions()
        return cache[functions] if functions in cache else cache.setdefault(functions, functions())

    return property(get, lambda module, value: module.parametrizations[name].right_inverse(value))


def _blank(cls: type[Module], names: list[str]) -> Module:
    return object.__new__(_parametrized_class(cls, names))


def _parametrized_class(cls: type[Module], names: list[str]) -> type[Module]:
    def reduce(module: Module, protocol: int) -> tuple[Any, ...]:
        return _blank, (cls, names), vars(module)

    members = {name: _computed(name) for name in names} | {"__reduce_ex__": reduce}
    return type(f"Parametrized{cls.__name__}", (cls,), members) if names else cls


def is_parametrized(module: Module, tensor_name: str | None = None) -> bool:
    """Whether that tensor is, or any of the module's."""
    functions = getattr(module, "parametrizations", None)
    names = [*functions] if isinstance(functions, ModuleDict) else []
    return bool(names) if tensor_name is None else tensor_name in names


def type_before_parametrizations(module: Module) -> type[Module]:
    """A parametrized module has a subclass of its own. This is the class that it had."""
    return type(module).__bases__[0] if is_parametrized(module) else type(module)


def _check_kept(before: Tensor, after: Tensor) -> None:
    if after.shape != before.shape or after.dtype is not before.dtype:
        raise ValueError("a parametrization must keep the shape and the dtype, unless it is marked unsafe")


def register_parametrization(
    module: Changed, tensor_name: str, parametrization: Module, *, unsafe: bool = False
) -> Changed:
    """Make a parameter or a buffer the output of `parametrization`, whose `right_inverse`, if any, gives its inputs.

    >>> layer = tt.nn.utils.parametrize.register_parametrization(tt.nn.Linear(9, 9), "weight", tt.nn.ReLU())
    >>> bool(layer.weight.min() >= 0)
    True
    """
    parametrization.train(module.training)
    if is_parametrized(module, tensor_name):
        if not unsafe:
            before = getattr(module, tensor_name)
            _check_kept(before, parametrization(before))
        module.parametrizations[tensor_name].append(parametrization)
        module.parametrizations[tensor_name].unsafe |= unsafe
        return module
    if tensor_name not in module._parameters and tensor_name not in module._buffers:
        raise ValueError(f"{type(module).__name__} has no parameter or buffer {tensor_name!r}")
    original, cls = getattr(module, tensor_name), type_before_parametrizations(module)
    before, functions = original.data, ParametrizationList([parametrization], original, unsafe)
    if not unsafe:
        try:
            _check_kept(before, functions())
        except ValueError:
            original.data = before
            raise
    delattr(module, tensor_name)
    if not is_parametrized(module):
        module.parametrizations = ModuleDict()
    module.parametrizations[tensor_name] = functions
    module.__class__ = _parametrized_class(cls, [*module.parametrizations])  # type: ignore[assignment]
    return module


def remove_parametrizations(module: Changed, tensor_name: str, leave_parametrized: bool = True) -> Changed:
    """Make it a plain tensor again: with its present value, or else with that of its one input."""
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"{tensor_name!r} is not parametrized")
    functions, cls = module.parametrizations[tensor_name], type_before_parametrizations(module)
    if not (leave_parametrized or functions.is_tensor):
        raise ValueError("a tensor with several inputs can only keep its present value")
    tensor = functions.original if functions.is_tensor else functions()
    if functions.is_tensor and leave_parametrized:
        tensor.data = functions()
    del module.parametrizations[tensor_name]
    module.__class__ = _parametrized_class(cls, [*module.parametrizations])  # type: ignore[assignment]
    if not is_parametrized(module):
        del module.parametrizations
    if functions._parameters:
        setattr(module, tensor_name, tensor if functions.is_tensor else Parameter(tensor))
    else:
        module.register_buffer(tensor_name, tensor)
    return module
