from tinytensor._kernels.nn.windows cimport Windows
from tinytensor._kernels.parallel.pool cimport Tasks

# No size is 0, but for that of the input along a dim.
ctypedef struct Convolution:
    Windows windows
    char* weights  # row-major and of the windows' type, unless the method says otherwise
    const char* biases  # dense, in the working type, or NULL
    Py_ssize_t groups
    Py_ssize_t inputs  # channels of a group
    Py_ssize_t outputs
    # The plan chooses these.
    Py_ssize_t block_outputs
    Py_ssize_t block_depth

# False if it would need too much scratch memory.
cdef bint plan_convolution(Convolution* job, Tasks* tasks) noexcept nogil
