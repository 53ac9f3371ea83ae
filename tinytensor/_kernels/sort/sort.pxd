from tinytensor._kernels.parallel.axis cimport AxisIter

# What `sort_slices` picks from each slice. Equal elements keep their order.
cdef enum:
    FIRST_K  # the first `k` in order
    KTH  # the one at position `k` of that order
    KTH_OR_NAN  # the same, but the first NaN if there is one
    QUANTILES  # the `k` values at `positions`, which may lie between two elements; floats only, no indices
    ROWS  # all, where the one slice is a row-major matrix with rows of `k` elements

ctypedef struct Ordering:
    int pick
    Py_ssize_t k
    bint descending
    const double* positions

cdef Py_ssize_t ordering_scratch(Py_ssize_t length) noexcept nogil
# The task is an Ordering. VALUES and INDICES may each be NULL.
cdef void sort_slices(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil
