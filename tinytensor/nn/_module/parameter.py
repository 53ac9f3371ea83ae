"""The tensors that a module registers when they are assigned to it."""

from __future__ import annotations

from typing import Any, Self

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._dispatch.overrides import disabled_handler


class _Parameters(type):
    def __instancecheck__(cls, instance: object) -> bool:
        if super().__instancecheck__(instance):
            return True
        return cls is Parameter and isinstance(instance, Tensor) and getattr(instance, "_is_param", False)


class Parameter(Tensor, metaclass=_Parameters):
    """A view of `data` that a module lists among its parameters. `requires_grad` is only remembered.

    An instance of another subclass of `Tensor` keeps its class, and passes for a `Parameter` in `isinstance`.

    >>> tt.nn.Parameter(tt.ones(2))
    Parameter containing:
    tensor([1., 1.], requires_grad=True)
    """

    __torch_function__: Any = disabled_handler

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Self:
        data = tt.empty(0) if data is None else data
        if not isinstance(data, Tensor):
            raise TypeError(f"Parameter: data must be a Tensor, not {type(data).__name__}")
        parameter: Any
        if type(data).__torch_function__ is disabled_handler or type(data) is Tensor:
            parameter = data.as_subclass(cls)
        else:
            parameter = data.detach()
            if type(parameter) is not type(data):
                raise RuntimeError(f"Parameter: detach() of a {type(data).__name__} must keep that class")
            parameter._is_param = True
        _check_requires_grad(parameter, requires_grad)
        parameter.requires_grad = requires_grad
        return parameter  # type: ignore[no-any-return]

    @property
    def requires_grad(self) -> bool:
        """Whether PyTorch would train it."""
        return bool(vars(self).get("requires_grad"))

    @requires_grad.setter
    def requires_grad(self, value: bool) -> None:
        _check_requires_grad(self, value)
        vars(self)["requires_grad"] = value

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """As in PyTorch, the copy has none of the attributes that it was given, and memory of its own unless frozen."""
        return type(self)(self.data if tt.weight_format(self) else self.data.clone(), self.requires_grad)

    def __repr__(self) -> str:
        flag = ", requires_grad=True" if self.requires_grad else ""
        return f"Parameter containing:\n{repr(self.data)[:-1]}{flag})"


def _check_requires_grad(tensor: Tensor, value: bool) -> None:
    if value and not (tensor.dtype.is_floating_point or tensor.dtype.is_complex):
        raise RuntimeError(f"a parameter of {tensor.dtype} needs requires_grad=False")


class _Marked(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and getattr(instance, "_is_buffer", False)


class Buffer(Tensor, metaclass=_Marked):
    """A view of `data` that a module lists among its buffers. Only a `persistent` one is in the state dict.

    >>> module = tt.nn.Module()
    >>> module.steps = tt.nn.Buffer(tt.tensor(0))
    >>> dict(module.state_dict())
    {'steps': tensor(0)}
    """

    persistent: bool

    def __new__(cls, data: Tensor | None = None, *, persistent: bool = True) -> Any:
        buffer: Any = tt.empty(0) if data is None else data.detach()
        buffer.persistent, buffer._is_buffer = persistent, True
        return buffer
