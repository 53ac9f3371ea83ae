"""Whether two dense runs hold the same values: NaN equals nothing, and zeros of either sign are equal."""

from libc.stdint cimport uint8_t
from libc.string cimport memcmp

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport BOOL, FLOAT32, FLOAT64, is_integer_type, item_size, real_type

ctypedef fused compared:
    uint8_t
    float
    double


cdef enum:
    BLOCK = 1024


cdef bint all_equal(const void* a, const void* b, int typenum, Py_ssize_t count) noexcept nogil:
    cdef float a_wide[BLOCK]
    cdef float b_wide[BLOCK]
    cdef int part_type = real_type(typenum)
    cdef Py_ssize_t block, at = 0, width = item_size(part_type), nbytes = count * item_size(typenum)
    cdef const char* left
    cdef const char* right
    cdef bint equal = True
    if is_integer_type(typenum):
        return count == 0 or memcmp(a, b, nbytes) == 0
    while at < nbytes and equal:
        block = min(<Py_ssize_t>BLOCK, (nbytes - at) // width)
        left, right = <const char*>a + at, <const char*>b + at
        if part_type == BOOL:
            equal = block_equal(<const uint8_t*>left, <const uint8_t*>right, block)
        elif part_type == FLOAT64:
            equal = block_equal(<const double*>left, <const double*>right, block)
        elif part_type == FLOAT32:
            equal = block_equal(<const float*>left, <const float*>right, block)
        else:
            cast(a_wide, FLOAT32, left, part_type, block)
            cast(b_wide, FLOAT32, right, part_type, block)
            equal = block_equal(<const float*>a_wide, <const float*>b_wide, block)
        at += block * width
    return equal


cdef bint block_equal(const compared* a, const compared* b, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    cdef int differ = 0
    for i in range(count):
        if compared is uint8_t:
            differ |= (a[i] != 0) != (b[i] != 0)
        else:
            differ |= a[i] != b[i]
    return not differ
