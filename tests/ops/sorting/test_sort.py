"""Sorting, selecting, searching, scans and counts against NumPy: ties, every dtype, odd strides and large sizes."""

import pickle
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tinytensor as tt

INTEGERS = ["uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"]
NUMBERS = [*INTEGERS, "float16", "float32", "float64"]
LENGTHS = [1, 2, 3, 4, 5, 8, 9, 31, 33, 64, 65, 128, 129, 700, 9000]


def samples(dtype, length):
    """Any bits, many ties, clusters that differ only in their last bits, runs both ways, and one value."""
    random = np.random.default_rng(length)
    width = np.dtype(dtype).itemsize
    bits = random.integers(0, 256, length * width, dtype=np.uint8).view(f"u{width}")
    clustered = random.choice(bits[:3], length) ^ (bits >> (4 * width + 1))
    for values in (bits, random.choice(bits[:5], length), clustered):
        values = values.view(dtype)
        yield np.where(np.isnan(values), np.nan, values) if values.dtype.kind == "f" else values
    yield np.sort(bits.view(dtype))[::-1]
    yield (np.arange(length) % 100).astype(dtype)
    yield np.ones(length, dtype)


def stable_order(values, descending=False):
    if descending:
        return (len(values) - 1 - np.argsort(values[::-1], kind="stable"))[::-1]
    return np.argsort(values, kind="stable")


def check_pair(result, values, indices):
    assert_array_equal(result.indices.numpy(), indices)
    assert result.values.numpy().tobytes() == values[indices].tobytes()


