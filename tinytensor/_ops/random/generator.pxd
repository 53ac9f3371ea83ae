from tinytensor._core.tensor cimport Tensor

cdef object stream_of(object generator)
cdef int fill_floats(object method, Tensor values) except -1
cdef Tensor draw_words(object bits, Py_ssize_t count)
