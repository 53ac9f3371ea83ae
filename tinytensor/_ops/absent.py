"""What programs ask about features that are out of scope. A question gets the true answer, and a request an error."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._core.device import check_device, default_device
from tinytensor._engine.declaring import decorators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tinytensor._types import Device, Tensor

function, method, operation = decorators(any_dtype=True)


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


def _answer(name: str, answer: object, why: str) -> None:
    def question(device_type: str = "cpu") -> Any:
        return answer

    def plain_question() -> Any:
        return answer

    doc = f"Always the same, as {why}.\n\n>>> tt.{name}()\n{answer!r}\n"
    function(name=name, doc=doc)(question if "autocast" in name else plain_question)


_answer("is_grad_enabled", False, "there is no autograd")
_answer("is_inference_mode_enabled", True, "there is no autograd")
_answer("is_autocast_enabled", False, "operations keep their operands' precision")
_answer("get_num_interop_threads", 1, "operations never run in the background")


def _refuse(name: str, lacking: str) -> None:
    message = f"tinytensor has no {lacking}"

    def request(self: Tensor, *args: Any) -> Any:
        raise RuntimeError(message)

    doc = (f"Raises: there is no {lacking}.\n\n>>> tt.ones(1).{name}()\nTraceback (most recent call last):\n"
           f"RuntimeError: {name}: {message}\n")
    method(name=name, doc=doc)(request)


for _name in ("backward", "register_hook", "retain_grad"):
    _refuse(_name, "autograd")
_refuse("cuda", "GPU support")
_refuse("to_sparse", "sparse layout")
_refuse("share_memory_", "shared storage")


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
    """The CPU, except inside `with device("meta")`.

    >>> tt.get_default_device()
    device(type='cpu')
    """
    return default_device()


@function()
def set_default_device(device: Device | None) -> None:
    """Accepts the CPU, and refuses any other device.

    >>> tt.set_default_device("cpu")
    """
    if device is not None and tt.device(device).type == "meta":
        raise NotImplementedError('use `with device("meta"):` instead')
    check_device(device)


def _remember(setter: str, getter: str, choices: tuple[object, ...], why: str) -> None:
    """The first choice is the default."""
    chosen = choices[0]

    def choose(mode: Any, /, *, warn_only: bool = False) -> None:
        nonlocal chosen
        if mode not in choices:
            raise RuntimeError(f"expected one of {choices}; got {mode!r}")
        chosen = mode

    def recall() -> Any:
        return chosen

    example = f">>> tt.{setter}({chosen!r})\n>>> tt.{getter}()\n{chosen!r}\n"
    function(name=setter, doc=f"Only remembered: {why}.\n\n{example}")(choose)
    function(name=getter, doc=f"What `{setter}` was last given.\n\n{example}")(recall)


_remember("use_deterministic_algorithms", "are_deterministic_algorithms_enabled", (False, True),
          "every algorithm is deterministic")
_remember("set_float32_matmul_precision", "get_float32_matmul_precision", ("highest", "high", "medium"),
          "products never use less than the dtype's precision")


@function()
def set_num_interop_threads(num: int, /) -> None:
    """Has no effect: operations never run in the background.

    >>> tt.set_num_interop_threads(1)
    """
    if num < 1:
        raise RuntimeError(f"expected a positive int, got {num}")


@function()
def set_flush_denormal(mode: bool, /) -> bool:
    """Returns False, which says that the mode cannot be set. Subnormal numbers are always kept.

    >>> tt.set_flush_denormal(True)
    False
    """
    return False
