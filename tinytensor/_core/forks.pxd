cdef void delay_forks() noexcept
cdef void allow_forks() noexcept
cdef void count_numpy_calls(int change) noexcept
