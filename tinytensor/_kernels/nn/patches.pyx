"""Convolution with packed filters, as a product: a matrix with a row for each output pixel, times the filters.

A row is the patch of the input under one window. Vectors run along the output channels, so a channels-last result is
written in place, and a block of a row-major one is transposed while it is in the cache.
"""

from libc.string cimport memset

from tinytensor._kernels.copy.runs cimport copy_run
from tinytensor._kernels.elements cimport FLOAT32, divide_up, item_size
from tinytensor._kernels.gemm.blocks cimport copy_matrix, even_part, staggered
from tinytensor._kernels.gemm.microkernels cimport Matrix, part_of
from tinytensor._kernels.nn.convolution cimport activate_pixels
from tinytensor._kernels.nn.image_codes cimport code_run
from tinytensor._kernels.nn.windows cimport (
    Pixel, Slide, count_pixels, find_pixel, first_tap_of_row, read_planes, tap_step, volume_outputs, write_planes,
)
from tinytensor._kernels.packed.layout cimport PANEL_COLUMNS, Header, is_quantized, padded_depth, panel_of, wide_type
from tinytensor._kernels.packed.microkernels cimport Epilogue, Rows, zero_code
from tinytensor._kernels.packed.product cimport BLOCK_COLUMNS, WIDENED_BYTES, Product, multiply_columns
from tinytensor._kernels.parallel.pool cimport thread_count
from tinytensor._kernels.parallel.system cimport atomic_store
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, VECTOR_BYTES


cdef enum:
    CACHED_BYTES = 8192 * VECTOR_BYTES  # of patches; CPUs with narrower vectors have smaller caches
    LARGEST_BYTES = 2 << 20
    MOST_PIXELS = 102
    LEAST_PIXELS = 54  # that repay reading the filters
    MOST_OUTPUTS = 2 * BLOCK_COLUMNS
    SUMS_STEP = 4 * MOST_OUTPUTS + CACHE_LINE

# A thread's scratch memory.
ctypedef struct Scratch:
    Py_ssize_t held  # 1 + the number of the block of pixels whose patches follow, or 0 at the start
    Grid grid  # of those, if they are codes
    char unused[CACHE_LINE - 16]
    float scales[128]  # for each pixel
    float biases[MOST_OUTPUTS]
    char sums[MOST_PIXELS * SUMS_STEP]
    char widened[WIDENED_BYTES]

# Some pixels of one image, and some of their output channels.
ctypedef struct Block:
    Py_ssize_t image
    Py_ssize_t pixel
    Py_ssize_t pixels
    Py_ssize_t output
    Py_ssize_t outputs


cdef inline Py_ssize_t patch_bytes(const Patches* job) noexcept nogil:
    return padded_depth(job.filters) * item_size(wide_type(job.filters.typenum))


