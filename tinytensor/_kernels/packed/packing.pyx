"""Weights into panels and out of them, from and to their values or their portable form."""

from libc.math cimport isfinite, sqrt
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy, memset

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport FLOAT32, INT8, NO_TYPE, divide_up, item_size
from tinytensor._kernels.gemm.blocks cimport copy_matrix
from tinytensor._kernels.gemm.microkernels cimport part_of
from tinytensor._kernels.packed.layout cimport (
    BLOCK, INT4, LARGEST_STEP, PAIR_BYTES, PANEL_COLUMNS, SMALL_PAIR, Header, depth_of, is_quantized, padded_depth,
    panel_of,
)
from tinytensor._kernels.packed.quantizing cimport ROUNDER, quantize_row, rotate_back
from tinytensor._kernels.parallel.pool cimport interrupted
from tinytensor._kernels.parallel.system cimport atomic_store
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, VECTOR_BYTES, word8
from tinytensor._kernels.simd.vectors cimport clear_below, filled, floats, keep_higher, keep_lower


cdef enum:
    HALF_BLOCK = BLOCK // 2
    LANES = VECTOR_BYTES // 4
    MEASURED_ROWS = 32  # at a time
    MEASURED_INPUTS = 256

# One row of weights in scratch memory, with its padding.
ctypedef struct Row:
    float* values
    int8_t* codes
    uint8_t* nibbles  # these three for 4 bits only
    uint8_t* steps
    int8_t* lowest


cdef inline Py_ssize_t bytes_of_row(const Packed* packed) noexcept nogil:
    return 6 * max(padded_depth(packed), 1) if is_quantized(packed.typenum) else 0


