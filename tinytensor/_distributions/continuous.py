"""Distributions over real numbers."""

from __future__ import annotations

from math import log, pi, sqrt

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._distributions.base import Distribution, Given, Shape
from tinytensor._distributions.constraints import Constraint, interval, nonnegative, positive, real, unit_interval
from tinytensor._ops.random.generator import draw_in_numpy

_EULER = 0.5772156649015329
_LOG_ROOT_TWO_PI = log(2 * pi) / 2


def standard_gamma(concentration: Tensor) -> Tensor:
    """In float64, and never zero."""
    drawn = draw_in_numpy(None, "standard_gamma", concentration.double().numpy(), tuple(concentration.shape))
    return drawn.clamp_min_(tt.finfo(tt.float64).tiny)


def within_open_unit(shares: Tensor, dtype: tt.dtype) -> Tensor:
    return shares.to(dtype).clamp_(tt.finfo(dtype).tiny, 1 - tt.finfo(dtype).eps / 2)


def _log_beta(a: Tensor, b: Tensor) -> Tensor:
    return a.lgamma() + b.lgamma() - (a + b).lgamma()


class _Continuous(Distribution):
    """Unless it has a better way, it draws by the inverse of its distribution function."""

    has_rsample = True

    def icdf(self, value: Tensor) -> Tensor:
        """The inverse of `cdf`."""
        raise NotImplementedError(f"{type(self).__name__} has no icdf")

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        dtype = getattr(self, next(iter(self.arg_constraints))).dtype
        return self.icdf(within_open_unit(tt.rand(self._extended_shape(sample_shape), dtype=dtype), dtype))


class _Shifted(_Continuous):
    """`loc + scale * x`, where x has a fixed distribution that peaks at zero."""

    arg_constraints = {"loc": real, "scale": positive}
    support = real
    loc: Tensor
    scale: Tensor

    def __init__(self, loc: Given, scale: Given, validate_args: bool | None = None) -> None:
        self._set(validate_args, loc=loc, scale=scale)

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    def _standardised(self, value: Tensor) -> Tensor:
        return (value - self.loc) / self.scale


class Normal(_Shifted):
    """The normal distribution.

    >>> tt.distributions.Normal(0.0, 1.0).log_prob(tt.tensor(0.))
    tensor(-0.9189)
    """

    @property
    def variance(self) -> Tensor:
        return self.scale.square()

    @property
    def stddev(self) -> Tensor:
        return self.scale

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return tt.randn(self._extended_shape(sample_shape), dtype=self.loc.dtype).mul_(self.scale).add_(self.loc)

    def _log_prob(self, value: Tensor) -> Tensor:
        return self._standardised(value).square() / -2 - self.scale.log() - _LOG_ROOT_TWO_PI

    def entropy(self) -> Tensor:
        return self.scale.log() + (0.5 + _LOG_ROOT_TWO_PI)

    def cdf(self, value: Tensor) -> Tensor:
        return tt.special.ndtr(self._standardised(value))

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * (2 * value - 1).erfinv() * sqrt(2)


class Laplace(_Shifted):
    """Exponential on both sides of `loc`."""

    @property
    def variance(self) -> Tensor:
        return 2 * self.scale.square()

    def _log_prob(self, value: Tensor) -> Tensor:
        return -self._standardised(value).abs() - (2 * self.scale).log()

    def entropy(self) -> Tensor:
        return 1 + (2 * self.scale).log()

    def cdf(self, value: Tensor) -> Tensor:
        return 0.5 - 0.5 * (value - self.loc).sign() * (-self._standardised(value).abs()).expm1()

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc - self.scale * (value - 0.5).sign() * (2 * value.minimum(1 - value)).log()


class Cauchy(_Shifted):
    """The Cauchy distribution, which has no mean."""

    @property
    def mean(self) -> Tensor:
        return tt.full_like(self.loc, tt.nan)

    @property
    def variance(self) -> Tensor:
        return tt.full_like(self.loc, tt.inf)

    def _log_prob(self, value: Tensor) -> Tensor:
        return -self._standardised(value).square().log1p() - (pi * self.scale).log()

    def entropy(self) -> Tensor:
        return (4 * pi * self.scale).log()

    def cdf(self, value: Tensor) -> Tensor:
        return self._standardised(value).atan() / pi + 0.5

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * (pi * (value - 0.5)).tan()


