from libc.stdint cimport uint8_t

from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    LANES = 8  # the most bytes in a pixel

ctypedef struct Scanlines:
    uint8_t* target  # 1 + rows, step + length + LANES; it starts as zeros, and the first row and pixel stay so
    const uint8_t* source  # rows, 1 + length; each starts with the number of its filter. LANES more bytes follow
    Py_ssize_t rows
    Py_ssize_t length
    Py_ssize_t step  # the bytes of a pixel, or 1 if it has less

cdef void plan_unfilter(const Scanlines* job, Tasks* tasks) noexcept nogil
