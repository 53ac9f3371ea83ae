# Written by `python -m tools.describe`.

import builtins
from collections.abc import Callable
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
from tinytensor._types import Rng
from tinytensor._types import Out

__all__ = [
    "adaptive_avg_pool1d", "adaptive_avg_pool2d", "adaptive_avg_pool3d", "adaptive_max_pool1d",
    "adaptive_max_pool1d_with_indices", "adaptive_max_pool2d", "adaptive_max_pool2d_with_indices",
    "adaptive_max_pool3d", "adaptive_max_pool3d_with_indices", "affine_grid", "alpha_dropout", "avg_pool1d",
    "avg_pool2d", "avg_pool3d", "batch_norm", "bilinear", "binary_cross_entropy", "binary_cross_entropy_with_logits",
    "celu", "celu_", "channel_shuffle", "conv1d", "conv2d", "conv3d", "conv_transpose1d", "conv_transpose2d",
    "conv_transpose3d", "cosine_embedding_loss", "cosine_similarity", "cross_entropy", "ctc_loss", "dropout",
    "dropout1d", "dropout2d", "dropout3d", "elu", "elu_", "embedding", "embedding_bag", "feature_alpha_dropout", "fold",
    "fractional_max_pool2d", "fractional_max_pool3d", "gaussian_nll_loss", "gelu", "glu", "grid_sample", "group_norm",
    "gumbel_softmax", "hardshrink", "hardsigmoid", "hardswish", "hardtanh", "hardtanh_", "hinge_embedding_loss",
    "huber_loss", "instance_norm", "interpolate", "kl_div", "l1_loss", "layer_norm", "leaky_relu", "leaky_relu_",
    "linear", "local_response_norm", "log_softmax", "logsigmoid", "lp_pool1d", "lp_pool2d", "lp_pool3d",
    "margin_ranking_loss", "max_pool1d", "max_pool1d_with_indices", "max_pool2d", "max_pool2d_with_indices",
    "max_pool3d", "max_pool3d_with_indices", "max_unpool1d", "max_unpool2d", "max_unpool3d", "mish", "mse_loss",
    "multi_head_attention_forward", "multi_margin_loss", "multilabel_margin_loss", "multilabel_soft_margin_loss",
    "nll_loss", "normalize", "one_hot", "pad", "pairwise_distance", "pdist", "pixel_shuffle", "pixel_unshuffle",
    "poisson_nll_loss", "prelu", "relu", "relu6", "relu_", "rms_norm", "rrelu", "rrelu_",
    "scaled_dot_product_attention", "selu", "selu_", "sigmoid", "silu", "smooth_l1_loss", "soft_margin_loss", "softmax",
    "softmin", "softplus", "softshrink", "softsign", "tanh", "tanhshrink", "threshold", "threshold_",
    "triplet_margin_loss", "triplet_margin_with_distance_loss", "unfold", "upsample"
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

def affine_grid(theta: ArrayLike, size: Ints, align_corners: builtins.bool | None = None) -> Tensor:
    """The grid for `grid_sample` that affine matrices make of a batch of images or volumes of shape `size`.

    >>> tt.nn.functional.affine_grid(tt.eye(2, 3)[None], (1, 1, 1, 2), align_corners=False)
    tensor([[[[-0.5000,  0.0000],
              [ 0.5000,  0.0000]]]])
    """

def alpha_dropout(
    input: ArrayLike, p: builtins.float = 0.5, training: builtins.bool = False, inplace: builtins.bool = False,
) -> Tensor:
    """The `dropout` that goes with `selu`: it keeps the mean and the variance.

    >>> tt.nn.functional.alpha_dropout(tt.ones(2, 2), 1.0, True).sum()
    tensor(0.)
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

def bilinear(input1: ArrayLike, input2: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None) -> Tensor:
    """`a @ w @ b + bias` for each pair of vectors along the last dim, and each matrix `w` of `weight`.

    >>> tt.nn.functional.bilinear(tt.tensor([1., 2.]), tt.tensor([3.]), tt.ones(1, 2, 1))
    tensor([9.])
    """

def binary_cross_entropy(
    input: ArrayLike, target: ArrayLike, weight: ArrayLike | None = None, size_average: builtins.bool | None = None,
    reduce: builtins.bool | None = None, reduction: str = "mean",
) -> Tensor:
    """The cross entropy of probabilities of two outcomes. A logarithm is never taken as less than -100.

    >>> tt.nn.functional.binary_cross_entropy(tt.tensor([0.5, 0.]), tt.ones(2), reduction="none")
    tensor([  0.6931, 100.0000])
    """

def binary_cross_entropy_with_logits(
    input: ArrayLike, target: ArrayLike, weight: ArrayLike | None = None, size_average: builtins.bool | None = None,
    reduce: builtins.bool | None = None, reduction: str = "mean", pos_weight: ArrayLike | None = None,
) -> Tensor:
    """`binary_cross_entropy` of the `sigmoid` of logits, without its rounding. `pos_weight` scales the positive
    term.

    >>> tt.nn.functional.binary_cross_entropy_with_logits(tt.tensor([-200.]), tt.ones(1))
    tensor(200.)
    """

def celu(input: ArrayLike, alpha: builtins.float = 1.0, inplace: builtins.bool = False) -> Tensor:
    """x above zero, and `alpha * expm1(x / alpha)` below.

    >>> tt.nn.functional.celu(tt.tensor([-1., 2.]), 2)
    tensor([-0.7869,  2.0000])
    """

def celu_(input: ArrayLike, alpha: builtins.float = 1.0) -> Tensor:
    """`celu`, in place.

    x above zero, and `alpha * expm1(x / alpha)` below.

    >>> tt.nn.functional.celu(tt.tensor([-1., 2.]), 2)
    tensor([-0.7869,  2.0000])
    """

def channel_shuffle(input: ArrayLike, groups: builtins.int) -> Tensor:
    """Cut the channels along dim 1 into `groups`, and interleave those.

    >>> tt.nn.functional.channel_shuffle(tt.arange(4).view(1, 4, 1), 2).flatten()
    tensor([0, 2, 1, 3])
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

def cosine_embedding_loss(
    input1: ArrayLike, input2: ArrayLike, target: ArrayLike, margin: builtins.float = 0,
    size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean",
) -> Tensor:
    """1 minus the cosine of two vectors where the target is 1, and its excess over `margin` where that is -1.

    >>> tt.nn.functional.cosine_embedding_loss(tt.tensor([[1., 0.]]), tt.tensor([[0., 1.]]), tt.ones(1))
    tensor(1.)
    """

def cosine_similarity(
    x1: ArrayLike, x2: ArrayLike, dim: Axes = 1, eps: builtins.float = 1e-08, *, axis: Axes = None,
) -> Tensor:
    """The cosine of the angle between the vectors along `dim`, of two tensors that broadcast.

    >>> tt.nn.functional.cosine_similarity(tt.tensor([[1., 0.]]), tt.tensor([[5., 0.], [0., 5.], [-5., 0.]]))
    tensor([ 1.,  0., -1.])
    """

def cross_entropy(
    input: ArrayLike, target: ArrayLike, weight: ArrayLike | None = None, size_average: builtins.bool | None = None,
    ignore_index: builtins.int = -100, reduce: builtins.bool | None = None, reduction: str = "mean",
    label_smoothing: builtins.float = 0.0,
) -> Tensor:
    """`nll_loss` of the `log_softmax` of logits. A target of the input's shape holds probabilities, not classes.

    >>> tt.nn.functional.cross_entropy(tt.zeros(1, 2), tt.tensor([0]))
    tensor(0.6931)
    """

def ctc_loss(
    log_probs: ArrayLike, targets: ArrayLike, input_lengths: Any, target_lengths: Any, blank: builtins.int = 0,
    reduction: str = "mean", zero_infinity: builtins.bool = False,
) -> Tensor:
    """Minus the log of the chance that the steps of `log_probs`, of shape (steps, batch, classes), spell each
    target.

    `targets` has a padded row for each sample, or all of them end to end. A mean first divides each by its
    length.

    >>> tt.nn.functional.ctc_loss(tt.full((2, 1, 2), 0.5).log(), tt.tensor([[1]]), [2], [1]).neg().exp()
    tensor(0.7500)
    """

def dropout(
    input: ArrayLike, p: builtins.float = 0.5, training: builtins.bool = True, inplace: builtins.bool = False,
) -> Tensor:
    """In `training`, zero each element with probability `p`, and scale the rest to keep the mean.

    >>> tt.nn.functional.dropout(tt.ones(2, 2), 1.0, True).sum()
    tensor(0.)
    """

def dropout1d(
    input: ArrayLike, p: builtins.float = 0.5, training: builtins.bool = True, inplace: builtins.bool = False,
) -> Tensor:
    """`dropout` of whole channels of sequences.

    >>> tt.nn.functional.dropout1d(tt.ones(2, 2, 2), 1.0, True).sum()
    tensor(0.)
    """

def dropout2d(
    input: ArrayLike, p: builtins.float = 0.5, training: builtins.bool = True, inplace: builtins.bool = False,
) -> Tensor:
    """`dropout` of whole channels of images.

    >>> tt.nn.functional.dropout2d(tt.ones(2, 2, 2, 2), 1.0, True).sum()
    tensor(0.)
    """

def dropout3d(
    input: ArrayLike, p: builtins.float = 0.5, training: builtins.bool = True, inplace: builtins.bool = False,
) -> Tensor:
    """`dropout` of whole channels of volumes.

    >>> tt.nn.functional.dropout3d(tt.ones(2, 2, 2, 2, 2), 1.0, True).sum()
    tensor(0.)
    """

def elu(input: ArrayLike, alpha: builtins.float = 1.0, inplace: builtins.bool = False) -> Tensor:
    """x above zero, and `alpha * expm1(x)` below.

    >>> tt.nn.functional.elu(tt.tensor([-1., 2.]))
    tensor([-0.6321,  2.0000])
    """

def elu_(input: ArrayLike, alpha: builtins.float = 1.0) -> Tensor:
    """`elu`, in place.

    x above zero, and `alpha * expm1(x)` below.

    >>> tt.nn.functional.elu(tt.tensor([-1., 2.]))
    tensor([-0.6321,  2.0000])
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

def embedding_bag(
    input: ArrayLike, weight: ArrayLike, offsets: ArrayLike | None = None, max_norm: Real | None = None,
    norm_type: Real = 2, scale_grad_by_freq: Truth = False, mode: Text = "mean", sparse: Truth = False,
    per_sample_weights: ArrayLike | None = None, include_last_offset: Truth = False,
    padding_idx: builtins.int | None = None,
) -> Tensor:
    """The "sum", "mean" or "max" of the rows of `weight` in each bag. An empty bag gives zeros.

    A bag is a row of `input`, or the run of a vector from one of the `offsets` on. `padding_idx` is left out.

    >>> tt.nn.functional.embedding_bag(tt.tensor([0, 1, 1]), tt.tensor([[2.], [4.]]), tt.tensor([0, 2]))
    tensor([[3.],
            [4.]])
    """

def feature_alpha_dropout(
    input: ArrayLike, p: builtins.float = 0.5, training: builtins.bool = False, inplace: builtins.bool = False,
) -> Tensor:
    """`alpha_dropout` of whole channels.

    >>> tt.nn.functional.feature_alpha_dropout(tt.ones(2, 2), 1.0, True).sum()
    tensor(0.)
    """

def fold(
    input: ArrayLike, output_size: Int | Ints, kernel_size: Int | Ints, dilation: Int | Ints = 1,
    padding: Int | Ints = 0, stride: Int | Ints = 1,
) -> Tensor:
    """Put the columns of `unfold` back into images, and add up where they overlap.

    >>> tt.nn.functional.fold(tt.ones(2, 2), (1, 3), (1, 2))
    tensor([[[1., 2., 1.]]])
    """

def fractional_max_pool2d(
    input: ArrayLike, kernel_size: Int | Ints, output_size: Int | Ints | None = None, output_ratio: Any = None,
    return_indices: builtins.bool = False, _random_samples: ArrayLike | None = None,
) -> Any:
    """The largest element of each of `output_size` windows, whose steps vary at random.

    >>> tt.nn.functional.fractional_max_pool2d(tt.ones(1, 5, 5), 2, 3).numel()
    9
    """

def fractional_max_pool3d(
    input: ArrayLike, kernel_size: Int | Ints, output_size: Int | Ints | None = None, output_ratio: Any = None,
    return_indices: builtins.bool = False, _random_samples: ArrayLike | None = None,
) -> Any:
    """The largest element of each of `output_size` windows, whose steps vary at random.

    >>> tt.nn.functional.fractional_max_pool3d(tt.ones(1, 5, 5, 5), 2, 3).numel()
    27
    """

def gaussian_nll_loss(
    input: ArrayLike, target: ArrayLike, var: Tensor | builtins.float, full: builtins.bool = False,
    eps: builtins.float = 1e-06, reduction: str = "mean",
) -> Tensor:
    """The negative log-likelihood of targets, given means and variances. `full` adds its constant term.

    `var` is a number, or has the input's shape, or that with one dim of size 1, or that without its last dim.

    >>> tt.nn.functional.gaussian_nll_loss(tt.zeros(2), tt.tensor([1., 3.]), 1.0)
    tensor(2.5000)
    """

def gelu(input: ArrayLike, *, approximate: str = "none", out: Out = None) -> Tensor:
    """Each element times the normal distribution function at it, or with "tanh" the usual approximation.

    >>> tt.nn.functional.gelu(tt.tensor([-1., 0., 1.]))
    tensor([-0.1587,  0.0000,  0.8413])
    """

def glu(input: ArrayLike, dim: Int = -1, *, axis: Int | None = None) -> Tensor:
    """The first half along `dim`, times the sigmoid of the second.

    >>> tt.nn.functional.glu(tt.tensor([4., 0.]))
    tensor([2.])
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

def gumbel_softmax(
    logits: ArrayLike, tau: builtins.float = 1, hard: builtins.bool = False, eps: builtins.float = 1e-10,
    dim: builtins.int = -1, *, axis: builtins.int | None = None,
) -> Tensor:
    """The `softmax` of the logits plus Gumbel noise, at temperature `tau`. If `hard`, 1 at its peak and 0 elsewhere.

    >>> tt.nn.functional.gumbel_softmax(tt.tensor([0., -tt.inf]), hard=True)
    tensor([1., 0.])
    """

def hardshrink(input: ArrayLike, lambd: builtins.float = 0.5, *, out: Out = None) -> Tensor:
    """0 in place of each element whose magnitude is at most `lambd`.

    >>> tt.nn.functional.hardshrink(tt.tensor([0.25, 2.]))
    tensor([0., 2.])
    """

def hardsigmoid(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """relu6(x + 3) / 6.

    >>> tt.nn.functional.hardsigmoid(tt.tensor([-1., 2.]))
    tensor([0.3333, 0.8333])
    """

def hardswish(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """x * hardsigmoid(x).

    >>> tt.nn.functional.hardswish(tt.tensor([-1., 2.]))
    tensor([-0.3333,  1.6667])
    """

def hardtanh(
    input: ArrayLike, min_val: builtins.float = -1.0, max_val: builtins.float = 1.0, inplace: builtins.bool = False,
) -> Tensor:
    """`clamp`, which keeps the dtype.

    >>> tt.nn.functional.hardtanh(tt.tensor([-3., 0.5]))
    tensor([-1.0000,  0.5000])
    """

def hardtanh_(input: ArrayLike, min_val: builtins.float = -1.0, max_val: builtins.float = 1.0) -> Tensor:
    """`hardtanh`, in place.

    `clamp`, which keeps the dtype.

    >>> tt.nn.functional.hardtanh(tt.tensor([-3., 0.5]))
    tensor([-1.0000,  0.5000])
    """

def hinge_embedding_loss(
    input: ArrayLike, target: ArrayLike, margin: builtins.float = 1.0, size_average: builtins.bool | None = None,
    reduce: builtins.bool | None = None, reduction: str = "mean",
) -> Tensor:
    """Each distance where the target is 1, and what it lacks of `margin` where that is -1.

    >>> tt.nn.functional.hinge_embedding_loss(tt.tensor([0.25, 0.25]), tt.tensor([1, -1]), reduction="none")
    tensor([0.2500, 0.7500])
    """

def huber_loss(
    input: ArrayLike, target: ArrayLike, reduction: str = "mean", delta: builtins.float = 1.0,
    weight: ArrayLike | None = None,
) -> Tensor:
    """Half the square of each difference up to `delta`, and a straight line beyond.

    >>> tt.nn.functional.huber_loss(tt.tensor([1., 4.]), tt.zeros(2), "none")
    tensor([0.5000, 3.5000])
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

def kl_div(
    input: ArrayLike, target: ArrayLike, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None,
    reduction: str = "mean", log_target: builtins.bool = False,
) -> Tensor:
    """The terms of the Kullback-Leibler divergence of log-probabilities from `target`.

    The further `reduction` "batchmean" divides their sum by the size of dim 0, and so gives the divergence
    itself.

    >>> tt.nn.functional.kl_div(tt.tensor([[0.5, 0.5]]).log(), tt.tensor([[1., 0.]]), reduction="batchmean")
    tensor(0.6931)
    """

def l1_loss(
    input: ArrayLike, target: ArrayLike, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None,
    reduction: str = "mean", weight: ArrayLike | None = None,
) -> Tensor:
    """The magnitude of each difference.

    As for every loss, `reduction` is "mean", "sum" or "none", and `size_average` and `reduce` are older ways to
    say so.

    >>> tt.nn.functional.l1_loss(tt.tensor([1., 4.]), tt.zeros(2))
    tensor(2.5000)
    """

def layer_norm(
    input: ArrayLike, normalized_shape: Ints, weight: ArrayLike | None = None, bias: ArrayLike | None = None,
    eps: Real = 1e-05, cudnn_enable: builtins.bool = True,
) -> Tensor:
    """Bring the last dims to mean 0 and variance 1, then scale by `weight` and shift by `bias`.

    >>> tt.layer_norm(tt.tensor([[10., 20., 30.]]), (3,))
    tensor([[-1.2247,  0.0000,  1.2247]])
    """

def leaky_relu(input: ArrayLike, negative_slope: builtins.float = 0.01, inplace: builtins.bool = False) -> Tensor:
    """x above zero, and `negative_slope * x` below.

    >>> tt.nn.functional.leaky_relu(tt.tensor([-1., 2.]))
    tensor([-0.0100,  2.0000])
    """

def leaky_relu_(input: ArrayLike, negative_slope: builtins.float = 0.01) -> Tensor:
    """`leaky_relu`, in place.

    x above zero, and `negative_slope * x` below.

    >>> tt.nn.functional.leaky_relu(tt.tensor([-1., 2.]))
    tensor([-0.0100,  2.0000])
    """

def linear(input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, *, out: Out = None) -> Tensor:
    """`input @ weight.T + bias`, for a `weight` of shape (outputs, inputs) or (inputs,).

    >>> tt.nn.functional.linear(tt.tensor([1., 2.]), tt.tensor([[1., 0.], [1., 1.]]), tt.tensor([10., 20.]))
    tensor([11., 23.])
    """

def local_response_norm(
    input: ArrayLike, size: builtins.int, alpha: builtins.float = 0.0001, beta: builtins.float = 0.75,
    k: builtins.float = 1.0,
) -> Tensor:
    """Divide by `(k + alpha * mean) ** beta`, with the mean square of the `size` channels around each element.

    >>> tt.nn.functional.local_response_norm(tt.tensor([[[3.], [4.]]]), 3, alpha=3, beta=0.5, k=0).flatten()
    tensor([0.6000, 0.8000])
    """

def log_softmax(
    input: ArrayLike, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None, *,
    axis: builtins.int | None = None,
) -> Tensor:
    """The logarithm of `softmax`, computed without its rounding.

    >>> tt.nn.functional.log_softmax(tt.tensor([0., 0.]), dim=0)
    tensor([-0.6931, -0.6931])
    """

def logsigmoid(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The logarithm of `sigmoid`, without underflow.

    >>> tt.nn.functional.logsigmoid(tt.tensor([-200., 0.]))
    tensor([-200.0000,   -0.6931])
    """

def lp_pool1d(
    input: ArrayLike, norm_type: builtins.float, kernel_size: Int | Ints, stride: Int | Ints | None = None,
    ceil_mode: builtins.bool = False,
) -> Tensor:
    """The root of the sum of the powers in each window.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.lp_pool1d(x, 1, (2,)).flatten()
    tensor([6., 6.])
    """

def lp_pool2d(
    input: ArrayLike, norm_type: builtins.float, kernel_size: Int | Ints, stride: Int | Ints | None = None,
    ceil_mode: builtins.bool = False,
) -> Tensor:
    """The root of the sum of the powers in each window.

    The input has shape ([batch,] channels, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 4)
    >>> tt.nn.functional.lp_pool2d(x, 1, (1, 2,)).flatten()
    tensor([6., 6.])
    """

def lp_pool3d(
    input: ArrayLike, norm_type: builtins.float, kernel_size: Int | Ints, stride: Int | Ints | None = None,
    ceil_mode: builtins.bool = False,
) -> Tensor:
    """The root of the sum of the powers in each window.

    The input has shape ([batch,] channels, depth, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 1, 4)
    >>> tt.nn.functional.lp_pool3d(x, 1, (1, 1, 2,)).flatten()
    tensor([6., 6.])
    """

def margin_ranking_loss(
    input1: ArrayLike, input2: ArrayLike, target: ArrayLike, margin: builtins.float = 0,
    size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean",
) -> Tensor:
    """What `target * (input1 - input2)` lacks of `margin`.

    >>> tt.nn.functional.margin_ranking_loss(tt.tensor([1., 5.]), tt.tensor([2., 2.]), tt.ones(2), reduction="none")
    tensor([1., 0.])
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

def max_unpool1d(
    input: ArrayLike, indices: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None,
    padding: Int | Ints = 0, output_size: Ints | None = None,
) -> Tensor:
    """Zeros, with each maximum back at the position that `max_pool1d` gave for it.

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.max_unpool1d(*tt.nn.functional.max_pool1d_with_indices(x, (2,)), (2,)).flatten()
    tensor([0., 5., 0., 4.])
    """

def max_unpool2d(
    input: ArrayLike, indices: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None,
    padding: Int | Ints = 0, output_size: Ints | None = None,
) -> Tensor:
    """Zeros, with each maximum back at the position that `max_pool2d` gave for it.

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 4)
    >>> tt.nn.functional.max_unpool2d(*tt.nn.functional.max_pool2d_with_indices(x, (1, 2)), (1, 2)).flatten()
    tensor([0., 5., 0., 4.])
    """

def max_unpool3d(
    input: ArrayLike, indices: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None,
    padding: Int | Ints = 0, output_size: Ints | None = None,
) -> Tensor:
    """Zeros, with each maximum back at the position that `max_pool3d` gave for it.

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 1, 4)
    >>> tt.nn.functional.max_unpool3d(*tt.nn.functional.max_pool3d_with_indices(x, (1, 1, 2)), (1, 1, 2)).flatten()
    tensor([0., 5., 0., 4.])
    """

def mish(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """x * tanh(softplus(x)).

    >>> tt.nn.functional.mish(tt.tensor([-1., 2.]))
    tensor([-0.3034,  1.9440])
    """

def mse_loss(
    input: ArrayLike, target: ArrayLike, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None,
    reduction: str = "mean", weight: ArrayLike | None = None,
) -> Tensor:
    """The square of each difference.

    >>> tt.nn.functional.mse_loss(tt.tensor([1., 4.]), tt.zeros(2))
    tensor(8.5000)
    """

def multi_head_attention_forward(
    query: ArrayLike, key: ArrayLike, value: ArrayLike, embed_dim_to_check: builtins.int, num_heads: builtins.int,
    in_proj_weight: ArrayLike, in_proj_bias: ArrayLike, bias_k: ArrayLike, bias_v: ArrayLike,
    add_zero_attn: builtins.bool, dropout_p: builtins.float, out_proj_weight: ArrayLike, out_proj_bias: ArrayLike,
    training: builtins.bool = True, key_padding_mask: ArrayLike | None = None, need_weights: builtins.bool = True,
    attn_mask: ArrayLike | None = None, use_separate_proj_weight: builtins.bool = False,
    q_proj_weight: ArrayLike | None = None, k_proj_weight: ArrayLike | None = None,
    v_proj_weight: ArrayLike | None = None, static_k: ArrayLike | None = None, static_v: ArrayLike | None = None,
    average_attn_weights: builtins.bool = True, is_causal: builtins.bool = False,
) -> tuple[Tensor, Tensor | None]:
    """The output of an attention layer, and its weights if they are needed. Inputs are (length, [batch,] features).

    A true element of a bool mask is left out; a float mask is added to the scores. `is_causal` says that
    `attn_mask` is the causal one.

    >>> x, w = tt.ones(3, 2), tt.eye(2)
    >>> tt.nn.functional.multi_head_attention_forward(
    ...     x, x, x, 2, 1, w.repeat(3, 1), None, None, None, False, 0.0, w, None)[1][0]
    tensor([0.3333, 0.3333, 0.3333])
    """

def multi_margin_loss(
    input: ArrayLike, target: ArrayLike, p: builtins.int = 1, margin: builtins.float = 1.0,
    weight: ArrayLike | None = None, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The hinge loss of the target's score against each other, to the power `p`, over the number of classes.

    >>> tt.nn.functional.multi_margin_loss(tt.zeros(1, 2), tt.tensor([1]))
    tensor(0.5000)
    """

def multilabel_margin_loss(
    input: ArrayLike, target: ArrayLike, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The same for several classes of each example, which `target` lists up to its first -1.

    >>> tt.nn.functional.multilabel_margin_loss(tt.zeros(1, 2), tt.tensor([[1, -1]]))
    tensor(0.5000)
    """

def multilabel_soft_margin_loss(
    input: ArrayLike, target: ArrayLike, weight: ArrayLike | None = None, size_average: builtins.bool | None = None,
    reduce: builtins.bool | None = None, reduction: str = "mean",
) -> Tensor:
    """`binary_cross_entropy_with_logits`, averaged over the labels along the last dim.

    >>> tt.nn.functional.multilabel_soft_margin_loss(tt.zeros(1, 2), tt.tensor([[1, 0]]))
    tensor(0.6931)
    """

def nll_loss(
    input: ArrayLike, target: ArrayLike, weight: ArrayLike | None = None, size_average: builtins.bool | None = None,
    ignore_index: builtins.int = -100, reduce: builtins.bool | None = None, reduction: str = "mean",
) -> Tensor:
    """Minus the log-probability of each sample's class. The classes lie along dim 1, and `weight` has one for each.

    >>> tt.nn.functional.nll_loss(tt.tensor([[-1., -2.], [-3., -4.]]), tt.tensor([1, -100]))
    tensor(2.)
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

def pairwise_distance(
    x1: ArrayLike, x2: ArrayLike, p: builtins.float = 2.0, eps: builtins.float = 1e-06, keepdim: builtins.bool = False,
    *, keepdims: builtins.bool | None = None,
) -> Tensor:
    """The `p`-norm of `x1 - x2 + eps` along the last dim.

    >>> tt.nn.functional.pairwise_distance(tt.zeros(1, 2), tt.tensor([[3., 4.]]))
    tensor([5.0000])
    """

def pdist(input: ArrayLike, p: Real = 2.0) -> Tensor:
    """The `p`-norm distance between each row and each later one.

    >>> tt.pdist(tt.tensor([[0.], [1.], [3.]]))
    tensor([1., 3., 2.])
    """

def pixel_shuffle(input: ArrayLike, upscale_factor: builtins.int) -> Tensor:
    """Spread each `upscale_factor ** 2` channels of a pixel over a square of pixels.

    >>> tt.nn.functional.pixel_shuffle(tt.arange(4).view(4, 1, 1), 2)
    tensor([[[0, 1],
             [2, 3]]])
    """

def pixel_unshuffle(input: ArrayLike, downscale_factor: builtins.int) -> Tensor:
    """The inverse of `pixel_shuffle`.

    >>> tt.nn.functional.pixel_unshuffle(tt.ones(1, 4, 6), 2).shape
    tinytensor.Size([4, 2, 3])
    """

def poisson_nll_loss(
    input: ArrayLike, target: ArrayLike, log_input: builtins.bool = True, full: builtins.bool = False,
    size_average: builtins.bool | None = None, eps: builtins.float = 1e-08, reduce: builtins.bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The negative log-likelihood of counts, given their rates or the logarithms of those.

    With `full`, Stirling's formula stands in for the logarithm of each count's factorial.

    >>> tt.nn.functional.poisson_nll_loss(tt.tensor([0., 1.]), tt.tensor([1., 2.]))
    tensor(0.8591)
    """

def prelu(input: ArrayLike, weight: ArrayLike) -> Tensor:
    """`leaky_relu` with one slope, or with one for each channel along dim 1.

    >>> tt.nn.functional.prelu(tt.tensor([[-1., -1.]]), tt.tensor([0.5, 0.25]))
    tensor([[-0.5000, -0.2500]])
    """

def relu(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """Each element, or 0 if it is negative.

    >>> tt.nn.functional.relu(tt.tensor([-1., 2.]))
    tensor([0., 2.])
    """

def relu6(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """Each element brought into the range from 0 to 6.

    >>> tt.nn.functional.relu6(tt.tensor([-1., 7.]))
    tensor([0., 6.])
    """

def relu_(input: ArrayLike) -> Tensor:
    """`relu`, in place.

    Each element, or 0 if it is negative.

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

def rrelu(
    input: ArrayLike, lower: builtins.float = 0.125, upper: builtins.float = 0.3333333333333333,
    training: builtins.bool = False, inplace: builtins.bool = False, *, generator: Rng | None = None,
) -> Tensor:
    """`leaky_relu` with the slope midway between two bounds, or in `training` with random slopes between them.

    >>> tt.nn.functional.rrelu(tt.tensor([-1., 2.]), 0.25, 0.75)
    tensor([-0.5000,  2.0000])
    """

def rrelu_(
    input: ArrayLike, lower: builtins.float = 0.125, upper: builtins.float = 0.3333333333333333,
    training: builtins.bool = False, *, generator: Rng | None = None,
) -> Tensor:
    """`rrelu`, in place.

    `leaky_relu` with the slope midway between two bounds, or in `training` with random slopes between them.

    >>> tt.nn.functional.rrelu(tt.tensor([-1., 2.]), 0.25, 0.75)
    tensor([-0.5000,  2.0000])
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

def selu(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """`elu`, scaled so that it keeps a mean of 0 and a variance of 1.

    >>> tt.nn.functional.selu(tt.tensor([-1., 2.]))
    tensor([-1.1113,  2.1014])
    """

def selu_(input: ArrayLike) -> Tensor:
    """`selu`, in place.

    `elu`, scaled so that it keeps a mean of 0 and a variance of 1.

    >>> tt.nn.functional.selu(tt.tensor([-1., 2.]))
    tensor([-1.1113,  2.1014])
    """

def sigmoid(input: ArrayLike, *, out: Out = None) -> Tensor:
    """1 / (1 + exp(-x)) for each element.

    >>> tt.sigmoid(tt.tensor([0., tt.inf]))
    tensor([0.5000, 1.0000])
    """

def silu(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """Each element times its sigmoid.

    >>> tt.nn.functional.silu(tt.tensor([-1., 0., 1.]))
    tensor([-0.2689,  0.0000,  0.7311])
    """

def smooth_l1_loss(
    input: ArrayLike, target: ArrayLike, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None,
    reduction: str = "mean", beta: builtins.float = 1.0,
) -> Tensor:
    """`huber_loss` at `beta`, divided by that. At 0 it is `l1_loss`.

    >>> tt.nn.functional.smooth_l1_loss(tt.tensor([1., 4.]), tt.zeros(2), beta=2)
    tensor(1.6250)
    """

def soft_margin_loss(
    input: ArrayLike, target: ArrayLike, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`log1p(exp(-target * input))`, for targets of 1 and -1.

    >>> tt.nn.functional.soft_margin_loss(tt.zeros(2), tt.tensor([1., -1.]))
    tensor(0.6931)
    """

def softmax(
    input: ArrayLike, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None, *,
    axis: builtins.int | None = None,
) -> Tensor:
    """The exponentials of the elements, scaled to add up to 1 along `dim`.

    >>> tt.nn.functional.softmax(tt.tensor([1., 1., -tt.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])
    """

def softmin(
    input: ArrayLike, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None, *,
    axis: builtins.int | None = None,
) -> Tensor:
    """The `softmax` of the negated elements.

    >>> tt.nn.functional.softmin(tt.tensor([0., tt.inf]), 0)
    tensor([1., 0.])
    """

def softplus(
    input: ArrayLike, beta: builtins.float = 1.0, threshold: builtins.float = 20.0, *, out: Out = None,
) -> Tensor:
    """`log1p(exp(beta * x)) / beta`, or x where `beta * x` is above `threshold`.

    >>> tt.nn.functional.softplus(tt.tensor([0., 30.]))
    tensor([ 0.6931, 30.0000])
    """

def softshrink(input: ArrayLike, lambd: builtins.float = 0.5, *, out: Out = None) -> Tensor:
    """Each element moved `lambd` towards 0, but not past it.

    >>> tt.nn.functional.softshrink(tt.tensor([0.25, 2.]))
    tensor([0.0000, 1.5000])
    """

def softsign(input: ArrayLike) -> Tensor:
    """x / (1 + abs(x)).

    >>> tt.nn.functional.softsign(tt.tensor([-1., 3.]))
    tensor([-0.5000,  0.7500])
    """

def tanh(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The hyperbolic tangent of each element.

    >>> tt.tanh(tt.tensor([0., 1., tt.inf]))
    tensor([0.0000, 0.7616, 1.0000])
    """

def tanhshrink(input: ArrayLike) -> Tensor:
    """x - tanh(x).

    >>> tt.nn.functional.tanhshrink(tt.tensor([0., 1.]))
    tensor([0.0000, 0.2384])
    """

def threshold(
    input: ArrayLike, threshold: builtins.float, value: builtins.float, inplace: builtins.bool = False,
) -> Tensor:
    """`value` in place of each element that is at most `threshold`.

    >>> tt.nn.functional.threshold(tt.tensor([1., 2.]), 1.5, -9)
    tensor([-9.,  2.])
    """

def threshold_(input: ArrayLike, threshold: builtins.float, value: builtins.float) -> Tensor:
    """`threshold`, in place.

    `value` in place of each element that is at most `threshold`.

    >>> tt.nn.functional.threshold(tt.tensor([1., 2.]), 1.5, -9)
    tensor([-9.,  2.])
    """

def triplet_margin_loss(
    anchor: ArrayLike, positive: ArrayLike, negative: ArrayLike, margin: builtins.float = 1.0, p: builtins.float = 2,
    eps: builtins.float = 1e-06, swap: builtins.bool = False, size_average: builtins.bool | None = None,
    reduce: builtins.bool | None = None, reduction: str = "mean",
) -> Tensor:
    """`triplet_margin_with_distance_loss` with `pairwise_distance`.

    >>> tt.nn.functional.triplet_margin_loss(tt.zeros(1), tt.ones(1), tt.ones(1))
    tensor(1.)
    """

def triplet_margin_with_distance_loss(
    anchor: ArrayLike, positive: ArrayLike, negative: ArrayLike, *, distance_function: Callable[[Tensor, Tensor],
    Tensor] | None = None, margin: builtins.float = 1.0, swap: builtins.bool = False, reduction: str = "mean",
) -> Tensor:
    """By how much the negative fails to be `margin` further from the anchor than the positive is.

    With `swap`, the negative's distance from the positive counts if it is smaller.

    >>> tt.nn.functional.triplet_margin_with_distance_loss(tt.zeros(1), tt.ones(1), tt.ones(1))
    tensor(1.)
    """

def unfold(
    input: ArrayLike, kernel_size: Int | Ints, dilation: Int | Ints = 1, padding: Int | Ints = 0,
    stride: Int | Ints = 1,
) -> Tensor:
    """The patches that a convolution sees, as the columns of shape ([batch,] channels * kernel, patches).

    >>> tt.nn.functional.unfold(tt.arange(3.).view(1, 1, 3), (1, 2))
    tensor([[0., 1.],
            [1., 2.]])
    """

def upsample(
    input: ArrayLike, size: Int | Ints | None = None,
    scale_factor: builtins.float | Sequence[builtins.float] | None = None, mode: str = "nearest",
    align_corners: builtins.bool | None = None,
) -> Tensor:
    """The older name of `interpolate`.

    >>> tt.nn.functional.upsample(tt.tensor([[[0., 4.]]]), scale_factor=2)
    tensor([[[0., 0., 4., 4.]]])
    """
