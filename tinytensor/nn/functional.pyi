# Written by `python -m tools.describe`.

import builtins
from collections.abc import Sequence
from typing import Any
from tinytensor._tensor import Tensor
from tinytensor._types import Int
from tinytensor._types import Ints
from tinytensor._types import Axes
from tinytensor._types import Truth
from tinytensor._types import Text
from tinytensor._types import Real
from tinytensor._types import Value
from tinytensor._types import ArrayLike
from tinytensor._types import DType
from tinytensor._types import Out

__all__ = [
    "adaptive_avg_pool1d", "adaptive_avg_pool2d", "adaptive_avg_pool3d", "adaptive_max_pool1d",
    "adaptive_max_pool1d_with_indices", "adaptive_max_pool2d", "adaptive_max_pool2d_with_indices",
    "adaptive_max_pool3d", "adaptive_max_pool3d_with_indices", "avg_pool1d", "avg_pool2d", "avg_pool3d", "batch_norm",
    "conv1d", "conv2d", "conv3d", "conv_transpose1d", "conv_transpose2d", "conv_transpose3d", "cosine_similarity",
    "embedding", "gelu", "grid_sample", "group_norm", "instance_norm", "interpolate", "layer_norm", "linear",
    "log_softmax", "max_pool1d", "max_pool1d_with_indices", "max_pool2d", "max_pool2d_with_indices", "max_pool3d",
    "max_pool3d_with_indices", "normalize", "one_hot", "pad", "relu", "rms_norm", "scaled_dot_product_attention",
    "silu", "softmax"
]


def adaptive_avg_pool1d(input: ArrayLike, output_size: Int | Sequence[Int | None]) -> Tensor:
    """The means of as many windows as `output_size` says. A size of None stays.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.adaptive_avg_pool1d(x, (2,)).flatten()
    tensor([3., 3.])
    """

def adaptive_avg_pool2d(input: ArrayLike, output_size: Int | Sequence[Int | None]) -> Tensor:
    """The means of as many windows as `output_size` says. A size of None stays.

    The input has shape ([batch,] channels, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 4)
    >>> tt.nn.functional.adaptive_avg_pool2d(x, (1, 2,)).flatten()
    tensor([3., 3.])
    """

def adaptive_avg_pool3d(input: ArrayLike, output_size: Int | Sequence[Int | None]) -> Tensor:
    """The means of as many windows as `output_size` says. A size of None stays.

    The input has shape ([batch,] channels, depth, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 1, 4)
    >>> tt.nn.functional.adaptive_avg_pool3d(x, (1, 1, 2,)).flatten()
    tensor([3., 3.])
    """

def adaptive_max_pool1d(
    input: ArrayLike, output_size: Int | Sequence[Int | None], return_indices: builtins.bool = False,
) -> Any:
    """The largest elements of as many windows as `output_size` says.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.adaptive_max_pool1d(x, (2,)).flatten()
    tensor([5., 4.])
    """

def adaptive_max_pool1d_with_indices(
    input: ArrayLike, output_size: Int | Sequence[Int | None], return_indices: builtins.bool = False,
) -> Any:
    """The largest elements of so many windows, and their positions.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.adaptive_max_pool1d_with_indices(x, (2,))[1].flatten()
    tensor([1, 3])
    """

def adaptive_max_pool2d(
    input: ArrayLike, output_size: Int | Sequence[Int | None], return_indices: builtins.bool = False,
) -> Any:
    """The largest elements of as many windows as `output_size` says.

    The input has shape ([batch,] channels, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 4)
    >>> tt.nn.functional.adaptive_max_pool2d(x, (1, 2,)).flatten()
    tensor([5., 4.])
    """

def adaptive_max_pool2d_with_indices(
    input: ArrayLike, output_size: Int | Sequence[Int | None], return_indices: builtins.bool = False,
) -> Any:
    """The largest elements of so many windows, and their positions.

    The input has shape ([batch,] channels, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 4)
    >>> tt.nn.functional.adaptive_max_pool2d_with_indices(x, (1, 2,))[1].flatten()
    tensor([1, 3])
    """

def adaptive_max_pool3d(
    input: ArrayLike, output_size: Int | Sequence[Int | None], return_indices: builtins.bool = False,
) -> Any:
    """The largest elements of as many windows as `output_size` says.

    The input has shape ([batch,] channels, depth, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 1, 4)
    >>> tt.nn.functional.adaptive_max_pool3d(x, (1, 1, 2,)).flatten()
    tensor([5., 4.])
    """

