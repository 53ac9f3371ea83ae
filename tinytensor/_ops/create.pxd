from tinytensor._core.base cimport TensorBase


cdef TensorBase new_zeroed(int code, int rank, const Py_ssize_t* sizes)
