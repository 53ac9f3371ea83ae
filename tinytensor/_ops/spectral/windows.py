"""Windows for signals."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._engine.declaring import function
from tinytensor._interop.numpy_functions import in_numpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import DType, Flag, Int, Tensor


def _fill_window(window: Tensor, periodic: bool, alpha: float, beta: float) -> Tensor:
    if not window.is_floating_point():
        raise NotImplementedError(f"expected a float dtype, got {window.dtype}")
    length = len(window)
    period = length if periodic else length - 1
    if length > 1:
        window.copy_(in_numpy(lambda np: alpha - beta * np.cos(np.arange(length) * (2 * np.pi / period))))
    return window


@function(factory=True)
def hann_window(window_length: Int, periodic: Flag = True, *, dtype: DType | None = None) -> Tensor:
    """The Hann window. A `periodic` one is the symmetric window of one more point, without its last.

    >>> tt.hann_window(4)
    tensor([0.0000, 0.5000, 1.0000, 0.5000])
    """
    return _fill_window(tt.ones(window_length, dtype=dtype), periodic, 0.5, 0.5)


@function(factory=True)
def hamming_window(
    window_length: Int, periodic: Flag = True, alpha: float = 0.54, beta: float = 0.46, *, dtype: DType | None = None
) -> Tensor:
    """The Hamming window, `alpha - beta * cos(angle)`. `periodic` is as for `hann_window`.

    >>> tt.hamming_window(3, periodic=False)
    tensor([0.0800, 1.0000, 0.0800])
    """
    return _fill_window(tt.ones(window_length, dtype=dtype), periodic, alpha, beta)
