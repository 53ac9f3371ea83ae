"""`DataLoader`."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from multiprocessing.context import BaseContext
from typing import Any, Generic, Self

import tinytensor as tt
from tinytensor._core.forks import fork_guard
from tinytensor.utils._data import collating
from tinytensor.utils._data.datasets import IterableDataset, Sample
from tinytensor.utils._data.reading import Reader, Watched, cut_short
from tinytensor.utils._data.samplers import BatchSampler, RandomSampler, SequentialSampler, draw_seed

# The samplers are built from these, and would not follow a change.
_FIXED = "dataset", "batch_size", "drop_last", "sampler", "batch_sampler", "persistent_workers"


class DataLoader(Generic[Sample]):
    """Batches of a dataset's samples, read here or by `num_workers` processes. A worker's error is raised here.

    `pin_memory` is for GPUs, and changes nothing here.

    >>> list(tt.utils.data.DataLoader(range(5), batch_size=2))
    [tensor([0, 1]), tensor([2, 3]), tensor([4])]
    """

    __initialized = False  # libraries know this name
    _iterator: _PassOfWorkers | None = None  # of persistent workers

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
        if collate_fn is None:
            collate_fn = collating.default_collate if self._auto_collation else collating.default_convert
        self.collate_fn = collate_fn
        self.num_workers, self.timeout, self.worker_init_fn = num_workers, timeout, worker_init_fn
        self.multiprocessing_context, self.persistent_workers = multiprocessing_context, persistent_workers
        self.prefetch_factor = prefetch_factor or (2 if num_workers else None)
        self.pin_memory, self.pin_memory_device, self.in_order = pin_memory, pin_memory_device, in_order
        self.__initialized = True

    def __setattr__(self, name: str, value: Any) -> None:
        if self.__initialized and name in _FIXED:
            raise ValueError(f"{name} cannot be set after a {type(self).__name__} is made; make a new loader")
        if name == "multiprocessing_context" and isinstance(value, str):
            value = multiprocessing.get_context(value)
        elif name == "multiprocessing_context" and not isinstance(value, BaseContext | None):
            raise TypeError(f"multiprocessing_context must be a context or the name of one; got {value!r}")
        super().__setattr__(name, value)

    @property
    def _auto_collation(self) -> bool:
        return self.batch_sampler is not None

    @property
    def _index_sampler(self) -> Any:
        return self.batch_sampler if self._auto_collation else self.sampler

    def __len__(self) -> int:
        if not isinstance(self.dataset, IterableDataset):
            return len(self._index_sampler)
        return len(BatchSampler(self.dataset, self.batch_size or 1, self.drop_last))

    def _get_iterator(self) -> Any:
        return _PassOfWorkers(self) if self.num_workers else _PassHere(self)

    def __iter__(self) -> Iterator[Any]:
        if not (self.persistent_workers and self.num_workers):
            return self._get_iterator()  # type: ignore[no-any-return]
        if self._iterator is None:
            self._iterator = self._get_iterator()
        else:
            self._iterator._reset(self)
        return self._iterator


class _Pass:
    """It can go on after a batch has failed, which a generator could not. It never ends before its data does."""

    def __init__(self, loader: DataLoader[Any]) -> None:
        is_stream = isinstance(loader.dataset, IterableDataset)
        self.reader = Reader(loader.dataset, is_stream, loader.collate_fn, loader._auto_collation, loader.drop_last)
        self.sampler = loader._index_sampler
        self.requests = Watched(self.sampler)
        self.seed = draw_seed(loader.generator)  # also without workers, as in PyTorch

    def __iter__(self) -> Self:
        return self

    def __len__(self) -> int:
        if self.reader.is_stream:
            size = self.sampler.batch_size if self.reader.batches else 1
            return len(BatchSampler(self.reader.dataset, size, self.reader.drop_last))
        return len(self.sampler)

    def __next__(self) -> Any:
        raise NotImplementedError


class _PassHere(_Pass):
    def __init__(self, loader: DataLoader[Any]) -> None:
        if loader.timeout:
            raise AssertionError("DataLoader: timeout needs num_workers")
        super().__init__(loader)
        self.is_reading = False
        if self.reader.is_stream:
            self.reader.stream = Watched(loader.dataset)

    def __next__(self) -> Any:
        if not self.is_reading:
            self.indices = next(self.requests)
        elif self.reader.is_stream:
            raise cut_short("an interruption, in which samples were lost")
        self.is_reading = True  # it stays so after Ctrl-C, and then the same batch is read again
        try:
            batch = self.reader.read(self.indices)
        except Exception:
            self.is_reading = False
            raise
        self.is_reading = False
        return batch


class _PassOfWorkers(_Pass):
    def __init__(self, loader: DataLoader[Any]) -> None:
        super().__init__(loader)
        self.is_persistent = loader.persistent_workers
        self.pool: Any = None
        self._reset(loader)

    def _reset(self, loader: DataLoader[Any]) -> None:
        """The first pass thus calls the sampler's `__iter__` twice. So does PyTorch, and a sampler can tell."""
        requests = Watched(self.sampler)
        if self.pool is not None and self.pool.fault:
            self.pool.close()
            self.pool, self.seed = None, draw_seed(loader.generator)
        if self.pool is None:
            with fork_guard:
                from tinytensor.utils._data.pool import Pool
            self.pool = Pool(loader, self.reader, self.seed)
        self.pool.start(requests)

    def __next__(self) -> Any:
        try:
            return self.pool.next_batch()
        except StopIteration:
            if not self.is_persistent:
                self.pool.close()
            raise
