"""The elementwise functions that take more than their operands, or choose among several ufuncs."""

from libc.math cimport fabs, fmax, fmin, pow as float_power

from tinytensor._core.annotations cimport Any, Operand, Out, Real, Value
from tinytensor._core.dtype cimport type_name
from tinytensor._core.promotion cimport promote
from tinytensor._core.tensor cimport Tensor, data_of, is_tensor, new_empty, new_scalar, shallow_copy
from tinytensor._engine.checks cimport check_mask_dtype
from tinytensor._engine.elementwise cimport common_type, compute, compute_into
from tinytensor._engine.masked cimport fill_under_mask
from tinytensor._engine.scalars cimport Element, Scalar, as_number, read_number, read_scalar, store_scalar
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport (
    BOOL, COMPLEX128, FLOAT16, FLOAT32, FLOAT64, INT64, INTEGER_KIND, UINT8, is_float_type, is_half_type,
    is_integer_type, is_integral_type, kind_of, largest_finite, real_type, working_type,
)
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._ops.pointwise.functions cimport UFUNCS

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

function, method, operation = decorators(shape=shapes.elementwise)


def choice_on_meta(function, args, keywords):
    """With only a condition, `where` gives as many indices as there are true values."""
    rule = shapes.needs_values if len(args) + len(keywords) == 1 else shapes.elementwise
    return rule(function, args, keywords)


cdef Ufunc ADD = UFUNCS["add"], SUB = UFUNCS["sub"]
cdef dict DIVISIONS = {None: UFUNCS["true_divide"], "floor": UFUNCS["floor_divide"], "trunc": UFUNCS["trunc_divide"]}
# These powers have formulas of their own for floats and complex numbers; as in PyTorch, not for float16.
cdef dict SIMPLE_POWERS = {1: "copy", 2: "square", 3: "cube", 0.5: "sqrt", -0.5: "rsqrt", -1: "reciprocal"}


cdef inline bint is_one(object value) noexcept:
    return type(value) is int and value == 1


cdef object added(Ufunc ufunc, object input, object other, object alpha, object out):
    cdef Scalar scale
    cdef Element fitted
    if is_one(alpha):
        return compute(ufunc, input, other, None, out)
    read_scalar(alpha, &scale, "alpha")
    cdef int typenum = common_type(input, other)
    if (scale.typenum == BOOL and typenum != BOOL) or kind_of(scale.typenum) > max(kind_of(typenum), INTEGER_KIND):
        raise RuntimeError(f"alpha={alpha!r} is of the wrong kind for {type_name(typenum)}")
    store_scalar(&fitted, typenum, &scale)
    alpha = as_number(&scale)
    alpha = bool(alpha) if typenum == BOOL else -alpha if ufunc is SUB else alpha
    return compute(UFUNCS["add_scaled" if ufunc is ADD else "sub_scaled"], input, other, alpha, out)


@operation(inplace="values", borrows=True)
def add(input: Operand, other: Operand, *, alpha: Value = 1, out: Out = None) -> Tensor:
    """`input + alpha * other`.

    >>> tt.add(tt.tensor([1, 2]), tt.tensor([3, 4]), alpha=10)
    tensor([31, 42])
    """
    return added(ADD, input, other, alpha, out)


@operation(aliases=["subtract"], inplace="values", borrows=True)
def sub(input: Operand, other: Operand, *, alpha: Value = 1, out: Out = None) -> Tensor:
    """`input - alpha * other`.

    >>> tt.sub(tt.tensor([10, 20]), tt.tensor([1, 2]), alpha=2)
    tensor([ 8, 16])
    """
    return added(SUB, input, other, alpha, out)


