from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.nn.convolution cimport Finish

cdef tuple result_sizes(Tensor input, Tensor weight, tuple stride, tuple before, tuple after, tuple dilation)
cdef bint is_quicker_channels_last(Tensor weight, Py_ssize_t groups) except -1
# The target is dense in either format, and not empty. The memory that `finish` points to must stay in place.
cdef void convolve_densely(Tensor target, Tensor input, Tensor weight, Tensor bias, tuple stride, tuple before,
                           tuple dilation, Py_ssize_t groups, const Finish* finish)
