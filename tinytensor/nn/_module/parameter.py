"""The tensors that a module registers when they are assigned to it."""

from __future__ import annotations

from collections import OrderedDict
from typing import Any, ClassVar, Self

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._dispatch.overrides import disabled_handler
from tinytensor.nn._module.hooks import RemovableHandle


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

    def register_hook(self, hook: Any = None) -> Any:
        """No gradient ever comes to call it."""
        return RemovableHandle(OrderedDict()) if self.requires_grad else super().register_hook(hook)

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


class UninitializedTensorMixin:
    """A tensor that has no shape yet. It can be cast and asked about, but nothing computes with it."""

    cls_to_become: ClassVar[type[Tensor]]
    _ALLOWED = frozenset(["__get__", "__set__", "char", "copy_", "cpu", "cuda", "double", "float", "get_device", "half",
                          "int", "is_complex", "is_floating_point", "long", "short", "size", "to"])

    def materialize(self: Any, shape: Any, device: Any = None, dtype: tt.dtype | None = None) -> None:
        """Give it uninitialised memory of this shape, and make it an ordinary parameter or buffer."""
        self.data = tt.empty(shape, device=device or self.device, dtype=dtype or self.dtype)
        self.__class__ = self.cls_to_become

    @property
    def shape(self) -> Any:
        """Raises, as there is none yet."""
        raise RuntimeError(f"an {type(self).__name__} has no shape; call its module once, or load its state")

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func.__name__ not in cls._ALLOWED:
            raise ValueError(f"an {cls.__name__} has no values; call its module once, or load its state")
        return super().__torch_function__(func, types, args, kwargs)  # type: ignore[misc]

    def __reduce_ex__(self: Any, protocol: Any) -> Any:
        return type(self), (self.requires_grad, self.device, self.dtype)

    def __deepcopy__(self: Any, memo: dict[int, Any]) -> Any:
        return type(self)(self.requires_grad, self.device, self.dtype)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _repr_html_(self) -> Any:
        """A notebook then shows the text."""


def is_lazy(param: object) -> bool:
    return isinstance(param, UninitializedTensorMixin)


class UninitializedParameter(UninitializedTensorMixin, Parameter):
    """A lazy layer's parameter, until `materialize` gives it a shape."""

    cls_to_become = Parameter

    def __new__(cls, requires_grad: bool = True, device: Any = None, dtype: tt.dtype | None = None) -> Any:
        return Tensor._make_subclass(cls, tt.empty(0, device=device, dtype=dtype), requires_grad)


class _MaterializedBuffer(Tensor):
    __torch_function__: Any = disabled_handler


class UninitializedBuffer(UninitializedTensorMixin, Tensor):
    """A lazy layer's buffer, until `materialize` gives it a shape."""

    cls_to_become = _MaterializedBuffer

    def __new__(
        cls, requires_grad: bool = False, device: Any = None, dtype: tt.dtype | None = None, persistent: bool = True
    ) -> Any:
        buffer = Tensor._make_subclass(cls, tt.empty(0, device=device, dtype=dtype), requires_grad)
        buffer.persistent, buffer._is_buffer = persistent, True
        return buffer
