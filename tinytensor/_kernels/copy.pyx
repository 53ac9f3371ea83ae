"""The strided copy engine: any layout and dtype to any other.

Dims are merged, two of them are chosen as a plane, and the plane is cut into tiles. A tile is the
unit of work for a thread, and is small enough to be staged in the cache when it needs converting.
"""

from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport MAX_ITEMSIZE, SWAPPED, alignment, cdouble, divide_up, item_size, magnitude
from tinytensor._kernels.nest cimport (
    Axis, Cursor, advance, pad_axes, positions, seek, simplify, writes_collide,
)
from tinytensor._kernels.pool cimport LARGE_BYTES, parallel_for
from tinytensor._kernels.rows cimport copy_rows, stream_rows, swap_bytes
from tinytensor._kernels.transpose cimport is_word, transpose


cdef enum:
    TARGET = 0
    SOURCE = 1

cdef enum:
    TILE_BYTES = 32 * 1024
    STAGE_ITEMS = 1024  # of the widest dtype
    STAGE_BYTES = STAGE_ITEMS * MAX_ITEMSIZE
    TRANSPOSED_TILE_SIDE = 64
    WIDEST_ITEM = 256  # a dense run up to this long is moved as a single item
    SHORT_RUN = 16  # a run of fewer items does not repay a call of its own


cdef void run_copy(Copy* copy) noexcept nogil:
    """The copy must have at least one element."""
    cdef Nest* nest = &copy.nest
    copy.width = item_size(copy.target_code)
    copy.converts = copy.quirks != 0 or copy.target_code != copy.source_code
    simplify(nest)
    cdef bint threaded = positions(nest, 0) * copy.width >= LARGE_BYTES and not writes_collide(nest, copy.width)
    if not copy.converts:
        widen_items(copy)
    pad_axes(nest, 2)
    cut_tiles(copy, choose_plane(nest))
    cdef Py_ssize_t tiles = copy.tiles[0] * copy.tiles[1] * positions(nest, 2)
    if threaded:
        parallel_for(copy_tiles, copy, tiles)
    else:
        copy_tiles(copy, 0, tiles)


cdef inline bint is_dense(const Axis* axis, Py_ssize_t width) noexcept nogil:
    return axis.step[TARGET] == width and axis.step[SOURCE] == width


cdef void widen_items(Copy* copy) noexcept nogil:
    cdef Axis* axes = copy.nest.axes
    cdef int i
    if copy.nest.rank > 1 and is_dense(axes, copy.width) and axes[0].size * copy.width <= WIDEST_ITEM:
        copy.width *= axes[0].size
        copy.nest.rank -= 1
        for i in range(copy.nest.rank):
            axes[i] = axes[i + 1]


cdef bint choose_plane(Nest* nest) noexcept nogil:
    """Axis 0 is the target's densest. If the source has a denser one, make that axis 1 and return True."""
    cdef int i, densest = 0
    for i in range(1, nest.rank):
        if 0 < magnitude(nest.axes[i].step[SOURCE]) < magnitude(nest.axes[densest].step[SOURCE]):
            densest = i
    for i in range(densest, 1, -1):
        nest.axes[i], nest.axes[i - 1] = nest.axes[i - 1], nest.axes[i]
    return densest > 0


