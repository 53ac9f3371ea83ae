"""Vectors of 8-bit codes, four to a lane."""

from tinytensor._kernels.simd.vectors cimport floats, ints


cdef extern from "tinytensor/_kernels/simd/codes.h" nogil:
    enum:
        ZERO_CODE "TT_ZERO_CODE"  # what the left side of `add_dots` has added to its codes
        HAS_DOTS "TT_HAS_DOTS"  # whether that is one instruction
        HAS_PAIRS "TT_HAS_PAIRS"  # whether it is four, and the three functions after it are there

    # Adds the four products of each lane, exactly. The right side is signed, and the left within 127 of ZERO_CODE.
    void add_dots "tt_add_dots"(ints* sums, ints left, ints right)
    # The same in three, for any left side. The right side's pairs must be small, as `packed/layout.pxd` says.
    void add_small_dots "tt_add_small_dots"(ints* sums, ints unsigned_left, ints right)
    void add_byte_pairs "tt_add_byte_pairs"(ints* shorts, ints unsigned_bytes, ints signed_bytes)
    void add_short_pairs "tt_add_short_pairs"(ints* sums, ints a, ints b)
    floats to_floats "tt_to_floats"(ints signed_values)
    ints multiply_shorts "tt_multiply_shorts"(ints a, ints b)
    ints odd_bytes "tt_odd_bytes"(ints signed_bytes)  # as shorts
    ints add_bytes "tt_add_bytes"(ints a, ints b)
    # Each two lanes at this distance, a power of 2, become their sum and their difference.
    void butterfly "tt_butterfly"(floats* vector, int distance)
