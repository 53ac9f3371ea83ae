"""Undo the filters of PNG, which store each byte less a prediction from its neighbours."""

from libc.stdlib cimport abs


cdef enum:
    NONE, SUB, UP, AVERAGE, PAETH


cdef void plan_unfilter(const Scanlines* job, Tasks* tasks) noexcept nogil:
    tasks[0] = Tasks(unfilter, job, 1, 0, 16.0 * job.rows * job.length)


cdef void unfilter(const void* context, Py_ssize_t _begin, Py_ssize_t _end, char* _scratch) noexcept nogil:
    cdef Scanlines job = (<const Scanlines*>context)[0]
    cdef Py_ssize_t row, i, step = job.step
    cdef uint8_t kind
    cdef const uint8_t* source
    cdef uint8_t* above
    cdef uint8_t* target
    for row in range(job.rows):
        source, above = job.source + row * (1 + job.length) + 1, job.target + row * (step + job.length) + step
        target, kind = above + step + job.length, job.source[row * (1 + job.length)]
        if kind == SUB:
            for i in range(job.length):
                target[i] = source[i] + target[i - step]
        elif kind == UP:
            for i in range(job.length):
                target[i] = source[i] + above[i]
        elif kind == AVERAGE:
            for i in range(job.length):
                target[i] = source[i] + (target[i - step] + above[i]) // 2
        elif kind == PAETH:
            for i in range(job.length):
                target[i] = source[i] + paeth(target[i - step], above[i], above[i - step])
        else:
            for i in range(job.length):
                target[i] = source[i]


cdef inline int paeth(int left, int above, int corner) noexcept nogil:
    """The nearest to left + above - corner. To save branches, each has its rank in the bits above it."""
    cdef int first = abs(above - corner) << 10 | left, second = abs(left - corner) << 10 | 256 | above
    return min(first, second, abs(left + above - 2 * corner) << 10 | 512 | corner) & 255
