cimport cython

from tinytensor._core.tensor cimport Tensor
from tinytensor._engine.outputs cimport IN_PLACE
from tinytensor._kernels.elementwise.loop cimport Loop


@cython.final
cdef class Ufunc:
    cdef str name
    cdef const Loop* loops  # by type number; NULL where there is none
    cdef int policies[4]  # by kind of dtype
    cdef int arity
    cdef int options
    cdef int unstaged
    cdef int plain_types  # a bit for each dtype whose loop needs no parameter, cannot fail and gives it or bool


cdef object compute_into(Ufunc ufunc, object a, object b, object c, object out, bint in_place, const double* parameters)
cdef Tensor take_short_cut(Ufunc ufunc, Tensor a, Tensor b, bint in_place)
cdef object refuse_operands(Ufunc ufunc, tuple operands)
cdef int common_type(object a, object b) except -1


cdef inline object compute(Ufunc ufunc, object a, object b, object c, object out, const double* parameters=NULL):
    """Each operand is a tensor or a number, or None if there are fewer. `out` may be `IN_PLACE`."""
    result = compute_into(ufunc, a, b, c, a if out is IN_PLACE else out, out is IN_PLACE, parameters)
    return refuse_operands(ufunc, (a, b, c)) if result is NotImplemented else result
