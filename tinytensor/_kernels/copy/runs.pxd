"""Copy one run of bytes in vectors. Only kernels use it, as they are built for each instruction set."""

from libc.stdint cimport uintptr_t

from tinytensor._kernels.copy.rows cimport copy_bytes
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, VECTOR_BYTES, load, store, vector


cdef inline void copy_run(char* target, const char* source, Py_ssize_t width) noexcept nogil:
    if VECTOR_BYTES <= width <= 2 * VECTOR_BYTES:
        store(target, load(source))
        store(target + width - VECTOR_BYTES, load(source + width - VECTOR_BYTES))
    elif width <= CACHE_LINE:
        copy_bytes(target, source, width)
    elif width <= 2 * CACHE_LINE:
        copy_line(target, source)
        copy_line(target + width - CACHE_LINE, source + width - CACHE_LINE)
    else:
        copy_lines(target, source, width)


cdef inline void copy_lines(char* target, const char* source, Py_ssize_t width) noexcept nogil:
    """Whole cache lines of the target at a time, which beats the `rep movsb` that `memcpy` may choose."""
    cdef Py_ssize_t at = CACHE_LINE - <uintptr_t>target % CACHE_LINE, last = width - CACHE_LINE
    copy_line(target, source)
    while at < last:
        copy_line(target + at, source + at)
        at += CACHE_LINE
    copy_line(target + last, source + last)


cdef inline void copy_line(char* target, const char* source) noexcept nogil:
    cdef vector parts[4]
    cdef int i
    for i in range(CACHE_LINE // VECTOR_BYTES):
        parts[i] = load(source + i * VECTOR_BYTES)
    for i in range(CACHE_LINE // VECTOR_BYTES):
        store(target + i * VECTOR_BYTES, parts[i])
