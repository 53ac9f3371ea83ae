"""Tell Dask what a tensor weighs. Dask finds this through its `dask.sizeof` entry point; we never import Dask."""

from typing import Any

from tinytensor._core.tensor import Tensor


def data_bytes(tensor: Any) -> int:
    """Borrowed memory counts too, and an expanded tensor counts no more than its storage."""
    return min(tensor.nbytes, tensor.untyped_storage().nbytes())


def register_sizeof(sizeof: Any) -> None:
    sizeof.register(Tensor, data_bytes)
