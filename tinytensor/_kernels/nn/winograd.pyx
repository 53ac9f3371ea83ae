"""3x3 convolutions by Winograd's F(2x2, 3x3), which takes 16 multiplications for each 36 of the plain sum.

A tile of 4x4 inputs and a filter are each transformed to 16 points. At each point the channels are added up by a
product, and the 16 sums transform back to 2x2 outputs. The transforms only add and halve, and no output involves an
input from outside its own window, so the error is as small as the plain sum's. Larger tiles have neither property.

Transformed filters would take 16/9 of the memory, so they are made a block at a time, and stay in the second cache.
"""

from libc.string cimport memset

from tinytensor._kernels.elements cimport FLOAT32, divide_up, item_size
from tinytensor._kernels.gemm.blocks cimport copy_matrix, even_part
from tinytensor._kernels.gemm.microkernels cimport Matrix, part_of
from tinytensor._kernels.nn.convolution cimport finish_pixels
from tinytensor._kernels.nn.windows cimport Slide, Windows, fetch_planes
from tinytensor._kernels.packed.layout cimport PANEL_COLUMNS, panel_of
from tinytensor._kernels.packed.microkernels cimport TILE_COLUMNS, Epilogue, Rows, Strip, multiply_strip
from tinytensor._kernels.parallel.pool cimport interrupted
from tinytensor._kernels.parallel.system cimport atomic_store
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, VECTOR_BYTES, prefetch
from tinytensor._kernels.simd.vectors cimport any_nan, filled, floats, read, read_some, times_plus, write


cdef enum:
    TAPS = 9
    POINTS = 16
    BLOCK_TILES = 60
    BLOCK_INPUTS = 64
    BLOCK_OUTPUTS = 64
    PANELS = BLOCK_OUTPUTS // PANEL_COLUMNS
    INPUTS_BYTES = 4 * BLOCK_INPUTS  # of one tile at one point
    OUTPUTS_BYTES = 4 * BLOCK_OUTPUTS
    LINE_BYTES = 4 * PANEL_COLUMNS  # of a panel, for one input
    PANEL_BYTES = BLOCK_INPUTS * LINE_BYTES
    AHEAD = 3 * CACHE_LINE  # the CPU does not foresee 16 streams of stores
    # From one point to the next. The extra line keeps the 16 from competing for one set of the cache.
    FILTERS_STEP = PANELS * PANEL_BYTES + CACHE_LINE
    INPUTS_STEP = BLOCK_TILES * INPUTS_BYTES + CACHE_LINE
    SUMS_STEP = BLOCK_TILES * OUTPUTS_BYTES + CACHE_LINE

# A thread's scratch memory.
ctypedef struct Scratch:
    Py_ssize_t held_tiles  # 1 + the block whose inputs are transformed, or 0 at the start
    Py_ssize_t held_filters  # 1 + the number of the block of filters that is
    char unused[CACHE_LINE - 16]
    char zeros[INPUTS_BYTES]
    char lines[TAPS * PANEL_BYTES]  # one panel of the weights
    char filters[POINTS * FILTERS_STEP]
    char sums[POINTS * SUMS_STEP]
    char pixels[4 * BLOCK_TILES * OUTPUTS_BYTES]  # two rows of outputs
    # The inputs follow: POINTS * INPUTS_STEP for each block of channels.

# Some of the tiles, input channels and output channels.
ctypedef struct Span:
    Py_ssize_t first
    Py_ssize_t count

ctypedef struct Corner:
    Py_ssize_t image
    Py_ssize_t row
    Py_ssize_t column


cdef void plan_winograd(Winograd* job, Tasks* tasks) noexcept nogil:
    cdef const Convolution* convolution = &job.convolution
    cdef Py_ssize_t tiles = count_tiles(convolution)
    job.block_tiles = even_part(tiles, BLOCK_TILES, 2)
    tasks.run, tasks.job = run_blocks, job
    tasks.count = divide_up(tiles, job.block_tiles) * divide_up(convolution.outputs, BLOCK_OUTPUTS)
    tasks.cost = <double>(tiles + 8) * POINTS * convolution.inputs * (convolution.outputs + 64) * 4 / VECTOR_BYTES
    tasks.scratch_bytes = sizeof(Scratch) + divide_up(convolution.inputs, BLOCK_INPUTS) * POINTS * INPUTS_STEP
    job.overflowed = False


cdef inline Span span_of(Py_ssize_t block, Py_ssize_t size, Py_ssize_t whole) noexcept nogil:
    return Span(block * size, min(size, whole - block * size))


