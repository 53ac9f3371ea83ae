from tinytensor._core.base cimport TensorBase


cdef TensorBase get_item(TensorBase tensor, object key)
cdef int set_item(TensorBase tensor, object key, object value) except -1
cdef int put_values(TensorBase tensor, tuple indices, TensorBase values, int action, str op) except -1
