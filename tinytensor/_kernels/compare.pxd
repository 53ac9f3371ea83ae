cdef bint all_equal(const void* a, const void* b, int code, Py_ssize_t count) noexcept nogil
