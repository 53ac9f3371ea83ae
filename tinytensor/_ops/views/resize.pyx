"""Point a tensor at other bytes, or at more of them. A call that fails changes nothing."""

from tinytensor._core.annotations cimport Ints, MemoryFormat
from tinytensor._core.dtype cimport dtype_of, type_name
from tinytensor._core.shape cimport Layout, row_major_strides, same_sizes, sizes_of, strides_of
from tinytensor._core.storage cimport UntypedStorage, grow_storage
from tinytensor._core.tensor cimport Tensor, bytes_needed, is_tensor, new_vector, new_view, set_header
from tinytensor._engine.arguments cimport channels_last_rank, read_ints, read_strided_layout, wants_row_major
from tinytensor._engine.conjugates cimport is_lazy
from tinytensor._engine.copy cimport copy_to_meta
from tinytensor._engine.formats cimport lay_channels_last
from tinytensor._engine.outputs cimport lay_out, resize
from tinytensor._kernels.elements cimport MAX_DIMS, add_overflows, alignment, item_size
from tinytensor._kernels.memoryviews cimport Dims, dims_at, pointer_to, start_of
from tinytensor._ops.views.conjugates cimport conjugate_view

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.views.typed_storage import TypedStorage

_, method, operation = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True)


cdef Tensor resized(Tensor tensor, Dims sizes, object memory_format):
    cdef Layout layout
    if is_lazy(tensor):
        set_header(tensor, conjugate_view(resized(conjugate_view(tensor), sizes, memory_format)))
        return tensor
    if channels_last_rank(memory_format):
        lay_channels_last(&layout, pointer_to(sizes), len(sizes), channels_last_rank(memory_format))
        lay_out(tensor, sizes_of(&layout), strides_of(&layout))
        return tensor
    if not wants_row_major(memory_format, True):
        raise RuntimeError("preserve_format does not apply to a new shape")
    if memory_format is not None or not same_sizes(tensor.sizes, sizes):
        resize(tensor, sizes)
    return tensor


@method(spread="size", borrows=True)
def resize_(self: Tensor, size: Ints, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """Reread the storage row-major in a new shape, growing it if need be. New elements are uninitialised.

    >>> x = tt.arange(6)
    >>> x.resize_(2, 2)
    tensor([[0, 1],
            [2, 3]])
    """
    cdef Py_ssize_t values[MAX_DIMS]
    return resized(self, dims_at(values, read_ints(size, values, "size")), memory_format)


@operation(borrows=True)
def resize_as_(self: Tensor, the_template: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`resize_` to the shape of another tensor.

    >>> x = tt.arange(6)
    >>> x.resize_as_(tt.zeros(1, 3, dtype=tt.int64))
    tensor([[0, 1, 2]])
    """
    return resized(self, the_template.sizes, memory_format)


@method(borrows=True, seen_by="none", aten=["set_"], view="maybe")
def set_(self: Tensor, source: Tensor | UntypedStorage | TypedStorage | None = None, storage_offset: int | None = None,
         size: Ints | None = None, stride: Ints | None = None) -> Tensor:
    """Make this tensor a view of `source`, a tensor or a storage, which grows if the view needs it to.

    Without a source, the tensor becomes empty.

    >>> storage = tt.arange(6).untyped_storage()
    >>> tt.tensor([0]).set_(storage, storage_offset=1, size=(3,), stride=(2,))
    tensor([1, 3, 5])
    """
    cdef Py_ssize_t nothing = 0
    cdef UntypedStorage storage
    cdef Layout layout
    if type(source) is TypedStorage:
        source = source._bytes_for(dtype_of(self.typenum))
    if size is None and (storage_offset is not None or stride is not None):
        raise TypeError("storage_offset and stride need a size")
    layout.offset = 0 if storage_offset is None else storage_offset
    if stride:
        read_strided_layout(&layout, size, stride)
    elif size is not None:
        layout.rank = read_ints(size, layout.sizes, "size")
        row_major_strides(sizes_of(&layout), strides_of(&layout))

    if source is None and size is None:
        empty = new_vector(self.typenum, nothing)
        set_header(self, copy_to_meta(empty, self.typenum, True) if self.storage.is_meta else empty)
        return self
    if is_tensor(source):
        if (<Tensor>source).typenum != self.typenum:
            raise RuntimeError(f"expected {type_name(self.typenum)}, got {type_name((<Tensor>source).typenum)}")
        if size is None:
            set_header(self, <Tensor>source)
            return self
        if not (<Tensor>source).row_major:
            raise RuntimeError("a tensor that stands for its storage must be contiguous")
        if layout.offset >= 0 and add_overflows(layout.offset, (<Tensor>source).offset, &layout.offset):
            raise RuntimeError("the storage offset overflows")
        storage = (<Tensor>source).storage
    elif type(source) is UntypedStorage:
        storage = <UntypedStorage>source
    else:
        raise TypeError(f"source must be a Tensor or an UntypedStorage, not {type(source).__name__}")
    if size is None:
        layout.rank, layout.sizes[0], layout.strides[0] = 1, len(storage.bytes) // item_size(self.typenum), 1
    if <size_t>start_of(storage.bytes) % alignment(self.typenum):
        raise RuntimeError(f"the borrowed memory is not aligned for {type_name(self.typenum)}")
    cdef Py_ssize_t nbytes = bytes_needed(&layout, self.typenum)
    view = new_view(storage, self.typenum, sizes_of(&layout), strides_of(&layout), layout.offset)
    if storage.is_meta == self.storage.is_meta:  # or the next step refuses
        grow_storage(storage, nbytes)
    set_header(self, conjugate_view(view) if is_lazy(self) and storage is source else view)
    return self
