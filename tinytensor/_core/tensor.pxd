cimport cython
from cpython.object cimport PyObject, PyTypeObject
from cpython.type cimport PyType_IsSubtype
from libc.stdint cimport uint8_t

from tinytensor._core.shape cimport Layout
from tinytensor._core.storage cimport UntypedStorage, first_byte, refuse_read_only
from tinytensor._kernels.elements cimport Array, item_size
from tinytensor._kernels.memoryviews cimport Dims, dims_at, pointer_to


cdef enum:
    INLINE_DIMS = 6


# Every element of a tensor lies inside its storage, aligned. There is no data pointer: growth moves the bytes.
@cython.no_gc_clear
cdef class Tensor:
    cdef UntypedStorage storage
    cdef Py_ssize_t offset  # in elements, as the strides are
    cdef Py_ssize_t count
    cdef int rank
    cdef uint8_t typenum
    cdef uint8_t row_major
    cdef Py_ssize_t[::1] sizes  # these two lie in `inline_dims`, or for more dims in one block on the heap
    cdef Py_ssize_t[::1] strides
    cdef Py_ssize_t inline_dims[2 * INLINE_DIMS]
    cdef object cached_shape
    cdef PyObject* attributes  # the instance's dict
    cdef object __weakref__

cdef PyTypeObject* public_type

cdef void register_public_type(type cls) noexcept
cdef Tensor header_over(UntypedStorage storage, int typenum, const Py_ssize_t* sizes, const Py_ssize_t* strides,
                        Py_ssize_t rank, Py_ssize_t offset)
cdef Tensor shallow_copy(Tensor tensor)
cdef Tensor header_and_storage(int typenum, const Py_ssize_t* sizes, const Py_ssize_t* strides, Py_ssize_t rank)
cdef Tensor meta_like(Tensor tensor, int typenum, const Py_ssize_t* strides)
cdef Py_ssize_t bytes_needed(const Layout* layout, int typenum) except -1
cdef int set_header(Tensor tensor, Tensor header, bint is_new=*) except -1
cdef dict attributes_of(Tensor tensor)
cdef void set_attributes(Tensor tensor, dict attributes)
cdef Tensor thawed(Tensor tensor)


cdef inline bint is_tensor(object value) noexcept:
    cdef PyTypeObject* cls = (<PyObject*>value).ob_type
    return cls == public_type or (cls.tp_basicsize >= public_type.tp_basicsize
                                  and PyType_IsSubtype(<type>cls, <type>public_type))


cdef inline char* data_of(Tensor tensor) except? NULL:
    return first_byte(tensor.storage) + tensor.offset * item_size(tensor.typenum)


cdef inline char* data_or_null(Tensor tensor) except? NULL:
    if tensor is None:
        return NULL
    return data_of(tensor)


cdef inline Py_ssize_t step_of(Tensor tensor, int dim) noexcept:
    """In bytes. A dim that is missing or of size 1 broadcasts."""
    return tensor.strides[dim] * item_size(tensor.typenum) if dim >= 0 and tensor.sizes[dim] != 1 else 0


cdef inline int describe_tensor(Tensor tensor, Array* array) except -1:
    """The record holds until user code runs or the GIL is released."""
    describe_header(tensor, array)
    array.data = data_of(tensor)
    return 0


cdef inline void describe_header(Tensor tensor, Array* array) noexcept:
    """All but the data, which a meta or frozen tensor lacks."""
    array.data, array.sizes, array.strides = NULL, pointer_to(tensor.sizes), pointer_to(tensor.strides)
    array.stride_unit, array.count, array.rank = item_size(tensor.typenum), tensor.count, tensor.rank
    array.typenum, array.quirks = tensor.typenum, 0
    array.row_major, array.readonly = tensor.row_major, tensor.storage.readonly != 0


cdef inline void read_layout(Tensor tensor, Layout* layout) noexcept:
    cdef int dim
    layout.rank, layout.offset = tensor.rank, tensor.offset
    for dim in range(tensor.rank):
        layout.sizes[dim], layout.strides[dim] = tensor.sizes[dim], tensor.strides[dim]


cdef inline Tensor new_view(UntypedStorage storage, int typenum, Dims sizes, Dims strides, Py_ssize_t offset):
    """A new header on a storage. The shape is checked here; the caller answers for the bounds."""
    return header_over(storage, typenum, pointer_to(sizes), pointer_to(strides), len(sizes), offset)


cdef inline Tensor view_with(Tensor tensor, const Layout* layout):
    return header_over(tensor.storage, tensor.typenum, layout.sizes, layout.strides, layout.rank, layout.offset)


cdef inline Tensor new_dense(int typenum, Dims sizes, Dims strides):
    """The strides must be positive and leave no gaps."""
    return header_and_storage(typenum, pointer_to(sizes), pointer_to(strides), len(sizes))


cdef inline Tensor new_empty(int typenum, Dims sizes):
    return header_and_storage(typenum, pointer_to(sizes), NULL, len(sizes))


cdef inline Tensor new_vector(int typenum, Py_ssize_t length):
    return new_empty(typenum, dims_at(&length, 1))


cdef inline Tensor new_scalar(int typenum):
    return new_empty(typenum, dims_at(NULL, 0))


cdef inline int check_writable(Tensor tensor) except -1:
    return refuse_read_only(tensor.storage) if tensor.storage.readonly else 0
