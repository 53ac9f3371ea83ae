"""The elementwise functions, as a table. Each row ends with its example's arguments and result."""

from collections.abc import Callable

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.array_api._arguments import Operand, described, promoted, read_array


def _unary(
    name: str, compute: Callable[[Tensor], Tensor], summary: str, given: str, result: str
) -> Callable[[Tensor], Tensor]:
    def function(x: Tensor, /) -> Tensor:
        return compute(read_array(x))

    return described(function, name, summary, f"xp.asarray({given})", f"tensor({result})")


def _binary(
    name: str, compute: Callable[[Tensor, Tensor], Tensor], summary: str, first: str, second: str, result: str
) -> Callable[[Operand, Operand], Tensor]:
    def function(x1: Operand, x2: Operand, /) -> Tensor:
        return compute(*promoted(x1, x2))

    return described(function, name, summary, f"xp.asarray({first}), {second}", f"tensor({result})")


def _expm1(x: Tensor) -> Tensor:
    """PyTorch's complex formula gives NaN for the infinities that `exp` gets right, and keeps a real part of -0."""
    if not x.is_complex():
        return tt.expm1(x)
    finite = tt.isfinite(x)
    result = tt.where(finite, tt.expm1(x), tt.exp(x))
    tt.real(result).add_(tt.where(finite, 0, -1))
    return result


def _round(x: Tensor) -> Tensor:
    return tt.complex(tt.round(tt.real(x)), tt.round(tt.imag(x))) if x.is_complex() else tt.round(x)


def _sign(x: Tensor) -> Tensor:
    """PyTorch's gives 0 for NaN, and refuses complex numbers."""
    if x.is_complex():
        magnitude = tt.where(tt.isnan(x), tt.nan, tt.abs(x))
        return tt.where(x == 0, 0, tt.complex(tt.real(x) / magnitude, tt.imag(x) / magnitude))
    return tt.where(tt.isnan(x), x, tt.sign(x)) if x.is_floating_point() else tt.sign(x)


def _tanh(x: Tensor) -> Tensor:
    """At an infinite real part, PyTorch's imaginary zero has the sign of sin(2y), and the standard's that of y."""
    result = tt.tanh(x)
    if x.is_complex():
        result.imag = tt.where(tt.isinf(x.real), tt.copysign(result.imag, x.imag), result.imag)
    return result


def _floor_divide(x1: Tensor, x2: Tensor) -> Tensor:
    """With an infinite operand the standard asks for the true quotient, where PyTorch follows Python."""
    result = tt.floor_divide(x1, x2)
    return tt.where(tt.isinf(x1) | tt.isinf(x2), x1 / x2, result) if result.is_floating_point() else result


def _remainder(x1: Tensor, x2: Tensor) -> Tensor:
    """In PyTorch a remainder of zero has the sign of `x1`."""
    result = tt.remainder(x1, x2)
    return result.copysign_(x2) if result.is_floating_point() else result


def clip(x: Tensor, /, min: Tensor | float | None = None, max: Tensor | float | None = None) -> Tensor:
    """Each element brought into the range from `min` to `max`. The dtype stays that of `x`.

    >>> xp.clip(xp.arange(4), 1, 2)
    tensor([1, 1, 2, 2])
    """
    result = read_array(x)
    if not (x.is_floating_point() or x.is_complex() or x.dtype is tt.bool):  # a bound beyond the dtype cuts nothing
        limits = tt.iinfo(x.dtype)
        min = None if isinstance(min, int | float) and min <= limits.min else min
        max = None if isinstance(max, int | float) and max >= limits.max else max
    if min is not None:
        result = tt.maximum(*promoted(result, min))
    if max is not None:
        result = tt.minimum(*promoted(result, max))
    return result.to(dtype=x.dtype, copy=result is x)


