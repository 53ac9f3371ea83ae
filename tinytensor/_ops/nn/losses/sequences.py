"""Connectionist temporal classification (Graves et al., 2006), by which a recogniser scores a transcript."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.nn.losses.reducing import reduced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Tensor

function, _, _ = decorators(shape=shapes.as_written)


def _read_lengths(given: Any, count: int, most: int, name: str) -> Tensor:
    lengths = tt.as_tensor(given, device="cpu").reshape(-1)
    if lengths.is_floating_point() or len(lengths) != count or lengths.min() < 0 or lengths.max() > most:
        raise RuntimeError(f"{name} must be {count} integers from 0 to {most}; got {lengths.tolist()}")
    return lengths.long()


def _losses(scores: Tensor, targets: Tensor, durations: Tensor, lengths: Tensor, blank: int) -> Tensor:
    """The states are the labels, with a blank before, between and after them."""
    (steps, count, _), longest = scores.shape, int(lengths.max())
    is_label = tt.arange(longest, device="cpu") < lengths[:, None]
    states = lengths.new_full((count, 2 * longest + 1), blank)
    states[:, 1::2][is_label] = (targets if targets.ndim == 1 else targets[:, :longest][is_label]).long()
    must_not_skip = states == states.roll(2, 1)

    paths = scores.new_full((count, 2 * longest + 3), -tt.inf)  # with two states before the first, which none reaches
    paths[:, 2] = 0
    for step, chances in enumerate(scores.gather(2, states.expand(steps, -1, -1))):
        ways = paths[:, 2:].logaddexp(paths[:, 1:-1]).logaddexp(paths[:, :-2].masked_fill(must_not_skip, -tt.inf))
        paths[:, 2:] = (ways + chances).where(step < durations[:, None], paths[:, 2:])
    return -paths.gather(1, tt.stack([2 * lengths + 1, 2 * lengths + 2], 1)).logsumexp(1)


@function(namespace="nn.functional")
def ctc_loss(
    log_probs: Tensor, targets: Tensor, input_lengths: Any, target_lengths: Any, blank: int = 0,
    reduction: str = "mean", zero_infinity: bool = False,
) -> Tensor:
    """Minus the log of the chance that the steps of `log_probs`, of shape (steps, batch, classes), spell each target.

    `targets` has a padded row for each sample, or all of them end to end. A mean first divides each by its length.

    >>> tt.nn.functional.ctc_loss(tt.full((2, 1, 2), 0.5).log(), tt.tensor([[1]]), [2], [1]).neg().exp()
    tensor(0.7500)
    """
    if log_probs.dtype not in (tt.float32, tt.float64):
        raise NotImplementedError(f"expected float32 or float64; got {log_probs.dtype}")
    if log_probs.ndim not in (2, 3) or targets.ndim not in (1, 2) or not log_probs.numel():
        raise RuntimeError("expected log_probs of 2 or 3 dims, none of them empty, and targets of 1 or 2")
    scores = log_probs if log_probs.ndim == 3 else log_probs[:, None]
    steps, count, classes = scores.shape
    if not 0 <= blank < classes:
        raise RuntimeError(f"blank must be one of the {classes} classes; got {blank}")
    durations = _read_lengths(input_lengths, count, steps, "input_lengths")
    lengths = _read_lengths(target_lengths, count, targets.size(-1), "target_lengths")
    if len(targets) != (count if targets.ndim == 2 else lengths.sum()):
        raise RuntimeError(f"targets of shape {tuple(targets.shape)} do not fit the lengths {lengths.tolist()}")
    losses = scores.new_empty(count) if scores.is_meta else _losses(scores, targets, durations, lengths, blank)
    if zero_infinity:
        losses = losses.masked_fill(losses == tt.inf, 0)
    if reduction == "mean":
        losses = losses / lengths.clamp_min(1).to(losses.device)
    return reduced(losses if log_probs.ndim == 3 else losses[0], reduction)
