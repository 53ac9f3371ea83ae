"""Images to 8-bit codes, as they come to a quantized convolution.

A window adds up several pixels in integers, so those must share a scale: there is one for each image. The codes span
the image's own range, which after a ReLU gives twice the precision of a range around zero.
"""

from libc.math cimport ceil

from tinytensor._kernels.elements cimport bits_float, divide_up, float_bits
from tinytensor._kernels.gemm.blocks cimport even_part
from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.nn.windows cimport read_planes
from tinytensor._kernels.simd.intrinsics cimport mul_add


cdef enum:
    PART = 8192  # elements
    BLOCK_CHANNELS = 64
    BLOCK_PIXELS = 448
    WORDS_STEP = 4 * BLOCK_PIXELS + 64
    STEPS = 253  # of a grid. One more is spare, so that zero can be on it


cdef inline Py_ssize_t parts_of_image(const Coding* job) noexcept nogil:
    return divide_up(job.channels * job.pixels, PART)


cdef void plan_measuring(const Coding* job, Tasks* tasks) noexcept nogil:
    tasks.run, tasks.job, tasks.count, tasks.scratch_bytes = measure_parts, job, job.batch * parts_of_image(job), 0
    tasks.cost = 3.0 * job.batch * job.channels * job.pixels


cdef void measure_parts(const void* context, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Coding* job = <const Coding*>context
    cdef Py_ssize_t task, first, size = job.channels * job.pixels, parts = parts_of_image(job)
    for task in range(begin, end):
        first = task % parts * PART
        job.extremes[task] = extremes_of(job.source + task // parts * size + first, min(<Py_ssize_t>PART, size - first))


cdef Extremes extremes_of(const float* values, Py_ssize_t count) noexcept nogil:
    cdef int32_t highest = 0
    cdef uint32_t lowest = 0
    cdef Py_ssize_t i
    for i in range(count):
        highest, lowest = max(highest, <int32_t>float_bits(values[i])), max(lowest, float_bits(values[i]))
    return Extremes(highest, lowest)


cdef bint choose_grids(const Coding* job) noexcept nogil:
    cdef Py_ssize_t image, parts = parts_of_image(job)
    for image in range(job.batch):
        if not choose_grid(job.grids + image, job.extremes + image * parts, parts):
            return False
    return True


cdef bint choose_grid(Grid* grid, const Extremes* parts, Py_ssize_t count) noexcept nogil:
    cdef int32_t highest = 0
    cdef uint32_t lowest = float_bits(-0.0)
    cdef Py_ssize_t i
    for i in range(count):
        highest, lowest = max(highest, parts[i].highest), max(lowest, parts[i].lowest)
    cdef double below = -bits_float(lowest), scale = (below + bits_float(highest)) / STEPS
    grid[0] = Grid(<float>scale, <int>ceil(below / scale) - 127) if 1e-25 < scale < 1e25 else Grid(0, 0)
    return scale == 0 or grid.scale > 0


cdef bint code_run(char* codes, const float* values, Py_ssize_t count, int zero_code, Grid* grid) noexcept nogil:
    cdef Extremes extremes = extremes_of(values, count)
    cdef bint has_codes = choose_grid(grid, &extremes, 1)
    code_values(codes, values, count, rounding_to(grid[0], zero_code))
    return has_codes


cdef void plan_coding(const Coding* job, Tasks* tasks) noexcept nogil:
    tasks.job, tasks.cost = job, 5.0 * job.batch * job.channels * job.pixels
    if job.channels_last:
        tasks.run, tasks.count, tasks.scratch_bytes = code_parts, job.batch * parts_of_image(job), 0
    else:
        tasks.run, tasks.scratch_bytes = code_planes, BLOCK_CHANNELS // 4 * WORDS_STEP
        tasks.count = job.batch * divide_up(job.channels, BLOCK_CHANNELS) * divide_up(job.pixels, block_pixels(job))


ctypedef struct Rounding:
    float factor
    float shift


cdef inline Rounding rounding_to(Grid grid, int zero_code) noexcept nogil:
    """Floats of the shift's size are whole numbers, so adding it rounds, and leaves the code in the lowest byte."""
    return Rounding(1 / grid.scale if grid.scale else 0, (3 << 22) + grid.zero + zero_code)


cdef inline uint32_t code_of(float value, Rounding rounding) noexcept nogil:
    return float_bits(mul_add(value, rounding.factor, rounding.shift)) & 0xFFU


cdef void code_parts(const void* context, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Coding* job = <const Coding*>context
    cdef Py_ssize_t task, image, first, size = job.channels * job.pixels, parts = parts_of_image(job)
    for task in range(begin, end):
        image, first = task // parts, task % parts * PART
        code_values(job.target + image * size + first, job.source + image * size + first,
                    min(<Py_ssize_t>PART, size - first), rounding_to(job.grids[image], job.zero_code))


cdef void code_values(char* codes, const float* values, Py_ssize_t count, Rounding rounding) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        codes[i] = <char>code_of(values[i], rounding)


cdef inline Py_ssize_t block_pixels(const Coding* job) noexcept nogil:
    return even_part(job.pixels, BLOCK_PIXELS, 16)


cdef void code_planes(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    """The codes of four channels make a word, and the words are then transposed."""
    cdef const Coding* job = <const Coding*>context
    cdef Py_ssize_t task, image, channel, pixel, quads, count, i, length = block_pixels(job)
    cdef Py_ssize_t across = divide_up(job.pixels, length), down = divide_up(job.channels, BLOCK_CHANNELS)
    cdef const float* plane
    cdef Rounding rounding
    for task in range(begin, end):
        image, channel, pixel = task // across // down, task // across % down * BLOCK_CHANNELS, task % across * length
        quads, count = min(<Py_ssize_t>BLOCK_CHANNELS, job.channels - channel) // 4, min(length, job.pixels - pixel)
        plane = job.source + (image * job.channels + channel) * job.pixels + pixel
        rounding = rounding_to(job.grids[image], job.zero_code)
        for i in range(quads):
            code_four(<uint32_t*>(scratch + i * WORDS_STEP), plane + 4 * i * job.pixels, job.pixels, count, rounding)
        read_planes(Matrix(job.target + (image * job.pixels + pixel) * job.channels + channel, job.channels, 4),
                    Matrix(scratch, 4, WORDS_STEP), count, quads)


cdef inline void code_four(uint32_t* words, const float* plane, Py_ssize_t step, Py_ssize_t count,
                           Rounding rounding) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        words[i] = (code_of(plane[i], rounding) | code_of(plane[step + i], rounding) << 8
                    | code_of(plane[2 * step + i], rounding) << 16 | code_of(plane[3 * step + i], rounding) << 24)
