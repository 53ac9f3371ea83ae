from tinytensor._kernels.formulas cimport Formula


# `data` is the result and then the operands, all dense. The result may be the very same run as an operand.
cdef void apply(Formula* formula, char** data, Py_ssize_t count) noexcept nogil
