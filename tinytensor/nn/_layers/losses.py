"""Losses and distances."""

# mypy: disable-error-code="override"
# Each loss names its own inputs.

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tinytensor import Tensor
from tinytensor._ops.nn.losses.reducing import read_reduction
from tinytensor.nn import functional as F
from tinytensor.nn._layers.configured import Layer, Stateless


class _Loss(Stateless):
    """It passes its settings as keywords. Its weights are buffers."""

    def __init__(self, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean") -> None:
        self._configure_(locals())

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls._settings_ = [name for name in cls._settings_ or ["reduction"] if name not in ("size_average", "reduce")]

    def _configure_(self, arguments: dict[str, Any], **changes: Any) -> None:
        older = [arguments.pop(name, None) for name in ("size_average", "reduce")]
        weights = {name: arguments.pop(name) for name in ("weight", "pos_weight") if name in arguments}
        super()._configure_(arguments)
        self.reduction: str = arguments["reduction"] if older == [None, None] else read_reduction("", *older)
        for name, tensor in weights.items():
            self.register_buffer(name, tensor)

    def _loss_(self, *inputs: Tensor) -> Any:
        return getattr(F, self._function_)(*inputs, **{name: getattr(self, name) for name in self._settings_})

    def forward(self, input: Tensor, target: Tensor) -> Any:
        return self._loss_(input, target)


class _WeightedLoss(_Loss):
    _settings_ = ["weight", "reduction"]

    def __init__(
        self, weight: Tensor | None = None, size_average: bool | None = None, reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        self._configure_(locals())


class L1Loss(_Loss, function="l1_loss"): ...


class MSELoss(_Loss, function="mse_loss"): ...


class MultiLabelMarginLoss(_Loss, function="multilabel_margin_loss"): ...


class SoftMarginLoss(_Loss, function="soft_margin_loss"): ...


class SmoothL1Loss(_Loss, function="smooth_l1_loss"):
    def __init__(
        self, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean", beta: float = 1.0
    ) -> None:
        self._configure_(locals())


class HuberLoss(_Loss, function="huber_loss"):
    def __init__(self, reduction: str = "mean", delta: float = 1.0) -> None:
        self._configure_(locals())


class CTCLoss(_Loss, function="ctc_loss"):
    def __init__(self, blank: int = 0, reduction: str = "mean", zero_infinity: bool = False) -> None:
        self._configure_(locals())

    def forward(self, log_probs: Tensor, targets: Tensor, input_lengths: Any, target_lengths: Any) -> Any:
        return F.ctc_loss(log_probs, targets, input_lengths, target_lengths, self.blank, self.reduction,
                          self.zero_infinity)


class KLDivLoss(_Loss, function="kl_div"):
    def __init__(
        self, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean",
        log_target: bool = False,
    ) -> None:
        self._configure_(locals())


class PoissonNLLLoss(_Loss, function="poisson_nll_loss"):
    def __init__(
        self, log_input: bool = True, full: bool = False, size_average: bool | None = None, eps: float = 1e-8,
        reduce: bool | None = None, reduction: str = "mean",
    ) -> None:
        self._configure_(locals())

    def forward(self, log_input: Tensor, target: Tensor) -> Any:
        return self._loss_(log_input, target)


class GaussianNLLLoss(_Loss, function="gaussian_nll_loss"):
    def __init__(self, *, full: bool = False, eps: float = 1e-6, reduction: str = "mean") -> None:
        self._configure_(locals())

    def forward(self, input: Tensor, target: Tensor, var: Tensor) -> Any:
        return self._loss_(input, target, var)


class BCEWithLogitsLoss(_Loss, function="binary_cross_entropy_with_logits"):
    def __init__(
        self, weight: Tensor | None = None, size_average: bool | None = None, reduce: bool | None = None,
        reduction: str = "mean", pos_weight: Tensor | None = None,
    ) -> None:
        self._configure_(locals())

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return F.binary_cross_entropy_with_logits(input, target, self.weight, pos_weight=self.pos_weight,
                                                  reduction=self.reduction)


class HingeEmbeddingLoss(_Loss, function="hinge_embedding_loss"):
    def __init__(
        self, margin: float = 1.0, size_average: bool | None = None, reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        self._configure_(locals())


class CosineEmbeddingLoss(_Loss, function="cosine_embedding_loss"):
    def __init__(
        self, margin: float = 0.0, size_average: bool | None = None, reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        self._configure_(locals())

    def forward(self, input1: Tensor, input2: Tensor, target: Tensor) -> Any:
        return self._loss_(input1, input2, target)


class MarginRankingLoss(_Loss, function="margin_ranking_loss"):
    def __init__(
        self, margin: float = 0.0, size_average: bool | None = None, reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        self._configure_(locals())

    def forward(self, input1: Tensor, input2: Tensor, target: Tensor) -> Any:
        return self._loss_(input1, input2, target)


class TripletMarginLoss(_Loss, function="triplet_margin_loss"):
    def __init__(
        self, margin: float = 1.0, p: float = 2.0, eps: float = 1e-6, swap: bool = False,
        size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean",
    ) -> None:
        self._configure_(locals())

    def forward(self, anchor: Tensor, positive: Tensor, negative: Tensor) -> Any:
        return self._loss_(anchor, positive, negative)


class TripletMarginWithDistanceLoss(_Loss, function="triplet_margin_with_distance_loss"):
    def __init__(
        self, *, distance_function: Callable[[Tensor, Tensor], Tensor] | None = None, margin: float = 1.0,
        swap: bool = False, reduction: str = "mean",
    ) -> None:
        self._configure_(locals())
        self.distance_function = PairwiseDistance() if distance_function is None else distance_function

    def forward(self, anchor: Tensor, positive: Tensor, negative: Tensor) -> Any:
        return self._loss_(anchor, positive, negative)


class BCELoss(_WeightedLoss, function="binary_cross_entropy"): ...


class MultiLabelSoftMarginLoss(_WeightedLoss, function="multilabel_soft_margin_loss"): ...


class MultiMarginLoss(_WeightedLoss, function="multi_margin_loss"):
    def __init__(
        self, p: int = 1, margin: float = 1.0, weight: Tensor | None = None, size_average: bool | None = None,
        reduce: bool | None = None, reduction: str = "mean",
    ) -> None:
        self._configure_(locals())


class NLLLoss(_WeightedLoss, function="nll_loss"):
    def __init__(
        self, weight: Tensor | None = None, size_average: bool | None = None, ignore_index: int = -100,
        reduce: bool | None = None, reduction: str = "mean",
    ) -> None:
        self._configure_(locals())


class CrossEntropyLoss(_WeightedLoss, function="cross_entropy"):
    def __init__(
        self, weight: Tensor | None = None, size_average: bool | None = None, ignore_index: int = -100,
        reduce: bool | None = None, reduction: str = "mean", label_smoothing: float = 0.0,
    ) -> None:
        self._configure_(locals())


class CosineSimilarity(Layer):
    """`functional.cosine_similarity` as a layer."""

    def __init__(self, dim: int = 1, eps: float = 1e-8) -> None:
        self._configure_(locals())

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return F.cosine_similarity(x1, x2, self.dim, self.eps)


class PairwiseDistance(Layer):
    """`functional.pairwise_distance` as a layer."""

    def __init__(self, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False) -> None:
        super().__init__()
        self.norm, self.eps, self.keepdim = p, eps, keepdim

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return F.pairwise_distance(x1, x2, self.norm, self.eps, self.keepdim)
