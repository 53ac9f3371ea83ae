"""Products of small integers are exact in every dtype, so any slip in a tile or its edge shows."""

from itertools import product

import numpy as np
import pytest

import tinytensor as tt

KERNEL_DTYPES = ["float32", "float64", "int32", "uint64"]
LAYOUTS = {
    "dense": lambda a: a,
    "transposed": lambda a: np.ascontiguousarray(a.mT).mT,
    "reversed": lambda a: np.ascontiguousarray(a[..., ::-1, ::-1])[..., ::-1, ::-1],
    "transposed and reversed": lambda a: np.ascontiguousarray(a.mT[..., ::-1, :]).mT[..., ::-1],
    "stepped": lambda a: np.repeat(a, 2, -1)[..., ::2],
    "broadcast": lambda a: np.broadcast_to(a[..., :1, :], a.shape),
}
random = np.random.default_rng(0)


def small_integers(dtype, *shape):
    return random.integers(-4, 5, shape).astype(dtype)


def check(left, right):
    found = (tt.from_numpy(left) @ tt.from_numpy(right)).numpy()
    with np.errstate(all="ignore"):  # some of the ARM kernels of its BLAS set flags for no reason
        expected = left @ right
    assert found.dtype == expected.dtype and np.array_equal(found, expected), (left.shape, right.shape)


@pytest.mark.parametrize("dtype", KERNEL_DTYPES)
@pytest.mark.parametrize("right_layout", LAYOUTS)
@pytest.mark.parametrize("left_layout", ["dense", "transposed", "reversed"])
def test_every_edge_of_a_tile(dtype, left_layout, right_layout):
    for rows, depth, columns in product([1, 2, 5, 7, 19], [1, 4, 13, 32], [*range(1, 10), 16, 24, 31, 67, 97]):
        left, right = small_integers(dtype, rows, depth), small_integers(dtype, depth, columns)
        check(LAYOUTS[left_layout](left), LAYOUTS[right_layout](right))


@pytest.mark.parametrize("dtype", KERNEL_DTYPES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_deep_wide_and_batched_products(dtype, layout, threads):
    for left, right in [
        ((3, 4200), (4200, 7)), ((17, 513), (513, 29)), ((130, 40), (40, 390)), ((700, 300), (300, 1)),
        ((900, 4, 4), (900, 4, 4)), ((5, 1, 70, 9), (3, 9, 200)), ((6, 40, 1, 33), (33, 50)),
        ((4, 300, 40), (4, 40, 1)), ((2, 20000), (20000, 3)), ((2, 3, 20000), (20000, 2)),
    ]:
        check(LAYOUTS[layout](small_integers(dtype, *left)), LAYOUTS[layout](small_integers(dtype, *right)))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_large_and_complex_products(layout):
    check(LAYOUTS[layout](small_integers("float32", 2, 210, 410)), small_integers("float32", 410, 400))
    check(small_integers("complex64", 2, 3, 4), LAYOUTS[layout](small_integers("complex64", 4, 5) * 1j))


def test_overflow_gives_no_warning():
    huge = tt.full((2, 20000), 1e30)
    assert (huge @ huge.T).tolist() == [[tt.inf] * 2] * 2


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"])
def test_integers_wrap(dtype):
    limits = np.iinfo(dtype)
    check(*random.integers(limits.min, limits.max, (2, 11, 11), dtype))


@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16])
def test_halves_add_up_in_float32(dtype):
    ones = tt.ones(4096, dtype=dtype)
    assert ones.dot(ones).item() == 4096


@pytest.mark.parametrize("layout", ["dense", "transposed"])
@pytest.mark.parametrize("shapes", [((150, 300), (300, 401)), ((3, 600), (600, 999)), ((300, 9, 31), (300, 31, 9))])
def test_rounding_does_not_depend_on_the_thread_count(shapes, layout, threads):
    left, right = (random.standard_normal(shape, "float32") for shape in shapes)
    left, right = tt.from_numpy(left), tt.from_numpy(LAYOUTS[layout](right))
    found = left @ right
    tt.set_num_threads(2)
    assert tt.equal(found, left @ right)


def test_padding_lanes_do_not_leak():
    """The elements next to a view are NaN, which would spread even if they were multiplied by zero."""
    room = np.full((2, 9, 16), np.nan, "float32")
    left, right = room[0, :5, :11], room[1, :7, :11]
    left[:], right[:] = 1, 2
    check(left, right.T)
    check(left[:, :7], right)


