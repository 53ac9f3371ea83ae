"""`nn.functional.pad`."""

from __future__ import annotations

import operator
from collections.abc import Sequence

from tinytensor._ops.feed import operand
from tinytensor._ops.join import cat
from tinytensor._tensor import Tensor


def _with_constant(tensor: Tensor, widths: dict[int, tuple[int, int]], value: float) -> Tensor:
    for dim, (before, after) in widths.items():
        tensor = _cropped(tensor, dim, before, after)
    if all(width <= 0 for pair in widths.values() for width in pair):
        return tensor.clone()
    shape, inside = list(tensor.shape), [slice(None)] * tensor.ndim
    for dim, (before, after) in widths.items():
        inside[dim] = slice(max(before, 0), max(before, 0) + shape[dim])
        shape[dim] += max(before, 0) + max(after, 0)
    result = tensor.new_full(shape, value)
    result[tuple(inside)] = tensor
    return result


def _cropped(tensor: Tensor, dim: int, before: int, after: int) -> Tensor:
    length = tensor.shape[dim] + min(before, 0) + min(after, 0)
    if length < 0:
        raise RuntimeError(f"pad: cannot remove more than the {tensor.shape[dim]} slices of dim {dim}")
    return tensor.narrow(dim, -min(before, 0), length)


def _with_edges(tensor: Tensor, dim: int, before: int, after: int, mode: str) -> Tensor:
    if mode == "circular":  # it wraps around what is left, while the other modes look at the whole
        tensor, before, after = _cropped(tensor, dim, before, after), max(before, 0), max(after, 0)
    size, lead, trail = tensor.shape[dim], max(before, 0), max(after, 0)
    if size == 0 or (mode != "replicate" and max(lead, trail) > size - (mode == "reflect")):
        raise RuntimeError(f"pad: dim {dim} of size {size} is too short for {mode} padding of {(before, after)}")
    if mode == "circular":
        head, tail = tensor.narrow(dim, size - lead, lead), tensor.narrow(dim, 0, trail)
    elif mode == "reflect":
        head, tail = tensor.narrow(dim, 1, lead).flip(dim), tensor.narrow(dim, size - 1 - trail, trail).flip(dim)
    else:
        head = tensor.narrow(dim, 0, 1).repeat_interleave(lead, dim)
        tail = tensor.narrow(dim, size - 1, 1).repeat_interleave(trail, dim)
    return _cropped(cat((head, tensor, tail), dim), dim, before, after).contiguous()


def pad(input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None) -> Tensor:
    """A copy with slices added at both ends of the last dims, or removed where a width is negative.

    `pad` is (before, after) for the last dim, then for the one before it, and so on. `mode` is
    "constant", "reflect", "replicate" or "circular".
    """
    tensor, given = operand(input, "pad"), [operator.index(width) for width in pad]
    if len(given) % 2 or len(given) > 2 * tensor.ndim:
        raise RuntimeError(f"pad: expected two widths for each of at most {tensor.ndim} dims; got {len(given)}")
    widths = {tensor.ndim - 1 - i: (given[2 * i], given[2 * i + 1]) for i in range(len(given) // 2)}
    if mode == "constant":
        return _with_constant(tensor, widths, 0 if value is None else value)
    if mode not in ("reflect", "replicate", "circular"):
        raise NotImplementedError(f"pad: mode must be constant, reflect, replicate or circular; got {mode!r}")
    if value:
        raise RuntimeError(f"pad: {mode} padding takes no value")
    if not 1 <= len(widths) <= 3 or not 1 <= tensor.ndim - len(widths) <= 2:
        raise NotImplementedError(f"pad: {mode} padding is for 1 to 3 dims that follow 1 or 2 others")
    if mode != "circular" and tensor.shape[-len(widths) - 1] == 0:
        raise RuntimeError(f"pad: {mode} padding needs at least one channel; got shape {tuple(tensor.shape)}")
    for dim, (before, after) in widths.items():
        tensor = _with_edges(tensor, dim, before, after, mode)
    return tensor
