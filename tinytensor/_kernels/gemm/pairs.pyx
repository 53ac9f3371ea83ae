"""The microkernel for CPUs that multiply bfloat16 as it is, two steps of the depth at a time: AMX and AVX-512 BF16.

Each line of a panel has such a pair for each of 16 columns. Zeros pad the columns, and the depth to a multiple of 32.
The sums are float32. The instructions take subnormal numbers for 0, in the factors and in the sums.
"""

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memcpy, memset

from tinytensor._kernels.copy.transpose cimport transpose
from tinytensor._kernels.gemm.microkernels cimport part_of
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, Line, load_bfloats, vector
from tinytensor._kernels.simd.vectors cimport clear, floats, ints, read, read_some, splat, write, write_some


cdef extern from "tinytensor/_kernels/simd/bfloats.h" nogil:
    enum:
        HAS_PAIRS "TT_HAS_PAIRS"
        HAS_TILES "TT_HAS_TILES"

    floats add_pairs "tt_add_pairs"(floats sums, ints left, ints right)  # the two products of each lane

    # AMX has eight registers of up to 16 lines, which these name by a literal number.
    void configure_tiles "tt_configure_tiles"(const void* configuration)
    void release_tiles "tt_release_tiles"()
    void clear_tile "tt_clear_tile"(int tile)
    void load_tile "tt_load_tile"(int tile, const void* at, Py_ssize_t step)
    void store_tile "tt_store_tile"(int tile, void* at, Py_ssize_t step)
    void multiply_tiles "tt_multiply_tiles"(int sums, int left, int right)

cdef enum:
    LINES = 16  # of a register of AMX, and of a panel for one step
    VECTOR_ROWS = 8  # that go together without AMX

# What LDTILECFG reads. A register of no lines must not be used.
ctypedef struct Configuration:
    uint8_t palette
    uint8_t reserved[15]
    uint16_t line_bytes[16]
    uint8_t lines[16]

# Up to 32 rows times two panels.
ctypedef struct Tile:
    Line sums[PAIRS_SIDE][2]
    Line last_step[PAIRS_SIDE]  # the ends of the rows, padded with zeros, if the depth needs that
    Matrix left
    const char* panels[2]
    Py_ssize_t rows
    Py_ssize_t depth


cdef bint multiplies_pairs() noexcept nogil:
    return HAS_PAIRS


