from libc.stdint cimport int64_t

from tinytensor._kernels.parallel.pool cimport Tasks

# Row i of the result combines the rows of `table` that `indices[bounds[i]:bounds[i + 1]]` name.
ctypedef struct Bags:
    char* result  # row-major, and holding what a sum or a maximum starts from
    const char* table
    int typenum  # of the table
    Py_ssize_t row_step  # in bytes, as is the next
    Py_ssize_t column_step
    Py_ssize_t width
    const int64_t* indices
    const int64_t* bounds
    const char* scales  # one for each index, or NULL
    bint maximum
    int computed  # the dtype of the result and the scales: float32 or float64

cdef Tasks bag_tasks(const Bags* job, Py_ssize_t bags) noexcept nogil
