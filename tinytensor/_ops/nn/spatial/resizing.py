"""`interpolate`: one pass for each dim."""

from __future__ import annotations

from math import prod

import tinytensor as tt
from tinytensor._dispatch.declaring import function
from tinytensor._engine.arguments import checked_int
from tinytensor._engine.formats import in_format, prefers_channels_last
from tinytensor._ops.nn import shapes as meta
from tinytensor._ops.nn.spatial import spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinytensor._types import Int, Ints, Tensor

_MANY_CHANNELS = 8
# The radius of each mode's filter, and the numbers of dims that it resizes.
_MODES = {
    "nearest": (0, (1, 2, 3)), "nearest-exact": (0, (1, 2, 3)), "area": (0, (1, 2, 3)), "linear": (1, (1,)),
    "bilinear": (1, (2,)), "trilinear": (1, (3,)), "bicubic": (2, (2,)), "lanczos": (3, (2,)),
}
_ATEN_NAMES = [
    "__interpolate", "upsample_nearest1d", "upsample_nearest2d", "upsample_nearest3d", "_upsample_nearest_exact1d",
    "_upsample_nearest_exact2d", "_upsample_nearest_exact3d", "upsample_linear1d", "upsample_bilinear2d",
    "upsample_trilinear3d", "upsample_bicubic2d", "_upsample_bilinear2d_aa", "_upsample_bicubic2d_aa",
]


def resample_batch(input: Tensor, tables: Sequence[spans.Table | None], channels_last: bool) -> Tensor:
    """A table for each dim after the channels, or None for one that stays. The result has the format asked for."""
    if input.ndim == len(tables) + 2 and prefers_channels_last(input):
        return in_format(_resample_each(input.movedim(1, -1), [*tables, None]).movedim(-1, 1), channels_last)
    return _resample_each(input, tables)


def _resample_each(input: Tensor, tables: Sequence[spans.Table | None]) -> Tensor:
    passes = [(dim, table) for dim, table in enumerate(tables, input.ndim - len(tables)) if table is not None]
    if input.dtype is tt.uint8:  # each pass rounds, so the order shows
        passes.reverse()
    else:  # the last dim is the slowest, so it has its turn while the image is smallest
        passes.sort(key=lambda each: each[0] if each[1].outputs <= each[1].inputs else 2 * input.ndim - each[0])
    result, between = input, tt.float32 if input.itemsize == 2 else input.dtype
    for i, (dim, table) in enumerate(passes, 1):
        result = spans.resample(result, dim, table, input.dtype if i == len(passes) else between)
    return result if passes else input.clone(memory_format=tt.contiguous_format)


def _for_each_dim(given: Any, rank: int, name: str) -> list[Any]:
    if not isinstance(given, (tuple, list)):
        return [given] * rank
    if len(given) != rank:
        raise ValueError(
            f"{name} must have a value for each dim after the batch and channels: {rank}, not {len(given)}"
        )
    return list(given)


def _goes_by_pixels(input: Tensor, outputs: Sequence[int]) -> bool:
    """Whether PyTorch would use its kernel for small or channels-last images, which can pick other nearest pixels."""
    if len(outputs) == 2 and sum(outputs) <= 128:
        return True
    return len(outputs) > 1 and input.size(1) > 3 and input.movedim(1, -1).is_contiguous()


def _nearest_table(inputs: int, outputs: int, factor: float | None, exact: bool, by_pixels: bool,
                   dtype: tt.dtype) -> spans.Table | None:
    scale = inputs / outputs if factor is None else 1 / factor
    if by_pixels and not exact and outputs in (inputs, 2 * inputs):
        scale = inputs / outputs
    if inputs == outputs and scale == 1:
        return None
    return spans.nearest(inputs, outputs, scale, 0.5 if exact else 0, by_pixels or dtype is not tt.float64)


def _filter_table(inputs: int, outputs: int, factor: float | None, radius: int, align_corners: bool, antialias: bool,
                  dtype: tt.dtype) -> spans.Table | None:
    single = dtype not in (tt.float64, tt.uint8)
    scale = inputs / outputs if factor is None else 1 / factor
    if align_corners:
        scale = (inputs - 1) / (outputs - 1) if outputs > 1 else 0
    if inputs == outputs and (antialias or dtype is tt.uint8 or radius == 1):
        return None
    if antialias:
        return spans.antialiased(inputs, outputs, scale, radius, single)
    return spans.interpolating(inputs, outputs, scale, radius, align_corners, single)


