"""Inputs on which the obvious formula cancels, overflows or rounds twice."""

from math import inf, isnan

import numpy as np
import pytest

import tinytensor as tt
from tinytensor.nn import functional

HALVES = pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16], ids=str)


@pytest.mark.parametrize(("dtype", "value"), [
    (tt.float64, 0.1), (tt.float64, -8123456789.123), (tt.float64, 1.7e308), (tt.float32, 98765.4321),
    (tt.float32, 3e38), (tt.float16, 60000.0), (tt.complex128, 0.1 - 2.7j),
], ids=str)
@pytest.mark.parametrize("length", [3, 7, 768, 70001])
def test_equal_values_have_no_spread(dtype, value, length, threads):
    x = tt.full((3, length), value, dtype=dtype)
    for view, dim in ((x, None), (x, 1), (x, 0), (x.t(), 0), (x[:, ::2], (0, 1))):
        variance, mean = tt.var_mean(view, dim)
        assert not variance.any() and not view.std(dim).any() and mean.eq(x[0, 0]).all()
    assert dtype.is_complex or not functional.layer_norm(x, (length,)).any()


def test_var_mean_keeps_infinite_and_missing_means():
    variance, mean = tt.var_mean(tt.tensor([[inf, 1], [1, -inf], [1, 3]]), 1)
    assert mean.tolist() == [inf, -inf, 2] and variance.isnan().tolist() == [True, True, False]
    assert all(part.isnan().all() for part in tt.var_mean(tt.empty(2, 0), 1))


def test_float16_keeps_its_eps_and_long_norms():
    rows = tt.tensor([[0, 0], [3, 4], [48000, 64000]]).half()
    expected = tt.tensor([[0, 0], [0.6, 0.8], [0.6, 0.8]]).half()
    assert functional.normalize(rows).equal(expected)
    assert functional.normalize(rows, out=tt.empty(0).half()).equal(expected)
    assert functional.cosine_similarity(rows, rows).tolist() == [0, 1, 1]
    assert functional.embedding(tt.arange(3), rows, max_norm=1).equal(expected)


@HALVES
def test_a_number_rounds_to_a_half_type_once(dtype):
    gap = tt.finfo(dtype).eps
    value, zero = 1 + gap / 2 + 2.0**-40, tt.zeros(1, dtype=dtype)
    assigned = zero.clone()
    assigned[0] = value
    results = [
        tt.tensor([value], dtype=dtype), tt.full((1,), value, dtype=dtype), zero.clone().fill_(value), assigned,
        tt.linspace(value, 2, 1, dtype=dtype), zero.masked_fill(zero == 0, value), (zero / 0).nan_to_num(value),
        tt.cat([tt.tensor([value], dtype=tt.float64)], dtype=dtype), zero.clamp_min(value),
    ]
    assert [result.item() for result in results] == [1 + gap] * len(results)


@HALVES
def test_a_half_type_accumulates_in_float32(dtype):
    index, ones = tt.zeros(4096, dtype=tt.int64), tt.ones(4096, 300, dtype=dtype)
    for table in (tt.zeros(2, 300, dtype=dtype), tt.zeros(300, 4, dtype=dtype).t()[::-2]):
        table.index_add_(0, index, ones).scatter_add_(0, index[:, None].expand(-1, 300) + 1, ones)
        assert table.eq(4096).all()


@pytest.mark.parametrize(("dtype", "values", "decimals", "expected"), [
    (tt.float32, [2e37, -3e38, inf, 1.2345], 3, [2e37, -3e38, inf, 1.234]),
    (tt.float64, [5e306, -1e308], 3, [5e306, -1e308]),
    (tt.float32, [0, 1.5, 2.6e-39], 39, [0, 1.5, 3e-39]),
    (tt.float64, [0, 1.5, 2.6e-310], 310, [0, 1.5, 3e-310]),
    (tt.float32, [0, 1e-45, 0.1], 10**9, [0, 1e-45, 0.1]),
    (tt.float32, [3e38, -1, inf], -39, [0, 0, inf]),
    (tt.float64, [1e308, -inf], -(10**9), [0, -inf]),
    (tt.float16, [60000, 0.1], 36, [60000, 0.1]),
], ids=str)
def test_rounding_to_decimals_does_not_overflow(dtype, values, decimals, expected):
    assert tt.tensor(values, dtype=dtype).round(decimals=decimals).tolist() == tt.tensor(expected, dtype=dtype).tolist()