cdef void pack_pairs(char* panels, Matrix right, Py_ssize_t depth, Py_ssize_t columns) noexcept nogil:
    cdef Py_ssize_t j, k, count, done, lines = depth // 2, nbytes = pairs_panel_bytes(depth)
    cdef ints even, odd
    while columns > 0:
        count, done = min(columns, <Py_ssize_t>PAIRS_COLUMNS), 2 * lines
        if count < PAIRS_COLUMNS:
            memset(panels, 0, lines * CACHE_LINE)
        memset(panels + lines * CACHE_LINE, 0, nbytes - lines * CACHE_LINE)
        if right.row_step == 2 and lines > 0:  # each pair is a word already
            transpose(panels, CACHE_LINE, right.data, right.column_step, 4, count, lines)
        elif right.column_step == 2 and count == PAIRS_COLUMNS:
            for k in range(lines):
                (<vector*>&even)[0] = load_bfloats(part_of(right, 2 * k, 0).data)
                (<vector*>&odd)[0] = load_bfloats(part_of(right, 2 * k + 1, 0).data)
                odd |= even >> 16U
                write(panels + k * CACHE_LINE, &odd)
        else:
            done = 0
        for k in range(done, depth):
            for j in range(count):
                memcpy(panels + k // 2 * CACHE_LINE + 4 * j + k % 2 * 2, part_of(right, k, j).data, 2)
        panels, right, columns = panels + nbytes, part_of(right, 0, count), columns - count


cdef void multiply_pairs(const Block* block) noexcept nogil:
    cdef Tile tile
    cdef Py_ssize_t i, column, row = 0, rest = block.depth % PAIRS_SIDE
    tile.depth = block.depth
    while row < block.rows:
        tile.left, tile.rows = part_of(block.left, row, 0), min(block.rows - row, <Py_ssize_t>PAIRS_SIDE)
        if rest:
            memset(tile.last_step, 0, sizeof(tile.last_step))
            for i in range(tile.rows):
                memcpy(&tile.last_step[i], part_of(tile.left, i, block.depth - rest).data, 2 * rest)
        if HAS_TILES and (row == 0 or tile.rows < PAIRS_SIDE):
            configure_for(tile.rows)
        column = 0
        while column < block.columns:
            tile.panels[0] = tile.panels[1] = block.right.data + column // PAIRS_COLUMNS * block.panel_step
            if block.columns - column > PAIRS_COLUMNS:  # or else the first stands in for it
                tile.panels[1] += block.panel_step
            if HAS_TILES:
                sum_in_tiles(&tile)
            else:
                sum_in_vectors(&tile)
            deposit(&tile, part_of(block.target, row, column), 4 * (block.columns - column), block.adds)
            column += PAIRS_SIDE
        row += PAIRS_SIDE
    if HAS_TILES:  # or the system would go on saving them
        release_tiles()


cdef inline Matrix left_at(const Tile* tile, Py_ssize_t start) noexcept nogil:
    if start + PAIRS_SIDE > tile.depth:
        return Matrix(<char*>tile.last_step, CACHE_LINE, 2)
    return part_of(tile.left, 0, start)


cdef inline void configure_for(Py_ssize_t rows) noexcept nogil:
    """Registers 0 and 1 are the upper sums, 2 and 3 the lower, 4 and 5 their left sides, and 6 and 7 the panels."""
    cdef uint8_t upper = <uint8_t>min(rows, <Py_ssize_t>LINES), lower = <uint8_t>(rows - upper)
    cdef uint8_t[8] lines = [upper, upper, lower, lower, upper, lower, LINES, LINES]
    cdef Configuration configuration
    cdef int i
    memset(&configuration, 0, sizeof(configuration))
    configuration.palette = 1
    for i in range(8):
        configuration.lines[i], configuration.line_bytes[i] = lines[i], CACHE_LINE if lines[i] else 0
    configure_tiles(&configuration)


cdef inline void sum_in_tiles(Tile* tile) noexcept nogil:
    cdef bint has_lower = tile.rows > LINES
    cdef Py_ssize_t start = 0
    cdef Matrix left
    clear_tile(0)
    clear_tile(1)
    if has_lower:
        clear_tile(2)
        clear_tile(3)
    while start < tile.depth:
        left = left_at(tile, start)
        load_tile(4, left.data, left.row_step)
        load_tile(6, tile.panels[0] + start // 2 * CACHE_LINE, CACHE_LINE)
        multiply_tiles(0, 4, 6)
        load_tile(7, tile.panels[1] + start // 2 * CACHE_LINE, CACHE_LINE)
        multiply_tiles(1, 4, 7)
        if has_lower:
            load_tile(5, part_of(left, LINES, 0).data, left.row_step)
            multiply_tiles(2, 5, 6)
            multiply_tiles(3, 5, 7)
        start += PAIRS_SIDE
    store_tile(0, &tile.sums[0][0], 2 * CACHE_LINE)
    store_tile(1, &tile.sums[0][1], 2 * CACHE_LINE)
    if has_lower:
        store_tile(2, &tile.sums[LINES][0], 2 * CACHE_LINE)
        store_tile(3, &tile.sums[LINES][1], 2 * CACHE_LINE)


cdef inline void sum_in_vectors(Tile* tile) noexcept nogil:
    """The last row stands in for any more."""
    cdef floats sums[VECTOR_ROWS][2]
    cdef const char* rows[VECTOR_ROWS]
    cdef ints terms[2]
    cdef ints factor
    cdef Py_ssize_t i, j, k, start, first = 0
    while first < tile.rows:
        for i in range(VECTOR_ROWS):
            for j in range(2):
                clear(&sums[i][j])
        start = 0
        while start < tile.depth:
            for i in range(VECTOR_ROWS):
                rows[i] = part_of(left_at(tile, start), min(first + i, tile.rows - 1), 0).data
            for k in range(LINES):
                for j in range(2):
                    read(&terms[j], tile.panels[j] + (start // 2 + k) * CACHE_LINE)
                for i in range(VECTOR_ROWS):
                    splat_pair(&factor, rows[i] + 4 * k)
                    for j in range(2):
                        sums[i][j] = add_pairs(sums[i][j], factor, terms[j])
            start += PAIRS_SIDE
        for i in range(VECTOR_ROWS):
            for j in range(2):
                write(&tile.sums[first + i][j], &sums[i][j])
        first += VECTOR_ROWS


cdef inline void splat_pair(ints* copies, const char* at) noexcept nogil:
    """It need not be aligned."""
    cdef unsigned int pair = 0
    memcpy(&pair, at, 4)
    splat(copies, &pair)


cdef inline void deposit(const Tile* tile, Matrix target, Py_ssize_t nbytes, bint adds) noexcept nogil:
    """`nbytes` of each row are left in the target."""
    cdef floats total, old
    cdef Py_ssize_t i, j
    cdef char* at
    for i in range(tile.rows):
        for j in range(2 if nbytes > CACHE_LINE else 1):
            at = part_of(target, i, j * PAIRS_COLUMNS).data
            read(&total, &tile.sums[i][j])
            if adds:
                read_some(&old, at, nbytes - j * CACHE_LINE)
                total += old
            write_some(at, total, nbytes - j * CACHE_LINE)
