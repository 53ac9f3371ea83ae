"""Python's operators, as a fieldless class between the base and `Tensor`."""

cimport cython
from cpython.object cimport PyObject

from tinytensor._core.base cimport is_tensor
from tinytensor._engine.elementwise cimport IN_PLACE, PLAIN, Rule, unary
from tinytensor._kernels.elements cimport BOOL, INT64
from tinytensor._ops.pointwise cimport operate, power, rule_named
from tinytensor._ops.products cimport matmul_operator


cdef extern from "Python.h":
    Py_hash_t hash_of_address "PyBaseObject_Type.tp_hash"(PyObject* instance)

cdef Rule ADD = rule_named("add")
cdef Rule SUB = rule_named("sub")
cdef Rule MUL = rule_named("mul")
cdef Rule TRUE_DIVIDE = rule_named("true_divide")
cdef Rule FLOOR_DIVIDE = rule_named("floor_divide")
cdef Rule REMAINDER = rule_named("remainder")
cdef Rule AND = rule_named("bitwise_and")
cdef Rule OR = rule_named("bitwise_or")
cdef Rule XOR = rule_named("bitwise_xor")
cdef Rule LEFT_SHIFT = rule_named("bitwise_left_shift")
cdef Rule RIGHT_SHIFT = rule_named("bitwise_right_shift")
cdef Rule NEG = rule_named("neg")
cdef Rule ABS = rule_named("abs")
cdef Rule NOT = rule_named("bitwise_not")
cdef tuple COMPARISONS = tuple([rule_named(name) for name in ("lt", "le", "eq", "ne", "gt", "ge")])  # Python's order


@cython.no_gc
cdef class Operators(TensorBase):
    def __add__(self, other):
        return operate(ADD, self, other, None)

    def __radd__(self, other):
        return operate(ADD, other, self, None)

    def __iadd__(self, other):
        return operate(ADD, self, other, self)

    def __sub__(self, other):
        return operate(SUB, self, other, None)

    def __rsub__(self, other):
        return operate(SUB, other, self, None)

    def __isub__(self, other):
        return operate(SUB, self, other, self)

    def __mul__(self, other):
        return operate(MUL, self, other, None)

    def __rmul__(self, other):
        return operate(MUL, other, self, None)

    def __imul__(self, other):
        return operate(MUL, self, other, self)

    def __truediv__(self, other):
        return operate(TRUE_DIVIDE, self, other, None)

    def __rtruediv__(self, other):
        return operate(TRUE_DIVIDE, other, self, None)

    def __itruediv__(self, other):
        return operate(TRUE_DIVIDE, self, other, self)

    def __floordiv__(self, other):
        return operate(FLOOR_DIVIDE, self, other, None)

    def __rfloordiv__(self, other):
        return operate(FLOOR_DIVIDE, other, self, None)

    def __ifloordiv__(self, other):
        return operate(FLOOR_DIVIDE, self, other, self)

    def __mod__(self, other):
        return operate(REMAINDER, self, other, None)

    def __rmod__(self, other):
        return operate(REMAINDER, other, self, None)

    def __imod__(self, other):
        return operate(REMAINDER, self, other, self)

    def __and__(self, other):
        return operate(AND, self, other, None)

    def __rand__(self, other):
        return operate(AND, other, self, None)

    def __iand__(self, other):
        return operate(AND, self, other, self)

    def __or__(self, other):
        return operate(OR, self, other, None)

    def __ror__(self, other):
        return operate(OR, other, self, None)

    def __ior__(self, other):
        return operate(OR, self, other, self)

    def __xor__(self, other):
        return operate(XOR, self, other, None)

    def __rxor__(self, other):
        return operate(XOR, other, self, None)

    def __ixor__(self, other):
        return operate(XOR, self, other, self)

    def __lshift__(self, other):
        return operate(LEFT_SHIFT, self, other, None)

    def __rlshift__(self, other):
        return operate(LEFT_SHIFT, other, self, None)

    def __ilshift__(self, other):
        return operate(LEFT_SHIFT, self, other, self)

    def __rshift__(self, other):
        return operate(RIGHT_SHIFT, self, other, None)

    def __rrshift__(self, other):
        return operate(RIGHT_SHIFT, other, self, None)

    def __irshift__(self, other):
        return operate(RIGHT_SHIFT, self, other, self)

    def __pow__(self, other, modulo=None):
        return power(self, other, None, PLAIN) if modulo is None else NotImplemented

    def __rpow__(self, other, modulo=None):
        return power(other, self, None, PLAIN) if modulo is None else NotImplemented

    def __ipow__(self, other):
        return power(self, other, self, IN_PLACE)

    def __matmul__(self, other):
        return matmul_operator(self, other)

    def __rmatmul__(self, other):
        return matmul_operator(other, self)

    def __neg__(self):
        return unary(NEG, self)

    def __pos__(self):
        if self.code == BOOL:
            raise RuntimeError("unary + is not defined for bool")
        return self

    def __abs__(self):
        return unary(ABS, self)

    def __invert__(self):
        if self.code > INT64:
            raise TypeError("~ is defined for bool and integer tensors only")
        return unary(NOT, self)

    def __richcmp__(self, other, int which):
        return operate(<Rule>COMPARISONS[which], self, other, None)

    def __hash__(self):
        return hash_of_address(<PyObject*>self)

    def __contains__(self, element):
        matches = operate(<Rule>COMPARISONS[2], self, element, None)
        if not is_tensor(matches):
            raise RuntimeError(f"a tensor can contain a tensor or a number, not {type(element).__name__}")
        return bool(matches.any())
