from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    COMPLEX
    FROM_REAL  # to the first `length // 2 + 1` frequencies
    TO_REAL  # from those

cdef enum:
    LARGEST_RADIX = 31

# The rows of both matrices are dense floats, of which a complex number takes two.
ctypedef struct Transform:
    Matrix target
    Matrix source
    int typenum  # float32 or float64
    int kind
    bint inverse  # the sign in the exponent is +
    double scale
    Py_ssize_t rows
    Py_ssize_t length  # its prime factors are at most LARGEST_RADIX
    char* tables  # of `table_bytes`, filled by `fill_tables`

cdef Py_ssize_t table_bytes(Py_ssize_t length) noexcept nogil
cdef void fill_tables(const Transform* job) noexcept nogil
cdef void plan_transform(const Transform* job, Tasks* tasks) noexcept nogil
