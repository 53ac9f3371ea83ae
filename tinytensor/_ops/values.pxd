from tinytensor._core.base cimport TensorBase


cdef object only_number(TensorBase tensor, object error)
cdef object real_number(TensorBase tensor)
