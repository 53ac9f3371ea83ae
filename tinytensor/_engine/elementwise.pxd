cimport cython

from tinytensor._core.base cimport TensorBase

# What an operation does with each kind of dtype that its operands promote to.
cdef enum:
    SAME = 0
    AS_FLOAT = 1  # computes in the default float dtype
    AS_INT64 = 2
    AS_BOOL = 3
    AS_DOUBLE = 4
    TO_REAL = 5  # a complex operand gives a real result
    UNCHANGED = 6  # the result is a copy
    REFUSED = 7  # RuntimeError
    MISSING = 8  # NotImplementedError, which is what PyTorch raises where it has no kernel

cdef enum:
    NUMBERS_MUST_FIT = 1  # a Python number outside the dtype is an error, where otherwise it wraps
    WIDE_NUMBERS = 2  # with a half type, a second operand that is a number keeps float32 precision
    SAME_OUT = 4  # `out` must have the result's very dtype
    NO_BOOLS = 8
    ROW_MAJOR = 16

# How the result is to be had.
cdef enum:
    PLAIN = 0  # as a new tensor, or in `out`
    IN_PLACE = 1  # in `out`, which keeps its shape


@cython.final
cdef class Rule:
    cdef str name
    cdef int formula
    cdef int arity
    cdef int flags
    cdef int by_kind[4]
    cdef int plain_codes  # a bit for each dtype on which the formula runs as it is, and cannot fail


cdef Rule new_rule(str name, int formula, int arity, str kinds, int flags)
cdef object compute(Rule rule, object a, object b, object c, object out, int form, const double* parameters)
cdef int common_code(object a, object b, str op) except -1


cdef inline TensorBase unary(Rule rule, object a):
    return <TensorBase>compute(rule, a, None, None, None, PLAIN, NULL)
