"""The fields of a tensor, and the one constructor through which every tensor is made.

The collector tracks a tensor only once it has attributes or is of a subclass, as no other can be part of a cycle.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport destructor
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.ref cimport Py_CLEAR, Py_XDECREF, Py_XINCREF
from cpython.version cimport PY_VERSION_HEX
from libc.math cimport fabs

from tinytensor._core cimport allocator
from tinytensor._core.free_list cimport FreeList, clear_weak_references, keep_or_destroy, pop_free, start_free_list
from tinytensor._core.free_threading cimport add_to, make_immortal, start_the_world, stop_the_world
from tinytensor._core.shape cimport as_tuple, count_elements, find_reach, row_major_strides, sizes_of, strides_of
from tinytensor._core.storage cimport borrow_storage, lacks_bytes, new_meta_storage, new_storage
from tinytensor._kernels.elements cimport FLOAT32, MAX_DIMS, add_overflows, multiply_overflows
from tinytensor._kernels.memoryviews cimport move_bytes, move_dims, start_of


cdef extern from "Python.h":
    ctypedef int (*Visit "visitproc")(PyObject* referent, void* context) noexcept
    size_t slice_bytes "sizeof(__Pyx_memviewslice)"
    void PyObject_GC_Track(PyObject* instance)
    void PyObject_GC_UnTrack(PyObject* instance)
    bint PyObject_GC_IsTracked(PyObject* instance)
    object PyObject_GenericGetDict(object instance, void* context)
    bint PyGC_Disable()
    bint PyGC_Enable()
    ctypedef struct TypeSlots "PyTypeObject":
        Py_ssize_t tp_dictoffset
        object (*tp_new)(type cls, tuple args, PyObject* keywords)
        int (*tp_traverse)(PyObject*, Visit, void*) noexcept


cdef double FARTHEST_EMPTY_REACH = 2.0 ** 40  # in elements
cdef double nowhere  # what an empty storage points at, since C allows no step back from a null pointer

cdef FreeList free_list
cdef Py_ssize_t[::1] NO_DIMS = dims_at(NULL, 0)  # quicker to copy than a slice that was just made
# What a tensor stands on until it has a storage, so that even then it is a sound, empty tensor.
# Its count of tensors means nothing.
cdef UntypedStorage NO_BYTES = borrow_storage(NULL, 0, b"", readonly=True)
# The dict of every plain tensor without attributes. Python 3.11 has no fast method call on an instance that lacks one.
cdef dict EMPTY_DICT = {}
cdef PyObject* NO_ATTRIBUTES = <PyObject*>EMPTY_DICT if PY_VERSION_HEX < 0x030C0000 else NULL

SLICE_BYTES = slice_bytes
make_immortal(NO_BYTES)


@cython.no_gc_clear
cdef class Tensor:
    def __cinit__(self):
        self.storage, self.rank, self.typenum, self.row_major = NO_BYTES, 1, FLOAT32, True
        self.sizes, self.strides = NO_DIMS, NO_DIMS
        move_dims(self.sizes, self.inline_dims, 1)
        move_dims(self.strides, self.inline_dims + 1, 1)
        if not is_tensor(self):  # operations take any instance for a public one
            raise TypeError("the base class of Tensor has no instances of its own")
        if (<PyObject*>self).ob_type == public_type:
            PyObject_GC_UnTrack(<PyObject*>self)
            self.attributes = NO_ATTRIBUTES


cdef Tensor allocate_header():
    """Callers hold pointers into other tensors, so this must not start a collection, as Python 3.11 would."""
    cdef bint was_collecting = PY_VERSION_HEX < 0x030C0000 and PyGC_Disable()
    try:
        return <Tensor>(<TypeSlots*>Tensor).tp_new(<type>public_type, (), NULL)
    finally:
        if was_collecting:
            PyGC_Enable()


cdef dict attributes_of(Tensor tensor):
    """The tensor's own dict, which is made on first need."""
    if NO_ATTRIBUTES != NULL and tensor.attributes == NO_ATTRIBUTES:
        fresh = {}
        if tensor.attributes == NO_ATTRIBUTES:  # a finalizer may have been quicker
            tensor.attributes = <PyObject*>fresh
            Py_XINCREF(tensor.attributes)
    with cython.critical_section(tensor):
        if not PyObject_GC_IsTracked(<PyObject*>tensor):
            PyObject_GC_Track(<PyObject*>tensor)
    return PyObject_GenericGetDict(tensor, NULL)


