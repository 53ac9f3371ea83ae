"""Rows of floats to 8-bit codes with one scale, for weights and activations alike. Every CPU gives the same bits.

One large value would leave the others of its row only a few codes. So both sides of a product are first rotated by one
orthogonal matrix, which leaves the product as it is and spreads each value over 64: a change of signs, and then
Hadamard's transform. Without the signs, the mean of a block would gather in one element.
"""

from libc.math cimport NAN, isfinite
from libc.stdint cimport int32_t

from tinytensor._kernels.elements cimport bits_float, float_bits
from tinytensor._kernels.simd.codes cimport butterfly
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES, prefetch
from tinytensor._kernels.simd.vectors cimport floats, read, write


cdef enum:
    ROTATED = 64  # elements are rotated in blocks of this many, and a shorter row not at all
    LANES = VECTOR_BYTES // 4
    VECTORS = ROTATED // LANES
    AHEAD = 768  # floats; the next rows usually follow

cdef float SIGNS[ROTATED]  # each over 8, which makes the transform orthogonal
SIGNS[:] = [-0.125 if bin(i & i >> 3).count("1") % 2 else 0.125 for i in range(ROTATED)]


cdef float quantize_row(uint8_t* codes, Py_ssize_t padded, const float* values, Py_ssize_t count, const float* factors,
                        int zero, bint small_pairs, float* room) noexcept nogil:
    cdef Py_ssize_t i
    if factors:
        rotate(room, values, factors, count)
        values = room
    for i in range(count, padded):
        codes[i] = zero
    cdef float peak = peak_of(values, count)
    if small_pairs and isfinite(peak):  # each code's rounding then adds at most a half to 127
        peak = max(peak, peak_of_pairs(values, count))
    return round_to_codes(codes, values, count, zero, peak)


cdef inline void rotate(float* target, const float* source, const float* factors, Py_ssize_t count) noexcept nogil:
    """Each whole block, and then, if any elements are left, the last 64."""
    cdef Py_ssize_t i, whole = count // ROTATED * ROTATED
    for i in range(count // ROTATED):
        transform(target + i * ROTATED, source + i * ROTATED, factors + i * ROTATED, True)
    for i in range(whole, count):
        target[i] = source[i] * factors[i]
    if 0 < whole < count:
        transform(target + count - ROTATED, target + count - ROTATED, NULL, True)


cdef void rotate_back(float* values, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    if count > ROTATED and count % ROTATED:
        transform(values + count - ROTATED, values + count - ROTATED, NULL, False)
    for i in range(count // ROTATED):
        transform(values + i * ROTATED, values + i * ROTATED, NULL, False)


cdef inline void transform(float* target, const float* source, const float* factors, bint forwards) noexcept nogil:
    cdef floats block[VECTORS]
    cdef floats signs, weights
    cdef int i, stage
    for i in range(VECTORS):
        read(&block[i], source + i * LANES)
        if factors:
            prefetch(source + i * LANES + AHEAD)
            read(&weights, factors + i * LANES)
            block[i] *= weights
        if forwards:
            read(&signs, SIGNS + i * LANES)
            block[i] *= signs
        for stage in range(4):
            if 1 << stage < LANES:
                butterfly(&block[i], 1 << stage)
    for stage in range(4):
        for i in range(VECTORS):
            if i & 1 << stage:
                block[i - (1 << stage)], block[i] = (
                    block[i - (1 << stage)] + block[i], block[i - (1 << stage)] - block[i]
                )
    for i in range(VECTORS):
        if not forwards:
            read(&signs, SIGNS + i * LANES)
            block[i] *= signs
        write(target + i * LANES, &block[i])


cdef inline float peak_of(const float* values, Py_ssize_t count) noexcept nogil:
    """As integers, magnitudes are in order, and infinity and NaN are above them all."""
    cdef int32_t highest = 0
    cdef Py_ssize_t i
    for i in range(count):
        highest = max(highest, <int32_t>(float_bits(values[i]) & 0x7FFFFFFFU))
    return bits_float(highest)


cdef inline float peak_of_pairs(const float* values, Py_ssize_t count) noexcept nogil:
    cdef int32_t highest = 0
    cdef Py_ssize_t i
    for i in range(count // 2):
        highest = max(highest, <int32_t>(float_bits(values[2 * i] + values[2 * i + 1]) & 0x7FFFFFFFU))
    return bits_float(highest)


cdef inline float round_to_codes(uint8_t* codes, const float* values, Py_ssize_t count, int zero,
                                 float peak) noexcept nogil:
    cdef float limit = max(peak, <float>1e-36)  # or the factor would overflow
    cdef float factor = 127 / limit
    cdef float shift = ROUNDER + zero
    cdef Py_ssize_t i
    for i in range(count):
        codes[i] = <uint8_t>float_bits(values[i] * factor + shift)
    if not isfinite(peak):
        return NAN
    return limit / 127 if peak else 0
