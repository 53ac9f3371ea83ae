"""Copy evenly spaced rows of bytes, with a loop for each class of row width."""

from libc.stdint cimport uint64_t, uintptr_t
from libc.string cimport memcpy

from tinytensor._kernels.copy.runs cimport copy_line, copy_run
from tinytensor._kernels.simd.intrinsics cimport (
    CACHE_LINE, LANE_BYTES, VECTOR_BYTES, load, repeat_pair, store, stream, stream_fence, vector, word, word1, word2,
    word4, word8,
)


cdef void copy_rows(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                    Py_ssize_t width, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t row
    if count == 1 or (target_step == width and source_step == width):
        copy_run(target, source, width * count)
    elif source_step == 0 and target_step == width and width <= LANE_BYTES and width & (width - 1) == 0:
        fill_rows(target, 0, source, 0, width, count, 1)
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
    elif 8 < width < 16:
        copy_short_rows(target, target_step, source, source_step, width, count, 8)
    elif width == 16:
        for row in range(count):
            memcpy(target + row * target_step, source + row * source_step, 16)
    elif 16 < width <= 32:
        copy_short_rows(target, target_step, source, source_step, width, count, 16)
    elif width == CACHE_LINE:
        for row in range(count):
            copy_line(target + row * target_step, source + row * source_step)
    elif 32 < width < CACHE_LINE:
        copy_short_rows(target, target_step, source, source_step, width, count, 32)
    else:
        for row in range(count):
            copy_run(target + row * target_step, source + row * source_step, width)


cdef inline void copy_short_rows(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                                 Py_ssize_t width, Py_ssize_t count, Py_ssize_t part) noexcept nogil:
    cdef Py_ssize_t row
    for row in range(count):
        copy_ends(target + row * target_step, source + row * source_step, width, part)


cdef inline void take_every(word* target, const word* source, Py_ssize_t stride, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        target[i] = source[i * stride]


cdef void copy_words(word* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                     Py_ssize_t count) noexcept nogil:
    # Each constant stride gives the compiler a loop that it can vectorise.
    cdef Py_ssize_t i, width = sizeof(word)
    if target_step == width and source_step == -width:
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


cdef void fill_rows(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                    Py_ssize_t width, Py_ssize_t count, Py_ssize_t rows) noexcept nogil:
    cdef Py_ssize_t at, nbytes = width * count, last = nbytes - VECTOR_BYTES
    cdef vector items
    for _ in range(rows):
        items = repeated(source, width)
        if last < 0:
            copy_bytes(target, <const char*>&items, nbytes)
        else:
            store(target, items)
            at = VECTOR_BYTES - (<uintptr_t>target % VECTOR_BYTES & -width)  # aligned, if the items are
            while at < last:
                store(target + at, items)
                at += VECTOR_BYTES
            store(target + last, items)
        target, source = target + target_step, source + source_step


cdef inline vector repeated(const char* item, Py_ssize_t width) noexcept nogil:
    cdef uint64_t low = (
        (<const word4*>item)[0] * 0x0000000100000001ULL if width == 4
        else (<const word2*>item)[0] * 0x0001000100010001ULL if width == 2
        else (<const word1*>item)[0] * 0x0101010101010101ULL if width == 1
        else (<const word8*>item)[0]
    )
    return repeat_pair(low, (<const word8*>item)[1] if width == 16 else low)


cdef void stream_rows(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                      Py_ssize_t width, Py_ssize_t count) noexcept nogil:
    """`copy_rows` with stores that bypass the cache, where rows are wide enough to fill whole lines."""
    cdef Py_ssize_t row
    if target_step == width and source_step == width:
        width, count = width * count, 1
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
