"""Discrete Fourier transforms: of many or short rows by our kernel, and of the rest by NumPy."""

from __future__ import annotations

from math import prod

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import checked_dim, checked_int
from tinytensor._engine.outputs import delivered, delivered_range
from tinytensor._interop.numpy_functions import in_numpy
from tinytensor._ops.nn import unpatched
from tinytensor._ops.spectral.rows import mirrored, suits, transform

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinytensor._types import Axes, DType, Int, Ints, Out, Tensor

_FROM_REAL, _TO_REAL = ("rfft", "ihfft"), ("irfft", "hfft")
_FEW_COLUMNS = 8  # fewer leave the vectors mostly empty, so they are transposed into rows
_LEAST_MIRRORED = 1 << 14  # elements, from which halving the arithmetic pays for the calls that mirror a spectrum
_DOC = """{summary}

The signal is cut or padded with zeros to `{points}` points. `norm` says which direction divides by their number:
"backward", which is the default, or "forward"; with "ortho" each divides by its root.

>>> tt.fft.{name}(tt.tensor({signal})){unsigned}
tensor({result})
"""

function, _, _ = decorators(shape=shapes.as_written)


def _is_inverse(name: str) -> bool:
    return name.startswith("i")


def _complex_form(name: str) -> str:
    return "ifft" if _is_inverse(name) else "fft"


def _points_read(name: str, size: int) -> int:
    return size // 2 + 1 if name in _TO_REAL else size


def _has_columns(signal: Tensor, dim: int) -> bool:
    return signal.is_contiguous() and prod(signal.shape[dim + 1 :]) >= _FEW_COLUMNS


