"""Elementwise functions. The regular ones are made from `pointwise_tables`; the others follow them."""

from libc.math cimport fabs, fmax, fmin, pow as float_power

from tinytensor._core.base cimport TensorBase, data_of, is_tensor, new_empty
from tinytensor._core.dtype cimport code_name, dtype_of
from tinytensor._core.promotion cimport INTEGER_KIND, kind_of, promote
from tinytensor._engine.arguments cimport read_int
from tinytensor._engine.checks cimport check_mask_dtype, input_or_self
from tinytensor._engine.elementwise cimport (
    IN_PLACE, NO_BOOLS, NUMBERS_MUST_FIT, PLAIN, ROW_MAJOR, SAME_OUT, WIDE_NUMBERS, common_code, compute, new_rule,
)
from tinytensor._engine.scalars cimport (
    Element, Scalar, as_number, largest_finite, read_number, read_scalar, store_scalar,
)
from tinytensor._interop.arrays cimport as_operand, is_ndarray
from tinytensor._kernels cimport formulas as f
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport (
    BFLOAT16, BOOL, COMPLEX128, FLOAT16, FLOAT32, FLOAT64, INT64, UINT8, is_complex_code, real_code,
)

from tinytensor._ops.pointwise_tables import BINARY, UNARY

cdef dict RULES = {}


cdef Rule listed(str name, int formula, int arity, str kinds, int flags):
    RULES[name] = rule = new_rule(name, formula, arity, kinds, flags)
    return rule


cdef Rule rule_named(str name):
    return RULES[name]


cdef inline object with_arrays(Rule rule, object a, object b, object c, object out, int form, const double* parameters):
    result = compute(rule, a, b, c, out, form, parameters)
    if result is NotImplemented and (is_ndarray(a) or is_ndarray(b) or is_ndarray(c)):
        a, b, c = [as_operand(item, rule.name, "an operand") if is_ndarray(item) else item for item in (a, b, c)]
        return compute(rule, a, b, c, out, form, parameters)
    return result


cdef object evaluate(Rule rule, object a, object b, object c, object out, int form, const double* parameters):
    """`compute`, for operands that may be ndarrays too. Anything else is a TypeError."""
    result = with_arrays(rule, a, b, c, out, form, parameters)
    if result is NotImplemented:
        given = ", ".join([type(item).__name__ for item in (a, b, c)[:rule.arity]])
        raise TypeError(f"{rule.name}: expected tensors, ndarrays or numbers; got {given}")
    return result


cdef object operate(Rule rule, object a, object b, object target):
    """For a Python operator, which gives NotImplemented for an unknown type. `target` is None, or `a` in place."""
    return with_arrays(rule, a, b, None, target, IN_PLACE, NULL)


cdef void define(object function, str name, str doc):
    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc
    globals()[name] = function


cdef tuple unary_functions(Rule rule):
    def function(TensorBase input not None, *, out=None):
        return compute(rule, input, None, None, out, PLAIN, NULL)

    def in_place(TensorBase self not None):
        if rule.formula == f.ABSOLUTE and is_complex_code(self.code):
            raise RuntimeError("abs_: the real result cannot take the place of a complex tensor")
        return compute(rule, self, None, None, self, IN_PLACE, NULL)

    return function, in_place


cdef tuple binary_functions(Rule rule):
    def function(input, other, *, out=None):
        return evaluate(rule, input, other, None, out, PLAIN, NULL)

    def taking_self(input=None, other=None, *, out=None, self=None):
        return evaluate(rule, input_or_self(input, self, rule.name), other, None, out, PLAIN, NULL)

    def in_place(TensorBase self not None, other):
        return evaluate(rule, self, other, None, self, IN_PLACE, NULL)

    return taking_self if rule.name in TAKING_SELF else function, in_place


cdef tuple docstrings(str name, str summary, tuple example):
    """Those of a function in a table and of its in-place form."""
    cdef str in_place = f"`{name}`, in place."
    if example is None:
        return summary, in_place
    cdef str tensor = f"tt.tensor({example[0]})", other = example[1] if len(example) == 3 else ""
    cdef str result = example[len(example) - 1]
    cdef str as_ints = result.replace(" True", "1").replace("False", "0")  # in place, the input's dtype stays
    return (
        f"{summary}\n\n>>> tt.{name}({tensor}{', ' if other else ''}{other})\ntensor({result})\n",
        f"{in_place}\n\n>>> x = {tensor}\n>>> x.{name}_({other})\ntensor({as_ints})\n",
    )


