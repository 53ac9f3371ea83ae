"""Reductions that are put together from others."""

from __future__ import annotations

from itertools import pairwise

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_dim
from tinytensor._engine.checks import floating, require_floats
from tinytensor._interop.numpy_functions import in_numpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Int, Ints, Tensor

_, method, operation = decorators(shape=shapes.same_sizes())


def _check_weights(weights: Tensor | None, name: str, count: int, floats: bool) -> None:
    if weights is None:
        return
    if weights.ndim > 1 or weights.numel() != count or weights.is_floating_point() != floats or (
        weights.dtype is tt.bool or weights.is_complex() or (weights < 0).any()
    ):
        raise RuntimeError(f"{name} must be {count} {'floats' if floats else 'integers'}, none of them negative")

_EXP_RANGE = 600


@operation()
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
    return (centred @ scaled.mH).div_(max(freedom, 0)).squeeze()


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


@operation(out="same dtype")
def logcumsumexp(input: Tensor, dim: Int) -> Tensor:
    """`input.exp().cumsum(dim).log()`, without overflow.

    >>> tt.logcumsumexp(tt.tensor([1000., 1000.]), 0)
    tensor([1000.0000, 1000.6932])
    """
    dim = checked_dim(dim, max(input.ndim, 1))
    if input.numel() == 0 or input.ndim == 0:
        return input.clone()
    if not require_floats(input, complexes=True).is_complex():
        sums = input.to(tt.float64, copy=True)
        lowest, highest = map(float, input.aminmax())
        if input.itemsize < 8 and highest - lowest < _EXP_RANGE:  # float64 has the range and the digits to spare
            return sums.sub_(highest).exp_().cumsum_(dim).log_().add_(highest).to(input.dtype)
        sums = tt.as_tensor(in_numpy(lambda np, a: np.logaddexp.accumulate(a, dim), sums))
        return sums.to(input.dtype)
    sums = input.to(tt.complex128, copy=True)
    for earlier, later in pairwise(sums.unbind(dim)):
        tt.logaddexp(earlier, later, out=later)
    return sums.to(input.dtype)


@method(spread="size", shape=shapes.same_sizes("size"))
def sum_to_size(self: Tensor, size: Ints) -> Tensor:
    """Sum over the dims along which a tensor of that size would be broadcast to this one.

    >>> tt.ones(2, 3).sum_to_size(1, 3)
    tensor([[2., 2., 2.]])
    """
    extra = self.ndim - len(size)
    if extra < 0 or any(wanted not in (1, own) for wanted, own in zip(size, self.shape[extra:], strict=True)):
        raise RuntimeError(f"size {tuple(size)} does not broadcast to {tuple(self.shape)}")
    dims = [dim for dim, own in enumerate(self.shape) if dim < extra or size[dim - extra] != own]
    return self.sum(dims, True).view(size) if dims or not size else self
