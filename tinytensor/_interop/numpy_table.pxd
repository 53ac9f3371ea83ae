"""What `_interop.numpy` offers. Others reach it through this table, so that importing them imports no NumPy."""

from cpython.object cimport PyObject, PyTypeObject

from tinytensor._kernels.elements cimport Array

# Small enough to be returned in registers.
ctypedef struct Match:
    const char* data  # NULL unless the item is like the model
    Py_ssize_t length  # along the free dim, or 1 if there is none

ctypedef struct NumpyTable:
    PyTypeObject* array_type
    int (*describe)(object ndarray, Array* array) except -1
    object (*export)(const Array* array, object owner)
    Match (*compare)(PyObject* item, PyObject* model, int free_dim) noexcept