def adaptive_max_pool3d_with_indices(
    input: ArrayLike, output_size: Int | Sequence[Int | None], return_indices: builtins.bool = False,
) -> Any:
    """The largest elements of so many windows, and their positions.

    The input has shape ([batch,] channels, depth, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 1, 4)
    >>> tt.nn.functional.adaptive_max_pool3d_with_indices(x, (1, 1, 2,))[1].flatten()
    tensor([1, 3])
    """

def avg_pool1d(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True,
    divisor_override: builtins.int | None = None,
) -> Tensor:
    """The mean of each window. With `count_include_pad`, padding counts as zeros.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.avg_pool1d(x, (2,)).flatten()
    tensor([3., 3.])
    """

def avg_pool2d(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True,
    divisor_override: builtins.int | None = None, *, out: Out = None,
) -> Tensor:
    """The mean of each window. With `count_include_pad`, padding counts as zeros.

    The input has shape ([batch,] channels, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 4)
    >>> tt.nn.functional.avg_pool2d(x, (1, 2,)).flatten()
    tensor([3., 3.])
    """

def avg_pool3d(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True,
    divisor_override: builtins.int | None = None, *, out: Out = None,
) -> Tensor:
    """The mean of each window. With `count_include_pad`, padding counts as zeros.

    The input has shape ([batch,] channels, depth, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 1, 4)
    >>> tt.nn.functional.avg_pool3d(x, (1, 1, 2,)).flatten()
    tensor([3., 3.])
    """

def batch_norm(
    input: ArrayLike, running_mean: ArrayLike, running_var: ArrayLike, weight: ArrayLike | None = None,
    bias: ArrayLike | None = None, training: builtins.bool = False, momentum: builtins.float = 0.1,
    eps: builtins.float = 1e-05,
) -> Tensor:
    """Standardise each channel of dim 1 by the running statistics, then scale by `weight` and shift by `bias`.

    With `training` the batch's own statistics are used, and the running ones move towards them by `momentum`.

    >>> tt.nn.functional.batch_norm(tt.tensor([[3., 20.]]), tt.tensor([1., 10.]), tt.tensor([4., 25.]))
    tensor([[1.0000, 2.0000]])
    """

def conv1d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1,
    padding: Int | Ints | str = 0, dilation: Int | Ints = 1, groups: builtins.int = 1,
) -> Tensor:
    """Slide each filter over an input of shape ([batch,] channels, length), and add up the products.

    `weight` has shape (outputs, channels / groups, length). `padding` may also be "valid", or with a stride of 1,
    "same".

    >>> x, weight = tt.tensor([1., 2., 4.]).view(1, 3), tt.tensor([-1., 1.]).view(1, 1, 2)
    >>> tt.conv1d(x, weight).flatten()
    tensor([1., 2.])
    """

def conv2d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1,
    padding: Int | Ints | str = 0, dilation: Int | Ints = 1, groups: builtins.int = 1,
) -> Tensor:
    """Slide each filter over an input of shape ([batch,] channels, height, width), and add up the products.

    `weight` has shape (outputs, channels / groups, height, width). `padding` may also be "valid", or with a
    stride of 1, "same".

    >>> x, weight = tt.tensor([1., 2., 4.]).view(1, 1, 3), tt.tensor([-1., 1.]).view(1, 1, 1, 2)
    >>> tt.conv2d(x, weight).flatten()
    tensor([1., 2.])
    """

def conv3d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1,
    padding: Int | Ints | str = 0, dilation: Int | Ints = 1, groups: builtins.int = 1,
) -> Tensor:
    """Slide each filter over an input of shape ([batch,] channels, depth, height, width), and add up the products.

    `weight` has shape (outputs, channels / groups, depth, height, width). `padding` may also be "valid", or with
    a stride of 1, "same".

    >>> x, weight = tt.tensor([1., 2., 4.]).view(1, 1, 1, 3), tt.tensor([-1., 1.]).view(1, 1, 1, 1, 2)
    >>> tt.conv3d(x, weight).flatten()
    tensor([1., 2.])
    """

