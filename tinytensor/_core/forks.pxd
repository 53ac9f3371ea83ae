cdef Py_ssize_t count  # of the forks between the first process and this one
