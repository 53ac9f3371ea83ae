"""Small and batched matrix products. Integers wrap.

The method is chosen from the whole product's shape and strides, and it adds up each element in an order
that depends on the depth alone. So a result is the same however the work is shared between threads.
"""

from libc.string cimport memcpy

from tinytensor._kernels.copy.transpose cimport transpose
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, divide_up, item_size
from tinytensor._kernels.parallel.iterator cimport Axis, Cursor, advance, merge_axes, positions, seek
from tinytensor._kernels.parallel.pool cimport parallel_for
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport (
    add, clear, doubles, floats, ints, lane_bytes, longs, multiply_add, read, read_first, splat, sum_each, write,
)

ctypedef fused lanes:
    floats
    doubles
    ints
    longs

cdef enum:
    PANEL_DEPTH = 256  # a panel of the right side, this deep and three vectors wide, stays in the first cache
    PANEL_BYTES = 96
    DOT_BYTES = 8192  # longer dot products are added up in parts, which keeps them accurate
    BLOCK_ROWS = 64  # what one thread takes of a product
    BLOCK_COLUMNS = 192

blas_work = 1 << 26 if VECTOR_BYTES == 32 else 1 << 20


cdef inline void write_first(char* target, const char* source, Py_ssize_t nbytes) noexcept nogil:
    """Copy 4 to 32 bytes in pieces that do not straddle the stores which made them."""
    cdef Py_ssize_t done = 0, piece = 32
    for _ in range(4):
        if nbytes & piece:
            memcpy(target + done, source + done, piece)
            done += piece
        piece >>= 1


cdef inline void deposit(char* target, lanes* value, Py_ssize_t nbytes, bint adds) noexcept nogil:
    """Store, or add to the target, a vector or its first bytes."""
    cdef lanes total = value[0], old
    if adds:
        if nbytes == VECTOR_BYTES:
            read(&old, target)
        else:
            read_first(&old, target, nbytes)
        add(&total, &old)
    if nbytes == VECTOR_BYTES:
        write(target, &total)
    else:
        old = total
        write_first(target, <char*>&old, nbytes & (VECTOR_BYTES - 1))


cdef inline void row_tile(lanes* _, const Product* p, Py_ssize_t row, Py_ssize_t at, int rows, int vectors,
                          Py_ssize_t nbytes, bint adds) noexcept nogil:
    """`rows` by `vectors` of the target, from byte `at` of a row on. Each vector has `nbytes` in use."""
    cdef lanes sums[12]
    cdef lanes terms[8]
    cdef lanes factor
    cdef const char* left = p.left.data + row * p.left.row_step
    cdef const char* right = p.right.data + at
    cdef char* target = p.target.data + row * p.target.row_step + at
    cdef Py_ssize_t i, j, _k, target_step = p.target.row_step
    for i in range(rows):
        for j in range(vectors):
            clear(&sums[i * vectors + j])
    for _k in range(p.depth):
        for j in range(vectors):
            if nbytes == VECTOR_BYTES:
                read(&terms[j], right + j * VECTOR_BYTES)
            else:
                read_first(&terms[j], right, nbytes)
        for i in range(rows):
            splat(&factor, left + i * p.left.row_step)
            for j in range(vectors):
                multiply_add(&sums[i * vectors + j], &factor, &terms[j])
        left += p.left.column_step
        right += p.right.row_step
    for i in range(rows):
        for j in range(vectors):
            deposit(target + i * target_step + j * VECTOR_BYTES, &sums[i * vectors + j], nbytes, adds)


cdef inline void row_band(lanes* kind, const Product* p, Py_ssize_t row, int rows, int widest,
                          bint adds) noexcept nogil:
    cdef Py_ssize_t at = 0, nbytes = p.columns * lane_bytes(kind)
    while nbytes - at >= widest * VECTOR_BYTES:
        row_tile(kind, p, row, at, rows, widest, VECTOR_BYTES, adds)
        at += widest * VECTOR_BYTES
    while nbytes - at >= 2 * VECTOR_BYTES:
        row_tile(kind, p, row, at, rows, 2, VECTOR_BYTES, adds)
        at += 2 * VECTOR_BYTES
    if nbytes - at >= VECTOR_BYTES:
        row_tile(kind, p, row, at, rows, 1, VECTOR_BYTES, adds)
        at += VECTOR_BYTES
    if nbytes > at:
        row_tile(kind, p, row, at, rows, 1, (nbytes - at) & (VECTOR_BYTES - 1), adds)


cdef void row_bands(lanes* kind, const Product* p, bint adds) noexcept nogil:
    """Each row of the target is a weighted sum of the right side's rows, which must be dense."""
    cdef Py_ssize_t row = 0
    while p.rows - row >= 4:
        row_band(kind, p, row, 4, 3, adds)
        row += 4
    if p.rows - row >= 2:
        row_band(kind, p, row, 2, 4, adds)
        row += 2
    if p.rows > row:
        row_band(kind, p, row, 1, 8, adds)


