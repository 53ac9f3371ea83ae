"""Layer, RMS, group and batch norm. The variance is measured from the mean, in a pass of its own."""

from libc.math cimport INFINITY, fabs, frexp, ldexp, sqrt, sqrtf

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, is_half_type, item_size
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES, prefetch
from tinytensor._kernels.simd.vectors cimport (
    doubles, filled, floats, keep_first, lane_bytes, read, read_first, read_some, reals, splat, times_plus, total_of,
    write_some,
)


cdef enum:
    STRETCH_BYTES = 4096  # added up in the row's own type; the stretches are added in float64
    AHEAD = 2048


cdef void plan_norm(const Norm* job, Tasks* tasks) noexcept nogil:
    tasks.run, tasks.job, tasks.count = run_rows, job, job.rows
    tasks.scratch_bytes = 4 * job.length if is_half_type(job.typenum) else 0
    tasks.cost = <double>job.rows * (job.length + 32) * (4 if job.kind == UNCHANGED else 8)


cdef void run_rows(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Norm* job = <const Norm*>context
    cdef Py_ssize_t row, first_weight, step = job.length * item_size(job.typenum), set_size = job.length // job.run
    cdef Py_ssize_t shared = begin % job.sharing_rows, which = begin // job.sharing_rows % job.sets
    for row in range(begin, end):
        first_weight = which * set_size
        if job.typenum == FLOAT64:
            run_row(<doubles*>NULL, job, job.target + row * step, job.source + row * step, first_weight)
        elif job.typenum == FLOAT32:
            run_row(<floats*>NULL, job, job.target + row * step, job.source + row * step, first_weight)
        else:
            cast(scratch, FLOAT32, job.source + row * step, job.typenum, job.length)
            run_row(<floats*>NULL, job, scratch, scratch, first_weight)
            cast(job.target + row * step, job.typenum, scratch, FLOAT32, job.length)
        shared += 1
        if shared == job.sharing_rows:
            shared, which = 0, which + 1 if which + 1 < job.sets else 0


cdef inline void run_row(const reals* kind, const Norm* job, char* target, const char* source,
                         Py_ssize_t first_weight) noexcept nogil:
    if job.kind == UNCHANGED:
        scale_row(kind, job, target, source, first_weight * lane_bytes(kind))
    else:
        normalise(kind, job, target, source, first_weight)


cdef inline void scale_row(const reals* kind, const Norm* job, char* target, const char* source,
                           Py_ssize_t offset) noexcept nogil:
    """It has weights and biases: one for the whole row, or one for each element. It waits only for memory."""
    cdef Py_ssize_t at = 0, nbytes = job.length * lane_bytes(kind)
    cdef const char* weights = job.weights + offset
    cdef const char* biases = job.biases + offset
    cdef bint for_each = job.run == 1
    cdef reals some, weight, bias
    splat(&weight, weights)
    splat(&bias, biases)
    while at < nbytes:
        prefetch(source + at + AHEAD)
        prefetch(target + at + AHEAD)
        if for_each:
            read_some(&weight, weights + at, nbytes - at)
            read_some(&bias, biases + at, nbytes - at)
        read_some(&some, source + at, nbytes - at)
        write_some(target + at, times_plus(some, weight, bias), nbytes - at)
        at += VECTOR_BYTES


cdef void fold_statistics(double* variances, double* means, const double* weights, const double* biases, double eps,
                          Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        variances[i] = (weights[i] if weights else 1) / sqrt(variances[i] + eps)
        means[i] = (biases[i] if biases else 0) - means[i] * variances[i]


cdef void fold_floats(float* scales, float* shifts, const float* variances, const float* means, const float* weights,
                      const float* biases, const float* addends, float eps, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        scales[i] = (weights[i] if weights else <float>1) / sqrtf(variances[i] + eps)
    for i in range(count):
        shifts[i] = ((addends[i] if addends else <float>0) - means[i]) * scales[i] + (biases[i] if biases else <float>0)


cdef inline reals plus_distance(reals sums, reals some, reals centre, bint squared) noexcept nogil:
    return times_plus(some - centre, some - centre, sums) if squared else some - centre + sums


cdef inline double sum_of_distances(const char* row, Py_ssize_t nbytes, reals centre, bint squared) noexcept nogil:
    cdef reals some, first, second, third, fourth  # sums, which do not wait for each other
    cdef double total = 0
    cdef Py_ssize_t end, at = 0
    while at < nbytes:
        first = second = third = fourth = filled(&centre, 0)
        end = min(at + STRETCH_BYTES, nbytes)
        while at + 4 * VECTOR_BYTES <= end:
            for _ in range(4):  # each sum takes its turn as the first
                read(&some, row + at)
                first, second, third, fourth = second, third, fourth, plus_distance(first, some, centre, squared)
                at += VECTOR_BYTES
        first, second = first + third, second + fourth
        while at < end:
            if at + VECTOR_BYTES <= end:
                read(&some, row + at)
            else:
                read_first(&some, row + at, end - at)
                keep_first(&some, end - at, &centre)
            first, second, at = second, plus_distance(first, some, centre, squared), at + VECTOR_BYTES
        total += total_of(first + second)
    return total


cdef inline double centre_and_spread(reals* mean, const Norm* job, const char* row) noexcept nogil:
    """The mean square of the distances from `mean`, which is found here unless it is to stay 0."""
    cdef Py_ssize_t nbytes = job.length * lane_bytes(mean)
    cdef double share = 1.0 / job.length
    if job.kind == STANDARD:  # measured from an element, so that equal elements have no spread
        splat(mean, row)
        mean[0] += filled(mean, sum_of_distances(row, nbytes, mean[0], False) * share)
    return sum_of_distances(row, nbytes, mean[0], True) * share


cdef double rescale(floating* target, const floating* source, Py_ssize_t length, double eps) noexcept nogil:
    """Scale a row by the power of two that brings it near 1, and return `eps` at that scale."""
    cdef double peak = sqrt(fabs(eps))
    cdef int exponent = 0
    cdef Py_ssize_t i
    for i in range(length):
        peak = max(peak, fabs(source[i]))
    if peak < INFINITY:
        frexp(peak, &exponent)
    for i in range(length):
        target[i] = <floating>ldexp(source[i], -exponent)
    if eps > 0:  # it must not vanish, as a row may have no spread
        return max(ldexp(eps, -2 * exponent), least_square(sizeof(floating)))
    return ldexp(eps, -2 * exponent)


cdef inline double least_square(Py_ssize_t width) noexcept nogil:
    """A smaller mean square may have lost digits to underflow."""
    return 1e-30 if width == 4 else 1e-290


cdef void normalise(const reals* kind, const Norm* job, char* target, const char* source,
                    Py_ssize_t first_weight) noexcept nogil:
    cdef Py_ssize_t at = 0, width = lane_bytes(kind), nbytes = job.length * width, run_bytes = job.run * width, left
    cdef const char* weights = job.weights + first_weight * width if job.weights else NULL
    cdef const char* biases = job.biases + first_weight * width if job.biases else NULL
    cdef reals some, mean = filled(kind, 0), scale, weight = filled(kind, 1), bias = filled(kind, -0.0)
    cdef double square, eps
    square = centre_and_spread(&mean, job, source) + job.eps
    if not least_square(width) < square < INFINITY:
        if reals is floats:
            eps = rescale(<float*>target, <const float*>source, job.length, job.eps)
        else:
            eps = rescale(<double*>target, <const double*>source, job.length, job.eps)
        source = target
        square = centre_and_spread(&mean, job, source) + eps
    scale = filled(kind, 1 / sqrt(square))
    if job.run == 1 and weights and biases:  # the usual layer norm, with no test inside the loop
        while at + VECTOR_BYTES <= nbytes:
            read(&some, source + at)
            read(&weight, weights + at)
            read(&bias, biases + at)
            write_some(target + at, times_plus((some - mean) * scale, weight, bias), VECTOR_BYTES)
            at += VECTOR_BYTES
    while at < nbytes and job.run == 1:
        read_some(&some, source + at, nbytes - at)
        if weights:
            read_some(&weight, weights + at, nbytes - at)
        if biases:
            read_some(&bias, biases + at, nbytes - at)
        write_some(target + at, times_plus((some - mean) * scale, weight, bias), nbytes - at)
        at += VECTOR_BYTES
    while at < nbytes:
        if weights:
            splat(&weight, weights)
            weights += width
        if biases:
            splat(&bias, biases)
            biases += width
        left = run_bytes
        while left > 0:
            read_some(&some, source + at + run_bytes - left, left)
            write_some(target + at + run_bytes - left, times_plus(some - mean, scale * weight, bias), left)
            left -= VECTOR_BYTES
        at += run_bytes
