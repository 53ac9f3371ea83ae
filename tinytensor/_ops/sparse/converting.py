"""Conversions between layouts. Each goes by way of coordinates."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any

import tinytensor as tt
from tinytensor._core.device import sparse_coo, sparse_csr
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.sparse.header import parts_of, tensor_of
from tinytensor._ops.sparse.parts import BLOCKED, BY_COLUMNS, COMPRESSED, Parts, is_rising, keys_of, parts_in

if TYPE_CHECKING:
    from tinytensor._types import DeviceLayout, DType, Ints, Tensor

_, method, _ = decorators(shape=shapes.as_written, view="maybe")


def from_dense(tensor: Tensor, sparse_dim: int) -> Parts:
    if not min(tensor.ndim, 1) <= sparse_dim <= tensor.ndim:
        raise RuntimeError(f"a tensor of {tensor.ndim} dims cannot have {sparse_dim} sparse ones")
    grid, slice_shape = tensor.shape[:sparse_dim], tensor.shape[sparse_dim:]
    present = (tensor != 0).reshape(*grid, prod(slice_shape)).any(-1)
    values = tensor.reshape(prod(grid), *slice_shape)[present.flatten()]
    return Parts(sparse_coo, tensor.shape, [present.nonzero().T.contiguous()], values, True)


def as_coordinates(parts: Parts) -> Parts:
    """The dims of a batch become sparse ones, and a block gives all its elements."""
    parts.check_indices()  # the user may have written to them
    if parts.layout is sparse_coo:
        return parts
    compressed, plain = parts.indices
    counts = compressed.diff().long()
    lines = tt.ones_like(counts).nonzero().T.repeat_interleave(counts.flatten(), 1)
    places = [lines[-1], plain.flatten()]
    coordinates = tt.stack([*lines[:-1], *(reversed(places) if parts.layout in BY_COLUMNS else places)])
    values = parts.values.flatten(0, plain.ndim + (1 if parts.layout in BLOCKED else -1))
    within = coordinates.new_ones(parts.block).nonzero().T
    coordinates = coordinates.repeat_interleave(within.shape[1], 1)
    coordinates[-2:].mul_(within.new_tensor(parts.block)[:, None]).add_(within.repeat(1, plain.numel()))
    is_sorted = parts.layout is sparse_csr and is_rising(keys_of(coordinates, parts.grid))
    return Parts(sparse_coo, parts.shape, [coordinates], values, is_sorted)


def distinct(coordinates: Tensor, sizes: Any) -> tuple[Tensor, Tensor]:
    """The distinct columns in row-major order, and which of those each column is."""
    keys, places = keys_of(coordinates, sizes).unique(return_inverse=True)
    columns = coordinates.new_empty(len(coordinates), len(keys))
    columns[:, places] = coordinates
    return columns, places


def compress(parts: Parts, layout: tt.layout, block: tuple[int, ...], index_dtype: DType) -> Parts:
    matrix = parts.grid[-2:]
    if not len(matrix) == len(block) == 2 or min(block) < 1 or matrix[0] % block[0] or matrix[1] % block[1]:
        raise RuntimeError(f"{layout} needs rows and columns that blocks of {block} divide; got sizes {parts.grid}")
    *outer, rows, columns = parts.indices[0]
    batch, slice_shape = parts.grid[:-2], parts.values.shape[1:]
    places, sizes = [rows // block[0], columns // block[1]], [matrix[0] // block[0], matrix[1] // block[1]]
    if layout in BY_COLUMNS:
        places, sizes = places[::-1], sizes[::-1]
    blocks, owners = distinct(tt.stack([*outer, *places]), (*batch, *sizes))
    counts = keys_of(blocks[:-1], (*batch, sizes[0])).bincount(minlength=prod(batch) * sizes[0]).view(*batch, sizes[0])
    compressed, count = tt.nn.functional.pad(counts.cumsum(-1), (1, 0)), len(blocks[0]) // max(prod(batch), 1)
    if (compressed[..., -1] != count).any():
        raise RuntimeError(f"{layout} needs the same number of values in each matrix of a batch")
    values = parts.values.new_zeros(len(blocks[0]) * prod(block), *slice_shape)
    values.index_add_(0, (owners * block[0] + rows % block[0]) * block[1] + columns % block[1], parts.values)
    values = values.view(*batch, count, *(block if layout in BLOCKED else ()), *slice_shape)
    plain = blocks[-1].view(*batch, count).to(index_dtype, copy=True)
    return Parts(layout, parts.shape, [compressed.to(index_dtype), plain], values)


@method(borrows=True)
def to_sparse(
    self: Tensor, sparse_dim: int | None = None, *, layout: DeviceLayout | None = None, blocksize: Ints | None = None,
    dense_dim: int | None = None,
) -> Tensor:
    """The elements that are not zero, by default as `sparse_coo`. The last `dense_dim` dims stay dense.

    >>> tt.tensor([0, 7, 0]).to_sparse().indices()
    tensor([[1]])
    """
    layout, own = layout or sparse_coo, parts_of(self)
    if blocksize is None and own and own.layout in BLOCKED and layout in BLOCKED:
        blocksize = own.block
    block = (1, 1) if blocksize is None else tuple(tt.Size(blocksize))
    if layout not in (sparse_coo, *COMPRESSED) or (sparse_dim is not None and layout is not sparse_coo):
        raise RuntimeError(f"expected a sparse layout, and sparse_dim only for sparse_coo; got {layout}")
    if (blocksize is not None) != (layout in BLOCKED):
        raise RuntimeError(f"a blocksize is needed for the blocked layouts, and for no other; got {layout}")
    if own is None:
        parts = from_dense(self, self.ndim - (dense_dim or 0) if sparse_dim is None else sparse_dim)
    elif sparse_dim not in (None, len(own.grid)) or dense_dim is not None:
        raise RuntimeError("a sparse tensor cannot change which of its dims are dense")
    elif (own.layout, own.block) == (layout, block):
        return self
    else:
        parts = as_coordinates(own)
    if layout is not sparse_coo:
        parts = compress(parts, layout, block, own.indices[0].dtype if own else tt.int64)
    return tensor_of(parts)


def declare_conversion(layout: tt.layout) -> None:
    def to_layout(self: Tensor, dense_dim: int | None = None) -> Tensor:
        return to_sparse(self, layout=layout, dense_dim=dense_dim)

    def to_blocks(self: Tensor, blocksize: Ints, dense_dim: int | None = None) -> Tensor:
        return to_sparse(self, layout=layout, blocksize=blocksize, dense_dim=dense_dim)

    name, (function, arguments) = f"to_{layout._name}", (to_blocks, "(1, 2)") if layout in BLOCKED else (to_layout, "")
    doc = f"`to_sparse` with that layout.\n\n>>> tt.eye(2).{name}({arguments}).layout\ntinytensor.{layout._name}\n"
    method(name=name, doc=doc, borrows=True)(function)


for _layout in COMPRESSED:
    declare_conversion(_layout)


@method(borrows=True, any_dtype=True, takes_frozen=True)
def to_dense(self: Tensor, dtype: DType | None = None, *, masked_grad: bool | None = None) -> Tensor:
    """A sparse tensor with its zeros, and with the sum where an index repeats. A dense one is as `to(dtype)` gives it.

    >>> tt.sparse_coo_tensor([[2, 2]], [3, 4]).to_dense()
    tensor([0, 0, 7])
    """
    if (own := parts_of(self)) is None:
        return self.to(dtype=dtype)
    if dtype is not None:
        raise RuntimeError("a sparse tensor keeps its dtype; cast the result")
    dense = own.values.new_zeros(own.shape)
    if not dense.is_meta:
        parts = as_coordinates(own)
        slices = dense.view(prod(parts.grid), *parts.values.shape[1:])
        slices.index_add_(0, keys_of(parts.indices[0], parts.grid), parts.values)
    return dense


@method(borrows=True)
def coalesce(self: Tensor) -> Tensor:
    """This `sparse_coo` tensor with its indices in order, and with the sum where one repeats.

    >>> tt.sparse_coo_tensor([[2, 0, 2]], [3, 1, 4]).coalesce().values()
    tensor([1, 7])
    """
    parts = parts_in(self, sparse_coo)
    if parts.is_coalesced:
        return self
    coordinates, places = distinct(as_coordinates(parts).indices[0], parts.grid)
    values = parts.values.new_zeros(coordinates.shape[1], *parts.values.shape[1:]).index_add_(0, places, parts.values)
    return tensor_of(Parts(sparse_coo, parts.shape, [coordinates], values, True))
