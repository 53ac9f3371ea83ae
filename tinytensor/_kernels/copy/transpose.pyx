"""Swap rows with columns: in vector blocks, or by interleaving when one side has few channels."""

from libc.string cimport memcpy

from tinytensor._kernels.copy.rows cimport copy_rows
from tinytensor._kernels.simd.intrinsics cimport (
    LANE_BYTES, VECTOR_BYTES, load, load_lanes, store, store_lane, vector, word, word1, word2, word4, word8, zip_high,
    zip_low,
)


cdef enum:
    FEW_CHANNELS = 4  # these have loops of their own
    BAND_ROWS = 4  # more rows than this, a power of two apart, push each other out of the cache


cdef void transpose(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                    Py_ssize_t width, Py_ssize_t source_rows, Py_ssize_t source_columns) noexcept nogil:
    cdef const char* planes[MAX_CHANNELS]
    cdef Py_ssize_t row
    if 2 <= source_rows and target_step == source_rows * width and (
        source_rows <= FEW_CHANNELS or target_step < VECTOR_BYTES
    ):
        for row in range(source_rows):
            planes[row] = source + row * source_step
        interleave(target, planes, source_rows, width, source_columns)
    elif width == 1:
        transpose_words(<word1*>target, target_step, source, source_step, source_rows, source_columns)
    elif width == 2:
        transpose_words(<word2*>target, target_step, source, source_step, source_rows, source_columns)
    elif width == 4:
        transpose_words(<word4*>target, target_step, source, source_step, source_rows, source_columns)
    else:
        transpose_words(<word8*>target, target_step, source, source_step, source_rows, source_columns)


cdef void transpose_words(word* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                          Py_ssize_t rows, Py_ssize_t columns) noexcept nogil:
    cdef Py_ssize_t width = sizeof(word), block_rows = VECTOR_BYTES // width, block_columns = LANE_BYTES // width
    cdef Py_ssize_t i, row, column = 0
    if 2 <= columns <= FEW_CHANNELS and source_step == columns * width:
        deinterleave(target, target_step, <const word*>source, columns, rows)
    elif rows >= block_rows and columns >= block_columns:
        # The last block of each side steps back over its neighbour, so no edge is left over.
        while column < columns:
            column = min(column, columns - block_columns)
            row = 0
            while row < rows:
                row = min(row, rows - block_rows)
                transpose_block(<word*>(<char*>target + column * target_step) + row, target_step,
                                source + row * source_step + column * width, source_step, block_columns)
                row += block_rows
            column += block_columns
    elif rows >= columns:
        row = 0
        # A block of short rows reads on into the next ones, so it must stop short of the end.
        while source_step == columns * width and (rows - row - block_rows) * source_step >= LANE_BYTES:
            transpose_block(target + row, target_step, source + row * source_step, source_step, columns)
            row += block_rows
        for i in range(columns):
            copy_rows(<char*>(target + row) + i * target_step, width, source + row * source_step + i * width,
                      source_step, width, rows - row)
    else:
        for i in range(rows):
            copy_rows(<char*>(target + i), target_step, source + i * source_step, width, width, columns)


cdef inline void transpose_block(word* target, Py_ssize_t target_step, const char* source,
                                 Py_ssize_t source_step, Py_ssize_t columns) noexcept nogil:
    cdef vector rows[LANE_BYTES]
    cdef int i, width = sizeof(word), side = LANE_BYTES // width
    for i in range(side):
        rows[i] = load_lanes(source + i * source_step, source + (i + side) * source_step)
    transpose_squares(target, rows)
    for i in range(side):
        if i < columns:
            store(<char*>target + i * target_step, rows[i])


