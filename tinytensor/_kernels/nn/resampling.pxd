from libc.stdint cimport int64_t

from tinytensor._kernels.parallel.pool cimport Tasks

# For each output along a dim, a run of inputs that is not empty.
ctypedef struct Spans:
    const int64_t* starts
    const int64_t* counts
    Py_ssize_t inputs
    Py_ssize_t outputs

# Weighted sums along the middle dim of two row-major arrays.
ctypedef struct Resampling:
    char* target
    char* source
    int target_type
    int source_type
    int typenum  # of the weights and the sums: float32, float64, int32 or int64
    int precision  # int32 weights have so many bits after the point, and their sums are rounded to bytes
    Spans spans
    const char* weights  # `taps` for each output; or if `uniform`, one that scales the plain sum
    Py_ssize_t taps  # the longest span
    bint uniform
    Py_ssize_t outer
    Py_ssize_t inner
    # `plan_resampling` chooses these.
    bint transposes
    Py_ssize_t block_outputs
    Py_ssize_t block_columns

# The largest element of each box of row-major volumes, and its position in the volume. NaN wins, and the first of
# equals.
ctypedef struct Maxima:
    char* target
    int64_t* positions
    const char* source
    int typenum  # float32, float64 or int64
    Py_ssize_t volumes
    Spans spans[3]  # here a span may be empty
    Py_ssize_t dilations[3]

cdef void plan_resampling(Resampling* job, Tasks* tasks) noexcept nogil
cdef void plan_maxima(const Maxima* job, Tasks* tasks) noexcept nogil
