"""Convolution and max pooling, on the staged tiles of `windows`.

With many outputs to a group it is a product: the weights times panels that have a row for each channel and tap. With
few, and for pooling, each tap is applied to the stage directly.
"""

from libc.math cimport INFINITY

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, divide_up, item_size
from tinytensor._kernels.gemm.blocks cimport dense_copy, even_part, staggered
from tinytensor._kernels.gemm.microkernels cimport PANEL_BYTES, TILE_ROWS, Block, Matrix, multiply_panels, part_of
from tinytensor._kernels.nn.windows cimport Tile, begin_tiles, choose_tile, plan_windows, stage_channel, store_tile
from tinytensor._kernels.parallel.pool cimport interrupted, thread_count
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport (
    clear, copy_words, doubles, floats, ints, keep_higher, keep_nan, lane_bytes, lanes, longs, multiply_add, read,
    splat, write,
)


cdef enum:
    FEW_OUTPUTS = 2
    DIRECT_TILE_BYTES = 8192
    PRODUCT_TILE_BYTES = 24 * VECTOR_BYTES + 384 * (VECTOR_BYTES < 64)
    MOST_DEPTH = 320
    MOST_OUTPUTS = 256
    LEAST_OUTPUTS = 64  # that repay the packing
    STRIP_ROWS = 32


cdef bint plan_convolution(Convolution* job, Tasks* tasks) noexcept nogil:
    cdef Windows* windows = &job.windows
    cdef bint direct = job.outputs <= FEW_OUTPUTS
    if not plan_windows(windows, DIRECT_TILE_BYTES if direct else PRODUCT_TILE_BYTES):
        return False
    cdef Py_ssize_t parts, width = item_size(windows.working_type)
    tasks.job, tasks.count = job, windows.batch * job.groups * windows.tiles
    tasks.cost = <double>tasks.count * job.inputs * (windows.tile_bytes + 256) * (
        2 + windows.taps * (0.25 + <double>job.outputs / VECTOR_BYTES)
    )
    if direct:
        tasks.run = run_directly
        tasks.scratch_bytes = windows.scratch_bytes + job.outputs * windows.tile_bytes + windows.taps * width
        return True
    parts = divide_up(4 * thread_count(), tasks.count) if thread_count() > 1 else 1
    job.block_outputs = even_part(
        job.outputs, max(<Py_ssize_t>LEAST_OUTPUTS, min(divide_up(job.outputs, parts), <Py_ssize_t>MOST_OUTPUTS)),
        TILE_ROWS,
    )
    job.block_depth = even_part(job.inputs * windows.taps, MOST_DEPTH, 1)
    tasks.run, tasks.count = run_products, tasks.count * divide_up(job.outputs, job.block_outputs)
    tasks.scratch_bytes = (windows.scratch_bytes + job.block_outputs * staggered(windows.tile_bytes) + panels_bytes(job)
                           + STRIP_ROWS * staggered(job.block_depth * width))
    return True


cdef inline Py_ssize_t panels_bytes(const Convolution* job) noexcept nogil:
    return staggered(divide_up(job.windows.tile_bytes, PANEL_BYTES) * PANEL_BYTES * job.block_depth)


