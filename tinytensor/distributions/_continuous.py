"""Distributions over real numbers."""

from __future__ import annotations

from math import log, pi, sqrt

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._ops.random.distributions import standard_gamma
from tinytensor.distributions._base import Distribution, Given, Shape, in_float64
from tinytensor.distributions._constraints import (
    Constraint,
    greater_than,
    interval,
    less_than,
    nonnegative,
    positive,
    real,
    unit_interval,
)
from tinytensor.distributions._sampling import follows_pytorch, gamma_shares, within_open_unit

_EULER = 0.5772156649015329
_LOG_ROOT_TWO_PI = log(2 * pi) / 2


def _log_beta(a: Tensor, b: Tensor) -> Tensor:
    return a.lgamma() + b.lgamma() - (a + b).lgamma()


class _Continuous(Distribution):
    has_rsample = True

    def _by_icdf(self, sample_shape: Shape, dtype: tt.dtype) -> Tensor:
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

    def _room(self, sample_shape: Shape) -> Tensor:
        return self.loc.new_empty(self._extended_shape(sample_shape))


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

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return tt.randn(self._extended_shape(sample_shape), dtype=self.loc.dtype).mul_(self.scale).add_(self.loc)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return tt.randn(self._extended_shape(sample_shape), dtype=self.loc.dtype) * self.scale + self.loc

    def _log_prob(self, value: Tensor) -> Tensor:
        return self._standardised(value).square() / -2 - self.scale.log() - _LOG_ROOT_TWO_PI

    def entropy(self) -> Tensor:
        return self.scale.log() + (0.5 + _LOG_ROOT_TWO_PI)

    def _cdf(self, value: Tensor) -> Tensor:
        return tt.special.ndtr(self._standardised(value))

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * (2 * value - 1).erfinv() * sqrt(2)


class Laplace(_Shifted):
    """Exponential on both sides of `loc`."""

    @property
    def variance(self) -> Tensor:
        return 2 * self.scale.square()

    @property
    def stddev(self) -> Tensor:
        return sqrt(2) * self.scale

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        if not follows_pytorch():
            return self._by_icdf(sample_shape, self.loc.dtype)
        drawn = self._room(sample_shape).uniform_(tt.finfo(self.loc.dtype).eps - 1, 1)
        return self.loc - self.scale * drawn.sign() * (-drawn.abs()).log1p()

    def _log_prob(self, value: Tensor) -> Tensor:
        return -self._standardised(value).abs() - (2 * self.scale).log()

    def entropy(self) -> Tensor:
        return 1 + (2 * self.scale).log()

    def _cdf(self, value: Tensor) -> Tensor:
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

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        if not follows_pytorch():
            return self._by_icdf(sample_shape, self.loc.dtype)
        return self.loc + self.scale * self._room(sample_shape).cauchy_()

    def _log_prob(self, value: Tensor) -> Tensor:
        (loc, scale, value), dtype = in_float64(self.loc, self.scale, value)
        return (-((value - loc) / scale).square().log1p() - scale.log() - log(pi)).to(dtype)

    def entropy(self) -> Tensor:
        return self.scale.log() + log(4 * pi)

    def _cdf(self, value: Tensor) -> Tensor:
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
        return self.stddev.square()

    @property
    def stddev(self) -> Tensor:
        return pi / sqrt(6) * self.scale

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        if not follows_pytorch():
            return self._by_icdf(sample_shape, self.loc.dtype)
        limits = tt.finfo(self.loc.dtype)
        return self.icdf(self._room(sample_shape).uniform_() * (1 - limits.eps) + limits.tiny)

    def _log_prob(self, value: Tensor) -> Tensor:
        below = -self._standardised(value)
        return below - below.exp() - self.scale.log()

    def entropy(self) -> Tensor:
        return self.scale.log() + (1 + _EULER)

    def _cdf(self, value: Tensor) -> Tensor:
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

    @property
    def base_dist(self) -> Normal:
        """The distribution of the logarithm."""
        return Normal(self.loc, self.scale, validate_args=False)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.rsample(sample_shape).exp_()

    def _log_prob(self, value: Tensor) -> Tensor:
        return self.base_dist.log_prob(value.log()) - value.log()

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() + self.loc

    def _cdf(self, value: Tensor) -> Tensor:
        return self.base_dist.cdf(value.log())

    def icdf(self, value: Tensor) -> Tensor:
        return self.base_dist.icdf(value).exp()


class _Half(_Continuous):
    """The magnitude of a draw from a distribution that is symmetric about zero."""

    arg_constraints = {"scale": positive}
    support = nonnegative
    scale: Tensor
    _whole: type[_Shifted]

    def __init__(self, scale: Given, validate_args: bool | None = None) -> None:
        self._set(validate_args, scale=scale)

    @property
    def base_dist(self) -> _Shifted:
        """The distribution of both halves."""
        return self._whole(0.0, self.scale, validate_args=False)

    @property
    def mode(self) -> Tensor:
        return tt.zeros_like(self.scale)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.rsample(sample_shape).abs_()

    def _log_prob(self, value: Tensor) -> Tensor:
        return (self.base_dist.log_prob(value) + log(2)).where(value >= 0, -tt.inf)

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() - log(2)

    def _cdf(self, value: Tensor) -> Tensor:
        return 2 * self.base_dist.cdf(value) - 1

    def icdf(self, prob: Tensor) -> Tensor:
        return self.base_dist.icdf((prob + 1) / 2)


class HalfNormal(_Half):
    """The magnitude of a `Normal(0, scale)`."""

    _whole = Normal

    @property
    def mean(self) -> Tensor:
        return self.scale * sqrt(2 / pi)

    @property
    def variance(self) -> Tensor:
        return self.scale.square() * (1 - 2 / pi)