cdef inline void take_depth(Product* part, const Product* whole, Py_ssize_t first, Py_ssize_t most) noexcept nogil:
    part[0] = whole[0]
    part.depth = min(most, whole.depth - first)
    part.left.data += first * whole.left.column_step
    part.right.data += first * whole.right.row_step


cdef void by_rows(lanes* kind, const Product* p) noexcept nogil:
    cdef Product part
    cdef Py_ssize_t i
    if p.depth <= PANEL_DEPTH:
        row_bands(kind, p, False)
        return
    for i in range(divide_up(p.depth, PANEL_DEPTH)):
        take_depth(&part, p, i * PANEL_DEPTH, PANEL_DEPTH)
        row_bands(kind, &part, i > 0)


cdef inline void pack(char* panel, const Product* p, Py_ssize_t width) noexcept nogil:
    cdef Matrix right = p.right
    cdef Py_ssize_t row, column, columns = p.columns
    if right.row_step == width and p.depth >= 8 and columns >= 8:
        transpose(panel, PANEL_BYTES, right.data, right.column_step, width, columns, p.depth)
    elif right.column_step == width and columns * width == PANEL_BYTES:
        for row in range(p.depth):
            memcpy(panel + row * PANEL_BYTES, right.data + row * right.row_step, PANEL_BYTES)
    else:
        for row in range(p.depth):
            for column in range(columns):
                memcpy(panel + row * PANEL_BYTES + column * width,
                       right.data + row * right.row_step + column * right.column_step, width)


cdef void by_panels(lanes* kind, const Product* p) noexcept nogil:
    """As `by_rows`, on dense copies of one panel of the right side after another."""
    cdef char room[PANEL_DEPTH * PANEL_BYTES + 64]
    cdef char* panel = &room[-<size_t>&room[0] & 63]
    cdef Product part
    cdef Py_ssize_t i, j, width = lane_bytes(kind), columns = PANEL_BYTES // width
    for i in range(divide_up(p.depth, PANEL_DEPTH)):
        for j in range(divide_up(p.columns, columns)):
            take_depth(&part, p, i * PANEL_DEPTH, PANEL_DEPTH)
            part.columns = min(columns, p.columns - j * columns)
            part.target.data += j * PANEL_BYTES
            part.right.data += j * columns * p.right.column_step
            pack(panel, &part, width)
            part.right = Matrix(panel, PANEL_BYTES, width)
            row_bands(kind, &part, i > 0)


cdef inline void dot_step(lanes* sums, const char* left, Py_ssize_t left_step, const char** right, Py_ssize_t at,
                          int rows, Py_ssize_t nbytes) noexcept nogil:
    cdef lanes factors[2]
    cdef lanes term
    cdef Py_ssize_t i, j
    for i in range(rows):
        if nbytes == VECTOR_BYTES:
            read(&factors[i], left + i * left_step + at)
        else:
            read_first(&factors[i], left + i * left_step + at, nbytes)
    for j in range(4):
        if nbytes == VECTOR_BYTES:
            read(&term, right[j] + at)
        else:
            read_first(&term, right[j] + at, nbytes)
        for i in range(rows):
            multiply_add(&sums[4 * i + j], &factors[i], &term)


cdef inline void dot_tile(lanes* kind, const Product* p, Py_ssize_t row, Py_ssize_t column, int rows,
                          Py_ssize_t columns, bint adds) noexcept nogil:
    """`rows` by up to 4 dot products. The last column stands in for those that are missing."""
    cdef lanes sums[8]
    cdef lanes totals[2]
    cdef const char* right[4]
    cdef const char* left = p.left.data + row * p.left.row_step
    cdef Py_ssize_t i, j, width = lane_bytes(kind), nbytes = p.depth * width, at = 0
    cdef char* target = p.target.data + row * p.target.row_step + column * width
    for j in range(4):
        right[j] = p.right.data + (column + min(j, columns - 1)) * p.right.column_step
        for i in range(rows):
            clear(&sums[4 * i + j])
    while at + VECTOR_BYTES <= nbytes:
        dot_step(sums, left, p.left.row_step, right, at, rows, VECTOR_BYTES)
        at += VECTOR_BYTES
    if at < nbytes:
        dot_step(sums, left, p.left.row_step, right, at, rows, nbytes & (VECTOR_BYTES - 1))
    for i in range(rows):
        sum_each(totals, &sums[4 * i])
        if adds:
            add_totals(target + i * p.target.row_step, totals, columns * width)
        else:
            write_first(target + i * p.target.row_step, <char*>totals, columns * width)


cdef void add_totals(char* target, lanes* totals, Py_ssize_t nbytes) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(divide_up(nbytes, VECTOR_BYTES)):
        deposit(target + i * VECTOR_BYTES, &totals[i], min(nbytes - i * VECTOR_BYTES, <Py_ssize_t>VECTOR_BYTES), True)


