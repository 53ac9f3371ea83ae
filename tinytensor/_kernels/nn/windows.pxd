from tinytensor._kernels.elements cimport divide_up
from tinytensor._kernels.gemm.microkernels cimport Matrix

# How a window slides along one of the three dims of a volume. An image or a signal has leading dims of size 1.
ctypedef struct Slide:
    Py_ssize_t size  # of the input
    Py_ssize_t outputs
    Py_ssize_t kernel
    Py_ssize_t stride
    Py_ssize_t dilation
    Py_ssize_t padding  # before the input; it may be negative
    Py_ssize_t source_step
    Py_ssize_t target_step
    # `plan_windows` works these out.
    Py_ssize_t tile  # outputs
    Py_ssize_t phases  # tap j reads phase j % phases,
    Py_ssize_t shift  # from j // phases * shift on
    Py_ssize_t extent  # of a phase

# Channels of `batch` volumes, and the tiles that their outputs are cut into.
ctypedef struct Windows:
    Slide dims[3]
    Matrix source  # its steps are between volumes, and between channels
    Matrix target
    Py_ssize_t batch
    int typenum
    int working_type
    Py_ssize_t taps
    # `plan_windows` works these out.
    Py_ssize_t tiles  # of a volume
    Py_ssize_t tile_bytes  # of a tile's outputs laid flat, in whole vectors
    Py_ssize_t scratch_bytes  # for `begin_tiles`

# The part of a phase, or of a window, that lies inside the input.
ctypedef struct Inside:
    Py_ssize_t first
    Py_ssize_t count
    Py_ssize_t source_offset

ctypedef struct Tile:
    Py_ssize_t number
    Py_ssize_t rows
    Py_ssize_t columns
    Py_ssize_t nbytes  # of its outputs laid flat, in whole vectors
    Py_ssize_t target_offset
    Py_ssize_t* taps  # where in the stage each reads
    Inside* inside[3]
    char* stage

# One output, for the kernels that take all the channels of a pixel at once.
ctypedef struct Pixel:
    Py_ssize_t number  # among those of the whole batch
    Py_ssize_t column
    Inside taps[3]
    const char* source  # under the first tap that lies inside the input
    char* target

# The tiles have about `wanted_bytes` of outputs. False if they would need too much scratch memory.
cdef bint plan_windows(Windows* windows, Py_ssize_t wanted_bytes) noexcept nogil
cdef void begin_tiles(const Windows* windows, Tile* tile, char* scratch) noexcept nogil
cdef void choose_tile(const Windows* windows, Tile* tile, Py_ssize_t number, double padding) noexcept nogil
cdef void stage_channel(const Windows* windows, const Tile* tile, const char* channel) noexcept nogil
# The rows of the outputs lie `pitch` elements apart in `flat`.
cdef void store_tile(const Windows* windows, const Tile* tile, char* channel, char* flat,
                     Py_ssize_t pitch) noexcept nogil
# Bring a short run of each of many planes into the cache. The CPU does not foresee stores to those.
cdef void fetch_planes(const char* first, Py_ssize_t step, Py_ssize_t count, Py_ssize_t nbytes) noexcept nogil
# `copy_matrix`, between a matrix with a dense row for each pixel and one with a dense plane for each channel.
cdef void write_planes(Matrix planes, int typenum, Matrix floats, Py_ssize_t pixels, Py_ssize_t channels) noexcept nogil
cdef void read_planes(Matrix floats, Matrix planes, Py_ssize_t pixels, Py_ssize_t channels) noexcept nogil
cdef void find_pixel(const Windows* windows, Pixel* pixel, Py_ssize_t number) noexcept nogil


cdef inline Py_ssize_t volume_inputs(const Windows* windows) noexcept nogil:
    return windows.dims[0].size * windows.dims[1].size * windows.dims[2].size


cdef inline Py_ssize_t volume_outputs(const Windows* windows) noexcept nogil:
    return windows.dims[0].outputs * windows.dims[1].outputs * windows.dims[2].outputs


cdef inline Py_ssize_t count_pixels(const Windows* windows) noexcept nogil:
    return windows.batch * volume_outputs(windows)


cdef inline Inside taps_inside(const Slide* dim, Py_ssize_t output) noexcept nogil:
    cdef Py_ssize_t first = 0, end = dim.kernel, start = output * dim.stride - dim.padding
    if start < 0:
        first = divide_up(-start, dim.dilation)
    if start + (dim.kernel - 1) * dim.dilation >= dim.size:
        end = divide_up(dim.size - start, dim.dilation)
    if end <= first:
        return Inside(0, 0, 0)
    return Inside(first, end - first, (start + first * dim.dilation) * dim.source_step)


cdef inline void next_pixel(const Windows* windows, Pixel* pixel) noexcept nogil:
    cdef const Slide* across = &windows.dims[2]
    if pixel.column + 1 == across.outputs:
        find_pixel(windows, pixel, pixel.number + 1)
        return
    cdef Inside taps = taps_inside(across, pixel.column + 1)
    pixel.number, pixel.column = pixel.number + 1, pixel.column + 1
    pixel.source += taps.source_offset - pixel.taps[2].source_offset
    pixel.target += across.target_step
    pixel.taps[2] = taps


cdef inline Py_ssize_t tap_step(const Slide* dim) noexcept nogil:
    return dim.dilation * dim.source_step


cdef inline Py_ssize_t first_tap_of_row(const Windows* windows, const Pixel* pixel, Py_ssize_t z,
                                        Py_ssize_t y) noexcept nogil:
    """Its number in the whole window. `z` and `y` count only the taps that lie inside the input."""
    cdef Py_ssize_t row = (pixel.taps[0].first + z) * windows.dims[1].kernel + pixel.taps[1].first + y
    return row * windows.dims[2].kernel + pixel.taps[2].first
