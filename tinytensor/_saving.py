"""`save` and `load`. Their work is in `_serialization`, which is imported on first use because it needs NumPy."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from os import PathLike
    from typing import Any

    from tinytensor._tensor import Tensor
    from tinytensor._types import Device


def save(obj: Tensor | Mapping[str, Tensor], path: str | PathLike[str]) -> None:
    """Write a tensor, or a dict of tensors, to a `.npy`, `.npz` or `.safetensors` file.

    A `.npy` file holds one tensor, and only `.safetensors` holds bfloat16. A save that fails leaves the old file whole.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     tt.save({"ids": tt.arange(3)}, f"{folder}/batch.npz")
    ...     tt.load(f"{folder}/batch.npz")
    {'ids': tensor([0, 1, 2])}
    """
    from tinytensor._serialization import formats

    formats.save(obj, path)


def load(
    path: str | PathLike[str], map_location: Device | None = None, *, mmap: bool = False, weights_only: bool = True
) -> Any:
    """The tensor, or the dict of tensors, in a `.npy`, `.npz` or `.safetensors` file.

    `mmap=True` gives read-only tensors on the file's own pages, and copies only data that is compressed, big-endian or
    misaligned. `map_location` can only be the CPU, and `weights_only` changes nothing, as loading never runs pickle.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     tt.save(tt.eye(2), f"{folder}/eye.npy")
    ...     tt.load(f"{folder}/eye.npy", mmap=True)[1]
    tensor([0., 1.])
    """
    from tinytensor._serialization import formats

    return formats.load(path, map_location, mmap)
