from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.memoryviews cimport Dims

cdef Tensor new_zeroed(int typenum, Dims sizes)
