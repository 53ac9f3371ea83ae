from tinytensor._kernels.lanes cimport Lanes

# What `order_lanes` picks from each lane. Equal elements keep their order.
cdef enum:
    FIRST_K  # the first `k` in order
    KTH  # the one at position `k` of that order
    KTH_OR_NAN  # the same, but the first NaN if there is one
    QUANTILES  # the `k` values at `positions`, which may lie between two elements; floats only, no indices
    ROWS  # all, where the one lane is a row-major matrix with rows of `k` elements

ctypedef struct Ordering:
    int pick
    Py_ssize_t k
    bint descending
    const double* positions

# What `search_lanes` writes for each value.
cdef enum:
    LEFTMOST  # the first place to insert it
    RIGHTMOST
    PRESENT  # a bool
    ABSENT

cdef enum:
    SOUGHT = 1  # the operand of the values, which has one for each lane
    FEW_TO_SEARCH = 24  # up to this length, PRESENT and ABSENT take any source; past it, a private sorted one

cdef Py_ssize_t ordering_scratch(Py_ssize_t length) noexcept nogil
# The task is an Ordering. VALUES and INDICES may each be NULL.
cdef void order_lanes(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil
# The task is an int. The dtype is a plain one, and SOUGHT and INDICES are row-major.
# Past FEW_TO_SEARCH, PRESENT and ABSENT need some scratch, and go faster with more.
cdef void search_lanes(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil
# VALUES = SOURCE[INDICES], with scratch for the indices. The task is a bint, set if one is out of range.
cdef void permute_lanes(const Lanes* lanes, char** data, Py_ssize_t count, char* scratch) noexcept nogil
