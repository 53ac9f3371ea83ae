import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import THREADED_BYTES, allocations, assert_same, noise

import tinytensor as tt

STORED = (
    b'\x80\x04\x95_\x00\x00\x00\x00\x00\x00\x00\x8c\ntinytensor\x94\x8c\x0bTensorDeque\x94\x93\x94K\x01K\x04\x86'
    b'\x94R\x94h\x00\x8c\x0f_rebuild_tensor\x94\x93\x94(C\x04\x01\x02\x03\x04\x94\x8c\x05uint8\x94K\x02K\x02\x86'
    b'\x94K\x02K\x01\x86\x94t\x94R\x94\x85\x94b.'
)
STEPS = st.tuples(st.sampled_from(["append", "extend", "extend", "popleft", "double", "clear"]), st.integers(0, 7))


@given(st.integers(-3, 2), st.none() | st.integers(0, 9), st.lists(STEPS, max_size=25))
def test_it_acts_like_cat_and_earlier_views_keep_their_values(dim, maxlen, steps):
    def slices(count, seed):
        return np.moveaxis(noise((count, 2, 3), "int16", seed), 0, dim)

    deque, expected, taken = tt.TensorDeque(dim, maxlen), slices(0, 0), []
    deque.extend(expected)
    for seed, (step, count) in enumerate(steps):
        added = slices(0, 0)
        if step == "append":
            added = slices(1, seed)
            deque.append(tt.from_numpy(added.squeeze(dim)))
        elif step == "extend":
            deque.extend(added := slices(count, seed))
        elif step == "double":
            added = expected
            deque.extend(deque.view())
        elif step == "popleft":
            oldest, expected = np.split(expected, [min(count, len(deque))], dim)
            taken.append((deque.popleft(oldest.shape[dim]), oldest))
        else:
            expected = added
            deque.clear()
        expected = np.concatenate([expected, added], dim)
        if maxlen is not None:
            expected = np.split(expected, [max(0, expected.shape[dim] - maxlen)], dim)[1]
        assert len(deque) == expected.shape[dim]
        taken.append((deque.view(), expected))
    for view, values in taken:
        assert_same(view, values)


def test_the_view_is_writable_and_no_copy():
    deque = tt.TensorDeque()
    assert (deque.view().shape, len(deque), bool(deque)) == ((0,), 0, False)
    deque.extend(tt.arange(3))
    before = allocations()
    deque.view()[1] = 9
    assert (deque.popleft().tolist(), deque.view().tolist()) == ([0], [9, 2])
    assert allocations() == before


def test_growth_takes_few_allocations():
    deque, row = tt.TensorDeque(), tt.ones(4)
    before = allocations()
    for _ in range(4096):
        deque.append(row)
    assert allocations() - before <= 13


@pytest.mark.parametrize("maxlen", [50, None])
def test_memory_is_bounded_under_maxlen_and_as_a_queue(maxlen):
    deque, row = tt.TensorDeque(maxlen=maxlen), tt.ones(4)
    before = allocations()
    for _ in range(5000):
        if maxlen is None and len(deque) == 50:
            deque.popleft()
        deque.append(row)
        assert deque.view().untyped_storage().nbytes() <= 2 * 50 * row.nbytes
    assert allocations() - before <= 5000 // 50 + 6


def test_dtypes_promote_and_clear_forgets_them():
    deque = tt.TensorDeque()
    deque.extend(tt.tensor([]))
    deque.extend(tt.tensor([1, 2]))
    earlier = deque.view()
    deque.append(np.float32(2.5))
    assert_same(earlier, np.array([1, 2]))
    assert_same(deque.view(), np.array([1, 2, 2.5], "float32"))
    deque.clear()
    deque.append(np.ones(2, bool))
    assert_same(deque.view(), np.ones((1, 2), bool))


@pytest.mark.parametrize(("call", "error", "message"), [
    (lambda deque: deque.append(tt.zeros(4)), RuntimeError, r"do not fit a deque of shape \(3, 2\)"),
    (lambda deque: deque.extend(tt.zeros(3, 1, 1)), RuntimeError, "do not fit"),
    (lambda deque: deque.extend(tt.zeros(3)), IndexError, "dim 1"),
    (lambda deque: deque.extend(tt.zeros(())), RuntimeError, "0-d"),
    (lambda deque: deque.append([1, 2, 3]), TypeError, "must be a Tensor"),
    (lambda deque: deque.extend(tt.zeros(1, 1).expand(3, 2**59)), RuntimeError, "overflow"),
    (lambda deque: deque.popleft(3), IndexError, "3 slices of 2"),
    (lambda deque: deque.popleft(-1), ValueError, "negative"),
    (lambda deque: tt.TensorDeque(maxlen=-1), ValueError, "negative"),
    (lambda deque: tt.TensorDeque("a"), TypeError, "dim"),
])
def test_bad_input_changes_nothing(call, error, message):
    deque = tt.TensorDeque(1)
    deque.extend(noise((3, 2)))
    with pytest.raises(error, match=message):
        call(deque)
    assert_same(deque.view(), noise((3, 2)))
    deque.append(noise(3))
    assert len(deque) == 3


def test_threads_lose_and_repeat_nothing():
    deque = tt.TensorDeque()

    def work(first):
        popped = []
        for number in range(first, first + 30):
            deque.append(tt.full((THREADED_BYTES // 4,), number))
            popped += np.unique(deque.popleft().numpy()).tolist()
        return popped

    with ThreadPoolExecutor(4) as pool:
        assert sorted(sum(pool.map(work, range(0, 120, 30)), [])) == list(range(120))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda deque: pickle.loads(pickle.dumps(deque))])
def test_a_copy_is_independent(duplicate):
    deque = tt.TensorDeque(-1, 3)
    assert repr(duplicate(deque)) == "<TensorDeque of shape (0,), dim=-1, maxlen=3>"
    deque.extend(tt.tensor([[1, 2, 3, 4]]))
    other = duplicate(deque)
    other.view().zero_()
    other.append(tt.tensor([5]))
    assert (deque.view().tolist(), other.view().tolist()) == ([[2, 3, 4]], [[0, 0, 5]])


def test_a_stored_pickle_loads():
    deque = pickle.loads(STORED)
    assert (deque.dim, deque.maxlen) == (1, 4)
    assert_same(deque.view(), np.array([[1, 2], [3, 4]], "uint8"))
