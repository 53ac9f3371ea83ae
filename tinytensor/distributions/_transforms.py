"""Invertible functions of a distribution's values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import log, prod
from typing import Any

import tinytensor as tt
import tinytensor.distributions._constraints as constraints
from tinytensor import Tensor
from tinytensor.distributions._base import Given, Shape, sum_last
from tinytensor.nn import functional as F


class Transform:
    """A subclass defines `_call`, `_inverse` and `log_abs_det_jacobian`, and may set `domain` and `codomain`.

    With `cache_size=1` it remembers its last input, and so can invert an output that has been rounded.
    """

    bijective = False
    _cache_size = 0
    _cached_x_y: tuple[Any, Any] = None, None

    def __init__(self, cache_size: int = 0) -> None:
        if cache_size not in (0, 1):
            raise ValueError(f"{type(self).__name__}: cache_size must be 0 or 1; got {cache_size}")
        self._cache_size = cache_size
        super().__init__()

    @cached_property
    def domain(self) -> Any:
        """The set of its inputs: by default all numbers, in as many dims as the class's `event_dim` says."""
        event_dim: object = type(self).event_dim
        return constraints.with_event_dim(constraints.real, event_dim if isinstance(event_dim, int) else 0)

    @cached_property
    def codomain(self) -> Any:
        """The set of its outputs: by default all numbers, in as many dims as its inputs."""
        return constraints.with_event_dim(constraints.real, self.domain.event_dim)

    @property
    def event_dim(self) -> Any:
        """How many of the last dims it takes as one value."""
        if self.domain.event_dim != self.codomain.event_dim:
            raise ValueError(f"{type(self).__name__} has one event_dim for its domain and another for its codomain")
        return self.domain.event_dim

    @property
    def sign(self) -> Any:
        """1 where it rises, and -1 where it falls."""
        raise NotImplementedError(f"{type(self).__name__} has no sign")

    @property
    def inv(self) -> Transform:
        """The inverse transform."""
        return _Inverse(self)

    def with_cache(self, cache_size: int = 1) -> Transform:
        """The same transform with this `cache_size`."""
        if cache_size == self._cache_size:
            return self
        if type(self).__init__ is not Transform.__init__:
            raise NotImplementedError(f"{type(self).__name__} has its own __init__, and so needs its own with_cache")
        return type(self)(cache_size)

    def __call__(self, x: Tensor) -> Tensor:
        if not self._cache_size:
            return self._call(x)
        pair = self._cached_x_y
        if x is not pair[0]:
            pair = self._cached_x_y = x, self._call(x)
        return pair[1]  # type: ignore[no-any-return]

    def _inv_call(self, y: Tensor) -> Tensor:
        if not self._cache_size:
            return self._inverse(y)
        pair = self._cached_x_y
        if y is not pair[1]:
            pair = self._cached_x_y = self._inverse(y), y
        return pair[0]  # type: ignore[no-any-return]

    def _call(self, x: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no _call")

    def _inverse(self, y: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no _inverse")

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        """The logarithm of how much it stretches the space around `x`, which it takes to `y`."""
        raise NotImplementedError(f"{type(self).__name__} has no log_abs_det_jacobian")

    def forward_shape(self, shape: Shape) -> Shape:
        """The shape of its output."""
        return shape

    def inverse_shape(self, shape: Shape) -> Shape:
        """The shape of the input that gives an output of this shape."""
        return shape

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class _Inverse(Transform):
    def __init__(self, transform: Transform) -> None:
        self.transform = transform

    @property
    def domain(self) -> Any:
        return self.transform.codomain

    @property
    def codomain(self) -> Any:
        return self.transform.domain

    @property
    def bijective(self) -> bool:  # type: ignore[override]
        return self.transform.bijective

    @property
    def sign(self) -> Any:
        return self.transform.sign

    @property
    def inv(self) -> Transform:
        return self.transform

    def with_cache(self, cache_size: int = 1) -> Transform:
        return self.transform.with_cache(cache_size).inv

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Inverse) and self.transform == other.transform

    def _call(self, x: Tensor) -> Tensor:
        return self.transform._inv_call(x)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -self.transform.log_abs_det_jacobian(y, x)

    def forward_shape(self, shape: Shape) -> Shape:
        return self.transform.inverse_shape(shape)

    def inverse_shape(self, shape: Shape) -> Shape:
        return self.transform.forward_shape(shape)

    def __repr__(self) -> str:
        return f"{self.transform}.inv"


def _added_dims(transform: Transform) -> Any:
    return transform.codomain.event_dim - transform.domain.event_dim


class ComposeTransform(Transform):
    """One transform after another."""

    def __init__(self, parts: Sequence[Transform], cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.parts = [part.with_cache(cache_size) for part in parts] if cache_size else parts

    @property
    def domain(self) -> Any:
        if not self.parts:
            return constraints.real
        event_dim = 0  # enough for every part
        for part in reversed(self.parts):
            event_dim = max(event_dim - _added_dims(part), part.domain.event_dim)
        return constraints.with_event_dim(self.parts[0].domain, event_dim)

    @property
    def codomain(self) -> Any:
        if not self.parts:
            return constraints.real
        event_dim = self.domain.event_dim + sum(map(_added_dims, self.parts))
        return constraints.with_event_dim(self.parts[-1].codomain, event_dim)

    @property
    def bijective(self) -> bool:  # type: ignore[override]
        return all(part.bijective for part in self.parts)

    @property
    def sign(self) -> Any:
        return prod(part.sign for part in self.parts)

    @property
    def inv(self) -> Transform:
        return ComposeTransform([part.inv for part in reversed(self.parts)])

    def with_cache(self, cache_size: int = 1) -> Transform:
        return self if cache_size == self._cache_size else ComposeTransform(self.parts, cache_size)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ComposeTransform) and self.parts == other.parts

    def __call__(self, x: Tensor) -> Tensor:
        for part in self.parts:
            x = part(x)
        return x

    def _inverse(self, y: Tensor) -> Tensor:
        return self.inv(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        if not self.parts:
            return tt.zeros_like(x)
        total: Any = 0
        event_dim = self.domain.event_dim
        for count, part in enumerate(self.parts, 1):
            output = y if count == len(self.parts) else part(x)
            total = total + sum_last(part.log_abs_det_jacobian(x, output), event_dim - part.domain.event_dim)
            event_dim += _added_dims(part)
            x = output
        return total  # type: ignore[no-any-return]

    def forward_shape(self, shape: Shape) -> Shape:
        for part in self.parts:
            shape = part.forward_shape(shape)
        return shape

    def inverse_shape(self, shape: Shape) -> Shape:
        return self.inv.forward_shape(shape)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.parts})"


