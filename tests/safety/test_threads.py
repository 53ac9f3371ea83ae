"""Another thread acts in the middle of each call. Python never switches here, so only the call can give it a turn."""

import itertools
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest
from calls import READING, WRITING, Operands, contents, listed
from support import FREE_THREADED, SANITIZED, THOROUGH, output_of

import tinytensor as tt

SIDE = 448  # even a mask of this side is large enough to release the GIL
TRIES = 30 if THOROUGH else 3
REFUSALS = (RuntimeError, IndexError, ValueError, TypeError)

pytestmark = pytest.mark.filterwarnings("ignore:.*out was resized", "ignore::RuntimeWarning")


class Rival:
    def __init__(self):
        self.action, self.turns_to_wait, self.finished = None, 0, False
        self.acting = threading.Lock()

    def work(self):
        while not self.finished:
            time.sleep(0)
            self.turns_to_wait -= 1
            with self.acting:
                if self.turns_to_wait < 0 and (action := self.action):
                    self.action = None
                    action()

    def during(self, call, action, turns_to_wait=0, allowed=()):
        """Whether the action began before the call ended, and the call's result."""
        self.action, self.turns_to_wait, result = action, turns_to_wait, None
        try:
            with suppress(*allowed):
                result = call()
            return self.action is None, result
        finally:
            with self.acting:  # the action may outlast the call
                self.action = None

    def throughout(self, operands, prepare, allowed=()):
        """The results of calls that were disturbed ever later, until they end too soon for it."""
        turns, misses = 0, 0
        while misses < TRIES:
            operands.renew()
            acted, result = self.during(operands.run, prepare(operands), turns, allowed)
            turns, misses = (turns + 1 + turns // (TRIES // 3), misses) if acted else (turns, misses + 1)
            yield result


@pytest.fixture(scope="module")
def rival():
    interval, rival = sys.getswitchinterval(), Rival()
    with ThreadPoolExecutor(1) as executor:
        working = executor.submit(rival.work)
        sys.setswitchinterval(1000)
        yield rival
        rival.finished = True
        sys.setswitchinterval(interval)
        working.result()


def moving(operands):
    """Every operand gets the same values at another address, and the old memory is reused if it is free."""
    pairs = [(tensor, tensor.clone()) for tensor in operands.tensors()]

    def move():
        for tensor, replacement in pairs:
            nbytes = tensor.untyped_storage().nbytes()
            with suppress(RuntimeError):  # refused while a kernel uses it
                tensor.untyped_storage().resize_(2 * nbytes)
            tensor.set_(replacement)
        for tensor, _ in pairs:
            tt.empty_like(tensor).fill_(True)

    return move


SHAPES = itertools.cycle([(0,), (), (1, 1), (2,) * 7, (SIDE + 1, 1)])


def reshaping(operands):
    """Every operand becomes something small, and the list that is being joined becomes empty."""
    pairs = [(tensor, tensor.new_zeros(next(SHAPES))) for tensor in operands.tensors()]
    parts = operands.get("parts", [])

    def reshape():
        for tensor, replacement in pairs:
            tensor.set_(replacement)
        parts.clear()

    return reshape


WILD = itertools.cycle([(2**40, float("nan")), (-(2**40), float("inf")), (0, -1.0)])


def overwriting(operands):
    """Indices, masks and keys that a call has checked or counted take other values."""
    tensors, (integer, real) = operands.tensors(), next(WILD)
    integer = min(integer, 0) if "bincount" in operands.call or "repeat" in operands.call else integer  # it sizes them

    def overwrite():
        for tensor in tensors:
            tensor.fill_(real if tensor.is_floating_point() else integer)

    return overwrite


# Each of these fails, or ends, before the step that moves elements, which would release the GIL on its behalf.
FIRST_STEPS = ["a[beyond]", "a[beyond.t()]", "a.gather(1, beyond)", "a.masked_scatter_(m, small)"]


@pytest.mark.parametrize("call", listed(READING, WRITING) + FIRST_STEPS)
def test_a_large_call_releases_the_gil(call, rival):
    operands, allowed = Operands(SIDE, call), REFUSALS if call in FIRST_STEPS else ()
    for _ in range(20_000):  # the rival may be slow to wake, but without a release it never can
        if rival.during(operands.run, tuple, allowed=allowed)[0]:
            return
        if call not in listed(READING):
            operands.renew()
    pytest.fail("the other thread never ran")


@pytest.mark.skipif(FREE_THREADED, reason="there is none")
def test_a_small_call_keeps_the_gil(rival):
    run = Operands(8, "a[i, i][m].sum()").run
    assert not any(rival.during(run, tuple)[0] for _ in range(200))


@pytest.mark.parametrize("call", listed(READING))
def test_operands_may_move_during_a_call(call, rival):
    operands = Operands(SIDE, call)
    expected = contents(operands.run())
    for result in rival.throughout(operands, moving):
        assert (contents(result) == expected) is True  # too long for pytest to explain


@pytest.mark.parametrize("disturb", [reshaping, overwriting])
@pytest.mark.parametrize("call", listed(READING, WRITING))
def test_operands_may_change_during_a_call(call, disturb, rival):
    """The result may be anything, but every tensor must stay inside its storage, and no pin may be left behind."""
    operands = Operands(SIDE, call)
    for _ in rival.throughout(operands, disturb, (*REFUSALS, MemoryError)):  # a wild value may size a table
        for tensor in operands.tensors():
            tensor.as_strided(tensor.shape, tensor.stride())
    operands.renew()
    operands.run()
    assert all(tensor.untyped_storage().resizable() for tensor in operands.tensors())


def test_threads_may_fill_and_drain_one_deque():
    deque, start, taken = tt.TensorDeque(), threading.Barrier(3), []

    def work(number):
        start.wait()
        for serial in range(20):
            deque.append(tt.full((SIDE, SIDE), 20 * number + serial, dtype=tt.int32))
            taken.append(deque.popleft().aminmax())

    with ThreadPoolExecutor(3) as executor:
        list(executor.map(work, range(3)))
    assert all(low == high for low, high in taken)
    assert sorted(int(low) for low, _ in taken) == list(range(60))


ACCUMULATIONS = {
    "index_add_": lambda table, index, rows: table.index_add_(0, index, rows),
    "index_put_": lambda table, index, rows: table.index_put_((index,), rows, accumulate=True),
    "scatter_add_": lambda table, index, rows: table.scatter_add_(0, index[:, None].expand_as(rows), rows),
    **{
        name: lambda table, index, rows, name=name: table.scatter_reduce_(
            0, index[:, None].expand_as(rows), rows, name, include_self=False
        )
        for name in ("mean", "amax")
    },
}


@pytest.mark.parametrize("accumulate", ACCUMULATIONS.values(), ids=ACCUMULATIONS)
@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16, tt.float32], ids=str)
def test_accumulating_leaves_the_other_rows_to_other_threads(rival, accumulate, dtype):
    index, rows = tt.arange(1, SIDE), tt.ones(SIDE - 1, SIDE, dtype=dtype)
    for turns in range(8):
        table = tt.zeros(SIDE, SIDE, dtype=dtype)
        write = partial(table.__setitem__, (0, 0), 7)
        began, _ = rival.during(partial(accumulate, table, index, rows), write, turns)
        assert (table[0, 0].item() == 7 or not began) and table[1:].equal(rows)


