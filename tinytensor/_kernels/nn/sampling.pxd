from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    NEAREST = 1  # each is its number of taps along a dim
    LINEAR = 2
    CUBIC = 4

# What lies outside the input.
cdef enum:
    ZEROS
    BORDER
    REFLECTION

# All three arrays are row-major, of float32 or of float64. No size is 0.
ctypedef struct GridSample:
    char* target  # batch, channels, points
    const char* source  # batch, channels, sizes
    const char* grid  # batch, points, rank; the first coordinate runs along the last dim
    int typenum
    int rank  # 2 or 3; cubic only for 2
    int mode
    int outside
    bint align_corners
    bint shared  # the source has one item, for the whole batch
    Py_ssize_t batch
    Py_ssize_t channels
    Py_ssize_t points
    Py_ssize_t sizes[3]  # in the order of the coordinates

cdef void plan_grid_sample(const GridSample* job, Tasks* tasks) noexcept nogil


cdef inline double cubic_weight(double distance, double slope) noexcept nogil:
    """Keys's cubic kernel, which has this slope at a distance of 1."""
    if distance < 1:
        return ((slope + 2) * distance - (slope + 3)) * distance * distance + 1
    return 0 if distance >= 2 else slope * (((distance - 5) * distance + 8) * distance - 4)  # NaN stays NaN
