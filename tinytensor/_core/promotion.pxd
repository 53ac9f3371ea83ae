from tinytensor._kernels.elements cimport kind_of


# An operand of a later rank widens the result only if it is of a higher kind.
cdef enum:
    WITH_DIMS
    ZERO_DIM
    PYTHON_NUMBER

cdef int promote_distinct(int a, int b) except -1
cdef int promote_ranked(int strong, int weak) except -1
cdef int number_type(int typenum) noexcept


cdef inline bint can_cast_type(int source, int target) noexcept nogil:
    return kind_of(source) <= kind_of(target)


cdef inline int promote(int a, int b) except -1:
    return a if a == b else promote_distinct(a, b)
