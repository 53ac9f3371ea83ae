from tinytensor._kernels.simd.intrinsics cimport REGISTERS, VECTOR_BYTES

# A tile of the target fills three quarters of the vector registers.
cdef enum:
    TILE_ROWS = REGISTERS // 4
    PANEL_BYTES = 3 * VECTOR_BYTES

# Steps are in bytes, and may be zero or negative.
ctypedef struct Matrix:
    char* data
    Py_ssize_t row_step
    Py_ssize_t column_step

# `left` has `rows` by `depth` elements and `right` has `depth` by `columns`. None of the three is 0.
ctypedef struct Block:
    Matrix target  # its rows are dense
    Matrix left
    Matrix right
    Py_ssize_t rows
    Py_ssize_t columns
    Py_ssize_t depth
    Py_ssize_t panel_step  # from PANEL_BYTES of the right side's columns to the next
    bint adds  # to what the target holds

# The type is float32, float64, or an integer type of 4 or 8 bytes.
# The rows of the right side are dense within each panel.
cdef void multiply_panels(const Block* block, int typenum) noexcept nogil
# The rows of the left side are dense, and the columns of the right. That may be of a half type, if HAS_HALF_VECTORS.
cdef void multiply_dots(const Block* block, int typenum, int right_type) noexcept nogil
# One row and one column, of float32 or float64, with any steps.
cdef void multiply_one_dot(const Block* block, int typenum) noexcept nogil


cdef inline Matrix part_of(Matrix whole, Py_ssize_t row, Py_ssize_t column) noexcept nogil:
    return Matrix(whole.data + row * whole.row_step + column * whole.column_step, whole.row_step, whole.column_step)


cdef inline Matrix flipped(Matrix matrix) noexcept nogil:
    return Matrix(matrix.data, matrix.column_step, matrix.row_step)
