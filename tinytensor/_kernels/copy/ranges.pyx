"""Evenly spaced values, for `arange` and `linspace`."""

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport FLOAT64, INT64, divide_up, item_size
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES, parallel_for


cdef enum:
    BLOCK = 512


cdef void write_range(Range* job) noexcept nogil:
    if job.count * item_size(job.typenum) < LARGE_BYTES:
        write_blocks(job, 0, divide_up(job.count, BLOCK))
    else:
        parallel_for(write_blocks, job, divide_up(job.count, BLOCK))


cdef void write_blocks(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef Range job = (<const Range*>context)[0]
    cdef int64_t integers[BLOCK]
    cdef double reals[BLOCK]
    cdef Py_ssize_t block, start
    cdef int i, count, turn
    cdef char* target
    cdef int64_t* written
    cdef int64_t value
    for block in range(begin, end):
        start = block * BLOCK
        count = min(<Py_ssize_t>BLOCK, job.count - start)
        target = job.data + start * item_size(job.typenum)
        if job.exact:
            written = <int64_t*>target if job.typenum == INT64 else &integers[0]
            value = job.first_integer + start * job.step_integer
            for i in range(count):
                written[i], value = value, value + job.step_integer
            if job.typenum != INT64:
                cast(target, job.typenum, integers, INT64, count)
            continue
        turn = max(0, min(<Py_ssize_t>count, job.turn - start))
        for i in range(turn):
            reals[i] = job.first + (<double>start + i) * job.step
        for i in range(turn, count):
            reals[i] = job.last - (<double>(job.count - 1 - start) - i) * job.step
        cast(target, job.typenum, reals, FLOAT64, count)
