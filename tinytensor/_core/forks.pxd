cdef int delay_forks() except -1
cdef void allow_forks() noexcept
