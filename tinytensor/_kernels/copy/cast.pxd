cdef void cast(void* target, int target_type, const void* source, int source_type, Py_ssize_t count) noexcept nogil
