from tinytensor._core.tensor cimport Tensor

cdef Tensor selected(Tensor tensor, int dim, Py_ssize_t index)
cdef Tensor narrowed(Tensor tensor, int dim, Py_ssize_t start, Py_ssize_t length)
cdef object iterate(Tensor tensor)
