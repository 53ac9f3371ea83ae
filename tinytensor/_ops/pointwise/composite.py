"""Math that is a few other operations put together."""

from __future__ import annotations

from math import pi

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_same_dtype
from tinytensor._engine.outputs import delivered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Out, Tensor

_, _, operation = decorators(shape=shapes.elementwise)


@operation(out="cast", inplace="values")
def deg2rad(input: Tensor) -> Tensor:
    """Each angle in degrees, as radians.

    >>> tt.deg2rad(tt.tensor([90, 180]))
    tensor([1.5708, 3.1416])
    """
    if input.is_complex():
        raise RuntimeError(f"not defined for {input.dtype}")
    return input * (tt.pi / 180)


@operation(inplace="values")
def rad2deg(input: Tensor, *, out: Out = None) -> Tensor:
    """Each angle in radians, as degrees.

    >>> tt.rad2deg(tt.tensor([tt.pi]))
    tensor([180.])
    """
    if input.is_complex():
        raise RuntimeError(f"not defined for {input.dtype}")
    return tt.mul(input, 180 / pi, out=out)


@operation(aliases=["ger"], shape=shapes.same_sizes())
def outer(input: Tensor, vec2: Tensor, *, out: Out = None) -> Tensor:
    """The matrix of the products of each element of one vector with each of another.

    >>> tt.outer(tt.tensor([1, 2]), tt.tensor([1, 2, 3]))
    tensor([[1, 2, 3],
            [2, 4, 6]])
    """
    if input.ndim != 1 or vec2.ndim != 1:
        raise RuntimeError(f"expected two vectors; got {input.ndim} and {vec2.ndim} dims")
    return tt.mul(input.unsqueeze(1), vec2, out=out)


@operation(shape=shapes.as_written)
def diff(
    input: Tensor, n: int = 1, dim: int = -1, prepend: Tensor | None = None, append: Tensor | None = None, *,
    out: Out = None,
) -> Tensor:
    """The differences between neighbours along `dim`, taken `n` times, after joining on `prepend` and `append`.

    >>> tt.diff(tt.tensor([1, 4, 9, 16]))
    tensor([3, 5, 7])
    """
    if input.ndim == 0 or n < 0:
        raise RuntimeError(f"expected at least one dim and an n of at least 0; got {input.ndim} and {n}")
    result = input
    if prepend is not None or append is not None:
        parts = [part for part in (prepend, input, append) if part is not None]
        joined = tt.cat(parts, dim)
        result = joined if n else input
    if out is not None and n == 0:
        require_same_dtype(input, out, "out")
    elif out is not None and result.size(dim) == 0:  # as in PyTorch, which allows it without `out`
        raise IndexError(f"dim {dim} is empty, so there is nothing to write to out")
    rounds = min(n, result.size(dim))
    for length in range(result.size(dim) - 1, result.size(dim) - 1 - rounds, -1):
        later, earlier = result.narrow(dim, 1, length), result.narrow(dim, 0, length)
        result = later ^ earlier if result.dtype is tt.bool else later - earlier
    result = result if rounds else result.clone()
    return delivered(result, out, cast=True)
