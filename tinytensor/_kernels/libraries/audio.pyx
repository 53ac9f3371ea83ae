"""A recursive filter, and the most likely path through the states of CTC."""

from libc.math cimport INFINITY

from tinytensor._kernels.elements cimport FLOAT32
from tinytensor._kernels.generic cimport floating


cdef void plan_recursion(const Recursion* job, Tasks* tasks) noexcept nogil:
    tasks[0] = Tasks(run_recursion, job, job.rows, 0, 16.0 * job.rows * job.length * (job.order + 1))


cdef void run_recursion(const void* context, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Recursion* job = <const Recursion*>context
    cdef Py_ssize_t row
    for row in range(begin, end):
        if job.typenum == FLOAT32:
            filter_row(<float*>job.target + row * (job.order + job.length), job, row)
        else:
            filter_row(<double*>job.target + row * (job.order + job.length), job, row)


cdef void filter_row(floating* target, const Recursion* job, Py_ssize_t row) noexcept nogil:
    """A filter can magnify rounding errors, so the terms are taken in torchaudio's order."""
    cdef Py_ssize_t i, k, order = job.order
    cdef const floating* source = <const floating*>job.source + row * job.length
    cdef const floating* factors = <const floating*>job.factors + row % job.channels * (order + 1)
    cdef floating total, latest = target[order - 1] if order else 0
    for i in range(job.length):
        total = source[i] - factors[order] * target[i + order]
        for k in range(order - 1):
            total -= factors[k] * target[i + k]
        latest = total - factors[order - 1] * latest if order else total  # it need not wait for the store
        target[i + order] = latest


cdef void plan_alignment(const Alignment* job, Tasks* tasks) noexcept nogil:
    tasks[0] = Tasks(run_alignment, job, 1, 16 * (job.states + 2), 16.0 * job.frames * job.states)


cdef void run_alignment(const void* context, Py_ssize_t _begin, Py_ssize_t _end, char* scratch) noexcept nogil:
    cdef const Alignment* job = <const Alignment*>context
    if job.typenum == FLOAT32:
        align(<float*>scratch + 2, job[0])
    else:
        align(<double*>scratch + 2, job[0])


cdef void align(floating* old, Alignment job) noexcept nogil:
    cdef floating* new = old + job.states + 2
    cdef floating best, never = -INFINITY
    cdef Py_ssize_t frame, state
    cdef uint8_t move
    cdef bint skips
    for state in range(-2, job.states):
        old[state] = new[state] = 0 if state == 0 else never
    for frame in range(job.frames):
        for state in range(job.states):
            move, best = old[state - 1] > old[state], max(old[state], old[state - 1])
            skips = state >= 2 and (job.labels[state] != job.labels[state - 2]) & (old[state - 2] > best)
            job.moves[frame * job.states + state] = 2 if skips else move
            best = old[state - 2] if skips else best
            new[state] = best + (<const floating*>job.scores)[frame * job.classes + job.labels[state]]
        old, new = new, old
    state = job.states - 1 if job.states == 1 or old[job.states - 1] > old[job.states - 2] else job.states - 2
    for frame in range(job.frames - 1, -1, -1):
        job.path[frame] = job.labels[state]
        state -= job.moves[frame * job.states + state]
