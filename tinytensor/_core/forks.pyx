"""Keep `os.fork` out of the sections that it would break: a lazy import, a call of NumPy, or one that holds a lock.

The child has only the forking thread, so another's import or lock would never be finished with there, and
OpenBLAS hangs the parent too. A fork waits until no other thread is in such a section.

It cannot wait in an at-fork handler: those of `logging` and others may have run already, and hold locks that an
import needs. So it waits in the audit event that comes before them all. A fork without that event, such as the one for
`subprocess`'s `preexec_fn`, waits in the handler, and only for calls of NumPy.
"""

import os
import sys

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.stdint cimport int64_t
from libc.string cimport strcmp

from tinytensor._kernels.parallel.system cimport atomic_add, atomic_load, atomic_store, nanoseconds, sleep_for


cdef extern from "Python.h":
    """
    static __thread int tt_sections, tt_numpy_calls;
    static __thread int64_t tt_own_deadline;
    """
    int sections "tt_sections"  # how many this thread is in
    int own_numpy_calls "tt_numpy_calls"
    int64_t own_deadline "tt_own_deadline"  # as this thread last set `deadline`
    int PySys_AddAuditHook(int (*hook)(const char*, PyObject*, void*) except -1, void* context) except -1


cdef enum:
    GRACE_NANOSECONDS = 1_000_000_000

cdef int64_t threads_inside, numpy_calls, forks_waiting
# Between its audit event and its handler, a fork keeps others out until this time. Another hook may cancel it unseen.
cdef int64_t deadline


cdef void pause() noexcept:
    with nogil:
        sleep_for(100_000)


cdef bint is_fork_coming() noexcept:
    if atomic_load(&forks_waiting):
        return True
    cdef int64_t until = atomic_load(&deadline)
    return until != 0 and until != own_deadline and nanoseconds() < until


cdef void delay_forks() noexcept:
    global sections
    sections += 1
    while sections == 1:
        while is_fork_coming():  # or busy threads could hold it off for ever
            pause()
        atomic_add(&threads_inside, 1)
        if not is_fork_coming():
            break
        atomic_add(&threads_inside, -1)


cdef void allow_forks() noexcept:
    global sections
    if sections == 1:
        atomic_add(&threads_inside, -1)
    sections -= sections > 0


cdef void count_numpy_calls(int change) noexcept:
    """Within a section: 1 as NumPy starts to compute, and -1 when it has finished."""
    global own_numpy_calls
    own_numpy_calls += change
    atomic_add(&numpy_calls, change)


@cython.final
@cython.binding(False)
cdef class _ForkGuard:
    def __enter__(self):
        delay_forks()

    def __exit__(self, kind, error, traceback):
        allow_forks()


cdef void close_sections() noexcept:
    """The forking thread waits for nobody but the others, and may itself use sections meanwhile."""
    global sections
    atomic_add(&threads_inside, -(sections > 0))
    atomic_add(&numpy_calls, -own_numpy_calls)
    sections += 1
    atomic_add(&forks_waiting, 1)


cdef void open_sections() noexcept:
    global sections
    sections -= 1
    atomic_add(&threads_inside, sections > 0)
    atomic_add(&numpy_calls, own_numpy_calls)
    atomic_add(&forks_waiting, -1)


cdef int audit(const char* event, PyObject* _arguments, void* _context) except -1:
    global own_deadline
    if strcmp(event, "os.fork") and strcmp(event, "os.forkpty"):
        return 0
    close_sections()
    try:
        while atomic_load(&threads_inside):
            pause()
            PyErr_CheckSignals()
        own_deadline = nanoseconds() + GRACE_NANOSECONDS
        atomic_store(&deadline, own_deadline)
    finally:
        open_sections()
    return 0


def _before_fork():
    close_sections()
    while atomic_load(&numpy_calls):
        pause()


def _after_fork():
    if atomic_load(&deadline) == own_deadline:
        atomic_store(&deadline, 0)
    if sections and atomic_load(&forks_waiting):  # not so if this module was imported while the fork was under way
        open_sections()


def _after_fork_in_child():
    _after_fork()
    atomic_store(&threads_inside, sections > 0)
    atomic_store(&numpy_calls, own_numpy_calls)
    atomic_store(&forks_waiting, 0)
    atomic_store(&deadline, 0)


fork_guard = _ForkGuard()
if sys.platform != "win32":
    PySys_AddAuditHook(audit, NULL)
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child)
