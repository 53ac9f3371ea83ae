"""The less used distributions, and the default generator's state."""

from __future__ import annotations

from math import log1p, pi

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_floats
from tinytensor._ops.random.generator import default_generator, draw_in_numpy, mersenne_of
from tinytensor._ops.random.shapes import drawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Rng, Tensor

function, method, _ = decorators(shape=drawn)

_LARGEST_RATE = 2.0**62


def _require(holds: bool, expected: str, value: object) -> None:
    if not holds:
        raise RuntimeError(f"{expected}; got {value}")


def _in_drawing_order(tensor: Tensor, generator: Rng | None) -> Tensor:
    """A view to fill row by row. PyTorch fills a tensor in the order of its memory."""
    if mersenne_of(generator) is None:
        return tensor
    return tensor.permute(sorted(range(tensor.ndim), key=tensor.stride, reverse=True))


def _exponentials(like: Tensor, generator: Rng | None) -> Tensor:
    if mersenne := mersenne_of(generator):
        return mersenne.exponentials(like)
    return draw_in_numpy(generator, "standard_exponential", tuple(like.shape))


def standard_gamma(concentration: Tensor) -> Tensor:
    """In float64, and never zero."""
    if mersenne := mersenne_of(None):
        drawn = mersenne.gammas(concentration)
    else:
        drawn = draw_in_numpy(None, "standard_gamma", concentration.double().numpy(), tuple(concentration.shape))
    return drawn.clamp_min_(tt.finfo(tt.float64).tiny)


def binomial(trials: Tensor, chances: Tensor) -> Tensor:
    """Both have one shape."""
    if mersenne := mersenne_of(None):
        drawn = mersenne.binomials(trials, chances)
    else:
        drawn = draw_in_numpy(None, "binomial", trials.long().numpy(), chances.double().numpy(), tuple(trials.shape))
    return drawn.to(chances.dtype)


def random_slopes(input: Tensor, lower: float, upper: float, generator: Rng | None) -> Tensor:
    """For `rrelu`. PyTorch draws none for a positive element."""
    if mersenne_of(generator) is None:
        return tt.empty_like(input).uniform_(lower, upper, generator=generator)
    wanted = input <= 0
    drawn = tt.empty(int(wanted.sum()), dtype=tt.float64).uniform_(lower, upper, generator=generator)
    return tt.ones_like(input).masked_scatter_(wanted, drawn.to(input.dtype))


@method()
def exponential_(self: Tensor, lambd: float = 1.0, *, generator: Rng | None = None) -> Tensor:
    """Fill with draws from the exponential distribution whose mean is `1 / lambd`.

    >>> bool(tt.empty(9).exponential_().min() >= 0)
    True
    """
    _require(require_floats(self) is self and lambd > 0, "lambd must be positive", lambd)
    return self.copy_(_exponentials(self, generator).div_(lambd))


@method()
def geometric_(self: Tensor, p: float, *, generator: Rng | None = None) -> Tensor:
    """Fill with the numbers of trials up to a first success, whose probability is `p`.

    >>> bool(tt.empty(9).geometric_(0.5).min() >= 1)
    True
    """
    _require(0 < p < 1, "p must lie between 0 and 1", p)
    if self.is_complex() or self.dtype is tt.bool:
        raise NotImplementedError(f"not defined for {self.dtype}")
    if mersenne_of(generator) is None:
        return self.copy_(_exponentials(self, generator).div_(-log1p(-p)).floor_().add_(1))
    shares = tt.rand_like(self, dtype=tt.float64, generator=generator)
    return self.copy_(shares.log_().div_(log1p(-p)).ceil_())


@method()
def cauchy_(self: Tensor, median: float = 0.0, sigma: float = 1.0, *, generator: Rng | None = None) -> Tensor:
    """Fill with draws from the Cauchy distribution, half of which lie within `sigma` of the median.

    >>> tt.empty(2, 3).cauchy_().shape
    tinytensor.Size([2, 3])
    """
    _require(require_floats(self) is self and sigma > 0, "sigma must be positive", sigma)
    target = _in_drawing_order(self, generator)
    shares = tt.rand(target.shape, dtype=tt.float64, generator=generator)
    target.copy_(shares.sub_(0.5).mul_(pi).tan_().mul_(sigma).add_(median))
    return self


