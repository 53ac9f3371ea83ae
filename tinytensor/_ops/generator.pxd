from tinytensor._core.base cimport TensorBase


cdef object stream_of(object generator, str op)
cdef int fill_floats(object method, TensorBase values) except -1
cdef TensorBase draw_words(object bits, Py_ssize_t count)
