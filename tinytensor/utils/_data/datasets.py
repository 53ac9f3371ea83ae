"""Datasets, and ways to join and split them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import isclose
from operator import index as as_int
from typing import Any, Generic, TypeVar

import tinytensor as tt
from tinytensor import Generator, Tensor
from tinytensor.utils._data.reading import fetch

Sample = TypeVar("Sample", covariant=True)


class Dataset(Generic[Sample]):
    """The base of datasets that have `__getitem__`, and usually `__len__`."""

    def __getitem__(self, index: Any) -> Sample:
        raise NotImplementedError(f"{type(self).__name__} has no __getitem__")

    def __add__(self, other: Any) -> Dataset[Sample]:
        return ConcatDataset([self, other])


class IterableDataset(Dataset[Sample], Iterable[Sample]):
    """The base of datasets that are streams. Each worker runs its own copy, and can ask `get_worker_info`."""

    def __add__(self, other: Any) -> Dataset[Sample]:
        return ChainDataset([self, other])


class TensorDataset(Dataset[tuple[Tensor, ...]]):
    """Each sample is a row of each tensor.

    >>> tt.utils.data.TensorDataset(tt.arange(3), tt.ones(3, 2))[1]
    (tensor(1), tensor([1., 1.]))
    """

    def __init__(self, *tensors: Tensor) -> None:
        if len(set(map(len, tensors))) > 1:
            raise AssertionError(f"the tensors must have equally many rows; got {[*map(len, tensors)]}")
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple([tensor[index] for tensor in self.tensors])

    def __len__(self) -> int:
        return len(self.tensors[0])


class StackDataset(Dataset[Any]):
    """Each sample is a tuple of one from each dataset, or a dict if they are given by keyword."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if bool(args) == bool(kwargs) or len(lengths := set(map(len, args or kwargs.values()))) > 1:
            raise ValueError("expected equally long datasets, either all by position or all by keyword")
        self.datasets, self._length = args or kwargs, lengths.pop()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(self.datasets, dict):
            return {name: dataset[index] for name, dataset in self.datasets.items()}
        return tuple([dataset[index] for dataset in self.datasets])

    def __getitems__(self, indices: list[Any]) -> list[Any]:
        parts = self.datasets.values() if isinstance(self.datasets, dict) else self.datasets
        rows = [*zip(*[fetch(dataset, indices) for dataset in parts], strict=True)]
        if len(rows) != len(indices):
            raise ValueError(f"a dataset's __getitems__ gave {len(rows)} samples for {len(indices)} indices")
        if isinstance(self.datasets, dict):
            return [dict(zip(self.datasets, row, strict=True)) for row in rows]
        return rows

    def __len__(self) -> int:
        return self._length


class ConcatDataset(Dataset[Sample]):
    """The samples of one dataset after another's."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = [*datasets]
        if not self.datasets or any(isinstance(dataset, IterableDataset) for dataset in self.datasets):
            raise AssertionError("expected one or more datasets that are not streams; ChainDataset joins streams")
        self.cumulative_sizes = self.cumsum(self.datasets)

    @staticmethod
    def cumsum(sequence: Iterable[Any]) -> list[int]:
        """The running totals of the datasets' lengths."""
        return [*accumulate(map(len, sequence))]

    def __getitem__(self, index: int) -> Any:
        if index < -len(self):
            raise ValueError(f"index {index} is out of range for {len(self)} samples")
        if index < 0:
            index = index + len(self)
        part = bisect_right(self.cumulative_sizes, index)
        if part == len(self.datasets):
            raise IndexError(f"index {index} is out of range for {len(self)} samples")
        start = self.cumulative_sizes[part - 1] if part else 0
        return self.datasets[part][index - start]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class ChainDataset(IterableDataset[Any]):
    """One stream after another."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = datasets

    def __iter__(self) -> Iterator[Any]:
        for dataset in self.datasets:
            yield from dataset

    def __len__(self) -> int:
        return sum(map(len, self.datasets))


class Subset(Dataset[Sample]):
    """The samples of a dataset at these indices."""

    def __init__(self, dataset: Any, indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, index: Any) -> Any:
        return self.dataset[[self.indices[i] for i in index] if isinstance(index, list) else self.indices[index]]

    def __getitems__(self, indices: list[int]) -> Any:
        if type(self).__getitem__ is not Subset.__getitem__ and type(self).__getitems__ is Subset.__getitems__:
            return [self[index] for index in indices]
        return fetch(self.dataset, [self.indices[index] for index in indices])

    def __len__(self) -> int:
        return len(self.indices)


def random_split(dataset: Any, lengths: Sequence[float], generator: Generator | None = None) -> list[Subset[Any]]:
    """Random subsets that do not overlap. The lengths add up to the dataset's, or are shares that add up to 1.

    >>> [len(part) for part in tt.utils.data.random_split(range(10), [0.75, 0.25])]
    [8, 2]
    """
    if isclose(sum(lengths), 1) and sum(lengths) <= 1:
        counts = [int(len(dataset) * share) for share in lengths]
        for i in range(len(dataset) - sum(counts)):
            counts[i % len(counts)] += 1
    else:
        counts = [as_int(length) for length in lengths]  # type: ignore[arg-type]
    if sum(counts) != len(dataset) or min(lengths) < 0:
        raise ValueError(f"the lengths must add up to 1 or to {len(dataset)}, and not be negative; got {lengths}")
    order = tt.randperm(len(dataset), generator=generator).tolist()
    return [Subset(dataset, order[start:stop]) for start, stop in pairwise([0, *accumulate(counts)])]
