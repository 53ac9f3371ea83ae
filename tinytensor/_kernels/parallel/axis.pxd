"""The record by which a kernel sees the 1-D slices of a few arrays along one dim."""

from tinytensor._kernels.copy.rows cimport copy_bytes
from tinytensor._kernels.elements cimport BOOL, FLOAT32, UINT8, is_half_type
from tinytensor._kernels.parallel.iterator cimport MAX_OPERANDS, StridedIter
from tinytensor._kernels.simd.intrinsics cimport word, word1, word2, word4, word8

# The operands by position. A kernel that has other needs says so.
cdef enum:
    SOURCE
    VALUES
    INDICES

ctypedef struct AxisIter:
    StridedIter it  # the other dims: one position for each slice
    Py_ssize_t along[MAX_OPERANDS]  # the stride within a slice, in elements
    void* owners[MAX_OPERANDS]  # for the driver; no kernel looks at them
    Py_ssize_t length  # of a slice of the source
    int typenum  # of the source
    Py_ssize_t scratch_bytes  # that the kernel needs for itself
    Py_ssize_t grain  # the fewest slices worth giving to a thread
    void* task  # the kernel's own arguments

# Does `count` neighbouring slices, of which the first starts at `data[operand]`.
ctypedef void (*AxisKernel)(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil


cdef inline Py_ssize_t across(const AxisIter* slices, int operand) noexcept nogil:
    """Bytes from a slice to its neighbour."""
    return slices.it.axes[0].step[operand]


cdef inline char* slice_at(const AxisIter* slices, char** data, int operand, Py_ssize_t which) noexcept nogil:
    return data[operand] + which * across(slices, operand)


cdef inline int plain_type(int typenum) noexcept nogil:
    """The narrowest dtype that holds these values and that C can compare."""
    return UINT8 if typenum == BOOL else FLOAT32 if is_half_type(typenum) else typenum


cdef inline void take_words(word* target, Py_ssize_t target_stride, const word* source, Py_ssize_t source_stride,
                            const Py_ssize_t* picks, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        target[i * target_stride] = source[picks[i] * source_stride]


cdef inline void take_items(char* target, Py_ssize_t target_stride, const char* source, Py_ssize_t source_stride,
                            const Py_ssize_t* picks, Py_ssize_t count, Py_ssize_t width) noexcept nogil:
    """Gather items of `width` bytes. The strides count such items."""
    cdef Py_ssize_t i
    if width == 4:
        take_words[word4](<word4*>target, target_stride, <const word4*>source, source_stride, picks, count)
    elif width == 8:
        take_words[word8](<word8*>target, target_stride, <const word8*>source, source_stride, picks, count)
    elif width == 2:
        take_words[word2](<word2*>target, target_stride, <const word2*>source, source_stride, picks, count)
    elif width == 1:
        take_words[word1](<word1*>target, target_stride, <const word1*>source, source_stride, picks, count)
    else:
        for i in range(count):
            copy_bytes(target + i * target_stride * width, source + picks[i] * source_stride * width, width)
