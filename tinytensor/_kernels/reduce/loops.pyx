"""The dense loops of the reductions.

Floats are added in a fixed number of lanes for a short stretch, and the stretches in float64. So a sum is
accurate at any length, and the same whatever the instruction set.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.copy.rows cimport copy_rows
from tinytensor._kernels.elements cimport (
    BFLOAT16, FLOAT16, FLOAT32, INT8, INT16, INT32, UINT8, UINT16, UINT32, UINT64, divide_up, item_size,
)
from tinytensor._kernels.generic cimport floating, real
from tinytensor._kernels.reduce.extremes cimport extreme, extreme_of, extreme_of_halves, find_extremes
from tinytensor._kernels.simd.intrinsics cimport HAS_HALF_VECTORS, VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport clear, floats, read_as, short_sum, write

ctypedef fused total:
    int64_t
    double


cdef enum:
    LANES = 32
    VECTORS = 4 * LANES // VECTOR_BYTES  # of floats, in those lanes
    STRETCH = 64 * LANES
    SHORT_ROW = 160
    COLUMNS_AT_ONCE = 1024
    SEARCH_BYTES = 4096


cdef void start_accumulator(const Accumulator* acc, Py_ssize_t outputs) noexcept nogil:
    cdef int typenum = total_type(acc.how, acc.typenum)
    cdef double identity = 1 if acc.how == PRODUCT else -INFINITY if acc.how == HIGHEST else INFINITY
    cdef int64_t element
    if acc.how == PRODUCT or acc.how >= HIGHEST:
        cast(&element, typenum, &identity, FLOAT64, 1)  # an infinity saturates to an integer type's end
        copy_rows(acc.totals, item_size(typenum), <const char*>&element, 0, item_size(typenum), outputs)
    elif outputs == 1:
        (<int64_t*>acc.totals)[0] = 0
    else:
        memset(acc.totals, 0, 8 * outputs)
    if acc.places != NULL:
        memset(acc.places, 0, 8 * outputs)


cdef void accumulate(const Accumulator* acc, bint each_row, const char* data, Py_ssize_t step, Py_ssize_t rows,
                     Py_ssize_t columns, Py_ssize_t first) noexcept nogil:
    cdef int typenum = acc.typenum
    if typenum == FLOAT32:
        accumulate_typed(acc, each_row, <const float*>data, step, rows, columns, first)
    elif typenum == FLOAT64:
        accumulate_typed(acc, each_row, <const double*>data, step, rows, columns, first)
    elif typenum == UINT8:
        accumulate_typed(acc, each_row, <const uint8_t*>data, step, rows, columns, first)
    elif typenum == UINT16:
        accumulate_typed(acc, each_row, <const uint16_t*>data, step, rows, columns, first)
    elif typenum == UINT32:
        accumulate_typed(acc, each_row, <const uint32_t*>data, step, rows, columns, first)
    elif typenum == UINT64:
        accumulate_typed(acc, each_row, <const uint64_t*>data, step, rows, columns, first)
    elif typenum == INT8:
        accumulate_typed(acc, each_row, <const int8_t*>data, step, rows, columns, first)
    elif typenum == INT16:
        accumulate_typed(acc, each_row, <const int16_t*>data, step, rows, columns, first)
    elif typenum == INT32:
        accumulate_typed(acc, each_row, <const int32_t*>data, step, rows, columns, first)
    else:
        accumulate_typed(acc, each_row, <const int64_t*>data, step, rows, columns, first)


cdef void accumulate_typed(const Accumulator* acc, bint each_row, const real* data, Py_ssize_t step, Py_ssize_t rows,
                           Py_ssize_t columns, Py_ssize_t first) noexcept nogil:
    step //= <Py_ssize_t>sizeof(real)
    if acc.how == HIGHEST:
        find_extremes(<real*>acc.totals, acc.places, each_row, data, step, rows, columns, first, True)
    elif acc.how == LOWEST:
        find_extremes(<real*>acc.totals, acc.places, each_row, data, step, rows, columns, first, False)
    elif real is float or real is double:
        if acc.how == PRODUCT:
            multiply(<double*>acc.totals, each_row, data, step, rows, columns)
        elif acc.how == SQUARES:
            add_deviations(<double*>acc.totals, acc.centres, each_row, data, step, rows, columns, True)
        elif acc.how == POWER:
            add_squares(<double*>acc.totals, each_row, data, step, rows, columns)
        elif acc.how == DEVIATIONS:
            add_deviations(<double*>acc.totals, acc.centres, each_row, data, step, rows, columns, False)
        else:
            add_floats(<double*>acc.totals, each_row, data, step, rows, columns)
    elif acc.how == PRODUCT:
        multiply(<int64_t*>acc.totals, each_row, data, step, rows, columns)
    elif acc.how == COUNT:
        count_bytes(<int64_t*>acc.totals, each_row, <const uint8_t*>data, step, rows, columns)
    elif takes_truths(acc.how):
        find_bytes(<int64_t*>acc.totals, each_row, <const uint8_t*>data, step, rows, columns, acc.how == FIND_TRUE)
    else:
        add_integers(<int64_t*>acc.totals, each_row, data, step, rows, columns)


cdef bint accumulate_halves(const Accumulator* acc, int typenum, const char* data, Py_ssize_t step, Py_ssize_t rows,
                            Py_ssize_t columns) noexcept nogil:
    cdef Py_ssize_t row
    if not HAS_HALF_VECTORS or columns <= SHORT_ROW or acc.places != NULL or acc.how not in (SUM, HIGHEST, LOWEST):
        return False
    for row in range(rows):
        if typenum == FLOAT16:
            accumulate_half_row(acc, row, <const uint16_t*>(data + row * step), FLOAT16, columns)
        else:
            accumulate_half_row(acc, row, <const uint16_t*>(data + row * step), BFLOAT16, columns)
    return True


cdef inline void accumulate_half_row(const Accumulator* acc, Py_ssize_t row, const uint16_t* a, int typenum,
                                     Py_ssize_t n) noexcept nogil:
    cdef float* best = <float*>acc.totals + row
    if acc.how == SUM:
        (<double*>acc.totals)[row] += sum_of_halves(a, typenum, n)
    elif acc.how == HIGHEST:
        best[0] = extreme(best[0], extreme_of_halves(a, typenum, n, True), True)
    else:
        best[0] = extreme(best[0], extreme_of_halves(a, typenum, n, False), False)


cdef inline double sum_of_halves(const uint16_t* a, int typenum, Py_ssize_t n) noexcept nogil:
    """In the order of `sum_of`."""
    cdef floats sums[VECTORS]
    cdef floats some
    cdef float lanes[LANES]
    cdef double total = 0
    cdef Py_ssize_t i, rounds, width = VECTOR_BYTES // 4
    while n >= LANES:
        rounds = min(n, <Py_ssize_t>STRETCH) // LANES
        for i in range(VECTORS):
            clear(&sums[i])
        for _ in range(rounds):
            for i in range(VECTORS):
                read_as(&some, <const char*>(a + width * i), typenum)
                sums[i] += some
            a += LANES
        for i in range(VECTORS):
            write(lanes + width * i, &sums[i])
        total += sum_of(lanes, LANES)
        n -= rounds * LANES
    cast(lanes, FLOAT32, a, typenum, n)
    return total + sum_of(lanes, n)


cdef void add_floats(double* totals, bint each_row, const floating* data, Py_ssize_t step, Py_ssize_t rows,
                     Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, row = 0
    cdef const floating* a
    if floating is float:
        if each_row and 8 <= n <= SHORT_ROW:
            for row in range(rows):
                totals[row] += short_sum(data + row * step, n)
            return
    if each_row:
        for row in range(rows):
            totals[row] += sum_of(data + row * step, n)
        return
    while row + 8 <= rows:
        a = data + row * step
        for i in range(n):
            totals[i] += sum_of_eight(a + i, step)
        row += 8
    for row in range(row, rows):
        for i in range(n):
            totals[i] += data[row * step + i]


cdef inline double sum_of(const floating* a, Py_ssize_t n) noexcept nogil:
    cdef floating lanes[LANES]
    cdef double total = 0
    cdef Py_ssize_t i, lane, rounds
    while n >= LANES:
        rounds = min(n, <Py_ssize_t>STRETCH) // LANES
        for lane in range(LANES):
            lanes[lane] = a[lane] + 0  # as a plain copy, this would go through memory in narrower pieces
        for i in range(1, rounds):
            for lane in range(LANES):
                lanes[lane] += a[i * LANES + lane]
        for lane in range(8):
            lanes[lane] = (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 16] + lanes[lane + 24])
        total += sum_of_eight(lanes, 1)
        a += rounds * LANES
        n -= rounds * LANES
    for i in range(n // 8):
        total += sum_of_eight(a + 8 * i, 1)
    for i in range(n - n % 8, n):
        total += a[i]
    return total


cdef inline floating sum_of_eight(const floating* a, Py_ssize_t step) noexcept nogil:
    return (((a[0] + a[4 * step]) + (a[2 * step] + a[6 * step]))
            + ((a[step] + a[5 * step]) + (a[3 * step] + a[7 * step])))


cdef inline double deviation(double value, double centre, bint squared) noexcept nogil:
    return (value - centre) * (value - centre) if squared else value - centre


cdef inline void add_deviations(double* totals, const double* centres, bint each_row, const floating* data,
                                Py_ssize_t step, Py_ssize_t rows, Py_ssize_t n, bint squared) noexcept nogil:
    cdef double lanes[LANES]
    cdef double centre, total
    cdef Py_ssize_t i, lane, row
    cdef const floating* a
    for row in range(rows):
        a = data + row * step
        if not each_row:
            for i in range(n):
                totals[i] += deviation(a[i], centres[i], squared)
            continue
        centre, total = centres[row], 0
        if n >= LANES:
            for lane in range(LANES):
                lanes[lane] = 0
            for i in range(n // LANES):
                for lane in range(LANES):
                    lanes[lane] += deviation(a[i * LANES + lane], centre, squared)
            total = sum_of(lanes, LANES)
        for i in range(n - n % LANES, n):
            total += deviation(a[i], centre, squared)
        totals[row] += total


cdef void add_squares(double* totals, bint each_row, const floating* data, Py_ssize_t step, Py_ssize_t rows,
                      Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, row, start
    for row in range(rows):
        if each_row:
            for i in range(divide_up(n, STRETCH)):
                start = i * STRETCH
                totals[row] += squares_of(data + row * step + start, min(n - start, <Py_ssize_t>STRETCH))
        else:
            for i in range(n):
                totals[i] += deviation(data[row * step + i], 0, True)


cdef inline double squares_of(const floating* a, Py_ssize_t n) noexcept nogil:
    """In the items' own type, unless a square may have overflowed or underflowed there."""
    cdef floating lanes[LANES]
    cdef Py_ssize_t i, lane, done = n - n % LANES
    cdef double total = 0
    if done:
        for lane in range(LANES):
            lanes[lane] = a[lane] * a[lane]
        for i in range(1, n // LANES):
            for lane in range(LANES):
                lanes[lane] += a[i * LANES + lane] * a[i * LANES + lane]
        total = sum_of(lanes, LANES)
    if floating is float and done and not 1e-28 < total < INFINITY and not all_zero(<const uint32_t*>a, done):
        total, done = 0, 0
    for i in range(done, n):
        total += deviation(a[i], 0, True)
    return total


cdef inline bint all_zero(const uint32_t* items, Py_ssize_t n) noexcept nogil:
    cdef uint32_t bits = 0
    cdef Py_ssize_t i
    for i in range(n):
        bits |= items[i]
    return bits << 1 == 0


cdef void add_integers(int64_t* totals, bint each_row, const real* data, Py_ssize_t step, Py_ssize_t rows,
                       Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, row
    cdef int64_t total
    for row in range(rows):
        if each_row:
            total = 0
            for i in range(n):
                total += <int64_t>data[row * step + i]
            totals[row] += total
        else:
            for i in range(n):
                totals[i] += <int64_t>data[row * step + i]


cdef void count_bytes(int64_t* totals, bint each_row, const uint8_t* data, Py_ssize_t step, Py_ssize_t rows,
                      Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, row, start
    cdef uint16_t count
    if not each_row:
        count_down_columns(totals, data, step, rows, n, True)
        return
    for row in range(rows):
        for start in range(0, n, 32768):  # a narrow count fills more lanes
            count = 0
            for i in range(start, min(start + 32768, n)):
                count += data[row * step + i] != 0
            totals[row] += count


cdef void count_down_columns(int64_t* totals, const uint8_t* data, Py_ssize_t step, Py_ssize_t rows, Py_ssize_t n,
                             bint wanted) noexcept nogil:
    """The bytes that are non-zero, or else those that are zero. They are counted in bytes, for as long as those last.
    """
    cdef uint8_t zeros[COLUMNS_AT_ONCE]
    cdef const uint8_t* a
    cdef Py_ssize_t i, row, top, block, first, width, height
    for block in range(divide_up(n, COLUMNS_AT_ONCE)):
        first = block * COLUMNS_AT_ONCE
        width = min(n - first, <Py_ssize_t>COLUMNS_AT_ONCE)
        for top in range(0, rows, 252):
            height = min(rows - top, 252)
            memset(zeros, 0, width)
            for row in range(top, top + height - 3, 4):
                a = data + row * step + first
                for i in range(width):
                    zeros[i] += (a[i] == 0) + (a[i + step] == 0) + (a[i + 2 * step] == 0) + (a[i + 3 * step] == 0)
            for row in range(top + (height & ~3), top + height):
                for i in range(width):
                    zeros[i] += data[row * step + first + i] == 0
            for i in range(width):
                totals[first + i] += height - zeros[i] if wanted else zeros[i]


cdef void find_bytes(int64_t* totals, bint each_row, const uint8_t* data, Py_ssize_t step, Py_ssize_t rows,
                     Py_ssize_t n, bint wanted) noexcept nogil:
    cdef Py_ssize_t row, start, count
    cdef uint8_t byte
    cdef const uint8_t* a
    if not each_row:
        count_down_columns(totals, data, step, rows, n, wanted)
        return
    for row in range(rows):
        a, start = data + row * step, 0
        while start < n and not totals[row]:
            count = min(<Py_ssize_t>SEARCH_BYTES, n - start)
            byte = extreme_of(a + start, count, True) if wanted else extreme_of(a + start, count, False)
            totals[row] = (byte != 0) == wanted
            start += count


cdef void multiply(total* totals, bint each_row, const real* data, Py_ssize_t step, Py_ssize_t rows,
                   Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, row, done
    cdef total product
    for row in range(rows):
        if each_row:
            product, done = totals[row], 0
            if total is double and (real is float or real is double):
                if n >= LANES and multiply_in_lanes(data + row * step, n // LANES, &product):
                    done = n - n % LANES
            for i in range(done, n):
                product *= <total>data[row * step + i]
            totals[row] = product
        else:
            for i in range(n):
                totals[i] *= <total>data[row * step + i]


cdef inline bint multiply_in_lanes(const floating* a, Py_ssize_t rounds, double* product) noexcept nogil:
    """False, with the product as it was, if the result is not finite: a lane may have overflowed by itself."""
    cdef double lanes[LANES]
    cdef double result = product[0]
    cdef Py_ssize_t i, lane
    for lane in range(LANES):
        lanes[lane] = 1
    for i in range(rounds):
        for lane in range(LANES):
            lanes[lane] *= a[i * LANES + lane]
    for lane in range(LANES):
        result *= lanes[lane]
    if result - result != 0:
        return False
    product[0] = result
    return True
