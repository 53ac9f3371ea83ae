from tinytensor._kernels.parallel.pool cimport Tasks

# The mean and variance of each group of channels of each sample. The batch is dense, channels-last and not empty.
ctypedef struct Moments:
    const char* source
    int typenum  # float32 or float64
    Py_ssize_t samples
    Py_ssize_t pixels
    Py_ssize_t channels
    Py_ssize_t groups
    char* partial  # of that type: room for twice the channels for each task

cdef void plan_moments(const Moments* job, Tasks* tasks) noexcept nogil
# After the tasks. Each channel of each sample gets those of its group.
cdef void pool_moments(const Moments* job, double* means, double* variances) noexcept nogil
