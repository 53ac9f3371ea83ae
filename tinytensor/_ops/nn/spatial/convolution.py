"""Convolutions in one, two and three dims, and their transposes."""

from __future__ import annotations

from itertools import product
from math import gcd

import tinytensor as tt
from tinytensor._dispatch.declaring import function
from tinytensor._engine.checks import require_same_dtype
from tinytensor._engine.formats import empty_batch, prefers_channels_last
from tinytensor._ops.nn import shapes as meta
from tinytensor._ops.nn.spatial.methods import convolve_into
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


def _check(input: Tensor, weight: Tensor, bias: Tensor | None, rank: int, groups: int, transposed: bool) -> None:
    if input.ndim - rank not in (1, 2) or weight.ndim != rank + 2:
        problem = f"expected {rank + 1} or {rank + 2} dims, and {rank + 2}"
    elif groups <= 0 or weight.size(0) % groups:
        problem = f"the weight's first dim cannot be divided into {groups} groups"
    elif input.size(-rank - 1) != (channels := weight.size(0) if transposed else weight.size(1) * groups):
        problem = f"expected {channels} channels"
    elif 0 in weight.shape[2:] or weight.size(0) == 0:
        problem = "the weight is empty"
    elif 0 in input.shape[-rank:] and 0 not in input.shape[:-rank]:
        problem = "only the batch or the channels may be empty"
    elif bias is not None and bias.shape != (weight.size(1) * groups if transposed else weight.size(0),):
        problem = f"a bias of shape {tuple(bias.shape)} does not have one element for each output channel"
    else:
        require_same_dtype(input, weight, "weight")
        require_same_dtype(input, bias, "bias")
        if input.dtype is tt.bool:
            raise NotImplementedError("not defined for bool; cast the tensors first")
        return
    raise RuntimeError(f"for an input of shape {tuple(input.shape)} and a weight of {tuple(weight.shape)}: {problem}")


def named_padding(name: str, kernel: Sequence[int], dilation: Sequence[int]) -> tuple[Sizes, Sizes]:
    """What "valid" or "same" puts before each dim, and after it."""
    totals = [step * (taps - 1) if name == "same" else 0 for step, taps in zip(dilation, kernel, strict=True)]
    return tuple(total // 2 for total in totals), tuple((total + 1) // 2 for total in totals)


def _gives_channels_last(input: Tensor, weight: Tensor) -> bool:
    """Either operand can ask for it, but for the input of a 1-D convolution."""
    return prefers_channels_last(weight) or (input.ndim > 3 and prefers_channels_last(input))


def _in_every_form(convolve: Callable[..., Tensor], input: Tensor, weight: Tensor, bias: Tensor | None,
                   *settings: object) -> Tensor:
    """`convolve` takes only real batches."""
    if input.ndim < weight.ndim:
        return _in_every_form(convolve, input.unsqueeze(0), weight, bias, *settings)[0]
    if not input.is_complex():
        return convolve(input, weight, bias, *settings)
    real, imag = (None, None) if bias is None else (bias.real, bias.imag)
    parts = (convolve(input.real, weight.real, real, *settings) - convolve(input.imag, weight.imag, None, *settings),
             convolve(input.real, weight.imag, imag, *settings) + convolve(input.imag, weight.real, None, *settings))
    return tt.complex(*parts)


def _convolve(input: Tensor, weight: Tensor, bias: Tensor | None, stride: Sizes, before: Sizes, after: Sizes,
              dilation: Sizes, groups: int) -> Tensor:
    batch, channels, *sizes = input.shape
    kernel = tuple(weight.shape[2:])
    outputs = [(size + first + last - step * (taps - 1) - 1) // jump + 1
               for size, first, last, step, taps, jump
               in zip(sizes, before, after, dilation, kernel, stride, strict=True)]
    if min(outputs) < 1 and input.numel():
        raise RuntimeError(
            f"a kernel of size {kernel}, dilated by {dilation}, does not fit the padded size {tuple(sizes)}"
        )
    if channels == 0:
        return input.new_empty((batch, 0, *outputs))
    channels_last = _gives_channels_last(input, weight)
    if groups == 1 and max(kernel + stride) == 1 and max(before + after) == 0 and batch and not channels_last:
        matrix, columns = weight.flatten(1).expand(batch, -1, -1), input.flatten(2)  # a plain product
        flat = tt.bmm(matrix, columns) if bias is None else tt.baddbmm(bias.unsqueeze(1), matrix, columns)
        return flat.unflatten(2, outputs)
    result = empty_batch(input, (batch, weight.size(0), *outputs), channels_last)
    convolve_into(result, input, weight, bias, stride, before, dilation, groups)
    return result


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
    result = empty_batch(input, (input.size(0), weight.size(1) * groups, *outputs), _gives_channels_last(input, weight))
    if result.numel() == 0:
        return result
    shared = tuple(map(gcd, stride, dilation))
    if max(shared) > 1 or any(map(int.__lt__, kernel, stride)):  # some outputs meet no tap
        result[...] = 0 if bias is None else bias.view(-1, *[1] * len(kernel))
    weight = weight.flip(list(range(2, weight.ndim))).unflatten(0, (groups, -1)).transpose(1, 2)
    for phase in product(*map(_phases, outputs, kernel, stride, padding, dilation)):
        places, taps, before = zip(*phase, strict=True)
        part = weight[:, :, :, *taps].flatten(0, 1)
        convolve_into(result[:, :, *places], input, part, bias, (1,) * len(kernel), before,
                      tuple(map(int.__floordiv__, dilation, shared)), groups)
    return result


def _declare(rank: int, dims: str) -> None:
    def plain(
        input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Int | Ints = 1,
        padding: Int | Ints | str = 0, dilation: Int | Ints = 1, groups: int = 1,
    ) -> Tensor:
        strides, dilations = per_dim(stride, rank, "stride", 1), per_dim(dilation, rank, "dilation", 1)
        _check(input, weight, bias, rank, groups, False)
        if not isinstance(padding, str):
            before = after = per_dim(padding, rank, "padding", 0)
        elif padding == "valid" or (padding == "same" and max(strides) == 1):
            before, after = named_padding(padding, weight.shape[2:], dilations)
        else:
            raise RuntimeError(f"padding can be 'valid', or with a stride of 1, 'same'; got {padding!r}")
        return _in_every_form(_convolve, input, weight, bias, strides, before, after, dilations, groups)

    def transposed(
        input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Int | Ints = 1, padding: Int | Ints = 0,
        output_padding: Int | Ints = 0, groups: int = 1, dilation: Int | Ints = 1,
    ) -> Tensor:
        settings = (per_dim(stride, rank, "stride", 1), per_dim(padding, rank, "padding", 0),
                    per_dim(output_padding, rank, "output_padding", 0), per_dim(dilation, rank, "dilation", 1))
        _check(input, weight, bias, rank, groups, True)
        return _in_every_form(_convolve_transposed, input, weight, bias, *settings, groups)

    for name, body, doc in (f"conv{rank}d", plain, _DOC), (f"conv_transpose{rank}d", transposed, _TRANSPOSED_DOC):
        doc = doc.format(rank=rank, dims=dims, ones="1, " * rank)
        function(name=name, aliases=[f"nn.functional.{name}"], doc=doc, shape=meta.convolved(rank))(body)


_declare(1, "length")
_declare(2, "height, width")
_declare(3, "depth, height, width")
