"""Look a name up in a class and its bases. `hasattr` would raise and catch an error for each one that is missing."""

from cpython.object cimport PyObject


cdef extern from "Python.h":
    PyObject* find_in_class "_PyType_Lookup"(type cls, object name)


cdef inline bint class_has(object value, str name) noexcept:
    return find_in_class(type(value), name) != NULL
