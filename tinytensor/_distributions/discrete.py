"""Distributions over counts and choices."""

from __future__ import annotations

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._distributions import constraints
from tinytensor._distributions.base import ByChances, Distribution, Given, Shape
from tinytensor._distributions.continuous import standard_gamma
from tinytensor._ops.random.generator import draw_in_numpy
from tinytensor.nn import functional as F


class _Trials(ByChances):
    arg_constraints = {"total_count": constraints.nonnegative, "probs": constraints.unit_interval,
                       "logits": constraints.real}

    def __init__(
        self, probs: Given | None = None, logits: Given | None = None, validate_args: bool | None = None
    ) -> None:
        self._set(validate_args, **self._chances(probs, logits))


class Bernoulli(_Trials):
    """1 with the given probability, and otherwise 0."""

    support = constraints.boolean

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        return (self.probs > 0.5).to(self.probs.dtype).where(self.probs != 0.5, tt.nan)

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self.probs.expand(self._extended_shape(sample_shape)).bernoulli()

    def _log_prob(self, value: Tensor) -> Tensor:
        return self._log_chances(value, 1 - value.to(self.logits.dtype))

    def entropy(self) -> Tensor:
        return -self._log_chances(self.probs, 1 - self.probs)


class Geometric(_Trials):
    """The number of failures before the first success."""

    support = constraints.nonnegative_integer

    @property
    def mean(self) -> Tensor:
        return 1 / self.probs - 1

    @property
    def mode(self) -> Tensor:
        return tt.zeros_like(self.probs)

    @property
    def variance(self) -> Tensor:
        return self.mean / self.probs

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        waits = self.probs.new_empty(self._extended_shape(sample_shape)).exponential_()
        return (waits / -(-self.probs).log1p()).floor()

    def _log_prob(self, value: Tensor) -> Tensor:
        return tt.special.xlog1py(value, -self.probs) + self.probs.log()

    def entropy(self) -> Tensor:
        return -self._log_chances(self.probs, 1 - self.probs) / self.probs


