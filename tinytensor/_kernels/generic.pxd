"""The families of C types that loops are written for, and functions under one name for a whole family."""

from libc cimport math
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from tinytensor._kernels.elements cimport cdouble, cfloat


cdef extern from *:
    """
    __attribute__((used)) static float tt_opaque_one = 1;
    """
    float opaque_one "tt_opaque_one"  # a constant made from it gives the compiler no case to branch off

ctypedef fused integer:
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    int8_t
    int16_t
    int32_t
    int64_t

ctypedef fused floating:
    float
    double

ctypedef fused real:
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    int8_t
    int16_t
    int32_t
    int64_t
    float
    double

ctypedef fused pair:
    cfloat
    cdouble


cdef inline bint is_nan(real a) noexcept nogil:
    if real is float or real is double:
        return a != a
    else:
        return False


cdef inline bint is_negative(real a) noexcept nogil:
    if real is uint8_t or real is uint16_t or real is uint32_t or real is uint64_t:
        return False
    else:
        return a < 0


# AVX2 cannot convert between int64 and double. But a small whole number, added to 1.5 * 2**52, stands in the low bits.

cdef inline uint64_t excess_bits(integer a) noexcept nogil:
    """0 if the number is small enough for the next two functions, with room to spare."""
    if integer is int64_t:
        return (<uint64_t>a + (1ULL << 49)) >> 50
    else:
        return <uint64_t>a >> 49 if integer is uint64_t else 0


cdef inline double small_to_double(int64_t a) noexcept nogil:
    cdef double shifted = 0
    a += 0x4338000000000000LL
    memcpy(&shifted, &a, 8)
    return shifted - 6755399441055744.0


cdef inline int64_t small_to_integer(double whole) noexcept nogil:
    cdef int64_t bits = 0
    whole += 6755399441055744.0
    memcpy(&bits, &whole, 8)
    return bits - 0x4338000000000000LL


cdef inline floating absolute(floating a) noexcept nogil:
    return math.fabsf(<float>a) if floating is float else math.fabs(a)


cdef inline floating ceil(floating a) noexcept nogil:
    return math.ceilf(a) if floating is float else math.ceil(a)


cdef inline floating floor(floating a) noexcept nogil:
    return math.floorf(a) if floating is float else math.floor(a)


cdef inline floating rint(floating a) noexcept nogil:
    return math.rintf(a) if floating is float else math.rint(a)


cdef inline floating trunc(floating a) noexcept nogil:
    return math.truncf(a) if floating is float else math.trunc(a)


cdef inline floating sqrt(floating a) noexcept nogil:
    return math.sqrtf(a) if floating is float else math.sqrt(a)


cdef inline floating copysign(floating a, floating b) noexcept nogil:
    return math.copysignf(a, b) if floating is float else math.copysign(a, b)


cdef inline floating fmod(floating a, floating b) noexcept nogil:
    return math.fmodf(a, b) if floating is float else math.fmod(a, b)
