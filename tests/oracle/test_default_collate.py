"""`collate` beside PyTorch's `default_collate`, and inside its `DataLoader`."""

from collections import OrderedDict, UserDict, defaultdict, deque, namedtuple
from collections.abc import Mapping, Sequence
from functools import partial
from types import MappingProxyType

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import noise
from torch.utils.data import DataLoader, default_collate

import tinytensor as tt

Pair = namedtuple("Pair", "first second")


class Celsius(float):
    pass


LEAVES = [
    lambda i: i, lambda i: i / 3, lambda i: i % 2 == 0, lambda i: 2**40 + i, lambda i: i / 2 if i else 0,
    lambda i: Celsius(i / 3), lambda i: f"text {i}", lambda i: b"%d" % i, np.float32, np.float64, np.uint8, np.bool,
    lambda i: range(i, i + 2), lambda i: noise((), "int16", i), lambda i: noise((2, 3), "float32", i),
    lambda i: noise((3, 2), "uint8", i).T, lambda i: noise((0, 2), "float64", i),
    lambda i: noise(2, "float32" if i % 2 else "int32", i), lambda i: torch.from_numpy(noise((2, 2), "int64", i)),
    lambda i: torch.full((3,), i, dtype=torch.bfloat16),
]


def keyed(cls, *first):
    return lambda parts: cls(*first, {f"key {i}": part for i, part in enumerate(parts)})


CONTAINERS = [
    tuple, list, deque, lambda parts: Pair(parts[:1], parts[1:]), lambda parts: dict(enumerate(parts)),
    *map(keyed, (dict, OrderedDict, UserDict, MappingProxyType)), keyed(defaultdict, list),
]
MAKERS = st.recursive(st.sampled_from(LEAVES), lambda makers: st.builds(
    lambda container, parts: lambda i: container([make(i) for make in parts]),
    st.sampled_from(CONTAINERS), st.lists(makers, max_size=3),
), max_leaves=8)


def assert_same_batch(ours, theirs):
    assert type(ours) is type(theirs)
    if isinstance(theirs, torch.Tensor):
        torch.testing.assert_close(ours, theirs, rtol=0, atol=0)
    elif isinstance(theirs, Mapping):
        assert_same_batch(list(ours.items()), list(theirs.items()))
    elif isinstance(theirs, Sequence) and not isinstance(theirs, str | bytes):
        for pair in zip(ours, theirs, strict=True):
            assert_same_batch(*pair)
    else:
        assert ours == theirs


@given(MAKERS, st.integers(1, 4))
def test_any_nesting_gives_the_same_batch(make, count):
    samples = [make(i) for i in range(count)]
    assert_same_batch(tt.collate(samples, convert=torch.from_dlpack), default_collate(samples))


@given(MAKERS, st.integers(1, 4))
def test_refilling_converted_tensors_gives_the_same_batch(make, count):
    out = tt.collate([make(i) for i in range(5)], convert=torch.from_dlpack)
    samples = [make(i) for i in (0, *range(11, 11 + count))]
    assert_same_batch(tt.collate(samples, out=out, convert=torch.from_dlpack), default_collate(samples))


@pytest.mark.parametrize("samples", [
    [], [None], [1j], [{1}], [np.array(["a"])], [np.zeros(2), np.zeros(3)], [[1, 2], [1]], [{"a": 1}, {"b": 1}],
    [2**70],
], ids=repr)
def test_bad_samples_raise_the_same_error(samples):
    with pytest.raises(Exception) as theirs:  # noqa: B017
        default_collate(samples)
    with pytest.raises(theirs.type):
        tt.utils.data.default_collate(samples)


@pytest.mark.filterwarnings("ignore:This DataLoader will create", "ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("as_leaf", [np.asarray, torch.from_numpy])
def test_as_the_collate_function_of_a_loader_with_workers(as_leaf):
    dataset = [{"obs": {"image": as_leaf(noise((3, 96, 96), seed=i))}, "label": i, "id": str(i)} for i in range(22)]
    tt.collate(dataset)  # so that the workers are forked from a process whose threads have run
    ours = list(DataLoader(dataset, 4, num_workers=2, collate_fn=partial(tt.collate, convert=torch.from_dlpack)))
    assert_same_batch(ours, list(DataLoader(dataset, 4)))
    assert all(batch["obs"]["image"].is_shared() for batch in ours)

    unconverted = list(DataLoader(dataset, 4, num_workers=2, collate_fn=tt.collate))
    assert [batch["label"].tolist() for batch in unconverted] == [batch["label"].tolist() for batch in ours]
