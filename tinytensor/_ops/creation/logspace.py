"""`logspace`, which needs NumPy for its powers."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import function
from tinytensor._engine.outputs import delivered_range
from tinytensor._interop.numpy_functions import in_numpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import DType, Int, Out, Tensor, Value


@function(factory=True, shape=shapes.same_sizes("steps"))
def logspace(
    start: Value, end: Value, steps: Int, base: float = 10.0, *, out: Out = None, dtype: DType | None = None
) -> Tensor:
    """`base` to the power of `steps` evenly spaced values from `start` to `end`, both included.

    >>> tt.logspace(0, 3, 4, base=2)
    tensor([1., 2., 4., 8.])
    """
    if dtype is None and tt.is_tensor(out):
        dtype = out.dtype
    result = tt.linspace(start, end, steps, dtype=dtype)
    if not (result.is_floating_point() or result.is_complex()):  # as in PyTorch, the bounds are truncated
        start, end = result.new_full((), start), result.new_full((), end)
    exponents = tt.linspace(start, end, steps, dtype=tt.complex128 if result.is_complex() else tt.float64)
    result.copy_(in_numpy(lambda np, powers: np.power(float(base), powers), exponents))
    return delivered_range(result, out)
