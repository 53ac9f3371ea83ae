cimport cython

from tinytensor._core.base cimport TensorBase
from tinytensor._kernels.elements cimport Array


@cython.final
cdef class Foreign:
    cdef Array array
    cdef object owner
    cdef Py_ssize_t* dims


cdef Foreign new_foreign(const Array* array, object owner)
cdef TensorBase share(const Array* array, object owner, str op)
cdef bint can_share(const Array* array) noexcept
