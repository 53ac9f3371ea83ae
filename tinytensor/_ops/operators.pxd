cimport cython

from tinytensor._core.base cimport TensorBase


@cython.no_gc
cdef class Operators(TensorBase):
    pass
