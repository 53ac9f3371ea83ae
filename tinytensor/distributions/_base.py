"""What every distribution has."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any, Self, TypeAlias

import tinytensor as tt
from tinytensor import Size, Tensor
from tinytensor.nn import functional as F

Shape: TypeAlias = Sequence[int]
Given: TypeAlias = Tensor | float

lazy_property = cached_property

# Besides its parameters, these members of a distribution begin with the dims of its batch.
_BATCHED = "base_dist", "mixture_distribution", "component_distribution"


def broadcast_all(*values: Given) -> list[Tensor]:
    """Numbers take the dtype of the first tensor."""
    dtype = next((value.dtype for value in values if isinstance(value, Tensor)), tt.get_default_dtype())
    tensors = [value if isinstance(value, Tensor) else tt.tensor(value, dtype=dtype) for value in values]
    return [*tt.broadcast_tensors(*tensors)]


def in_float64(*tensors: Tensor) -> tuple[list[Tensor], tt.dtype]:
    """For a formula whose terms cancel or overflow: its operands, and the dtype that they would have given."""
    floats = [tensor for tensor in tensors if tensor.is_floating_point()]
    deciding = [tensor for tensor in floats if tensor.ndim] or floats
    dtype = reduce(tt.promote_types, [tensor.dtype for tensor in deciding] or [tt.get_default_dtype()])
    return [tensor.double() for tensor in tensors], dtype


def weighted(logs: Tensor, weights: Tensor) -> Tensor:
    """Their product, in which a weight of zero outweighs an infinity."""
    return (logs * weights).where(weights != 0, 0)


def log_chances(logits: Tensor, successes: Tensor, failures: Tensor) -> Tensor:
    return weighted(F.logsigmoid(logits), successes) + weighted(F.logsigmoid(-logits), failures)


def clamp_probs(probs: Tensor) -> Tensor:
    eps = tt.finfo(probs.dtype).eps
    return probs.clamp(eps, 1 - eps)


def probs_to_logits(probs: Tensor, is_binary: bool = False) -> Tensor:
    return clamp_probs(probs).logit() if is_binary else clamp_probs(probs).log()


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
    arg_constraints: Any = {}
    support: Any = None
    _validate_args = True

    def __init__(self, batch_shape: Shape = (), event_shape: Shape = (), validate_args: bool | None = None) -> None:
        self._batch_shape, self._event_shape = Size(batch_shape), Size(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args
        if self._validate_args:
            self._validate_parameters()
        super().__init__()

    def _validate_parameters(self) -> None:
        for name, constraint in self.arg_constraints.items():
            if name not in vars(self) and not isinstance(getattr(type(self), name, None), property | Tensor):
                continue  # it is yet to be worked out from another
            if not constraint.check(value := getattr(self, name)).all():
                raise ValueError(f"{type(self).__name__}: {name} must be {constraint}; got {value}")

    def _set(self, validate_args: bool | None, **parameters: Given) -> None:
        """The constructor of a distribution over numbers."""
        values = [*parameters.values()]
        if any(isinstance(value, Tensor) and not value.is_floating_point() for value in values):
            # Beside a tensor of integers, a float must not become one.
            values = [tt.tensor(value) if isinstance(value, float) else value for value in values]
        tensors = broadcast_all(*values)
        vars(self).update(zip(parameters, tensors, strict=True))
        Distribution.__init__(self, tensors[0].shape, (), validate_args)

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        """Turn the checks on or off for all."""
        if value not in (True, False):
            raise ValueError(f"expected True or False; got {value!r}")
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
    def mean(self) -> Tensor:
        """The expected value."""
        raise NotImplementedError(f"{type(self).__name__} has no formula for its mean")

    @property
    def mode(self) -> Tensor:
        """The likeliest value."""
        raise NotImplementedError(f"{type(self).__name__} has no formula for its mode")

    @property
    def variance(self) -> Tensor:
        """The expected square of the distance from the mean."""
        raise NotImplementedError(f"{type(self).__name__} has no formula for its variance")

    @property
    def stddev(self) -> Tensor:
        """The root of the variance."""
        return self.variance.sqrt()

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

    def cdf(self, value: Tensor) -> Tensor:
        """The probability of drawing at most `value`."""
        if self._validate_args:
            self._validate_sample(value)
        return self._cdf(value)

    def _cdf(self, value: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no cdf")

    def icdf(self, value: Tensor) -> Tensor:
        """The inverse of `cdf`."""
        raise NotImplementedError(f"{type(self).__name__} has no icdf")

    def entropy(self) -> Tensor:
        """In nats."""
        raise NotImplementedError(f"{type(self).__name__} has no formula for its entropy")

    def perplexity(self) -> Tensor:
        """The exponential of the entropy."""
        return self.entropy().exp()

    def _get_checked_instance(self, cls: type, _instance: Any = None) -> Any:
        """With this, a subclass's own `expand` begins."""
        return self.__new__(type(self)) if _instance is None else _instance

    def expand(self, batch_shape: Shape, _instance: Any = None) -> Self:
        """The same distributions, broadcast to a larger batch. A subclass may pass one that it has begun to fill."""
        expanded: Self = self._get_checked_instance(type(self), _instance)
        for name, member in vars(self).items():
            if isinstance(member, Tensor | Distribution):
                if name in self.arg_constraints or name in _BATCHED:
                    member = self._expanded(member, batch_shape)
                elif _instance is None:
                    raise NotImplementedError(f"{type(self).__name__} needs an expand of its own, for its {name}")
            vars(expanded).setdefault(name, member)
        expanded._batch_shape = Size(batch_shape)
        return expanded

    def _expanded(self, member: Any, batch_shape: Shape) -> Any:
        shape = member.shape if isinstance(member, Tensor) else member.batch_shape
        return member.expand((*batch_shape, *shape[len(self._batch_shape) :]))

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

    @property
    def _param(self) -> Tensor:
        return self.probs if "probs" in vars(self) else self.logits

    @property
    def param_shape(self) -> Size:
        """The shape of `probs` and `logits`."""
        return self._param.shape
