from tinytensor._kernels.parallel.axis cimport AxisIter

# What `search_slices` writes for each value.
cdef enum:
    LEFTMOST  # the first place to insert it
    RIGHTMOST
    PRESENT  # a bool
    ABSENT

cdef enum:
    SOUGHT = 1  # the operand of the values, which has one for each slice
    SORTER = 3  # the order in which to read the source, or NULL
    FEW_TO_SEARCH = 24  # up to this length, PRESENT and ABSENT take any source; past it, a private sorted one

ctypedef struct Lookup:
    int answer
    int stored_type  # of the source
    int compared_type  # that its elements are rounded to
    bint out_of_range  # set if the sorter was

# The task is a Lookup. SOUGHT has the plain form of the compared dtype, and it and INDICES are row-major.
# A source of another dtype, or with a sorter, is for LEFTMOST and RIGHTMOST alone, and takes longer for each value.
# Past FEW_TO_SEARCH, PRESENT and ABSENT need some scratch, and go faster with more.
cdef void search_slices(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil
# VALUES = SOURCE[INDICES], with scratch for the indices. The task is a bint, set if one is out of range.
cdef void permute_slices(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil
