"""What `nn.init` exports.

As in PyTorch, no initialiser calls another, since a program may patch each on its own. Their helpers can be patched
too, and so are looked up in `nn.init`.
"""

from __future__ import annotations

from math import ceil, erf, sqrt
from typing import TypeVar

import tinytensor as tt
from tinytensor import Generator, Tensor, nn
from tinytensor._ops.random.noise import fill_with_noise

Filled = TypeVar("Filled", bound=Tensor)

_GAINS = {
    **dict.fromkeys(["linear", "sigmoid"], 1), "tanh": 5 / 3, "relu": sqrt(2), "selu": 0.75,
    **{f"conv{kind}{rank}d": 1 for kind in ("", "_transpose") for rank in (1, 2, 3)},
}


def gives_pytorchs_numbers(generator: Generator | None = None) -> bool:
    return (tt.default_generator if generator is None else generator).algorithm == "mt19937"


def _filled_fast(tensor: Tensor, centre: float, scale: float, normal: bool, generator: Generator | None) -> bool:
    """Whether it is done. The fast stream's key is one draw from the default generator."""
    if tensor.is_meta:
        return True
    if generator is not None or gives_pytorchs_numbers() or not 0 <= scale < 1e30:
        return False
    return fill_with_noise(tensor.data, int(tt.randint(2**63 - 1, (), device="cpu")), centre, scale, normal)


def _no_grad_uniform_(tensor: Filled, a: float, b: float, generator: Generator | None = None) -> Filled:
    if not _filled_fast(tensor, (a + b) / 2, (b - a) / 2, False, generator):
        tensor.uniform_(a, b, generator=generator)
    return tensor


def _no_grad_normal_(tensor: Filled, mean: float, std: float, generator: Generator | None = None) -> Filled:
    if not _filled_fast(tensor, mean, std, True, generator):
        tensor.normal_(mean, std, generator=generator)
    return tensor


def _no_grad_fill_(tensor: Filled, val: float) -> Filled:
    tensor.fill_(val)
    return tensor


def _no_grad_zero_(tensor: Filled) -> Filled:
    tensor.zero_()
    return tensor


def _reject_from_normal(
    tensor: Tensor, mean: float, std: float, a: float, b: float, generator: Generator | None
) -> None:
    low, high = tensor.new_tensor([a, b]).tolist()  # as its dtype rounds them
    tensor.normal_(mean, std, generator=generator)
    while (outside := (tensor < low) | (tensor > high)).any():
        tensor.copy_(tt.empty_like(tensor).normal_(mean, std, generator=generator).where(outside, tensor))


def _reject_from_uniform(
    tensor: Tensor, mean: float, std: float, a: float, b: float, generator: Generator | None
) -> None:
    """A proposal is kept with the ratio of its density to the highest one."""
    nearest = (min(max(mean, a), b) - mean) / std

    def propose(proposals: Tensor) -> Tensor:
        proposals.uniform_(a, b, generator=generator)
        log_ratio = ((proposals - mean) / std).square() * -0.5 + nearest**2 / 2
        return tt.empty_like(tensor).uniform_(generator=generator).log() > log_ratio

    rejected, others = propose(tensor), tt.empty_like(tensor)
    while rejected.any():
        rejected_again = propose(others)
        tensor.copy_(others.where(rejected, tensor))
        rejected &= rejected_again


def _no_grad_trunc_normal_(
    tensor: Filled, mean: float, std: float, a: float, b: float, generator: Generator | None = None
) -> Filled:
    if tensor.is_meta:
        return tensor
    low, high = erf((a - mean) / (std * sqrt(2))), erf((b - mean) / (std * sqrt(2)))
    if gives_pytorchs_numbers(generator):
        reject = _reject_from_normal if (high - low) / 2 > 0.3 else _reject_from_uniform
        reject(tensor, mean, std, a, b, generator)
    elif (distance := max(a - mean, mean - b)) > 4 * std > 0:
        # So far out, float32 has too few values of erf. The density falls by e ** 20 out to `reach`.
        reach, wide = distance + 20 * std**2 / distance, tt.empty_like(tensor, dtype=tt.float64)
        _reject_from_uniform(wide, mean, std, max(a, mean - reach), min(b, mean + reach), generator)
        tensor.copy_(wide)
    else:
        shares = tt.empty_like(tensor, dtype=tt.promote_types(tensor.dtype, tt.float32))
        _no_grad_uniform_(shares, low, high, generator)
        tensor.copy_(shares.erfinv_().mul_(std * sqrt(2)).add_(mean).clamp_(a, b))
    return tensor


