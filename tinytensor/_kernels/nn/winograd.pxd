from libc.stdint cimport int64_t

from tinytensor._kernels.nn.convolution cimport Convolution
from tinytensor._kernels.packed.layout cimport Packed
from tinytensor._kernels.parallel.pool cimport Tasks

# One group, and a kernel of 3 by 3 with no stride or dilation. The source is dense, channels-last and of float32.
ctypedef struct Winograd:
    Convolution convolution
    const Packed* packed  # float32 filters in place of the weights, or NULL
    bint weights_channels_last
    int64_t overflowed  # some result is not finite, and may then differ from the plain sum
    # `plan_winograd` chooses this.
    Py_ssize_t block_tiles

cdef void plan_winograd(Winograd* job, Tasks* tasks) noexcept nogil


cdef inline Py_ssize_t count_tiles(const Convolution* job) noexcept nogil:
    """Each has 2 by 2 outputs."""
    return job.windows.batch * ((job.windows.dims[1].outputs + 1) // 2) * ((job.windows.dims[2].outputs + 1) // 2)
