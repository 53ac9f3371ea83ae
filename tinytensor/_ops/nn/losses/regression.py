"""Losses between values and their targets."""

from __future__ import annotations

from math import log, pi

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import widened
from tinytensor._ops.nn.losses.reducing import reduced, require_same_shape
from tinytensor._ops.pointwise.special import apply_special

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor

function, _, _ = decorators(shape=shapes.same_sizes())


def _weighted(losses: Tensor, weight: Tensor | None) -> Tensor:
    if weight is None:
        return losses
    require_same_shape(losses, weight, "weight")
    return losses * weight


@function(namespace="nn.functional")
def l1_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean", weight: Tensor | None = None,
) -> Tensor:
    """The magnitude of each difference.

    As for every loss, `reduction` is "mean", "sum" or "none", and `size_average` and `reduce` are older ways to say so.

    >>> tt.nn.functional.l1_loss(tt.tensor([1., 4.]), tt.zeros(2))
    tensor(2.5000)
    """
    return reduced(_weighted((input - target).abs(), weight), reduction, size_average, reduce, weights=weight)


@function(namespace="nn.functional")
def mse_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean", weight: Tensor | None = None,
) -> Tensor:
    """The square of each difference.

    >>> tt.nn.functional.mse_loss(tt.tensor([1., 4.]), tt.zeros(2))
    tensor(8.5000)
    """
    squares = apply_special("squared_difference", input, other=target)
    return reduced(_weighted(squares, weight), reduction, size_average, reduce, weights=weight)


@function(namespace="nn.functional")
def huber_loss(
    input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1.0, weight: Tensor | None = None
) -> Tensor:
    """Half the square of each difference up to `delta`, and a straight line beyond.

    >>> tt.nn.functional.huber_loss(tt.tensor([1., 4.]), tt.zeros(2), "none")
    tensor([0.5000, 3.5000])
    """
    if not delta > 0:
        raise RuntimeError(f"delta must be positive; got {delta}")
    losses = apply_special("huber", input, (delta, 1), target)
    if input.is_floating_point():
        losses = losses.to(input.dtype)
    return reduced(_weighted(losses, weight), reduction)


@function(namespace="nn.functional")
def smooth_l1_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean", beta: float = 1.0,
) -> Tensor:
    """`huber_loss` at `beta`, divided by that. At 0 it is `l1_loss`.

    >>> tt.nn.functional.smooth_l1_loss(tt.tensor([1., 4.]), tt.zeros(2), beta=2)
    tensor(1.6250)
    """
    if beta < 0:
        raise RuntimeError(f"beta cannot be negative; got {beta}")
    losses = apply_special("huber", input, (beta, 1 / beta), target) if beta else (input - target).abs()
    return reduced(losses, reduction, size_average, reduce)


@function(namespace="nn.functional")
def poisson_nll_loss(
    input: Tensor, target: Tensor, log_input: bool = True, full: bool = False, size_average: bool | None = None,
    eps: float = 1e-8, reduce: bool | None = None, reduction: str = "mean",
) -> Tensor:
    """The negative log-likelihood of counts, given their rates or the logarithms of those.

    With `full`, Stirling's formula stands in for the logarithm of each count's factorial.

    >>> tt.nn.functional.poisson_nll_loss(tt.tensor([0., 1.]), tt.tensor([1., 2.]))
    tensor(0.8591)
    """
    losses = input.exp() - target * input if log_input else input - target * (input + eps).log()
    if full:
        losses += (target * target.log() - target + (target * (2 * pi)).log() / 2).masked_fill_(target <= 1, 0)
    return reduced(losses, reduction, size_average, reduce)


@function(namespace="nn.functional", aten=[])
def gaussian_nll_loss(
    input: Tensor, target: Tensor, var: Tensor | float, full: bool = False, eps: float = 1e-6, reduction: str = "mean"
) -> Tensor:
    """The negative log-likelihood of targets, given means and variances. `full` adds its constant term.

    `var` is a number, or has the input's shape, or that with one dim of size 1, or that without its last dim.

    >>> tt.nn.functional.gaussian_nll_loss(tt.zeros(2), tt.tensor([1., 3.]), 1.0)
    tensor(2.5000)
    """
    variances = var if tt.is_tensor(var) else tt.full_like(input, var)
    if (variances < 0).any():
        raise ValueError("a variance cannot be negative")
    if variances.shape == input.shape[:-1] and input.ndim:
        variances = variances.unsqueeze(-1)
    odd = [size for size, wanted in zip(variances.shape, input.shape, strict=False) if size != wanted]
    if variances.ndim != input.ndim or odd not in ([], [1]):
        raise ValueError(f"variances of shape {tuple(variances.shape)} do not fit {tuple(input.shape)}")
    floored = widened(variances.clamp_min(eps))
    losses = (floored.log() + (widened(input) - target).square() / floored).mul_(0.5)
    return reduced(losses.add_(log(2 * pi) / 2) if full else losses, reduction, like=[input, target, variances])
