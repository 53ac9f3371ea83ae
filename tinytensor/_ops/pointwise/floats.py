"""The parts of a floating-point number, and its infinities."""

from __future__ import annotations

from math import inf

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import floating, require_floats, widened
from tinytensor._interop.numpy_functions import in_numpy
from tinytensor._ops.results import Frexp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor

_, _, operation = decorators(shape=shapes.elementwise)


def _real(input: Tensor) -> Tensor:
    if input.is_complex():
        raise RuntimeError(f"not defined for {input.dtype}")
    return input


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