@pytest.mark.skipif(SANITIZED, reason="the sanitizers enlarge every frame")
def test_every_family_runs_on_a_small_stack():
    """128 KiB is what musl gives a thread. The calls leave a quarter of that to their caller."""
    assert output_of("""
        import os, threading, warnings
        import tinytensor as tt
        from safety.calls import READING, WRITING, Operands, listed

        warnings.simplefilter("ignore")
        least = os.sysconf("SC_THREAD_STACK_MIN") if hasattr(os, "sysconf") else 0  # 128 KiB on Linux for aarch64
        threading.stack_size(max(96 * 1024, least))
        layouts = ["h.t() + h", "tt.lerp(h.t(), h[:, :1], 0.5)", "tt.add(h.t(), a.double().t(), out=out.t())",
                   "tt.where(m.t(), h.t(), z.t())", "h.t()[::2, ::2].var(1)", "tt.cat([array.astype('>f8').T, z])",
                   "a @ b", "tt.linalg.inv(a)", "tt.linalg.svd(a)", "a[:64, :64].t() @ b[:64].t()[:64]"]
        for n in (8, 448):
            for call in listed(READING, WRITING) + layouts:
                operands = Operands(n, call)
                operands.run()  # imports, which are Python's own deep calls
                operands.renew()
                thread = threading.Thread(target=operands.run)
                thread.start()
                thread.join()
        print("done")
    """) == "done"
