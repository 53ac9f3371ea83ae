"""Products with packed weights: quantize the rows, cut the target into blocks, and give each to the microkernels.

An element is added up in an order that follows from the depth alone, so its bits depend neither on the number of
threads nor on the other rows. But a product of pairs, which takes over from a few rows on, has an order of its own.
"""

from libc.stdint cimport int8_t, int16_t, uint8_t

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport BFLOAT16, FLOAT32, divide_up, item_size
from tinytensor._kernels.gemm.microkernels cimport Block, Matrix
from tinytensor._kernels.gemm.pairs cimport multiply_pairs, pack_pairs, pairs_panel_bytes
from tinytensor._kernels.packed.layout cimport (
    BLOCK, PANEL_COLUMNS, bytes_of_panel, depth_of, is_quantized, padded_depth, panel_of, wide_type,
)
from tinytensor._kernels.packed.microkernels cimport (
    FEW_ROWS, TILE_COLUMNS, Strip, multiplied_as, multiply_strip, reads_as_stored, takes_block_sums, widen_panel,
    zero_code,
)
from tinytensor._kernels.packed.quantizing cimport quantize_row
from tinytensor._kernels.parallel.lookahead cimport expected_share, note_weights
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES, interrupted, thread_count, thread_number
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES, prefetch
from tinytensor._kernels.simd.vectors cimport floats, read_some, write_some


cdef enum:
    CACHED_BYTES = 8192 * VECTOR_BYTES  # of the left side; CPUs with narrower vectors have smaller caches
    TALLEST_BLOCK = 256
    GATES_AHEAD = 8  # rows, whose pieces are too short for the CPU to foresee
    OWN_ROWS = 48  # so many repay reading all the weights
    WIDEST_BLOCK = 512
    TASKS_PER_THREAD = 4


cdef void plan_quantizing(Product* product, Rows input, Tasks* tasks) noexcept nogil:
    product.input = input
    tasks.job, tasks.run, tasks.count = product, quantize_rows, product.rows
    tasks.scratch_bytes = 4 * product.weights.depth
    tasks.cost = 8.0 * product.rows * product.weights.depth


