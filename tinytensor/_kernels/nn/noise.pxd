from libc.stdint cimport uint64_t

from tinytensor._kernels.parallel.pool cimport Tasks

# Each element is `centre + scale * x`, where x is standard normal, or uniform between -1 and 1.
ctypedef struct Noise:
    char* data
    int typenum
    Py_ssize_t count
    uint64_t key
    double centre
    double scale
    bint normal

cdef Tasks noise_tasks(const Noise* job) noexcept nogil
