"""What is read off sorted slices."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_dim
from tinytensor._ops.results import Mode, Nanmedian

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Flag, Int, Tensor

_, _, operation = decorators(shape=shapes.same_sizes())


def _picked(ordered: tuple[Tensor, Tensor], ranks: Tensor, dim: int, keepdim: bool) -> list[Tensor]:
    return [part.gather(dim, ranks) if keepdim else part.gather(dim, ranks).squeeze(dim) for part in ordered]


@operation(out="same dtype")
def msort(input: Tensor) -> Tensor:
    """The values of `sort` along dim 0.

    >>> tt.msort(tt.tensor([[3, 1], [2, 4]]))
    tensor([[2, 1],
            [3, 4]])
    """
    return input.sort(0).values


@operation(out="same dtype")
def mode(input: Tensor, dim: Int = -1, keepdim: Flag = False) -> Mode:
    """`(values, indices)`: the smallest of the most frequent values along `dim`, and where it comes last.

    >>> tt.mode(tt.tensor([7, 2, 7, 1])).indices
    tensor(2)
    """
    if input.is_complex():
        raise NotImplementedError(f"not defined for {input.dtype}")
    dim, slices = checked_dim(dim, max(input.ndim, 1)), input if input.ndim else input[None]
    if (count := slices.size(dim)) == 0:
        raise IndexError(f"dim {dim} is empty")
    ordered = slices.sort(dim)
    places = tt.arange(count, dtype=tt.int32 if count < 2**31 else tt.int64).view(-1, *[1] * (slices.ndim - dim - 1))
    run_starts = ((ordered[0] != ordered[0].roll(1, dim)) * places).cummax(dim)[0]
    return Mode(_picked(ordered, (places - run_starts).argmax(dim, True), dim, keepdim and input.ndim > 0))


@operation(out="same dtype", overloads=[
    "(input: Tensor, dim: None = None, *, axis: None = None) -> Tensor",
    "(input: Tensor, dim: int, keepdim: bool = False, *, out: Outs = None) -> Nanmedian",
    "(input: Tensor, *, axis: int, keepdim: bool = False, out: Outs = None, keepdims: Any = None) -> Nanmedian",
])
def nanmedian(input: Tensor, dim: int | None = None, keepdim: Flag = False) -> Any:
    """`median` of the elements that are not NaN.

    >>> tt.nanmedian(tt.tensor([3., tt.nan, 1., 2.]))
    tensor(2.)
    """
    present = input == input
    if dim is None:
        return (input if present.all() else input[present]).median()
    if input.ndim == 0 or present.all():
        return Nanmedian(input.median(dim, keepdim))
    return Nanmedian(_picked(input.sort(dim), present.sum(dim, True).sub_(1).clamp_min_(0) // 2, dim, keepdim))


@operation(out="same dtype")
def nanquantile(
    input: Tensor, q: float | Tensor, dim: int | None = None, keepdim: Flag = False, *, interpolation: Any = "linear"
) -> Tensor:
    """`quantile` of the elements that are not NaN.

    >>> tt.nanquantile(tt.tensor([3., tt.nan, 1., 2.]), 0.75)
    tensor(2.5000)
    """
    present = input == input
    if input.ndim == 0 or present.all() or not present.any():
        return input.quantile(q, dim, keepdim, interpolation=interpolation)
    if dim is None:
        result = input[present].quantile(q, interpolation=interpolation)
        return result[(..., *[None] * input.ndim)] if keepdim else result
    ordered, counts = input.movedim(dim, -1), present.sum(dim)
    leading = input.new_zeros(1).quantile(q, interpolation=interpolation).shape  # which checks both arguments
    values = ordered.sort().values
    ranks = tt.as_tensor(q, input.dtype).view(-1) * (counts.unsqueeze(-1) - 1).clamp_min_(0)
    if rounding := {"lower": tt.floor, "higher": tt.ceil, "nearest": tt.round}.get(interpolation):
        ranks = rounding(ranks)
    below, above = values.gather(-1, ranks.long()), values.gather(-1, ranks.ceil().long())
    if interpolation in ("linear", "midpoint"):
        below = below.lerp(above, ranks.frac() if interpolation == "linear" else 0.5)
    result = below.movedim(-1, 0).reshape(leading + counts.shape)
    return result.unsqueeze(checked_dim(dim, input.ndim) - input.ndim) if keepdim else result
