"""Sums and maxima of chosen rows of a table."""

from tinytensor._kernels.generic cimport floating


cdef Tasks bag_tasks(const Bags* job, Py_ssize_t bags) noexcept nogil:
    return Tasks(run_bags, job, bags, 0, (4.0 * job.width + 16) * job.bounds[bags])


cdef void run_bags(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Bags* job = <const Bags*>context
    cdef Py_ssize_t bag
    for bag in range(begin, end):
        if job.doubles:
            combine(<double*>job.result + bag * job.width, job, bag)
        else:
            combine(<float*>job.result + bag * job.width, job, bag)


cdef inline void combine(floating* total, const Bags* job, Py_ssize_t bag) noexcept nogil:
    cdef Py_ssize_t i, k, width = job.width
    cdef const floating* row
    cdef floating scale = 1
    for k in range(job.bounds[bag], job.bounds[bag + 1]):
        row = <const floating*>job.table + job.indices[k] * job.row_stride
        if job.scales != NULL:
            scale = (<const floating*>job.scales)[k]
        if job.maximum:
            for i in range(width):
                total[i] = row[i] if (row[i] > total[i]) | (row[i] != row[i]) else total[i]
        else:
            for i in range(width):
                total[i] += scale * row[i]