cdef inline Corner corner_of(const Windows* windows, Py_ssize_t tile) noexcept nogil:
    """Its first output."""
    cdef Py_ssize_t across = (windows.dims[2].outputs + 1) // 2, down = (windows.dims[1].outputs + 1) // 2
    return Corner(tile // across // down, tile // across % down * 2, tile % across * 2)


cdef void run_blocks(const void* context, Py_ssize_t begin, Py_ssize_t end, char* memory) noexcept nogil:
    cdef Winograd* job = <Winograd*>context
    cdef const Convolution* convolution = &job.convolution
    cdef Scratch* scratch = <Scratch*>memory
    cdef Py_ssize_t task, i, number, across = divide_up(convolution.outputs, BLOCK_OUTPUTS)
    cdef Py_ssize_t deep = divide_up(convolution.inputs, BLOCK_INPUTS)
    cdef Span tiles, inputs, outputs
    cdef char* transformed
    if scratch.held_tiles == 0:
        scratch.held_filters = 0
        memset(scratch.zeros, 0, INPUTS_BYTES)
    for task in range(begin, end):
        tiles = span_of(task // across, job.block_tiles, count_tiles(convolution))
        outputs = span_of(task % across, BLOCK_OUTPUTS, convolution.outputs)
        for i in range(deep):
            inputs, number = span_of(i, BLOCK_INPUTS, convolution.inputs), task % across * deep + i
            transformed = memory + sizeof(Scratch) + i * POINTS * INPUTS_STEP
            if scratch.held_tiles != 1 + task // across:
                transform_inputs(transformed, &convolution.windows, tiles, inputs, scratch.zeros)
            if scratch.held_filters != 1 + number:
                scratch.held_filters = 1 + number
                transform_filters(scratch, job, inputs, outputs)
            multiply_points(scratch, transformed, job, tiles.count, inputs, outputs)
            if i % 64 == 63 and interrupted():
                return
        scratch.held_tiles = 1 + task // across
        if not write_outputs(scratch, convolution, tiles, outputs):
            atomic_store(&job.overflowed, True)


# Inputs

cdef void transform_inputs(char* target, const Windows* windows, Span tiles, Span inputs,
                           const char* zeros) noexcept nogil:
    cdef const Slide* down = &windows.dims[1]
    cdef const Slide* across = &windows.dims[2]
    cdef const char* pixels[POINTS]
    cdef const char* image
    cdef Py_ssize_t tile, i, y, x, at, nbytes = 4 * inputs.count
    cdef Corner corner
    for tile in range(tiles.count):
        corner = corner_of(windows, tiles.first + tile)
        image = part_of(windows.source, corner.image, inputs.first).data
        for i in range(POINTS):
            y, x = corner.row + i // 4 - down.padding, corner.column + i % 4 - across.padding
            pixels[i] = zeros
            if 0 <= y < down.size and 0 <= x < across.size:
                pixels[i] = image + y * down.source_step + x * across.source_step
        at = 0
        while at < nbytes:
            transform_tile(target + tile * INPUTS_BYTES + at, pixels, at, nbytes - at)
            at += VECTOR_BYTES


cdef inline void transform_tile(char* target, const char** pixels, Py_ssize_t at, Py_ssize_t nbytes) noexcept nogil:
    cdef floats values[POINTS]
    cdef int i
    for i in range(POINTS):
        read_some(&values[i], pixels[i] + at, nbytes)
    for i in range(4):
        transform_four(&values[4 * i], 1)
    for i in range(4):
        transform_four(&values[i], 4)
    for i in range(POINTS):
        write(target + i * INPUTS_STEP, &values[i])
        prefetch(target + i * INPUTS_STEP + AHEAD)


cdef inline void transform_four(floats* values, int step) noexcept nogil:
    cdef floats a = values[0], b = values[step], c = values[2 * step], d = values[3 * step]
    values[0], values[step], values[2 * step], values[3 * step] = a - c, b + c, c - b, b - d


# Filters

cdef void transform_filters(Scratch* scratch, const Winograd* job, Span inputs, Span outputs) noexcept nogil:
    cdef const char* taps[TAPS]
    cdef Py_ssize_t panel, done, count, step
    cdef Span columns
    for panel in range(divide_up(outputs.count, PANEL_COLUMNS)):
        columns = span_of(panel, PANEL_COLUMNS, outputs.count)
        columns.first += outputs.first
        done = 0
        while done < inputs.count:
            if job.packed:
                count, step = find_packed_lines(taps, job, inputs.first + done, columns.first), LINE_BYTES
            else:
                count, step = inputs.count, copy_lines(taps, scratch.lines, job, inputs, columns)
            count = min(count, inputs.count - done)
            transform_lines(scratch.filters + panel * PANEL_BYTES + done * LINE_BYTES, taps, step, count)
            done += count


cdef inline const char* packed_line(const Packed* packed, Py_ssize_t k, Py_ssize_t output) noexcept nogil:
    return panel_of(packed, k // packed.section_depth, output) + k % packed.section_depth * LINE_BYTES


cdef inline Py_ssize_t find_packed_lines(const char** taps, const Winograd* job, Py_ssize_t input,
                                         Py_ssize_t output) noexcept nogil:
    """Where each tap has its line for this input. Returns for how many inputs all nine stay in their sections."""
    cdef Py_ssize_t tap, k, depth = job.packed.section_depth, count = depth
    for tap in range(TAPS):
        k = tap * job.convolution.inputs + input
        taps[tap] = packed_line(job.packed, k, output)
        count = min(count, depth - k % depth)
    return count


cdef inline Py_ssize_t copy_lines(const char** taps, char* lines, const Winograd* job, Span inputs,
                                  Span outputs) noexcept nogil:
    """Transpose plain weights into such lines. Returns the step from one input to the next."""
    cdef const Convolution* convolution = &job.convolution
    cdef int typenum = convolution.windows.typenum
    cdef Py_ssize_t tap, width = item_size(typenum)
    cdef Matrix weights = Matrix(convolution.weights, width, TAPS * convolution.inputs * width)
    if outputs.count < PANEL_COLUMNS:
        memset(lines, 0, TAPS * PANEL_BYTES)
    if job.weights_channels_last:
        for tap in range(TAPS):
            taps[tap] = lines + tap * PANEL_BYTES
            copy_matrix(Matrix(<char*>taps[tap], LINE_BYTES, 4), FLOAT32,
                        part_of(weights, tap * convolution.inputs + inputs.first, outputs.first), typenum, inputs.count,
                        outputs.count)
        return LINE_BYTES
    for tap in range(TAPS):
        taps[tap] = lines + tap * LINE_BYTES
    copy_matrix(Matrix(lines, LINE_BYTES, 4), FLOAT32, part_of(weights, TAPS * inputs.first, outputs.first), typenum,
                TAPS * inputs.count, outputs.count)
    return TAPS * LINE_BYTES


cdef void transform_lines(char* target, const char** taps, Py_ssize_t step, Py_ssize_t count) noexcept nogil:
    cdef floats values[TAPS]
    cdef floats rows[12]
    cdef floats points[POINTS]
    cdef Py_ssize_t line, part, i
    for line in range(count):
        for part in range(LINE_BYTES // VECTOR_BYTES):
            for i in range(TAPS):
                read(&values[i], taps[i] + line * step + part * VECTOR_BYTES)
            for i in range(3):
                transform_three(&rows[i], 3, &values[i], 3)
            for i in range(4):
                transform_three(&points[4 * i], 1, &rows[3 * i], 1)
            for i in range(POINTS):
                write(target + i * FILTERS_STEP + line * LINE_BYTES + part * VECTOR_BYTES, &points[i])
                prefetch(target + i * FILTERS_STEP + line * LINE_BYTES + AHEAD)


cdef inline void transform_three(floats* target, int target_step, const floats* taps, int step) noexcept nogil:
    cdef floats half = filled(taps, 0.5), ends = (taps[0] + taps[2 * step]) * half
    target[0], target[3 * target_step] = taps[0], taps[2 * step]
    target[target_step] = times_plus(taps[step], half, ends)
    target[2 * target_step] = times_plus(taps[step], -half, ends)


# Products

cdef void multiply_points(Scratch* scratch, char* transformed, const Winograd* job, Py_ssize_t tiles, Span inputs,
                          Span outputs) noexcept nogil:
    cdef Py_ssize_t point, block
    cdef Span columns
    cdef Strip strip
    strip.scales, strip.panel_bytes, strip.rows, strip.depth = NULL, PANEL_BYTES, tiles, inputs.count
    strip.epilogue = Epilogue(NULL, NULL, Rows(NULL, 0), NULL)
    for point in range(POINTS):
        strip.left = Rows(transformed + point * INPUTS_STEP, INPUTS_BYTES)
        for block in range(divide_up(outputs.count, TILE_COLUMNS)):
            columns = span_of(block, TILE_COLUMNS, outputs.count)
            strip.columns = columns.count
            strip.panels = scratch.filters + point * FILTERS_STEP + columns.first // PANEL_COLUMNS * PANEL_BYTES
            strip.target = Rows(&scratch.sums[point * SUMS_STEP + 4 * columns.first], OUTPUTS_BYTES)
            if inputs.first:
                strip.epilogue.addend = strip.target
            look_ahead(&strip, job, inputs.first, outputs.first, point, columns.first // PANEL_COLUMNS)
            multiply_strip(&strip, FLOAT32)


cdef inline void look_ahead(Strip* strip, const Winograd* job, Py_ssize_t input, Py_ssize_t output, Py_ssize_t point,
                            Py_ssize_t panel) noexcept nogil:
    """Have a strip fetch its share of the weights that will be transformed next."""
    cdef const Convolution* convolution = &job.convolution
    cdef Py_ssize_t k, filter_bytes = TAPS * item_size(convolution.windows.typenum)
    input += BLOCK_INPUTS
    if input >= convolution.inputs:
        input, output = 0, output + BLOCK_OUTPUTS
    strip.ahead, strip.ahead_bytes, strip.ahead_pitch = strip.panels, 0, 0
    if output >= convolution.outputs:
        return
    if job.packed and point < TAPS:  # one tap of each panel
        k = point * convolution.inputs + input
        strip.ahead = packed_line(job.packed, k, output + panel * PANEL_COLUMNS)
        strip.ahead_bytes, strip.ahead_pitch = PANEL_BYTES, job.packed.panel_bytes
    elif not (job.packed or job.weights_channels_last):  # a run of a few rows
        strip.ahead_bytes, strip.ahead_pitch = BLOCK_INPUTS * filter_bytes, convolution.inputs * filter_bytes
        strip.ahead = convolution.weights + (output + point * PANELS + panel) * strip.ahead_pitch + input * filter_bytes


# Outputs

cdef bint write_outputs(Scratch* scratch, const Convolution* job, Span tiles, Span outputs) noexcept nogil:
    """The tiles of one row of an image at a time. Returns whether all were finite."""
    cdef const Windows* windows = &job.windows
    cdef const Slide* down = &windows.dims[1]
    cdef const Slide* across = &windows.dims[2]
    cdef Py_ssize_t tile, count, pixels, at, y, done = 0, nbytes = 4 * outputs.count
    cdef floats bias, flaws = filled(<floats*>NULL, 0)
    cdef Matrix target
    cdef Rows row
    cdef Corner corner
    while done < tiles.count:
        corner = corner_of(windows, tiles.first + done)
        count = min(tiles.count - done, (across.outputs - corner.column + 1) // 2)
        target = Matrix(part_of(windows.target, corner.image, outputs.first).data, across.target_step,
                        windows.target.column_step)
        target.data += corner.row * down.target_step + corner.column * across.target_step
        if target.column_step > target.row_step:
            for y in range(2):
                fetch_planes(target.data + y * down.target_step, target.column_step, outputs.count,
                             2 * count * target.row_step)
        at = 0
        while at < nbytes:
            bias = filled(&flaws, 0)
            if job.biases:
                read_some(&bias, job.biases + 4 * outputs.first + at, nbytes - at)
            for tile in range(count):
                transform_sums(scratch.pixels + 2 * tile * OUTPUTS_BYTES + at,
                               scratch.sums + (done + tile) * OUTPUTS_BYTES + at, nbytes - at, bias, &flaws)
            at += VECTOR_BYTES
        pixels = min(2 * count, across.outputs - corner.column)
        for y in range(min(2, down.outputs - corner.row)):
            row = Rows(&scratch.pixels[y * 2 * BLOCK_TILES * OUTPUTS_BYTES], OUTPUTS_BYTES)
            if job.finish:
                finish_pixels(job, target.data, row, pixels, outputs.count)
            else:
                copy_matrix(target, windows.typenum, Matrix(row.data, row.step, 4), FLOAT32, pixels, outputs.count)
            target.data += down.target_step
        done += count
    return not any_nan(&flaws)


cdef inline void transform_sums(char* pixels, const char* sums, Py_ssize_t nbytes, floats bias,
                                floats* flaws) noexcept nogil:
    """`flaws` stays 0, or becomes NaN with any result that is not finite."""
    cdef floats points[POINTS]
    cdef floats rows[8]
    cdef floats left, right
    cdef int i
    for i in range(POINTS):
        read_some(&points[i], sums + i * SUMS_STEP, nbytes)
    for i in range(4):
        rows[i] = points[i] + points[4 + i] + points[8 + i]
        rows[4 + i] = points[4 + i] - points[8 + i] - points[12 + i]
    for i in range(2):
        left = rows[4 * i] + rows[4 * i + 1] + rows[4 * i + 2] + bias
        right = rows[4 * i + 1] - rows[4 * i + 2] - rows[4 * i + 3] + bias
        flaws[0] = times_plus(left + right, filled(flaws, 0), flaws[0])
        write(pixels + i * 2 * BLOCK_TILES * OUTPUTS_BYTES, &left)
        write(pixels + (i * 2 * BLOCK_TILES + 1) * OUTPUTS_BYTES, &right)
