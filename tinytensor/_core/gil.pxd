"""For a loop that is the same at any size, and should keep the GIL only while it is short.

Cython does not check what comes between the two calls, which must be plain C: no new reference, and no exception.
"""

from cpython.pystate cimport PyThreadState

from tinytensor._kernels.pool cimport LARGE_BYTES


cdef extern from "Python.h" nogil:
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)

ctypedef PyThreadState* Released


cdef inline Released release_gil_for(Py_ssize_t nbytes) noexcept:
    return PyEval_SaveThread() if nbytes >= LARGE_BYTES else NULL


cdef inline void retake_gil(Released released) noexcept nogil:
    if released != NULL:
        PyEval_RestoreThread(released)
