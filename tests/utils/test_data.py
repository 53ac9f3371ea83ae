import multiprocessing
import os
import socket
import time
from contextlib import ExitStack
from functools import partial
from unittest import mock

import numpy as np
import pytest
from support import EMULATED, SANITIZED, forks_pytest, output_of, posix_only, threads_after_fork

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


def outcomes(batches, tries=12):
    """What a caller gets who goes on after each error, until it is told that the pass is over."""
    got = []
    for _ in range(tries):
        try:
            got.append(int(next(batches)))
        except StopIteration:
            break
        except BaseException as error:
            got.append(type(error))
    return got


class Numbers(data.Dataset):
    """It calls `act` before it gives sample 2, the first time."""

    def __init__(self, act):
        self.act = act

    def __len__(self):
        return 4

    def __getitem__(self, index):
        if index == 2 and self.act:
            act, self.act = self.act, None
            act()
        return index


class NumberStream(Numbers, data.IterableDataset):
    def __iter__(self):
        return map(int, (self[index] for index in range(4)))


def fail(error):
    raise error


def wait_for(path):
    while not path.exists():
        time.sleep(0.01)


def test_a_pass_goes_on_after_a_timeout(tmp_path):
    batches = iter(data.DataLoader(Numbers(partial(wait_for, tmp_path / "go")), num_workers=1, timeout=0.05))
    got = []
    while len(got) < 2:
        got += [each for each in outcomes(batches, 1) if each is not RuntimeError]
    assert outcomes(batches, 2) == [RuntimeError, RuntimeError]
    (tmp_path / "go").touch()
    assert got + [each for each in outcomes(batches, 2000) if each is not RuntimeError] == [0, 1, 2, 3]


@pytest.mark.parametrize(("step", "expected"), [("wait", [1, 2, 3]), ("receive", [RuntimeError] * 12)])
def test_ctrl_c_while_waiting_loses_nothing_and_in_mid_message_is_not_forgotten(step, expected):
    loader = data.DataLoader(range(4), num_workers=2, persistent_workers=True)
    next(batches := iter(loader))
    with mock.patch(f"tinytensor.utils._data.pool.{step}", side_effect=KeyboardInterrupt):
        assert outcomes(batches, 1) == [KeyboardInterrupt]
    assert outcomes(batches) == expected
    assert outcomes(iter(loader)) == [0, 1, 2, 3]


@pytest.mark.parametrize(("kind", "error", "workers", "expected"), [
    (Numbers, KeyboardInterrupt, 0, [KeyboardInterrupt, 2, 3]),
    *[(Numbers, KeyError, workers, [KeyError, 3]) for workers in (0, 1)],
    *[(Numbers, StopIteration, workers, [RuntimeError, 3]) for workers in (0, 1)],
    (Numbers, SystemExit, 1, None),
    (NumberStream, KeyboardInterrupt, 0, [KeyboardInterrupt, *[RuntimeError] * 9]),
    *[(NumberStream, KeyError, workers, [KeyError, *[RuntimeError] * 9]) for workers in (0, 1)],
])
def test_a_pass_never_ends_as_if_complete(kind, error, workers, expected):
    got = outcomes(iter(data.DataLoader(kind(partial(fail, error)), num_workers=workers)))
    if expected is None:  # the worker ends, perhaps before it has sent the earlier batches
        assert got[2:] == [RuntimeError] * 10
    else:
        assert got == [0, 1, *expected]


@pytest.mark.parametrize("workers", [0, 1])
def test_a_failed_sampler_does_not_end_the_pass(workers):
    sampler = (index if index < 3 else 1 / 0 for index in range(9))
    got = outcomes(iter(data.DataLoader(range(9), sampler=sampler, num_workers=workers)))
    assert ZeroDivisionError in got and got[-1] is RuntimeError


class Cache(data.Dataset):
    def __init__(self, folder):
        self.folder = folder

    def __getitem__(self, index):
        if index >= 0:
            with open(self.folder / str(index), "w") as file:
                time.sleep(0.5)
                file.write("whole")
        return index


def test_leaving_lets_a_worker_finish_its_sample_but_not_its_batch(tmp_path):
    others = set(multiprocessing.active_children())
    batches = iter(data.DataLoader(Cache(tmp_path), batch_sampler=[[-1], [*range(99)]], num_workers=1))
    next(batches)
    wait_for(tmp_path / "0")
    (worker,) = set(multiprocessing.active_children()) - others
    del batches
    assert worker.exitcode == 0 and {path.read_text() for path in tmp_path.iterdir()} == {"whole"}


@posix_only
@threads_after_fork
def test_workers_leave_the_programs_handlers_and_event_loop_alone(tmp_path):
    assert output_of(f"""
        import asyncio, multiprocessing, os, signal, time, tinytensor as tt

        def slowly(index):
            with open(os.path.join({str(tmp_path)!r}, str(index)), "w") as file:
                time.sleep(0.3)
                file.write("whole")

        def start():
            next(batches := iter(tt.utils.data.DataLoader(
                range(99), None, num_workers=1, collate_fn=slowly, multiprocessing_context="fork")))
            return batches

        async def main():
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, print, "the loop woke")
            signal.signal(signal.SIGPIPE, lambda *_: os.write(1, b"the handler ran"))
            start()
            batches = start()
            (worker,) = multiprocessing.active_children()
            worker.terminate()
            worker.join()
            await asyncio.sleep(0.2)
            print(worker.exitcode)

        asyncio.run(main())
        alive_at_exit = start()
        time.sleep(0.1)
    """).strip() == "-15"
    assert {path.read_text() for path in tmp_path.iterdir()} == {"whole"}


def test_without_order_a_slow_batch_holds_up_no_other(tmp_path):
    samples = data.Subset(Numbers(partial(wait_for, tmp_path / "go")), [2, 1])
    batches = iter(data.DataLoader(samples, num_workers=2, in_order=False, timeout=60))
    assert next(batches) == 1
    (tmp_path / "go").touch()
    assert outcomes(batches) == [2]


@pytest.mark.parametrize("count", [4, 400_000])
@pytest.mark.parametrize("collate_fn", [None, list])
def test_what_a_worker_sends_is_writable(count, collate_fn):
    sample = [np.frombuffer(bytes(count), np.uint8)]
    ((got,),) = data.DataLoader([sample], None, num_workers=1, collate_fn=collate_fn)
    got += 1
    assert got.sum() == count


def test_a_pair_of_sockets_that_are_not_each_others_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as server, ExitStack() as stack:
        clients = [stack.enter_context(socket.create_connection(server.getsockname())) for _ in range(2)]
        accepted = [stack.enter_context(server.accept()[0]) for _ in clients]
        with mock.patch("socket.socketpair", return_value=(accepted[0], clients[1])):
            with pytest.raises(ConnectionError, match="another process"):
                iter(data.DataLoader(range(2), num_workers=1))
