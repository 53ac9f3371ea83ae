# Written by `python -m tools.describe`.

import builtins
from collections.abc import Sequence
from tinytensor._tensor import Tensor
from tinytensor._types import DType
from tinytensor._types import Device
from tinytensor._types import DeviceLayout

__all__ = [
    "bartlett", "blackman", "cosine", "exponential", "gaussian", "general_cosine", "general_hamming", "hamming", "hann",
    "kaiser", "nuttall"
]


def bartlett(
    M: builtins.int, *, sym: builtins.bool = True, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """A triangle.

    >>> tt.signal.windows.bartlett(4)
    tensor([0.0000, 0.6667, 0.6667, 0.0000])
    """

def blackman(
    M: builtins.int, *, sym: builtins.bool = True, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """The Blackman window.

    >>> tt.signal.windows.blackman(4)
    tensor([0.0000, 0.6300, 0.6300, 0.0000])
    """

def cosine(
    M: builtins.int, *, sym: builtins.bool = True, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """Half a period of a sine.

    >>> tt.signal.windows.cosine(4)
    tensor([0.3827, 0.9239, 0.9239, 0.3827])
    """

def exponential(
    M: builtins.int, *, center: builtins.float | None = None, tau: builtins.float = 1.0, sym: builtins.bool = True,
    dtype: DType | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """A decay by e for each `tau` points from the middle, or from `center` if it is not symmetric.

    >>> tt.signal.windows.exponential(3)
    tensor([0.3679, 1.0000, 0.3679])
    """

def gaussian(
    M: builtins.int, *, std: builtins.float = 1.0, sym: builtins.bool = True, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """A bell curve whose standard deviation is `std` points.

    >>> tt.signal.windows.gaussian(3)
    tensor([0.6065, 1.0000, 0.6065])
    """

def general_cosine(
    M: builtins.int, *, a: Sequence[builtins.float], sym: builtins.bool = True, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """A sum of harmonics with the weights `a`, whose signs alternate.

    >>> tt.signal.windows.general_cosine(3, a=[2, 1])
    tensor([1., 3., 1.])
    """

def general_hamming(
    M: builtins.int, *, alpha: builtins.float = 0.54, sym: builtins.bool = True, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """`alpha - (1 - alpha) * cos(angle)`.

    >>> tt.signal.windows.general_hamming(3, alpha=0.75)
    tensor([0.5000, 1.0000, 0.5000])
    """

def hamming(
    M: builtins.int, *, sym: builtins.bool = True, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """The Hamming window.

    >>> tt.signal.windows.hamming(4)
    tensor([0.0800, 0.7700, 0.7700, 0.0800])
    """

def hann(
    M: builtins.int, *, sym: builtins.bool = True, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """The Hann window.

    >>> tt.signal.windows.hann(4)
    tensor([0.0000, 0.7500, 0.7500, 0.0000])
    """

def kaiser(
    M: builtins.int, *, beta: builtins.float = 12.0, sym: builtins.bool = True, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """The Kaiser window, which a larger `beta` narrows.

    >>> tt.signal.windows.kaiser(3, beta=2)
    tensor([0.4387, 1.0000, 0.4387])
    """

def nuttall(
    M: builtins.int, *, sym: builtins.bool = True, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """Nuttall's window of four cosines.

    >>> tt.signal.windows.nuttall(4)
    tensor([3.6280e-04, 5.2923e-01, 5.2923e-01, 3.6280e-04])
    """
