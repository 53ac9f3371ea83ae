"""Matrix products: choose a method, cut them into blocks that stay in the cache, and finish each block while it does.

The method and the depth of a block follow from the shapes and strides alone. So a result is the same however the rows
and columns are shared between threads.
"""

from libc.stdint cimport uint32_t, uint64_t

from tinytensor._kernels.elements cimport BFLOAT16, FLOAT64, divide_up, is_float_type, working_type
from tinytensor._kernels.gemm.blocks cimport copy_matrix, dense_copy, even_part, is_scattered, pack_panels, staggered
from tinytensor._kernels.gemm.microkernels cimport (
    PANEL_BYTES, TILE_ROWS, Block, flipped, multiply_dots, multiply_one_dot, multiply_panels, part_of,
)
from tinytensor._kernels.gemm.pairs cimport PAIRS_SIDE, multiply_pairs, pack_pairs, pairs_panel_bytes, suits_pairs
from tinytensor._kernels.parallel.iterator cimport Axis, Cursor, advance, merge_axes, positions, seek
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES, interrupted, thread_count
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, HAS_HALF_VECTORS, VECTOR_BYTES

ctypedef fused number:
    float
    double
    uint32_t
    uint64_t

# The methods, by what they do with the right side.
cdef enum:
    PACKED  # copy a block of it into panels, which many rows then use
    PAIRS  # the same, for a CPU that multiplies bfloat16 as it is
    IN_PLACE  # read its dense rows where they are
    DOTS  # read its dense columns where they are
    ONE_DOT  # read its one column where it is, and likewise the one row of the left side

cdef enum:
    FEW_ROWS = VECTOR_BYTES // 8  # half a vector of them; so few are not worth packing for
    STREAMING_ROWS = 16  # up to this many take a few rows of a large right side at a time, in the order of memory
    STREAMED_BYTES = 16 * 1024  # at least, in such a strip
    FEW_CHANNELS = 4  # so few columns of many rows are quickly transposed
    FLIPPED_ROWS = 256  # up to this many are cheaper to transpose than a wide right side
    SMALL_BYTES = 32 * 1024  # of a right side that stays in the first cache
    PACKED_DEPTH = 768
    DOT_BYTES = 8192
    STRIP_ROWS = 32
    WIDEST_ROW = STRIP_BYTES // STRIP_ROWS - 2 * CACHE_LINE
    TALLEST_BLOCK = 1024
    TASKS_PER_THREAD = 4


cdef void plan_products(Products* products, Tasks* tasks) noexcept nogil:
    cdef Product* p = &products.each
    cdef Plan* plan = &products.plan
    cdef Py_ssize_t count = merge_batch(products)
    cdef double rows = p.rows, columns = p.columns, depth = p.depth
    cdef Py_ssize_t* steps
    cdef int i
    # A vector's multiplications take as long as copying a few bytes.
    tasks.cost = count * item_size(p.target_type) * (
        rows * columns * depth / VECTOR_BYTES + (rows * depth + columns * (rows + depth)) / 2 + 32
    )
    choose_method(p, plan)
    if plan.flipped:
        for i in range(products.batch.rank):
            steps = products.batch.axes[i].step
            steps[1], steps[2] = steps[2], steps[1]
    products.batch.data[0], products.batch.data[1] = p.target.data, p.left.data
    products.batch.data[2], products.batch.data[3] = p.right.data, p.addend.data
    tasks.job, tasks.count, tasks.run, tasks.scratch_bytes = products, count, run_small, 0
    if is_small(p, plan):
        return
    choose_blocks(p, plan, 1 if tasks.cost < LARGE_BYTES else divide_up(thread_count() * TASKS_PER_THREAD, count))
    tasks.count *= divide_up(p.rows, plan.rows) * divide_up(p.columns, plan.columns)
    tasks.run, tasks.scratch_bytes = run_blocks, PRODUCT_SCRATCH


# Planning

cdef inline Py_ssize_t merge_batch(Products* products) noexcept nogil:
    """Returns how many products are left."""
    cdef Product* p = &products.each
    cdef Axis* inner = &products.batch.axes[0]
    if products.batch.rank:
        merge_axes(&products.batch)
    if products.batch.rank and inner.step[2] == 0:  # evenly spaced matrices with one right side are one tall matrix
        if p.rows == 1:
            p.target.row_step, p.left.row_step, p.addend.row_step = inner.step[0], inner.step[1], inner.step[3]
        if (inner.step[0] == p.rows * p.target.row_step and inner.step[1] == p.rows * p.left.row_step
                and inner.step[3] == p.rows * p.addend.row_step):
            p.rows *= inner.size
            inner.size = 1
    return positions(&products.batch, 0)


