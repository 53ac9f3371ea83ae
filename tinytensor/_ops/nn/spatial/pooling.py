"""Max, average, power and adaptive pooling in one, two and three dims."""

from __future__ import annotations

from math import prod

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import function
from tinytensor._engine.formats import empty_batch, in_format, prefers_channels_last
from tinytensor._ops.nn.slabs import in_slabs
from tinytensor._ops.nn.spatial import spans
from tinytensor._ops.nn.spatial.resizing import resample_batch
from tinytensor._ops.nn.spatial.windows import fill_with_maxima, fill_with_means, per_dim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinytensor._types import Int, Ints, Tensor

    Sizes = tuple[int, ...]

_MOST_STAGED_TAPS = 1024
_MOST_ADDED_TAPS = 64  # beyond this, a pass for each dim is less work
_OTHER_ATEN_NAMES = {
    **{f"lp_pool{rank}d": [] for rank in (1, 2, 3)},
    **{f"adaptive_max_pool{rank}d_with_indices": [f"adaptive_max_pool{rank}d"] for rank in (1, 2, 3)},
    **{f"adaptive_avg_pool{rank}d": [f"adaptive_avg_pool{rank}d", f"_adaptive_avg_pool{rank}d"] for rank in (2, 3)},
}
_DOC = """{summary}

The input has shape ([batch,] channels, {dims}).

>>> x = tt.tensor([1., 5., 2., 4.]).view({ones}4)
>>> tt.nn.functional.{name}(x, {first}({ones_before}2,)){pick}.flatten()
tensor({result})
"""


def _check_input(input: Tensor, rank: int, integers: Sequence[tt.dtype]) -> None:
    if input.ndim - rank not in (1, 2) or 0 in input.shape[-rank - 1 :]:
        raise RuntimeError(f"expected {rank + 1} dims that are not empty, or a batch of such; got {tuple(input.shape)}")
    if not input.is_floating_point() and input.dtype not in integers:
        raise NotImplementedError(f"not defined for {input.dtype}; cast the tensor first")


def _read_windows(input: Tensor, rank: int, kernel_size: object, stride: object, padding: object, dilation: object,
                  ceil_mode: bool) -> tuple[Sizes, ...]:
    """The sizes of the input and of the result, and the four settings."""
    kernel = per_dim(kernel_size, rank, "kernel_size", 1)
    unset = stride is None or (isinstance(stride, (tuple, list)) and not stride)
    settings = (kernel, kernel if unset else per_dim(stride, rank, "stride", 1), per_dim(padding, rank, "padding", 0),
                per_dim(dilation, rank, "dilation", 1))
    sizes, outputs = tuple(input.shape[-rank:]), []
    for size, taps, jump, pad, step in zip(sizes, *settings, strict=True):
        if pad > taps // 2:
            raise RuntimeError(f"padding can be at most half the kernel; got {pad} for {taps}")
        count = (size + 2 * pad - step * (taps - 1) - 1 + (jump - 1 if ceil_mode else 0)) // jump + 1
        outputs.append(count - 1 if ceil_mode and (count - 1) * jump >= size + pad else count)
    if min(outputs) < 1:
        raise RuntimeError(f"a kernel of size {kernel} does not fit the padded size {sizes}")
    return sizes, tuple(outputs), *settings


def _is_channels_last(input: Tensor, rank: int) -> bool:
    return input.ndim == rank + 2 and prefers_channels_last(input)


def _keeps_channels_last(input: Tensor, rank: int) -> bool:
    """Of volumes, PyTorch keeps the format only in plain max pooling."""
    return rank < 3 and _is_channels_last(input, rank)


def _maxima(input: Tensor, tables: list[spans.Table], channels_last: bool) -> tuple[Tensor, ...]:
    """With their positions. The kernel takes no narrow dtype."""
    if input.dtype in (tt.float32, tt.float64, tt.int64):
        return tuple(in_format(each, channels_last) for each in spans.maxima(input, tables))
    channels = input.shape[: -len(tables)]
    both = in_slabs(lambda slab: spans.maxima(slab, tables), input.flatten(0, len(channels) - 1))
    return tuple(in_format(each.view(channels + each.shape[1:]), channels_last) for each in both)


def _no_maxima(input: Tensor, outputs: Sizes, indices: bool) -> Any:
    result = input.new_empty((*input.shape[: -len(outputs)], *outputs))
    return (result, result.long()) if indices else result


