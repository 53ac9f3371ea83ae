"""Python's operators, as fieldless classes between the base and `Tensor`."""

from cpython.object cimport PyObject

from tinytensor._core.naming cimport name_current_error, named
from tinytensor._core.tensor cimport is_tensor, public_type, shallow_copy
from tinytensor._dispatch.seam cimport AS_USUAL, FROZEN, any_mode, divert, is_plain, is_unusual, traits_of
from tinytensor._engine.elementwise cimport Ufunc, compute_into, take_short_cut
from tinytensor._interop.arrays cimport as_tensor_if_array
from tinytensor._kernels.elements cimport BOOL, is_in_numpy, is_integral_type
from tinytensor._ops.linalg.products cimport matmul_operator
from tinytensor._ops.pointwise.functions cimport UFUNCS
from tinytensor._ops.pointwise.parametrised cimport power_for

from tinytensor._interop.openblas import load_numpy
from tinytensor._dispatch import shapes


cdef extern from "Python.h":
    Py_hash_t hash_of_address "PyBaseObject_Type.tp_hash"(PyObject* instance)


cdef enum:
    FORWARD
    REFLECTED
    AUGMENTED

cdef tuple COMPARISON_NAMES = ("__lt__", "__le__", "__eq__", "__ne__", "__gt__", "__ge__")  # in Python's order
cdef tuple COMPARISONS = tuple([UFUNCS[name.strip("_")] for name in COMPARISON_NAMES])
# The method that a handler gets for an operator, as in PyTorch. For any other it gets the operator's own.
cdef dict SEEN_AS = {
    "__add__": "add", "__radd__": "add", "__iadd__": "add_", "__sub__": "sub", "__isub__": "sub_",
    "__mul__": "mul", "__rmul__": "mul", "__imul__": "mul_", "__truediv__": "div", "__itruediv__": "div_",
    "__ifloordiv__": "floor_divide_", "__mod__": "remainder", "__imod__": "remainder_",
    "__pow__": "pow", "__ipow__": "pow_", "__matmul__": "matmul",
    "__rand__": "bitwise_and", "__ror__": "bitwise_or", "__rxor__": "bitwise_xor",
    "__lt__": "lt", "__le__": "le", "__ne__": "ne", "__gt__": "gt", "__ge__": "ge",
    "__neg__": "neg", "__pos__": "positive", "__abs__": "abs",
}
cdef object PRODUCT_SHAPE = shapes.same_sizes()

include "operators.pxi"  # DeclaredOperators, with `+` and the like, as tools/loops.py writes it


cdef inline object operator(str name, Ufunc ufunc, object tensor, object other, int form):
    """Operators have no call context, and give NotImplemented for an operand of an unknown type."""
    if form != REFLECTED and not any_mode() and is_plain(tensor) and is_plain(other):
        result = take_short_cut(ufunc, <Tensor>tensor, <Tensor>other, form == AUGMENTED)
        if result is not None:
            return result
    return any_operator(name, ufunc, tensor, other, form)


cdef object any_operator(str name, Ufunc ufunc, object tensor, object other, int form):
    if any_mode() or is_unusual(tensor) or is_unusual(other):
        result = divert_binary(name, tensor, other, form, shapes.elementwise)
        if result is not AS_USUAL:
            return result
    if form == REFLECTED:
        return operate(ufunc, other, tensor, False)
    return operate(ufunc, tensor, other, form == AUGMENTED)


cdef object divert_operator(str name, tuple operands, object shape_rule, int ignored_traits=0):
    function = getattr(<object>public_type, SEEN_AS.get(name, name))
    return divert(function, True, traits_of(<PyObject*>operands) & ~ignored_traits, shape_rule, operands, {})


cdef object divert_binary(str name, object tensor, object other, int form, object shape_rule, int ignored_traits=0):
    if form == REFLECTED and is_tensor(other):  # Python has asked a subclass on the right first
        name, tensor, other = name.replace("__r", "__", 1), other, tensor
    try:
        return divert_operator(name, (tensor, other), shape_rule, ignored_traits)
    except TypeError:
        return NotImplemented  # Python then asks the other operand


cdef inline object divert_unary(str name, object tensor):
    return divert_operator(name, (tensor,), shapes.elementwise) if any_mode() or is_unusual(tensor) else AS_USUAL


cdef object operate(Ufunc ufunc, object a, object b, bint in_place):
    result = None
    try:
        result = compute_into(ufunc, a, b, None, a if in_place else None, in_place, NULL)
        return operate_on_array(ufunc, a, b, in_place) if result is NotImplemented else result
    finally:
        if result is None:
            name_current_error(ufunc.name)


cdef object operate_on_array(Ufunc ufunc, object a, object b, bint in_place):
    try:
        array = as_tensor_if_array(b if is_tensor(a) else a, False)
    except Exception as error:
        raise named(error, ufunc.name)
    if array is None:
        return NotImplemented
    if not is_tensor(a):
        return operate(ufunc, array, b, in_place)
    if not in_place and promotes_in_numpy(ufunc, <Tensor>a, <Tensor>array):
        a, array = promoted_by_numpy(ufunc, shallow_copy(<Tensor>a).numpy(), array.numpy())
    return operate(ufunc, a, array, in_place)


cdef bint promotes_in_numpy(Ufunc ufunc, Tensor a, Tensor b) except -1:
    """PyTorch leaves `tensor + ndarray` to NumPy. This says whether that can change the dtype."""
    if not (is_in_numpy(a.typenum) and is_in_numpy(b.typenum)):
        return False
    return a.typenum != b.typenum or (ufunc.name == "true_divide" and is_integral_type(a.typenum))


cdef tuple promoted_by_numpy(Ufunc ufunc, object a, object b):
    numpy = load_numpy()
    common = numpy.result_type(a, b)
    if ufunc.name == "true_divide" and common.kind in "biu":
        common = numpy.float64
    first, second = a.astype(common, copy=False), b.astype(common, copy=False)
    return as_tensor_if_array(first, False), as_tensor_if_array(second, False)


cdef object power(str name, object tensor, object other, int form):
    result = AS_USUAL
    if any_mode() or is_unusual(tensor) or is_unusual(other):
        result = divert_binary(name, tensor, other, form, shapes.elementwise)
    if result is not AS_USUAL:
        return result
    base, exponent = (other, tensor) if form == REFLECTED else (tensor, other)
    try:
        result = operate(power_for(base, exponent), base, exponent, form == AUGMENTED)
    finally:
        if result is AS_USUAL:
            name_current_error("pow")
    return result


cdef object product(str name, object tensor, object other, int form):
    if any_mode() or is_unusual(tensor) or is_unusual(other):
        result = divert_binary(name, tensor, other, form, PRODUCT_SHAPE, FROZEN)
        if result is not AS_USUAL:
            return result
    return matmul_operator(other, tensor) if form == REFLECTED else matmul_operator(tensor, other)


cdef class Operators(DeclaredOperators):
    def __pow__(self, other, modulo=None):
        return power("__pow__", self, other, FORWARD) if modulo is None else NotImplemented

    def __rpow__(self, other, modulo=None):
        return power("__rpow__", self, other, REFLECTED) if modulo is None else NotImplemented

    def __ipow__(self, other):
        return power("__ipow__", self, other, AUGMENTED)

    def __matmul__(self, other):
        return product("__matmul__", self, other, FORWARD)

    def __rmatmul__(self, other):
        return product("__rmatmul__", self, other, REFLECTED)

    def __neg__(self):
        result = divert_unary("__neg__", self)
        return operate(UFUNCS["neg"], self, None, False) if result is AS_USUAL else result

    def __pos__(self):
        result = divert_unary("__pos__", self)
        if result is AS_USUAL and self.typenum == BOOL:
            raise RuntimeError("unary + is not defined for bool")
        return self if result is AS_USUAL else result

    def __abs__(self):
        result = divert_unary("__abs__", self)
        return operate(UFUNCS["abs"], self, None, False) if result is AS_USUAL else result

    def __invert__(self):
        result = divert_unary("__invert__", self)
        if result is AS_USUAL and not is_integral_type(self.typenum):
            raise TypeError("~ is defined for bool and integer tensors only")
        return operate(UFUNCS["bitwise_not"], self, None, False) if result is AS_USUAL else result

    def __richcmp__(self, other, int which):
        return operator(<str>COMPARISON_NAMES[which], <Ufunc>COMPARISONS[which], self, other, FORWARD)

    def __hash__(self):
        return hash_of_address(<PyObject*>self)

    def __contains__(self, element):
        if any_mode() or is_unusual(self) or is_unusual(element):
            result = divert_operator("__contains__", (self, element), shapes.as_written)
            if result is not AS_USUAL:
                return result
        matches = operate(UFUNCS["eq"], self, element, False)
        if not is_tensor(matches):
            raise RuntimeError(f"a tensor can contain a tensor or a number, not {type(element).__name__}")
        return bool(matches.any())
