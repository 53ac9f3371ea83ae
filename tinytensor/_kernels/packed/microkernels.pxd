from tinytensor._kernels.packed.layout cimport Packed
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport floats, keep_higher, keep_lower


cdef enum:
    TILE_ROWS = 6  # at most
    FEW_ROWS = 32  # a product with no more waits for its weights, and leaves the caches nearly empty
    TILE_COLUMNS = 16 + 48 * (VECTOR_BYTES // 64)  # four panels with AVX-512, or else one

# Dense rows of floats, or of codes. The step is in bytes.
ctypedef struct Rows:
    char* data
    Py_ssize_t step

# What is done to each sum on its way to the target, in this order. Any pointer may be NULL.
ctypedef struct Epilogue:
    const float* factors  # these two have one for each column
    const float* bias
    Rows addend  # of floats; it may be the target
    const float* bounds  # the lowest result and the highest

# Some rows times up to TILE_COLUMNS columns of one section.
ctypedef struct Strip:
    Rows target  # of floats
    Rows left
    const float* scales  # for each row of codes
    Py_ssize_t block_sums  # how far on from a row's codes those are, if `takes_block_sums`
    const char* panels
    Py_ssize_t panel_bytes
    Py_ssize_t rows
    Py_ssize_t columns
    Py_ssize_t depth  # with the padding of codes
    Epilogue epilogue
    const char* ahead  # what to bring into the cache meanwhile: a run for each panel of the strip
    Py_ssize_t ahead_bytes  # of each run
    Py_ssize_t ahead_pitch  # from one run to the next

# The type to give `multiply_strip` for these weights, as they are stored.
cdef int multiplied_as(const Packed* weights) noexcept nogil
# The code for zero in their left side, which depends on the CPU.
cdef int zero_code(const Packed* weights) noexcept nogil
# Whether each row of the left side must end with the int16 sum of each of its blocks.
cdef bint takes_block_sums(int typenum) noexcept nogil
# Whether the weights need not go through `widen_panel` for so many rows.
cdef bint reads_as_stored(int typenum, Py_ssize_t rows) noexcept nogil
cdef void widen_panel(char* target, const char* panel, int typenum, Py_ssize_t depth) noexcept nogil
cdef void multiply_strip(const Strip* strip, int typenum) noexcept nogil


cdef inline floats clamped(floats value, floats low, floats high) noexcept nogil:
    """Every CPU keeps a NaN in the second operand."""
    keep_higher(&low, &value)
    keep_lower(&high, &low)
    return high