cdef void set_attributes(Tensor tensor, dict attributes):
    attributes_of(tensor)
    Py_XINCREF(<PyObject*>attributes)
    stop_the_world()
    cdef PyObject* old = tensor.attributes
    tensor.attributes = <PyObject*>attributes
    start_the_world()
    Py_XDECREF(old)


cdef int traverse(PyObject* tensor, Visit visit, void* context) noexcept:
    cdef PyObject* attributes = (<Tensor>tensor).attributes
    return 0 if attributes == NO_ATTRIBUTES or attributes == NULL else visit(attributes, context)


cdef void register_public_type(type cls) noexcept:
    global public_type
    cdef Tensor sample = None
    public_type = <PyTypeObject*>cls
    (<TypeSlots*>cls).tp_dictoffset = <char*>&sample.attributes - <char*><PyObject*>sample
    (<TypeSlots*>cls).tp_traverse = traverse
    start_free_list(&free_list, cls, <destructor>recycle, allocator.reuse)


cdef void recycle(PyObject* dead) noexcept:
    cdef bint is_plain = dead.ob_type == public_type and (<Tensor>dead).attributes == NO_ATTRIBUTES
    if not is_plain:
        PyObject_GC_UnTrack(dead)
    clear_weak_references(dead)
    if not is_plain:
        Py_CLEAR((<Tensor>dead).attributes)
    if (<Tensor>dead).storage is not NO_BYTES:
        add_to(&(<Tensor>dead).storage.tensors, -1)
    (<Tensor>dead).storage = NO_BYTES
    if (<Tensor>dead).rank > INLINE_DIMS:
        PyMem_Free(pointer_to((<Tensor>dead).sizes))
        (<Tensor>dead).rank = 0
    if (<Tensor>dead).cached_shape is not None:
        (<Tensor>dead).cached_shape = None
    keep_or_destroy(&free_list, dead, is_plain)


cdef inline Tensor new_header(int typenum, Dims sizes, Dims strides):
    """A tensor that lacks only its storage and offset."""
    cdef Tensor tensor = <Tensor>pop_free(&free_list) if free_list.count else allocate_header()
    cdef Py_ssize_t dim, size, stride, count = 1, nbytes = 0, rank = len(sizes)
    cdef Py_ssize_t* dims = tensor.inline_dims
    cdef bint row_major = True, unusual = False
    if rank > INLINE_DIMS:
        dims = <Py_ssize_t*>PyMem_Malloc(2 * rank * sizeof(Py_ssize_t))
        if dims == NULL:
            raise MemoryError()
    move_dims(tensor.sizes, dims, rank)
    move_dims(tensor.strides, dims + rank, rank)
    tensor.rank, tensor.typenum = rank, typenum
    for dim in range(rank - 1, -1, -1):
        size, stride = sizes[dim], strides[dim]
        dims[dim], dims[rank + dim] = size, stride
        if stride != count and size != 1:
            row_major = False
        if multiply_overflows(count, size, &count) or size <= 0:
            unusual = True
    if unusual or multiply_overflows(count, item_size(typenum), &nbytes):
        count, row_major = count_elements(tensor.sizes, item_size(typenum)), True  # it raises, or the count is 0
    tensor.count, tensor.row_major = count, row_major
    return tensor


cdef Tensor header_over(UntypedStorage storage, int typenum, const Py_ssize_t* sizes, const Py_ssize_t* strides,
                        Py_ssize_t rank, Py_ssize_t offset):
    cdef Tensor tensor = new_header(typenum, dims_at(sizes, rank), dims_at(strides, rank))
    tensor.offset = max(offset, 0)  # only an empty view of reversed data can start before its storage
    tensor.storage = storage
    add_to(&storage.tensors, 1)
    if tensor.count == 0:
        keep_addressable(tensor)
    return tensor


cdef Tensor shallow_copy(Tensor tensor):
    """A view of everything. While it stays private, nothing can change its shape or storage."""
    return new_view(tensor.storage, tensor.typenum, tensor.sizes, tensor.strides, tensor.offset)


