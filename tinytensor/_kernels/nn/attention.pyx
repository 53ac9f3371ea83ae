"""Attention, for a block of queries and a block of keys at a time.

Each query keeps the peak of its scores so far, the sum of their exponentials, and the values weighted by those. When
the peak rises, both sums are scaled down. So no more than one block of scores is ever held.

Most calls go by panels: everything is transposed, so that each query has a lane of a vector. The keys and values are
then the left sides of the two products, which need no packing, and the softmax never adds across lanes. A few queries
would leave the lanes empty, so they go by rows.
"""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.float cimport DBL_MAX, FLT_MAX
from libc.math cimport INFINITY, exp
from libc.stdint cimport uint8_t
from libc.string cimport memset

from tinytensor._kernels.elements cimport (
    BOOL, FLOAT32, FLOAT64, NO_TYPE, divide_up, item_size, magnitude, working_type,
)
from tinytensor._kernels.gemm.blocks cimport copy_matrix, dense_copy, even_part, staggered
from tinytensor._kernels.gemm.microkernels cimport (
    PANEL_BYTES, TILE_ROWS, Block, flipped, multiply_dots, multiply_panels, part_of,
)
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.nn.exponentials cimport TOGETHER, peak_of, raised_exp, raised_exps, scale_row, sum_of_exps
from tinytensor._kernels.nn.lookahead cimport Lookahead, expect_rows, fetch_row
from tinytensor._kernels.parallel.iterator cimport Cursor, positions, seek
from tinytensor._kernels.parallel.pool cimport interrupted, thread_count
from tinytensor._kernels.simd.intrinsics cimport HAS_HALF_VECTORS, VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport (
    doubles, filled, floats, keep_first, keep_higher, lane_bytes, read, reals, times_plus, write,
)


cdef enum:
    FEW_QUERIES = VECTOR_BYTES // 8  # half a vector of them
    ROW_KEYS = 256  # in a block, by rows
    PANEL_KEYS = 128
    MOST_PANELS = 8  # in a task; they share each block of keys and values while it is in the cache
    TASKS_PER_THREAD = 6
    FAR_APART = 6144  # the step between rows, times the panels that read them, from which a dense copy pays

# One head's queries from `first` to `end`.
ctypedef struct Task:
    Head head
    Py_ssize_t first
    Py_ssize_t end
    Py_ssize_t first_panel
    Py_ssize_t panels

# Up to PANEL_BYTES of queries. Its matrices have a column for each, and are padded to whole vectors.
ctypedef struct Panel:
    Py_ssize_t first
    Py_ssize_t count
    Py_ssize_t row_bytes
    Matrix queries
    Matrix sums
    char peaks[PANEL_BYTES]
    char totals[PANEL_BYTES]


