from tinytensor._kernels.nn.convolution cimport Convolution
from tinytensor._kernels.nn.windows cimport Windows, volume_inputs, volume_outputs
from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    FEW_OUTPUTS = 2
    SMALL_VOLUME = 256  # pixels

# A group has at most FEW_OUTPUTS. False if it would need too much scratch memory.
cdef bint plan_depthwise_by_planes(Convolution* job, Tasks* tasks) noexcept nogil
# A group has one input and one output. The source and the target are dense, and of a float type. Unless the volumes
# are small, they are channels-last too, and in the working type.
cdef void plan_depthwise_by_pixels(Convolution* job, Tasks* tasks) noexcept nogil


cdef inline bint is_small(const Windows* windows) noexcept nogil:
    return max(volume_inputs(windows), volume_outputs(windows)) <= SMALL_VOLUME
