"""Run a formula over operands of any layout and dtype.

The formulas' loops are dense. Tile by tile, an operand that is not (strided, broadcast, of another
dtype, or in rows too short to be worth a call) is copied to a stage in the cache first.
"""

from tinytensor._kernels.arithmetic cimport apply
from tinytensor._kernels.basics cimport NARROWEST_BASIC_ROW, apply_basic, is_basic
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.copy cimport Copy, run_copy
from tinytensor._kernels.elements cimport cdouble, item_size
from tinytensor._kernels.nest cimport Axis, pad_axes, positions, simplify, writes_collide
from tinytensor._kernels.rows cimport copy_rows
from tinytensor._kernels.simd cimport stack_buffer
from tinytensor._kernels.tiles cimport lift_densest, walk_tiles


cdef enum:
    UNSTAGED_TILE_BYTES = 32 * 1024
    LONG_ROW = 48


cdef void run_map(Map* job, bint threaded) noexcept nogil:
    """The nest must have an element."""
    cdef cdouble element
    cdef Nest* nest = &job.nest
    cdef Py_ssize_t width, widest = 1
    cdef bint transposed = False
    cdef int operand
    simplify(nest)
    threaded = threaded and not writes_collide(nest, item_size(job.codes[0]))
    pad_axes(nest, 2)
    if suits_basics(job):
        for operand in range(nest.operands):
            job.constant[operand] = False
        walk_tiles(nest, UNSTAGED_TILE_BYTES // item_size(job.codes[0]), False, threaded, basic_tile, job)
        return
    job.stages = False
    for operand in range(nest.operands):
        widest = max(widest, item_size(job.loop_codes[operand]))
        job.constant[operand] = operand > 0 and is_constant(nest, operand)
        transposed = transposed or (operand > 0 and lift_densest(nest, operand))
        job.stages |= (job.codes[operand] != job.loop_codes[operand] or nest.axes[0].size < LONG_ROW
                       or nest.axes[0].step[operand] != item_size(job.codes[operand]) or job.constant[operand])
    cdef Py_ssize_t most_items = (STAGE_BYTES if job.stages else UNSTAGED_TILE_BYTES) // widest
    for operand in range(1, nest.operands):
        if job.constant[operand]:  # staged once, for every tile and thread
            width = item_size(job.loop_codes[operand])
            cast(&element, job.loop_codes[operand], nest.data[operand], job.codes[operand], 1)
            nest.data[operand] = stack_buffer(STAGE_BYTES)
            copy_rows(nest.data[operand], width, <char*>&element, 0, width, min(most_items, positions(nest, 0)))
    walk_tiles(nest, most_items, transposed, threaded, map_tile, job)


cdef inline bint suits_basics(const Map* job) noexcept nogil:
    cdef const Axis* across = &job.nest.axes[0]
    cdef int operand, code = job.codes[0], dense = 0
    if across.size < NARROWEST_BASIC_ROW or not is_basic(job.formula.number, code, job.formula.code):
        return False
    for operand in range(job.nest.operands):
        if job.codes[operand] == code and across.step[operand] == item_size(code):
            dense += 1
        elif operand == 0 or across.step[operand] or job.codes[operand] not in (code, job.formula.code):
            return False
    return dense > 1


cdef void basic_tile(void* context, char** data, const Axis* across, const Axis* down) noexcept nogil:
    cdef const Map* job = <const Map*>context
    if across.size < NARROWEST_BASIC_ROW:  # the end of a long row
        map_tile(context, data, across, down)
    else:
        apply_basic(job.formula.number, job.codes, data, across, down)


cdef inline bint is_constant(const Nest* nest, int operand) noexcept nogil:
    cdef int i
    for i in range(nest.rank):
        if nest.axes[i].step[operand]:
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
    for operand in range(job.nest.operands):
        width = item_size(job.loop_codes[operand])
        runs[operand], row_steps[operand], row_bytes = data[operand], down.step[operand], columns * width
        if job.constant[operand]:
            continue
        if (job.codes[operand] != job.loop_codes[operand] or across.step[operand] != width
                or not (by_rows or rows == 1 or row_steps[operand] == row_bytes)):
            runs[operand] = stack_buffer(STAGE_BYTES)
            row_steps[operand] = 0 if by_rows and operand > 0 and down.step[operand] == 0 else row_bytes
            if operand > 0:
                copy_plane(runs[operand], job.loop_codes[operand], width, row_bytes, data[operand], job.codes[operand],
                           across.step[operand], down.step[operand], columns, rows if row_steps[operand] else 1)
        one_run &= rows == 1 or row_steps[operand] == row_bytes
    cdef char* result = runs[0]
    if one_run:
        apply(&job.formula, runs, columns * rows)
    else:
        for _ in range(rows):
            apply(&job.formula, runs, columns)
            for operand in range(MAX_OPERANDS):
                runs[operand] += row_steps[operand]
    if result != data[0]:
        copy_plane(data[0], job.codes[0], across.step[0], down.step[0], result, job.loop_codes[0],
                   item_size(job.loop_codes[0]), row_steps[0], columns, rows)


cdef void copy_plane(char* target, int target_code, Py_ssize_t target_across, Py_ssize_t target_down,
                     const char* source, int source_code, Py_ssize_t source_across, Py_ssize_t source_down,
                     Py_ssize_t columns, Py_ssize_t rows) noexcept nogil:
    """Copy and cast one tile. Steps are in bytes."""
    cdef Py_ssize_t width = item_size(target_code)
    cdef Copy copy
    cdef bint dense = target_across == width and source_across == item_size(source_code)
    if dense and rows == 1:
        cast(target, target_code, source, source_code, columns)
    elif dense and target_code == source_code:
        copy_rows(target, target_down, source, source_down, columns * width, rows)
    else:
        copy.target_code, copy.source_code, copy.quirks, copy.streaming = target_code, source_code, 0, False
        copy.nest.rank = copy.nest.operands = 2
        copy.nest.data[0], copy.nest.data[1] = target, <char*>source
        copy.nest.axes[0] = Axis(columns, [target_across, source_across, 0, 0])
        copy.nest.axes[1] = Axis(rows, [target_down, source_down, 0, 0])
        run_copy(&copy)
