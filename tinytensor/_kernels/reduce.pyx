"""Reduce any dims of any layout.

A task folds a block of neighbouring outputs, whose totals stay in the cache. Long reductions with few outputs
are cut into parts, which are folded again in order. The cuts depend on the shape alone, never on the threads.
"""

from libc.math cimport sqrt
from libc.stdint cimport int64_t

from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport BFLOAT16, BOOL, FLOAT16, FLOAT32, INT64, divide_up, item_size, magnitude
from tinytensor._kernels.fold cimport (
    FIND_FALSE, FIND_TRUE, SUM, Fold, fold_halves, fold_items, merging, start_fold, takes_centres, takes_truths,
    total_code,
)
from tinytensor._kernels.map cimport copy_plane
from tinytensor._kernels.nest cimport Axis, Cursor, advance, merge_axes, pad_axes, positions, seek, simplify
from tinytensor._kernels.pool cimport parallel_for
from tinytensor._kernels.simd cimport CACHE_LINE, Line


cdef enum:
    LARGEST_BLOCK = 1024
    ENOUGH_TASKS = 32
    SHORTEST_PART = 128  # so that folding the parts again is little work beside them
    STAGE_LINES = 256
    WIDENED_OUTPUTS = 1024  # rows a page apart suit the prefetcher
    BRIEF_BYTES = 384 * 1024
    PROBED_ITEMS = 4096
    LONG_RUN = 32  # a shorter run is not worth vectorising along
    FEW_ITEMS = 256  # not worth staging


