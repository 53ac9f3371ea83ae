from tinytensor._kernels.parallel.iterator cimport StridedIter

cdef void fill_masked(StridedIter* it, const void* element, Py_ssize_t width, bint threaded) noexcept nogil
