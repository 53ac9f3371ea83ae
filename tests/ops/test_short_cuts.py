"""The routes that only some values or sizes take, each beside NumPy."""

import numpy as np
import pytest
from support import assert_same

import tinytensor as tt

random = np.random.default_rng(0)


@pytest.mark.parametrize("dtype", ["float32", "int64"])
@pytest.mark.parametrize("strays", [0, 1, 7, 60, 400])
@pytest.mark.parametrize("distinct", [5, 3000])
def test_nearly_sorted_data_sorts_stably(dtype, strays, distinct):
    for _ in range(20):
        values = np.sort(random.integers(0, distinct, 2000)).astype(dtype)
        places = (
            random.integers(0, 2000, strays)
            if random.random() < 0.6
            else np.arange(strays) - random.choice([0, strays])
        )
        values[places] = random.integers(0, distinct, strays)
        for each in values, values[::-1], np.unique(values)[::-1]:
            assert_same(tt.from_numpy(each).argsort(stable=True), each.argsort(kind="stable"))


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int8", "int16", "uint32", "int64", "uint64", "float16", "float64"])
@pytest.mark.parametrize("spread", [100, 10**7])
def test_unique_of_many(dtype, spread):
    with np.errstate(over="ignore"):
        values = random.integers(0 if dtype[0] in "bu" else -spread, spread, (200, 100)).astype(dtype)
    distinct, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    x = tt.from_numpy(values)
    assert_same(x.unique(), distinct)
    assert_same(x.view(-1).sort().values.unique_consecutive(), distinct)
    assert_same(x.unique(return_counts=True)[1], counts)
    assert_same(x.unique(return_inverse=True)[1], inverse.reshape(values.shape))


@pytest.mark.parametrize("divisor", [2, 3, 7, 16, 255, 10**9, 2**40, 2**62 + 1, 2**63 - 1])
def test_division_by_a_number(divisor):
    large = np.array(
        [-(2**63), 2**63 - 1, -1, 0, divisor, -divisor, divisor - 1, *random.integers(-(2**63), 2**63, 99)]
    )
    for values in [large] + [np.arange(256, dtype="uint8")] * (divisor < 256):
        x = tt.from_numpy(values)
        assert_same(x // divisor, values // divisor)
        assert_same(x % divisor, values % divisor)
        assert_same(x.fmod(divisor), np.fmod(values, divisor))
        assert_same(x.div(divisor, rounding_mode="trunc"), (values - np.fmod(values, divisor)) // divisor)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int16", "uint32", "int64"])
def test_shifts_by_a_number(dtype):
    values = random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, 200, dtype)
    for bits in range(8 * values.itemsize + 2):
        assert_same(tt.from_numpy(values) >> bits, values >> bits)
        assert_same(tt.from_numpy(values) << bits, values << bits)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "complex128"])
def test_large_masks_and_tables(dtype, threads):
    values, mask = (
        random.integers(0, 99, (500, 500)).astype(dtype),
        np.tri(500, dtype=bool) ^ (random.random((500, 500)) > 0.995),
    )
    x, index = tt.tensor(values), random.integers(-500, 500, 300_000)
    assert_same(x[tt.from_numpy(mask)], values[mask])
    assert_same(x[0][tt.from_numpy(index)], values[0][index])
    x[tt.from_numpy(mask)] = values[mask] = 7
    assert_same(x, values)
    index[-5] = 500
    with pytest.raises(IndexError, match="index 500 is out of range"):
        x[0][tt.from_numpy(index)]


def test_a_few_elements_of_a_large_operand():
    values, index = random.random((40, 30, 20)), np.array([[0, -1], [777, 23_999]])
    assert_same(
        tt.from_numpy(values).permute(2, 0, 1).take(tt.from_numpy(index)), values.transpose(2, 0, 1).take(index)
    )
    rows, sought = values.reshape(2, -1), np.array([[0.5, np.nan, 0], [1, values[-1, 0, 0], 0.1]])
    sorter = rows.argsort()
    for side in "left", "right":
        found = tt.searchsorted(*map(tt.from_numpy, (rows, sought)), side=side, sorter=tt.from_numpy(sorter))
        assert_same(
            found,
            np.array([np.searchsorted(*each[:2], side, each[2]) for each in zip(rows, sought, sorter, strict=True)]),
        )
    with pytest.raises(RuntimeError, match="sorter holds an index outside"):
        tt.searchsorted(tt.from_numpy(rows[0]), 0.5, sorter=tt.from_numpy(sorter[0] + 12_000))


