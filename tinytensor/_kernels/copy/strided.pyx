"""The strided copy engine: any layout and dtype to any other.

Dims are merged, two of them are chosen as a plane, and the plane is cut into tiles. A tile is the
unit of work for a thread, and is small enough to be staged in the cache when it needs converting.
"""

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.copy.rows cimport NARROWEST_STREAMED_ROW, copy_rows, fill_rows, stream_rows, swap_bytes
from tinytensor._kernels.copy.transpose cimport is_word, transpose, transpose_lanes
from tinytensor._kernels.elements cimport SWAPPED, alignment, item_size
from tinytensor._kernels.parallel.iterator cimport Axis, positions, simplify, writes_collide
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES
from tinytensor._kernels.parallel.tiles cimport lift_densest, walk_tiles
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, LANE_BYTES, stack_buffer


cdef enum:
    TARGET = 0
    SOURCE = 1

cdef enum:
    TILE_BYTES = 32 * 1024
    STAGE_BYTES = 256 * CACHE_LINE
    WIDEST_ITEM = 256  # a dense run up to this long is moved as a single item
    SHORT_RUN = 16  # a run of fewer items does not repay a call of its own


cdef void run_copy(Copy* copy) noexcept nogil:
    """The copy must have at least one element."""
    cdef StridedIter* it = &copy.it
    copy.width = item_size(copy.target_type)
    copy.converts = copy.quirks != 0 or copy.target_type != copy.source_type
    simplify(it)
    cdef bint threaded = positions(it, 0) * copy.width >= LARGE_BYTES and not writes_collide(it, copy.width)
    if not copy.converts:
        widen_items(copy)
    cdef Py_ssize_t tile_bytes = STAGE_BYTES if copy.converts or copy.streaming else TILE_BYTES
    cdef Py_ssize_t tile_items = <unsigned>tile_bytes // <unsigned>max(copy.width, item_size(copy.source_type))
    walk_tiles(it, tile_items, lift_densest(it, SOURCE), threaded, copy_tile, copy)


cdef inline bint is_dense(const Axis* axis, Py_ssize_t width) noexcept nogil:
    return axis.step[TARGET] == width and axis.step[SOURCE] == width


cdef void widen_items(Copy* copy) noexcept nogil:
    cdef Axis* axes = copy.it.axes
    cdef int i
    if copy.it.rank > 1 and is_dense(axes, copy.width) and axes[0].size * copy.width <= WIDEST_ITEM:
        copy.width *= axes[0].size
        copy.it.rank -= 1
        for i in range(copy.it.rank):
            axes[i] = axes[i + 1]


cdef void copy_tile(void* context, char** data, const Axis* across, const Axis* down) noexcept nogil:
    cdef const Copy* copy = <const Copy*>context
    if copy.converts:
        convert_tile(copy, data[TARGET], data[SOURCE], across, down)
    else:
        write_tile(copy, data[TARGET], data[SOURCE], across, down)


cdef inline void write_tile(const Copy* copy, char* target, const char* source, const Axis* across,
                            const Axis* down) noexcept nogil:
    if copy.streaming and is_dense(across, copy.width):
        stream_rows(target, down.step[TARGET], source, down.step[SOURCE], across.size * copy.width, down.size)
    elif copy.streaming and has_long_runs(across, down, copy.width):
        stream_through_stage(target, source, copy.width, across[0], down[0])
    else:
        move_tile(target, source, copy.width, across, down)


cdef inline bint has_long_runs(const Axis* across, const Axis* down, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t row_bytes = across.size * width
    return across.step[TARGET] == width and (row_bytes >= NARROWEST_STREAMED_ROW or down.step[TARGET] == row_bytes)


cdef void stream_through_stage(char* target, const char* source, Py_ssize_t width, Axis across,
                               Axis down) noexcept nogil:
    cdef char* stage = stack_buffer(STAGE_BYTES)
    cdef Py_ssize_t target_step = down.step[TARGET], row_bytes = across.size * width
    down.step[TARGET] = row_bytes
    move_tile(stage, source, width, &across, &down)
    stream_rows(target, target_step, stage, row_bytes, row_bytes, down.size)


cdef void move_tile(char* target, const char* source, Py_ssize_t width, const Axis* across,
                    const Axis* down) noexcept nogil:
    cdef Py_ssize_t i
    if is_dense(across, width):
        copy_rows(target, down.step[TARGET], source, down.step[SOURCE], across.size * width, down.size)
    elif across.step[TARGET] == width and across.step[SOURCE] == 0 and across.size >= SHORT_RUN and is_word(width):
        fill_rows(target, down.step[TARGET], source, down.step[SOURCE], width, across.size, down.size)
    elif across.step[TARGET] == width and down.step[SOURCE] == width and is_word(width):
        transpose(target, down.step[TARGET], source, across.step[SOURCE], width, across.size, down.size)
    elif across.step[TARGET] == width == down.step[SOURCE] == LANE_BYTES:
        transpose_lanes(target, down.step[TARGET], source, across.step[SOURCE], across.size, down.size)
    else:
        if across.size < SHORT_RUN and across.size < down.size:
            across, down = down, across
        for i in range(down.size):
            copy_rows(target + i * down.step[TARGET], across.step[TARGET],
                      source + i * down.step[SOURCE], across.step[SOURCE], width, across.size)


cdef inline bint castable_in_place(const Axis* across, const Axis* down, int side, Py_ssize_t width) noexcept nogil:
    """Whether one side of a tile is long dense rows, or one dense run."""
    if across.step[side] != width:
        return False
    return across.size >= SHORT_RUN or down.size == 1 or down.step[side] == across.size * width


cdef void convert_tile(const Copy* copy, char* target, const char* source, const Axis* across,
                       const Axis* down) noexcept nogil:
    """The cast loops need dense, aligned, native rows; a side that has none, or streams, goes through a stage."""
    cdef char* source_stage
    cdef Py_ssize_t source_width = item_size(copy.source_type), target_width = copy.width
    cdef Py_ssize_t source_step = down.step[SOURCE], target_step = down.step[TARGET]
    cdef Py_ssize_t row, part, count = across.size * down.size
    cdef Axis staged_across = across[0], staged_down = down[0]
    cdef char* converted = target

    if copy.quirks or not castable_in_place(across, down, SOURCE, source_width):
        source_step = across.size * source_width
        staged_across.step[TARGET], staged_down.step[TARGET] = source_width, source_step
        source_stage = stack_buffer(STAGE_BYTES)
        move_tile(source_stage, source, source_width, &staged_across, &staged_down)
        source = source_stage
        if copy.quirks & SWAPPED:
            part = alignment(copy.source_type)
            swap_bytes(source_stage, part, count * source_width // part)
    if copy.streaming or not castable_in_place(across, down, TARGET, target_width):
        converted, target_step = stack_buffer(STAGE_BYTES), across.size * target_width

    if source_step == across.size * source_width and target_step == across.size * target_width:
        cast(converted, copy.target_type, source, copy.source_type, count)
    else:
        for row in range(down.size):
            cast(converted + row * target_step, copy.target_type,
                 source + row * source_step, copy.source_type, across.size)

    if converted != target:
        staged_across, staged_down = across[0], down[0]
        staged_across.step[SOURCE], staged_down.step[SOURCE] = target_width, target_step
        write_tile(copy, target, converted, &staged_across, &staged_down)
