"""Division with a remainder, shifts and integer powers. Ordinary runs go in vectors, with the same results."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from tinytensor._kernels.generic cimport (
    absolute, copysign, excess_bits, floating, floor, fmod, integer, is_negative, small_to_double, small_to_integer,
    trunc,
)
from tinytensor._kernels.simd.intrinsics cimport HAS_FMA, VECTOR_BYTES, mul_add, mul_add_wide


cdef extern from "tinytensor/_kernels/simd/inlining.h":
    pass

cdef extern from *:
    ctypedef unsigned long long uint128 "unsigned __int128"
    int leading_zeros "__builtin_clzll"(uint64_t value) nogil


cdef enum:
    RAISED_AT_ONCE = 256


cdef bint divide_integers(int op, integer* out, const integer* a, const integer* b, Py_ssize_t n) noexcept nogil:
    """Returns whether a divisor was 0. It then divides by 1."""
    cdef integer divisor, varies = 0, out_of_range = 0
    cdef Py_ssize_t i
    for i in range(n):
        varies |= b[i] ^ b[0]
    if n > 1 and not varies and b[0] > 1:
        if integer is uint8_t:
            divide_bytes(op, out, a, b[0], n)
            return False
        elif integer is int64_t:
            if excess_bits(a[0]) | excess_bits(b[0]):  # a first guess, which saves looking at them all
                return divide_large(op, out, a, b[0], n)
    for i in range(n):
        out_of_range |= <integer>excess_bits(a[i])
    if integer is int64_t:
        if out_of_range and n > 1 and not varies and b[0] > 1:
            return divide_large(op, out, a, b[0], n)
    for i in range(n if varies else min(n, 1)):
        out_of_range |= <integer>excess_bits(b[i]) | <integer>(b[i] == 0) | <integer>(b[i] == <integer>-1)
    if not out_of_range:
        if varies or n == 0 or op == TRUNC_DIVIDE or op == FMOD:
            divide_as_doubles(op, out, a, b, n)
        else:
            floor_divide_by(op, out, a, b[0], n)
        return False
    cdef bint by_zero = False
    for i in range(n):
        divisor = b[i]
        by_zero |= divisor == 0
        out[i] = divided(op, a[i], <integer>(divisor if divisor else 1))
    return by_zero


cdef inline void divide_bytes(int op, uint8_t* out, const uint8_t* a, uint8_t b, Py_ssize_t n) noexcept nogil:
    cdef uint16_t inverse = 65535 // b + 1
    cdef uint8_t quotient
    cdef Py_ssize_t i
    for i in range(n):
        quotient = <uint8_t>(<uint32_t>a[i] * inverse >> 16)
        out[i] = <uint8_t>(a[i] - quotient * b) if op == REMAINDER or op == FMOD else quotient


cdef inline uint64_t high_product(uint64_t a, uint64_t b) noexcept nogil:
    """From halves, where vectors are wide enough to make up for that."""
    if VECTOR_BYTES < 64:
        return <uint64_t>(<uint128>a * b >> 64)
    cdef uint64_t mask = 0xFFFFFFFFU, middle = (a >> 32) * (b & mask) + ((a & mask) * (b & mask) >> 32)
    return (a >> 32) * (b >> 32) + (middle >> 32) + ((middle & mask) + (a & mask) * (b >> 32) >> 32)


cdef bint divide_large(int op, int64_t* out, const int64_t* a, int64_t b, Py_ssize_t n) noexcept nogil:
    """By the high half of a product with a reciprocal that is rounded up (Granlund and Montgomery)."""
    cdef int shift = 63 - leading_zeros(b - 1)
    cdef uint64_t inverse = <uint64_t>((<uint128>1 << (64 + shift)) // <uint64_t>b) + 1
    cdef int64_t sign, nudge, quotient
    cdef Py_ssize_t i
    if op == FLOOR_DIVIDE:  # the usual case of the next loop
        for i in range(n):
            sign = a[i] >> 63
            out[i] = <int64_t>(high_product(a[i] ^ sign, inverse) >> shift) ^ sign
    else:
        for i in range(n):
            sign = a[i] >> 63
            nudge = sign if op == TRUNC_DIVIDE or op == FMOD else 0
            quotient = <int64_t>(high_product(<uint64_t>(a[i] ^ sign) - <uint64_t>nudge, inverse) >> shift)
            quotient = (quotient ^ sign) - nudge
            out[i] = a[i] - quotient * b if op == REMAINDER or op == FMOD else quotient
    return False


cdef bint shift_integers(bint left, integer* out, const integer* a, const integer* b, Py_ssize_t n) noexcept nogil:
    """Too many bits, or a negative number of them, shift everything out."""
    cdef integer varies = 0, factor
    cdef Py_ssize_t i
    for i in range(n):
        varies |= b[i] ^ b[0]
    if n == 0 or varies or <uint64_t>b[0] >= 8 * sizeof(integer):
        if left:
            for i in range(n):
                out[i] = <integer>(<uint64_t>a[i] << b[i]) if <uint64_t>b[i] < 8 * sizeof(integer) else 0
        else:
            for i in range(n):
                out[i] = a[i] >> b[i] if <uint64_t>b[i] < 8 * sizeof(integer) else <integer>-is_negative(a[i])
        return False
    cdef int bits = <int>b[0] & (8 * sizeof(integer) - 1)  # the compiler then keeps narrow lanes
    factor = <integer>(<uint64_t>1 << bits)
    if left:
        for i in range(n):
            out[i] = <integer>(<uint64_t>a[i] << bits if sizeof(integer) == 8 else <uint32_t>a[i] * <uint32_t>factor)
    else:
        for i in range(n):
            out[i] = a[i] >> bits
    return False


cdef bint raise_integers(integer* out, const integer* a, const integer* b, Py_ssize_t n) noexcept nogil:
    """By repeated squaring: a pass over a block for each bit of its largest exponent."""
    cdef integer powers[RAISED_AT_ONCE]
    cdef integer squares[RAISED_AT_ONCE]
    cdef integer bit, bits, one = 1
    cdef Py_ssize_t i, count
    while n:
        count, bits, bit = min(n, <Py_ssize_t>RAISED_AT_ONCE), 0, 1
        for i in range(count):
            bits |= b[i]
            squares[i], powers[i] = a[i], a[i] if b[i] & 1 else one
        if is_negative(bits):  # such a power of anything but 1 or -1 is 0, and of those it is settled
            for i in range(count):
                if is_negative(b[i]) and a[i] != 1 and a[i] != <integer>-1:
                    powers[i] = 0
        bits &= ~bit
        while bits:
            bit += bit
            bits &= ~bit
            for i in range(count):
                squares[i] *= squares[i]
                powers[i] *= squares[i] if b[i] & bit else one
        memcpy(out, powers, count * sizeof(integer))
        out, a, b, n = out + count, a + count, b + count, n - count
    return False


cdef inline integer divided(int op, integer a, integer b) noexcept nogil:
    """Dividing the lowest value by -1 would trap, so that wraps here."""
    cdef integer quotient, rest
    if is_negative(b) and b == <integer>-1:
        quotient, rest = -a, 0
    else:
        quotient, rest = a // b, a % b
    if op == TRUNC_DIVIDE or op == FMOD:
        return quotient if op == TRUNC_DIVIDE else rest
    cdef bint overshot = (rest != 0) & (is_negative(rest) != is_negative(b))
    return quotient - overshot if op == FLOOR_DIVIDE else rest + (b if overshot else 0)


cdef inline double as_double(integer a) noexcept nogil:
    return small_to_double(<int64_t>a) if sizeof(integer) == 8 or integer is uint32_t else <double><int32_t>a


cdef inline void put_whole(integer* target, double a) noexcept nogil:
    target[0] = <integer>small_to_integer(a) if sizeof(integer) == 8 or integer is uint32_t else <integer><int32_t>a


cdef inline void divide_as_doubles(int op, integer* out, const integer* a, const integer* b,
                                   Py_ssize_t n) noexcept nogil:
    cdef double floors = op == FLOOR_DIVIDE or op == REMAINDER
    cdef double wants_rest = op == REMAINDER or op == FMOD, x, y, quotient
    cdef Py_ssize_t i
    for i in range(n):
        x, y = as_double(a[i]), as_double(b[i])
        quotient = trunc(x / y)
        quotient -= floors if quotient > x / y else 0
        put_whole(&out[i], quotient + wants_rest * (x - quotient * y - quotient))


cdef inline void floor_divide_by(int op, integer* out, const integer* a, integer b, Py_ssize_t n) noexcept nogil:
    """The nudge keeps a quotient further from a whole number than the reciprocal's rounding can move it."""
    cdef double y = as_double(b), inverse = 1 / y, nudge = 0.5 / absolute(y)
    cdef Py_ssize_t i
    if op == FLOOR_DIVIDE:
        for i in range(n):
            put_whole(&out[i], floor(mul_add_wide(as_double(a[i]), inverse, nudge)))
    else:
        for i in range(n):
            put_whole(&out[i], as_double(a[i]) - y * floor(mul_add_wide(as_double(a[i]), inverse, nudge)))