cdef void quantize_rows(const void* job, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Product* p = <const Product*>job
    cdef Py_ssize_t row
    cdef int zero = zero_code(p.weights)
    for row in range(begin, end):
        p.scales[row] = quantize_row(
            <uint8_t*>p.left.data + row * p.left.step, padded_depth(p.weights),
            <const float*>(p.input.data + row * p.input.step), p.weights.depth, p.weights.factors, zero, False,
            <float*>scratch,
        )
        if takes_block_sums(p.weights.typenum):
            sum_blocks(<int8_t*>p.left.data + row * p.left.step, padded_depth(p.weights))


cdef inline void sum_blocks(int8_t* codes, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t block, i
    cdef int16_t total
    for block in range(count // BLOCK):
        total = 0
        for i in range(BLOCK):
            total += codes[block * BLOCK + i]
        (<int16_t*>(codes + count))[block] = total


cdef void plan_product(Product* p, Tasks* tasks) noexcept nogil:
    cdef const Packed* weights = p.weights
    cdef Py_ssize_t width = item_size(wide_type(weights.typenum)), row_bytes = max(weights.section_depth * width, 1)
    # The weights come from memory, and a vector's multiplications take as long as copying a byte or so.
    tasks.cost = <double>weights.columns * (weights.depth * width * (2 + <double>p.rows / VECTOR_BYTES) + 4 * p.rows)
    cdef Py_ssize_t threads = thread_count() if tasks.cost >= LARGE_BYTES else 1
    cdef Py_ssize_t down = divide_up(p.rows, min(CACHED_BYTES // row_bytes, <Py_ssize_t>TALLEST_BLOCK))
    # Other operations share out rows, so a thread that has rows of its own finds them in its cache.
    if p.rows >= threads * OWN_ROWS:
        down = divide_up(down, threads) * threads
    p.block_rows = min(divide_up(divide_up(p.rows, down), 2) * 2, p.rows)
    down = divide_up(p.rows, p.block_rows)
    cdef Py_ssize_t count = down * divide_up(weights.columns, BLOCK_COLUMNS), wanted = threads * TASKS_PER_THREAD
    p.block_columns = BLOCK_COLUMNS
    if count < 2 * wanted and count % threads:
        p.block_columns //= 2
    elif weights.sections > 1:  # a section of the left side should serve many columns while it is in the cache
        p.block_columns *= min(max(count // wanted, 1), WIDEST_BLOCK // BLOCK_COLUMNS)
    tasks.job, tasks.run, tasks.count = p, run_blocks, down * divide_up(weights.columns, p.block_columns)
    tasks.scratch_bytes = p.shares = 0
    if p.rows <= FEW_ROWS and tasks.cost >= LARGE_BYTES:
        p.shares = <int>threads
        note_weights(weights.data, weights.section_bytes)
    if p.target_type != FLOAT32 or not reads_as_stored(weights.typenum, p.block_rows):
        tasks.scratch_bytes = WIDENED_BYTES + 4 * p.block_rows * p.block_columns


cdef void run_blocks(const void* job, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Product* p = <const Product*>job
    cdef Py_ssize_t task, row, rows, column, columns, across = divide_up(p.weights.columns, p.block_columns)
    cdef Rows target
    cdef const char* after
    cdef bint ends_share
    for task in range(begin, end):
        row, column = task // across * p.block_rows, task % across * p.block_columns
        rows, columns = min(p.block_rows, p.rows - row), min(p.block_columns, p.weights.columns - column)
        target = moved(p.target, row, column * item_size(p.target_type))
        if p.target_type == FLOAT32:
            ends_share = p.shares and (task + 1) * p.shares % across < p.shares
            after = expected_share(thread_number(), p.shares) if ends_share else NULL
            multiply_block(p, target, row, rows, column, columns, scratch, after)
            if p.activation != NULL or p.gate.data:
                activate(p.activation, target, moved(p.gate, row, 4 * column), rows, columns)
        else:
            multiply_and_round(p, target, row, rows, column, columns, scratch)


cdef inline void activate(Loop activation, Rows target, Rows gate, Py_ssize_t rows, Py_ssize_t columns) noexcept nogil:
    cdef char* operands[2]
    cdef Py_ssize_t i, j, left
    cdef floats some, factors
    for i in range(rows):
        operands[0] = operands[1] = target.data + i * target.step
        if activation != NULL:
            activation(operands, columns, NULL)
        if gate.data:
            j = 0
            while j < 4 * columns:
                prefetch(gate.data + (i + GATES_AHEAD) * gate.step + j)
                left = 4 * columns - j
                read_some(&some, operands[0] + j, left)
                read_some(&factors, gate.data + i * gate.step + j, left)
                write_some(operands[0] + j, some * factors, left)
                j += VECTOR_BYTES


cdef inline void multiply_and_round(const Product* p, Rows target, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column,
                                    Py_ssize_t columns, char* scratch) noexcept nogil:
    cdef Rows sums = Rows(scratch + WIDENED_BYTES, 4 * p.block_columns)
    cdef Py_ssize_t i
    multiply_block(p, sums, row, rows, column, columns, scratch, NULL)
    for i in range(rows):
        cast(target.data + i * target.step, p.target_type, sums.data + i * sums.step, FLOAT32, columns)


cdef void multiply_columns(const Product* product, Py_ssize_t column, Py_ssize_t columns, char* room) noexcept nogil:
    multiply_block(product, moved(product.target, 0, 4 * column), 0, product.rows, column, columns, room, NULL)


cdef inline Rows moved(Rows whole, Py_ssize_t row, Py_ssize_t nbytes) noexcept nogil:
    if whole.data:
        whole.data += row * whole.step + nbytes
    return whole


cdef void multiply_block(const Product* p, Rows target, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t first,
                         Py_ssize_t columns, char* room, const char* after) noexcept nogil:
    """`target` is the block's own corner. `after` has the weights that come next, unless those are the next columns."""
    cdef const Packed* weights = p.weights
    cdef Py_ssize_t section, column, end = first + columns
    cdef Strip strip
    strip.rows, strip.scales = rows, p.scales + row if is_quantized(weights.typenum) else NULL
    for section in range(weights.sections):
        if section and interrupted():
            return
        strip.left = moved(p.left, row, section * weights.section_depth * item_size(wide_type(weights.typenum)))
        strip.depth = weights.section_depth if is_quantized(weights.typenum) else depth_of(weights, section)
        strip.block_sums = padded_depth(weights) - section * (strip.depth - strip.depth // BLOCK * 2)
        column = first
        while column < end:
            strip.columns = min(<Py_ssize_t>TILE_COLUMNS, end - column)
            strip.target = moved(target, 0, 4 * (column - first))
            strip.epilogue.factors = p.epilogue.factors + column if p.epilogue.factors else NULL
            strip.epilogue.bias, strip.epilogue.addend = NULL, strip.target
            strip.epilogue.bounds = p.epilogue.bounds if section == weights.sections - 1 else NULL
            if section == 0:
                strip.epilogue.bias = p.epilogue.bias + column if p.epilogue.bias else NULL
                strip.epilogue.addend = moved(p.epilogue.addend, row, 4 * column)
            strip.panels, strip.panel_bytes = panel_of(weights, section, column), weights.panel_bytes
            column += strip.columns
            if column < end:
                strip.ahead = panel_of(weights, section, column)
            elif section + 1 < weights.sections:
                strip.ahead = panel_of(weights, section + 1, first)
            else:
                strip.ahead = after if after else panel_of(weights, 0, column if column < weights.columns else 0)
            strip.ahead_bytes = strip.ahead_pitch = weights.panel_bytes
            if p.ahead.data:
                strip.ahead = p.ahead.data + (column - strip.columns) // PANEL_COLUMNS * p.ahead.step
                strip.ahead_bytes = strip.ahead_pitch = p.ahead.step
            widen_and_multiply(&strip, weights, room)


cdef inline void widen_and_multiply(Strip* strip, const Packed* weights, char* room) noexcept nogil:
    cdef Py_ssize_t i, wide_bytes = bytes_of_panel(wide_type(weights.typenum), strip.depth)
    if reads_as_stored(weights.typenum, strip.rows):
        multiply_strip(strip, multiplied_as(weights))
        return
    for i in range(divide_up(strip.columns, PANEL_COLUMNS)):
        widen_panel(room + i * wide_bytes, strip.panels + i * strip.panel_bytes, weights.typenum, strip.depth)
    strip.panels, strip.panel_bytes = room, wide_bytes
    multiply_strip(strip, wide_type(weights.typenum))


# Where the CPU multiplies bfloat16 as it is

cdef void plan_product_of_pairs(Product* p, Tasks* tasks) noexcept nogil:
    cdef const Packed* weights = p.weights
    p.block_rows = min(p.rows, <Py_ssize_t>TALLEST_BLOCK)
    tasks.job, tasks.run = p, run_pairs
    tasks.count = divide_up(p.rows, p.block_rows) * divide_up(weights.columns, BLOCK_COLUMNS)
    tasks.cost = <double>weights.columns * (weights.depth * (4 + <double>p.rows / VECTOR_BYTES) + 4 * p.rows)
    tasks.scratch_bytes = WIDENED_BYTES + 4 * p.block_rows * BLOCK_COLUMNS


cdef void run_pairs(const void* job, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Product* p = <const Product*>job
    cdef Py_ssize_t task, i, j, row, column, across = divide_up(p.weights.columns, BLOCK_COLUMNS)
    cdef float* sums
    cdef Block block
    block.target, block.right.data = Matrix(scratch + WIDENED_BYTES, 4 * BLOCK_COLUMNS, 4), scratch
    for task in range(begin, end):
        row, column = task // across * p.block_rows, task % across * BLOCK_COLUMNS
        block.rows = min(p.block_rows, p.rows - row)
        block.columns = min(<Py_ssize_t>BLOCK_COLUMNS, p.weights.columns - column)
        sum_sections(&block, p, row, column)
        for i in range(block.rows):
            sums = <float*>block.target.data + i * BLOCK_COLUMNS
            if p.epilogue.bias:
                for j in range(block.columns):
                    sums[j] += p.epilogue.bias[column + j]
            cast(moved(p.target, row + i, 2 * column).data, BFLOAT16, sums, FLOAT32, block.columns)


cdef inline void sum_sections(Block* block, const Product* p, Py_ssize_t row, Py_ssize_t column) noexcept nogil:
    cdef Py_ssize_t i, section
    cdef Matrix panel
    for section in range(p.weights.sections):
        block.depth, block.adds = depth_of(p.weights, section), section > 0
        if section and (block.depth == 0 or interrupted()):
            return
        block.left = Matrix(moved(p.left, row, 2 * section * p.weights.section_depth).data, p.left.step, 2)
        block.panel_step = pairs_panel_bytes(block.depth)
        for i in range(divide_up(block.columns, PANEL_COLUMNS)):
            panel = Matrix(panel_of(p.weights, section, column + i * PANEL_COLUMNS), 2 * PANEL_COLUMNS, 2)
            pack_pairs(block.right.data + i * block.panel_step, panel, block.depth, PANEL_COLUMNS)
        multiply_pairs(block)
