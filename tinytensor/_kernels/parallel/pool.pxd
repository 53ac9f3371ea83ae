cdef enum:
    # Work on fewer bytes than this keeps the GIL and stays on one thread.
    LARGE_BYTES = 192 * 1024

ctypedef void (*Task)(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil

cdef void parallel_for(Task task, void* context, Py_ssize_t count) noexcept nogil
cdef int thread_count() noexcept nogil
cdef void set_thread_count(Py_ssize_t count) noexcept nogil
