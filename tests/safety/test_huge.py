"""Tensors of more than 2**31 elements, some of more than 2**32. It takes 7 GB at the most."""

import numpy as np
import pytest
from support import THOROUGH

import tinytensor as tt

pytestmark = pytest.mark.skipif(not THOROUGH, reason="needs 7 GB; set TINYTENSOR_THOROUGH=1")

PERIOD = 251  # a prime, so that a position that wraps at a power of two finds another value
ROWS = 2**31 // PERIOD + 4001
COUNT = ROWS * PERIOD
PATTERN = np.arange(PERIOD, dtype=np.uint8)
EDGES = [0, 2**31 - 1, 2**31, 2**31 + 1, COUNT - 1]


@pytest.fixture(scope="module")
def original():
    array = np.tile(PATTERN, ROWS)
    array.flags.writeable = False
    return array


@pytest.fixture
def x(original, threads):
    return tt.from_numpy(original)


def assert_repeats(tensor, pattern=PATTERN, times=ROWS):
    """NumPy checks every element, a part at a time."""
    rows = tensor.numpy().reshape(times, len(pattern))
    assert all((rows[start:start + 4096] == pattern).all() for start in range(0, times, 4096))


def test_cat(x):
    assert_repeats(tt.cat([x, x]), times=2 * ROWS)
    assert_repeats(tt.cat([x[:2**31 + 1], x[2**31 + 1:]]))
    assert_repeats(tt.cat(x.view(ROWS, PERIOD).split([3, PERIOD - 3], 1), 1))
    assert_repeats(tt.stack([x, x], 1), PATTERN.repeat(2))


def test_copies_and_casts(x):
    assert_repeats(x.clone())
    assert_repeats(x.flip(0), PATTERN[::-1])
    assert_repeats(x.short())
    assert_repeats(tt.from_numpy(PATTERN).repeat(ROWS))
    columns = x.view(ROWS, PERIOD).t().contiguous()
    assert all((row == value).all() for value, row in enumerate(columns.numpy()))
    assert_repeats(columns.t().contiguous())
    assert_repeats(columns.fill_(7), np.full(PERIOD, 7))


def test_elementwise(x):
    assert_repeats(x + x, PATTERN * 2)
    assert_repeats(x > 9, PATTERN > 9)
    assert_repeats(x.view(ROWS, PERIOD) * x[:PERIOD], PATTERN * PATTERN)


def test_reductions(x):
    total = sum(range(PERIOD))
    assert x.sum().item() == total * ROWS and x.count_nonzero().item() == COUNT - ROWS
    assert x.view(ROWS, PERIOD).sum(0).tolist() == [value * ROWS for value in range(PERIOD)]
    assert_repeats(x.view(ROWS, PERIOD).sum(1), [total])
    assert x[:2].expand(2**32, 2).sum().item() == 2**32
    changed = x.clone()
    assert tt.equal(changed, x)
    changed[2**31 + 5] = 255
    assert not tt.equal(changed, x)
    assert changed.argmax().item() == changed.max(0).indices.item() == 2**31 + 5
    assert changed[::-1].argmax().item() == COUNT - 2**31 - 6


def test_indexing(x):
    index, expected = tt.tensor(EDGES), [position % PERIOD for position in EDGES]
    assert [x[position].item() for position in EDGES] == expected
    for found in (x[index], x[index - COUNT], x.gather(0, index), x.index_select(0, index), x.take(index)):
        assert found.tolist() == expected
    assert_repeats(x.view(ROWS, PERIOD)[tt.arange(ROWS).flip(0)])
    mask = tt.zeros(COUNT, dtype=tt.bool)
    mask[index] = True
    assert mask.nonzero().view(-1).tolist() == EDGES and x[mask].tolist() == expected
    changed = x.clone()
    changed[mask] = 255
    changed.index_add_(0, index, tt.full((5,), 255, dtype=tt.uint8))
    assert changed.numpy()[EDGES].tolist() == [254] * 5 and (changed > PERIOD).sum().item() == 5


def test_a_stride_past_2_to_the_31(x):
    apart = x.as_strided((2, 3), (2**31 + 7, 1))
    expected = [[0, 1, 2], [(2**31 + 7 + i) % PERIOD for i in range(3)]]
    for found in (apart, apart.clone(), apart + 0, apart.long(), apart[tt.arange(2)], apart.sort(0).values):
        assert found.tolist() == expected
    assert tt.cat([apart, apart], 1).tolist() == [row * 2 for row in expected]
    assert apart.sum(0).tolist() == [a + b for a, b in zip(*expected, strict=True)]
    assert np.from_dlpack(apart.t().clone()).T.tolist() == memoryview(apart).tolist() == expected
