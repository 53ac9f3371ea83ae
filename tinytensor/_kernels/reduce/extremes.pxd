"""The dense loops that find the highest or lowest items, and where they are. NaN wins, and the first of equals."""

from libc.math cimport NAN
from libc.stdint cimport int64_t, uint16_t

from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, item_size
from tinytensor._kernels.generic cimport floating, is_nan, real
from tinytensor._kernels.halves cimport widen
from tinytensor._kernels.simd cimport vectors
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES


cdef enum:
    MOST_LANES = VECTOR_BYTES // 4
    SLOW_LANES = 16
    SEARCH_SPAN = 128


cdef inline void find_extremes(real* totals, int64_t* places, bint each_row, const real* data, Py_ssize_t step,
                               Py_ssize_t rows, Py_ssize_t n, Py_ssize_t first, bint highest) noexcept nogil:
    cdef const real* a
    cdef real best, value
    cdef Py_ssize_t i, row, done = 0
    cdef int64_t place
    while not each_row and places == NULL and done + 4 <= rows:
        a = data + done * step
        for i in range(n):
            totals[i] = extreme_of_five(totals[i], a[i], a[i + step], a[i + 2 * step], a[i + 3 * step], highest)
        done += 4
    for row in range(done, rows):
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


cdef inline real better(real a, real b, bint highest) noexcept nogil:
    return (a if a > b else b) if highest else (a if a < b else b)


cdef inline real extreme(real best, real a, bint highest) noexcept nogil:
    return a if (a > best if highest else a < best) | is_nan(a) else best


cdef inline real extreme_of_five(real best, real a, real b, real c, real d, bint highest) noexcept nogil:
    """Nested calls of `extreme` would not vectorise. `better` keeps a NaN that is its second argument."""
    best = better(better(better(a, b, highest), better(c, d, highest), highest), best, highest)
    if real is float or real is double:
        best += <real>NAN if is_nan(a) | is_nan(b) | is_nan(c) | is_nan(d) else <real>-0.0
    return best


cdef inline bint beats(real a, real best, bint highest) noexcept nogil:
    return (a > best if highest else a < best) | (is_nan(a) & (not is_nan(best)))


cdef inline real extreme_of(const real* a, Py_ssize_t n, bint highest) noexcept nogil:
    cdef real best = a[0]
    cdef int any_nan = 0
    cdef Py_ssize_t i
    if n * sizeof(real) >= 4 * VECTOR_BYTES:
        if real is float:
            if extreme_in_vectors(<vectors.floats*>NULL, <const char*>a, FLOAT32, n, highest, &best):
                return best
        elif real is double:
            if extreme_in_vectors(<vectors.doubles*>NULL, <const char*>a, FLOAT64, n, highest, &best):
                return best
        elif sizeof(real) == 8 and n >= SLOW_LANES:
            return extreme_in_lanes(a, n, highest)
    if real is float or real is double:
        if n > SEARCH_SPAN:
            for i in range(n):
                any_nan |= is_nan(a[i])
            if any_nan:
                return <real>NAN
    for i in range(n):
        best = extreme(best, a[i], highest)
    return best


cdef inline float extreme_of_halves(const uint16_t* a, int typenum, Py_ssize_t n, bint highest) noexcept nogil:
    cdef float best = widen(a[0], typenum)
    cdef Py_ssize_t i
    if not extreme_in_vectors(<vectors.floats*>NULL, <const char*>a, typenum, n, highest, &best):
        for i in range(n):
            best = extreme(best, widen(a[i], typenum), highest)
    return best


