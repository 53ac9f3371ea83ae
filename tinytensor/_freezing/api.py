"""What the package exports about frozen tensors, without loading the rest."""

from __future__ import annotations

from tinytensor._core.device import strided
from tinytensor._core.forks import fork_guard
from tinytensor._core.storage import UntypedStorage, frozen_values
from tinytensor._tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def weight_format(tensor: Tensor) -> str | None:
    """How a frozen tensor is held: "int8" or "int4" if it is quantized, or the name of its dtype. Otherwise None.

    >>> print(tt.weight_format(tt.ones(2, 2)))
    None
    """
    if not isinstance(tensor, Tensor):
        raise TypeError(f"weight_format: expected a tensor, got {type(tensor).__name__}")
    values = frozen_values(tensor.untyped_storage()) if tensor.layout is strided else None
    return None if values is None else values.format


def _rebuild_frozen_storage(description: dict[str, Any], parts: dict[str, Tensor], /) -> UntypedStorage:
    with fork_guard:
        from tinytensor._freezing.values import from_portable

    return from_portable(description, parts).new_storage()


_rebuild_frozen_storage.__module__ = "tinytensor"
