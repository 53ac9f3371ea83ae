"""The inner loops of a product with packed weights, which keep a tile of the target in registers.

Sums of codes are exact, and sums of floats are added in the order of the depth, whatever the tile.
"""

from libc.string cimport memcpy

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport BFLOAT16, FLOAT16, FLOAT32, INT8, divide_up, is_half_type
from tinytensor._kernels.packed.layout cimport BLOCK, INT4, PAIR_BYTES, PANEL_COLUMNS, Header, is_quantized, wide_type
from tinytensor._kernels.simd.codes cimport (
    HAS_DOTS, HAS_PAIRS, ZERO_CODE, add_byte_pairs, add_bytes, add_dots, add_short_pairs, add_small_dots,
    multiply_shorts, odd_bytes, to_floats,
)
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, HAS_HALF_VECTORS, REGISTERS, stack_buffer
from tinytensor._kernels.simd.vectors cimport (
    clear, filled, floats, ints, read, read_as, read_some, splat, times_plus, write, write_some,
)


cdef extern from * nogil:
    """
    /* It keeps gcc from making a counter of each address that follows from this one, and running out of registers. */
    static inline const char *tt_opaque(const char *at) { __asm__("" : "+r"(at)); return at; }
    /* Left to choose among the forms of this instruction, gcc moves the sums about, and spills one. */
    #if defined(__x86_64__) && defined(__FMA__)
    #define tt_add_product(sum, a, b) __asm__("vfmadd231ps %2, %1, %0" : "+v"(*(sum)) : "v"(*(a)), "v"(*(b)))
    #else
    #define tt_add_product tt_multiply_add
    #endif
    """
    void add_product "tt_add_product"(floats* sum, const floats* a, const floats* b)
    const char* opaque "tt_opaque"(const char* at)
    void prefetch "__builtin_prefetch"(const void* at, int for_writing, int locality)

cdef enum:
    LANES = VECTOR_BYTES // 4
    VECTORS = TILE_COLUMNS // LANES  # across a tile
    PANEL_VECTORS = PANEL_COLUMNS // LANES
    STRETCH = 24 * 1024 // (4 * TILE_COLUMNS)  # steps of a strip of floats that fit the first cache
    AHEAD = 4096  # bytes of the weights, for a tile that waits for memory
    SMALL_PAIRS = INT4 + 1  # INT8 whose pairs are small, on a CPU where that saves an instruction

ctypedef fused sums_of:
    floats
    ints

# The first three are constants wherever this is inlined, so its loops unroll and it lives in registers.
ctypedef struct Tile:
    int typenum
    int rows
    int vectors
    Py_ssize_t steps  # each takes 4 bytes of a row
    Py_ssize_t first  # of all the steps
    Py_ssize_t all_steps
    floats* carried  # each row's sums so far, or NULL if one pass takes all the steps
    Rows left
    Py_ssize_t block_sums
    const char* panels[VECTORS]
    Rows target  # the rest is for prefetching
    Rows addend
    const char* ahead
    Py_ssize_t ahead_pitch  # memory serves several streams faster than one
    Py_ssize_t ahead_step


cdef int multiplied_as(const Packed* weights) noexcept nogil:
    return SMALL_PAIRS if HAS_PAIRS and weights.has_small_pairs else weights.typenum


cdef int zero_code(const Packed* weights) noexcept nogil:
    return zero_for(multiplied_as(weights))


cdef inline int zero_for(int typenum) noexcept nogil:
    return 128 if typenum == SMALL_PAIRS else ZERO_CODE


cdef inline bint has_codes(int typenum) noexcept nogil:
    return is_quantized(typenum) or typenum == SMALL_PAIRS


cdef bint takes_block_sums(int typenum) noexcept nogil:
    return HAS_PAIRS and typenum == INT4