def uniform_(tensor: Filled, a: float = 0.0, b: float = 1.0, generator: Generator | None = None) -> Filled:
    """Fill with numbers uniform between `a` and `b`.

    >>> tt.nn.init.uniform_(tt.empty(2), 3, 3)
    tensor([3., 3.])
    """
    return nn.init._no_grad_uniform_(tensor, a, b, generator)


def normal_(tensor: Filled, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None) -> Filled:
    """Fill with normal numbers.

    >>> tt.nn.init.normal_(tt.empty(2), 3, 0)
    tensor([3., 3.])
    """
    return nn.init._no_grad_normal_(tensor, mean, std, generator)


def trunc_normal_(
    tensor: Filled, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0,
    generator: Generator | None = None,
) -> Filled:
    """Fill with normal numbers that lie between `a` and `b`.

    >>> bool(tt.nn.init.trunc_normal_(tt.empty(99), a=0).min() >= 0)
    True
    """
    return nn.init._no_grad_trunc_normal_(tensor, mean, std, a, b, generator=generator)


def constant_(tensor: Filled, val: float) -> Filled:
    """Fill with `val`.

    >>> tt.nn.init.constant_(tt.empty(2), 3)
    tensor([3., 3.])
    """
    return nn.init._no_grad_fill_(tensor, val)


def ones_(tensor: Filled) -> Filled:
    """Fill with ones.

    >>> tt.nn.init.ones_(tt.empty(2))
    tensor([1., 1.])
    """
    return nn.init._no_grad_fill_(tensor, 1.0)


def zeros_(tensor: Filled) -> Filled:
    """Fill with zeros.

    >>> tt.nn.init.zeros_(tt.empty(2))
    tensor([0., 0.])
    """
    return nn.init._no_grad_zero_(tensor)


def _require_dims(tensor: Tensor, least: int, most: int = 64) -> None:
    if not least <= tensor.ndim <= most:
        raise ValueError(f"expected from {least} to {most} dims, got {tensor.ndim}")


def eye_(tensor: Filled) -> Filled:
    """Fill a matrix with ones on its diagonal, and zeros elsewhere.

    >>> tt.nn.init.eye_(tt.empty(1, 2))
    tensor([[1., 0.]])
    """
    _require_dims(tensor, 2, 2)
    tensor.zero_().diagonal().fill_(1)
    return tensor


