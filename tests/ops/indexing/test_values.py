import math

import numpy as np
import pytest
from support import NUMPY_DTYPES, THREADED_BYTES, assert_same, noise

import tinytensor as tt


def test_conversions_to_python():
    assert (int(tt.tensor([[2.9]])), float(tt.tensor(True)), complex(tt.tensor(1j))) == (2, 1.0, 1j)
    assert tt.tensor(2**64 - 1, dtype=tt.uint64).item() == 2**64 - 1
    assert (bool(tt.tensor(0.0)), "abc"[tt.tensor(1)], f"{tt.tensor(0.25):.1%}") == (False, "b", "25.0%")
    assert len(tt.zeros(3, 0)) == 3 and [row.tolist() for row in tt.eye(2)] == [[1, 0], [0, 1]]


@pytest.mark.parametrize(("convert", "shape", "error"), [
    (int, (2,), ValueError), (float, (0,), ValueError), (bool, (2,), RuntimeError), (len, (), TypeError),
    (iter, (), TypeError), (range, (), TypeError), (tt.Tensor.item, (2,), RuntimeError),
])
def test_conversions_that_have_no_answer(convert, shape, error):
    with pytest.raises(error):
        convert(tt.zeros(shape))


@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
@pytest.mark.parametrize("size", [1, 70, THREADED_BYTES])
def test_equal_sees_one_difference_anywhere(dtype, size):
    array = noise(size, dtype)
    assert tt.equal(tt.feed(array), tt.from_numpy(array.repeat(2)[::2]))
    for place in (0, size // 2, size - 1):
        other = array.copy()
        other[place] = not other[place]
        assert not tt.equal(tt.feed(array), tt.feed(other))


def test_equal_converts_piece_by_piece():
    x = tt.arange(300_000.0).view(1, 600, 500).mT
    other = x.double().contiguous()
    assert tt.equal(x, other)
    other[0, -1, -1] = 0
    assert not tt.equal(x, other)
    assert not tt.equal(tt.zeros(1).expand(2**40), tt.ones(1, dtype=tt.int8).expand(2**40))


@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16, tt.float32, tt.float64, tt.complex64])
def test_equal_compares_values_and_not_bits(dtype):
    zero, minus_zero, nan = tt.tensor([0.0, -0.0, math.nan], dtype=dtype)
    assert tt.equal(zero, minus_zero) and not tt.equal(nan, nan)


@pytest.mark.parametrize("count", [0, 1, 512, 513, 100_001])
def test_ranges(count, threads):
    assert_same(tt.arange(5, 5 - 3 * count, -3), np.arange(5, 5 - 3 * count, -3))
    assert_same(tt.arange(0, count / 4, 0.25), np.arange(count, dtype="f4") / 4)
    np.testing.assert_allclose(tt.linspace(1, 9, count, dtype=tt.float64).numpy(), np.linspace(1, 9, count), 1e-15)


def test_repr():
    assert repr(tt.tensor([[1.5, -2], [0, 10]])) == "tensor([[ 1.5000, -2.0000],\n        [ 0.0000, 10.0000]])"
    assert repr(tt.zeros(0, 2, dtype=tt.int8)) == "tensor([], size=(0, 2), dtype=tinytensor.int8)"
    assert repr(tt.arange(2000)) == "tensor([   0,    1,    2,  ..., 1997, 1998, 1999])"


@pytest.mark.parametrize("shape", [(2**30, 2**30), (2,) * 60])
def test_the_repr_of_a_vast_tensor_is_short(shape):
    assert len(repr(tt.zeros(()).expand(shape))) < 500
