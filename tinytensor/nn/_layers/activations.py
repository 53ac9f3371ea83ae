"""Activations, and dropout."""

from __future__ import annotations

from typing import Any

from tinytensor import Tensor
from tinytensor._ops.nn import unpatched
from tinytensor.nn import _toplevel as toplevel
from tinytensor.nn import functional as F
from tinytensor.nn import init
from tinytensor.nn._layers.configured import Device, DType, Layer, Stateless
from tinytensor.nn._module.parameter import Parameter


class ReLU(Stateless, function="relu"):
    def __init__(self, inplace: bool = False) -> None:
        self._configure_(locals())

    def forward(self, input: Tensor) -> Tensor:
        return F.relu(input, inplace=self.inplace)


class SiLU(Stateless, function="silu"):
    def __init__(self, inplace: bool = False) -> None:
        self._configure_(locals())

    def forward(self, input: Tensor) -> Tensor:
        return F.silu(input, inplace=self.inplace)


class Mish(Stateless, function="mish"):
    def __init__(self, inplace: bool = False) -> None:
        self._configure_(locals())

    def forward(self, input: Tensor) -> Tensor:
        return F.mish(input, inplace=self.inplace)


class SELU(Stateless, function="selu"):
    def __init__(self, inplace: bool = False) -> None:
        self._configure_(locals())


class Hardsigmoid(Stateless, function="hardsigmoid"):
    def __init__(self, inplace: bool = False) -> None:
        self._configure_(locals())


class Hardswish(Stateless, function="hardswish"):
    def __init__(self, inplace: bool = False) -> None:
        self._configure_(locals())


class Sigmoid(Stateless, function="sigmoid"):
    def forward(self, input: Tensor) -> Any:
        return toplevel.sigmoid(input)


class Tanh(Stateless, function="tanh"):
    def forward(self, input: Tensor) -> Any:
        return toplevel.tanh(input)


class LogSigmoid(Stateless, function="logsigmoid"): ...


class Softsign(Stateless, function="softsign"): ...


class Tanhshrink(Stateless, function="tanhshrink"): ...


class GELU(Stateless, function="gelu", shown="approximate={approximate!r}"):
    _before_settings_ = {"approximate": "none"}

    def __init__(self, approximate: str = "none") -> None:
        self._configure_(locals())

    def forward(self, input: Tensor) -> Tensor:
        return F.gelu(input, approximate=self.approximate)


class ELU(Stateless, function="elu", shown="alpha={alpha}"):
    def __init__(self, alpha: float = 1.0, inplace: bool = False) -> None:
        self._configure_(locals())


class CELU(Stateless, function="celu", shown="alpha={alpha}"):
    def __init__(self, alpha: float = 1.0, inplace: bool = False) -> None:
        self._configure_(locals())


class LeakyReLU(Stateless, function="leaky_relu", shown="negative_slope={negative_slope}"):
    def __init__(self, negative_slope: float = 0.01, inplace: bool = False) -> None:
        self._configure_(locals())


class Threshold(Stateless, function="threshold", shown="threshold={threshold}, value={value}"):
    def __init__(self, threshold: float, value: float, inplace: bool = False) -> None:
        self._configure_(locals())


class Hardtanh(Stateless, function="hardtanh", shown="min_val={min_val}, max_val={max_val}"):
    def __init__(self, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> None:
        self._configure_(locals())
        if max_val <= min_val:
            raise AssertionError(f"max_val must exceed min_val; got {max_val} and {min_val}")


class ReLU6(Hardtanh, shown=""):
    """`functional.relu6` as a layer."""

    def __init__(self, inplace: bool = False) -> None:
        super().__init__(0.0, 6.0, inplace)


class RReLU(Stateless, function="rrelu", shown="lower={lower}, upper={upper}"):
    def __init__(self, lower: float = 1 / 8, upper: float = 1 / 3, inplace: bool = False) -> None:
        self._configure_(locals())

    def forward(self, input: Tensor) -> Tensor:
        return F.rrelu(input, self.lower, self.upper, self.training, self.inplace)


class Softplus(Stateless, function="softplus", shown="all"):
    def __init__(self, beta: float = 1.0, threshold: float = 20.0) -> None:
        self._configure_(locals())


class Hardshrink(Stateless, function="hardshrink", shown="{lambd}"):
    def __init__(self, lambd: float = 0.5) -> None:
        self._configure_(locals())


class Softshrink(Stateless, function="softshrink", shown="{lambd}"):
    def __init__(self, lambd: float = 0.5) -> None:
        self._configure_(locals())


class GLU(Stateless, function="glu", shown="all"):
    def __init__(self, dim: int = -1) -> None:
        self._configure_(locals())


class Softmax(Stateless, function="softmax", shown="all"):
    _before_settings_ = {"dim": None}

    def __init__(self, dim: int | None = None) -> None:
        self._configure_(locals())

    def forward(self, input: Tensor) -> Tensor:
        return F.softmax(input, self.dim, _stacklevel=5)


class Softmin(Stateless, function="softmin", shown="all"):
    _before_settings_ = {"dim": None}

    def __init__(self, dim: int | None = None) -> None:
        self._configure_(locals())

    def forward(self, input: Tensor) -> Tensor:
        return F.softmin(input, self.dim, _stacklevel=5)


class LogSoftmax(Stateless, function="log_softmax", shown="all"):
    _before_settings_ = {"dim": None}

    def __init__(self, dim: int | None = None) -> None:
        self._configure_(locals())

    def forward(self, input: Tensor) -> Tensor:
        return F.log_softmax(input, self.dim, _stacklevel=5)


class Softmax2d(Layer):
    """`softmax` over the channels of an image, or of a batch of them."""

    def forward(self, input: Tensor) -> Tensor:
        if input.ndim not in (3, 4):
            raise ValueError(f"Softmax2d: expected 3 or 4 dims, got {input.ndim}")
        return F.softmax(input, -3, _stacklevel=5)


class PReLU(Layer):
    """`functional.prelu`, with one slope or one for each channel."""

    _shown_ = "num_parameters={num_parameters}"

    def __init__(self, num_parameters: int = 1, init: float = 0.25, device: Device = None, dtype: DType = None) -> None:
        self._configure_(locals())
        self.weight = Parameter(toplevel.empty(num_parameters, device=device, dtype=dtype))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        init.constant_(self.weight, self.init)

    def forward(self, input: Tensor) -> Tensor:
        return F.prelu(input, self.weight)


class _DropoutNd(Stateless, function="dropout", shown="all"):
    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        self._configure_(locals())
        if not 0 <= p <= 1:
            raise ValueError(f"p must be from 0 to 1; got {p}")

    def forward(self, input: Tensor) -> Any:
        return getattr(F, self._function_)(input, self.p, self.training, self.inplace)


class Dropout(_DropoutNd, function="dropout"):
    def forward(self, input: Tensor) -> Tensor:
        if not self.training and F.dropout is unpatched.dropout:
            return input
        return F.dropout(input, self.p, self.training, self.inplace)


class Dropout1d(_DropoutNd, function="dropout1d"): ...


class Dropout2d(_DropoutNd, function="dropout2d"): ...


class Dropout3d(_DropoutNd, function="dropout3d"): ...


class AlphaDropout(_DropoutNd, function="alpha_dropout"):
    def forward(self, input: Tensor) -> Tensor:
        return F.alpha_dropout(input, self.p, self.training)  # never in place, as in PyTorch


class FeatureAlphaDropout(_DropoutNd, function="feature_alpha_dropout"):
    def forward(self, input: Tensor) -> Tensor:
        return F.feature_alpha_dropout(input, self.p, self.training)
