"""Rotary embedding: each element of a row's first half turns with its partner in the second."""

from tinytensor._kernels.parallel.iterator cimport Cursor, advance, positions, seek
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport floats, read_some, write_some


cdef Tasks rotary_tasks(const Rotary* job) noexcept nogil:
    cdef Py_ssize_t rows = positions(&job.rows, 0)
    return Tasks(turn_rows, job, rows, 0, 16.0 * rows * job.half)


cdef void turn_rows(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Rotary* job = <const Rotary*>context
    cdef Py_ssize_t at, half = 4 * job.half
    cdef floats first, second
    cdef Cursor row
    seek(&row, &job.rows, 0, begin)
    for _ in range(begin, end):
        at = 0
        while at < half:
            read_some(&first, row.data[1] + at, half - at)
            read_some(&second, row.data[1] + half + at, half - at)
            turn(&row, at, first, -second, half - at)
            turn(&row, half + at, second, first, half - at)
            at += VECTOR_BYTES
        advance(&row, &job.rows)


cdef inline void turn(const Cursor* row, Py_ssize_t at, floats own, floats partner, Py_ssize_t nbytes) noexcept nogil:
    cdef floats cosine, sine
    read_some(&cosine, row.data[2] + at, nbytes)
    read_some(&sine, row.data[3] + at, nbytes)
    write_some(row.data[0] + at, own * cosine + partner * sine, nbytes)
