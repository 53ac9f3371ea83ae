"""The statistics of a group norm on channels-last images.

Each block of pixels gives every channel a mean, and the squared distances from that, in two passes while it is in the
cache. Those are then pooled in float64.
"""

from tinytensor._kernels.elements cimport FLOAT32, divide_up, item_size
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport doubles, filled, floats, read_some, reals, times_plus, write_some


cdef enum:
    BLOCK_PIXELS = 64
    VECTORS = 4  # at a time, so that none waits for the one before


cdef void plan_moments(const Moments* job, Tasks* tasks) noexcept nogil:
    tasks.run, tasks.job, tasks.count = run_blocks, job, job.samples * divide_up(job.pixels, BLOCK_PIXELS)
    tasks.scratch_bytes, tasks.cost = 0, <double>job.samples * job.pixels * job.channels * item_size(job.typenum)


cdef inline Py_ssize_t pixels_of(const Moments* job, Py_ssize_t block) noexcept nogil:
    return min(<Py_ssize_t>BLOCK_PIXELS, job.pixels - block * BLOCK_PIXELS)


cdef void run_blocks(const void* context, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Moments* job = <const Moments*>context
    cdef Py_ssize_t task, blocks = divide_up(job.pixels, BLOCK_PIXELS), step = job.channels * item_size(job.typenum)
    cdef const char* source
    for task in range(begin, end):
        source = job.source + (task // blocks * job.pixels + task % blocks * BLOCK_PIXELS) * step
        if job.typenum == FLOAT32:
            measure_block(<floats*>NULL, job.partial + 2 * task * step, source, step, pixels_of(job, task % blocks))
        else:
            measure_block(<doubles*>NULL, job.partial + 2 * task * step, source, step, pixels_of(job, task % blocks))


cdef void measure_block(reals* kind, char* target, const char* source, Py_ssize_t step,
                        Py_ssize_t pixels) noexcept nogil:
    cdef Py_ssize_t at = 0
    while at + VECTORS * VECTOR_BYTES <= step:
        measure_channels(kind, target + at, source + at, step, pixels, VECTORS, VECTOR_BYTES)
        at += VECTORS * VECTOR_BYTES
    while at < step:
        measure_channels(kind, target + at, source + at, step, pixels, 1, step - at)
        at += VECTOR_BYTES


cdef inline void measure_channels(reals* kind, char* target, const char* source, Py_ssize_t step, Py_ssize_t pixels,
                                  int vectors, Py_ssize_t nbytes) noexcept nogil:
    cdef reals means[VECTORS]
    cdef reals sums[VECTORS]
    cdef reals some
    cdef Py_ssize_t i, pixel
    for i in range(vectors):  # measured from an element, so that equal elements have no spread
        read_some(&means[i], source + i * VECTOR_BYTES, nbytes)
        sums[i] = filled(kind, 0)
    for pixel in range(pixels):
        for i in range(vectors):
            read_some(&some, source + pixel * step + i * VECTOR_BYTES, nbytes)
            sums[i] += some - means[i]
    for i in range(vectors):
        means[i], sums[i] = times_plus(sums[i], filled(kind, 1.0 / pixels), means[i]), filled(kind, 0)
    for pixel in range(pixels):
        for i in range(vectors):
            read_some(&some, source + pixel * step + i * VECTOR_BYTES, nbytes)
            sums[i] = times_plus(some - means[i], some - means[i], sums[i])
    for i in range(vectors):
        write_some(target + i * VECTOR_BYTES, means[i], nbytes)
        write_some(target + step + i * VECTOR_BYTES, sums[i], nbytes)


cdef void pool_moments(const Moments* job, double* means, double* variances) noexcept nogil:
    cdef Py_ssize_t group, first, size = job.channels // job.groups, blocks = divide_up(job.pixels, BLOCK_PIXELS)
    for group in range(job.samples * job.groups):
        first = group // job.groups * blocks * 2 * job.channels + group % job.groups * size
        if job.typenum == FLOAT32:
            pool_group(<const float*>job.partial + first, job, means + group * size, variances + group * size)
        else:
            pool_group(<const double*>job.partial + first, job, means + group * size, variances + group * size)


cdef inline void pool_group(const floating* partial, const Moments* job, double* means,
                            double* variances) noexcept nogil:
    cdef Py_ssize_t block, i, size = job.channels // job.groups, blocks = divide_up(job.pixels, BLOCK_PIXELS)
    cdef double distance, total = 0, squares = 0, mean = partial[0], count = size * job.pixels
    cdef const floating* row
    for block in range(blocks):
        row = partial + block * 2 * job.channels
        for i in range(size):
            total += pixels_of(job, block) * (row[i] - mean)
    mean += total / count
    for block in range(blocks):
        row = partial + block * 2 * job.channels
        for i in range(size):
            distance = row[i] - mean
            squares += row[job.channels + i] + pixels_of(job, block) * distance * distance
    for i in range(size):
        means[i], variances[i] = mean, squares / count
