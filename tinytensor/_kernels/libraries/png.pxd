from libc.stdint cimport uint8_t

from tinytensor._kernels.parallel.pool cimport Tasks

ctypedef struct Scanlines:
    uint8_t* target  # 1 + rows, step + length; it starts as zeros, and the first row and pixel stay so
    const uint8_t* source  # rows, 1 + length; each starts with the number of its filter
    Py_ssize_t rows
    Py_ssize_t length
    Py_ssize_t step  # the bytes of a pixel, from 1 to 8

cdef void plan_unfilter(const Scanlines* job, Tasks* tasks) noexcept nogil
