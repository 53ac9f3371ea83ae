"""Products with a matrix of weights, and tables of embeddings."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import sqrt
from typing import Any, NamedTuple, Self

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.nn import functional as F
from tinytensor.nn import init
from tinytensor.nn._layers.configured import Device, DType, Layer
from tinytensor.nn._layers.containers import ModuleList, Sequential
from tinytensor.nn._layers.parameter import Parameter, new_parameter


class Weighted(Layer):
    """A layer with a weight and perhaps a bias, which start uniform within one over the root of its inputs."""

    weight: Parameter
    bias: Parameter | None

    def _add_parameters(self, shape: Sequence[int], biases: int | None, device: Device, dtype: DType) -> None:
        self.weight = new_parameter(*shape, device=device, dtype=dtype)
        self.register_parameter("bias", None if biases is None else new_parameter(biases, device=device, dtype=dtype))
        self.reset_parameters()

    def _fan_in(self) -> int:
        return self.weight.shape[1:].numel()

    def reset_parameters(self) -> None:
        """Draw them anew."""
        bound = 1 / sqrt(self._fan_in()) if self._fan_in() else 0
        for parameter in self.weight, self.bias:
            if parameter is not None:
                init.uniform_(parameter, -bound, bound)


class Linear(Weighted):
    """`input @ weight.T + bias`.

    >>> tt.nn.Linear(4, 3)(tt.ones(2, 4)).shape
    tinytensor.Size([2, 3])
    """

    _shown = "in_features={in_features}, out_features={out_features}, bias={bias}"

    def __init__(
        self, in_features: int, out_features: int, bias: bool = True, device: Device = None, dtype: DType = None
    ) -> None:
        self._configure(locals())
        self._add_parameters((out_features, in_features), out_features if bias else None, device, dtype)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)


class NonDynamicallyQuantizableLinear(Linear):
    """A `Linear`, by the name that it has in a `MultiheadAttention`."""


class Bilinear(Weighted):
    """`functional.bilinear` as a layer."""

    _shown = "in1_features={in1_features}, in2_features={in2_features}, out_features={out_features}, bias={bias}"

    def __init__(
        self, in1_features: int, in2_features: int, out_features: int, bias: bool = True, device: Device = None,
        dtype: DType = None,
    ) -> None:
        self._configure(locals())
        self._add_parameters((out_features, in1_features, in2_features), out_features if bias else None, device, dtype)

    def _fan_in(self) -> int:
        return self.weight.shape[1]

    def forward(self, input1: Tensor, input2: Tensor) -> Tensor:
        return F.bilinear(input1, input2, self.weight, self.bias)


class _Table(Layer):
    padding_idx: int | None

    def _add_weight(self, given: Tensor | None, frozen: bool, device: Device, dtype: DType) -> None:
        shape = self.num_embeddings, self.embedding_dim
        if self.padding_idx is not None:
            if not -shape[0] <= self.padding_idx < shape[0]:
                raise AssertionError(f"padding_idx {self.padding_idx} is out of range for {shape[0]} rows")
            self.padding_idx %= shape[0]
        if given is not None and given.shape != shape:
            raise AssertionError(f"expected a weight of shape {shape}; got {tuple(given.shape)}")
        self.weight = Parameter(tt.empty(shape, device=device, dtype=dtype) if given is None else given, not frozen)
        if given is None:
            self.reset_parameters()

    def reset_parameters(self) -> None:
        """Draw the rows anew, standard normal. That of `padding_idx` is zero."""
        init.normal_(self.weight)
        self._fill_padding_idx_with_zero()

    def _fill_padding_idx_with_zero(self) -> None:
        if self.padding_idx is not None:
            self.weight[self.padding_idx] = 0

    @classmethod
    def _holding(cls, embeddings: Tensor, freeze: bool, **settings: Any) -> Self:
        if embeddings.ndim != 2:
            raise AssertionError(f"expected a matrix of embeddings; got {embeddings.ndim} dims")
        return cls(*embeddings.shape, _weight=embeddings, **settings).requires_grad_(not freeze)

    def _describe(self, **defaults: object) -> str:
        changed = [f"{name}={getattr(self, name)!r}" for name in defaults if getattr(self, name) != defaults[name]]
        return ", ".join([str(self.num_embeddings), str(self.embedding_dim), *changed])


class Embedding(_Table):
    """A table of rows, looked up by index.

    >>> tt.nn.Embedding.from_pretrained(tt.eye(2))(tt.tensor([1]))
    tensor([[0., 1.]])
    """

    def __init__(
        self, num_embeddings: int, embedding_dim: int, padding_idx: int | None = None, max_norm: float | None = None,
        norm_type: float = 2.0, scale_grad_by_freq: bool = False, sparse: bool = False, _weight: Tensor | None = None,
        _freeze: bool = False, device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure(locals())
        self._add_weight(_weight, _freeze, device, dtype)

    @classmethod
    def from_pretrained(cls, embeddings: Tensor, freeze: bool = True, padding_idx: int | None = None,
                        **settings: Any) -> Self:
        """One whose weight is a view of `embeddings`."""
        return cls._holding(embeddings, freeze, padding_idx=padding_idx, **settings)

    def forward(self, input: Tensor) -> Tensor:
        return F.embedding(input, self.weight, self.padding_idx, self.max_norm, self.norm_type)

    def extra_repr(self) -> str:
        return self._describe(padding_idx=None, max_norm=None, norm_type=2, scale_grad_by_freq=False, sparse=False)


class EmbeddingBag(_Table):
    """`functional.embedding_bag` as a layer."""

    def __init__(
        self, num_embeddings: int, embedding_dim: int, max_norm: float | None = None, norm_type: float = 2.0,
        scale_grad_by_freq: bool = False, mode: str = "mean", sparse: bool = False, _weight: Tensor | None = None,
        include_last_offset: bool = False, padding_idx: int | None = None, device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure(locals())
        self._add_weight(_weight, False, device, dtype)

    @classmethod
    def from_pretrained(cls, embeddings: Tensor, freeze: bool = True, **settings: Any) -> Self:
        """One whose weight is a view of `embeddings`."""
        return cls._holding(embeddings, freeze, **settings)

    def forward(self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None) -> Tensor:
        return F.embedding_bag(input, self.weight, offsets, self.max_norm, self.norm_type, False, self.mode, False,
                               per_sample_weights, self.include_last_offset, self.padding_idx)

    def extra_repr(self) -> str:
        return self._describe(max_norm=None, norm_type=2, scale_grad_by_freq=False, mode=None, padding_idx=None)


class _ASMoutput(NamedTuple):
    output: Tensor
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(Layer):
    """A softmax in which the classes from each of the `cutoffs` on form a cluster, with a narrower layer of its own."""

    def __init__(
        self, in_features: int, n_classes: int, cutoffs: Sequence[int], div_value: float = 4.0, head_bias: bool = False,
        device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure(locals(), cutoffs=[*cutoffs, n_classes])
        if not cutoffs or any(low >= high for low, high in pairwise([0, *self.cutoffs])):
            raise ValueError(f"cutoffs must rise from above 0 to below {n_classes}; got {cutoffs}")
        self.shortlist_size, self.n_clusters, self.head_size = cutoffs[0], len(cutoffs), cutoffs[0] + len(cutoffs)
        self.head, self.tail = Linear(in_features, self.head_size, head_bias, device, dtype), ModuleList()
        for depth, (low, high) in enumerate(pairwise(self.cutoffs), 1):
            width = int(in_features // div_value**depth)
            sizes = (in_features, width), (width, high - low)
            self.tail.append(Sequential(*(Linear(a, b, False, device, dtype) for a, b in sizes)))

    def log_prob(self, input: Tensor) -> Tensor:
        """The log-probability of every class."""
        shortlist, *clusters = self.head(input).log_softmax(-1).split([self.shortlist_size] + [1] * self.n_clusters, -1)
        tails = [tail(input).log_softmax(-1) + cluster for tail, cluster in zip(self.tail, clusters, strict=True)]
        return tt.cat([shortlist, *tails], -1)

    def predict(self, input: Tensor) -> Tensor:
        """The likeliest class."""
        return self.log_prob(input).argmax(-1)

    def forward(self, input_: Tensor, target_: Tensor) -> _ASMoutput:
        if target_.shape != input_.shape[:-1]:
            raise RuntimeError(f"expected targets of shape {tuple(input_.shape[:-1])}; got {tuple(target_.shape)}")
        output = self.log_prob(input_).gather(-1, target_.unsqueeze(-1)).squeeze(-1)
        return _ASMoutput(output, -output.mean())
