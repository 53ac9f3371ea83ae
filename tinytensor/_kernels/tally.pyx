"""Kernels that keep a tally as they walk a lane: scans, runs of equal values, and bins."""

from libc.math cimport isfinite, ldexp
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport (
    CODE_COUNT, COMPLEX64, COMPLEX128, FLOAT32, FLOAT64, INT32, INT64, NO_CODE, UINT32, UINT64, cdouble, cfloat,
    is_float_code, item_size,
)
from tinytensor._kernels.keys cimport find_span
from tinytensor._kernels.lanes cimport INDICES, SOURCE, VALUES, across, lane_at, plain_code, take_items


cdef extern from * nogil:
    bint expect "__builtin_expect"(bint condition, bint likely)


ctypedef fused term:
    uint32_t
    uint64_t
    float
    double
    cfloat
    cdouble

ctypedef fused total:
    uint32_t
    uint64_t
    double
    cdouble

ctypedef fused ordered:
    int32_t
    int64_t
    uint64_t
    float
    double

ctypedef fused compared:
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    float
    double

ctypedef fused floating:
    float
    double

ctypedef fused weight:
    float
    double

cdef enum:
    FEWEST_ACROSS = 8  # neighbouring lanes that are worth a vector
    INTERLEAVED = 4  # lanes whose additions overlap in time
    BLOCK = 512

ctypedef void (*Scan)(const Lanes* lanes, char** data, Py_ssize_t count, void* state) noexcept nogil

cdef Scan extremes[CODE_COUNT]


# Scans

cdef int scan_code(int scan, int code) noexcept nogil:
    if code == UINT32 and scan >= MAXIMUM:
        return INT64
    return INT32 if code <= INT64 and item_size(code) < 4 else plain_code(code)


