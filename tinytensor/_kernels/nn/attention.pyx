"""Attention, for a block of queries and a block of keys at a time.

Each query keeps the peak of its scores so far, the sum of their exponentials, and the values weighted by those. When
the peak rises, both sums are scaled down. So no more than one block of scores is ever held.
"""

from libc.math cimport INFINITY, exp
from libc.stdint cimport uint8_t
from libc.string cimport memset

from tinytensor._kernels.elements cimport BOOL, FLOAT64, NO_TYPE, divide_up, item_size, working_type
from tinytensor._kernels.gemm.blocks cimport copy_matrix, dense_copy, even_part, staggered
from tinytensor._kernels.gemm.gemm cimport PRODUCT_SCRATCH, Product, multiply
from tinytensor._kernels.gemm.microkernels cimport TILE_ROWS, flipped, part_of
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.nn.exponentials cimport peak_of, scale_row, sum_of_exps
from tinytensor._kernels.parallel.iterator cimport Cursor, positions, seek
from tinytensor._kernels.parallel.pool cimport interrupted
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport doubles, floats, reals


cdef enum:
    MOST_QUERIES = 128
    CAUSAL_QUERIES = 64  # fewer waste less beyond the diagonal
    MOST_KEYS = 384

# A block of queries.
ctypedef struct Queries:
    int typenum  # the working type
    Py_ssize_t first
    Py_ssize_t count
    Matrix scores
    Matrix sums
    char* mask_stage
    double peaks[MOST_QUERIES]
    double totals[MOST_QUERIES]


cdef void plan_attention(Attention* job, Tasks* tasks) noexcept nogil:
    cdef Py_ssize_t width = item_size(working_type(job.typenum)), heads = positions(&job.heads, 0)
    job.block_queries = even_part(job.queries, CAUSAL_QUERIES if job.causal else MOST_QUERIES, TILE_ROWS)
    job.block_keys = even_part(job.keys, MOST_KEYS, 48)
    tasks.run, tasks.job, tasks.count = run_blocks, job, heads * divide_up(job.queries, job.block_queries)
    cdef double per_query = 256 + <double>job.keys * width * (8 + <double>(job.depth + job.columns) / VECTOR_BYTES)
    tasks.cost = heads * (job.queries * per_query + <double>job.keys * width * (job.depth + job.columns))
    tasks.scratch_bytes = PRODUCT_SCRATCH + job.block_queries * (
        2 * staggered(job.block_keys * width) + staggered(job.columns * width)
    )


