"""Datasets, samplers and the loader beside PyTorch's: the same script gives the same result or type of error."""

import collections
import dataclasses
import multiprocessing
import random
import types
import warnings

import numpy as np
import pytest
import torch
from support import forks_pytest, threads_after_fork

import tinytensor as tt
from tinytensor.utils._data import collating


class Tagged(collections.UserDict):
    pass


@dataclasses.dataclass
class Output(collections.OrderedDict):
    """Both a mapping and a dataclass, as the results of `transformers` are."""

    name: str = "output"


class Whole:
    """It tells when it is asked for a whole batch."""

    def __len__(self):
        return 4

    def __getitems__(self, indices):
        return [10 * len(indices) + index for index in indices]


class Epochs:
    """Each call of `__iter__` has an effect at once."""

    count = 0

    def __iter__(self):
        self.count += 1
        return iter([self.count])


def plain(value):
    if hasattr(value, "tolist"):
        return str(value.dtype).rpartition(".")[2], value.tolist()
    if isinstance(value, collections.abc.Mapping):
        return type(value), [(key, plain(part)) for key, part in value.items()]
    if isinstance(value, list | tuple | collections.deque):
        return type(value), [*map(plain, value)]
    return value


def outcome(library, script):
    module = collating if library is tt else torch.utils.data._utils.collate
    names = {**globals(), **vars(collections), **vars(types), "torch": library, "collating": module}
    names |= {"np": np, "random": random}
    names |= {name: getattr(library.utils.data, name) for name in tt.utils.data.__all__}
    state, handlers, default = tt.get_rng_state(), module.default_collate_fn_map.copy(), module.default_collate
    tt.set_rng_state(tt.Generator(algorithm="mt19937").get_state())
    library.manual_seed(0)
    *statements, last = script.split("; ")
    try:
        with warnings.catch_warnings(action="ignore"):
            exec("\n".join(statements), names)
            return plain(eval(last, names))
    except Exception as error:
        return type(error)
    finally:
        names.clear()
        tt.set_rng_state(state)
        module.default_collate = default
        module.default_collate_fn_map.clear()
        module.default_collate_fn_map.update(handlers)


def lines(text):
    return [" ".join(line.split()) for line in text.strip().splitlines()]


RESULTS = lines("""
    [*DataLoader([Tagged(a=np.ones(2)), defaultdict(list, a=np.ones(1)), MappingProxyType({'a': np.int8(1)})], None)]
    [*DataLoader([deque([np.ones(1)]), namedtuple('P', 'x')(1)._asdict(), (np.ones(1), 'a'), range(2)], None)]
    sample = Output(); sample['a'] = 1; [*DataLoader([sample] * 2, 2)]
    [*DataLoader(StackDataset(Whole(), range(4)), 3)], [*DataLoader(StackDataset(a=Subset(Whole(), [3, 1])), 2)]
    [*DataLoader(range(2), collate_fn=torch.nn.Sequential())]
    loader = DataLoader(range(3), 2); loader.collate_fn = sum; [*loader]
    loader = DataLoader(range(3), 2); object.__setattr__(loader, 'batch_sampler', [[2]]); [*loader]
    [*type('Own', (DataLoader,), {'_get_iterator': lambda self: iter('ab')})(range(3))]
    [*type('Own', (SequentialSampler,), {'__len__': lambda self: 1})(range(3))]
    own = {'__getitem__': lambda s, i: -i, '__getitems__': lambda s, i: Subset.__getitems__(s, i)}; \
        [*DataLoader(type('Own', (Subset,), own)(range(9), [4, 5]), 2)]
    len(type('Own', (ConcatDataset,), {'cumsum': staticmethod(lambda parts: [1, 2])})(['ab', 'cd']))
    [*WeightedRandomSampler([1, 2, 3, 4], 9), *WeightedRandomSampler([1, 2, 3, 4], 3, False)]
    collating.default_collate_fn_map[NoneType] = lambda batch, collate_fn_map: len(batch); \
        [*DataLoader([{'a': None, 'b': 1.5, 'c': (np.ones(1), 'x', np.int8(1), 2)}] * 2, 2)]
    collating.default_collate_fn_map[torch.Tensor] = lambda batch, collate_fn_map: torch.cat(batch); \
        default_collate([(np.ones(1), 1), (np.ones(2), 2)])
    collating.collate([{'a': True}] * 2, collate_fn_map={(int, str): lambda batch, collate_fn_map: batch})
    collating.default_collate = len; [*DataLoader(range(3), 2)]
""")
WITH_WORKERS = lines("""
    draw = lambda _: (torch.rand(1), random.random(), np.random.rand(), get_worker_info().seed); \
        [*DataLoader(range(4), num_workers=2, collate_fn=draw, shuffle=True)], torch.rand(1)
    loader = DataLoader(range(5), 2, True, num_workers=2, persistent_workers=True); [*loader, *loader, torch.rand(1)]
    loader = DataLoader(range(9), None, sampler=Epochs(), num_workers=1); [*loader, *loader]
""")
FAULTS = [
    *[f"setattr(DataLoader(range(3)), {name!r}, 1)"
      for name in ("dataset", "batch_size", "sampler", "batch_sampler", "drop_last", "persistent_workers")],
    "iter(DataLoader(range(3), timeout=1))", "DataLoader(range(3), num_workers=1, multiprocessing_context='none')",
    "DataLoader(range(3), num_workers=1, multiprocessing_context=1)", "DataLoader(range(3), drop_last='no')",
    "RandomSampler(range(3), 5)", "WeightedRandomSampler([1], 1, 'no')", "random_split(range(10), [4.5, 5.5])",
    "ConcatDataset(['ab'])[2]", "ConcatDataset(['ab'])[-3]",
]


@pytest.mark.parametrize("script", [
    *RESULTS, *[pytest.param(script, marks=[forks_pytest, threads_after_fork, pytest.mark.skipif(
        multiprocessing.get_all_start_methods()[0] != "fork", reason="the scripts cannot be pickled",
    )]) for script in WITH_WORKERS],
])
def test_a_result(script):
    expected = outcome(torch, script)
    assert not isinstance(expected, type) and outcome(tt, script) == expected


@pytest.mark.parametrize("script", FAULTS)
def test_a_fault(script):
    expected = outcome(torch, script)
    assert issubclass(expected, Exception) and outcome(tt, script) is expected
