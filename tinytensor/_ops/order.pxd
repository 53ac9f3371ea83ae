from tinytensor._core.base cimport TensorBase


cdef int write_order(TensorBase values, TensorBase indices, TensorBase source, int dim, int pick, Py_ssize_t k,
                     bint descending) except -1
cdef TensorBase flat_as(TensorBase tensor, int code)
