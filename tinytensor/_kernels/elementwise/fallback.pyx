"""Keep the rare inputs of a float function out of its usual loop.

Our vectorised functions give NaN for those that they decline. The C library then has them, one by one.
"""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from tinytensor._kernels.elements cimport double_bits
from tinytensor._kernels.generic cimport absolute


cdef enum:
    BLOCK = 256
    CHECKED_AT_ONCE = 1024
    FEWEST_CHECKED = 64


cdef bint with_fallback(Loop loop, Exact exact, floating* out, char** data, Py_ssize_t left) noexcept nogil:
    cdef floating stage[BLOCK]  # the operands must still be there afterwards
    cdef const floating* a = <const floating*>data[1]
    cdef const floating* b = <const floating*>data[2] if data[2] else a
    cdef floating* results
    cdef char* runs[3]
    cdef Py_ssize_t i, n
    while left:
        n, results = min(left, <Py_ssize_t>BLOCK), &stage[0] if out == a or out == b else out
        runs[0], runs[1], runs[2] = <char*>results, <char*>a, <char*>b
        loop(runs, n, NULL)
        if n == 1 or (has_nan(results, n) and any_declined(results, a, b, n)):
            for i in range(n):
                if is_declined(results[i], a[i], b[i]):
                    results[i] = <floating>exact(a[i], b[i])
        if results != out:
            memcpy(out, results, n * sizeof(floating))
        out, a, b, left = out + n, a + n, b + n, left - n
    return False


cdef inline bint is_declined(floating result, floating a, floating b) noexcept nogil:
    """A NaN operand gives NaN anyway, unless the other is 0, 1 or infinite, as for `pow` and `hypot`."""
    cdef floating other = absolute(b if a != a else a)
    return (result != result) & (((a == a) & (b == b)) | (other == 0) | (other == 1) | (other == <floating>INFINITY))


cdef inline bint any_declined(const floating* results, const floating* a, const floating* b,
                              Py_ssize_t n) noexcept nogil:
    cdef int found = 0
    cdef Py_ssize_t i
    for i in range(n):
        found |= is_declined(results[i], a[i], b[i])
    return found


cdef inline bint has_nan(const floating* values, Py_ssize_t n) noexcept nogil:
    cdef uint32_t found = 0
    cdef uint64_t wide_found = 0
    cdef Py_ssize_t i
    for i in range(n):
        if floating is float:
            found |= values[i] != values[i]
        else:  # SSE2 cannot gather comparisons of float64, so this difference is negative for NaN
            wide_found |= double_bits(INFINITY) - double_bits(fabs(values[i]))
    return found or wide_found >> 63


cdef bint by_range(Loop usual, Loop loop, floating* out, char** data, Py_ssize_t left, double low,
                   double high) noexcept nogil:
    """The first block with a rare input goes to the full loop, and all the rest with it, as those are seldom alone."""
    cdef const floating* a = <const floating*>data[1]
    cdef char* runs[3]
    cdef Py_ssize_t n
    while left:
        n = min(left, <Py_ssize_t>CHECKED_AT_ONCE)
        runs[0], runs[1], runs[2] = <char*>out, <char*>a, NULL
        if n < FEWEST_CHECKED or not all_between(a, n, <floating>low, <floating>high):
            return loop(runs, left, NULL)
        usual(runs, n, NULL)
        out, a, left = out + n, a + n, left - n
    return False


cdef inline bint all_between(const floating* values, Py_ssize_t n, floating low, floating high) noexcept nogil:
    cdef uint32_t outside = 0
    cdef uint64_t wide_outside = 0
    cdef Py_ssize_t i
    for i in range(n):
        if floating is float:
            outside |= -<uint32_t>(not ((values[i] >= low) & (values[i] <= high)))
        else:  # SSE2 gathers comparisons of float64 only as choices between floats
            wide_outside |= double_bits(0.0 if (values[i] >= low) & (values[i] <= high) else 1.0)
    return not (outside or wide_outside)
