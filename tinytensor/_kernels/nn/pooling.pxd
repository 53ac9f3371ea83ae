from tinytensor._kernels.nn.windows cimport Windows
from tinytensor._kernels.parallel.pool cimport Tasks


# What each window gives. A mean is named for what its sum is divided by.
cdef enum:
    MAXIMUM  # NaN wins
    MEAN_OF_INPUTS
    MEAN_WITH_PADDING
    MEAN_BY_DIVISOR

# Of a float type.
ctypedef struct Pool:
    Windows windows
    Py_ssize_t channels
    int kind
    double divisor

# Only for maxima. False if it would need too much scratch memory.
cdef bint plan_pooling_by_planes(Pool* job, Tasks* tasks) noexcept nogil
# The channels of the source and of the target are dense, and of float32 or float64.
cdef void plan_pooling_by_pixels(Pool* job, Tasks* tasks) noexcept nogil
