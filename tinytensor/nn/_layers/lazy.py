"""Layers that take their sizes from their first input, or from the state that is loaded into them."""

from __future__ import annotations

from typing import Any, ClassVar

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.nn._layers import linear, norms
from tinytensor.nn._layers.configured import Device, DType, Sizes
from tinytensor.nn._layers.convolution import Conv1d, Conv2d, Conv3d, ConvTranspose1d, ConvTranspose2d, ConvTranspose3d
from tinytensor.nn._module.parameter import UninitializedBuffer, UninitializedParameter, is_lazy


class LazyModuleMixin:
    """It comes before a subclass of `Module`. The first call runs `initialize_parameters`, and changes the class."""

    cls_to_become: ClassVar[Any] = None

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._load_hook = self._register_load_state_dict_pre_hook(self._lazy_load_hook)
        self._initialize_hook = self.register_forward_pre_hook(self._infer_parameters, with_kwargs=True)

    def initialize_parameters(self, *args: Any, **kwargs: Any) -> None:
        """Given the first call's arguments, `materialize` each uninitialised tensor."""
        raise NotImplementedError(f"{type(self).__name__} must define initialize_parameters")

    def has_uninitialized_params(self: Any) -> bool:
        """Whether a parameter or a buffer has no shape yet."""
        return any(map(is_lazy, (*self._parameters.values(), *self._buffers.values())))

    def _lazy_load_hook(self: Any, state_dict: dict[str, Any], prefix: str, *others: Any) -> None:
        for name, own in (self._parameters | self._buffers).items():
            if is_lazy(own) and not is_lazy(given := state_dict.get(prefix + name, own)):
                own.materialize(given.shape)
        self._settle_buffers_()

    def _infer_parameters(self: Any, module: Any, args: Any, kwargs: Any = None) -> None:
        module.initialize_parameters(*args, **(kwargs or {}))
        if module.has_uninitialized_params():
            raise RuntimeError(f"{type(module).__name__} has not been fully initialized")
        module._settle_buffers_()
        for name in "_initialize_hook", "_load_hook":
            vars(module).pop(name).remove()
        module.__class__ = module.cls_to_become or type(module)

    def _settle_buffers_(self: Any) -> None:
        """No object can change its class to `Tensor` itself, so a plain view takes the place of each."""
        self._buffers.update({name: each.data for name, each in self._buffers.items()
                              if type(each) is UninitializedBuffer.cls_to_become})