def _along(name: str, signal: Tensor, size: int, dim: int, norm: str | None, overwrite: bool) -> Tensor:
    if signal.is_meta:
        shape = list(signal.shape)
        shape[dim] = size // 2 + 1 if name in _FROM_REAL else size
        return signal.new_empty(shape, dtype=signal.dtype.to_real() if name in _TO_REAL else signal.dtype.to_complex())
    if not suits(size, signal.numel() // signal.size(dim)):
        result: Tensor = in_numpy(lambda np, a: getattr(np.fft, name)(a, size, dim, norm), signal)
        return result
    if missing := _points_read(name, size) - signal.size(dim):
        signal = unpatched.pad(signal, [0, 0] * (signal.ndim - 1 - dim) + [0, missing])
    if name not in _FROM_REAL:
        signal = signal.to(signal.dtype.to_complex())
    inverse = _is_inverse(name)
    scale = size**-0.5 if norm == "ortho" else 1 / size if inverse != (norm == "forward") else 1
    if dim == signal.ndim - 1 or (name in ("fft", "ifft") and _has_columns(signal, dim)):
        return transform(signal, dim, size, name in _TO_REAL, inverse, scale, overwrite)
    rows = transform(signal.transpose(dim, -1), -1, size, name in _TO_REAL, inverse, scale, overwrite)
    return rows.transpose(dim, -1).contiguous() if signal.is_contiguous() else rows.transpose(dim, -1)


def _along_each(name: str, signal: Tensor, sizes: Sequence[int], dims: Sequence[int], norm: str | None) -> Tensor:
    passes = [(name if dim == dims[-1] else _complex_form(name), size, dim)
              for size, dim in zip(sizes, dims, strict=True)]
    result = signal
    for each, size, dim in passes if name in _TO_REAL else reversed(passes):
        result = _along(each, result, size, dim, norm, overwrite=result is not signal)
    return result


def _from_real(name: str, signal: Tensor, sizes: Sequence[int], dims: Sequence[int], norm: str | None) -> Tensor:
    """Half of the spectrum gives the rest. The last of `dims` is the signal's last."""
    half = _along_each("ihfft" if _is_inverse(name) else "rfft", signal, sizes, dims, norm)
    opposites = tt.arange(prod(half.shape[:-1])).view(half.shape[:-1])
    for dim in dims[:-1]:
        opposites = opposites.flip(dim).roll(1, dim)
    return mirrored(half, sizes[-1], opposites.contiguous())


def _transform(
    name: str, signal: Tensor, sizes: Sequence[int], dims: Sequence[int], norm: str | None, out: Out
) -> Tensor:
    for size, dim in zip(sizes, dims, strict=True):
        needed = _points_read(name, size) if dim == dims[-1] else size
        if 0 < needed < signal.size(dim):
            signal = signal.narrow(dim, 0, needed)
    if not (signal.is_floating_point() or signal.is_complex()):
        signal = signal.to(tt.get_default_dtype())
    if signal.itemsize == 2 or (name in _FROM_REAL and signal.is_complex()):
        raise RuntimeError(f"cannot transform {signal.dtype} values")
    if min(sizes, default=1) < 1:
        raise RuntimeError(f"expected at least one point, got {min(sizes)}")
    if norm not in (None, "backward", "forward", "ortho"):
        raise RuntimeError(f"norm must be 'backward', 'forward' or 'ortho'; got {norm!r}")
    if signal.numel() == 0:  # NumPy does not pad an empty dim in every case
        signal = signal.new_zeros([max(size, 1) if dim in dims else size for dim, size in enumerate(signal.shape)])
    if not dims:
        result = signal.to(signal.dtype.to_complex(), copy=True)
    elif (name in ("fft", "ifft") and not signal.is_complex() and dims[-1] == signal.ndim - 1
          and signal.numel() >= _LEAST_MIRRORED and not signal.is_meta):
        result = _from_real(name, signal, sizes, dims, norm)
    else:
        result = _along_each(name, signal, sizes, dims, norm)
    if tt.is_tensor(out) and (out.is_complex() if result.is_complex() else out.is_floating_point()):
        result = result.to(out.dtype)
    return delivered(result, out)


def _natural_sizes(name: str, signal: Tensor, dims: Sequence[int]) -> list[int]:
    return [2 * (signal.size(dim) - 1) if name in _TO_REAL and dim == dims[-1] else signal.size(dim) for dim in dims]


def _read_dims(dim: Axes, rank: int) -> list[int]:
    dims = [checked_dim(each, rank) for each in (range(rank) if dim is None else _as_sequence(dim))]
    if len(set(dims)) != len(dims):
        raise RuntimeError(f"a dim is repeated in {dim}")
    return dims


def _as_sequence(given: object) -> Sequence[object]:
    return given if isinstance(given, tuple | list) else [given]


def _declare(name: str, summary: str, signal: str, result: str) -> None:
    def along_one(
        input: Tensor, n: int | None = None, dim: Int = -1, norm: str | None = None, *, out: Out = None
    ) -> Tensor:
        dims = [checked_dim(dim, input.ndim)]
        return _transform(name, input, _natural_sizes(name, input, dims) if n is None else [n], dims, norm, out)

    def along_many(
        input: Tensor, s: Ints | None = None, dim: Axes = None, norm: str | None = None, *, out: Out = None
    ) -> Tensor:
        given = None if s is None else [checked_int(size, "s") for size in _as_sequence(s)]
        if given is not None and len(given) > input.ndim:
            raise RuntimeError(f"got {len(given)} sizes for a tensor of {input.ndim} dims")
        dims = _read_dims([*range(-len(given), 0)] if dim is None and given is not None else dim, input.ndim)
        if given is not None and len(given) != len(dims):
            raise RuntimeError(f"got {len(given)} sizes for {len(dims)} dims")
        if not dims and name not in ("fft", "ifft"):
            raise RuntimeError("expected at least one dim")
        sizes = _natural_sizes(name, input, dims)
        if given is not None:
            sizes = [natural if size == -1 else size for size, natural in zip(given, sizes, strict=True)]
        return _transform(name, input, sizes, dims, norm, out)

    def along_two(
        input: Tensor, s: Ints | None = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Out = None
    ) -> Tensor:
        return along_many(input, s, dim, norm, out=out)

    template = _DOC.replace("{unsigned}", " + 0" if name == "ihfft" else "")  # a zero may have either sign
    doc = template.format(summary=summary, points="n", name=name, signal=signal, result=result)
    function(namespace="fft", name=name, doc=doc)(along_one)
    for suffix, dims, body in (("2", "two", along_two), ("n", "several", along_many)):
        summary = f"`{name}` along the last of {dims} dims, and `{_complex_form(name)}` along the rest."
        doc = template.format(summary=summary, points="s", name=name + suffix, signal=f"[{signal}]",
                              result=f"[{result}]")
        function(namespace="fft", name=name + suffix, doc=doc)(body)


_declare("fft", "The Fourier transform along `dim`.", "[2j, 1j]", "[0.+3.j, 0.+1.j]")
_declare("ifft", "The inverse of `fft`.", "[3j, 1j]", "[0.+2.j, 0.+1.j]")
_declare("rfft", "`fft` of a real signal, without the negative frequencies.", "[2., 1.]", "[3.+0.j, 1.+0.j]")
_declare("irfft", "The inverse of `rfft`. A signal of odd length needs its `n`.", "[3, 1]", "[2., 1.]")
_declare("hfft", "`fft` of a Hermitian signal, given its first half.", "[2, 1]", "[3., 1.]")
_declare("ihfft", "The inverse of `hfft`.", "[3., 1.]", "[2.+0.j, 1.+0.j]")


def _shifted(input: Tensor, dim: Axes, direction: int) -> Tensor:
    dims = [checked_dim(each, input.ndim) for each in (range(input.ndim) if dim is None else _as_sequence(dim))]
    return input.roll([direction * (input.size(each) // 2) for each in dims], dims)


@function(namespace="fft")
def fftshift(input: Tensor, dim: Axes = None) -> Tensor:
    """Roll the result of a transform so that its frequencies rise, along some dims or all.

    >>> tt.fft.fftshift(tt.tensor([0, 1, -1]))
    tensor([-1,  0,  1])
    """
    return _shifted(input, dim, 1)


@function(namespace="fft")
def ifftshift(input: Tensor, dim: Axes = None) -> Tensor:
    """The inverse of `fftshift`.

    >>> tt.fft.ifftshift(tt.tensor([-1, 0, 1]))
    tensor([ 0,  1, -1])
    """
    return _shifted(input, dim, -1)


def _frequencies(name: str, n: int, d: float, dtype: DType | None, out: Out) -> Tensor:
    values = in_numpy(lambda np: getattr(np.fft, name)(n, d)) if n else tt.zeros(int(name == "rfftfreq"))
    if dtype is None:
        dtype = out.dtype if tt.is_tensor(out) else tt.get_default_dtype()
    return delivered_range(values.to(dtype), out)


@function(namespace="fft", factory=True, shape=shapes.same_sizes("n"))
def fftfreq(n: int, d: float = 1.0, *, out: Out = None, dtype: DType | None = None) -> Tensor:
    """The frequency of each result of `fft`, for `n` samples that are `d` apart.

    >>> tt.fft.fftfreq(4, d=0.25)
    tensor([ 0.,  1., -2., -1.])
    """
    return _frequencies("fftfreq", n, d, dtype, out)


@function(namespace="fft", factory=True, shape=shapes.same_sizes("n", shape_of=lambda n, **_: [n // 2 + 1]))
def rfftfreq(n: int, d: float = 1.0, *, out: Out = None, dtype: DType | None = None) -> Tensor:
    """The frequency of each result of `rfft`, for `n` samples that are `d` apart.

    >>> tt.fft.rfftfreq(4, d=0.25)
    tensor([0., 1., 2.])
    """
    return _frequencies("rfftfreq", n, d, dtype, out)