@method()
def log_normal_(self: Tensor, mean: float = 1.0, std: float = 2.0, *, generator: Rng | None = None) -> Tensor:
    """Fill with the exponentials of normal draws.

    >>> bool(tt.empty(9).log_normal_().min() > 0)
    True
    """
    _require(require_floats(self) is self and std > 0, "std must be positive", std)
    target = _in_drawing_order(self, generator)
    if mersenne := mersenne_of(generator):
        normals = tt.from_numpy(mersenne.normal_pairs(self.numel())).mul(std).add_(mean).view(target.shape)
    else:
        normals = tt.empty(self.shape, dtype=tt.float64).normal_(mean, std, generator=generator)
    target.copy_(normals.exp_())
    return self


def _highest_count(dtype: tt.dtype) -> int:
    if dtype is tt.bool:
        return 1
    return int(2 / tt.finfo(dtype).eps) if dtype.is_floating_point else min(tt.iinfo(dtype).max, 2**63 - 1)


@method(synonyms={"from": "low"})
def random_(
    self: Tensor, low: int | None = None, to: int | None = ..., *,  # type: ignore[assignment]
    generator: Rng | None = None,
) -> Tensor:
    """Fill with whole numbers: below one bound, between two, or from 0 up to the largest that the dtype can count to.

    A second bound of None stands for that largest number.

    >>> tt.empty(3).random_(4, 5)
    tensor([4., 4., 4.])
    """
    if self.is_complex():
        raise NotImplementedError(f"not defined for {self.dtype}")
    if to is ...:  # type: ignore[comparison-overlap]
        low, to = None, low
    target, mersenne = _in_drawing_order(self, generator), mersenne_of(generator)
    if to is None and mersenne:
        highest = _highest_count(self.dtype)
        if low is not None:
            tt.randint(low, low + 1, (0,), dtype=self.dtype)  # it refuses a bound that the dtype cannot hold
            _require(low <= highest, f"from cannot exceed {highest}", low)
        target.copy_(mersenne.unbounded(target, low, highest))
        return self
    if to is None:
        to = min(_highest_count(self.dtype) + 1, 2**63 - 1)
    target.copy_(tt.randint(low or 0, to, target.shape, dtype=self.dtype, generator=generator))
    return self


@function()
def poisson(input: Tensor, generator: Rng | None = None) -> Tensor:
    """A count from the Poisson distribution for each rate.

    >>> tt.poisson(tt.zeros(2))
    tensor([0., 0.])
    """
    if not ((require_floats(input) >= 0) & (input.double() < _LARGEST_RATE)).all():
        raise RuntimeError(f"every rate must be from 0 to {_LARGEST_RATE:g}")
    if mersenne := mersenne_of(generator):
        return mersenne.poissons(input).to(input.dtype)
    return draw_in_numpy(generator, "poisson", input.double().numpy(), tuple(input.shape)).to(input.dtype)


@function()
def seed() -> int:
    """Seed the default generator unpredictably, and return the seed.

    >>> tt.seed() == tt.initial_seed()
    True
    """
    return default_generator.seed()


@function()
def initial_seed() -> int:
    """The seed that the default generator began with.

    >>> _ = tt.manual_seed(7)
    >>> tt.initial_seed()
    7
    """
    return default_generator.initial_seed()


@function()
def get_rng_state() -> Tensor:
    """The state of the default generator.

    >>> tt.get_rng_state().dtype
    tinytensor.uint8
    """
    return default_generator.get_state()


@function(shape=shapes.as_written, seen_by="none")
def set_rng_state(new_state: Tensor) -> None:
    """Put the default generator back into a state that it had.

    >>> state, first = tt.get_rng_state(), tt.rand(3)
    >>> tt.set_rng_state(state)
    >>> tt.equal(tt.rand(3), first)
    True
    """
    default_generator.set_state(new_state)
