from tinytensor._kernels.generic cimport floating, integer


cdef enum:
    FLOOR_DIVIDE
    TRUNC_DIVIDE
    REMAINDER
    FMOD

# Both return whether an integer was divided by zero.
cdef bint divide_integers(int op, integer* out, const integer* a, const integer* b, Py_ssize_t n) noexcept nogil
cdef bint divide_floats(int op, floating* out, const floating* a, const floating* b, Py_ssize_t n) noexcept nogil
cdef bint shift_integers(bint left, integer* out, const integer* a, const integer* b, Py_ssize_t n) noexcept nogil
cdef bint raise_integers(integer* out, const integer* a, const integer* b, Py_ssize_t n) noexcept nogil
