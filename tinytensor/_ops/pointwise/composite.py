"""Math that is a few other operations put together."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_same_dtype
from tinytensor._engine.outputs import delivered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Out, Tensor

function, _, operation = decorators(shape=shapes.elementwise)


@function(shape=shapes.as_written)
def real(input: Tensor) -> Tensor:
    """A view of the real parts; a real tensor itself.

    >>> tt.real(tt.tensor([1 + 2j, 3 + 4j]))
    tensor([1., 3.])
    """
    return tt.view_as_real(input).select(-1, 0) if input.is_complex() else input


@function(shape=shapes.as_written)
def imag(input: Tensor) -> Tensor:
    """A view of the imaginary parts.

    >>> tt.imag(tt.tensor([1 + 2j, 3 + 4j]))
    tensor([2., 4.])
    """
    if not input.is_complex():
        raise RuntimeError(f"expected a complex tensor, got {input.dtype}")
    return tt.view_as_real(input).select(-1, 1)


def _check_parts(first: Tensor, second: Tensor) -> None:
    dtype = first.dtype
    if dtype is not second.dtype or dtype not in (tt.float32, tt.float64):
        error = NotImplementedError if first.dtype is second.dtype is tt.float16 else RuntimeError
        raise error(f"expected two float32 or two float64 tensors; got {first.dtype} and {second.dtype}")


@function()
def complex(real: Tensor, imag: Tensor, *, out: Out = None) -> Tensor:
    """Complex numbers from their real and imaginary parts.

    >>> tt.complex(tt.tensor([1., 2.]), tt.tensor([3., 4.]))
    tensor([1.+3.j, 2.+4.j])
    """
    _check_parts(real, imag)
    result = real.add(imag).to(real.dtype.to_complex())  # for its shape and order of strides
    parts = tt.view_as_real(result)
    parts[..., 0], parts[..., 1] = real, imag
    require_same_dtype(result, out, "out")
    return delivered(result, out, cast=True)


@function()
def polar(abs: Tensor, angle: Tensor, *, out: Out = None) -> Tensor:
    """Complex numbers from their magnitudes and angles.

    >>> tt.polar(tt.tensor([2.]), tt.tensor([tt.pi / 4]))
    tensor([1.4142+1.4142j])
    """
    _check_parts(abs, angle)
    return complex(abs * angle.cos(), abs * angle.sin(), out=out)


@operation(out="cast", inplace="values")
def deg2rad(input: Tensor) -> Tensor:
    """Each angle in degrees, as radians.

    >>> tt.deg2rad(tt.tensor([90, 180]))
    tensor([1.5708, 3.1416])
    """
    if input.is_complex():
        raise RuntimeError(f"not defined for {input.dtype}")
    return input * (tt.pi / 180)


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
