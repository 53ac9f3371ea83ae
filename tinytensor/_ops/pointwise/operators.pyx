"""Python's operators, as fieldless classes between the base and `Tensor`."""

from cpython.object cimport PyObject

from tinytensor._core.naming cimport name_current_error
from tinytensor._core.tensor cimport is_tensor
from tinytensor._engine.elementwise cimport Ufunc, operate
from tinytensor._engine.outputs cimport IN_PLACE
from tinytensor._kernels.elements cimport BOOL, is_integral_type
from tinytensor._ops.linalg.products cimport matmul_operator
from tinytensor._ops.pointwise.functions cimport UFUNCS
from tinytensor._ops.pointwise.parametrised cimport power_for


cdef extern from "Python.h":
    Py_hash_t hash_of_address "PyBaseObject_Type.tp_hash"(PyObject* instance)

cdef tuple COMPARISONS = tuple([UFUNCS[name] for name in ("lt", "le", "eq", "ne", "gt", "ge")])  # Python's order

include "operators.pxi"  # DeclaredOperators, with `+` and the like, as tools/loops.py writes it


cdef object power(object base, object exponent, object out):
    result = None
    try:
        result = operate(power_for(base, exponent), base, exponent, out)
    finally:
        if result is None:
            name_current_error("pow")
    return result


cdef class Operators(DeclaredOperators):
    def __pow__(self, other, modulo=None):
        return power(self, other, None) if modulo is None else NotImplemented

    def __rpow__(self, other, modulo=None):
        return power(other, self, None) if modulo is None else NotImplemented

    def __ipow__(self, other):
        return power(self, other, IN_PLACE)

    def __matmul__(self, other):
        return matmul_operator(self, other)

    def __rmatmul__(self, other):
        return matmul_operator(other, self)

    def __neg__(self):
        return operate(UFUNCS["neg"], self, None, None)

    def __pos__(self):
        if self.typenum == BOOL:
            raise RuntimeError("unary + is not defined for bool")
        return self

    def __abs__(self):
        return operate(UFUNCS["abs"], self, None, None)

    def __invert__(self):
        if not is_integral_type(self.typenum):
            raise TypeError("~ is defined for bool and integer tensors only")
        return operate(UFUNCS["bitwise_not"], self, None, None)

    def __richcmp__(self, other, int which):
        return operate(<Ufunc>COMPARISONS[which], self, other, None)

    def __hash__(self):
        return hash_of_address(<PyObject*>self)

    def __contains__(self, element):
        matches = operate(UFUNCS["eq"], self, element, None)
        if not is_tensor(matches):
            raise RuntimeError(f"a tensor can contain a tensor or a number, not {type(element).__name__}")
        return bool(matches.any())