def dirac_(tensor: Filled, groups: int = 1) -> Filled:
    """Fill a convolution's weight so that it passes its channels through.

    >>> tt.nn.init.dirac_(tt.empty(1, 1, 3))
    tensor([[[0., 1., 0.]]])
    """
    _require_dims(tensor, 3, 5)
    if len(tensor) % groups:
        raise ValueError(f"{len(tensor)} filters cannot be divided into {groups} groups")
    centres = tensor.zero_()[:, :, *(size // 2 for size in tensor.shape[2:])]
    centres.unflatten(0, (groups, -1)).diagonal(0, 1, 2).fill_(1)
    return tensor


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor on the weights that makes up for an activation. `param` is the slope of "leaky_relu".

    >>> tt.nn.init.calculate_gain("selu")
    0.75
    """
    if nonlinearity == "leaky_relu":
        return sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS:
        raise ValueError(f"nonlinearity must be 'leaky_relu' or one of {[*_GAINS]}; got {nonlinearity!r}")
    return _GAINS[nonlinearity]


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    _require_dims(tensor, 2)
    taps = tensor.shape[2:].numel()
    return tensor.shape[1] * taps, tensor.shape[0] * taps


def _calculate_correct_fan(tensor: Tensor, mode: str) -> int:
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"mode must be 'fan_in' or 'fan_out'; got {mode!r}")
    fan_in, fan_out = nn.init._calculate_fan_in_and_fan_out(tensor)
    return fan_in if mode.lower() == "fan_in" else fan_out


def _xavier_std(tensor: Tensor, gain: float) -> float:
    return gain * sqrt(2 / sum(nn.init._calculate_fan_in_and_fan_out(tensor)))


def _kaiming_std(tensor: Tensor, slope: float, mode: str, nonlinearity: str) -> float:
    fan = nn.init._calculate_correct_fan(tensor, mode)
    return nn.init.calculate_gain(nonlinearity, slope) / sqrt(max(fan, 1))


def xavier_normal_(tensor: Filled, gain: float = 1.0, generator: Generator | None = None) -> Filled:
    """Fill with normal numbers of variance `gain**2` over the mean of the inputs and outputs (Glorot and Bengio).

    >>> round(float(tt.nn.init.xavier_normal_(tt.empty(100, 100)).std()), 2)
    0.1
    """
    return nn.init._no_grad_normal_(tensor, 0.0, _xavier_std(tensor, gain), generator)


def xavier_uniform_(tensor: Filled, gain: float = 1.0, generator: Generator | None = None) -> Filled:
    """Fill with uniform numbers of the variance that `xavier_normal_` gives.

    >>> round(float(tt.nn.init.xavier_uniform_(tt.empty(100, 100)).std()), 2)
    0.1
    """
    bound = sqrt(3) * _xavier_std(tensor, gain)
    return nn.init._no_grad_uniform_(tensor, -bound, bound, generator)


def kaiming_normal_(
    tensor: Filled, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Filled:
    """Fill with normal numbers whose variance is the squared gain over the inputs, or the outputs (He and others).

    >>> round(float(tt.nn.init.kaiming_normal_(tt.empty(100, 200)).std()), 2)
    0.1
    """
    return _no_grad_normal_(tensor, 0, _kaiming_std(tensor, a, mode, nonlinearity), generator)


def kaiming_uniform_(
    tensor: Filled, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Filled:
    """Fill with uniform numbers of the variance that `kaiming_normal_` gives.

    >>> round(float(tt.nn.init.kaiming_uniform_(tt.empty(100, 200)).std()), 2)
    0.1
    """
    bound = sqrt(3) * _kaiming_std(tensor, a, mode, nonlinearity)
    return _no_grad_uniform_(tensor, -bound, bound, generator)


def orthogonal_(tensor: Filled, gain: float = 1, generator: Generator | None = None) -> Filled:
    """Fill with a random matrix whose rows, or columns if they are fewer, are orthogonal and of length `gain`.

    >>> round(float(tt.nn.init.orthogonal_(tt.empty(1, 5)).norm()), 4)
    1.0
    """
    _require_dims(tensor, 2)
    if tensor.numel() and not tensor.is_meta:
        dtype = tt.promote_types(tensor.dtype, tt.float32)
        matrix = _no_grad_normal_(tensor.new_empty(len(tensor), tensor[0].numel(), dtype=dtype), 0, 1, generator)
        is_wide = matrix.shape[0] < matrix.shape[1]
        q, r = tt.linalg.qr(matrix.T if is_wide else matrix)
        q *= r.diagonal().sign() * gain
        tensor.copy_((q.T if is_wide else q).reshape(tensor.shape))
    return tensor


def sparse_(tensor: Filled, sparsity: float, std: float = 0.01, generator: Generator | None = None) -> Filled:
    """Fill a matrix with normal numbers, and set this share of each column to zero.

    >>> tt.nn.init.sparse_(tt.empty(4, 2), 0.5).count_nonzero(0)
    tensor([2, 2])
    """
    _require_dims(tensor, 2, 2)
    for column in _no_grad_normal_(tensor, 0, std, generator).unbind(1):
        column[tt.randperm(len(column))[: ceil(sparsity * len(column))]] = 0
    return tensor
