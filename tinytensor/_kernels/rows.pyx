"""Copy evenly spaced rows of bytes, with a loop for each class of row width."""

from libc.stdint cimport uintptr_t

from tinytensor._kernels.runs cimport CACHE_LINE, copy_run
from tinytensor._kernels.simd cimport VECTOR_BYTES, load, stream, stream_fence, word, word1, word2, word4, word8


cdef enum:
    NARROWEST_STREAMED_ROW = 1024


cdef void copy_rows(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                    Py_ssize_t width, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t row
    if count == 1 or (target_step == width and source_step == width):
        copy_run(target, source, width * count)
    elif width == 1:
        copy_words(<word1*>target, target_step, source, source_step, count)
    elif width == 2:
        copy_words(<word2*>target, target_step, source, source_step, count)
    elif width == 4:
        copy_words(<word4*>target, target_step, source, source_step, count)
    elif width == 8:
        copy_words(<word8*>target, target_step, source, source_step, count)
    elif width == 3:
        copy_short_rows(target, target_step, source, source_step, width, count, 2)
    elif 4 < width < 8:
        copy_short_rows(target, target_step, source, source_step, width, count, 4)
    elif 8 < width <= 16:
        copy_short_rows(target, target_step, source, source_step, width, count, 8)
    elif 16 < width <= 32:
        copy_short_rows(target, target_step, source, source_step, width, count, 16)
    elif 32 < width <= 64:
        copy_short_rows(target, target_step, source, source_step, width, count, 32)
    else:
        for row in range(count):
            copy_run(target + row * target_step, source + row * source_step, width)


cdef inline void copy_short_rows(char* target, Py_ssize_t target_step, const char* source,
                                 Py_ssize_t source_step, Py_ssize_t width, Py_ssize_t count,
                                 Py_ssize_t part) noexcept nogil:
    cdef Py_ssize_t row
    for row in range(count):
        copy_ends(target + row * target_step, source + row * source_step, width, part)


cdef inline void take_every(word* target, const word* source, Py_ssize_t stride,
                            Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        target[i] = source[i * stride]


cdef void copy_words(word* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                     Py_ssize_t count) noexcept nogil:
    # Each constant stride gives the compiler a loop that it can vectorise.
    cdef Py_ssize_t i, width = sizeof(word)
    cdef word value
    if target_step == width and source_step == 0:
        value = (<const word*>source)[0]
        for i in range(count):
            target[i] = value
    elif target_step == width and source_step == -width:
        take_every(target, <const word*>source, -1, count)
    elif target_step == width and source_step == 2 * width:
        take_every(target, <const word*>source, 2, count)
    elif target_step == width and source_step == 3 * width:
        take_every(target, <const word*>source, 3, count)
    elif target_step == width and source_step == 4 * width:
        take_every(target, <const word*>source, 4, count)
    else:
        for i in range(count):
            (<word*>(<char*>target + i * target_step))[0] = (<const word*>(source + i * source_step))[0]


cdef void stream_rows(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                      Py_ssize_t width, Py_ssize_t count) noexcept nogil:
    """`copy_rows` with stores that bypass the cache, where rows are wide enough to fill whole lines."""
    cdef Py_ssize_t row
    if width < NARROWEST_STREAMED_ROW:
        copy_rows(target, target_step, source, source_step, width, count)
        return
    for row in range(count):
        stream_bytes(target + row * target_step, source + row * source_step, width)
    stream_fence()


cdef inline void stream_bytes(char* target, const char* source, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t i, at = -<uintptr_t>target % CACHE_LINE
    copy_bytes(target, source, at)
    while at + CACHE_LINE <= width:
        for i in range(CACHE_LINE // VECTOR_BYTES):
            stream(target + at + i * VECTOR_BYTES, load(source + at + i * VECTOR_BYTES))
        at += CACHE_LINE
    copy_bytes(target + at, source + at, width - at)


cdef extern from * nogil:
    word2 swapped2 "__builtin_bswap16"(word2)
    word4 swapped4 "__builtin_bswap32"(word4)
    word8 swapped8 "__builtin_bswap64"(word8)


cdef void swap_bytes(char* data, Py_ssize_t width, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    if width == 2:
        for i in range(count):
            (<word2*>data)[i] = swapped2((<word2*>data)[i])
    elif width == 4:
        for i in range(count):
            (<word4*>data)[i] = swapped4((<word4*>data)[i])
    elif width == 8:
        for i in range(count):
            (<word8*>data)[i] = swapped8((<word8*>data)[i])
