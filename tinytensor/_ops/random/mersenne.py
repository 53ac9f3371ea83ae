"""The stream of a `Generator` whose algorithm is "mt19937". It makes numbers of its words just as PyTorch does."""

from __future__ import annotations

import struct
from math import isnan, nan
from typing import Any

import numpy as np

import tinytensor as tt
from tinytensor._core.forks import fork_guard
from tinytensor._ops.random.rejection import draw_binomials, draw_gammas, draw_poissons

_WORDS = 624
# The seed, the words left plus one, "is seeded", the next word, the words, and a spare normal with its flag.
_STATE = struct.Struct(f"<QiiQ{_WORDS}Q8xd8xi12x")
_PIECE = 1 << 16  # values that are made at a time
_WIDE_RANGE = 1 << 28  # from here on an integer takes two words
_MOST_FLOAT32_CHOICES = 1 << 24


def _doubles(parameters: tt.Tensor) -> tt.Tensor:
    return tt.empty(parameters.shape, dtype=tt.float64).copy_(parameters)


def _inner_bounds(low: int, high: int, dtype: tt.dtype) -> tuple[int, int]:
    """A bound that a float dtype rounds outwards is moved one of its steps inwards."""
    def step(value: int) -> int:
        return int(tt.finfo(dtype).eps * 2 ** (abs(value).bit_length() - 1))

    first, last = map(int, tt.tensor([low + 1, high - 1]).to(dtype).tolist())
    inner_low = first + step(low + 1) if first < low else low
    inner_high = last - step(high - 1) if last >= high else high
    return (inner_low, inner_high) if inner_low < inner_high else (low, high)


class Mersenne:
    spare: float | None = None  # the second normal of a pair

    def __init__(self, seed: int) -> None:
        bits = np.random.MT19937(0)
        bits.state = np.random.RandomState(seed & 0xFFFF_FFFF).get_state(legacy=False)  # type: ignore[assignment]
        self.bit_generator = bits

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
        words = np.array(key, np.uint32)
        self.bit_generator.state = {"bit_generator": "MT19937", "state": {"key": words, "pos": _WORDS + 1 - left}}
        self.spare = spare if has_spare else None
        return int(seed)

    def words(self, count: int, wide: bool) -> Any:
        with fork_guard:
            drawn = self.bit_generator.random_raw(2 * count if wide else count)
        return drawn[::2] << 32 | drawn[1::2] if wide else drawn

    def shares(self, count: int, digits: int) -> Any:
        """Uniform from 0 up to 1."""
        kept = (self.words(count, digits > 32) & ((1 << digits) - 1)).view(np.int64)
        return kept.astype(np.float64 if digits > 32 else np.float32) * 2.0**-digits

    def fill_shares(self, values: tt.Tensor, digits: int) -> None:
        for piece in values.split(_PIECE):
            piece.copy_(self.shares(len(piece), digits))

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
        pieces = [*values[:whole].split(_PIECE)]
        if whole < len(values):
            pieces.append(values[-16:])
        for piece in pieces:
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

    def fill_integers(self, values: tt.Tensor, low: int, high: int, dtype: tt.dtype) -> None:
        """`values` are int64s on their way to the dtype."""
        if dtype.is_floating_point:
            low, high = _inner_bounds(low, high, dtype)
        for piece in values.split(_PIECE):
            piece.copy_((self.words(len(piece), high - low >= _WIDE_RANGE) % (high - low)).view(np.int64)).add_(low)

    def unbounded(self, like: tt.Tensor, low: int | None, highest: int) -> tt.Tensor:
        span = highest + 1 - (low or 0)
        words = self.words(like.numel(), like.itemsize == 8 if low is None else span >= _WIDE_RANGE)
        if span == 1 << 64:
            return tt.from_numpy(words.view(np.int64)).view(like.shape)
        return tt.from_numpy((words % span).view(np.int64)).add_(low or 0).view(like.shape)

    def swaps(self, count: int) -> tt.Tensor:
        choices = np.arange(count, 1, -1, dtype=np.uint64)
        return tt.from_numpy(self.words(len(choices), count >= 2**32 // 20) % choices)

    def exponentials(self, like: tt.Tensor) -> tt.Tensor:
        """In float64, with the shape of `like`, and drawn in the order of its memory."""
        values = tt.empty_like(like, dtype=tt.float64)
        self.fill_shares(values.as_strided((values.numel(),), (1,)), 53)
        return values.neg_().log1p_().neg_()

    def choose(self, weights: tt.Tensor, count: int, replacement: bool) -> tt.Tensor:
        """`multinomial` of valid weights."""
        if replacement and count > 1:
            return self.choose_by_totals(weights, count)
        waits = self.exponentials(weights).to(weights.dtype)  # the first to arrive wins
        speeds = weights / waits
        if speeds.isinf().any():  # these would tie
            speeds = weights.double().log() - waits.double().log()
        speeds.masked_fill_(weights == 0, -tt.inf)
        return speeds.argmax(-1, True) if count == 1 else speeds.topk(count).indices.contiguous()

    def choose_by_totals(self, weights: tt.Tensor, count: int) -> tt.Tensor:
        """NumPy adds up the weights one by one in their own precision, as PyTorch does, which our `cumsum` does not."""
        weights = weights.to(tt.promote_types(weights.dtype, tt.float32))
        choices = weights.shape[-1]
        if choices > _MOST_FLOAT32_CHOICES or (weights > tt.finfo(weights.dtype).max / (2 * choices)).any():
            weights = weights.double() / weights.amax(-1, True)
        totals = tt.from_numpy(np.cumsum(weights.numpy(), -1))
        draws = tt.empty(*weights.shape[:-1], count, dtype=tt.float64)
        self.fill_shares(draws.view(-1), 53)
        return tt.searchsorted((totals / totals[..., -1:]).double(), draws)

    def gammas(self, shapes: tt.Tensor) -> tt.Tensor:
        values = _doubles(shapes)
        for piece in values.view(-1).split(_PIECE):
            with fork_guard, self.bit_generator.lock:
                spare = draw_gammas(self.bit_generator, piece, nan if self.spare is None else self.spare)
                self.spare = None if isnan(spare) else spare
        return values

    def poissons(self, rates: tt.Tensor) -> tt.Tensor:
        values = _doubles(rates)
        for piece in values.view(-1).split(_PIECE):
            with fork_guard, self.bit_generator.lock:
                draw_poissons(self.bit_generator, piece)
        return values

    def binomials(self, trials: tt.Tensor, chances: tt.Tensor) -> tt.Tensor:
        values = _doubles(trials)
        for pieces in zip(values.view(-1).split(_PIECE), _doubles(chances).view(-1).split(_PIECE), strict=True):
            with fork_guard, self.bit_generator.lock:
                draw_binomials(self.bit_generator, *pieces, chances.dtype is tt.float32)
        return values