def conv_transpose1d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1, padding: Int | Ints = 0,
    output_padding: Int | Ints = 0, groups: builtins.int = 1, dilation: Int | Ints = 1,
) -> Tensor:
    """Add a copy of the filters for each element of an input of shape ([batch,] channels, length).

    `weight` has shape (channels, outputs / groups, length). The copies are `stride` apart. `padding` is cut off
    both ends of the result, and `output_padding` put back at the far end.

    >>> x, weight = tt.tensor([1., 10.]).view(1, 2), tt.tensor([1., 2.]).view(1, 1, 2)
    >>> tt.conv_transpose1d(x, weight, stride=2).flatten()
    tensor([ 1.,  2., 10., 20.])
    """

def conv_transpose2d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1, padding: Int | Ints = 0,
    output_padding: Int | Ints = 0, groups: builtins.int = 1, dilation: Int | Ints = 1,
) -> Tensor:
    """Add a copy of the filters for each element of an input of shape ([batch,] channels, height, width).

    `weight` has shape (channels, outputs / groups, height, width). The copies are `stride` apart. `padding` is
    cut off both ends of the result, and `output_padding` put back at the far end.

    >>> x, weight = tt.tensor([1., 10.]).view(1, 1, 2), tt.tensor([1., 2.]).view(1, 1, 1, 2)
    >>> tt.conv_transpose2d(x, weight, stride=2).flatten()
    tensor([ 1.,  2., 10., 20.])
    """

def conv_transpose3d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1, padding: Int | Ints = 0,
    output_padding: Int | Ints = 0, groups: builtins.int = 1, dilation: Int | Ints = 1,
) -> Tensor:
    """Add a copy of the filters for each element of an input of shape ([batch,] channels, depth, height, width).

    `weight` has shape (channels, outputs / groups, depth, height, width). The copies are `stride` apart.
    `padding` is cut off both ends of the result, and `output_padding` put back at the far end.

    >>> x, weight = tt.tensor([1., 10.]).view(1, 1, 1, 2), tt.tensor([1., 2.]).view(1, 1, 1, 1, 2)
    >>> tt.conv_transpose3d(x, weight, stride=2).flatten()
    tensor([ 1.,  2., 10., 20.])
    """

def cosine_similarity(
    x1: ArrayLike, x2: ArrayLike, dim: Axes = 1, eps: builtins.float = 1e-08, *, axis: Axes = None,
) -> Tensor:
    """The cosine of the angle between the vectors along `dim`, of two tensors that broadcast.

    >>> tt.nn.functional.cosine_similarity(tt.tensor([[1., 0.]]), tt.tensor([[5., 0.], [0., 5.], [-5., 0.]]))
    tensor([ 1.,  0., -1.])
    """

def embedding(
    input: ArrayLike, weight: ArrayLike, padding_idx: builtins.int | None = None,
    max_norm: builtins.float | None = None, norm_type: builtins.float = 2.0, scale_grad_by_freq: builtins.bool = False,
    sparse: builtins.bool = False,
) -> Tensor:
    """The rows of `weight` that `input` names. With `max_norm`, longer ones are first scaled down in place.

    `padding_idx`, `scale_grad_by_freq` and `sparse` concern gradients only.

    >>> tt.nn.functional.embedding(tt.tensor([2, 0]), tt.tensor([[1., 2.], [3., 4.], [5., 6.]]))
    tensor([[5., 6.],
            [1., 2.]])
    """

def gelu(input: ArrayLike, *, approximate: str = "none", out: Out = None) -> Tensor:
    """Each element times the normal distribution function at it, or with "tanh" the usual approximation.

    >>> tt.nn.functional.gelu(tt.tensor([-1., 0., 1.]))
    tensor([-0.1587,  0.0000,  0.8413])
    """

def grid_sample(
    input: ArrayLike, grid: ArrayLike, mode: Text = "bilinear", padding_mode: Text = "zeros",
    align_corners: Truth | None = None,
) -> Tensor:
    """Read a batch of images or volumes at the points of `grid`, whose last dim is (x, y) or (x, y, z) from -1 to 1.

    `mode` is "bilinear", "nearest" or, for images, "bicubic". Outside there are "zeros", the "border" or a
    "reflection". With `align_corners`, -1 and 1 are the centres of the outermost pixels, and not their edges.

    >>> image, points = tt.tensor([[[[10., 20.]]]]), tt.tensor([[[[-1., 0.], [0.5, 0.]]]])
    >>> tt.nn.functional.grid_sample(image, points, align_corners=True)
    tensor([[[[10.0000, 17.5000]]]])
    """