cdef void cut_tiles(Copy* copy, bint transposed) noexcept nogil:
    cdef Py_ssize_t across = copy.nest.axes[0].size, down = copy.nest.axes[1].size, budget
    cdef Py_ssize_t width = max(copy.width, item_size(copy.source_code))
    cdef Py_ssize_t tile_bytes = STAGE_BYTES if copy.converts else TILE_BYTES
    if across * down <= tile_bytes and across * down * width <= tile_bytes:
        copy.tile[0], copy.tile[1] = across, down
        copy.tiles[0] = copy.tiles[1] = 1
        return
    budget = tile_bytes // width
    copy.tile[0] = min(across, budget // min(down, <Py_ssize_t>TRANSPOSED_TILE_SIDE) if transposed else budget)
    if SHORT_RUN * 4 < copy.tile[0] < across:
        copy.tile[0] -= copy.tile[0] % (SHORT_RUN * 4)  # whole vectors and cache lines
    copy.tile[1] = min(down, budget // copy.tile[0])
    copy.tiles[0], copy.tiles[1] = divide_up(across, copy.tile[0]), divide_up(down, copy.tile[1])


cdef void copy_tiles(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef Copy* copy = <Copy*>context
    cdef const Axis* whole = copy.nest.axes
    cdef Axis across = whole[0], down = whole[1]
    cdef Py_ssize_t column = 0, row = 0, plane = 0
    cdef Cursor cursor
    cdef char* target
    cdef const char* source
    if begin:
        column = begin % copy.tiles[0] * copy.tile[0]
        row = begin // copy.tiles[0] % copy.tiles[1] * copy.tile[1]
        plane = begin // copy.tiles[0] // copy.tiles[1]
    seek(&cursor, &copy.nest, 2, plane)
    for _ in range(begin, end):
        across.size = min(copy.tile[0], whole[0].size - column)
        down.size = min(copy.tile[1], whole[1].size - row)
        target = cursor.data[TARGET] + column * across.step[TARGET] + row * down.step[TARGET]
        source = cursor.data[SOURCE] + column * across.step[SOURCE] + row * down.step[SOURCE]
        if copy.converts:
            convert_tile(copy, target, source, &across, &down)
        elif copy.streaming and is_dense(&across, copy.width):
            stream_rows(target, down.step[TARGET], source, down.step[SOURCE], across.size * copy.width, down.size)
        else:
            move_tile(target, source, copy.width, &across, &down)
        column += across.size
        if column == whole[0].size:
            column = 0
            row += down.size
            if row == whole[1].size:
                row = 0
                advance(&cursor, &copy.nest)


cdef void move_tile(char* target, const char* source, Py_ssize_t width, const Axis* across,
                    const Axis* down) noexcept nogil:
    cdef Py_ssize_t i
    if is_dense(across, width):
        copy_rows(target, down.step[TARGET], source, down.step[SOURCE], across.size * width, down.size)
    elif across.step[TARGET] == width and down.step[SOURCE] == width and is_word(width):
        transpose(target, down.step[TARGET], source, across.step[SOURCE], width, across.size, down.size)
    else:
        if across.size < SHORT_RUN and across.size < down.size:
            across, down = down, across
        for i in range(down.size):
            copy_rows(target + i * down.step[TARGET], across.step[TARGET],
                      source + i * down.step[SOURCE], across.step[SOURCE], width, across.size)


cdef inline bint castable_in_place(const Axis* across, const Axis* down, int side,
                                   Py_ssize_t width) noexcept nogil:
    """Whether one side of a tile is long dense rows, or one dense run."""
    if across.step[side] != width:
        return False
    return across.size >= SHORT_RUN or down.size == 1 or down.step[side] == across.size * width


cdef void convert_tile(const Copy* copy, char* target, const char* source, const Axis* across,
                       const Axis* down) noexcept nogil:
    """The cast loops need dense, aligned, native rows; a side that has none goes through a stage."""
    cdef cdouble source_stage[STAGE_ITEMS]
    cdef cdouble target_stage[STAGE_ITEMS]
    cdef Py_ssize_t source_width = item_size(copy.source_code), target_width = copy.width
    cdef Py_ssize_t source_step = down.step[SOURCE], target_step = down.step[TARGET]
    cdef Py_ssize_t row, part, count = across.size * down.size
    cdef Axis staged_across = across[0], staged_down = down[0]
    cdef char* converted = target

    if copy.quirks or not castable_in_place(across, down, SOURCE, source_width):
        source_step = across.size * source_width
        staged_across.step[TARGET], staged_down.step[TARGET] = source_width, source_step
        move_tile(<char*>source_stage, source, source_width, &staged_across, &staged_down)
        source = <const char*>source_stage
        if copy.quirks & SWAPPED:
            part = alignment(copy.source_code)
            swap_bytes(<char*>source_stage, part, count * source_width // part)
    if not castable_in_place(across, down, TARGET, target_width):
        converted, target_step = <char*>target_stage, across.size * target_width

    if source_step == across.size * source_width and target_step == across.size * target_width:
        cast(converted, copy.target_code, source, copy.source_code, count)
    else:
        for row in range(down.size):
            cast(converted + row * target_step, copy.target_code,
                 source + row * source_step, copy.source_code, across.size)

    if converted != target:
        staged_across, staged_down = across[0], down[0]
        staged_across.step[SOURCE], staged_down.step[SOURCE] = target_width, target_step
        move_tile(target, converted, target_width, &staged_across, &staged_down)