cdef void run_blocks(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Attention* job = <const Attention*>context
    cdef Py_ssize_t task, blocks = divide_up(job.queries, job.block_queries), stored = item_size(job.typenum)
    cdef Cursor head
    cdef Queries queries
    queries.typenum = working_type(job.typenum)
    cdef Py_ssize_t width = item_size(queries.typenum), score_step = staggered(job.block_keys * width)
    queries.scores = Matrix(scratch + PRODUCT_SCRATCH, score_step, width)
    queries.mask_stage = queries.scores.data + job.block_queries * score_step
    queries.sums = Matrix(queries.mask_stage + job.block_queries * score_step, staggered(job.columns * width), width)
    cdef Matrix target = Matrix(job.target, job.columns * stored, stored), result
    for task in range(begin, end):
        seek(&head, &job.heads, 0, task // blocks)
        queries.first = task % blocks * job.block_queries
        queries.count = min(job.block_queries, job.queries - queries.first)
        result = part_of(target, task // blocks * job.queries + queries.first, 0)
        if job.typenum == queries.typenum:
            queries.sums = result
        if job.typenum == FLOAT64:
            attend(<doubles*>NULL, job, &queries, head.data, scratch)
        else:
            attend(<floats*>NULL, job, &queries, head.data, scratch)
        if job.typenum != queries.typenum:
            copy_matrix(result, job.typenum, queries.sums, queries.typenum, queries.count, job.columns)


cdef inline Matrix at(Matrix steps, char* data, Py_ssize_t row, Py_ssize_t column) noexcept nogil:
    return part_of(Matrix(data, steps.row_step, steps.column_step), row, column)


cdef void attend(const reals* kind, const Attention* job, Queries* queries, char** head, char* scratch) noexcept nogil:
    cdef Py_ssize_t i, count, start = 0, end = min(job.keys, queries.first + queries.count) if job.causal else job.keys
    cdef Matrix nothing = Matrix(NULL, 0, 0), mask = nothing, earlier = nothing
    cdef Product product
    product.rows, product.alpha, product.beta = queries.count, NULL, NULL
    product.target_type, product.right_type = queries.typenum, job.typenum
    while start < end:
        count = min(job.block_keys, end - start)
        product.target, product.addend = queries.scores, nothing
        product.left, product.left_type = at(job.query, head[0], queries.first, 0), job.typenum
        product.right, product.columns, product.depth = flipped(at(job.key, head[1], start, 0)), count, job.depth
        multiply(product, scratch)
        if job.mask_type != NO_TYPE:
            mask = dense_mask(job, queries, at(job.mask, head[3], queries.first, start), count)
        weigh_scores(kind, job, queries, mask, start, count)
        product.target, product.addend = queries.sums, earlier
        product.left, product.left_type = queries.scores, queries.typenum
        product.right, product.columns, product.depth = at(job.value, head[2], start, 0), job.columns, count
        multiply(product, scratch)
        start, earlier = start + count, queries.sums
        if start < end and interrupted():
            return
    for i in range(queries.count):  # a query that may see nothing gets zeros
        scale_row(kind, part_of(queries.sums, i, 0).data, job.columns * queries.sums.column_step,
                  1 / queries.totals[i] if queries.totals[i] != 0 else 0)


cdef inline Matrix dense_mask(const Attention* job, const Queries* queries, Matrix mask,
                              Py_ssize_t count) noexcept nogil:
    cdef int typenum = BOOL if job.mask_type == BOOL else queries.typenum
    if job.mask_type == typenum and mask.column_step == item_size(typenum):
        return mask
    cdef Matrix copy = dense_copy(queries.mask_stage, typenum, mask, job.mask_type,
                                  queries.count if mask.row_step else 1, count)
    if mask.row_step == 0:
        copy.row_step = 0
    return copy


cdef inline void weigh_scores(const reals* kind, const Attention* job, Queries* queries, Matrix mask, Py_ssize_t start,
                              Py_ssize_t count) noexcept nogil:
    """Turn the scores into exponentials. The two loops over the rows are apart, so that the CPU can overlap rows."""
    cdef Py_ssize_t i, width = queries.scores.column_step
    cdef bint plain = mask.data == NULL and 1e-30 < job.scale < 1e30  # the scale can then wait for the exponentials
    cdef double peak, scale = job.scale if plain else 1
    cdef double peaks[MOST_QUERIES]
    cdef char* row
    for i in range(queries.count):
        row = part_of(queries.scores, i, 0).data
        if not plain:
            if reals is floats:
                scale_and_mask(<float*>row, job, part_of(mask, i, 0).data if mask.data else NULL, count)
            else:
                scale_and_mask(<double*>row, job, part_of(mask, i, 0).data if mask.data else NULL, count)
        peaks[i] = peak_of(kind, row, visible(job, queries.first + i, start, count) * width)
    cdef Py_ssize_t nbytes
    for i in range(queries.count):
        row, peak = part_of(queries.scores, i, 0).data, peaks[i]
        if start == 0:
            queries.totals[i] = 0
        elif peak > queries.peaks[i]:
            queries.totals[i] *= exp((queries.peaks[i] - peak) * scale)
            scale_row(kind, part_of(queries.sums, i, 0).data, job.columns * width,
                      exp((queries.peaks[i] - peak) * scale))
        else:
            peak = queries.peaks[i]
        queries.peaks[i], nbytes = peak, visible(job, queries.first + i, start, count) * width
        queries.totals[i] += sum_of_exps(kind, row, row, nbytes, 0 if peak == -INFINITY else peak, scale, 0)
        if nbytes < count * width:
            memset(row + nbytes, 0, count * width - nbytes)


cdef inline Py_ssize_t visible(const Attention* job, Py_ssize_t query, Py_ssize_t start,
                               Py_ssize_t count) noexcept nogil:
    return max(0, min(query + 1 - start, count)) if job.causal else count


cdef inline void scale_and_mask(floating* scores, const Attention* job, const char* mask,
                                Py_ssize_t count) noexcept nogil:
    cdef floating scale = <floating>job.scale, hidden = -INFINITY
    cdef Py_ssize_t i
    if mask == NULL:
        for i in range(count):
            scores[i] *= scale
    elif job.mask_type == BOOL:
        for i in range(count):
            scores[i] = scores[i] * scale + (<floating>0 if (<const uint8_t*>mask)[i] else hidden)
    else:
        for i in range(count):
            scores[i] = scores[i] * scale + (<const floating*>mask)[i]