@pytest.mark.parametrize("dtype", [tt.float32, tt.float64], ids=str)
def test_quantiles_beside_infinities_and_across_the_whole_range(dtype):
    x, largest = tt.tensor([1, inf, 2, inf, -inf], dtype=dtype), tt.finfo(dtype).max
    for interpolation in ("linear", "midpoint"):
        found = x.quantile(tt.arange(9, dtype=dtype) / 8, interpolation=interpolation)
        assert found.tolist() == [-inf, -inf, 1, 1.5, 2, inf, inf, inf, inf]
    assert tt.tensor([-largest, largest], dtype=dtype).quantile(0.75).item() == pytest.approx(largest / 2)
    assert isnan(tt.tensor([-inf, inf], dtype=dtype).quantile(0.5).item())


def test_linspace_of_huge_ends():
    big = 2**53 + 1
    assert tt.linspace(big, big + 4, 5, dtype=tt.int64).tolist() == list(range(big, big + 5))
    assert tt.linspace(-(2**63), 2**63 - 1, 3, dtype=tt.int64).tolist() == [-(2**63), 0, 2**63 - 1]
    assert tt.linspace(2**64 - 1, 1, 3, dtype=tt.uint64).tolist() == [2**64 - 1, 2**63, 1]
    assert tt.linspace(big, 0, 1, dtype=tt.int64).tolist() == [big]
    assert tt.linspace(-1e308, 1e308, 3, dtype=tt.float64).tolist() == [-1e308, 0, 1e308]
    assert tt.linspace(-1e308, 1e308, 2, dtype=tt.float64).tolist() == [-1e308, 1e308]


@pytest.mark.parametrize(("offsets", "scale"), [([2e4], 1), ([-2e4, 2e4], 1), ([0], 1e25), ([0], 1e-25)], ids=str)
@pytest.mark.parametrize("width", [2, 64])
def test_cdist_is_accurate_wherever_the_points_lie(offsets, scale, width):
    random = np.random.default_rng(0)
    points = (random.normal(size=(2, 90, width)) * scale + random.choice(offsets, (2, 90, 1))).astype(np.float32)
    exact = np.linalg.norm(points[:, :, None].astype(np.float64) - points[0, None, :40], axis=-1)
    np.testing.assert_allclose(tt.cdist(points, points[0, :40]), exact, rtol=1e-4, atol=0)


def test_cdist_keeps_a_bad_point_to_itself():
    points = tt.arange(30.0)[:, None]
    distances = tt.cdist(points, tt.cat([points[:1], tt.tensor([[inf], [tt.nan]])]))
    assert distances[:, 0].equal(points[:, 0]) and distances[:, 1].eq(inf).all() and distances[:, 2].isnan().all()


@pytest.mark.parametrize("size", [1e10, 3e38, 1e300])
def test_the_exponential_of_a_huge_matrix(size):
    decaying, nilpotent = [[-size, size / 2], [size / 3, -2 * size]], [[0, size], [0, 0]]
    result = tt.tensor([decaying, nilpotent, [[0, 1], [0, 0]]], dtype=tt.float64).matrix_exp()
    tt.testing.assert_close(result, result.new([[[0, 0], [0, 0]], [[1, size], [0, 1]], [[1, 1], [0, 1]]]))


