cimport cython

from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.elements cimport Array


@cython.final
cdef class Foreign:
    cdef Array array
    cdef object owner
    cdef Py_ssize_t* dims


cdef Foreign new_foreign(const Array* array, object owner)
cdef Tensor share(const Array* array, object owner)
cdef bint can_share(const Array* array) noexcept
