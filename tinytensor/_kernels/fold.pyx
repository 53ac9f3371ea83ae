"""The dense loops of the reductions.

Floats are added in a fixed number of lanes for a short stretch, and the stretches in float64. So a sum is
accurate at any length, and the same whatever the instruction set.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport FLOAT32, INT8, INT16, INT32, UINT8, UINT16, UINT32, UINT64, item_size
from tinytensor._kernels.rows cimport copy_rows

ctypedef fused item:
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    int8_t
    int16_t
    int32_t
    int64_t
    float
    double

ctypedef fused floating:
    float
    double

ctypedef fused total:
    int64_t
    double


cdef enum:
    LANES = 32
    STRETCH = 64 * LANES
    SEARCH_SPAN = 128


cdef void start_fold(const Fold* fold, Py_ssize_t outputs) noexcept nogil:
    cdef int code = total_code(fold.how, fold.code)
    cdef double identity = 1 if fold.how == PRODUCT else -INFINITY if fold.how == HIGHEST else INFINITY
    cdef int64_t element
    if fold.how == PRODUCT or fold.how >= HIGHEST:
        cast(&element, code, &identity, FLOAT64, 1)  # an infinity saturates to an integer type's end
        copy_rows(fold.totals, item_size(code), <const char*>&element, 0, item_size(code), outputs)
    elif outputs == 1:
        (<int64_t*>fold.totals)[0] = 0
    else:
        memset(fold.totals, 0, 8 * outputs)
    if fold.places != NULL:
        memset(fold.places, 0, 8 * outputs)


cdef void fold_items(const Fold* fold, bint each_row, const char* data, Py_ssize_t step, Py_ssize_t rows,
                     Py_ssize_t columns, Py_ssize_t first) noexcept nogil:
    cdef int code = fold.code
    if code == FLOAT32:
        fold_typed(fold, each_row, <const float*>data, step, rows, columns, first)
    elif code == FLOAT64:
        fold_typed(fold, each_row, <const double*>data, step, rows, columns, first)
    elif code == UINT8:
        fold_typed(fold, each_row, <const uint8_t*>data, step, rows, columns, first)
    elif code == UINT16:
        fold_typed(fold, each_row, <const uint16_t*>data, step, rows, columns, first)
    elif code == UINT32:
        fold_typed(fold, each_row, <const uint32_t*>data, step, rows, columns, first)
    elif code == UINT64:
        fold_typed(fold, each_row, <const uint64_t*>data, step, rows, columns, first)
    elif code == INT8:
        fold_typed(fold, each_row, <const int8_t*>data, step, rows, columns, first)
    elif code == INT16:
        fold_typed(fold, each_row, <const int16_t*>data, step, rows, columns, first)
    elif code == INT32:
        fold_typed(fold, each_row, <const int32_t*>data, step, rows, columns, first)
    else:
        fold_typed(fold, each_row, <const int64_t*>data, step, rows, columns, first)


cdef void fold_typed(const Fold* fold, bint each_row, const item* data, Py_ssize_t step, Py_ssize_t rows,
                     Py_ssize_t columns, Py_ssize_t first) noexcept nogil:
    step //= <Py_ssize_t>sizeof(item)
    if fold.how == HIGHEST:
        find_extremes(fold, each_row, data, step, rows, columns, first, True)
    elif fold.how == LOWEST:
        find_extremes(fold, each_row, data, step, rows, columns, first, False)
    elif item is float or item is double:
        if fold.how == PRODUCT:
            multiply(<double*>fold.totals, each_row, data, step, rows, columns)
        elif fold.how == SQUARES:
            add_squares(<double*>fold.totals, fold.centres, each_row, data, step, rows, columns)
        else:
            add_floats(<double*>fold.totals, each_row, data, step, rows, columns)
    elif fold.how == PRODUCT:
        multiply(<int64_t*>fold.totals, each_row, data, step, rows, columns)
    elif fold.how == COUNT:
        count_bytes(<int64_t*>fold.totals, each_row, <const uint8_t*>data, step, rows, columns)
    else:
        add_integers(<int64_t*>fold.totals, each_row, data, step, rows, columns)


cdef void add_floats(double* totals, bint each_row, const floating* data, Py_ssize_t step, Py_ssize_t rows,
                     Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, row = 0
    cdef const floating* a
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


cdef void add_squares(double* totals, const double* centres, bint each_row, const floating* data, Py_ssize_t step,
                      Py_ssize_t rows, Py_ssize_t n) noexcept nogil:
    cdef double lanes[LANES]
    cdef double centre, total
    cdef Py_ssize_t i, lane, row
    cdef const floating* a
    for row in range(rows):
        a = data + row * step
        if not each_row:
            for i in range(n):
                totals[i] += (a[i] - centres[i]) * (a[i] - centres[i])
            continue
        centre, total = centres[row], 0
        if n >= LANES:
            for lane in range(LANES):
                lanes[lane] = 0
            for i in range(n // LANES):
                for lane in range(LANES):
                    lanes[lane] += (a[i * LANES + lane] - centre) * (a[i * LANES + lane] - centre)
            total = sum_of(lanes, LANES)
        for i in range(n - n % LANES, n):
            total += (a[i] - centre) * (a[i] - centre)
        totals[row] += total


cdef void add_integers(int64_t* totals, bint each_row, const item* data, Py_ssize_t step, Py_ssize_t rows,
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
    for row in range(rows):
        if each_row:
            for start in range(0, n, 32768):  # a narrow count fills more lanes
                count = 0
                for i in range(start, min(start + 32768, n)):
                    count += data[row * step + i] != 0
                totals[row] += count
        else:
            for i in range(n):
                totals[i] += data[row * step + i] != 0


cdef void multiply(total* totals, bint each_row, const item* data, Py_ssize_t step, Py_ssize_t rows,
                   Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, row
    cdef total product
    for row in range(rows):
        if each_row:
            product = totals[row]
            for i in range(n):
                product *= <total>data[row * step + i]
            totals[row] = product
        else:
            for i in range(n):
                totals[i] *= <total>data[row * step + i]


cdef inline bint is_nan(item a) noexcept nogil:
    if item is float or item is double:
        return a != a
    else:
        return False


cdef inline item extreme(item best, item a, bint highest) noexcept nogil:
    return a if (a > best if highest else a < best) | is_nan(a) else best


cdef inline bint beats(item a, item best, bint highest) noexcept nogil:
    return (a > best if highest else a < best) | (is_nan(a) & (not is_nan(best)))


cdef inline item extreme_of(const item* a, Py_ssize_t n, bint highest) noexcept nogil:
    cdef item best = a[0]
    cdef Py_ssize_t i
    if item is float or item is double:
        if n >= LANES and extreme_in_lanes(a, n, highest, &best):
            return best
    for i in range(n):
        best = extreme(best, a[i], highest)
    return best


cdef inline floating better(floating a, floating b, bint highest) noexcept nogil:
    return (a if a > b else b) if highest else (a if a < b else b)


cdef inline bint extreme_in_lanes(const floating* a, Py_ssize_t n, bint highest, floating* best) noexcept nogil:
    """Compilers will not reorder float comparisons by themselves. False if there may be a NaN, which a sum reveals."""
    cdef floating lanes[LANES]
    cdef floating sums[LANES]
    cdef Py_ssize_t i, lane
    cdef int suspect = 0
    for lane in range(LANES):
        lanes[lane] = sums[lane] = a[n - LANES + lane]
    for i in range(n // LANES):
        for lane in range(LANES):
            lanes[lane] = better(a[i * LANES + lane], lanes[lane], highest)
            sums[lane] += a[i * LANES + lane]
    for lane in range(LANES):
        suspect |= sums[lane] != sums[lane]
    for lane in range(8):
        lanes[lane] = better(better(lanes[lane], lanes[lane + 8], highest),
                             better(lanes[lane + 16], lanes[lane + 24], highest), highest)
    for lane in range(4):
        lanes[lane] = better(lanes[lane], lanes[lane + 4], highest)
    best[0] = better(better(lanes[0], lanes[1], highest), better(lanes[2], lanes[3], highest), highest)
    return not suspect


cdef inline Py_ssize_t position_of(item wanted, const item* a, Py_ssize_t n) noexcept nogil:
    """The first that is `wanted`; the last, should another thread have changed them all."""
    cdef Py_ssize_t i = 0
    cdef int lane, first, span = <int>min(n, <Py_ssize_t>SEARCH_SPAN)
    if is_nan(wanted):
        while i < n - 1 and not is_nan(a[i]):
            i += 1
        return i
    while True:
        first = SEARCH_SPAN
        for lane in range(span):
            first = min(first, lane if a[i + lane] == wanted else <int>SEARCH_SPAN)
        if first < span or i + span == n:
            return i + min(first, span - 1)
        i = min(i + span, n - span)


cdef inline void find_extremes(const Fold* fold, bint each_row, const item* data, Py_ssize_t step, Py_ssize_t rows,
                               Py_ssize_t n, Py_ssize_t first, bint highest) noexcept nogil:
    cdef item* totals = <item*>fold.totals
    cdef int64_t* places = fold.places
    cdef const item* a
    cdef item best, value
    cdef Py_ssize_t i, row
    cdef int64_t place
    for row in range(rows):
        a = data + row * step
        if each_row:
            best = extreme_of(a, n, highest)
            if beats(best, totals[row], highest):
                totals[row] = best
                if places != NULL:
                    places[row] = first + position_of(best, a, n)
        elif places == NULL:
            for i in range(n):
                totals[i] = extreme(totals[i], a[i], highest)
        else:
            for i in range(n):
                best, value, place = totals[i], a[i], places[i]
                places[i] = first + row if beats(value, best, highest) else place
                totals[i] = value if beats(value, best, highest) else best
