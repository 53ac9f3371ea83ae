import functools
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    NUMPY_DTYPES,
    NUMPY_HAS_FULL_DLPACK,
    THREADED_BYTES,
    allocations,
    assert_same,
    converted,
    ndarrays,
    shapes,
)

import tinytensor as tt

PROMOTABLE = [name for name in NUMPY_DTYPES if name != "uint64"]


class Producer:
    def __init__(self, array):
        self.array = array if array.flags.writeable or NUMPY_HAS_FULL_DLPACK else array.copy()

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


@settings(max_examples=500)
@given(st.data(), shapes(min_dims=1), st.booleans(), st.lists(st.sampled_from(PROMOTABLE), min_size=1, max_size=2))
def test_joins_match_numpy(data, shape, stacks, dtypes):
    dim = data.draw(st.integers(-len(shape) - stacks, len(shape) - 1 + stacks))
    arrays, items = [], []
    for _ in range(data.draw(st.integers(1, 4))):
        sizes = list(shape)
        if not stacks:
            sizes[dim] = data.draw(st.integers(0, 4))
        wrap = data.draw(st.sampled_from([tt.from_numpy, tt.from_numpy, np.asarray, memoryview, Producer]))
        awkward = wrap in (np.asarray, memoryview)
        arrays.append(data.draw(ndarrays(sizes, data.draw(st.sampled_from(dtypes)), awkward)))
        items.append(wrap(arrays[-1]))
    asked = data.draw(st.none() | st.sampled_from(NUMPY_DTYPES))
    promoted = functools.reduce(tt.promote_types, [getattr(tt, array.dtype.name) for array in arrays])
    name = asked or str(promoted).removeprefix("tinytensor.")
    expected = (np.stack if stacks else np.concatenate)([converted(array, name) for array in arrays], dim)
    join = functools.partial(tt.stack if stacks else tt.cat, items, dim, dtype=asked and getattr(tt, asked))

    before = allocations()
    result = join()
    assert allocations() - before == (expected.size > 0)
    assert_same(result, expected)
    assert result.is_contiguous()
    for out in (tt.from_numpy(data.draw(ndarrays(expected.shape, name, broadcast=False))), result.new_empty(0)):
        assert join(out=out) is out
        assert_same(out, expected)


@pytest.mark.parametrize("size", [2, THREADED_BYTES])
@pytest.mark.parametrize("count", [1, 20])
@pytest.mark.parametrize("last", [tt.zeros(0), tt.zeros(1), np.array(["a"]), None], ids=["fits", "rank", "str", "None"])
def test_reference_counts_are_unchanged(size, count, last):
    tensor, array, buffer = tt.ones(size, 2).t(), np.ones((2, size)), memoryview(np.ones((2, size), "i1"))
    out = tt.empty(0, dtype=tt.float64)
    watched = [tensor, tensor.untyped_storage(), array, buffer, out, out.untyped_storage()]
    before = [sys.getrefcount(value) for value in watched]
    for items in ([tensor] * count, [tensor, array] * count, [tensor, buffer]):
        for options in ({}, {"out": out.resize_(0)}):
            if isinstance(last, tt.Tensor) and last.numel() == 0:
                assert tt.cat([*items, last], **options).shape == (2 * len(items), size)
            else:
                with pytest.raises((RuntimeError, TypeError)):
                    tt.cat([*items, last], **options)
    del items, options
    assert [sys.getrefcount(value) for value in watched] == before
    assert tensor.untyped_storage().resizable() and out.untyped_storage().resizable()
    buffer.release()


@pytest.mark.parametrize(("join", "items", "error", "message"), [
    (tt.cat, [tt.ones(2, 4)] * 17 + [tt.ones(3, 5)], RuntimeError, r"tensor 17 has shape \(3, 5\); expected \(\*, 4\)"),
    (tt.cat, [tt.ones(0), tt.ones(2, 4), tt.ones(4)], RuntimeError, "tensor 2 .* like tensor 1"),
    (tt.stack, [tt.ones(2), np.ones(3)], RuntimeError, r"tensor 1 has shape \(3,\); expected \(2,\)"),
    (tt.cat, [tt.ones(())], RuntimeError, "0-d"),
    (tt.cat, [], ValueError, "at least one"),
    (tt.stack, [], RuntimeError, "at least one"),
    (tt.cat, tt.ones(2, 2), TypeError, "list or tuple"),
    (tt.cat, [tt.ones(1), "a"], TypeError, "item 1"),
    (tt.cat, [tt.ones(1), [1.0]], TypeError, "item 1"),
    (tt.cat, [tt.ones(1, dtype=tt.cfloat)], TypeError, "complex64 values cannot go into"),
    (tt.cat, [np.ones(1, "u8"), np.ones(1, "i1")], RuntimeError, "uint64 and int8"),
    (functools.partial(tt.cat, dim=1), [tt.ones(1)], IndexError, "dim 1"),
    (functools.partial(tt.cat, dtype=tt.int8), [tt.ones(1)], RuntimeError, "dtype is int8, but out is float32"),
])
def test_bad_input_is_named_and_leaves_out_alone(join, items, error, message):
    out = tt.full((7,), 3.0)
    with pytest.raises(error, match=message):
        join(items, out=out)
    assert out.tolist() == [3] * 7


def test_an_out_of_another_shape_is_resized_with_a_warning():
    out = tt.zeros(1)
    with pytest.warns(UserWarning, match=r"resized from \(1,\) to \(2, 2\)"):
        assert tt.stack([tt.ones(2)] * 2, out=out).tolist() == [[1, 1], [1, 1]]


def test_a_cache_grows_from_an_empty_vector():
    cache = tt.tensor([])
    for step in range(3):
        cache = tt.cat([cache, tt.full((1, 2, 1, 4), step)], dim=-2)
    assert_same(cache, np.broadcast_to(np.arange(3, dtype="f4")[:, None], (1, 2, 3, 4)))


@pytest.mark.parametrize("name", ["hstack", "vstack", "dstack", "column_stack"])
@pytest.mark.parametrize("shape", [(), (2,), (2, 3), (2, 3, 4)])
def test_numpy_style_joins(name, shape):
    arrays = [np.zeros(shape), np.ones(shape)]
    assert_same(getattr(tt, name)([tt.feed(arrays[0]), arrays[1]]), getattr(np, name)(arrays))
