"""What `tinytensor.overrides` offers to those who write a handler."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import wraps
from types import MethodDescriptorType, MethodWrapperType, WrapperDescriptorType
from typing import Any, Self, TypeVar

from tinytensor._core import device
from tinytensor._core.modes import push_mode, remove_mode
from tinytensor._core.tensor import Tensor
from tinytensor._dispatch.call import Operation
from tinytensor._dispatch.declaring import OPERATIONS
from tinytensor._dispatch.overrides import handle_torch_function, has_torch_function

Function = TypeVar("Function", bound=Callable[..., Any])


class TorchFunctionMode:
    """In its `with` block, `__torch_function__` gets each call that this thread makes, whatever its operands.

    The mode is closed while its handler runs, so it sees neither that handler's calls nor those inside an operation.

    >>> class Log(tt.overrides.TorchFunctionMode):
    ...     def __torch_function__(self, func, types, args=(), kwargs=None):
    ...         print(func.__name__)
    ...         return func(*args, **(kwargs or {}))
    >>> with Log():
    ...     x = tt.ones(2) + 1
    ones
    add
    """

    def __torch_function__(
        self, func: Callable[..., Any], types: tuple[type, ...], args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __torch_function__")

    def __enter__(self) -> Self:
        push_mode(self)
        return self

    def __exit__(self, exc_type: object, exc_val: object, exc_tb: object) -> None:
        remove_mode(self)


class BaseTorchFunctionMode(TorchFunctionMode):
    """A mode that runs each call as it is.

    >>> with tt.overrides.BaseTorchFunctionMode():
    ...     x = tt.ones(2)
    """

    def __torch_function__(
        self, func: Callable[..., Any], types: tuple[type, ...], args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        return func(*args, **(kwargs or {}))


def has_torch_function_unary(obj: object, /) -> bool:
    """`has_torch_function` of one object.

    >>> tt.overrides.has_torch_function_unary(tt.ones(2))
    False
    """
    return has_torch_function([obj])


def has_torch_function_variadic(*objects: object) -> bool:
    """`has_torch_function` of the arguments.

    >>> tt.overrides.has_torch_function_variadic(tt.ones(2), None)
    False
    """
    return has_torch_function(objects)


def wrap_torch_function(dispatcher: Callable[..., Iterable[Any]]) -> Callable[[Function], Function]:
    """A decorator that lets handlers take a function. `dispatcher` picks the operands from its arguments.

    >>> @tt.overrides.wrap_torch_function(lambda x: [x])
    ... def first(x):
    ...     return tt.tensor(x.tolist()[0])
    >>> class Volts(tt.Tensor): ...
    >>> first(tt.ones(2).as_subclass(Volts))
    Volts(1.)
    """

    def decorate(function: Function) -> Function:
        @wraps(function)
        def overridable(*args: Any, **keywords: Any) -> Any:
            operands = tuple(dispatcher(*args, **keywords))
            if has_torch_function(operands):
                return handle_torch_function(overridable, operands, *args, **keywords)
            return function(*args, **keywords)

        return overridable  # type: ignore[return-value]

    return decorate


def is_tensor_like(inp: object) -> bool:
    """Whether it has a `__torch_function__`, as every tensor has.

    >>> tt.overrides.is_tensor_like(tt.ones(2)), tt.overrides.is_tensor_like([1])
    (True, False)
    """
    return hasattr(inp, "__torch_function__")


def resolve_name(f: object) -> str | None:
    """The full name of a function that a handler can get, or None for anything else.

    >>> tt.overrides.resolve_name(tt.Tensor.add), tt.overrides.resolve_name(tt.Tensor.T.__get__)
    ('tinytensor.Tensor.add', 'tinytensor.Tensor.T.__get__')
    """
    if isinstance(f, Operation):
        return f"{device.package}{f.__module__.removeprefix('tinytensor')}.{f.__qualname__}"
    if isinstance(f, MethodDescriptorType | WrapperDescriptorType) and issubclass(f.__objclass__, Tensor):
        return f"{device.package}.Tensor.{f.__name__}"
    if isinstance(f, MethodWrapperType) and f.__name__ in ("__get__", "__set__"):
        owner: Any = f.__self__.fget if isinstance(f.__self__, property) else f.__self__
        if issubclass(getattr(owner, "__objclass__", object), Tensor):
            return f"{device.package}.Tensor.{owner.__name__}.{f.__name__}"
    return None


def is_tensor_method_or_property(func: Callable[..., Any]) -> bool:
    """Whether a handler's function is a method of `Tensor`, or reads one of its properties.

    >>> [tt.overrides.is_tensor_method_or_property(each) for each in (tt.Tensor.add, tt.add)]
    [True, False]
    """
    return ".Tensor." in (resolve_name(func) or "") or func.__name__ == "__get__"


def get_ignored_functions() -> set[Callable[..., Any]]:
    """The functions and methods that no operand's handler gets.

    >>> tt.is_tensor in tt.overrides.get_ignored_functions()
    True
    """
    operations = [operation for table in list(OPERATIONS.values()) for operation in table.values()]
    return {operation for operation in operations if operation._declaration.seen_by != "all"}


def get_default_nowrap_functions() -> set[Callable[..., Any]]:
    """The functions whose results a handler should leave as they are. Only gradients are such, so there is none.

    >>> tt.overrides.get_default_nowrap_functions()
    set()
    """
    return set()


EXPORTS = {function.__name__: function for function in (
    BaseTorchFunctionMode, TorchFunctionMode, get_default_nowrap_functions, get_ignored_functions,
    handle_torch_function, has_torch_function, has_torch_function_unary, has_torch_function_variadic, is_tensor_like,
    is_tensor_method_or_property, resolve_name, wrap_torch_function,
)}
