"""Distributions over vectors, and those that are built of others."""

from __future__ import annotations

from collections.abc import Sequence
from math import log, pi
from typing import Any

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._distributions import constraints
from tinytensor._distributions.base import Distribution, Shape, sum_last
from tinytensor._distributions.continuous import standard_gamma, within_open_unit
from tinytensor._distributions.discrete import Categorical
from tinytensor._distributions.transforms import ComposeTransform, Transform
from tinytensor.nn import functional as F


class Dirichlet(Distribution):
    """Shares that add up to 1, along the last dim."""

    arg_constraints = {"concentration": constraints.independent(constraints.positive, 1)}
    support, has_rsample = constraints.simplex, True

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        if concentration.ndim == 0:
            raise ValueError("Dirichlet: concentration must have at least one dim")
        self.concentration = concentration
        super().__init__(concentration.shape[:-1], concentration.shape[-1:], validate_args)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.concentration.sum(-1, True)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.mean) / (self.concentration.sum(-1, True) + 1)

    @property
    def mode(self) -> Tensor:
        excess = (self.concentration - 1).clamp_min(0)
        corner = F.one_hot(tt.tensor(0), excess.shape[-1])
        return (excess / excess.sum(-1, True)).where((self.concentration >= 1).any(-1, True), corner)

    def _log_beta(self) -> Tensor:
        return self.concentration.lgamma().sum(-1) - self.concentration.sum(-1).lgamma()

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        drawn = standard_gamma(self.concentration.expand(self._extended_shape(sample_shape)))
        return within_open_unit(drawn / drawn.sum(-1, True), self.concentration.dtype)

    def _log_prob(self, value: Tensor) -> Tensor:
        return (self.concentration - 1).xlogy(value).sum(-1) - self._log_beta()

    def entropy(self) -> Tensor:
        expected_logs = self.concentration.digamma() - self.concentration.sum(-1, True).digamma()
        return self._log_beta() - ((self.concentration - 1) * expected_logs).sum(-1)


class MultivariateNormal(Distribution):
    """A normal vector, by its covariance, the inverse of that, or its lower Cholesky factor."""

    arg_constraints = {"loc": constraints.real_vector}
    support, has_rsample = constraints.real_vector, True

    def __init__(
        self, loc: Tensor, covariance_matrix: Tensor | None = None, precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None, validate_args: bool | None = None,
    ) -> None:
        given = [matrix for matrix in (covariance_matrix, precision_matrix, scale_tril) if matrix is not None]
        if len(given) != 1 or loc.ndim == 0 or given[0].shape[-2:] != loc.shape[-1:] * 2:
            raise ValueError("MultivariateNormal: expected a vector, and one of the three matrices of its size")
        try:
            covariance = given[0] if precision_matrix is None else precision_matrix.inverse()
            factor = tt.linalg.cholesky(covariance) if scale_tril is None else scale_tril
        except tt.linalg.LinAlgError as error:
            raise ValueError("MultivariateNormal: the matrix must be positive definite") from error
        batch = tt.broadcast_shapes(loc.shape[:-1], factor.shape[:-2])
        self.loc, self.scale_tril = loc.expand(*batch, -1), factor.expand(*batch, -1, -1)
        super().__init__(batch, loc.shape[-1:], validate_args)

    @property
    def covariance_matrix(self) -> Tensor:
        return self.scale_tril @ self.scale_tril.mT

    @property
    def precision_matrix(self) -> Tensor:
        return tt.cholesky_inverse(self.scale_tril)

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    @property
    def variance(self) -> Tensor:
        return self.scale_tril.square().sum(-1)

    def _log_normaliser(self) -> Tensor:
        return self.scale_tril.diagonal(0, -2, -1).log().sum(-1) + self.loc.shape[-1] * log(2 * pi) / 2

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = tt.randn(*self._extended_shape(sample_shape), 1, dtype=self.loc.dtype)
        return self.loc + (self.scale_tril @ noise).squeeze(-1)

    def _log_prob(self, value: Tensor) -> Tensor:
        whitened = tt.linalg.solve_triangular(self.scale_tril, (value - self.loc).unsqueeze(-1), upper=False)
        return whitened.square().sum((-2, -1)) / -2 - self._log_normaliser()

    def entropy(self) -> Tensor:
        return self._log_normaliser() + self.loc.shape[-1] / 2