cdef inline void transpose_squares(word* kind, vector* rows) noexcept nogil:
    """Each lane holds a square of n x n items, which log2(n) perfect shuffles transpose."""
    cdef vector shuffled[LANE_BYTES]
    cdef int i, width = sizeof(word), side = LANE_BYTES // width
    for _ in range(4 if width == 1 else 3 if width == 2 else 2 if width == 4 else 1):
        for i in range(side // 2):
            shuffled[2 * i] = zip_low(width, rows[i], rows[i + side // 2])
            shuffled[2 * i + 1] = zip_high(width, rows[i], rows[i + side // 2])
        for i in range(side):
            rows[i] = shuffled[i]


cdef void transpose_lanes(char* target, Py_ssize_t target_step, const char* source, Py_ssize_t source_step,
                          Py_ssize_t rows, Py_ssize_t columns) noexcept nogil:
    """Items that fill a lane need no shuffles."""
    cdef Py_ssize_t row, column, top = 0
    while top < rows:
        for column in range(columns):
            for row in range(top, min(top + BAND_ROWS, rows)):
                memcpy(target + column * target_step + row * LANE_BYTES,
                       source + row * source_step + column * LANE_BYTES, LANE_BYTES)
        top += BAND_ROWS


cdef void interleave(char* target, const char** planes, Py_ssize_t channels, Py_ssize_t width,
                     Py_ssize_t count) noexcept nogil:
    """Write item 0 of each of the planes, then item 1 of each, and so on."""
    if width == 1:
        interleave_words(<word1*>target, planes, channels, count)
    elif width == 2:
        interleave_words(<word2*>target, planes, channels, count)
    elif width == 4:
        interleave_words(<word4*>target, planes, channels, count)
    else:
        interleave_words(<word8*>target, planes, channels, count)


cdef void interleave_words(word* target, const char** planes, Py_ssize_t channels, Py_ssize_t count) noexcept nogil:
    # Written out for each number of channels, in the form that compilers turn into shuffles.
    cdef const word* a = <const word*>planes[0]
    cdef const word* b = <const word*>planes[1]
    cdef const word* c = <const word*>planes[min(2, channels - 1)]
    cdef const word* d = <const word*>planes[channels - 1]
    cdef Py_ssize_t i
    if channels == 2:
        for i in range(count):
            target[2 * i], target[2 * i + 1] = a[i], b[i]
    elif channels == 3:
        for i in range(count):
            target[3 * i], target[3 * i + 1], target[3 * i + 2] = a[i], b[i], c[i]
    elif channels == 4:
        for i in range(count):
            target[4 * i], target[4 * i + 1], target[4 * i + 2], target[4 * i + 3] = a[i], b[i], c[i], d[i]
    else:
        interleave_many(target, channels, planes, channels, count)


cdef void interleave_apart(char* target, Py_ssize_t row_items, const char** planes, Py_ssize_t channels,
                           Py_ssize_t width, Py_ssize_t count) noexcept nogil:
    if width == 1:
        interleave_many(<word1*>target, row_items, planes, channels, count)
    elif width == 2:
        interleave_many(<word2*>target, row_items, planes, channels, count)
    elif width == 4:
        interleave_many(<word4*>target, row_items, planes, channels, count)
    else:
        interleave_many(<word8*>target, row_items, planes, channels, count)


cdef void interleave_many(word* target, Py_ssize_t row_items, const char** planes, Py_ssize_t channels,
                          Py_ssize_t count) noexcept nogil:
    """A square of channels at a time. One with too few spills into the next row, which is written after it."""
    cdef vector rows[LANE_BYTES]
    cdef Py_ssize_t width = sizeof(word), side = LANE_BYTES // width, block = VECTOR_BYTES // width
    cdef Py_ssize_t i, lane, first, done = 0
    while (count - done - block) * channels >= max(side - channels, 0):
        first = 0
        while first < channels:
            first = max(min(first, channels - side), 0)
            for i in range(side):
                rows[i] = load(planes[min(first + i, channels - 1)] + done * width)
            transpose_squares(target, rows)
            for lane in range(VECTOR_BYTES // LANE_BYTES):
                for i in range(side):
                    store_lane(target + (done + lane * side + i) * row_items + first, rows[i], lane)
            first += side
        done += block
    for i in range(channels):
        for lane in range(done, count):
            target[lane * row_items + i] = (<const word*>planes[i])[lane]


cdef void deinterleave(word* a, Py_ssize_t plane_step, const word* source, Py_ssize_t channels,
                       Py_ssize_t count) noexcept nogil:
    cdef word* b = <word*>(<char*>a + plane_step)
    cdef word* c = <word*>(<char*>b + plane_step)
    cdef word* d = <word*>(<char*>c + plane_step)
    cdef Py_ssize_t i
    if channels == 2:
        for i in range(count):
            a[i], b[i] = source[2 * i], source[2 * i + 1]
    elif channels == 3:
        for i in range(count):
            a[i], b[i], c[i] = source[3 * i], source[3 * i + 1], source[3 * i + 2]
    else:
        for i in range(count):
            a[i], b[i], c[i], d[i] = source[4 * i], source[4 * i + 1], source[4 * i + 2], source[4 * i + 3]
