from libc.stdint cimport int32_t, uint32_t

from tinytensor._kernels.parallel.pool cimport Tasks

# A value is `scale * (code - zero)`, with codes from -127 to 127.
ctypedef struct Grid:
    float scale
    int zero

# The bits of the highest float, and of the lowest one if that is negative. NaN lies beyond all others.
ctypedef struct Extremes:
    int32_t highest
    uint32_t lowest

# A dense batch of float32, as channels-last codes for the left side of a packed product. Each image has its own grid.
ctypedef struct Coding:
    char* target
    const float* source
    bint channels_last  # the source is. If not, the channels are a multiple of 4
    Py_ssize_t batch
    Py_ssize_t channels
    Py_ssize_t pixels
    Extremes* extremes  # room for one to each task of `plan_measuring`
    Grid* grids
    int zero_code  # what the product wants added to each code

# These three are called in turn.
cdef void plan_measuring(const Coding* job, Tasks* tasks) noexcept nogil
# False if some value is not finite, or the values of an image are too large or too small for a scale.
cdef bint choose_grids(const Coding* job) noexcept nogil
cdef void plan_coding(const Coding* job, Tasks* tasks) noexcept nogil
# All three steps, for one run that stays in the cache meanwhile.
cdef bint code_run(char* codes, const float* values, Py_ssize_t count, int zero_code, Grid* grid) noexcept nogil