abs = _unary("abs", tt.abs, "The magnitude of each element.", "[-1, 2]", "[1, 2]")
acos = _unary("acos", tt.acos, "The inverse cosine of each element.", "1.0", "0.")
acosh = _unary("acosh", tt.acosh, "The inverse hyperbolic cosine of each element.", "1.0", "0.")
asin = _unary("asin", tt.asin, "The inverse sine of each element.", "1.0", "1.5708")
asinh = _unary("asinh", tt.asinh, "The inverse hyperbolic sine of each element.", "1.0", "0.8814")
atan = _unary("atan", tt.atan, "The inverse tangent of each element.", "1.0", "0.7854")
atanh = _unary("atanh", tt.atanh, "The inverse hyperbolic tangent of each element.", "0.5", "0.5493")
bitwise_invert = _unary("bitwise_invert", tt.bitwise_not, "Each element with its bits flipped.", "5", "-6")
ceil = _unary("ceil", tt.ceil, "Each element rounded up.", "1.5", "2.")
conj = _unary("conj", tt.conj_physical, "The complex conjugate of each element.", "1 + 2j", "1.-2.j")
cos = _unary("cos", tt.cos, "The cosine of each element.", "0.0", "1.")
cosh = _unary("cosh", tt.cosh, "The hyperbolic cosine of each element.", "0.0", "1.")
exp = _unary("exp", tt.exp, "e to the power of each element.", "1.0", "2.7183")
expm1 = _unary("expm1", _expm1, "`exp(x) - 1`, accurate near zero.", "1.0", "1.7183")
floor = _unary("floor", tt.floor, "Each element rounded down.", "1.5", "1.")
imag = _unary("imag", tt.imag, "A view of the imaginary parts.", "1 + 2j", "2.")
isfinite = _unary("isfinite", tt.isfinite, "Whether each element is neither infinite nor NaN.", "xp.inf", "False")
isinf = _unary("isinf", tt.isinf, "Whether each element is infinite.", "xp.inf", "True")
isnan = _unary("isnan", tt.isnan, "Whether each element is NaN.", "xp.nan", "True")
log = _unary("log", tt.log, "The natural logarithm of each element.", "1.0", "0.")
log10 = _unary("log10", tt.log10, "The base-10 logarithm of each element.", "1.0", "0.")
log1p = _unary("log1p", tt.log1p, "`log(1 + x)`, accurate near zero.", "1.0", "0.6931")
log2 = _unary("log2", tt.log2, "The base-2 logarithm of each element.", "8.0", "3.")
logical_not = _unary("logical_not", tt.logical_not, "Whether each element is false.", "True", "False")
negative = _unary("negative", tt.neg, "Each element negated.", "2", "-2")
positive = _unary("positive", tt.clone, "A copy of each element.", "2", "2")
real = _unary("real", tt.real, "A view of the real parts.", "1 + 2j", "1.")
reciprocal = _unary("reciprocal", tt.reciprocal, "One divided by each element.", "4.0", "0.2500")
round = _unary("round", _round, "The nearest integer to each element. Halves go to the even one.", "2.5", "2.")
sign = _unary("sign", _sign, "Each element divided by its magnitude, and zero for zero.", "[-3, 0]", "[-1,  0]")
signbit = _unary("signbit", tt.signbit, "Whether each element's sign bit is set.", "-0.0", "True")
sin = _unary("sin", tt.sin, "The sine of each element.", "1.0", "0.8415")
sinh = _unary("sinh", tt.sinh, "The hyperbolic sine of each element.", "1.0", "1.1752")
sqrt = _unary("sqrt", tt.sqrt, "The square root of each element.", "9.0", "3.")
square = _unary("square", tt.square, "Each element times itself.", "3", "9")
tan = _unary("tan", tt.tan, "The tangent of each element.", "1.0", "1.5574")
tanh = _unary("tanh", _tanh, "The hyperbolic tangent of each element.", "1.0", "0.7616")
trunc = _unary("trunc", tt.trunc, "Each element rounded towards zero.", "-1.5", "-1.")

add = _binary("add", tt.add, "The sum of each pair.", "1", "2", "3")
atan2 = _binary("atan2", tt.atan2, "The angle of each point `(x2, x1)`.", "1.0", "0", "1.5708")
bitwise_and = _binary("bitwise_and", tt.bitwise_and, "The bits that are set in both.", "6", "3", "2")
bitwise_left_shift = _binary(
    "bitwise_left_shift", tt.bitwise_left_shift, "`x1` moved left by `x2` bits.", "1", "3", "8"
)
bitwise_or = _binary("bitwise_or", tt.bitwise_or, "The bits that are set in either.", "6", "3", "7")
bitwise_right_shift = _binary(
    "bitwise_right_shift", tt.bitwise_right_shift, "`x1` moved right by `x2` bits.", "8", "3", "1"
)
bitwise_xor = _binary("bitwise_xor", tt.bitwise_xor, "The bits that are set in just one.", "6", "3", "5")
copysign = _binary("copysign", tt.copysign, "The magnitude of `x1` with the sign of `x2`.", "2.0", "-1", "-2.")
divide = _binary("divide", tt.div, "The quotient of each pair.", "1.0", "4", "0.2500")
equal = _binary("equal", tt.eq, "Whether each `x1 == x2`.", "1", "2", "False")
floor_divide = _binary("floor_divide", _floor_divide, "The quotient of each pair, rounded down.", "-7", "2", "-4")
greater = _binary("greater", tt.gt, "Whether each `x1 > x2`.", "1", "2", "False")
greater_equal = _binary("greater_equal", tt.ge, "Whether each `x1 >= x2`.", "2", "2", "True")
hypot = _binary("hypot", tt.hypot, "The length of each vector `(x1, x2)`.", "3.0", "4", "5.")
less = _binary("less", tt.lt, "Whether each `x1 < x2`.", "1", "2", "True")
less_equal = _binary("less_equal", tt.le, "Whether each `x1 <= x2`.", "2", "2", "True")
logaddexp = _binary("logaddexp", tt.logaddexp, "`log(exp(x1) + exp(x2))`, without overflow.", "0.0", "0", "0.6931")
logical_and = _binary("logical_and", tt.logical_and, "Whether both are true.", "True", "False", "False")
logical_or = _binary("logical_or", tt.logical_or, "Whether either is true.", "True", "False", "True")
logical_xor = _binary("logical_xor", tt.logical_xor, "Whether just one is true.", "True", "True", "False")
maximum = _binary("maximum", tt.maximum, "The larger of each pair. NaN wins.", "1", "2", "2")
minimum = _binary("minimum", tt.minimum, "The smaller of each pair. NaN wins.", "1", "2", "1")
multiply = _binary("multiply", tt.mul, "The product of each pair.", "2", "3", "6")
nextafter = _binary("nextafter", tt.nextafter, "The float next to `x1`, towards `x2`.", "2.0**24", "0", "16777215.")
not_equal = _binary("not_equal", tt.ne, "Whether each `x1 != x2`.", "1", "2", "True")
pow = _binary("pow", tt.pow, "`x1` to the power of `x2`.", "2", "3", "8")
remainder = _binary("remainder", _remainder, "What `floor_divide` leaves, with the sign of `x2`.", "-7", "2", "1")
subtract = _binary("subtract", tt.sub, "The difference of each pair.", "3", "1", "2")