cdef inline void dot_band(lanes* kind, const Product* p, Py_ssize_t row, int rows, bint adds) noexcept nogil:
    cdef Py_ssize_t column = 0
    while p.columns - column >= 4:
        dot_tile(kind, p, row, column, rows, 4, adds)
        column += 4
    if p.columns > column:
        dot_tile(kind, p, row, column, rows, (p.columns - column) & 3, adds)


cdef void by_dots(lanes* kind, const Product* p) noexcept nogil:
    """For dense rows on the left and dense columns on the right."""
    cdef Product part
    cdef Py_ssize_t i, row, most = DOT_BYTES // lane_bytes(kind)
    for i in range(divide_up(p.depth, most)):
        take_depth(&part, p, i * most, most)
        for row in range(p.rows // 2):
            dot_band(kind, &part, 2 * row, 2, i > 0)
        if p.rows % 2:
            dot_band(kind, &part, p.rows - 1, 1, i > 0)


cdef Method choose_method(lanes* kind, const Product* p) noexcept nogil:
    cdef Py_ssize_t width = lane_bytes(kind)
    cdef bint dense_rows = p.right.column_step == width or p.columns == 1
    if p.left.column_step == width == p.right.row_step and p.depth >= 4:
        # Adding up the lanes costs less than transposing the right side, unless many rows share that.
        if p.rows <= 2 or 4 * p.rows <= p.depth or p.columns == 1:
            return <Method>by_dots[lanes]
    if dense_rows and (p.rows < 16 or p.depth * p.columns * width <= PANEL_DEPTH * PANEL_BYTES):
        return <Method>by_rows[lanes]
    return <Method>by_panels[lanes]


cdef inline void simplify_products(Products* products) noexcept nogil:
    cdef Product* p = &products.each
    cdef Axis* inner = &products.batch.axes[0]
    if products.batch.rank:
        merge_axes(&products.batch)
    if products.batch.rank and inner.step[2] == 0 and (p.rows == 1 or inner.step[1] == p.rows * p.left.row_step):
        # Evenly spaced matrices with one right side are one tall matrix.
        if p.rows == 1:
            p.left.row_step = inner.step[1]
        p.rows *= inner.size
        inner.size = 1


cdef inline void transpose_products(Products* products) noexcept nogil:
    """A single column is worked out as a single row, which fills the vectors."""
    cdef Product* p = &products.each
    cdef StridedIter* batch = &products.batch
    cdef Matrix left = p.left
    cdef int i
    p.left = Matrix(NULL, p.right.column_step, p.right.row_step)
    p.right = Matrix(NULL, left.column_step, left.row_step)
    p.rows, p.columns = 1, p.rows
    batch.data[1], batch.data[2] = batch.data[2], batch.data[1]
    for i in range(batch.rank):
        batch.axes[i].step[1], batch.axes[i].step[2] = batch.axes[i].step[2], batch.axes[i].step[1]


cdef void run_whole(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Products* products = <Products*>context
    cdef Product p = products.each
    cdef Cursor cursor
    seek(&cursor, &products.batch, 0, begin)
    for _ in range(begin, end):
        p.target.data, p.left.data, p.right.data = cursor.data[0], cursor.data[1], cursor.data[2]
        products.method(NULL, &p)
        advance(&cursor, &products.batch)


cdef void run_blocks(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Products* products = <Products*>context
    cdef Product p = products.each
    cdef Cursor cursor
    cdef Py_ssize_t block, row, column, blocks = products.row_blocks * products.column_blocks
    for block in range(begin, end):
        seek(&cursor, &products.batch, 0, block // blocks)
        row = block % blocks // products.column_blocks * BLOCK_ROWS
        column = block % products.column_blocks * BLOCK_COLUMNS
        p.rows = min(<Py_ssize_t>BLOCK_ROWS, products.each.rows - row)
        p.columns = min(<Py_ssize_t>BLOCK_COLUMNS, products.each.columns - column)
        p.target.data = cursor.data[0] + row * p.target.row_step + column * p.target.column_step
        p.left.data = cursor.data[1] + row * p.left.row_step
        p.right.data = cursor.data[2] + column * p.right.column_step
        products.method(NULL, &p)


cdef void run_products(Products* products, bint threaded) noexcept nogil:
    cdef Product* p = &products.each
    simplify_products(products)
    if p.columns == 1 and p.rows > 1:
        transpose_products(products)
    if products.typenum == FLOAT32:
        products.method = choose_method(<floats*>NULL, p)
    elif products.typenum == FLOAT64:
        products.method = choose_method(<doubles*>NULL, p)
    elif item_size(products.typenum) == 4:
        products.method = choose_method(<ints*>NULL, p)
    else:
        products.method = choose_method(<longs*>NULL, p)
    cdef Py_ssize_t count = positions(&products.batch, 0)
    if not threaded:
        run_whole(products, 0, count)
        return
    products.row_blocks, products.column_blocks = divide_up(p.rows, BLOCK_ROWS), divide_up(p.columns, BLOCK_COLUMNS)
    if products.row_blocks == products.column_blocks == 1:
        parallel_for(run_whole, products, count)
    else:
        parallel_for(run_blocks, products, count * products.row_blocks * products.column_blocks)
