"""What programs ask of autograd, which is absent. A question gets the true answer, and a request an error."""

from __future__ import annotations

from tinytensor._core.grad_mode import this_thread
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Tensor

function, method, _ = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True)


@function()
def is_grad_enabled() -> bool:
    """True, unless `no_grad` or its like says otherwise on this thread. No tensor tracks gradients either way.

    >>> tt.is_grad_enabled()
    True
    """
    return this_thread.grad


@function()
def is_inference_mode_enabled() -> bool:
    """Whether this thread is inside `inference_mode`.

    >>> tt.is_inference_mode_enabled()
    False
    """
    return this_thread.inference


@method()
def backward(
    self: Tensor, gradient: Any = None, retain_graph: Any = None, create_graph: Any = False, inputs: Any = None,
) -> Any:
    """Raises: there is no autograd.

    >>> tt.ones(1).backward()
    Traceback (most recent call last):
    RuntimeError: backward: tinytensor has no autograd
    """
    raise RuntimeError("tinytensor has no autograd")


@method(aten=[])
def register_hook(self: Tensor, hook: Any = None) -> Any:
    """Raises: there is no autograd.

    >>> tt.ones(1).register_hook()
    Traceback (most recent call last):
    RuntimeError: register_hook: tinytensor has no autograd
    """
    raise RuntimeError("tinytensor has no autograd")


@method()
def retain_grad(self: Tensor) -> Any:
    """Raises: there is no autograd.

    >>> tt.ones(1).retain_grad()
    Traceback (most recent call last):
    RuntimeError: retain_grad: tinytensor has no autograd
    """
    raise RuntimeError("tinytensor has no autograd")


@method(borrows=True)
def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
    """Set `requires_grad`, which is only remembered.

    >>> tt.ones(1).requires_grad_()
    tensor([1.], requires_grad=True)
    """
    self.requires_grad = requires_grad
    return self


@method(borrows=True, view="always")
def detach_(self: Tensor) -> Tensor:
    """Clear `requires_grad`.

    >>> tt.ones(1, requires_grad=True).detach_()
    tensor([1.])
    """
    return requires_grad_(self, False)
