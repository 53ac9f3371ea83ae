from tinytensor._kernels.elements cimport working_type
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
    # `plan_windows` works these out.
    int working_type
    Py_ssize_t taps
    Py_ssize_t tiles  # of a volume
    Py_ssize_t tile_bytes  # of a tile's outputs laid flat, in whole vectors
    Py_ssize_t scratch_bytes  # for `begin_tiles`

# The part of a phase that lies inside the input.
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

# The tiles have about `wanted_bytes` of outputs. False if they would need too much scratch memory.
cdef bint plan_windows(Windows* windows, Py_ssize_t wanted_bytes) noexcept nogil
cdef void begin_tiles(const Windows* windows, Tile* tile, char* scratch) noexcept nogil
cdef void choose_tile(const Windows* windows, Tile* tile, Py_ssize_t number, double padding) noexcept nogil
cdef void stage_channel(const Windows* windows, const Tile* tile, const char* channel) noexcept nogil
cdef void store_tile(const Windows* windows, const Tile* tile, char* channel, char* flat) noexcept nogil
