"""What every distribution has."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any, ClassVar, Self, TypeAlias

import tinytensor as tt
from tinytensor import Size, Tensor
from tinytensor._distributions.constraints import Constraint
from tinytensor.nn import functional as F

Shape: TypeAlias = Sequence[int]
Given: TypeAlias = Tensor | float


def broadcast_all(*values: Given) -> list[Tensor]:
    """Numbers take the dtype of the first tensor."""
    dtype = next((value.dtype for value in values if isinstance(value, Tensor)), tt.get_default_dtype())
    tensors = [value if isinstance(value, Tensor) else tt.tensor(value, dtype=dtype) for value in values]
    return [*tt.broadcast_tensors(*tensors)]


def probs_to_logits(probs: Tensor, is_binary: bool = False) -> Tensor:
    eps = tt.finfo(probs.dtype).eps
    return probs.logit(eps) if is_binary else probs.clamp(eps, 1 - eps).log()


def logits_to_probs(logits: Tensor, is_binary: bool = False) -> Tensor:
    return logits.sigmoid() if is_binary else logits.softmax(-1)


def sum_last(values: Tensor, dims: int) -> Tensor:
    return values.sum(tuple(range(-dims, 0))) if dims else values


class Distribution:
    """A batch of distributions. A sample has the shape `sample_shape + batch_shape + event_shape`.

    Each has `sample`, `log_prob` and, where there is a formula, `entropy`, `mean`, `mode` and `variance`.
    Unless `validate_args` is false, a parameter or a value that is out of range raises ValueError.
    """

    has_rsample = False
    arg_constraints: ClassVar[dict[str, Constraint]] = {}
    support: Any = None
    _validate_args = True

    def __init__(self, batch_shape: Shape = (), event_shape: Shape = (), validate_args: bool | None = None) -> None:
        self._batch_shape, self._event_shape = Size(batch_shape), Size(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args
        for name, constraint in self.arg_constraints.items() if self._validate_args else ():
            if name in vars(self) and not constraint.check(vars(self)[name]).all():
                raise ValueError(f"{type(self).__name__}: {name} must be {constraint}; got {vars(self)[name]}")

    def _set(self, validate_args: bool | None, **parameters: Given) -> None:
        """The constructor of a distribution over numbers."""
        tensors = broadcast_all(*parameters.values())
        vars(self).update(zip(parameters, tensors, strict=True))
        Distribution.__init__(self, tensors[0].shape, (), validate_args)

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        """Turn the checks on or off for all."""
        Distribution._validate_args = value

    @property
    def batch_shape(self) -> Size:
        """The shape of the batch."""
        return self._batch_shape

    @property
    def event_shape(self) -> Size:
        """The shape of one draw from one distribution."""
        return self._event_shape

    @property
    def stddev(self) -> Any:
        """The root of the variance."""
        return self.variance.sqrt()  # type: ignore[attr-defined]

    def _extended_shape(self, sample_shape: Shape = ()) -> Size:
        return Size((*sample_shape, *self._batch_shape, *self._event_shape))

    def _validate_sample(self, value: Tensor) -> None:
        if not isinstance(value, Tensor):
            raise ValueError(f"expected a tensor, not {type(value).__name__}")
        whole, events = self._extended_shape(), len(self._event_shape)
        if value.shape[value.ndim - events :] != self._event_shape or any(
            1 != a != b != 1 for a, b in zip(value.shape[::-1], whole[::-1], strict=False)
        ):
            raise ValueError(f"a value of shape {tuple(value.shape)} does not fit {tuple(whole)}")
        if self.support is not None and not self.support.check(value).all():
            raise ValueError(f"a value of {type(self).__name__} must be {self.support}; got {value}")

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        """Random values."""
        return self.rsample(sample_shape)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        """The same as `sample`, for a continuous distribution."""
        raise NotImplementedError(f"{type(self).__name__} has no rsample")

    def log_prob(self, value: Tensor) -> Tensor:
        """The logarithm of the density, or of the probability, at `value`."""
        if self._validate_args:
            self._validate_sample(value)
        return self._log_prob(value)

    def _log_prob(self, value: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no log_prob")

    def entropy(self) -> Tensor:
        """In nats."""
        raise NotImplementedError(f"{type(self).__name__} has no formula for its entropy")

    def perplexity(self) -> Tensor:
        """The exponential of the entropy."""
        return self.entropy().exp()

    def expand(self, batch_shape: Shape) -> Self:
        """The same distributions, broadcast to a larger batch."""
        expanded, rank = copy(self), len(self._batch_shape)
        for name, member in vars(self).items():
            if isinstance(member, Tensor):
                setattr(expanded, name, member.expand((*batch_shape, *member.shape[rank:])))
            elif isinstance(member, Distribution):
                setattr(expanded, name, member.expand((*batch_shape, *member.batch_shape[rank:])))
        expanded._batch_shape = Size(batch_shape)
        return expanded

    def __repr__(self) -> str:
        given = {name: vars(self)[name] for name in self.arg_constraints if name in vars(self)}
        parts = [f"{name}: {value if value.numel() == 1 else value.shape}" for name, value in given.items()]
        return f"{type(self).__name__}({', '.join(parts)})"


class ByChances(Distribution):
    """One that is given either `probs` or `logits`, and works out the other when asked."""

    _is_binary = True

    def _chances(self, probs: Given | None, logits: Given | None) -> dict[str, Any]:
        if (probs is None) == (logits is None):
            raise ValueError(f"{type(self).__name__}: expected either probs or logits")
        return {"logits": logits} if probs is None else {"probs": probs}

    @cached_property
    def probs(self) -> Tensor:
        """The probabilities."""
        return logits_to_probs(self.logits, self._is_binary)

    @cached_property
    def logits(self) -> Tensor:
        """The log-odds, or for several choices the log-probabilities."""
        return probs_to_logits(self.probs, self._is_binary)

    def _log_chances(self, successes: Tensor, failures: Tensor) -> Tensor:
        logits = self.logits.clamp(tt.finfo(self.logits.dtype).min, tt.finfo(self.logits.dtype).max)
        return successes * F.logsigmoid(logits) + failures * F.logsigmoid(-logits)
