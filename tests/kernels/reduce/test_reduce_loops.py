"""The dense loops of the reductions, with the one item that matters at every kind of position."""

import numpy as np
import pytest
from support import assert_same, noise

import tinytensor as tt

LENGTHS = [7, 8, 9, 15, 16, 17, 31, 32, 33, 100, 160, 161, 300, 2049]


def marked(length, mark, rest):
    """A row for each of many positions, with the mark there."""
    positions = np.unique(np.r_[:min(length, 70), max(length - 70, 0):length, length // 2])
    rows = np.full((len(positions), length), rest, np.float64)
    rows[np.arange(len(positions)), positions] = mark
    return tt.tensor(rows), positions


@pytest.mark.parametrize("dtype", ["int8", "int32", "int64", "float16", "bfloat16", "float32", "float64"])
@pytest.mark.parametrize("length", LENGTHS)
def test_extremes(dtype, length):
    for mark in (5, np.nan, np.inf) if "float" in dtype else (5,):
        x, positions = marked(length, mark, -3)
        x, expected = x.to(getattr(tt, dtype)), np.full(len(positions), mark, np.float64)
        for rows, dim in (x, 1), (x.T.contiguous(), 0):
            assert_same(rows.amax(dim).double(), expected)
            assert_same(rows.neg().amin(dim).double(), -expected)
            assert_same(rows.argmax(dim), positions)
            assert_same(rows.neg().argmin(dim), positions)


@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16, tt.float32, tt.float64], ids=str)
@pytest.mark.parametrize("length", LENGTHS)
def test_sums_and_products_take_each_item_once(dtype, length):
    for mark in 3, np.inf:
        x, positions = marked(length, mark, 0)
        assert_same(x.to(dtype).sum(1).double(), np.full(len(positions), mark, np.float64))
        assert_same((x + 1).to(dtype).prod(1).double(), np.full(len(positions), mark + 1, np.float64))


def test_the_first_zero_wins_whatever_its_sign():
    x = tt.full((200,), -1.0)
    x[70], x[150] = -0.0, 0.0
    assert x.argmax().item() == x.flip(0).argmax().item() + 21 == 70


def test_a_product_whose_lanes_overflow():
    assert tt.tensor([2.0**200, 2.0**-200] * 500, dtype=tt.float64).prod().item() == 1


@pytest.mark.parametrize("length", [100, 4096, 4097, 300_000, 1_000_000])
def test_any_and_all(length, threads):
    x = tt.zeros(length, dtype=tt.bool)
    assert not x.any() and (~x).all()
    for at in 0, 99, min(4096, length - 1), length // 2, length - 1:
        x.view(tt.uint8)[at] = 2
        assert x.any() and not (~x).all() and not x.all() and x.float().any()
        x[at] = False


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int64", "float32", "complex64"])
@pytest.mark.parametrize("columns", [2, 3, 8, 9, 31])
def test_narrow_columns(dtype, columns):
    array = noise((1003, columns), dtype)
    x = tt.from_numpy(array)
    assert_same(x.sum(0), array.sum(0, dtype if array.dtype.kind in "fc" else np.int64))
    if dtype != "complex64":
        array[:-1, 0], array[-1, 0], array[:, 1], array[500, 1] = 0, 1, 1, 0
        assert_same(x.amax(0), array.max(0))
        assert_same(x.any(0).bool(), array.any(0))
        assert_same(x.all(0).bool(), array.all(0))
