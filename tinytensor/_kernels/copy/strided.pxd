from tinytensor._kernels.parallel.iterator cimport StridedIter

ctypedef struct Copy:
    # The caller fills these. Operand 0 is the target, operand 1 the source, and they share no memory.
    int target_type
    int source_type
    int quirks
    bint streaming
    StridedIter it
    # `run_copy` works these out.
    bint converts
    Py_ssize_t width

cdef void run_copy(Copy* copy) noexcept nogil
