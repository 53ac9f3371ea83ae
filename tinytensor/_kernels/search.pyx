"""Look values up in lanes: by bisection, by comparing with each of a few, or in a table."""

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from tinytensor._kernels.elements cimport (
    CODE_COUNT, FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, item_size,
)
from tinytensor._kernels.generic cimport is_nan, real
from tinytensor._kernels.lanes cimport INDICES, SOURCE, VALUES, across, lane_at, take_items


cdef enum:
    SEARCHES_AT_ONCE = 8
    COMPARED_AT_ONCE = 1024

ctypedef void (*Search)(const Lanes* lanes, char** data, const void* sought, Py_ssize_t count,
                        uint8_t* scratch) noexcept nogil

cdef Search searches[CODE_COUNT]


cdef inline void bisect(Py_ssize_t* places, const Lanes* lanes, const char* first, const real* sought,
                        Py_ssize_t count, bint right) noexcept nogil:
    """Several searches in step and without branches, so that their loads overlap."""
    cdef Py_ssize_t i, half, left = lanes.length, stride = lanes.along[SOURCE], step = across(lanes, SOURCE)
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
        places[i] = lanes.length if is_nan(sought[i]) else at[i]


cdef void compare_with_each(uint8_t* answers, const Lanes* lanes, const real* source, const real* sought,
                            Py_ssize_t count, uint8_t invert) noexcept nogil:
    cdef uint8_t seen[COMPARED_AT_ONCE]
    cdef Py_ssize_t i, j, part
    cdef real candidate
    while count:
        part = min(count, <Py_ssize_t>COMPARED_AT_ONCE)
        memset(seen, 0, part)
        for j in range(lanes.length):
            candidate = source[j * lanes.along[SOURCE]]
            for i in range(part):
                seen[i] |= sought[i] == candidate
        for i in range(part):
            answers[i] = seen[i] ^ invert
        answers, sought, count = answers + part, sought + part, count - part


cdef bint look_up(uint8_t* answers, const Lanes* lanes, const real* source, const real* sought, Py_ssize_t count,
                  uint8_t invert, uint8_t* table) noexcept nogil:
    """Integers from a narrow range go by a table, if that fits in the scratch and pays."""
    cdef uint64_t low, span
    cdef Py_ssize_t i
    if real is float or real is double:
        return False
    else:
        low = <uint64_t>source[0]
        span = <uint64_t>source[lanes.length - 1] - low
        if span >= <uint64_t>lanes.scratch_bytes - 1 or <Py_ssize_t>span // 64 + lanes.length // 8 > count:
            return False
        memset(table, invert, span + 2)  # the last entry stands for everything outside
        for i in range(lanes.length):
            table[<uint64_t>source[i] - low] = invert ^ 1
        for i in range(count):
            answers[i] = table[min(<uint64_t>sought[i] - low, span + 1)]
        return True


cdef void search(const Lanes* lanes, char** data, const real* sought, Py_ssize_t count,
                 uint8_t* scratch) noexcept nogil:
    cdef int answer = (<const int*>lanes.task)[0]
    cdef const real* source = <const real*>data[SOURCE]
    cdef Py_ssize_t found[SEARCHES_AT_ONCE]
    cdef Py_ssize_t* places = found
    cdef Py_ssize_t i, part, at = 0
    cdef const char* first
    if answer >= PRESENT and lanes.length <= FEW_TO_SEARCH:
        compare_with_each(<uint8_t*>data[INDICES], lanes, source, sought, count, answer == ABSENT)
        return
    if answer >= PRESENT and look_up(<uint8_t*>data[INDICES], lanes, source, sought, count, answer == ABSENT, scratch):
        return
    while at < count:
        part, first = min(count - at, <Py_ssize_t>SEARCHES_AT_ONCE), lane_at(lanes, data, SOURCE, at)
        if answer < PRESENT:
            places = <Py_ssize_t*>data[INDICES] + at
        if part < SEARCHES_AT_ONCE:
            for i in range(part):
                bisect(places + i, lanes, first + i * across(lanes, SOURCE), sought + at + i, 1, answer == RIGHTMOST)
        elif answer == RIGHTMOST:
            bisect(places, lanes, first, sought + at, SEARCHES_AT_ONCE, True)
        else:
            bisect(places, lanes, first, sought + at, SEARCHES_AT_ONCE, False)
        for i in range(part if answer >= PRESENT else 0):
            data[INDICES][at + i] = (
                source[min(places[i], lanes.length - 1) * lanes.along[SOURCE]] == sought[at + i]
            ) ^ (answer == ABSENT)
        at += part


cdef void search_lanes(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    searches[lanes.code](lanes, data, data[SOUGHT], count, <uint8_t*>scratch)


cdef void permute_lanes(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Py_ssize_t* picks = <Py_ssize_t*>scratch
    cdef Py_ssize_t i, lane
    for lane in range(count):
        for i in range(lanes.length):
            picks[i] = (<const Py_ssize_t*>lane_at(lanes, data, INDICES, lane))[i * lanes.along[INDICES]]
        for i in range(lanes.length):
            if not 0 <= picks[i] < lanes.length:
                (<bint*>lanes.task)[0] = True
                return
        take_items(lane_at(lanes, data, VALUES, lane), lanes.along[VALUES], lane_at(lanes, data, SOURCE, lane),
                   lanes.along[SOURCE], picks, lanes.length, item_size(lanes.code))


searches[UINT8], searches[INT8] = <Search>search[uint8_t], <Search>search[int8_t]
searches[UINT16], searches[INT16] = <Search>search[uint16_t], <Search>search[int16_t]
searches[UINT32], searches[INT32] = <Search>search[uint32_t], <Search>search[int32_t]
searches[UINT64], searches[INT64] = <Search>search[uint64_t], <Search>search[int64_t]
searches[FLOAT32], searches[FLOAT64] = <Search>search[float], <Search>search[double]