@operation(aliases=["divide"], inplace="values", borrows=True)
def div(input: Operand, other: Operand, *, rounding_mode: Literal["trunc", "floor"] | None = None,
        out: Out = None) -> Tensor:
    """The quotient of each pair of elements: as a float, or rounded by "trunc" or "floor".

    >>> tt.div(tt.tensor([7, -7]), 2)
    tensor([ 3.5000, -3.5000])
    >>> tt.div(tt.tensor([7, -7]), 2, rounding_mode="trunc")
    tensor([ 3, -3])
    """
    if rounding_mode is not None and not isinstance(rounding_mode, str):
        raise TypeError(f"rounding_mode must be a str or None, not {type(rounding_mode).__name__}")
    ufunc = DIVISIONS.get(rounding_mode)
    if ufunc is None:
        raise RuntimeError(f"rounding_mode must be None, 'trunc' or 'floor'; got {rounding_mode!r}")
    return compute(ufunc, input, other, None, out)


cdef Ufunc power_for(object base, object exponent):
    """It may be one that ignores its second operand."""
    cdef Scalar number
    if not is_tensor(base) or is_tensor(exponent) or not read_number(exponent, &number):
        return UFUNCS["pow"]
    cdef int typenum = (<Tensor>base).typenum
    if is_integral_type(typenum) and number.typenum == INT64 and number.value.integer < 0:
        raise RuntimeError(f"an integer cannot be raised to the negative power {exponent}")
    cdef bint all_integers = is_integer_type(typenum) and number.typenum == INT64
    if all_integers or (not is_integral_type(typenum) and typenum != FLOAT16 and number.typenum != COMPLEX128):
        return UFUNCS[SIMPLE_POWERS.get(exponent, "pow_of_number")]
    return UFUNCS["pow_of_number"]


@operation(inplace="values", synonyms={"self": "input"}, borrows=True)
def pow(input: Operand, exponent: Operand, *, out: Out = None) -> Tensor:
    """Each element to a power. Either operand may be a number.

    >>> tt.pow(tt.tensor([1, 2, 3]), 2)
    tensor([1, 4, 9])
    >>> tt.pow(2, tt.tensor([1, 2, 3]))
    tensor([2, 4, 8])
    """
    return compute(power_for(input, exponent), input, exponent, None, out)


@operation(aliases=["special.round"], inplace="values", borrows=True)
def round(input: Tensor, *, decimals: int | None = 0, out: Out = None) -> Tensor:
    """Each element rounded to the nearest integer, or to `decimals` places. Halves go to the even one.

    >>> tt.round(tt.tensor([0.5, 1.5, 2.5]))
    tensor([0., 2., 2.])
    """
    if not decimals:
        return compute(UFUNCS["round"], input, None, None, out)
    cdef double digits = fabs(decimals), most = 308 if input.typenum == FLOAT64 else 38  # that stay finite
    cdef double[2] factors = [float_power(10, fmin(digits, most)), float_power(10, fmin(fmax(digits - most, 0), most))]
    return compute(UFUNCS["round_to_tens" if decimals < 0 else "round_to_decimals"], input, None, None, out, factors)


cdef object clamped(Tensor input, object low, object high, object out):
    if low is None and high is None:
        raise RuntimeError("expected min, max or both")
    if low is None or high is None:
        return compute(UFUNCS["clamp_max" if low is None else "clamp_min"], input, high if low is None else low, None,
                       out)
    return compute(UFUNCS["clamp"], input, low, high, out)


@operation(aliases=["clip"], inplace="values", borrows=True)
def clamp(input: Tensor, min: Operand | None = None, max: Operand | None = None, *, out: Out = None) -> Tensor:
    """Each element brought into the range from `min` to `max`, which are numbers or tensors.

    >>> tt.clamp(tt.tensor([-5, 1, 9]), 0, 3)
    tensor([0, 1, 3])
    """
    return clamped(input, min, max, out)


@operation(inplace="values", borrows=True)
def clamp_min(input: Tensor, min: Operand, *, out: Out = None) -> Tensor:
    """Each element, or `min` if that is larger.

    >>> tt.clamp_min(tt.tensor([-5, 1, 9]), 0)
    tensor([0, 1, 9])
    """
    return clamped(input, min, None, out)