class AffineTransform(Transform):
    """`loc + scale * x`."""

    bijective, event_dim = True, 0

    def __init__(self, loc: Given, scale: Given, event_dim: int = 0, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.loc, self.scale, self.event_dim = loc, scale, event_dim

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"event_dim": state.get("_event_dim", 0)} | state)  # as PyTorch's pickles have it

    @property
    def domain(self) -> Any:
        return constraints.with_event_dim(constraints.real, self.event_dim)

    @property
    def codomain(self) -> Any:
        return self.domain

    @property
    def sign(self) -> Any:
        return self.scale.sign() if isinstance(self.scale, Tensor) else int(self.scale > 0) - int(self.scale < 0)

    def with_cache(self, cache_size: int = 1) -> Transform:
        if cache_size == self._cache_size:
            return self
        return AffineTransform(self.loc, self.scale, self.event_dim, cache_size)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, AffineTransform):
            return False
        return bool(tt.as_tensor(self.loc == other.loc).all() and tt.as_tensor(self.scale == other.scale).all())

    def _call(self, x: Tensor) -> Tensor:
        return x * self.scale + self.loc

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        if isinstance(self.scale, Tensor):
            stretch = self.scale.abs().log()
        else:
            stretch = tt.as_tensor(self.scale, tt.float64).abs().log().to(tt.result_type(x, 1.0))
        return sum_last(stretch.expand(y.shape), self.event_dim)

    def forward_shape(self, shape: Shape) -> Shape:
        return tt.broadcast_shapes(shape, getattr(self.loc, "shape", ()), getattr(self.scale, "shape", ()))

    def inverse_shape(self, shape: Shape) -> Shape:
        return self.forward_shape(shape)


class _Rising(Transform):
    """A fixed function of each number."""

    bijective, sign = True, 1
    domain = constraints.real

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self))


class ExpTransform(_Rising):
    """`exp(x)`."""

    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return x.exp()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x


class SigmoidTransform(_Rising):
    """`sigmoid(x)`, kept off 0 and 1."""

    codomain = constraints.unit_interval

    def _call(self, x: Tensor) -> Tensor:
        return x.sigmoid().clamp_(tt.finfo(x.dtype).tiny, 1 - tt.finfo(x.dtype).eps)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.clamp(tt.finfo(y.dtype).tiny, 1 - tt.finfo(y.dtype).eps).logit()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return F.logsigmoid(x) + F.logsigmoid(-x)


class TanhTransform(_Rising):
    """`tanh(x)`. That rounds to 1 from about 9 on in float32, so give it `cache_size=1` to score a sample."""

    codomain = constraints.interval(-1.0, 1.0)

    def _call(self, x: Tensor) -> Tensor:
        return x.tanh()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.atanh()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return log(4) + F.logsigmoid(2 * x) + F.logsigmoid(-2 * x)
