"""Windows for signals. NumPy computes them in double precision."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._interop.numpy_functions import in_numpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from tinytensor._types import DType, Flag, Int, Tensor

    Shape = Callable[[Any, Any, int], Any]  # of NumPy, the points' numbers, and the period

function, _, _ = decorators(shape=shapes.same_sizes("window_length", "M"))

_HANN, _BLACKMAN = (0.5, 0.5), (0.42, 0.5, 0.08)


def _window(length: Int, periodic: bool, dtype: DType | None, shape: Shape) -> Tensor:
    window = tt.ones(length, dtype=dtype)
    if not window.is_floating_point():
        raise NotImplementedError(f"expected a float dtype, got {window.dtype}")
    if len(window) > 1:
        period = len(window) if periodic else len(window) - 1
        window.copy_(in_numpy(lambda np: shape(np, np.arange(len(window)), period)))
    return window


def _signal_window(length: int, sym: bool, dtype: DType | None, shape: Shape) -> Tensor:
    if length < 0 or (dtype or tt.get_default_dtype()) not in (tt.float32, tt.float64):
        raise ValueError(f"expected a length of at least 0, and float32 or float64; got {length} and {dtype}")
    return _window(length, not sym, dtype, shape)


def _cosines(weights: Sequence[float]) -> Shape:
    terms = [(-1) ** k * float(weight) for k, weight in enumerate(weights)]
    return lambda np, n, period: sum(term * np.cos(n * (2 * k * np.pi / period)) for k, term in enumerate(terms))


def _triangle(np: Any, n: Any, period: int) -> Any:
    return 1 - abs(2 * n / period - 1)


def _kaiser(beta: float) -> Shape:
    beta = float(beta)
    return lambda np, n, period: np.i0(beta * np.sqrt(1 - (2 * n / period - 1) ** 2)) / np.i0(beta)


def _declare_older(name: str, shape: Shape, result: str) -> None:
    def window(window_length: Int, periodic: Flag = True, *, dtype: DType | None = None) -> Tensor:
        return _window(window_length, periodic, dtype, shape)

    doc = (f"The {name.title()} window. A `periodic` one is the symmetric window of one more point, without its last."
           f"\n\n>>> tt.{name}_window(4)\ntensor({result})\n")
    function(name=f"{name}_window", factory=True, doc=doc)(window)


_declare_older("hann", _cosines(_HANN), "[0.0000, 0.5000, 1.0000, 0.5000]")
_declare_older("bartlett", _triangle, "[0.0000, 0.5000, 1.0000, 0.5000]")
_declare_older("blackman", lambda *given: _cosines(_BLACKMAN)(*given).clip(0), "[0.0000, 0.3400, 1.0000, 0.3400]")


@function(factory=True)
def hamming_window(
    window_length: Int, periodic: Flag = True, alpha: float = 0.54, beta: float = 0.46, *, dtype: DType | None = None
) -> Tensor:
    """The Hamming window, `alpha - beta * cos(angle)`. `periodic` is as for `hann_window`.

    >>> tt.hamming_window(3, periodic=False)
    tensor([0.0800, 1.0000, 0.0800])
    """
    return _window(window_length, periodic, dtype, _cosines((alpha, beta)))


@function(factory=True)
def kaiser_window(
    window_length: Int, periodic: Flag = True, beta: float = 12.0, *, dtype: DType | None = None
) -> Tensor:
    """The Kaiser window, which a larger `beta` narrows. `periodic` is as for `hann_window`.

    >>> tt.kaiser_window(3, False, 2)
    tensor([0.4387, 1.0000, 0.4387])
    """
    return _window(window_length, periodic, dtype, _kaiser(beta))


def _declare(name: str, summary: str, shape: Shape, result: str) -> None:
    def window(M: int, *, sym: bool = True, dtype: DType | None = None) -> Tensor:
        return _signal_window(M, sym, dtype, shape)

    doc = f"{summary}\n\n>>> tt.signal.windows.{name}(4)\ntensor({result})\n"
    function(namespace="signal.windows", name=name, factory=True, doc=doc)(window)


_declare("bartlett", "A triangle.", _triangle, "[0.0000, 0.6667, 0.6667, 0.0000]")
_declare("blackman", "The Blackman window.", lambda *given: _cosines(_BLACKMAN)(*given).clip(0),
         "[0.0000, 0.6300, 0.6300, 0.0000]")
_declare("cosine", "Half a period of a sine.", lambda np, n, period: np.sin(np.pi * (n + 0.5) / (period + 1)),
         "[0.3827, 0.9239, 0.9239, 0.3827]")
_declare("hamming", "The Hamming window.", _cosines((0.54, 0.46)), "[0.0800, 0.7700, 0.7700, 0.0800]")
_declare("hann", "The Hann window.", _cosines(_HANN), "[0.0000, 0.7500, 0.7500, 0.0000]")
_declare("nuttall", "Nuttall's window of four cosines.", _cosines((0.3635819, 0.4891775, 0.1365995, 0.0106411)),
         "[3.6280e-04, 5.2923e-01, 5.2923e-01, 3.6280e-04]")


@function(namespace="signal.windows", factory=True)
def general_cosine(M: int, *, a: Sequence[float], sym: bool = True, dtype: DType | None = None) -> Tensor:
    """A sum of harmonics with the weights `a`, whose signs alternate.

    >>> tt.signal.windows.general_cosine(3, a=[2, 1])
    tensor([1., 3., 1.])
    """
    if M > 1 and not len(a):
        raise ValueError("expected at least one weight")
    weights = tt.as_tensor(a, dtype=tt.float64).tolist()  # which refuses an absurd length
    return _signal_window(M, sym, dtype, _cosines(weights))


@function(namespace="signal.windows", factory=True)
def general_hamming(M: int, *, alpha: float = 0.54, sym: bool = True, dtype: DType | None = None) -> Tensor:
    """`alpha - (1 - alpha) * cos(angle)`.

    >>> tt.signal.windows.general_hamming(3, alpha=0.75)
    tensor([0.5000, 1.0000, 0.5000])
    """
    return _signal_window(M, sym, dtype, _cosines((alpha, 1 - alpha)))


@function(namespace="signal.windows", factory=True)
def exponential(
    M: int, *, center: float | None = None, tau: float = 1.0, sym: bool = True, dtype: DType | None = None
) -> Tensor:
    """A decay by e for each `tau` points from the middle, or from `center` if it is not symmetric.

    >>> tt.signal.windows.exponential(3)
    tensor([0.3679, 1.0000, 0.3679])
    """
    if tau <= 0 or (sym and center is not None):
        raise ValueError(f"expected a positive tau, and a center only with sym=False; got {tau} and {center}")
    window = _signal_window(M, sym, dtype, lambda np, n, period: n)
    if center is None:
        center = (M - 1) / 2 if sym or M == 1 else M / 2
    return window.copy_(tt.arange(M, dtype=tt.float64).sub_(center).abs_().div_(-tau).exp_())


@function(namespace="signal.windows", factory=True)
def gaussian(M: int, *, std: float = 1.0, sym: bool = True, dtype: DType | None = None) -> Tensor:
    """A bell curve whose standard deviation is `std` points.

    >>> tt.signal.windows.gaussian(3)
    tensor([0.6065, 1.0000, 0.6065])
    """
    if std <= 0:
        raise ValueError(f"std must be positive; got {std}")
    return _signal_window(M, sym, dtype, lambda np, n, period: np.exp(-(((n - period / 2) / std) ** 2) / 2))


@function(namespace="signal.windows", factory=True)
def kaiser(M: int, *, beta: float = 12.0, sym: bool = True, dtype: DType | None = None) -> Tensor:
    """The Kaiser window, which a larger `beta` narrows.

    >>> tt.signal.windows.kaiser(3, beta=2)
    tensor([0.4387, 1.0000, 0.4387])
    """
    if beta < 0:
        raise ValueError(f"beta cannot be negative; got {beta}")
    return _signal_window(M, sym, dtype, _kaiser(beta))
