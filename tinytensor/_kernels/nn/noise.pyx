"""Random values for new weights. Each is a hash of a key and its place, so they vectorise, and threads can share them.

A seed must keep its numbers, so the hash and the block's length are fixed for good.
"""

from libc.math cimport M_SQRT2
from libc.stdint cimport int32_t, uint32_t

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport FLOAT32, divide_up, item_size
from tinytensor._kernels.elementwise.special cimport erfinv


cdef enum:
    BLOCK = 1024


cdef Tasks noise_tasks(const Noise* job) noexcept nogil:
    return Tasks(run_blocks, job, divide_up(job.count, BLOCK), 0, 8.0 * job.count)


cdef inline uint64_t block_key(uint64_t key, uint64_t block) noexcept nogil:
    """SplitMix64."""
    cdef uint64_t x = key + (block + 1) * 0x9E3779B97F4A7C15ULL
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ x >> 27) * 0x94D049BB133111EBULL
    return x ^ x >> 31


cdef inline float between_ones(uint32_t place, uint64_t key) noexcept nogil:
    """An odd multiple of 2 ** -23."""
    cdef uint32_t x = place * 0x9E3779B9U + <uint32_t>key
    x = (x ^ x >> 16) * 0x7FEB352DU + <uint32_t>(key >> 32)
    x = (x ^ x >> 15) * 0x846CA68BU
    return <float>(<int32_t>(x ^ x >> 16) >> 8 | 1) * <float>(1.0 / (1 << 23))


cdef void run_blocks(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef Noise job = (<const Noise*>context)[0]
    cdef float values[BLOCK]
    cdef float centre = <float>job.centre, scale = <float>(job.scale * M_SQRT2 if job.normal else job.scale)
    cdef Py_ssize_t block
    cdef uint64_t key
    cdef int i, count
    for block in range(begin, end):
        key, count = block_key(job.key, block), min(<Py_ssize_t>BLOCK, job.count - block * BLOCK)
        for i in range(count):
            values[i] = between_ones(i, key)
        if job.normal:
            for i in range(count):
                values[i] = erfinv(values[i])
        for i in range(count):
            values[i] = centre + scale * values[i]
        cast(job.data + block * BLOCK * item_size(job.typenum), job.typenum, values, FLOAT32, count)
