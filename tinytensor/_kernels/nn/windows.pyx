"""Sliding windows as plain runs of memory, for convolution and pooling.

A tile of one channel is copied to a stage with its padding, and with a stride of s it is dealt into s phases. The rows
of every phase have one pitch. So what a tap of the window reads for the whole tile is a single dense run, whatever the
stride or the width of the image. The few outputs that fall between two rows are computed too, and then dropped.

Channels-last kernels need no stage. They go from pixel to pixel, and leave out the taps that fall on the padding.
"""

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.copy.rows cimport copy_rows, fill_rows
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, divide_up, item_size
from tinytensor._kernels.gemm.blocks cimport copy_matrix, even_part
from tinytensor._kernels.gemm.microkernels cimport part_of
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, VECTOR_BYTES, prefetch


cdef extern from "tinytensor/_kernels/simd/shuffles.h" nogil:
    void transpose_square "tt_transpose_square"(char* target, Py_ssize_t target_step, const char* source,
                                                Py_ssize_t source_step, int width)
from tinytensor._kernels.simd.pixels cimport even_lanes
from tinytensor._kernels.simd.vectors cimport copy_words, ints, read_some, write_some


cdef enum:
    ROOMY_STAGE = 256 * 1024  # tiles shrink to fit this, if they can


cdef inline Py_ssize_t whole_lines(Py_ssize_t nbytes) noexcept nogil:
    return divide_up(nbytes, CACHE_LINE) * CACHE_LINE


