"""Sparse tensors from their indices and values. Unlike PyTorch, these always check that the indices are in range."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import tinytensor as tt
from tinytensor._core.device import sparse_coo
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.sparse.header import tensor_of
from tinytensor._ops.sparse.parts import BLOCKED, BY_COLUMNS, BY_ROWS, COMPRESSED, Parts

if TYPE_CHECKING:
    from tinytensor._types import Data, Device, DeviceLayout, DType, Ints, Tensor

function, _, _ = decorators(shape=shapes.as_written, any_dtype=True, default_device=True, view="maybe")


def plain(data: Any, dtype: DType | None, device: Device | None) -> Tensor:
    """A tensor shares its memory, and other data is copied."""
    if isinstance(data, tt.Tensor):
        return data.as_subclass(tt.Tensor).to(device=device, dtype=dtype)  # type: ignore[no-any-return]
    return tt.tensor(data, dtype=dtype, device=device)


def extent(indices: Tensor) -> int:
    return int(indices.max()) + 1 if indices.numel() else 0


def finished(parts: Parts, requires_grad: bool) -> Tensor:
    tensor = tensor_of(parts)
    parts.check_indices()
    return tensor.requires_grad_(requires_grad)


@function()
def sparse_coo_tensor(
    indices: Data | None = None, values: Data | None = None, size: Ints | None = None, *, dtype: DType | None = None,
    device: Device | None = None, pin_memory: bool = False, requires_grad: bool = False,
    check_invariants: bool | None = None, is_coalesced: bool | None = None,
) -> Tensor:
    """A sparse tensor with a value at each column of `indices`. With only a size, it has none.

    >>> tt.sparse_coo_tensor([[0, 1], [2, 0]], [7, 8], (2, 3)).to_dense()
    tensor([[0, 0, 7],
            [8, 0, 0]])
    """
    shape: Any = size
    if values is None:
        if (indices is None) == (size is None):
            raise TypeError("expected indices and values, or only a size")
        shape = indices if size is None else size
        indices, values = tt.empty(len(shape), 0), []
    held = tt.atleast_1d(plain(values, dtype, device))
    coordinates = plain(indices, tt.int64, held.device)
    if shape is None:
        shape = *map(extent, tt.atleast_2d(coordinates).unbind()), *held.shape[1:]
    return finished(Parts(sparse_coo, tt.Size(shape), [coordinates], held, bool(is_coalesced)), requires_grad)


@function()
def sparse_compressed_tensor(
    compressed_indices: Data, plain_indices: Data, values: Data, size: Ints | None = None, *,
    dtype: DType | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    pin_memory: bool = False, requires_grad: bool = False, check_invariants: bool | None = None,
) -> Tensor:
    """A sparse matrix, or a batch of them, from where each row starts and the column of each value.

    `sparse_csc` and `sparse_bsc` swap rows and columns. In `sparse_bsr` and `sparse_bsc`, each value is a block.

    >>> tt.sparse_compressed_tensor([0, 1, 2], [2, 0], [7, 8], layout=tt.sparse_csr).to_dense()
    tensor([[0, 0, 7],
            [8, 0, 0]])
    """
    if layout is None or layout not in COMPRESSED:
        raise RuntimeError(f"expected a compressed layout such as sparse_csr, got {layout}")
    held = plain(values, dtype, device)
    starts = tt.atleast_1d(plain(compressed_indices, None, held.device))
    places = plain(plain_indices, None if isinstance(plain_indices, tt.Tensor) else starts.dtype, held.device)
    shape: Any = size
    if shape is None:
        rows, columns = starts.shape[-1] - 1, extent(places)
        if layout in BY_COLUMNS:
            rows, columns = columns, rows
        inner = held.shape[places.ndim :]
        if layout in BLOCKED and len(inner) >= 2:
            rows, columns, inner = rows * inner[0], columns * inner[1], inner[2:]
        shape = *starts.shape[:-1], rows, columns, *inner
    return finished(Parts(layout, tt.Size(shape), [starts, places], held), requires_grad)


def declare_factory(own: tt.layout) -> None:
    def factory(
        compressed_indices: Data, plain_indices: Data, values: Data, size: Ints | None = None, *,
        dtype: DType | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
        pin_memory: bool = False, requires_grad: bool = False, check_invariants: bool | None = None,
    ) -> Tensor:
        if layout not in (None, own):
            raise RuntimeError(f"the layout must be {own}; got {layout}")
        return sparse_compressed_tensor(compressed_indices, plain_indices, values, size, dtype=dtype, layout=own,
                                        device=device, requires_grad=requires_grad)

    name, keywords = f"{own._name}_tensor", ("crow", "col") if own in BY_ROWS else ("ccol", "row")
    doc = (f"`sparse_compressed_tensor` with that layout.\n\n"
           f">>> tt.{name}([0, 1], [0], {[[[7]]] if own in BLOCKED else [7]}).to_dense()\ntensor([[7]])\n")
    synonyms = {f"{keywords[0]}_indices": "compressed_indices", f"{keywords[1]}_indices": "plain_indices"}
    function(name=name, doc=doc, synonyms=synonyms)(factory)


for _layout in COMPRESSED:
    declare_factory(_layout)