@pytest.mark.parametrize("dtype", NUMBERS)
@pytest.mark.parametrize("length", LENGTHS)
def test_sorting_and_selecting_follow_the_stable_order(dtype, length):
    for values in samples(dtype, length):
        x = tt.from_numpy(values)
        for descending in (True, False):
            order = stable_order(values, descending)
            check_pair(x.sort(descending=descending), values, order)
            for k in {1, min(12, length), length // 3 + 1, length}:
                check_pair(x.topk(k, largest=descending), values, order[:k])
        for k in {1, length // 3 + 1, length}:
            check_pair(x.kthvalue(k), values, order[k - 1])
        nans = np.flatnonzero(np.isnan(values))
        check_pair(x.median(0), values, nans[0] if len(nans) else order[(length - 1) // 2])


@pytest.mark.parametrize("dtype", NUMBERS)
@pytest.mark.parametrize("length", [1, 7, 25, 3000])
def test_searching_and_unique(dtype, length):
    for values in samples(dtype, length):
        values = values[~np.isnan(values)]
        known = np.sort(values[::2])
        x, backwards = tt.from_numpy(values), tt.from_numpy(known[::-1].copy()[::-1])
        for side in ("left", "right"):
            assert_array_equal(tt.searchsorted(backwards, x, side=side), np.searchsorted(known, values, side))
        assert_array_equal(tt.isin(x, tt.from_numpy(values[::2])), [value in known for value in values])
        expected = np.unique(values, return_inverse=True, return_counts=True)
        for ours, theirs in zip(x.unique(return_inverse=True, return_counts=True), expected, strict=True):
            assert_array_equal(ours, theirs)
        assert_array_equal(x.unique(), expected[0])


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float32"])
@pytest.mark.parametrize("dim", [0, 1])
def test_unique_slices(dtype, dim):
    values = np.moveaxis(np.random.default_rng(0).integers(0, 3, (2000, 3, 2)).astype(dtype), 0, dim)
    slices, inverse, counts = np.unique(values, return_inverse=True, return_counts=True, axis=dim)
    expected = slices, inverse.ravel(), counts  # NumPy 2.0.0 gives the inverse extra dims
    for ours, theirs in zip(tt.from_numpy(values).unique(True, True, True, dim), expected, strict=True):
        assert_array_equal(ours, theirs)


@pytest.mark.parametrize("dtype", NUMBERS)
@pytest.mark.parametrize("dim", [0, 1, 2])
@pytest.mark.parametrize("flipped", [False, True])
def test_scans(dtype, dim, flipped):
    values = np.random.default_rng(0).integers(1, 120, (3, 7, 530)).astype(dtype)
    values = values[::-1, :, ::-1] if flipped else values
    x, wide = tt.from_numpy(values), dtype if dtype in INTEGERS else "float64"
    assert_array_equal(x.cumsum(dim, dtype=x.dtype), values.cumsum(dim, wide).astype(dtype))
    if dtype in INTEGERS:
        assert_array_equal(x.cumprod(dim, dtype=x.dtype), values.cumprod(dim, dtype))
    positions = np.indices(values.shape)[dim]
    for result, extreme in ((x.cummax(dim), np.maximum), (x.cummin(dim), np.minimum)):
        best = extreme.accumulate(values, dim)
        assert_array_equal(result.values, best)
        assert_array_equal(result.indices, np.maximum.accumulate(positions * (values == best), dim))


@pytest.mark.parametrize("dim", [0, 1, 2])
def test_large_inputs_on_any_number_of_threads(threads, dim):
    values = np.random.default_rng(0).standard_normal((7, 40, 610), dtype=np.float32)[:, ::-1, :600]
    x = tt.from_numpy(values)
    order, ordered = np.argsort(values, dim, kind="stable"), np.sort(values)
    assert_array_equal(x.argsort(dim), order)
    assert_array_equal(x.topk(3, dim, largest=False).indices, order.take([0, 1, 2], dim))
    assert_array_equal(x.kthvalue(5, dim).indices, order.take(4, dim))
    assert_array_equal(x.cumsum(dim), values.cumsum(dim, "float64").astype("float32"))
    for q in ([0.3], [0, 0.21, 0.5, 1]):
        assert_allclose(x.double().quantile(np.array(q), dim), np.quantile(values.astype(float), q, dim), atol=1e-12)
    found = tt.searchsorted(x, x, sorter=x.argsort()).numpy()
    assert_array_equal(np.take_along_axis(ordered, found, 2), values)


@pytest.mark.parametrize("dtype", ["float32", "float64", "int64"])
def test_one_long_slice(dtype):
    values = (np.random.default_rng(0).standard_normal(300_000) * 1e5).astype(dtype)
    x, order = tt.from_numpy(values), stable_order(values)
    check_pair(x.sort(), values, order)
    check_pair(x.topk(50, largest=False), values, order[:50])
    for k in (1, 100, 150_000, 299_990, 300_000):
        check_pair(x.kthvalue(k), values, order[k - 1])
    assert_array_equal(x.unique(), np.unique(values))
    assert_array_equal(tt.isin(x, tt.from_numpy(values[:999])), np.isin(values, values[:999]))
    few = np.array([*values[:3], 2**23], dtype).reshape(2, 2)
    assert tt.isin(tt.from_numpy(few), x, invert=True).tolist() == [[False, False], [False, True]]
    assert_array_equal(tt.isin(x, tt.arange(-50, 900), invert=True), np.isin(values, range(-50, 900), invert=True))


@pytest.mark.parametrize("dtype", ["uint8", "float16", "int32", "float32", "uint64", "float64"])
def test_long_slices_are_sorted_in_buckets(dtype, threads):
    for values in samples(dtype, 70_001):
        check_pair(tt.from_numpy(values).sort(), values, stable_order(values))
    values = np.stack([values for values in samples(dtype, 33_000)], 1)
    assert_array_equal(tt.from_numpy(values).argsort(0), np.argsort(values, 0, kind="stable"))


@pytest.mark.parametrize(("stored", "sought"), [
    ("float16", "float16"), ("bfloat16", "bfloat16"), ("int32", "int64"), ("float32", "float64"), ("int64", "float16"),
])
@pytest.mark.parametrize("right", [False, True])
def test_a_few_searches_cast_only_what_they_meet(stored, sought, right):
    sequence = tt.linspace(-3000, 3000, 40_000).view(2, -1).to(getattr(tt, stored))
    values = tt.tensor([[-2501, -7.5, 9], [-1, 2049, 2999]]).to(getattr(tt, sought))
    common = sequence.to(tt.result_type(sequence, values)).double().numpy()
    expected = [np.searchsorted(row, each, "right" if right else "left")
                for row, each in zip(common, values.double().numpy(), strict=True)]
    assert_array_equal(tt.searchsorted(sequence, values, right=right), expected)
    backwards = tt.arange(19_999, -1, -1).expand(2, -1)
    assert_array_equal(tt.searchsorted(sequence.flip(1), values, right=right, sorter=backwards), expected)
    assert tt.searchsorted(sequence[0, :1].expand(2**40), values[0, 2:]).item() == 2**40


@pytest.mark.parametrize("dtype", INTEGERS)
def test_bincount(dtype):
    values = np.random.default_rng(0).integers(0, 100, 40_000)
    x, weights = tt.from_numpy(values.astype(dtype)[::-1]), np.arange(40_000.0)
    assert_array_equal(x.bincount(), np.bincount(values))
    assert_array_equal(x.bincount(tt.from_numpy(weights)), np.bincount(values[::-1], weights))


def test_histc_of_many_values_and_of_a_range_that_overflows():
    values = np.random.default_rng(0).standard_normal(40_000)
    assert_array_equal(tt.from_numpy(values).histc(17), np.histogram(values, 17)[0])
    assert tt.tensor([-3e38, 1e37, 3e38]).histc(4).tolist() == [1, 0, 1, 1]
    assert tt.tensor([tt.finfo(tt.float32).min]).histc(2).tolist() == [1, 0]


def test_zeros_tie_and_keep_their_signs():
    values = np.array([0.0, -0.0, -np.nan, 0.0, np.nan, -1.0])
    check_pair(tt.from_numpy(values).sort(), values, [5, 0, 1, 3, 2, 4])
    check_pair(tt.from_numpy(values).sort(descending=True), values, [2, 4, 0, 1, 3, 5])


def test_nan_ends_a_sorted_sequence():
    assert tt.searchsorted(tt.tensor([1, 2, np.nan]), tt.tensor([2, 3, np.nan])).tolist() == [1, 2, 3]


def test_median_along_an_expanded_dim():
    result = tt.arange(4).expand(3, 4).median(0)
    assert result.values.tolist() == [0, 1, 2, 3] and result.indices.tolist() == [1] * 4


def test_any_nonzero_byte_is_true():
    x = tt.tensor([2, 0, 255, 1], dtype=tt.uint8).view(tt.bool)
    assert x.argsort().tolist() == [1, 0, 2, 3]
    assert x.cumsum(0).tolist() == [1, 1, 2, 3]
    assert x.cummax(0).indices.tolist() == [0, 0, 2, 3]
    assert x.unique(return_counts=True)[1].tolist() == [1, 3]


def test_an_int_outside_the_dtype_is_compared_exactly():
    assert tt.searchsorted(tt.tensor([0, 2**64 - 1], dtype=tt.uint64), -1).item() == 0
    assert tt.searchsorted(tt.tensor([0, 2**63 - 1]), 2**63).item() == 2
    assert tt.isin(tt.tensor([255], dtype=tt.uint8), -1).tolist() == [False]


def test_a_scan_reads_an_overlapping_source_first():
    values = np.arange(1, 7)
    tt.cumsum(tt.from_numpy(values[:-1]), 0, out=tt.from_numpy(values[1:]))
    assert values.tolist() == [1, 1, 3, 6, 10, 15]


def test_a_refused_pair_of_outs_changes_neither():
    values, borrowed = tt.empty(0), tt.from_numpy(np.zeros(1, np.int64))
    with pytest.raises(RuntimeError, match="borrowed"):
        tt.sort(tt.ones(3), out=(values, borrowed))
    assert values.shape == (0,) and borrowed.shape == (1,)


@pytest.mark.parametrize("length", [2**50, 2**61 - 2112, 2**62])
def test_a_lane_longer_than_memory_is_refused(length):
    with pytest.raises(MemoryError):
        tt.zeros(1, dtype=tt.int8).expand(length).topk(1)


def test_named_results_can_be_pickled():
    result = pickle.loads(pickle.dumps(tt.tensor([2, 1]).sort()))
    assert result.values.tolist() == [1, 2] and result.indices.tolist() == [1, 0]


def test_results_stay_in_range_while_another_thread_rewrites_the_input():
    values, done = np.zeros(60_000, np.int64), threading.Event()
    x, count = tt.from_numpy(values), len(values)

    def rewrite():
        random = np.random.default_rng(0)
        while not done.is_set():
            values[:] = random.integers(0, random.choice([1, 50, count]), count)

    writer = threading.Thread(target=rewrite)
    writer.start()
    try:
        for _ in range(10):
            assert_array_equal(np.sort(x.argsort().numpy()), np.arange(count))
            assert 0 <= x.median(0).indices.item() < count
            assert x.unique_consecutive(return_counts=True)[1].numpy().sum() == count
            assert x.bincount().numpy().sum() <= count
            assert tt.searchsorted(x, x, sorter=x).numpy().max() <= count
    finally:
        done.set()
        writer.join()
