"""How a matrix of weights lies in memory once it is packed. It is the same on every CPU.

A weight of shape (out, in) is the right side of a product, so it has `out` columns and a depth of `in`. The depth is
cut into sections, which fit the second cache, and each section into panels of 16 columns:

    floats   For each step of the depth, the 16 values.
    8 bits   A header, and then for every 4 steps a line of 64 bytes, with 4 codes for each column.
    4 bits   A header, and then for every 64 steps 9 such lines. The first has each column's step and lowest code for
             two blocks of 32. Each block then has 4 lines, whose low nibbles are its first half. A nibble stands for
             the 8-bit code `lowest + step * nibble`.

Whatever lies beyond the last column is zero.
"""

from libc.stdint cimport int32_t

from tinytensor._kernels.elements cimport FLOAT32, INT8, TYPE_COUNT, divide_up, item_size
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE


cdef enum:
    INT4 = TYPE_COUNT  # beside the type numbers that weights may have: FLOAT32, BFLOAT16, FLOAT16 and INT8
    PANEL_COLUMNS = 16
    SECTION_BYTES = 4096  # of a row of the left side, at most. So no sum of codes can overflow
    BLOCK = 32
    PAIR_BYTES = 9 * CACHE_LINE  # of a panel, for two blocks
    LARGEST_STEP = 17
    SMALL_PAIR = 128  # two neighbouring codes that add up to no more can be multiplied by any bytes in 16 bits

ctypedef struct Header:
    int32_t sums[PANEL_COLUMNS]  # of the codes in this section
    float scales[PANEL_COLUMNS]

ctypedef struct Packed:
    char* data  # aligned to a line
    int typenum
    # For each step of the depth, or NULL. With them, the codes are those of the weights over these, rotated. So the
    # left side must be multiplied by them, and rotated too.
    float* factors
    bint has_small_pairs  # it has 8 bits, and in each column |code[2i] + code[2i + 1]| <= SMALL_PAIR
    Py_ssize_t columns
    Py_ssize_t depth
    # `lay_out` works these out.
    Py_ssize_t sections  # at least one
    Py_ssize_t section_depth
    Py_ssize_t section_bytes
    Py_ssize_t panel_bytes


cdef inline bint is_quantized(int typenum) noexcept nogil:
    return typenum == INT8 or typenum == INT4


cdef inline int wide_type(int typenum) noexcept nogil:
    """What such weights are multiplied as, and so the type of the left side."""
    return INT8 if is_quantized(typenum) else FLOAT32


cdef inline Py_ssize_t bytes_of_panel(int typenum, Py_ssize_t depth) noexcept nogil:
    if typenum == INT4:
        return sizeof(Header) + depth // (2 * BLOCK) * PAIR_BYTES
    return (sizeof(Header) if typenum == INT8 else 0) + depth * PANEL_COLUMNS * item_size(typenum)


cdef inline void lay_out(Packed* packed) noexcept nogil:
    cdef Py_ssize_t unit = 2 * BLOCK if packed.typenum == INT4 else 16 if packed.typenum == INT8 else 1
    packed.sections = max(divide_up(packed.depth, SECTION_BYTES // item_size(wide_type(packed.typenum))), 1)
    packed.section_depth = divide_up(divide_up(packed.depth, packed.sections), unit) * unit
    packed.panel_bytes = bytes_of_panel(packed.typenum, packed.section_depth)
    packed.section_bytes = divide_up(packed.columns, PANEL_COLUMNS) * packed.panel_bytes


cdef inline Py_ssize_t padded_depth(const Packed* packed) noexcept nogil:
    """How many codes a row of the left side must have."""
    return packed.sections * packed.section_depth


cdef inline Py_ssize_t depth_of(const Packed* packed, Py_ssize_t section) noexcept nogil:
    """Without padding."""
    return max(min(packed.section_depth, packed.depth - section * packed.section_depth), 0)


cdef inline char* panel_of(const Packed* packed, Py_ssize_t section, Py_ssize_t column) noexcept nogil:
    return packed.data + section * packed.section_bytes + column // PANEL_COLUMNS * packed.panel_bytes
