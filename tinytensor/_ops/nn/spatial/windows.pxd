from tinytensor._core.tensor cimport Tensor
from tinytensor._kernels.nn.windows cimport Windows


cdef enum:
    MANY_CHANNELS = 8  # enough for vectors to run along them; and each by itself would touch every line

cdef int set_slides(Windows* windows, object kernel, tuple stride, tuple before, tuple dilation) except -1
cdef int set_operands(Windows* windows, Tensor target, Tensor input) except -1
cdef Tensor readable_by_planes(Tensor input)
cdef Tensor writable_by_planes(Tensor target)
cdef Tensor writable_by_pixels(Tensor target)
cdef int refuse_window(const Windows* windows) except -1
