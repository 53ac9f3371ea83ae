"""Distributions over vectors, and those that are built of others."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import log, pi
from typing import Any

import tinytensor as tt
import tinytensor.distributions._constraints as constraints
from tinytensor import Tensor
from tinytensor._ops.random.distributions import standard_gamma
from tinytensor.distributions._base import Distribution, Shape, in_float64, sum_last
from tinytensor.distributions._discrete import Categorical
from tinytensor.distributions._sampling import gamma_shares
from tinytensor.distributions._transforms import ComposeTransform, Transform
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
        concentration = self.concentration.double()
        return concentration.lgamma().sum(-1) - concentration.sum(-1).lgamma()

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        concentration = self.concentration.expand(self._extended_shape(sample_shape))
        return gamma_shares(standard_gamma(concentration), concentration)

    def _log_prob(self, value: Tensor) -> Tensor:
        (concentration, value), dtype = in_float64(self.concentration, value)
        return ((concentration - 1).xlogy(value).sum(-1) - self._log_beta()).to(dtype)

    def entropy(self) -> Tensor:
        (concentration,), dtype = in_float64(self.concentration)
        expected_logs = concentration.digamma() - concentration.sum(-1, True).digamma()
        return (self._log_beta() - ((concentration - 1) * expected_logs).sum(-1)).to(dtype)


class MultivariateNormal(Distribution):
    """A normal vector, by its covariance, the inverse of that, or its lower Cholesky factor."""

    arg_constraints = {
        "loc": constraints.real_vector, "covariance_matrix": constraints.positive_definite,
        "precision_matrix": constraints.positive_definite, "scale_tril": constraints.lower_cholesky,
    }
    support, has_rsample = constraints.real_vector, True
    scale_tril: Tensor

    def __init__(
        self, loc: Tensor, covariance_matrix: Tensor | None = None, precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None, validate_args: bool | None = None,
    ) -> None:
        matrices = {"covariance_matrix": covariance_matrix, "precision_matrix": precision_matrix,
                    "scale_tril": scale_tril}
        given = [(name, matrix) for name, matrix in matrices.items() if matrix is not None]
        if len(given) != 1 or loc.ndim == 0 or given[0][1].shape[-2:] != loc.shape[-1:] * 2:
            raise ValueError("MultivariateNormal: expected a vector, and one of the three matrices of its size")
        name, matrix = given[0]
        batch = tt.broadcast_shapes(loc.shape[:-1], matrix.shape[:-2])
        self.loc = loc.expand(*batch, -1)
        setattr(self, name, matrix)
        super().__init__(batch, loc.shape[-1:], validate_args)
        setattr(self, name, matrix.expand(*batch, -1, -1))  # only now, so that one matrix is checked once
        if covariance_matrix is not None:
            self.scale_tril = tt.linalg.cholesky(matrix).expand(*batch, -1, -1)
        elif precision_matrix is not None:
            covariance = tt.cholesky_inverse(tt.linalg.cholesky(matrix.double()))
            self.scale_tril = tt.linalg.cholesky(covariance).to(matrix.dtype).expand(*batch, -1, -1)

    @cached_property
    def covariance_matrix(self) -> Tensor:
        return self.scale_tril @ self.scale_tril.mT

    @cached_property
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
        rank = len(base_distribution.batch_shape) - reinterpreted_batch_ndims
        if rank < 0 or reinterpreted_batch_ndims < 0:
            raise ValueError(f"a batch of {base_distribution.batch_shape} has no {reinterpreted_batch_ndims} dims")
        self.base_dist, self.reinterpreted_batch_ndims = base_distribution, reinterpreted_batch_ndims
        whole = base_distribution._extended_shape()
        super().__init__(whole[:rank], whole[rank:], validate_args)

    @cached_property
    def has_rsample(self) -> bool:  # type: ignore[override]
        return bool(self.base_dist.has_rsample)

    @property
    def support(self) -> constraints.Constraint | None:
        support = self.base_dist.support
        return None if support is None else constraints.with_event_dim(support, len(self.event_shape))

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
        if not isinstance(mixture_distribution, Categorical) or not isinstance(component_distribution, Distribution):
            raise ValueError("MixtureSameFamily: expected a Categorical and a Distribution")
        *batch, count = component_distribution.batch_shape
        if count != mixture_distribution._num_events:
            raise ValueError(f"expected {mixture_distribution._num_events} components; got {count}")
        if mixture_distribution.batch_shape != tuple(batch):
            try:
                mixture_distribution = mixture_distribution.expand(batch)
            except RuntimeError as error:
                shapes = f"{tuple(mixture_distribution.batch_shape)} does not fit the components' {tuple(batch)}"
                raise ValueError(f"MixtureSameFamily: the mixture's batch of {shapes}") from error
        self.mixture_distribution = mixture_distribution
        self.component_distribution, self._dim = component_distribution, -1 - len(component_distribution.event_shape)
        super().__init__(batch, component_distribution.event_shape, validate_args)

    @property
    def support(self) -> constraints.Constraint | None:
        support = self.component_distribution.support
        return None if support is None else constraints.MixtureSameFamilyConstraint(support)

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
        return tt.logsumexp(each + self.mixture_distribution.logits.log_softmax(-1), -1)

    def _cdf(self, value: Tensor) -> Tensor:
        return self._averaged(self.component_distribution.cdf(value.unsqueeze(self._dim)))


class TransformedDistribution(Distribution):
    """Another distribution's values, put through one transform after another."""

    def __init__(
        self, base_distribution: Any, transforms: Transform | Sequence[Transform], validate_args: bool | None = None
    ) -> None:
        parts = [transforms] if isinstance(transforms, Transform) else transforms
        if not isinstance(parts, Sequence) or not all(isinstance(part, Transform) for part in parts):
            raise ValueError(f"TransformedDistribution: expected a Transform or a list of them; got {transforms!r}")
        self.transforms = parts
        chain, base = ComposeTransform(parts), base_distribution
        base_shape, base_events = base._extended_shape(), len(base.event_shape)
        if len(base_shape) < chain.domain.event_dim:
            raise ValueError(f"the transforms need {chain.domain.event_dim} dims; the distribution has {base_shape}")
        shape = chain.forward_shape(base_shape)
        needed = chain.inverse_shape(shape)
        if needed != base_shape:
            base = base.expand(needed[: len(needed) - base_events])
        missing = chain.domain.event_dim - base_events
        self.base_dist = Independent(base, missing) if missing > 0 else base
        rank = len(shape) - chain.codomain.event_dim + min(missing, 0)
        super().__init__(shape[:rank], shape[rank:], validate_args)

    def _expanded(self, member: Any, batch_shape: Shape) -> Any:
        if member is not self.base_dist:
            return super()._expanded(member, batch_shape)
        shape = ComposeTransform(self.transforms).inverse_shape(tt.Size((*batch_shape, *self.event_shape)))
        return member.expand(shape[: len(shape) - len(member.event_shape)])

    @property
    def has_rsample(self) -> Any:  # type: ignore[override]
        return self.base_dist.has_rsample

    @property
    def support(self) -> Any:
        if not self.transforms:
            return self.base_dist.support
        return constraints.with_event_dim(self.transforms[-1].codomain, len(self.event_shape))

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return ComposeTransform(self.transforms)(self.base_dist.sample(sample_shape))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return ComposeTransform(self.transforms)(self.base_dist.rsample(sample_shape))

    def _log_prob(self, value: Tensor) -> Tensor:
        stretch: Any = 0
        event_dim = len(self.event_shape)
        for part in reversed(self.transforms):
            source = part.inv(value)
            others = event_dim - part.codomain.event_dim  # the dims of an event that the part takes as a batch
            stretch = stretch + sum_last(part.log_abs_det_jacobian(source, value), others)
            event_dim = others + part.domain.event_dim
            value = source
        return tt.sub(sum_last(self.base_dist.log_prob(value), event_dim - len(self.base_dist.event_shape)), stretch)

    def _mirrored(self, share: Tensor) -> Tensor:
        """Transforms that fall turn the distribution function around."""
        return share.where(tt.as_tensor(ComposeTransform(self.transforms).sign > 0), 1 - share)

    def cdf(self, value: Tensor) -> Tensor:
        return self._mirrored(self.base_dist.cdf(ComposeTransform(self.transforms).inv(value)))

    def icdf(self, value: Tensor) -> Tensor:
        return ComposeTransform(self.transforms)(self.base_dist.icdf(self._mirrored(value)))
