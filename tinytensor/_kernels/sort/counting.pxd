from libc.stdint cimport int64_t

from tinytensor._kernels.parallel.axis cimport AxisIter

# Runs of equal rows in a row-major matrix. NaN equals nothing.
ctypedef struct Runs:
    Py_ssize_t columns
    Py_ssize_t count
    Py_ssize_t* starts  # room for one more than there are rows
    # These may be NULL.
    const Py_ssize_t* origins  # where each row was before sorting
    Py_ssize_t* inverse
    Py_ssize_t* lengths

ctypedef struct Bounds:
    int64_t least_integer
    int64_t greatest_integer
    double low
    double high

ctypedef struct Bins:
    Py_ssize_t count
    char* totals  # int64, or the dtype of the weights
    int weight_type  # FLOAT32, FLOAT64 or NO_TYPE
    double low  # floats are binned evenly over this range; integers are their own bins
    double high

# All take one dense slice of a plain dtype. For these two the task is Runs.
cdef void find_runs(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil
cdef void describe_runs(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil
# The task is Bounds, which are widened to hold the slice. NaN makes `low` NaN.
cdef void find_bounds(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil
# The task is Bins, and VALUES are the weights. Whatever has no bin is skipped.
cdef void fill_bins(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil
