"""Arithmetic on float64 that keeps what rounding drops. Overflow gives NaN, and underflow loses the extra digits."""

from libc.math cimport sqrt

from tinytensor._kernels.elements cimport bits_double, double_bits
from tinytensor._kernels.simd.intrinsics cimport mul_add_wide


cdef extern from *:
    """
    #if defined(__FMA__) || defined(__aarch64__)
    #define TT_HAS_FMA 1
    #else
    #define TT_HAS_FMA 0
    #endif
    """
    enum: HAS_FMA "TT_HAS_FMA"

# The number head + tail. It is *tight* if the tail is no more than about one ULP of the head.
ctypedef struct Sum:
    double head
    double tail


cdef inline double total(Sum a) noexcept nogil:
    return a.head + a.tail


cdef inline Sum ordered_sum(double large, double small) noexcept nogil:
    """Exact and tight, if `large` is zero or has at least the exponent of `small`."""
    cdef double head = large + small
    return Sum(head, (large - head) + small)


cdef inline Sum tightened(Sum a) noexcept nogil:
    return ordered_sum(a.head, a.tail)


cdef inline Sum exact_sum(double a, double b) noexcept nogil:
    cdef double head = a + b, from_b = head - a
    return Sum(head, (a - (head - from_b)) + (b - from_b))


cdef inline Sum added(double a, Sum b) noexcept nogil:
    cdef Sum heads = exact_sum(a, b.head)
    return Sum(heads.head, heads.tail + b.tail)


cdef inline Sum stretched(Sum a, double power_of_two) noexcept nogil:
    return Sum(a.head * power_of_two, a.tail * power_of_two)


cdef inline double upper_half(double a) noexcept nogil:
    """Rounded to 26 bits, which leaves as many for the rest: so products of halves are exact."""
    return bits_double((double_bits(a) + 0x4000000ULL) & 0xFFFFFFFFF8000000ULL)


cdef inline double residual(double near_product, double a, double b) noexcept nogil:
    """near_product - a * b, without rounding the product."""
    if HAS_FMA:
        return mul_add_wide(-a, b, near_product)
    cdef double a_high = upper_half(a), a_low = a - a_high, b_high = upper_half(b), b_low = b - b_high
    return ((near_product - a_high * b_high) - (a_high * b_low + a_low * b_high)) - a_low * b_low


cdef inline Sum product(Sum a, double b) noexcept nogil:
    cdef double head = a.head * b
    return Sum(head, mul_add_wide(a.tail, b, -residual(head, a.head, b)))


cdef inline Sum quotient(Sum a, Sum tight) noexcept nogil:
    cdef double inverse = 1 / tight.head, head = a.head * inverse
    return Sum(head, mul_add_wide(-head, tight.tail, residual(a.head, head, tight.head) + a.tail) * inverse)


cdef inline Sum root(Sum tight) noexcept nogil:
    """The tail is NaN for zero."""
    cdef double head = sqrt(tight.head)
    return Sum(head, (residual(tight.head, head, head) + tight.tail) / (head + head))
