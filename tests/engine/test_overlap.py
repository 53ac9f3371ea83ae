import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same, noise

import tinytensor as tt


@st.composite
def windows(draw, shape):
    """A function that cuts a view of this shape from a square array."""
    cuts = []
    for size in shape:
        step = draw(st.integers(1, 3))
        start = draw(st.integers(0, 11 - (size - 1) * step))
        cuts.append(slice(start, start + (size - 1) * step + 1, step))
    transposes, direction = draw(st.booleans()), draw(st.sampled_from([1, -1]))
    return lambda array: (array.T if transposes else array)[tuple(cuts)][::direction]


PAIRS = st.tuples(st.integers(1, 4), st.integers(1, 4)).flatmap(lambda shape: st.tuples(windows(shape), windows(shape)))


@given(PAIRS)
def test_a_source_is_read_before_its_target_is_written(pair):
    target, source = pair
    actual, expected = noise((12, 12)), noise((12, 12))
    target(expected)[...] = source(expected).copy()
    tt.from_numpy(target(actual)).copy_(tt.from_numpy(source(actual)))
    np.testing.assert_array_equal(actual, expected)


@given(PAIRS)
def test_cat_refuses_exactly_the_outs_that_share_an_element(pair):
    array = noise((12, 12))
    target, source = (cut(array) for cut in pair)
    if np.shares_memory(target, source):
        with pytest.raises(RuntimeError, match="shares memory with tensor 0"):
            tt.cat([source], out=tt.from_numpy(target))
        np.testing.assert_array_equal(array, noise((12, 12)))
    else:
        assert_same(tt.cat([source], out=tt.from_numpy(target)), source)


def test_large_overlaps(threads):
    array = noise((500, 500))
    tensor = tt.feed(array)
    assert_same(tensor.copy_(tensor.t()), array.T)
    assert_same(tensor.narrow(0, 1, 499).copy_(tensor.narrow(0, 0, 499)), array.T[:-1])


def test_overlap_between_dtypes():
    tensor = tt.arange(64, dtype=tt.uint8)
    assert tensor.view(tt.int32).copy_(tensor.narrow(0, 0, 16)).tolist() == list(range(16))


def test_feed_reads_its_out_first():
    tensor = tt.arange(6).view(3, 2)
    assert tt.feed(list(tensor)[::-1], out=tensor).tolist() == [[4, 5], [2, 3], [0, 1]]


def test_cat_looks_at_what_a_resized_out_will_cover():
    whole = tt.arange(8)
    out = whole.narrow(0, 0, 0)
    with pytest.raises(RuntimeError, match="shares memory"):
        tt.cat([whole.narrow(0, 2, 3)], out=out)
    assert out.shape == (0,)
    assert tt.cat([whole.narrow(0, 5, 3)], out=out).tolist() == [5, 6, 7]


@pytest.mark.parametrize("write", [
    lambda t: t.copy_(tt.ones(3)), lambda t: t.copy_(1), lambda t: t.fill_(tt.tensor(1)),
    lambda t: tt.cat([tt.ones(3)], out=t), lambda t: tt.feed([1, 2, 3], out=t),
])
def test_an_expanded_target_is_refused(write):
    with pytest.raises(RuntimeError, match="expanded"):
        write(tt.zeros(1).expand(3))
