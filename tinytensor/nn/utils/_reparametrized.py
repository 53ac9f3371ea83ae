"""Weight norm and spectral norm. `_hooked_norms.py` has their older form."""

from __future__ import annotations

from typing import Any

from tinytensor import Tensor
from tinytensor.nn import functional as F
from tinytensor.nn._layers import Module
from tinytensor.nn._layers.convolution import _ConvTranspose
from tinytensor.nn.utils._parametrize import Changed, register_parametrization


def norm_except_dim(v: Tensor, pow: float = 2, dim: int = 0) -> Tensor:
    """A `dim` of -1 means none."""
    if dim == -1:
        return v.norm(pow)
    shape = [size if i == dim % v.ndim else 1 for i, size in enumerate(v.shape)]
    return v.movedim(dim, 0).reshape(v.shape[dim], -1).norm(pow, 1).view(shape)


def _weight_norm(v: Tensor, g: Tensor, dim: int = 0) -> Tensor:
    return v * (g / norm_except_dim(v, 2, dim))


def _as_matrix(weight: Tensor, dim: int) -> Tensor:
    return weight.movedim(dim, 0).reshape(weight.shape[dim], -1)


def _singular_guesses(weight: Tensor, dim: int, eps: float) -> list[Tensor]:
    return [F.normalize(weight.new_empty(size).normal_(), dim=0, eps=eps) for size in _as_matrix(weight, dim).shape]


def _spectral_norm(weight: Tensor, u: Tensor, v: Tensor, dim: int, steps: int, eps: float, v_first: bool) -> Tensor:
    """Each step of power iteration updates `u` and `v` in place."""
    matrix = _as_matrix(weight, dim)
    updates = [(u, matrix, v), (v, matrix.mH, u)]
    if v_first:
        updates.reverse()
    for _ in range(steps):
        for target, factor, source in updates:
            target.copy_(F.normalize(factor @ source, dim=0, eps=eps))
    return weight / u.vdot(matrix @ v)


def _output_dim(module: Module, dim: int | None) -> int:
    if dim is not None:
        return dim
    return 1 if isinstance(module, _ConvTranspose) else 0


def _check_iterations(count: int) -> None:
    if count <= 0:
        raise ValueError(f"n_power_iterations must be positive; got {count}")


class _WeightNorm(Module):
    def __init__(self, dim: int | None = 0) -> None:
        super().__init__()
        self.dim = -1 if dim is None else dim

    def forward(self, weight_g: Tensor, weight_v: Tensor) -> Tensor:
        return _weight_norm(weight_v, weight_g, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return norm_except_dim(weight, 2, self.dim), weight


class _OlderKeys:
    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, module: Module, state: dict[str, Any], prefix: str, *others: Any) -> None:
        for i, key in enumerate(f"{prefix}{self.name}_{part}" for part in "gv"):
            if key in state:
                state[f"{prefix}parametrizations.{self.name}.original{i}"] = state.pop(key)


def weight_norm(module: Changed, name: str = "weight", dim: int | None = 0) -> Changed:
    """Keep a weight as a length and a direction for each index of `dim`. It loads the older form's keys too.

    >>> list(tt.nn.utils.parametrizations.weight_norm(tt.nn.Linear(2, 3, bias=False)).state_dict())
    ['parametrizations.weight.original0', 'parametrizations.weight.original1']
    """
    register_parametrization(module, name, _WeightNorm(dim), unsafe=True)
    module.register_load_state_dict_pre_hook(_OlderKeys(name))
    return module


class _SpectralNorm(Module):
    def __init__(self, weight: Tensor, n_power_iterations: int, dim: int, eps: float) -> None:
        super().__init__()
        _check_iterations(n_power_iterations)
        self.n_power_iterations, self.dim, self.eps = n_power_iterations, dim, eps
        if weight.ndim > 1:
            for name, guess in zip(("_u", "_v"), _singular_guesses(weight, dim, eps), strict=True):
                self.register_buffer(name, guess)
            _spectral_norm(weight, self._u, self._v, dim, 15, eps, v_first=False)

    def forward(self, weight: Tensor) -> Tensor:
        if weight.ndim == 1:
            return F.normalize(weight, dim=0, eps=self.eps)
        steps = self.n_power_iterations if self.training else 0
        return _spectral_norm(weight, self._u, self._v, self.dim, steps, self.eps, v_first=False)

    def right_inverse(self, value: Tensor) -> Tensor:
        return value


def spectral_norm(
    module: Changed, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None
) -> Changed:
    """Divide a weight by an estimate of its largest singular value, which each use in training refines.

    >>> layer = tt.nn.utils.parametrizations.spectral_norm(tt.nn.Linear(5, 1))
    >>> round(float(layer.weight.norm()), 4)
    1.0
    """
    function = _SpectralNorm(getattr(module, name), n_power_iterations, _output_dim(module, dim), eps)
    return register_parametrization(module, name, function)
