"""The passes over a dense row that softmax and attention share."""

from libc.math cimport INFINITY, M_LN2, M_LOG2E

from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport (
    filled, floats, highest_of, keep_first, keep_higher, read, read_first, read_some, reals, times_plus,
    to_exponent, total_of, write, write_first, write_some,
)


cdef enum:
    TOGETHER = 4
    STRETCH_BYTES = 4096  # added up in the row's own type; the stretches are added in float64


cdef inline void raised_exps(reals* x, int count, int raised) noexcept nogil:
    """Replace each x, which is at most 0, by exp(x) * 2**raised, or by 0 where that is not a normal number: those take
    the CPU far longer. Up to TOGETHER vectors go through each step in turn, so that none waits for its last one."""
    cdef double rounder, log_two, rest_of_log_two
    cdef int i, k, degree, bias
    cdef reals powers[TOGETHER]
    cdef reals series[TOGETHER]
    cdef reals reduced, twos
    if reals is floats:
        rounder, bias, degree, log_two = 1.5 * (1 << 23), 127, 6, 0.693359375
        rest_of_log_two = -2.12194440e-4
    else:
        rounder, bias, degree, log_two = 1.5 * (1LL << 52), 1023, 13, 6.93147180369123816490e-01
        rest_of_log_two = 1.90821492927058770002e-10
    # The power of two is halved and the series doubled. Then the least power has the bits of 0, and the next one
    # already gives a normal number.
    cdef reals shift = filled(x, rounder + bias - 1 + raised)
    for i in range(count):
        reduced = filled(x, (1 - bias - raised) * M_LN2)
        keep_higher(&reduced, &x[i])  # in this order, every CPU keeps a NaN
        powers[i] = times_plus(reduced, filled(x, M_LOG2E), shift)
        twos = powers[i] - shift
        x[i] = times_plus(twos, filled(x, -rest_of_log_two), times_plus(twos, filled(x, -log_two), reduced))
        series[i] = filled(x, 2 * coefficient(x, degree))
    for k in range(degree - 1, -1, -1):
        for i in range(count):
            series[i] = times_plus(series[i], x[i], filled(x, 2 * coefficient(x, k)))
    for i in range(count):
        to_exponent(&powers[i])
        x[i] = series[i] * powers[i]


cdef inline double coefficient(const reals* _, int power) noexcept nogil:
    """Of exp near 0. For floats they are fitted, which saves a term of Taylor's series."""
    cdef double[7] fitted = [1, 1, 0.49999994, 0.166664302, 0.041668009, 0.00837423559, 0.00138435583]
    cdef double[14] factorials = [1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, 39916800, 479001600,
                                  6227020800.0]
    return fitted[power] if reals is floats else 1 / factorials[power]


cdef inline reals raised_exp(reals x, int raised) noexcept nogil:
    raised_exps(&x, 1, raised)
    return x


cdef inline reals read_padded(const reals* kind, const char* at, Py_ssize_t nbytes) noexcept nogil:
    """Less than a vector, and -inf after it."""
    cdef reals some, lowest = filled(kind, -INFINITY)
    read_first(&some, at, nbytes)
    keep_first(&some, nbytes, &lowest)
    return some


cdef inline double peak_of(const reals* kind, const char* row, Py_ssize_t nbytes) noexcept nogil:
    """What it makes of NaN does not matter, as that spoils the sum."""
    cdef reals some, peak = filled(kind, -INFINITY), other_peak = peak
    while nbytes >= 2 * VECTOR_BYTES:
        read(&some, row)
        keep_higher(&peak, &some)
        read(&some, row + VECTOR_BYTES)
        keep_higher(&other_peak, &some)
        row, nbytes = row + 2 * VECTOR_BYTES, nbytes - 2 * VECTOR_BYTES
    if nbytes >= VECTOR_BYTES:
        read(&some, row)
        keep_higher(&other_peak, &some)
        row, nbytes = row + VECTOR_BYTES, nbytes - VECTOR_BYTES
    if nbytes:
        some = read_padded(kind, row, nbytes)
        keep_higher(&peak, &some)
    keep_higher(&peak, &other_peak)
    return highest_of(peak)


cdef inline double sum_of_exps(const reals* kind, char* exps, const char* row, Py_ssize_t nbytes, double peak,
                               int raised) noexcept nogil:
    """Of the distances from the peak. `exps` gets them, and may be the row or NULL."""
    cdef reals some, sums, peaks = filled(kind, peak)
    cdef reals several[TOGETHER]
    cdef double total = 0
    cdef Py_ssize_t i, end, at = 0
    while at < nbytes:
        sums, end = filled(kind, 0), min(at + STRETCH_BYTES, nbytes)
        while at + TOGETHER * VECTOR_BYTES <= end:
            for i in range(TOGETHER):
                read(&some, row + at + i * VECTOR_BYTES)
                several[i] = some - peaks
            raised_exps(several, TOGETHER, raised)
            for i in range(TOGETHER):
                if exps != NULL:
                    write(exps + at, &several[i])
                sums, at = sums + several[i], at + VECTOR_BYTES
        while at + VECTOR_BYTES <= end:
            read(&some, row + at)
            some = raised_exp(some - peaks, raised)
            if exps != NULL:
                write(exps + at, &some)
            sums, at = sums + some, at + VECTOR_BYTES
        if at < end:
            some = raised_exp(read_padded(kind, row + at, end - at) - peaks, raised)
            if exps != NULL:
                write_first(exps + at, &some, end - at)
            sums, at = sums + some, end
        total += total_of(sums)
    return total


cdef inline void scale_row(const reals* kind, char* row, Py_ssize_t nbytes, double factor) noexcept nogil:
    cdef reals some, factors = filled(kind, factor)
    while nbytes > 0:
        read_some(&some, row, nbytes)
        write_some(row, some * factors, nbytes)
        row, nbytes = row + VECTOR_BYTES, nbytes - VECTOR_BYTES
