"""The less used sums: running ones of exponentials, and those that undo a broadcast."""

from __future__ import annotations

from itertools import pairwise

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_dim
from tinytensor._engine.checks import require_floats
from tinytensor._interop.numpy_functions import in_numpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Int, Ints, Tensor

_, method, operation = decorators(shape=shapes.same_sizes())

_EXP_RANGE = 600  # `exp` of anything within this of zero is a normal float64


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


@method(spread="size", shape=shapes.same_sizes("size"), view="maybe")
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
