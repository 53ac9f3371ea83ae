"""The fields of a tensor, and the one constructor through which every tensor is made."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc

from tinytensor._core.shape cimport as_tuple, count_elements, find_reach, row_major_strides
from tinytensor._core.storage cimport borrow_storage, new_storage
from tinytensor._kernels.elements cimport FLOAT32, MAX_DIMS, add_overflows, multiply_overflows

cdef NewTensor new_tensor
# What a tensor from a bare `__new__` stands on, so that even it is a sound, empty tensor.
cdef UntypedStorage NO_BYTES = borrow_storage(NULL, 0, b"", readonly=True)


@cython.no_gc
@cython.freelist(128)
cdef class TensorBase:
    def __cinit__(self):
        self.storage = NO_BYTES
        self.storage.tensors += 1
        self.sizes, self.strides = self.inline_dims, self.inline_dims + INLINE_DIMS
        self.rank, self.code, self.row_major = 1, FLOAT32, True

    def __dealloc__(self):
        self.storage.tensors -= 1
        if self.sizes != self.inline_dims:
            PyMem_Free(self.sizes)


cdef void register_tensor_type(type cls, NewTensor create) noexcept:
    global tensor_type, new_tensor
    tensor_type, new_tensor = cls, create


cdef inline int set_header(TensorBase tensor, UntypedStorage storage, int code, int rank,
                           const Py_ssize_t* sizes, const Py_ssize_t* strides, Py_ssize_t offset) except -1:
    """Fails only before it has changed anything."""
    cdef Py_ssize_t count = count_elements(sizes, rank, item_size(code)), dense_stride = 1
    cdef Py_ssize_t* dims = tensor.inline_dims
    cdef bint row_major = True
    cdef int dim
    if rank > INLINE_DIMS:
        dims = <Py_ssize_t*>PyMem_Malloc(2 * rank * sizeof(Py_ssize_t))
        if dims == NULL:
            raise MemoryError()
    if tensor.sizes != tensor.inline_dims:
        PyMem_Free(tensor.sizes)
    for dim in range(rank - 1, -1, -1):
        dims[dim], dims[rank + dim] = sizes[dim], strides[dim]
        row_major &= sizes[dim] == 1 or strides[dim] == dense_stride
        dense_stride *= sizes[dim]
    tensor.sizes, tensor.strides, tensor.rank, tensor.count = dims, dims + rank, rank, count
    tensor.code, tensor.row_major = code, row_major or count == 0
    tensor.offset = max(offset, 0)  # only an empty view of reversed data can start before its storage
    tensor.storage.tensors -= 1
    storage.tensors += 1
    tensor.storage = storage
    return 0


cdef TensorBase alias(UntypedStorage storage, int code, int rank, const Py_ssize_t* sizes,
                      const Py_ssize_t* strides, Py_ssize_t offset):
    """A new header on a storage. The shape is checked here; the caller answers for the bounds."""
    cdef TensorBase tensor = new_tensor()
    set_header(tensor, storage, code, rank, sizes, strides, offset)
    return tensor


cdef TensorBase new_empty(int code, int rank, const Py_ssize_t* sizes):
    cdef Py_ssize_t strides[MAX_DIMS]
    row_major_strides(sizes, rank, strides)
    return new_dense(code, rank, sizes, strides)


cdef TensorBase new_dense(int code, int rank, const Py_ssize_t* sizes, const Py_ssize_t* strides):
    """The strides must be positive and leave no gaps."""
    cdef TensorBase tensor = alias(NO_BYTES, code, rank, sizes, strides, 0)
    tensor.storage = new_storage(tensor.count * item_size(code))
    tensor.storage.tensors += 1
    NO_BYTES.tensors -= 1
    return tensor


cdef Py_ssize_t bytes_needed(const Layout* layout, int code, str op) except -1:
    """How long a storage must be to hold a layout that a user has spelled out."""
    cdef Py_ssize_t lowest = 0, highest = 0, nbytes = 0
    if layout.offset < 0:
        raise RuntimeError(f"{op}: the storage offset cannot be negative; got {layout.offset}")
    if count_elements(layout.sizes, layout.rank, item_size(code)) == 0:
        return 0
    if (not find_reach(layout.sizes, layout.strides, layout.rank, &lowest, &highest)
            or add_overflows(highest, layout.offset, &highest)
            or multiply_overflows(highest, item_size(code), &nbytes)
            or add_overflows(nbytes, item_size(code), &nbytes)):
        problem = "overflow the size of a storage"
    elif layout.offset + lowest < 0:
        problem = "reach before the start of the storage"
    else:
        return nbytes
    raise RuntimeError(
        f"{op}: sizes {as_tuple(layout.sizes, layout.rank)}, strides {as_tuple(layout.strides, layout.rank)} "
        f"and offset {layout.offset} {problem}"
    )


cdef int take_over(TensorBase tensor, TensorBase header) except -1:
    """Make `tensor` the same view as `header`, in place."""
    if tensor is not header:
        tensor.cached_shape = None
        set_header(tensor, header.storage, header.code, header.rank, header.sizes, header.strides, header.offset)
    return 0


cdef int refuse_read_only(str op) except -1:
    raise RuntimeError(f"{op}: the tensor is read-only, as the memory that it borrows is; clone() it to write")
