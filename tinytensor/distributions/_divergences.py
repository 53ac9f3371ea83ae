"""Kullback-Leibler divergences."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.distributions._base import Distribution, log_chances, sum_last
from tinytensor.distributions._compound import Independent, MultivariateNormal
from tinytensor.distributions._continuous import Exponential, LogNormal, Normal
from tinytensor.distributions._discrete import Bernoulli, Categorical, OneHotCategorical

Formula = TypeVar("Formula", bound=Callable[[Any, Any], Any])
_FORMULAS: dict[tuple[type, type], Callable[[Any, Any], Any]] = {}


def register_kl(type_p: type, type_q: type) -> Callable[[Formula], Formula]:
    """A decorator that gives `kl_divergence` a formula for two classes."""

    def register(formula: Formula) -> Formula:
        _FORMULAS[type_p, type_q] = formula
        return formula

    return register


def kl_divergence(p: Distribution, q: Distribution) -> Any:
    """The divergence of `q` from `p`, for two normal, exponential, Bernoulli or categorical distributions.

    >>> Normal = tt.distributions.Normal
    >>> tt.distributions.kl_divergence(Normal(0.0, 1.0), Normal(2.0, 1.0))
    tensor(2.)
    """
    for pair in ((first, second) for first in type(p).__mro__ for second in type(q).__mro__):
        if pair in _FORMULAS:
            return _FORMULAS[pair](p, q)
    raise NotImplementedError(f"there is no formula for {type(p).__name__} and {type(q).__name__}; see register_kl")


@register_kl(Normal, Normal)
@register_kl(LogNormal, LogNormal)
def _of_normals(p: Normal, q: Normal) -> Tensor:
    ratio = p.scale / q.scale
    return (ratio.square() + ((p.loc - q.loc) / q.scale).square() - 1) / 2 - ratio.log()


@register_kl(MultivariateNormal, MultivariateNormal)
def _of_normal_vectors(p: MultivariateNormal, q: MultivariateNormal) -> Tensor:
    if p.event_shape != q.event_shape:
        raise ValueError(f"the two have events of different shapes, {p.event_shape} and {q.event_shape}")
    spread = tt.linalg.solve_triangular(q.scale_tril, p.scale_tril, upper=False).square().sum((-2, -1))
    return spread / 2 - q.log_prob(p.loc) - p.entropy()


@register_kl(Exponential, Exponential)
def _of_exponentials(p: Exponential, q: Exponential) -> Tensor:
    return q.rate / p.rate - (q.rate / p.rate).log() - 1


@register_kl(Bernoulli, Bernoulli)
def _of_coins(p: Bernoulli, q: Bernoulli) -> Tensor:
    impossible = ((q.probs == 0) | (q.probs == 1)) & (p.probs != q.probs)
    return (-log_chances(q.logits, p.probs, 1 - p.probs) - p.entropy()).masked_fill(impossible, tt.inf)


@register_kl(Categorical, Categorical)
@register_kl(OneHotCategorical, OneHotCategorical)
def _of_choices(p: Categorical, q: Categorical) -> Tensor:
    return (p.probs * (p.logits - q.logits)).where(q.probs != 0, tt.inf).where(p.probs != 0, 0).sum(-1)


@register_kl(Independent, Independent)
def _of_independents(p: Independent, q: Independent) -> Tensor:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise NotImplementedError("the two must reinterpret equally many dims")
    return sum_last(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)
