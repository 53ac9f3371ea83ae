from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.sort.keys cimport bit_length, key


cdef enum:
    FEW_VECTORS = 16  # keys that fit in this many are ranked by counting
    MOST_FEW = 128
    LEAST_DIGIT_BITS = 8
    MOST_DIGIT_BITS = 11
    LEAST_SHARED = 1 << 15  # from this length on, the threads share one slice

# The two arrays have room for a slice and the padding.
ctypedef struct Workspace:
    Py_ssize_t length
    Py_ssize_t* order
    Py_ssize_t* temporary
    Py_ssize_t* counts  # as many as `counts_for` the length

cdef Py_ssize_t counts_for(Py_ssize_t length) noexcept nogil
# Stably sort some positions by their keys.
cdef void sort_positions(const key* keys, Py_ssize_t* order, Py_ssize_t count, const Workspace* space) noexcept nogil
# Fill the workspace's order. After an interrupt it holds valid positions, in any order.
cdef void sort_all(const key* keys, const Workspace* space) noexcept nogil


cdef inline int digit_bits_for(Py_ssize_t count) noexcept nogil:
    return max(<int>LEAST_DIGIT_BITS, min(bit_length(count) - 2, <int>MOST_DIGIT_BITS))


cdef inline bint are_few(const key* _, Py_ssize_t count) noexcept nogil:
    return count <= <Py_ssize_t>(FEW_VECTORS * VECTOR_BYTES // sizeof(key))
