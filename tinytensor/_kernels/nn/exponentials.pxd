"""The passes over a dense row that softmax and attention share."""

from libc.math cimport INFINITY, M_LN2, M_LOG2E

from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport (
    clear_below, filled, floats, highest_of, keep_first, keep_higher, read, read_first, read_some, reals, times_plus,
    to_exponent, total_of, write, write_first, write_some,
)


cdef enum:
    STRETCH_BYTES = 4096  # added up in the row's own type; the stretches are added in float64


cdef inline reals raised_exp(reals x, int raised) noexcept nogil:
    """exp(x) * 2**raised for x up to 0, or 0 where that is not a normal number: those take the CPU far longer."""
    cdef double rounder, log_two, rest_of_log_two, factorial = 1
    cdef int k, degree, bias
    if reals is floats:
        rounder, bias, degree, log_two = 1.5 * (1 << 23), 127, 7, 0.693359375
        rest_of_log_two = -2.12194440e-4
    else:
        rounder, bias, degree, log_two = 1.5 * (1LL << 52), 1023, 13, 6.93147180369123816490e-01
        rest_of_log_two = 1.90821492927058770002e-10
    cdef reals given = x, least = filled(&x, (1.5 - bias - raised) * M_LN2), shift = filled(&x, rounder + bias + raised)
    clear_below(&x, &given, &least)
    cdef reals power = times_plus(x, filled(&x, M_LOG2E), shift), twos = power - shift
    x = times_plus(twos, filled(&x, -rest_of_log_two), times_plus(twos, filled(&x, -log_two), x))
    for k in range(1, degree + 1):
        factorial *= k
    cdef reals series = filled(&x, 1 / factorial)
    for k in range(degree, 0, -1):
        factorial /= k
        series = times_plus(series, x, filled(&x, 1 / factorial))
    to_exponent(&power)
    clear_below(&power, &given, &least)
    return series * power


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
                               double scale, int raised) noexcept nogil:
    """Of the scaled distances from the peak. `exps` gets them, and may be the row or NULL."""
    cdef reals some, sums, peaks = filled(kind, peak), scales = filled(kind, scale)
    cdef double total = 0
    cdef Py_ssize_t end, at = 0
    while at < nbytes:
        sums, end = filled(kind, 0), min(at + STRETCH_BYTES, nbytes)
        while at + VECTOR_BYTES <= end:
            read(&some, row + at)
            some = raised_exp((some - peaks) * scales, raised)
            if exps != NULL:
                write(exps + at, &some)
            sums, at = sums + some, at + VECTOR_BYTES
        if at < end:
            some = raised_exp((read_padded(kind, row + at, end - at) - peaks) * scales, raised)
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
