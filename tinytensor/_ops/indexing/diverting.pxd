from tinytensor._core.tensor cimport Tensor

cdef object get_unusual_item(Tensor tensor, object key)
cdef int set_unusual_item(Tensor tensor, object key, object value) except -1
