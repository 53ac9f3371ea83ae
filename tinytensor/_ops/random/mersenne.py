"""The stream of a `Generator` whose algorithm is "mt19937". It makes numbers of its words just as PyTorch does."""

from __future__ import annotations

import struct
from typing import Any

import numpy as np

import tinytensor as tt
from tinytensor._core.forks import fork_guard

_WORDS = 624
# The seed, the words left plus one, "is seeded", the next word, the words, and a spare normal with its flag.
_STATE = struct.Struct(f"<QiiQ{_WORDS}Q8xd8xi12x")
_PIECE = 1 << 16  # values that are made at a time
_WIDE_RANGE = 1 << 28  # from here on an integer takes two words


class Mersenne(np.random.Generator):
    spare: float | None = None  # the second normal of a pair

    def __init__(self, seed: int) -> None:
        bits = np.random.MT19937(0)
        bits.state = np.random.RandomState(seed & 0xFFFF_FFFF).get_state(legacy=False)  # type: ignore[assignment]
        super().__init__(bits)

    def saved(self, seed: int) -> tt.Tensor:
        state = self.bit_generator.state["state"]
        packed = _STATE.pack(seed, _WORDS + 1 - state["pos"], 1, state["pos"], *state["key"], self.spare or 0,
                             self.spare is not None)
        return tt.frombuffer(packed, dtype=tt.uint8).clone()

    def restore(self, saved: bytes) -> int:
        """Returns the seed."""
        seed, left, seeded, _, *key, spare, has_spare = _STATE.unpack(saved)
        if not (seeded and 0 < left <= _WORDS + 1 and max(key) < 1 << 32 and any(key)):
            raise RuntimeError("set_state: these bytes did not come from get_state()")
        self.bit_generator.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": _WORDS + 1 - left}}
        self.spare = spare if has_spare else None
        return int(seed)

    def words(self, count: int, wide: bool) -> Any:
        with fork_guard:
            drawn = self.bit_generator.random_raw(count << wide)
        return drawn[::2] << 32 | drawn[1::2] if wide else drawn

    def shares(self, count: int, digits: int) -> Any:
        """Uniform from 0 up to 1."""
        kept = (self.words(count, digits > 32) & ((1 << digits) - 1)).view(np.int64)
        return kept.astype(np.float64 if digits > 32 else np.float32) * 2.0**-digits

    def fill_uniform(self, values: tt.Tensor, low: float, high: float) -> None:
        wide = tt.float64 if values.dtype is tt.float64 else tt.float32
        first, last = tt.tensor([low, high], dtype=wide)
        for piece in values.split(_PIECE):
            shares = tt.from_numpy(self.shares(len(piece), 53 if wide is tt.float64 else 24))
            piece.copy_(shares.double().mul_(last - first).add_(first).to(wide))  # rounded once, as a fused product is
            piece.masked_fill_(piece == last.to(piece.dtype), first)

    def fill_normal(self, values: tt.Tensor, mean: float, std: float, row_major: bool) -> None:
        """By Box and Muller's method: in blocks of 16, the last of which may overlap, or else in pairs."""
        if len(values) < 16 or not row_major:
            values.copy_(tt.from_numpy(self.normal_pairs(len(values))).mul(std).add_(mean))
            return
        whole, digits = len(values) // 16 * 16, 53 if values.dtype is tt.float64 else 24
        for piece in [*values[:whole].split(_PIECE), *[values[-16:]] * (whole < len(values))]:
            if piece.storage_offset() % 16 and values.itemsize > 2:  # these are drawn, and then overwritten
                self.shares(len(values) - whole, digits)
            first, second = tt.from_numpy(self.shares(len(piece), digits)).view(-1, 2, 8).unbind(1)
            radius, angle = (1 - first).log_().mul_(-2).sqrt_(), second * (2 * np.pi)
            piece.copy_(tt.stack([angle.cos() * radius, angle.sin() * radius], 1).mul_(std).add_(mean).view(-1))

    def normal_pairs(self, count: int) -> Any:
        spare = vars(self).pop("spare", None)  # in one step, so that no two threads get it
        held = [] if spare is None else [spare]
        first, second = self.shares((count - len(held) + 1) // 2 * 2, 53).reshape(-1, 2).T
        radius, angle = np.sqrt(-2 * np.log1p(-second)), 2 * np.pi * first
        drawn = np.concatenate([held, np.stack([radius * np.cos(angle), radius * np.sin(angle)], 1).ravel()])
        self.spare = float(drawn[count]) if len(drawn) > count else None
        return drawn[:count]

    def fill_integers(self, values: tt.Tensor, low: int, high: int) -> None:
        for piece in values.split(_PIECE):
            piece.copy_((self.words(len(piece), high - low >= _WIDE_RANGE) % (high - low)).view(np.int64)).add_(low)

    def unbounded(self, like: tt.Tensor) -> tt.Tensor:
        dtype = like.dtype
        highest = 1 if dtype is tt.bool else int(2 / tt.finfo(dtype).eps) if dtype.is_floating_point else (
            min(tt.iinfo(dtype).max, 2**63 - 1))
        return tt.from_numpy(self.words(like.numel(), dtype.itemsize == 8) % (highest + 1)).view(like.shape)

    def swaps(self, count: int) -> tt.Tensor:
        choices = np.arange(count, 1, -1, dtype=np.uint64)
        return tt.from_numpy(self.words(len(choices), count >= 2**32 // 20) % choices)