cdef void define_table(tuple table, int arity):
    cdef Rule rule
    for name, formula, kinds, flags, summary, example in table:
        rule = listed(name, formula, arity, kinds, flags)
        function, in_place = unary_functions(rule) if arity == 1 else binary_functions(rule)
        doc, in_place_doc = docstrings(name, summary, example)
        define(function, name, doc)
        if name not in WITHOUT_IN_PLACE:
            define(in_place, f"{name}_", in_place_doc)


cdef tuple WITHOUT_IN_PLACE = (
    "angle", "conjugate", "gelu", "gelu_by_tanh", "isfinite", "isinf", "isnan", "logaddexp", "maximum", "minimum",
)
cdef tuple TAKING_SELF = (
    "bitwise_and", "bitwise_left_shift", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "remainder",
)
define_table(UNARY, 1)
define_table(BINARY, 2)

cdef Rule ADD = listed("add", f.PLUS, 2, "====", 0)
cdef Rule SUB = listed("sub", f.MINUS, 2, "====", NO_BOOLS)
cdef Rule ADD_PRODUCT = new_rule("add", f.PLUS_PRODUCT, 3, "====", WIDE_NUMBERS)
cdef Rule SUB_PRODUCT = new_rule("sub", f.PLUS_PRODUCT, 3, "====", WIDE_NUMBERS | NO_BOOLS)
cdef Rule ADDCMUL = new_rule("addcmul", f.PLUS_PRODUCT, 3, "N===", 0)
cdef Rule ADDCMUL_RESULT = new_rule("addcmul", f.IDENTITY, 1, "====", 0)
cdef Rule POWER = new_rule("pow", f.POWER, 2, "N===", 0)
cdef Rule POWER_OF_NUMBER = new_rule("pow", f.POWER, 2, "====", NUMBERS_MUST_FIT)
cdef Rule ROUND = new_rule("round", f.ROUND, 1, "Nu=N", SAME_OUT)
cdef Rule ROUND_DECIMALS = new_rule("round", f.ROUND_DECIMALS, 1, "NN=N", SAME_OUT)
cdef Rule CLAMP = new_rule("clamp", f.CLAMP, 3, "N==N", NUMBERS_MUST_FIT)
cdef Rule CLAMP_MIN = new_rule("clamp", f.LARGER, 2, "===N", NUMBERS_MUST_FIT)
cdef Rule CLAMP_MAX = new_rule("clamp", f.SMALLER, 2, "===N", NUMBERS_MUST_FIT)
cdef Rule LERP = new_rule("lerp", f.LERP, 3, "NN==", WIDE_NUMBERS)
cdef Rule FINITE = new_rule("nan_to_num", f.FINITE, 1, "uu==", SAME_OUT)
cdef Rule CLOSE = new_rule("isclose", f.CLOSE, 2, "dd==", 0)
cdef Rule WHERE = new_rule("where", f.CHOOSE, 3, "====", SAME_OUT)
cdef Rule MASKED_FILL = new_rule("masked_fill", f.CHOOSE, 3, "====", ROW_MAJOR)
cdef dict DIVISIONS = {
    None: RULES["true_divide"],
    "floor": RULES["floor_divide"],
    "trunc": new_rule("div", f.TRUNC_DIVIDE, 2, "N==N", WIDE_NUMBERS),
}
# These powers have formulas of their own for floats and complex numbers; as in PyTorch, not for float16.
cdef dict SIMPLE_POWERS = {
    1: new_rule("pow", f.IDENTITY, 1, "====", 0), 2: RULES["square"], 3: new_rule("pow", f.CUBE, 1, "====", 0),
    0.5: RULES["sqrt"], -0.5: RULES["rsqrt"], -1: RULES["reciprocal"],
}


cdef inline bint is_one(object value) noexcept:
    return type(value) is int and value == 1


