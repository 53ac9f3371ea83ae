"""A tensor's range, mean and count of NaNs, at a cost that is bounded whatever its size."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tinytensor._core.storage import frozen_values

if TYPE_CHECKING:
    from tinytensor._tensor import Tensor

MOST_READ = 1 << 23
READ_AT_ONCE = 1 << 17


def sample_of(tensor: Tensor) -> Tensor:
    """A view that is spread evenly, unless the tensor is frozen: all that lay between would be unpacked."""
    is_frozen = frozen_values(tensor.untyped_storage()) is not None
    while tensor.numel() > MOST_READ:
        size, dim = max((size, dim) for dim, size in enumerate(tensor.shape))
        tensor = tensor[(slice(None),) * dim + (slice(size // 2) if is_frozen else slice(None, None, 2),)]
    return tensor


def statistics(tensor: Tensor) -> str:
    sample = sample_of(tensor)
    is_exact = not (sample.is_floating_point() or sample.is_complex())
    ends, shares, finite, nans = [], 0.0, 0, 0
    for part in sample.clone().reshape(-1).split(READ_AT_ONCE):
        values = part.abs().double() if part.is_complex() else part.double()
        nans += int(values.isnan().sum())
        values = values[values.isfinite()]
        if len(values):
            ends += [end.item() for end in (part if is_exact else values).aminmax()]
            shares, finite = shares + float((values / MOST_READ / 2).sum()), finite + len(values)  # it cannot overflow
    facts = []
    if finite:
        low, high = (str(end) if is_exact else f"{end:.4g}" for end in (min(ends), max(ends)))
        facts += [f"{'magnitudes ' if sample.is_complex() else ''}from {low} to {high}",
                  f"mean {shares / finite * MOST_READ * 2:.4g}"]
    if not is_exact:
        facts.append(f"{nans:,} NaN")
    if infinite := sample.numel() - finite - nans:
        facts.append(f"{infinite:,} infinite")
    return " · ".join(facts) + (f" (in a sample of {sample.numel():,})" if sample.numel() < tensor.numel() else "")
