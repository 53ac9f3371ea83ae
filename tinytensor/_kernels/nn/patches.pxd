from libc.stdint cimport int64_t

from tinytensor._kernels.nn.convolution cimport Convolution
from tinytensor._kernels.nn.image_codes cimport Grid
from tinytensor._kernels.nn.windows cimport Windows
from tinytensor._kernels.packed.layout cimport Packed
from tinytensor._kernels.parallel.pool cimport Tasks

# One group. The target is dense, in either format. The source is dense and channels-last: of float32, which may be
# row-major too if `is_pointwise`; or for quantized filters, of codes, with room for `padded_depth` after the last.
ctypedef struct Patches:
    Convolution convolution  # its weights are not used
    const Packed* filters  # the depth runs over the taps, and within each over the channels
    const Grid* grids  # for codes
    bint codes_blocks  # a pointwise, channels-last source of float32 becomes codes here, with a grid for each block
    int64_t has_no_codes  # some such block, so the result is wrong
    # `plan_patches` chooses these.
    Py_ssize_t block_pixels
    Py_ssize_t run  # of neighbouring tasks that have one block of pixels, and so share its patches

cdef void plan_patches(Patches* job, Tasks* tasks) noexcept nogil


cdef inline bint is_pointwise(const Windows* windows) noexcept nogil:
    """Whether each output is made from the one pixel in its own place."""
    cdef int i
    for i in range(3):
        if windows.dims[i].stride > 1 or windows.dims[i].padding or windows.dims[i].size != windows.dims[i].outputs:
            return False
    return windows.taps == 1
