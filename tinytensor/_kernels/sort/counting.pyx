"""Count how often values occur in one dense slice: runs of equal values, and bins."""

from libc.math cimport isfinite, ldexp
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, INT64, NO_TYPE, item_size
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.parallel.axis cimport SOURCE, VALUES, take_items
from tinytensor._kernels.sort.keys cimport find_span

ctypedef fused compared:
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    float
    double

cdef enum:
    BLOCK = 512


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


cdef void find_runs(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Runs* runs = <Runs*>slices.task
    if slices.typenum == FLOAT32:
        list_runs(runs, <float*>data[SOURCE], slices.length)
    elif slices.typenum == FLOAT64:
        list_runs(runs, <double*>data[SOURCE], slices.length)
    elif item_size(slices.typenum) == 8:
        list_runs(runs, <uint64_t*>data[SOURCE], slices.length)
    elif item_size(slices.typenum) == 4:
        list_runs(runs, <uint32_t*>data[SOURCE], slices.length)
    elif item_size(slices.typenum) == 2:
        list_runs(runs, <uint16_t*>data[SOURCE], slices.length)
    else:
        list_runs(runs, <uint8_t*>data[SOURCE], slices.length)


cdef void describe_runs(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Runs runs = (<const Runs*>slices.task)[0]
    cdef Py_ssize_t row, run
    take_items(data[VALUES], 1, data[SOURCE], 1, runs.starts, runs.count, runs.columns * item_size(slices.typenum))
    if runs.lengths != NULL:
        for run in range(runs.count):
            runs.lengths[run] = runs.starts[run + 1] - runs.starts[run]
    if runs.inverse != NULL:
        for run in range(runs.count):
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


cdef void widen_to_integers(Bounds* bounds, const char* source, int typenum, Py_ssize_t count) noexcept nogil:
    cdef int64_t block[BLOCK]
    cdef const int64_t* values = block
    cdef int64_t low = 0
    cdef uint64_t span
    cdef Py_ssize_t part, at = 0
    while at < count:
        part = min(count - at, <Py_ssize_t>BLOCK)
        if typenum == INT64:
            values = <const int64_t*>source + at
        else:
            cast(block, INT64, source + at * item_size(typenum), typenum, part)
        span = find_span(values, part, &low)
        bounds.least_integer = min(bounds.least_integer, low)
        bounds.greatest_integer = max(bounds.greatest_integer, <int64_t>(low + span))
        at += part


cdef void find_bounds(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Bounds* bounds = <Bounds*>slices.task
    if slices.typenum == FLOAT32:
        widen_to_floats(bounds, <float*>data[SOURCE], slices.length)
    elif slices.typenum == FLOAT64:
        widen_to_floats(bounds, <double*>data[SOURCE], slices.length)
    else:
        widen_to_integers(bounds, data[SOURCE], slices.typenum, slices.length)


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


cdef void add_weights(floating* totals, uint64_t bins, const int64_t* found, const floating* weights,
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


cdef void fill_bins(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Bins bins = (<const Bins*>slices.task)[0]
    cdef int64_t found[BLOCK]  # private, so a bin that has been checked stays the same
    cdef Py_ssize_t part, at = 0
    if slices.typenum == INT64 and bins.weight_type == NO_TYPE:
        add_ones(<int64_t*>bins.totals, bins.count, <int64_t*>data[SOURCE], slices.length)
        return
    while at < slices.length:
        part = min(slices.length - at, <Py_ssize_t>BLOCK)
        if slices.typenum == FLOAT32:
            find_bins(found, <float*>data[SOURCE] + at, part, &bins)
        elif slices.typenum == FLOAT64:
            find_bins(found, <double*>data[SOURCE] + at, part, &bins)
        else:
            cast(found, INT64, data[SOURCE] + at * item_size(slices.typenum), slices.typenum, part)
        if bins.weight_type == FLOAT32:
            add_weights(<float*>bins.totals, bins.count, found, <float*>data[VALUES] + at, part)
        elif bins.weight_type == FLOAT64:
            add_weights(<double*>bins.totals, bins.count, found, <double*>data[VALUES] + at, part)
        else:
            add_ones(<int64_t*>bins.totals, bins.count, found, part)
        at += part
