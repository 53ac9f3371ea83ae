from tinytensor._core.tensor cimport Tensor

cdef Tensor tensor_on_bytes(object buffer, int typenum, Py_ssize_t count, Py_ssize_t offset)
