cdef void delay_forks() noexcept
cdef void allow_forks() noexcept
