from tinytensor._kernels.nest cimport Nest

ctypedef struct Copy:
    # The caller fills these. Operand 0 is the target, operand 1 the source, and they share no memory.
    int target_code
    int source_code
    int quirks
    bint streaming
    Nest nest
    # `run_copy` works these out.
    bint converts
    Py_ssize_t width

cdef void run_copy(Copy* copy) noexcept nogil
