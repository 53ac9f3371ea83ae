"""The sets that parameters and values must lie in."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import tinytensor as tt
from tinytensor import Tensor

Bound: TypeAlias = Tensor | float


class Constraint:
    """`check` says for each value, which has `event_dim` dims, whether it lies in the set."""

    is_discrete, event_dim = False, 0

    def check(self, value: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no check")


class interval(Constraint):
    def __init__(self, lower_bound: Bound, upper_bound: Bound) -> None:
        self.lower_bound, self.upper_bound = lower_bound, upper_bound

    def check(self, value: Tensor) -> Tensor:
        return (value >= self.lower_bound) & (value <= self.upper_bound)

    def __repr__(self) -> str:
        return f"from {self.lower_bound} to {self.upper_bound}"


class half_open_interval(interval):
    def check(self, value: Tensor) -> Tensor:
        return (value >= self.lower_bound) & (value < self.upper_bound)

    def __repr__(self) -> str:
        return f"at least {self.lower_bound} and below {self.upper_bound}"


class integer_interval(interval):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return super().check(value) & (value.double().frac() == 0)

    def __repr__(self) -> str:
        return f"whole, {super().__repr__()}"


class greater_than(Constraint):
    def __init__(self, lower_bound: Bound) -> None:
        self.lower_bound = lower_bound

    def check(self, value: Tensor) -> Tensor:
        return value > self.lower_bound

    def __repr__(self) -> str:
        return f"above {self.lower_bound}"


class less_than(Constraint):
    def __init__(self, upper_bound: Bound) -> None:
        self.upper_bound = upper_bound

    def check(self, value: Tensor) -> Tensor:
        return value < self.upper_bound

    def __repr__(self) -> str:
        return f"below {self.upper_bound}"


def greater_than_eq(lower_bound: Bound) -> Constraint:
    return interval(lower_bound, tt.inf)


class independent(Constraint):
    def __init__(self, base_constraint: Constraint, reinterpreted_batch_ndims: int) -> None:
        self.base_constraint, self.reinterpreted_batch_ndims = base_constraint, reinterpreted_batch_ndims
        self.event_dim = base_constraint.event_dim + reinterpreted_batch_ndims
        self.is_discrete = base_constraint.is_discrete

    def check(self, value: Tensor) -> Tensor:
        if value.ndim < self.event_dim:
            raise ValueError(f"expected a value of at least {self.event_dim} dims; got {value.ndim}")
        holds = self.base_constraint.check(value)
        for _ in range(self.reinterpreted_batch_ndims):
            holds = holds.all(-1)
        return holds

    def __repr__(self) -> str:
        return repr(self.base_constraint)


def with_event_dim(constraint: Constraint, event_dim: int) -> Constraint:
    more = event_dim - constraint.event_dim
    return independent(constraint, more) if more > 0 else constraint


class MixtureSameFamilyConstraint(Constraint):
    """A value must suit every component."""

    def __init__(self, base_constraint: Constraint) -> None:
        self.base_constraint = base_constraint
        self.event_dim, self.is_discrete = base_constraint.event_dim, base_constraint.is_discrete

    def check(self, value: Tensor) -> Tensor:
        return self.base_constraint.check(value.unsqueeze(-1 - self.event_dim)).all(-1)

    def __repr__(self) -> str:
        return repr(self.base_constraint)


class dependent_property(property):
    """A set that depends on a distribution's parameters. As a decorator it may take facts that hold for all of them."""

    def __init__(
        self, fn: Callable[..., Any] | None = None, *, is_discrete: Any = NotImplemented,
        event_dim: Any = NotImplemented,
    ) -> None:
        super().__init__(fn)
        self.is_discrete, self.event_dim = is_discrete, event_dim

    def __call__(self, fn: Callable[..., Any]) -> dependent_property:
        return dependent_property(fn, is_discrete=self.is_discrete, event_dim=self.event_dim)


def _rounding_of_total(parts: Tensor) -> float:
    """How far, relatively, rounding to the dtype can move the sum along the last dim."""
    if not parts.is_floating_point():
        return 0
    limits = tt.finfo(parts.dtype)
    return limits.eps * (1 + parts.shape[-1] * limits.tiny)


class multinomial(Constraint):
    is_discrete, event_dim = True, 1

    def __init__(self, upper_bound: Bound) -> None:
        self.upper_bound = upper_bound

    def check(self, value: Tensor) -> Tensor:
        most = self.upper_bound * (1 + _rounding_of_total(value) / 2)
        return (value >= 0).all(-1) & (value.double().sum(-1) <= most)

    def __repr__(self) -> str:
        return f"counts that add up to at most {self.upper_bound}"


class _Rule(Constraint):
    def __init__(self, text: str, test: Callable[[Tensor], Tensor], event_dim: int, is_discrete: bool = False) -> None:
        self.text, self.test, self.event_dim, self.is_discrete = text, test, event_dim, is_discrete

    def check(self, value: Tensor) -> Tensor:
        return self.test(value)

    def __repr__(self) -> str:
        return self.text


def _is_number(value: Tensor) -> Tensor:
    return value == value


def _is_simplex(shares: Tensor) -> Tensor:
    return (shares >= 0).all(-1) & ((shares.double().sum(-1) - 1).abs() < 1e-6 + _rounding_of_total(shares))


def _is_one_hot(value: Tensor) -> Tensor:
    return boolean.check(value).all(-1) & (value.sum(-1) == 1)


def _is_lower_cholesky(matrix: Tensor) -> Tensor:
    return (matrix.tril() == matrix).all((-2, -1)) & (matrix.diagonal(0, -2, -1) > 0).all(-1)


def _is_positive_definite(matrix: Tensor) -> Tensor:
    is_symmetric = matrix.isclose(matrix.mT, atol=1e-6).all((-2, -1))
    return is_symmetric & (tt.linalg.cholesky_ex(matrix).info == 0)


real: Constraint = _Rule("a number", _is_number, 0)
real_vector: Constraint = independent(real, 1)
positive: Constraint = greater_than(0.0)
nonnegative = greater_than_eq(0.0)
unit_interval: Constraint = interval(0.0, 1.0)
boolean: Constraint = integer_interval(0, 1)
nonnegative_integer: Constraint = integer_interval(0, tt.inf)
positive_integer: Constraint = integer_interval(1, tt.inf)
simplex: Constraint = _Rule("shares that add up to 1", _is_simplex, 1)
one_hot: Constraint = _Rule("a one among zeros", _is_one_hot, 1, is_discrete=True)
lower_cholesky: Constraint = _Rule("lower triangular, with a positive diagonal", _is_lower_cholesky, 2)
positive_definite: Constraint = _Rule("symmetric and positive definite", _is_positive_definite, 2)
