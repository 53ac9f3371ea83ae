"""The owner of a frozen storage. It keeps the values in a form that kernels read quickly, and unpacks them on demand.

A frozen tensor is an ordinary header on such a storage, so its views are frozen too. A product looks in `matrices` for
the packed form of its view, or else asks `new_matrix`. A convolution asks `filters_at`, and a lookup `rows_of` or
`slices_of`. For any other operation the seam asks `values_of`.
"""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any, NamedTuple

import tinytensor as tt
from tinytensor._core.dtype import BY_NAME, facts_of
from tinytensor._core.storage import UntypedStorage, frozen_values, new_frozen_storage, seal
from tinytensor._dispatch.blanks import blank, view_on
from tinytensor._dispatch.overrides import DisableTorchFunction
from tinytensor._engine.filters import PackedFilters
from tinytensor._engine.packed import PackedMatrix
from tinytensor._freezing.api import _rebuild_frozen_storage
from tinytensor._tensor import Tensor

PACKED_DTYPES = tt.float32, tt.bfloat16, tt.float16
VERSION = 1  # of the portable form


class Form(NamedTuple):
    """The values, and where they lie in the storage, which they fill without gaps."""

    data: Any  # a plain, read-only tensor, or a packed one
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class FrozenValues:
    def __init__(self, form: Form, packs_on_use: bool = True) -> None:
        """With `packs_on_use`, plain values give way to packed ones when a product first reads them."""
        self.form, self.dtype, self.count, self.packs_on_use = form, form.data.dtype, prod(form.shape), packs_on_use
        self.matrices: dict[tuple[int, ...], PackedMatrix] = {}  # by their place in the storage
        self.spare = self.count  # elements that may yet be packed a second time
        self.copied_bytes = 0  # that those take
        self.addressed: list[Tensor] = []  # plain values whose address has been given out
        if isinstance(form.data, Tensor):
            seal(form.data.untyped_storage())

    def new_storage(self) -> UntypedStorage:
        return new_frozen_storage(self, self.count * self.dtype.itemsize)

    @property
    def format(self) -> str:
        """The name of the dtype if the values are exact, or else that of a quantized format."""
        data = self.form.data
        return name_of(self.dtype) if isinstance(data, Tensor) else data.format

    @property
    def is_quantized(self) -> bool:
        return self.format != name_of(self.dtype)

    @property
    def nbytes(self) -> int:
        data = self.form.data
        unpacked = sum(each.nbytes for each in self.addressed if each is not data)
        return int(data.nbytes) + self.copied_bytes + unpacked

    def whole(self) -> Tensor:
        """A plain, read-only tensor on all the bytes that the storage stands for."""
        data, shape, strides = self.form
        if isinstance(data, Tensor):
            return data
        with DisableTorchFunction():
            values: Tensor = data.unpack()
            if values.stride() != strides:
                values = blank(shape, strides, self.dtype, False).copy_(values)
            seal(values.untyped_storage())
            return values

    def values_of(self, view: Tensor) -> Tensor:
        """Of a large matrix, only the rows that the view reaches are unpacked."""
        data, shape, strides = self.form
        with DisableTorchFunction():
            offset = view.storage_offset()
            if view.numel() == 0:
                values, offset = blank((0,), (1,), self.dtype, False), 0
            elif isinstance(data, PackedMatrix) and strides == (shape[1], 1) and view.dtype is self.dtype:
                reaches = [(size - 1) * stride for size, stride in zip(view.shape, view.stride(), strict=True)]
                first = (offset + sum(min(reach, 0) for reach in reaches)) // shape[1]
                last = (offset + sum(max(reach, 0) for reach in reaches)) // shape[1]
                values, offset = data.rows(tt.arange(first, last + 1)), offset - first * shape[1]
            else:
                values = self.whole()
            seal(values.untyped_storage())
            return view_on(values.untyped_storage(), view.dtype, offset, view.shape, view.stride())

    def address(self) -> int:
        """Whoever has an address may read there at any time, so from now on the plain values are kept too."""
        if not self.addressed:
            self.addressed.append(self.whole())
        with DisableTorchFunction():
            return self.addressed[0].data_ptr()

    def new_matrix(self, place: tuple[int, ...]) -> PackedMatrix | None:
        """The packed form, if it can have one, of the view with this offset, two sizes (out, in) and two strides."""
        offset, outputs, inputs = place[:3]
        strides = place[3:]
        if not outputs or not inputs or self.dtype not in PACKED_DTYPES:
            return None
        is_rows = strides == (inputs, 1) and offset % inputs == self.count % inputs == 0
        whole_shape = self.count // inputs, inputs
        if is_rows or (offset, (outputs, inputs), strides) == (0, whole_shape, (1, outputs)):
            self._settle_on(whole_shape, strides)
            data, *layout = self.form
            if isinstance(data, PackedMatrix) and layout == [whole_shape, strides]:
                if part := data.part(offset // inputs, outputs):
                    return self.matrices.setdefault(place, part)
        if isinstance(self.form.data, Tensor) or outputs * inputs > self.spare:
            return self.matrices.get(place)  # another thread may have just used the spare for this one
        matrix = self._pack(offset, (outputs, inputs), strides)
        if self.matrices.setdefault(place, matrix) is matrix:
            self.spare -= outputs * inputs
            self.copied_bytes += matrix.nbytes
        return self.matrices[place]

    def _settle_on(self, shape: tuple[int, int], strides: tuple[int, ...]) -> None:
        """Exact values take the form that the first product needs, and give up the old one."""
        data, *layout = self.form
        if self.packs_on_use and not self.is_quantized and not self.matrices:
            if not isinstance(data, PackedMatrix) or layout != [shape, strides]:
                self.form = Form(self._pack(0, shape, strides), shape, strides)

    def _pack(self, offset: int, shape: tuple[int, int], strides: tuple[int, ...]) -> PackedMatrix:
        with DisableTorchFunction():
            values = self.values_of(view_on(self.new_storage(), self.dtype, offset, shape, strides))
        return PackedMatrix(values, "int8" if self.is_quantized else None)

    def filters_at(self, dtype: tt.dtype, offset: int, shape: tuple[int, ...], strides: tuple[int, ...],
                   wanted: bool) -> PackedFilters | None:
        """The packed form of this view, if that is quantized or `wanted`. Only the call shows which kernel is best, so
        exact filters are packed on their first use.
        """
        data, *layout = self.form
        if dtype is not self.dtype or offset or layout != [shape, strides]:
            return None
        if isinstance(data, PackedFilters):
            return data if wanted or self.is_quantized else None
        if not (wanted and self.packs_on_use and isinstance(data, Tensor)):
            return None
        with DisableTorchFunction():
            filters = PackedFilters(view_on(data.untyped_storage(), dtype, 0, shape, strides))
        self.form = Form(filters, shape, strides)
        return filters

    def rows_of(self, view: Tensor, indices: Tensor) -> Tensor | None:
        """None unless the view is the packed matrix. Looking up rows is no reason to pack it."""
        data, shape, strides = self.form
        is_whole = (view.dtype, view.storage_offset(), view.shape, view.stride()) == (self.dtype, 0, shape, strides)
        return data.rows(indices) if is_whole and isinstance(data, PackedMatrix) else None

    def slices_of(self, view: Tensor, select: Callable[[Tensor], Tensor]) -> Tensor:
        """`select(view)`, which copies slices along the first dim. Only those are unpacked, if they are whole rows."""
        data, shape, strides = self.form
        with DisableTorchFunction():
            is_rows = view.ndim > 1 and view.shape[-1] == shape[-1] and view.storage_offset() % shape[-1] == 0
            if not (isinstance(data, PackedMatrix) and strides == (shape[1], 1) and view.dtype is self.dtype
                    and is_rows and view.is_contiguous() and view.numel()):
                return select(self.values_of(view))
            first = view.storage_offset() // shape[1]
            numbers = tt.arange(first, first + view.numel() // shape[1]).view(view.shape[:-1])
            rows: Tensor = data.rows(select(numbers))
            return rows

    def reduce_storage(self) -> tuple[Any, ...]:
        return _rebuild_frozen_storage, self.portable()

    def portable(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """A description that JSON can hold, and plain tensors. They are alike on every CPU, and stored for good."""
        data, shape, strides = self.form
        kind = next(name for name, cls in KINDS.items() if isinstance(data, cls))
        description = {"version": VERSION, "kind": kind, "format": self.format, "dtype": name_of(self.dtype),
                       "shape": list(shape), "strides": list(strides)}
        return description, {"values": data} if kind == "plain" else data.portable()


KINDS: dict[str, Any] = {"plain": Tensor, "matrix": PackedMatrix, "filters": PackedFilters}


def described(description: Any) -> Tensor:
    """A meta tensor with the dtype and layout of a portable form. That may come from a file, and so is checked."""
    match description:
        case {"version": int(version), "kind": str(kind), "format": str(), "dtype": str(dtype_name),
              "shape": list(shape), "strides": list(strides)} if (
            version == VERSION and kind in KINDS and dtype_name in BY_NAME and set(map(type, shape + strides)) <= {int}
        ):
            with DisableTorchFunction():
                like: Tensor = blank(shape, strides, BY_NAME[dtype_name], True)
                if like.numel() == 0 or list(strides_without_gaps(like)) != strides:
                    raise ValueError(f"a frozen weight cannot have shape {shape} and strides {strides}")
            return like
    raise ValueError("the description of a frozen weight is damaged, or from a newer release")


def from_portable(description: dict[str, Any], parts: dict[str, Tensor]) -> FrozenValues:
    """The parts are checked too, before any memory is allocated."""
    like, kind, format = described(description), description["kind"], description["format"]
    with DisableTorchFunction():
        dtype, layout = like.dtype, (tuple(like.shape), like.stride())
        if kind != "plain":
            return FrozenValues(Form(KINDS[kind].from_portable(parts, format, layout[0], dtype), *layout))
        values = parts.get("values")
        if len(parts) > 1 or not isinstance(values, Tensor) or (values.dtype, values.shape) != (dtype, layout[0]):
            raise ValueError(f"expected the values of a frozen weight of {name_of(dtype)} and shape {layout[0]}")
        return FrozenValues(Form(blank(*layout, dtype, False).copy_(values), *layout))


def values_behind(tensor: Tensor) -> FrozenValues | None:
    """None unless the tensor is frozen."""
    with DisableTorchFunction():
        return frozen_values(tensor.untyped_storage())  # type: ignore[no-any-return]


def strides_without_gaps(tensor: Tensor) -> tuple[int, ...]:
    """In the tensor's own order of dims; its very strides if it has no gaps."""
    if tensor.is_contiguous() and min(tensor.stride(), default=0) > 0:  # meta tensors are slow to load
        return tensor.stride()
    return tt.empty_like(tensor, device="meta").stride()


def name_of(dtype: tt.dtype) -> str:
    return facts_of(dtype)["name"]
