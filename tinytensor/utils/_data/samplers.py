"""Samplers: the orders in which a loader takes a dataset's indices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import repeat
from typing import Any, Generic, TypeVar

import tinytensor as tt
from tinytensor import Generator, Tensor

Index = TypeVar("Index", covariant=True)


def draw_seed(generator: Generator | None) -> int:
    return int(tt.empty((), dtype=tt.int64).random_(generator=generator))


def _seeded(seed: int) -> Generator:
    return Generator(algorithm=tt.default_generator.algorithm).manual_seed(seed)


def _take(items: Iterator[Any], count: int) -> list[Any]:
    """`islice` would call `iter` again, which starts some iterators anew."""
    return [*map(next, repeat(items, count))]


def _require_positive(name: str, value: object) -> None:
    if type(value) is bool or not isinstance(value, int) or value <= 0:
        raise ValueError(f"{name} must be a positive int; got {value!r}")


def _require_bool(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise ValueError(f"{name} must be a bool; got {value!r}")


class Sampler(Generic[Index]):
    """The base of samplers, which have `__iter__` and usually `__len__`."""

    def __iter__(self) -> Iterator[Index]:
        raise NotImplementedError(f"{type(self).__name__} has no __iter__")


class SequentialSampler(Sampler[int]):
    """Every index, in order."""

    def __init__(self, data_source: Sized) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self.data_source)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler[int]):
    """`num_samples` random indices. Without `replacement`, none comes again before all have come.

    >>> sorted(tt.utils.data.RandomSampler("abc"))
    [0, 1, 2]
    """

    def __init__(
        self, data_source: Sized, replacement: bool = False, num_samples: int | None = None,
        generator: Generator | None = None,
    ) -> None:
        if not isinstance(replacement, bool):
            raise TypeError(f"replacement must be a bool; got {replacement!r}")
        self.data_source, self.replacement = data_source, replacement
        self._num_samples, self.generator = num_samples, generator
        _require_positive("num_samples", self.num_samples)

    @property
    def num_samples(self) -> int:
        """By default, the dataset's length."""
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        """The draws are PyTorch's, the last and unused one too, so that a generator stays in step with it."""
        count, generator = len(self.data_source), self.generator or _seeded(draw_seed(None))
        step = 32 if self.replacement else count
        for left in range(self.num_samples, -1, -step):
            if self.replacement:
                yield from tt.randint(count, (min(left, step),), generator=generator).tolist()
            else:
                yield from tt.randperm(count, generator=generator)[:left].tolist()

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler[int]):
    """The given indices, in random order."""

    def __init__(self, indices: Sequence[int], generator: Generator | None = None) -> None:
        self.indices, self.generator = indices, generator

    def __iter__(self) -> Iterator[int]:
        for i in tt.randperm(len(self.indices), generator=self.generator).tolist():
            yield self.indices[i]

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler[int]):
    """Indices drawn in proportion to their weights."""

    def __init__(
        self, weights: Sequence[float] | Tensor, num_samples: int, replacement: bool = True,
        generator: Generator | None = None,
    ) -> None:
        _require_positive("num_samples", num_samples)
        _require_bool("replacement", replacement)
        self.weights, self.num_samples = tt.as_tensor(weights, tt.float64), num_samples
        self.replacement, self.generator = replacement, generator
        if self.weights.ndim != 1:
            raise ValueError(f"expected a vector of weights; got shape {tuple(self.weights.shape)}")

    def __iter__(self) -> Iterator[int]:
        yield from self.weights.multinomial(self.num_samples, self.replacement, generator=self.generator).tolist()

    def __len__(self) -> int:
        return self.num_samples


class DistributedSampler(Sampler[int]):
    """One of `num_replicas` equal shares of the indices. There is no process group, so give that and `rank`."""

    def __init__(
        self, dataset: Sized, num_replicas: int | None = None, rank: int | None = None, shuffle: bool = True,
        seed: int = 0, drop_last: bool = False,
    ) -> None:
        if num_replicas is None or rank is None or not 0 <= rank < num_replicas:
            raise ValueError(f"expected num_replicas, and a rank below it; got {num_replicas} and {rank}")
        self.dataset, self.num_replicas, self.rank, self.shuffle = dataset, num_replicas, rank, shuffle
        self.seed, self.drop_last, self.epoch = seed, drop_last, 0
        self.num_samples = (len(dataset) + (0 if drop_last else num_replicas - 1)) // num_replicas
        self.total_size = self.num_samples * num_replicas

    def set_epoch(self, epoch: int) -> None:
        """Choose the next order."""
        self.epoch = epoch

    def __iter__(self) -> Iterator[int]:
        count, generator = len(self.dataset), _seeded(self.seed + self.epoch)
        order = tt.randperm(count, generator=generator).tolist() if self.shuffle else range(count)
        return (order[i % count] for i in range(self.rank, self.total_size, self.num_replicas))

    def __len__(self) -> int:
        return self.num_samples


class BatchSampler(Sampler[list[Any]]):
    """Lists of `batch_size` of another sampler's indices.

    >>> list(tt.utils.data.BatchSampler(range(5), 2, drop_last=False))
    [[0, 1], [2, 3], [4]]
    """

    def __init__(self, sampler: Iterable[Any], batch_size: int, drop_last: bool) -> None:
        _require_positive("batch_size", batch_size)
        _require_bool("drop_last", drop_last)
        self.sampler, self.batch_size, self.drop_last = sampler, batch_size, drop_last

    def __iter__(self) -> Iterator[list[Any]]:
        items = iter(self.sampler)
        while len(batch := _take(items, self.batch_size)) == self.batch_size:
            yield batch
        if batch and not self.drop_last:
            yield batch

    def __len__(self) -> int:
        count = len(self.sampler)  # type: ignore[arg-type]
        return (count + (0 if self.drop_last else self.batch_size - 1)) // self.batch_size
