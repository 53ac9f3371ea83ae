"""The inner loops of a product with packed weights, which keep a tile of the target in registers.

Sums of codes are exact, and sums of floats are added in the order of the depth, whatever the tile.
"""

from libc.string cimport memcpy

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport BFLOAT16, FLOAT16, FLOAT32, INT8, divide_up, item_size
from tinytensor._kernels.packed.layout cimport BLOCK, INT4, PAIR_BYTES, PANEL_COLUMNS, Header, is_quantized, wide_type
from tinytensor._kernels.simd.codes cimport HAS_DOTS, ZERO_CODE, add_bytes, add_dots, multiply_shorts, to_floats
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, HAS_HALF_VECTORS, REGISTERS
from tinytensor._kernels.simd.vectors cimport (
    clear, drop_negatives, floats, ints, multiply_add, read, read_as, read_some, splat, write, write_some,
)


cdef extern from * nogil:
    void prefetch "__builtin_prefetch"(const void* at, int for_writing, int locality)

cdef enum:
    LANES = VECTOR_BYTES // 4
    VECTORS = TILE_COLUMNS // LANES  # across a tile
    PANEL_VECTORS = PANEL_COLUMNS // LANES
    FEW_ROWS = REGISTERS // 8
    AHEAD = 1024  # bytes on in each panel, for a tile that waits for memory


cdef int zero_code() noexcept nogil:
    return ZERO_CODE


cdef bint reads_as_stored(int typenum, Py_ssize_t rows) noexcept nogil:
    return typenum == wide_type(typenum) or (rows <= tallest(typenum) and (typenum == INT4 or HAS_HALF_VECTORS))


cdef inline int tallest(int typenum) noexcept nogil:
    """How many rows of sums the registers have room for."""
    if typenum != wide_type(typenum) or REGISTERS <= 4 * VECTORS:
        return FEW_ROWS
    return TILE_ROWS if typenum == FLOAT32 or HAS_DOTS else 4


cdef void multiply_strip(const Strip* strip, int typenum) noexcept nogil:
    if typenum == INT8:
        by_tiles(strip, INT8)
    elif typenum == INT4:
        by_tiles(strip, INT4)
    elif HAS_HALF_VECTORS and typenum == BFLOAT16:
        by_tiles(strip, BFLOAT16)
    elif HAS_HALF_VECTORS and typenum == FLOAT16:
        by_tiles(strip, FLOAT16)
    else:
        by_tiles(strip, FLOAT32)


# Where a tile reads. The last row and the last panel stand in for any more.
ctypedef struct Places:
    const char* left[TILE_ROWS]
    const char* right[VECTORS]
    const char* ahead
    Py_ssize_t ahead_step


cdef inline void by_tiles(const Strip* strip, int typenum) noexcept nogil:
    cdef Py_ssize_t row = 0, ahead_step = 0
    if strip.rows > FEW_ROWS and strip.depth:
        ahead_step = min(divide_up(strip.ahead_bytes, divide_up(strip.rows, tallest(typenum)) * steps(strip, typenum)),
                         <Py_ssize_t>CACHE_LINE)
    while row < strip.rows:
        if tallest(typenum) > 4 and strip.rows - row > 4:
            row += tile(strip, typenum, row, TILE_ROWS, ahead_step)
        elif tallest(typenum) > 2 and strip.rows - row > 2:
            row += tile(strip, typenum, row, 4, ahead_step)
        elif strip.rows - row > 1:
            row += tile(strip, typenum, row, 2, ahead_step)
        else:
            row += tile(strip, typenum, row, 1, ahead_step)


cdef inline Py_ssize_t steps(const Strip* strip, int typenum) noexcept nogil:
    """Each takes 4 bytes of a row."""
    return strip.depth // 4 if is_quantized(typenum) else strip.depth


