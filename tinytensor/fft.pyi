# Written by `python -m tools.describe`.

import builtins
from tinytensor._tensor import Tensor
from tinytensor._types import Int
from tinytensor._types import Ints
from tinytensor._types import Axes
from tinytensor._types import ArrayLike
from tinytensor._types import DType
from tinytensor._types import Device
from tinytensor._types import DeviceLayout
from tinytensor._types import Out

__all__ = [
    "fft", "fftfreq", "fftn", "hfft", "ifft", "ifftn", "ihfft", "irfft", "irfftn", "rfft", "rfftfreq", "rfftn"
]


def fft(
    input: ArrayLike, n: builtins.int | None = None, dim: Int = -1, norm: str | None = None, *, out: Out = None,
    axis: Int | None = None,
) -> Tensor:
    """The Fourier transform along `dim`.

    The signal is cut or padded with zeros to `n` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.fft(tt.ones(2))
    tensor([2.+0.j, 0.+0.j])
    """

def fftfreq(
    n: builtins.int, d: builtins.float = 1.0, *, out: Out = None, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """The frequency of each result of `fft`, for `n` samples that are `d` apart.

    >>> tt.fft.fftfreq(4, d=0.25)
    tensor([ 0.,  1., -2., -1.])
    """

def fftn(
    input: ArrayLike, s: Ints | None = None, dim: Axes = None, norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`fft` along each of several dims.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.fftn(tt.tensor([[2j, 1j]]))
    tensor([[0.+3.j, 0.+1.j]])
    """

def hfft(
    input: ArrayLike, n: builtins.int | None = None, dim: Int = -1, norm: str | None = None, *, out: Out = None,
    axis: Int | None = None,
) -> Tensor:
    """`fft` of a Hermitian signal, given its first half.

    The signal is cut or padded with zeros to `n` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.hfft(tt.tensor([2, 1]))
    tensor([3., 1.])
    """

def ifft(
    input: ArrayLike, n: builtins.int | None = None, dim: Int = -1, norm: str | None = None, *, out: Out = None,
    axis: Int | None = None,
) -> Tensor:
    """The inverse of `fft`.

    The signal is cut or padded with zeros to `n` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.ifft(tt.tensor([2., 0.]))
    tensor([1.+0.j, 1.+0.j])
    """

def ifftn(
    input: ArrayLike, s: Ints | None = None, dim: Axes = None, norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """The inverse of `fftn`.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.ifftn(tt.tensor([[3j, 1j]]))
    tensor([[0.+2.j, 0.+1.j]])
    """

def ihfft(
    input: ArrayLike, n: builtins.int | None = None, dim: Int = -1, norm: str | None = None, *, out: Out = None,
    axis: Int | None = None,
) -> Tensor:
    """The inverse of `hfft`.

    The signal is cut or padded with zeros to `n` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.ihfft(tt.tensor([3., 1.]))
    tensor([2.-0.j, 1.-0.j])
    """

def irfft(
    input: ArrayLike, n: builtins.int | None = None, dim: Int = -1, norm: str | None = None, *, out: Out = None,
    axis: Int | None = None,
) -> Tensor:
    """The inverse of `rfft`. A signal of odd length needs its `n`.

    The signal is cut or padded with zeros to `n` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.irfft(tt.tensor([3, 1]))
    tensor([2., 1.])
    """

def irfftn(
    input: ArrayLike, s: Ints | None = None, dim: Axes = None, norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """The inverse of `rfftn`.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.irfftn(tt.tensor([[3, 1]]))
    tensor([[2., 1.]])
    """

def rfft(
    input: ArrayLike, n: builtins.int | None = None, dim: Int = -1, norm: str | None = None, *, out: Out = None,
    axis: Int | None = None,
) -> Tensor:
    """`fft` of a real signal, without the negative frequencies.

    The signal is cut or padded with zeros to `n` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.rfft(tt.ones(4))
    tensor([4.+0.j, 0.+0.j, 0.+0.j])
    """

def rfftfreq(
    n: builtins.int, d: builtins.float = 1.0, *, out: Out = None, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """The frequency of each result of `rfft`, for `n` samples that are `d` apart.

    >>> tt.fft.rfftfreq(4, d=0.25)
    tensor([0., 1., 2.])
    """

def rfftn(
    input: ArrayLike, s: Ints | None = None, dim: Axes = None, norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`rfft` along the last of several dims, then `fft`.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.rfftn(tt.tensor([[2., 1.]]))
    tensor([[3.+0.j, 1.+0.j]])
    """