@pytest.mark.parametrize(("dtype", "scale"), [
    (tt.float32, 1e25), (tt.float32, 1e38), (tt.float32, 1e-25), (tt.bfloat16, 2.0**90), (tt.float64, 1e300),
    (tt.float64, 1e-200),
], ids=str)
@pytest.mark.parametrize("length", [3, 100])
def test_norms_do_not_depend_on_the_scale(dtype, scale, length):
    x = (tt.arange(4.0 * length).sin() * 3).to(dtype).view(2, 2, length)
    scaled, eps = (x.double() * scale).to(dtype), 1e-9 if scale > 1 else 0
    layers = [
        lambda x: functional.layer_norm(x, (length,), eps=eps), lambda x: functional.rms_norm(x, (length,), eps=eps),
        lambda x: functional.group_norm(x, 1, eps=eps), lambda x: functional.instance_norm(x, eps=eps),
    ]
    if scale not in (1e38, 1e-25):  # the norms themselves must fit
        layers += [lambda x: functional.normalize(x, 3, -1, 0), lambda x: functional.normalize(x[..., 1:], -4, -1, 0)]
    if scale == 1e25:
        layers.append(lambda x: functional.batch_norm(x, None, None, training=True, eps=eps))
    for layer in layers:
        tt.testing.assert_close(layer(scaled), layer(x), rtol=1e-4 + 2 * tt.finfo(dtype).eps, atol=1e-5)


def test_a_norm_keeps_a_bad_row_to_itself():
    result = functional.layer_norm(tt.tensor([[inf, 1], [tt.nan, 1], [3e38, 3e38], [3e38, -3e38]]), (2,))
    assert result[:2].isnan().all() and result[2:].tolist() == [[0, 0], [1, -1]]


@pytest.mark.parametrize("dtype", [tt.int8, tt.uint8, tt.int32, tt.int64, tt.uint64], ids=str)
def test_integers_are_close_by_their_exact_distance(dtype):
    low, high = tt.iinfo(dtype).min, tt.iinfo(dtype).max
    x, top = tt.tensor([high, high - 1, high - 2, low], dtype=dtype), tt.tensor([high], dtype=dtype)
    for atol, count in ((0, 1), (0.5, 1), (1, 2), (2.5, 3)):
        assert x.isclose(top, 0, atol).tolist() == top.isclose(x, 0, atol).tolist() == [i < count for i in range(4)]
    assert x.isclose(top, 0.1, 0).tolist() == [True, True, True, False]
    with pytest.raises(AssertionError, match="difference is 2"):
        tt.testing.assert_close(x[2:3], top, rtol=0, atol=1)


def test_a_long_average_is_summed_before_it_is_divided():
    assert functional.avg_pool1d(tt.ones(1, 200_000), 100_000)[0].tolist() == pytest.approx([1, 1], rel=2e-7)


@pytest.mark.parametrize(("x", "expected"), [  # from mpmath
    (-999999.0, 0.0134056063), (-1000001.0, -0.0158752165), (-2000000.0, -0.0124592714), (-10000000.0, 0.00541851494),
])
def test_the_airy_function_far_below_zero(x, expected):
    assert tt.special.airy_ai(tt.tensor(x, dtype=tt.float64)).item() == pytest.approx(expected, abs=1e-7)


def test_a_gradient_has_the_precision_of_its_wider_operand():
    values, places = np.sin(np.arange(9.0)), np.arange(9.0) ** 2 / 7
    for y, x in ((values.astype("f"), places), (values, places.astype("f"))):
        expected = np.gradient(y.astype("d"), x.astype("d"), edge_order=2)
        np.testing.assert_allclose(tt.gradient(y, spacing=[tt.tensor(x)], edge_order=2)[0], expected, rtol=1e-12)


def test_least_squares_cuts_the_rank_by_its_driver():
    from scipy.linalg import lstsq

    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 5, 3)) * [1, 0.1, 0.01] @ random.normal(size=(3, 3)), random.normal(size=(2, 5, 2))
    for driver in ("gelsy", "gelsd", "gelss"):
        found = tt.linalg.lstsq(a, b, 0.05, driver=driver)
        for i in range(2):
            solution, _, rank, _ = lstsq(a[i], b[i], 0.05, lapack_driver=driver)
            np.testing.assert_allclose(found.solution[i], solution, rtol=1e-9)
            assert found.rank[i] == rank < 3
