"""Point a tensor at other bytes, or at more of them. A call that fails changes nothing."""

from tinytensor._core.base cimport (
    TensorBase, alias, bytes_needed, is_tensor, new_empty, take_over,
)
from tinytensor._core.dtype cimport code_name
from tinytensor._core.shape cimport Layout, row_major_strides, same_sizes
from tinytensor._core.storage cimport UntypedStorage, grow_storage
from tinytensor._engine.arguments cimport (
    read_int, read_ints, read_spread_ints, read_strided_layout, wants_row_major,
)
from tinytensor._engine.outputs cimport resize
from tinytensor._kernels.elements cimport MAX_DIMS, add_overflows, alignment, item_size

from tinytensor._engine.variadic import variadic


cdef TensorBase resized(TensorBase tensor, int rank, const Py_ssize_t* sizes, object memory_format, str op):
    if not wants_row_major(memory_format, True):
        raise RuntimeError(f"{op}: the only memory_format is contiguous_format")
    if memory_format is not None or not same_sizes(tensor.sizes, tensor.rank, sizes, rank):
        resize(tensor, rank, sizes, op)
    return tensor


@variadic
def resize_(TensorBase self not None, tuple sizes not None, *, size=None, memory_format=None):
    """Reread the storage row-major in a new shape, growing it if need be. New elements are uninitialised.

    >>> x = tt.arange(6)
    >>> x.resize_(2, 2)
    tensor([[0, 1],
            [2, 3]])
    """
    cdef Py_ssize_t values[MAX_DIMS]
    return resized(self, read_spread_ints(sizes, size, values, "resize_", "size"), values, memory_format, "resize_")


def resize_as_(TensorBase self not None, TensorBase the_template not None, *, memory_format=None):
    """`resize_` to the shape of another tensor.

    >>> x = tt.arange(6)
    >>> x.resize_as_(tt.zeros(1, 3, dtype=tt.int64))
    tensor([[0, 1, 2]])
    """
    return resized(self, the_template.rank, the_template.sizes, memory_format, "resize_as_")


def set_(TensorBase self not None, source=None, storage_offset=None, size=None, stride=None):
    """Make this tensor a view of `source`, a tensor or a storage, which grows if the view needs it to.

    Without a source, the tensor becomes empty.

    >>> storage = tt.arange(6).untyped_storage()
    >>> tt.tensor([0]).set_(storage, storage_offset=1, size=(3,), stride=(2,))
    tensor([1, 3, 5])
    """
    cdef Py_ssize_t nothing = 0
    cdef UntypedStorage storage
    cdef Layout layout
    if size is None and (storage_offset is not None or stride is not None):
        raise TypeError("set_: storage_offset and stride need a size")
    layout.offset = 0 if storage_offset is None else read_int(storage_offset, "set_", "storage_offset")
    if stride:
        read_strided_layout(&layout, size, stride, "set_")
    elif size is not None:
        layout.rank = read_ints(size, layout.sizes, "set_", "size")
        row_major_strides(layout.sizes, layout.rank, layout.strides)

    if source is None and size is None:
        take_over(self, new_empty(self.code, 1, &nothing))
        return self
    if is_tensor(source):
        if (<TensorBase>source).code != self.code:
            raise RuntimeError(f"set_: expected {code_name(self.code)}, got {code_name((<TensorBase>source).code)}")
        if size is None:
            take_over(self, <TensorBase>source)
            return self
        if not (<TensorBase>source).row_major:
            raise RuntimeError("set_: a tensor that stands for its storage must be contiguous")
        if layout.offset >= 0 and add_overflows(layout.offset, (<TensorBase>source).offset, &layout.offset):
            raise RuntimeError("set_: the storage offset overflows")
        storage = (<TensorBase>source).storage
    elif type(source) is UntypedStorage:
        storage = <UntypedStorage>source
    else:
        raise TypeError(f"set_: source must be a Tensor or an UntypedStorage, not {type(source).__name__}")
    if size is None:
        layout.rank, layout.sizes[0], layout.strides[0] = 1, storage.length // item_size(self.code), 1
    if <size_t>storage.bytes % alignment(self.code):
        raise RuntimeError(f"set_: the borrowed memory is not aligned for {code_name(self.code)}")
    cdef Py_ssize_t nbytes = bytes_needed(&layout, self.code, "set_")
    view = alias(storage, self.code, layout.rank, layout.sizes, layout.strides, layout.offset)
    grow_storage(storage, nbytes, "set_")
    take_over(self, view)
    return self
