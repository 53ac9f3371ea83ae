from libc.stdint cimport int64_t

from tinytensor._kernels.parallel.pool cimport Tasks

ctypedef struct Suppression:
    const char* boxes  # count, 4; the best first
    int64_t* kept  # their positions
    int typenum
    double threshold
    Py_ssize_t count
    Py_ssize_t kept_count

# Each box is 6 numbers: its centre, its width and height, and the cosine and sine of its angle.
ctypedef struct Overlaps:
    float* target  # rows, columns
    const double* first
    const double* second
    Py_ssize_t rows
    Py_ssize_t columns

cdef void plan_suppression(Suppression* job, Tasks* tasks) noexcept nogil
cdef void plan_overlaps(const Overlaps* job, Tasks* tasks) noexcept nogil