cdef object added(Rule rule, object input, object other, object alpha, object out, int form):
    cdef Scalar scale
    cdef Element fitted
    if is_one(alpha):
        return evaluate(rule, input, other, None, out, form, NULL)
    read_scalar(alpha, &scale, rule.name, "alpha")
    input, other = [as_operand(item, rule.name, "an operand") if is_ndarray(item) else item for item in (input, other)]
    cdef int code = common_code(input, other, rule.name)
    if (scale.code == BOOL and code != BOOL) or kind_of(scale.code) > max(kind_of(code), INTEGER_KIND):
        raise RuntimeError(f"{rule.name}: alpha={alpha!r} is of the wrong kind for {code_name(code)}")
    store_scalar(&fitted, code, &scale)
    alpha = as_number(&scale)
    alpha = bool(alpha) if code == BOOL else -alpha if rule is SUB else alpha
    return evaluate(ADD_PRODUCT if rule is ADD else SUB_PRODUCT, input, other, alpha, out, form, NULL)


def add(input, other, *, alpha=1, out=None):
    """`input + alpha * other`.

    >>> tt.add(tt.tensor([1, 2]), tt.tensor([3, 4]), alpha=10)
    tensor([31, 42])
    """
    return added(ADD, input, other, alpha, out, PLAIN)


def add_(TensorBase self not None, other, *, alpha=1):
    """`add`, in place.

    >>> x = tt.tensor([1, 2])
    >>> x.add_(1, alpha=10)
    tensor([11, 12])
    """
    return added(ADD, self, other, alpha, self, IN_PLACE)


def sub(input, other, *, alpha=1, out=None):
    """`input - alpha * other`.

    >>> tt.sub(tt.tensor([10, 20]), tt.tensor([1, 2]), alpha=2)
    tensor([ 8, 16])
    """
    return added(SUB, input, other, alpha, out, PLAIN)


def sub_(TensorBase self not None, other, *, alpha=1):
    """`sub`, in place.

    >>> x = tt.tensor([10, 20])
    >>> x.sub_(1, alpha=2)
    tensor([ 8, 18])
    """
    return added(SUB, self, other, alpha, self, IN_PLACE)


cdef Rule division(object rounding_mode):
    if rounding_mode is not None and not isinstance(rounding_mode, str):
        raise TypeError(f"div: rounding_mode must be a str or None, not {type(rounding_mode).__name__}")
    rule = DIVISIONS.get(rounding_mode)
    if rule is None:
        raise RuntimeError(f"div: rounding_mode must be None, 'trunc' or 'floor'; got {rounding_mode!r}")
    return rule


def div(input, other, *, rounding_mode=None, out=None):
    """The quotient of each pair of elements: as a float, or rounded by "trunc" or "floor".

    >>> tt.div(tt.tensor([7, -7]), 2)
    tensor([ 3.5000, -3.5000])
    >>> tt.div(tt.tensor([7, -7]), 2, rounding_mode="trunc")
    tensor([ 3, -3])
    """
    return evaluate(division(rounding_mode), input, other, None, out, PLAIN, NULL)


def div_(TensorBase self not None, other, *, rounding_mode=None):
    """`div`, in place.

    >>> x = tt.tensor([7, -7])
    >>> x.div_(2, rounding_mode="floor")
    tensor([ 3, -4])
    """
    return evaluate(division(rounding_mode), self, other, None, self, IN_PLACE, NULL)


cdef object power(object base, object exponent, object out, int form):
    """NotImplemented for an operand of an unknown type."""
    cdef Scalar number
    if not is_tensor(base) or is_tensor(exponent) or not read_number(exponent, &number):
        return with_arrays(POWER, base, exponent, None, out, form, NULL)
    cdef int code = (<TensorBase>base).code
    if code <= INT64 and number.code == INT64 and number.value.integer < 0:
        raise RuntimeError(f"pow: an integer cannot be raised to the negative power {exponent}")
    if code > INT64 and code != FLOAT16 and number.code != COMPLEX128:
        rule = SIMPLE_POWERS.get(exponent)
        if rule is not None:
            return compute(rule, base, None, None, out, form, NULL)
    return compute(POWER_OF_NUMBER, base, exponent, None, out, form, NULL)


cdef object checked_power(object base, object exponent, object out, int form):
    result = power(base, exponent, out, form)
    return evaluate(POWER, base, exponent, None, out, form, NULL) if result is NotImplemented else result