cdef void set_tile(Slide* dim, Py_ssize_t tile, bint shares) noexcept nogil:
    """Taps share a phase if they read the same elements at other outputs, unless they lie too far apart for that to
    pay.
    """
    cdef Py_ssize_t divisor = dim.stride, rest = dim.dilation
    while rest:
        divisor, rest = rest, divisor % rest
    dim.tile, dim.phases, dim.shift = tile, dim.stride // divisor, dim.dilation // divisor
    cdef Py_ssize_t reach = (dim.kernel - 1) // dim.phases * dim.shift
    if not shares or dim.phases >= dim.kernel or reach > tile * (dim.kernel // dim.phases - 1):
        dim.phases, reach = dim.kernel, 0
    dim.extent = tile + reach


cdef inline double stage_items(const Windows* windows) noexcept nogil:
    cdef const Slide* dims = &windows.dims[0]
    return <double>dims[0].phases * dims[1].phases * dims[1].extent * dims[2].phases * dims[2].extent


cdef inline Py_ssize_t flat_bytes(const Windows* windows, Py_ssize_t rows, Py_ssize_t columns) noexcept nogil:
    cdef Py_ssize_t nbytes = ((rows - 1) * windows.dims[2].extent + columns) * item_size(windows.working_type)
    return divide_up(nbytes, VECTOR_BYTES) * VECTOR_BYTES


cdef void cut_tiles(Windows* windows, Py_ssize_t items) noexcept nogil:
    cdef Slide* dims = windows.dims
    cdef Py_ssize_t columns = even_part(dims[2].outputs, items, 16), rows = 1
    set_tile(&dims[2], columns, True)
    if columns == dims[2].outputs and items > columns and dims[1].outputs > 1:
        if 2 * (dims[2].extent - columns) > columns + 4:  # too many outputs would be dropped
            set_tile(&dims[2], columns, False)
        rows = even_part(dims[1].outputs, (items - columns) // dims[2].extent + 1, 1)
    set_tile(&dims[1], rows, True)
    set_tile(&dims[0], 1, False)


cdef bint plan_windows(Windows* windows, Py_ssize_t wanted_bytes) noexcept nogil:
    cdef Slide* dims = windows.dims
    cdef Py_ssize_t width = item_size(windows.working_type), items = wanted_bytes // width
    cut_tiles(windows, items)
    while stage_items(windows) * width > ROOMY_STAGE and items >= 96:
        items //= 2
        cut_tiles(windows, items)
    if stage_items(windows) + windows.taps > 1e15:
        return False
    windows.tiles = (dims[0].outputs * divide_up(dims[1].outputs, dims[1].tile)
                     * divide_up(dims[2].outputs, dims[2].tile))
    windows.tile_bytes = flat_bytes(windows, dims[1].tile, dims[2].tile)
    windows.scratch_bytes = stage_bytes(windows) + whole_lines(
        windows.taps * sizeof(Py_ssize_t) + (dims[0].phases + dims[1].phases + dims[2].phases) * sizeof(Inside)
    )
    return True


cdef inline Py_ssize_t stage_bytes(const Windows* windows) noexcept nogil:
    """The last vector of a run may reach past the last phase."""
    return whole_lines(<Py_ssize_t>stage_items(windows) * item_size(windows.working_type) + VECTOR_BYTES)


cdef void begin_tiles(const Windows* windows, Tile* tile, char* scratch) noexcept nogil:
    cdef const Slide* dims = &windows.dims[0]
    cdef Py_ssize_t z, y, x, phase, tap = 0
    tile.number, tile.stage, tile.taps = -1, scratch, <Py_ssize_t*>(scratch + stage_bytes(windows))
    tile.inside[0] = <Inside*>(tile.taps + windows.taps)
    tile.inside[1] = tile.inside[0] + dims[0].phases
    tile.inside[2] = tile.inside[1] + dims[1].phases
    for z in range(dims[0].kernel):
        for y in range(dims[1].kernel):
            for x in range(dims[2].kernel):
                phase = (z * dims[1].phases + y % dims[1].phases) * dims[2].phases + x % dims[2].phases
                tile.taps[tap] = item_size(windows.working_type) * (
                    (phase * dims[1].extent + y // dims[1].phases * dims[1].shift) * dims[2].extent
                    + x // dims[2].phases * dims[2].shift
                )
                tap += 1


cdef void choose_tile(const Windows* windows, Tile* tile, Py_ssize_t number, double padding) noexcept nogil:
    """Every channel has its padding in the same places, so that is written once."""
    cdef const Slide* dim
    cdef Py_ssize_t phase, first, start, count, skipped, element, width = item_size(windows.working_type)
    cdef Py_ssize_t counts[3]
    cdef int i
    if number == tile.number:
        return
    tile.number, tile.target_offset = number, 0
    for i in range(2, -1, -1):
        dim = &windows.dims[i]
        count = divide_up(dim.outputs, dim.tile)
        first, number = number % count * dim.tile, number // count
        counts[i] = min(dim.tile, dim.outputs - first)
        tile.target_offset += first * dim.target_step
        for phase in range(dim.phases):
            start = first * dim.stride + phase * dim.dilation - dim.padding
            skipped = divide_up(-start, dim.stride)
            count = max(min(dim.extent, divide_up(dim.size - start, dim.stride)) - skipped, 0)
            start = start + skipped * dim.stride if count else 0
            tile.inside[i][phase] = Inside(skipped, count, start * dim.source_step)
    tile.rows, tile.columns, tile.nbytes = counts[1], counts[2], flat_bytes(windows, counts[1], counts[2])
    cast(&element, windows.working_type, &padding, FLOAT64, 1)
    fill_rows(tile.stage, 0, <const char*>&element, 0, width, stage_bytes(windows) // width, 1)


cdef inline void copy_even_words(char* target, const char* source, Py_ssize_t nbytes) noexcept nogil:
    """For the usual stride of 2. It reads nothing beyond the last word that it takes."""
    cdef ints low, high
    while nbytes > 0:
        read_some(&low, source, 2 * nbytes - 4)
        high = low
        if 2 * nbytes - 4 > VECTOR_BYTES:
            read_some(&high, source + VECTOR_BYTES, 2 * nbytes - 4 - VECTOR_BYTES)
        write_some(target, even_lanes(low, high), nbytes)
        target, source, nbytes = target + VECTOR_BYTES, source + 2 * VECTOR_BYTES, nbytes - VECTOR_BYTES


cdef inline void copy_box(Matrix target, int target_type, Matrix source, int source_type, Py_ssize_t rows,
                          Py_ssize_t columns) noexcept nogil:
    cdef Py_ssize_t row, width = item_size(target_type)
    if target_type != source_type:
        copy_matrix(target, target_type, source, source_type, rows, columns)
    elif target.column_step == source.column_step == width:
        for row in range(rows):
            copy_words(target.data + row * target.row_step, source.data + row * source.row_step, columns * width)
    elif width == 4 and target.column_step == 4 and source.column_step == 8:
        for row in range(rows):
            copy_even_words(target.data + row * target.row_step, source.data + row * source.row_step, columns * 4)
    else:
        for row in range(rows):
            copy_rows(target.data + row * target.row_step, target.column_step, source.data + row * source.row_step,
                      source.column_step, width, columns)


cdef void stage_channel(const Windows* windows, const Tile* tile, const char* channel) noexcept nogil:
    cdef const Slide* dims = &windows.dims[0]
    cdef Py_ssize_t z, y, x, width = item_size(windows.working_type), pitch = dims[2].extent * width
    cdef char* phase = tile.stage
    cdef Inside deep, down, across
    for z in range(dims[0].phases):
        for y in range(dims[1].phases):
            for x in range(dims[2].phases):
                deep, down, across = tile.inside[0][z], tile.inside[1][y], tile.inside[2][x]
                if deep.count and down.count and across.count:
                    copy_box(
                        Matrix(phase + down.first * pitch + across.first * width, pitch, width), windows.working_type,
                        Matrix(<char*>channel + deep.source_offset + down.source_offset + across.source_offset,
                               dims[1].stride * dims[1].source_step, dims[2].stride * dims[2].source_step),
                        windows.typenum, down.count, across.count,
                    )
                phase += dims[1].extent * pitch


cdef void store_tile(const Windows* windows, const Tile* tile, char* channel, char* flat,
                     Py_ssize_t pitch) noexcept nogil:
    cdef const Slide* dims = &windows.dims[0]
    cdef Py_ssize_t width = item_size(windows.working_type)
    copy_box(Matrix(channel + tile.target_offset, dims[1].target_step, dims[2].target_step), windows.typenum,
             Matrix(flat, pitch * width, width), windows.working_type, tile.rows, tile.columns)


cdef void fetch_planes(const char* first, Py_ssize_t step, Py_ssize_t count, Py_ssize_t nbytes) noexcept nogil:
    cdef Py_ssize_t plane, line
    for plane in range(count):
        for line in range(nbytes // CACHE_LINE + 1):
            prefetch(first + plane * step + line * CACHE_LINE)


cdef void write_planes(Matrix planes, int typenum, Matrix floats, Py_ssize_t pixels,
                       Py_ssize_t channels) noexcept nogil:
    if typenum == FLOAT32 and planes.row_step == 4 and 4 * min(pixels, channels) >= VECTOR_BYTES:
        transpose_planes(planes, floats, pixels, channels, True)
    else:
        fetch_planes(planes.data, planes.column_step, channels, pixels * planes.row_step)
        copy_matrix(planes, typenum, floats, FLOAT32, pixels, channels)


cdef void read_planes(Matrix floats, Matrix planes, Py_ssize_t pixels, Py_ssize_t channels) noexcept nogil:
    if 4 * min(pixels, channels) >= VECTOR_BYTES:
        transpose_planes(planes, floats, pixels, channels, False)
    else:
        copy_matrix(floats, FLOAT32, planes, FLOAT32, pixels, channels)


cdef inline void transpose_planes(Matrix planes, Matrix floats, Py_ssize_t pixels, Py_ssize_t channels,
                                  bint writes) noexcept nogil:
    """A band of planes at a time, while the next is fetched. The last square of each side overlaps its neighbour."""
    cdef Py_ssize_t band, square, i, pixel, channel, side = VECTOR_BYTES // 4
    cdef char* in_planes
    cdef char* in_floats
    fetch_planes(planes.data, planes.column_step, side, 4 * pixels)
    for band in range(divide_up(channels, side)):
        for square in range(divide_up(pixels, side)):
            pixel, channel = min(square * side, pixels - side), min(band * side, channels - side)
            in_planes, in_floats = part_of(planes, pixel, channel).data, part_of(floats, pixel, channel).data
            if channel + side < channels:
                for i in range(side):
                    prefetch(in_planes + (side + i) * planes.column_step + VECTOR_BYTES - 1)
            if writes:
                transpose_square(in_planes, planes.column_step, in_floats, floats.row_step, 4)
            else:
                transpose_square(in_floats, floats.row_step, in_planes, planes.column_step, 4)


cdef void find_pixel(const Windows* windows, Pixel* pixel, Py_ssize_t number) noexcept nogil:
    cdef const Slide* dim
    cdef Py_ssize_t output
    cdef int i
    pixel.number, pixel.column = number, number % windows.dims[2].outputs
    pixel.source, pixel.target = windows.source.data, windows.target.data
    for i in range(2, -1, -1):
        dim = &windows.dims[i]
        output, number = number % dim.outputs, number // dim.outputs
        pixel.taps[i] = taps_inside(dim, output)
        pixel.source += pixel.taps[i].source_offset
        pixel.target += output * dim.target_step
    pixel.source += number * windows.source.row_step
    pixel.target += number * windows.target.row_step
