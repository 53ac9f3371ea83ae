from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    LARGEST_ORDER = 12  # LAPACK is faster on larger matrices

# Row-major batches of one dtype, float32 or float64.
ctypedef struct Systems:
    const char* matrices
    char* sides  # `order` by `columns` for each matrix; they become the solutions
    char* determinants  # or NULL
    int typenum
    Py_ssize_t count
    Py_ssize_t order
    Py_ssize_t columns
    bint* singular  # set if any matrix is

cdef void plan_systems(const Systems* job, Tasks* tasks) noexcept nogil
