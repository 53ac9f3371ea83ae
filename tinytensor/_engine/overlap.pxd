from tinytensor._kernels.elements cimport Array

# Addresses from `start` up to, but without, `stop`.
ctypedef struct Extent:
    const char* start
    const char* stop

cdef Extent extent_of(const Array* array) noexcept nogil
cdef bint overlaps(const Array* a, const Array* b) noexcept nogil
cdef bint same_elements(const Array* a, const Array* b) noexcept nogil
cdef int check_distinct_elements(const Array* array, str op) except -1


cdef inline bint extents_meet(Extent a, Extent b) noexcept nogil:
    return a.start < b.stop and b.start < a.stop