def group_norm(
    input: ArrayLike, num_groups: Int, weight: ArrayLike | None = None, bias: ArrayLike | None = None,
    eps: Real = 1e-05, cudnn_enabled: builtins.bool = True,
) -> Tensor:
    """Bring each group of channels of each sample to mean 0 and variance 1, then scale and shift each channel.

    >>> tt.group_norm(tt.tensor([[1., 3., 10., 50.]]), 2)
    tensor([[-1.0000,  1.0000, -1.0000,  1.0000]])
    """

def instance_norm(
    input: ArrayLike, running_mean: ArrayLike | None = None, running_var: ArrayLike | None = None,
    weight: ArrayLike | None = None, bias: ArrayLike | None = None, use_input_stats: builtins.bool = True,
    momentum: builtins.float = 0.1, eps: builtins.float = 1e-05,
) -> Tensor:
    """Standardise each channel of each sample, then scale and shift. Without `use_input_stats` it is `batch_norm`.

    >>> tt.nn.functional.instance_norm(tt.tensor([[[1., 3.], [10., 50.]]]))
    tensor([[[-1.0000,  1.0000],
             [-1.0000,  1.0000]]])
    """

def interpolate(
    input: ArrayLike, size: Int | Ints | None = None,
    scale_factor: builtins.float | Sequence[builtins.float] | None = None, mode: str = "nearest",
    align_corners: builtins.bool | None = None, recompute_scale_factor: builtins.bool | None = None,
    antialias: builtins.bool = False,
) -> Tensor:
    """Resize the dims after the batch and the channels, to `size` or by `scale_factor`.

    The modes are "nearest", "nearest-exact" and "area"; "linear", "bilinear" and "trilinear", for one, two and
    three dims; and for two, "bicubic" and "lanczos". `antialias` smooths an image as it shrinks, as Pillow does.

    >>> tt.nn.functional.interpolate(tt.tensor([[[0., 4.]]]), scale_factor=2, mode="linear")
    tensor([[[0., 1., 3., 4.]]])
    """

def layer_norm(
    input: ArrayLike, normalized_shape: Ints, weight: ArrayLike | None = None, bias: ArrayLike | None = None,
    eps: Real = 1e-05, cudnn_enable: builtins.bool = True,
) -> Tensor:
    """Bring the last dims to mean 0 and variance 1, then scale by `weight` and shift by `bias`.

    >>> tt.layer_norm(tt.tensor([[10., 20., 30.]]), (3,))
    tensor([[-1.2247,  0.0000,  1.2247]])
    """

def linear(input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, *, out: Out = None) -> Tensor:
    """`input @ weight.T + bias`, for a `weight` of shape (outputs, inputs) or (inputs,).

    >>> tt.nn.functional.linear(tt.tensor([1., 2.]), tt.tensor([[1., 0.], [1., 1.]]), tt.tensor([10., 20.]))
    tensor([11., 23.])
    """

def log_softmax(
    input: ArrayLike, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None, *,
    axis: builtins.int | None = None,
) -> Tensor:
    """The logarithm of `softmax`, computed without its rounding.

    >>> tt.nn.functional.log_softmax(tt.tensor([0., 0.]), dim=0)
    tensor([-0.6931, -0.6931])
    """

def max_pool1d(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    dilation: Int | Ints = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False,
) -> Any:
    """The largest element of each window; with `return_indices`, also its position.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.max_pool1d(x, (2,)).flatten()
    tensor([5., 4.])
    """

def max_pool1d_with_indices(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    dilation: Int | Ints = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False,
) -> Any:
    """The largest element of each window, and its position in the channel.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.max_pool1d_with_indices(x, (2,))[1].flatten()
    tensor([1, 3])
    """

def max_pool2d(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    dilation: Int | Ints = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False,
) -> Any:
    """The largest element of each window; with `return_indices`, also its position.

    The input has shape ([batch,] channels, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 4)
    >>> tt.nn.functional.max_pool2d(x, (1, 2,)).flatten()
    tensor([5., 4.])
    """

def max_pool2d_with_indices(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    dilation: Int | Ints = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False,
) -> Any:
    """The largest element of each window, and its position in the channel.

    The input has shape ([batch,] channels, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 4)
    >>> tt.nn.functional.max_pool2d_with_indices(x, (1, 2,))[1].flatten()
    tensor([1, 3])
    """

