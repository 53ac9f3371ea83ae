from tinytensor._kernels.elementwise.loop cimport Loop
from tinytensor._kernels.generic cimport floating

ctypedef double (*Exact)(double a, double b) noexcept nogil

cdef bint with_fallback(Loop loop, Exact exact, floating* out, char** data, Py_ssize_t left) noexcept nogil
# For one operand. `usual` gives the same bits as `loop` from `low` to `high`, and sooner.
cdef bint by_range(Loop usual, Loop loop, floating* out, char** data, Py_ssize_t left, double low,
                   double high) noexcept nogil
