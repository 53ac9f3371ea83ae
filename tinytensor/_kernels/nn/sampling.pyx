"""Read images or volumes at given points. The places and weights of a block of points serve every channel."""

from tinytensor._kernels.elements cimport FLOAT32, divide_up
from tinytensor._kernels.generic cimport absolute, floating, floor, is_nan, rint
from tinytensor._kernels.simd.intrinsics cimport mul_add, mul_add_wide


cdef enum:
    BLOCK = 64  # points
    MOST_TAPS = 16
    CHANNELS = 3  # that share each load of an offset and a weight


cdef void plan_grid_sample(const GridSample* job, Tasks* tasks) noexcept nogil:
    tasks.run, tasks.job, tasks.count = run_blocks, job, job.batch * divide_up(job.points, BLOCK)
    tasks.scratch_bytes = 2 * (MOST_TAPS + CUBIC) * BLOCK * 8
    tasks.cost = 16.0 * job.batch * job.points * (job.channels + 2) * job.mode * job.mode


cdef void run_blocks(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const GridSample* job = <const GridSample*>context
    cdef Py_ssize_t task, blocks = divide_up(job.points, BLOCK)
    cdef char* weights = scratch + (MOST_TAPS + CUBIC) * BLOCK * 8
    for task in range(begin, end):
        if job.typenum == FLOAT32:
            sample_block(<float*>weights, <Py_ssize_t*>scratch, job, task // blocks, task % blocks * BLOCK)
        else:
            sample_block(<double*>weights, <Py_ssize_t*>scratch, job, task // blocks, task % blocks * BLOCK)


cdef inline void fold_inside(floating* places, Py_ssize_t count, const GridSample* job, floating size) noexcept nogil:
    cdef floating place, edge = 0 if job.align_corners else -0.5, span = size - 1 if job.align_corners else size
    cdef Py_ssize_t i
    if job.outside == REFLECTION and span > 0:
        for i in range(count):
            place = absolute(places[i] - edge)
            place -= floor(place / (span + span)) * (span + span)
            places[i] = edge + (span + span - place if place > span else place)
    if job.outside != ZEROS:
        for i in range(count):
            place = places[i] if places[i] > 0 else 0
            places[i] = place if place < size - 1 else size - 1


cdef void find_taps(floating* weights, Py_ssize_t* offsets, const GridSample* job, const floating* grid,
                    Py_ssize_t count, Py_ssize_t length, Py_ssize_t stride) noexcept nogil:
    """Along one dim. An offset is negative outside the input. Each loop is simple enough to be vectorised."""
    cdef floating places[BLOCK]
    cdef floating near[BLOCK]
    cdef floating size = <floating>length, half = 0.5, ahead
    cdef floating scale = (size - 1) * half if job.align_corners else size * half
    cdef floating shift = 0 if job.align_corners else half
    cdef Py_ssize_t i, tap, index, rank = job.rank
    for i in range(count):
        places[i] = ((grid[2 * i] if rank == 2 else grid[3 * i]) + 1) * scale - shift
    if job.mode != CUBIC:
        fold_inside(&places[0], count, job, size)
    for tap in range(job.mode):
        if job.mode == NEAREST:
            for i in range(count):
                near[i], weights[i] = rint(places[i]), 1
        elif job.mode == LINEAR:
            ahead = tap
            for i in range(count):
                near[i] = floor(places[i]) + ahead
                weights[i] = 1 - absolute(places[i] - near[i])
        else:
            for i in range(count):
                near[i] = floor(places[i]) + <floating>(tap - 1)
                weights[i] = <floating>cubic_weight(absolute(places[i] - near[i]), -0.75)
            fold_inside(&near[0], count, job, size)
        for i in range(count):
            near[i] = near[i] if (near[i] >= 0) & (near[i] <= size) else -1
        for i in range(count):
            index = <Py_ssize_t>near[i]
            offsets[i] = index * stride if index < length else -1
        weights, offsets = weights + BLOCK, offsets + BLOCK


cdef void sample_block(floating* weights, Py_ssize_t* offsets, const GridSample* job, Py_ssize_t volume,
                       Py_ssize_t first) noexcept nogil:
    cdef floating* own_weights = weights + MOST_TAPS * BLOCK
    cdef Py_ssize_t* own_offsets = offsets + MOST_TAPS * BLOCK
    cdef const floating* grid = <const floating*>job.grid + (volume * job.points + first) * job.rank
    cdef Py_ssize_t i, dim, tap, old, own, taps = job.mode, stride = job.sizes[0], channel = 0
    cdef Py_ssize_t count = min(<Py_ssize_t>BLOCK, job.points - first)
    find_taps(weights, offsets, job, grid, count, job.sizes[0], 1)
    for dim in range(1, job.rank):  # each tap so far is paired with each along this dim
        find_taps(own_weights, own_offsets, job, grid + dim, count, job.sizes[dim], stride)
        for tap in range(taps * job.mode - 1, -1, -1):
            old, own = tap % taps * BLOCK, tap // taps * BLOCK
            for i in range(count):
                weights[tap * BLOCK + i] = weights[old + i] * own_weights[own + i]
            for i in range(count):
                offsets[tap * BLOCK + i] = joined(offsets[old + i], own_offsets[own + i])
        taps, stride = taps * job.mode, stride * job.sizes[dim]
    if job.rank == 2:  # as in PyTorch, a point of an image that is not finite gives NaN: it must read some pixel
        for i in range(count):
            offsets[i] = 0 if is_nan(weights[i]) else offsets[i]
    cdef floating* target = <floating*>job.target + volume * job.channels * job.points + first
    cdef const floating* source = <const floating*>job.source + (0 if job.shared else volume * job.channels * stride)
    while channel < job.channels:
        if taps == 4 and job.channels - channel >= CHANNELS:  # the usual number of taps, as a constant
            add_taps(target + channel * job.points, job.points, source + channel * stride, stride, weights, offsets, 4,
                     count, CHANNELS)
            channel += CHANNELS
        else:
            add_taps(target + channel * job.points, 0, source + channel * stride, 0, weights, offsets, taps, count, 1)
            channel += 1


cdef inline Py_ssize_t joined(Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    return -1 if (a | b) < 0 else a + b


cdef inline void add_taps(floating* target, Py_ssize_t target_step, const floating* source, Py_ssize_t source_step,
                          const floating* weights, const Py_ssize_t* offsets, Py_ssize_t taps, Py_ssize_t count,
                          int channels) noexcept nogil:
    cdef floating totals[CHANNELS]
    cdef Py_ssize_t i, tap, channel, offset
    for i in range(count):
        for channel in range(channels):
            totals[channel] = 0
        for tap in range(taps):
            offset = offsets[tap * BLOCK + i]
            if offset >= 0:
                for channel in range(channels):
                    totals[channel] = times_plus(weights[tap * BLOCK + i], source[channel * source_step + offset],
                                                 totals[channel])
        for channel in range(channels):
            target[channel * target_step + i] = totals[channel]


cdef inline floating times_plus(floating a, floating b, floating c) noexcept nogil:
    return mul_add(a, b, c) if floating is float else mul_add_wide(a, b, c)
