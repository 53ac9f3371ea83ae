"""The one way to run a kernel without the GIL: whoever releases it names the owners of the memory in use.

Cython does not check what comes between the two calls, which must be plain C: no new reference, and no exception.
A kernel that runs for long lets Python handle signals, and stops if a handler raises. `retake_gil` then raises that.
"""

from cpython.object cimport PyObject
from cpython.pystate cimport PyThreadState

from tinytensor._core.storage cimport pin, unpin
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES, Interrupt, watch_for
from tinytensor._kernels.parallel.system cimport process_id


cdef extern from "Python.h" nogil:
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)
    int PyErr_CheckSignals()
    void PyErr_SetString(PyObject* kind, const char* message)
    PyObject* PyExc_RuntimeError

ctypedef struct Section:
    Interrupt interrupt
    Interrupt* outer  # of the call that a signal handler has broken into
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
    section.interrupt = Interrupt(handle_signals, 0, 0)
    section.outer = watch_for(&section.interrupt)
    section.state = PyEval_SaveThread()
    return True


cdef inline bint handle_signals(Interrupt* interrupt) noexcept nogil:
    cdef int process = process_id()
    watch_for(NULL)
    PyEval_RestoreThread((<Section*>interrupt).state)
    cdef bint raised = PyErr_CheckSignals() < 0
    if not raised and process_id() != process:  # the other threads' work stayed in the parent
        PyErr_SetString(PyExc_RuntimeError, b"a signal handler forked the process during this call")
        raised = True
    PyEval_SaveThread()
    watch_for(interrupt)
    return raised


cdef inline int retake_gil(Section* section) except -1:
    cdef PyObject* owner
    if section.state == NULL:
        return 0
    PyEval_RestoreThread(section.state)
    watch_for(section.outer)
    for owner in section.owners:
        if owner != NULL:
            unpin(owner)
    return -1 if section.interrupt.raised else 0
