"""What PyTorch says on a machine with only a CPU, when nothing is being traced, compiled or differentiated."""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

import tinytensor as tt
from tinytensor._core.modes import open_modes
from tinytensor._kernels.simd.cpu import instruction_set

_BUILT_WITHOUT = "USE_CUDA=0, USE_CUDNN=OFF, USE_MKL=OFF, USE_MKLDNN=OFF, USE_NNPACK=OFF, USE_OPENMP=OFF"


def yes() -> bool:
    return True


def no() -> bool:
    return False


def zero() -> int:
    return 0


def one() -> int:
    return 1


def nothing() -> None:
    return None


def empty_list() -> list[Any]:
    return []


# Devices


def is_bf16_supported(including_emulation: bool = True) -> bool:
    return False


def no_memory(device: object = None) -> int:
    return 0


def current_accelerator(check_available: bool = False) -> None:
    return None


def get_accelerator() -> tt.device:
    return tt.device("cpu")


def seed_no_device(seed: int) -> None:
    int(seed)


def current_device() -> str:
    return "cpu"


def set_device(device: object) -> None:
    """All the CPUs are one device."""


def synchronize(device: object = None) -> None:
    """Every operation has ended when its call returns."""


def get_cpu_capability() -> str:
    return "AVX512" if "avx512" in instruction_set else "AVX2" if "avx" in instruction_set else "DEFAULT"


def show_config() -> str:
    """Libraries look for these settings in it."""
    return f"tinytensor {tt.__version__}, in place of PyTorch\n  - Build settings: {_BUILT_WITHOUT}\n"


def get_privateuse1_backend_name() -> str:
    return "privateuseone"


def set_rng_state_all(new_states: Iterable[tt.Tensor]) -> None:
    """PyTorch keeps them for a CUDA that never starts."""


def get_device_module(device: tt.device | str | None = None) -> ModuleType:
    kind = "cpu" if device is None else tt.device(device).type
    if kind not in ("cpu", "cuda", "mps", "mtia", "xpu"):
        raise RuntimeError(f"get_device_module: there is no module torch.{kind}")
    return import_module(f"torch.{kind}")


def is_compile_supported(device_type: str) -> bool:
    return tt.device(device_type).type == "cpu"


def is_torchelastic_launched() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ


def log_api_usage_once(event: str, /) -> None:
    """PyTorch's own builds log nothing either."""


# Tensors


def is_transformed(tensor: tt.Tensor, /) -> bool:
    """Whether the `vmap` of old releases has wrapped it."""
    return False


def count_modes() -> int:
    return len(open_modes())


def is_any_mode_open() -> bool:
    return bool(open_modes())


def is_fake(x: object) -> bool:
    return False


def is_traceable_wrapper_subclass(t: object) -> bool:
    return isinstance(t, tt.Tensor) and hasattr(t, "__tensor_flatten__") and hasattr(t, "__tensor_unflatten__")


class UnpackedDualTensor(NamedTuple):
    primal: tt.Tensor
    tangent: None


def unpack_dual(tensor: tt.Tensor, *, level: int | None = None) -> UnpackedDualTensor:
    return UnpackedDualTensor(tensor, None)


# Conditions on sizes, which are never symbolic


def guard(a: bool) -> bool:
    if not isinstance(a, bool):
        raise AssertionError(f"expected a bool, got {type(a).__name__}")
    return a


def statically_known_true(x: bool) -> bool:
    return guard(x)
