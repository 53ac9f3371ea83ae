"""Losses between scores or probabilities and their classes."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_floats, require_same_dtype, widened
from tinytensor._ops.nn.losses.reducing import read_reduction, reduced, require_same_shape
from tinytensor._ops.nn.slabs import in_slabs
from tinytensor._ops.pointwise.special import apply_special

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor

function, _, _ = decorators(shape=shapes.same_sizes())


def _class_dim(input: Tensor, weight: Tensor | None) -> int:
    if input.ndim == 0:
        raise ValueError("expected at least one dim, for the classes")
    dim = int(input.ndim > 1)
    if weight is not None and weight.shape != (input.size(dim),):
        raise RuntimeError(f"expected a weight for each of {input.size(dim)} classes; got {tuple(weight.shape)}")
    return dim


def _summed_over_classes(values: Tensor, weight: Tensor | None, dim: int) -> Tensor:
    return (values if weight is None else values * weight.view(-1, *[1] * (values.ndim - 2))).sum(dim)


def _of_classes(
    logs: Tensor, target: Tensor, weight: Tensor | None, ignore_index: int, smoothing: float = 0
) -> tuple[Tensor, Tensor]:
    """Each sample's loss, and its weight in a mean."""
    dim = _class_dim(logs, weight)
    if dim == 0 and target.shape == (1,):
        target = target[0]
    sizes = tuple(logs.shape)
    if target.shape != (shape := sizes[:dim] + sizes[dim + 1 :]):
        error = RuntimeError if target.shape[:1] == shape[:1] or not shape else ValueError
        raise error(f"expected a target of shape {shape}; got {tuple(target.shape)}")
    if target.dtype not in (tt.int64, tt.uint8):
        raise RuntimeError(f"the classes must be int64; got {target.dtype}")
    weights = kept = target != ignore_index
    classes = target.where(kept, 0).long()
    losses = widened(logs.gather(dim, classes.unsqueeze(dim)).squeeze(dim)).neg_()
    if weight is not None:
        weights = widened(weight)[classes].where(kept, 0)
        losses *= weights
    if smoothing:
        totals = _summed_over_classes(logs, weight, dim)
        losses = losses.mul_(1 - smoothing).sub_(totals, alpha=smoothing / logs.size(dim))
    return losses.where(kept, 0), weights


@function(namespace="nn.functional", aten=["nll_loss_nd", "nll_loss", "nll_loss2d"])
def nll_loss(
    input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: bool | None = None,
    ignore_index: int = -100, reduce: bool | None = None, reduction: str = "mean",
) -> Tensor:
    """Minus the log-probability of each sample's class. The classes lie along dim 1, and `weight` has one for each.

    >>> tt.nn.functional.nll_loss(tt.tensor([[-1., -2.], [-3., -4.]]), tt.tensor([1, -100]))
    tensor(2.)
    """
    require_same_dtype(require_floats(input), weight, "weight")
    losses, weights = _of_classes(input, target, weight, ignore_index)
    return reduced(losses, reduction, size_average, reduce, like=[input], weights=weights)


@function(namespace="nn.functional", aten=["cross_entropy_loss"])
def cross_entropy(
    input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: bool | None = None,
    ignore_index: int = -100, reduce: bool | None = None, reduction: str = "mean", label_smoothing: float = 0.0,
) -> Tensor:
    """`nll_loss` of the `log_softmax` of logits. A target of the input's shape holds probabilities, not classes.

    >>> tt.nn.functional.cross_entropy(tt.zeros(1, 2), tt.tensor([0]))
    tensor(0.6931)
    """
    smoothing, dim = max(label_smoothing, 0), _class_dim(input, weight)
    if smoothing > 1:
        raise RuntimeError(f"label_smoothing must be from 0 to 1; got {label_smoothing}")
    if target.shape != input.shape:

        def of_logits(logits: Tensor, classes: Tensor) -> tuple[Tensor, Tensor]:
            return _of_classes(widened(logits).log_softmax(dim), classes, weight, ignore_index, smoothing)

        is_batch = dim == 1 and target.shape == input.shape[:1] + input.shape[2:]
        losses, weights = in_slabs(of_logits, input, target) if is_batch else of_logits(input, target)
        return reduced(losses, reduction, size_average, reduce, like=[input], weights=weights)
    if not target.is_floating_point() or ignore_index >= 0:
        raise RuntimeError(f"probabilities must be floats, with no ignore_index; got {target.dtype} and {ignore_index}")
    shares = widened(target) * (1 - smoothing) + smoothing / max(input.size(dim), 1) if smoothing else target
    losses = -_summed_over_classes(widened(input).log_softmax(dim) * shares, weight, dim)
    return reduced(losses, reduction, size_average, reduce, like=[input, target, weight])


@function(namespace="nn.functional")
def binary_cross_entropy(
    input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: bool | None = None,
    reduce: bool | None = None, reduction: str = "mean",
) -> Tensor:
    """The cross entropy of probabilities of two outcomes. A logarithm is never taken as less than -100.

    >>> tt.nn.functional.binary_cross_entropy(tt.tensor([0.5, 0.]), tt.ones(2), reduction="none")
    tensor([  0.6931, 100.0000])
    """
    require_same_shape(input, target, "the target")
    require_same_dtype(require_floats(input), target, "the target")
    if input.numel():
        for each in input, target:
            if not 0 <= each.min().item() <= each.max().item() <= 1:
                raise RuntimeError("every probability must be from 0 to 1")
    losses = apply_special("binary_cross_entropy", widened(input), other=target)
    return reduced(losses if weight is None else losses.mul_(weight), reduction, size_average, reduce, like=[input])