def _max_pool(input: Tensor, rank: int, indices: bool, *settings: Any) -> Any:
    _check_input(input, rank, (tt.uint8, tt.int8, tt.int16, tt.int32, tt.int64))
    sizes, outputs, kernel, stride, padding, dilation = _read_windows(input, rank, *settings)
    if input.numel() == 0:
        return _no_maxima(input, outputs, indices)
    channels_last = (indices or rank > 1) and _is_channels_last(input, rank)
    if indices or prod(kernel) > _MOST_STAGED_TAPS or (input.itemsize > 2 and not input.is_floating_point()):
        tables = list(map(spans.windows, sizes, outputs, kernel, stride, padding, dilation))
        both = _maxima(input, tables, channels_last)
        return both if indices else both[0]
    batch = input if input.is_floating_point() else input.float()
    batch = batch if batch.ndim == rank + 2 else batch.unsqueeze(0)
    result = empty_batch(batch, (*batch.shape[:2], *outputs), channels_last)
    fill_with_maxima(result, batch, kernel, stride, padding, dilation)
    return (result if input.ndim == rank + 2 else result[0]).to(input.dtype)


def _padded_window_sizes(size: int, outputs: int, kernel: int, stride: int, padding: int) -> Tensor:
    """Only the last window can reach past the padding."""
    sizes = tt.full((outputs,), kernel)
    sizes[-1] = min(kernel, size + 2 * padding - (outputs - 1) * stride)
    return sizes


def _avg_pool(input: Tensor, rank: int, count_include_pad: bool, divisor: int | None, *settings: Any) -> Tensor:
    _check_input(input, rank, (tt.int64,))
    if divisor == 0:
        raise RuntimeError("divisor_override cannot be 0")
    sizes, outputs, kernel, stride, padding, dilation = _read_windows(input, rank, *settings)
    if input.numel() == 0:
        return input.new_empty((*input.shape[:-rank], *outputs))
    channels_last = _keeps_channels_last(input, rank)
    if channels_last and input.is_floating_point() and prod(kernel) <= _MOST_ADDED_TAPS:
        result = empty_batch(input, (*input.shape[:2], *outputs), True)
        fill_with_means(result, input, kernel, stride, padding, count_include_pad, divisor)
        return result
    tables = list(map(spans.windows, sizes, outputs, kernel, stride, padding, dilation))
    if divisor is not None:
        divisors = [tt.full((count,), 1 if i else divisor) for i, count in enumerate(outputs)]
    elif count_include_pad:
        divisors = list(map(_padded_window_sizes, sizes, outputs, kernel, stride, padding))
    else:
        divisors = [table.sizes() for table in tables]
    if input.is_floating_point():
        return resample_batch(input, list(map(spans.Table.divide, tables, divisors)), channels_last)
    whole = prod(counts.view(-1, *[1] * (rank - 1 - i)) for i, counts in enumerate(divisors))
    return resample_batch(input, tables, channels_last).div_(whole, rounding_mode="trunc")


def _adaptive_sizes(input: Tensor, rank: int, output_size: Any) -> Sizes:
    if input.ndim <= rank and isinstance(output_size, (tuple, list)) and rank > 1:
        raise ValueError(f"expected at least {rank + 1} dims, got shape {tuple(input.shape)}")
    if isinstance(output_size, (tuple, list)):
        if len(output_size) != rank:
            raise RuntimeError(f"output_size must be one int or {rank}; got {len(output_size)}")
        output_size = [input.size(i - rank) if size is None else size for i, size in enumerate(output_size)]
    outputs = per_dim(output_size, rank, "output_size", 0)
    _check_input(input, rank, ())
    return outputs


def _one_pixel(pooled: Tensor, channels_last: bool) -> Tensor:
    """It is dense in both formats, but its strides pass the format on to the next layer."""
    if channels_last:
        return pooled.view(len(pooled), *pooled.shape[2:], pooled.size(1)).movedim(-1, 1)
    return pooled


def _adaptive_average(input: Tensor, rank: int, output_size: object) -> Tensor:
    outputs = _adaptive_sizes(input, rank, output_size)
    if outputs == (1,) * rank:
        return _one_pixel(input.mean(tuple(range(-rank, 0)), keepdim=True), _is_channels_last(input, rank))
    if input.numel() == 0 or 0 in outputs:
        return input.new_empty((*input.shape[:-rank], *outputs))
    tables = [table.divide(table.sizes()) for table in map(spans.shares, input.shape[-rank:], outputs)]
    return resample_batch(input, tables, _keeps_channels_last(input, rank))


