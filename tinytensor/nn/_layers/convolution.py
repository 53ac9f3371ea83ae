"""Convolutions, and their transposes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from tinytensor import Tensor
from tinytensor._ops.nn.spatial.convolution import named_padding
from tinytensor.nn import functional as F
from tinytensor.nn._layers.configured import Device, DType, Sizes, _ntuple
from tinytensor.nn._layers.linear import Weighted

_PADDING_MODES = "zeros", "reflect", "replicate", "circular"


class _ConvNd(Weighted):
    _rank: ClassVar[int]

    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: tuple[int, ...], stride: tuple[int, ...],
        padding: str | tuple[int, ...], dilation: tuple[int, ...], transposed: bool, output_padding: tuple[int, ...],
        groups: int, bias: bool, padding_mode: str, device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure(locals())
        if groups <= 0 or in_channels % groups or out_channels % groups:
            raise ValueError(f"{in_channels} and {out_channels} channels cannot be divided into {groups} groups")
        if isinstance(padding, str) and padding != "valid" and (padding != "same" or max(stride) > 1):
            raise ValueError(f"padding can be 'valid', or with a stride of 1, 'same'; got {padding!r}")
        if padding_mode not in (modes := _PADDING_MODES[:1] if transposed else _PADDING_MODES):
            raise ValueError(f"padding_mode must be one of {modes}; got {padding_mode!r}")
        ends = named_padding(padding, kernel_size, dilation) if isinstance(padding, str) else (padding, padding)
        self._reversed_padding_repeated_twice = [end[dim] for dim in reversed(range(len(ends[0]))) for end in ends]
        channels = (in_channels, out_channels // groups) if transposed else (out_channels, in_channels // groups)
        self._add_parameters((*channels, *kernel_size), out_channels if bias else None, device, dtype)

    def __init_subclass__(cls, rank: int = 0, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if rank:
            cls._rank = rank
            cls.__doc__ = f"`functional.conv{'_transpose' * ('Transpose' in cls.__name__)}{rank}d` as a layer."

    def extra_repr(self) -> str:
        zeros, ones = (0,) * len(self.kernel_size), (1,) * len(self.kernel_size)
        usual = {"kernel_size": None, "stride": None, "padding": zeros, "dilation": ones, "output_padding": zeros,
                 "groups": 1, "bias": True, "padding_mode": "zeros"}
        own = vars(self) | {"bias": self.bias is not None}
        changed = [f"{name}={own[name]}" for name in usual if own[name] != usual[name]]
        return ", ".join([str(self.in_channels), str(self.out_channels), *changed])


class _Conv(_ConvNd):
    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: Sizes, stride: Sizes = 1, padding: Sizes | str = 0,
        dilation: Sizes = 1, groups: int = 1, bias: bool = True, padding_mode: str = "zeros", device: Device = None,
        dtype: DType = None,
    ) -> None:
        each = _ntuple(self._rank)
        super().__init__(
            in_channels, out_channels, each(kernel_size), each(stride),
            padding if isinstance(padding, str) else each(padding), each(dilation), False, each(0), groups, bias,
            padding_mode, device, dtype,
        )

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Any:
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = F.pad(input, self._reversed_padding_repeated_twice, self.padding_mode), 0
        return getattr(F, f"conv{self._rank}d")(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input: Tensor) -> Any:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: Sizes, stride: Sizes = 1, padding: Sizes = 0,
        output_padding: Sizes = 0, groups: int = 1, bias: bool = True, dilation: Sizes = 1, padding_mode: str = "zeros",
        device: Device = None, dtype: DType = None,
    ) -> None:
        each = _ntuple(self._rank)
        super().__init__(in_channels, out_channels, each(kernel_size), each(stride), each(padding), each(dilation),
                         True, each(output_padding), groups, bias, padding_mode, device, dtype)

    def _padding_for(self, input: Tensor, output_size: Sequence[int]) -> list[int]:
        if len(output_size) not in (self._rank, input.ndim):
            raise ValueError(f"output_size must have {self._rank} or {input.ndim} items; got {len(output_size)}")
        extras = []
        for dim in range(-self._rank, 0):
            reach = self.dilation[dim] * (self.kernel_size[dim] - 1) + 1
            least = (input.shape[dim] - 1) * self.stride[dim] - 2 * self.padding[dim] + reach
            if not least <= output_size[dim] < least + self.stride[dim]:
                raise ValueError(f"a size of {output_size[dim]} is not from {least} to {least + self.stride[dim] - 1}")
            extras.append(output_size[dim] - least)
        return extras

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Any:
        extra = self.output_padding if output_size is None else self._padding_for(input, output_size)
        convolve = getattr(F, f"conv_transpose{self._rank}d")
        return convolve(input, self.weight, self.bias, self.stride, self.padding, extra, self.groups, self.dilation)


class Conv1d(_Conv, rank=1): ...


class Conv2d(_Conv, rank=2): ...


class Conv3d(_Conv, rank=3): ...


class ConvTranspose1d(_ConvTransposeNd, rank=1): ...


class ConvTranspose2d(_ConvTransposeNd, rank=2): ...


class ConvTranspose3d(_ConvTransposeNd, rank=3): ...
