"""Take complex numbers apart, and put them together."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_same_dtype
from tinytensor._engine.outputs import delivered
from tinytensor._ops.pointwise.functions import apply_ufunc
from tinytensor._ops.views.conjugates import conjugate_view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Out, Tensor

function, _, operation = decorators(shape=shapes.elementwise)


@function(shape=shapes.as_written, view="always")
def real(input: Tensor) -> Tensor:
    """A view of the real parts; a real tensor itself.

    >>> tt.real(tt.tensor([1 + 2j, 3 + 4j]))
    tensor([1., 3.])
    """
    if not input.is_complex():
        return input
    return tt.view_as_real(input.conj() if input.is_conj() else input).select(-1, 0)


@function(shape=shapes.as_written, view="always")
def imag(input: Tensor) -> Tensor:
    """A view of the imaginary parts.

    >>> tt.imag(tt.tensor([1 + 2j, 3 + 4j]))
    tensor([2., 4.])
    """
    if not input.is_complex():
        raise RuntimeError(f"expected a complex tensor, got {input.dtype}")
    return conjugate_view(input.conj().imag) if input.is_conj() else tt.view_as_real(input).select(-1, 1)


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


@operation(out="cast", inplace="values", view="maybe")
def conj_physical(input: Tensor) -> Tensor:
    """`conj`, as a tensor of its own.

    >>> tt.conj_physical(tt.tensor([1 + 2j]))
    tensor([1.-2.j])
    """
    return apply_ufunc("conjugate", input) if input.is_complex() else input


@operation()
def isreal(input: Tensor) -> Tensor:
    """Whether each element's imaginary part is 0.

    >>> tt.isreal(tt.tensor([1, 1j]))
    tensor([ True, False])
    """
    return input.imag == 0 if input.is_complex() else tt.ones_like(input, dtype=tt.bool)


@operation(out="cast", inplace="values")
def sgn(input: Tensor) -> Tensor:
    """`sign`, or for a complex element the number of magnitude 1 in its direction.

    >>> tt.sgn(tt.tensor([3 + 4j, 0]))
    tensor([0.6000+0.8000j, 0.0000+0.0000j])
    """
    return (input / input.abs()).masked_fill_(input == 0, 0) if input.is_complex() else input.sign()
