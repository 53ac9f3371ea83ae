cdef bint all_equal(const void* a, const void* b, int typenum, Py_ssize_t count) noexcept nogil
