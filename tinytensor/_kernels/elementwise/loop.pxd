"""The dense loop of one elementwise operation on one dtype, as `tools/loops.py` writes it."""

# `data` is the result and then the operands, or NULL for those it lacks. The result may be the very same run as an
# operand. `p` is the call's parameters. It returns whether an integer was divided by zero, which it then took for 1.
ctypedef bint (*Loop)(char** data, Py_ssize_t count, const double* p) noexcept nogil
