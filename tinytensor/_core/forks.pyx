"""Keep `os.fork` out of the sections that it would break: a lazy import, a call of NumPy, or one that holds a lock.

The child has only the forking thread, so another's import or lock would never be finished with there, and
OpenBLAS hangs the parent too. A fork waits until no other thread is in such a section.
"""

import os
import sys

cimport cython
from libc.stdint cimport int64_t

from tinytensor._kernels.parallel.system cimport atomic_add, atomic_load, atomic_store, sleep_for


cdef extern from *:
    """
    static __thread int tt_sections;
    """
    int sections "tt_sections"  # how many this thread is in

cdef int64_t threads_inside, forks_waiting


cdef void wait_for_zero(int64_t* count) noexcept:
    while atomic_load(count):
        with nogil:
            sleep_for(100_000)


cdef void delay_forks() noexcept:
    global sections
    sections += 1
    while sections == 1:
        wait_for_zero(&forks_waiting)  # or busy threads could hold a fork off for ever
        atomic_add(&threads_inside, 1)
        if not atomic_load(&forks_waiting):
            break
        atomic_add(&threads_inside, -1)


cdef void allow_forks() noexcept:
    global sections
    if sections == 1:
        atomic_add(&threads_inside, -1)
    sections -= sections > 0


@cython.final
@cython.binding(False)
cdef class _ForkGuard:
    def __enter__(self):
        delay_forks()

    def __exit__(self, kind, error, traceback):
        allow_forks()


def _before_fork():
    """The forking thread waits for nobody but the others, and may use sections in the remaining fork handlers."""
    global sections
    atomic_add(&threads_inside, -(sections > 0))
    sections += 1
    atomic_add(&forks_waiting, 1)
    wait_for_zero(&threads_inside)


def _after_fork():
    global sections
    if sections and atomic_load(&forks_waiting):  # not so if this module was imported while the fork was under way
        sections -= 1
        atomic_add(&threads_inside, sections > 0)
        atomic_add(&forks_waiting, -1)


def _after_fork_in_child():
    _after_fork()
    atomic_store(&threads_inside, sections > 0)
    atomic_store(&forks_waiting, 0)


fork_guard = _ForkGuard()
if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child)
