"""The norms that are written in Python. Batch and instance norm may keep running statistics."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.nn.norms import checked_working_dtype, standardised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor

function, _, _ = decorators(shape=shapes.same_sizes())

_RUNNING = "running_mean", "running_var"


def _row_major(input: Tensor) -> Tensor:
    """Instance norm gives that, as in PyTorch. The view settles the strides of any dims of size 1."""
    return input.contiguous().view(-1).view(input.shape)


def _update(running: Tensor | None, seen: Tensor, momentum: float) -> None:
    if running is not None:
        running.copy_(running.to(seen.dtype) * (1 - momentum) + seen * momentum)


@function(namespace="nn.functional", writes=dict.fromkeys(_RUNNING, "training"))
def batch_norm(
    input: Tensor, running_mean: Tensor | None, running_var: Tensor | None, weight: Tensor | None = None,
    bias: Tensor | None = None, training: bool = False, momentum: float = 0.1, eps: float = 1e-5,
) -> Tensor:
    """Standardise each channel of dim 1 by the running statistics, then scale by `weight` and shift by `bias`.

    With `training` the batch's own statistics are used, and the running ones move towards them by `momentum`.

    >>> tt.nn.functional.batch_norm(tt.tensor([[3., 20.]]), tt.tensor([1., 10.]), tt.tensor([4., 25.]))
    tensor([[1.0000, 2.0000]])
    """
    if eps < 0 or (training and eps == 0):
        raise ValueError(f"eps cannot be negative, nor 0 in training; got {eps}")
    if (running_mean is None) != (running_var is None):
        raise ValueError("running_mean and running_var must be given together")
    if input.numel() == 0:
        return input.clone()
    dtype = checked_working_dtype(input, (running_mean, running_var, weight, bias))
    if training:
        count = input.numel() // input.size(1)
        if count == 1:
            raise ValueError(f"training needs more than one value for each channel; got shape {tuple(input.shape)}")
        spread, mean = tt.std_mean(input.to(dtype), (0, *range(2, input.ndim)), correction=0)
        variance = spread.double().square_()  # it may be beyond float32
        _update(running_mean, mean, momentum)
        _update(running_var, variance * (count / (count - 1)), momentum)
    elif running_mean is None or running_var is None:
        raise RuntimeError("running_mean and running_var are needed unless training")
    else:
        variance, mean = running_var, running_mean
    return standardised(input, mean, variance, weight, bias, eps)


@function(namespace="nn.functional", writes=dict.fromkeys(_RUNNING, "use_input_stats"))
def instance_norm(
    input: Tensor, running_mean: Tensor | None = None, running_var: Tensor | None = None, weight: Tensor | None = None,
    bias: Tensor | None = None, use_input_stats: bool = True, momentum: float = 0.1, eps: float = 1e-5,
) -> Tensor:
    """Standardise each channel of each sample, then scale and shift. Without `use_input_stats` it is `batch_norm`.

    >>> tt.nn.functional.instance_norm(tt.tensor([[[1., 3.], [10., 50.]]]))
    tensor([[[-1.0000,  1.0000],
             [-1.0000,  1.0000]]])
    """
    if not use_input_stats:
        return batch_norm(_row_major(input), running_mean, running_var, weight, bias, False, momentum, eps)
    if input.shape[2:].numel() == 1:
        raise ValueError(f"expected more than one value for each channel of a sample; got shape {tuple(input.shape)}")
    dtype = checked_working_dtype(input, (running_mean, running_var, weight, bias))
    result = tt.group_norm(_row_major(input), max(input.size(1), 1), weight, bias, eps)
    if input.numel() and (running_mean is not None or running_var is not None):
        variance, mean = tt.var_mean(input.to(dtype), tuple(range(2, input.ndim)))
        _update(running_mean, mean.mean(0), momentum)
        _update(running_var, variance.mean(0), momentum)
    return result


@function(name="batch_norm",
          aten=["batch_norm", "native_batch_norm", "_native_batch_norm_legit", "_native_batch_norm_legit_no_training"],
          writes=dict.fromkeys(_RUNNING, "training"))
def batch_norm_in_order(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, running_mean: Tensor | None, running_var: Tensor | None,
    training: bool, momentum: float, eps: float, cudnn_enabled: bool,
) -> Tensor:
    """`nn.functional.batch_norm`, with the arguments in another order.

    >>> tt.batch_norm(tt.tensor([[1.], [3.]]), None, None, None, None, True, 0.1, 1e-9, False).flatten()
    tensor([-1.,  1.])
    """
    return batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps)


@function(name="instance_norm", writes=dict.fromkeys(_RUNNING, "use_input_stats"))
def instance_norm_in_order(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, running_mean: Tensor | None, running_var: Tensor | None,
    use_input_stats: bool, momentum: float, eps: float, cudnn_enabled: bool,
) -> Tensor:
    """`nn.functional.instance_norm`, with the arguments in another order.

    >>> tt.instance_norm(tt.tensor([[[1., 3.]]]), None, None, None, None, True, 0.1, 1e-9, False)
    tensor([[[-1.,  1.]]])
    """
    return instance_norm(input, running_mean, running_var, weight, bias, use_input_stats, momentum, eps)


@function(namespace="nn.functional", view="maybe", aten=[], shape=shapes.as_written)
def local_response_norm(input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> Tensor:
    """Divide by `(k + alpha * mean) ** beta`, with the mean square of the `size` channels around each element.

    >>> tt.nn.functional.local_response_norm(tt.tensor([[[3.], [4.]]]), 3, alpha=3, beta=0.5, k=0).flatten()
    tensor([0.6000, 0.8000])
    """
    if input.ndim < 3:
        raise ValueError(f"expected a batch with channels and further dims, got shape {tuple(input.shape)}")
    if input.numel() == 0:
        return input
    squares = tt.nn.functional.pad(input.square().flatten(2), (0, 0, size // 2, (size - 1) // 2))
    means = tt.nn.functional.avg_pool2d(squares, (size, 1), 1).view(input.shape)
    return input / (means * float(alpha)).add_(k).pow_(beta)
