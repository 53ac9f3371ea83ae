"""Cut an iterator into tiles, and visit them in order or share them among threads."""

from tinytensor._kernels.elements cimport divide_up, magnitude
from tinytensor._kernels.parallel.iterator cimport MAX_OPERANDS, Cursor, advance, pad_axes, positions, seek
from tinytensor._kernels.parallel.pool cimport interrupted, parallel_for
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE


# gcc drops a call of a function that only prefetches, so it must be inlined.
cdef extern from "tinytensor/_kernels/simd/inlining.h" nogil:
    void prefetch "__builtin_prefetch"(const void* at, int for_writing, int locality)

cdef enum:
    SQUARISH_SIDE = 64
    LOW_SIDE = 16  # with several operands that go row by row, the CPU's prefetcher can follow no more
    FEW_TILES = 32
    UNCACHED_ITEMS = 1 << 19  # so many are seldom in the second cache
    TILES_PER_CHECK = 256  # for an interrupt
    SHORT_RUN_BYTES = 1024
    ENOUGH_BANDS = 4
    ROUND_WIDTH = 64  # items, so that a tile is whole vectors and cache lines

ctypedef struct Tiling:
    StridedIter* it
    TileWork work
    void* context
    Py_ssize_t tile[2]
    Py_ssize_t tiles[2]
    bint fetches  # each tile, before it is worked on


cdef bint lift_densest(StridedIter* it, int operand) noexcept nogil:
    """If an operand is denser along some axis than along axis 0, make that axis 1 and return True."""
    cdef int i, densest = 0
    for i in range(1, it.rank):
        if 0 < magnitude(it.axes[i].step[operand]) < magnitude(it.axes[densest].step[operand]):
            densest = i
    for i in range(densest, 1, -1):
        it.axes[i], it.axes[i - 1] = it.axes[i - 1], it.axes[i]
    return densest > 0


cdef int count_row_wise(const StridedIter* it) noexcept nogil:
    """How many operands have a run of their own in each row of a tile."""
    cdef int operand, count = 0
    for operand in range(it.operands):
        count += 0 < magnitude(it.axes[0].step[operand]) < magnitude(it.axes[1].step[operand])
    return count


cdef void walk_tiles(StridedIter* it, Py_ssize_t most_items, bint squarish, bint threaded, TileWork work,
                     void* context) noexcept nogil:
    """The iterator must have an element. Tiles are as wide as can be, unless `squarish`, for a transposition."""
    cdef Tiling tiling
    pad_axes(it, 2)
    cdef Py_ssize_t width, across = it.axes[0].size, down = it.axes[1].size
    # With few tiles, lower ones are shared out more evenly.
    cdef Py_ssize_t side = SQUARISH_SIDE // 2 if across * down < FEW_TILES * most_items else SQUARISH_SIDE
    if across * down >= UNCACHED_ITEMS and count_row_wise(it) > 1:
        side = LOW_SIDE
    if across * down <= most_items:
        if it.rank == 2:
            work(context, it.data, &it.axes[0], &it.axes[1])
            return
        tiling.tile[0], tiling.tile[1] = across, down
        tiling.tiles[0] = tiling.tiles[1] = 1
    else:
        width = min(across, max(1, most_items // min(down, side)) if squarish else most_items)
        if ROUND_WIDTH < width < across:
            width -= width % ROUND_WIDTH
        tiling.tile[0], tiling.tile[1] = width, min(down, most_items // width)
        tiling.tiles[0], tiling.tiles[1] = divide_up(across, width), divide_up(down, tiling.tile[1])
    tiling.it, tiling.work, tiling.context = it, work, context
    cdef Py_ssize_t tiles = tiling.tiles[0] * tiling.tiles[1] * positions(it, 2)
    tiling.fetches = squarish and positions(it, 0) >= UNCACHED_ITEMS
    if threaded and squarish and tiles >= ENOUGH_BANDS * tiling.tiles[0]:
        parallel_for(visit_bands, &tiling, tiles // tiling.tiles[0])
    elif threaded:
        parallel_for(visit, &tiling, tiles)
    else:
        visit(&tiling, 0, tiles)


cdef inline void fetch_tile(const char* data, int operand, const Axis* runs, const Axis* rows) noexcept nogil:
    """The CPU does not foresee the short runs of a squarish tile. Asked for together, they arrive together."""
    if magnitude(rows.step[operand]) < magnitude(runs.step[operand]):
        runs, rows = rows, runs
    cdef Py_ssize_t at, nbytes = runs.size * runs.step[operand]
    if runs.step[operand] > 8 or not CACHE_LINE <= nbytes <= SHORT_RUN_BYTES or rows.step[operand] in (0, nbytes):
        return
    for _ in range(rows.size):
        at = 0
        while at < nbytes:
            prefetch(data + at, 0, 2)
            at += CACHE_LINE
        prefetch(data + nbytes - 1, 0, 2)
        data += rows.step[operand]


cdef void visit_bands(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    """Tiles side by side write to the same cache lines, so one thread takes them all."""
    cdef Py_ssize_t per_band = (<Tiling*>context).tiles[0]
    visit(context, begin * per_band, end * per_band)


cdef void visit(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef Tiling* tiling = <Tiling*>context
    cdef const Axis* whole = tiling.it.axes
    cdef Axis across = whole[0], down = whole[1]
    cdef Py_ssize_t done, column = 0, row = 0, plane = 0
    cdef char* data[MAX_OPERANDS]
    cdef Cursor cursor
    cdef int operand
    if begin:
        column = begin % tiling.tiles[0] * tiling.tile[0]
        row = begin // tiling.tiles[0] % tiling.tiles[1] * tiling.tile[1]
        plane = begin // tiling.tiles[0] // tiling.tiles[1]
    seek(&cursor, tiling.it, 2, plane)
    for done in range(1, end - begin + 1):
        if done % TILES_PER_CHECK == 0 and interrupted():
            return
        across.size = min(tiling.tile[0], whole[0].size - column)
        down.size = min(tiling.tile[1], whole[1].size - row)
        for operand in range(MAX_OPERANDS):
            data[operand] = cursor.data[operand] + column * across.step[operand] + row * down.step[operand]
        if tiling.fetches:
            for operand in range(tiling.it.operands):
                fetch_tile(data[operand], operand, &across, &down)
        tiling.work(tiling.context, data, &across, &down)
        column += across.size
        if column == whole[0].size:
            column = 0
            row += down.size
            if row == whole[1].size:
                row = 0
                advance(&cursor, tiling.it)