cdef inline bint are_side_by_side(const Lanes* lanes, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t width = item_size(lanes.code)
    return count >= FEWEST_ACROSS and across(lanes, SOURCE) == width and across(lanes, VALUES) == width


cdef inline void restart(total* totals, Py_ssize_t count, bint product) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        if total is cdouble:
            totals[i] = cdouble(product, 0)
        else:
            totals[i] = product


cdef inline void take_in(total* so_far, term* target, const term* source, bint product) noexcept nogil:
    if total is cdouble and (term is cfloat or term is cdouble):
        if product:
            so_far[0] = cdouble(so_far.real * source.real - so_far.imag * source.imag,
                                so_far.real * source.imag + so_far.imag * source.real)
        else:
            so_far[0] = cdouble(so_far.real + source.real, so_far.imag + source.imag)
        target.real, target.imag = so_far.real, so_far.imag
    elif total is not cdouble and term is not cfloat and term is not cdouble:
        so_far[0] = <total>(so_far[0] * source[0] if product else so_far[0] + source[0])
        target[0] = <term>so_far[0]


cdef inline void accumulate_group(total* totals, term* target, Py_ssize_t target_step, const term* source,
                                  Py_ssize_t source_step, const Lanes* lanes, Py_ssize_t count,
                                  bint product) noexcept nogil:
    """The steps, from one lane to the next, count elements."""
    cdef Py_ssize_t _, lane, source_stride = lanes.along[SOURCE], target_stride = lanes.along[VALUES]
    restart(totals, count, product)
    for _ in range(lanes.length):
        for lane in range(count):
            take_in(&totals[lane], &target[lane * target_step], &source[lane * source_step], product)
        source, target = source + source_stride, target + target_stride


cdef inline void accumulate_dense(total* _, term* target, const term* source, Py_ssize_t length,
                                  bint product) noexcept nogil:
    cdef total so_far
    cdef Py_ssize_t i, j
    restart(&so_far, 1, product)
    for i in range(length // 4):
        for j in range(4):
            take_in(&so_far, &target[4 * i + j], &source[4 * i + j], product)
    for i in range(length & ~3, length):
        take_in(&so_far, &target[i], &source[i], product)


cdef inline void accumulate_as(total* wide, term* target, const term* source, const Lanes* lanes, Py_ssize_t count,
                               bint product) noexcept nogil:
    cdef total few[INTERLEAVED]
    cdef Py_ssize_t part, width = sizeof(term)
    cdef Py_ssize_t source_step = across(lanes, SOURCE) // width, target_step = across(lanes, VALUES) // width
    while count:
        if are_side_by_side(lanes, count):
            part = min(count, <Py_ssize_t>SCANNED_AT_ONCE)
            accumulate_group(wide, target, 1, source, 1, lanes, part, product)
        elif count >= INTERLEAVED and total is double:
            part = INTERLEAVED
            accumulate_group(&few[0], target, target_step, source, source_step, lanes, INTERLEAVED, product)
        elif lanes.along[SOURCE] == lanes.along[VALUES] == 1:
            part = 1
            accumulate_dense(wide, target, source, lanes.length, product)
        else:
            part = 1
            accumulate_group(&few[0], target, 0, source, 0, lanes, 1, product)
        source, target, count = source + part * source_step, target + part * target_step, count - part


cdef void accumulate(const Lanes* lanes, char** data, Py_ssize_t count, total* wide, term* _) noexcept nogil:
    if (<const int*>lanes.task)[0] == PRODUCT:
        accumulate_as(wide, <term*>data[VALUES], <const term*>data[SOURCE], lanes, count, True)
    else:
        accumulate_as(wide, <term*>data[VALUES], <const term*>data[SOURCE], lanes, count, False)


cdef inline bint displaces(ordered value, ordered best, bint greatest) noexcept nogil:
    """As in PyTorch, the latest of equals wins, and NaN beats all else."""
    cdef bint wins = value >= best if greatest else value <= best
    if ordered is float or ordered is double:
        wins |= value != value
    return wins


cdef inline void track_lane(ordered* values, Py_ssize_t* indices, const ordered* source, const Lanes* lanes,
                            bint greatest) noexcept nogil:
    cdef Py_ssize_t i, at = 0, source_stride = lanes.along[SOURCE], stride = lanes.along[VALUES]
    cdef ordered value, best = source[0]
    cdef Py_ssize_t length = lanes.length
    for i in range(length):
        value = source[i * source_stride]
        if expect(displaces(value, best, greatest), False):  # a branch keeps `best` off the critical path
            best, at = value, i
        values[i * stride], indices[i * stride] = best, at


cdef inline void track_side_by_side(ordered* values, Py_ssize_t* indices, const ordered* source, const Lanes* lanes,
                                    Py_ssize_t count, bint greatest) noexcept nogil:
    cdef Py_ssize_t i, lane, at, stride = lanes.along[VALUES]
    cdef ordered value, best
    cdef bint wins
    for lane in range(count):
        values[lane], indices[lane] = source[lane], 0
    for i in range(1, lanes.length):
        source, values, indices = source + lanes.along[SOURCE], values + stride, indices + stride
        for lane in range(count):
            value, best, at = source[lane], values[lane - stride], indices[lane - stride]
            wins = displaces(value, best, greatest)
            values[lane], indices[lane] = value if wins else best, i if wins else at


cdef void track(const Lanes* lanes, char** data, Py_ssize_t count, ordered* _) noexcept nogil:
    """VALUES and INDICES have the same strides."""
    cdef bint greatest = (<const int*>lanes.task)[0] == MAXIMUM
    cdef Py_ssize_t lane
    if are_side_by_side(lanes, count):
        track_side_by_side(<ordered*>data[VALUES], <Py_ssize_t*>data[INDICES], <const ordered*>data[SOURCE], lanes,
                           count, greatest)
        return
    for lane in range(count):
        track_lane(<ordered*>lane_at(lanes, data, VALUES, lane), <Py_ssize_t*>lane_at(lanes, data, INDICES, lane),
                   <const ordered*>lane_at(lanes, data, SOURCE, lane), lanes, greatest)


cdef void scan_lanes(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef cdouble wide[SCANNED_AT_ONCE]
    if (<const int*>lanes.task)[0] >= MAXIMUM:
        extremes[lanes.code](lanes, data, count, NULL)
    elif lanes.code == FLOAT32:
        accumulate(lanes, data, count, <double*>wide, <float*>NULL)
    elif lanes.code == FLOAT64:
        accumulate(lanes, data, count, <double*>wide, <double*>NULL)
    elif lanes.code == COMPLEX64:
        accumulate(lanes, data, count, <cdouble*>wide, <cfloat*>NULL)
    elif lanes.code == COMPLEX128:
        accumulate(lanes, data, count, <cdouble*>wide, <cdouble*>NULL)
    elif item_size(lanes.code) == 8:
        accumulate(lanes, data, count, <uint64_t*>wide, <uint64_t*>NULL)
    else:
        accumulate(lanes, data, count, <uint32_t*>wide, <uint32_t*>NULL)


# Runs

cdef void list_runs(Runs* runs, const compared* source, Py_ssize_t rows) noexcept nogil:
    cdef Py_ssize_t row, i, count = 1, columns = runs.columns
    cdef Py_ssize_t* starts = runs.starts
    cdef bint differs
    starts[0] = 0
    for row in range(1, rows):
        if columns == 1:
            differs = source[row] != source[row - 1]
        else:
            differs = False
            for i in range(row * columns, (row + 1) * columns):
                differs |= source[i] != source[i - columns]
        starts[count] = row
        count += differs
    starts[count], runs.count = rows, count


cdef void find_runs(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Runs* runs = <Runs*>lanes.task
    if lanes.code == FLOAT32:
        list_runs(runs, <float*>data[SOURCE], lanes.length)
    elif lanes.code == FLOAT64:
        list_runs(runs, <double*>data[SOURCE], lanes.length)
    elif item_size(lanes.code) == 8:
        list_runs(runs, <uint64_t*>data[SOURCE], lanes.length)
    elif item_size(lanes.code) == 4:
        list_runs(runs, <uint32_t*>data[SOURCE], lanes.length)
    elif item_size(lanes.code) == 2:
        list_runs(runs, <uint16_t*>data[SOURCE], lanes.length)
    else:
        list_runs(runs, <uint8_t*>data[SOURCE], lanes.length)


cdef void describe_runs(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Runs runs = (<const Runs*>lanes.task)[0]
    cdef Py_ssize_t row, run
    take_items(data[VALUES], 1, data[SOURCE], 1, runs.starts, runs.count, runs.columns * item_size(lanes.code))
    for run in range(runs.count if runs.lengths != NULL else 0):
        runs.lengths[run] = runs.starts[run + 1] - runs.starts[run]
    for run in range(runs.count if runs.inverse != NULL else 0):
        for row in range(runs.starts[run], runs.starts[run + 1]):
            runs.inverse[row if runs.origins == NULL else runs.origins[row]] = run


# Bins

cdef void widen_to_floats(Bounds* bounds, const floating* source, Py_ssize_t count) noexcept nogil:
    cdef floating lows[BLOCK]
    cdef floating highs[BLOCK]
    cdef floating value
    cdef Py_ssize_t i, at = 0, used = min(count, <Py_ssize_t>BLOCK)
    for i in range(used):
        lows[i] = highs[i] = source[i]
    while at < count:
        for i in range(min(count - at, used)):
            value = source[at + i]
            lows[i] = value if (value < lows[i]) | (value != value) else lows[i]
            highs[i] = value if value > highs[i] else highs[i]
        at += used
    for i in range(used):
        bounds.low = lows[i] if lows[i] < bounds.low or lows[i] != lows[i] else bounds.low
        bounds.high = highs[i] if highs[i] > bounds.high else bounds.high


cdef void find_bounds(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Bounds* bounds = <Bounds*>lanes.task
    cdef int64_t block[BLOCK]
    cdef const int64_t* values = block
    cdef int64_t low = 0
    cdef uint64_t span
    cdef Py_ssize_t part, at = 0
    if lanes.code == FLOAT32:
        widen_to_floats(bounds, <float*>data[SOURCE], lanes.length)
    elif lanes.code == FLOAT64:
        widen_to_floats(bounds, <double*>data[SOURCE], lanes.length)
    while at < lanes.length and not is_float_code(lanes.code):
        part = min(lanes.length - at, <Py_ssize_t>BLOCK)
        if lanes.code == INT64:
            values = <int64_t*>data[SOURCE] + at
        else:
            cast(block, INT64, data[SOURCE] + at * item_size(lanes.code), lanes.code, part)
        span = find_span(values, part, &low)
        bounds.least_integer = min(bounds.least_integer, low)
        bounds.greatest_integer = max(bounds.greatest_integer, <int64_t>(low + span))
        at += part


cdef void find_bins(int64_t* found, const floating* source, Py_ssize_t count, const Bins* bins) noexcept nogil:
    """PyTorch's formula in the same precision, so that values on an edge fall the same way."""
    cdef floating low = <floating>bins.low, high = <floating>bins.high, many = <floating>bins.count
    cdef floating scale = 1 if isfinite(<floating>((high - low) * many)) else <floating>ldexp(1, -64)
    cdef floating value, place, start = low * scale, width = high * scale - start
    cdef floating places[BLOCK]
    cdef int64_t last = bins.count - 1
    cdef Py_ssize_t i
    for i in range(count):
        value = source[i]
        place = (value * scale - start) * many / width
        places[i] = place if (value >= low) & (value <= high) & (place >= 0) else -1
    for i in range(count):
        found[i] = min(<int64_t>places[i], last)


cdef void add_weights(weight* totals, uint64_t bins, const int64_t* found, const weight* weights,
                      Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        if <uint64_t>found[i] < bins:
            totals[found[i]] += weights[i]


cdef void add_ones(int64_t* totals, uint64_t bins, const volatile int64_t* found, Py_ssize_t count) noexcept nogil:
    """Each bin is read just once. Four parts go in step, or in sorted data each addition would wait for the last."""
    cdef Py_ssize_t i, part, quarter = count // 4
    cdef uint64_t picked[4]
    for i in range(quarter):
        for part in range(4):
            picked[part] = found[part * quarter + i]
        for part in range(4):
            if picked[part] < bins:
                totals[picked[part]] += 1
    for i in range(4 * quarter, count):
        picked[0] = found[i]
        if picked[0] < bins:
            totals[picked[0]] += 1


cdef void fill_bins(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Bins bins = (<const Bins*>lanes.task)[0]
    cdef int64_t found[BLOCK]  # private, so a bin that has been checked stays the same
    cdef Py_ssize_t part, at = 0
    if lanes.code == INT64 and bins.weight_code == NO_CODE:
        add_ones(<int64_t*>bins.totals, bins.count, <int64_t*>data[SOURCE], lanes.length)
        return
    while at < lanes.length:
        part = min(lanes.length - at, <Py_ssize_t>BLOCK)
        if lanes.code == FLOAT32:
            find_bins(found, <float*>data[SOURCE] + at, part, &bins)
        elif lanes.code == FLOAT64:
            find_bins(found, <double*>data[SOURCE] + at, part, &bins)
        else:
            cast(found, INT64, data[SOURCE] + at * item_size(lanes.code), lanes.code, part)
        if bins.weight_code == FLOAT32:
            add_weights(<float*>bins.totals, bins.count, found, <float*>data[VALUES] + at, part)
        elif bins.weight_code == FLOAT64:
            add_weights(<double*>bins.totals, bins.count, found, <double*>data[VALUES] + at, part)
        else:
            add_ones(<int64_t*>bins.totals, bins.count, found, part)
        at += part


extremes[INT32], extremes[INT64], extremes[UINT64] = <Scan>track[int32_t], <Scan>track[int64_t], <Scan>track[uint64_t]
extremes[FLOAT32], extremes[FLOAT64] = <Scan>track[float], <Scan>track[double]
