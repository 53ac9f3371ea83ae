"""The standard's Fourier transform extension. A row ends with its example's input and result."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeAlias

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._core.naming import is_foreign
from tinytensor._engine.arguments import checked_int
from tinytensor.array_api._arguments import Axes, Device, DType, described, read_array, read_axes, read_axis
from tinytensor.array_api._manipulation import roll

_Norm: TypeAlias = Literal["backward", "ortho", "forward"]
_Ints: TypeAlias = Sequence[int] | None


class _AlongOne(Protocol):
    def __call__(self, x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> Tensor: ...


class _AlongMany(Protocol):
    def __call__(self, x: Tensor, /, *, s: _Ints = None, axes: _Ints = None, norm: _Norm = "backward") -> Tensor: ...


def _transform(name: str, x: Tensor, points: object, axes: object, norm: _Norm) -> Tensor:
    try:
        result: Tensor = getattr(tt.fft, name)(x.float() if x.dtype is tt.float16 else x, points, axes, norm)
    except RuntimeError as error:
        if is_foreign(error):
            raise
        raise ValueError(*error.args) from None
    return result


def _along_one(name: str, summary: str, given: str, result: str) -> _AlongOne:
    def function(x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> Tensor:
        return _transform(name, x, n, read_axis(axis, read_array(x).ndim), norm)

    return described(function, name, summary, f"xp.asarray({given})", f"tensor({result})", "xp.fft")


def _along_many(name: str, summary: str, given: str, result: str) -> _AlongMany:
    def function(x: Tensor, /, *, s: _Ints = None, axes: _Ints = None, norm: _Norm = "backward") -> Tensor:
        chosen = range(-len(s), 0) if axes is None and s is not None else axes
        return _transform(name, x, s, read_axes(chosen, read_array(x).ndim), norm)

    return described(function, name, summary, f"xp.asarray({given})", f"tensor({result})", "xp.fft")


fft = _along_one("fft", "The Fourier transform along `axis`, of `n` points.", "[2j, 1j]", "[0.+3.j, 0.+1.j]")
ifft = _along_one("ifft", "The inverse of `fft`.", "[3j, 1j]", "[0.+2.j, 0.+1.j]")
rfft = _along_one("rfft", "`fft` of a real signal, without the negative frequencies.", "[2., 1.]", "[3.+0.j, 1.+0.j]")
irfft = _along_one("irfft", "The inverse of `rfft`. A signal of odd length needs its `n`.", "[3 + 0j, 1]", "[2., 1.]")
hfft = _along_one("hfft", "`fft` of a Hermitian signal, given its first half.", "[2 + 0j, 1]", "[3., 1.]")
ihfft = _along_one("ihfft", "The inverse of `hfft`.", "[3., 1.]", "[2.-0.j, 1.-0.j]")
fftn = _along_many("fftn", "`fft` along each of `axes`, of `s` points.", "[[2j, 1j]]", "[[0.+3.j, 0.+1.j]]")
ifftn = _along_many("ifftn", "The inverse of `fftn`.", "[[3j, 1j]]", "[[0.+2.j, 0.+1.j]]")
rfftn = _along_many("rfftn", "`rfft` along the last of `axes`, then `fft`.", "[[2., 1.]]", "[[3.+0.j, 1.+0.j]]")
irfftn = _along_many("irfftn", "The inverse of `rfftn`.", "[[3 + 0j, 1]]", "[[2., 1.]]")


def _frequencies(name: str, n: int, d: float, dtype: DType | None, device: Device) -> Tensor:
    if checked_int(n, "n") < 1:
        raise ValueError(f"expected at least one point, got {n}")
    result: Tensor = getattr(tt.fft, name)(n, d, dtype=dtype, device=device)
    return result


def fftfreq(n: int, /, *, d: float = 1.0, dtype: DType | None = None, device: Device = None) -> Tensor:
    """The frequency of each result of `fft`, for `n` samples that are `d` apart.

    >>> xp.fft.fftfreq(4, d=0.25)
    tensor([ 0.,  1., -2., -1.])
    """
    return _frequencies("fftfreq", n, d, dtype, device)


def rfftfreq(n: int, /, *, d: float = 1.0, dtype: DType | None = None, device: Device = None) -> Tensor:
    """The frequency of each result of `rfft`, for `n` samples that are `d` apart.

    >>> xp.fft.rfftfreq(4, d=0.25)
    tensor([0., 1., 2.])
    """
    return _frequencies("rfftfreq", n, d, dtype, device)


def _shift(x: Tensor, axes: Axes, direction: int) -> Tensor:
    dims = read_axes(axes, read_array(x).ndim)
    return roll(x, tuple(direction * (x.size(dim) // 2) for dim in dims), axis=dims)


def fftshift(x: Tensor, /, *, axes: Axes = None) -> Tensor:
    """A copy with the zero frequency moved to the middle of each of `axes`.

    >>> xp.fft.fftshift(xp.asarray([0, 1, -1]))
    tensor([-1,  0,  1])
    """
    return _shift(x, axes, 1)


def ifftshift(x: Tensor, /, *, axes: Axes = None) -> Tensor:
    """The inverse of `fftshift`.

    >>> xp.fft.ifftshift(xp.asarray([-1, 0, 1]))
    tensor([ 0,  1, -1])
    """
    return _shift(x, axes, -1)
