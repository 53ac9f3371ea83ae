"""Read images or volumes at given points. The places and weights of a block of points serve every channel."""

from tinytensor._kernels.elements cimport FLOAT32, divide_up
from tinytensor._kernels.generic cimport absolute, floating, floor, is_nan, rint


cdef enum:
    BLOCK = 64  # points
    MOST_TAPS = 16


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


cdef inline void find_taps(floating* weights, Py_ssize_t* indices, const GridSample* job, const floating* grid,
                           Py_ssize_t count, Py_ssize_t length) noexcept nogil:
    """Along one dim. An index is negative outside the input."""
    cdef floating places[BLOCK]
    cdef floating near[BLOCK]
    cdef floating size = <floating>length, half = 0.5, distance
    cdef floating scale = (size - 1) * half if job.align_corners else size * half
    cdef floating shift = 0 if job.align_corners else half
    cdef Py_ssize_t i, tap
    for i in range(count):
        places[i] = (grid[i * job.rank] + 1) * scale - shift
    if job.mode != CUBIC:
        fold_inside(&places[0], count, job, size)
    for tap in range(job.mode):
        for i in range(count):
            near[i] = rint(places[i]) if job.mode == NEAREST else floor(places[i]) + <floating>(tap - job.mode // 4)
            distance = absolute(places[i] - near[i])
            weights[i] = (1 if job.mode == NEAREST else 1 - distance if job.mode == LINEAR
                          else <floating>cubic_weight(distance, -0.75))
        if job.mode == CUBIC:
            fold_inside(&near[0], count, job, size)
        for i in range(count):
            indices[i] = min(<Py_ssize_t>(near[i] if (near[i] >= 0) & (near[i] <= size) else -1), length)
            indices[i] = -1 if indices[i] == length else indices[i]
        weights, indices = weights + BLOCK, indices + BLOCK


cdef void sample_block(floating* weights, Py_ssize_t* offsets, const GridSample* job, Py_ssize_t volume,
                       Py_ssize_t first) noexcept nogil:
    cdef floating* own_weights = weights + MOST_TAPS * BLOCK
    cdef Py_ssize_t* indices = offsets + MOST_TAPS * BLOCK
    cdef const floating* grid = <const floating*>job.grid + (volume * job.points + first) * job.rank
    cdef Py_ssize_t i, dim, tap, old, index, channel, taps = 1, stride = 1, count = min(<Py_ssize_t>BLOCK,
                                                                                        job.points - first)
    for i in range(count):
        weights[i], offsets[i] = 1, 0
    for dim in range(job.rank):  # each tap so far is paired with each along this dim
        find_taps(own_weights, indices, job, grid + dim, count, job.sizes[dim])
        for tap in range(taps * job.mode - 1, -1, -1):
            old, index = tap % taps * BLOCK, tap // taps * BLOCK
            for i in range(count):
                weights[tap * BLOCK + i] = weights[old + i] * own_weights[index + i]
                offsets[tap * BLOCK + i] = (-1 if (offsets[old + i] | indices[index + i]) < 0
                                            else offsets[old + i] + indices[index + i] * stride)
        taps, stride = taps * job.mode, stride * job.sizes[dim]
    if job.rank == 2:  # as in PyTorch, a point of an image that is not finite gives NaN: it must read some pixel
        for i in range(count):
            offsets[i] = 0 if is_nan(weights[i]) else offsets[i]
    cdef floating* target = <floating*>job.target + volume * job.channels * job.points + first
    cdef const floating* source = <const floating*>job.source + (0 if job.shared else volume * job.channels * stride)
    for channel in range(job.channels):
        if taps == 4:  # the usual number, as a constant
            add_taps(target + channel * job.points, source + channel * stride, weights, offsets, 4, count)
        else:
            add_taps(target + channel * job.points, source + channel * stride, weights, offsets, taps, count)


cdef inline void add_taps(floating* target, const floating* source, const floating* weights, const Py_ssize_t* offsets,
                          Py_ssize_t taps, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i, tap
    cdef floating total
    for i in range(count):
        total = 0
        for tap in range(taps):
            if offsets[tap * BLOCK + i] >= 0:
                total += weights[tap * BLOCK + i] * source[offsets[tap * BLOCK + i]]
        target[i] = total
