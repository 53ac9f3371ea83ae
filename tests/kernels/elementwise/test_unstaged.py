"""The loops without a stage give the very same bits as the staged ones, which a stepped operand forces."""

import numpy as np
import pytest

import tinytensor as tt

DTYPES = [tt.float16, tt.bfloat16, tt.float32, tt.float64]
EDGES = [0.0, -0.0, np.inf, -np.inf, np.nan, 65504, 6e-8, 1e-40, 3e38, 1 + 2**-8, 1 + 2**-11]
SHAPES = [(3, 8), (5, 9), (4, 15), (3, 16), (2, 37), (1, 16384 + 3), (700, 150)]


def values(shape, dtype, seed):
    rng = np.random.default_rng(seed)
    return tt.tensor(np.where(rng.random(shape) < 0.2, rng.choice(EDGES, shape), rng.normal(0, 9, shape))).to(dtype)


def stepped(x):
    return tt.stack([x, x], -1)[..., 0]


def assert_identical(actual, expected):
    assert actual.dtype == expected.dtype
    actual, expected = actual.double().numpy(), expected.double().numpy()
    np.testing.assert_array_equal(actual, expected)
    assert (np.signbit(actual) == np.signbit(expected))[~np.isnan(actual)].all()


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("name", ["add", "sub", "mul", "div"])
def test_two_operands(name, dtype):
    function = getattr(tt, name)
    for shape in SHAPES:
        x, y = values(shape, dtype, 0), values(shape, dtype, 1)
        for other in y, y[0], y[:, :1], y[0, 0], 0.3:
            expected = function(stepped(x), other)
            assert_identical(function(x, other), expected)
            assert_identical(getattr(x.clone(), name + "_")(other), expected)
            assert_identical(function(other, x), function(other, stepped(x)))
        wide_column = values((shape[0], 1), tt.float32, 2)
        assert_identical(getattr(x.clone(), name + "_")(wide_column), getattr(stepped(x), name + "_")(wide_column))


@pytest.mark.parametrize("dtype", DTYPES[:2], ids=str)
@pytest.mark.parametrize("name", ["neg", "abs", "relu"])
def test_every_half(name, dtype):
    x = tt.arange(-2**15, 2**15).short().view(dtype)[3:]
    expected = getattr(tt, name)(stepped(x))
    assert_identical(getattr(tt, name)(x), expected)
    assert_identical(getattr(x, name + "_")(), expected)


@pytest.mark.parametrize("dtype", DTYPES[:2], ids=str)
def test_the_sign_of_a_half_is_one_bit(dtype):
    bits = tt.arange(-2**15, 2**15).short()
    assert tt.equal(bits.view(dtype).abs().view(tt.int16), bits & 0x7FFF)
    assert tt.equal(bits.view(dtype).neg().view(tt.int16), bits ^ -0x8000)