cdef void keep_addressable(Tensor empty) noexcept:
    """No storage bounds an empty tensor's offset and strides, yet addresses are formed from them."""
    cdef double reach = 0
    cdef int dim
    if start_of(empty.storage.bytes) == NULL and not lacks_bytes(empty.storage):
        move_bytes(empty.storage.bytes, &nowhere, 0)
    if empty.offset > PY_SSIZE_T_MAX // 2 // item_size(empty.typenum):
        empty.offset = 0
    for dim in range(empty.rank):
        reach += fabs(<double>empty.strides[dim]) * max(empty.sizes[dim] - 1, 0)
    if reach > FARTHEST_EMPTY_REACH:
        row_major_strides(empty.sizes, empty.strides)


cdef Tensor header_and_storage(int typenum, const Py_ssize_t* sizes, const Py_ssize_t* strides, Py_ssize_t rank):
    """Without strides it is row-major."""
    cdef Py_ssize_t row_major[MAX_DIMS]
    if strides == NULL:
        row_major_strides(dims_at(sizes, rank), dims_at(row_major, rank))
        strides = row_major
    cdef Tensor tensor = new_header(typenum, dims_at(sizes, rank), dims_at(strides, rank))
    tensor.offset, tensor.storage = 0, new_storage(tensor.count * item_size(tensor.typenum))
    tensor.storage.tensors = 1
    if tensor.count == 0:
        keep_addressable(tensor)
    return tensor


cdef Tensor meta_like(Tensor tensor, int typenum, const Py_ssize_t* strides):
    """A new meta tensor of its shape. The strides must be positive and leave no gaps."""
    storage = new_meta_storage(count_elements(tensor.sizes, item_size(typenum)) * item_size(typenum))
    return header_over(storage, typenum, pointer_to(tensor.sizes), strides, tensor.rank, 0)


cdef Py_ssize_t bytes_needed(const Layout* layout, int typenum) except -1:
    """How long a storage must be to hold a layout that a user has spelled out."""
    cdef Py_ssize_t lowest = 0, highest = 0, nbytes = 0
    if layout.offset < 0:
        raise RuntimeError(f"the storage offset cannot be negative; got {layout.offset}")
    if count_elements(sizes_of(layout), item_size(typenum)) == 0:
        return 0
    if (not find_reach(sizes_of(layout), strides_of(layout), &lowest, &highest)
            or add_overflows(highest, layout.offset, &highest) or add_overflows(highest, 1, &highest)
            or multiply_overflows(highest, item_size(typenum), &nbytes)):
        problem = "overflow the size of a storage"
    elif layout.offset + lowest < 0:
        problem = "reach before the start of the storage"
    else:
        return nbytes
    raise RuntimeError(
        f"sizes {as_tuple(sizes_of(layout))}, strides {as_tuple(strides_of(layout))} "
        f"and offset {layout.offset} {problem}"
    )


cdef int set_header(Tensor tensor, Tensor header, bint is_new=False) except -1:
    """Make `tensor` the same view as `header`, in place. Unless it is new, any tensor may change meanwhile."""
    cdef Tensor fresh = shallow_copy(header)
    if tensor.storage.is_meta != fresh.storage.is_meta and not is_new and tensor.storage is not NO_BYTES:
        raise RuntimeError("a tensor cannot move between the CPU and the meta device in place; replace it instead")
    if not is_new:
        stop_the_world()
    cdef Py_ssize_t* old_dims = pointer_to(tensor.sizes)
    cdef Py_ssize_t* dims = pointer_to(fresh.sizes)  # a block on the heap changes hands
    cdef int dim, rank = fresh.rank
    if rank <= INLINE_DIMS:
        dims = tensor.inline_dims
        for dim in range(2 * rank):
            dims[dim] = fresh.inline_dims[dim]
    tensor.sizes, tensor.strides = dims_at(dims, rank), dims_at(dims + rank, rank)
    tensor.count, tensor.offset = fresh.count, fresh.offset
    tensor.typenum, tensor.row_major = fresh.typenum, fresh.row_major
    # What the tensor had goes with `fresh`, once the tensor is whole again: freeing a storage can run any code.
    move_dims(fresh.sizes, old_dims, tensor.rank)
    tensor.rank, fresh.rank = rank, tensor.rank
    tensor.storage, fresh.storage = fresh.storage, tensor.storage
    fresh.cached_shape = tensor.cached_shape
    tensor.cached_shape = None
    if not is_new:
        start_the_world()
    return 0


cdef Tensor thawed(Tensor tensor):
    """The values of a frozen tensor as a plain, read-only one, and any other tensor itself. Any code may run."""
    if tensor is None or not tensor.storage.is_frozen:
        return tensor
    tensor = shallow_copy(tensor)
    return tensor.storage.owner.values_of(tensor)