cdef inline int tile(const Strip* strip, int typenum, Py_ssize_t row, int rows, Py_ssize_t ahead_step) noexcept nogil:
    """Returns `rows`."""
    cdef floats totals[TILE_ROWS * VECTORS]
    cdef Places places
    cdef Py_ssize_t i, j, present = min(strip.rows - row, <Py_ssize_t>rows)
    cdef Py_ssize_t width = 4 if is_quantized(typenum) else item_size(typenum)
    for i in range(rows):
        places.left[i] = strip.left.data + (row + min(i, present - 1)) * strip.left.step
        for j in range(TILE_COLUMNS // PANEL_COLUMNS):
            prefetch(strip.target.data + (row + i) * strip.target.step + j * CACHE_LINE, 1, 3)
    for j in range(VECTORS):
        places.right[j] = strip.panels + j % PANEL_VECTORS * LANES * width
        if j >= PANEL_VECTORS:
            places.right[j] += min(j * LANES, strip.columns - 1) // PANEL_COLUMNS * strip.panel_bytes
    places.ahead = strip.ahead + row // tallest(typenum) * steps(strip, typenum) * ahead_step
    places.ahead_step = ahead_step
    if is_quantized(typenum):
        sum_codes(totals, &places, typenum, rows, strip.depth, strip.scales + row, present)
    else:
        sum_floats(totals, &places, typenum, rows, strip.depth)
    finish(strip, totals, row, present)
    return rows


cdef inline void look_ahead(Places* places, int typenum, int rows, Py_ssize_t at) noexcept nogil:
    """Many rows have the time to fetch the next strip's weights. A few only keep ahead of themselves."""
    cdef int j
    if rows > 2 and typenum == wide_type(typenum):
        prefetch(places.ahead, 0, 2)
        places.ahead += places.ahead_step
    else:
        for j in range(VECTORS // PANEL_VECTORS):
            prefetch(places.right[j * PANEL_VECTORS] + at + AHEAD, 0, 3)


cdef inline void sum_floats(floats* totals, Places* places, int typenum, int rows, Py_ssize_t depth) noexcept nogil:
    cdef floats sums[TILE_ROWS * VECTORS]
    cdef floats terms[VECTORS]
    cdef floats factor
    cdef Py_ssize_t i, j, k, step = PANEL_COLUMNS * item_size(typenum)
    for i in range(rows):
        for j in range(VECTORS):
            clear(&sums[i * VECTORS + j])
    for k in range(depth):
        for j in range(VECTORS):
            read_as(&terms[j], places.right[j] + k * step, typenum)
        look_ahead(places, typenum, rows, k * step)
        for i in range(rows):
            splat(&factor, places.left[i] + 4 * k)
            for j in range(VECTORS):
                multiply_add(&sums[i * VECTORS + j], &factor, &terms[j])
    for i in range(rows):
        for j in range(VECTORS):
            totals[i * VECTORS + j] = sums[i * VECTORS + j]


cdef inline void sum_codes(floats* totals, Places* places, int typenum, int rows, Py_ssize_t depth, const float* scales,
                           Py_ssize_t present) noexcept nogil:
    cdef ints sums[TILE_ROWS * VECTORS]
    cdef ints terms[VECTORS]
    cdef ints factor
    cdef floats column_scales, row_scale
    cdef Py_ssize_t i, j, k
    for j in range(VECTORS):
        read(&factor, places.right[j])
        for i in range(rows):
            sums[i * VECTORS + j] = factor * <unsigned int>-ZERO_CODE
    if typenum == INT4:
        for k in range(depth // BLOCK):
            add_block(sums, places, rows, k)
    else:
        for k in range(depth // 4):
            for j in range(VECTORS):
                read(&terms[j], places.right[j] + sizeof(Header) + k * CACHE_LINE)
            look_ahead(places, typenum, rows, k * CACHE_LINE)
            for i in range(rows):
                splat(&factor, places.left[i] + 4 * k)
                for j in range(VECTORS):
                    add_dots(&sums[i * VECTORS + j], factor, terms[j])
    for i in range(rows):
        splat(&row_scale, scales + min(i, present - 1))
        for j in range(VECTORS):
            read(&column_scales, places.right[j] + CACHE_LINE)
            totals[i * VECTORS + j] = to_floats(sums[i * VECTORS + j]) * column_scales * row_scale


cdef void finish(const Strip* strip, const floats* totals, Py_ssize_t row, Py_ssize_t rows) noexcept nogil:
    if strip.columns == TILE_COLUMNS:
        write_rows(strip, totals, row, rows, 4 * TILE_COLUMNS)
    else:
        write_rows(strip, totals, row, rows, 4 * strip.columns)


cdef inline void write_rows(const Strip* strip, const floats* totals, Py_ssize_t row, Py_ssize_t rows,
                            Py_ssize_t nbytes) noexcept nogil:
    cdef Epilogue epilogue = strip.epilogue
    cdef Rows target = strip.target
    cdef floats total, term
    cdef Py_ssize_t i, j, at
    for i in range(rows):
        for j in range(VECTORS):
            at, total = j * VECTOR_BYTES, totals[i * VECTORS + j]
            if at >= nbytes:
                break
            if epilogue.bias:
                read_some(&term, <const char*>epilogue.bias + at, nbytes - at)
                total += term
            if epilogue.addend.data:
                read_some(&term, epilogue.addend.data + (row + i) * epilogue.addend.step + at, nbytes - at)
                total += term
            if epilogue.rectifies:
                drop_negatives(&total)
            write_some(target.data + (row + i) * target.step + at, total, nbytes - at)


# 4 bits

# One block of 32 codes, for the columns of a vector.
ctypedef struct Nibbles:
    const char* lines
    ints step  # in both halves of a lane
    ints lowest  # in every byte


cdef inline Nibbles find_block(const char* panel, Py_ssize_t block) noexcept nogil:
    cdef Nibbles nibbles
    cdef ints both
    panel += sizeof(Header) + (block >> 1) * PAIR_BYTES
    read(&both, panel)
    both = both >> <unsigned int>(16 * (block & 1)) & 0xFFFFU
    both |= both << 16U
    nibbles.lines = panel + (1 + 4 * (block & 1)) * CACHE_LINE
    nibbles.step = both & 0x00FF00FFU
    nibbles.lowest = both & 0xFF00FF00U
    nibbles.lowest |= nibbles.lowest >> 8U
    return nibbles


cdef inline ints codes_of(const Nibbles* nibbles, int line, int half) noexcept nogil:
    """No product carries into the next byte."""
    cdef ints both
    read(&both, nibbles.lines + line * CACHE_LINE)
    return add_bytes(multiply_shorts(both >> <unsigned int>(4 * half) & 0x0F0F0F0FU, nibbles.step), nibbles.lowest)


cdef inline void add_block(ints* sums, Places* places, int rows, Py_ssize_t block) noexcept nogil:
    cdef Nibbles nibbles[VECTORS]
    cdef ints factor
    cdef int i, j, line, half
    for j in range(VECTORS):
        nibbles[j] = find_block(places.right[j], block)
    for line in range(4):
        look_ahead(places, INT4, rows, block * (PAIR_BYTES // 2) + line * (PAIR_BYTES // 8))
        for half in range(2):
            for i in range(rows):
                splat(&factor, places.left[i] + block * BLOCK + 16 * half + 4 * line)
                for j in range(VECTORS):
                    add_dots(&sums[i * VECTORS + j], factor, codes_of(&nibbles[j], line, half))


cdef void widen_panel(char* target, const char* panel, int typenum, Py_ssize_t depth) noexcept nogil:
    """Half types to float32, and 4 bits to 8."""
    cdef Nibbles nibbles
    cdef ints codes
    cdef Py_ssize_t block
    cdef int j, line
    if typenum != INT4:
        cast(target, FLOAT32, panel, typenum, depth * PANEL_COLUMNS)
        return
    memcpy(target, panel, sizeof(Header))
    target += sizeof(Header)
    for block in range(depth // BLOCK):
        for j in range(PANEL_VECTORS):
            nibbles = find_block(panel + j * VECTOR_BYTES, block)
            for line in range(8):
                codes = codes_of(&nibbles, line % 4, line // 4)
                write(target + (8 * block + line) * CACHE_LINE + j * VECTOR_BYTES, &codes)
