"""Convolutions with too few outputs to a group to be a product. Each tap is applied directly.

Vectors run along the staged rows of one channel, or along the channels of one pixel.
"""

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, divide_up, item_size
from tinytensor._kernels.gemm.blocks cimport copy_matrix
from tinytensor._kernels.gemm.microkernels cimport Matrix, part_of
from tinytensor._kernels.nn.convolution cimport finish_pixels
from tinytensor._kernels.nn.windows cimport (
    Pixel, Slide, Tile, begin_tiles, choose_tile, count_pixels, find_pixel, first_tap_of_row, next_pixel, plan_windows,
    stage_channel, store_tile, tap_step, taps_inside,
)
from tinytensor._kernels.packed.microkernels cimport Rows
from tinytensor._kernels.parallel.pool cimport interrupted
from tinytensor._kernels.simd.intrinsics cimport REGISTERS, VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport (
    clear, doubles, floats, ints, lane_bytes, lanes, longs, multiply_add, read, read_some, reals, splat, write,
    write_some,
)


cdef enum:
    TILE_BYTES = 8192
    VECTORS = 4  # at a time, so that none waits for the one before


# By planes

cdef bint plan_depthwise_by_planes(Convolution* job, Tasks* tasks) noexcept nogil:
    cdef Windows* windows = &job.windows
    if not plan_windows(windows, TILE_BYTES):
        return False
    tasks.run, tasks.job, tasks.count = run_planes, job, windows.batch * job.groups * windows.tiles
    tasks.cost = <double>tasks.count * job.inputs * (windows.tile_bytes + 256) * (2 + 0.25 * windows.taps)
    tasks.scratch_bytes = (windows.scratch_bytes + job.outputs * windows.tile_bytes
                           + windows.taps * item_size(windows.working_type))
    return True


