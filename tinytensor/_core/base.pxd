cimport cython
from libc.stdint cimport uint8_t

from tinytensor._core.shape cimport Layout
from tinytensor._core.storage cimport UntypedStorage
from tinytensor._kernels.elements cimport Array, item_size


cdef enum:
    INLINE_DIMS = 6


# Every element of a tensor lies inside its storage, aligned. There is no data pointer: growth moves the bytes.
@cython.no_gc
cdef class TensorBase:
    cdef UntypedStorage storage
    cdef Py_ssize_t offset  # in elements, as the strides are
    cdef Py_ssize_t count
    cdef Py_ssize_t* sizes
    cdef Py_ssize_t* strides
    cdef int rank
    cdef uint8_t code
    cdef uint8_t row_major
    cdef object cached_shape
    cdef object __weakref__
    cdef Py_ssize_t inline_dims[2 * INLINE_DIMS]

ctypedef TensorBase (*NewTensor)()

cdef type tensor_type

cdef void register_tensor_type(type cls, NewTensor create) noexcept
cdef TensorBase alias(UntypedStorage storage, int code, int rank, const Py_ssize_t* sizes,
                      const Py_ssize_t* strides, Py_ssize_t offset)
cdef TensorBase new_empty(int code, int rank, const Py_ssize_t* sizes)
cdef TensorBase new_dense(int code, int rank, const Py_ssize_t* sizes, const Py_ssize_t* strides)
cdef Py_ssize_t bytes_needed(const Layout* layout, int code, str op) except -1
cdef int take_over(TensorBase tensor, TensorBase header) except -1
cdef int refuse_read_only(str op) except -1


cdef inline bint is_tensor(object value) noexcept:
    return type(value) is tensor_type


cdef inline char* data_of(TensorBase tensor) noexcept:
    return tensor.storage.bytes + tensor.offset * item_size(tensor.code)


cdef inline void describe_tensor(TensorBase tensor, Array* array) noexcept:
    """The record holds until user code runs or the GIL is released."""
    array.data, array.sizes, array.strides = data_of(tensor), tensor.sizes, tensor.strides
    array.stride_unit, array.count, array.rank = item_size(tensor.code), tensor.count, tensor.rank
    array.code, array.quirks = tensor.code, 0
    array.row_major, array.readonly = tensor.row_major, tensor.storage.readonly


cdef inline void read_layout(TensorBase tensor, Layout* layout) noexcept:
    cdef int dim
    layout.rank, layout.offset = tensor.rank, tensor.offset
    for dim in range(tensor.rank):
        layout.sizes[dim], layout.strides[dim] = tensor.sizes[dim], tensor.strides[dim]


cdef inline TensorBase view_with(TensorBase tensor, const Layout* layout):
    return alias(tensor.storage, tensor.code, layout.rank, layout.sizes, layout.strides, layout.offset)


cdef inline TensorBase twin(TensorBase tensor):
    """A view of everything. While it stays private, nothing can change its shape or storage."""
    return alias(tensor.storage, tensor.code, tensor.rank, tensor.sizes, tensor.strides, tensor.offset)


cdef inline int check_writable(TensorBase tensor, str op) except -1:
    return refuse_read_only(op) if tensor.storage.readonly else 0
