"""Tuples that we fill ourselves, and those that we make of a user's sequence."""

from cpython.ref cimport Py_DECREF, Py_INCREF

from tinytensor._core.free_threading cimport FREE_THREADED


cdef extern from "Python.h":
    ctypedef struct TupleItems "PyTupleObject":
        PyObject** ob_item

    void PyObject_GC_UnTrack(void*)
    Py_ssize_t Py_REFCNT(PyObject*)
    PyObject* PyTuple_New(Py_ssize_t) except NULL
    Py_ssize_t PyTuple_GET_SIZE(PyObject*)


cdef enum:
    LONGEST_FREE_TUPLE = 6

cdef PyObject* free_tuples[LONGEST_FREE_TUPLE + 1]  # by length


cdef PyObject* borrowed_tuple(PyObject** items, Py_ssize_t count) except NULL:
    """A tuple that takes no references to its items, until it is given back."""
    cdef PyObject* result
    cdef Py_ssize_t i
    if 0 < count <= LONGEST_FREE_TUPLE and free_tuples[count] != NULL:
        result, free_tuples[count] = free_tuples[count], NULL
        forget_hash(result)
    else:
        result = PyTuple_New(count)
        if count:
            PyObject_GC_UnTrack(result)  # the collector must not show anyone a tuple of stale items
    for i in range(count):
        (<TupleItems*>result).ob_item[i] = items[i]
    return result


cdef void give_back_tuple(PyObject* used) noexcept:
    cdef Py_ssize_t i, count = PyTuple_GET_SIZE(used)
    if not FREE_THREADED and 0 < count <= LONGEST_FREE_TUPLE and Py_REFCNT(used) == 1 and free_tuples[count] == NULL:
        free_tuples[count] = used
        return
    for i in range(count):  # make it an ordinary tuple, which owns its items
        Py_INCREF(<object>(<TupleItems*>used).ob_item[i])
    Py_DECREF(<object>used)
