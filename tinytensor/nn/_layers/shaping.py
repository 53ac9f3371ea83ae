"""Layers that pad, resize or rearrange."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tinytensor import Tensor
from tinytensor.nn import functional as F
from tinytensor.nn._layers.configured import Layer, Sizes, Stateless, _ntuple


class Identity(Layer):
    """Returns its input. The constructor ignores any arguments."""

    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


class Flatten(Layer):
    """`Tensor.flatten` as a layer. By default it keeps the batch."""

    _shown_ = "start_dim={start_dim}, end_dim={end_dim}"

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        self._configure_(locals())

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_dim, self.end_dim)


class Unflatten(Layer):
    """`Tensor.unflatten` as a layer."""

    _shown_ = "dim={dim}, unflattened_size={unflattened_size}"

    def __init__(self, dim: int, unflattened_size: Sequence[int]) -> None:
        self._configure_(locals())

    def forward(self, input: Tensor) -> Tensor:
        return input.unflatten(self.dim, self.unflattened_size)


class PixelShuffle(Stateless, function="pixel_shuffle", shown="all"):
    def __init__(self, upscale_factor: int) -> None:
        self._configure_(locals())


class PixelUnshuffle(Stateless, function="pixel_unshuffle", shown="all"):
    def __init__(self, downscale_factor: int) -> None:
        self._configure_(locals())


class ChannelShuffle(Stateless, function="channel_shuffle", shown="all"):
    def __init__(self, groups: int) -> None:
        self._configure_(locals())


class Unfold(Stateless, function="unfold", shown="all"):
    def __init__(self, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1) -> None:
        self._configure_(locals())


class Fold(Stateless, function="fold", shown="all"):
    def __init__(
        self, output_size: Sizes, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
    ) -> None:
        self._configure_(locals())


class Upsample(Stateless, function="interpolate"):
    _before_settings_ = {"recompute_scale_factor": True}

    def __init__(
        self, size: Sizes | None = None, scale_factor: float | tuple[float, ...] | None = None, mode: str = "nearest",
        align_corners: bool | None = None, recompute_scale_factor: bool | None = None,
    ) -> None:
        self._configure_(locals())
        self.name = type(self).__name__
        self.scale_factor: Any
        if isinstance(scale_factor, tuple | list):
            self.scale_factor = tuple(map(float, scale_factor))
        else:
            self.scale_factor = float(scale_factor) if scale_factor else None

    def forward(self, input: Tensor) -> Tensor:
        return F.interpolate(input, self.size, self.scale_factor, self.mode, self.align_corners,
                             recompute_scale_factor=self.recompute_scale_factor)

    def extra_repr(self) -> str:
        amount = "size" if self.scale_factor is None else "scale_factor"
        return f"{amount}={getattr(self, amount)!r}, mode={self.mode!r}"


class UpsamplingNearest2d(Upsample):
    """An `Upsample` that takes the nearest pixel."""

    def __init__(self, size: Sizes | None = None, scale_factor: float | tuple[float, ...] | None = None) -> None:
        super().__init__(size, scale_factor, "nearest")


class UpsamplingBilinear2d(Upsample):
    """An `Upsample` that is bilinear, with aligned corners."""

    def __init__(self, size: Sizes | None = None, scale_factor: float | tuple[float, ...] | None = None) -> None:
        super().__init__(size, scale_factor, "bilinear", True)


class _PadNd(Stateless, function="pad", shown="{padding}"):
    def __init__(self, padding: Sizes) -> None:
        self._configure_(locals(), padding=_ntuple(2 * self._rank_)(padding))


class _ReflectionPadNd(_PadNd):
    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, "reflect")


class _ReplicationPadNd(_PadNd):
    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, "replicate")


class _CircularPadNd(_PadNd):
    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim - self._rank_ not in (1, 2):
            raise ValueError(f"expected {self._rank_ + 1} or {self._rank_ + 2} dims, got {input.ndim}")

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        return F.pad(input, self.padding, "circular")


class _ConstantPadNd(_PadNd, shown="padding={padding}, value={value}"):
    def __init__(self, padding: Sizes, value: float) -> None:
        super().__init__(padding)
        self.value = value

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, "constant", self.value)


class _ZeroPadNd(_ConstantPadNd, shown="{padding}"):
    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 0.0)


class ReflectionPad1d(_ReflectionPadNd, rank=1): ...


class ReflectionPad2d(_ReflectionPadNd, rank=2): ...


class ReflectionPad3d(_ReflectionPadNd, rank=3): ...


class ReplicationPad1d(_ReplicationPadNd, rank=1): ...


class ReplicationPad2d(_ReplicationPadNd, rank=2): ...


class ReplicationPad3d(_ReplicationPadNd, rank=3): ...


class CircularPad1d(_CircularPadNd, rank=1): ...


class CircularPad2d(_CircularPadNd, rank=2): ...


class CircularPad3d(_CircularPadNd, rank=3): ...


class ConstantPad1d(_ConstantPadNd, rank=1): ...


class ConstantPad2d(_ConstantPadNd, rank=2): ...


class ConstantPad3d(_ConstantPadNd, rank=3): ...


class ZeroPad1d(_ZeroPadNd, ConstantPad1d, rank=1): ...


class ZeroPad2d(_ZeroPadNd, ConstantPad2d, rank=2): ...


class ZeroPad3d(_ZeroPadNd, ConstantPad3d, rank=3): ...
