"""Reduce any dims of any layout.

A task reduces a block of neighbouring outputs, whose totals stay in the cache. Long reductions with few outputs
are cut into parts, which are combined in order. The cuts depend on the shape alone, never on the threads.
"""

from libc.math cimport sqrt
from libc.stdint cimport int64_t

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport BFLOAT16, BOOL, FLOAT16, FLOAT32, INT64, divide_up, item_size, magnitude
from tinytensor._kernels.elementwise.map cimport copy_plane
from tinytensor._kernels.parallel.iterator cimport (
    Axis, Cursor, advance, merge_axes, pad_axes, positions, seek, simplify,
)
from tinytensor._kernels.parallel.pool cimport interrupted, parallel_for
from tinytensor._kernels.reduce.loops cimport (
    FIND_FALSE, FIND_TRUE, SUM, Accumulator, accumulate, accumulate_halves, merging, start_accumulator, takes_centres,
    takes_truths, total_type,
)
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, Line


cdef enum:
    LARGEST_BLOCK = 1024
    ENOUGH_TASKS = 32
    SHORTEST_PART = 128  # so that combining the parts is little work beside them
    STAGE_LINES = 256
    WIDENED_OUTPUTS = 1024  # rows a page apart suit the prefetcher
    BRIEF_BYTES = 384 * 1024
    PROBED_ITEMS = 4096
    LONG_RUN = 32  # a shorter run is not worth vectorising along
    NARROW_BLOCK = 8
    ITEMS_PER_CHECK = 1 << 22  # for an interrupt
    FEW_ITEMS = 256  # not worth staging


