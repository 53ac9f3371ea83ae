"""The fields of a tensor, and the one constructor through which every tensor is made."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject, destructor
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.math cimport fabs

from tinytensor._core cimport allocator
from tinytensor._core.shape cimport as_tuple, count_elements, find_reach, row_major_strides
from tinytensor._core.spares cimport Spares, begin_reset, keep_or_destroy, keep_spares, take_spare
from tinytensor._core.storage cimport borrow_storage, new_storage
from tinytensor._kernels.elements cimport FLOAT32, MAX_DIMS, add_overflows, multiply_overflows

cdef double FARTHEST_EMPTY_REACH = 2.0 ** 40  # in elements
cdef double nowhere  # what an empty storage points at, since C allows no step back from a null pointer

cdef NewTensor new_tensor
cdef Spares spares
# What a tensor from a bare `__new__` stands on, so that even it is a sound, empty tensor.
# Its count of tensors means nothing.
cdef UntypedStorage NO_BYTES = borrow_storage(NULL, 0, b"", readonly=True)


@cython.no_gc
cdef class TensorBase:
    def __cinit__(self):
        self.storage = NO_BYTES
        self.sizes, self.strides = self.inline_dims, self.inline_dims + INLINE_DIMS
        self.rank, self.code, self.row_major = 1, FLOAT32, True
        if type(self) is not tensor_type:  # operations take any TensorBase for a Tensor
            raise TypeError("the base classes of Tensor have no instances of their own")

    def __dealloc__(self):  # `recycle` has done this already, unless `__cinit__` refused the object
        self.storage.tensors -= 1
        forget_dims(self)


cdef inline void forget_dims(TensorBase tensor) noexcept:
    if tensor.sizes != tensor.inline_dims:
        PyMem_Free(tensor.sizes)
        tensor.sizes = tensor.inline_dims
    if tensor.cached_shape is not None:
        tensor.cached_shape = None


cdef void register_tensor_type(type cls, NewTensor create) noexcept:
    global tensor_type, new_tensor
    tensor_type, new_tensor = cls, create
    keep_spares(&spares, cls, <destructor>recycle, allocator.reuse)


cdef void recycle(PyObject* dead) noexcept:
    begin_reset(dead)
    (<TensorBase>dead).storage.tensors -= 1
    (<TensorBase>dead).storage = NO_BYTES
    forget_dims(<TensorBase>dead)
    keep_or_destroy(&spares, dead)


cdef inline TensorBase new_header(int code, int rank, const Py_ssize_t* sizes, const Py_ssize_t* strides):
    """A tensor that lacks only its storage and offset."""
    cdef TensorBase tensor = <TensorBase>take_spare(&spares) if spares.count else new_tensor()
    cdef Py_ssize_t size, stride, count = 1, nbytes = 0
    cdef Py_ssize_t* dims = tensor.inline_dims
    cdef bint row_major = True, unusual = False
    cdef Py_ssize_t dim
    if rank > INLINE_DIMS:
        dims = <Py_ssize_t*>PyMem_Malloc(2 * rank * sizeof(Py_ssize_t))
        if dims == NULL:
            raise MemoryError()
    tensor.sizes, tensor.strides, tensor.rank, tensor.code = dims, dims + rank, rank, code
    for dim in range(rank - 1, -1, -1):
        size, stride = sizes[dim], strides[dim]
        dims[dim], dims[rank + dim] = size, stride
        if stride != count and size != 1:
            row_major = False
        if multiply_overflows(count, size, &count) or size <= 0:
            unusual = True
    if unusual or multiply_overflows(count, item_size(code), &nbytes):
        count, row_major = count_elements(sizes, rank, item_size(code)), True  # it raises, or the count is 0
    tensor.count, tensor.row_major = count, row_major
    return tensor


cdef TensorBase alias(UntypedStorage storage, int code, int rank, const Py_ssize_t* sizes,
                      const Py_ssize_t* strides, Py_ssize_t offset):
    """A new header on a storage. The shape is checked here; the caller answers for the bounds."""
    cdef TensorBase tensor = new_header(code, rank, sizes, strides)
    tensor.offset = max(offset, 0)  # only an empty view of reversed data can start before its storage
    tensor.storage = storage
    storage.tensors += 1
    if tensor.count == 0:
        keep_addressable(tensor)
    return tensor


cdef void keep_addressable(TensorBase empty) noexcept:
    """No storage bounds an empty tensor's offset and strides, yet addresses are formed from them."""
    cdef double reach = 0
    cdef int dim
    if empty.storage.bytes == NULL:
        empty.storage.bytes = <char*>&nowhere
    if empty.offset > PY_SSIZE_T_MAX // 2 // item_size(empty.code):
        empty.offset = 0
    for dim in range(empty.rank):
        reach += fabs(<double>empty.strides[dim]) * max(empty.sizes[dim] - 1, 0)
    if reach > FARTHEST_EMPTY_REACH:
        row_major_strides(empty.sizes, empty.rank, empty.strides)


cdef TensorBase new_empty(int code, int rank, const Py_ssize_t* sizes):
    cdef Py_ssize_t strides[MAX_DIMS]
    row_major_strides(sizes, rank, strides)
    return new_dense(code, rank, sizes, strides)


cdef TensorBase new_dense(int code, int rank, const Py_ssize_t* sizes, const Py_ssize_t* strides):
    """The strides must be positive and leave no gaps."""
    cdef TensorBase tensor = new_header(code, rank, sizes, strides)
    tensor.offset, tensor.storage = 0, new_storage(tensor.count * item_size(code))
    tensor.storage.tensors += 1
    if tensor.count == 0:
        keep_addressable(tensor)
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
    cdef TensorBase fresh = twin(header)
    cdef int dim
    forget_dims(tensor)
    if fresh.rank > INLINE_DIMS:
        tensor.sizes, fresh.sizes = fresh.sizes, fresh.inline_dims
    else:
        for dim in range(2 * fresh.rank):
            tensor.inline_dims[dim] = fresh.inline_dims[dim]
    tensor.strides, tensor.rank, tensor.count = tensor.sizes + fresh.rank, fresh.rank, fresh.count
    tensor.offset, tensor.code, tensor.row_major = fresh.offset, fresh.code, fresh.row_major
    # The old storage goes with `fresh`, once `tensor` is whole again: freeing it can run any code.
    tensor.storage, fresh.storage = fresh.storage, tensor.storage
    return 0


cdef int refuse_read_only(str op) except -1:
    raise RuntimeError(f"{op}: the tensor is read-only, as the memory that it borrows is; clone() it to write")
