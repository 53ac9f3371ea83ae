"""Outputs that each come from a span of inputs, which a table gives: interpolation, and most kinds of pooling.

Vectors run across the spans. Along the last dim, a block of rows is first transposed to make that possible.
"""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MIN, int32_t, uint8_t

from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, INT32, UINT8, divide_up, item_size
from tinytensor._kernels.gemm.blocks cimport copy_matrix, even_part
from tinytensor._kernels.gemm.microkernels cimport Matrix, part_of
from tinytensor._kernels.generic cimport is_nan
from tinytensor._kernels.parallel.pool cimport interrupted
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.pixels cimport weigh_bytes
from tinytensor._kernels.simd.vectors cimport (
    clear, doubles, floats, ints, lane_bytes, longs, multiply_add, read_some, splat, write, write_some,
)

ctypedef fused lanes:
    floats
    doubles
    longs

ctypedef fused ordered:
    float
    double
    int64_t

cdef enum:
    NARROW = 12  # columns
    TRANSPOSED_ROWS = 32
    WIDEST_BLOCK = 2048
    BLOCK_BYTES = 32768
    LANES = VECTOR_BYTES // 4
    BYTE_VECTORS = 6  # at a time
    BYTES_PER_CHECK = 1 << 24  # for an interrupt


cdef void plan_resampling(Resampling* job, Tasks* tasks) noexcept nogil:
    cdef const Spans* spans = &job.spans
    cdef Py_ssize_t low, high, longest = 0, first = 0, width = item_size(stage_type(job))
    job.transposes = job.inner < NARROW and job.outer >= 4
    job.block_columns = (job.inner * min(job.outer, <Py_ssize_t>TRANSPOSED_ROWS) if job.transposes
                         else even_part(job.inner, WIDEST_BLOCK, 16))
    cdef Py_ssize_t rows = max(BLOCK_BYTES // min(width, 4) // job.block_columns, 2 * job.taps)  # few are staged twice
    job.block_outputs = even_part(
        spans.outputs, max(1, min(rows, <Py_ssize_t>(<double>rows * spans.outputs / spans.inputs))), 1
    )
    while first < spans.outputs:
        find_inputs(spans, first, min(job.block_outputs, spans.outputs - first), &low, &high)
        first, longest = first + job.block_outputs, max(longest, high - low)
    tasks.run, tasks.job = run_blocks, job
    tasks.count = divide_up(spans.outputs, job.block_outputs) * (
        divide_up(job.outer, TRANSPOSED_ROWS) if job.transposes else job.outer * divide_up(job.inner, job.block_columns)
    )
    tasks.scratch_bytes = (job.block_outputs + (longest if stages_source(job) else 0)) * job.block_columns * width
    tasks.cost = (<double>job.outer * max(job.inner, 4) * item_size(job.typenum)
                  * (spans.inputs + spans.outputs * (1 + job.taps / 4.0)))


cdef inline int stage_type(const Resampling* job) noexcept nogil:
    """Bytes are widened only in registers."""
    return UINT8 if job.typenum == INT32 else job.typenum


cdef inline bint stages_source(const Resampling* job) noexcept nogil:
    return job.transposes or job.source_type != stage_type(job)


cdef inline void find_inputs(const Spans* spans, Py_ssize_t first, Py_ssize_t count, Py_ssize_t* low,
                             Py_ssize_t* high) noexcept nogil:
    cdef Py_ssize_t i
    low[0], high[0] = spans.starts[first], 0
    for i in range(first, first + count):
        low[0], high[0] = min(low[0], spans.starts[i]), max(high[0], spans.starts[i] + spans.counts[i])


cdef inline Matrix block_at(const Resampling* job, char* data, int typenum, Py_ssize_t length, Py_ssize_t row,
                            Py_ssize_t across) noexcept nogil:
    """From a row of the middle dim on. `across` counts the blocks of the other two."""
    cdef Py_ssize_t width = item_size(typenum), blocks = divide_up(job.inner, job.block_columns)
    if job.transposes:
        return part_of(Matrix(data, width, length * job.inner * width), row * job.inner, across * TRANSPOSED_ROWS)
    return part_of(Matrix(data, job.inner * width, width), across // blocks * length + row,
                   across % blocks * job.block_columns)


cdef void run_blocks(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Resampling* job = <const Resampling*>context
    cdef Py_ssize_t task, first, count, across, low, high, column, columns, width = item_size(stage_type(job))
    cdef Py_ssize_t blocks = divide_up(job.spans.outputs, job.block_outputs), group = job.inner if job.transposes else 1
    cdef bint stages_target = job.transposes or job.target_type != stage_type(job)
    cdef Matrix source, target, stage, sums
    for task in range(begin, end):
        first, across = task % blocks * job.block_outputs, task // blocks
        count = min(job.block_outputs, job.spans.outputs - first)
        find_inputs(&job.spans, first, count, &low, &high)
        if job.transposes:
            columns = min(<Py_ssize_t>TRANSPOSED_ROWS, job.outer - across * TRANSPOSED_ROWS)
        else:
            column = across % divide_up(job.inner, job.block_columns) * job.block_columns
            columns = min(job.block_columns, job.inner - column)
        stage = source = block_at(job, job.source, job.source_type, job.spans.inputs, low, across)
        sums = target = block_at(job, job.target, job.target_type, job.spans.outputs, first, across)
        if stages_source(job):
            stage = Matrix(scratch + job.block_outputs * job.block_columns * width, columns * width, width)
            copy_matrix(stage, stage_type(job), source, job.source_type, (high - low) * group, columns)
        if stages_target:
            sums = Matrix(scratch, columns * width, width)
        weigh_block(job, Matrix(sums.data, sums.row_step * group, 0), Matrix(stage.data, stage.row_step * group, 0),
                    first, count, low, group * columns * width)
        if stages_target:
            copy_matrix(target, job.target_type, sums, stage_type(job), count * group, columns)


cdef inline void weigh_block(const Resampling* job, Matrix sums, Matrix source, Py_ssize_t first, Py_ssize_t count,
                             Py_ssize_t low, Py_ssize_t nbytes) noexcept nogil:
    if job.typenum == FLOAT32:
        weigh_rows(<floats*>NULL, job, sums, source, first, count, low, nbytes)
    elif job.typenum == FLOAT64:
        weigh_rows(<doubles*>NULL, job, sums, source, first, count, low, nbytes)
    elif job.typenum == INT32:
        weigh_rows_of_bytes(job, sums, source, first, count, low, nbytes)
    else:
        weigh_rows(<longs*>NULL, job, sums, source, first, count, low, nbytes)


cdef void weigh_rows(lanes* kind, const Resampling* job, Matrix sums, Matrix source, Py_ssize_t first, Py_ssize_t count,
                     Py_ssize_t low, Py_ssize_t nbytes) noexcept nogil:
    cdef Py_ssize_t i, at, taps, unchecked = 0
    cdef const char* weights
    cdef const char* rows
    cdef bint uniform = job.uniform
    cdef Py_ssize_t weights_step = lane_bytes(kind) * (1 if uniform else job.taps)
    for i in range(first, first + count):
        rows, taps = source.data + (job.spans.starts[i] - low) * source.row_step, job.spans.counts[i]
        weights, at = job.weights + i * weights_step, 0
        while at + 2 * VECTOR_BYTES <= nbytes:
            weigh_vectors(kind, sums.data + at, rows + at, source.row_step, weights, uniform, taps, 2, VECTOR_BYTES)
            at += 2 * VECTOR_BYTES
        while at < nbytes:
            weigh_vectors(kind, sums.data + at, rows + at, source.row_step, weights, uniform, taps, 1, nbytes - at)
            at += VECTOR_BYTES
        sums.data += sums.row_step
        unchecked += taps * max(nbytes, <Py_ssize_t>VECTOR_BYTES)
        if unchecked > BYTES_PER_CHECK:
            unchecked = 0
            if interrupted():
                return


cdef inline void weigh_vectors(lanes* kind, char* target, const char* rows, Py_ssize_t step, const char* weights,
                               bint uniform, Py_ssize_t taps, int count, Py_ssize_t nbytes) noexcept nogil:
    cdef lanes sums[2]
    cdef lanes weight, some
    cdef Py_ssize_t i, tap
    splat(&weight, weights)
    for i in range(count):
        read_some(&sums[i], rows + i * VECTOR_BYTES, nbytes)
    if uniform:
        for tap in range(1, taps):
            for i in range(count):
                read_some(&some, rows + tap * step + i * VECTOR_BYTES, nbytes)
                sums[i] += some
    for i in range(count):
        sums[i] *= weight
    if not uniform:
        for tap in range(1, taps):
            splat(&weight, weights + tap * lane_bytes(kind))
            for i in range(count):
                read_some(&some, rows + tap * step + i * VECTOR_BYTES, nbytes)
                multiply_add(&sums[i], &weight, &some)
    for i in range(count):
        write_some(target + i * VECTOR_BYTES, sums[i], nbytes)


cdef void weigh_rows_of_bytes(const Resampling* job, Matrix sums, Matrix source, Py_ssize_t first, Py_ssize_t count,
                              Py_ssize_t low, Py_ssize_t nbytes) noexcept nogil:
    cdef Py_ssize_t i, at, tap, taps
    cdef const int32_t* weights
    cdef const uint8_t* rows
    cdef uint8_t* target
    cdef int32_t total
    for i in range(count):
        rows = <const uint8_t*>source.data + (job.spans.starts[first + i] - low) * source.row_step
        weights, taps = <const int32_t*>job.weights + (first + i) * job.taps, job.spans.counts[first + i]
        target, at = <uint8_t*>sums.data + i * sums.row_step, 0
        while at + BYTE_VECTORS * LANES <= nbytes:
            weigh_byte_vectors(target + at, rows + at, source.row_step, weights, taps, job.precision, BYTE_VECTORS)
            at += BYTE_VECTORS * LANES
        while at + LANES <= nbytes:
            weigh_byte_vectors(target + at, rows + at, source.row_step, weights, taps, job.precision, 1)
            at += LANES
        while at < nbytes:
            total = 0
            for tap in range(taps):
                total += weights[tap] * rows[tap * source.row_step + at]
            target[at], at = rounded_byte(total, job.precision), at + 1
        if taps * nbytes > BYTES_PER_CHECK // 64 and interrupted():
            return


cdef inline void weigh_byte_vectors(uint8_t* target, const uint8_t* rows, Py_ssize_t step, const int32_t* weights,
                                    Py_ssize_t taps, int precision, int vectors) noexcept nogil:
    cdef ints sums[BYTE_VECTORS]
    cdef int32_t totals[BYTE_VECTORS * LANES]
    cdef ints weight
    cdef Py_ssize_t i, tap
    for i in range(vectors):
        clear(&sums[i])
    for tap in range(taps):
        splat(&weight, weights + tap)
        for i in range(vectors):
            sums[i] += weigh_bytes(rows + tap * step + i * LANES, weight)
    for i in range(vectors):
        write(totals + i * LANES, &sums[i])
    for i in range(vectors * LANES):
        target[i] = rounded_byte(totals[i], precision)


cdef inline uint8_t rounded_byte(int32_t total, int precision) noexcept nogil:
    cdef int32_t whole = (total + (1 << precision >> 1)) >> precision
    return <uint8_t>max(<int32_t>0, min(whole, <int32_t>255))


cdef void plan_maxima(const Maxima* job, Tasks* tasks) noexcept nogil:
    cdef int i
    tasks.run, tasks.job, tasks.scratch_bytes, tasks.cost = run_maxima, job, 0, 32.0 * job.volumes
    tasks.count = job.volumes * job.spans[0].outputs * job.spans[1].outputs
    for i in range(3):
        tasks.cost *= <double>job.spans[i].outputs * max(job.spans[i].counts[job.spans[i].outputs // 2], 1)


cdef void run_maxima(const void* context, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Maxima* job = <const Maxima*>context
    cdef Py_ssize_t row
    for row in range(begin, end):
        if job.typenum == FLOAT32:
            find_maxima(<const float*>job.source, job, row, <float>-INFINITY)
        elif job.typenum == FLOAT64:
            find_maxima(<const double*>job.source, job, row, <double>-INFINITY)
        else:
            find_maxima(<const int64_t*>job.source, job, row, <int64_t>INT64_MIN)


cdef void find_maxima(const ordered* source, const Maxima* job, Py_ssize_t row, ordered lowest) noexcept nogil:
    cdef const Spans* spans = &job.spans[0]
    cdef Py_ssize_t deep = row // spans[1].outputs % spans[0].outputs, down = row % spans[1].outputs
    cdef Py_ssize_t across, z, y, x, at, corner, position, pitch = spans[2].inputs, area = spans[1].inputs * pitch
    cdef Py_ssize_t since_check = 0
    cdef ordered best, value
    cdef bint wins
    source += row // spans[1].outputs // spans[0].outputs * spans[0].inputs * area
    for across in range(spans[2].outputs):
        position = corner = spans[0].starts[deep] * area + spans[1].starts[down] * pitch + spans[2].starts[across]
        best = lowest
        for z in range(spans[0].counts[deep]):
            for y in range(spans[1].counts[down]):
                for x in range(spans[2].counts[across]):
                    at = corner + z * job.dilations[0] * area + y * job.dilations[1] * pitch + x * job.dilations[2]
                    value = source[at]
                    wins = (value > best) | is_nan(value)
                    best, position = value if wins else best, at if wins else position
        (<ordered*>job.target)[row * spans[2].outputs + across] = best
        job.positions[row * spans[2].outputs + across] = position
        since_check += spans[0].counts[deep] * spans[1].counts[down] * spans[2].counts[across]
        if since_check > 1 << 20:
            if interrupted():
                return
            since_check = 0
