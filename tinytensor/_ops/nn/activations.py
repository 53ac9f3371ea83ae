"""The activations that `functional.py` lacks. They load their kernels on first use."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_floats, require_same_dtype, widened
from tinytensor._ops.nn import unpatched
from tinytensor._ops.pointwise.special import apply_special
from tinytensor._ops.random.distributions import random_slopes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import DType, Int, Out, Rng, Tensor

function, _, operation = decorators(shape=shapes.elementwise)

_SELU = 1.6732632423543772, 1.0507009873554805, 1  # the parameters of the `elu` kernel


@function(namespace="nn.functional", inplace="flag")
def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """x above zero, and `alpha * expm1(x)` below.

    >>> tt.nn.functional.elu(tt.tensor([-1., 2.]))
    tensor([-0.6321,  2.0000])
    """
    return apply_special("elu", input, (alpha, 1, 1), inplace=inplace)


@function(aliases=["nn.functional.celu"], inplace="flag")
def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """x above zero, and `alpha * expm1(x / alpha)` below.

    >>> tt.nn.functional.celu(tt.tensor([-1., 2.]), 2)
    tensor([-0.7869,  2.0000])
    """
    if alpha == 0:
        raise RuntimeError("alpha cannot be 0")
    return apply_special("elu", input, (alpha, 1, 1 / alpha), inplace=inplace)


@function(aliases=["nn.functional.selu"], inplace="flag")
def selu(input: Tensor, inplace: bool = False) -> Tensor:
    """`elu`, scaled so that it keeps a mean of 0 and a variance of 1.

    >>> tt.nn.functional.selu(tt.tensor([-1., 2.]))
    tensor([-1.1113,  2.1014])
    """
    return apply_special("elu", input, _SELU, inplace=inplace)


@function(namespace="nn.functional", inplace="flag")
def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    """x above zero, and `negative_slope * x` below.

    >>> tt.nn.functional.leaky_relu(tt.tensor([-1., 2.]))
    tensor([-0.0100,  2.0000])
    """
    return apply_special("leaky_relu", input, (negative_slope,), inplace=inplace)


@operation(aliases=["nn.functional.prelu"], shape=shapes.same_sizes())
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """`leaky_relu` with one slope, or with one for each channel along dim 1.

    >>> tt.nn.functional.prelu(tt.tensor([[-1., -1.]]), tt.tensor([0.5, 0.25]))
    tensor([[-0.5000, -0.2500]])
    """
    require_same_dtype(input, weight, "weight")
    channels = input.size(1) if input.ndim > 1 else 1
    if weight.ndim > 1 or weight.numel() not in (1, channels):
        raise RuntimeError(f"expected one slope, or one for each of {channels} channels; got {tuple(weight.shape)}")
    return apply_special("prelu", input, other=weight.view([-1, *[1] * (input.ndim - 2)] if input.ndim else []))


@function(aliases=["nn.functional.rrelu"], inplace="flag", shape=shapes.like_input)
def rrelu(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False, inplace: bool = False, *,
    generator: Rng | None = None,
) -> Tensor:
    """`leaky_relu` with the slope midway between two bounds, or in `training` with random slopes between them.

    >>> tt.nn.functional.rrelu(tt.tensor([-1., 2.]), 0.25, 0.75)
    tensor([-0.5000,  2.0000])
    """
    if not lower <= upper:
        raise RuntimeError(f"lower cannot exceed upper; got {lower} and {upper}")
    slopes = random_slopes(require_floats(input), lower, upper, generator) if training else (lower + upper) / 2
    return apply_special("prelu", require_floats(input), other=slopes, inplace=inplace)


@function(namespace="nn.functional", inplace="flag")
def hardtanh(input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> Tensor:
    """`clamp`, which keeps the dtype.

    >>> tt.nn.functional.hardtanh(tt.tensor([-3., 0.5]))
    tensor([-1.0000,  0.5000])
    """
    if min_val > max_val:
        raise ValueError(f"min_val cannot exceed max_val; got {min_val} and {max_val}")
    if not input.is_floating_point():
        if input.dtype is tt.bool or (not input.dtype.is_signed and int(min_val) < 0):
            raise RuntimeError(f"not defined for {input.dtype} with a lower bound of {min_val}")
        min_val, max_val = int(min_val), int(max_val)
    return input.clamp_(min_val, max_val) if inplace else input.clamp(min_val, max_val)


@function(namespace="nn.functional")
def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    """Each element brought into the range from 0 to 6.

    >>> tt.nn.functional.relu6(tt.tensor([-1., 7.]))
    tensor([0., 6.])
    """
    return hardtanh(input, 0, 6, inplace)


@function(aliases=["nn.functional.threshold"], inplace="flag")
def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    """`value` in place of each element that is at most `threshold`.

    >>> tt.nn.functional.threshold(tt.tensor([1., 2.]), 1.5, -9)
    tensor([-9.,  2.])
    """
    if input.is_floating_point() or input.is_complex() or input.dtype is tt.bool:
        return apply_special("threshold", input, (threshold, value), inplace=inplace)
    return (input if inplace else input.clone()).masked_fill_(input <= input.new_full((), threshold), value)


def _declare_simple(name: str, summary: str, result: str) -> None:
    def activation(input: Tensor, inplace: bool = False) -> Tensor:
        return apply_special(name, input, inplace=inplace)

    doc = f"{summary}\n\n>>> tt.nn.functional.{name}(tt.tensor([-1., 2.]))\ntensor({result})\n"
    function(namespace="nn.functional", name=name, doc=doc)(activation)


_declare_simple("hardsigmoid", "relu6(x + 3) / 6.", "[0.3333, 0.8333]")
_declare_simple("hardswish", "x * hardsigmoid(x).", "[-0.3333,  1.6667]")
_declare_simple("mish", "x * tanh(softplus(x)).", "[-0.3034,  1.9440]")


@function(namespace="nn.functional", aten=["log_sigmoid"])
def logsigmoid(input: Tensor, *, out: Out = None) -> Tensor:
    """The logarithm of `sigmoid`, without underflow.

    >>> tt.nn.functional.logsigmoid(tt.tensor([-200., 0.]))
    tensor([-200.0000,   -0.6931])
    """
    return apply_special("logsigmoid", input, out=out)


@function(namespace="nn.functional")
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0, *, out: Out = None) -> Tensor:
    """`log1p(exp(beta * x)) / beta`, or x where `beta * x` is above `threshold`.

    >>> tt.nn.functional.softplus(tt.tensor([0., 30.]))
    tensor([ 0.6931, 30.0000])
    """
    return apply_special("softplus", input, (beta, threshold), out=out)


@operation(aliases=["nn.functional.hardshrink"])
def hardshrink(input: Tensor, lambd: float = 0.5, *, out: Out = None) -> Tensor:
    """0 in place of each element whose magnitude is at most `lambd`.

    >>> tt.nn.functional.hardshrink(tt.tensor([0.25, 2.]))
    tensor([0., 2.])
    """
    if input.dtype in (tt.float16, tt.bfloat16):  # as in a comparison, the number is rounded to the dtype
        lambd = tt.tensor(lambd, dtype=input.dtype).item()
    return apply_special("hardshrink", input, (lambd,), out=out)


@function(namespace="nn.functional")
def softshrink(input: Tensor, lambd: float = 0.5, *, out: Out = None) -> Tensor:
    """Each element moved `lambd` towards 0, but not past it.

    >>> tt.nn.functional.softshrink(tt.tensor([0.25, 2.]))
    tensor([0.0000, 1.5000])
    """
    if not 0 <= lambd <= tt.finfo(require_floats(input).dtype).max:
        raise RuntimeError(f"lambd must be at least 0, and fit {input.dtype}; got {lambd}")
    return apply_special("softshrink", input, (lambd,), out=out)


@function(namespace="nn.functional", aten=[])
def softsign(input: Tensor) -> Tensor:
    """x / (1 + abs(x)).

    >>> tt.nn.functional.softsign(tt.tensor([-1., 3.]))
    tensor([-0.5000,  0.7500])
    """
    return input / (input.abs() + 1)


@function(namespace="nn.functional", aten=[])
def tanhshrink(input: Tensor) -> Tensor:
    """x - tanh(x).

    >>> tt.nn.functional.tanhshrink(tt.tensor([0., 1.]))
    tensor([0.0000, 0.2384])
    """
    return input - input.tanh()


@function(namespace="nn.functional", shape=shapes.as_written)
def glu(input: Tensor, dim: Int = -1) -> Tensor:
    """The first half along `dim`, times the sigmoid of the second.

    >>> tt.nn.functional.glu(tt.tensor([4., 0.]))
    tensor([2.])
    """
    if input.ndim == 0 or input.size(dim) % 2:
        raise RuntimeError(f"dim {dim} of shape {tuple(input.shape)} cannot be halved")
    values, gates = input.tensor_split(2, dim)
    if input.is_meta:
        return tt.nn.functional.silu(values)
    return apply_special("glu", values, other=gates)


@function(namespace="nn.functional", shape=shapes.same_sizes(), aten=[])
def softmin(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None) -> Tensor:
    """The `softmax` of the negated elements.

    >>> tt.nn.functional.softmin(tt.tensor([0., tt.inf]), 0)
    tensor([1., 0.])
    """
    return unpatched.softmax(-input, dim, dtype=dtype)


@function(namespace="nn.functional", shape=shapes.like_input, aten=[])
def gumbel_softmax(logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1) -> Tensor:
    """The `softmax` of the logits plus Gumbel noise, at temperature `tau`. If `hard`, 1 at its peak and 0 elsewhere.

    >>> tt.nn.functional.gumbel_softmax(tt.tensor([0., -tt.inf]), hard=True)
    tensor([1., 0.])
    """
    wide = widened(require_floats(logits))
    soft = wide.sub(wide.new_empty(wide.shape).exponential_().log_()).div_(tau).softmax(dim)
    if hard:
        soft = tt.zeros_like(soft).scatter_(dim, soft.argmax(dim, True), 1.0).masked_fill_(soft.isnan(), tt.nan)
    return soft.to(logits.dtype)
