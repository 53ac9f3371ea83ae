"""The less used arithmetic, and the ufuncs of `ufuncs/choices.py`."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import widened
from tinytensor._ops.pointwise.functions import add_family, apply_ufunc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Operand, Out, Tensor, Value

function, method, operation = decorators(shape=shapes.elementwise)

add_family("choices", __name__)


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


@operation(view="always")
def positive(input: Tensor) -> Tensor:
    """`+input`, which is the tensor itself.

    >>> tt.positive(tt.tensor([-1, 2]))
    tensor([-1,  2])
    """
    return +input


@function()
def rsub(input: Tensor, other: Operand, alpha: Value = 1) -> Tensor:
    """`other - alpha * input`.

    >>> tt.rsub(tt.tensor([1, 2]), 10)
    tensor([9, 8])
    """
    return tt.sub(other, input, alpha=alpha)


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
