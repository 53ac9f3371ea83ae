"""The one way to run a kernel without the GIL: whoever releases it names the owners of the memory in use.

Cython does not check what comes between the two calls, which must be plain C: no new reference, and no exception.
"""

from cpython.object cimport PyObject
from cpython.pystate cimport PyThreadState

from tinytensor._core.storage cimport pin, unpin
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES


cdef extern from "Python.h" nogil:
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)

ctypedef struct Section:
    PyThreadState* state  # NULL if the GIL was kept
    PyObject* owners[4]


cdef inline bint release_gil(Section* section, Py_ssize_t cost, PyObject* a=NULL, PyObject* b=NULL, PyObject* c=NULL,
                             PyObject* d=NULL) noexcept:
    """If the work costs as much as a copy of LARGE_BYTES, pin the owners and release it. Returns whether it did.

    Memory that no other thread can reach needs no owner.
    """
    cdef PyObject* owner
    section.state = NULL
    if cost < LARGE_BYTES:
        return False
    section.owners[0], section.owners[1], section.owners[2], section.owners[3] = a, b, c, d
    for owner in section.owners:
        if owner != NULL:
            pin(owner)
    section.state = PyEval_SaveThread()
    return True


cdef inline void retake_gil(Section* section) noexcept:
    cdef PyObject* owner
    if section.state == NULL:
        return
    PyEval_RestoreThread(section.state)
    for owner in section.owners:
        if owner != NULL:
            unpin(owner)