cdef void run_planes(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Convolution* job = <const Convolution*>context
    cdef const Windows* windows = &job.windows
    cdef Py_ssize_t task, volume, group, channel, i, planes = windows.batch * job.groups
    cdef char* sums = scratch + windows.scratch_bytes
    cdef Tile tile
    begin_tiles(windows, &tile, scratch)
    for task in range(begin, end):  # the planes of one tile follow each other, as they share its padding
        choose_tile(windows, &tile, task // planes, 0)
        volume, group = task % planes // job.groups, task % job.groups
        for channel in range(job.inputs):
            stage_channel(windows, &tile, part_of(windows.source, volume, group * job.inputs + channel).data)
            for i in range(job.outputs):
                add_channel(job, &tile, sums + i * windows.tile_bytes, group * job.outputs + i, channel,
                            sums + job.outputs * windows.tile_bytes)
            if channel % 64 == 63 and interrupted():
                return
        for i in range(job.outputs):
            store_tile(windows, &tile, part_of(windows.target, volume, group * job.outputs + i).data,
                       sums + i * windows.tile_bytes, windows.dims[2].extent)


cdef inline void add_channel(const Convolution* job, const Tile* tile, char* sums, Py_ssize_t output,
                             Py_ssize_t channel, char* room) noexcept nogil:
    """The first channel starts the sums, from the bias."""
    cdef const Windows* windows = &job.windows
    cdef Py_ssize_t zero = 0, width = item_size(windows.working_type)
    cdef const char* weights = job.weights + (output * job.inputs + channel) * windows.taps * item_size(windows.typenum)
    cdef const char* bias = NULL
    if channel == 0:
        bias = job.biases + output * width if job.biases else <const char*>&zero
    if windows.typenum != windows.working_type:
        cast(room, windows.working_type, weights, windows.typenum, windows.taps)
        weights = room
    if windows.working_type == FLOAT32:
        weigh_tile(<floats*>NULL, tile, windows.taps, sums, weights, bias)
    elif windows.working_type == FLOAT64:
        weigh_tile(<doubles*>NULL, tile, windows.taps, sums, weights, bias)
    elif width == 4:
        weigh_tile(<ints*>NULL, tile, windows.taps, sums, weights, bias)
    else:
        weigh_tile(<longs*>NULL, tile, windows.taps, sums, weights, bias)


cdef void weigh_tile(lanes* kind, const Tile* tile, Py_ssize_t taps, char* sums, const char* weights,
                     const char* bias) noexcept nogil:
    cdef Py_ssize_t at = 0
    while at + VECTORS * VECTOR_BYTES <= tile.nbytes:
        weigh_run(kind, tile, taps, sums, weights, bias, at, VECTORS)
        at += VECTORS * VECTOR_BYTES
    while at < tile.nbytes:
        weigh_run(kind, tile, taps, sums, weights, bias, at, 1)
        at += VECTOR_BYTES


cdef inline void weigh_run(lanes* kind, const Tile* tile, Py_ssize_t taps, char* sums, const char* weights,
                           const char* bias, Py_ssize_t at, int vectors) noexcept nogil:
    cdef lanes totals[VECTORS]
    cdef lanes weight, some
    cdef const char* stage = tile.stage + at
    cdef Py_ssize_t i, tap
    for i in range(vectors):
        if bias:
            splat(&totals[i], bias)
        else:
            read(&totals[i], sums + at + i * VECTOR_BYTES)
    for tap in range(taps):
        splat(&weight, weights + tap * lane_bytes(kind))
        for i in range(vectors):
            read(&some, stage + tile.taps[tap] + i * VECTOR_BYTES)
            multiply_add(&totals[i], &weight, &some)
    for i in range(vectors):
        write(sums + at + i * VECTOR_BYTES, &totals[i])


# By pixels

cdef enum:
    BLOCK_BYTES = VECTORS * VECTOR_BYTES  # of the channels that a task has
    NEIGHBOURS = REGISTERS // 8  # pixels that share their loads


cdef void plan_depthwise_by_pixels(Convolution* job, Tasks* tasks) noexcept nogil:
    cdef const Windows* windows = &job.windows
    cdef Py_ssize_t width = item_size(windows.working_type)
    job.block_outputs = BLOCK_BYTES // width
    tasks.run, tasks.job = run_pixels, job
    tasks.count = windows.batch * parts_of_volume(windows) * divide_up(job.groups, job.block_outputs)
    tasks.cost = <double>count_pixels(windows) * (job.groups * width + 64) * (2 + 0.25 * windows.taps)
    tasks.scratch_bytes = (windows.taps + 2 * SMALL_VOLUME) * BLOCK_BYTES


cdef inline Py_ssize_t parts_of_volume(const Windows* windows) noexcept nogil:
    return divide_up(volume_outputs(windows), SMALL_VOLUME)


cdef void run_pixels(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Convolution* job = <const Convolution*>context
    cdef Py_ssize_t task, first, count, volume, pixel, pixels, held = -1, width = item_size(job.windows.working_type)
    cdef Py_ssize_t blocks = divide_up(job.groups, job.block_outputs), parts = parts_of_volume(&job.windows)
    cdef Py_ssize_t taps = job.windows.taps, stored = item_size(job.windows.typenum)
    cdef const char* biases
    cdef Rows sums
    cdef Windows part = job.windows  # some channels of one volume
    for task in range(begin, end):
        if is_small(&part):  # the volumes of one block follow each other, as they share its weights
            first, volume, pixel = task // part.batch * job.block_outputs, task % part.batch, 0
        else:
            first, volume = task % blocks * job.block_outputs, task // blocks // parts
            pixel = task // blocks % parts * SMALL_VOLUME
        count = min(job.block_outputs, job.groups - first)
        if first != held:
            held = first
            copy_matrix(Matrix(scratch, BLOCK_BYTES, width), part.working_type,
                        Matrix(job.weights + first * taps * stored, stored, taps * stored), part.typenum, taps, count)
        part.source = part_of(job.windows.source, volume, first)
        part.target = part_of(job.windows.target, volume, first)
        biases = job.biases + first * width if job.biases else NULL
        pixels = min(<Py_ssize_t>SMALL_VOLUME, volume_outputs(&part) - pixel)
        if is_small(&part):
            weigh_staged(part, scratch, biases, count, scratch + taps * BLOCK_BYTES)
        else:
            weigh_pixels(&part, scratch, biases, count, pixel, pixel + pixels)
        if job.finish:
            sums = Rows(part.target.data + pixel * job.groups * width, job.groups * width)
            finish_pixels(job, sums.data, sums, pixels, count)


cdef inline void weigh_staged(Windows part, const char* weights, const char* biases, Py_ssize_t channels,
                              char* room) noexcept nogil:
    """A small volume is copied to the first cache, channels last, whatever its format and dtype."""
    cdef Py_ssize_t width = item_size(part.working_type), inputs = 1, outputs = 1
    cdef Matrix source = Matrix(part.source.data, 0, part.source.column_step)
    cdef Matrix target = Matrix(part.target.data, 0, part.target.column_step)
    cdef int i
    for i in range(2, -1, -1):
        if inputs == 1:
            source.row_step = part.dims[i].source_step
        if outputs == 1:
            target.row_step = part.dims[i].target_step
        part.dims[i].source_step, part.dims[i].target_step = inputs * BLOCK_BYTES, outputs * BLOCK_BYTES
        inputs, outputs = inputs * part.dims[i].size, outputs * part.dims[i].outputs
    part.source.data, part.target.data = room, room + inputs * BLOCK_BYTES
    copy_matrix(Matrix(part.source.data, BLOCK_BYTES, width), part.working_type, source, part.typenum, inputs, channels)
    weigh_pixels(&part, weights, biases, channels, 0, outputs)
    copy_matrix(target, part.typenum, Matrix(part.target.data, BLOCK_BYTES, width), part.working_type, outputs,
                channels)


cdef void weigh_pixels(const Windows* windows, const char* weights, const char* biases, Py_ssize_t channels,
                       Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    if windows.working_type == FLOAT32:
        weigh_in_turn(<floats*>NULL, windows, weights, biases, 4 * channels, begin, end)
    else:
        weigh_in_turn(<doubles*>NULL, windows, weights, biases, 8 * channels, begin, end)


cdef void weigh_in_turn(reals* kind, const Windows* windows, const char* weights, const char* biases, Py_ssize_t nbytes,
                        Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Slide* across = &windows.dims[2]
    cdef Pixel pixel
    find_pixel(windows, &pixel, begin)
    while pixel.number < end:
        if (across.stride == across.dilation and NEIGHBOURS <= min(end - pixel.number, across.outputs - pixel.column)
                and pixel.taps[2].count == taps_inside(across, pixel.column + NEIGHBOURS - 1).count == across.kernel):
            weigh_neighbours(kind, windows, &pixel, NEIGHBOURS, weights, biases, nbytes)
            for _ in range(NEIGHBOURS - 1):
                next_pixel(windows, &pixel)
        else:
            weigh_neighbours(kind, windows, &pixel, 1, weights, biases, nbytes)
        next_pixel(windows, &pixel)


cdef inline void weigh_neighbours(reals* kind, const Windows* windows, const Pixel* pixel, int pixels,
                                  const char* weights, const char* biases, Py_ssize_t nbytes) noexcept nogil:
    cdef Py_ssize_t at = 0
    if nbytes == BLOCK_BYTES:
        weigh_channels(kind, windows, pixel, pixels, weights, biases, 0, VECTORS, VECTOR_BYTES)
        return
    if nbytes >= 2 * VECTOR_BYTES:
        weigh_channels(kind, windows, pixel, pixels, weights, biases, 0, 2, VECTOR_BYTES)
        at = 2 * VECTOR_BYTES
    while at < nbytes:
        weigh_channels(kind, windows, pixel, pixels, weights, biases, at, 1, nbytes - at)
        at += VECTOR_BYTES


cdef inline void weigh_channels(reals* _, const Windows* windows, const Pixel* pixel, int pixels, const char* weights,
                                const char* biases, Py_ssize_t at, int vectors, Py_ssize_t nbytes) noexcept nogil:
    """So many pixels of a row, from this one on, which have the same taps inside the input."""
    cdef const Slide* dims = &windows.dims[0]
    cdef reals totals[NEIGHBOURS * VECTORS]
    cdef reals some
    cdef const char* source
    cdef char* target = pixel.target + at
    cdef Py_ssize_t z, y, i, j, tap, target_step = dims[2].target_step
    cdef int together = min(vectors, 2) if pixels > 1 else vectors  # as many as the registers have room for
    for i in range(vectors):
        clear(&some)
        if biases:
            read_some(&some, biases + at + i * VECTOR_BYTES, nbytes)
        for j in range(pixels):
            totals[j * VECTORS + i] = some
    for z in range(pixel.taps[0].count):
        for y in range(pixel.taps[1].count):
            tap = first_tap_of_row(windows, pixel, z, y)
            source = pixel.source + z * tap_step(&dims[0]) + y * tap_step(&dims[1]) + at
            for i in range(vectors // together):
                weigh_row(&totals[i * together], source + i * together * VECTOR_BYTES, tap_step(&dims[2]),
                          weights + tap * BLOCK_BYTES + at + i * together * VECTOR_BYTES, pixel.taps[2].count, pixels,
                          together, nbytes)
    for j in range(pixels):
        for i in range(vectors):
            write_some(target + j * target_step + i * VECTOR_BYTES, totals[j * VECTORS + i], nbytes)


cdef inline void weigh_row(reals* totals, const char* source, Py_ssize_t step, const char* weights, Py_ssize_t taps,
                           int pixels, int vectors, Py_ssize_t nbytes) noexcept nogil:
    """What one pixel reads for a tap, the pixel before it reads for the next. So each input is loaded once."""
    cdef reals inputs[NEIGHBOURS * VECTORS]
    cdef reals weight
    cdef Py_ssize_t tap, i, j, last = pixels - 1
    for j in range(1, pixels):
        for i in range(vectors):
            read_some(&inputs[j * VECTORS + i], source + (j - 1) * step + i * VECTOR_BYTES, nbytes)
    for tap in range(taps):
        for i in range(vectors):
            for j in range(1, pixels):
                inputs[(j - 1) * VECTORS + i] = inputs[j * VECTORS + i]
            read_some(&inputs[last * VECTORS + i], source + (tap + last) * step + i * VECTOR_BYTES, nbytes)
            read_some(&weight, weights + tap * BLOCK_BYTES + i * VECTOR_BYTES, nbytes)
            for j in range(pixels):
                multiply_add(&totals[j * VECTORS + i], &weight, &inputs[j * VECTORS + i])
