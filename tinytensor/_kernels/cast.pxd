cdef void cast(void* target, int target_code, const void* source, int source_code,
               Py_ssize_t count) noexcept nogil
