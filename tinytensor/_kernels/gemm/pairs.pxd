from tinytensor._kernels.gemm.microkernels cimport Block, Matrix


cdef enum:
    PAIRS_SIDE = 32  # the rows and the columns of a tile, and the depth of one step
    PAIRS_COLUMNS = 16  # of a panel

# Whether the CPU's build has the instructions. If not, the next two must not be called.
cdef bint multiplies_pairs() noexcept nogil
# Copy a bfloat16 matrix into panels, `pairs_panel_bytes` apart.
cdef void pack_pairs(char* panels, Matrix right, Py_ssize_t depth, Py_ssize_t columns) noexcept nogil
# The target is float32, the left side has dense rows of bfloat16, and the right side's data is such panels.
cdef void multiply_pairs(const Block* block) noexcept nogil


cdef inline Py_ssize_t pairs_panel_bytes(Py_ssize_t depth) noexcept nogil:
    return (depth + PAIRS_SIDE - 1) // PAIRS_SIDE * PAIRS_SIDE * PAIRS_COLUMNS * 2


cdef inline bint suits_pairs(Py_ssize_t rows, Py_ssize_t columns, Py_ssize_t depth) noexcept nogil:
    """Whether a product of bfloat16 should use them: a smaller one would leave the tiles mostly empty."""
    return rows > 4 and columns > PAIRS_COLUMNS // 2 and depth >= PAIRS_SIDE // 2 and multiplies_pairs()
