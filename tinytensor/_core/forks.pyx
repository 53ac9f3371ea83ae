"""Keep `os.fork` out of the sections that it would break: a lazy import, a call of NumPy, or one that holds a lock.

The child has only the forking thread, so another's import or lock would never be finished with there, and
OpenBLAS hangs the parent too. A fork waits until no other thread is in such a section. The GIL guards the counts.
"""

import os

cimport cython
from posix.unistd cimport usleep


cdef extern from "Python.h":
    ctypedef struct Py_tss_t:
        pass

    int PyThread_tss_create(Py_tss_t* key)
    void* PyThread_tss_get(Py_tss_t* key)
    int PyThread_tss_set(Py_tss_t* key, void* value)

cdef Py_tss_t depth_key  # for each thread, how many sections it is in
cdef Py_ssize_t threads_inside, forks_waiting


cdef inline Py_ssize_t depth() noexcept:
    return <Py_ssize_t>PyThread_tss_get(&depth_key)


cdef inline int set_depth(Py_ssize_t sections) noexcept:
    return PyThread_tss_set(&depth_key, <void*>sections)


cdef void wait_for_zero(const Py_ssize_t* count) noexcept:
    while count[0]:
        with nogil:
            usleep(100)


cdef int delay_forks() except -1:
    global threads_inside
    cdef Py_ssize_t sections = depth()
    if set_depth(sections + 1) != 0:
        raise MemoryError()
    if sections == 0:
        wait_for_zero(&forks_waiting)  # or busy threads could hold a fork off for ever
        threads_inside += 1
    return 0


cdef void allow_forks() noexcept:
    global threads_inside
    cdef Py_ssize_t sections = depth()
    if sections:
        set_depth(sections - 1)
        threads_inside -= sections == 1


@cython.final
@cython.binding(False)
cdef class _ForkGuard:
    def __enter__(self):
        delay_forks()

    def __exit__(self, kind, error, traceback):
        allow_forks()


def _before_fork():
    """The forking thread waits for nobody but the others, and may use sections in the remaining fork handlers."""
    global threads_inside, forks_waiting
    threads_inside -= depth() > 0
    set_depth(depth() + 1)
    forks_waiting += 1
    wait_for_zero(&threads_inside)


def _after_fork():
    global threads_inside, forks_waiting
    if forks_waiting:  # not so if this module was imported while the fork was under way
        forks_waiting -= 1
        set_depth(depth() - 1)
        threads_inside += depth() > 0


def _after_fork_in_child():
    global forks_waiting
    _after_fork()
    forks_waiting = 0


if PyThread_tss_create(&depth_key) != 0:
    raise MemoryError()
fork_guard = _ForkGuard()
os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child)