cdef inline Row row_in(char* scratch, const Packed* packed) noexcept nogil:
    cdef Py_ssize_t depth = padded_depth(packed)
    cdef uint8_t* codes = <uint8_t*>scratch + 4 * depth
    cdef uint8_t* steps = codes + depth + depth // 2
    return Row(<float*>scratch, <int8_t*>codes, codes + depth, steps, <int8_t*>steps + depth // BLOCK)


cdef void plan_measuring(Conversion* conversion, Tasks* tasks) noexcept nogil:
    tasks.job, tasks.run, tasks.count = conversion, measure_inputs, divide_up(conversion.packed.depth, MEASURED_INPUTS)
    tasks.scratch_bytes = MEASURED_INPUTS * (8 + 4 * MEASURED_ROWS)
    tasks.cost = 4.0 * conversion.packed.columns * conversion.packed.depth


cdef void measure_inputs(const void* job, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    """The root mean square of each input's weights, in the place of its factor."""
    cdef const Conversion* c = <const Conversion*>job
    cdef double* squares = <double*>scratch
    cdef float* tile = <float*>(squares + MEASURED_INPUTS)
    cdef Py_ssize_t task, first, inputs, row, rows, i, j, outputs = c.packed.columns
    for task in range(begin, end):
        first, row = task * MEASURED_INPUTS, 0
        inputs = min(<Py_ssize_t>MEASURED_INPUTS, c.packed.depth - first)
        memset(squares, 0, inputs * sizeof(double))
        while row < outputs and not interrupted():
            rows = min(<Py_ssize_t>MEASURED_ROWS, outputs - row)
            copy_matrix(Matrix(<char*>tile, 4 * inputs, 4), FLOAT32, part_of(c.values, row, first), c.values_type, rows,
                        inputs)
            for i in range(rows):
                for j in range(inputs):
                    squares[j] += <double>tile[i * inputs + j] * tile[i * inputs + j]
            row += rows
        for j in range(inputs):
            c.packed.factors[first + j] = <float>sqrt(squares[j] / max(outputs, 1))


cdef void choose_factors(Conversion* c) noexcept nogil:
    """Some inputs have much larger weights than others. Both sides lose least if each takes the root of that ratio."""
    cdef float* factors = c.packed.factors
    cdef Py_ssize_t i, depth = c.packed.depth
    cdef double squares = 0
    for i in range(depth):
        squares += <double>factors[i] * factors[i]
    for i in range(depth):
        factors[i] = <float>max(sqrt(factors[i] / sqrt(squares / depth)), 1 / 16.0) if squares else 1
        c.reciprocals[i] = 1 / factors[i]


cdef void plan_packing(Conversion* conversion, Tasks* tasks) noexcept nogil:
    cdef const Packed* packed = conversion.packed
    conversion.failed = conversion.has_large_pair = False
    tasks.job, tasks.run, tasks.count = conversion, pack_panels, divide_up(packed.columns, PANEL_COLUMNS)
    tasks.scratch_bytes = bytes_of_row(packed)
    tasks.cost = 16.0 * packed.columns * packed.depth


cdef void plan_unpacking(Conversion* conversion, Py_ssize_t rows, Tasks* tasks) noexcept nogil:
    tasks.job, tasks.run, tasks.count = conversion, unpack_rows, rows
    tasks.scratch_bytes = bytes_of_row(conversion.packed)
    tasks.cost = 16.0 * rows * conversion.packed.depth


cdef void pack_panels(const void* job, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef Conversion* c = <Conversion*>job
    cdef const Packed* packed = c.packed
    cdef Py_ssize_t panel, section, column, first, columns
    for panel in range(begin, end):
        first = panel * PANEL_COLUMNS
        columns = min(<Py_ssize_t>PANEL_COLUMNS, packed.columns - first)
        if columns < PANEL_COLUMNS:
            for section in range(packed.sections):
                memset(panel_of(packed, section, first), 0, packed.panel_bytes)
        if is_quantized(packed.typenum):
            for column in range(first, first + columns):
                if not pack_row(c, column, row_in(scratch, packed)):
                    atomic_store(&c.failed, True)
        else:
            move_floats(packed, first, columns, part_of(c.values, first, 0), c.values_type, True)


cdef void unpack_rows(const void* job, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Conversion* c = <const Conversion*>job
    cdef Py_ssize_t i, column
    for i in range(begin, end):
        column = c.indices[i] if c.indices else i
        if is_quantized(c.packed.typenum):
            unpack_row(c, column, i, row_in(scratch, c.packed))
        else:
            move_floats(c.packed, column, 1, part_of(c.values, i, 0), c.values_type, False)


cdef void move_floats(const Packed* packed, Py_ssize_t column, Py_ssize_t columns, Matrix values, int typenum,
                      bint packs) noexcept nogil:
    """For some columns of one panel."""
    cdef Py_ssize_t section, depth, width = item_size(packed.typenum)
    cdef Matrix panel
    for section in range(packed.sections):
        panel = Matrix(panel_of(packed, section, column) + column % PANEL_COLUMNS * width, width, PANEL_COLUMNS * width)
        depth = depth_of(packed, section)
        if depth and packs:
            copy_matrix(panel, packed.typenum, values, typenum, columns, depth)
        elif depth:
            copy_matrix(values, typenum, panel, packed.typenum, columns, depth)
        values = part_of(values, 0, depth)


cdef bint pack_row(Conversion* c, Py_ssize_t column, Row row) noexcept nogil:
    """Whether it is valid."""
    cdef const Packed* packed = c.packed
    cdef Py_ssize_t i, section, padded = padded_depth(packed), blocks = padded // BLOCK
    cdef float scale
    cdef bint fits = True
    cdef int32_t total
    cdef Header* header
    if c.values_type == NO_TYPE:
        memset(row.codes, 0, 2 * padded)
        move_portable(c, column, row, True)
        scale = c.portable.scales[column]
    else:
        if packed.depth:
            copy_matrix(Matrix(<char*>row.values, 0, 4), FLOAT32, part_of(c.values, column, 0), c.values_type, 1,
                        packed.depth)
        scale = quantize_row(<uint8_t*>row.codes, padded, row.values, packed.depth, c.reciprocals, 0, c.small_pairs,
                             row.values)
        if packed.typenum == INT4:
            for i in range(divide_up(blocks, LANES)):
                narrow_blocks(row, i * LANES, min(<Py_ssize_t>LANES, blocks - i * LANES))
    if packed.typenum == INT4:
        for i in range(blocks):
            fits &= row.lowest[i] + 15 * row.steps[i] <= 127
        widen_blocks(row, blocks)
    elif not are_small_pairs(row.codes, padded // 2):
        atomic_store(&c.has_large_pair, True)
    for section in range(packed.sections):
        header, total = <Header*>panel_of(packed, section, column), 0
        for i in range(packed.section_depth):
            total += row.codes[section * packed.section_depth + i]
        header.sums[column % PANEL_COLUMNS], header.scales[column % PANEL_COLUMNS] = total, scale
    move_codes(packed, column, row, True)
    return fits and isfinite(scale)


cdef inline bint are_small_pairs(const int8_t* codes, Py_ssize_t pairs) noexcept nogil:
    cdef int total, largest = 0
    cdef Py_ssize_t i
    for i in range(pairs):
        total = codes[2 * i] + codes[2 * i + 1]
        largest = max(largest, total, -total)
    return largest <= SMALL_PAIR


cdef void unpack_row(const Conversion* c, Py_ssize_t column, Py_ssize_t place, Row row) noexcept nogil:
    cdef const Packed* packed = c.packed
    cdef float scale = (<const Header*>panel_of(packed, 0, column)).scales[column % PANEL_COLUMNS]
    cdef Py_ssize_t i, depth = packed.depth
    move_codes(packed, column, row, False)
    if c.values_type == NO_TYPE:
        move_portable(c, place, row, False)
        c.portable.scales[place] = scale
        return
    if packed.typenum == INT4:
        widen_blocks(row, padded_depth(packed) // BLOCK)
    for i in range(depth):
        row.values[i] = row.codes[i]
    if packed.factors:
        rotate_back(row.values, depth)  # which is exact, before the scale
        for i in range(depth):
            row.values[i] = row.values[i] * scale * packed.factors[i]
    else:
        for i in range(depth):
            row.values[i] *= scale
    cast(part_of(c.values, place, 0).data, c.values_type, row.values, FLOAT32, depth)


cdef inline void move(void* home, void* other, Py_ssize_t nbytes, bint homewards) noexcept nogil:
    if nbytes:
        memcpy(home if homewards else other, other if homewards else home, nbytes)


cdef void move_portable(const Conversion* c, Py_ssize_t place, Row row, bint packs) noexcept nogil:
    cdef Py_ssize_t depth = c.packed.depth, blocks = divide_up(depth, BLOCK)
    if c.packed.typenum == INT8:
        move(row.codes, c.portable.codes + place * depth, depth, packs)
    else:
        move(row.nibbles, c.portable.codes + place * blocks * HALF_BLOCK, blocks * HALF_BLOCK, packs)
        move(row.steps, c.portable.steps + place * blocks, blocks, packs)
        move(row.lowest, c.portable.lowest + place * blocks, blocks, packs)


cdef inline void move_codes(const Packed* packed, Py_ssize_t column, Row row, bint packs) noexcept nogil:
    cdef Py_ssize_t section, i, block = 0, depth = packed.section_depth
    cdef char* lane
    for section in range(packed.sections):
        lane = panel_of(packed, section, column) + sizeof(Header) + 4 * (column % PANEL_COLUMNS)
        if packed.typenum == INT8:
            for i in range(depth // 4):
                move(lane + i * CACHE_LINE, row.codes + section * depth + 4 * i, 4, packs)
            continue
        for _ in range(depth // (2 * BLOCK)):
            for i in range(2):
                move(lane + 2 * i, row.steps + block + i, 1, packs)
                move(lane + 2 * i + 1, row.lowest + block + i, 1, packs)
            for i in range(8):
                move(lane + (1 + i) * CACHE_LINE, row.nibbles + block * HALF_BLOCK + 4 * i, 4, packs)
            lane, block = lane + PAIR_BYTES, block + 2


cdef inline void widen_blocks(Row row, Py_ssize_t blocks) noexcept nogil:
    """Eight codes at a time. With 128 added none is negative, so none borrows from the next."""
    cdef const word8* nibbles = <const word8*>row.nibbles
    cdef word8* codes = <word8*>row.codes
    cdef uint64_t some, ones = 0x0101010101010101ULL
    cdef Py_ssize_t block, i
    for block in range(blocks):
        for i in range(4):
            some = nibbles[2 * block + i % 2] >> 4 * (i // 2) & 15 * ones
            codes[4 * block + i] = (some * row.steps[block] + (row.lowest[block] + 128) * ones) ^ 128 * ones


cdef void narrow_blocks(Row row, Py_ssize_t first, Py_ssize_t count) noexcept nogil:
    """With a block in each lane, try some grids of 16 codes about the middle of its range, and keep the best."""
    cdef floats codes[BLOCK]
    cdef floats low, high, step, lowest, factor, miss, total, squares, shift, least, best_step, best_lowest
    cdef Py_ssize_t i, lane, trial
    for lane in range(LANES):
        for i in range(BLOCK):
            lanes_of(&codes[i])[lane] = row.codes[(first + min(lane, count - 1)) * BLOCK + i]
    low = high = codes[0]
    for i in range(BLOCK):
        keep_lower(&low, &codes[i])
        keep_higher(&high, &codes[i])
    least = each(1e9)
    best_step = best_lowest = each(0)
    for trial in range(6):
        step = nearest((high - low) / each(15) + each(0.2 - trial // 3), each(1), each(LARGEST_STEP))
        lowest = (low + high - each(15) * step) / each(2) + step * each((trial % 3 - 1) / 4.0)
        lowest = nearest(lowest, each(-128), each(127) - each(15) * step)
        factor = each(1) / step
        total = squares = each(0)
        for i in range(BLOCK):
            miss = codes[i] - lowest - step * nearest((codes[i] - lowest) * factor, each(0), each(15))
            total += miss
            squares += miss * miss
        # The grid then moves by the mean error.
        shift = nearest(lowest + total / each(BLOCK), each(-128), each(127) - each(15) * step) - lowest
        squares += shift * (each(BLOCK) * shift - each(2) * total)
        best_step = where_less(least, squares, best_step, step)
        best_lowest = where_less(least, squares, best_lowest, lowest + shift)
        keep_lower(&least, &squares)
    factor = each(1) / best_step
    for i in range(BLOCK):
        codes[i] = nearest((codes[i] - best_lowest) * factor, each(0), each(15))
    for i in range(HALF_BLOCK):
        codes[i] += each(16) * codes[HALF_BLOCK + i]
    for lane in range(count):
        row.steps[first + lane] = <uint8_t>lanes_of(&best_step)[lane]
        row.lowest[first + lane] = <int8_t>lanes_of(&best_lowest)[lane]
        for i in range(HALF_BLOCK):
            row.nibbles[(first + lane) * HALF_BLOCK + i] = <uint8_t>lanes_of(&codes[i])[lane]


cdef inline float* lanes_of(floats* vector) noexcept nogil:
    return <float*>vector


cdef inline floats each(double value) noexcept nogil:
    return filled(<floats*>NULL, value)


cdef inline floats nearest(floats value, floats low, floats high) noexcept nogil:
    """The nearest whole number in that range."""
    keep_higher(&value, &low)
    keep_lower(&value, &high)
    return value + each(ROUNDER) - each(ROUNDER)


cdef inline floats where_less(floats a, floats b, floats if_less, floats otherwise) noexcept nogil:
    """For small whole numbers."""
    cdef floats change = otherwise - if_less
    clear_below(&change, &a, &b)
    return if_less + change
