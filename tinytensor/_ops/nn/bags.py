"""Sums, means and maxima of rows of an embedding."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._engine.checks import require_floats, require_same_dtype, widened
from tinytensor._engine.declaring import function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor

_PIECE = 1 << 16  # elements of rows that are gathered at a time, so that they stay in the cache


def _bag_sizes(input: Tensor, offsets: Tensor | None, include_last_offset: bool) -> Tensor:
    if input.ndim not in (1, 2) or (input.ndim == 2) != (offsets is None) or (offsets is not None and offsets.ndim != 1):
        raise ValueError("expected a matrix of indices, or a vector of them with a vector of offsets")
    if offsets is None:
        return tt.full((len(input),), input.size(1))
    bounds = offsets.long() if include_last_offset else tt.cat([offsets.long(), tt.tensor([len(input)])])
    sizes = bounds.diff()
    if offsets.is_floating_point() or len(sizes) and (bounds[0] != 0 or bounds[-1] > len(input) or sizes.min() < 0):
        raise RuntimeError(f"the offsets must be integers that start at 0 and rise to at most {len(input)}")
    return sizes


@function(namespace="nn.functional")
def embedding_bag(
    input: Tensor, weight: Tensor, offsets: Tensor | None = None, max_norm: float | None = None, norm_type: float = 2,
    scale_grad_by_freq: bool = False, mode: str = "mean", sparse: bool = False,
    per_sample_weights: Tensor | None = None, include_last_offset: bool = False, padding_idx: int | None = None,
) -> Tensor:
    """The "sum", "mean" or "max" of the rows of `weight` in each bag. An empty bag gives zeros.

    A bag is a row of `input`, or the run of a vector from one of the `offsets` on. `padding_idx` is left out.

    >>> tt.nn.functional.embedding_bag(tt.tensor([0, 1, 1]), tt.tensor([[2.], [4.]]), tt.tensor([0, 2]))
    tensor([[3.],
            [4.]])
    """
    if mode not in ("sum", "mean", "max") or weight.ndim != 2:
        raise ValueError(f"expected a matrix of weights and 'sum', 'mean' or 'max'; got {weight.ndim} dims and {mode!r}")
    if per_sample_weights is not None and per_sample_weights.shape != input.shape:
        raise ValueError(f"per_sample_weights must have the shape of the indices, {tuple(input.shape)}")
    if per_sample_weights is not None and mode != "sum":
        raise NotImplementedError("per_sample_weights goes only with mode='sum'")
    if padding_idx is not None and not -len(weight) <= padding_idx < len(weight):
        raise RuntimeError(f"padding_idx {padding_idx} is out of range for {len(weight)} rows")
    require_same_dtype(require_floats(weight), per_sample_weights, "per_sample_weights")
    sizes = _bag_sizes(input, offsets, include_last_offset)
    bags = tt.repeat_interleave(sizes)
    columns = [bags, *(each.flatten()[: len(bags)] for each in (input, per_sample_weights) if each is not None)]
    if padding_idx is not None:
        columns = [column[columns[1] != padding_idx % len(weight)] for column in columns]
        sizes = columns[0].bincount(minlength=len(sizes))
    if max_norm is not None:
        tt.nn.functional.embedding(input.unique(), weight, None, max_norm, norm_type)
    result = widened(weight.new_full((len(sizes), weight.size(1)), -tt.inf if mode == "max" else 0))
    step = max(_PIECE // max(weight.size(1), 1), 1)
    for bag, indices, *scales in zip(*(column.split(step) for column in columns), strict=True):
        rows = widened(tt.nn.functional.embedding(indices, weight))
        if mode == "max":
            result.index_reduce_(0, bag, rows, "amax")
        else:
            result.index_add_(0, bag, rows.mul_(scales[0].unsqueeze(1)) if scales else rows)
    if mode != "sum":
        sizes = sizes.unsqueeze(1)
        result = result.div_(sizes.clamp_min(1)) if mode == "mean" else result.masked_fill_(sizes == 0, 0)
    return result.to(weight.dtype)