cdef Py_ssize_t plan_reduce(Reduce* job) noexcept nogil:
    simplify(&job.kept)
    job.reduced_axes.data[SOURCE] = job.kept.data[SOURCE]
    if job.has_places:
        merge_axes(&job.reduced_axes)  # positions count in row-major order
    else:
        simplify(&job.reduced_axes)
    job.kept.data[SOURCE] = job.reduced_axes.data[SOURCE]
    pad_axes(&job.kept, 1)
    pad_axes(&job.reduced_axes, 1)
    cdef const Axis* kept = &job.kept.axes[0]
    cdef Py_ssize_t tasks, outputs = positions(&job.kept, 0)
    job.length = positions(&job.reduced_axes, 0)
    if job.kept.rank > 1 and kept.size < NARROW_BLOCK <= job.kept.axes[1].size and job.length < FEW_ITEMS:
        # Such small tasks would be all overhead.
        job.kept.axes[0], job.kept.axes[1] = job.kept.axes[1], job.kept.axes[0]
    job.block, job.blocks, job.parts = kept.size, 1, 1
    if kept.size <= LARGEST_BLOCK and outputs * job.length <= TASK_ITEMS:
        return 0
    job.block = min(kept.size, <Py_ssize_t>LARGEST_BLOCK)
    if job.reduced_axes.axes[0].size >= LONG_RUN and magnitude(
        job.reduced_axes.axes[0].step[SOURCE]
    ) <= kept.step[SOURCE]:
        job.block = min(job.block, divide_up(TASK_ITEMS, max(job.length, 1)))  # rows gain nothing from neighbours
    job.blocks = divide_up(kept.size, job.block)
    tasks = job.blocks * positions(&job.kept, 1)
    if tasks < ENOUGH_TASKS // 4:
        job.parts = min(ENOUGH_TASKS // tasks, job.block * job.length // TASK_ITEMS, job.length // SHORTEST_PART) or 1
    return 0 if job.parts == 1 else 16 * (tasks * job.parts + 1) * job.block  # and one to merge them in


cdef void run_reduce(Reduce* job, bint threaded) noexcept nogil:
    cdef Py_ssize_t tasks = job.blocks * positions(&job.kept, 1)
    if (job.how == FIND_TRUE or job.how == FIND_FALSE) and job.parts > 1 and is_found_early(job):
        return
    if threaded and not is_brief(job):
        parallel_for(reduce_tasks, job, tasks * job.parts)
    else:
        reduce_tasks(job, 0, tasks * job.parts)
    if job.parts > 1 and not interrupted():
        merge_parts(job, tasks)


cdef inline bint is_brief(const Reduce* job) noexcept nogil:
    """One dense run that fits a core's own cache is done before a second thread could help."""
    cdef Py_ssize_t width = item_size(job.source_type)
    return (job.length * width < BRIEF_BYTES and job.reduced_axes.axes[0].step[SOURCE] == width
            and job.reduced_axes.rank == 1 and positions(&job.kept, 0) == 1 and width == item_size(job.item_type)
            and not takes_centres(job.how))


cdef bint is_found_early(const Reduce* job) noexcept nogil:
    """A search with one output looks at the first items before it troubles the threads."""
    cdef int64_t total = 0
    cdef Accumulator acc = Accumulator(job.how, job.item_type, <char*>&total, NULL, NULL)
    cdef Cursor block
    if positions(&job.kept, 0) > 1:
        return False
    find_block(job, 0, &block)
    reduce_range(job, &acc, block.data[SOURCE], 1, 0, min(job.length, <Py_ssize_t>PROBED_ITEMS))
    if not total:
        return False
    finish(job, &acc, &block, 1)
    return True


cdef void reduce_run(Reduce* job, Py_ssize_t length) noexcept nogil:
    """One output from a dense run of at most TASK_ITEMS of the item type. It needs no plan and no axes."""
    cdef int64_t total, place
    cdef Cursor block
    cdef Accumulator acc
    acc.how, acc.typenum, acc.centres = job.how, job.item_type, <const double*>job.kept.data[CENTRES]
    acc.totals, acc.places = <char*>&total, &place if job.has_places else NULL
    block.data[RESULT], block.data[PLACES] = job.kept.data[RESULT], job.kept.data[PLACES]
    start_accumulator(&acc, 1)
    accumulate(&acc, True, job.kept.data[SOURCE], 0, 1, length, 0)
    finish(job, &acc, &block, 1)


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


cdef void reduce_tasks(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Reduce* job = <const Reduce*>context
    cdef int64_t totals[LARGEST_BLOCK]
    cdef int64_t places[LARGEST_BLOCK]
    cdef double centres[LARGEST_BLOCK]
    cdef Py_ssize_t i, task, outputs, part, share = job.length, done = 0
    cdef Cursor block
    cdef Accumulator acc
    acc.how, acc.typenum, acc.centres = job.how, job.item_type, centres
    acc.totals, acc.places = <char*>totals, NULL
    if job.has_places:
        acc.places = places
    for task in range(begin, end):
        done += job.block * job.length // job.parts + 64
        if done >= ITEMS_PER_CHECK:
            if interrupted():
                return
            done = 0
        outputs = find_block(job, task if job.parts == 1 else task // job.parts, &block)
        if job.has_centres:
            for i in range(outputs):
                centres[i] = (<const double*>(block.data[CENTRES] + i * job.kept.axes[0].step[CENTRES]))[0]
        if job.parts == 1:
            start_accumulator(&acc, outputs)
            reduce_range(job, &acc, block.data[SOURCE], outputs, 0, job.length)
            finish(job, &acc, &block, outputs)
            continue
        part, share = task % job.parts, divide_up(job.length, job.parts * LONG_RUN) * LONG_RUN
        acc.totals = job.partials + 16 * task * job.block
        if job.has_places:
            acc.places = <int64_t*>acc.totals + job.block
        start_accumulator(&acc, outputs)
        reduce_range(job, &acc, block.data[SOURCE], outputs, part * share, min((part + 1) * share, job.length))


cdef void merge_parts(const Reduce* job, Py_ssize_t tasks) noexcept nogil:
    # Not on the stack: inlined, these would stay there beside the buffers of reduce_tasks.
    cdef int64_t* totals = <int64_t*>job.partials + 2 * tasks * job.parts * job.block
    cdef int64_t* places = totals + job.block
    cdef Py_ssize_t i, task, outputs
    cdef const int64_t* partials
    cdef Cursor block
    cdef Accumulator acc
    acc.how = merging(job.how)
    acc.typenum, acc.totals, acc.places = total_type(job.how, job.item_type), <char*>totals, NULL
    if job.has_places:
        acc.places = places
    for task in range(tasks):
        outputs = find_block(job, task, &block)
        partials = <const int64_t*>job.partials + 2 * task * job.parts * job.block
        start_accumulator(&acc, outputs)
        accumulate(&acc, False, <const char*>partials, 16 * job.block, job.parts, outputs, 0)
        if job.has_places:  # from the winning part to the place that it found
            for i in range(outputs):
                places[i] = partials[(2 * places[i] + 1) * job.block + i]
        finish(job, &acc, &block, outputs)


cdef inline void reduce_range(const Reduce* job, const Accumulator* acc, const char* source, Py_ssize_t outputs,
                              Py_ssize_t position, Py_ssize_t end) noexcept nogil:
    cdef const Axis* run = &job.reduced_axes.axes[0]
    cdef Py_ssize_t count, skipped = 0, done = 0, most = 8 * ITEMS_PER_CHECK // outputs if end > 4096 else end
    cdef Cursor cursor
    if position >= end:
        return
    if position:
        skipped = position % run.size
    seek(&cursor, &job.reduced_axes, 1, position // run.size if position else 0)
    while True:
        count = min(run.size - skipped, end - position, most)
        reduce_tile(job, acc,
                    source + (cursor.data[SOURCE] - job.reduced_axes.data[SOURCE]) + skipped * run.step[SOURCE],
                    outputs, count, position)
        position, skipped, done = position + count, skipped + count, done + count * outputs + 16
        if position == end or (done >= ITEMS_PER_CHECK and interrupted()):
            return
        done = done if done < ITEMS_PER_CHECK else 0
        if skipped == run.size:
            skipped = 0
            advance(&cursor, &job.reduced_axes)


cdef void reduce_tile(const Reduce* job, const Accumulator* acc, const char* source, Py_ssize_t outputs,
                      Py_ssize_t count, Py_ssize_t position) noexcept nogil:
    """Reduce `count` items into each output: in place if they are dense along a long enough side."""
    cdef Py_ssize_t output_step = job.kept.axes[0].step[SOURCE], item_step = job.reduced_axes.axes[0].step[SOURCE]
    cdef Py_ssize_t width = item_size(job.item_type)
    cdef bint few = outputs * count <= FEW_ITEMS
    cdef bint is_long = (count * width if job.how == SUM else count) >= LONG_RUN
    if job.prepare != NULL:
        pass
    elif job.source_type == job.item_type or (takes_truths(job.how) and item_size(job.source_type) == 1):
        if (item_step == width or count == 1) and (is_long or (few and output_step != width)):
            accumulate(acc, True, source, output_step, outputs, count, position)
            return
        if (output_step == width and item_step == outputs * width and outputs < LONG_RUN and count >= FEW_ITEMS
                and acc.places == NULL and not takes_centres(job.how)):
            reduce_narrow_columns(acc, source, item_step, count, outputs)
            return
        if output_step == width and (outputs >= LONG_RUN // 2 or few):
            accumulate(acc, False, source, item_step, count, outputs, position)
            return
    elif job.item_type == FLOAT32 and job.source_type in (FLOAT16, BFLOAT16) and item_step == 2:
        if accumulate_halves(acc, job.source_type, source, output_step, outputs, count):
            return
    reduce_staged(job, acc, source, outputs, count, position)


cdef void reduce_narrow_columns(const Accumulator* acc, const char* source, Py_ssize_t step, Py_ssize_t rows,
                                Py_ssize_t columns) noexcept nogil:
    """Several rows that follow each other count as one wide row, whose totals are combined at the end."""
    cdef int64_t totals[WIDENED_OUTPUTS]
    cdef Py_ssize_t group = 8 * max(1, min(WIDENED_OUTPUTS // 8, rows // 128) // columns), groups = rows // group
    cdef Accumulator wide = Accumulator(acc.how, acc.typenum, <char*>totals, NULL, NULL)
    cdef Accumulator merged = Accumulator(merging(acc.how), total_type(acc.how, acc.typenum), acc.totals, NULL, NULL)
    start_accumulator(&wide, group * columns)
    accumulate(&wide, False, source, group * step, groups, group * columns, 0)
    accumulate(&merged, False, wide.totals, columns * item_size(merged.typenum), group, columns, 0)
    accumulate(acc, False, source + groups * group * step, step, rows - groups * group, columns, 0)


cdef void reduce_staged(const Reduce* job, const Accumulator* whole, const char* source, Py_ssize_t outputs,
                        Py_ssize_t count, Py_ssize_t position) noexcept nogil:
    cdef Line stage[STAGE_LINES]
    cdef Py_ssize_t output_step = job.kept.axes[0].step[SOURCE], item_step = job.reduced_axes.axes[0].step[SOURCE]
    cdef Py_ssize_t width = item_size(job.item_type), room = STAGE_LINES * CACHE_LINE // width
    if job.prepare != NULL and outputs == 1:  # in short bursts, so that reading memory and adding up overlap
        room //= 8
    cdef bint few_outputs = outputs < LONG_RUN // 2
    cdef bint each_row = count > outputs if few_outputs else count >= LONG_RUN and magnitude(item_step) <= output_step
    cdef Py_ssize_t most_items = min(count, room) if each_row and not few_outputs else min(count, room // outputs)
    cdef Py_ssize_t most_outputs = room // most_items, output = 0, item, m, n
    cdef int typenum = BOOL if takes_truths(job.how) else job.item_type
    cdef Accumulator acc = whole[0]
    cdef const char* corner
    while output < outputs:
        m, item = min(most_outputs, outputs - output), 0
        acc.totals = whole.totals + output * item_size(total_type(whole.how, whole.typenum))
        acc.places, acc.centres = whole.places + output if whole.places else NULL, whole.centres + output
        while item < count:
            n = min(most_items, count - item)
            corner = source + output * output_step + item * item_step
            if each_row:
                stage_items(job, <char*>stage, typenum, corner, item_step, output_step, n, m)
                accumulate(&acc, True, <const char*>stage, n * width, m, n, position + item)
            else:
                stage_items(job, <char*>stage, typenum, corner, output_step, item_step, m, n)
                accumulate(&acc, False, <const char*>stage, m * width, n, m, position + item)
            item += n
        output += m


cdef inline void stage_items(const Reduce* job, char* stage, int typenum, const char* source, Py_ssize_t across,
                             Py_ssize_t down, Py_ssize_t columns, Py_ssize_t rows) noexcept nogil:
    cdef Py_ssize_t width = item_size(typenum)
    cdef char* runs[4]
    runs[0], runs[1], runs[2], runs[3] = stage, <char*>source, NULL, NULL
    if job.prepare == NULL or typenum != job.source_type or across != width or (rows > 1 and down != columns * width):
        copy_plane(stage, typenum, width, columns * width, source, job.source_type, across, down, columns, rows)
        runs[1] = stage
    if job.prepare != NULL:
        job.prepare(runs, rows * columns, NULL)


cdef void finish(const Reduce* job, const Accumulator* acc, const Cursor* block, Py_ssize_t outputs) noexcept nogil:
    cdef const Axis* kept = &job.kept.axes[0]
    cdef int typenum = total_type(acc.how, acc.typenum)
    cdef double* reals = <double*>acc.totals
    cdef int64_t* counts = <int64_t*>acc.totals
    cdef double divisor = job.divisor
    cdef Py_ssize_t i
    if job.finish == DIVIDED or job.finish == ROOT_OF_DIVIDED:
        for i in range(outputs):
            reals[i] /= divisor
        if job.finish == ROOT_OF_DIVIDED:
            for i in range(outputs):
                reals[i] = sqrt(reals[i])
    elif job.finish != AS_IS:
        for i in range(outputs):
            counts[i] = (counts[i] != 0) == (job.finish == IS_NOT_ZERO)
    if job.has_result:
        store_block(block.data[RESULT], job.result_type, kept.step[RESULT], acc.totals, typenum, outputs)
    if job.has_places:
        store_block(block.data[PLACES], INT64, kept.step[PLACES], <const char*>acc.places, INT64, outputs)


cdef inline void store_block(char* target, int typenum, Py_ssize_t step, const char* source, int source_type,
                             Py_ssize_t count) noexcept nogil:
    if count == 1 or step == item_size(typenum):
        cast(target, typenum, source, source_type, count)
    else:
        copy_plane(target, typenum, step, 0, source, source_type, item_size(source_type), 0, count, 1)
