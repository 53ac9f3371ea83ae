"""Pooling. Vectors run along the staged rows of one channel, or along the channels of one pixel."""

from libc.math cimport INFINITY

from tinytensor._kernels.elements cimport FLOAT32, item_size
from tinytensor._kernels.gemm.microkernels cimport part_of
from tinytensor._kernels.nn.windows cimport (
    Inside, Pixel, Tile, begin_tiles, choose_tile, count_pixels, find_pixel, next_pixel, plan_windows,
    stage_channel, store_tile, tap_step,
)
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport (
    doubles, filled, floats, keep_higher, keep_nan, lane_bytes, read_some, reals, write_some,
)


cdef enum:
    TILE_BYTES = 8192
    VECTORS = 4  # at a time, so that none waits for the one before


cdef inline void start(reals* peaks, reals* nans, int vectors) noexcept nogil:
    """NaNs are noted apart, as CPUs differ in what their maximum makes of one."""
    cdef int i
    for i in range(vectors):
        peaks[i], nans[i] = filled(peaks, -INFINITY), filled(peaks, 0)


cdef inline void take(reals* peaks, reals* nans, const char* source, int vectors, Py_ssize_t nbytes) noexcept nogil:
    cdef reals some
    cdef int i
    for i in range(vectors):
        read_some(&some, source + i * VECTOR_BYTES, nbytes)
        keep_higher(&peaks[i], &some)
        keep_nan(&nans[i], &some)


cdef inline void finish(reals* peaks, reals* nans, char* target, int vectors, Py_ssize_t nbytes) noexcept nogil:
    cdef int i
    for i in range(vectors):
        keep_nan(&peaks[i], &nans[i])
        write_some(target + i * VECTOR_BYTES, peaks[i], nbytes)


# By planes

cdef bint plan_pooling_by_planes(Pool* job, Tasks* tasks) noexcept nogil:
    cdef Windows* windows = &job.windows
    if not plan_windows(windows, TILE_BYTES):
        return False
    tasks.run, tasks.job, tasks.count = run_planes, job, windows.batch * job.channels * windows.tiles
    tasks.cost = <double>tasks.count * (windows.tile_bytes + 256) * (2 + 0.25 * windows.taps)
    tasks.scratch_bytes = windows.scratch_bytes + windows.tile_bytes
    return True


