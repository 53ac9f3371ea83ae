"""float16 and bfloat16 to and from float32, rounding to nearest even, without branches."""

from libc.stdint cimport uint16_t, uint32_t

from tinytensor._kernels.elements cimport FLOAT16, bits_float, float_bits


cdef inline float widen_bfloat(uint16_t bits) noexcept nogil:
    return bits_float(<uint32_t>bits << 16)


cdef inline uint16_t narrow_to_bfloat(float value) noexcept nogil:
    cdef uint32_t bits = float_bits(value)
    cdef uint32_t rounded = (bits + 0x7FFFU + ((bits >> 16) & 1U)) >> 16
    return <uint16_t>(0x7FC0U if value != value else rounded)


cdef inline float widen_half(uint16_t bits) noexcept nogil:
    cdef uint32_t sign = (<uint32_t>bits & 0x8000U) << 16, rest = <uint32_t>bits & 0x7FFFU
    cdef uint32_t normal = (rest << 13) + (112U << 23)  # the exponent biases differ by 112
    cdef uint32_t subnormal = float_bits(<float><int>rest * bits_float(103U << 23))  # units of 2**-24
    cdef uint32_t not_finite = (rest << 13) | 0x7F800000U
    return bits_float(sign | (subnormal if rest < 0x400U else normal if rest < 0x7C00U else not_finite))


cdef inline float widen(uint16_t bits, int typenum) noexcept nogil:
    return widen_half(bits) if typenum == FLOAT16 else widen_bfloat(bits)


cdef inline uint16_t narrow_to_half(float value) noexcept nogil:
    cdef uint32_t sign = (float_bits(value) >> 16) & 0x8000U, rest = float_bits(value) & 0x7FFFFFFFU
    cdef uint32_t normal = (rest - (112U << 23) + 0xFFFU + ((rest >> 13) & 1U)) >> 13
    # Floats from 0.5 to 1 are 2**-24 apart, as subnormal halves are, so the addition does the rounding.
    cdef uint32_t subnormal = float_bits(bits_float(rest) + <float>0.5) - float_bits(0.5)
    cdef uint32_t not_finite = 0x7E00U if rest > 0x7F800000U else 0x7C00U
    return <uint16_t>(sign | (subnormal if rest < 113U << 23 else normal if rest < 143U << 23 else not_finite))
