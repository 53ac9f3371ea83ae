"""Pooling."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tinytensor import Tensor
from tinytensor.nn import functional as F
from tinytensor.nn._layers.configured import Sizes, Stateless, _ntuple

_WINDOW = "kernel_size={kernel_size}, stride={stride}, padding={padding}"


class _MaxPoolNd(Stateless, function="max_pool{}d", shown=_WINDOW + ", dilation={dilation}, ceil_mode={ceil_mode}"):
    def __init__(
        self, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, dilation: Sizes = 1,
        return_indices: bool = False, ceil_mode: bool = False,
    ) -> None:
        self._configure_(locals(), stride=kernel_size if stride is None else stride)

    def forward(self, input: Tensor) -> Any:
        return getattr(F, self._function_)(input, self.kernel_size, self.stride, self.padding, self.dilation,
                                           ceil_mode=self.ceil_mode, return_indices=self.return_indices)


class _MaxUnpoolNd(Stateless, function="max_unpool{}d", shown=_WINDOW):
    def __init__(self, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0) -> None:
        stride = kernel_size if stride is None else stride
        kernel_size, stride, padding = map(_ntuple(self._rank_), (kernel_size, stride, padding))
        self._configure_(locals())

    def forward(self, input: Tensor, indices: Tensor, output_size: Sizes | None = None) -> Any:  # type: ignore[override]
        return getattr(F, self._function_)(input, indices, self.kernel_size, self.stride, self.padding, output_size)


class _FractionalMaxPoolNd(Stateless, function="fractional_max_pool{}d"):
    def __init__(
        self, kernel_size: Sizes, output_size: Sizes | None = None, output_ratio: Any = None,
        return_indices: bool = False, _random_samples: Tensor | None = None,
    ) -> None:
        if (output_size is None) == (output_ratio is None):
            raise ValueError("expected either an output_size or an output_ratio")
        given = {"kernel_size": kernel_size, "output_size": output_size, "output_ratio": output_ratio}
        self._configure_({name: size and _ntuple(self._rank_)(size) for name, size in given.items()},
                         return_indices=return_indices)
        self.register_buffer("_random_samples", _random_samples)

    def forward(self, input: Tensor) -> Any:
        return getattr(F, self._function_)(input, self.kernel_size, self.output_size, self.output_ratio,
                                           self.return_indices, _random_samples=self._random_samples)


class _AvgPoolNd(Stateless, function="avg_pool{}d", shown=_WINDOW):
    _before_settings_ = {"padding": 0, "ceil_mode": False, "count_include_pad": True, "divisor_override": None}

    def __init__(
        self, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, ceil_mode: bool = False,
        count_include_pad: bool = True, divisor_override: int | None = None,
    ) -> None:
        self._configure_(locals(), stride=kernel_size if stride is None else stride)


class AvgPool1d(_AvgPoolNd, function="avg_pool1d"):
    def __init__(
        self, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> None:
        stride = kernel_size if stride is None else stride
        kernel_size, stride, padding = map(_ntuple(1), (kernel_size, stride, padding))
        self._configure_(locals())


class _LPPoolNd(Stateless, function="lp_pool{}d", shown="all"):
    def __init__(
        self, norm_type: float, kernel_size: Sizes, stride: Sizes | None = None, ceil_mode: bool = False
    ) -> None:
        self._configure_(locals())


class _AdaptiveAvgPoolNd(Stateless, function="adaptive_avg_pool{}d", shown="all"):
    def __init__(self, output_size: int | Iterable[int | None]) -> None:
        self._configure_(locals())


class _AdaptiveMaxPoolNd(Stateless, function="adaptive_max_pool{}d", shown="output_size={output_size}"):
    def __init__(self, output_size: int | Iterable[int | None], return_indices: bool = False) -> None:
        self._configure_(locals())


class MaxPool1d(_MaxPoolNd, rank=1): ...


class MaxPool2d(_MaxPoolNd, rank=2): ...


class MaxPool3d(_MaxPoolNd, rank=3): ...


class MaxUnpool1d(_MaxUnpoolNd, rank=1): ...


class MaxUnpool2d(_MaxUnpoolNd, rank=2): ...


class MaxUnpool3d(_MaxUnpoolNd, rank=3): ...


class FractionalMaxPool2d(_FractionalMaxPoolNd, rank=2): ...


class FractionalMaxPool3d(_FractionalMaxPoolNd, rank=3): ...


class AvgPool2d(_AvgPoolNd, rank=2): ...


class AvgPool3d(_AvgPoolNd, rank=3): ...


class LPPool1d(_LPPoolNd, rank=1): ...


class LPPool2d(_LPPoolNd, rank=2): ...


class LPPool3d(_LPPoolNd, rank=3): ...


class AdaptiveAvgPool1d(_AdaptiveAvgPoolNd, rank=1): ...


class AdaptiveAvgPool2d(_AdaptiveAvgPoolNd, rank=2): ...


class AdaptiveAvgPool3d(_AdaptiveAvgPoolNd, rank=3): ...


class AdaptiveMaxPool1d(_AdaptiveMaxPoolNd, rank=1): ...


class AdaptiveMaxPool2d(_AdaptiveMaxPoolNd, rank=2): ...


class AdaptiveMaxPool3d(_AdaptiveMaxPoolNd, rank=3): ...