def pow(input=None, exponent=None, *, out=None, self=None):
    """Each element to a power. Either operand may be a number.

    >>> tt.pow(tt.tensor([1, 2, 3]), 2)
    tensor([1, 4, 9])
    >>> tt.pow(2, tt.tensor([1, 2, 3]))
    tensor([2, 4, 8])
    """
    return checked_power(input_or_self(input, self, "pow"), exponent, out, PLAIN)


def pow_(TensorBase self not None, exponent):
    """`pow`, in place.

    >>> x = tt.tensor([1, 2, 3])
    >>> x.pow_(2)
    tensor([1, 4, 9])
    """
    return checked_power(self, exponent, self, IN_PLACE)


cdef object rounded(TensorBase input, object decimals, object out, int form):
    cdef Py_ssize_t places = 0 if decimals is None else read_int(decimals, "round", "decimals")
    cdef double digits = fabs(<double>places), most = 308 if input.code == FLOAT64 else 38  # that stay finite
    cdef double[3] parameters = [
        float_power(10, fmin(digits, most)), float_power(10, fmin(fmax(digits - most, 0), most)), places < 0,
    ]
    return compute(ROUND_DECIMALS if places else ROUND, input, None, None, out, form, parameters)


def round(TensorBase input not None, *, decimals=0, out=None):
    """Each element rounded to the nearest integer, or to `decimals` places. Halves go to the even one.

    >>> tt.round(tt.tensor([0.5, 1.5, 2.5]))
    tensor([0., 2., 2.])
    """
    return rounded(input, decimals, out, PLAIN)


def round_(TensorBase self not None, *, decimals=0):
    """`round`, in place.

    >>> x = tt.tensor([14., 26.])
    >>> x.round_(decimals=-1)
    tensor([10., 30.])
    """
    return rounded(self, decimals, self, IN_PLACE)


cdef object clamped(TensorBase input, object low, object high, object out, int form):
    if low is None and high is None:
        raise RuntimeError("clamp: expected min, max or both")
    if low is None or high is None:
        return evaluate(CLAMP_MAX if low is None else CLAMP_MIN, input, high if low is None else low, None, out, form,
                        NULL)
    return evaluate(CLAMP, input, low, high, out, form, NULL)


def clamp(TensorBase input not None, min=None, max=None, *, out=None):
    """Each element brought into the range from `min` to `max`, which are numbers or tensors.

    >>> tt.clamp(tt.tensor([-5, 1, 9]), 0, 3)
    tensor([0, 1, 3])
    """
    return clamped(input, min, max, out, PLAIN)


def clamp_(TensorBase self not None, min=None, max=None):
    """`clamp`, in place.

    >>> x = tt.tensor([-5, 1, 9])
    >>> x.clamp_(0, 3)
    tensor([0, 1, 3])
    """
    return clamped(self, min, max, self, IN_PLACE)


def clamp_min(TensorBase input not None, min not None, *, out=None):
    """Each element, or `min` if that is larger.

    >>> tt.clamp_min(tt.tensor([-5, 1, 9]), 0)
    tensor([0, 1, 9])
    """
    return clamped(input, min, None, out, PLAIN)


def clamp_min_(TensorBase self not None, min not None):
    """`clamp_min`, in place.

    >>> x = tt.tensor([-5, 1, 9])
    >>> x.clamp_min_(0)
    tensor([0, 1, 9])
    """
    return clamped(self, min, None, self, IN_PLACE)


def clamp_max(TensorBase input not None, max not None, *, out=None):
    """Each element, or `max` if that is smaller.

    >>> tt.clamp_max(tt.tensor([-5, 1, 9]), 3)
    tensor([-5,  1,  3])
    """
    return clamped(input, None, max, out, PLAIN)


def clamp_max_(TensorBase self not None, max not None):
    """`clamp_max`, in place.

    >>> x = tt.tensor([-5, 1, 9])
    >>> x.clamp_max_(3)
    tensor([-5,  1,  3])
    """
    return clamped(self, None, max, self, IN_PLACE)


