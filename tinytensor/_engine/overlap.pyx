"""Whether arrays share memory, judged by address, so that two imports of one buffer count too."""

from tinytensor._core.shape cimport same_sizes
from tinytensor._kernels.elements cimport MAX_DIMS, divide_up, item_size, magnitude
from tinytensor._kernels.memoryviews cimport array_sizes


cdef enum:
    MOST_SEARCH_STEPS = 1_000_000

# Two arrays overlap if some sum of `step * n`, with each n from 0 to `most`, lands in a small window.
ctypedef struct Term:
    Py_ssize_t step
    Py_ssize_t most
    Py_ssize_t rest  # the largest sum of the terms after this one

ctypedef struct Search:
    int count
    Py_ssize_t steps_left
    Term terms[2 * MAX_DIMS]


# Addresses from `start` up to, but without, `stop`.
ctypedef struct Extent:
    const char* start
    const char* stop


cdef Extent extent_of(const Array* array) noexcept nogil:
    cdef Extent extent = Extent(array.data, array.data + item_size(array.typenum))
    cdef Py_ssize_t span
    cdef int dim
    if array.count == 0:
        return Extent(NULL, NULL)
    if array.row_major:
        return Extent(array.data, array.data + array.count * item_size(array.typenum))
    for dim in range(array.rank):
        span = (array.sizes[dim] - 1) * array.strides[dim] * array.stride_unit
        if span < 0:
            extent.start += span
        else:
            extent.stop += span
    return extent


cdef bint overlaps(const Array* a, const Array* b) noexcept nogil:
    """Exact for interleaved layouts too, such as two columns. A search that takes too long says yes."""
    cdef Extent a_extent = extent_of(a), b_extent = extent_of(b)
    cdef Search search
    cdef Py_ssize_t distance, rest = 0
    cdef int i
    if not (a_extent.start < b_extent.stop and b_extent.start < a_extent.stop):
        return False
    search.count, search.steps_left = 0, MOST_SEARCH_STEPS
    add_terms(&search, a)
    add_terms(&search, b)
    for i in range(search.count - 1, -1, -1):
        search.terms[i].rest = rest
        rest += search.terms[i].step * search.terms[i].most
    # Walk up from a's lowest byte and down from b's highest: the walks must meet.
    distance = b_extent.stop - 1 - a_extent.start
    return reaches(&search, 0, distance - item_size(a.typenum) - item_size(b.typenum) + 2, distance)


cdef void add_terms(Search* search, const Array* array) noexcept nogil:
    """Keep the terms in descending order of step, one for each step."""
    cdef Py_ssize_t step
    cdef int dim, at, i
    for dim in range(array.rank):
        step = magnitude(array.strides[dim] * array.stride_unit)
        if array.sizes[dim] == 1 or step == 0:
            continue
        at = 0
        while at < search.count and search.terms[at].step > step:
            at += 1
        if at == search.count or search.terms[at].step != step:
            for i in range(search.count, at, -1):
                search.terms[i] = search.terms[i - 1]
            search.terms[at] = Term(step, 0, 0)
            search.count += 1
        search.terms[at].most += array.sizes[dim] - 1


cdef bint reaches(Search* search, int first, Py_ssize_t low, Py_ssize_t high) noexcept nogil:
    cdef const Term* term = &search.terms[first]
    cdef Py_ssize_t n
    if first == search.count:
        return low <= 0 <= high
    for n in range(divide_up(low - term.rest, term.step), min(term.most, high // term.step) + 1):
        search.steps_left -= 1
        if search.steps_left < 0 or reaches(search, first + 1, low - n * term.step, high - n * term.step):
            return True
    return False


cdef bint same_elements(const Array* a, const Array* b) noexcept nogil:
    """Whether each element of one is, in place and type, the same element of the other."""
    cdef int dim
    if a.data != b.data or a.typenum != b.typenum or a.quirks != b.quirks:
        return False
    if not same_sizes(array_sizes(a), array_sizes(b)):
        return False
    for dim in range(a.rank):
        if a.sizes[dim] != 1 and a.strides[dim] * a.stride_unit != b.strides[dim] * b.stride_unit:
            return False
    return True


cdef int check_distinct_elements(const Array* array) except -1:
    cdef int dim
    if array.row_major:
        return 0
    for dim in range(array.rank):
        if array.strides[dim] == 0 and array.sizes[dim] > 1:
            raise RuntimeError(
                f"cannot write to an expanded tensor, whose elements along dim {dim} are one and the same; "
                "clone() it first"
            )
    return 0
