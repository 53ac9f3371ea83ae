"""Evenly sampled curves: windows for signals, and `logspace`."""

from __future__ import annotations

from tinytensor._core.dtype import BY_NAME as DTYPES
from tinytensor._ops.bridge import deliver, in_numpy, read_flag, read_int
from tinytensor._ops.create import ones
from tinytensor._ops.facts import is_tensor
from tinytensor._ops.ranges import linspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._tensor import Tensor
    from tinytensor._types import Device, DType, Int, Layout, Scalar


def _fill_window(window: Tensor, periodic: bool, alpha: float, beta: float, op: str) -> Tensor:
    if not window.is_floating_point():
        raise NotImplementedError(f"{op}: expected a float dtype, got {window.dtype}")
    length = len(window)
    period = length if read_flag(periodic, op, "periodic") else length - 1
    if length > 1:
        window.copy_(in_numpy(op, lambda np: alpha - beta * np.cos(np.arange(length) * (2 * np.pi / period))))
    return window


def hann_window(
    window_length: Int, periodic: bool = True, *, dtype: DType | None = None, layout: Layout | None = None,
    device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor:
    """The Hann window. A `periodic` one is the symmetric window of one more point, without its last.

    >>> tt.hann_window(4)
    tensor([0.0000, 0.5000, 1.0000, 0.5000])
    """
    length = read_int(window_length, "hann_window", "window_length")
    window = ones(length, dtype=dtype, layout=layout, device=device, requires_grad=requires_grad)
    return _fill_window(window, periodic, 0.5, 0.5, "hann_window")


def hamming_window(
    window_length: Int, periodic: bool = True, alpha: float = 0.54, beta: float = 0.46, *, dtype: DType | None = None,
    layout: Layout | None = None, device: Device | None = None, requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor:
    """The Hamming window, `alpha - beta * cos(angle)`. `periodic` is as for `hann_window`.

    >>> tt.hamming_window(3, periodic=False)
    tensor([0.0800, 1.0000, 0.0800])
    """
    length = read_int(window_length, "hamming_window", "window_length")
    window = ones(length, dtype=dtype, layout=layout, device=device, requires_grad=requires_grad)
    return _fill_window(window, periodic, alpha, beta, "hamming_window")


def logspace(
    start: Scalar, end: Scalar, steps: Int, base: float = 10.0, *, out: Tensor | None = None,
    dtype: DType | None = None, layout: Layout | None = None, device: Device | None = None,
    requires_grad: bool = False, pin_memory: bool = False,
) -> Tensor:
    """`base` to the power of `steps` evenly spaced values from `start` to `end`, both included.

    >>> tt.logspace(0, 3, 4, base=2)
    tensor([1., 2., 4., 8.])
    """
    if dtype is None and is_tensor(out):
        dtype = out.dtype
    result = linspace(start, end, steps, dtype=dtype, layout=layout, device=device, requires_grad=requires_grad)
    if not (result.is_floating_point() or result.is_complex()):  # as in PyTorch, the bounds are truncated
        start, end = result.new_full((), start), result.new_full((), end)
    exponents = linspace(start, end, steps, dtype=DTYPES["complex128" if result.is_complex() else "float64"])
    result.copy_(in_numpy("logspace", lambda np, powers: np.power(float(base), powers), exponents))
    return deliver(result, out, "logspace")
