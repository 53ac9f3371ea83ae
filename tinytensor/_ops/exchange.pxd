from tinytensor._core.base cimport TensorBase


cdef TensorBase tensor_on_bytes(object buffer, int code, Py_ssize_t count, Py_ssize_t offset, str op)
