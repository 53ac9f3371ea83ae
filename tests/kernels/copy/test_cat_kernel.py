from itertools import product

import numpy as np
import pytest
from support import ONE_OF_EACH_WIDTH, STREAMED_BYTES, THREADED_BYTES, assert_same, noise

import tinytensor as tt


def check_cat(arrays, dim):
    """Join into the middle of a longer array, so that a write past either end shows."""
    expected = np.concatenate(arrays, dim, dtype=arrays[0].dtype, casting="unsafe")
    whole = np.full(expected.size + 66, 77, expected.dtype)
    out = tt.from_numpy(whole[33:-33].reshape(expected.shape))
    assert_same(tt.cat([tt.from_numpy(array) for array in arrays], dim, out=out, dtype=out.dtype), expected)
    assert (whole[:33] == 77).all() and (whole[-33:] == 77).all()


@pytest.mark.parametrize("dtype", ONE_OF_EACH_WIDTH)
def test_equal_narrow_columns(dtype, threads):
    for count, width, rows in product(range(2, 10), (1, 2, 3), (2, 31, 64, 1025, 33001)):
        check_cat([noise((rows, width), dtype, seed) for seed in range(count)], 1)


def test_rows_of_every_width(threads):
    for width, rows in product((*range(1, 70), 255, 256, 257, 16383, 16385), (1, 3, 40)):
        check_cat([noise((rows, size), "uint8", size) for size in (width, 0, 5, width + 1)], 1)


@pytest.mark.parametrize("nbytes", [16 * 1024, THREADED_BYTES, STREAMED_BYTES])
@pytest.mark.parametrize("extra_rows", [-1, 0, 1])
def test_each_side_of_a_size_threshold(nbytes, extra_rows, threads):
    array = noise((nbytes // 1024 + extra_rows, 256))
    check_cat([array[7:], array[:7]], 0)
    check_cat([array[:, 101:].copy(), array[:, 1:101], array[::-1, :1]], 1)


@pytest.mark.parametrize("count", [3, 32, 33, 700])
@pytest.mark.parametrize("dim", [0, 1, 2])
def test_plain_strided_and_cast_pieces_together(count, dim, threads):
    side = 40 if count < 100 else 6
    makers = [
        lambda array: array, lambda array: array.T, lambda array: array.astype("int16"),
        lambda array: array[::-1], lambda array: array.take([], dim), lambda array: array[..., ::-1].astype("f8"),
    ]
    check_cat([makers[i % 6](noise((side,) * 3, seed=i)) for i in range(count)], dim)


def test_a_large_strided_out(threads):
    arrays = [noise((300, 200), seed=seed) for seed in range(3)]
    out = tt.empty(600, 300).t()
    assert_same(tt.cat(arrays, 1, out=out), np.concatenate(arrays, 1))


@pytest.mark.parametrize("widths", [(1, 1, 1), (1,) * 7, (3, 0, 1), (100, 155)])
def test_narrow_pieces_that_are_streamed(widths):
    rows = STREAMED_BYTES // 4 // sum(widths) + 3
    check_cat([noise((rows, width), seed=seed) for seed, width in enumerate(widths)], 1)
