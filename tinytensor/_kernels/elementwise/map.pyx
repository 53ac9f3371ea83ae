"""Run a dense loop over operands of any layout and dtype.

Tile by tile, an operand that is not dense (strided, broadcast, of another
dtype, or in rows too short to be worth a call) is copied to a stage in the cache first.
"""

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.copy.rows cimport copy_rows
from tinytensor._kernels.copy.strided cimport Copy, run_copy
from tinytensor._kernels.elements cimport cdouble, item_size
from tinytensor._kernels.elementwise.unstaged cimport NARROWEST_UNSTAGED_ROW, has_unstaged_loop, run_unstaged
from tinytensor._kernels.parallel.iterator cimport Axis, pad_axes, positions, simplify, writes_collide
from tinytensor._kernels.parallel.tiles cimport lift_densest, walk_tiles
from tinytensor._kernels.simd.intrinsics cimport stack_buffer


cdef enum:
    UNSTAGED_TILE_BYTES = 32 * 1024
    LONG_ROW = 48


cdef void run_map(Map* job, bint threaded) noexcept nogil:
    """The iterator must have an element."""
    cdef cdouble element
    cdef StridedIter* it = &job.it
    cdef Py_ssize_t width, widest = 1
    cdef bint transposed = False
    cdef int operand
    simplify(it)
    threaded = threaded and not writes_collide(it, item_size(job.typenums[0]))
    pad_axes(it, 2)
    if can_skip_stages(job):
        for operand in range(it.operands):
            job.constant[operand] = False
        walk_tiles(it, UNSTAGED_TILE_BYTES // item_size(job.typenums[0]), False, threaded, unstaged_tile, job)
        return
    job.stages = False
    for operand in range(it.operands):
        widest = max(widest, item_size(job.loop_types[operand]))
        job.constant[operand] = operand > 0 and is_constant(it, operand)
        transposed = transposed or (operand > 0 and lift_densest(it, operand))
        job.stages |= (job.typenums[operand] != job.loop_types[operand] or it.axes[0].size < LONG_ROW
                       or it.axes[0].step[operand] != item_size(job.typenums[operand]) or job.constant[operand])
    cdef Py_ssize_t most_items = (STAGE_BYTES if job.stages else UNSTAGED_TILE_BYTES) // widest
    for operand in range(1, it.operands):
        if job.constant[operand]:  # staged once, for every tile and thread
            width = item_size(job.loop_types[operand])
            cast(&element, job.loop_types[operand], it.data[operand], job.typenums[operand], 1)
            it.data[operand] = stack_buffer(STAGE_BYTES)
            copy_rows(it.data[operand], width, <char*>&element, 0, width, min(most_items, positions(it, 0)))
    walk_tiles(it, most_items, transposed, threaded, map_tile, job)


cdef inline bint can_skip_stages(const Map* job) noexcept nogil:
    cdef const Axis* across = &job.it.axes[0]
    cdef int operand, typenum = job.typenums[0], dense = 0
    if across.size < NARROWEST_UNSTAGED_ROW or not has_unstaged_loop(job.unstaged, typenum, job.loop_types[0]):
        return False
    for operand in range(job.it.operands):
        if job.typenums[operand] == typenum and across.step[operand] == item_size(typenum):
            dense += 1
        elif operand == 0 or across.step[operand] or job.typenums[operand] not in (typenum, job.loop_types[0]):
            return False
    return dense > 1


cdef void unstaged_tile(void* context, char** data, const Axis* across, const Axis* down) noexcept nogil:
    cdef const Map* job = <const Map*>context
    if across.size < NARROWEST_UNSTAGED_ROW:  # the end of a long row
        map_tile(context, data, across, down)
    else:
        run_unstaged(job.unstaged, job.typenums, data, across, down)


cdef inline bint is_constant(const StridedIter* it, int operand) noexcept nogil:
    cdef int i
    for i in range(it.rank):
        if it.axes[i].step[operand]:
            return False
    return True


cdef void map_tile(void* context, char** data, const Axis* across, const Axis* down) noexcept nogil:
    cdef Map* job = <Map*>context
    cdef char* runs[MAX_OPERANDS]
    cdef Py_ssize_t row_steps[MAX_OPERANDS]
    cdef Py_ssize_t row_bytes, width, columns = across.size, rows = down.size
    cdef bint by_rows = columns >= LONG_ROW and rows > 1, one_run = True
    cdef int operand
    for operand in range(MAX_OPERANDS):
        runs[operand], row_steps[operand] = NULL, 0
    for operand in range(job.it.operands):
        width = item_size(job.loop_types[operand])
        runs[operand], row_steps[operand], row_bytes = data[operand], down.step[operand], columns * width
        if job.constant[operand]:
            continue
        if (job.typenums[operand] != job.loop_types[operand] or across.step[operand] != width
                or not (by_rows or rows == 1 or row_steps[operand] == row_bytes)):
            runs[operand] = stack_buffer(STAGE_BYTES)
            row_steps[operand] = 0 if by_rows and operand > 0 and down.step[operand] == 0 else row_bytes
            if operand > 0:
                copy_plane(runs[operand], job.loop_types[operand], width, row_bytes, data[operand],
                           job.typenums[operand], across.step[operand], down.step[operand], columns, rows
                           if row_steps[operand] else 1)
        one_run &= rows == 1 or row_steps[operand] == row_bytes
    cdef char* result = runs[0]
    if one_run:
        run_loop(job, runs, columns * rows)
    else:
        for _ in range(rows):
            run_loop(job, runs, columns)
            for operand in range(MAX_OPERANDS):
                runs[operand] += row_steps[operand]
    if result != data[0]:
        copy_plane(data[0], job.typenums[0], across.step[0], down.step[0], result, job.loop_types[0],
                   item_size(job.loop_types[0]), row_steps[0], columns, rows)


cdef inline void run_loop(Map* job, char** runs, Py_ssize_t count) noexcept nogil:
    if job.loop(runs, count, job.parameters):
        job.divided_by_zero = True


cdef void copy_plane(char* target, int target_type, Py_ssize_t target_across, Py_ssize_t target_down,
                     const char* source, int source_type, Py_ssize_t source_across, Py_ssize_t source_down,
                     Py_ssize_t columns, Py_ssize_t rows) noexcept nogil:
    """Copy and cast one tile. Steps are in bytes."""
    cdef Py_ssize_t width = item_size(target_type)
    cdef Copy copy
    cdef bint dense = target_across == width and source_across == item_size(source_type)
    if dense and rows == 1:
        cast(target, target_type, source, source_type, columns)
    elif dense and target_type == source_type:
        copy_rows(target, target_down, source, source_down, columns * width, rows)
    else:
        copy.target_type, copy.source_type, copy.quirks, copy.streaming = target_type, source_type, 0, False
        copy.it.rank = copy.it.operands = 2
        copy.it.data[0], copy.it.data[1] = target, <char*>source
        copy.it.axes[0] = Axis(columns, [target_across, source_across, 0, 0])
        copy.it.axes[1] = Axis(rows, [target_down, source_down, 0, 0])
        run_copy(&copy)