cdef Py_ssize_t plan_reduce(Reduce* job) noexcept nogil:
    simplify(&job.kept)
    job.folded.data[SOURCE] = job.kept.data[SOURCE]
    if job.has_places:
        merge_axes(&job.folded)  # positions count in row-major order
    else:
        simplify(&job.folded)
    job.kept.data[SOURCE] = job.folded.data[SOURCE]
    pad_axes(&job.kept, 1)
    pad_axes(&job.folded, 1)
    cdef const Axis* kept = &job.kept.axes[0]
    cdef Py_ssize_t tasks, outputs = positions(&job.kept, 0)
    job.length, job.block, job.blocks, job.parts = positions(&job.folded, 0), kept.size, 1, 1
    if kept.size <= LARGEST_BLOCK and outputs * job.length <= TASK_ITEMS:
        return 0
    job.block = min(kept.size, <Py_ssize_t>LARGEST_BLOCK)
    if job.folded.axes[0].size >= LONG_RUN and magnitude(job.folded.axes[0].step[SOURCE]) <= kept.step[SOURCE]:
        job.block = min(job.block, divide_up(TASK_ITEMS, max(job.length, 1)))  # rows gain nothing from neighbours
    job.blocks = divide_up(kept.size, job.block)
    tasks = job.blocks * positions(&job.kept, 1)
    if tasks < ENOUGH_TASKS // 4:
        job.parts = min(ENOUGH_TASKS // tasks, job.block * job.length // TASK_ITEMS, job.length // SHORTEST_PART) or 1
    return 0 if job.parts == 1 else 16 * tasks * job.parts * job.block


cdef void run_reduce(Reduce* job, bint threaded) noexcept nogil:
    cdef Py_ssize_t tasks = job.blocks * positions(&job.kept, 1)
    if (job.how == FIND_TRUE or job.how == FIND_FALSE) and job.parts > 1 and is_found_early(job):
        return
    if threaded and not is_brief(job):
        parallel_for(fold_tasks, job, tasks * job.parts)
    else:
        fold_tasks(job, 0, tasks * job.parts)
    if job.parts > 1:
        merge_parts(job, tasks)


cdef inline bint is_brief(const Reduce* job) noexcept nogil:
    """One dense run that fits a core's own cache is done before a second thread could help."""
    cdef Py_ssize_t width = item_size(job.source_code)
    return (job.length * width < BRIEF_BYTES and job.folded.axes[0].step[SOURCE] == width and job.folded.rank == 1
            and positions(&job.kept, 0) == 1 and width == item_size(job.item_code) and not takes_centres(job.how))


cdef bint is_found_early(const Reduce* job) noexcept nogil:
    """A search with one output looks at the first items before it troubles the threads."""
    cdef int64_t total = 0
    cdef Fold fold = Fold(job.how, job.item_code, <char*>&total, NULL, NULL)
    cdef Cursor block
    if positions(&job.kept, 0) > 1:
        return False
    find_block(job, 0, &block)
    fold_range(job, &fold, block.data[SOURCE], 1, 0, min(job.length, <Py_ssize_t>PROBED_ITEMS))
    if not total:
        return False
    finish(job, &fold, &block, 1)
    return True


cdef void reduce_run(Reduce* job, Py_ssize_t length) noexcept nogil:
    """One output from a dense run of at most TASK_ITEMS of the item type. It needs no plan and no axes."""
    cdef int64_t total, place
    cdef Cursor block
    cdef Fold fold
    fold.how, fold.code, fold.centres = job.how, job.item_code, <const double*>job.kept.data[CENTRES]
    fold.totals, fold.places = <char*>&total, &place if job.has_places else NULL
    block.data[RESULT], block.data[PLACES] = job.kept.data[RESULT], job.kept.data[PLACES]
    start_fold(&fold, 1)
    fold_items(&fold, True, job.kept.data[SOURCE], 0, 1, length, 0)
    finish(job, &fold, &block, 1)


cdef inline Py_ssize_t find_block(const Reduce* job, Py_ssize_t task, Cursor* cursor) noexcept nogil:
    """Point the cursor at a block's first output, and return how many it has."""
    cdef const Axis* kept = &job.kept.axes[0]
    cdef Py_ssize_t outer = task if job.blocks == 1 else task // job.blocks
    cdef Py_ssize_t first = (task - outer * job.blocks) * job.block
    cdef int operand
    seek(cursor, &job.kept, 1, outer)
    for operand in range(4):
        cursor.data[operand] += first * kept.step[operand]
    return min(job.block, kept.size - first)


cdef void fold_tasks(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Reduce* job = <const Reduce*>context
    cdef int64_t totals[LARGEST_BLOCK]
    cdef int64_t places[LARGEST_BLOCK]
    cdef double centres[LARGEST_BLOCK]
    cdef Py_ssize_t i, task, outputs, part, share = job.length
    cdef Cursor block
    cdef Fold fold
    fold.how, fold.code, fold.centres = job.how, job.item_code, centres
    fold.totals, fold.places = <char*>totals, NULL
    if job.has_places:
        fold.places = places
    for task in range(begin, end):
        outputs = find_block(job, task if job.parts == 1 else task // job.parts, &block)
        if job.has_centres:
            for i in range(outputs):
                centres[i] = (<const double*>(block.data[CENTRES] + i * job.kept.axes[0].step[CENTRES]))[0]
        if job.parts == 1:
            start_fold(&fold, outputs)
            fold_range(job, &fold, block.data[SOURCE], outputs, 0, job.length)
            finish(job, &fold, &block, outputs)
            continue
        part, share = task % job.parts, divide_up(job.length, job.parts * LONG_RUN) * LONG_RUN
        fold.totals = job.partials + 16 * task * job.block
        if job.has_places:
            fold.places = <int64_t*>fold.totals + job.block
        start_fold(&fold, outputs)
        fold_range(job, &fold, block.data[SOURCE], outputs, part * share, min((part + 1) * share, job.length))


cdef void merge_parts(const Reduce* job, Py_ssize_t tasks) noexcept nogil:
    cdef int64_t totals[LARGEST_BLOCK]
    cdef int64_t places[LARGEST_BLOCK]
    cdef Py_ssize_t i, task, outputs
    cdef const int64_t* partials
    cdef Cursor block
    cdef Fold fold
    fold.how = merging(job.how)
    fold.code, fold.totals, fold.places = total_code(job.how, job.item_code), <char*>totals, NULL
    if job.has_places:
        fold.places = places
    for task in range(tasks):
        outputs = find_block(job, task, &block)
        partials = <const int64_t*>job.partials + 2 * task * job.parts * job.block
        start_fold(&fold, outputs)
        fold_items(&fold, False, <const char*>partials, 16 * job.block, job.parts, outputs, 0)
        for i in range(outputs if job.has_places else 0):  # from the winning part to the place that it found
            places[i] = partials[(2 * places[i] + 1) * job.block + i]
        finish(job, &fold, &block, outputs)


cdef inline void fold_range(const Reduce* job, const Fold* fold, const char* source, Py_ssize_t outputs,
                            Py_ssize_t position, Py_ssize_t end) noexcept nogil:
    cdef const Axis* run = &job.folded.axes[0]
    cdef Py_ssize_t count, skipped = 0
    cdef Cursor cursor
    if position >= end:
        return
    if position:
        skipped = position % run.size
    seek(&cursor, &job.folded, 1, position // run.size if position else 0)
    while True:
        count = min(run.size - skipped, end - position)
        fold_tile(job, fold, source + (cursor.data[SOURCE] - job.folded.data[SOURCE]) + skipped * run.step[SOURCE],
                  outputs, count, position)
        position, skipped = position + count, 0
        if position == end:
            return
        advance(&cursor, &job.folded)


cdef void fold_tile(const Reduce* job, const Fold* fold, const char* source, Py_ssize_t outputs, Py_ssize_t count,
                    Py_ssize_t position) noexcept nogil:
    """Fold `count` items into each output: in place if they are dense along a long enough side."""
    cdef Py_ssize_t output_step = job.kept.axes[0].step[SOURCE], item_step = job.folded.axes[0].step[SOURCE]
    cdef Py_ssize_t width = item_size(job.item_code)
    cdef bint few = outputs * count <= FEW_ITEMS
    cdef bint is_long = (count * width if job.how == SUM else count) >= LONG_RUN
    if job.source_code == job.item_code or (takes_truths(job.how) and item_size(job.source_code) == 1):
        if (item_step == width or count == 1) and (is_long or (few and output_step != width)):
            fold_items(fold, True, source, output_step, outputs, count, position)
            return
        if (output_step == width and item_step == outputs * width and outputs < LONG_RUN and count >= FEW_ITEMS
                and fold.places == NULL and not takes_centres(job.how)):
            fold_narrow_columns(fold, source, item_step, count, outputs)
            return
        if output_step == width and (outputs >= LONG_RUN // 2 or few):
            fold_items(fold, False, source, item_step, count, outputs, position)
            return
    elif job.item_code == FLOAT32 and job.source_code in (FLOAT16, BFLOAT16) and item_step == 2:
        if fold_halves(fold, job.source_code, source, output_step, outputs, count):
            return
    fold_staged(job, fold, source, outputs, count, position)


cdef void fold_narrow_columns(const Fold* fold, const char* source, Py_ssize_t step, Py_ssize_t rows,
                              Py_ssize_t columns) noexcept nogil:
    """Several rows that follow each other count as one wide row, whose totals are folded again at the end."""
    cdef int64_t totals[WIDENED_OUTPUTS]
    cdef Py_ssize_t group = 8 * max(1, min(WIDENED_OUTPUTS // 8, rows // 128) // columns), groups = rows // group
    cdef Fold wide = Fold(fold.how, fold.code, <char*>totals, NULL, NULL)
    cdef Fold merged = Fold(merging(fold.how), total_code(fold.how, fold.code), fold.totals, NULL, NULL)
    start_fold(&wide, group * columns)
    fold_items(&wide, False, source, group * step, groups, group * columns, 0)
    fold_items(&merged, False, wide.totals, columns * item_size(merged.code), group, columns, 0)
    fold_items(fold, False, source + groups * group * step, step, rows - groups * group, columns, 0)


cdef void fold_staged(const Reduce* job, const Fold* whole, const char* source, Py_ssize_t outputs, Py_ssize_t count,
                      Py_ssize_t position) noexcept nogil:
    cdef Line stage[STAGE_LINES]
    cdef Py_ssize_t output_step = job.kept.axes[0].step[SOURCE], item_step = job.folded.axes[0].step[SOURCE]
    cdef Py_ssize_t width = item_size(job.item_code), room = STAGE_LINES * CACHE_LINE // width
    cdef bint few_outputs = outputs < LONG_RUN // 2
    cdef bint each_row = count > outputs if few_outputs else count >= LONG_RUN and magnitude(item_step) <= output_step
    cdef Py_ssize_t most_items = min(count, room) if each_row and not few_outputs else min(count, room // outputs)
    cdef Py_ssize_t most_outputs = room // most_items, output = 0, item, m, n
    cdef int code = BOOL if takes_truths(job.how) else job.item_code
    cdef Fold fold = whole[0]
    while output < outputs:
        m, item = min(most_outputs, outputs - output), 0
        fold.totals = whole.totals + output * item_size(total_code(whole.how, whole.code))
        fold.places, fold.centres = whole.places + output if whole.places else NULL, whole.centres + output
        while item < count:
            n = min(most_items, count - item)
            if each_row:
                copy_plane(<char*>stage, code, width, n * width, source + output * output_step + item * item_step,
                           job.source_code, item_step, output_step, n, m)
                fold_items(&fold, True, <const char*>stage, n * width, m, n, position + item)
            else:
                copy_plane(<char*>stage, code, width, m * width, source + output * output_step + item * item_step,
                           job.source_code, output_step, item_step, m, n)
                fold_items(&fold, False, <const char*>stage, m * width, n, m, position + item)
            item += n
        output += m


cdef void finish(const Reduce* job, const Fold* fold, const Cursor* block, Py_ssize_t outputs) noexcept nogil:
    cdef const Axis* kept = &job.kept.axes[0]
    cdef int code = total_code(fold.how, fold.code)
    cdef double* reals = <double*>fold.totals
    cdef int64_t* counts = <int64_t*>fold.totals
    cdef double divisor = job.divisor
    cdef Py_ssize_t i
    if job.finish == DIVIDED or job.finish == ROOT_OF_DIVIDED:
        for i in range(outputs):
            reals[i] /= divisor
        for i in range(outputs if job.finish == ROOT_OF_DIVIDED else 0):
            reals[i] = sqrt(reals[i])
    elif job.finish != AS_IS:
        for i in range(outputs):
            counts[i] = (counts[i] != 0) == (job.finish == IS_NOT_ZERO)
    if job.has_result:
        store_block(block.data[RESULT], job.result_code, kept.step[RESULT], fold.totals, code, outputs)
    if job.has_places:
        store_block(block.data[PLACES], INT64, kept.step[PLACES], <const char*>fold.places, INT64, outputs)


cdef inline void store_block(char* target, int code, Py_ssize_t step, const char* source, int source_code,
                             Py_ssize_t count) noexcept nogil:
    if count == 1 or step == item_size(code):
        cast(target, code, source, source_code, count)
    else:
        copy_plane(target, code, step, 0, source, source_code, item_size(source_code), 0, count, 1)