cdef object interpolated(TensorBase start, TensorBase end, object weight, object out, int form):
    cdef bint has_dims = is_tensor(weight) and (<TensorBase>weight).rank
    if end.code != start.code or (has_dims and (<TensorBase>weight).code != start.code):
        raise RuntimeError(f"lerp: end, and a weight that has dims, must be {code_name(start.code)}, like input")
    return evaluate(LERP, start, end, weight, out, form, NULL)


def lerp(TensorBase input not None, TensorBase end not None, weight, *, out=None):
    """`input + weight * (end - input)`.

    >>> tt.lerp(tt.tensor([0., 10.]), tt.tensor([4., 30.]), 0.25)
    tensor([ 1., 15.])
    """
    return interpolated(input, end, weight, out, PLAIN)


def lerp_(TensorBase self not None, TensorBase end not None, weight):
    """`lerp`, in place.

    >>> x = tt.tensor([0., 10.])
    >>> x.lerp_(tt.tensor([4., 30.]), 0.25)
    tensor([ 1., 15.])
    """
    return interpolated(self, end, weight, self, IN_PLACE)


cdef object product_added(TensorBase input, TensorBase first, TensorBase second, object value, object out, int form):
    cdef Py_ssize_t one = 1
    cdef Scalar scale
    if is_one(value):
        return compute(ADDCMUL, input, first, second, out, form, NULL)
    read_scalar(value, &scale, "addcmul", "value")
    cdef int code = promote(common_code(input, first, "addcmul"), common_code(input, second, "addcmul"))
    if code == FLOAT16 or code == BFLOAT16:  # the value and the products stay in float32
        input, first, second = [operand.to(dtype_of(code)).float() for operand in (input, first, second)]
        result = product_added(input, first, second, as_number(&scale), None, PLAIN).to(dtype_of(code))
        return result if out is None else compute(ADDCMUL_RESULT, result, None, None, out, form, NULL)
    cdef TensorBase factor = new_empty(code, first.rank > 0, &one)
    store_scalar(data_of(factor), code, &scale)
    return compute(ADDCMUL, input, evaluate(RULES["mul"], first, factor, None, None, PLAIN, NULL), second, out, form,
                   NULL)


def addcmul(TensorBase input not None, TensorBase tensor1 not None, TensorBase tensor2 not None, *, value=1, out=None):
    """`input + value * tensor1 * tensor2`.

    >>> tt.addcmul(tt.ones(2), tt.tensor([1., 2.]), tt.tensor([3., 4.]), value=10)
    tensor([31., 81.])
    """
    return product_added(input, tensor1, tensor2, value, out, PLAIN)


def addcmul_(TensorBase self not None, TensorBase tensor1 not None, TensorBase tensor2 not None, *, value=1):
    """`addcmul`, in place.

    >>> x = tt.ones(2)
    >>> x.addcmul_(tt.tensor([1., 2.]), tt.tensor([3., 4.]))
    tensor([4., 9.])
    """
    return product_added(self, tensor1, tensor2, value, self, IN_PLACE)


cdef object made_finite(TensorBase input, object nan, object posinf, object neginf, object out, int form):
    cdef double largest = largest_finite(real_code(input.code))
    cdef double[3] parameters = [
        0 if nan is None else <double>nan,
        largest if posinf is None else <double>posinf,
        -largest if neginf is None else <double>neginf,
    ]
    cdef Element halves
    if input.code == FLOAT16 or input.code == BFLOAT16:  # round once, not by way of the loop's float32
        cast(&halves, input.code, parameters, FLOAT64, 3)
        cast(parameters, FLOAT64, &halves, input.code, 3)
    return compute(FINITE, input, None, None, out, form, parameters)


def nan_to_num(TensorBase input not None, nan=0.0, posinf=None, neginf=None, *, out=None):
    """A copy with NaN and the infinities replaced: by default with 0 and the dtype's largest values.

    >>> tt.nan_to_num(tt.tensor([tt.nan, tt.inf, 1.]), posinf=9)
    tensor([0., 9., 1.])
    """
    return made_finite(input, nan, posinf, neginf, out, PLAIN)


def nan_to_num_(TensorBase self not None, nan=0.0, posinf=None, neginf=None):
    """`nan_to_num`, in place.

    >>> x = tt.tensor([tt.nan, 1.])
    >>> x.nan_to_num_(nan=-1)
    tensor([-1.,  1.])
    """
    return made_finite(self, nan, posinf, neginf, self, IN_PLACE)


