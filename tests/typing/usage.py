"""Typical use. `mypy --strict` checks the types that it asserts, and running it shows that the calls are real."""

from typing import Any, assert_type

import numpy as np

import tinytensor as torch
import tinytensor.nn.functional as F
from tinytensor import Tensor

x = torch.randn(4, 6)
assert_type(x.view(2, -1).t().contiguous().to(torch.float64), Tensor)
assert_type(x.shape, torch.Size)
assert_type(x.shape[0] + x.size(1), int)
assert_type(torch.cat([x, np.zeros((1, 6), np.float32)]), Tensor)
assert_type(x[1:, None, [0, 2]], Tensor)
assert_type(list(x), list[Tensor])

assert_type((2 * x + 1) / x.abs().sqrt() - x**2 % 3, Tensor)
assert_type(x @ np.ones(6, np.float32), Tensor)
assert_type((x > 0) & ~(x == 1), Tensor)
assert_type(torch.exp(x, out=torch.empty(4, 6)).mul_(2).log_().clamp(min=0), Tensor)
assert_type(torch.maximum(x, -x).div(2, rounding_mode="floor"), Tensor)
assert_type(torch.where(x > 0, x, 0.0), Tensor)
assert_type(torch.where(x > 0), tuple[Tensor, ...])
assert_type(torch.allclose(x, x), bool)
x += 1
x[x < 0] = 0

assert_type(x.sum((0, 1), keepdim=True) + x.mean(axis=0) + x.std(), Tensor)
assert_type(x.max(), Tensor)
assert_type(x.max(x), Tensor)
assert_type(x.max(dim=1).indices, Tensor)
assert_type(x.aminmax().max, Tensor)
assert_type(torch.var_mean(x, 0), tuple[Tensor, Tensor])
values, indices = x.topk(2)
assert_type(indices.unique(), Tensor)
assert_type(indices.unique(return_counts=True), tuple[Tensor, Tensor])
assert_type(x.sort(descending=True).values.cumsum(1), Tensor)

# NumPy's stubs make `array + x` and `np.sqrt(x)` ndarrays. Hiding `__array__` would mend the first, but have NumPy's
# functions and `array += x` refuse a tensor.
array = np.ones((4, 6), np.float32)
assert_type(x + array, Tensor)
assert_type(np.float32(2) * x, Tensor)
assert_type(torch.add(array, x), Tensor)
assert_type(torch.sqrt(array), Tensor)
array += x
np.testing.assert_allclose(np.mean(x), x.mean(), rtol=1e-4)

assert_type(F.softmax(x, dim=-1), Tensor)
assert_type(torch.einsum("ij,kj->ik", x, x), Tensor)
assert_type(torch.linalg.svd(x).S, Tensor)
assert_type(torch.fft.rfft(x).real, Tensor)
assert_type(torch.pad_stack([x, x[:2]]).mask, Tensor)


def mistakes(t: Tensor) -> Any:
    """Never called. Strict mypy reports an `ignore` that is not needed, so each of these must be caught."""
    torch.exp(t, t)  # type: ignore[call-arg]
    t.exp(t)  # type: ignore[misc]
    t.mul("2")  # type: ignore[arg-type]
    t.div(2, rounding_mode="up")  # type: ignore[arg-type]
    return t.max()._fields  # type: ignore[attr-defined]
