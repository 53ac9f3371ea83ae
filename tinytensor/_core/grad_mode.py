"""PyTorch's switches for autograd. No tensor tracks gradients either way, but programs branch on their positions."""

from __future__ import annotations

from _thread import _local

from tinytensor._core.forks import fork_guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, Self, TypeVar

    Function = TypeVar("Function", bound=Callable[..., Any])


class _Switches(_local):
    grad = True
    inference = False


this_thread = _Switches()


def _check_mode(name: str, mode: object) -> None:
    if not isinstance(mode, bool):
        raise TypeError(f"{name}: mode must be a bool, not {type(mode).__name__}")


class DecoratingContext:
    """A context that is also a decorator, of generators too."""

    __enter__: Any
    __exit__: Any

    def clone(self) -> Self:
        """A new context of the same kind."""
        return type(self)()

    def __call__(self, orig_func: Function) -> Function:
        if not callable(orig_func):
            raise TypeError(f"{type(self).__name__}: expected a function to decorate, got {type(orig_func).__name__}")
        with fork_guard:
            from functools import wraps
            from inspect import isgeneratorfunction

        def call(*args: Any, **keywords: Any) -> Any:
            with self.clone():
                return orig_func(*args, **keywords)

        def iterate(*args: Any, **keywords: Any) -> Generator[Any, Any, Any]:
            """The mode holds while the generator runs, and not while its consumer does."""
            generator = orig_func(*args, **keywords)
            resume, given = generator.send, None
            while True:
                try:
                    with self.clone():
                        item = resume(given)
                except StopIteration as end:
                    return end.value
                try:
                    resume, given = generator.send, (yield item)
                except BaseException as error:
                    resume, given = generator.throw, error

        return wraps(orig_func)(iterate if isgeneratorfunction(orig_func) else call)  # type: ignore[return-value]


class _Mode(DecoratingContext):
    mode: bool
    prev = True

    def __enter__(self) -> None:
        self.prev = this_thread.grad
        this_thread.grad = self.mode

    def __exit__(self, *exception: object) -> None:
        this_thread.grad = self.prev


class _FixedMode(_Mode):
    """As a decorator, it needs no parentheses."""

    def __new__(cls, orig_func: Callable[..., Any] | None = None) -> Any:
        return super().__new__(cls) if orig_func is None else cls()(orig_func)


class no_grad(_FixedMode):
    """A context manager and decorator in which `is_grad_enabled()` is false. No tensor tracks gradients anyway.

    >>> with tt.no_grad():
    ...     tt.is_grad_enabled()
    False
    """

    __module__ = "tinytensor"
    mode = False


class enable_grad(_FixedMode):
    """A context manager and decorator in which `is_grad_enabled()` is true. Asking for a gradient still raises.

    >>> with tt.no_grad(), tt.enable_grad():
    ...     tt.is_grad_enabled()
    True
    """

    __module__ = "tinytensor"
    mode = True


class set_grad_enabled(_Mode):
    """A call, context manager and decorator that sets what `is_grad_enabled()` says on this thread.

    >>> with tt.set_grad_enabled(False):
    ...     tt.is_grad_enabled()
    False
    """

    __module__ = "tinytensor"

    def __init__(self, mode: bool) -> None:
        _check_mode("set_grad_enabled", mode)
        self.mode = mode
        super().__enter__()

    def __enter__(self) -> None:
        this_thread.grad = self.mode

    def __call__(self, orig_func: Function) -> Function:
        self.__exit__()
        return super().__call__(orig_func)

    def clone(self) -> Self:
        """A new context of the same kind."""
        return type(self)(self.mode)


class inference_mode(_Mode):
    """Like `no_grad`, and `is_inference_mode_enabled()` is true in it.

    >>> with tt.inference_mode():
    ...     tt.is_inference_mode_enabled(), tt.is_grad_enabled()
    (True, False)
    """

    __module__ = "tinytensor"
    mode = True
    _prev_inference = False

    def __new__(cls, mode: bool | Callable[..., Any] = True) -> Any:
        return cls()(mode) if callable(mode) else super().__new__(cls)

    def __init__(self, mode: Any = True) -> None:
        _check_mode("inference_mode", mode)
        self.mode = mode

    def __enter__(self) -> None:
        self.prev, self._prev_inference = this_thread.grad, this_thread.inference
        this_thread.grad = not self.mode
        this_thread.inference = self.mode

    def __exit__(self, *exception: object) -> None:
        this_thread.grad = self.prev
        this_thread.inference = self._prev_inference

    def clone(self) -> Self:
        """A new context of the same kind."""
        return type(self)(self.mode)
