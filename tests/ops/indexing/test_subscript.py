import sys
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ONE_OF_EACH_WIDTH, THREADED_BYTES, Meddler, allocations, assert_same, ndarrays, noise, shapes

import tinytensor as tt

ENDS = st.none() | st.integers(-12, 12) | st.sampled_from([-(2**63), 2**63 - 1, 10**30])
SLICES = st.builds(slice, ENDS, ENDS, st.sampled_from([None, 1, -1, 2, -2, -3, 2**62, -(2**63), -(10**30)]))
BAD_INDICES = [4, -5, 2**63 - 1, -(2**63)]


@given(shapes(min_dims=1), st.data())
def test_any_slice_that_a_list_takes_is_a_writable_view(shape, data):
    array = data.draw(ndarrays(shape, "int16", broadcast=False))
    key = tuple(data.draw(st.lists(SLICES, max_size=len(shape))))
    x, expected = tt.from_numpy(array), array.copy()
    assert_same(x[key], expected[key])
    assert x[key].untyped_storage() is x.untyped_storage()
    x[key] = expected[key] = noise(expected[key].shape, "int16", 1)
    assert_same(x, expected)


@given(shapes(min_dims=2).filter(all), st.sampled_from(ONE_OF_EACH_WIDTH), st.data())
def test_indices_and_masks_on_reversed_layouts(shape, dtype, data):
    array, random = data.draw(ndarrays(shape, dtype, broadcast=False)), np.random.default_rng(0)
    rows, mask = random.permutation(shape[0])[::-1] - shape[0], data.draw(ndarrays(shape[:2], "bool"))
    for key in rows, mask, (slice(None, None, -1), mask[0]), (rows[:, None], np.arange(shape[1])[::-1]):
        x, expected = tt.from_numpy(array), array.copy()
        assert_same(x[key], expected[key])
        x[key] = expected[key] = noise(expected[key].shape, dtype, 1)
        assert_same(x, expected)


@pytest.mark.parametrize("width", [1, 2, 3, 4, 8, 12, 64, 65, 200, 4100])
@pytest.mark.parametrize("count", [1, 63, 64, 65, 130])
def test_rows_of_every_width(width, count):
    array = noise((count, width), "uint8")
    index, mask = np.random.default_rng(0).integers(-count, count, (3, 5)), noise(count, "bool")
    assert_same(tt.tensor(array)[tt.tensor(index)], array[index])
    assert_same(tt.tensor(array)[tt.tensor(mask)], array[mask])


@pytest.mark.parametrize("dtype", ONE_OF_EACH_WIDTH)
@pytest.mark.parametrize("count", [70, 8192, 8193])
def test_any_byte_but_zero_is_true_in_a_mask(dtype, count):
    array, raw = noise(count, dtype), np.resize(np.array([0, 2, 255, 0, 1, 128, 0], np.uint8), count)
    x, mask = tt.tensor(array), tt.from_numpy(raw.view(bool))
    assert_same(x[mask], array[raw != 0])
    x[mask] = array[raw != 0] = 100
    assert_same(x, array)


@pytest.mark.parametrize("shape", [(THREADED_BYTES,), (4000, 67), (60, 3, 1500)])
def test_large_selections(shape, threads):
    array = noise(shape)
    index = np.random.default_rng(0).integers(-shape[0], shape[0], 2 * shape[0])
    for key in index, noise(shape, "bool"), noise(shape[0], "bool"), (..., index % shape[-1]):
        x, expected = tt.tensor(array), array.copy()
        assert_same(x[key], array[key])
        x[key] = expected[key] = noise(array[key].shape, seed=1)
        assert_same(x, expected)


@pytest.mark.parametrize("count", [6, THREADED_BYTES])
def test_the_last_write_wins(count, threads):
    x, values = tt.zeros(2, 3, dtype=tt.int64), tt.arange(3 * count).view(count, 3)
    x[np.arange(count) % 2] = values
    assert x.tolist() == values[-2:].tolist()
    x.t()[:, np.arange(count) % 2] = values.flip(0).t()
    assert x.tolist() == values[:2].flip(0).tolist()
    x[np.zeros((count, 1), int), [1, 1, 1]] = values
    assert x[0, 1].item() == 3 * count - 1


