"""Reading one batch, in whichever process does that."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from threading import Event
from typing import Any, NamedTuple, Self

stopping = Event()  # in a worker whose loader has been left: it ends before its next sample


class WorkerInfo(NamedTuple):
    id: int
    num_workers: int
    seed: int
    dataset: Any


_worker: WorkerInfo | None = None


def set_worker_info(info: WorkerInfo) -> None:
    global _worker
    _worker = info


def get_worker_info() -> WorkerInfo | None:
    """In a loader's worker, its `id`, `num_workers`, `seed` and copy of the `dataset`. Elsewhere None.

    >>> tt.utils.data.get_worker_info() is None
    True
    """
    return _worker


def cut_short(cause: str) -> RuntimeError:
    return RuntimeError(f"this pass of the DataLoader cannot go on after {cause}; iterate over the loader anew")


class Watched:
    """An iterator that does not seem exhausted after an error has ended it, as a generator would."""

    def __init__(self, iterable: Iterable[Any]) -> None:
        self.items = iter(iterable)
        self.fault: str | None = None  # the last error, if no item has come since

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        try:
            item = next(self.items)
        except StopIteration:
            if self.fault:
                raise cut_short(self.fault) from None
            raise
        except BaseException as error:
            self.fault = repr(error)
            raise
        self.fault = None
        return item


def _until_dismissed(indices: Iterable[Any]) -> Iterator[Any]:
    for index in indices:
        if stopping.is_set():
            raise SystemExit
        yield index


def _each(indices: Iterable[Any]) -> Iterable[Any]:
    return indices if _worker is None else _until_dismissed(indices)


def fetch(dataset: Any, indices: Iterable[Any]) -> Any:
    """A dataset's `__getitems__`, if it has one, reads a whole batch."""
    fetch_all = getattr(dataset, "__getitems__", None)
    return fetch_all(indices) if fetch_all else [dataset[index] for index in _each(indices)]


class Reader:
    def __init__(
        self, dataset: Any, is_stream: bool, collate: Callable[[Any], Any], batches: bool, drop_last: bool
    ) -> None:
        self.dataset, self.is_stream = dataset, is_stream
        self.collate, self.batches, self.drop_last = collate, batches, drop_last
        self.stream: Watched | None = None  # None until a pass begins

    def read(self, indices: Any) -> Any:
        """A stream heeds only how many indices there are, and raises StopIteration at its end."""
        samples = self._next_samples(indices) if self.is_stream else None
        try:
            if not self.is_stream:
                samples = fetch(self.dataset, indices) if self.batches else self.dataset[indices]
            return self.collate(samples)
        except StopIteration as error:  # it would end the caller's loop
            raise RuntimeError("the DataLoader's dataset or collate_fn raised StopIteration") from error

    def _next_samples(self, indices: Any) -> Any:
        if self.stream is None:
            self.stream = Watched(self.dataset)
        if not self.batches:
            return next(self.stream)
        samples = [sample for _, sample in zip(_each(indices), self.stream, strict=False)]
        if len(samples) < len(indices):
            self.stream = Watched(())
            if self.drop_last or not samples:
                raise StopIteration
        return samples
