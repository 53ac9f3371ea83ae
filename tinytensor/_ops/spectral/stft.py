"""The short-time Fourier transform and its inverse."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import operation
from tinytensor._ops.nn import unpatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor


def _read_window(window: Tensor | None, n_fft: int, hop: int, win_length: int, like: Tensor) -> Tensor:
    """Centred among zeros, to `n_fft` points."""
    if hop <= 0 or not 0 < win_length <= n_fft:
        raise RuntimeError(f"expected hop_length > 0 and 0 < win_length <= n_fft; got {hop}, {win_length} and {n_fft}")
    window = like.new_ones(win_length) if window is None else window
    if window.shape != (win_length,):
        raise RuntimeError(f"the window must have shape ({win_length},); got {tuple(window.shape)}")
    before = (n_fft - win_length) // 2
    return unpatched.pad(window, (before, n_fft - win_length - before))


@operation(shape=shapes.as_written)
def stft(
    input: Tensor, n_fft: int, hop_length: int | None = None, win_length: int | None = None,
    window: Tensor | None = None, center: bool = True, pad_mode: str = "reflect", normalized: bool = False,
    onesided: bool | None = None, return_complex: bool | None = None, align_to_window: bool | None = None,
) -> Tensor:
    """The spectra of windowed frames of a signal, or of a batch of signals, with shape ([batch,] frequencies, frames).

    Frames have `n_fft` samples and are `hop_length` apart, by default a quarter of that. With `center` the signal is
    padded, so that the first frame is centred on its start. A real signal needs `return_complex`.

    >>> tt.stft(tt.tensor([1., 1., 1., -1.]), 2, 2, window=tt.ones(2), center=False, return_complex=True).real
    tensor([[2., 0.],
            [0., 2.]])
    """
    if input.ndim not in (1, 2) or input.itemsize == 2 or not (input.is_floating_point() or input.is_complex()):
        raise RuntimeError(f"expected 1 or 2 dims of floats of 32 bits or more, got {input.dtype} {tuple(input.shape)}")
    if center and align_to_window is not None:
        raise RuntimeError("align_to_window applies only without center")
    hop, width = n_fft // 4 if hop_length is None else hop_length, n_fft if win_length is None else win_length
    window = _read_window(window, n_fft, hop, width, input)
    is_complex = input.is_complex() or window.is_complex()
    if return_complex is None and not is_complex:
        raise RuntimeError("a real signal needs return_complex; pass True")
    if onesided and is_complex:
        raise RuntimeError("a complex signal or window has no one-sided spectrum")
    if center:
        input = tt.nn.functional.pad(input.unsqueeze(0), (n_fft // 2, n_fft // 2), pad_mode)[0]
    if n_fft > input.size(-1):
        raise RuntimeError(f"n_fft is {n_fft}, but the signal has only {input.size(-1)} samples")
    if align_to_window:
        input = unpatched.pad(input, ((n_fft - width) // 2, (n_fft - width + 1) // 2))
    transform = tt.fft.rfft if onesided or (onesided is None and not is_complex) else tt.fft.fft
    spectra = transform(input.unfold(-1, n_fft, hop) * window, norm="ortho" if normalized else None).mT
    return spectra if return_complex or return_complex is None else tt.view_as_real(spectra)


def _overlapped(frames: Tensor, hop: int) -> Tensor:
    """The sum of the rows of the last two dims, each `hop` later than the one before."""
    *batch, count, width = frames.shape
    pieces = frames.split(hop, -1)
    total = frames.new_zeros((*batch, count + len(pieces) - 1, hop))
    for i, piece in enumerate(pieces):
        total[..., i : i + count, : piece.size(-1)].add_(piece)
    return total.flatten(-2)[..., : width + hop * (count - 1)]


@operation()
def istft(
    input: Tensor, n_fft: int, hop_length: int | None = None, win_length: int | None = None,
    window: Tensor | None = None, center: bool = True, normalized: bool = False, onesided: bool | None = None,
    length: int | None = None, return_complex: bool = False,
) -> Tensor:
    """The signal whose `stft`, with the same arguments, is nearest to the input. It is cut or padded to `length`.

    >>> tt.istft(tt.tensor([[2, 0j], [0, 2]]), 2, 2, window=tt.ones(2), center=False, onesided=True)
    tensor([ 1.,  1.,  1., -1.])
    """
    if input.ndim not in (2, 3) or not input.is_complex() or input.numel() == 0:
        raise RuntimeError(f"expected complex spectra in 2 or 3 dims, got {input.dtype} {tuple(input.shape)}")
    hop, width = n_fft // 4 if hop_length is None else hop_length, n_fft if win_length is None else win_length
    window = _read_window(window, n_fft, hop, width, input.real)
    onesided = input.size(-2) != n_fft if onesided is None else onesided
    if input.size(-2) != (expected := n_fft // 2 + 1 if onesided else n_fft):
        raise RuntimeError(f"expected {expected} frequencies, got {input.size(-2)}")
    if hop > width or (length is not None and length <= 0):
        raise RuntimeError(f"expected hop_length <= win_length and a positive length; got {hop}, {width} and {length}")
    if onesided if return_complex else window.is_complex():
        raise RuntimeError("return_complex needs both sides of the spectrum, and a complex window needs return_complex")
    transform = tt.fft.ifft if return_complex else tt.fft.irfft
    frames = transform(input.mT, n_fft, norm="ortho" if normalized else None) * window
    start = n_fft // 2 if center else 0
    kept = slice(start, (-start or None) if length is None else start + length)
    envelope = _overlapped(window.square().expand(frames.size(-2), n_fft), hop)[kept]
    if envelope.numel() == 0 or envelope.abs().min() < 1e-11:
        raise RuntimeError("the windows do not cover every sample, so the signal cannot be recovered")
    signal = _overlapped(frames, hop)[..., kept] / envelope
    return signal if length is None else unpatched.pad(signal, (0, length - signal.size(-1)))
