"""Products with a matrix of weights."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.nn import _toplevel as toplevel
from tinytensor.nn import functional as F
from tinytensor.nn import init
from tinytensor.nn._layers.configured import Device, DType, Layer
from tinytensor.nn._module.containers import ModuleList, Sequential
from tinytensor.nn._module.parameter import Parameter


class Weighted(Layer):
    """A layer with a weight and perhaps a bias, which start uniform within one over the root of its inputs."""

    weight: Parameter
    bias: Parameter | None

    def _add_parameters_(self, shape: tuple[int, ...], biases: int | None, device: Device, dtype: DType) -> None:
        self.weight = Parameter(toplevel.empty(shape, device=device, dtype=dtype))
        if biases is None:
            self.register_parameter("bias", None)
        else:
            self.bias = Parameter(toplevel.empty(biases, device=device, dtype=dtype))
        self.reset_parameters()

    def _draw_weight_(self) -> None:
        init.kaiming_uniform_(self.weight, a=sqrt(5))  # this slope gives that bound

    def reset_parameters(self) -> None:
        """Draw them anew."""
        self._draw_weight_()
        if self.bias is not None:
            fan_in, _ = init._calculate_fan_in_and_fan_out(self.weight)
            bound = 1 / sqrt(fan_in) if fan_in else 0
            init.uniform_(self.bias, -bound, bound)


class Linear(Weighted):
    """`input @ weight.T + bias`.

    >>> tt.nn.Linear(4, 3)(tt.ones(2, 4)).shape
    tinytensor.Size([2, 3])
    """

    _shown_ = "in_features={in_features}, out_features={out_features}, bias={bias}"

    def __init__(
        self, in_features: int, out_features: int, bias: bool = True, device: Device = None, dtype: DType = None
    ) -> None:
        self._configure_(locals())
        self._add_parameters_((out_features, in_features), out_features if bias else None, device, dtype)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)


class NonDynamicallyQuantizableLinear(Linear):
    """A `Linear`, by the name that it has in a `MultiheadAttention`."""


class Bilinear(Weighted):
    """`functional.bilinear` as a layer."""

    _shown_ = "in1_features={in1_features}, in2_features={in2_features}, out_features={out_features}, bias={bias}"

    def __init__(
        self, in1_features: int, in2_features: int, out_features: int, bias: bool = True, device: Device = None,
        dtype: DType = None,
    ) -> None:
        self._configure_(locals())
        self._add_parameters_((out_features, in1_features, in2_features), out_features if bias else None, device, dtype)

    def reset_parameters(self) -> None:
        """Draw them anew."""
        if self.in1_features <= 0:
            raise ValueError(f"in1_features must be positive; got {self.in1_features}")
        bound = 1 / sqrt(self.weight.shape[1])
        for parameter in self.weight, self.bias:
            if parameter is not None:
                init.uniform_(parameter, -bound, bound)

    def forward(self, input1: Tensor, input2: Tensor) -> Tensor:
        return F.bilinear(input1, input2, self.weight, self.bias)


class _ASMoutput(NamedTuple):
    output: Tensor
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(Layer):
    """A softmax in which the classes from each of the `cutoffs` on form a cluster, with a narrower layer of its own."""

    def __init__(
        self, in_features: int, n_classes: int, cutoffs: Sequence[int], div_value: float = 4.0, head_bias: bool = False,
        device: Device = None, dtype: DType = None,
    ) -> None:
        cutoffs = [*cutoffs]
        self._configure_(locals(), cutoffs=[*cutoffs, n_classes])
        if not cutoffs or any(low >= high for low, high in pairwise([0, *self.cutoffs])):
            raise ValueError(f"cutoffs must rise from above 0 to below {n_classes}; got {cutoffs}")
        self.shortlist_size, self.n_clusters = cutoffs[0], len(cutoffs)
        self.head_size = self.shortlist_size + self.n_clusters
        self.head = Linear(in_features, self.head_size, bias=head_bias, device=device, dtype=dtype)
        self.tail = ModuleList()
        for depth, (low, high) in enumerate(pairwise(self.cutoffs), 1):
            width = int(in_features // div_value**depth)
            self.tail.append(Sequential(Linear(in_features, width, bias=False, device=device, dtype=dtype),
                                        Linear(width, high - low, bias=False, device=device, dtype=dtype)))

    def reset_parameters(self) -> None:
        """Draw those of the head and of each cluster anew."""
        self.head.reset_parameters()
        for cluster in self.tail:
            for layer in cluster:
                layer.reset_parameters()

    def _get_full_log_prob(self, input: Tensor, head_output: Tensor) -> Tensor:
        shortlist, clusters = F.log_softmax(head_output, dim=-1).split([self.shortlist_size, self.n_clusters], -1)
        tails = [F.log_softmax(tail(input), dim=-1) + clusters[..., i, None] for i, tail in enumerate(self.tail)]
        return tt.cat([shortlist, *tails], -1)

    def log_prob(self, input: Tensor) -> Tensor:
        """The log-probability of every class."""
        return self._get_full_log_prob(input, self.head(input))

    def predict(self, input: Tensor) -> Tensor:
        """The likeliest class."""
        return self._get_full_log_prob(input, self.head(input)).argmax(-1)

    def forward(self, input_: Tensor, target_: Tensor) -> _ASMoutput:
        if target_.shape != input_.shape[:-1]:
            raise RuntimeError(f"expected targets of shape {tuple(input_.shape[:-1])}; got {tuple(target_.shape)}")
        output = self._get_full_log_prob(input_, self.head(input_)).gather(-1, target_.unsqueeze(-1)).squeeze(-1)
        return _ASMoutput(output, -output.mean())
