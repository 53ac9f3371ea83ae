"""The inner loops of a product, which keep a tile of the target in registers. Integers wrap.

Each adds up an element in an order that depends on the depth alone, and not on its place in a tile.
"""

from libc.string cimport memcpy, memset

from tinytensor._kernels.elements cimport BFLOAT16, FLOAT16, FLOAT32, FLOAT64, INT32, INT64, is_half_type, item_size
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, HAS_HALF_VECTORS, prefetch
from tinytensor._kernels.simd.vectors cimport (
    clear, doubles, floats, ints, lane_bytes, lanes, longs, multiply_add, read, read_as, read_some, reals, splat,
    sum_each, total_of, write_some,
)


cdef extern from * nogil:
    """
    #define tt_keep_apart(pointer) __asm__("" : "+r"(pointer))
    """
    # Otherwise gcc reckons each use of the pointer from another one, and runs out of registers for the differences.
    void keep_apart "tt_keep_apart"(const char* pointer)

cdef enum:
    HALF = TILE_ROWS // 2
    DOT_ROWS = REGISTERS // 8
    DOT_COLUMNS = 4
    AHEAD = 4 * PANEL_BYTES  # some rows on in a packed panel
    STREAMED_DEPTH = 16  # a right side that is read in place comes in strips of this many rows
    DOTS_AHEAD = 8192
    SUMS = 4  # of one dot product, which do not wait for each other


cdef void multiply_panels(const Block* block, int typenum) noexcept nogil:
    if typenum == FLOAT32:
        by_strips(<floats*>NULL, block)
    elif typenum == FLOAT64:
        by_strips(<doubles*>NULL, block)
    elif item_size(typenum) == 4:
        by_strips(<ints*>NULL, block)
    else:
        by_strips(<longs*>NULL, block)


cdef void by_strips(lanes* kind, const Block* block) noexcept nogil:
    cdef Py_ssize_t row = 0
    while row < block.rows:
        if is_float(kind) and block.rows - row > HALF:
            strip(kind, block, row, TILE_ROWS)
            row += TILE_ROWS
        elif is_float(kind) and block.rows - row == 1:
            strip(kind, block, row, 1)
            row += 1
        else:
            strip(kind, block, row, HALF)
            row += HALF


cdef inline bint is_float(lanes* _) noexcept nogil:
    """Integers are bound by multiplying, not by loading, so one height of tile will do for them."""
    if lanes is floats or lanes is doubles:
        return True
    else:
        return False


cdef inline void strip(lanes* kind, const Block* block, Py_ssize_t row, int rows) noexcept nogil:
    cdef Py_ssize_t nbytes = block.columns * lane_bytes(kind)
    cdef char* target = block.target.data + row * block.target.row_step
    cdef const char* right = block.right.data
    while nbytes >= PANEL_BYTES:
        tile(kind, block, target, right, row, rows, 3, VECTOR_BYTES)
        target, right, nbytes = target + PANEL_BYTES, right + block.panel_step, nbytes - PANEL_BYTES
    if nbytes >= 2 * VECTOR_BYTES:
        tile(kind, block, target, right, row, rows, 2, VECTOR_BYTES)
        target, right, nbytes = target + 2 * VECTOR_BYTES, right + 2 * VECTOR_BYTES, nbytes - 2 * VECTOR_BYTES
    elif nbytes >= VECTOR_BYTES:
        tile(kind, block, target, right, row, rows, 1, VECTOR_BYTES)
        target, right, nbytes = target + VECTOR_BYTES, right + VECTOR_BYTES, nbytes - VECTOR_BYTES
    if nbytes:
        tile(kind, block, target, right, row, rows, 1, nbytes & (VECTOR_BYTES - 1))


cdef inline Py_ssize_t distance_ahead(const Block* block) noexcept nogil:
    """Where to prefetch the right side: further along a packed panel or a few rows, or else in the next strip."""
    if block.right.row_step == PANEL_BYTES:
        return AHEAD
    return 2 * PANEL_BYTES if block.depth < STREAMED_DEPTH else STREAMED_DEPTH * block.right.row_step


