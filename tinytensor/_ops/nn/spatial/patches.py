"""Move the elements of images between pixels, channels and patches."""

from __future__ import annotations

from itertools import product

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.nn import unpatched
from tinytensor._ops.nn.spatial.windows import per_dim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinytensor._types import Int, Ints, Tensor

function, _, _ = decorators(shape=shapes.as_written)


def _copied(view: Tensor) -> Tensor:
    return view.clone(memory_format=tt.contiguous_format)


def _check_factor(input: Tensor, factor: int, dims: Sequence[int], divisor: int) -> None:
    if input.ndim < 3 or factor < 1 or any(input.size(dim) % divisor for dim in dims):
        raise RuntimeError(f"a factor of {factor} does not fit dims {list(dims)} of shape {tuple(input.shape)}")


@function(aliases=["nn.functional.pixel_shuffle"])
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Spread each `upscale_factor ** 2` channels of a pixel over a square of pixels.

    >>> tt.nn.functional.pixel_shuffle(tt.arange(4).view(4, 1, 1), 2)
    tensor([[[0, 1],
             [2, 3]]])
    """
    side = upscale_factor
    _check_factor(input, side, [-3], side**2)
    squares = input.unflatten(-3, (input.size(-3) // side**2, side, side))
    return _copied(squares.movedim((-4, -3), (-3, -1))).flatten(-4, -3).flatten(-2)


@function(aliases=["nn.functional.pixel_unshuffle"])
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """The inverse of `pixel_shuffle`.

    >>> tt.nn.functional.pixel_unshuffle(tt.ones(1, 4, 6), 2).shape
    tinytensor.Size([4, 2, 3])
    """
    side = downscale_factor
    _check_factor(input, side, [-2, -1], side)
    squares = input.unflatten(-2, (input.size(-2) // side, side)).unflatten(-1, (input.size(-1) // side, side))
    return _copied(squares.movedim((-3, -1), (-4, -3))).flatten(-5, -3)


@function(aliases=["nn.functional.channel_shuffle"])
def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    """Cut the channels along dim 1 into `groups`, and interleave those.

    >>> tt.nn.functional.channel_shuffle(tt.arange(4).view(1, 4, 1), 2).flatten()
    tensor([0, 2, 1, 3])
    """
    _check_factor(input, groups, [1], groups)
    return _copied(input.unflatten(1, (groups, input.size(1) // groups)).transpose(1, 2)).flatten(1, 2)


def _patches(padded: Tensor, kernel_size: object, dilation: object, stride: object) -> Tensor:
    """A view of shape (..., kernel rows, kernel columns, rows, columns)."""
    settings = (per_dim(kernel_size, 2, "kernel_size", 1), per_dim(dilation, 2, "dilation", 1),
                per_dim(stride, 2, "stride", 1))
    view = padded
    for dim, (taps, step, jump) in enumerate(zip(*settings, strict=True), padded.ndim - 2):
        if (span := step * (taps - 1) + 1) > padded.size(dim):
            raise RuntimeError(f"a kernel that spans {span} does not fit the padded size {tuple(padded.shape[-2:])}")
        view = view.unfold(dim, span, jump)[..., ::step]
    return view.movedim((-2, -1), (-4, -3))


@function(namespace="nn.functional", aten=["im2col"])
def unfold(
    input: Tensor, kernel_size: Int | Ints, dilation: Int | Ints = 1, padding: Int | Ints = 0, stride: Int | Ints = 1
) -> Tensor:
    """The patches that a convolution sees, as the columns of shape ([batch,] channels * kernel, patches).

    >>> tt.nn.functional.unfold(tt.arange(3.).view(1, 1, 3), (1, 2))
    tensor([[0., 1.],
            [1., 2.]])
    """
    if input.ndim not in (3, 4) or 0 in input.shape[-3:]:
        raise RuntimeError(f"expected an image that is not empty, or a batch of such; got {tuple(input.shape)}")
    top, left = per_dim(padding, 2, "padding", 0)
    padded = unpatched.pad(input, (left, left, top, top)) if top or left else input
    return _copied(_patches(padded, kernel_size, dilation, stride)).flatten(-5, -3).flatten(-2)


@function(namespace="nn.functional", aten=["col2im"])
def fold(
    input: Tensor, output_size: Int | Ints, kernel_size: Int | Ints, dilation: Int | Ints = 1, padding: Int | Ints = 0,
    stride: Int | Ints = 1,
) -> Tensor:
    """Put the columns of `unfold` back into images, and add up where they overlap.

    >>> tt.nn.functional.fold(tt.ones(2, 2), (1, 3), (1, 2))
    tensor([[[1., 2., 1.]]])
    """
    (height, width), (top, left) = per_dim(output_size, 2, "output_size", 1), per_dim(padding, 2, "padding", 0)
    rows, columns = per_dim(kernel_size, 2, "kernel_size", 1)
    if input.ndim not in (2, 3) or 0 in input.shape[-2:] or input.size(-2) % (rows * columns):
        raise RuntimeError(f"shape {tuple(input.shape)} does not hold patches of {rows} by {columns}")
    padded = input.new_zeros(*input.shape[:-2], input.size(-2) // (rows * columns), height + 2 * top, width + 2 * left)
    targets = _patches(padded, kernel_size, dilation, stride)
    if targets.size(-2) * targets.size(-1) != input.size(-1):
        raise RuntimeError(f"expected {targets.size(-2)} by {targets.size(-1)} patches; got {input.size(-1)}")
    sources = input.reshape(targets.shape)
    for row, column in product(range(rows), range(columns)):
        targets[..., row, column, :, :].add_(sources[..., row, column, :, :])
    return padded[..., top : top + height, left : left + width].contiguous()


@function(namespace="nn.functional", aten=["affine_grid_generator"])
def affine_grid(theta: Tensor, size: Ints, align_corners: bool | None = None) -> Tensor:
    """The grid for `grid_sample` that affine matrices make of a batch of images or volumes of shape `size`.

    >>> tt.nn.functional.affine_grid(tt.eye(2, 3)[None], (1, 1, 1, 2), align_corners=False)
    tensor([[[[-0.5000,  0.0000],
              [ 0.5000,  0.0000]]]])
    """
    rank = len(size) - 2
    if rank not in (2, 3):
        raise NotImplementedError(f"size must have 4 or 5 items; got {len(size)}")
    if not theta.is_floating_point() or theta.shape != (size[0], rank, rank + 1) or min(map(int, size)) < 1:
        raise ValueError(f"{theta.dtype} matrices of shape {tuple(theta.shape)} do not fit the size {tuple(size)}")
    axes = []
    for points in map(int, size[2:]):
        end = 0 if points == 1 else 1 if align_corners else 1 - 1 / points
        axes.append(tt.linspace(-end, end, points, dtype=theta.dtype, device=theta.device))
    coordinates = tt.meshgrid(axes)[::-1]
    grid = tt.stack([*coordinates, theta.new_ones(()).expand(size[2:])], -1)
    return (grid.flatten(0, -2) @ theta.mT).view(size[0], *size[2:], rank)
