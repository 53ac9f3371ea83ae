"""The indices and values of a sparse tensor, their rules, and what becomes of a call that has one as an operand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

import tinytensor as tt
from tinytensor._core.device import sparse_bsc, sparse_bsr, sparse_coo, sparse_csc, sparse_csr
from tinytensor._ops.sparse.header import parts_of, tensor_of

if TYPE_CHECKING:
    from tinytensor._types import Tensor

BY_ROWS, BY_COLUMNS, BLOCKED = (sparse_csr, sparse_bsr), (sparse_csc, sparse_bsc), (sparse_bsr, sparse_bsc)
COMPRESSED = BY_ROWS + BY_COLUMNS

# These read only the header, or know sparse tensors, as do all that this folder declares.
AS_USUAL = {
    "__copy__", "__deepcopy__", "__reduce_ex__", "__sizeof__", "as_subclass", "detach", "detach_", "dim",
    "element_size", "get_device", "is_complex", "is_conj", "is_floating_point", "is_inference", "is_neg", "is_pinned",
    "is_same_size", "is_shared", "is_signed", "is_storage", "is_tensor", "ndimension", "nelement", "numel",
    "requires_grad_", "result_type", "size", "storage_offset",
}
# These copy or cast the values.
ON_VALUES = {
    "as_tensor", "bfloat16", "bool", "byte", "cdouble", "cfloat", "char", "clone", "cpu", "double", "float", "half",
    "int", "long", "short", "tensor", "to", "type", "type_as",
}


class Parts:
    """`indices` are the coordinates, or else the compressed and the plain indices. It checks all but their values."""

    def __init__(
        self, layout: tt.layout, shape: Sequence[int], indices: Sequence[Tensor], values: Tensor,
        is_coalesced: bool = False,
    ) -> None:
        self.layout, self.shape, self.indices, self.values = layout, tuple(shape), tuple(indices), values
        given = f"shapes {[tuple(each.shape) for each in (*indices, values)]} for a size of {self.shape}"
        if any(each.layout is not tt.strided or each.is_meta != values.is_meta for each in (*indices, values)):
            raise RuntimeError("the indices and values must be dense, and on one device")
        if layout is sparse_coo:
            if indices[0].ndim != 2 or indices[0].dtype is not tt.int64:
                raise RuntimeError(f"expected a matrix of int64 indices; got {indices[0].dtype} and {given}")
            sparse_dim, count = indices[0].shape
            self.grid, self.block = self.shape[:sparse_dim], (1, 1)
            fits = sparse_dim <= len(shape) and values.shape == (count, *shape[sparse_dim:])
            self.is_coalesced = is_coalesced or count < 2
        else:
            compressed, plain = indices
            if compressed.dtype is not plain.dtype or plain.dtype not in (tt.int32, tt.int64):
                raise RuntimeError(f"expected int32 or int64 for all indices; got {compressed.dtype}, {plain.dtype}")
            rank = plain.ndim + 1  # the dims of the batch, the rows and the columns
            stored_block = tuple(values.shape[rank - 1 : rank + 1]) if layout in BLOCKED else ()
            self.block = stored_block if len(stored_block) == 2 else (1, 1)
            if not 2 <= rank <= len(shape) or 0 in self.block:
                raise RuntimeError(f"the indices and values do not fit {layout}: got {given}")
            *batch, rows, columns = shape[:rank]
            self.grid = (*batch, rows // self.block[0], columns // self.block[1])
            fits = (
                rows % self.block[0] == columns % self.block[1] == 0 and plain.shape[:-1] == tuple(batch)
                and compressed.shape == (*batch, self.grid[-2 if layout in BY_ROWS else -1] + 1)
                and values.shape == (*plain.shape, *(self.block if layout in BLOCKED else ()), *shape[rank:])
            )
            self.is_coalesced = False
        if not fits:
            raise RuntimeError(f"the indices and values do not fit {layout}: got {given}")

    def check_indices(self) -> None:
        if self.values.is_meta:
            return
        if self.layout is sparse_coo:
            bounded = list(zip(self.indices[0], self.grid, strict=True))
        else:
            compressed, plain = self.indices
            bounded, count = [(plain, self.grid[-1 if self.layout in BY_ROWS else -2])], plain.shape[-1]
            falls = (compressed[..., 1:] < compressed[..., :-1]).any()
            if falls or compressed[..., 0].any() or (compressed[..., -1] != count).any():
                raise RuntimeError(f"the compressed indices must rise from 0 to the number of values, {count}")
        for indices, size in bounded:
            for index in map(int, indices.aminmax() if indices.numel() else ()):
                if not 0 <= index < size:
                    raise RuntimeError(f"the index {index} is out of range for a dim of size {size}")
        if self.is_coalesced and self.grid and not is_rising(keys_of(self.indices[0], self.grid)):
            raise RuntimeError("it is said to be coalesced, but its indices repeat or are out of order")

    def copied_with(self, values: Tensor) -> Tensor:
        indices = [each.to(values.device, copy=True) for each in self.indices]
        return tensor_of(Parts(self.layout, self.shape, indices, values, self.is_coalesced))

    def reduce(self) -> tuple[Callable[..., Tensor], tuple[Any, ...]]:
        arguments = *self.indices, self.values, self.shape
        if self.layout is sparse_coo:
            return partial(tt.sparse_coo_tensor, is_coalesced=self.is_coalesced), arguments
        return partial(tt.sparse_compressed_tensor, layout=self.layout), arguments

    def handle(self, function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """The seam calls this for the first sparse operand. NotImplemented lets the operation run."""
        name, declared = function.__name__, getattr(function, "_declared", None)
        if name in AS_USUAL or (declared and declared.source.startswith(__package__)):
            return NotImplemented
        if not (args and tt.is_tensor(args[0]) and parts_of(args[0]) is self):
            return NotImplemented if name in ("to", "type_as") else self.refuse(name)
        if name in ON_VALUES and keywords.get("memory_format") in (None, tt.preserve_format):
            result = function(self.values, *args[1:], **keywords)
            if isinstance(result, str):
                return result.replace("torch.", "torch.sparse.")
            return args[0] if result is self.values else self.copied_with(result)
        if name in ("stride", "is_contiguous") and self.layout is sparse_coo:
            return NotImplemented if name == "stride" else False
        if name == "copy_" and len(args) > 1 and tt.is_tensor(args[1]) and (source := parts_of(args[1])):
            return self.copy_into(args[0], source)
        self.refuse(name)

    def copy_into(self, tensor: Tensor, source: Parts) -> Tensor:
        """As in PyTorch, only the coordinate layout can change its number of values."""
        if self.layout is source.layout is sparse_coo:
            tensor.data = source.copied_with(source.values.to(self.values, copy=True))
        elif (self.layout, self.shape, self.values.shape) == (source.layout, source.shape, source.values.shape):
            for own, given in zip((self.values, *self.indices), (source.values, *source.indices), strict=True):
                own.copy_(given)
        else:
            raise RuntimeError("the sparse tensors differ in their layout, size or number of values")
        return tensor

    def refuse(self, name: str | None = None) -> NoReturn:
        message = f"tinytensor only holds and converts {self.layout} tensors; call to_dense() first"
        raise NotImplementedError(f"{name}: {message}" if name else message)

    def values_of(self, tensor: Tensor) -> NoReturn:
        """What is asked of a frozen storage's owner, if a sparse tensor comes to a kernel some other way."""
        self.refuse()


def parts_in(tensor: Tensor, *layouts: tt.layout) -> Parts:
    parts = parts_of(tensor)
    if parts is None or parts.layout not in layouts:
        raise RuntimeError(f"expected the layout {' or '.join(map(repr, layouts))}, got {tensor.layout}")
    return parts


def keys_of(coordinates: Tensor, sizes: Sequence[int]) -> Tensor:
    """The row-major position of each column."""
    keys = coordinates.new_zeros(coordinates.shape[1])
    for row, size in zip(coordinates, sizes, strict=True):
        keys.mul_(size).add_(row)
    return keys


def is_rising(keys: Tensor) -> bool:
    return bool((keys[1:] > keys[:-1]).all())