def _adaptive_maximum(input: Tensor, rank: int, output_size: object, indices: bool) -> Any:
    outputs = _adaptive_sizes(input, rank, output_size)
    if input.numel() == 0:
        return _no_maxima(input, outputs, indices)
    if outputs == (1,) * rank and not indices:
        return _one_pixel(input.amax(tuple(range(-rank, 0)), keepdim=True), _keeps_channels_last(input, rank))
    both = _maxima(input, list(map(spans.shares, input.shape[-rank:], outputs)), _keeps_channels_last(input, rank))
    return both if indices else both[0]


def _declare(rank: int, dims: str) -> None:
    def max_pool(
        input: Tensor, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
        dilation: Int | Ints = 1, ceil_mode: bool = False, return_indices: bool = False,
    ) -> Any:
        return _max_pool(input, rank, return_indices, kernel_size, stride, padding, dilation, ceil_mode)

    def max_pool_with_indices(
        input: Tensor, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
        dilation: Int | Ints = 1, ceil_mode: bool = False, return_indices: bool = False,
    ) -> Any:
        return _max_pool(input, rank, True, kernel_size, stride, padding, dilation, ceil_mode)

    def avg_pool(
        input: Tensor, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
        ceil_mode: bool = False, count_include_pad: bool = True, divisor_override: int | None = None,
    ) -> Tensor:
        return _avg_pool(input, rank, count_include_pad, divisor_override, kernel_size, stride, padding, 1, ceil_mode)

    def adaptive_avg_pool(input: Tensor, output_size: Int | Sequence[Int | None]) -> Tensor:
        return _adaptive_average(input, rank, output_size)

    def adaptive_max_pool(input: Tensor, output_size: Int | Sequence[Int | None], return_indices: bool = False) -> Any:
        return _adaptive_maximum(input, rank, output_size, return_indices)

    def adaptive_max_pool_with_indices(
        input: Tensor, output_size: Int | Sequence[Int | None], return_indices: bool = False
    ) -> Any:
        return _adaptive_maximum(input, rank, output_size, True)

    def lp_pool(
        input: Tensor, norm_type: float, kernel_size: Int | Ints, stride: Int | Ints | None = None,
        ceil_mode: bool = False,
    ) -> Tensor:
        if norm_type == 0:
            raise ValueError("norm_type cannot be 0")
        if abs(norm_type) == tt.inf:
            sign = 1 if norm_type > 0 else -1
            largest: Tensor = max_pool(input.abs().mul_(sign), kernel_size, stride, ceil_mode=ceil_mode)
            return largest.mul_(sign)
        means = avg_pool(input.pow(norm_type), kernel_size, stride, 0, ceil_mode)
        return (means * prod(per_dim(kernel_size, rank, "kernel_size", 1))).pow(1 / norm_type)

    table: list[tuple[Any, str, str]] = [
        (lp_pool, "The root of the sum of the powers in each window.", "[6., 6.]"),
        (max_pool, "The largest element of each window; with `return_indices`, also its position.", "[5., 4.]"),
        (max_pool_with_indices, "The largest element of each window, and its position in the channel.", "[1, 3]"),
        (avg_pool, "The mean of each window. With `count_include_pad`, padding counts as zeros.", "[3., 3.]"),
        (adaptive_avg_pool, "The means of as many windows as `output_size` says. A size of None stays.", "[3., 3.]"),
        (adaptive_max_pool, "The largest elements of as many windows as `output_size` says.", "[5., 4.]"),
        (adaptive_max_pool_with_indices, "The largest elements of so many windows, and their positions.", "[1, 3]"),
    ]
    for body, summary, result in table:
        name = body.__name__.replace("pool", f"pool{rank}d")
        doc = _DOC.format(summary=summary, dims=dims, name=name, ones="1, " * rank, ones_before="1, " * (rank - 1),
                          pick="[1]" if name.endswith("indices") else "", first="1, " if body is lp_pool else "",
                          result=result)
        if name in ("max_pool1d", "max_pool2d", "max_pool3d", "max_pool1d_with_indices", "avg_pool1d",
                    "adaptive_avg_pool1d"):
            function(name=name, aliases=[f"nn.functional.{name}"], doc=doc, shape=shapes.batched(rank + 2))(body)
        else:
            function(name=name, namespace="nn.functional", out="same dtype" if body is avg_pool else None,
                     doc=doc, aten=_OTHER_ATEN_NAMES.get(name), shape=shapes.batched(rank + 2))(body)


_declare(1, "length")
_declare(2, "height, width")
_declare(3, "depth, height, width")