cdef inline void flip(Product* p, Plan* plan) noexcept nogil:
    p.left, p.right = flipped(p.right), flipped(p.left)
    p.left_type, p.right_type = p.right_type, p.left_type
    p.target, p.addend = flipped(p.target), flipped(p.addend)
    p.rows, p.columns = p.columns, p.rows
    plan.flipped = not plan.flipped


cdef inline void choose_method(Product* p, Plan* plan) noexcept nogil:
    """The larger factor should be read once and in place: as the left side, or by few rows."""
    plan.typenum, plan.flipped = working_type(p.target_type), False
    cdef Py_ssize_t width = item_size(plan.typenum)
    cdef bint has_few_channels = max(p.columns, p.depth) <= FEW_CHANNELS and p.rows >= 4 * STRIP_ROWS
    cdef bint is_narrow = p.columns < p.rows and p.columns <= FEW_ROWS and (p.columns == 1 or p.depth >= 8 * FEW_ROWS)
    if has_few_channels or is_narrow:
        flip(p, plan)
    cdef bint as_it_is = p.right_type == plan.typenum, by_columns = p.right.row_step == item_size(p.right_type)
    if p.rows == p.columns == 1 and as_it_is and p.left_type == p.right_type and is_float_type(plan.typenum):
        plan.method = ONE_DOT
    elif has_few_channels and by_columns:
        plan.method = PACKED
    elif by_columns and p.depth >= 4 and (as_it_is or (HAS_HALF_VECTORS and plan.typenum == FLOAT32)) and (
        p.rows <= 2 or (p.rows <= FEW_ROWS and p.depth >= 4 * p.rows)
    ):
        plan.method = DOTS
    elif by_columns and p.depth >= 128 and p.rows <= FLIPPED_ROWS and 2 * p.rows <= p.columns:
        flip(p, plan)
        plan.method = PACKED
    elif as_it_is and (p.right.column_step == width or p.columns == 1):
        plan.method = IN_PLACE if p.rows <= STREAMING_ROWS or fits_first_cache(p, width) else PACKED
    else:
        plan.method = PACKED
    if plan.method == PACKED and p.left_type == p.right_type == BFLOAT16 and suits_pairs(p.rows, p.columns, p.depth):
        plan.method = PAIRS
    plan.staged = (p.target_type != plan.typenum or (p.target.column_step != width and p.columns > 1)
                   or (p.addend.data == p.target.data and p.alpha != NULL))


cdef inline bint fits_first_cache(const Product* p, Py_ssize_t width) noexcept nogil:
    return <double>p.depth * p.columns * width <= SMALL_BYTES


cdef inline bint is_small(const Product* p, const Plan* plan) noexcept nogil:
    """Whether it is one block, which needs no scratch memory."""
    cdef Py_ssize_t width = item_size(plan.typenum)
    if plan.method in (PACKED, PAIRS) or plan.staged or not fits_first_cache(p, width) or not has_plain_addend(p, plan):
        return False
    return plan.method == ONE_DOT or (p.left_type == plan.typenum and p.rows <= STRIP_ROWS and p.depth <= PACKED_DEPTH
                                      and (plan.method == IN_PLACE or p.left.column_step == width))


cdef inline bint has_plain_addend(const Product* p, const Plan* plan) noexcept nogil:
    return p.addend.data == NULL or (
        p.target_type == plan.typenum and p.addend.column_step in (0, item_size(plan.typenum))
    )


