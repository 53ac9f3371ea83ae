from tinytensor._core.tensor cimport Tensor

cdef object stream_of(object generator)
cdef int fill_floats(object method, Tensor values) except -1
cdef Tensor draw_words(object bits, Py_ssize_t count)


cdef inline bint is_mersenne(object stream) except -1:
    """Such a stream has methods of its own for the draws in which it follows PyTorch."""
    return type(stream).__name__ == "Mersenne"
