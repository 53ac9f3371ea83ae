"""Sequences of several lengths, stored step by step without padding."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import tinytensor as tt
from tinytensor import Tensor


class _Fields(NamedTuple):
    data: Tensor
    batch_sizes: Tensor
    sorted_indices: Tensor | None
    unsorted_indices: Tensor | None


def _on_data(name: str) -> Callable[..., PackedSequence]:
    def method(self: PackedSequence, *args: Any, **keywords: Any) -> PackedSequence:
        return self._holding(getattr(self.data, name)(*args, **keywords))

    method.__module__, method.__name__, method.__qualname__ = "tinytensor.nn.utils.rnn", name, f"PackedSequence.{name}"
    method.__doc__ = f"With `Tensor.{name}` applied to the data."
    return method


class PackedSequence(_Fields):
    """The rows of each step in turn, longest sequence first; how many each step has; and the order of the sequences.

    >>> tt.nn.utils.rnn.pack_sequence([tt.tensor([1, 2]), tt.tensor([3])])[:2]
    (tensor([1, 3, 2]), tensor([2, 1]))
    """

    __module__ = "tinytensor.nn.utils.rnn"
    __slots__ = ()

    def __new__(
        cls, data: Tensor, batch_sizes: Tensor, sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> Self:
        if unsorted_indices is None and sorted_indices is not None:
            unsorted_indices = sorted_indices.argsort()
        return super().__new__(cls, data, batch_sizes, sorted_indices, unsorted_indices)

    def to(self, *args: Any, **keywords: Any) -> Self:
        """With `Tensor.to` applied to the data."""
        return self._holding(self.data.to(*args, **keywords))

    def _holding(self, data: Tensor) -> Self:
        return self if data is self.data else self._replace(data=data)

    @property
    def is_cuda(self) -> bool:
        """Always false."""
        return self.data.is_cuda

    def is_pinned(self) -> bool:
        """Always false."""
        return False

    cpu, cuda, pin_memory = _on_data("cpu"), _on_data("cuda"), _on_data("pin_memory")
    half, float, double = _on_data("half"), _on_data("float"), _on_data("double")
    byte, char, short, int, long = (_on_data(name) for name in ("byte", "char", "short", "int", "long"))


def pack_padded_sequence(
    input: Tensor, lengths: Tensor | Sequence[int], batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence:
    """Drop the padding of a batch of shape (steps, batch, ...). With `enforce_sorted`, the longest must come first.

    >>> tt.nn.utils.rnn.pack_padded_sequence(tt.tensor([[1, 3], [2, 0]]), [2, 1]).data
    tensor([1, 3, 2])
    """
    steps, order = input.transpose(0, 1) if batch_first else input, None
    counts = tt.as_tensor(lengths, tt.int64)
    if counts.shape != steps.shape[1:2] or not steps.numel() or not 0 < counts.min() <= counts.max() <= len(steps):
        raise RuntimeError(f"expected a length from 1 to {len(steps)} for each sequence; got {counts.tolist()}")
    if not enforce_sorted:
        counts, order = counts.sort(descending=True)
        steps = steps[:, order]
    elif (counts.diff() > 0).any():
        raise RuntimeError("the lengths must not rise; pass enforce_sorted=False to have them sorted")
    present = tt.arange(counts[0])[:, None] < counts
    return PackedSequence(steps[: len(present)][present], present.sum(1), order)


def pad_packed_sequence(
    sequence: PackedSequence, batch_first: bool = False, padding_value: float = 0.0, total_length: int | None = None
) -> tuple[Tensor, Tensor]:
    """The inverse of `pack_padded_sequence`: the padded batch, and the lengths.

    >>> rnn = tt.nn.utils.rnn
    >>> rnn.pad_packed_sequence(rnn.pack_sequence([tt.ones(2), tt.ones(1)]))[1]
    tensor([2, 1])
    """
    data, sizes, _, order = sequence
    if total_length is not None and total_length < len(sizes):
        raise ValueError(f"total_length must be at least {len(sizes)}; got {total_length}")
    present = tt.arange(sizes[0]) < sizes[:, None]
    padded = data.new_full((total_length or len(sizes), present.shape[1], *data.shape[1:]), padding_value)
    padded[: len(sizes)][present] = data
    lengths = present.sum(0)
    if batch_first:
        padded = padded.transpose(0, 1)
    if order is not None:
        padded, lengths = padded.index_select(0 if batch_first else 1, order), lengths[order]
    return padded, lengths


def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    """Pack a list of tensors that differ in their first size.

    >>> tt.nn.utils.rnn.pack_sequence([tt.ones(1), tt.ones(2)], enforce_sorted=False).sorted_indices
    tensor([1, 0])
    """
    return pack_padded_sequence(tt.nn.utils.rnn.pad_sequence(sequences), [*map(len, sequences)], False, enforce_sorted)


def unpad_sequence(padded_sequences: Tensor, lengths: Tensor, batch_first: bool = False) -> list[Tensor]:
    """The inverse of `pad_sequence`.

    >>> tt.nn.utils.rnn.unpad_sequence(tt.ones(2, 2), tt.tensor([2, 1]))
    [tensor([1., 1.]), tensor([1.])]
    """
    rows = padded_sequences.unbind(0 if batch_first else 1)
    return [row[: max(length, 0)].clone() for row, length in zip(rows, lengths, strict=True)]


def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    """The inverse of `pack_sequence`.

    >>> rnn = tt.nn.utils.rnn
    >>> rnn.unpack_sequence(rnn.pack_sequence([tt.ones(2), tt.ones(1)]))
    [tensor([1., 1.]), tensor([1.])]
    """
    return unpad_sequence(*pad_packed_sequence(packed_sequences))
