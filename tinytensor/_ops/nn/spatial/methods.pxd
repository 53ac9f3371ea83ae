from tinytensor._core.shape cimport Layout
from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.nn.convolution cimport Finish

cpdef check_operands(Tensor input, Tensor weight, Tensor bias, int rank, Py_ssize_t groups, bint transposed)
cdef int find_sizes(Layout* result, Tensor input, Tensor weight, tuple stride, tuple before, tuple after,
                    tuple dilation) except -1
cdef bint is_quicker_channels_last(Tensor weight, Py_ssize_t groups) except -1
# The target is dense in either format, and not empty. The memory that `finish` points to must stay in place.
# Its addend may be the target.
cdef void convolve_densely(Tensor target, Tensor input, Tensor weight, Tensor bias, tuple stride, tuple before,
                           tuple dilation, Py_ssize_t groups, Finish* finish)