@function(namespace="nn.functional")
def binary_cross_entropy_with_logits(
    input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: bool | None = None,
    reduce: bool | None = None, reduction: str = "mean", pos_weight: Tensor | None = None,
) -> Tensor:
    """`binary_cross_entropy` of the `sigmoid` of logits, without its rounding. `pos_weight` scales the positive term.

    >>> tt.nn.functional.binary_cross_entropy_with_logits(tt.tensor([-200.]), tt.ones(1))
    tensor(200.)
    """
    require_same_shape(input, target, "the target")
    logits, shares = widened(input), widened(require_floats(target))
    logs = apply_special("logsigmoid", logits)
    losses = (1 - shares).mul_(logits).sub_(logs if pos_weight is None else logs.mul_((pos_weight - 1) * shares + 1))
    return reduced(losses if weight is None else losses.mul_(weight), reduction, size_average, reduce, like=[target])


@function(namespace="nn.functional")
def kl_div(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean", log_target: bool = False,
) -> Tensor:
    """The terms of the Kullback-Leibler divergence of log-probabilities from `target`.

    The further `reduction` "batchmean" divides their sum by the size of dim 0, and so gives the divergence itself.

    >>> tt.nn.functional.kl_div(tt.tensor([[0.5, 0.5]]).log(), tt.tensor([[1., 0.]]), reduction="batchmean")
    tensor(0.6931)
    """
    if not (input.is_floating_point() and target.is_floating_point()):
        raise RuntimeError(f"expected floats; got {input.dtype} and {target.dtype}")
    terms = target.exp() * (target - input) if log_target else target.xlogy(target) - target * input
    if reduction == "batchmean" and size_average is None and reduce is None:
        return terms.sum() / (len(input) if input.ndim else 1)
    return reduced(terms, reduction, size_average, reduce)


@function(namespace="nn.functional")
def soft_margin_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean"
) -> Tensor:
    """`log1p(exp(-target * input))`, for targets of 1 and -1.

    >>> tt.nn.functional.soft_margin_loss(tt.zeros(2), tt.tensor([1., -1.]))
    tensor(0.6931)
    """
    losses = apply_special("logsigmoid", widened(require_floats(input)).clone().mul_(target)).neg_()
    return reduced(losses, reduction, size_average, reduce, like=[input])


@function(namespace="nn.functional", aten=[])
def multilabel_soft_margin_loss(
    input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: bool | None = None,
    reduce: bool | None = None, reduction: str = "mean",
) -> Tensor:
    """`binary_cross_entropy_with_logits`, averaged over the labels along the last dim.

    >>> tt.nn.functional.multilabel_soft_margin_loss(tt.zeros(1, 2), tt.tensor([[1, 0]]))
    tensor(0.6931)
    """
    logits, shares = widened(input), widened(target)
    losses = (1 - shares) * logits - apply_special("logsigmoid", logits)
    losses = losses if weight is None else losses * weight
    return reduced(losses.mean(-1), read_reduction(reduction, size_average, reduce), like=[input, target, weight])


def _hinges(input: Tensor, classes: Tensor, margin: float) -> Tensor:
    """(examples, classes given, all classes): by how much each score comes within `margin` of that of a given class."""
    require_floats(input)
    if input.ndim > 2 or 0 in input.shape[-1:] or classes.dtype != tt.int64:
        raise RuntimeError(f"expected a vector or matrix of scores and int64 classes; got {tuple(input.shape)} and "
                           f"{classes.dtype}")
    scores = tt.atleast_2d(widened(input))
    if len(classes) != len(scores):
        raise RuntimeError(f"expected a target for each of {len(scores)} examples; got {len(classes)}")
    gaps: Tensor = margin - scores.gather(1, classes)[..., None] + scores[:, None]
    return gaps.where(gaps > 0, 0)


@function(namespace="nn.functional")
def multi_margin_loss(
    input: Tensor, target: Tensor, p: int = 1, margin: float = 1.0, weight: Tensor | None = None,
    size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean",
) -> Tensor:
    """The hinge loss of the target's score against each other, to the power `p`, over the number of classes.

    >>> tt.nn.functional.multi_margin_loss(tt.zeros(1, 2), tt.tensor([1]))
    tensor(0.5000)
    """
    if p not in (1, 2) or (weight is not None and weight.ndim != 1):
        raise ValueError("p must be 1 or 2, and any weight a vector")
    if target.ndim > 1:
        raise RuntimeError(f"expected one class for each example; got {tuple(target.shape)}")
    classes = target.reshape(-1, 1)
    losses = (_hinges(input, classes, margin)[:, 0].scatter(1, classes, 0) ** p).mean(1).view(target.shape)
    if weight is not None:
        require_same_dtype(input, weight, "weight")
        _class_dim(tt.atleast_2d(input), weight)
        losses = losses * weight.take(target)
    return reduced(losses, reduction, size_average, reduce, like=[input])


@function(namespace="nn.functional")
def multilabel_margin_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean"
) -> Tensor:
    """The same for several classes of each example, which `target` lists up to its first -1.

    >>> tt.nn.functional.multilabel_margin_loss(tt.zeros(1, 2), tt.tensor([[1, -1]]))
    tensor(0.5000)
    """
    if target.shape != input.shape:
        raise RuntimeError(f"target must have the input's shape, {tuple(input.shape)}; got {tuple(target.shape)}")
    classes = tt.atleast_2d(target.where(target != -1, 0))
    hinges, listed = _hinges(input, classes, 1), tt.atleast_2d(target != -1).cumprod(1)
    counted = listed.bool()[..., None] & (tt.zeros_like(listed).scatter_add(1, classes, listed) == 0)[:, None]
    losses = hinges.where(counted, 0).sum(1).mean(1).view(input.shape[:-1])
    return reduced(losses, reduction, size_average, reduce, like=[input])