cdef bint reads_as_stored(int typenum, Py_ssize_t rows) noexcept nogil:
    """Widening in registers is repeated for each tile, but overlaps the wait for memory."""
    if typenum == INT4:
        return HAS_PAIRS or rows <= tallest(INT4)
    return typenum == wide_type(typenum) or (HAS_HALF_VECTORS and rows <= 3 * tallest(typenum))


cdef inline int tallest(int typenum) noexcept nogil:
    """How many rows of sums the registers have room for."""
    if HAS_PAIRS and has_codes(typenum):
        return 4
    if typenum == INT4 or REGISTERS <= 4 * VECTORS:
        return REGISTERS // 8
    return TILE_ROWS if typenum != INT8 or HAS_DOTS else 4


cdef void multiply_strip(const Strip* strip, int typenum) noexcept nogil:
    if typenum == INT8:
        by_width(strip, INT8)
    elif HAS_PAIRS and typenum == SMALL_PAIRS:
        by_width(strip, SMALL_PAIRS)
    elif typenum == INT4:
        by_width(strip, INT4)
    elif HAS_HALF_VECTORS and typenum == BFLOAT16:
        by_width(strip, BFLOAT16)
    elif HAS_HALF_VECTORS and typenum == FLOAT16:
        by_width(strip, FLOAT16)
    else:
        by_width(strip, FLOAT32)