@operation(inplace="values", borrows=True)
def clamp_max(input: Tensor, max: Operand, *, out: Out = None) -> Tensor:
    """Each element, or `max` if that is smaller.

    >>> tt.clamp_max(tt.tensor([-5, 1, 9]), 3)
    tensor([-5,  1,  3])
    """
    return clamped(input, None, max, out)


@operation(inplace="values", borrows=True)
def lerp(input: Tensor, end: Tensor, weight: Operand, *, out: Out = None) -> Tensor:
    """`input + weight * (end - input)`.

    >>> tt.lerp(tt.tensor([0., 10.]), tt.tensor([4., 30.]), 0.25)
    tensor([ 1., 15.])
    """
    cdef bint has_dims = is_tensor(weight) and (<Tensor>weight).rank
    if end.typenum != input.typenum or (has_dims and (<Tensor>weight).typenum != input.typenum):
        raise RuntimeError(f"end, and a weight that has dims, must be {type_name(input.typenum)}, like input")
    return compute(UFUNCS["lerp"], input, end, weight, out)


@operation(inplace="values", borrows=True)
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Value = 1, out: Out = None) -> Tensor:
    """`input + value * tensor1 * tensor2`.

    >>> tt.addcmul(tt.ones(2), tt.tensor([1., 2.]), tt.tensor([3., 4.]), value=10)
    tensor([31., 81.])
    """
    cdef Py_ssize_t one = 1
    cdef Scalar scale
    if is_one(value):
        return compute(UFUNCS["addcmul"], input, tensor1, tensor2, out)
    read_scalar(value, &scale, "value")
    cdef int typenum = promote(common_type(input, tensor1), common_type(input, tensor2))
    cdef Element checked
    if is_float_type(typenum):  # the value and the products of a half type stay in float32
        store_scalar(&checked, working_type(typenum), &scale)
        store_scalar(&checked, FLOAT64, &scale)
        return compute(UFUNCS["addcmul_scaled"], input, tensor1, tensor2, out, &checked.real)
    cdef Tensor factor = new_empty(typenum, dims_at(&one, tensor1.rank > 0))
    store_scalar(data_of(factor), typenum, &scale)
    return compute(UFUNCS["addcmul"], input, compute(UFUNCS["mul"], tensor1, factor, None, None), tensor2, out)


@operation(inplace="values", borrows=True)
def nan_to_num(input: Tensor, nan: Real | None = 0.0, posinf: Real | None = None, neginf: Real | None = None, *,
               out: Out = None) -> Tensor:
    """A copy with NaN and the infinities replaced: by default with 0 and the dtype's largest values.

    >>> tt.nan_to_num(tt.tensor([tt.nan, tt.inf, 1.]), posinf=9)
    tensor([0., 9., 1.])
    """
    cdef double largest = largest_finite(real_type(input.typenum))
    cdef double[3] parameters = [
        0 if nan is None else <double>nan,
        largest if posinf is None else <double>posinf,
        -largest if neginf is None else <double>neginf,
    ]
    cdef Element halves
    if is_half_type(input.typenum):  # round once, not by way of the loop's float32
        cast(&halves, input.typenum, parameters, FLOAT64, 3)
        cast(parameters, FLOAT64, &halves, input.typenum, 3)
    return compute(UFUNCS["nan_to_num"], input, None, None, out, parameters)


@operation(borrows=True)
def isclose(input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False) -> Tensor:
    """Whether `abs(input - other) <= atol + rtol * abs(other)`, for each pair of elements.

    >>> tt.isclose(tt.tensor([1., 1., tt.nan]), tt.tensor([1.000001, 1.1, tt.nan]))
    tensor([ True, False, False])
    """
    cdef double[3] parameters = [rtol, atol, equal_nan]
    if input.typenum != other.typenum:
        raise RuntimeError(f"the dtypes must match; got {type_name(input.typenum)} and {type_name(other.typenum)}")
    if not (rtol >= 0 and atol >= 0):
        raise RuntimeError(f"rtol and atol cannot be negative; got {rtol} and {atol}")
    return compute(UFUNCS["isclose"], input, other, None, None, parameters)


