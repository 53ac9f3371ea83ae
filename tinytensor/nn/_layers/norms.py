"""Normalisation."""

from __future__ import annotations

from typing import Any, ClassVar

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.nn import _toplevel as toplevel
from tinytensor.nn import functional as F
from tinytensor.nn import init
from tinytensor.nn._layers.configured import Device, DType, Layer, Sizes, Stateless, _ntuple
from tinytensor.nn._module.module import Module
from tinytensor.nn._module.parameter import Parameter


def _add_affine(layer: Module, shape: Sizes, device: Device, dtype: DType, **wanted: bool) -> None:
    for name, is_wanted in wanted.items():
        if is_wanted:
            setattr(layer, name, Parameter(toplevel.empty(shape, device=device, dtype=dtype)))
        else:
            layer.register_parameter(name, None)


def _reset_affine(layer: Module) -> None:
    init.ones_(layer.weight)
    if layer.bias is not None:
        init.zeros_(layer.bias)


class LayerNorm(Layer):
    """`functional.layer_norm` as a layer."""

    _shown_ = "{normalized_shape}, eps={eps}, elementwise_affine={elementwise_affine}, bias={bias}"

    def __init__(
        self, normalized_shape: Sizes, eps: float = 1e-5, elementwise_affine: bool = True, bias: bool = True,
        device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure_(locals(), normalized_shape=_ntuple(1)(normalized_shape))
        _add_affine(self, self.normalized_shape, device, dtype, weight=elementwise_affine,
                    bias=elementwise_affine and bias)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Set the weight to ones, and the bias to zeros."""
        if self.elementwise_affine:
            _reset_affine(self)

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(Layer):
    """`functional.rms_norm` as a layer."""

    _shown_ = "{normalized_shape}, eps={eps}, elementwise_affine={elementwise_affine}"

    def __init__(
        self, normalized_shape: Sizes, eps: float | None = None, elementwise_affine: bool = True, device: Device = None,
        dtype: DType = None,
    ) -> None:
        self._configure_(locals(), normalized_shape=_ntuple(1)(normalized_shape))
        _add_affine(self, self.normalized_shape, device, dtype, weight=elementwise_affine)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Set the weight to ones."""
        if self.elementwise_affine:
            init.ones_(self.weight)

    def forward(self, x: Tensor) -> Tensor:
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)


