"""Histograms with given edges or weights, in any number of dims."""

from __future__ import annotations

from math import isfinite, prod

import tinytensor as tt
from tinytensor._dispatch.declaring import function, operation
from tinytensor._engine.arguments import checked_int
from tinytensor._engine.checks import require_floats, require_same_dtype
from tinytensor._ops.results import Histogram, Histogramdd

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinytensor._types import Flag, Tensor


def _edges(values: Tensor, bins: int | Tensor, bounds: Sequence[float] | None) -> Tensor:
    if tt.is_tensor(bins):
        if bounds is not None:
            raise TypeError("a range goes with a number of bins, not with their edges")
        require_same_dtype(values, bins, "the edges")
        if bins.ndim != 1 or len(bins) < 2:
            raise RuntimeError(f"expected a vector of two edges or more; got shape {tuple(bins.shape)}")
        return bins.clone()
    low, high = map(float, bounds if bounds is not None else values.aminmax() if len(values) else (0, 1))
    if checked_int(bins, "bins") < 1 or not (isfinite(low) and isfinite(high) and low <= high):
        raise RuntimeError(f"expected at least one bin and a finite range; got {bins} from {low} to {high}")
    margin = 0.5 if low == high else 0
    return tt.linspace(low - margin, high + margin, int(bins) + 1, dtype=values.dtype)


def _counted(columns: Sequence[Tensor], edges: Sequence[Tensor], weight: Tensor | None, density: bool) -> Tensor:
    """Each dim gains a first bin, for what lies outside."""
    shape, cells = [len(each) for each in edges], None
    for values, bounds in zip(columns, edges, strict=True):
        found = tt.bucketize(values, bounds, right=True).clamp_max_(len(bounds) - 1)
        found *= (values >= bounds[0]) & (values <= bounds[-1])
        cells = found if cells is None else found.add_(cells, alpha=len(bounds))
    assert cells is not None
    counts = cells.bincount(None if weight is None else weight.flatten().double(), prod(shape))
    counts = counts.view(shape)[(slice(1, None),) * len(shape)].double()
    if density:
        counts /= counts.sum() * prod(tt.meshgrid([each.double().diff() for each in edges]))
    return counts.to(edges[0].dtype).contiguous()


def _check_weight(input: Tensor, weight: Tensor | None, shape: Sequence[int]) -> None:
    require_same_dtype(require_floats(input), weight, "weight")
    if weight is not None and weight.shape != shape and not weight.numel() == prod(shape) == 1:
        raise RuntimeError(f"expected weights of shape {tuple(shape)}; got {tuple(weight.shape)}")


@operation(out="same dtype")
def histogram(
    input: Tensor, bins: int | Tensor = 100, *, range: Sequence[float] | None = None, weight: Tensor | None = None,
    density: Flag = False,
) -> Histogram:
    """`(hist, bin_edges)` for a number of equal bins, or for given edges. The last bin includes its right edge.

    >>> tt.histogram(tt.tensor([0., 1., 4.]), 2).hist
    tensor([2., 1.])
    """
    _check_weight(input, weight, input.shape)
    if range is not None and len(range) != 2:
        raise RuntimeError(f"a range is two numbers; got {len(range)}")
    edges = _edges(input.flatten(), bins, range)
    return Histogram((_counted([input.flatten()], [edges], weight, density), edges))


@function()
def histogramdd(
    input: Tensor, bins: int | Sequence[int] | Sequence[Tensor], range: Sequence[float] | None = None,
    weight: Tensor | None = None, density: Flag = False,
) -> Histogramdd:
    """`histogram` of the points along the last dim. `range` has two numbers for each of their coordinates.

    >>> tt.histogramdd(tt.tensor([[0., 0.], [1., 1.]]), 2).hist
    tensor([[1., 0.],
            [0., 1.]])
    """
    if input.ndim < 2 or input.size(-1) == 0:
        raise RuntimeError(f"expected rows of coordinates; got shape {tuple(input.shape)}")
    _check_weight(input, weight, input.shape[:-1])
    columns = input.flatten(0, -2).unbind(1)
    each_bins: Sequence[Any] = bins if isinstance(bins, tuple | list) else [bins] * len(columns)
    if len(each_bins) != len(columns) or (range is not None and len(range) != 2 * len(columns)):
        raise RuntimeError(f"expected bins for each of {len(columns)} coordinates, and any range for each")
    edges = tuple(_edges(column, count, None if range is None else range[2 * i : 2 * i + 2])
                  for i, (column, count) in enumerate(zip(columns, each_bins, strict=True)))
    return Histogramdd((_counted(columns, edges, weight, density), edges))
