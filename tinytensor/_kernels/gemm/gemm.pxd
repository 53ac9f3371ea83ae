from tinytensor._kernels.parallel.iterator cimport StridedIter

# Steps are in bytes, and may be zero or negative.
ctypedef struct Matrix:
    char* data
    Py_ssize_t row_step
    Py_ssize_t column_step

# `left` has `rows` by `depth` elements and `right` has `depth` by `columns`. None of the three is 0.
ctypedef struct Product:
    Matrix target  # row-major; it shares no memory with the other two
    Matrix left
    Matrix right
    Py_ssize_t rows
    Py_ssize_t columns
    Py_ssize_t depth

ctypedef void (*Method)(void* kind, const Product* product) noexcept nogil

ctypedef struct Products:
    # The caller fills these. The batch's operands are the target, the left and the right, in that order.
    int typenum  # float32, float64, or an integer type of 4 or 8 bytes
    Product each  # but for its data
    StridedIter batch
    # `run_products` works these out.
    Method method
    Py_ssize_t row_blocks
    Py_ssize_t column_blocks

cdef Py_ssize_t blas_work  # from this many multiplications in one float product on, BLAS is faster

cdef void run_products(Products* products, bint threaded) noexcept nogil