cdef inline real extreme_in_lanes(const real* a, Py_ssize_t n, bint highest) noexcept nogil:
    """Comparing 64-bit integers takes several cycles, in which other lanes can go on."""
    cdef real lanes[SLOW_LANES]
    cdef Py_ssize_t i, lane
    for lane in range(SLOW_LANES):
        lanes[lane] = a[n - SLOW_LANES + lane]
    for i in range(n // SLOW_LANES):
        for lane in range(SLOW_LANES):
            lanes[lane] = better(a[i * SLOW_LANES + lane], lanes[lane], highest)
    for lane in range(1, SLOW_LANES):
        lanes[0] = better(lanes[lane], lanes[0], highest)
    return lanes[0]


cdef inline bint extreme_in_vectors(vectors.reals* kind, const char* a, int typenum, Py_ssize_t n, bint highest,
                                    floating* best) noexcept nogil:
    """Of at least four vectors. False, with nothing found, if there may be a NaN, which a sum reveals."""
    cdef Py_ssize_t i, count = VECTOR_BYTES // sizeof(floating), step = count * item_size(typenum), at = 0
    cdef Py_ssize_t last = n * item_size(typenum) - 4 * step
    cdef vectors.reals bests[4]
    cdef vectors.reals sums[4]
    cdef vectors.reals some
    cdef floating lanes[MOST_LANES]
    for i in range(4):
        vectors.read_as(&bests[i], a + last + i * step, typenum)
        sums[i] = bests[i]
    while at < last:
        for i in range(4):
            vectors.read_as(&some, a + at + i * step, typenum)
            keep_better(&bests[i], &some, highest)
            sums[i] += some
        at += 4 * step
    for i in range(1, 4):
        keep_better(&bests[0], &bests[i], highest)
        sums[0] += sums[i]
    if vectors.any_nan(&sums[0]):
        return False
    vectors.write(lanes, &bests[0])
    for i in range(1, count):
        lanes[0] = better(lanes[i], lanes[0], highest)
    best[0] = lanes[0]
    return True


cdef inline void keep_better(vectors.reals* best, const vectors.reals* some, bint highest) noexcept nogil:
    if highest:
        vectors.keep_higher(best, some)
    else:
        vectors.keep_lower(best, some)


cdef inline Py_ssize_t position_of(real wanted, const real* a, Py_ssize_t n) noexcept nogil:
    """The first that is `wanted`; the last, should another thread have changed them all."""
    cdef Py_ssize_t i = 0
    cdef int lane, first, span = <int>min(n, <Py_ssize_t>SEARCH_SPAN)
    if is_nan(wanted):
        while i < n - 1 and not is_nan(a[i]):
            i += 1
        return i
    if sizeof(real) >= 4 and n * sizeof(real) >= VECTOR_BYTES:
        if real is float:
            return search(<vectors.floats*>NULL, &wanted, <const char*>a, n)
        elif real is double:
            return search(<vectors.doubles*>NULL, &wanted, <const char*>a, n)
        elif sizeof(real) == 4:
            return search(<vectors.ints*>NULL, &wanted, <const char*>a, n)
        else:
            return search(<vectors.longs*>NULL, &wanted, <const char*>a, n)
    while True:
        first = SEARCH_SPAN
        for lane in range(span):
            first = min(first, lane if a[i + lane] == wanted else <int>SEARCH_SPAN)
        if first < span or i + span == n:
            return i + min(first, span - 1)
        i = min(i + span, n - span)


cdef inline Py_ssize_t search(vectors.lanes* kind, const void* wanted, const char* items, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t width = vectors.lane_bytes(kind), at = 0, last = n * width - VECTOR_BYTES
    cdef vectors.lanes copies, some
    cdef int lane
    vectors.splat(&copies, wanted)
    while at + 3 * VECTOR_BYTES < last and not vectors.four_hold(items + at, &copies):
        at += 4 * VECTOR_BYTES
    while at < last:
        vectors.read(&some, items + at)
        lane = vectors.first_equal(&some, &copies)
        if lane >= 0:
            return at // width + lane
        at += VECTOR_BYTES
    vectors.read(&some, items + last)
    lane = vectors.first_equal(&some, &copies)
    return last // width + lane if lane >= 0 else n - 1