class Binomial(_Trials):
    """The number of successes in `total_count` trials."""

    total_count: Tensor

    def __init__(
        self, total_count: Given = 1, probs: Given | None = None, logits: Given | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._set(validate_args, **self._chances(probs, logits), total_count=total_count)
        self.total_count = self.total_count.to(self.probs.dtype)

    @property
    def support(self) -> constraints.Constraint:
        return constraints.integer_interval(0, self.total_count)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def mode(self) -> Tensor:
        return ((self.total_count + 1) * self.probs).floor().minimum(self.total_count)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        arguments = self.total_count.long().numpy(), self.probs.double().numpy()
        return draw_in_numpy(None, "binomial", *arguments, self._extended_shape(sample_shape)).to(self.probs.dtype)

    def _log_prob(self, value: Tensor) -> Tensor:
        failures = self.total_count - value
        ways = (self.total_count + 1).lgamma() - (value + 1).lgamma() - (failures + 1).lgamma()
        return ways + self._log_chances(value, failures)

    def entropy(self) -> Tensor:
        counts = tt.arange(int(self.total_count.max()) + 1).view(-1, *[1] * len(self.batch_shape))
        return tt.special.entr(self._log_prob(counts.to(self.probs.dtype)).exp()).sum(0)


class NegativeBinomial(_Trials):
    """The number of successes before `total_count` failures."""

    support = constraints.nonnegative_integer
    total_count: Tensor

    def __init__(
        self, total_count: Given, probs: Given | None = None, logits: Given | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._set(validate_args, **self._chances(probs, logits), total_count=total_count)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.logits.exp()

    @property
    def mode(self) -> Tensor:
        return ((self.total_count - 1) * self.logits.exp()).floor().clamp_min(0)

    @property
    def variance(self) -> Tensor:
        return self.mean / (-self.logits).sigmoid()

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        rates = standard_gamma(self.total_count.expand(self._extended_shape(sample_shape))) * self.logits.exp()
        return tt.poisson(rates).to(self.logits.dtype)

    def _log_prob(self, value: Tensor) -> Tensor:
        ways = (self.total_count + value).lgamma() - (value + 1).lgamma() - self.total_count.lgamma()
        return ways.where(self.total_count + value != 0, 0) + self._log_chances(value, self.total_count)


class Poisson(Distribution):
    """The number of events that come at this `rate`."""

    arg_constraints = {"rate": constraints.nonnegative}
    support = constraints.nonnegative_integer
    rate: Tensor

    def __init__(self, rate: Given, validate_args: bool | None = None) -> None:
        self._set(validate_args, rate=rate)

    @property
    def mean(self) -> Tensor:
        return self.rate

    @property
    def mode(self) -> Tensor:
        return self.rate.floor()

    @property
    def variance(self) -> Tensor:
        return self.rate

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return tt.poisson(self.rate.expand(self._extended_shape(sample_shape)))

    def _log_prob(self, value: Tensor) -> Tensor:
        return value.xlogy(self.rate) - self.rate - (value + 1).lgamma()


class _Choices(ByChances):
    """The choices lie along the last dim. Their chances need not be normalised."""

    arg_constraints = {"probs": constraints.simplex, "logits": constraints.real_vector}
    _is_binary, _draws_vectors = False, True

    def __init__(
        self, probs: Tensor | None = None, logits: Tensor | None = None, validate_args: bool | None = None
    ) -> None:
        ((name, chances),) = self._chances(probs, logits).items()
        if chances.ndim == 0:
            raise ValueError(f"{type(self).__name__}: {name} must have at least one dim")
        setattr(self, name, chances.log_softmax(-1) if probs is None else chances / chances.sum(-1, True))
        self._num_events = chances.shape[-1]
        super().__init__(chances.shape[:-1], chances.shape[-1:] if self._draws_vectors else (), validate_args)

    def _choose(self, sample_shape: Shape) -> Tensor:
        drawn = self.probs.reshape(-1, self._num_events).multinomial(tt.Size(sample_shape).numel(), True)
        return drawn.T.reshape((*sample_shape, *self.batch_shape))

    def _expected_log(self, weights: Tensor) -> Tensor:
        return (self.logits.clamp_min(tt.finfo(self.logits.dtype).min) * weights).sum(-1)


class Categorical(_Choices):
    """The index of one choice.

    >>> choice = tt.distributions.Categorical(tt.tensor([0., 3., 0.]))
    >>> choice.sample((2,)), choice.mode
    (tensor([1, 1]), tensor(1))
    """

    _draws_vectors = False

    @property
    def support(self) -> constraints.Constraint:
        return constraints.integer_interval(0, self._num_events - 1)

    @property
    def mode(self) -> Tensor:
        return self.probs.argmax(-1)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self._choose(sample_shape)

    def _log_prob(self, value: Tensor) -> Tensor:
        chosen, logits = tt.broadcast_tensors(value.long().unsqueeze(-1), self.logits)
        return logits.gather(-1, chosen[..., :1]).squeeze(-1)

    def entropy(self) -> Tensor:
        return -self._expected_log(self.probs)


class OneHotCategorical(_Choices):
    """One choice, as a one among zeros."""

    support = constraints.one_hot

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        return F.one_hot(self.probs.argmax(-1), self._num_events).to(self.probs.dtype)

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return F.one_hot(self._choose(sample_shape), self._num_events).to(self.probs.dtype)

    def _log_prob(self, value: Tensor) -> Tensor:
        return self._expected_log(value)

    def entropy(self) -> Tensor:
        return -self._expected_log(self.probs)


class Multinomial(_Choices):
    """How often each choice comes in `total_count` draws."""

    support = constraints.independent(constraints.nonnegative_integer, 1)

    def __init__(
        self, total_count: int = 1, probs: Tensor | None = None, logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self.total_count = total_count
        super().__init__(probs, logits, validate_args)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        chosen = self._choose((self.total_count, *sample_shape)).movedim(0, -1)
        counts = self.probs.new_zeros(self._extended_shape(sample_shape))
        return counts.scatter_add_(-1, chosen, counts.new_ones(chosen.shape))

    def _log_prob(self, value: Tensor) -> Tensor:
        return (value.sum(-1) + 1).lgamma() - (value + 1).lgamma().sum(-1) + self._expected_log(value)
