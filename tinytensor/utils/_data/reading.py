"""Reading one batch, in whichever process does that."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import tinytensor as tt
from tinytensor.utils._data.datasets import IterableDataset, fetch
from tinytensor.utils._data.samplers import take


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


def default_convert(data: Any) -> Any:
    """One sample, with its numeric arrays as tensors. A loader without batches uses this.

    >>> tt.utils.data.default_convert({"x": np.ones(1, np.float32), "n": 3})
    {'x': tensor([1.]), 'n': 3}
    """
    if type(data).__module__ == "numpy" and data.dtype.kind in "biufc":
        return tt.as_tensor(data)
    if isinstance(data, Mapping):
        converted = {key: default_convert(value) for key, value in data.items()}
        return OrderedDict(converted) if isinstance(data, OrderedDict) else converted
    if isinstance(data, tuple | list):
        items = [*map(default_convert, data)]
        return data._make(items) if hasattr(data, "_make") else items
    return data


class Reader:
    def __init__(self, dataset: Any, collate: Callable[[Any], Any], batches: bool, drop_last: bool) -> None:
        self.dataset, self.collate, self.batches, self.drop_last = dataset, collate, batches, drop_last
        self.is_stream = isinstance(dataset, IterableDataset)
        self.stream: Iterator[Any] | None = None

    def restart(self) -> None:
        self.stream = None

    def read(self, indices: Any) -> Any:
        """A stream heeds only how many indices there are, and raises StopIteration at its end."""
        if not self.is_stream:
            return self.collate(fetch(self.dataset, indices) if self.batches else self.dataset[indices])
        self.stream = iter(self.dataset) if self.stream is None else self.stream
        wanted = len(indices) if self.batches else 1
        if len(samples := take(self.stream, wanted)) < wanted:
            self.stream = iter(())
            if self.drop_last or not samples:
                raise StopIteration
        return self.collate(samples if self.batches else samples[0])