cdef bint divide_floats(int op, floating* out, const floating* a, const floating* b, Py_ssize_t n) noexcept nogil:
    cdef floating size, largest_quotient = 2.0 ** 23 if floating is float else 2.0 ** 52
    cdef int in_range = HAS_FMA
    cdef Py_ssize_t i
    if HAS_FMA:
        for i in range(n):
            size = absolute(b[i])
            in_range &= (absolute(a[i]) < size * largest_quotient) & (size < <floating>INFINITY)
    if not in_range:
        for i in range(n):
            out[i] = from_rest(op, a[i], b[i], fmod(a[i], b[i]))
    elif op == FMOD:
        for i in range(n):
            out[i] = fmod_in_range(a[i], b[i])
    elif op == REMAINDER:
        for i in range(n):
            out[i] = from_rest(REMAINDER, a[i], b[i], fmod_in_range(a[i], b[i]))
    else:
        for i in range(n):
            out[i] = from_rest(FLOOR_DIVIDE, a[i], b[i], fmod_in_range(a[i], b[i]))
    return False


cdef inline floating fmod_in_range(floating a, floating b) noexcept nogil:
    """The rounded quotient is right or one too large, and a fused multiply-add leaves the exact rest."""
    cdef floating x = absolute(a), y = absolute(b), quotient = trunc(x / y)
    cdef floating rest = mul_add(-quotient, y, x) if floating is float else mul_add_wide(-quotient, y, x)
    return copysign(<floating>(rest + (y if rest < 0 else 0)), a)


cdef inline floating from_rest(int op, floating a, floating b, floating rest) noexcept nogil:
    """As Python's `%` and `//`, which agrees with the remainder where `floor(a / b)` would not."""
    cdef floating zero = 0, one = 1, half = 0.5
    cdef bint overshot = (rest != 0) & ((rest < 0) != (b < 0))
    if op != FLOOR_DIVIDE:
        return rest + b if overshot & (op == REMAINDER) else rest
    cdef floating quotient = (a - rest) / b - (one if overshot else zero), whole = floor(quotient)
    whole += one if quotient - whole > half else zero
    return a / b if b == 0 else whole if quotient != 0 else copysign(zero, a / b)