class Gumbel(_Shifted):
    """The limit of the largest of many draws."""

    @property
    def mean(self) -> Tensor:
        return self.loc + self.scale * _EULER

    @property
    def variance(self) -> Tensor:
        return (pi * self.scale).square() / 6

    def _log_prob(self, value: Tensor) -> Tensor:
        below = -self._standardised(value)
        return below - below.exp() - self.scale.log()

    def entropy(self) -> Tensor:
        return self.scale.log() + (1 + _EULER)

    def cdf(self, value: Tensor) -> Tensor:
        return (-(-self._standardised(value)).exp()).exp()

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc - self.scale * (-value.log()).log()


class LogNormal(_Shifted):
    """The exponential of a `Normal(loc, scale)`."""

    support = positive

    @property
    def mean(self) -> Tensor:
        return (self.loc + self.scale.square() / 2).exp()

    @property
    def mode(self) -> Tensor:
        return (self.loc - self.scale.square()).exp()

    @property
    def variance(self) -> Tensor:
        return self.scale.square().expm1() * self.mean.square()

    def _of_log(self) -> Normal:
        return Normal(self.loc, self.scale, validate_args=False)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self._of_log().rsample(sample_shape).exp_()

    def _log_prob(self, value: Tensor) -> Tensor:
        return self._of_log().log_prob(value.log()) - value.log()

    def entropy(self) -> Tensor:
        return self._of_log().entropy() + self.loc

    def cdf(self, value: Tensor) -> Tensor:
        return self._of_log().cdf(value.log())

    def icdf(self, value: Tensor) -> Tensor:
        return self._of_log().icdf(value).exp()


class StudentT(_Continuous):
    """Student's t distribution with `df` degrees of freedom."""

    arg_constraints = {"df": positive, "loc": real, "scale": positive}
    support = real
    df: Tensor
    loc: Tensor
    scale: Tensor

    def __init__(self, df: Given, loc: Given = 0.0, scale: Given = 1.0, validate_args: bool | None = None) -> None:
        self._set(validate_args, df=df, loc=loc, scale=scale)

    @property
    def mean(self) -> Tensor:
        return self.loc.where(self.df > 1, tt.nan)

    @property
    def mode(self) -> Tensor:
        return self.loc

    @property
    def variance(self) -> Tensor:
        return (self.scale.square() * self.df / (self.df - 2)).where(self.df > 2, tt.inf).where(self.df > 1, tt.nan)

    def _log_normaliser(self) -> Tensor:
        return self.scale.log() + self.df.log() / 2 + _log_beta(self.df / 2, self.df.new_tensor(0.5))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        df = self.df.expand(self._extended_shape(sample_shape))
        return self.loc + self.scale * (tt.randn(df.shape) * (2 * standard_gamma(df / 2) / df).rsqrt()).to(df.dtype)

    def _log_prob(self, value: Tensor) -> Tensor:
        squares = ((value - self.loc) / self.scale).square()
        return (self.df + 1) / -2 * (squares / self.df).log1p() - self._log_normaliser()

    def entropy(self) -> Tensor:
        return (self.df + 1) / 2 * (((self.df + 1) / 2).digamma() - (self.df / 2).digamma()) + self._log_normaliser()


class Uniform(_Continuous):
    """Uniform from `low` up to `high`."""

    arg_constraints = {"low": real, "high": real}
    low: Tensor
    high: Tensor

    def __init__(self, low: Given, high: Given, validate_args: bool | None = None) -> None:
        self._set(validate_args, low=low, high=high)
        if self._validate_args and not (self.low < self.high).all():
            raise ValueError(f"Uniform: low must be below high; got {self.low} and {self.high}")

    @property
    def support(self) -> Constraint:
        return interval(self.low, self.high)

    @property
    def mean(self) -> Tensor:
        return (self.low + self.high) / 2

    @property
    def mode(self) -> Tensor:
        return tt.full_like(self.low, tt.nan)

    @property
    def variance(self) -> Tensor:
        return (self.high - self.low).square() / 12

    def _log_prob(self, value: Tensor) -> Tensor:
        return (-self.entropy()).where((self.low <= value) & (value < self.high), -tt.inf)

    def entropy(self) -> Tensor:
        return (self.high - self.low).log()

    def cdf(self, value: Tensor) -> Tensor:
        return ((value - self.low) / (self.high - self.low)).clamp(0, 1)

    def icdf(self, value: Tensor) -> Tensor:
        return self.low + value * (self.high - self.low)


