"""Distances between embeddings, and the losses on those."""

from __future__ import annotations

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import floating, widened
from tinytensor._ops.nn.losses.reducing import reduced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinytensor._types import Tensor

function, _, _ = decorators(shape=shapes.same_sizes())


def _require_same_rank(*tensors: Tensor) -> None:
    if len({tensor.ndim for tensor in tensors}) > 1:
        raise RuntimeError(f"expected the same number of dims throughout; got {[tensor.ndim for tensor in tensors]}")


@function(aliases=["nn.functional.pairwise_distance"])
def pairwise_distance(x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False) -> Tensor:
    """The `p`-norm of `x1 - x2 + eps` along the last dim.

    >>> tt.nn.functional.pairwise_distance(tt.zeros(1, 2), tt.tensor([[3., 4.]]))
    tensor([5.0000])
    """
    return floating(x1 - x2).add_(eps).norm(p, -1, keepdim)


@function(namespace="nn.functional")
def cosine_embedding_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: float = 0, size_average: bool | None = None,
    reduce: bool | None = None, reduction: str = "mean",
) -> Tensor:
    """1 minus the cosine of two vectors where the target is 1, and its excess over `margin` where that is -1.

    >>> tt.nn.functional.cosine_embedding_loss(tt.tensor([[1., 0.]]), tt.tensor([[0., 1.]]), tt.ones(1))
    tensor(1.)
    """
    if target.ndim > 1 or not input1.ndim == input2.ndim == target.ndim + 1:
        raise RuntimeError(f"expected a target for each row; got {input1.ndim}, {input2.ndim} and {target.ndim} dims")
    a, b = widened(input1), widened(input2)
    cosines = (a * b).sum(-1) / (((a * a).sum(-1) + 1e-12).sqrt_() * ((b * b).sum(-1) + 1e-12).sqrt_())
    losses = (1 - cosines).where(target == 1, (cosines - margin).clamp_min_(0).where(target == -1, 0))
    return reduced(losses, reduction, size_average, reduce, like=[input1, input2])


@function(namespace="nn.functional")
def hinge_embedding_loss(
    input: Tensor, target: Tensor, margin: float = 1.0, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Each distance where the target is 1, and what it lacks of `margin` where that is -1.

    >>> tt.nn.functional.hinge_embedding_loss(tt.tensor([0.25, 0.25]), tt.tensor([1, -1]), reduction="none")
    tensor([0.2500, 0.7500])
    """
    losses = (float(margin) - input).clamp_min_(0).where(target != 1, 0).add_(input.where(target != -1, 0))
    return reduced(losses, reduction, size_average, reduce)


@function(namespace="nn.functional")
def margin_ranking_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: float = 0, size_average: bool | None = None,
    reduce: bool | None = None, reduction: str = "mean",
) -> Tensor:
    """What `target * (input1 - input2)` lacks of `margin`.

    >>> tt.nn.functional.margin_ranking_loss(tt.tensor([1., 5.]), tt.tensor([2., 2.]), tt.ones(2), reduction="none")
    tensor([1., 0.])
    """
    _require_same_rank(input1, input2, target)
    return reduced((-target * (input1 - input2) + float(margin)).clamp_min_(0), reduction, size_average, reduce)


@function(namespace="nn.functional", aten=[])
def triplet_margin_with_distance_loss(
    anchor: Tensor, positive: Tensor, negative: Tensor, *,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None, margin: float = 1.0, swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    """By how much the negative fails to be `margin` further from the anchor than the positive is.

    With `swap`, the negative's distance from the positive counts if it is smaller.

    >>> tt.nn.functional.triplet_margin_with_distance_loss(tt.zeros(1), tt.ones(1), tt.ones(1))
    tensor(1.)
    """
    if margin <= 0:
        raise ValueError(f"margin must be positive; got {margin}")
    _require_same_rank(anchor, positive, negative)
    distance = distance_function or pairwise_distance
    far = distance(anchor, negative)
    far = far.minimum(distance(positive, negative)) if swap else far
    return reduced((margin + distance(anchor, positive) - far).clamp_min_(0), reduction)


@function(namespace="nn.functional")
def triplet_margin_loss(
    anchor: Tensor, positive: Tensor, negative: Tensor, margin: float = 1.0, p: float = 2, eps: float = 1e-6,
    swap: bool = False, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean",
) -> Tensor:
    """`triplet_margin_with_distance_loss` with `pairwise_distance`.

    >>> tt.nn.functional.triplet_margin_loss(tt.zeros(1), tt.ones(1), tt.ones(1))
    tensor(1.)
    """
    losses = triplet_margin_with_distance_loss(
        anchor, positive, negative, distance_function=lambda a, b: pairwise_distance(a, b, p, eps), margin=margin,
        swap=swap, reduction="none",
    )
    return reduced(losses, reduction, size_average, reduce)
