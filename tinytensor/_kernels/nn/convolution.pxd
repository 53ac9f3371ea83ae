from tinytensor._kernels.elementwise.loop cimport Loop
from tinytensor._kernels.nn.windows cimport Windows
from tinytensor._kernels.packed.microkernels cimport Rows
from tinytensor._kernels.parallel.pool cimport Tasks

# What is done to each result, in this order, while it is in the cache. Any pointer may be NULL.
ctypedef struct Finish:
    const float* factors  # for each channel. With them come shifts, and the convolution has no biases
    const float* shifts
    const char* addend  # laid out as the target is
    const float* bounds
    Loop activation
    double parameter  # of that

# No size is 0, but for that of the input along a dim.
ctypedef struct Convolution:
    Windows windows
    char* weights  # row-major and of the windows' type, unless the method says otherwise
    const char* biases  # dense, in the working type, or NULL
    const Finish* finish  # NULL unless the target is of float32, dense and channels-last
    Py_ssize_t groups
    Py_ssize_t inputs  # channels of a group
    Py_ssize_t outputs
    # The plan chooses these.
    Py_ssize_t block_outputs
    Py_ssize_t block_depth

# False if it would need too much scratch memory.
cdef bint plan_convolution(Convolution* job, Tasks* tasks) noexcept nogil
# Fill a block of the target from its sums, which may lie in that very place, and apply the `finish`.
cdef void finish_pixels(const Convolution* job, char* corner, Rows sums, Py_ssize_t pixels,
                        Py_ssize_t channels) noexcept nogil
# The last step of that.
cdef void activate_pixels(const Convolution* job, char* corner, Py_ssize_t pixels, Py_ssize_t channels) noexcept nogil
# Finish all of the target, after a kernel that does not.
cdef void plan_finishing(const Convolution* job, Tasks* tasks) noexcept nogil
