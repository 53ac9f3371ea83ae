from tinytensor._kernels.parallel.pool cimport Tasks

# The distance from each point to each later one.
ctypedef struct Pairs:
    char* result
    const char* coordinates  # row-major, with a column for each point
    Py_ssize_t points
    Py_ssize_t dims
    bint squares  # the 2-norm, or else the 1-norm
    bint doubles

cdef Tasks pair_tasks(const Pairs* job) noexcept nogil
