"""What `_interop.numpy` offers. Others reach it through this table, so that importing them imports no NumPy."""

from cpython.object cimport PyTypeObject

from tinytensor._kernels.elements cimport Array

ctypedef struct NumpyTable:
    PyTypeObject* array_type
    int (*describe)(object ndarray, Array* array) except -1
    object (*export)(const Array* array, object owner)