cdef void start_sums(const Convolution* job, char* sums, Py_ssize_t nbytes, Py_ssize_t output) noexcept nogil:
    """With the bias, whose bits are copied whatever their type."""
    cdef Py_ssize_t at, width = item_size(job.windows.working_type)
    cdef ints words
    cdef longs pairs
    clear(&words)
    if job.biases != NULL and width == 4:
        splat(&words, job.biases + output * width)
    elif job.biases != NULL:
        splat(&pairs, job.biases + output * width)
        read(&words, &pairs)
    for at in range(nbytes // VECTOR_BYTES):
        write(sums + at * VECTOR_BYTES, &words)


cdef void run_products(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Convolution* job = <const Convolution*>context
    cdef const Windows* windows = &job.windows
    cdef Py_ssize_t task, rest, group, volume, first, count, i, blocks = divide_up(job.outputs, job.block_outputs)
    cdef Matrix sums = Matrix(scratch + windows.scratch_bytes, staggered(windows.tile_bytes), 0)
    cdef Tile tile
    begin_tiles(windows, &tile, scratch)
    for task in range(begin, end):
        choose_tile(windows, &tile, task // blocks % windows.tiles, 0)
        rest = task // blocks // windows.tiles
        volume, group, first = rest // job.groups, rest % job.groups, task % blocks * job.block_outputs
        first, count = group * job.outputs + first, min(job.block_outputs, job.outputs - first)
        for i in range(count):
            start_sums(job, part_of(sums, i, 0).data, tile.nbytes, first + i)
        multiply_tile(job, &tile, sums, part_of(windows.source, volume, group * job.inputs).data, first, count)
        for i in range(count):
            store_tile(windows, &tile, part_of(windows.target, volume, first + i).data, part_of(sums, i, 0).data)


cdef void multiply_tile(const Convolution* job, const Tile* tile, Matrix sums, const char* channel, Py_ssize_t first,
                        Py_ssize_t count) noexcept nogil:
    cdef const Windows* windows = &job.windows
    cdef Py_ssize_t k, done, start = 0, tap = 0, depth = job.inputs * windows.taps, stored = item_size(windows.typenum)
    cdef char* panels = sums.data + job.block_outputs * sums.row_step
    cdef Matrix weights = Matrix(job.weights, depth * stored, stored)
    cdef Block block
    block.right, block.adds = Matrix(panels, PANEL_BYTES, 0), True
    block.columns = tile.nbytes // item_size(windows.working_type)
    while start < depth and not interrupted():
        block.depth = min(job.block_depth, depth - start)
        block.panel_step = block.depth * PANEL_BYTES
        for k in range(block.depth):
            if tap == 0:
                stage_channel(windows, tile, channel)
                channel += windows.source.column_step
            pack_row(panels + k * PANEL_BYTES, block.panel_step, tile.stage + tile.taps[tap], tile.nbytes)
            tap = tap + 1 if tap + 1 < windows.taps else 0
        done = 0
        while done < count:
            block.rows = min(<Py_ssize_t>STRIP_ROWS, count - done)
            block.target, block.left = part_of(sums, done, 0), part_of(weights, first + done, start)
            if windows.typenum != windows.working_type:
                block.left = dense_copy(panels + panels_bytes(job), windows.working_type, block.left, windows.typenum,
                                        block.rows, block.depth)
            multiply_panels(&block, windows.working_type)
            done += STRIP_ROWS
        start += block.depth


cdef inline void pack_row(char* panel, Py_ssize_t panel_step, const char* run, Py_ssize_t nbytes) noexcept nogil:
    while nbytes >= PANEL_BYTES:
        copy_words(panel, run, PANEL_BYTES)
        panel, run, nbytes = panel + panel_step, run + PANEL_BYTES, nbytes - PANEL_BYTES
    if nbytes:
        copy_words(panel, run, nbytes)


cdef void run_directly(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Convolution* job = <const Convolution*>context
    cdef const Windows* windows = &job.windows
    cdef Py_ssize_t task, volume, group, channel, i, planes = windows.batch * job.groups
    cdef char* sums = scratch + windows.scratch_bytes
    cdef Tile tile
    begin_tiles(windows, &tile, scratch)
    for task in range(begin, end):  # the planes of one tile follow each other, as they share its padding
        choose_tile(windows, &tile, task // planes, 0 if job.weights else -INFINITY)
        volume, group = task % planes // job.groups, task % job.groups
        for i in range(job.outputs if job.weights else 0):
            start_sums(job, sums + i * windows.tile_bytes, tile.nbytes, group * job.outputs + i)
        for channel in range(job.inputs):
            stage_channel(windows, &tile, part_of(windows.source, volume, group * job.inputs + channel).data)
            for i in range(job.outputs):
                apply_taps(job, &tile, sums + i * windows.tile_bytes, (group * job.outputs + i) * job.inputs + channel,
                           sums + job.outputs * windows.tile_bytes)
            if channel % 64 == 63 and interrupted():
                return
        for i in range(job.outputs):
            store_tile(windows, &tile, part_of(windows.target, volume, group * job.outputs + i).data,
                       sums + i * windows.tile_bytes)


cdef inline void apply_taps(const Convolution* job, const Tile* tile, char* sums, Py_ssize_t kernel,
                            char* room) noexcept nogil:
    cdef const Windows* windows = &job.windows
    cdef const char* weights = job.weights + kernel * windows.taps * item_size(windows.typenum) if job.weights else NULL
    if weights and windows.typenum != windows.working_type:
        cast(room, windows.working_type, weights, windows.typenum, windows.taps)
        weights = room
    if windows.working_type == FLOAT32:
        sweep(<floats*>NULL, tile, windows.taps, sums, weights)
    elif windows.working_type == FLOAT64:
        sweep(<doubles*>NULL, tile, windows.taps, sums, weights)
    elif item_size(windows.working_type) == 4:
        sweep(<ints*>NULL, tile, windows.taps, sums, weights)
    else:
        sweep(<longs*>NULL, tile, windows.taps, sums, weights)


cdef void sweep(lanes* kind, const Tile* tile, Py_ssize_t taps, char* sums, const char* weights) noexcept nogil:
    cdef Py_ssize_t at = 0
    while at + 4 * VECTOR_BYTES <= tile.nbytes:
        sweep_vectors(kind, tile, taps, sums, weights, at, 4)
        at += 4 * VECTOR_BYTES
    while at < tile.nbytes:
        sweep_vectors(kind, tile, taps, sums, weights, at, 1)
        at += VECTOR_BYTES


cdef inline void sweep_vectors(lanes* kind, const Tile* tile, Py_ssize_t taps, char* sums, const char* weights,
                               Py_ssize_t at, int count) noexcept nogil:
    cdef lanes totals[4]
    cdef lanes spoilt[4]
    cdef lanes weight, some
    cdef const char* stage = tile.stage + at
    cdef Py_ssize_t i, tap
    if weights:
        for i in range(count):
            read(&totals[i], sums + at + i * VECTOR_BYTES)
        for tap in range(taps):
            splat(&weight, weights + tap * lane_bytes(kind))
            for i in range(count):
                read(&some, stage + tile.taps[tap] + i * VECTOR_BYTES)
                multiply_add(&totals[i], &weight, &some)
    elif lanes is floats or lanes is doubles:
        for i in range(count):
            read(&totals[i], stage + tile.taps[0] + i * VECTOR_BYTES)
            spoilt[i] = totals[i]
        for tap in range(1, taps):
            for i in range(count):
                read(&some, stage + tile.taps[tap] + i * VECTOR_BYTES)
                keep_higher(&totals[i], &some)
                keep_nan(&spoilt[i], &some)
        for i in range(count):
            keep_nan(&totals[i], &spoilt[i])
    else:
        return
    for i in range(count):
        write(sums + at + i * VECTOR_BYTES, &totals[i])
