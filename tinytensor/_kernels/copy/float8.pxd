"""The 8-bit floats to and from float32, bit for bit as PyTorch has them. Rounding is to nearest even.

e5m2 has infinities. e4m3fn has none, and saturates. The two "fnuz" types have none either: their one NaN, which takes
the place of -0, also stands for an overflow. e8m0 is an unsigned exponent.
"""

from libc.math cimport INFINITY, NAN
from libc.stdint cimport uint8_t, uint32_t

from tinytensor._kernels.elements cimport DTYPES, FLOAT8_E4M3FN, FLOAT8_E5M2, FLOAT8_E8M0FNU, bits_float, float_bits


cdef enum:
    SIGN = 0x80
    MAGNITUDE = 0x7F
    E4M3_LARGEST = 0x7E
    E5M2_INFINITY = 0x7C
    E8M0_NAN = 0xFF


cdef inline float widen_float8(uint32_t code, int typenum) noexcept nogil:
    if typenum == FLOAT8_E8M0FNU:
        return NAN if code == E8M0_NAN else bits_float(code << 23 if code else 1U << 22)
    cdef uint32_t fraction_bits = DTYPES[typenum].fraction_bits, bias = DTYPES[typenum].bias, rest = code & MAGNITUDE
    cdef float normal = bits_float((rest << (23 - fraction_bits)) + ((127 - bias) << 23))
    cdef float subnormal = <float><int>rest * bits_float((128 - bias - fraction_bits) << 23)
    cdef float value = normal if rest >> fraction_bits else subnormal
    if typenum == FLOAT8_E4M3FN:
        value = NAN if rest > E4M3_LARGEST else value
    elif typenum == FLOAT8_E5M2:
        value = NAN if rest > E5M2_INFINITY else INFINITY if rest == E5M2_INFINITY else value
    else:
        value = NAN if code == SIGN else value
    return bits_float(float_bits(value) | (code & SIGN) << 24)


cdef inline uint8_t narrow_to_float8(float value, int typenum) noexcept nogil:
    cdef uint32_t sign = (float_bits(value) >> 24) & SIGN, rest = float_bits(value) & 0x7FFFFFFFU
    if typenum == FLOAT8_E8M0FNU:  # a tie goes up, but for 2 ** -127, which is exact
        return 0 if rest <= 1U << 22 else min((rest + (1U << 22)) >> 23, <uint32_t>E8M0_NAN)
    cdef uint32_t code = rounded_magnitude(rest, DTYPES[typenum].fraction_bits, DTYPES[typenum].bias)
    if typenum == FLOAT8_E4M3FN:
        return sign | (<uint32_t>MAGNITUDE if value != value else min(code, <uint32_t>E4M3_LARGEST))
    if typenum == FLOAT8_E5M2:
        return sign | (<uint32_t>MAGNITUDE if value != value else min(code, <uint32_t>E5M2_INFINITY))
    return <uint32_t>SIGN if code > MAGNITUDE else sign | code if code else 0


cdef inline uint32_t rounded_magnitude(uint32_t bits, uint32_t fraction_bits, uint32_t bias) noexcept nogil:
    """As if the exponent had no upper bound."""
    cdef uint32_t shift = 23 - fraction_bits
    cdef uint32_t normal = (bits - ((127 - bias) << 23) + (1U << (shift - 1)) - 1 + ((bits >> shift) & 1U)) >> shift
    # The floats above this one are as far apart as the subnormal values are, so the addition does the rounding.
    cdef uint32_t anchor = (128 - bias + shift) << 23
    cdef uint32_t subnormal = float_bits(bits_float(bits) + bits_float(anchor)) - anchor
    return subnormal if bits < (128 - bias) << 23 else normal
