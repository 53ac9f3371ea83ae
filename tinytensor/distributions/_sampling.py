"""Draws that several distributions share."""

from __future__ import annotations

from hashlib import sha256

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._ops.random.generator import mersenne_of


def follows_pytorch() -> bool:
    """Whether a seed must give PyTorch's numbers, and so a sample be made of the same draws as there."""
    return mersenne_of(None) is not None


def within_open_unit(shares: Tensor, dtype: tt.dtype) -> Tensor:
    return shares.to(dtype).clamp_(tt.finfo(dtype).tiny, 1 - tt.finfo(dtype).eps / 2)


def gamma_shares(gammas: Tensor, concentration: Tensor) -> Tensor:
    """The share of each of `standard_gamma`'s draws along the last dim, kept off 0 and 1."""
    shares = gammas / gammas.sum(-1, True)
    underflowed = (gammas == tt.finfo(tt.float64).tiny).all(-1)
    if underflowed.any():
        # Below so small a bound, a draw is the bound times a uniform number to the power of 1 / concentration. Those
        # come from a stream of their own, so that the main one stays where PyTorch's would be.
        seed = int.from_bytes(sha256(bytes(tt.get_rng_state())).digest()[:8])
        powers = concentration[underflowed].double()
        waits = tt.empty_like(powers).exponential_(generator=tt.Generator(algorithm="sfc64").manual_seed(seed))
        shares[underflowed] = (-waits / powers).softmax(-1)
    limits = tt.finfo(concentration.dtype)
    # Many times the least normal float16 would add up to more than 1.
    least = limits.tiny * limits.eps if concentration.dtype is tt.float16 else limits.tiny
    return shares.to(concentration.dtype).clamp_(least, 1 - limits.eps / 2)
