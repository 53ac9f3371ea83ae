from tinytensor._kernels.elements cimport FLOAT32, item_size
from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.parallel.iterator cimport StridedIter
from tinytensor._kernels.parallel.pool cimport Tasks

# The parts of a thread's scratch memory.
cdef enum:
    PANELS_BYTES = 512 * 1024  # of the right side, packed; they stay in the second cache
    STRIP_BYTES = 256 * 1024  # rows of the left side or of the addend, widened or made dense
    SUMS_BYTES = 512 * 1024  # for a target that cannot hold its own
    PRODUCT_SCRATCH = 64 + PANELS_BYTES + STRIP_BYTES + SUMS_BYTES

# target = alpha * (left @ right) + beta * addend
ctypedef struct Product:
    Matrix target  # it shares no memory with the others, but it may be the addend
    Matrix left  # `rows` by `depth`
    Matrix right  # `depth` by `columns`; none of the three is 0
    Matrix addend  # its data may be NULL
    Py_ssize_t rows
    Py_ssize_t columns
    Py_ssize_t depth
    int target_type  # these three have one working type; the addend has the target's type
    int left_type
    int right_type
    const void* alpha  # in the working type, as is beta; both are NULL if both are 1
    const void* beta

# How a product is cut into blocks, and how those are multiplied.
ctypedef struct Plan:
    int method
    int typenum  # the working type
    bint flipped  # the product is now its own transpose
    bint staged  # the sums are kept in scratch memory
    Py_ssize_t rows  # of a block
    Py_ssize_t columns
    Py_ssize_t depth

ctypedef struct Products:
    Product each  # at the start of the batch
    StridedIter batch  # the steps of the target, the left, the right and the addend, in that order
    Plan plan

cdef void plan_products(Products* products, Tasks* tasks) noexcept nogil