class Independent(Distribution):
    """Another distribution, with the last dims of its batch taken as one event."""

    def __init__(
        self, base_distribution: Any, reinterpreted_batch_ndims: int, validate_args: bool | None = None
    ) -> None:
        if (rank := len(base_distribution.batch_shape) - reinterpreted_batch_ndims) < 0:
            raise ValueError(f"a batch of {base_distribution.batch_shape} has no {reinterpreted_batch_ndims} dims")
        self.base_dist, self.reinterpreted_batch_ndims = base_distribution, reinterpreted_batch_ndims
        self.has_rsample, whole = base_distribution.has_rsample, base_distribution._extended_shape()
        super().__init__(whole[:rank], whole[rank:], validate_args)

    @property
    def mean(self) -> Any:
        return self.base_dist.mean

    @property
    def mode(self) -> Any:
        return self.base_dist.mode

    @property
    def variance(self) -> Any:
        return self.base_dist.variance

    def sample(self, sample_shape: Shape = ()) -> Any:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Shape = ()) -> Any:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return sum_last(self.base_dist.log_prob(value), self.reinterpreted_batch_ndims)

    def entropy(self) -> Tensor:
        return sum_last(self.base_dist.entropy(), self.reinterpreted_batch_ndims)


class MixtureSameFamily(Distribution):
    """A draw from one of the distributions along the last dim of a batch, which a `Categorical` chooses."""

    def __init__(
        self, mixture_distribution: Categorical, component_distribution: Any, validate_args: bool | None = None
    ) -> None:
        *batch, count = component_distribution.batch_shape
        if count != mixture_distribution._num_events:
            raise ValueError(f"expected {mixture_distribution._num_events} components; got {count}")
        self.mixture_distribution = mixture_distribution.expand(batch)
        self.component_distribution, self._dim = component_distribution, -1 - len(component_distribution.event_shape)
        super().__init__(batch, component_distribution.event_shape, validate_args)

    def _averaged(self, values: Tensor) -> Tensor:
        return (self.mixture_distribution.probs[..., *[None] * len(self.event_shape)] * values).sum(self._dim)

    @property
    def mean(self) -> Tensor:
        return self._averaged(self.component_distribution.mean)

    @property
    def variance(self) -> Tensor:
        offsets = self.component_distribution.mean - self.mean.unsqueeze(self._dim)
        return self._averaged(self.component_distribution.variance + offsets.square())

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        chosen = self.mixture_distribution.sample(sample_shape)[..., *[None] * -self._dim]
        return tt.take_along_dim(self.component_distribution.sample(sample_shape), chosen, self._dim).squeeze(self._dim)

    def _log_prob(self, value: Tensor) -> Tensor:
        each = self.component_distribution.log_prob(value.unsqueeze(self._dim))
        return tt.logsumexp(each + self.mixture_distribution.logits, -1)


class TransformedDistribution(Distribution):
    """Another distribution's values, put through one transform after another."""

    def __init__(
        self, base_distribution: Any, transforms: Transform | Sequence[Transform], validate_args: bool | None = None
    ) -> None:
        self.transforms = [transforms] if isinstance(transforms, Transform) else [*transforms]
        self._chain, self.has_rsample = ComposeTransform(self.transforms), base_distribution.has_rsample
        shape = self._chain.forward_shape(base_distribution._extended_shape())
        base = base_distribution.expand(shape[: len(shape) - len(base_distribution.event_shape)])
        missing = self._chain.event_dim - len(base.event_shape)
        self.base_dist = Independent(base, missing) if missing > 0 else base
        super().__init__(self.base_dist.batch_shape, self.base_dist.event_shape, validate_args)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self._chain(self.base_dist.sample(sample_shape))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self._chain(self.base_dist.rsample(sample_shape))

    def _log_prob(self, value: Tensor) -> Tensor:
        source = self._chain.inv(value)
        stretch = self._chain.log_abs_det_jacobian(source, value)
        stretch = sum_last(stretch, len(self.event_shape) - self._chain.event_dim)
        return tt.sub(self.base_dist.log_prob(source), stretch)
