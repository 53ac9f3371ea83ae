"""Tell Dask what a tensor weighs. Dask finds this through its `dask.sizeof` entry point; we never import Dask."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tinytensor._core.tensor import Tensor as TensorBase

if TYPE_CHECKING:
    from tinytensor._types import Tensor


def data_bytes(tensor: Tensor) -> int:
    """Borrowed memory counts too, and an expanded tensor counts no more than its storage."""
    return min(tensor.nbytes, tensor.untyped_storage().nbytes())


def register_sizeof(sizeof: Any) -> None:
    sizeof.register(TensorBase, data_bytes)
