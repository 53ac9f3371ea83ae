"""Threads that run freely beside small calls. Without a GIL, they do so in the very middle of one."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import numpy as np
import pytest
from calls import READING, WRITING, Operands, listed
from support import FREE_THREADED, THOROUGH, output_of, together

import tinytensor as tt

ROUNDS = 50 if THOROUGH else 1
REFUSALS = (RuntimeError, LookupError, ValueError, TypeError, BufferError)

pytestmark = [
    pytest.mark.filterwarnings("ignore:.*out was resized", "ignore::RuntimeWarning", "ignore::UserWarning"),
    pytest.mark.skipif(not FREE_THREADED, reason="with the GIL, test_threads.py tries each point of a call"),
]


@contextmanager
def meanwhile(action):
    """Another thread repeats the action, and has done it once before the block begins."""
    started, finished = threading.Event(), threading.Event()

    def repeat():
        try:
            while not finished.is_set():
                action()
                started.set()
        finally:
            started.set()

    with ThreadPoolExecutor(1) as executor:
        repeating = executor.submit(repeat)
        started.wait()
        try:
            yield
        finally:
            finished.set()
        repeating.result()


def test_the_gil_stays_off_with_every_module_loaded():
    assert output_of("""
        import sys
        import tinytensor as tt
        from safety.calls import READING, Operands, listed
        for call in listed(READING):
            operands = Operands(8, call)  # unless it is held, Python 3.14t may collect its function in mid-call
            operands.run()
        print(sys._is_gil_enabled())
    """) == "False"


def test_threads_may_be_the_first_to_use_an_operation():
    assert output_of("""
        from safety.calls import READING, Operands, contents, listed
        from support import together
        for call in listed(READING):
            operands = [Operands(8, call) for _ in range(4)]
            first, *others = together(lambda number: contents(operands[number].run()))
            assert all(other == first for other in others), call
        print("done")
    """) == "done"


@pytest.mark.parametrize("call", listed(READING, WRITING))
def test_operands_may_be_rebound_and_resized_at_any_moment(call):
    operands = Operands(8, call)
    tensors = [] if "deque" in operands else operands.tensors()
    pairs = [(tensor, tensor.clone()) for tensor in tensors]
    shapes = itertools.cycle([None, (0,), None, (2,) * 7, None, ()])

    def change():
        shape = next(shapes)
        for tensor, original in pairs:
            tensor.data = original.clone() if shape is None else original.new_zeros(shape)
            with suppress(RuntimeError):
                tensor.untyped_storage().resize_(4096)

    with meanwhile(change):
        for _ in range(40 * ROUNDS):
            with suppress(*REFUSALS):
                operands.run()
    for tensor in tensors:
        tensor.as_strided(tensor.shape, tensor.stride())
        assert tensor.untyped_storage().resizable()


def two_ones():
    return tt.ones(2)


# What the list holds, and a call whose result is all ones however many items it has seen.
LIST_CALLS = {
    "cat": (two_ones, tt.cat),
    "cat of ndarrays": (lambda: np.ones(2), tt.cat),
    "stack": (two_ones, tt.stack),
    "feed": (lambda: np.ones(2), tt.feed),
    "tensor": (lambda: float("1"), tt.tensor),
    "nested": (lambda: [float("1")], lambda items: tt.tensor([items])),
    "sizes": (lambda: np.int64(1), tt.ones),
    "index": (lambda: np.int64(1), lambda items: tt.ones(2)[items]),
    "split": (lambda: np.int64(1), lambda items: tt.cat(tt.ones(8).split(items))),
    "samples": (two_ones, tt.collate),
    "sample": (lambda: float("1"), lambda items: tt.cat(tt.collate([items, items]) or [two_ones()])),
    "pad_stack": (two_ones, lambda items: tt.pad_stack(items).values),
    "pack": (two_ones, lambda items: tt.pack(items).values),
}


@pytest.mark.parametrize(("make", "call"), LIST_CALLS.values(), ids=LIST_CALLS)
def test_a_list_may_be_edited_at_any_moment(make, call):
    items = []

    def edit():
        items.clear()
        items.extend([make() for _ in range(8)])
        for position in range(8):
            items[position] = make()

    with meanwhile(edit):
        for _ in range(5000 * ROUNDS):
            with suppress(*REFUSALS):
                assert (call(items) == 1).all()
    assert (call(items) == 1).all()


def test_a_dict_may_be_edited_during_collate():
    sample = {}

    def edit():
        sample.clear()
        sample.update(x=two_ones(), y=float("1"))

    with meanwhile(edit):
        for _ in range(5000 * ROUNDS):
            with suppress(*REFUSALS):
                assert all((column == 1).all() for column in tt.collate([sample] * 4).values())


def test_counts_of_users_and_of_bytes_stay_exact():
    before, shared = tt.memory_stats()["active_bytes"], tt.ones(4)
    storage = shared.untyped_storage()

    def work(_):
        for size in itertools.islice(itertools.cycle([1, 100, 30_000]), 5000 * ROUNDS):
            kept = shared[1:], memoryview(shared), tt.empty(size)
        return kept[2]  # to be freed by another thread

    together(work)
    assert storage.resizable()
    shared.set_()
    assert len(storage.resize_(0)) == 0 and tt.memory_stats()["active_bytes"] <= before


def test_threads_may_grow_one_storage():
    for _ in range(20 * ROUNDS):
        base = tt.arange(4)
        views = [base[:] for _ in range(4)]
        together(lambda number, views=views: [views[number].resize_(8 * n + number) for n in range(1, 9)])
        assert all(view[:4].tolist() == [0, 1, 2, 3] for view in views)
        assert len(base.untyped_storage()) == 8 * 67


def test_threads_may_be_the_first_to_ask_for_a_shape_or_set_an_attribute():
    tensors = [tt.ones(2, 3) for _ in range(5000 * ROUNDS)]
    shapes = together(lambda number: {(setattr(each, f"by{number}", 1), each.shape)[1] for each in tensors})
    assert shapes == [{(2, 3)}] * 4 and all(len(vars(each)) == 4 for each in tensors)


def test_attributes_may_be_replaced_while_they_are_read():
    tensor = tt.ones(1)
    with meanwhile(lambda: setattr(tensor, "__dict__", {"name": ["x"]})):
        for number in range(5000 * ROUNDS):
            assert tensor.name == ["x"]
            tensor.number = number


def test_threads_share_out_the_rows_of_an_iterator():
    rows = iter(tt.arange(20_000))
    assert sorted(sum(together(lambda _: [int(row) for row in rows]), [])) == list(range(20_000))


def test_a_generator_may_be_seeded_while_it_is_used():
    generator = tt.Generator()
    with meanwhile(lambda: generator.set_state(generator.manual_seed(1).get_state())):
        assert all(0 <= tt.rand((), generator=generator) < 1 for _ in range(2000 * ROUNDS))


def test_a_deque_may_be_read_while_it_changes():
    deque, row = tt.TensorDeque(maxlen=3), tt.ones(2)
    with meanwhile(lambda: ([deque.append(row) for _ in range(9)], deque.clear())):
        assert all(0 <= len(deque) <= 3 and (deque.view() == 1).all() for _ in range(5000 * ROUNDS))


def test_threads_may_run_one_model():
    model = tt.nn.TransformerEncoderLayer(32, 4, 64, batch_first=True).eval()
    inputs = tt.randn(4, 1, 8, 32)
    results = together(lambda number: [model(inputs[number]) for _ in range(50 * ROUNDS)])
    assert all(result.equal(model(x)) for x, repeats in zip(inputs, results, strict=True) for result in repeats)


def test_only_one_thread_consumes_a_capsule():
    tensor, taken = tt.ones(2), []
    capsules = [tensor.__dlpack__() for _ in range(20_000)]

    def consume(_):
        while (position := len(taken)) < len(capsules):
            with suppress(RuntimeError):
                taken.append((tt.from_dlpack(capsules[position]), position)[1])

    together(consume)
    assert taken == list(range(len(capsules))) and tensor.untyped_storage().resizable()


def test_a_tensor_may_be_rebound_while_the_mask_of_a_later_item_is_read():
    masked, tensor = np.ma.array(np.ones(2, "f4"), mask=[0, 0]), tt.ones(1000)
    vars(masked).update({str(key): key for key in range(3000)})  # so that a copy holds its lock for long

    def rebind():
        tensor.data = tt.ones(1000)
        tt.full((1000,), 7.0)

    def replace_mask():
        masked._mask = masked._mask.copy()
        vars(masked).copy()

    with meanwhile(rebind), meanwhile(replace_mask):
        assert all((tt.cat([tensor, *[masked] * 6]) == 1).all() for _ in range(3000 * ROUNDS))


def test_a_list_is_read_in_one_state():
    one, two = tt.ones(1), tt.ones(2)
    items = [one]
    with meanwhile(lambda: [items.__setitem__(0, each) for each in (one, two)]):
        assert {tt.tensor(items).shape for _ in range(20_000 * ROUNDS)} <= {(1,), (1, 2)}


def test_small_calls_write_nothing_that_threads_share():
    assert output_of("""
        import sys
        import tinytensor as tt

        x = tt.ones(1, 4, 4)
        x.view(16), tt.cat([x, x])
        tt.nn.functional.linear(x, x[0]), tt.nn.functional.scaled_dot_product_attention(x, x, x)
        counted = [tt.Tensor.view, tt.cat, tt.nn.functional.linear, type(x.topk(1)), tt.nn.Module.__call__]
        print(all(map(sys._is_immortal, counted)), tt.memory_stats()["cached_bytes"])
    """, TINYTENSOR_NO_REUSE="0") == "True 0"
