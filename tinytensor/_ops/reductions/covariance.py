"""Covariance and correlation."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import floating

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor

_, _, operation = decorators(shape=shapes.same_sizes())


def _check_weights(weights: Tensor | None, name: str, count: int, floats: bool) -> None:
    if weights is None:
        return
    if weights.ndim > 1 or weights.numel() != count or weights.is_floating_point() != floats or (
        weights.dtype is tt.bool or weights.is_complex() or (weights < 0).any()
    ):
        raise RuntimeError(f"{name} must be {count} {'floats' if floats else 'integers'}, none of them negative")


@operation(shape=shapes.same_sizes(integer=1))
def cov(
    input: Tensor, *, correction: int = 1, fweights: Tensor | None = None, aweights: Tensor | None = None
) -> Tensor:
    """The covariance of each pair of rows. A column has been seen `fweights` times, and matters by `aweights`.

    >>> tt.cov(tt.tensor([[0., 2.], [4., 0.]]))
    tensor([[ 2., -4.],
            [-4.,  8.]])
    """
    if input.ndim > 2 or input.dtype is tt.bool:
        raise RuntimeError(f"expected numbers in at most two dims; got {input.dtype} in {input.ndim}")
    rows = floating(tt.atleast_2d(input))
    _check_weights(fweights, "fweights", rows.size(1), False)
    _check_weights(aweights, "aweights", rows.size(1), True)
    weights = aweights if fweights is None else fweights if aweights is None else fweights * aweights
    if weights is None:
        centred = scaled = rows - rows.mean(1, True)
        freedom = float(rows.size(1) - correction)
    else:
        total = weights.sum()
        if total == 0 and rows.size(1):
            raise RuntimeError("the weights add up to zero")
        centred = rows - (rows * weights).sum(1, True) / total
        scaled = centred * weights
        freedom = float(total - correction * (1 if aweights is None else (weights * aweights).sum() / total))
    return (centred @ scaled.mT.conj_physical()).div_(max(freedom, 0)).squeeze()


@operation()
def corrcoef(input: Tensor) -> Tensor:
    """Pearson's correlation of each pair of rows.

    >>> tt.corrcoef(tt.tensor([[0., 2.], [4., 0.]]))
    tensor([[ 1., -1.],
            [-1.,  1.]])
    """
    result = cov(input)
    if result.ndim == 0:
        return result / result
    spreads = result.diagonal().real.sqrt()
    result.div_(spreads.unsqueeze(1)).div_(spreads)
    (tt.view_as_real(result) if result.is_complex() else result).clamp_(-1, 1)
    return result
