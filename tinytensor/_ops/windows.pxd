from tinytensor._core.base cimport TensorBase


cdef TensorBase selected(TensorBase tensor, int dim, Py_ssize_t index)
cdef TensorBase narrowed(TensorBase tensor, int dim, Py_ssize_t start, Py_ssize_t length)
cdef object iterate(TensorBase tensor)
