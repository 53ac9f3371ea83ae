"""Sums and maxima of chosen rows of a table."""

from tinytensor._kernels.elements cimport FLOAT64, item_size
from tinytensor._kernels.elementwise.map cimport copy_plane
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.parallel.pool cimport interrupted


cdef enum:
    ITEMS_PER_CHECK = 1 << 18  # for an interrupt


cdef inline bint stages_rows(const Bags* job) noexcept nogil:
    """A row of a half type, or with gaps, is first copied to the scratch memory."""
    return job.typenum != job.computed or job.column_step != item_size(job.typenum)


cdef Tasks bag_tasks(const Bags* job, Py_ssize_t bags) noexcept nogil:
    cdef Py_ssize_t scratch_bytes = job.width * item_size(job.computed) if stages_rows(job) else 0
    return Tasks(run_bags, job, bags, scratch_bytes, (4.0 * job.width + 16) * job.bounds[bags])


cdef void run_bags(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Bags* job = <const Bags*>context
    cdef Py_ssize_t bag, first, last, unchecked = 0, rows_per_check = ITEMS_PER_CHECK // job.width + 1
    for bag in range(begin, end):
        first = job.bounds[bag]
        while first < job.bounds[bag + 1]:
            last = min(first + rows_per_check, job.bounds[bag + 1])
            if job.computed == FLOAT64:
                combine(<double*>job.result + bag * job.width, job, first, last, scratch)
            else:
                combine(<float*>job.result + bag * job.width, job, first, last, scratch)
            unchecked += last - first
            first = last
            if unchecked >= rows_per_check:
                unchecked = 0
                if interrupted():
                    return


cdef inline void combine(floating* total, const Bags* job, Py_ssize_t first, Py_ssize_t last,
                         char* scratch) noexcept nogil:
    cdef Py_ssize_t i, k, width = job.width
    cdef bint staged = stages_rows(job)
    cdef const floating* row
    cdef floating scale = 1
    for k in range(first, last):
        row = <const floating*>(job.table + job.indices[k] * job.row_step)
        if staged:
            copy_plane(scratch, job.computed, sizeof(floating), 0, <const char*>row, job.typenum, job.column_step, 0,
                       width, 1)
            row = <const floating*>scratch
        if job.scales != NULL:
            scale = (<const floating*>job.scales)[k]
        if job.maximum:
            for i in range(width):
                total[i] = row[i] if (row[i] > total[i]) | (row[i] != row[i]) else total[i]
        else:
            for i in range(width):
                total[i] += scale * row[i]
