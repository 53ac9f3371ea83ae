from tinytensor._core.tensor cimport Tensor

cdef Tensor floats(object operand)
cdef bint is_vector(Tensor tensor, Py_ssize_t length) noexcept
