"""PyTorch's switches for autograd. There is none to switch, so code that uses them just runs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Function = TypeVar("Function", bound=Callable[..., Any])


class _Mode:
    def __enter__(self) -> None:
        return None

    def __exit__(self, *exception: object) -> None:
        return None

    def __call__(self, function: Function) -> Function:
        return function


class no_grad(_Mode):
    """A context manager and decorator that changes nothing: no tensor ever tracks gradients.

    >>> with tt.no_grad():
    ...     tt.ones(2)
    tensor([1., 1.])
    """

    __module__ = "tinytensor"

    def __new__(cls, orig_func: Callable[..., Any] | None = None) -> Any:
        return super().__new__(cls) if orig_func is None else orig_func


class inference_mode(_Mode):
    """A context manager and decorator that changes nothing: every tensor is an inference tensor.

    >>> with tt.inference_mode():
    ...     tt.ones(2)
    tensor([1., 1.])
    """

    __module__ = "tinytensor"

    def __new__(cls, mode: bool | Callable[..., Any] = True) -> Any:
        return mode if callable(mode) else super().__new__(cls)


class enable_grad(no_grad):
    """Like `no_grad`, it changes nothing. Asking for a gradient raises either way.

    >>> with tt.enable_grad():
    ...     tt.is_grad_enabled()
    False
    """

    __module__ = "tinytensor"


class set_grad_enabled(_Mode):
    """A call, context manager and decorator that changes nothing.

    >>> with tt.set_grad_enabled(False):
    ...     tt.ones(2)
    tensor([1., 1.])
    """

    __module__ = "tinytensor"

    def __init__(self, mode: bool) -> None:
        if not isinstance(mode, bool):
            raise TypeError(f"set_grad_enabled: mode must be a bool, not {type(mode).__name__}")
        self.mode = mode
