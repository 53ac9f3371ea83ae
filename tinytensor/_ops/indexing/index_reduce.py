"""`index_reduce` and `segment_reduce`, each as a `scatter_reduce` whose index repeats along other dims."""

from __future__ import annotations

from math import inf

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_dim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Int, Tensor

function, method, operation = decorators(shape=shapes.as_written)

# For each reduction of segments: its name in `scatter_reduce`, and what it starts from
_SEGMENTS = {"sum": ("sum", 0), "mean": ("sum", 0), "prod": ("prod", 1), "max": ("amax", -inf), "min": ("amin", inf)}


def _reduction(input: Tensor, dim: Int, index: Tensor, source: Tensor, reduce: str) -> tuple[Any, ...]:
    """The arguments for `scatter_reduce`."""
    dim, target, rows = checked_dim(dim, max(input.ndim, 1)), tt.atleast_1d(input), tt.atleast_1d(source)
    if reduce not in ("prod", "mean", "amax", "amin"):
        raise RuntimeError(f"reduce must be 'prod', 'mean', 'amax' or 'amin'; got {reduce!r}")
    if index.ndim > 1:
        raise IndexError(f"the index must be a vector; got shape {tuple(index.shape)}")
    if rows.shape != (shape := (*target.shape[:dim], index.numel(), *target.shape[dim + 1 :])):
        raise RuntimeError(f"expected a source of shape {shape}; got {tuple(source.shape)}")
    return dim, index.view(index.numel(), *[1] * (len(shape) - 1 - dim)).expand(shape), rows, reduce


@operation(out="same dtype")
def index_reduce(
    input: Tensor, dim: Int, index: Tensor, source: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """`index_add`, but by "prod", "mean", "amax" or "amin". Without `include_self`, the old value does not count.

    >>> tt.index_reduce(tt.ones(2), 0, tt.tensor([0, 0]), tt.tensor([3., 4.]), "prod")
    tensor([12.,  1.])
    """
    return input.scatter_reduce(*_reduction(input, dim, index, source, reduce), include_self=include_self)


@method()
def index_reduce_(
    self: Tensor, dim: Int, index: Tensor, source: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """`index_reduce`, in place.

    >>> tt.ones(2).index_reduce_(0, tt.tensor([0, 0]), tt.tensor([3., 4.]), "amax")
    tensor([4., 1.])
    """
    return self.scatter_reduce_(*_reduction(self, dim, index, source, reduce), include_self=include_self)


@function()
def segment_reduce(
    data: Tensor, reduce: str, *, lengths: Tensor | None = None, indices: Tensor | None = None,
    offsets: Tensor | None = None, axis: Int = 0, unsafe: bool = False, initial: float | None = None,
) -> Tensor:
    """The "sum", "mean", "prod", "max" or "min" of each run along `axis`, given their `lengths` or their `offsets`.

    Those have the sizes of `data` before `axis`, and one more dim. Each result starts from `initial`.

    >>> tt.segment_reduce(tt.tensor([1., 2., 5.]), "mean", lengths=tt.tensor([2, 1]))
    tensor([1.5000, 5.0000])
    """
    dim, given = checked_dim(axis, data.ndim), lengths if offsets is None else offsets
    if str(reduce).removeprefix("a") not in _SEGMENTS or given is None or indices is not None:
        raise RuntimeError(f"expected one of {list(_SEGMENTS)}, with lengths or offsets but no indices; got {reduce!r}")
    if not data.is_floating_point() or given.dtype not in (tt.int32, tt.int64):
        raise NotImplementedError(f"expected floats, and int32 or int64 segments; got {data.dtype} and {given.dtype}")
    if given.ndim != dim + 1 or given.shape[:-1] != data.shape[:dim]:
        raise RuntimeError(f"segments of shape {tuple(given.shape)} do not fit axis {dim} of {tuple(data.shape)}")
    if data.is_meta:
        return data.new_empty(*data.shape[:dim], given.size(-1) - (offsets is not None), *data.shape[dim + 1 :])
    bounds = given.long() if offsets is not None else tt.nn.functional.pad(given.cumsum(-1), (1, 0))
    counts, size, trailing = bounds.diff(), data.size(dim), (None,) * (data.ndim - dim - 1)
    is_short = offsets is None and not unsafe and (bounds[..., -1] != size).any()
    if is_short or (counts < 0).any() or ((bounds < 0) | (bounds > size)).any():
        raise RuntimeError(f"the segments must follow one another, over the {size} elements along axis {dim}")

    # What lies before the first segment or after the last goes to a result of its own, which is dropped.
    positions = tt.arange(size, device="cpu").repeat(*data.shape[:dim], 1)
    places = tt.searchsorted(bounds.contiguous(), positions, right=True)
    how, start = _SEGMENTS[reduce.removeprefix("a")]
    shape = *data.shape[:dim], counts.size(-1) + 2, *data.shape[dim + 1 :]
    results = data.new_full(shape, start if initial is None else initial)
    results.scatter_reduce_(dim, places[..., *trailing].expand_as(data), data, how)
    results = results.narrow(dim, 1, counts.size(-1))
    if reduce == "mean":
        return results / (counts if initial is None else counts.clamp_min(1))[..., *trailing]
    return results.contiguous()