cdef void plan_attention(Attention* job, Tasks* tasks) noexcept nogil:
    """Only the number of panels in a task depends on the number of threads, and that changes no result."""
    cdef Py_ssize_t width = item_size(working_type(job.typenum)), heads = positions(&job.inputs, 0)
    cdef Py_ssize_t tasks_per_head = divide_up(thread_count() * TASKS_PER_THREAD, heads)
    job.by_rows = job.queries <= FEW_QUERIES and not job.causal
    job.block_keys = even_part(job.keys, ROW_KEYS if job.by_rows else PANEL_KEYS, TILE_ROWS)
    job.panels = 1 if job.by_rows else divide_up(job.queries, PANEL_BYTES // width)
    job.task_panels = even_part(job.panels, min(divide_up(job.panels, tasks_per_head), <Py_ssize_t>MOST_PANELS), 1)
    tasks.run, tasks.job, tasks.count = run_tasks, job, heads * divide_up(job.panels, job.task_panels)
    cdef double row_bytes = (<double>job.depth + job.columns) * width
    cdef double per_query = 256 + job.keys * (8 * width + row_bytes / VECTOR_BYTES)
    tasks.cost = heads * (job.queries * per_query + job.keys * row_bytes)
    tasks.scratch_bytes = lay_out_scratch(job, width) if row_bytes < 1e12 else PY_SSIZE_T_MAX


cdef Py_ssize_t lay_out_scratch(Attention* job, Py_ssize_t width) noexcept nogil:
    """The scaled queries come first. Returns the size of it all."""
    cdef Offsets* at = &job.offsets
    cdef Py_ssize_t key_bytes = staggered(job.depth * width), value_bytes = staggered(job.columns * width)
    cdef Py_ssize_t queries = job.queries, score_bytes = queries * staggered(job.block_keys * width)
    if not job.by_rows:
        queries = min(job.task_panels * PANEL_BYTES, whole_vectors(job.queries * width)) // width
        score_bytes = staggered((job.block_keys + TOGETHER) * PANEL_BYTES)
    at.sums = queries * key_bytes
    at.scores = at.sums + queries * value_bytes
    at.mask = at.scores + score_bytes
    at.keys = at.mask + score_bytes
    at.values = at.keys + job.block_keys * key_bytes
    return at.values + job.block_keys * value_bytes


cdef inline Py_ssize_t whole_vectors(Py_ssize_t nbytes) noexcept nogil:
    return divide_up(nbytes, VECTOR_BYTES) * VECTOR_BYTES


cdef inline Py_ssize_t first_query(const Attention* job, Py_ssize_t panel) noexcept nogil:
    """Panels have three vectors, and the last ones two: a panel of one would be slow."""
    cdef Py_ssize_t lanes = VECTOR_BYTES // 8 if job.typenum == FLOAT64 else VECTOR_BYTES // 4
    if panel == 0:
        return 0
    if panel == job.panels:
        return job.queries
    return lanes * min(3 * panel, divide_up(job.queries, lanes) - 2 * (job.panels - panel))


cdef void find_task(Task* task, const Attention* job, Py_ssize_t number) noexcept nogil:
    cdef Py_ssize_t per_head = divide_up(job.panels, job.task_panels)
    cdef Cursor inputs, outputs
    seek(&inputs, &job.inputs, 0, number // per_head)
    seek(&outputs, &job.outputs, 0, number // per_head)
    task.head = job.steps
    task.head.query.data, task.head.key.data, task.head.value.data = inputs.data[0], inputs.data[1], inputs.data[2]
    task.head.mask.data, task.head.target.data = inputs.data[3], outputs.data[0]
    task.first_panel = number % per_head * job.task_panels
    task.panels = min(job.task_panels, job.panels - task.first_panel)
    task.first, task.end = first_query(job, task.first_panel), first_query(job, task.first_panel + task.panels)


cdef void run_tasks(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Attention* job = <const Attention*>context
    cdef Py_ssize_t number, last = positions(&job.inputs, 0) * divide_up(job.panels, job.task_panels) - 1
    cdef Task task, following
    find_task(&following, job, begin)
    for number in range(begin, end):
        task = following
        find_task(&following, job, min(number + 1, last))
        if job.by_rows and job.typenum == FLOAT64:
            attend_by_rows(<doubles*>NULL, job, &task.head, scratch)
        elif job.by_rows:
            attend_by_rows(<floats*>NULL, job, &task.head, scratch)
        elif job.typenum == FLOAT64:
            attend_by_panels(<doubles*>NULL, job, &task, &following, scratch)
        else:
            attend_by_panels(<floats*>NULL, job, &task, &following, scratch)


# What both methods use

cdef inline int type_of(const reals* _) noexcept nogil:
    return FLOAT32 if reals is floats else FLOAT64


cdef inline double lowest(const reals* _) noexcept nogil:
    """The first peak. It is finite, so that a hidden key's distance from it is -inf and not NaN."""
    return -FLT_MAX if reals is floats else -DBL_MAX


cdef inline Block block_of(Matrix target, Matrix left, Matrix right, Py_ssize_t rows, Py_ssize_t columns,
                           Py_ssize_t depth, bint adds) noexcept nogil:
    cdef Block block
    block.target, block.left, block.right, block.adds = target, left, right, adds
    block.rows, block.columns, block.depth, block.panel_step = rows, columns, depth, PANEL_BYTES
    return block


cdef void copy_block(Matrix target, int target_type, Matrix source, int source_type, Py_ssize_t rows,
                     Py_ssize_t columns) noexcept nogil:
    """So that `copy_matrix` is inlined once."""
    copy_matrix(target, target_type, source, source_type, rows, columns)


cdef Matrix readable(Matrix rows, int stored, int wanted, Py_ssize_t count, Py_ssize_t length, Py_ssize_t panels,
                     char* room) noexcept nogil:
    """Dense rows of the wanted type: the given ones, or a copy."""
    cdef bint is_far_apart = panels > 1 and panels * magnitude(rows.row_step) >= FAR_APART
    if stored == wanted and rows.column_step == item_size(wanted) and not is_far_apart:
        return rows
    return dense_copy(room, wanted, rows, stored, count, length)


cdef inline void add_mask(const reals* _, char* scores, const char* mask, int mask_type,
                          Py_ssize_t count) noexcept nogil:
    """The mask is dense, and bool or like the scores."""
    if reals is floats:
        add_mask_to(<float*>scores, mask, mask_type, count)
    else:
        add_mask_to(<double*>scores, mask, mask_type, count)


cdef void add_mask_to(floating* scores, const char* mask, int mask_type, Py_ssize_t count) noexcept nogil:
    cdef floating hidden = -INFINITY
    cdef Py_ssize_t i
    if mask_type == BOOL:
        for i in range(count):
            scores[i] += <floating>0 if (<const uint8_t*>mask)[i] else hidden
    else:
        for i in range(count):
            scores[i] += (<const floating*>mask)[i]


# By rows

cdef void attend_by_rows(const reals* kind, const Attention* job, const Head* head, char* scratch) noexcept nogil:
    cdef int typenum = type_of(kind), mask_type = BOOL if job.mask_type == BOOL else typenum
    cdef int key_type = job.typenum if HAS_HALF_VECTORS else typenum
    cdef Py_ssize_t i, count, start = 0, width = lane_bytes(kind)
    cdef double peak, shrink
    cdef double peaks[FEW_QUERIES]
    cdef double totals[FEW_QUERIES]
    cdef Matrix keys, values, mask, queries = Matrix(scratch, staggered(job.depth * width), width)
    cdef Matrix sums = Matrix(scratch + job.offsets.sums, staggered(job.columns * width), width)
    cdef Matrix scores = Matrix(scratch + job.offsets.scores, staggered(job.block_keys * width), width)
    cdef Block block
    cdef char* row
    copy_block(queries, typenum, head.query, job.typenum, job.queries, job.depth)
    for i in range(job.queries):
        scale_row(kind, part_of(queries, i, 0).data, job.depth * width, job.scale)
        peaks[i], totals[i] = lowest(kind), 0
    while start < job.keys:
        count = min(job.block_keys, job.keys - start)
        keys = readable(part_of(head.key, start, 0), job.typenum, key_type, count, job.depth, 1,
                        scratch + job.offsets.keys)
        block = block_of(scores, queries, flipped(keys), job.queries, count, job.depth, False)
        multiply_dots(&block, typenum, key_type)
        if job.mask_type != NO_TYPE:
            mask = readable(part_of(head.mask, 0, start), job.mask_type, mask_type, job.queries, count, 1,
                            scratch + job.offsets.mask)
            for i in range(job.queries):
                add_mask(kind, part_of(scores, i, 0).data, part_of(mask, i, 0).data, mask_type, count)
        for i in range(job.queries):
            row = part_of(scores, i, 0).data
            peak = peak_of(kind, row, count * width)
            if peak > peaks[i]:
                if start > 0:
                    shrink = exp(peaks[i] - peak)
                    totals[i] *= shrink
                    scale_row(kind, part_of(sums, i, 0).data, job.columns * width, shrink)
                peaks[i] = peak
            totals[i] += sum_of_exps(kind, row, row, count * width, peaks[i], 0)
        values = readable(part_of(head.value, start, 0), job.typenum, typenum, count, job.columns, 1,
                          scratch + job.offsets.values)
        block = block_of(sums, scores, values, job.queries, job.columns, count, start > 0)
        multiply_panels(&block, typenum)
        start += count
        if start < job.keys and interrupted():
            return
    for i in range(job.queries):  # a query that sees nothing keeps its zeros
        if totals[i] != 0:
            scale_row(kind, part_of(sums, i, 0).data, job.columns * width, 1 / totals[i])
    copy_block(head.target, job.typenum, sums, typenum, job.queries, job.columns)


# By panels

cdef void attend_by_panels(const reals* kind, const Attention* job, const Task* task, const Task* following,
                           char* scratch) noexcept nogil:
    cdef const Head* head = &task.head
    cdef Panel panels[MOST_PANELS]
    cdef Panel* panel
    cdef Py_ssize_t i, count, before, start = 0, width = lane_bytes(kind)
    cdef Py_ssize_t end = min(task.end, job.keys) if job.causal else job.keys
    cdef Matrix keys, values
    cdef Lookahead ahead
    for i in range(task.panels):
        panel = &panels[i]
        panel.first = first_query(job, task.first_panel + i)
        panel.count = first_query(job, task.first_panel + i + 1) - panel.first
        panel.row_bytes, before = whole_vectors(panel.count * width), (panel.first - task.first) * width
        panel.queries = Matrix(scratch + before * job.depth, panel.row_bytes, width)
        panel.sums = Matrix(scratch + job.offsets.sums + before * job.columns, panel.row_bytes, width)
        begin_panel(kind, job, head, panel)
    while start < end:
        count = min(job.block_keys, end - start)
        keys = readable(part_of(head.key, start, 0), job.typenum, type_of(kind), count, job.depth, task.panels,
                        scratch + job.offsets.keys)
        values = readable(part_of(head.value, start, 0), job.typenum, type_of(kind), count, job.columns, task.panels,
                          scratch + job.offsets.values)
        ahead.count = 0
        if start + count < end:
            if head.key.row_step != job.depth * head.key.column_step:  # the CPU foresees adjacent rows
                expect_keys(&ahead, job, head, start + count)
        elif count >= PANEL_KEYS // 4:  # or else the call is small, and probably in the cache
            expect_rows(&ahead, head.target, task.first, task.end - task.first, job.columns)
            expect_keys(&ahead, job, &following.head, 0)
            expect_rows(&ahead, following.head.query, following.first, following.end - following.first, job.depth)
        for i in range(task.panels):
            add_keys(kind, job, head, &panels[i], keys, values, start, count, &ahead, scratch)
        start += count
        if start < end and interrupted():
            return
    for i in range(task.panels):
        finish_panel(kind, job, head, &panels[i])


cdef inline void expect_keys(Lookahead* ahead, const Attention* job, const Head* head, Py_ssize_t start) noexcept nogil:
    expect_rows(ahead, head.value, start, min(job.block_keys, job.keys - start), job.columns)
    expect_rows(ahead, head.key, start, min(job.block_keys, job.keys - start), job.depth)


cdef inline void begin_panel(const reals* kind, const Attention* job, const Head* head, Panel* panel) noexcept nogil:
    cdef reals peaks = filled(kind, lowest(kind))
    cdef Py_ssize_t vector, nbytes = job.depth * panel.row_bytes
    if panel.count * lane_bytes(kind) < panel.row_bytes:
        memset(panel.queries.data, 0, nbytes)
    copy_block(panel.queries, type_of(kind), flipped(part_of(head.query, panel.first, 0)), job.typenum, job.depth,
               panel.count)
    scale_row(kind, panel.queries.data, nbytes, job.scale)
    memset(panel.totals, 0, PANEL_BYTES)
    for vector in range(PANEL_BYTES // VECTOR_BYTES):
        write(panel.peaks + vector * VECTOR_BYTES, &peaks)


cdef inline void add_keys(const reals* kind, const Attention* job, const Head* head, Panel* panel, Matrix keys,
                          Matrix values, Py_ssize_t start, Py_ssize_t count, Lookahead* ahead,
                          char* scratch) noexcept nogil:
    cdef int typenum = type_of(kind), mask_type = BOOL if job.mask_type == BOOL else typenum
    cdef Py_ssize_t vector, width = lane_bytes(kind), lanes = panel.row_bytes // width
    cdef Matrix mask, scores = Matrix(scratch + job.offsets.scores, panel.row_bytes, width)
    if job.causal:
        count = min(count, panel.first + panel.count - start)
        if count <= 0:
            return
    cdef Block block = block_of(scores, keys, panel.queries, count, lanes, job.depth, False)
    multiply_panels(&block, typenum)
    if job.mask_type != NO_TYPE:
        mask = Matrix(scratch + job.offsets.mask, lanes * item_size(mask_type), item_size(mask_type))
        if panel.count < lanes:
            memset(mask.data, 0, count * mask.row_step)
        copy_block(mask, mask_type, flipped(part_of(head.mask, panel.first, start)), job.mask_type, count, panel.count)
        add_mask(kind, scores.data, mask.data, mask_type, count * lanes)
    if job.causal:
        hide_later_keys(kind, scores, panel.first - start, count)
    hide_rows(kind, scores, count, divide_up(count, TOGETHER) * TOGETHER)
    for vector in range(panel.row_bytes // VECTOR_BYTES):
        weigh_scores(kind, panel, vector * VECTOR_BYTES, scores.data, count, job.columns if start > 0 else 0, ahead)
    block = block_of(panel.sums, flipped(values), scores, job.columns, lanes, count, start > 0)
    multiply_panels(&block, typenum)


cdef inline void hide_rows(const reals* kind, Matrix scores, Py_ssize_t first, Py_ssize_t end) noexcept nogil:
    cdef reals hidden = filled(kind, -INFINITY)
    cdef Py_ssize_t vector
    for vector in range((end - first) * scores.row_step // VECTOR_BYTES):
        write(scores.data + first * scores.row_step + vector * VECTOR_BYTES, &hidden)


cdef inline void hide_later_keys(const reals* kind, Matrix scores, Py_ssize_t diagonal,
                                 Py_ssize_t count) noexcept nogil:
    """Row `diagonal` is the last that the first query sees. Each row after it is hidden from one more."""
    cdef reals seen, hidden
    cdef Py_ssize_t key, nbytes
    cdef char* at
    for key in range(max(diagonal + 1, 0), count):
        at, nbytes = part_of(scores, key, 0).data, (key - diagonal) * lane_bytes(kind)
        while nbytes > 0:
            hidden = filled(kind, -INFINITY)
            read(&seen, at)
            keep_first(&hidden, min(nbytes, <Py_ssize_t>VECTOR_BYTES), &seen)
            write(at, &hidden)
            at, nbytes = at + VECTOR_BYTES, nbytes - VECTOR_BYTES


cdef inline void weigh_scores(const reals* kind, Panel* panel, Py_ssize_t at, char* scores, Py_ssize_t count,
                              Py_ssize_t summed_rows, Lookahead* ahead) noexcept nogil:
    """Turn the scores of one vector of queries into exponentials, and bring their sums so far to the new peaks.

    Hidden rows pad the scores to a multiple of TOGETHER.
    """
    cdef reals several[TOGETHER]
    cdef reals some, old_peaks, peaks, shrink, totals = filled(kind, 0)
    cdef Py_ssize_t i, group, groups = divide_up(count, TOGETHER), step = panel.row_bytes
    scores += at
    read(&old_peaks, panel.peaks + at)
    for i in range(TOGETHER):
        several[i] = old_peaks
    for group in range(groups):
        for i in range(TOGETHER):
            read(&some, scores + (group * TOGETHER + i) * step)
            keep_higher(&several[i], &some)
    peaks = several[0]
    for i in range(1, TOGETHER):
        keep_higher(&peaks, &several[i])
    write(panel.peaks + at, &peaks)
    for group in range(groups):
        fetch_row(ahead)
        for i in range(TOGETHER):
            read(&some, scores + (group * TOGETHER + i) * step)
            several[i] = some - peaks
        raised_exps(several, TOGETHER, 0)
        for i in range(TOGETHER):
            write(scores + (group * TOGETHER + i) * step, &several[i])
            totals += several[i]
    shrink = raised_exp(old_peaks - peaks, 0)
    read(&some, panel.totals + at)
    totals = times_plus(some, shrink, totals)
    write(panel.totals + at, &totals)
    scale_column(panel.sums.data + at, step, summed_rows, shrink)


cdef inline void scale_column(char* at, Py_ssize_t step, Py_ssize_t rows, reals factors) noexcept nogil:
    cdef reals some
    for _ in range(rows):
        read(&some, at)
        some *= factors
        write(at, &some)
        at += step


cdef inline void finish_panel(const reals* kind, const Attention* job, const Head* head,
                              const Panel* panel) noexcept nogil:
    cdef reals totals, ones = filled(kind, 1)
    cdef Py_ssize_t vector
    for vector in range(panel.row_bytes // VECTOR_BYTES):
        read(&totals, panel.totals + vector * VECTOR_BYTES)
        keep_higher(&totals, &ones)  # a peak adds 1, so this changes only a query that sees nothing and has zeros
        scale_column(panel.sums.data + vector * VECTOR_BYTES, panel.row_bytes, job.columns, ones / totals)
    copy_block(part_of(head.target, panel.first, 0), job.typenum, flipped(panel.sums), type_of(kind), panel.count,
               job.columns)
