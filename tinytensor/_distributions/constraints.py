"""The sets that parameters and values must lie in."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tinytensor import Tensor


class Constraint:
    """`check` says for each value, which has `event_dim` dims, whether it lies in the set."""

    is_discrete, event_dim = False, 0

    def check(self, value: Tensor) -> Tensor:
        raise NotImplementedError


class _Rule(Constraint):
    def __init__(self, text: str, test: Callable[[Tensor], Any], event_dim: int = 0, is_discrete: bool = False) -> None:
        self.text, self.test, self.event_dim, self.is_discrete = text, test, event_dim, is_discrete

    def check(self, value: Tensor) -> Any:
        return self.test(value)

    def __repr__(self) -> str:
        return self.text


def interval(lower_bound: Any, upper_bound: Any) -> Constraint:
    return _Rule(f"from {lower_bound} to {upper_bound}", lambda x: (lower_bound <= x) & (x <= upper_bound))


def integer_interval(lower_bound: Any, upper_bound: Any) -> Constraint:
    within = interval(lower_bound, upper_bound)
    return _Rule(f"whole, {within}", lambda x: within.check(x) & (x.double() % 1 == 0), is_discrete=True)


def greater_than(lower_bound: Any) -> Constraint:
    return _Rule(f"above {lower_bound}", lambda x: x > lower_bound)


def independent(base_constraint: Constraint, reinterpreted_batch_ndims: int) -> Constraint:
    dims = tuple(range(-reinterpreted_batch_ndims, 0))
    return _Rule(repr(base_constraint), lambda x: base_constraint.check(x).all(dims),
                 base_constraint.event_dim + reinterpreted_batch_ndims, base_constraint.is_discrete)


real: Constraint = _Rule("a number", lambda x: x == x)
real_vector = independent(real, 1)
positive = greater_than(0)
nonnegative = interval(0, float("inf"))
unit_interval = interval(0, 1)
boolean = integer_interval(0, 1)
nonnegative_integer = integer_interval(0, float("inf"))
simplex = _Rule("shares that add up to 1", lambda x: (x >= 0).all(-1) & ((x.sum(-1) - 1).abs() < 1e-6), 1)
one_hot = _Rule("a one among zeros", lambda x: boolean.check(x).all(-1) & (x.sum(-1) == 1), 1, True)
