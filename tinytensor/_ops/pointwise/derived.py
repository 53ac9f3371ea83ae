"""The less used elementwise functions."""

from __future__ import annotations

from math import inf, pi

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import floating, require_floats, widened
from tinytensor._interop.numpy_functions import in_numpy
from tinytensor._ops.pointwise.functions import add_family, apply_ufunc
from tinytensor._ops.results import Frexp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Operand, Out, Tensor, Value

function, method, operation = decorators(shape=shapes.elementwise)

add_family("choices", __name__)


def _real(input: Tensor) -> Tensor:
    if input.is_complex():
        raise RuntimeError(f"not defined for {input.dtype}")
    return input


@operation(out="cast", inplace="values")
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Value = 1) -> Tensor:
    """`input + value * tensor1 / tensor2`.

    >>> tt.addcdiv(tt.ones(2), tt.tensor([1., 2.]), tt.tensor([2., 8.]), value=10)
    tensor([6.0000, 3.5000])
    """
    dtype = tt.result_type(tensor1, tensor2)
    if not (dtype.is_floating_point or dtype.is_complex):
        raise RuntimeError(f"the division must not be of integers; got {tensor1.dtype} and {tensor2.dtype}")
    if input.dtype is tensor1.dtype is tensor2.dtype and dtype.is_floating_point:
        return apply_ufunc("addcdiv", input, (value,), tensor1, tensor2)
    dtype = tt.result_type(input, tensor1.new_empty((0,) if tensor1.ndim or tensor2.ndim else (), dtype=dtype))
    return input.add(widened(tensor1.to(dtype)) / widened(tensor2.to(dtype)), alpha=value).to(dtype)


@operation(out="cast", inplace="values")
def conj_physical(input: Tensor) -> Tensor:
    """`conj`, as a tensor of its own that can be written.

    >>> tt.conj_physical(tt.tensor([1 + 2j]))
    tensor([1.-2.j])
    """
    return apply_ufunc("conjugate", input) if input.is_complex() else input


@operation()
def positive(input: Tensor) -> Tensor:
    """`+input`, which is the tensor itself.

    >>> tt.positive(tt.tensor([-1, 2]))
    tensor([-1,  2])
    """
    return +input


@operation(synonyms={"self": "input"})
def float_power(input: Operand, exponent: Operand, *, out: Out = None) -> Tensor:
    """`pow` in float64, or in complex128.

    >>> tt.float_power(tt.tensor([2, 4]), -1)
    tensor([0.5000, 0.2500], dtype=tinytensor.float64)
    """
    dtype = tt.complex128 if tt.result_type(input, exponent).is_complex else tt.float64
    if tt.is_tensor(out) and out.dtype is not dtype:
        raise RuntimeError(f"the result is {dtype}, and cannot be written to {out.dtype}")
    base, power = (each.to(dtype) if tt.is_tensor(each) else each for each in (input, exponent))
    return tt.pow(base, power, out=out)


@method()
def float_power_(self: Tensor, exponent: Operand) -> Tensor:
    """`float_power` in place, for a tensor that has the result's dtype.

    >>> tt.tensor([2.], dtype=tt.float64).float_power_(3)
    tensor([8.], dtype=tinytensor.float64)
    """
    return self.copy_(float_power(self, exponent, out=self.new_empty(0)))


@operation(out="same dtype")
def frexp(input: Tensor) -> Frexp:
    """`(mantissa, exponent)` with `mantissa * 2**exponent == input`. A mantissa's magnitude is from 0.5 to 1.

    >>> tt.frexp(tt.tensor([3., 8.])).exponent
    tensor([2, 4], dtype=tinytensor.int32)
    """
    mantissa, exponent = in_numpy(lambda np, a: np.frexp(a), widened(require_floats(input)))
    return Frexp((mantissa.to(input.dtype), exponent))


@operation(out="cast", inplace="values")
def ldexp(input: Tensor, other: Tensor) -> Tensor:
    """`input * 2**other`.

    >>> tt.ldexp(tt.tensor([1., 3.]), tt.tensor([4, -1]))
    tensor([16.0000,  1.5000])
    """
    if input.is_floating_point() and not (other.is_floating_point() or other.is_complex()):  # 2**other may overflow
        operands = tt.broadcast_tensors(widened(input), other.long().clamp(-9999, 9999).int())
        result: Tensor = in_numpy(lambda np, a, b: np.ldexp(a, b), *operands)
        return result.to(input.dtype)
    return input * floating(other).exp2()


@operation(out="cast")
def isposinf(input: Tensor) -> Tensor:
    """Whether each element is positive infinity.

    >>> tt.isposinf(tt.tensor([tt.inf, -tt.inf]))
    tensor([ True, False])
    """
    return _real(input) == inf


@operation(out="cast")
def isneginf(input: Tensor) -> Tensor:
    """Whether each element is negative infinity.

    >>> tt.isneginf(tt.tensor([tt.inf, -tt.inf]))
    tensor([False,  True])
    """
    return _real(input) == -inf


@operation()
def isreal(input: Tensor) -> Tensor:
    """Whether each element's imaginary part is 0.

    >>> tt.isreal(tt.tensor([1, 1j]))
    tensor([ True, False])
    """
    return input.imag == 0 if input.is_complex() else tt.ones_like(input, dtype=tt.bool)


@operation(inplace="values")
def rad2deg(input: Tensor, *, out: Out = None) -> Tensor:
    """Each angle in radians, as degrees.

    >>> tt.rad2deg(tt.tensor([tt.pi]))
    tensor([180.])
    """
    return tt.mul(_real(input), 180 / pi, out=out)


@function()
def rsub(input: Tensor, other: Operand, alpha: Value = 1) -> Tensor:
    """`other - alpha * input`.

    >>> tt.rsub(tt.tensor([1, 2]), 10)
    tensor([9, 8])
    """
    return tt.sub(other, input, alpha=alpha)


@operation(out="cast", inplace="values")
def sgn(input: Tensor) -> Tensor:
    """`sign`, or for a complex element the number of magnitude 1 in its direction.

    >>> tt.sgn(tt.tensor([3 + 4j, 0]))
    tensor([0.6000+0.8000j, 0.0000+0.0000j])
    """
    return (input / input.abs()).masked_fill_(input == 0, 0) if input.is_complex() else input.sign()
