from libc.stdint cimport int64_t

# Element i is `first + i * step`, in integers if `exact`. From `turn` on, real values count back
# from `last` instead, so that both ends are hit exactly.
ctypedef struct Range:
    char* data
    int typenum
    Py_ssize_t count
    bint exact
    int64_t first_integer
    int64_t step_integer
    double first
    double step
    double last
    Py_ssize_t turn

cdef void write_range(Range* job) noexcept nogil
