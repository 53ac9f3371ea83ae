"""Derivatives and integrals of sampled values."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_dim
from tinytensor._engine.checks import floating

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinytensor._types import Axes, Int, Tensor, Value

function, _, _ = decorators(shape=shapes.as_written)


def _along(vector: Tensor, dim: int, rank: int) -> Tensor:
    return vector.view(-1, *[1] * (rank - 1 - dim))


def _doubled_areas(y: Tensor, x: Tensor | None, dx: Value | None, dim: int) -> Tensor:
    if x is not None and dx is not None:
        raise TypeError("expected x or dx, not both")
    if y.dtype is tt.bool or (x is not None and x.dtype is tt.bool):
        raise RuntimeError("not defined for bools; cast them first")
    count = max(y.size(dim) - 1, 0)
    sums = y.narrow(dim, 0, count) + y.narrow(dim, y.size(dim) - count, count)
    if x is None:
        return sums if dx is None else floating(sums) * dx
    if x.ndim == 1 and len(x) != y.size(dim):
        raise RuntimeError(f"expected an x for each of the {y.size(dim)} samples; got {len(x)}")
    points = _along(x, dim, y.ndim) if x.ndim == 1 else x
    return sums * points[(None,) * (y.ndim - points.ndim)].diff(1, dim)


@function(aliases=["trapz"])
def trapezoid(y: Tensor, x: Tensor | None = None, *, dx: Value | None = None, dim: Int = -1) -> Tensor:
    """The area under straight lines between the samples along `dim`. They are at the points `x`, or `dx` apart.

    >>> tt.trapezoid(tt.tensor([0., 2., 2.]))
    tensor(3.)
    """
    dim = checked_dim(dim, y.ndim)
    if x is None and dx is None and y.dtype in (tt.float32, tt.float64) and y.size(dim) > 2:  # needs no temporary
        return y.narrow(dim, 1, y.size(dim) - 2).sum(dim).add_(y.select(dim, 0) + y.select(dim, -1), alpha=0.5)
    return _doubled_areas(y, x, dx, dim).sum(dim) / 2


@function()
def cumulative_trapezoid(y: Tensor, x: Tensor | None = None, *, dx: Value | None = None, dim: Int = -1) -> Tensor:
    """`trapezoid` up to each sample after the first.

    >>> tt.cumulative_trapezoid(tt.tensor([0., 2., 2.]))
    tensor([1., 3.])
    """
    dim = checked_dim(dim, y.ndim)
    return _doubled_areas(y, x, dx, dim).cumsum(dim) / 2


def _differences(samples: Tensor, gap: int, dtype: tt.dtype) -> Tensor:
    """Along dim 0. Integers are subtracted before they are rounded, and floats after they are widened."""
    exact = samples.to(dtype if samples.is_floating_point() or samples.is_complex() else tt.int64)
    return (exact[gap:] - exact[:-gap]).to(dtype)


def _derivative(values: Tensor, spacing: Value, dim: int, edge_order: int) -> Tensor:
    """That of the parabola through each sample and its neighbours."""
    count = values.size(dim)
    if count <= edge_order:
        raise RuntimeError(f"edge_order={edge_order} needs more samples than {count} along dim {dim}")
    dtype = tt.result_type(values, spacing)
    if not (dtype.is_floating_point or dtype.is_complex):
        dtype = tt.get_default_dtype()
    samples, wide = values.movedim(dim, 0), tt.promote_types(dtype, tt.float32)
    if tt.is_tensor(spacing) and spacing.ndim:
        if spacing.shape != (count,):
            raise RuntimeError(f"expected a coordinate for each of {count} samples; got shape {tuple(spacing.shape)}")
        steps = _along(_differences(spacing, 1, wide), 0, values.ndim)
        slopes, spans = _differences(samples, 1, wide) / steps, steps[:-1] + steps[1:]
        inner = slopes[:-1] * (steps[1:] / spans) + slopes[1:] * (steps[:-1] / spans)
        first, last = slopes[:1], slopes[-1:]
    else:
        inner = _differences(samples, 2, wide).div_(spacing * 2)
        first, last = _differences(samples[:2], 1, wide) / spacing, _differences(samples[-2:], 1, wide) / spacing
    if edge_order == 2:
        first, last = first * 2 - inner[:1], last * 2 - inner[-1:]
    return tt.cat([part.movedim(0, dim) for part in (first, inner, last)], dim).to(dtype)


@function()
def gradient(
    input: Tensor, *, spacing: Value | Sequence[Value] | None = None, dim: Axes = None, edge_order: int = 1
) -> tuple[Tensor, ...]:
    """An estimate of the derivative along each dim, from central differences. At the ends its order is `edge_order`.

    `spacing` is the distance between samples, or for each dim that or the samples' coordinates.

    >>> tt.gradient(tt.tensor([0., 1., 4.]), edge_order=2)
    (tensor([0., 2., 4.]),)
    """
    dims = [checked_dim(each, input.ndim)
            for each in (range(input.ndim) if dim is None else dim if isinstance(dim, tuple | list) else [dim])]
    spacings: Any = spacing if isinstance(spacing, tuple | list) else [1 if spacing is None else spacing] * len(dims)
    if input.dtype in (tt.bool, tt.uint8) or edge_order not in (1, 2):
        raise RuntimeError(f"expected signed numbers and an edge_order of 1 or 2; got {input.dtype} and {edge_order}")
    if not len(spacings) == len(dims) == len(set(dims)):
        raise RuntimeError(f"expected distinct dims and a spacing for each; got {dims} and {len(spacings)}")
    return tuple(_derivative(input, step, each, edge_order) for step, each in zip(spacings, dims, strict=True))