def isclose(TensorBase input not None, TensorBase other not None, double rtol=1e-05, double atol=1e-08,
            bint equal_nan=False):
    """Whether `abs(input - other) <= atol + rtol * abs(other)`, for each pair of elements.

    >>> tt.isclose(tt.tensor([1., 1., tt.nan]), tt.tensor([1.000001, 1.1, tt.nan]))
    tensor([ True, False, False])
    """
    cdef double[3] parameters = [rtol, atol, equal_nan]
    if input.code != other.code:
        raise RuntimeError(f"isclose: the dtypes must match; got {code_name(input.code)} and {code_name(other.code)}")
    if not (rtol >= 0 and atol >= 0):
        raise RuntimeError(f"isclose: rtol and atol cannot be negative; got {rtol} and {atol}")
    return compute(CLOSE, input, other, None, None, PLAIN, parameters)


def allclose(TensorBase input not None, TensorBase other not None, rtol=1e-05, atol=1e-08, equal_nan=False):
    """Whether `isclose` holds everywhere.

    >>> tt.allclose(tt.tensor([1., 2.]), tt.tensor([1., 2.001]), atol=0.01)
    True
    """
    return bool(isclose(input, other, rtol, atol, equal_nan).all())


def where(condition, input=None, other=None, *, out=None, self=None):
    """`input` where `condition` holds and `other` elsewhere. Given only a condition, `nonzero` as a tuple.

    >>> x = tt.tensor([3, -1, 2])
    >>> tt.where(x > 0, x, 0)
    tensor([3, 0, 2])
    >>> tt.where(x > 0)
    (tensor([0, 2]),)
    """
    cdef TensorBase mask = as_operand(condition, "where", "the condition")
    cdef Scalar number
    cdef Element fitted
    cdef int code
    input = input_or_self(input, self, "where")
    if input is None and other is None and out is None:
        return mask.nonzero(as_tuple=True)
    if mask.code != BOOL and mask.code != UINT8:
        raise RuntimeError(f"where: the condition must be bool; got {code_name(mask.code)}")
    if is_tensor(input) != is_tensor(other) and read_number(other if is_tensor(input) else input, &number):
        code = common_code(input, other, "where")
        store_scalar(&fitted, FLOAT32 if code in (FLOAT16, BFLOAT16) else code, &number)  # a check of its range
    return evaluate(WHERE, mask, input, other, out, PLAIN, NULL)


def where_method(TensorBase self not None, condition, other):
    """This tensor where `condition` holds, and `other` elsewhere.

    >>> x = tt.tensor([3, -1, 2])
    >>> x.where(x > 0, 0)
    tensor([3, 0, 2])
    """
    return where(condition, self, other)


cdef object filled_under(TensorBase input, TensorBase mask, object value, object out, int form):
    cdef Scalar number
    check_mask_dtype(mask, "masked_fill")
    if is_tensor(value) and (<TensorBase>value).rank:
        raise RuntimeError("masked_fill: the value must be a number or a 0-d tensor")
    read_scalar(value, &number, "masked_fill", "value")
    cdef TensorBase element = new_empty(input.code, 0, NULL)
    store_scalar(data_of(element), element.code, &number)
    return compute(MASKED_FILL, mask, element, input, out, form, NULL)


def masked_fill(TensorBase input not None, TensorBase mask not None, value):
    """A copy with `value` wherever `mask` holds. The two broadcast.

    >>> tt.masked_fill(tt.tensor([1, 2, 3]), tt.tensor([True, False, True]), 0)
    tensor([0, 2, 0])
    """
    return filled_under(input, mask, value, None, PLAIN)


def masked_fill_(TensorBase self not None, TensorBase mask not None, value):
    """Set the elements to `value` wherever `mask` holds.

    >>> x = tt.tensor([3, -1, 2])
    >>> x.masked_fill_(x < 0, 0)
    tensor([3, 0, 2])
    """
    return filled_under(self, mask, value, self, IN_PLACE)


def copy_into(TensorBase result not None, out, str op):
    """Deliver a result to `out` as an elementwise operation would, for the functions that are written in Python."""
    return compute(new_rule(op, f.IDENTITY, 1, "====", 0), result, None, None, out, PLAIN, NULL)