cdef void run_planes(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Pool* job = <const Pool*>context
    cdef const Windows* windows = &job.windows
    cdef Py_ssize_t task, volume, channel, planes = windows.batch * job.channels
    cdef char* maxima = scratch + windows.scratch_bytes
    cdef Tile tile
    begin_tiles(windows, &tile, scratch)
    for task in range(begin, end):  # the planes of one tile follow each other, as they share its padding
        choose_tile(windows, &tile, task // planes, -INFINITY)
        volume, channel = task % planes // job.channels, task % job.channels
        stage_channel(windows, &tile, part_of(windows.source, volume, channel).data)
        if windows.working_type == FLOAT32:
            pool_tile(<floats*>NULL, &tile, windows.taps, maxima)
        else:
            pool_tile(<doubles*>NULL, &tile, windows.taps, maxima)
        store_tile(windows, &tile, part_of(windows.target, volume, channel).data, maxima, windows.dims[2].extent)


cdef void pool_tile(reals* kind, const Tile* tile, Py_ssize_t taps, char* maxima) noexcept nogil:
    cdef Py_ssize_t at = 0
    while at + VECTORS * VECTOR_BYTES <= tile.nbytes:
        pool_run(kind, tile, taps, maxima, at, VECTORS)
        at += VECTORS * VECTOR_BYTES
    while at < tile.nbytes:
        pool_run(kind, tile, taps, maxima, at, 1)
        at += VECTOR_BYTES


cdef inline void pool_run(reals* _, const Tile* tile, Py_ssize_t taps, char* maxima, Py_ssize_t at,
                          int vectors) noexcept nogil:
    cdef reals peaks[VECTORS]
    cdef reals nans[VECTORS]
    cdef Py_ssize_t tap
    start(&peaks[0], &nans[0], vectors)
    for tap in range(taps):
        take(&peaks[0], &nans[0], tile.stage + tile.taps[tap] + at, vectors, VECTOR_BYTES)
    finish(&peaks[0], &nans[0], maxima + at, vectors, VECTOR_BYTES)


# By pixels

cdef void plan_pooling_by_pixels(Pool* job, Tasks* tasks) noexcept nogil:
    cdef const Windows* windows = &job.windows
    tasks.run, tasks.job, tasks.count, tasks.scratch_bytes = run_pixels, job, count_pixels(windows), 0
    tasks.cost = <double>tasks.count * (job.channels * item_size(windows.typenum) + 64) * (1 + 0.5 * windows.taps)


cdef void run_pixels(const void* context, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Pool* job = <const Pool*>context
    if job.windows.typenum == FLOAT32:
        pool_pixels(<floats*>NULL, job, begin, end)
    else:
        pool_pixels(<doubles*>NULL, job, begin, end)


cdef void pool_pixels(reals* kind, const Pool* job, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef Pixel pixel
    find_pixel(&job.windows, &pixel, begin)
    while pixel.number < end:
        if job.kind == MAXIMUM:
            pool_pixel(kind, job, &pixel, False, 1)
        else:
            pool_pixel(kind, job, &pixel, True, 1 / divisor_of(job, &pixel))
        next_pixel(&job.windows, &pixel)


cdef inline double divisor_of(const Pool* job, const Pixel* pixel) noexcept nogil:
    cdef double size = 1
    cdef Inside taps
    cdef int i
    if job.kind == MEAN_BY_DIVISOR:
        return job.divisor
    for i in range(3):
        taps = pixel.taps[i]
        if job.kind == MEAN_OF_INPUTS:
            size *= taps.count
        else:  # the last window may reach past the padding too
            size *= min(job.windows.dims[i].kernel, taps.first + taps.count + job.windows.dims[i].padding)
    return size


cdef inline void pool_pixel(reals* kind, const Pool* job, const Pixel* pixel, bint averages,
                            double share) noexcept nogil:
    cdef Py_ssize_t at = 0, nbytes = job.channels * lane_bytes(kind)
    while at + VECTORS * VECTOR_BYTES <= nbytes:
        pool_channels(filled(kind, share), &job.windows, pixel, averages, at, VECTORS, VECTOR_BYTES)
        at += VECTORS * VECTOR_BYTES
    while at < nbytes:
        pool_channels(filled(kind, share), &job.windows, pixel, averages, at, 1, nbytes - at)
        at += VECTOR_BYTES


cdef inline void pool_channels(reals share, const Windows* windows, const Pixel* pixel, bint averages, Py_ssize_t at,
                               int vectors, Py_ssize_t nbytes) noexcept nogil:
    cdef reals peaks[VECTORS]
    cdef reals nans[VECTORS]
    cdef reals sums[VECTORS]
    cdef reals some
    cdef const char* source
    cdef Py_ssize_t z, y, x, i
    start(&peaks[0], &nans[0], vectors)
    for i in range(vectors):
        sums[i] = filled(<reals*>NULL, 0)
    for z in range(pixel.taps[0].count):
        for y in range(pixel.taps[1].count):
            source = pixel.source + at + z * tap_step(&windows.dims[0]) + y * tap_step(&windows.dims[1])
            for x in range(pixel.taps[2].count):
                take(&peaks[0], &nans[0], source + x * tap_step(&windows.dims[2]), vectors, nbytes)
                for i in range(vectors):
                    read_some(&some, source + x * tap_step(&windows.dims[2]) + i * VECTOR_BYTES, nbytes)
                    sums[i] += some
    if averages:  # this is a constant, so the compiler drops whichever result is not used
        for i in range(vectors):
            write_some(pixel.target + at + i * VECTOR_BYTES, sums[i] * share, nbytes)
    else:
        finish(&peaks[0], &nans[0], pixel.target + at, vectors, nbytes)