@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16, tt.float32, tt.float64, tt.int16])
@pytest.mark.parametrize("layout", ["dense", "transposed"])
@pytest.mark.parametrize(
    "shape",
    [
        (1, 2100, 37),
        (7, 130, 50),
        (15, 70, 700),
        (40, 800, 300),
        (300, 9, 2100),
        (300, 800, 50),
        (100, 100, 2),
        (2, 9, 5),
    ],
)
def test_every_method_with_every_epilogue(dtype, layout, shape, threads):
    rows, depth, columns = shape
    left, right = small_integers("float32", rows, depth), LAYOUTS[layout](small_integers("float32", depth, columns))
    a, b = tt.from_numpy(left).to(dtype), tt.from_numpy(right).to(dtype)
    for addend_shape, beta, alpha in (
        ((columns,), 1, 1),
        ((rows, 1), 2, 1),
        ((rows, columns), 1, 1),
        ((rows, columns), 1, 3),
    ):
        addend = small_integers("float32", *addend_shape)
        expected, c = tt.from_numpy(beta * addend + alpha * (left @ right)).to(dtype), tt.tensor(addend, dtype=dtype)
        for out in None, tt.empty(columns, rows, dtype=dtype).T, tt.empty(rows, columns, 2, dtype=dtype)[..., 0]:
            assert tt.equal(tt.addmm(c, a, b, beta=beta, alpha=alpha, out=out), expected)
        if addend_shape == (rows, columns):
            assert tt.equal(c.addmm_(a, b, beta=beta, alpha=alpha), expected)


def test_a_factor_may_be_the_target():
    values = small_integers("float32", 70, 70)
    x = tt.tensor(values)
    assert np.array_equal(tt.mm(x, x.T, out=x).numpy(), values @ values.T)


def test_few_deep_sums_and_narrow_batches(threads):
    check(small_integers("float32", 3, 200_003), small_integers("float32", 200_003, 2))
    check(small_integers("float32", 2, 1, 803), small_integers("float32", 803, 700))
    check(small_integers("float32", 80_001)[::2], small_integers("float32", 40_001))
    check(small_integers("int32", 600_001), small_integers("int32", 600_001))
    check(small_integers("float64", 40, 30), small_integers("float64", 2, 5, 30, 3))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("step", [1, 3, -1])
def test_single_dots(dtype, step):
    for depth in 1, 3, 15, 64, 71, 8193, 20_001:
        left, right = small_integers(dtype, 2, 5, 1, 3 * depth)[..., ::step][..., :depth]
        check(left, right.mT)
        check(left[0], right[0].copy().T)
        total = tt.ones(1, 1, dtype=getattr(tt, dtype))
        assert total.addmm_(tt.from_numpy(left[0]), tt.from_numpy(right[0].T)).item() == 1 + left[0, 0] @ right[0, 0]


@pytest.mark.parametrize("dtype", [tt.float32, tt.bfloat16, tt.int64])
def test_many_rows_of_few_channels(dtype, threads):
    for rows, depth, columns in product([131, 20_000], [1, 3, 4], [2, 3, 4]):
        points, matrix = small_integers("float32", rows, depth), small_integers("float32", depth, columns)
        shift = small_integers("float32", columns)
        found = tt.addmm(*[tt.from_numpy(each).to(dtype) for each in (shift, points, matrix)])
        assert np.array_equal(found.float().numpy(), points @ matrix + shift)


def test_few_rows_stream_the_right_side(threads):
    for rows, columns in product([1, 4, 6], [50, 300, 2100]):
        check(small_integers("float32", rows, 701), small_integers("float32", 701, columns))


@pytest.mark.parametrize("dtype", [tt.float32, tt.float16])
def test_many_awkward_dots(dtype):
    left, right = small_integers("float32", 2, 700, 300)
    a, b = tt.from_numpy(left).to(dtype), tt.from_numpy(right).to(dtype)
    assert np.array_equal(tt.einsum("nd,nd->d", a, b).float().numpy(), (left * right).sum(0))
    assert np.array_equal(tt.einsum("nd,nd->n", a[:, :9], b[:, :9]).float().numpy(), (left * right)[:, :9].sum(1))


def test_a_change_of_the_weights_is_seen():
    x, weights = tt.ones(100, 100), tt.ones(100, 200)
    assert (x @ weights).max() == 100 and (x @ weights.add_(1)).max() == 200


@pytest.mark.parametrize("dtype", [tt.float32, tt.bfloat16, tt.int16])
def test_a_row_times_a_large_matrix_takes_an_addend(dtype, threads):
    row, matrix, addend = (small_integers("float32", *shape) for shape in ((1, 803), (803, 700), (1, 700)))
    a, b, c = (tt.tensor(each, dtype=dtype) for each in (row, matrix, addend))
    assert tt.equal(c.addmm_(a, b, alpha=2), tt.from_numpy(addend + 2 * row @ matrix).to(dtype))
