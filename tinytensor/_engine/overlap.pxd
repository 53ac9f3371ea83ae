from tinytensor._kernels.elements cimport Array

cdef bint overlaps(const Array* a, const Array* b) noexcept nogil
cdef bint same_elements(const Array* a, const Array* b) noexcept nogil
cdef int check_distinct_elements(const Array* array) except -1
