import multiprocessing
import os
import socket
import time

import numpy as np
import pytest
from support import EMULATED, SANITIZED, forks_pytest, threads_after_fork

import tinytensor as tt
from tinytensor.utils import data

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
if EMULATED or SANITIZED:  # see `threads_after_fork` and `forks_pytest`
    multiprocessing.set_start_method("forkserver", force=True)


class Rows(data.Dataset):
    """It reuses its memory, and fails as told at index 2."""

    def __init__(self, fault=None):
        self.row, self.fault = np.zeros(50_000, np.float32), fault

    def __len__(self):
        return 7

    def __getitem__(self, index):
        if index == 2 and self.fault:
            eval(self.fault)
        self.row[:] = index
        return self.row


class Shares(data.IterableDataset):
    """Its iterator starts again when it is asked for one."""

    def __iter__(self):
        worker = data.get_worker_info()
        self.rest = iter(range(7) if worker is None else range(worker.id, 7, worker.num_workers))
        return self

    def __next__(self):
        return next(self.rest)


class Draws(Rows):
    def __getitem__(self, index):
        return tt.rand(()).item(), np.random.rand()


@pytest.mark.parametrize("context", [
    pytest.param(name, marks=[threads_after_fork, forks_pytest] if name == "fork" else ())
    for name in multiprocessing.get_all_start_methods()
])
def test_workers_give_every_sample_in_order_on_each_pass(context):
    loader = data.DataLoader(Rows(), None, num_workers=2, multiprocessing_context=context, persistent_workers=True)
    next(iter(loader))
    for _ in range(2):
        assert [row.unique().item() for row in loader] == [*range(7)]
    del loader
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(("workers", "drop_last", "expected"), [
    (0, False, [[0, 1, 2], [3, 4, 5], [6]]), (2, False, [[0, 2, 4], [1, 3, 5], [6]]), (2, True, [[0, 2, 4], [1, 3, 5]]),
])
def test_a_stream(workers, drop_last, expected):
    loader = data.DataLoader(Shares(), 3, num_workers=workers, drop_last=drop_last)
    assert [batch.tolist() for batch in loader] == expected


def test_a_workers_error_reaches_the_caller_who_can_go_on():
    batches = iter(data.DataLoader(Rows("1 / 0"), 2, num_workers=2))
    next(batches)
    with pytest.raises(ZeroDivisionError) as caught:
        next(batches)
    assert "worker 1" in caught.value.__notes__[0] and "__getitem__" in caught.value.__notes__[0]
    assert len(list(batches)) == 2


@pytest.mark.parametrize(("fault", "timeout", "message"), [
    (f"{os.__name__}._exit(3)", 0, "exited unexpectedly, with code 3"), (f"{time.__name__}.sleep(99)", 1, "timed out"),
])
def test_a_lost_worker_is_reported_and_the_others_stop(fault, timeout, message):
    with pytest.raises(RuntimeError, match=message):
        list(data.DataLoader(Rows(fault), num_workers=2, timeout=timeout))
    assert not multiprocessing.active_children()


def test_a_default_timeout_for_sockets_does_not_cut_a_batch_short():
    socket.setdefaulttimeout(0.01)
    try:
        batches = iter(data.DataLoader([tt.zeros(5_000_000)], num_workers=1, timeout=60))
    finally:
        socket.setdefaulttimeout(None)
    time.sleep(0.5)
    assert next(batches).shape == (1, 5_000_000)


@pytest.mark.parametrize("context", [None, "spawn"])
def test_each_worker_and_pass_has_its_own_numbers_which_a_seed_repeats(context):
    def two_passes():
        tt.manual_seed(0)
        loader = data.DataLoader(Draws(), None, num_workers=2, multiprocessing_context=context)
        return [number for _ in range(2) for pair in loader for number in pair]

    assert len(set(numbers := two_passes())) == 28 and numbers == two_passes()


def test_datasets_join_and_split():
    joined = data.Subset(range(9), [8, 0]) + data.TensorDataset(tt.arange(2))
    assert (len(joined), joined[1], joined[-1]) == (4, 0, (1,))
    assert data.StackDataset(a="xy", b=[1, 2])[1] == {"a": "y", "b": 2}
    assert [*data.WeightedRandomSampler([0, 2, 0], 2), *data.ChainDataset([[3], [4]])] == [1, 1, 3, 4]
