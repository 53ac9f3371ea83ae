"""Evenly spaced values, for `arange` and `linspace`."""

from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport FLOAT64, INT64, divide_up, item_size
from tinytensor._kernels.pool cimport LARGE_BYTES, parallel_for


cdef enum:
    BLOCK = 512


cdef void write_ramp(Ramp* ramp) noexcept nogil:
    if ramp.count * item_size(ramp.code) < LARGE_BYTES:
        write_blocks(ramp, 0, divide_up(ramp.count, BLOCK))
    else:
        parallel_for(write_blocks, ramp, divide_up(ramp.count, BLOCK))


cdef void write_blocks(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef Ramp ramp = (<const Ramp*>context)[0]
    cdef int64_t integers[BLOCK]
    cdef double reals[BLOCK]
    cdef Py_ssize_t block, start
    cdef int i, count, turn
    cdef char* target
    for block in range(begin, end):
        start = block * BLOCK
        count = min(<Py_ssize_t>BLOCK, ramp.count - start)
        target = ramp.data + start * item_size(ramp.code)
        if ramp.exact:
            for i in range(count):
                integers[i] = ramp.first_integer + (start + i) * ramp.step_integer
            cast(target, ramp.code, integers, INT64, count)
            continue
        turn = max(0, min(<Py_ssize_t>count, ramp.turn - start))
        for i in range(turn):
            reals[i] = ramp.first + (<double>start + i) * ramp.step
        for i in range(turn, count):
            reals[i] = ramp.last - (<double>(ramp.count - 1 - start) - i) * ramp.step
        cast(target, ramp.code, reals, FLOAT64, count)
