"""The less used distributions, and the default generator's state."""

from __future__ import annotations

from math import log1p, pi

import tinytensor as tt
from tinytensor._engine.checks import require_floats
from tinytensor._engine.declaring import function, method
from tinytensor._ops.random.generator import default_generator, draw_in_numpy, draw_unbounded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Rng, Tensor

_LARGEST_RATE = 2.0**62


def _require(holds: bool, expected: str, value: object) -> None:
    if not holds:
        raise RuntimeError(f"{expected}; got {value}")


def _exponentials(like: Tensor, generator: Rng | None) -> Tensor:
    return draw_in_numpy(generator, "standard_exponential", tuple(like.shape))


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
    return self.copy_(_exponentials(self, generator).div_(-log1p(-p)).floor_().add_(1))


@method()
def cauchy_(self: Tensor, median: float = 0.0, sigma: float = 1.0, *, generator: Rng | None = None) -> Tensor:
    """Fill with draws from the Cauchy distribution, half of which lie within `sigma` of the median.

    >>> tt.empty(2, 3).cauchy_().shape
    tinytensor.Size([2, 3])
    """
    _require(require_floats(self) is self and sigma > 0, "sigma must be positive", sigma)
    shares = tt.rand(self.shape, dtype=tt.float64, generator=generator)
    return self.copy_(shares.sub_(0.5).mul_(pi).tan_().mul_(sigma).add_(median))


@method()
def log_normal_(self: Tensor, mean: float = 1.0, std: float = 2.0, *, generator: Rng | None = None) -> Tensor:
    """Fill with the exponentials of normal draws.

    >>> bool(tt.empty(9).log_normal_().min() > 0)
    True
    """
    _require(require_floats(self) is self and std > 0, "std must be positive", std)
    return self.copy_(tt.empty(self.shape, dtype=tt.float64).normal_(mean, std, generator=generator).exp_())


@method(synonyms={"from": "low"})
def random_(self: Tensor, low: int | None = None, to: int | None = None, *, generator: Rng | None = None) -> Tensor:
    """Fill with whole numbers: below one bound, between two, or from 0 up to the largest that the dtype can count to.

    >>> tt.empty(3).random_(4, 5)
    tensor([4., 4., 4.])
    """
    if self.is_complex():
        raise NotImplementedError(f"not defined for {self.dtype}")
    if low is not None and to is None:
        low, to = 0, low
    if to is None:
        if (drawn := draw_unbounded(generator, self)) is not None:
            return self.copy_(drawn)
        to = 1 + (1 if self.dtype is tt.bool else int(2 / tt.finfo(self.dtype).eps) if self.is_floating_point()
                  else min(tt.iinfo(self.dtype).max, 2**63 - 2))
    return self.copy_(tt.randint(low or 0, to, self.shape, dtype=self.dtype, generator=generator))


@function()
def poisson(input: Tensor, generator: Rng | None = None) -> Tensor:
    """A count from the Poisson distribution for each rate.

    >>> tt.poisson(tt.zeros(2))
    tensor([0., 0.])
    """
    if not ((require_floats(input) >= 0) & (input.double() < _LARGEST_RATE)).all():
        raise RuntimeError(f"every rate must be from 0 to {_LARGEST_RATE:g}")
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


@function()
def set_rng_state(new_state: Tensor) -> None:
    """Put the default generator back into a state that it had.

    >>> state, first = tt.get_rng_state(), tt.rand(3)
    >>> tt.set_rng_state(state)
    >>> tt.equal(tt.rand(3), first)
    True
    """
    default_generator.set_state(new_state)
