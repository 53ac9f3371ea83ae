"""Look values up in slices: by bisection, by comparing with each of a few, or in a table."""

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport (
    FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, TYPE_COUNT, UINT8, UINT16, UINT32, UINT64, item_size,
)
from tinytensor._kernels.generic cimport is_nan, real
from tinytensor._kernels.parallel.axis cimport INDICES, SOURCE, VALUES, across, slice_at, take_items


cdef enum:
    SEARCHES_AT_ONCE = 8
    COMPARED_AT_ONCE = 1024

ctypedef void (*Search)(const AxisIter* slices, char** data, const void* sought, Py_ssize_t count,
                        uint8_t* scratch) noexcept nogil

cdef Search searches[TYPE_COUNT]


cdef inline void bisect(Py_ssize_t* places, const AxisIter* slices, const char* first, const real* sought,
                        Py_ssize_t count, bint right) noexcept nogil:
    """Several searches in step and without branches, so that their loads overlap."""
    cdef Py_ssize_t i, half, left = slices.length, stride = slices.along[SOURCE], step = across(slices, SOURCE)
    cdef Py_ssize_t at[SEARCHES_AT_ONCE]
    cdef real probe
    for i in range(count):
        at[i] = 0
    while left:
        half = left - (left >> 1)
        for i in range(count):
            probe = (<const real*>(first + i * step))[(at[i] + half - 1) * stride]
            at[i] += half & -<Py_ssize_t>(probe <= sought[i] if right else probe < sought[i])
        left -= half
    for i in range(count):
        places[i] = slices.length if is_nan(sought[i]) else at[i]


cdef Py_ssize_t bisect_indirectly(const AxisIter* slices, const char* source, const Py_ssize_t* sorter,
                                  real sought) noexcept nogil:
    """Only the elements that it meets go through the sorter, if there is one, and are cast."""
    cdef Lookup* task = <Lookup*>slices.task
    cdef Py_ssize_t pick, middle, low = 0, high = slices.length
    cdef const char* element
    cdef uint64_t rounded
    cdef real probe
    if is_nan(sought):
        return high
    while low < high:
        middle = (low + high) // 2
        pick = middle if sorter == NULL else sorter[middle * slices.along[SORTER]]
        if not 0 <= pick < slices.length:
            task.out_of_range = True
            break
        element = source + pick * slices.along[SOURCE] * item_size(task.stored_type)
        if task.stored_type == slices.typenum:
            probe = (<const real*>element)[0]
        else:
            cast(&rounded, task.compared_type, element, task.stored_type, 1)
            cast(&probe, slices.typenum, &rounded, task.compared_type, 1)
        if probe <= sought if task.answer == RIGHTMOST else probe < sought:
            low = middle + 1
        else:
            high = middle
    return low


cdef void compare_with_each(uint8_t* answers, const AxisIter* slices, const real* source, const real* sought,
                            Py_ssize_t count, uint8_t invert) noexcept nogil:
    cdef uint8_t seen[COMPARED_AT_ONCE]
    cdef Py_ssize_t i, j, part
    cdef real candidate
    while count:
        part = min(count, <Py_ssize_t>COMPARED_AT_ONCE)
        memset(seen, 0, part)
        for j in range(slices.length):
            candidate = source[j * slices.along[SOURCE]]
            for i in range(part):
                seen[i] |= sought[i] == candidate
        for i in range(part):
            answers[i] = seen[i] ^ invert
        answers, sought, count = answers + part, sought + part, count - part


