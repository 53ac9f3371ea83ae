"""Normalisation."""

from __future__ import annotations

from typing import Any, ClassVar

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.nn import functional as F
from tinytensor.nn import init
from tinytensor.nn._layers.configured import Device, DType, Layer, Sizes, Stateless, _ntuple
from tinytensor.nn._layers.module import Module
from tinytensor.nn._layers.parameter import new_parameter


class _Affine(Layer):
    def _add_parameters(self, shape: tuple[int, ...], device: Device, dtype: DType, **wanted: bool) -> None:
        for name, is_wanted in wanted.items():
            self.register_parameter(name, new_parameter(*shape, device=device, dtype=dtype) if is_wanted else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Set the weight to ones, and the bias to zeros."""
        for name, value in ("weight", 1), ("bias", 0):
            if getattr(self, name, None) is not None:
                init.constant_(getattr(self, name), value)


class LayerNorm(_Affine):
    """`functional.layer_norm` as a layer."""

    _shown = "{normalized_shape}, eps={eps}, elementwise_affine={elementwise_affine}, bias={bias}"

    def __init__(
        self, normalized_shape: Sizes, eps: float = 1e-5, elementwise_affine: bool = True, bias: bool = True,
        device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure(locals(), normalized_shape=_ntuple(1)(normalized_shape))
        self._add_parameters(self.normalized_shape, device, dtype, weight=elementwise_affine,
                             bias=elementwise_affine and bias)

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(_Affine):
    """`functional.rms_norm` as a layer."""

    _shown = "{normalized_shape}, eps={eps}, elementwise_affine={elementwise_affine}"

    def __init__(
        self, normalized_shape: Sizes, eps: float | None = None, elementwise_affine: bool = True, device: Device = None,
        dtype: DType = None,
    ) -> None:
        self._configure(locals(), normalized_shape=_ntuple(1)(normalized_shape))
        self._add_parameters(self.normalized_shape, device, dtype, weight=elementwise_affine)

    def forward(self, x: Tensor) -> Tensor:
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)


class GroupNorm(_Affine):
    """`functional.group_norm` as a layer."""

    _shown = "{num_groups}, {num_channels}, eps={eps}, affine={affine}, bias={bias}"

    def __init__(
        self, num_groups: int, num_channels: int, eps: float = 1e-5, affine: bool = True, device: Device = None,
        dtype: DType = None, *, bias: bool = True,
    ) -> None:
        self._configure(locals())
        if num_channels % num_groups:
            raise ValueError(f"{num_channels} channels cannot be divided into {num_groups} groups")
        self._add_parameters((num_channels,), device, dtype, weight=affine, bias=affine and bias)

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)


class LocalResponseNorm(Stateless, function="local_response_norm", shown="{size}, alpha={alpha}, beta={beta}, k={k}"):
    def __init__(self, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> None:
        self._configure(locals())


class _NormBase(_Affine):
    """A norm that may keep running statistics."""

    _version = 2  # the first had no `num_batches_tracked`
    _dims: ClassVar[tuple[int, ...]]  # that an input may have
    _shown = ("{num_features}, eps={eps}, momentum={momentum}, affine={affine}, bias={bias}, "
              "track_running_stats={track_running_stats}")

    def __init__(
        self, num_features: int, eps: float = 1e-5, momentum: float | None = 0.1, affine: bool = True,
        track_running_stats: bool = True, device: Device = None, dtype: DType = None, *, bias: bool = True,
    ) -> None:
        self._configure(locals())
        for name in "running_mean", "running_var", "num_batches_tracked":
            shape, kind = (num_features, dtype) if "running" in name else ((), tt.int64)
            self.register_buffer(name, tt.empty(shape, device=device, dtype=kind) if track_running_stats else None)
        self._add_parameters((num_features,), device, dtype, weight=affine, bias=affine and bias)

    def reset_running_stats(self) -> None:
        """Forget the batches that have been seen."""
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        """Reset the weight, the bias and the running statistics."""
        self.reset_running_stats()
        super().reset_parameters()

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim not in self._dims:
            raise ValueError(f"expected {' or '.join(map(str, self._dims))} dims, got {input.ndim}")

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, local_metadata: dict[str, Any], *others: Any, **keywords: Any
    ) -> None:
        if (local_metadata.get("version") or 1) < 2 and (count := self.num_batches_tracked) is not None:
            state_dict.setdefault(f"{prefix}num_batches_tracked", tt.tensor(0) if count.is_meta else count)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *others, **keywords)


class _BatchNorm(_NormBase):
    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        mean, variance, momentum, training = self.running_mean, self.running_var, self.momentum, self.training
        if training and not self.track_running_stats:
            mean = variance = None
        elif training and self.num_batches_tracked is not None:
            self.num_batches_tracked.add_(1)
            momentum = 1 / int(self.num_batches_tracked) if momentum is None else momentum
        return F.batch_norm(input, mean, variance, self.weight, self.bias, training or mean is None, momentum or 0.0,
                            self.eps)


class _InstanceNorm(_NormBase):
    def __init__(
        self, num_features: int, eps: float = 1e-5, momentum: float | None = 0.1, affine: bool = False,
        track_running_stats: bool = False, device: Device = None, dtype: DType = None, *, bias: bool = True,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        batch = input.unsqueeze(0) if input.ndim == self._dims[0] else input
        if self.affine and batch.shape[1] != self.num_features:
            raise ValueError(f"expected {self.num_features} channels, got {batch.shape[1]}")
        result = F.instance_norm(batch, self.running_mean, self.running_var, self.weight, self.bias,
                                 self.training or not self.track_running_stats, self.momentum or 0.0, self.eps)
        return result if batch is input else result.squeeze(0)


class BatchNorm1d(_BatchNorm):
    """`functional.batch_norm` of vectors or sequences."""

    _dims = 2, 3


class BatchNorm2d(_BatchNorm):
    """`functional.batch_norm` of images."""

    _dims = (4,)


class BatchNorm3d(_BatchNorm):
    """`functional.batch_norm` of volumes."""

    _dims = (5,)


class InstanceNorm1d(_InstanceNorm):
    """`functional.instance_norm` of sequences."""

    _dims = 2, 3


class InstanceNorm2d(_InstanceNorm):
    """`functional.instance_norm` of images."""

    _dims = 3, 4


class InstanceNorm3d(_InstanceNorm):
    """`functional.instance_norm` of volumes."""

    _dims = 4, 5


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
        """The module itself, whose batch norms compute the same in one process."""
        return module