class HalfCauchy(_Half):
    """The magnitude of a `Cauchy(0, scale)`."""

    _whole = Cauchy

    @property
    def mean(self) -> Tensor:
        return tt.full_like(self.scale, tt.inf)

    @property
    def variance(self) -> Tensor:
        return self.mean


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

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        df = self.df.expand(self._extended_shape(sample_shape))
        normals = tt.randn(df.shape, dtype=df.dtype if follows_pytorch() else None)
        return self.loc + self.scale * (normals * (2 * standard_gamma(df / 2) / df).rsqrt()).to(df.dtype)

    @staticmethod
    def _log_normaliser(df: Tensor, scale: Tensor) -> Tensor:
        return scale.log() + df.log() / 2 + _log_beta(df / 2, df.new_tensor(0.5))

    def _log_prob(self, value: Tensor) -> Tensor:
        (df, loc, scale, value), dtype = in_float64(self.df, self.loc, self.scale, value)
        squares = ((value - loc) / scale).square()
        return ((df + 1) / -2 * (squares / df).log1p() - self._log_normaliser(df, scale)).to(dtype)

    def entropy(self) -> Tensor:
        (df, scale), dtype = in_float64(self.df, self.scale)
        spread = (df + 1) / 2 * (((df + 1) / 2).digamma() - (df / 2).digamma())
        return (spread + self._log_normaliser(df, scale)).to(dtype)


class Uniform(_Continuous):
    """Uniform from `low` up to `high`."""

    low: Tensor
    high: Tensor

    def __init__(self, low: Given, high: Given, validate_args: bool | None = None) -> None:
        self._set(validate_args, low=low, high=high)

    @property
    def arg_constraints(self) -> dict[str, Constraint]:
        return {"low": less_than(self.high), "high": greater_than(self.low)}

    @property
    def support(self) -> Constraint:
        return interval(self.low, self.high)

    @property
    def mean(self) -> Tensor:
        return self.low / 2 + self.high / 2

    @property
    def mode(self) -> Tensor:
        return tt.full_like(self.low, tt.nan)

    @property
    def variance(self) -> Tensor:
        return self.stddev.square()

    @property
    def stddev(self) -> Tensor:
        return (self.high / 2 - self.low / 2) / sqrt(3)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        drawn = self._by_icdf(sample_shape, self.low.dtype)
        high = self.high.to(drawn.dtype)
        return drawn.where(drawn != high, high.nextafter(self.low.to(drawn.dtype)))  # it may round up to `high`

    def _log_prob(self, value: Tensor) -> Tensor:
        return (-self.entropy()).where((self.low <= value) & (value < self.high), -tt.inf)

    def entropy(self) -> Tensor:
        (low, high), dtype = in_float64(self.low, self.high)
        return (high - low).log().to(dtype)

    def _cdf(self, value: Tensor) -> Tensor:
        (low, high, value), dtype = in_float64(self.low, self.high, value)
        return ((value - low) / (high - low)).clamp(0, 1).to(dtype)

    def icdf(self, value: Tensor) -> Tensor:
        width = self.high - self.low
        return (self.low + value * width).where(width.isfinite(), self.low * (1 - value) + self.high * value)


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

    @property
    def stddev(self) -> Tensor:
        return self.mean

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        if not follows_pytorch():
            return self._by_icdf(sample_shape, self.rate.dtype)
        return self.rate.new_empty(self._extended_shape(sample_shape)).exponential_() / self.rate

    def _log_prob(self, value: Tensor) -> Tensor:
        return self.rate.log() - self.rate * value

    def entropy(self) -> Tensor:
        return 1 - self.rate.log()

    def _cdf(self, value: Tensor) -> Tensor:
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
        return self.mean / self.rate

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        drawn = standard_gamma(self.concentration.expand(self._extended_shape(sample_shape))) / self.rate
        return drawn.to(self.rate.dtype).clamp_min_(tt.finfo(self.rate.dtype).tiny)

    def log_prob(self, value: Given) -> Tensor:
        return super().log_prob(tt.as_tensor(value, tt.result_type(self.rate, 1.0)))

    def _log_prob(self, value: Tensor) -> Tensor:
        (shape, rate, value), dtype = in_float64(self.concentration, self.rate, value)
        return (shape.xlogy(rate) + (shape - 1).xlogy(value) - rate * value - shape.lgamma()).to(dtype)

    def entropy(self) -> Tensor:
        (shape, rate), dtype = in_float64(self.concentration, self.rate)
        return (shape - rate.log() + shape.lgamma() + (1 - shape) * shape.digamma()).to(dtype)

    def _cdf(self, value: Tensor) -> Tensor:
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
        a, b = self.concentration1.expand(shape), self.concentration0.expand(shape)
        pairs = tt.stack([a, b], -1)
        gammas = standard_gamma(pairs) if follows_pytorch() else tt.stack([standard_gamma(a), standard_gamma(b)], -1)
        return gamma_shares(gammas, pairs)[..., 0].contiguous()

    def _log_prob(self, value: Tensor) -> Tensor:
        (a, b, value), dtype = in_float64(self.concentration1, self.concentration0, value)
        return ((a - 1).xlogy(value) + tt.special.xlog1py(b - 1, -value) - _log_beta(a, b)).to(dtype)

    def entropy(self) -> Tensor:
        (a, b), dtype = in_float64(self.concentration1, self.concentration0)
        spread = (a + b - 2) * (a + b).digamma() - (a - 1) * a.digamma() - (b - 1) * b.digamma()
        return (_log_beta(a, b) + spread).to(dtype)