cdef bint look_up(uint8_t* answers, const AxisIter* slices, const real* source, const real* sought, Py_ssize_t count,
                  uint8_t invert, uint8_t* table) noexcept nogil:
    """Integers from a narrow range go by a table, if that fits in the scratch and pays."""
    cdef uint64_t low, span
    cdef Py_ssize_t i
    if real is float or real is double:
        return False
    else:
        low = <uint64_t>source[0]
        span = <uint64_t>source[slices.length - 1] - low
        if span >= <uint64_t>slices.scratch_bytes - 1 or <Py_ssize_t>span // 64 + slices.length // 8 > count:
            return False
        memset(table, invert, span + 2)  # the last entry stands for everything outside
        for i in range(slices.length):
            table[<uint64_t>source[i] - low] = invert ^ 1
        for i in range(count):
            answers[i] = table[min(<uint64_t>sought[i] - low, span + 1)]
        return True


cdef void search(const AxisIter* slices, char** data, const real* sought, Py_ssize_t count,
                 uint8_t* scratch) noexcept nogil:
    cdef const Lookup* task = <const Lookup*>slices.task
    cdef int answer = task.answer
    cdef const real* source = <const real*>data[SOURCE]
    cdef Py_ssize_t found[SEARCHES_AT_ONCE]
    cdef Py_ssize_t* places = found
    cdef Py_ssize_t i, part, at = 0
    cdef const char* first
    cdef real nearest
    if data[SORTER] != NULL or task.stored_type != slices.typenum:
        for i in range(count):
            (<Py_ssize_t*>data[INDICES])[i] = bisect_indirectly(
                slices, slice_at(slices, data, SOURCE, i), <Py_ssize_t*>slice_at(slices, data, SORTER, i), sought[i]
            )
        return
    if answer >= PRESENT and slices.length <= FEW_TO_SEARCH:
        compare_with_each(<uint8_t*>data[INDICES], slices, source, sought, count, answer == ABSENT)
        return
    if answer >= PRESENT and look_up(<uint8_t*>data[INDICES], slices, source, sought, count, answer == ABSENT, scratch):
        return
    while at < count:
        part, first = min(count - at, <Py_ssize_t>SEARCHES_AT_ONCE), slice_at(slices, data, SOURCE, at)
        if answer < PRESENT:
            places = <Py_ssize_t*>data[INDICES] + at
        if part < SEARCHES_AT_ONCE:
            for i in range(part):
                bisect(places + i, slices, first + i * across(slices, SOURCE), sought + at + i, 1, answer == RIGHTMOST)
        elif answer == RIGHTMOST:
            bisect(places, slices, first, sought + at, SEARCHES_AT_ONCE, True)
        else:
            bisect(places, slices, first, sought + at, SEARCHES_AT_ONCE, False)
        if answer >= PRESENT:
            for i in range(part):
                nearest = source[min(places[i], slices.length - 1) * slices.along[SOURCE]]
                data[INDICES][at + i] = (nearest == sought[at + i]) != (answer == ABSENT)
        at += part


cdef void search_slices(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    searches[slices.typenum](slices, data, data[SOUGHT], count, <uint8_t*>scratch)


cdef void permute_slices(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Py_ssize_t* picks = <Py_ssize_t*>scratch
    cdef Py_ssize_t i, which
    for which in range(count):
        for i in range(slices.length):
            picks[i] = (<const Py_ssize_t*>slice_at(slices, data, INDICES, which))[i * slices.along[INDICES]]
        for i in range(slices.length):
            if not 0 <= picks[i] < slices.length:
                (<bint*>slices.task)[0] = True
                return
        take_items(slice_at(slices, data, VALUES, which), slices.along[VALUES], slice_at(slices, data, SOURCE, which),
                   slices.along[SOURCE], picks, slices.length, item_size(slices.typenum))


searches[UINT8], searches[INT8] = <Search>search[uint8_t], <Search>search[int8_t]
searches[UINT16], searches[INT16] = <Search>search[uint16_t], <Search>search[int16_t]
searches[UINT32], searches[INT32] = <Search>search[uint32_t], <Search>search[int32_t]
searches[UINT64], searches[INT64] = <Search>search[uint64_t], <Search>search[int64_t]
searches[FLOAT32], searches[FLOAT64] = <Search>search[float], <Search>search[double]
