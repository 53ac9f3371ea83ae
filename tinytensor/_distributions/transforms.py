"""Invertible functions of a distribution's values."""

from __future__ import annotations

from collections.abc import Sequence
from math import log

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._distributions.base import Given, Shape, sum_last
from tinytensor.nn import functional as F


class Transform:
    """A subclass defines `_call`, `_inverse` and `log_abs_det_jacobian`. `cache_size` has no effect."""

    bijective, event_dim = True, 0

    def __init__(self, cache_size: int = 0) -> None:
        pass

    def __call__(self, x: Tensor) -> Tensor:
        return self._call(x)

    def _call(self, x: Tensor) -> Tensor:
        raise NotImplementedError

    def _inverse(self, y: Tensor) -> Tensor:
        raise NotImplementedError

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        """The logarithm of how much it stretches the space around `x`, which it takes to `y`."""
        raise NotImplementedError

    def forward_shape(self, shape: Shape) -> Shape:
        """The shape of its output."""
        return shape

    @property
    def inv(self) -> Transform:
        """The inverse transform."""
        return _Inverse(self)


class _Inverse(Transform):
    def __init__(self, transform: Transform) -> None:
        self.transform, self.event_dim = transform, transform.event_dim

    def _call(self, x: Tensor) -> Tensor:
        return self.transform._inverse(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return self.transform._call(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -self.transform.log_abs_det_jacobian(y, x)


class ComposeTransform(Transform):
    """One transform after another."""

    def __init__(self, parts: Sequence[Transform], cache_size: int = 0) -> None:
        self.parts, self.event_dim = parts, max((part.event_dim for part in parts), default=0)

    def _call(self, x: Tensor) -> Tensor:
        for part in self.parts:
            x = part(x)
        return x

    def _inverse(self, y: Tensor) -> Tensor:
        for part in reversed(self.parts):
            y = part._inverse(y)
        return y

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        total = sum_last(tt.zeros_like(x), self.event_dim)
        for part in self.parts:
            total = total + sum_last(part.log_abs_det_jacobian(x, x := part(x)), self.event_dim - part.event_dim)
        return total

    def forward_shape(self, shape: Shape) -> Shape:
        for part in self.parts:
            shape = part.forward_shape(shape)
        return shape


class AffineTransform(Transform):
    """`loc + scale * x`."""

    def __init__(self, loc: Given, scale: Given, event_dim: int = 0, cache_size: int = 0) -> None:
        self.loc, self.scale, self.event_dim = loc, scale, event_dim

    def _call(self, x: Tensor) -> Tensor:
        return x * self.scale + self.loc

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return sum_last(tt.as_tensor(self.scale, x.dtype).abs().log().expand(y.shape), self.event_dim)

    def forward_shape(self, shape: Shape) -> Shape:
        return tt.broadcast_shapes(shape, getattr(self.loc, "shape", ()), getattr(self.scale, "shape", ()))


class ExpTransform(Transform):
    """`exp(x)`."""

    def _call(self, x: Tensor) -> Tensor:
        return x.exp()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x


class SigmoidTransform(Transform):
    """`sigmoid(x)`, kept off 0 and 1."""

    def _call(self, x: Tensor) -> Tensor:
        return x.sigmoid().clamp_(tt.finfo(x.dtype).tiny, 1 - tt.finfo(x.dtype).eps)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.clamp(tt.finfo(y.dtype).tiny, 1 - tt.finfo(y.dtype).eps).logit()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return F.logsigmoid(x) + F.logsigmoid(-x)


class TanhTransform(Transform):
    """`tanh(x)`."""

    def _call(self, x: Tensor) -> Tensor:
        return x.tanh()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.atanh()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return log(4) + F.logsigmoid(2 * x) + F.logsigmoid(-2 * x)
