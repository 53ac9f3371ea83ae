from tinytensor._core.tensor cimport Tensor

cdef Tensor get_item(Tensor tensor, object key)
cdef int set_item(Tensor tensor, object key, object value) except -1
cdef int put_values(Tensor tensor, tuple indices, Tensor values, int action) except -1
