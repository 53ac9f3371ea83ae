"""Distances between all pairs of points."""

from libc.math cimport sqrt, sqrtf
from libc.string cimport memset

from tinytensor._kernels.generic cimport absolute, floating


cdef Tasks pair_tasks(const Pairs* job) noexcept nogil:
    return Tasks(run_pairs, job, job.points - 1, 0, 2.0 * job.points * job.points * (job.dims + 1))


cdef void run_pairs(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Pairs* job = <const Pairs*>context
    cdef Py_ssize_t point, start
    for point in range(begin, end):
        start = point * (2 * job.points - point - 1) // 2
        if job.doubles:
            to_later_points(<double*>job.result + start, job, point)
        else:
            to_later_points(<float*>job.result + start, job, point)


cdef inline void to_later_points(floating* out, const Pairs* job, Py_ssize_t point) noexcept nogil:
    cdef Py_ssize_t i, dim, count = job.points - point - 1
    cdef const floating* later
    cdef floating own, gap
    cdef bint squares = job.squares
    memset(out, 0, count * sizeof(floating))
    for dim in range(job.dims):
        later = <const floating*>job.coordinates + dim * job.points + point + 1
        own = (later - 1)[0]
        for i in range(count):
            gap = later[i] - own
            out[i] += gap * gap if squares else absolute(gap)
    if squares:
        for i in range(count):
            out[i] = sqrtf(out[i]) if floating is float else sqrt(out[i])
