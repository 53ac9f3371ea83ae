from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import NUMPY_DTYPES, allocations, assert_same, converted, ndarrays, noise, reads_lists_in_place, shapes

import tinytensor as tt


@given(st.data(), shapes(), st.sampled_from(NUMPY_DTYPES), st.sampled_from([None, *NUMPY_DTYPES]))
def test_any_array_is_copied_once(data, shape, dtype, asked):
    array = data.draw(ndarrays(shape, dtype, awkward=True))
    expected, asked = converted(array, asked or dtype), asked and getattr(tt, asked)
    for source in (array, memoryview(array), *([list(array), [list(array)]] if array.ndim > 1 and array.size else [])):
        wanted = expected[None] if isinstance(source, list) and isinstance(source[0], list) else expected
        before = allocations()
        result = tt.feed(source, asked)
        assert allocations() - before == (array.size > 0)
        assert_same(result, wanted)
        assert not np.shares_memory(result.numpy(), array)
        out = tt.from_numpy(data.draw(ndarrays(wanted.shape, wanted.dtype.name, broadcast=False)))
        assert tt.feed(source, asked, out=out) is out
        assert_same(out, wanted)


@given(shapes().filter(all), st.sampled_from(NUMPY_DTYPES))
def test_lists_round_trip(shape, dtype):
    array = noise(shape, dtype)
    assert_same(tt.feed(array.tolist(), getattr(tt, dtype)), array)


@pytest.mark.parametrize(("data", "dtype", "values"), [
    (True, "bool", True), (2**40, "int64", 2**40), (0.5, "float32", 0.5), (1j, "complex64", 1j),
    (np.float64(0.1), "float64", 0.1), ([], "float32", []), ([[], ()], "float32", [[], []]),
    ([[True, False], [2, 3]], "int64", [[1, 0], [2, 3]]), ([1, True, 0.5, 1j], "complex64", [1, 1, 0.5, 1j]),
    ([0.1, np.float64(1)], "float64", [0.1, 1]), ([2**70, 0.5], "float32", [2.0**70, 0.5]),
    ([np.uint8(200), np.int8(-1)], "int16", [200, -1]), ([range(2), deque([2, 3])], "int64", [[0, 1], [2, 3]]),
    ([np.ones(2, "i1"), [0.5, 2]], "float32", [[1, 1], [0.5, 2]]), ([tt.tensor(1), 2.5], "float32", [1, 2.5]),
])
def test_the_dtype_is_inferred_as_by_tensor(data, dtype, values):
    for make in (tt.feed, tt.tensor):
        assert (make(data).dtype, make(data).tolist()) == (getattr(tt, dtype), values)


def test_only_tensor_reads_one_element_tensors_as_numbers():
    items = [tt.ones(1), tt.ones(1)]
    assert (tt.tensor(items).shape, tt.feed(items).shape) == ((2,), (2, 1))


def test_out_is_resized_and_loses_no_precision():
    out = tt.empty(0, dtype=tt.float64)
    assert tt.feed([0.1, 2**24 + 1], out=out).tolist() == [0.1, 2**24 + 1]
    with pytest.warns(UserWarning, match="resized"):
        assert tt.feed(np.eye(2, dtype="i1"), out=out).tolist() == [[1, 0], [0, 1]]


def nested(depth):
    return [nested(depth - 1)] if depth else 1


def containing_itself(*before):
    items = list(before)
    items.append(items)
    return items


@pytest.mark.parametrize(("data", "error", "message"), [
    ([[1, 2], [3]], ValueError, r"data\[1\] has length 1; expected 2"),
    ([[], [3]], ValueError, r"data\[1\] has length 1; expected 0"),
    ([[1], 2], TypeError, r"data\[1\] .* ragged"),
    ([[1, [2]]], TypeError, r"data\[0\]\[1\] .* ragged"),
    ([np.ones(2), np.ones(3)], ValueError, r"data\[1\] has shape \(3,\)"),
    (containing_itself(), ValueError, "contains itself"),
    (containing_itself(1), TypeError, "contains itself"),
    (nested(65), ValueError, "more than 64"),
    ([np.ones([1] * 64)], ValueError, "more than 64"),
    ("12", TypeError, "str"),
    (["1"], ValueError, r"data\[0\] is a str"),
    ([1, "2"], TypeError, r"data\[1\] is a str"),
    ([1, None], RuntimeError, "NoneType"),
    ({1}, RuntimeError, "set"),
    ([1, 2**63], ValueError, "does not fit in int64"),
    ([1, 0.5], TypeError, "cannot go into an out of dtype int64"),
    (np.ones(2), TypeError, "cannot go into an out of dtype int64"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_bad_data_is_named_and_leaves_out_alone(data, error, message):
    out = tt.tensor([7, 7])
    active = tt.memory_stats()["active_bytes"]
    with pytest.raises(error, match=message):
        tt.feed(data, out=out)
    assert out.tolist() == [7, 7] and tt.memory_stats()["active_bytes"] <= active


def test_the_deepest_list():
    assert tt.feed(nested(64)).tolist() == nested(64)


@reads_lists_in_place
@pytest.mark.parametrize("change", [list.clear, lambda items: items.extend([1.0] * 1000)])
def test_a_list_that_changes_while_it_is_read(change):
    class Changing:
        def __array__(self, dtype=None, copy=None):
            change(items)
            return np.array(1.0, "f4")

    items = [1.0, Changing(), 2.0, 3.0]
    with pytest.raises(ValueError, match="has length"):
        tt.feed(items)


def test_an_empty_storage_gives_an_empty_tensor():
    empty = tt.asarray(tt.UntypedStorage(8)[2:2], dtype=tt.uint8)
    assert (empty.shape, empty.dtype) == ((0,), tt.uint8)
