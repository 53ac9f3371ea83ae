"""Settings that cannot change a result on the CPU. They are only remembered, so that they read back."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ContextDecorator, contextmanager
from importlib import import_module
from types import SimpleNamespace
from typing import Any, Self

import tinytensor as tt
from tinytensor.compat._absent import refuse
from tinytensor.compat._running import SDPBackend


@contextmanager
def _assigned(owner: object, **settings: object) -> Iterator[None]:
    """A setting that is None stays as it is."""
    before = {name: getattr(owner, name) for name, value in settings.items() if value is not None}
    for name in before:
        setattr(owner, name, settings[name])
    try:
        yield
    finally:
        for name, value in before.items():
            setattr(owner, name, value)


# Backends


@contextmanager
def cudnn_flags(
    enabled: bool = False, benchmark: bool = False, benchmark_limit: int = 10, deterministic: bool = False,
    allow_tf32: bool = True, fp32_precision: str = "none", depthwise_kernel: str = "auto",
) -> Iterator[None]:
    with _assigned(import_module("torch.backends.cudnn"), enabled=enabled, benchmark=benchmark,
                   deterministic=deterministic, allow_tf32=allow_tf32, fp32_precision=fp32_precision,
                   depthwise_kernel=depthwise_kernel):
        yield


@contextmanager
def mkldnn_flags(
    enabled: bool = False, deterministic: bool = False, allow_tf32: bool = True, fp32_precision: str = "none",
) -> Iterator[None]:
    with _assigned(import_module("torch.backends.mkldnn"), enabled=enabled, deterministic=deterministic,
                   fp32_precision=fp32_precision):
        yield


class CudaMatmul:
    """`backends.cuda.matmul`, whose `allow_tf32` is another face of the precision of float32 products."""

    fp32_precision = "none"
    allow_fp16_accumulation = False
    allow_fp16_reduced_precision_reduction = True
    allow_bf16_reduced_precision_reduction = True

    @property
    def allow_tf32(self) -> bool:
        return tt.get_float32_matmul_precision() != "highest"

    @allow_tf32.setter
    def allow_tf32(self, allowed: bool) -> None:
        tt.set_float32_matmul_precision("high" if allowed else "highest")


# Kernels for attention. There is one, and it serves for each.

_attention = SimpleNamespace(flash=True, math=True, mem_efficient=True, cudnn=True)


class AttentionKernel:
    def __init__(self, name: str) -> None:
        self.name = name

    def enable(self, enabled: bool) -> None:
        setattr(_attention, self.name, enabled)

    def is_enabled(self) -> bool:
        return bool(getattr(_attention, self.name))


def sdp_kernel(
    enable_flash: bool = True, enable_math: bool = True, enable_mem_efficient: bool = True, enable_cudnn: bool = True,
) -> AbstractContextManager[None]:
    return _assigned(_attention, flash=enable_flash, math=enable_math, mem_efficient=enable_mem_efficient,
                     cudnn=enable_cudnn)


def sdpa_kernel(backends: list[SDPBackend] | SDPBackend, set_priority: bool = False) -> AbstractContextManager[None]:
    chosen = [backends] if isinstance(backends, SDPBackend) else backends
    return sdp_kernel(SDPBackend.FLASH_ATTENTION in chosen, SDPBackend.MATH in chosen,
                      SDPBackend.EFFICIENT_ATTENTION in chosen, SDPBackend.CUDNN_ATTENTION in chosen)


# Autocast, which is refused for the CPU

_AUTOCAST_DTYPES = {
    "cpu": tt.bfloat16, "cuda": tt.float16, "hpu": tt.bfloat16, "mps": tt.float16, "mtia": tt.float16,
    "xla": tt.bfloat16, "xpu": tt.float16,
}


class _OpenAutocasts(threading.local):
    def __init__(self) -> None:
        self.stack: list[autocast] = []


_autocasts = _OpenAutocasts()


def is_autocast_available(device_type: str) -> bool:
    return tt.device(device_type).type in _AUTOCAST_DTYPES


def _innermost(device_type: str) -> autocast | None:
    if not is_autocast_available(device_type):
        raise RuntimeError(f"autocast does not support the device type {device_type!r}")
    kind = tt.device(device_type).type
    return next((each for each in reversed(_autocasts.stack) if each.device == kind), None)


def is_autocast_enabled(device_type: str = "cuda") -> bool:
    context = _innermost(device_type)
    return context is not None and context._enabled


def is_any_autocast_enabled() -> bool:
    return any(is_autocast_enabled(kind) for kind in _AUTOCAST_DTYPES if kind != "mps")  # PyTorch leaves that one out


def get_autocast_dtype(device_type: str) -> tt.dtype:
    context = _innermost(device_type)
    return _AUTOCAST_DTYPES[tt.device(device_type).type] if context is None else context.fast_dtype


def get_autocast_cpu_dtype() -> tt.dtype:
    return get_autocast_dtype("cpu")


def get_autocast_gpu_dtype() -> tt.dtype:
    return get_autocast_dtype("cuda")


class autocast(ContextDecorator):
    def __init__(
        self, device_type: str, dtype: tt.dtype | None = None, enabled: bool = True, cache_enabled: bool | None = None,
    ) -> None:
        if not isinstance(device_type, str):
            raise ValueError(f"autocast: device_type must be a str, not {type(device_type).__name__}")
        current = get_autocast_dtype(device_type)
        self.device = tt.device(device_type).type
        self.fast_dtype = current if dtype is None else dtype
        # PyTorch turns it off for any other dtype, and for a CUDA that is not there.
        self._enabled = enabled and self.device != "cuda" and self.fast_dtype in (tt.bfloat16, tt.float16)
        if self._enabled and self.device == "cpu":
            raise NotImplementedError("torch.autocast is not available: cast the model with to(dtype) instead")

    def __enter__(self) -> Self:
        _autocasts.stack.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _autocasts.stack.pop()


class cuda_autocast(autocast):
    def __init__(self, enabled: bool = True, dtype: tt.dtype = tt.float16, cache_enabled: bool = True) -> None:
        super().__init__("cuda", dtype, enabled, cache_enabled)


class cpu_autocast(autocast):
    def __init__(self, enabled: bool = True, dtype: tt.dtype = tt.bfloat16, cache_enabled: bool = True) -> None:
        super().__init__("cpu", dtype, enabled, cache_enabled)


class GradScaler:
    """One that is off, as PyTorch's is for a CUDA that is not there. What needs gradients is left out."""

    def __init__(
        self, device: str = "cuda", init_scale: float = 65536.0, growth_factor: float = 2.0,
        backoff_factor: float = 0.5, growth_interval: int = 2000, enabled: bool = True,
    ) -> None:
        if enabled and device != "cuda":
            refuse(f"torch.amp.GradScaler for {device}")

    def is_enabled(self) -> bool:
        return False

    def get_scale(self) -> float:
        return 1.0

    def scale(self, outputs: Any) -> Any:
        return outputs

    def state_dict(self) -> dict[str, Any]:
        return {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        pass


class CudaGradScaler(GradScaler):
    def __init__(
        self, init_scale: float = 65536.0, growth_factor: float = 2.0, backoff_factor: float = 0.5,
        growth_interval: int = 2000, enabled: bool = True,
    ) -> None:
        pass


# TorchScript's executor and fusers


def jit_switch(returns_previous: bool) -> Callable[[bool], bool | None]:
    state = [True]

    def switch(on: bool, /) -> bool | None:
        previous, state[0] = state[0], on
        return previous if returns_previous else None

    return switch


@contextmanager
def optimized_execution(should_optimize: bool) -> Iterator[None]:
    yield


# The rest

_SHARING_STRATEGIES = ["file_descriptor", "file_system"] if sys.platform == "linux" else ["file_system"]
_chosen = SimpleNamespace(detects_anomalies=False, sharing_strategy=_SHARING_STRATEGIES[0])


class set_detect_anomaly:
    """Only a backward pass would look for them."""

    def __init__(self, mode: bool, check_nan: bool = True) -> None:
        self.prev = _chosen.detects_anomalies
        _chosen.detects_anomalies = mode

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        _chosen.detects_anomalies = self.prev


def is_anomaly_enabled() -> bool:
    return bool(_chosen.detects_anomalies)


def set_sharing_strategy(new_strategy: str) -> None:
    if new_strategy not in _SHARING_STRATEGIES:
        raise AssertionError(f"set_sharing_strategy: expected one of {_SHARING_STRATEGIES}, got {new_strategy!r}")
    _chosen.sharing_strategy = new_strategy


def get_sharing_strategy() -> str:
    return str(_chosen.sharing_strategy)