class GroupNorm(Layer):
    """`functional.group_norm` as a layer."""

    _shown_ = "{num_groups}, {num_channels}, eps={eps}, affine={affine}, bias={bias}"

    def __init__(
        self, num_groups: int, num_channels: int, eps: float = 1e-5, affine: bool = True, device: Device = None,
        dtype: DType = None, *, bias: bool = True,
    ) -> None:
        self._configure_(locals())
        if num_channels % num_groups:
            raise ValueError(f"{num_channels} channels cannot be divided into {num_groups} groups")
        _add_affine(self, num_channels, device, dtype, weight=affine, bias=affine and bias)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Set the weight to ones, and the bias to zeros."""
        if self.affine:
            _reset_affine(self)

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)


class LocalResponseNorm(Stateless, function="local_response_norm", shown="{size}, alpha={alpha}, beta={beta}, k={k}"):
    def __init__(self, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> None:
        self._configure_(locals())


class _NormBase(Layer):
    """A norm that may keep running statistics."""

    _version = 2  # the first had no `num_batches_tracked`
    _dims_: ClassVar[tuple[int, ...]]  # that an input may have
    _shown_ = ("{num_features}, eps={eps}, momentum={momentum}, affine={affine}, bias={bias}, "
              "track_running_stats={track_running_stats}")

    def __init__(
        self, num_features: int, eps: float = 1e-5, momentum: float | None = 0.1, affine: bool = True,
        track_running_stats: bool = True, device: Device = None, dtype: DType = None, *, bias: bool = True,
    ) -> None:
        self._configure_(locals())
        _add_affine(self, num_features, device, dtype, weight=affine, bias=affine and bias)
        if track_running_stats:
            self.register_buffer("running_mean", toplevel.zeros(num_features, device=device, dtype=dtype))
            self.register_buffer("running_var", toplevel.ones(num_features, device=device, dtype=dtype))
            self.register_buffer("num_batches_tracked", toplevel.tensor(0, device=device, dtype=tt.int64))
        else:
            for name in "running_mean", "running_var", "num_batches_tracked":
                self.register_buffer(name, None)
        self.reset_parameters()

    def reset_running_stats(self) -> None:
        """Forget the batches that have been seen."""
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        """Reset the weight, the bias and the running statistics."""
        self.reset_running_stats()
        if self.affine:
            _reset_affine(self)

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim not in self._dims_:
            raise ValueError(f"expected {' or '.join(map(str, self._dims_))} dims, got {input.ndim}")

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, local_metadata: dict[str, Any], *others: Any, **keywords: Any
    ) -> None:
        if (local_metadata.get("version") or 1) < 2 and self.track_running_stats:
            count = self.num_batches_tracked
            if count is None or count.is_meta:
                count = tt.tensor(0)
            state_dict.setdefault(f"{prefix}num_batches_tracked", count)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *others, **keywords)


class _BatchNorm(_NormBase):
    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        mean, variance, momentum = self.running_mean, self.running_var, self.momentum
        if self.training and not self.track_running_stats:
            mean = variance = None
        elif self.training and self.num_batches_tracked is not None:
            self.num_batches_tracked.add_(1)
            if momentum is None:
                momentum = 1 / int(self.num_batches_tracked)
        from_batch = self.training or (mean is None and variance is None)
        return F.batch_norm(input, mean, variance, self.weight, self.bias, from_batch, momentum or 0.0, self.eps)


class _InstanceNorm(_NormBase):
    def __init__(
        self, num_features: int, eps: float = 1e-5, momentum: float | None = 0.1, affine: bool = False,
        track_running_stats: bool = False, device: Device = None, dtype: DType = None, *, bias: bool = True,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)

    def _get_no_batch_dim(self) -> int:
        return self._dims_[0]

    def _apply_instance_norm(self, input: Tensor) -> Tensor:
        return F.instance_norm(input, self.running_mean, self.running_var, self.weight, self.bias,
                               self.training or not self.track_running_stats, self.momentum or 0.0, self.eps)

    def _handle_no_batch_input(self, input: Tensor) -> Tensor:
        return self._apply_instance_norm(input.unsqueeze(0)).squeeze(0)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        unbatched_dims = self._get_no_batch_dim()
        channels = input.shape[input.ndim - unbatched_dims]
        if self.affine and channels != self.num_features:
            raise ValueError(f"expected {self.num_features} channels, got {channels}")
        if input.ndim == unbatched_dims:
            return self._handle_no_batch_input(input)
        return self._apply_instance_norm(input)


class BatchNorm1d(_BatchNorm):
    """`functional.batch_norm` of vectors or sequences."""

    _dims_ = 2, 3


class BatchNorm2d(_BatchNorm):
    """`functional.batch_norm` of images."""

    _dims_ = (4,)


class BatchNorm3d(_BatchNorm):
    """`functional.batch_norm` of volumes."""

    _dims_ = (5,)


class InstanceNorm1d(_InstanceNorm):
    """`functional.instance_norm` of sequences."""

    _dims_ = 2, 3


class InstanceNorm2d(_InstanceNorm):
    """`functional.instance_norm` of images."""

    _dims_ = 3, 4


class InstanceNorm3d(_InstanceNorm):
    """`functional.instance_norm` of volumes."""

    _dims_ = 4, 5


class SyncBatchNorm(_BatchNorm):
    """A batch norm for any number of dims. There are no other processes to share statistics with."""

    def __init__(
        self, num_features: int, eps: float = 1e-5, momentum: float | None = 0.1, affine: bool = True,
        track_running_stats: bool = True, process_group: None = None, device: Device = None, dtype: DType = None, *,
        bias: bool = True,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        self.process_group = process_group

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim < 2:
            raise ValueError(f"expected at least 2 dims, got {input.ndim}")

    @classmethod
    def convert_sync_batchnorm(cls, module: Module, process_group: None = None) -> Module:
        """The module, with a `SyncBatchNorm` of the same tensors in place of each batch norm."""
        converted = module
        if isinstance(module, _BatchNorm):
            converted = SyncBatchNorm(module.num_features, module.eps, module.momentum, module.affine,
                                      module.track_running_stats, process_group, bias=module.bias is not None)
            for name in "weight", "bias", "running_mean", "running_var", "num_batches_tracked", "training":
                setattr(converted, name, getattr(module, name))
        for name, child in module.named_children():
            converted.add_module(name, cls.convert_sync_batchnorm(child, process_group))
        return converted
