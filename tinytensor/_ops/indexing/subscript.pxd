from tinytensor._core.tensor cimport Tensor, header_over
from tinytensor._engine.arguments cimport is_short_int, short_int
from tinytensor._kernels.memoryviews cimport pointer_to

cdef Tensor get_item(Tensor tensor, object key)
cdef int set_item(Tensor tensor, object key, object value) except -1
cdef int put_values(Tensor tensor, tuple indices, Tensor values, int action) except -1


cdef inline bint names_row(Tensor tensor, object key) noexcept:
    return is_short_int(key) and tensor.rank and -tensor.sizes[0] <= short_int(key) < tensor.sizes[0]


cdef inline Tensor get_row(Tensor tensor, object key):
    cdef Py_ssize_t row = short_int(key) if short_int(key) >= 0 else short_int(key) + tensor.sizes[0]
    return header_over(tensor.storage, tensor.typenum, pointer_to(tensor.sizes) + 1, pointer_to(tensor.strides) + 1,
                       tensor.rank - 1, tensor.offset + row * tensor.strides[0])
