"""Reductions against NumPy, in any layout and on both sides of each size where the kernel changes its ways."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import NUMPY_DTYPES, assert_same, ndarrays, shapes_around, with_threads

import tinytensor as tt

# A long run, a few items, a block, a stage, a task, two parts, and the start of threading.
SHAPES = shapes_around([16, 32, 256, 1024, 2048, 16_384, 32_768, 49_152])
REAL_DTYPES = [dtype for dtype in NUMPY_DTYPES if "complex" not in dtype]
ALL_REDUCTIONS = """sum prod mean nansum nanmean amax amin argmax argmin all any count_nonzero var std logsumexp softmax
    log_softmax""".split()


def draw_dims(data, shape):
    return tuple(data.draw(st.lists(st.integers(0, len(shape) - 1), min_size=1, unique=True)))


@given(st.data(), SHAPES, st.sampled_from(REAL_DTYPES), st.booleans())
def test_sums_and_counts(data, shape, dtype, keepdim):
    array, dims = data.draw(ndarrays(shape, dtype)), draw_dims(data, shape)
    x, total = tt.from_numpy(array), array.sum(dims, "int64", keepdims=keepdim)
    assert_same(x.sum(dims, keepdim, dtype=tt.float64), np.asarray(total, "float64"))
    if dtype in ("float32", "float64"):
        np.testing.assert_allclose(x.sum(dims, keepdim).numpy(), total, 1e-7)
    elif dtype != "float16":
        assert_same(x.sum(dims, keepdim).long(), np.asarray(total))
    assert_same(x.count_nonzero(dims), np.asarray(np.count_nonzero(array, dims)))
    assert_same(x.all(dims, keepdim).bool(), np.asarray(array.all(dims, keepdims=keepdim)))
    assert_same((x == 5).any(dims, keepdim), np.asarray((array == 5).any(dims, keepdims=keepdim)))


@given(st.data(), SHAPES, st.sampled_from(REAL_DTYPES[1:]))
def test_extremes_and_their_first_places(data, shape, dtype):
    assume(math.prod(shape))
    array, dims = data.draw(ndarrays(shape, dtype)), draw_dims(data, shape)
    for _ in range(data.draw(st.integers(0, 2)) * array.flags.writeable):
        array.flat[data.draw(st.integers(0, array.size - 1))] = np.nan if "float" in dtype else np.iinfo(dtype).max
    x = tt.from_numpy(array)
    for name in ("max", "min"):
        assert_same(getattr(x, f"a{name}")(dims), np.asarray(getattr(array, name)(dims)))
        assert_same(getattr(x, f"arg{name}")(), np.asarray(getattr(array, f"arg{name}")()))
        values, places = getattr(x, name)(dims[0])
        assert_same(values, np.asarray(getattr(array, name)(dims[0])))
        assert_same(places, np.asarray(getattr(array, f"arg{name}")(dims[0])))


@given(st.data(), SHAPES, st.sampled_from(["float32", "float64"]))
def test_statistics(data, shape, dtype):
    assume(math.prod(shape))
    array, dims = data.draw(ndarrays(shape, dtype)), draw_dims(data, shape)
    x, exact = tt.from_numpy(array), array.astype("float64")
    powers = np.exp(exact - exact.max(dims[0], keepdims=True))
    for result, expected in [
        (x.mean(dims), exact.mean(dims)),
        (x.var(dims, correction=0), exact.var(dims)),
        (x.norm(2, dims), np.sqrt((exact * exact).sum(dims))),
        (x.softmax(dims[0]), powers / powers.sum(dims[0], keepdims=True)),
    ]:
        np.testing.assert_allclose(result.numpy(), expected, 2e-6 if dtype == "float32" else 1e-11, 1e-30)


@pytest.mark.parametrize("name", ALL_REDUCTIONS)
@pytest.mark.parametrize("shape", [(200_000, 3), (3, 200_000), (700, 1100), (40, 50, 300)])
def test_threads_do_not_change_a_bit(name, shape):
    x = tt.from_numpy(np.random.default_rng(0).normal(1, 0.001, shape).astype("float32"))
    for dim in range(len(shape)):
        with with_threads(1):
            expected = getattr(x, name)(dim).numpy()
        with with_threads(3):
            assert_same(getattr(x, name)(dim), expected)


@pytest.mark.parametrize("shape", [(2_000_000,), (1_000_000, 3), (3, 1_000_000), (100_000, 40), (2, 300_000, 5)])
def test_long_sums_are_accurate_along_every_dim(shape):
    x, value = tt.full(shape, 0.3), float(np.float32(0.3))
    for tensor in (x, x.transpose(0, -1), x[::-1]):
        for dim, length in [*enumerate(tensor.shape), (None, tensor.numel())]:
            assert float((tensor.sum(dim).double() / (length * value) - 1).abs().max()) < 1e-6


@pytest.mark.parametrize(("dtype", "mean"), [("float32", 1e6), ("float64", 1e12)])
def test_a_large_mean_does_not_spoil_the_variance(dtype, mean):
    array = np.random.default_rng(0).normal(mean, 1, (3000, 50)).astype(dtype)
    for dim in (0, 1, None):
        np.testing.assert_allclose(tt.from_numpy(array).var(dim).numpy(), (array - mean).var(dim, "f8", ddof=1), 1e-5)


@pytest.mark.parametrize("dtype", ["uint16", "uint32", "uint64"])
def test_wide_unsigned_types(dtype):
    array = np.random.default_rng(0).integers(0, np.iinfo(dtype).max, (50, 70), dtype, endpoint=True) | 1
    for name in ("sum", "prod", "amax", "amin", "argmax", "argmin"):
        for dim in (0, 1):
            assert_same(getattr(tt.from_numpy(array), name)(dim).long(), getattr(np, name)(array, dim).astype("int64"))


@pytest.mark.parametrize("name", "sum prod nansum amax amin all any count_nonzero logsumexp max min".split())
def test_any_bool_byte_but_zero_is_true(name):
    raw = np.random.default_rng(0).choice(np.array([0, 1, 2, 128, 255], "uint8"), (70, 3))
    for array in (raw, raw.T.copy()):
        for dim in (0, 1):
            odd, plain = (getattr(tt.from_numpy(bools), name)(dim) for bools in (array.view(bool), array != 0))
            assert [part.tolist() for part in odd] == [part.tolist() for part in plain]


@pytest.mark.parametrize("name", "sum prod mean nansum nanmean amax amin var std logsumexp".split())
def test_out_may_overlap_the_input_but_must_be_writable(name):
    x, function = tt.arange(1.0, 13).view(3, 4), getattr(tt, name)
    expected = function(x, 0).numpy()
    assert_same(function(x, 0, out=x[1]), expected)
    before = x.tolist()
    for out in (x[0, 0].expand(4), tt.from_numpy(np.broadcast_to(x.numpy()[0], 4))):
        with pytest.raises(RuntimeError, match="expanded|read-only"):
            function(x, 0, out=out)
    assert x.tolist() == before


@pytest.mark.parametrize("p", [1, 2, 3])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shape", [(0, 3), (1, 3), (4, 0), (2, 1), (150, 7)])
def test_pdist(shape, dtype, p, threads):
    points = np.random.default_rng(0).standard_normal(shape).astype(dtype)
    first, second = np.triu_indices(len(points), 1)
    expected = (abs(points[first] - points[second]) ** p).sum(1) ** (1 / p)
    np.testing.assert_allclose(tt.pdist(points, p).numpy(), expected, rtol=1e-5)