cdef void choose_blocks(const Product* p, Plan* plan, Py_ssize_t wanted) noexcept nogil:
    """Into about `wanted` blocks, or more if the caches need that."""
    cdef Py_ssize_t width = item_size(plan.typenum), panel = PANEL_BYTES // width, columns = WIDEST_ROW // width
    # CPUs with narrower vectors have smaller caches.
    cdef Py_ssize_t cached_bytes = PANELS_BYTES if VECTOR_BYTES == 64 else PANELS_BYTES // 2
    cdef bint streams = (
        plan.method in (PACKED, IN_PLACE) and p.rows <= STREAMING_ROWS and not fits_first_cache(p, width)
        and p.right.column_step == item_size(p.right_type) and p.columns > panel
    )
    cdef Py_ssize_t streamed = 8 if plan.method == IN_PLACE and p.rows <= 4 else 16  # few rows wait only for memory
    if plan.method == DOTS or plan.method == ONE_DOT:
        plan.depth = even_part(p.depth, (DOT_BYTES if plan.method == DOTS else SMALL_BYTES) // width, 64)
    elif streams:
        plan.depth = even_part(p.depth, max(streamed, STREAMED_BYTES // width // p.columns), streamed)
    else:
        plan.depth = even_part(p.depth, PACKED_DEPTH, PAIRS_SIDE if plan.method == PAIRS else 16)
    if plan.method == PACKED:
        columns = min(columns, cached_bytes // (plan.depth * PANEL_BYTES) * panel)
    elif plan.method == PAIRS:
        panel = PAIRS_SIDE  # two panels go together
        columns = min(columns, cached_bytes // (2 * pairs_panel_bytes(plan.depth)) * panel)
    if streams:  # long runs of each row matter more than small blocks
        wanted = divide_up(wanted, TASKS_PER_THREAD)
    # Rows share the cost of packing, so the columns are cut first, while each block has several panels.
    if p.rows <= 4 * STRIP_ROWS or plan.depth < p.depth:
        columns = min(columns, max(divide_up(p.columns, wanted), 4 * panel if p.rows > STRIP_ROWS else panel))
    plan.columns = even_part(p.columns, columns, panel)
    cdef Py_ssize_t rows = max(divide_up(p.rows, divide_up(wanted, divide_up(p.columns, plan.columns))), STRIP_ROWS)
    if plan.depth == p.depth:  # the panels serve a thread's next block too
        rows = min(rows, 2 * STRIP_ROWS) if wanted > 1 else min(rows, TALLEST_BLOCK)
    else:
        rows = min(rows, SUMS_BYTES // staggered(plan.columns * width) if plan.staged else TALLEST_BLOCK)
    plan.rows = even_part(p.rows, rows, PAIRS_SIDE if plan.method == PAIRS else TILE_ROWS)


# Running

cdef inline void move_to(Product* p, const Cursor* cursor) noexcept nogil:
    p.target.data, p.left.data = cursor.data[0], cursor.data[1]
    p.right.data, p.addend.data = cursor.data[2], cursor.data[3]


cdef inline void run_microkernel(const Block* block, const Product* p, const Plan* plan) noexcept nogil:
    if plan.method == DOTS:
        multiply_dots(block, plan.typenum, p.right_type)
    elif plan.method == PAIRS:
        multiply_pairs(block)
    elif plan.method == ONE_DOT:
        multiply_one_dot(block, plan.typenum)
    else:
        multiply_panels(block, plan.typenum)


cdef void run_small(const void* job, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Products* products = <const Products*>job
    cdef Product p = products.each
    cdef Cursor cursor
    seek(&cursor, &products.batch, 0, begin)
    for _ in range(begin, end):
        move_to(&p, &cursor)
        multiply_small(&p, &products.plan)
        advance(&cursor, &products.batch)


cdef inline void multiply_small(const Product* p, const Plan* plan) noexcept nogil:
    cdef Block block
    block.target, block.left, block.right = p.target, p.left, p.right
    block.rows, block.columns, block.depth = p.rows, p.columns, p.depth
    block.panel_step, block.adds = PANEL_BYTES, p.addend.data == p.target.data
    run_microkernel(&block, p, plan)
    if p.alpha != NULL or (p.addend.data != NULL and not block.adds):
        scale_and_add(&block, plan.typenum, p.addend, p.alpha, p.beta)


cdef void run_blocks(const void* job, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Products* products = <const Products*>job
    cdef const Plan* plan = &products.plan
    cdef Product p = products.each
    cdef Cursor cursor
    cdef Py_ssize_t task, down = divide_up(p.rows, plan.rows), across = divide_up(p.columns, plan.columns)
    for task in range(begin, end):
        seek(&cursor, &products.batch, 0, task // down // across)
        move_to(&p, &cursor)
        multiply_block(&p, plan, task % down * plan.rows, task // down % across * plan.columns, scratch)


cdef void multiply_block(const Product* p, const Plan* plan, Py_ssize_t row, Py_ssize_t column,
                         char* scratch) noexcept nogil:
    cdef char* strip = scratch + CACHE_LINE + PANELS_BYTES
    cdef Py_ssize_t done, width = item_size(plan.typenum), rows = min(plan.rows, p.rows - row), start = 0
    cdef bint accumulates = p.addend.data == p.target.data and not plan.staged
    cdef Block block
    block.columns = min(plan.columns, p.columns - column)
    cdef Matrix sums = part_of(p.target, row, column)
    if plan.staged:
        sums = Matrix(strip + STRIP_BYTES, staggered(block.columns * width), width)
    while start < p.depth:
        block.depth, block.adds = min(plan.depth, p.depth - start), accumulates or start > 0
        find_right(&block, p, plan, part_of(p.right, start, column), scratch)
        done = 0
        while done < rows:
            block.rows = min(<Py_ssize_t>STRIP_ROWS, rows - done)
            block.target = sums if plan.staged and plan.depth == p.depth else part_of(sums, done, 0)
            block.left = part_of(p.left, row + done, start)
            block.left = readable_left(&block, p, plan, strip)
            run_microkernel(&block, p, plan)
            if start + block.depth == p.depth and not accumulates:
                finish(&block, p, plan, row + done, column, strip)
            done += STRIP_ROWS
        start += block.depth
        if start < p.depth and interrupted():
            return


cdef inline Matrix readable_left(const Block* block, const Product* p, const Plan* plan, char* room) noexcept nogil:
    cdef Matrix left = block.left
    cdef Py_ssize_t width = item_size(plan.typenum)
    if plan.method == ONE_DOT or (plan.method == PAIRS and left.column_step == 2):
        return left
    if plan.method == PAIRS:
        return dense_copy(room, BFLOAT16, left, BFLOAT16, block.rows, block.depth)
    if p.left_type == plan.typenum and (
        left.column_step == width if plan.method == DOTS else not is_scattered(left, block.depth)
    ):
        return left
    if plan.method != DOTS and left.row_step == item_size(p.left_type):  # it can stay transposed
        return flipped(dense_copy(room, plan.typenum, flipped(left), p.left_type, block.depth, block.rows))
    return dense_copy(room, plan.typenum, left, p.left_type, block.rows, block.depth)


cdef inline void find_right(Block* block, const Product* p, const Plan* plan, Matrix right,
                            char* scratch) noexcept nogil:
    """The scratch memory begins with a note of what the panels hold."""
    cdef Py_ssize_t[3] wanted = [<Py_ssize_t>right.data, block.columns, block.depth]
    cdef Py_ssize_t* held = <Py_ssize_t*>scratch
    block.right, block.panel_step = right, PANEL_BYTES
    if plan.method not in (PACKED, PAIRS):
        return
    block.right = Matrix(scratch + CACHE_LINE, PANEL_BYTES, 0)
    block.panel_step = pairs_panel_bytes(block.depth) if plan.method == PAIRS else block.depth * PANEL_BYTES
    if held[0] == wanted[0] and held[1] == wanted[1] and held[2] == wanted[2]:
        return
    held[0], held[1], held[2] = wanted[0], wanted[1], wanted[2]
    if plan.method == PAIRS:
        pack_pairs(block.right.data, right, block.depth, block.columns)
    else:
        pack_panels(block.right.data, plan.typenum, right, p.right_type, block.depth, block.columns)


cdef inline void finish(const Block* sums, const Product* p, const Plan* plan, Py_ssize_t row, Py_ssize_t column,
                        char* room) noexcept nogil:
    cdef Matrix addend = p.addend
    if addend.data != NULL:
        addend = part_of(addend, row, column)
    if not has_plain_addend(p, plan):
        addend = dense_copy(room, plan.typenum, addend, p.target_type, sums.rows if addend.row_step else 1,
                            sums.columns if addend.column_step else 1)
        if p.addend.row_step == 0:
            addend.row_step = 0
        if p.addend.column_step == 0:
            addend.column_step = 0
    if addend.data != NULL or p.alpha != NULL:
        scale_and_add(sums, plan.typenum, addend, p.alpha, p.beta)
    if plan.staged:
        copy_matrix(part_of(p.target, row, column), p.target_type, sums.target, plan.typenum, sums.rows, sums.columns)


cdef void scale_and_add(const Block* sums, int typenum, Matrix addend, const void* alpha,
                        const void* beta) noexcept nogil:
    if typenum == FLOAT32:
        scale_and_add_rows(sums, addend, <const float*>alpha, <const float*>beta)
    elif typenum == FLOAT64:
        scale_and_add_rows(sums, addend, <const double*>alpha, <const double*>beta)
    elif item_size(typenum) == 4:
        scale_and_add_rows(sums, addend, <const uint32_t*>alpha, <const uint32_t*>beta)
    else:
        scale_and_add_rows(sums, addend, <const uint64_t*>alpha, <const uint64_t*>beta)


cdef inline void scale_and_add_rows(const Block* sums, Matrix addend, const number* given_alpha,
                                    const number* given_beta) noexcept nogil:
    cdef number alpha = given_alpha[0] if given_alpha else 1, beta = given_beta[0] if given_beta else 1, single
    cdef Py_ssize_t i, row, columns = sums.columns
    cdef number* totals
    cdef const number* terms
    for row in range(sums.rows):
        totals = <number*>(sums.target.data + row * sums.target.row_step)
        terms = <const number*>(addend.data + row * addend.row_step) if addend.data else NULL
        if terms and addend.column_step:
            for i in range(columns):
                totals[i] = alpha * totals[i] + beta * terms[i]
        else:
            single = beta * terms[0] if terms else 0
            for i in range(columns):
                totals[i] = alpha * totals[i] + single
