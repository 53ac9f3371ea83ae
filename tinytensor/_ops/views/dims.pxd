from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.memoryviews cimport Dims

cdef Tensor transposed(Tensor tensor, Py_ssize_t a, Py_ssize_t b)
cdef Tensor with_dims_reversed(Tensor tensor)
cdef Tensor unsqueezed(Tensor tensor, Py_ssize_t dim)
cdef Tensor expanded(Tensor tensor, Dims sizes)
