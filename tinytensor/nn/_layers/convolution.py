"""Convolutions, and their transposes."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from typing import Any, ClassVar

from tinytensor import Tensor
from tinytensor._ops.nn.spatial.convolution import named_padding
from tinytensor.nn import functional as F
from tinytensor.nn import init
from tinytensor.nn._init import gives_pytorchs_numbers
from tinytensor.nn._layers.configured import Device, DType, Sizes, _ntuple, changed_settings
from tinytensor.nn._layers.linear import Weighted

_PADDING_MODES = "zeros", "reflect", "replicate", "circular"


class _ConvNd(Weighted):
    _before_settings_ = {"padding_mode": "zeros"}
    _rank_: ClassVar[int]

    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: tuple[int, ...], stride: tuple[int, ...],
        padding: str | tuple[int, ...], dilation: tuple[int, ...], transposed: bool, output_padding: tuple[int, ...],
        groups: int, bias: bool, padding_mode: str, device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure_(locals())
        if groups <= 0 or in_channels % groups or out_channels % groups:
            raise ValueError(f"{in_channels} and {out_channels} channels cannot be divided into {groups} groups")
        if isinstance(padding, str) and padding != "valid" and (padding != "same" or max(stride) > 1):
            raise ValueError(f"padding can be 'valid', or with a stride of 1, 'same'; got {padding!r}")
        if padding_mode not in _PADDING_MODES:
            raise ValueError(f"padding_mode must be one of {_PADDING_MODES}; got {padding_mode!r}")
        ends = named_padding(padding, kernel_size, dilation) if isinstance(padding, str) else (padding, padding)
        self._reversed_padding_repeated_twice = [end[dim] for dim in reversed(range(len(ends[0]))) for end in ends]
        channels = (in_channels, out_channels // groups) if transposed else (out_channels, in_channels // groups)
        self._add_parameters_((*channels, *kernel_size), out_channels if bias else None, device, dtype)

    def __init_subclass__(cls, rank: int = 0, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if rank:
            cls._rank_ = rank
            function = "conv_transpose" if "Transpose" in cls.__name__ else "conv"
            cls.__doc__ = f"`functional.{function}{rank}d` as a layer."

    def _draw_weight_(self) -> None:
        if self.weight.is_contiguous() or not gives_pytorchs_numbers():
            super()._draw_weight_()
        else:  # PyTorch draws in row-major order, whatever the layout
            drawn = self.weight.contiguous()
            init.kaiming_uniform_(drawn, a=sqrt(5))
            self.weight.copy_(drawn)

    def extra_repr(self) -> str:
        zeros, ones = (0,) * len(self.kernel_size), (1,) * len(self.kernel_size)
        changed = changed_settings(self, kernel_size=None, stride=None, padding=zeros, dilation=ones,
                                   output_padding=zeros, groups=1, bias=True, padding_mode="zeros")
        return ", ".join([f"{self.in_channels}, {self.out_channels}", *changed])


class _Conv(_ConvNd):
    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: Sizes, stride: Sizes = 1, padding: Sizes | str = 0,
        dilation: Sizes = 1, groups: int = 1, bias: bool = True, padding_mode: str = "zeros", device: Device = None,
        dtype: DType = None,
    ) -> None:
        each = _ntuple(self._rank_)
        super().__init__(
            in_channels, out_channels, each(kernel_size), each(stride),
            padding if isinstance(padding, str) else each(padding), each(dilation), False, each(0), groups, bias,
            padding_mode, device, dtype,
        )

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Any:
        padding = self.padding
        if self.padding_mode != "zeros":
            input = F.pad(input, self._reversed_padding_repeated_twice, mode=self.padding_mode)
            padding = (0,) * self._rank_
        return getattr(F, f"conv{self._rank_}d")(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input: Tensor) -> Any:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    def _output_padding(
        self, input: Tensor, output_size: Sequence[int] | None, stride: Sequence[int], padding: Sequence[int],
        kernel_size: Sequence[int], num_spatial_dims: int, dilation: Sequence[int] | None = None,
    ) -> Any:
        if output_size is None:
            return self.output_padding
        if len(output_size) not in (num_spatial_dims, input.ndim):
            raise ValueError(f"output_size must have {num_spatial_dims} or {input.ndim} items; got {len(output_size)}")
        extras = []
        for dim in range(-num_spatial_dims, 0):
            reach = (1 if dilation is None else dilation[dim]) * (kernel_size[dim] - 1) + 1
            least = (input.shape[dim] - 1) * stride[dim] - 2 * padding[dim] + reach
            if not least <= output_size[dim] < least + stride[dim]:
                raise ValueError(f"a size of {output_size[dim]} is not from {least} to {least + stride[dim] - 1}")
            extras.append(output_size[dim] - least)
        return extras


def _require_zeros(padding_mode: str) -> None:
    if padding_mode != "zeros":
        raise ValueError(f"the padding_mode of a transposed convolution must be 'zeros'; got {padding_mode!r}")


class _ConvTranspose(_ConvTransposeNd):
    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: Sizes, stride: Sizes = 1, padding: Sizes = 0,
        output_padding: Sizes = 0, groups: int = 1, bias: bool = True, dilation: Sizes = 1, padding_mode: str = "zeros",
        device: Device = None, dtype: DType = None,
    ) -> None:
        _require_zeros(padding_mode)
        each = _ntuple(self._rank_)
        super().__init__(in_channels, out_channels, each(kernel_size), each(stride), each(padding), each(dilation),
                         True, each(output_padding), groups, bias, padding_mode, device, dtype)

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Any:
        _require_zeros(self.padding_mode)
        extra = self._output_padding(input, output_size, self.stride, self.padding, self.kernel_size, self._rank_,
                                     self.dilation)
        convolve = getattr(F, f"conv_transpose{self._rank_}d")
        return convolve(input, self.weight, self.bias, self.stride, self.padding, extra, self.groups, self.dilation)


class Conv1d(_Conv, rank=1): ...


class Conv2d(_Conv, rank=2): ...


class Conv3d(_Conv, rank=3): ...


class ConvTranspose1d(_ConvTranspose, rank=1): ...


class ConvTranspose2d(_ConvTranspose, rank=2): ...


class ConvTranspose3d(_ConvTranspose, rank=3): ...
