"""Running sums, products and extremes along slices."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from tinytensor._kernels.elements cimport (
    COMPLEX64, COMPLEX128, FLOAT32, FLOAT64, INT32, INT64, TYPE_COUNT, UINT32, UINT64, cdouble, cfloat,
    is_integral_type, item_size,
)
from tinytensor._kernels.parallel.axis cimport INDICES, SOURCE, VALUES, across, plain_type, slice_at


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

cdef enum:
    FEWEST_ACROSS = 8  # neighbouring slices that are worth a vector
    INTERLEAVED = 4  # slices whose additions overlap in time

ctypedef void (*Scan)(const AxisIter* slices, char** data, Py_ssize_t count, void* state) noexcept nogil

cdef Scan extremes[TYPE_COUNT]


cdef int scan_type(int scan, int typenum) noexcept nogil:
    if typenum == UINT32 and scan >= MAXIMUM:
        return INT64
    return INT32 if is_integral_type(typenum) and item_size(typenum) < 4 else plain_type(typenum)


cdef inline bint are_side_by_side(const AxisIter* slices, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t width = item_size(slices.typenum)
    return count >= FEWEST_ACROSS and across(slices, SOURCE) == width and across(slices, VALUES) == width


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
                                  Py_ssize_t source_step, const AxisIter* slices, Py_ssize_t count,
                                  bint product) noexcept nogil:
    """The steps, from one slice to the next, count elements."""
    cdef Py_ssize_t _, which, source_stride = slices.along[SOURCE], target_stride = slices.along[VALUES]
    restart(totals, count, product)
    for _ in range(slices.length):
        for which in range(count):
            take_in(&totals[which], &target[which * target_step], &source[which * source_step], product)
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


cdef inline void accumulate_as(total* wide, term* target, const term* source, const AxisIter* slices, Py_ssize_t count,
                               bint product) noexcept nogil:
    cdef total few[INTERLEAVED]
    cdef Py_ssize_t part, width = sizeof(term)
    cdef Py_ssize_t source_step = across(slices, SOURCE) // width, target_step = across(slices, VALUES) // width
    while count:
        if are_side_by_side(slices, count):
            part = min(count, <Py_ssize_t>SCANNED_AT_ONCE)
            accumulate_group(wide, target, 1, source, 1, slices, part, product)
        elif count >= INTERLEAVED and total is double:
            part = INTERLEAVED
            accumulate_group(&few[0], target, target_step, source, source_step, slices, INTERLEAVED, product)
        elif slices.along[SOURCE] == slices.along[VALUES] == 1:
            part = 1
            accumulate_dense(wide, target, source, slices.length, product)
        else:
            part = 1
            accumulate_group(&few[0], target, 0, source, 0, slices, 1, product)
        source, target, count = source + part * source_step, target + part * target_step, count - part


cdef void accumulate(const AxisIter* slices, char** data, Py_ssize_t count, total* wide, term* _) noexcept nogil:
    if (<const int*>slices.task)[0] == PRODUCT:
        accumulate_as(wide, <term*>data[VALUES], <const term*>data[SOURCE], slices, count, True)
    else:
        accumulate_as(wide, <term*>data[VALUES], <const term*>data[SOURCE], slices, count, False)


cdef inline bint displaces(ordered value, ordered best, bint greatest) noexcept nogil:
    """As in PyTorch, the latest of equals wins, and NaN beats all else."""
    cdef bint wins = value >= best if greatest else value <= best
    if ordered is float or ordered is double:
        wins |= value != value
    return wins


cdef inline void track_slice(ordered* values, Py_ssize_t* indices, const ordered* source, const AxisIter* slices,
                             bint greatest) noexcept nogil:
    cdef Py_ssize_t i, at = 0, source_stride = slices.along[SOURCE], stride = slices.along[VALUES]
    cdef ordered value, best = source[0]
    cdef Py_ssize_t length = slices.length
    for i in range(length):
        value = source[i * source_stride]
        if expect(displaces(value, best, greatest), False):  # a branch keeps `best` off the critical path
            best, at = value, i
        values[i * stride], indices[i * stride] = best, at


cdef inline void track_side_by_side(ordered* values, Py_ssize_t* indices, const ordered* source, const AxisIter* slices,
                                    Py_ssize_t count, bint greatest) noexcept nogil:
    cdef Py_ssize_t i, which, at, stride = slices.along[VALUES]
    cdef ordered value, best
    cdef bint wins
    for which in range(count):
        values[which], indices[which] = source[which], 0
    for i in range(1, slices.length):
        source, values, indices = source + slices.along[SOURCE], values + stride, indices + stride
        for which in range(count):
            value, best, at = source[which], values[which - stride], indices[which - stride]
            wins = displaces(value, best, greatest)
            values[which], indices[which] = value if wins else best, i if wins else at


cdef void track(const AxisIter* slices, char** data, Py_ssize_t count, ordered* _) noexcept nogil:
    """VALUES and INDICES have the same strides."""
    cdef bint greatest = (<const int*>slices.task)[0] == MAXIMUM
    cdef Py_ssize_t which
    if are_side_by_side(slices, count):
        track_side_by_side(<ordered*>data[VALUES], <Py_ssize_t*>data[INDICES], <const ordered*>data[SOURCE], slices,
                           count, greatest)
        return
    for which in range(count):
        track_slice(<ordered*>slice_at(slices, data, VALUES, which),
                    <Py_ssize_t*>slice_at(slices, data, INDICES, which),
                    <const ordered*>slice_at(slices, data, SOURCE, which), slices, greatest)


cdef void scan_slices(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef cdouble wide[SCANNED_AT_ONCE]
    if (<const int*>slices.task)[0] >= MAXIMUM:
        extremes[slices.typenum](slices, data, count, NULL)
    elif slices.typenum == FLOAT32:
        accumulate(slices, data, count, <double*>wide, <float*>NULL)
    elif slices.typenum == FLOAT64:
        accumulate(slices, data, count, <double*>wide, <double*>NULL)
    elif slices.typenum == COMPLEX64:
        accumulate(slices, data, count, <cdouble*>wide, <cfloat*>NULL)
    elif slices.typenum == COMPLEX128:
        accumulate(slices, data, count, <cdouble*>wide, <cdouble*>NULL)
    elif item_size(slices.typenum) == 8:
        accumulate(slices, data, count, <uint64_t*>wide, <uint64_t*>NULL)
    else:
        accumulate(slices, data, count, <uint32_t*>wide, <uint32_t*>NULL)


extremes[INT32], extremes[INT64], extremes[UINT64] = <Scan>track[int32_t], <Scan>track[int64_t], <Scan>track[uint64_t]
extremes[FLOAT32], extremes[FLOAT64] = <Scan>track[float], <Scan>track[double]