def _places(sizes: Sequence[int], tables: Sequence[spans.Table | None]) -> list[Tensor]:
    """The indices of the nearest pixels, shaped to broadcast."""
    places = [tt.arange(size) if table is None else table.firsts() for size, table in zip(sizes, tables, strict=True)]
    return [each.view(-1, *[1] * (len(sizes) - 1 - i)) for i, each in enumerate(places)]


def _check_mode(input: Tensor, mode: str, align_corners: bool | None, antialias: bool) -> None:
    radius, ranks = _MODES.get(mode, (0, ()))
    if antialias and (ranks != (2,) or input.ndim != 4):
        raise ValueError("antialias needs four dims, and the mode 'bilinear', 'bicubic' or 'lanczos'")
    if ranks and radius == 0 and align_corners is not None:
        raise ValueError(f"align_corners does not apply to the mode {mode!r}")
    if input.ndim - 2 not in ranks:
        modes = [name for name in _MODES if input.ndim - 2 in _MODES[name][1]]
        raise NotImplementedError(f"the modes for {input.ndim} dims are {modes}; got {mode!r}")
    if mode == "lanczos" and (align_corners or not antialias):
        raise ValueError("the mode 'lanczos' needs antialias, and not align_corners")
    if not input.is_floating_point() and (input.dtype is not tt.uint8 or mode in ("area", "linear", "trilinear")):
        raise NotImplementedError(f"the mode {mode!r} is not defined for {input.dtype}; cast the tensor first")


@function(namespace="nn.functional", aten=_ATEN_NAMES, shape=meta.resized)
def interpolate(
    input: Tensor, size: Int | Ints | None = None, scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest", align_corners: bool | None = None, recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resize the dims after the batch and the channels, to `size` or by `scale_factor`.

    The modes are "nearest", "nearest-exact" and "area"; "linear", "bilinear" and "trilinear", for one, two and three
    dims; and for two, "bicubic" and "lanczos". `antialias` smooths an image as it shrinks, as Pillow does.

    >>> tt.nn.functional.interpolate(tt.tensor([[[0., 4.]]]), scale_factor=2, mode="linear")
    tensor([[[0., 1., 3., 4.]]])
    """
    rank, sizes = input.ndim - 2, input.shape[2:]
    if (size is None) == (scale_factor is None) or (recompute_scale_factor and size is not None):
        raise ValueError("expected either size or scale_factor, and recompute_scale_factor only with that")
    factors: list[Any] = [None] * rank
    if size is None:
        given = [float(factor) for factor in _for_each_dim(scale_factor, rank, "scale_factor")]
        outputs = [int(count * factor) if abs(factor) < 2**62 else 0
                   for count, factor in zip(sizes, given, strict=True)]
        factors = factors if recompute_scale_factor else given
    else:
        outputs = [checked_int(count, "size") for count in _for_each_dim(size, rank, "size")]
    _check_mode(input, mode, align_corners, antialias)
    if mode == "area":
        pooled: Tensor = getattr(tt.nn.functional, f"adaptive_avg_pool{rank}d")(input, outputs)
        return pooled
    if min(*input.shape[1:], *outputs) < 1 or max(outputs) >= 2**62:
        raise RuntimeError(f"cannot resize shape {tuple(input.shape)} to {tuple(outputs)}")
    if input.numel() == 0:
        return input.new_empty((*input.shape[:2], *outputs))
    dims, radius = zip(sizes, outputs, factors, strict=True), _MODES[mode][0]
    if radius:
        tables = [_filter_table(*each, radius, bool(align_corners), antialias, input.dtype) for each in dims]
    else:
        by_pixels = _goes_by_pixels(input, outputs)
        tables = [_nearest_table(*each, mode == "nearest-exact", by_pixels, input.dtype) for each in dims]
    channels_last = rank > 1 and prefers_channels_last(input)
    if radius == 0 and channels_last and input.size(1) >= _MANY_CHANNELS:  # each pixel is a run to copy
        return in_format(input.movedim(1, -1)[:, *_places(sizes, tables)].movedim(-1, 1), True)
    if radius == 0 and 4 * prod(outputs) < prod(sizes) and input.is_contiguous():  # most is never read
        return in_format(input[:, :, *_places(sizes, tables)], channels_last)
    return resample_batch(input, tables, channels_last)


@function(namespace="nn.functional", aten=["__upsample"], shape=meta.resized)
def upsample(
    input: Tensor, size: Int | Ints | None = None, scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest", align_corners: bool | None = None,
) -> Tensor:
    """The older name of `interpolate`.

    >>> tt.nn.functional.upsample(tt.tensor([[[0., 4.]]]), scale_factor=2)
    tensor([[[0., 0., 4., 4.]]])
    """
    return interpolate(input, size, scale_factor, mode, align_corners)
