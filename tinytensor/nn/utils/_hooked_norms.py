"""Weight norm and spectral norm in their older form, as hooks. Its keys are in many published checkpoints."""

from __future__ import annotations

from tinytensor import Tensor
from tinytensor.nn._layers import Module, Parameter
from tinytensor.nn.utils._parametrize import Changed
from tinytensor.nn.utils._reparametrized import (
    _check_iterations,
    _output_dim,
    _singular_guesses,
    _spectral_norm,
    _weight_norm,
    norm_except_dim,
)


class _WeightNormHook:
    """The hook that computes the weight before each call."""

    parts: tuple[str, ...] = "g", "v"

    def __init__(self, name: str, dim: int) -> None:
        self.name, self.dim = name, dim

    def compute_weight(self, module: Module) -> Tensor:
        return _weight_norm(getattr(module, f"{self.name}_v"), getattr(module, f"{self.name}_g"), self.dim)

    def __call__(self, module: Module, inputs: object) -> None:
        setattr(module, self.name, self.compute_weight(module))


class _SpectralNormHook:
    """The hook that divides the weight before each call."""

    parts: tuple[str, ...] = "orig", "u", "v"

    def __init__(self, name: str, n_power_iterations: int, dim: int, eps: float) -> None:
        _check_iterations(n_power_iterations)
        self.name, self.n_power_iterations, self.dim, self.eps = name, n_power_iterations, dim, eps

    def compute_weight(self, module: Module, do_power_iteration: bool = False) -> Tensor:
        weight, u, v = (getattr(module, f"{self.name}_{part}") for part in self.parts)
        steps = self.n_power_iterations if do_power_iteration else 0
        return _spectral_norm(weight, u, v, self.dim, steps, self.eps, v_first=True)

    def __call__(self, module: Module, inputs: object) -> None:
        setattr(module, self.name, self.compute_weight(module, module.training))


class _SpectralNormSaveHook:
    """PyTorch's pickles hold these two. They mark and convert the states of its first versions, which is left to it."""

    def __call__(self, *args: object) -> None:
        pass


class _SpectralNormLoadHook(_SpectralNormSaveHook): ...


def _add_hook(module: Module, hook: _WeightNormHook | _SpectralNormHook, *tensors: Tensor) -> None:
    if module._parameters.pop(hook.name, None) is None:
        raise RuntimeError(f"{hook.name!r} is not a parameter; it may have a norm already")
    for part, tensor in zip(hook.parts, tensors, strict=True):
        if isinstance(tensor, Parameter):
            module.register_parameter(f"{hook.name}_{part}", tensor)
        else:
            module.register_buffer(f"{hook.name}_{part}", tensor)
    module.register_forward_pre_hook(hook)


def _remove_hook(module: Changed, name: str, kind: type[_WeightNormHook | _SpectralNormHook]) -> Changed:
    for key, hook in module._forward_pre_hooks.items():
        if isinstance(hook, kind) and hook.name == name:
            setattr(module, name, Parameter(hook.compute_weight(module)))
            for part in hook.parts:
                delattr(module, f"{name}_{part}")
            del module._forward_pre_hooks[key]
            return module
    raise ValueError(f"{name!r} has no such norm")


def weight_norm(module: Changed, name: str = "weight", dim: int | None = 0) -> Changed:
    """Keep a weight as a length, `weight_g`, and a direction, `weight_v`, for each index of `dim`.

    >>> list(tt.nn.utils.weight_norm(tt.nn.Linear(2, 3)).state_dict())
    ['bias', 'weight_g', 'weight_v']
    """
    hook, weight = _WeightNormHook(name, -1 if dim is None else dim), getattr(module, name)
    _add_hook(module, hook, Parameter(norm_except_dim(weight, 2, hook.dim)), Parameter(weight))
    setattr(module, name, hook.compute_weight(module))  # no view: writing to it must not change the direction
    return module


def remove_weight_norm(module: Changed, name: str = "weight") -> Changed:
    """Make the weight one parameter again, which saves computing it at each call.

    >>> list(tt.nn.utils.remove_weight_norm(tt.nn.utils.weight_norm(tt.nn.Linear(2, 3))).state_dict())
    ['bias', 'weight']
    """
    return _remove_hook(module, name, _WeightNormHook)


def spectral_norm(
    module: Changed, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None
) -> Changed:
    """Divide a weight by an estimate of its largest singular value, which each call in training refines.

    >>> list(tt.nn.utils.spectral_norm(tt.nn.Linear(2, 3)).state_dict())
    ['bias', 'weight_orig', 'weight_u', 'weight_v']
    """
    hook, weight = _SpectralNormHook(name, n_power_iterations, _output_dim(module, dim), eps), getattr(module, name)
    _add_hook(module, hook, weight, *_singular_guesses(weight, hook.dim, eps))
    setattr(module, name, weight.data)
    return module


def remove_spectral_norm(module: Changed, name: str = "weight") -> Changed:
    """Make the divided weight a plain parameter.

    >>> list(tt.nn.utils.remove_spectral_norm(tt.nn.utils.spectral_norm(tt.nn.Linear(2, 3))).state_dict())
    ['bias', 'weight']
    """
    return _remove_hook(module, name, _SpectralNormHook)
