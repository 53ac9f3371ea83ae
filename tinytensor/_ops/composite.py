"""Math that is a few other operations put together."""

from __future__ import annotations

from tinytensor._core.dtype import BY_NAME
from tinytensor._ops import pointwise
from tinytensor._ops.bridge import check_same_dtype, dim_or_axis, read_int, read_tensor
from tinytensor._ops.join import cat
from tinytensor._ops.reshape import view_as_real

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._tensor import Tensor


def real(input: Tensor) -> Tensor:
    """A view of the real parts; a real tensor itself.

    >>> tt.real(tt.tensor([1 + 2j, 3 + 4j]))
    tensor([1., 3.])
    """
    return view_as_real(input).select(-1, 0) if read_tensor(input, "real", "input").is_complex() else input


def imag(input: Tensor) -> Tensor:
    """A view of the imaginary parts.

    >>> tt.imag(tt.tensor([1 + 2j, 3 + 4j]))
    tensor([2., 4.])
    """
    if not read_tensor(input, "imag", "input").is_complex():
        raise RuntimeError(f"imag: expected a complex tensor, got {input.dtype}")
    return view_as_real(input).select(-1, 1)


def conj(input: Tensor) -> Tensor:
    """A copy with the imaginary parts negated; a real tensor itself.

    >>> tt.conj(tt.tensor([1 + 2j]))
    tensor([1.-2.j])
    """
    return pointwise.conjugate(input) if read_tensor(input, "conj", "input").is_complex() else input


def _check_parts(first: Tensor, second: Tensor, op: str) -> None:
    dtype = read_tensor(first, op, "each part").dtype
    if dtype is not read_tensor(second, op, "each part").dtype or dtype not in (BY_NAME["float32"], BY_NAME["float64"]):
        error = NotImplementedError if first.dtype is second.dtype is BY_NAME["float16"] else RuntimeError
        raise error(f"{op}: expected two float32 or two float64 tensors; got {first.dtype} and {second.dtype}")


def complex(real: Tensor, imag: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Complex numbers from their real and imaginary parts.

    >>> tt.complex(tt.tensor([1., 2.]), tt.tensor([3., 4.]))
    tensor([1.+3.j, 2.+4.j])
    """
    _check_parts(real, imag, "complex")
    result = real.add(imag).to(real.dtype.to_complex())  # for its shape and order of strides
    parts = view_as_real(result)
    parts[..., 0], parts[..., 1] = real, imag
    if out is None:
        return result
    check_same_dtype(result, out, "complex", "out")
    return pointwise.copy_into(result, out, "complex")


def polar(abs: Tensor, angle: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Complex numbers from their magnitudes and angles.

    >>> tt.polar(tt.tensor([2.]), tt.tensor([tt.pi / 4]))
    tensor([1.4142+1.4142j])
    """
    _check_parts(abs, angle, "polar")
    return complex(abs * angle.cos(), abs * angle.sin(), out=out)


def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix of the products of each element of one vector with each of another.

    >>> tt.outer(tt.tensor([1, 2]), tt.tensor([1, 2, 3]))
    tensor([[1, 2, 3],
            [2, 4, 6]])
    """
    if read_tensor(input, "outer", "input").ndim != 1 or read_tensor(vec2, "outer", "vec2").ndim != 1:
        raise RuntimeError(f"outer: expected two vectors; got {input.ndim} and {vec2.ndim} dims")
    return pointwise.mul(input.unsqueeze(1), vec2, out=out)


def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The differences between neighbours along `dim`, taken `n` times, after joining on `prepend` and `append`.

    >>> tt.diff(tt.tensor([1, 4, 9, 16]))
    tensor([3, 5, 7])
    """
    n, dim = read_int(n, "diff", "n"), dim_or_axis(dim, axis, -1, "diff")
    if read_tensor(input, "diff", "input").ndim == 0 or n < 0:
        raise RuntimeError(f"diff: expected at least one dim and an n of at least 0; got {input.ndim} and {n}")
    result = input
    if prepend is not None or append is not None:
        parts = [read_tensor(part, "diff", "each end") for part in (prepend, input, append) if part is not None]
        joined = cat(parts, dim)
        result = joined if n else input
    if out is not None and n == 0:
        check_same_dtype(input, out, "diff", "out")
    elif out is not None and result.size(dim) == 0:  # as in PyTorch, which allows it without `out`
        raise IndexError(f"diff: dim {dim} is empty, so there is nothing to write to out")
    rounds = min(n, result.size(dim))
    for length in range(result.size(dim) - 1, result.size(dim) - 1 - rounds, -1):
        later, earlier = result.narrow(dim, 1, length), result.narrow(dim, 0, length)
        result = later ^ earlier if result.dtype is BY_NAME["bool"] else later - earlier
    result = result if rounds else result.clone()
    return result if out is None else pointwise.copy_into(result, out, "diff")
