"""`DataLoader`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from typing import Any, Generic, Self

import tinytensor as tt
from tinytensor._core.forks import fork_guard
from tinytensor.utils._data.datasets import IterableDataset, Sample
from tinytensor.utils._data.reading import Reader, default_convert
from tinytensor.utils._data.samplers import BatchSampler, RandomSampler, SequentialSampler, draw_seed


class DataLoader(Generic[Sample]):
    """Batches of a dataset's samples, read here or by `num_workers` processes. A worker's error is raised here.

    Batches always come in order, and `pin_memory` means nothing.

    >>> list(tt.utils.data.DataLoader(range(5), batch_size=2))
    [tensor([0, 1]), tensor([2, 3]), tensor([4])]
    """

    _pool: Any = None  # of persistent workers

    def __init__(
        self, dataset: Any, batch_size: int | None = 1, shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None, batch_sampler: Iterable[Any] | None = None, num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None, pin_memory: bool = False, drop_last: bool = False,
        timeout: float = 0, worker_init_fn: Callable[[int], object] | None = None, multiprocessing_context: Any = None,
        generator: tt.Generator | None = None, *, prefetch_factor: int | None = None, persistent_workers: bool = False,
        pin_memory_device: str = "", in_order: bool = True,
    ) -> None:
        is_stream, is_ordered = isinstance(dataset, IterableDataset), bool(shuffle) or sampler is not None
        for is_wrong, fault in (
            (num_workers < 0 or timeout < 0, "num_workers and timeout cannot be negative"),
            (prefetch_factor is not None and prefetch_factor < 1, "prefetch_factor must be positive"),
            (not num_workers and (prefetch_factor or persistent_workers or multiprocessing_context),
             "prefetch_factor, persistent_workers and multiprocessing_context need num_workers"),
            (is_stream and (is_ordered or batch_sampler is not None), "an IterableDataset has its own order"),
            (shuffle and sampler is not None, "shuffle does not go with a sampler"),
            (batch_sampler is not None and (is_ordered or batch_size != 1 or drop_last),
             "a batch_sampler does not go with batch_size, shuffle, sampler or drop_last"),
            (batch_size is None and drop_last, "drop_last needs a batch_size"),
        ):
            if is_wrong:
                raise ValueError(f"DataLoader: {fault}")
        if sampler is None:
            sampler = (repeat(None) if is_stream else RandomSampler(dataset, generator=generator) if shuffle
                       else SequentialSampler(dataset))
        if batch_sampler is not None:
            batch_size = None
        elif batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        self.dataset, self.batch_size, self.drop_last = dataset, batch_size, drop_last
        self.sampler, self.batch_sampler, self.generator = sampler, batch_sampler, generator
        self.collate_fn = collate_fn or (default_convert if batch_sampler is None else tt.utils.data.default_collate)
        self.num_workers, self.timeout, self.worker_init_fn = num_workers, timeout, worker_init_fn
        self.multiprocessing_context, self.persistent_workers = multiprocessing_context, persistent_workers
        self.prefetch_factor = prefetch_factor or (2 if num_workers else None)
        self.pin_memory, self.pin_memory_device, self.in_order = pin_memory, pin_memory_device, in_order

    @property
    def _index_sampler(self) -> Any:
        return self.sampler if self.batch_sampler is None else self.batch_sampler

    def __len__(self) -> int:
        if not isinstance(self.dataset, IterableDataset):
            return len(self._index_sampler)
        return len(BatchSampler(self.dataset, self.batch_size or 1, self.drop_last))

    def __iter__(self) -> Iterator[Any]:
        return _Pass(self)


class _Pass:
    """It can go on after a batch has failed, which a generator could not."""

    def __init__(self, loader: DataLoader[Any]) -> None:
        self.loader, self.requests, self.pool = loader, iter(loader._index_sampler), loader._pool
        self.reader = Reader(loader.dataset, loader.collate_fn, loader.batch_sampler is not None, loader.drop_last)
        if self.pool is None or not self.pool.close.alive:
            seed = draw_seed(loader.generator)
            if not loader.num_workers:
                self.reader.stream = iter(loader.dataset) if self.reader.is_stream else None
                return
            with fork_guard:
                from tinytensor.utils._data.workers import Pool
            self.pool = Pool(loader, self.reader, seed)
            loader._pool = self.pool if loader.persistent_workers else None
        self.pool.start(self.requests)

    def __iter__(self) -> Self:
        return self

    def __len__(self) -> int:
        return len(self.loader)

    def __next__(self) -> Any:
        if self.pool is None:
            return self.reader.read(next(self.requests))
        try:
            return self.pool.next_batch()
        except StopIteration:
            if not self.loader.persistent_workers:
                self.pool.close()
            raise
