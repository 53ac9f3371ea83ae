"""Every real dtype as integer keys in the same order, and the vectorised passes over such keys.

NaN has the greatest key, and both zeros have the same. An array of keys has KEY_PADDING more after
its end, which may be read and mean nothing.
"""

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from tinytensor._kernels.elements cimport (
    BOOL, FLOAT16, FLOAT32, FLOAT64, INT8, INT16, UINT8, UINT16, UINT32, UINT64, is_half_type,
)
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES, load, store, vector


cdef extern from "tinytensor/_kernels/sort/keys.h" nogil:
    vector zeros "tt_zeros"()
    vector count_above_32 "tt_count_above32"(vector counts, vector keys, int32_t bound)
    vector count_above_64 "tt_count_above64"(vector counts, vector keys, int64_t bound)
    uint64_t within_32 "tt_within32"(vector keys, uint32_t low, uint32_t span)  # a bit for each key
    uint64_t within_64 "tt_within64"(vector keys, uint64_t low, uint64_t span)
    void distribute "tt_distribute"(uint64_t* target, Py_ssize_t* places, const uint64_t* words, Py_ssize_t count,
                                    int shift, uint64_t mask, bint cached)
    int trailing_zeros "__builtin_ctzll"(uint64_t value)
    int leading_zeros "__builtin_clzll"(uint64_t value)


cdef enum:
    KEY_PADDING = 64

ctypedef fused key:
    int32_t
    int64_t

ctypedef fused pattern:
    uint8_t
    uint16_t
    int8_t
    int16_t
    int32_t
    int64_t


cdef inline int bit_length(uint64_t value) noexcept nogil:
    return 64 - leading_zeros(value) if value else 0


cdef inline int64_t greatest_key(int width) noexcept nogil:
    """Of `width` bytes: all bits but the sign."""
    return ~<uint64_t>0 >> (65 - 8 * width)


cdef inline int64_t nan_key(int typenum) noexcept nogil:
    """One more than the bits of infinity."""
    if typenum == FLOAT64:
        return (<int64_t>0x7FF << 52) + 1
    return 0x7F800001 if typenum == FLOAT32 else 0x7C01 if typenum == FLOAT16 else 0x7F81


cdef inline void integer_keys(key* keys, const pattern* source, Py_ssize_t stride, Py_ssize_t count,
                              key flip) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        keys[i] = <key>source[i * stride] ^ flip


cdef inline void float_keys(key* keys, const pattern* source, Py_ssize_t stride, Py_ssize_t count, key flip,
                            key nan) noexcept nogil:
    cdef key bits, size, sign, all_but_sign = <key>greatest_key(sizeof(pattern))
    cdef Py_ssize_t i
    for i in range(count):
        bits = <key>source[i * stride]
        size, sign = bits & all_but_sign, -<key>(bits < 0)
        keys[i] = ((size ^ sign) - sign if size < nan else nan) ^ flip


cdef inline void load_keys(key* keys, const char* source, Py_ssize_t stride, Py_ssize_t count, int typenum,
                           bint descending) noexcept nogil:
    """The keys are 64 bits wide if the dtype is."""
    cdef key flip = -<key>descending, sign = <key>(<uint64_t>1 << (8 * sizeof(key) - 1))
    cdef Py_ssize_t i
    if key is int64_t:
        if typenum == FLOAT64:
            float_keys[int64_t, int64_t](keys, <const int64_t*>source, stride, count, flip, nan_key(typenum))
        else:
            flip ^= sign if typenum == UINT64 else 0
            integer_keys[int64_t, int64_t](keys, <const int64_t*>source, stride, count, flip)
    elif typenum == FLOAT32:
        float_keys[int32_t, int32_t](keys, <const int32_t*>source, stride, count, flip, <key>nan_key(typenum))
    elif is_half_type(typenum):
        float_keys[int32_t, int16_t](keys, <const int16_t*>source, stride, count, flip, <key>nan_key(typenum))
    elif typenum == BOOL:
        for i in range(count):
            keys[i] = <key>(source[i * stride] != 0) ^ flip
    elif typenum == UINT8:
        integer_keys[int32_t, uint8_t](keys, <const uint8_t*>source, stride, count, flip)
    elif typenum == INT8:
        integer_keys[int32_t, int8_t](keys, <const int8_t*>source, stride, count, flip)
    elif typenum == UINT16:
        integer_keys[int32_t, uint16_t](keys, <const uint16_t*>source, stride, count, flip)
    elif typenum == INT16:
        integer_keys[int32_t, int16_t](keys, <const int16_t*>source, stride, count, flip)
    else:
        flip ^= sign if typenum == UINT32 else 0
        integer_keys[int32_t, int32_t](keys, <const int32_t*>source, stride, count, flip)


cdef inline uint64_t find_span(const key* keys, Py_ssize_t count, key* lowest) noexcept nogil:
    """The greatest key less the least, which goes to `lowest`."""
    cdef key low = keys[0], high = keys[0]
    cdef Py_ssize_t i, quarter = count // 4
    cdef key a, b, c, d
    for i in range(quarter):  # four at a time, as each step must wait for the last
        a, b, c, d = keys[i], keys[quarter + i], keys[2 * quarter + i], keys[3 * quarter + i]
        low, high = min(low, min(min(a, b), min(c, d))), max(high, max(max(a, b), max(c, d)))
    for i in range(4 * quarter, count):
        low, high = min(low, keys[i]), max(high, keys[i])
    lowest[0] = low
    return <uint64_t>high - <uint64_t>low


cdef inline void count_smaller(key* ranks, const key* keys, Py_ssize_t count) noexcept nogil:
    """For each key, how many are smaller. Quadratic, but without a branch: for a few keys nothing is faster."""
    cdef Py_ssize_t i, at = 0, width = VECTOR_BYTES // sizeof(key)
    cdef vector first, second, first_ranks, second_ranks
    while at < count:
        first, second = load(keys + at), load(keys + at + width)
        first_ranks = second_ranks = zeros()
        for i in range(count):
            if key is int32_t:
                first_ranks = count_above_32(first_ranks, first, keys[i])
                second_ranks = count_above_32(second_ranks, second, keys[i])
            else:
                first_ranks = count_above_64(first_ranks, first, keys[i])
                second_ranks = count_above_64(second_ranks, second, keys[i])
        store(ranks + at, first_ranks)
        store(ranks + at + width, second_ranks)
        at += 2 * width


cdef inline Py_ssize_t find_within(Py_ssize_t* found, Py_ssize_t most, const key* keys, Py_ssize_t count, key low,
                                   uint64_t span) noexcept nogil:
    """List the positions of the first `most` keys from `low` to `low + span`, and return how many there are."""
    cdef Py_ssize_t part, at = 0, listed = 0, width = VECTOR_BYTES // sizeof(key)
    cdef uint64_t hits
    while at < count and listed < most:
        hits = 0
        for part in range(64 // width):
            if key is int32_t:
                hits |= within_32(load(keys + at + part * width), low, <uint32_t>span) << (part * width)
            else:
                hits |= within_64(load(keys + at + part * width), low, span) << (part * width)
        if count - at < 64:
            hits &= (<uint64_t>1 << (count - at)) - 1
        while hits:
            found[listed] = at + trailing_zeros(hits)
            listed += 1
            hits &= hits - 1
        at += 64
    return min(listed, most)
