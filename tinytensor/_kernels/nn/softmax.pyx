"""Softmax along rows, from the loops of the reductions and of `exp`. Short rows go through them together."""

from libc.math cimport log

from tinytensor._kernels.elements cimport FLOAT32
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.parallel.pool cimport parallel_for
from tinytensor._kernels.reduce.loops cimport HIGHEST, SUM, Accumulator, accumulate, start_accumulator


cdef enum:
    BLOCK_ITEMS = 2048
    MOST_ROWS = 256


cdef void run_softmax(Softmax* job, bint threaded) noexcept nogil:
    if threaded:
        parallel_for(softmax_rows, job, job.rows)
    else:
        softmax_rows(job, 0, job.rows)


cdef void softmax_rows(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Softmax* job = <const Softmax*>context
    cdef Py_ssize_t first, rows = max(1, min(<Py_ssize_t>MOST_ROWS, BLOCK_ITEMS // job.length))
    while begin < end:
        first, rows = begin * job.length, min(rows, end - begin)
        if job.typenum == FLOAT32:
            softmax_block(job, <float*>job.target + first, <const float*>job.source + first, rows)
        else:
            softmax_block(job, <double*>job.target + first, <const double*>job.source + first, rows)
        begin += rows


cdef void softmax_block(const Softmax* job, floating* out, const floating* a, Py_ssize_t rows) noexcept nogil:
    cdef floating peaks[MOST_ROWS]
    cdef double sums[MOST_ROWS]
    cdef char* runs[4]
    cdef Py_ssize_t i, row, count, start = 0, n = job.length, step = n * sizeof(floating)
    cdef Accumulator acc = Accumulator(HIGHEST, job.typenum, <char*>peaks, NULL, NULL)
    cdef floating peak, scale
    start_accumulator(&acc, rows)
    accumulate(&acc, True, <const char*>a, step, rows, n, 0)
    acc.how, acc.totals = SUM, <char*>sums
    start_accumulator(&acc, rows)
    while start < n:  # more than one round only for a single long row
        count = min(<Py_ssize_t>BLOCK_ITEMS, n - start)
        for row in range(rows):
            peak = peaks[row]
            for i in range(row * n + start, row * n + start + count):
                out[i] = a[i] - peak
        runs[0] = runs[1] = runs[2] = <char*>(out + start)
        job.exp(runs, rows * count, NULL)
        accumulate(&acc, True, runs[0], step, rows, count, 0)
        start += count
    for row in range(rows):
        if job.logarithm:
            peak, scale = peaks[row], <floating>log(sums[row])
            for i in range(row * n, row * n + n):
                out[i] = a[i] - peak - scale
        else:
            scale = <floating>(1 / sums[row])
            for i in range(row * n, row * n + n):
                out[i] *= scale
