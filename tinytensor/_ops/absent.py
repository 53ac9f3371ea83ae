"""What programs ask about features that are out of scope. A question gets the true answer, and a request an error."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._core.device import default_device, set_lasting_default
from tinytensor._core.grad_mode import this_thread
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tinytensor._types import Device, Tensor

function, method, operation = decorators(shape=shapes.as_written, any_dtype=True)


def _answer_for_tensors(declare: Callable[..., Any], name: str, answer: int, why: str) -> None:
    def question(input: Tensor) -> Any:
        return answer

    declare(name=name, doc=f"Always {answer}: {why}.\n\n>>> tt.ones(1).{name}()\n{answer}\n", borrows=True)(question)


_answer_for_tensors(operation, "is_conj", False, "`conj` makes a copy")
_answer_for_tensors(operation, "is_neg", False, "no negation is ever pending")
_answer_for_tensors(operation, "is_inference", True, "no tensor tracks gradients")
_answer_for_tensors(operation, "get_device", -1, "the CPU has no index")
_answer_for_tensors(method, "is_pinned", False, "there is no GPU to pin memory for")
_answer_for_tensors(method, "is_shared", False, "tensors go to other processes as copies")
_answer_for_tensors(method, "sparse_dim", 0, "every tensor is dense")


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


@function()
def is_autocast_enabled(device_type: str = "cpu") -> bool:
    """Always False: operations keep their operands' precision.

    >>> tt.is_autocast_enabled()
    False
    """
    tt.device(device_type)
    return False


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


@method()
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


@method()
def cuda(self: Tensor, device: Any = None, non_blocking: Any = False, memory_format: Any = None) -> Any:
    """Raises: there is no GPU support.

    >>> tt.ones(1).cuda()
    Traceback (most recent call last):
    RuntimeError: cuda: tinytensor has no GPU support
    """
    raise RuntimeError("tinytensor has no GPU support")


@method()
def to_sparse(
    self: Tensor, sparse_dim: Any = None, *, layout: Any = None, blocksize: Any = None, dense_dim: Any = None,
) -> Any:
    """Raises: there is no sparse layout.

    >>> tt.ones(1).to_sparse()
    Traceback (most recent call last):
    RuntimeError: to_sparse: tinytensor has no sparse layout
    """
    raise RuntimeError("tinytensor has no sparse layout")


@method()
def share_memory_(self: Tensor) -> Any:
    """Raises: there is no shared storage.

    >>> tt.ones(1).share_memory_()
    Traceback (most recent call last):
    RuntimeError: share_memory_: tinytensor has no shared storage
    """
    raise RuntimeError("tinytensor has no shared storage")


@method(borrows=True)
def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
    """Set `requires_grad`, which only a `Parameter` may have true.

    >>> tt.ones(1).requires_grad_(False)
    tensor([1.])
    """
    self.requires_grad = requires_grad
    return self


@method()
def to_dense(self: Tensor) -> Tensor:
    """The tensor itself.

    >>> tt.ones(1).to_dense()
    tensor([1.])
    """
    return self


@method()
def dense_dim(self: Tensor) -> int:
    """The number of dims, all of which are dense.

    >>> tt.ones(2, 3).dense_dim()
    2
    """
    return self.ndim


@function()
def get_default_device() -> Any:
    """The CPU, unless `with device("meta")` or `set_default_device` says otherwise on this thread.

    >>> tt.get_default_device()
    device(type='cpu')
    """
    return default_device()


@function()
def set_default_device(device: Device | None) -> None:
    """Have this thread's factories make tensors on the CPU or on "meta". None undoes it.

    >>> tt.set_default_device("cpu")
    """
    set_lasting_default(device)


class _Remembered:
    """Settings that cannot change a result."""

    deterministic = False
    warn_only = False
    matmul_precision = "highest"
    interop_threads = 1


@function()
def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Only remembered: every algorithm is deterministic.

    >>> tt.use_deterministic_algorithms(False)
    >>> tt.are_deterministic_algorithms_enabled()
    False
    """
    _Remembered.deterministic = mode
    _Remembered.warn_only = warn_only


@function()
def are_deterministic_algorithms_enabled() -> bool:
    """The `mode` that `use_deterministic_algorithms` was last given.

    >>> tt.use_deterministic_algorithms(False)
    >>> tt.are_deterministic_algorithms_enabled()
    False
    """
    return _Remembered.deterministic


@function()
def is_deterministic_algorithms_warn_only_enabled() -> bool:
    """The `warn_only` that `use_deterministic_algorithms` was last given.

    >>> tt.use_deterministic_algorithms(False, warn_only=False)
    >>> tt.is_deterministic_algorithms_warn_only_enabled()
    False
    """
    return _Remembered.warn_only


@function()
def set_float32_matmul_precision(precision: str) -> None:
    """Only remembered: products never use less than the dtype's precision.

    >>> tt.set_float32_matmul_precision("highest")
    """
    if precision not in ("highest", "high", "medium"):
        raise RuntimeError(f"expected 'highest', 'high' or 'medium', got {precision!r}")
    _Remembered.matmul_precision = precision


@function()
def get_float32_matmul_precision() -> str:
    """What `set_float32_matmul_precision` was last given.

    >>> tt.set_float32_matmul_precision("highest")
    >>> tt.get_float32_matmul_precision()
    'highest'
    """
    return _Remembered.matmul_precision


@function()
def set_num_interop_threads(num: int, /) -> None:
    """Only remembered: operations never run in the background.

    >>> tt.set_num_interop_threads(1)
    """
    if num < 1:
        raise RuntimeError(f"expected a positive int, got {num}")
    _Remembered.interop_threads = num


@function()
def get_num_interop_threads() -> int:
    """What `set_num_interop_threads` was last given.

    >>> tt.set_num_interop_threads(1)
    >>> tt.get_num_interop_threads()
    1
    """
    return _Remembered.interop_threads


@function()
def set_flush_denormal(mode: bool, /) -> bool:
    """Returns False, which says that the mode cannot be set. Subnormal numbers are always kept.

    >>> tt.set_flush_denormal(True)
    False
    """
    return False
