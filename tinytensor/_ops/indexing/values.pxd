from tinytensor._core.tensor cimport Tensor

cdef object only_number(Tensor tensor, object error)
cdef object real_number(Tensor tensor)
