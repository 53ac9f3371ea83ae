from libc.stdint cimport int32_t

from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    ROI_ALIGN
    ROI_POOL
    PS_ROI_ALIGN
    PS_ROI_POOL

ctypedef struct Regions:
    char* target  # count, channels, bins; not empty
    int32_t* places  # of the maxima, for ROI_POOL
    const char* source
    const char* boxes  # count, 5
    int typenum
    int kind
    bint aligned
    bint bad_index  # it is set if a box names no image
    double scale
    Py_ssize_t samples  # along each side of a bin; unless it is positive, about one to a pixel
    Py_ssize_t count
    Py_ssize_t channels  # of the target
    Py_ssize_t bins[2]
    Py_ssize_t sizes[4]  # of the source
    Py_ssize_t strides[4]

# Each point has a row, a column and a factor, and is read from the next group of channels in turn.
ctypedef struct Points:
    char* target  # count, channels
    const char* source  # height, width, groups, channels
    const char* points  # count, 3
    int typenum
    Py_ssize_t count
    Py_ssize_t height
    Py_ssize_t width
    Py_ssize_t groups
    Py_ssize_t channels

cdef void plan_regions(Regions* job, Tasks* tasks) noexcept nogil
cdef void plan_points(const Points* job, Tasks* tasks) noexcept nogil
