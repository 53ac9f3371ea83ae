# Written by `python -m tools.describe`.

from collections.abc import Iterable
from typing import Any
from tinytensor.utils._data.samplers import BatchSampler as BatchSampler
from tinytensor.utils._data.datasets import ChainDataset as ChainDataset
from tinytensor.utils._data.datasets import ConcatDataset as ConcatDataset
from tinytensor.utils._data.loader import DataLoader as DataLoader
from tinytensor.utils._data.datasets import Dataset as Dataset
from tinytensor.utils._data.samplers import DistributedSampler as DistributedSampler
from tinytensor.utils._data.datasets import IterableDataset as IterableDataset
from tinytensor.utils._data.samplers import RandomSampler as RandomSampler
from tinytensor.utils._data.samplers import Sampler as Sampler
from tinytensor.utils._data.samplers import SequentialSampler as SequentialSampler
from tinytensor.utils._data.datasets import StackDataset as StackDataset
from tinytensor.utils._data.datasets import Subset as Subset
from tinytensor.utils._data.samplers import SubsetRandomSampler as SubsetRandomSampler
from tinytensor.utils._data.datasets import TensorDataset as TensorDataset
from tinytensor.utils._data.samplers import WeightedRandomSampler as WeightedRandomSampler
from tinytensor.utils._data.collating import default_convert as default_convert
from tinytensor.utils._data.reading import get_worker_info as get_worker_info
from tinytensor.utils._data.datasets import random_split as random_split

__all__ = [
    "BatchSampler", "ChainDataset", "ConcatDataset", "DataLoader", "Dataset", "DistributedSampler", "IterableDataset",
    "RandomSampler", "Sampler", "SequentialSampler", "StackDataset", "Subset", "SubsetRandomSampler", "TensorDataset",
    "WeightedRandomSampler", "default_collate", "default_convert", "get_worker_info", "random_split"
]


def default_collate(batch: Iterable[object]) -> Any:
    """`collate` by PyTorch's name, which ignores keys that the first sample lacks.

    >>> tt.utils.data.default_collate([(1, True), (2, False)])
    [tensor([1, 2]), tensor([ True, False])]
    """