def test_a_value_or_index_that_aliases_the_target_is_read_first():
    x = tt.tensor([1, 2, 3, 0])
    x[x] = x.flip(0)
    assert x.tolist() == [1, 0, 3, 2]
    x[[3, 2, 1, 0]] = x
    assert x.tolist() == [2, 3, 0, 1]
    x[:] = x.numpy()[::-1]
    assert x.tolist() == [1, 0, 3, 2]
    grid = tt.arange(6).view(2, 3)
    grid[1] = grid.view(-1)[2:5]
    assert grid.tolist() == [[0, 1, 2], [2, 3, 4]]
    flags = tt.tensor([True, True, True, False])
    flags[1:][flags[:3]] = False
    assert flags.tolist() == [True, False, False, False]


@pytest.mark.parametrize("bad", BAD_INDICES)
@pytest.mark.parametrize("count", [2, THREADED_BYTES])
def test_nothing_is_written_before_a_bad_index(bad, count):
    x, index = tt.ones(4, 4), tt.zeros(count, dtype=tt.int64)
    index[-1] = bad
    for key in index, (slice(None), index), ([0], index), bad, (0, bad):
        with pytest.raises(IndexError, match=f"index {bad} is out of range for dim . of size 4"):
            x[key]
        for value in 0, tt.zeros(1):
            with pytest.raises(IndexError, match=f"index {bad} is out of range"):
                x[key] = value
    assert x.tolist() == [[1] * 4] * 4


@pytest.mark.parametrize("write", [
    lambda x, i: x.index_copy_(0, i, tt.zeros(2)), lambda x, i: x.index_add_(0, i, tt.ones(2)),
    lambda x, i: x.index_fill_(0, i, 0), lambda x, i: x.index_put_((i,), tt.ones(2), accumulate=True),
    lambda x, i: x.scatter_(0, i, 0), lambda x, i: x.scatter_add_(0, i, tt.ones(2)),
    lambda x, i: x.scatter_reduce_(0, i, tt.ones(2), "sum", include_self=False),
])
def test_the_scattering_methods_check_before_they_write(write):
    x = tt.ones(4)
    for bad in BAD_INDICES:
        with pytest.raises(IndexError, match="out of range"):
            write(x, tt.tensor([0, bad]))
    with pytest.raises(RuntimeError, match="read-only"):
        write(tt.from_numpy(np.broadcast_to(x.numpy(), 4)), tt.tensor([0, 1]))
    assert x.tolist() == [1] * 4


@pytest.mark.parametrize("key", [0, slice(None), [0], tt.tensor([True, False]), tt.ones(2, 2, dtype=tt.bool)], ids=str)
def test_a_read_only_tensor_refuses_every_write(key):
    x = tt.from_numpy(np.broadcast_to(np.ones((2, 2), "float32"), (2, 2)))
    for value in 0, tt.zeros(x[key].shape):
        with pytest.raises(RuntimeError, match="read-only"):
            x[key] = value
    assert x.tolist() == [[1, 1], [1, 1]]


def test_basic_indexing_allocates_nothing():
    x, row, doubles = tt.zeros(4, 3), tt.ones(3), tt.ones(3, dtype=tt.float64)
    before = allocations()
    x[1], x[2], x[3], x[0, 0], x[::-1, 1], x[None, ..., :3] = row, doubles, np.ones(3), 5, 2.5, row
    views = x[1], x[:, ::-1], x[None, ..., 1]
    assert allocations() == before
    assert {view.untyped_storage() is x.untyped_storage() for view in views} == {True}


def test_an_ndarray_value_is_cast_but_a_tensor_through_indices_is_not():
    x = tt.zeros(3)
    x[[0, 2]] = np.array([1, 2], ">i2")
    with pytest.raises(RuntimeError, match="dtype float32; got int64"):
        x[[0, 2]] = tt.tensor([3, 4])
    assert x.tolist() == [1, 0, 2]


