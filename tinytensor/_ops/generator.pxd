from tinytensor._core.base cimport TensorBase


cdef object stream_of(object generator, str op)
cdef int fill_floats(object method, TensorBase values) except -1