class _Lazy(LazyModuleMixin):
    """Its layer is first built with sizes of 0."""

    def __init_subclass__(cls, becomes: Any = None, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if becomes:
            cls.cls_to_become = becomes
            cls.__doc__ = f"A `{becomes.__name__}` that takes the size of its input from its first call or its state."
            for name in {"_rank_", "_dims_"} & vars(becomes).keys():
                setattr(cls, name, getattr(becomes, name))

    def _defer_(self, device: Device, dtype: DType, **wanted: bool) -> None:
        for name in filter(wanted.get, wanted):
            kind = UninitializedBuffer if name.startswith("running") else UninitializedParameter
            setattr(self, name, kind(device=device, dtype=dtype))

    def _materialize_(self, **shapes: tuple[int, ...]) -> None:
        for name, shape in shapes.items():
            if getattr(self, name) is not None:
                getattr(self, name).materialize(shape)
        self.reset_parameters()

    def reset_parameters(self: Any) -> None:
        """Draw them anew, once their sizes are known from an input."""
        if getattr(self, self._size_) and not self.has_uninitialized_params():
            super().reset_parameters()  # type: ignore[misc]


class LazyLinear(_Lazy, linear.Linear, becomes=linear.Linear):
    _size_ = "in_features"

    def __init__(self, out_features: int, bias: bool = True, device: Device = None, dtype: DType = None) -> None:
        super().__init__(0, out_features, False)
        self._defer_(device, dtype, weight=True, bias=bias)

    def initialize_parameters(self, input: Tensor) -> None:
        if self.has_uninitialized_params():
            self.in_features = input.shape[-1]
            self._materialize_(weight=(self.out_features, self.in_features), bias=(self.out_features,))
        elif input.shape[-1] != self.weight.shape[-1]:
            raise AssertionError(f"the loaded weight takes {self.weight.shape[-1]} features; got {input.shape[-1]}")
        self.in_features = input.shape[-1]


class _LazyConvXdMixin(_Lazy):
    _size_ = "in_channels"

    def initialize_parameters(self: Any, input: Tensor, *args: Any, **kwargs: Any) -> None:
        if not self.has_uninitialized_params():
            return
        if input.ndim - self._rank_ not in (1, 2):
            raise RuntimeError(f"expected {self._rank_ + 1} or {self._rank_ + 2} dims, got {input.ndim}")
        if (channels := input.shape[-self._rank_ - 1]) % self.groups:
            raise ValueError(f"{channels} channels cannot be divided into {self.groups} groups")
        self.in_channels = channels
        first, second = (channels, self.out_channels) if self.transposed else (self.out_channels, channels)
        self._materialize_(weight=(first, second // self.groups, *self.kernel_size), bias=(self.out_channels,))


class _LazyConv(_LazyConvXdMixin):
    def __init__(
        self, out_channels: int, kernel_size: Sizes, stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1,
        groups: int = 1, bias: bool = True, padding_mode: str = "zeros", device: Device = None, dtype: DType = None,
    ) -> None:
        super().__init__(0, out_channels, kernel_size, stride, padding, dilation, groups, False, padding_mode)
        self._defer_(device, dtype, weight=True, bias=bias)


class _LazyConvTranspose(_LazyConvXdMixin):
    def __init__(
        self, out_channels: int, kernel_size: Sizes, stride: Sizes = 1, padding: Sizes = 0, output_padding: Sizes = 0,
        groups: int = 1, bias: bool = True, dilation: Sizes = 1, padding_mode: str = "zeros", device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(0, out_channels, kernel_size, stride, padding, output_padding, groups, False, dilation,
                         padding_mode)
        self._defer_(device, dtype, weight=True, bias=bias)


class _LazyNormBase(_Lazy, norms._NormBase):
    _size_ = "num_features"

    def __init__(
        self, eps: float = 1e-5, momentum: float | None = 0.1, affine: bool = True, track_running_stats: bool = True,
        device: Device = None, dtype: DType = None, *, bias: bool = True,
    ) -> None:
        super().__init__(0, eps, momentum, False, False)
        self.affine, self.track_running_stats = affine, track_running_stats
        self._defer_(device, dtype, weight=affine, bias=affine and bias, running_mean=track_running_stats,
                     running_var=track_running_stats)
        if track_running_stats:
            self.num_batches_tracked = tt.tensor(0, device=device)

    def initialize_parameters(self, input: Tensor) -> None:
        if self.has_uninitialized_params():
            self.num_features = input.shape[1]
            self._materialize_(**dict.fromkeys(["weight", "bias", "running_mean", "running_var"], (input.shape[1],)))


class LazyConv1d(_LazyConv, Conv1d, becomes=Conv1d): ...


class LazyConv2d(_LazyConv, Conv2d, becomes=Conv2d): ...


class LazyConv3d(_LazyConv, Conv3d, becomes=Conv3d): ...


class LazyConvTranspose1d(_LazyConvTranspose, ConvTranspose1d, becomes=ConvTranspose1d): ...


class LazyConvTranspose2d(_LazyConvTranspose, ConvTranspose2d, becomes=ConvTranspose2d): ...


class LazyConvTranspose3d(_LazyConvTranspose, ConvTranspose3d, becomes=ConvTranspose3d): ...


class LazyBatchNorm1d(_LazyNormBase, norms._BatchNorm, becomes=norms.BatchNorm1d): ...


class LazyBatchNorm2d(_LazyNormBase, norms._BatchNorm, becomes=norms.BatchNorm2d): ...


class LazyBatchNorm3d(_LazyNormBase, norms._BatchNorm, becomes=norms.BatchNorm3d): ...


class LazyInstanceNorm1d(_LazyNormBase, norms._InstanceNorm, becomes=norms.InstanceNorm1d): ...


class LazyInstanceNorm2d(_LazyNormBase, norms._InstanceNorm, becomes=norms.InstanceNorm2d): ...


class LazyInstanceNorm3d(_LazyNormBase, norms._InstanceNorm, becomes=norms.InstanceNorm3d): ...
