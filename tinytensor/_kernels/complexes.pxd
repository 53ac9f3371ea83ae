from tinytensor._kernels.formulas cimport Formula


cdef void apply_complex(const Formula* formula, char** data, Py_ssize_t count) noexcept nogil
