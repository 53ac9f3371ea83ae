"""What every loss does last."""

from __future__ import annotations

import tinytensor as tt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinytensor._types import Tensor


def read_reduction(reduction: str, size_average: bool | None = None, reduce: bool | None = None) -> str:
    """The last two are the older way to say it, and override it."""
    if size_average is not None or reduce is not None:
        return "none" if not (reduce or reduce is None) else "mean" if size_average or size_average is None else "sum"
    if reduction not in ("none", "mean", "sum"):
        raise ValueError(f"reduction must be 'none', 'mean' or 'sum'; got {reduction!r}")
    return reduction


def reduced(
    losses: Tensor, reduction: str, size_average: bool | None = None, reduce: bool | None = None, *,
    like: Sequence[Tensor | None] = (), weights: Tensor | None = None,
) -> Tensor:
    """Losses that were widened are rounded again if the tensors `like` promote to a half type.

    A mean divides by the sum of any `weights`.
    """
    reduction = read_reduction(reduction, size_average, reduce)
    if reduction == "mean":
        losses = losses.mean() if weights is None else losses.sum() / weights.sum()
    elif reduction == "sum":
        losses = losses.sum()
    dtypes = {each.dtype for each in like if each is not None and each.is_floating_point()}
    return losses.to(dtypes.pop()) if dtypes in ({tt.float16}, {tt.bfloat16}) else losses


def require_same_shape(input: Tensor, other: Tensor, name: str) -> None:
    if input.shape != other.shape:
        raise ValueError(f"{name} must have the input's shape, {tuple(input.shape)}; got {tuple(other.shape)}")
