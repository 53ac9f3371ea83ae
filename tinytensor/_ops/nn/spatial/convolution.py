"""Convolutions in one, two and three dims, and their transposes."""

from __future__ import annotations

from itertools import product
from math import gcd

import tinytensor as tt
from tinytensor._dispatch.declaring import function
from tinytensor._ops.nn import shapes as meta
from tinytensor._ops.nn.spatial.methods import check_operands, convolve, convolve_into, empty_result
from tinytensor._ops.nn.spatial.windows import per_dim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tinytensor._types import Int, Ints, Tensor

    Sizes = tuple[int, ...]

_DOC = """Slide each filter over an input of shape ([batch,] channels, {dims}), and add up the products.

`weight` has shape (outputs, channels / groups, {dims}). `padding` may also be "valid", or with a stride of 1, "same".

>>> x, weight = tt.tensor([1., 2., 4.]).view({ones}3), tt.tensor([-1., 1.]).view(1, {ones}2)
>>> tt.conv{rank}d(x, weight).flatten()
tensor([1., 2.])
"""
_TRANSPOSED_DOC = """Add a copy of the filters for each element of an input of shape ([batch,] channels, {dims}).

`weight` has shape (channels, outputs / groups, {dims}). The copies are `stride` apart. `padding` is cut off both ends
of the result, and `output_padding` put back at the far end.

>>> x, weight = tt.tensor([1., 10.]).view({ones}2), tt.tensor([1., 2.]).view(1, {ones}2)
>>> tt.conv_transpose{rank}d(x, weight, stride=2).flatten()
tensor([ 1.,  2., 10., 20.])
"""


def named_padding(name: str, kernel: Sequence[int], dilation: Sequence[int]) -> tuple[Sizes, Sizes]:
    """What "valid" or "same" puts before each dim, and after it."""
    totals = [step * (taps - 1) if name == "same" else 0 for step, taps in zip(dilation, kernel, strict=True)]
    return tuple(total // 2 for total in totals), tuple((total + 1) // 2 for total in totals)


def _in_every_form(run: Callable[..., Tensor], input: Tensor, weight: Tensor, bias: Tensor | None,
                   *settings: object) -> Tensor:
    """`run` takes only real batches."""
    if input.ndim < weight.ndim:
        return _in_every_form(run, input.unsqueeze(0), weight, bias, *settings)[0]
    if not input.is_complex():
        return run(input, weight, bias, *settings)
    real, imag = (None, None) if bias is None else (bias.real, bias.imag)
    return tt.complex(run(input.real, weight.real, real, *settings) - run(input.imag, weight.imag, None, *settings),
                      run(input.real, weight.imag, imag, *settings) + run(input.imag, weight.real, None, *settings))


def _phases(size: int, kernel: int, stride: int, padding: int, dilation: int) -> list[tuple[slice, slice, int]]:
    """The outputs that are a stride apart meet the same taps, in an ordinary convolution.

    For each such set: the outputs, the taps of the reversed kernel, and the padding before the input.
    """
    found, period = [], stride // gcd(stride, dilation)
    for tap in range(min(period, kernel)):
        reach = (kernel - 1 - tap) * dilation - padding
        if reach % stride < size:
            found.append((slice(reach % stride, None, stride), slice(tap, None, period), reach // stride))
    return found


def _convolve_transposed(input: Tensor, weight: Tensor, bias: Tensor | None, stride: Sizes, padding: Sizes,
                         extra: Sizes, dilation: Sizes, groups: int) -> Tensor:
    kernel = tuple(weight.shape[2:])
    if any(more >= max(jump, step) for more, jump, step in zip(extra, stride, dilation, strict=True)):
        raise RuntimeError(f"output_padding must be less than the stride or the dilation; got {extra}")
    outputs = [(size - 1) * jump - 2 * cut + step * (taps - 1) + more + 1 for size, jump, cut, step, taps, more
               in zip(input.shape[2:], stride, padding, dilation, kernel, extra, strict=True)]
    if min(outputs) < 0:
        raise RuntimeError(f"padding {padding} leaves nothing of the result")
    result = empty_result(input, weight, (input.size(0), weight.size(1) * groups, *outputs))
    if result.numel() == 0:
        return result
    shared = tuple(map(gcd, stride, dilation))
    if max(shared) > 1 or any(map(int.__lt__, kernel, stride)):  # some outputs meet no tap
        result[...] = 0 if bias is None else bias.view(-1, *[1] * len(kernel))
    # One plain transposition makes channels-last filters, of which each phase is then a view.
    weight = weight.unflatten(0, (groups, -1)).movedim(1, -1).contiguous().flatten(0, 1).movedim(-1, 1)
    weight = weight[:, :, *[slice(None, None, -1)] * len(kernel)]
    for phase in product(*map(_phases, outputs, kernel, stride, padding, dilation)):
        places, taps, before = zip(*phase, strict=True)
        convolve_into(result[:, :, *places], input, weight[:, :, *taps], bias, (1,) * len(kernel), before,
                      tuple(map(int.__floordiv__, dilation, shared)), groups)
    return result


def _declare(rank: int, dims: str) -> None:
    def plain(
        input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Int | Ints = 1,
        padding: Int | Ints | str = 0, dilation: Int | Ints = 1, groups: int = 1,
    ) -> Tensor:
        strides, dilations = per_dim(stride, rank, "stride", 1), per_dim(dilation, rank, "dilation", 1)
        check_operands(input, weight, bias, rank, groups, False)
        if not isinstance(padding, str):
            before = after = per_dim(padding, rank, "padding", 0)
        elif padding == "valid" or (padding == "same" and max(strides) == 1):
            before, after = named_padding(padding, weight.shape[2:], dilations)
        else:
            raise RuntimeError(f"padding can be 'valid', or with a stride of 1, 'same'; got {padding!r}")
        return _in_every_form(convolve, input, weight, bias, strides, before, after, dilations, groups)

    def transposed(
        input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Int | Ints = 1, padding: Int | Ints = 0,
        output_padding: Int | Ints = 0, groups: int = 1, dilation: Int | Ints = 1,
    ) -> Tensor:
        settings = (per_dim(stride, rank, "stride", 1), per_dim(padding, rank, "padding", 0),
                    per_dim(output_padding, rank, "output_padding", 0), per_dim(dilation, rank, "dilation", 1))
        check_operands(input, weight, bias, rank, groups, True)
        return _in_every_form(_convolve_transposed, input, weight, bias, *settings, groups)

    for name, body, doc in (f"conv{rank}d", plain, _DOC), (f"conv_transpose{rank}d", transposed, _TRANSPOSED_DOC):
        doc = doc.format(rank=rank, dims=dims, ones="1, " * rank)
        function(name=name, aliases=[f"nn.functional.{name}"], doc=doc, shape=meta.convolved(rank),
                 takes_frozen=body is plain)(body)


_declare(1, "length")
_declare(2, "height, width")
_declare(3, "depth, height, width")