def test_an_index_that_changes_the_tensors_is_read_first():
    x, index = tt.arange(6).view(2, 3), tt.tensor([1, 0])
    assert x[index, Meddler(2, index.set_)].tolist() == [5, 2]
    with pytest.raises(IndexError):
        x[Meddler(1, x.set_), 2]
    x, value = tt.zeros(2, 3), tt.ones(3)
    with pytest.raises(RuntimeError, match="broadcast"):
        x[Meddler(1, value.set_)] = value


def test_no_index_is_kept_alive():
    x, index = tt.zeros(3, 3), np.array([True, False, True])
    before = sys.getrefcount(index)
    x[index, index] = x[index, index]
    for rest in ("a",), (slice(0, 1, 0),), (7,), ([0, 1, 2],), (0, 0), (index[:2],):
        with pytest.raises((IndexError, TypeError, ValueError)):
            x[(index, *rest)]
    del rest
    assert sys.getrefcount(index) == before


def test_the_limit_on_dims():
    x = tt.zeros([1] * 64)
    assert x[0, None].ndim == x[tt.tensor([0])].ndim == 64
    for key in None, True, tt.tensor([[0]]), (None,) * 200:
        with pytest.raises((RuntimeError, IndexError), match="dims|too many"):
            x[key]


def test_another_thread_may_empty_the_operands():
    full, stop = tt.ones(THREADED_BYTES), threading.Event()
    x, index = full.clone(), tt.zeros(THREADED_BYTES, dtype=tt.int32)

    def meddle():
        while not stop.wait(0.0001):
            x.set_().set_(full.clone())
            index.set_().set_(tt.zeros(THREADED_BYTES, dtype=tt.int32))

    thread = threading.Thread(target=meddle)
    thread.start()
    try:
        for _ in range(50):
            try:
                x[index] = 1
                assert x[index].numpy().all()
            except IndexError:
                pass  # x was empty just then
    finally:
        stop.set()
        thread.join()


@pytest.mark.parametrize("dtype", ONE_OF_EACH_WIDTH)
@pytest.mark.parametrize(("count", "length"), [(1, 40), (3, 33), (17, 7), (65, 100), (130, 700)])
def test_columns_of_a_transposed_table(dtype, count, length, threads):
    tables, index = noise((2, 50, length), dtype).swapaxes(1, 2), np.arange(count) * 7 % 50
    assert_same(tt.from_numpy(tables)[..., index].contiguous(), tables[..., index].copy())
    assert_same(tt.from_numpy(tables[1]).index_select(1, tt.from_numpy(index)), tables[1].take(index, 1))


@pytest.mark.parametrize("dtype", ["int64", "float32", "float64"])
@pytest.mark.parametrize("count", [5, THREADED_BYTES])
def test_adding_into_a_vector(dtype, count, threads):
    index, values, expected = np.arange(count) ** 2 % 7, np.arange(count + 1).astype(dtype), np.ones(7, dtype)
    np.add.at(expected, index, values[:count])
    x, index, values = tt.ones(7, dtype=getattr(tt, dtype)), tt.from_numpy(index), tt.from_numpy(values)
    assert_same(x.scatter_add(0, index, values), expected)
    assert_same(x.index_add_(0, index, values[:count]), expected)
    index[-1] = 7
    with pytest.raises(IndexError, match="index 7"):
        x.scatter_add_(0, index, values)
    assert_same(x, expected)


def test_a_vector_may_be_added_into_itself():
    x = tt.tensor([1, 2, 0])
    assert x.scatter_add_(0, x, x).tolist() == [1, 3, 2]


def test_masked_scatter_reads_only_what_it_needs():
    source = tt.tensor([[1, 2], [3, 4]]).T.expand(2**40, 2, 2)
    assert tt.zeros(5, dtype=tt.int64).masked_scatter(tt.tensor(True), source).tolist() == [1, 3, 2, 4, 1]