def max_pool3d(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    dilation: Int | Ints = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False,
) -> Any:
    """The largest element of each window; with `return_indices`, also its position.

    The input has shape ([batch,] channels, depth, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 1, 4)
    >>> tt.nn.functional.max_pool3d(x, (1, 1, 2,)).flatten()
    tensor([5., 4.])
    """

def max_pool3d_with_indices(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    dilation: Int | Ints = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False,
) -> Any:
    """The largest element of each window, and its position in the channel.

    The input has shape ([batch,] channels, depth, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 1, 4)
    >>> tt.nn.functional.max_pool3d_with_indices(x, (1, 1, 2,))[1].flatten()
    tensor([1, 3])
    """

def normalize(
    input: ArrayLike, p: builtins.float = 2.0, dim: Axes = 1, eps: builtins.float = 1e-12, out: Out = None, *,
    axis: Axes = None,
) -> Tensor:
    """Divide by the p-norm along `dim`, or by `eps` where that is larger.

    >>> tt.nn.functional.normalize(tt.tensor([[3., 4.]]))
    tensor([[0.6000, 0.8000]])
    """

def one_hot(input: ArrayLike, num_classes: builtins.int = -1) -> Tensor:
    """A new last dim that is 1 at each int64 class and 0 elsewhere. By default it ends at the largest class.

    >>> tt.nn.functional.one_hot(tt.tensor([2, 0]))
    tensor([[0, 0, 1],
            [1, 0, 0]])
    """

def pad(input: ArrayLike, pad: Ints, mode: Text = "constant", value: Value | None = None) -> Tensor:
    """A copy with slices added at both ends of the last dims, or removed where a width is negative.

    `pad` is (before, after) for the last dim, then for the one before it, and so on. `mode` is
    "constant", "reflect", "replicate" or "circular".

    >>> tt.nn.functional.pad(tt.tensor([1, 2, 3]), (1, 2))
    tensor([0, 1, 2, 3, 0, 0])
    >>> tt.nn.functional.pad(tt.tensor([[1., 2., 3.]]), (2, 0), mode="reflect")
    tensor([[3., 2., 1., 2., 3.]])
    """

def relu(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """Each element, or 0 if it is negative.

    >>> tt.nn.functional.relu(tt.tensor([-1., 2.]))
    tensor([0., 2.])
    """

def rms_norm(
    input: ArrayLike, normalized_shape: Ints, weight: ArrayLike | None = None, eps: Real | None = None,
) -> Tensor:
    """Divide by the root mean square over the last dims, then scale by `weight`.

    `eps` is added under the root. By default it is the spacing of floats at 1: of float32, for a half type.

    >>> tt.rms_norm(tt.tensor([[1., -7.]]), (2,))
    tensor([[ 0.2000, -1.4000]])
    """

def scaled_dot_product_attention(
    query: ArrayLike, key: ArrayLike, value: ArrayLike, attn_mask: ArrayLike | None = None, dropout_p: Real = 0.0,
    is_causal: builtins.bool = False, *, scale: Real | None = None, enable_gqa: builtins.bool = False,
) -> Tensor:
    """`softmax(query @ key.mT * scale + attn_mask) @ value`, without ever holding all the scores.

    A bool mask hides the keys where it is false, and `is_causal` those after a query's own position. A query that
    sees no key gives zeros. `scale` defaults to one over the root of the last size. With `enable_gqa`,
    neighbouring heads of the query share a head of the key and value.

    >>> keys, values = tt.ones(3, 4), tt.tensor([[1.], [3.], [8.]])
    >>> tt.nn.functional.scaled_dot_product_attention(keys, keys, values, is_causal=True).flatten()
    tensor([1., 2., 4.])
    """

def silu(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """Each element times its sigmoid.

    >>> tt.nn.functional.silu(tt.tensor([-1., 0., 1.]))
    tensor([-0.2689,  0.0000,  0.7311])
    """

def softmax(
    input: ArrayLike, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None, *,
    axis: builtins.int | None = None,
) -> Tensor:
    """The exponentials of the elements, scaled to add up to 1 along `dim`.

    >>> tt.nn.functional.softmax(tt.tensor([1., 1., -tt.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])
    """
