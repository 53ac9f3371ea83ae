"""Memory that belongs to someone else: a checked record of it, and tensors that borrow it."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uintptr_t

from tinytensor._core.shape cimport as_tuple, count_elements, find_reach, refuse_rank, row_major_strides
from tinytensor._core.storage cimport borrow_storage
from tinytensor._core.tensor cimport new_view
from tinytensor._kernels.elements cimport (
    MAX_DIMS, MISALIGNED, SWAPPED, add_overflows, alignment, item_size, multiply_overflows,
)
from tinytensor._kernels.memoryviews cimport array_sizes, array_strides, dims_at


cdef extern from *:
    int trailing_zeros "__builtin_ctzll"(unsigned long long value)


@cython.final
@cython.no_gc
cdef class Foreign:
    """A buffer or DLPack array as a plain record, with whatever keeps its memory alive."""

    def __dealloc__(self):
        PyMem_Free(self.dims)


cdef Foreign new_foreign(const Array* array, object owner):
    """Null strides mean row-major. `count`, `row_major` and misalignment are worked out here."""
    cdef Foreign foreign = Foreign.__new__(Foreign)
    cdef Py_ssize_t width = item_size(array.typenum), dense_step = width, nbytes = 0, lowest = 0
    cdef uintptr_t address_bits = <uintptr_t>array.data
    cdef int dim, rank = array.rank
    if not 0 <= rank <= MAX_DIMS:
        refuse_rank(rank)
    cdef Py_ssize_t count = count_elements(dims_at(array.sizes, rank), width)
    cdef Py_ssize_t* sizes = <Py_ssize_t*>PyMem_Malloc(2 * rank * sizeof(Py_ssize_t))
    cdef Py_ssize_t* strides = sizes + rank
    if sizes == NULL:
        raise MemoryError()
    foreign.dims, foreign.owner, foreign.array = sizes, owner, array[0]
    foreign.array.sizes, foreign.array.strides, foreign.array.count = sizes, strides, count
    for dim in range(rank):
        sizes[dim] = array.sizes[dim]
        strides[dim] = array.strides[dim] if array.strides else 0
    if array.strides == NULL:
        row_major_strides(dims_at(sizes, rank), dims_at(strides, rank))
        foreign.array.stride_unit = width
    if count:
        measure(&foreign.array, &lowest, &nbytes)
    foreign.array.row_major = True
    for dim in range(rank - 1, -1, -1):
        if sizes[dim] > 1 and count:
            address_bits |= strides[dim] * foreign.array.stride_unit
            foreign.array.row_major &= strides[dim] * foreign.array.stride_unit == dense_step
            dense_step *= sizes[dim]
    if count and address_bits % alignment(array.typenum):
        foreign.array.quirks |= MISALIGNED
    return foreign


cdef int measure(const Array* array, Py_ssize_t* lowest, Py_ssize_t* nbytes) except -1:
    """The bytes that a non-empty array spans, and where they start from its first element."""
    cdef Py_ssize_t highest = 0
    if (not find_reach(array_sizes(array), array_strides(array), lowest, &highest)
            or multiply_overflows(lowest[0], -array.stride_unit, nbytes)
            or multiply_overflows(highest, array.stride_unit, &highest) or add_overflows(highest, nbytes[0], nbytes)
            or add_overflows(nbytes[0], item_size(array.typenum), nbytes)):
        raise ValueError(f"the strides {as_tuple(array_strides(array))} overflow the address space")
    lowest[0] *= array.stride_unit
    return 0


cdef inline str obstacle_to_sharing(const Array* array):
    cdef int dim
    if array.quirks & SWAPPED:
        return "data of the other byte order"
    if array.count == 0:
        return None
    for dim in range(array.rank):
        if (array.strides[dim] * array.stride_unit) & (item_size(array.typenum) - 1) and array.sizes[dim] > 1:
            return "strides that are not whole elements"
    return "data at a misaligned address" if <uintptr_t>array.data & (alignment(array.typenum) - 1) else None


cdef bint can_share(const Array* array) noexcept:
    return obstacle_to_sharing(array) is None


cdef Tensor share(const Array* array, object owner):
    """A tensor on the array's own memory, with a storage that spans its first to its last element."""
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef Py_ssize_t lowest = 0, nbytes = 0
    cdef int dim, width_bits = trailing_zeros(item_size(array.typenum))
    if obstacle_to_sharing(array) is not None:
        raise ValueError(f"cannot share {obstacle_to_sharing(array)}; feed() copies any array")
    for dim in range(array.rank):
        strides[dim] = (array.strides[dim] * array.stride_unit) >> width_bits
    if array.row_major:
        nbytes = array.count << width_bits
    elif array.count:
        measure(array, &lowest, &nbytes)
    storage = borrow_storage(array.data + lowest if nbytes else NULL, nbytes, owner, array.readonly)
    return new_view(storage, array.typenum, array_sizes(array), dims_at(strides, array.rank), -lowest >> width_bits)