@operation(borrows=True, shape=shapes.needs_values)
def allclose(input: Tensor, other: Tensor, rtol: Real = 1e-05, atol: Real = 1e-08, equal_nan: bool = False) -> bool:
    """Whether `isclose` holds everywhere.

    >>> tt.allclose(tt.tensor([1., 2.]), tt.tensor([1., 2.001]), atol=0.01)
    True
    """
    return bool(isclose(input, other, rtol, atol, equal_nan).all())


@function(synonyms={"self": "input"},
          overloads=["(condition: Tensor, input: None=None, other: None=None) -> tuple[Tensor, ...]",
                     "(condition: Tensor, input: Operand, other: Operand, *, out: Tensor | None=None) -> Tensor",
                     "(condition: Tensor, *, self: Number | None, other: Operand, out: Tensor | None=None) -> Tensor"],
          borrows=True, shape=choice_on_meta)
def where(condition: Tensor, input: Operand | None = None, other: Operand | None = None, *, out: Out = None) -> Any:
    """`input` where `condition` holds and `other` elsewhere. Given only a condition, `nonzero` as a tuple.

    >>> x = tt.tensor([3, -1, 2])
    >>> tt.where(x > 0, x, 0)
    tensor([3, 0, 2])
    >>> tt.where(x > 0)
    (tensor([0, 2]),)
    """
    cdef Scalar number
    cdef Element fitted
    cdef int typenum
    if input is None and other is None and out is None:
        return condition.nonzero(as_tuple=True)
    if condition.typenum != BOOL and condition.typenum != UINT8:
        raise RuntimeError(f"the condition must be bool; got {type_name(condition.typenum)}")
    if is_tensor(input) != is_tensor(other) and read_number(other if is_tensor(input) else input, &number):
        typenum = common_type(input, other)
        store_scalar(&fitted, FLOAT32 if is_half_type(typenum) else typenum, &number)  # a check of its range
    return compute(UFUNCS["where"], condition, input, other, out)


@method(name="where", borrows=True)
def where_method(self: Tensor, condition: Tensor, other: Operand) -> Tensor:
    """This tensor where `condition` holds, and `other` elsewhere.

    >>> x = tt.tensor([3, -1, 2])
    >>> x.where(x > 0, 0)
    tensor([3, 0, 2])
    """
    return where(condition, self, other)


cdef Tensor fill_element(Tensor input, Tensor mask, object value):
    cdef Scalar number
    check_mask_dtype(mask)
    if is_tensor(value) and (<Tensor>value).rank:
        raise RuntimeError("the value must be a number or a 0-d tensor")
    read_scalar(value, &number, "value")
    cdef Tensor element = new_scalar(input.typenum)
    store_scalar(data_of(element), element.typenum, &number)
    return element


@operation(borrows=True)
def masked_fill(input: Tensor, mask: Tensor, value: Value) -> Tensor:
    """A copy with `value` wherever `mask` holds. The two broadcast.

    >>> tt.masked_fill(tt.tensor([1, 2, 3]), tt.tensor([True, False, True]), 0)
    tensor([0, 2, 0])
    """
    return compute_into(UFUNCS["masked_fill"], mask, fill_element(input, mask, value), input, None, False, NULL)


@method(borrows=True)
def masked_fill_(self: Tensor, mask: Tensor, value: Value) -> Tensor:
    """Set the elements to `value` wherever `mask` holds.

    >>> x = tt.tensor([3, -1, 2])
    >>> x.masked_fill_(x < 0, 0)
    tensor([3, 0, 2])
    """
    cdef Tensor target = shallow_copy(self)
    fill_under_mask(target, mask, fill_element(target, mask, value))
    return self
