from tinytensor._core.base cimport TensorBase


cdef TensorBase transposed(TensorBase tensor, Py_ssize_t a, Py_ssize_t b, str op)
cdef TensorBase with_dims_reversed(TensorBase tensor)
cdef TensorBase unsqueezed(TensorBase tensor, Py_ssize_t dim)
cdef TensorBase expanded(TensorBase tensor, const Py_ssize_t* sizes, int rank, str op)