class Exponential(_Continuous):
    """The wait for an event that comes at this `rate`."""

    arg_constraints = {"rate": positive}
    support = nonnegative
    rate: Tensor

    def __init__(self, rate: Given, validate_args: bool | None = None) -> None:
        self._set(validate_args, rate=rate)

    @property
    def mean(self) -> Tensor:
        return self.rate.reciprocal()

    @property
    def mode(self) -> Tensor:
        return tt.zeros_like(self.rate)

    @property
    def variance(self) -> Tensor:
        return self.rate.pow(-2)

    def _log_prob(self, value: Tensor) -> Tensor:
        return self.rate.log() - self.rate * value

    def entropy(self) -> Tensor:
        return 1 - self.rate.log()

    def cdf(self, value: Tensor) -> Tensor:
        return -(-self.rate * value).expm1()

    def icdf(self, value: Tensor) -> Tensor:
        return -(-value).log1p() / self.rate


class Gamma(_Continuous):
    """The gamma distribution."""

    arg_constraints = {"concentration": positive, "rate": positive}
    support = nonnegative
    concentration: Tensor
    rate: Tensor

    def __init__(self, concentration: Given, rate: Given, validate_args: bool | None = None) -> None:
        self._set(validate_args, concentration=concentration, rate=rate)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.rate

    @property
    def mode(self) -> Tensor:
        return ((self.concentration - 1) / self.rate).clamp_min(0)

    @property
    def variance(self) -> Tensor:
        return self.concentration / self.rate.square()

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        drawn = standard_gamma(self.concentration.expand(self._extended_shape(sample_shape))) / self.rate
        return drawn.to(self.rate.dtype).clamp_min_(tt.finfo(self.rate.dtype).tiny)

    def _log_prob(self, value: Tensor) -> Tensor:
        shape = self.concentration
        return shape.xlogy(self.rate) + (shape - 1).xlogy(value) - self.rate * value - shape.lgamma()

    def entropy(self) -> Tensor:
        shape = self.concentration
        return shape - self.rate.log() + shape.lgamma() + (1 - shape) * shape.digamma()

    def cdf(self, value: Tensor) -> Tensor:
        return self.concentration.igamma(self.rate * value)


class Chi2(Gamma):
    """The sum of the squares of `df` standard normal numbers."""

    def __init__(self, df: Given, validate_args: bool | None = None) -> None:
        super().__init__(0.5 * df, 0.5, validate_args)

    @property
    def df(self) -> Tensor:
        return 2 * self.concentration


class Beta(_Continuous):
    """A probability, after `concentration1` successes and `concentration0` failures."""

    arg_constraints = {"concentration1": positive, "concentration0": positive}
    support = unit_interval
    concentration1: Tensor
    concentration0: Tensor

    def __init__(self, concentration1: Given, concentration0: Given, validate_args: bool | None = None) -> None:
        self._set(validate_args, concentration1=concentration1, concentration0=concentration0)

    @property
    def mean(self) -> Tensor:
        return self.concentration1 / (self.concentration1 + self.concentration0)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.mean) / (self.concentration1 + self.concentration0 + 1)

    @property
    def mode(self) -> Tensor:
        a, b = (self.concentration1 - 1).clamp_min(0), (self.concentration0 - 1).clamp_min(0)
        return (a / (a + b)).where((self.concentration1 >= 1) | (self.concentration0 >= 1), 1)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        a, b = standard_gamma(self.concentration1.expand(shape)), standard_gamma(self.concentration0.expand(shape))
        return within_open_unit(a / (a + b), self.concentration1.dtype)

    def _log_prob(self, value: Tensor) -> Tensor:
        a, b = self.concentration1, self.concentration0
        return (a - 1).xlogy(value) + tt.special.xlog1py(b - 1, -value) - _log_beta(a, b)

    def entropy(self) -> Tensor:
        a, b = self.concentration1, self.concentration0
        return _log_beta(a, b) - (a - 1) * a.digamma() - (b - 1) * b.digamma() + (a + b - 2) * (a + b).digamma()
