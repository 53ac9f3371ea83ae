"""Folding a batch norm into the layer before it."""

from __future__ import annotations

from copy import deepcopy
from typing import TypeVar

from tinytensor import Tensor
from tinytensor.nn._layers import Module, Parameter

Fused = TypeVar("Fused", bound=Module)


def fuse_conv_bn_weights(
    conv_w: Tensor, conv_b: Tensor | None, bn_rm: Tensor, bn_rv: Tensor, bn_eps: float, bn_w: Tensor | None,
    bn_b: Tensor | None, transpose: bool = False,
) -> tuple[Parameter, Parameter]:
    """The weight and bias of a convolution that includes the norm with this running mean, variance, weight and bias.

    >>> one = tt.ones(1)
    >>> [each.item() for each in tt.nn.utils.fuse_conv_bn_weights(tt.ones(1, 1, 1), None, one, one, 3, None, None)]
    [0.5, -0.5]
    """
    scale = (bn_rv + bn_eps).rsqrt()
    if bn_w is not None:
        scale = scale * bn_w
    shift = -bn_rm * scale if conv_b is None else (conv_b - bn_rm) * scale
    if bn_b is not None:
        shift = shift + bn_b
    shape = [1] * conv_w.ndim
    shape[1 if transpose else 0] = -1
    weight = Parameter((conv_w * scale.view(shape)).to(conv_w.dtype), conv_w.requires_grad)
    if conv_b is None:
        return weight, Parameter(shift.to(conv_w.dtype), False)
    return weight, Parameter(shift.to(conv_b.dtype), conv_b.requires_grad)


def fuse_linear_bn_weights(
    linear_w: Tensor, linear_b: Tensor | None, bn_rm: Tensor, bn_rv: Tensor, bn_eps: float, bn_w: Tensor, bn_b: Tensor
) -> tuple[Parameter, Parameter]:
    """The same for a `Linear`.

    >>> one = tt.ones(1)
    >>> [each.item() for each in tt.nn.utils.fuse_linear_bn_weights(tt.ones(1, 1), None, one, one, 3, one, one)]
    [0.5, 0.5]
    """
    return fuse_conv_bn_weights(linear_w, linear_b, bn_rm, bn_rv, bn_eps, bn_w, bn_b)


def fuse_conv_bn_eval(conv: Fused, bn: Module, transpose: bool = False) -> Fused:
    """A copy of a convolution that includes the batch norm after it. Both must be in eval mode.

    >>> tt.nn.utils.fuse_conv_bn_eval(tt.nn.Conv1d(1, 2, 3, bias=False).eval(), tt.nn.BatchNorm1d(2).eval()).bias.data
    tensor([0., 0.])
    """
    if conv.training or bn.training or bn.running_mean is None:
        raise AssertionError("both must be in eval mode, and the norm must have running statistics")
    fused = deepcopy(conv)
    fused.weight, fused.bias = fuse_conv_bn_weights(conv.weight, conv.bias, bn.running_mean, bn.running_var, bn.eps,
                                                    bn.weight, bn.bias, transpose)
    return fused


def fuse_linear_bn_eval(linear: Fused, bn: Module) -> Fused:
    """The same for a `Linear`.

    >>> tt.nn.utils.fuse_linear_bn_eval(tt.nn.Linear(1, 2, bias=False).eval(), tt.nn.BatchNorm1d(2).eval()).bias.data
    tensor([0., 0.])
    """
    if bn.num_features not in (1, linear.out_features):
        raise AssertionError(f"the norm has {bn.num_features} features, and the layer gives {linear.out_features}")
    return fuse_conv_bn_eval(linear, bn)
