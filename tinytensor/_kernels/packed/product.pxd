from tinytensor._kernels.elementwise.loop cimport Loop
from tinytensor._kernels.packed.layout cimport SECTION_BYTES, Packed
from tinytensor._kernels.packed.microkernels cimport Epilogue, Rows
from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    BLOCK_COLUMNS = 64  # of the target. Fewer are slower, and must start a panel
    WIDENED_BYTES = BLOCK_COLUMNS * (SECTION_BYTES + 8)

# target = activation(epilogue(left @ weights)) * gate
ctypedef struct Product:
    const Packed* weights
    Rows left  # of floats; or of `padded_depth` codes around `zero_code`, and for 4 bits an int16 for each block
    float* scales  # for each row of codes
    Py_ssize_t rows
    Rows target
    int target_type  # float32 or a half type
    Epilogue epilogue
    Loop activation  # these two are only for `plan_product` and a float32 target, and may be NULL
    Rows gate
    Rows ahead  # a run for each panel, to fetch meanwhile in place of the next weights; or NULL
    # The planners fill these.
    Rows input  # the floats that become the codes
    int shares  # of the columns, one for each thread; or 0 unless there are few rows
    Py_ssize_t block_rows
    Py_ssize_t block_columns

# Tasks that fill the left side and its scales from the input, for quantized weights.
cdef void plan_quantizing(Product* product, Rows input, Tasks* tasks) noexcept nogil
cdef void plan_product(Product* product, Tasks* tasks) noexcept nogil
# The weights, the left side and the target are all bfloat16, `suits_pairs` holds, and the epilogue has only a bias.
cdef void plan_product_of_pairs(Product* product, Tasks* tasks) noexcept nogil
# Some columns of all the rows, in this thread, for a float32 target. The rows should fit the second cache. Weights of
# 4 or 16 bits need WIDENED_BYTES of room.
cdef void multiply_columns(const Product* product, Py_ssize_t column, Py_ssize_t columns, char* room) noexcept nogil
