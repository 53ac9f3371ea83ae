"""Distributions over counts and choices."""

from __future__ import annotations

from math import lgamma

import tinytensor as tt
import tinytensor.distributions._constraints as constraints
from tinytensor import Tensor
from tinytensor._ops.random.distributions import binomial, standard_gamma
from tinytensor.distributions._base import ByChances, Distribution, Given, Shape, in_float64, log_chances, weighted
from tinytensor.distributions._sampling import follows_pytorch
from tinytensor.nn import functional as F


class _Trials(ByChances):
    arg_constraints = {"probs": constraints.unit_interval, "logits": constraints.real}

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
        return log_chances(self.logits, value, 1 - value.to(self.logits.dtype))

    def entropy(self) -> Tensor:
        return -log_chances(self.logits, self.probs, 1 - self.probs)


class Geometric(_Trials):
    """The number of failures before the first success."""

    support = constraints.nonnegative_integer

    def _validate_parameters(self) -> None:
        super()._validate_parameters()
        if "probs" in vars(self) and not self.probs.all():
            raise ValueError(f"Geometric: probs must be above 0; got {self.probs}")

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
        room = self.probs.new_empty(self._extended_shape(sample_shape))
        waits = -room.uniform_(tt.finfo(room.dtype).tiny, 1).log() if follows_pytorch() else room.exponential_()
        return (waits / -(-self.probs).log1p()).floor()

    def _log_prob(self, value: Tensor) -> Tensor:
        return tt.special.xlog1py(value, -self.probs) + self.probs.log()

    def entropy(self) -> Tensor:
        return -log_chances(self.logits, self.probs, 1 - self.probs) / self.probs


class Binomial(_Trials):
    """The number of successes in `total_count` trials."""

    arg_constraints = {"total_count": constraints.nonnegative_integer, **_Trials.arg_constraints}
    total_count: Tensor

    def __init__(
        self, total_count: Given = 1, probs: Given | None = None, logits: Given | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._set(validate_args, **self._chances(probs, logits), total_count=total_count)
        self.total_count = self.total_count.to(self._param.dtype)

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
        shape = self._extended_shape(sample_shape)
        return binomial(self.total_count.expand(shape), self.probs.expand(shape))

    def _log_prob(self, value: Tensor) -> Tensor:
        (trials, logits, value), dtype = in_float64(self.total_count, self.logits, value)
        ways = (trials + 1).lgamma() - (value + 1).lgamma() - (trials - value + 1).lgamma()
        return (ways + log_chances(logits, value, trials - value)).to(dtype)

    def _each_count(self) -> tuple[Tensor, Tensor]:
        """Every possible count along a new first dim, and its probability, in float64."""
        counts = tt.arange(int(self.total_count.max()) + 1, dtype=tt.float64).view(-1, *[1] * len(self.batch_shape))
        return counts, self._log_prob(counts).exp().where(counts <= self.total_count, 0)

    def entropy(self) -> Tensor:
        return tt.special.entr(self._each_count()[1]).sum(0).to(self._param.dtype)


class NegativeBinomial(_Trials):
    """The number of successes before `total_count` failures."""

    arg_constraints = {"total_count": constraints.nonnegative, "probs": constraints.half_open_interval(0.0, 1.0),
                       "logits": constraints.real}
    support = constraints.nonnegative_integer
    total_count: Tensor

    def __init__(
        self, total_count: Given, probs: Given | None = None, logits: Given | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._set(validate_args, **self._chances(probs, logits), total_count=total_count)
        self.total_count = self.total_count.to(self._param.dtype)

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
        (failures, logits, value), dtype = in_float64(self.total_count, self.logits, value)
        ways = (failures + value).lgamma() - (value + 1).lgamma() - failures.lgamma()
        return (ways.where(failures + value != 0, 0) + log_chances(logits, value, failures)).to(dtype)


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
        (rate, value), dtype = in_float64(self.rate, value)
        return (value.xlogy(rate) - rate - (value + 1).lgamma()).to(dtype)


def _normalised(weights: Tensor) -> Tensor:
    totals = weights.sum(-1, True)
    if not totals.isinf().any():
        return weights / totals
    scaled = weights.double() / weights.amax(-1, True)
    return (scaled / scaled.sum(-1, True)).to(weights.dtype)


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
        setattr(self, name, chances.log_softmax(-1) if probs is None else _normalised(chances))
        self._num_events = chances.shape[-1]
        super().__init__(chances.shape[:-1], chances.shape[-1:] if self._draws_vectors else (), validate_args)

    def _choose(self, sample_shape: Shape) -> Tensor:
        drawn = self.probs.reshape(-1, self._num_events).multinomial(tt.Size(sample_shape).numel(), True)
        return drawn.T.reshape((*sample_shape, *self.batch_shape))

    def _log_prob_of_choice(self, choice: Tensor) -> Tensor:
        chosen, logits = tt.broadcast_tensors(choice.long().unsqueeze(-1), self.logits)
        return logits.gather(-1, chosen[..., :1]).squeeze(-1)

    def entropy(self) -> Tensor:
        return -weighted(self.logits, self.probs).sum(-1)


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
    def mean(self) -> Tensor:
        """NaN, as the choices are no numbers."""
        return self.probs.new_full(self.batch_shape, tt.nan)

    @property
    def mode(self) -> Tensor:
        return self.probs.argmax(-1)

    @property
    def variance(self) -> Tensor:
        return self.mean

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self._choose(sample_shape)

    def _log_prob(self, value: Tensor) -> Tensor:
        return self._log_prob_of_choice(value)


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
        return self._log_prob_of_choice(value.max(-1).indices)


class Multinomial(_Choices):
    """How often each choice comes in `total_count` draws."""

    def __init__(
        self, total_count: int = 1, probs: Tensor | None = None, logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError(f"Multinomial: total_count must be one int; got {total_count!r}")
        if total_count < 0:
            raise ValueError(f"Multinomial: total_count cannot be negative; got {total_count}")
        self.total_count = total_count
        super().__init__(probs, logits, validate_args)

    @property
    def support(self) -> constraints.Constraint:
        return constraints.multinomial(self.total_count)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        chosen = self._choose((self.total_count, *sample_shape)).movedim(0, -1)
        counts = chosen.new_zeros(self._extended_shape(sample_shape))
        return counts.scatter_add_(-1, chosen, tt.ones_like(chosen)).to(self.probs.dtype)

    def _log_prob(self, value: Tensor) -> Tensor:
        (logits, value), dtype = in_float64(self.logits, value)
        return ((value.sum(-1) + 1).lgamma() + (weighted(logits, value) - (value + 1).lgamma()).sum(-1)).to(dtype)

    def entropy(self) -> Tensor:
        probs = self.probs.double()
        probs = probs / probs.sum(-1, True)
        counts, chances = Binomial(self.total_count, probs, validate_args=False)._each_count()
        expected_ways = lgamma(self.total_count + 1) - (chances * (counts + 1).lgamma()).sum((0, -1))
        return (self.total_count * tt.special.entr(probs).sum(-1) - expected_ways).to(self.probs.dtype)
