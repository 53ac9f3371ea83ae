from tinytensor._kernels.nn.windows cimport Windows
from tinytensor._kernels.parallel.pool cimport Tasks

# The largest element of each window, of a float type. NaN wins.
ctypedef struct MaxPool:
    Windows windows
    Py_ssize_t channels

# False if it would need too much scratch memory.
cdef bint plan_pooling_by_planes(MaxPool* job, Tasks* tasks) noexcept nogil
# The channels of the source and of the target are dense, and of float32 or float64.
cdef void plan_pooling_by_pixels(MaxPool* job, Tasks* tasks) noexcept nogil
