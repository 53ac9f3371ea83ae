"""Discrete Fourier transforms along one dim, which NumPy computes."""

from __future__ import annotations

from tinytensor._core.dtype import get_default_dtype
from tinytensor._ops.bridge import deliver, dim_or_axis, in_numpy, operand, read_dim, read_int
from tinytensor._ops.facts import is_tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from tinytensor._tensor import Tensor
    from tinytensor._types import ArrayLike, Int

    class Transform(Protocol):
        def __call__(
            self, input: ArrayLike, n: Int | None = None, dim: Int = -1, norm: str | None = None, *,
            out: Tensor | None = None, axis: Int | None = None,
        ) -> Tensor: ...

_LAST = -1


def _transform(op: str, doc: str, arguments: str, result: str) -> Transform:
    def transform(
        input: ArrayLike, n: Int | None = None, dim: Int = _LAST, norm: str | None = None, *,
        out: Tensor | None = None, axis: Int | None = None,
    ) -> Tensor:
        signal = operand(input, op)
        if not (signal.is_floating_point() or signal.is_complex()):
            signal = signal.to(get_default_dtype())
        if signal.itemsize == 2 or (op == "rfft" and signal.is_complex()):
            raise RuntimeError(f"{op}: cannot transform {signal.dtype} values")
        along = read_dim(dim_or_axis(dim, axis, _LAST, op), signal.ndim, op)
        size = signal.size(along)
        points = read_int(n, op, "n") if n is not None else 2 * (size - 1) if op == "irfft" else size
        if points < 1:
            raise RuntimeError(f"{op}: expected at least one point, got {points}")
        if norm not in (None, "backward", "forward", "ortho"):
            raise RuntimeError(f"{op}: norm must be 'backward', 'forward' or 'ortho'; got {norm!r}")
        if size == 0:  # NumPy does not pad it in every case
            signal = signal.new_zeros((*signal.shape[:along], 1, *signal.shape[along + 1 :]))
        result = in_numpy(op, lambda np, a: getattr(np.fft, op)(a, points, along, norm), signal)
        if is_tensor(out) and (out.is_complex() if result.is_complex() else out.is_floating_point()):
            result = result.to(out.dtype)
        return deliver(result, out, op)

    transform.__name__ = transform.__qualname__ = op
    transform.__doc__ = f"""{doc}

    The signal is cut or padded with zeros to `n` points. `norm` says which direction divides by `n`:
    "backward", which is the default, or "forward"; with "ortho" each divides by its root.

    >>> tt.fft.{op}({arguments})
    tensor({result})
    """
    return transform


fft = _transform("fft", "The Fourier transform along `dim`.", "tt.ones(2)", "[2.+0.j, 0.+0.j]")
ifft = _transform("ifft", "The inverse of `fft`.", "tt.tensor([2., 0.])", "[1.+0.j, 1.+0.j]")
rfft = _transform(
    "rfft", "The Fourier transform of a real signal, without the negative frequencies.",
    "tt.ones(4)", "[4.+0.j, 0.+0.j, 0.+0.j]",
)
irfft = _transform(
    "irfft", "The inverse of `rfft`. A signal of odd length needs its `n`.",
    "tt.fft.rfft(tt.tensor([1., 2., 3.])), n=3", "[1., 2., 3.]",
)
