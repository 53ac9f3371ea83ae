"""Bring rows that will soon be needed into the second cache, one at a time, between steps of arithmetic.

The CPU does not foresee short rows that lie far apart, and it stalls if asked for many at once.
"""

from tinytensor._kernels.gemm.microkernels cimport Matrix, part_of
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE


cdef extern from * nogil:
    void prefetch "__builtin_prefetch"(const void* at, int for_writing, int locality)

ctypedef struct Rows:
    const char* data
    Py_ssize_t step
    Py_ssize_t count
    Py_ssize_t nbytes

# A stack: the rows that were added last are fetched first.
ctypedef struct Lookahead:
    Rows parts[4]
    int count


cdef inline void expect_rows(Lookahead* ahead, Matrix matrix, Py_ssize_t first, Py_ssize_t count,
                             Py_ssize_t columns) noexcept nogil:
    if 0 < matrix.column_step <= 8:
        ahead.parts[ahead.count] = Rows(part_of(matrix, first, 0).data, matrix.row_step, count,
                                        columns * matrix.column_step)
        ahead.count += 1


cdef inline void fetch_row(Lookahead* ahead) noexcept nogil:
    if ahead.count == 0:
        return
    cdef Rows* rows = &ahead.parts[ahead.count - 1]
    cdef Py_ssize_t at = 0
    while at < rows.nbytes:
        prefetch(rows.data + at, 0, 2)
        at += CACHE_LINE
    rows.data += rows.step
    rows.count -= 1
    if rows.count == 0:
        ahead.count -= 1
