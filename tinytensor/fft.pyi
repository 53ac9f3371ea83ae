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
    "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "hfft2", "hfftn", "ifft", "ifft2", "ifftn", "ifftshift",
    "ihfft", "ihfft2", "ihfftn", "irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftfreq", "rfftn"
]


def fft(
    input: ArrayLike, n: builtins.int | None = None, dim: Int = -1, norm: str | None = None, *, out: Out = None,
    axis: Int | None = None,
) -> Tensor:
    """The Fourier transform along `dim`.

    The signal is cut or padded with zeros to `n` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.fft(tt.tensor([2j, 1j]))
    tensor([0.+3.j, 0.+1.j])
    """

def fft2(
    input: ArrayLike, s: Ints | None = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`fft` along the last of two dims, and `fft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.fft2(tt.tensor([[2j, 1j]]))
    tensor([[0.+3.j, 0.+1.j]])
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
    """`fft` along the last of several dims, and `fft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.fftn(tt.tensor([[2j, 1j]]))
    tensor([[0.+3.j, 0.+1.j]])
    """

def fftshift(input: ArrayLike, dim: Axes = None, *, axis: Axes = None) -> Tensor:
    """Roll the result of a transform so that its frequencies rise, along some dims or all.

    >>> tt.fft.fftshift(tt.tensor([0, 1, -1]))
    tensor([-1,  0,  1])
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

def hfft2(
    input: ArrayLike, s: Ints | None = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`hfft` along the last of two dims, and `fft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.hfft2(tt.tensor([[2, 1]]))
    tensor([[3., 1.]])
    """

def hfftn(
    input: ArrayLike, s: Ints | None = None, dim: Axes = None, norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`hfft` along the last of several dims, and `fft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.hfftn(tt.tensor([[2, 1]]))
    tensor([[3., 1.]])
    """

def ifft(
    input: ArrayLike, n: builtins.int | None = None, dim: Int = -1, norm: str | None = None, *, out: Out = None,
    axis: Int | None = None,
) -> Tensor:
    """The inverse of `fft`.

    The signal is cut or padded with zeros to `n` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.ifft(tt.tensor([3j, 1j]))
    tensor([0.+2.j, 0.+1.j])
    """

def ifft2(
    input: ArrayLike, s: Ints | None = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`ifft` along the last of two dims, and `ifft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.ifft2(tt.tensor([[3j, 1j]]))
    tensor([[0.+2.j, 0.+1.j]])
    """

def ifftn(
    input: ArrayLike, s: Ints | None = None, dim: Axes = None, norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`ifft` along the last of several dims, and `ifft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.ifftn(tt.tensor([[3j, 1j]]))
    tensor([[0.+2.j, 0.+1.j]])
    """

def ifftshift(input: ArrayLike, dim: Axes = None, *, axis: Axes = None) -> Tensor:
    """The inverse of `fftshift`.

    >>> tt.fft.ifftshift(tt.tensor([-1, 0, 1]))
    tensor([ 0,  1, -1])
    """

def ihfft(
    input: ArrayLike, n: builtins.int | None = None, dim: Int = -1, norm: str | None = None, *, out: Out = None,
    axis: Int | None = None,
) -> Tensor:
    """The inverse of `hfft`.

    The signal is cut or padded with zeros to `n` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.ihfft(tt.tensor([3., 1.])) + 0
    tensor([2.+0.j, 1.+0.j])
    """

def ihfft2(
    input: ArrayLike, s: Ints | None = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`ihfft` along the last of two dims, and `ifft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.ihfft2(tt.tensor([[3., 1.]])) + 0
    tensor([[2.+0.j, 1.+0.j]])
    """

def ihfftn(
    input: ArrayLike, s: Ints | None = None, dim: Axes = None, norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`ihfft` along the last of several dims, and `ifft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.ihfftn(tt.tensor([[3., 1.]])) + 0
    tensor([[2.+0.j, 1.+0.j]])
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

def irfft2(
    input: ArrayLike, s: Ints | None = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`irfft` along the last of two dims, and `ifft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.irfft2(tt.tensor([[3, 1]]))
    tensor([[2., 1.]])
    """

def irfftn(
    input: ArrayLike, s: Ints | None = None, dim: Axes = None, norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`irfft` along the last of several dims, and `ifft` along the rest.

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

    >>> tt.fft.rfft(tt.tensor([2., 1.]))
    tensor([3.+0.j, 1.+0.j])
    """

def rfft2(
    input: ArrayLike, s: Ints | None = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Out = None,
    axis: Axes = None,
) -> Tensor:
    """`rfft` along the last of two dims, and `fft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.rfft2(tt.tensor([[2., 1.]]))
    tensor([[3.+0.j, 1.+0.j]])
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
    """`rfft` along the last of several dims, and `fft` along the rest.

    The signal is cut or padded with zeros to `s` points. `norm` says which direction divides by their number:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.rfftn(tt.tensor([[2., 1.]]))
    tensor([[3.+0.j, 1.+0.j]])
    """