cdef inline void tile(lanes* kind, const Block* block, char* target, const char* right, Py_ssize_t row, int rows,
                      int vectors, Py_ssize_t nbytes) noexcept nogil:
    """Weighted sums of the right side's rows. Each vector has `nbytes` in use.

    The two halves of a tile share their offsets, to spare registers. If rows are lacking, the halves overlap, and a
    half tile repeats its last row.
    """
    cdef lanes sums[3 * TILE_ROWS]
    cdef lanes terms[3]
    cdef lanes factor
    cdef Py_ssize_t offsets[HALF]
    cdef Py_ssize_t i, j, present = block.rows - row if rows == HALF else rows, remaining = block.depth
    cdef Py_ssize_t overlap = max(row + rows - block.rows, 0) if rows == TILE_ROWS else 0
    cdef Py_ssize_t target_step = block.target.row_step, row_step = block.left.row_step
    cdef Py_ssize_t left_step = block.left.column_step, right_step = block.right.row_step
    cdef const char* upper = block.left.data + row * row_step
    cdef const char* lower = upper + (HALF - overlap) * row_step
    cdef const char* upcoming = right + distance_ahead(block)
    cdef bint adds = block.adds, fetches_ahead = vectors == 3 or rows == 1
    for i in range(HALF):
        offsets[i] = min(i, present - 1) * row_step if i else 0
    for i in range(rows):
        for j in range(vectors):
            clear(&sums[3 * i + j])
            if vectors == 3 and i < present:
                prefetch(target + i * target_step + j * VECTOR_BYTES)
    while True:
        for j in range(vectors):
            read_some(&terms[j], right + j * VECTOR_BYTES, nbytes)
            if fetches_ahead and j * VECTOR_BYTES % CACHE_LINE == 0:
                prefetch(upcoming + j * VECTOR_BYTES)
        # A narrow tile uses its rows too briefly for the CPU to foresee the next ones, which may be far in memory.
        if vectors < 3 and rows == TILE_ROWS and remaining & (CACHE_LINE // lane_bytes(kind) - 1) == 0:
            fetch_column(lower + HALF * row_step, row_step)
        for i in range(rows):
            splat(&factor, (upper if i < HALF else lower) + offsets[i % HALF])
            for j in range(vectors):
                multiply_add(&sums[3 * i + j], &factor, &terms[j])
        upper, lower, right, upcoming = upper + left_step, lower + left_step, right + right_step, upcoming + right_step
        if rows == TILE_ROWS:
            keep_apart(upper)
            keep_apart(lower)
        if fetches_ahead:
            keep_apart(upcoming)
        remaining -= 1
        if remaining == 0:
            break
    for i in range(rows):
        if i < present and not HALF <= i < HALF + overlap:
            for j in range(vectors):
                deposit(target + j * VECTOR_BYTES, sums[3 * i + j], nbytes, adds)
            target += target_step


cdef inline void fetch_column(const char* at, Py_ssize_t row_step) noexcept nogil:
    for _ in range(TILE_ROWS):
        keep_apart(at)
        prefetch(at)
        at += row_step


cdef inline void deposit(char* target, lanes value, Py_ssize_t nbytes, bint adds) noexcept nogil:
    cdef lanes old
    if adds:
        read_some(&old, target, nbytes)
        value += old
    write_some(target, value, nbytes)


cdef void multiply_dots(const Block* block, int typenum, int right_type) noexcept nogil:
    if HAS_HALF_VECTORS and right_type == FLOAT16:
        by_columns(<floats*>NULL, block, FLOAT16)
    elif HAS_HALF_VECTORS and right_type == BFLOAT16:
        by_columns(<floats*>NULL, block, BFLOAT16)
    elif typenum == FLOAT32:
        by_columns(<floats*>NULL, block, FLOAT32)
    elif typenum == FLOAT64:
        by_columns(<doubles*>NULL, block, FLOAT64)
    elif item_size(typenum) == 4:
        by_columns(<ints*>NULL, block, INT32)
    else:
        by_columns(<longs*>NULL, block, INT64)


cdef inline void by_columns(lanes* kind, const Block* block, int stored) noexcept nogil:
    """A few columns meet every row before the next are read, so the right side is read from memory once."""
    cdef Py_ssize_t row, column = 0
    while column < block.columns:
        row = 0
        while row < block.rows:
            if is_float(kind) and block.rows - row > 1:
                dot_tile(kind, block, stored, row, column, DOT_ROWS)
                row += DOT_ROWS
            else:
                dot_tile(kind, block, stored, row, column, 1)
                row += 1
        column += DOT_COLUMNS


cdef inline void dot_tile(lanes* kind, const Block* block, int stored, Py_ssize_t row, Py_ssize_t column,
                          int rows) noexcept nogil:
    """Dot products. The last row and column stand in for any more."""
    cdef lanes sums[DOT_ROWS * DOT_COLUMNS]
    cdef lanes totals[2]
    cdef const char* left[DOT_ROWS]
    cdef const char* right[DOT_COLUMNS]
    cdef Py_ssize_t i, j, width = lane_bytes(kind), count = VECTOR_BYTES // width, at = 0
    cdef Py_ssize_t present = block.rows - row, columns = min(<Py_ssize_t>DOT_COLUMNS, block.columns - column)
    cdef Py_ssize_t ahead = DOT_COLUMNS * block.right.column_step
    ahead = 2048 if block.columns == 1 else 2 * ahead if ahead < DOTS_AHEAD else ahead
    cdef char* target = block.target.data + row * block.target.row_step + column * width
    for i in range(rows):
        left[i] = block.left.data + (row + min(i, present - 1)) * block.left.row_step
    for j in range(DOT_COLUMNS):
        right[j] = block.right.data + (column + min(j, columns - 1)) * block.right.column_step
        for i in range(rows):
            clear(&sums[DOT_COLUMNS * i + j])
    while at + count <= block.depth:
        for j in range(DOT_COLUMNS):
            prefetch(right[j] + at * item_size(stored) + ahead)
        dot_step(sums, left, right, stored, at, rows, count)
        at += count
    if at < block.depth:
        dot_step(sums, left, right, stored, at, rows, block.depth & (count - 1))
    for i in range(rows):
        if i < present:
            sum_each(totals, &sums[DOT_COLUMNS * i])
            deposit(target, totals[0], min(columns * width, <Py_ssize_t>VECTOR_BYTES), block.adds)
            if DOT_COLUMNS > count and columns > count:
                deposit(target + VECTOR_BYTES, totals[1], (columns - count) * width, block.adds)
            target += block.target.row_step


cdef inline void dot_step(lanes* sums, const char** left, const char** right, int stored, Py_ssize_t at, int rows,
                          Py_ssize_t count) noexcept nogil:
    cdef lanes factors[DOT_ROWS]
    cdef lanes term
    cdef Py_ssize_t i, j, width = lane_bytes(sums)
    for i in range(rows):
        read_some(&factors[i], left[i] + at * width, count * width)
    for j in range(DOT_COLUMNS):
        if not is_half_type(stored):
            read_some(&term, right[j] + at * width, count * width)
        elif lanes is floats:
            read_halves(&term, right[j] + at * 2, stored, count)
        for i in range(rows):
            multiply_add(&sums[DOT_COLUMNS * i + j], &factors[i], &term)


cdef inline void read_halves(floats* value, const char* at, int typenum, Py_ssize_t count) noexcept nogil:
    cdef char padded[VECTOR_BYTES]
    if 4 * count < VECTOR_BYTES:
        memset(padded, 0, sizeof(padded))
        at = <const char*>memcpy(padded, at, 2 * count)
    read_as(value, at, typenum)


cdef void multiply_one_dot(const Block* block, int typenum) noexcept nogil:
    cdef bint dense = block.left.column_step == block.right.row_step == item_size(typenum)
    cdef float* narrow = <float*>block.target.data
    cdef double* wide = <double*>block.target.data
    cdef double total
    if typenum == FLOAT32:
        total = dense_dot(<floats*>NULL, block) if dense else strided_dot(narrow, block)
        narrow[0] = <float>(total + narrow[0] if block.adds else total)
    else:
        total = dense_dot(<doubles*>NULL, block) if dense else strided_dot(wide, block)
        wide[0] = total + wide[0] if block.adds else total


cdef inline double dense_dot(reals* kind, const Block* block) noexcept nogil:
    cdef reals sums[SUMS]
    cdef reals factor, term
    cdef Py_ssize_t i, at = 0, nbytes = block.depth * lane_bytes(kind)
    for i in range(SUMS):
        clear(&sums[i])
    while at + SUMS * VECTOR_BYTES <= nbytes:
        for i in range(SUMS):
            read(&factor, block.left.data + at)
            read(&term, block.right.data + at)
            multiply_add(&sums[i], &factor, &term)
            at += VECTOR_BYTES
    while at < nbytes:
        read_some(&factor, block.left.data + at, nbytes - at)
        read_some(&term, block.right.data + at, nbytes - at)
        multiply_add(&sums[0], &factor, &term)
        at += VECTOR_BYTES
    return total_of((sums[0] + sums[1]) + (sums[2] + sums[3]))


cdef inline double strided_dot(floating* _, const Block* block) noexcept nogil:
    cdef floating[SUMS] sums
    cdef const char* left = block.left.data
    cdef const char* right = block.right.data
    cdef Py_ssize_t i, _round
    for i in range(SUMS):
        sums[i] = 0
    for _round in range(block.depth // SUMS):
        for i in range(SUMS):
            sums[i] += (<const floating*>left)[0] * (<const floating*>right)[0]
            left, right = left + block.left.column_step, right + block.right.row_step
    for _round in range(block.depth % SUMS):
        sums[0] += (<const floating*>left)[0] * (<const floating*>right)[0]
        left, right = left + block.left.column_step, right + block.right.row_step
    return (sums[0] + sums[1]) + (sums[2] + sums[3])