@pytest.mark.parametrize("index", [[3, 1, 2], [1, 1, 1], list(range(200)), [5] * 200])
def test_half_types_add_up_in_float32_with_or_without_repeats(index):
    for shape in (200, 300), (200,):
        x, expected = tt.full(shape, 256, dtype=tt.bfloat16), np.full(shape, 256, "float32")
        x.index_add_(0, tt.tensor(index), tt.ones(len(index), *shape[1:], dtype=tt.bfloat16) * 2 / 3)
        np.add.at(expected, index, tt.tensor(2 / 3).bfloat16().item())
        assert tt.equal(x, tt.from_numpy(expected).bfloat16())


@pytest.mark.parametrize("dim", [0, 1, 2])
def test_long_repeats(dim):
    values, counts = random.random((3, 3, 3)).transpose(1, 0, 2), np.array([20, 0, 9])
    assert_same(tt.from_numpy(values).repeat_interleave(tt.from_numpy(counts), dim), values.repeat(counts, dim))


@pytest.mark.parametrize("scale", [1e-30, 1e-19, 1, 1e25, 0])
def test_a_norm_does_not_overflow_or_underflow(scale):
    values = (random.standard_normal(5000) * scale).astype("float32")
    assert tt.from_numpy(values).norm().item() == pytest.approx(np.linalg.norm(values.astype(float)), rel=1e-6, abs=0)


def test_reductions_down_columns_and_short_middle_dims(threads):
    flags, values = random.random((700, 1100)) > 0.999, random.standard_normal((3000, 5, 2))
    for name in "any", "all", "sum":
        for each in flags, ~flags:
            assert_same(getattr(tt.from_numpy(each), name)(0), getattr(each, name)(0))
    assert_same(tt.from_numpy(values).argmax(1), values.argmax(1))
    values[values > 1] = np.nan
    for dim in None, 0, 1:
        np.testing.assert_allclose(tt.from_numpy(values).nansum(dim).numpy(), np.nansum(values, dim), 1e-9)


@pytest.mark.parametrize("order", [1, 2, 3, 4, 7, 12, 13])
def test_tiny_systems(order, threads):
    matrices, sides = random.standard_normal((500, order, order)), random.standard_normal((500, order, 2))
    a, b = tt.from_numpy(matrices), tt.from_numpy(sides)
    np.testing.assert_allclose(a.det().numpy(), np.linalg.det(matrices), 1e-8)
    np.testing.assert_allclose(a.mT.inverse().numpy(), np.linalg.inv(matrices.mT), 1e-6)
    np.testing.assert_allclose(tt.linalg.solve(a, b).numpy(), np.linalg.solve(matrices, sides), 1e-6)
    np.testing.assert_allclose(tt.linalg.solve(a[0], b).numpy(), np.linalg.solve(matrices[0], sides), 1e-6)
    a[-1, 0] = 0
    with pytest.raises(tt.linalg.LinAlgError, match="singular"):
        a.inverse()


@pytest.mark.parametrize(("equation", "shapes"), [
    ("ij,jk,k->i", [(90, 90), (90, 90), (90,)]), ("bi,ij,...j,b", [(3, 80), (80, 80), (2, 80), (1,)]),
    ("nd,nd->d", [(3000, 40)] * 2), ("ni,ni->n", [(500, 3)] * 2),
])
def test_einsum_in_any_order(equation, shapes):
    arrays = [random.standard_normal(shape) for shape in shapes]
    np.testing.assert_allclose(
        tt.einsum(equation, *map(tt.from_numpy, arrays)).numpy(), np.einsum(equation, *arrays), 1e-9
    )


def test_huge_zeros_are_zero_in_a_block_that_was_used():
    tt.ones(10_000_001)
    assert not tt.zeros(10_000_001).any()