cdef void plan_patches(Patches* job, Tasks* tasks) noexcept nogil:
    cdef Convolution* convolution = &job.convolution
    cdef const Windows* windows = &convolution.windows
    cdef Py_ssize_t step = staggered(patch_bytes(job)), threads = thread_count()
    cdef Py_ssize_t pixels = min(max(CACHED_BYTES // step, <Py_ssize_t>LEAST_PIXELS), <Py_ssize_t>MOST_PIXELS)
    if job.codes_blocks:  # the blocks then show in the result, so they are alike on every CPU
        pixels = MOST_PIXELS
    job.block_pixels = even_part(volume_outputs(windows), min(pixels, LARGEST_BYTES // step + 1), 2)
    convolution.block_outputs = BLOCK_COLUMNS
    if job.filters.sections > 1 and convolution.outputs >= 4 * MOST_OUTPUTS:  # a section of the patches serves more
        convolution.block_outputs = MOST_OUTPUTS
    tasks.run, tasks.job, tasks.scratch_bytes = run_blocks, job, sizeof(Scratch) + job.block_pixels * step
    job.run = divide_up(convolution.outputs, convolution.block_outputs)
    tasks.count = windows.batch * divide_up(volume_outputs(windows), job.block_pixels) * job.run
    if 2 * job.block_pixels < LEAST_PIXELS:  # small images take turns with one block of the filters
        job.run = 1
    elif windows.target.column_step > 4 and convolution.outputs > job.filters.depth and job.run % threads == 0:
        job.run //= threads  # a thread has planes of its own, as it will in the next operation
    tasks.cost = (count_pixels(windows) + 32.0 * windows.batch) * convolution.outputs * (4 + step / VECTOR_BYTES)


cdef void run_blocks(const void* context, Py_ssize_t begin, Py_ssize_t end, char* memory) noexcept nogil:
    cdef Patches* job = <Patches*>context
    cdef const Convolution* convolution = &job.convolution
    cdef const Windows* windows = &convolution.windows
    cdef Scratch* scratch = <Scratch*>memory
    cdef Py_ssize_t task, number, part, down = divide_up(volume_outputs(windows), job.block_pixels)
    cdef Py_ssize_t width = item_size(wide_type(job.filters.typenum))
    cdef bint in_place = is_pointwise(windows) and (windows.source.column_step == width or convolution.inputs == 1)
    cdef Rows patches = Rows(memory + sizeof(Scratch), staggered(patch_bytes(job)))
    cdef const float* source
    cdef Block block
    for task in range(begin, end):
        number = task // job.run % (windows.batch * down)
        part = task // job.run // (windows.batch * down) * job.run + task % job.run
        block.image, block.pixel = number // down, number % down * job.block_pixels
        block.pixels = min(job.block_pixels, volume_outputs(windows) - block.pixel)
        block.output = part * convolution.block_outputs
        block.outputs = min(convolution.block_outputs, convolution.outputs - block.output)
        if job.grids:
            scratch.grid = job.grids[block.image]
        if job.codes_blocks:
            patches.step = convolution.inputs
            source = <const float*>part_of(windows.source, block.image, 0).data + block.pixel * convolution.inputs
            if scratch.held != 1 + number:
                if not code_run(patches.data, source, block.pixels * convolution.inputs, zero_code(job.filters),
                                &scratch.grid):
                    atomic_store(&job.has_no_codes, True)
                scratch.held = 1 + number
        elif in_place:
            patches.step = convolution.inputs * width
            patches.data = part_of(windows.source, block.image, 0).data + block.pixel * patches.step
        elif scratch.held != 1 + number:
            scratch.held = 1 + number
            gather_patches(patches, job, &block)
        multiply_block(job, &block, patches, scratch)


cdef void gather_patches(Rows patches, const Patches* job, const Block* block) noexcept nogil:
    cdef const Convolution* convolution = &job.convolution
    cdef const Windows* windows = &convolution.windows
    cdef Py_ssize_t count, done = 0, nbytes = convolution.inputs * item_size(wide_type(job.filters.typenum))
    cdef int padding = job.grids[block.image].zero + zero_code(job.filters) if job.grids else 0
    cdef Pixel pixel
    find_pixel(windows, &pixel, block.image * volume_outputs(windows) + block.pixel)
    if is_pointwise(windows):  # and row-major
        read_planes(Matrix(patches.data, patches.step, 4), Matrix(<char*>pixel.source, 4, windows.source.column_step),
                    block.pixels, convolution.inputs)
        return
    while done < block.pixels:
        count = min(pixels_alike(&windows.dims[2], &pixel), block.pixels - done)
        if pixel.taps[0].count * pixel.taps[1].count * pixel.taps[2].count < windows.taps:
            memset(patches.data, padding, count * patches.step)
        copy_patches(patches, windows, &pixel, count, nbytes)
        find_pixel(windows, &pixel, pixel.number + count)
        done, patches.data = done + count, patches.data + count * patches.step


cdef inline Py_ssize_t pixels_alike(const Slide* across, const Pixel* pixel) noexcept nogil:
    """How many of its row, from this one on, have the same taps inside the input."""
    if pixel.taps[2].count < across.kernel:
        return 1
    cdef Py_ssize_t last_start = across.size + across.padding - (across.kernel - 1) * across.dilation - 1
    return min(last_start // across.stride + 1, across.outputs) - pixel.column


cdef inline void copy_patches(Rows patches, const Windows* windows, const Pixel* pixel, Py_ssize_t count,
                              Py_ssize_t nbytes) noexcept nogil:
    """A pixel has so many bytes. Without dilation, the taps of a row are one run."""
    cdef const Slide* dims = &windows.dims[0]
    cdef Py_ssize_t z, y, x, i, runs = pixel.taps[2].count, run_bytes = nbytes
    cdef Py_ssize_t source_step = dims[2].stride * dims[2].source_step
    cdef const char* source
    cdef char* target
    if dims[2].dilation == 1 and runs:
        runs, run_bytes = 1, runs * nbytes
    for z in range(pixel.taps[0].count):
        for y in range(pixel.taps[1].count):
            for x in range(runs):
                target = patches.data + (first_tap_of_row(windows, pixel, z, y) + x) * nbytes
                source = pixel.source + z * tap_step(&dims[0]) + y * tap_step(&dims[1]) + x * tap_step(&dims[2])
                for i in range(count):
                    copy_run(target + i * patches.step, source + i * source_step, run_bytes)


cdef inline void multiply_block(const Patches* job, const Block* block, Rows patches, Scratch* scratch) noexcept nogil:
    cdef const Convolution* convolution = &job.convolution
    cdef const Windows* windows = &convolution.windows
    cdef Py_ssize_t i, width = item_size(windows.typenum)
    cdef bint channels_last = windows.target.column_step <= width  # with one channel, the formats are alike
    cdef bint in_place = channels_last and windows.typenum == FLOAT32
    cdef Matrix target = Matrix(part_of(windows.target, block.image, 0).data,
                                convolution.outputs * width if channels_last else width, windows.target.column_step)
    cdef Packed filters = columns_from(job.filters, block.output)
    cdef Product product
    cdef Matrix sums = Matrix(&scratch.sums[0], SUMS_STEP, 4)
    target = part_of(target, block.pixel, block.output)
    if in_place:
        sums = target
    product.weights, product.left, product.rows, product.scales = &filters, patches, block.pixels, scratch.scales
    product.target, product.ahead = Rows(sums.data, sums.row_step), next_pixels(job, block)
    product.epilogue = epilogue_at(convolution, target, block.output)
    if is_quantized(filters.typenum):
        for i in range(block.pixels):
            scratch.scales[i] = scratch.grid.scale
        offset_biases(scratch.biases, &product.epilogue, &filters, block.outputs, scratch.grid)
        product.epilogue.bias = scratch.biases
    multiply_columns(&product, 0, block.outputs, scratch.widened)
    if not channels_last:
        write_planes(target, windows.typenum, sums, block.pixels, block.outputs)
    elif not in_place:
        copy_matrix(target, windows.typenum, sums, FLOAT32, block.pixels, block.outputs)
    elif convolution.finish:
        activate_pixels(convolution, target.data, block.pixels, block.outputs)


cdef inline Rows next_pixels(const Patches* job, const Block* block) noexcept nogil:
    """A task's share of the next block's input, if that is read in place and the filters stay in the cache."""
    cdef const Convolution* convolution = &job.convolution
    cdef const Windows* windows = &convolution.windows
    cdef Py_ssize_t pixel_bytes = 4 * convolution.inputs, panels = divide_up(convolution.outputs, PANEL_COLUMNS)
    if (job.grids or not is_pointwise(windows) or windows.source.column_step != 4
            or job.filters.sections * job.filters.section_bytes > CACHED_BYTES // 2):
        return Rows(NULL, 0)
    cdef Py_ssize_t share = divide_up(block.pixels * pixel_bytes, panels)
    return Rows(part_of(windows.source, block.image, 0).data + (block.pixel + block.pixels) * pixel_bytes
                + block.output // PANEL_COLUMNS * share, share)


cdef inline Epilogue epilogue_at(const Convolution* job, Matrix corner, Py_ssize_t output) noexcept nogil:
    cdef Epilogue epilogue = Epilogue(NULL, NULL, Rows(NULL, 0), NULL)
    if job.biases:
        epilogue.bias = <const float*>job.biases + output
    if not job.finish:
        return epilogue
    epilogue.bounds = job.finish.bounds
    if job.finish.factors:
        epilogue.factors, epilogue.bias = job.finish.factors + output, job.finish.shifts + output
    if job.finish.addend:
        epilogue.addend = Rows(<char*>job.finish.addend + (corner.data - job.windows.target.data), corner.row_step)
    return epilogue


cdef inline Packed columns_from(const Packed* whole, Py_ssize_t column) noexcept nogil:
    cdef Packed part = whole[0]
    part.data, part.columns = panel_of(whole, 0, column), whole.columns - column
    return part


cdef inline void offset_biases(float* target, const Epilogue* epilogue, const Packed* filters, Py_ssize_t count,
                               Grid grid) noexcept nogil:
    """The product takes the code 0 for zero, so what the grid's own zero adds to each sum is taken off again."""
    cdef float offsets[PANEL_COLUMNS]
    cdef const Header* header
    cdef Py_ssize_t panel, section, i
    for panel in range(divide_up(count, PANEL_COLUMNS)):
        memset(offsets, 0, sizeof(offsets))
        for section in range(filters.sections):
            header = <const Header*>panel_of(filters, section, panel * PANEL_COLUMNS)
            for i in range(PANEL_COLUMNS):
                offsets[i] -= <float>(header.sums[i] * grid.zero) * header.scales[i] * grid.scale
        for i in range(PANEL_COLUMNS):
            target[panel * PANEL_COLUMNS + i] = offsets[i]
    if epilogue.factors:
        for i in range(count):
            target[i] *= epilogue.factors[i]
    if epilogue.bias:
        for i in range(count):
            target[i] += epilogue.bias[i]