cdef inline void by_width(const Strip* strip, int typenum) noexcept nogil:
    if VECTORS > PANEL_VECTORS and 2 * strip.columns <= TILE_COLUMNS:
        by_height(strip, typenum, VECTORS // 2)
    else:
        by_height(strip, typenum, VECTORS)


cdef inline void by_height(const Strip* strip, int typenum, int vectors) noexcept nogil:
    cdef Py_ssize_t i, panels = vectors // PANEL_VECTORS, tiles = divide_up(strip.rows, tallest(typenum))
    cdef Tile t
    t.typenum, t.vectors, t.steps = typenum, vectors, strip.depth // 4 if has_codes(typenum) else strip.depth
    for i in range(panels):  # the last stands in for any more
        t.panels[i] = strip.panels + min(i, (strip.columns - 1) // PANEL_COLUMNS) * strip.panel_bytes
    t.ahead, t.ahead_pitch, t.ahead_step = strip.ahead, strip.ahead_pitch, 0
    if HAS_PAIRS and typenum == INT4:
        t.block_sums = strip.block_sums
    if tiles > 1:
        t.ahead_step = divide_up(strip.ahead_bytes, tiles * max(t.steps // 4, 1))
    # A few tiles go through the depth together, so that only the first waits for the second cache.
    t.first, t.all_steps, t.carried = 0, t.steps, NULL
    if typenum == FLOAT32 and tiles > 1 and strip.rows <= FEW_ROWS:
        t.carried = <floats*>stack_buffer(strip.rows * 4 * TILE_COLUMNS)
    while True:
        t.steps = min(t.all_steps - t.first, <Py_ssize_t>STRETCH) if t.carried else t.all_steps
        multiply_tiles(strip, &t, typenum)
        t.first += t.steps
        if typenum != FLOAT32 or t.first == t.all_steps:
            return
        for i in range(panels):
            t.panels[i] += t.steps * 4 * PANEL_COLUMNS


cdef inline void multiply_tiles(const Strip* strip, Tile* t, int typenum) noexcept nogil:
    cdef Py_ssize_t row = 0
    while row < strip.rows:
        if tallest(typenum) == TILE_ROWS and strip.rows - row >= TILE_ROWS and strip.rows - row != 4 + 4:
            row += multiply_tile(strip, t, row, TILE_ROWS)
        elif tallest(typenum) >= 4 and strip.rows - row >= 4:
            row += multiply_tile(strip, t, row, 4)
        elif strip.rows - row >= 2:
            row += multiply_tile(strip, t, row, 2)
        else:
            row += multiply_tile(strip, t, row, 1)


cdef inline int multiply_tile(const Strip* strip, Tile* t, Py_ssize_t row, int rows) noexcept nogil:
    """Returns `rows`."""
    cdef floats own[TILE_ROWS * VECTORS]
    cdef floats* totals = t.carried + row * VECTORS if t.carried else &own[0]
    t.rows = rows
    t.left.data, t.left.step = strip.left.data + row * strip.left.step + 4 * t.first, strip.left.step
    t.target.data, t.target.step = strip.target.data + row * strip.target.step, strip.target.step
    t.addend = strip.epilogue.addend if strip.epilogue.addend.data else strip.target
    t.addend.data += row * t.addend.step
    if has_codes(t.typenum):
        sum_codes(totals, t, strip.scales + row)
    else:
        sum_floats(totals, t)
    if t.first + t.steps == t.all_steps:
        finish(strip, totals, row, rows)
    return rows


cdef inline Py_ssize_t lane_width(const Tile* t) noexcept nogil:
    return 2 if is_half_type(t.typenum) else 4


cdef inline const char* vector_of(const Tile* t, int vector) noexcept nogil:
    """Where its columns start, in a panel of codes."""
    return t.panels[vector // PANEL_VECTORS] + vector % PANEL_VECTORS * VECTOR_BYTES


cdef inline void sum_floats(floats* totals, Tile* t) noexcept nogil:
    cdef floats sums[TILE_ROWS * VECTORS]
    cdef int i, j
    for i in range(t.rows):
        for j in range(t.vectors):
            if t.first:
                sums[i * VECTORS + j] = totals[i * VECTORS + j]
            else:
                clear(&sums[i * VECTORS + j])
    add_steps(sums, t, 0)
    for i in range(t.rows):
        for j in range(t.vectors):
            totals[i * VECTORS + j] = sums[i * VECTORS + j]


cdef inline void sum_codes(floats* totals, Tile* t, const float* scales) noexcept nogil:
    cdef ints sums[TILE_ROWS * VECTORS]
    cdef ints column_sums
    cdef floats column_scales, row_scale
    cdef Py_ssize_t i, j, block
    for i in range(t.rows):  # the header's sums undo what the code for zero will add
        for j in range(t.vectors):
            read(&column_sums, vector_of(t, j))
            sums[i * VECTORS + j] = column_sums * <unsigned int>-zero_for(t.typenum)
    if t.typenum == INT4:
        for block in range(4 * t.steps // BLOCK):
            fetch_block(t, block)
            if HAS_PAIRS:
                add_block_by_pairs(sums, t, block)
            else:
                add_block(sums, t, block)
        if HAS_PAIRS:
            for block in range(2 * t.steps // BLOCK):
                add_lowest(sums, t, block)
    else:
        add_steps(sums, t, sizeof(Header))
    for i in range(t.rows):
        splat(&row_scale, scales + i)
        for j in range(t.vectors):
            read(&column_scales, vector_of(t, j) + sizeof(Header) // 2)
            totals[i * VECTORS + j] = to_floats(sums[i * VECTORS + j]) * column_scales * row_scale


cdef inline void add_steps(sums_of* sums, Tile* t, Py_ssize_t header_bytes) noexcept nogil:
    """Four at a time, since the CPU could not keep up with as many counters and prefetches for each."""
    cdef const char* left[TILE_ROWS]
    cdef const char* right[VECTORS]
    cdef Py_ssize_t i, run, distance, step = PANEL_COLUMNS * lane_width(t), panels = t.vectors // PANEL_VECTORS
    for i in range(t.rows):
        left[i] = t.left.data + i * t.left.step
    for i in range(panels):
        right[i] = t.panels[i] + header_bytes
    for run in range(t.steps // 4):
        if t.rows > 2:
            fetch_for_later(t, run)
        else:  # it waits for memory. After each panel's end comes its counterpart in the next strip
            distance = AHEAD // panels
            if (t.all_steps - t.first - 4 * run) * step < distance:
                distance += (panels - 1) * t.ahead_pitch
            for i in range(panels * lane_width(t)):
                prefetch(right[i % panels] + distance + i // panels * CACHE_LINE, 0, 3)
        add_step(sums, t, left, right, 0)
        add_step(sums, t, left, right, 1)
        add_step(sums, t, left, right, 2)
        add_step(sums, t, left, right, 3)
        for i in range(t.rows):
            left[i] = opaque(left[i] + 16)
        for i in range(panels):
            right[i] = opaque(right[i] + 4 * step)
    if sums_of is floats:  # codes are padded
        for i in range(t.steps & 3):
            add_step(sums, t, left, right, i)


cdef inline void add_step(sums_of* sums, const Tile* t, const char** left, const char** right,
                          Py_ssize_t step) noexcept nogil:
    cdef sums_of terms[VECTORS]
    cdef sums_of factor
    cdef Py_ssize_t i, j, place
    for j in range(t.vectors):
        place = step * PANEL_COLUMNS + j % PANEL_VECTORS * LANES
        read_as(<floats*>&terms[j], right[j // PANEL_VECTORS] + place * lane_width(t), t.typenum)
    for i in range(t.rows):
        splat(&factor, left[i] + 4 * step)
        for j in range(t.vectors):
            if sums_of is floats:
                add_product(&sums[i * VECTORS + j], &factor, &terms[j])
            elif t.typenum == SMALL_PAIRS:
                add_small_dots(&sums[i * VECTORS + j], factor, terms[j])
            else:
                add_dots(&sums[i * VECTORS + j], factor, terms[j])


cdef inline void fetch_for_later(Tile* t, Py_ssize_t run) noexcept nogil:
    """Many rows have the time to fetch the next strip, and their target. All of that at once would stall them."""
    cdef int j
    for j in range(t.vectors // PANEL_VECTORS):
        prefetch(t.ahead + j * t.ahead_pitch, 0, 2)
        if t.ahead_step > CACHE_LINE:
            prefetch(t.ahead + j * t.ahead_pitch + CACHE_LINE, 0, 2)
    t.ahead = opaque(t.ahead + t.ahead_step)
    if run < t.rows:
        for j in range(t.vectors // PANEL_VECTORS):
            prefetch(t.target.data + j * CACHE_LINE, 1, 3)
            prefetch(t.addend.data + j * CACHE_LINE, 0, 3)
        t.target.data = <char*>opaque(t.target.data + t.target.step)
        t.addend.data = <char*>opaque(t.addend.data + t.addend.step)


cdef void finish(const Strip* strip, const floats* totals, Py_ssize_t row, Py_ssize_t rows) noexcept nogil:
    if strip.columns == TILE_COLUMNS:
        write_rows(strip, totals, row, rows, 4 * TILE_COLUMNS)
    elif strip.columns == 2 * LANES < TILE_COLUMNS:
        write_rows(strip, totals, row, rows, 2 * VECTOR_BYTES)
    elif strip.columns == LANES:
        write_rows(strip, totals, row, rows, VECTOR_BYTES)
    else:
        write_rows(strip, totals, row, rows, 4 * strip.columns)


cdef inline void write_rows(const Strip* strip, const floats* totals, Py_ssize_t row, Py_ssize_t rows,
                            Py_ssize_t nbytes) noexcept nogil:
    cdef Epilogue epilogue = strip.epilogue
    cdef Rows target = strip.target
    cdef floats factors[VECTORS]
    cdef floats biases[VECTORS]
    cdef floats total, term
    cdef floats low = filled(totals, epilogue.bounds[0] if epilogue.bounds else 0)
    cdef floats high = filled(totals, epilogue.bounds[1] if epilogue.bounds else 0)
    cdef Py_ssize_t i, j, at
    for j in range(VECTORS):
        at, factors[j], biases[j] = j * VECTOR_BYTES, filled(totals, 1), filled(totals, -0.0)
        if epilogue.factors and at < nbytes:
            read_some(&factors[j], <const char*>epilogue.factors + at, nbytes - at)
        if epilogue.bias and at < nbytes:
            read_some(&biases[j], <const char*>epilogue.bias + at, nbytes - at)
    for i in range(rows):
        for j in range(VECTORS):
            at, total = j * VECTOR_BYTES, times_plus(totals[i * VECTORS + j], factors[j], biases[j])
            if at >= nbytes:
                break
            if epilogue.addend.data:
                read_some(&term, epilogue.addend.data + (row + i) * epilogue.addend.step + at, nbytes - at)
                total += term
            if epilogue.bounds:
                total = clamped(total, low, high)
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


cdef inline ints nibbles_of(const Nibbles* nibbles, int line, int half) noexcept nogil:
    cdef ints both
    read(&both, nibbles.lines + line * CACHE_LINE)
    return both >> <unsigned int>(4 * half) & 0x0F0F0F0FU


cdef inline ints codes_of(const Nibbles* nibbles, int line, int half) noexcept nogil:
    """No product carries into the next byte."""
    return add_bytes(multiply_shorts(nibbles_of(nibbles, line, half), nibbles.step), nibbles.lowest)


cdef inline void fetch_block(Tile* t, Py_ssize_t block) noexcept nogil:
    cdef int i, panels = t.vectors // PANEL_VECTORS
    cdef Py_ssize_t ahead = block * (PAIR_BYTES // 2) + AHEAD // panels
    if HAS_PAIRS and t.rows > 2:
        fetch_for_later(t, 2 * block)
        fetch_for_later(t, 2 * block + 1)
    else:
        for i in range(5 * panels):
            prefetch(t.panels[i % panels] + ahead + i // panels * CACHE_LINE, 0, 3)


cdef inline void add_block(ints* sums, Tile* t, Py_ssize_t block) noexcept nogil:
    cdef Nibbles nibbles[VECTORS]
    cdef ints factor
    cdef int i, j, line, half
    for j in range(t.vectors):
        nibbles[j] = find_block(vector_of(t, j), block)
    for line in range(4):
        for half in range(2):
            for i in range(t.rows):
                splat(&factor, t.left.data + i * t.left.step + block * BLOCK + 16 * half + 4 * line)
                for j in range(t.vectors):
                    add_dots(&sums[i * VECTORS + j], factor, codes_of(&nibbles[j], line, half))


cdef inline void add_block_by_pairs(ints* sums, Tile* t, Py_ssize_t block) noexcept nogil:
    """In fewer instructions: the sums of a block's nibbles fit in 16 bits, and are multiplied by its step once."""
    cdef Nibbles nibbles[VECTORS]
    cdef ints shorts[TILE_ROWS * VECTORS]
    cdef ints factor
    cdef int i, j, line, half
    for j in range(t.vectors):
        nibbles[j] = find_block(vector_of(t, j), block)
        for i in range(t.rows):
            clear(&shorts[i * VECTORS + j])
    for line in range(4):
        for half in range(2):
            for i in range(t.rows):
                splat(&factor, t.left.data + i * t.left.step + block * BLOCK + 16 * half + 4 * line)
                for j in range(t.vectors):
                    add_byte_pairs(&shorts[i * VECTORS + j], nibbles_of(&nibbles[j], line, half), factor)
    for i in range(t.rows):
        for j in range(t.vectors):
            add_short_pairs(&sums[i * VECTORS + j], shorts[i * VECTORS + j], nibbles[j].step)


cdef inline void add_lowest(ints* sums, const Tile* t, Py_ssize_t pair) noexcept nogil:
    """What that leaves out, for two blocks: each one's lowest code times the sum of the left side's."""
    cdef ints grids, block_sums
    cdef int i, j
    for i in range(t.rows):
        splat(&block_sums, t.left.data + i * t.left.step + t.block_sums + 4 * pair)
        for j in range(t.vectors):
            read(&grids, vector_of(t, j) + sizeof(Header) + pair * PAIR_BYTES)
            add_short_pairs(&sums[i * VECTORS + j], block_sums, odd_bytes(grids))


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
