"""Convolution by planes, as a product: the weights times a matrix with a row for each channel and tap.

Vectors run along the pixels, so the weights are read in place and a row-major result is written in place.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, divide_up, item_size
from tinytensor._kernels.gemm.blocks cimport dense_copy, even_part, staggered
from tinytensor._kernels.gemm.microkernels cimport PANEL_BYTES, TILE_ROWS, Block, Matrix, multiply_panels, part_of
from tinytensor._kernels.nn.windows cimport (
    Tile, begin_tiles, choose_tile, count_pixels, plan_windows, stage_channel, store_tile,
)
from tinytensor._kernels.packed.microkernels cimport clamped
from tinytensor._kernels.parallel.pool cimport interrupted, thread_count
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES, load, store
from tinytensor._kernels.simd.vectors cimport filled, floats, read_some, times_plus, write_some

ctypedef fused number:
    float
    double
    uint32_t
    uint64_t

cdef enum:
    TILE_BYTES = 12 * VECTOR_BYTES + 768
    MOST_DEPTH = 320
    MOST_OUTPUTS = 256
    LEAST_OUTPUTS = 64  # that repay the packing
    STRIP_ROWS = TILE_ROWS
    FINISHED_PIXELS = 8  # at a time, which share the loads of the factors

# The parts of a thread's scratch memory, after the stage.
ctypedef struct Rooms:
    Matrix sums  # for a target that cannot hold its own
    Matrix patches
    char* weights  # a strip of them, widened


cdef bint plan_convolution(Convolution* job, Tasks* tasks) noexcept nogil:
    cdef Windows* windows = &job.windows
    if not plan_windows(windows, TILE_BYTES):
        return False
    cdef Py_ssize_t tiles = windows.batch * job.groups * windows.tiles
    cdef Py_ssize_t parts = divide_up(4 * thread_count(), tiles) if thread_count() > 1 else 1
    cdef Py_ssize_t outputs = max(<Py_ssize_t>LEAST_OUTPUTS, min(divide_up(job.outputs, parts), MOST_OUTPUTS))
    job.block_outputs = even_part(job.outputs, outputs, TILE_ROWS)
    job.block_depth = even_part(job.inputs * windows.taps, MOST_DEPTH, 1)
    tasks.run, tasks.job, tasks.count = run_tiles, job, tiles * divide_up(job.outputs, job.block_outputs)
    tasks.cost = <double>tiles * job.inputs * (windows.tile_bytes + 256) * (
        2 + windows.taps * (0.25 + <double>job.outputs / VECTOR_BYTES)
    )
    tasks.scratch_bytes = (windows.scratch_bytes + (job.block_outputs + job.block_depth) * row_step(windows)
                           + STRIP_ROWS * staggered(job.block_depth * item_size(windows.working_type)))
    return True


cdef inline Py_ssize_t row_step(const Windows* windows) noexcept nogil:
    """With room for the vector that `copy_tap` may write past the end."""
    return staggered(windows.dims[1].tile * windows.dims[2].tile * item_size(windows.working_type) + VECTOR_BYTES)


cdef void run_tiles(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Convolution* job = <const Convolution*>context
    cdef const Windows* windows = &job.windows
    cdef Py_ssize_t task, plane, first, blocks = divide_up(job.outputs, job.block_outputs)
    cdef Rooms rooms
    cdef Tile tile
    rooms.sums = Matrix(scratch + windows.scratch_bytes, row_step(windows), 0)
    rooms.patches = part_of(rooms.sums, job.block_outputs, 0)
    rooms.weights = part_of(rooms.patches, job.block_depth, 0).data
    begin_tiles(windows, &tile, scratch)
    for task in range(begin, end):
        choose_tile(windows, &tile, task // blocks % windows.tiles, 0)
        plane, first = task // blocks // windows.tiles, task % blocks * job.block_outputs
        convolve_tile(job, &tile, &rooms, plane // job.groups, plane % job.groups, first,
                      min(job.block_outputs, job.outputs - first))


cdef inline bint holds_its_sums(const Windows* windows, const Tile* tile) noexcept nogil:
    """Whether a tile of a channel of the target is one dense run, in the working type."""
    cdef Py_ssize_t width = item_size(windows.typenum)
    return (windows.typenum == windows.working_type and windows.dims[2].target_step == width
            and (tile.rows == 1 or windows.dims[1].target_step == tile.columns * width))


cdef void convolve_tile(const Convolution* job, const Tile* tile, const Rooms* rooms, Py_ssize_t volume,
                        Py_ssize_t group, Py_ssize_t first, Py_ssize_t count) noexcept nogil:
    cdef const Windows* windows = &job.windows
    cdef Py_ssize_t k, i, done, start = 0, tap = 0, depth = job.inputs * windows.taps
    cdef Py_ssize_t output = group * job.outputs + first, stored = item_size(windows.typenum)
    cdef const char* channel = part_of(windows.source, volume, group * job.inputs).data
    cdef Matrix weights = Matrix(job.weights + output * depth * stored, depth * stored, stored)
    cdef Matrix sums = rooms.sums, target = part_of(windows.target, volume, output)
    cdef bint in_place = holds_its_sums(windows, tile)
    cdef Block block
    if in_place:
        sums = Matrix(target.data + tile.target_offset, target.column_step, 0)
    block.right, block.panel_step, block.columns = rooms.patches, PANEL_BYTES, tile.rows * tile.columns
    while start < depth:
        if interrupted():
            return
        block.depth, block.adds = min(job.block_depth, depth - start), start > 0
        for k in range(block.depth):
            if tap == 0:
                stage_channel(windows, tile, channel)
                channel += windows.source.column_step
            copy_tap(windows, tile, part_of(rooms.patches, k, 0).data, tap)
            tap = tap + 1 if tap + 1 < windows.taps else 0
        done = 0
        while done < count:
            block.rows = min(<Py_ssize_t>STRIP_ROWS, count - done)
            block.target, block.left = part_of(sums, done, 0), part_of(weights, done, start)
            if windows.typenum != windows.working_type:
                block.left = dense_copy(rooms.weights, windows.working_type, block.left, windows.typenum, block.rows,
                                        block.depth)
            multiply_panels(&block, windows.working_type)
            if start + block.depth == depth and job.biases:
                add_biases(job, &block, output + done)
            done += STRIP_ROWS
        start += block.depth
    if not in_place:
        for i in range(count):
            store_tile(windows, tile, part_of(target, 0, i).data, part_of(sums, i, 0).data, tile.columns)


cdef inline void copy_tap(const Windows* windows, const Tile* tile, char* target, Py_ssize_t tap) noexcept nogil:
    """Close up the rows that a tap reads. It moves whole vectors, so each row overwrites the excess of the last."""
    cdef Py_ssize_t at, width = item_size(windows.working_type)
    cdef Py_ssize_t nbytes = tile.columns * width, pitch = windows.dims[2].extent * width
    cdef const char* source = tile.stage + tile.taps[tap]
    for _ in range(tile.rows):
        at = 0
        while at < nbytes:
            store(target + at, load(source + at))
            at += VECTOR_BYTES
        target, source = target + nbytes, source + pitch


cdef inline void add_biases(const Convolution* job, const Block* sums, Py_ssize_t output) noexcept nogil:
    if job.windows.working_type == FLOAT32:
        add_to_rows(<const float*>job.biases + output, sums)
    elif job.windows.working_type == FLOAT64:
        add_to_rows(<const double*>job.biases + output, sums)
    elif item_size(job.windows.working_type) == 4:
        add_to_rows(<const uint32_t*>job.biases + output, sums)
    else:
        add_to_rows(<const uint64_t*>job.biases + output, sums)


cdef void add_to_rows(const number* biases, const Block* sums) noexcept nogil:
    cdef Py_ssize_t row, i, columns = sums.columns
    cdef number* totals
    cdef number bias
    for row in range(sums.rows):
        totals, bias = <number*>part_of(sums.target, row, 0).data, biases[row]
        for i in range(columns):
            totals[i] += bias


# What follows a convolution

cdef void plan_finishing(const Convolution* job, Tasks* tasks) noexcept nogil:
    tasks.run, tasks.job, tasks.count, tasks.scratch_bytes = run_finishing, job, count_pixels(&job.windows), 0
    tasks.cost = 4.0 * tasks.count * job.groups * job.outputs


cdef void run_finishing(const void* context, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Convolution* job = <const Convolution*>context
    cdef Py_ssize_t channels = job.groups * job.outputs
    cdef Rows sums = Rows(job.windows.target.data + 4 * channels * begin, 4 * channels)
    finish_pixels(job, sums.data, sums, end - begin, channels)


cdef void finish_pixels(const Convolution* job, char* corner, Rows sums, Py_ssize_t pixels,
                        Py_ssize_t channels) noexcept nogil:
    cdef Py_ssize_t pixel = 0, at, count, offset = corner - job.windows.target.data, step = 4 * job.groups * job.outputs
    while pixel < pixels:
        at, count = 0, min(pixels - pixel, <Py_ssize_t>FINISHED_PIXELS)
        while at < 4 * channels:
            finish_column(job.finish[0], Rows(job.windows.target.data, step), offset + pixel * step + at,
                          offset % step + at, Rows(sums.data + pixel * sums.step + at, sums.step), count,
                          4 * channels - at)
            at += VECTOR_BYTES
        pixel += count
    activate_pixels(job, corner, pixels, channels)


cdef inline void finish_column(Finish finish, Rows target, Py_ssize_t in_target, Py_ssize_t in_pixel, Rows sums,
                               Py_ssize_t pixels, Py_ssize_t nbytes) noexcept nogil:
    """One vector of each pixel."""
    cdef floats some, term, factor = filled(<floats*>NULL, 1), shift = filled(&factor, -0.0)
    cdef floats low = filled(&factor, finish.bounds[0] if finish.bounds else -INFINITY)
    cdef floats high = filled(&factor, finish.bounds[1] if finish.bounds else INFINITY)
    cdef Py_ssize_t i
    if finish.factors:
        read_some(&factor, <const char*>finish.factors + in_pixel, nbytes)
        read_some(&shift, <const char*>finish.shifts + in_pixel, nbytes)
    for i in range(pixels):
        read_some(&some, sums.data + i * sums.step, nbytes)
        some = times_plus(some, factor, shift)
        if finish.addend:
            read_some(&term, finish.addend + in_target + i * target.step, nbytes)
            some += term
        write_some(target.data + in_target + i * target.step, clamped(some, low, high), nbytes)


cdef void activate_pixels(const Convolution* job, char* corner, Py_ssize_t pixels, Py_ssize_t channels) noexcept nogil:
    cdef Py_ssize_t i, step = 4 * job.groups * job.outputs
    cdef char* operands[2]
    if job.finish.activation == NULL:
        return
    if step == 4 * channels:
        pixels, channels = 1, pixels * channels
    for i in range(pixels):
        operands[0] = operands[1] = corner + i * step
        job.finish.activation(operands, channels, &job.finish.parameter)
