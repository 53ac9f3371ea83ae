"""What formulas on real numbers may call, beside `generic.pxd`, `division.pxd` and the C library as `math`."""

from libc cimport math
from libc.stdint cimport uint16_t, uint64_t

from tinytensor._kernels.generic cimport absolute, floating, integer, is_nan, is_negative, real
from tinytensor._kernels.halves cimport widen


cdef inline real larger(real a, real b) noexcept nogil:
    return b if (a < b) | is_nan(b) else a


cdef inline real smaller(real a, real b) noexcept nogil:
    return b if (a > b) | is_nan(b) else a


cdef inline real within(real a, real low, real high) noexcept nogil:
    a = low if a < low else a
    return high if a > high else a


cdef inline bint is_finite(floating a) noexcept nogil:
    return absolute(a) < <floating>math.INFINITY


cdef inline bint is_infinite(floating a) noexcept nogil:
    return absolute(a) == <floating>math.INFINITY


cdef inline bint has_fraction(floating a) noexcept nogil:
    """Whether it is small enough to have any digit that rounding could drop."""
    cdef floating whole = 2.0 ** 24 if floating is float else 2.0 ** 53
    return absolute(a) < whole


cdef inline floating finite(floating a, floating nan, floating high, floating low) noexcept nogil:
    return nan if a != a else high if a == <floating>math.INFINITY else low if a == <floating>-math.INFINITY else a


cdef inline bint is_close(floating a, floating b, floating rtol, floating atol, bint equal_nan) noexcept nogil:
    cdef floating error = absolute(a - b)
    return (a == b) | ((error <= atol + rtol * absolute(b)) & is_finite(error)) | (equal_nan & (a != a) & (b != b))


cdef inline floating next_after(floating a, floating b) noexcept nogil:
    return math.nextafterf(a, b) if floating is float else math.nextafter(a, b)


cdef inline uint16_t next_half_after(uint16_t a, uint16_t b, int typenum) noexcept nogil:
    cdef float x = widen(a, typenum), y = widen(b, typenum)
    if x != x or y != y or x == y:
        return a if x != x else b
    return (b & 0x8000) | 1 if x == 0 else a + 1 if (x < y) == (x > 0) else a - 1


cdef inline integer common_divisor(integer a, integer b) noexcept nogil:
    cdef uint64_t x = -<uint64_t>a if is_negative(a) else <uint64_t>a, y = -<uint64_t>b if is_negative(
        b
    ) else <uint64_t>b
    while y:
        x, y = y, x % y
    return <integer>x


cdef inline integer common_multiple(integer a, integer b) noexcept nogil:
    cdef integer divisor = common_divisor(a, b), product = <integer>(
        <uint64_t>(a // divisor) * <uint64_t>b
    ) if divisor else 0
    return -product if is_negative(product) else product


cdef inline floating gelu_argument(floating x) noexcept nogil:
    return <floating>0.7978845608028654 * (x + <floating>0.044715 * x * x * x)  # the first is sqrt(2 / pi)


cdef inline double exact_sigmoid(double x) noexcept nogil:
    cdef double small = math.exp(-math.fabs(x))
    return <double>((1 if x >= 0 else small) / (1 + <long double>small))
