"""Where a tensor is kept: in this process's memory. A request for anything else gets an error."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._core.device import default_device, set_lasting_default
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Device, Tensor

function, method, _ = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True)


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


@method(view="maybe")
def cuda(self: Tensor, device: Any = None, non_blocking: Any = False, memory_format: Any = None) -> Any:
    """Raises: there is no GPU support.

    >>> tt.ones(1).cuda()
    Traceback (most recent call last):
    RuntimeError: cuda: tinytensor has no GPU support
    """
    raise RuntimeError("tinytensor has no GPU support")


@method(aten=[])
def share_memory_(self: Tensor) -> Any:
    """Raises: there is no shared storage.

    >>> tt.ones(1).share_memory_()
    Traceback (most recent call last):
    RuntimeError: share_memory_: tinytensor has no shared storage
    """
    raise RuntimeError("tinytensor has no shared storage")


@function()
def is_autocast_enabled(device_type: str = "cpu") -> bool:
    """Always False: operations keep their operands' precision.

    >>> tt.is_autocast_enabled()
    False
    """
    tt.device(device_type)
    return False
