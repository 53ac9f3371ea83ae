"""The functions that move elements, on what PyTorch cannot judge: reversed layouts, threads and hostile sizes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ONE_OF_EACH_WIDTH, assert_same, ndarrays, noise, shapes

import tinytensor as tt
from tinytensor.nn.functional import pad


def positions(array):
    return np.random.default_rng(0).integers(0, array.shape[0], array.shape)


def scattered(ufunc, array):
    result = array.copy()
    ufunc.at(result, (positions(array), *np.indices(array.shape)[1:]), array)
    return result


PAIRS = [
    (lambda x, i: x.flip(0, -1), lambda a: np.flip(a, (0, -1))),
    (lambda x, i: x.roll(-7, 1), lambda a: np.roll(a, -7, 1)),
    (lambda x, i: x.rot90(3), lambda a: np.rot90(a, 3)),
    (lambda x, i: x.tile(2, 1), lambda a: np.tile(a, (2, 1))),
    (lambda x, i: x.repeat_interleave(2, 1), lambda a: a.repeat(2, 1)),
    (lambda x, i: x.tril(1), lambda a: np.tril(a, 1)),
    (lambda x, i: x.triu(-1), lambda a: np.triu(a, -1)),
    (lambda x, i: x.nonzero(), np.argwhere),
    (lambda x, i: x.take(i), lambda a: a.take(positions(a))),
    (lambda x, i: x.gather(0, i), lambda a: np.take_along_axis(a, positions(a), 0)),
    (lambda x, i: x.scatter_add(0, i, x), lambda a: scattered(np.add, a)),
    (lambda x, i: pad(x, (1, 2), value=5), lambda a: np.pad(a, [(0, 0)] * (a.ndim - 1) + [(1, 2)], constant_values=5)),
]


def check_all(array):
    for ours, numpy in PAIRS:
        assert_same(ours(tt.from_numpy(array), tt.from_numpy(positions(array))), numpy(array))


@given(shapes(min_dims=2).filter(all), st.sampled_from(ONE_OF_EACH_WIDTH), st.data())
def test_any_layout(shape, dtype, data):
    check_all(data.draw(ndarrays(shape, dtype)))


def test_large(threads):
    check_all(noise((301, 270)))
    check_all(noise((3, 200, 130), "int64").T[::-1])


@given(st.sampled_from([("reflect", "reflect"), ("replicate", "edge"), ("circular", "wrap")]), st.data())
def test_padding_from_the_edges(modes, data):
    array = data.draw(ndarrays((2, 3, 4, 5), "int16"))
    widths = [data.draw(st.tuples(*[st.integers(0, size - 1)] * 2)) for size in array.shape[1:]]
    assert_same(pad(tt.from_numpy(array), sum(widths[::-1], ()), modes[0]), np.pad(array, [(0, 0), *widths], modes[1]))


@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16, tt.float32])
def test_accumulating_into_a_reversed_view_of_the_source(dtype):
    x = tt.tensor([1, 2, 4, 8, 16, 32], dtype=dtype)
    x[::-2].index_add_(0, tt.tensor([2, 0, 2]), x[1:4])
    assert x.tolist() == [1, 12, 4, 8, 16, 36]


@pytest.mark.parametrize("huge", [2**62, 2**63 - 1, -(2**63)])
def test_extreme_arguments_are_right_or_refused(huge):
    x = tt.arange(6).view(2, 3)
    assert x.roll(huge, 1).tolist() == x.roll(huge % 3, 1).tolist()
    assert x.rot90(huge).tolist() == x.rot90(huge % 4).tolist()
    assert tt.equal(x.tril(huge) if huge > 0 else x.triu(huge), x)
    for call in (
        lambda: x.repeat(huge, 2), lambda: x.repeat_interleave(huge), lambda: x.diag_embed(huge),
        lambda: x.repeat_interleave(tt.tensor([huge, huge]), 0), lambda: tt.tril_indices(huge, huge),
        lambda: pad(x, (huge, huge)), lambda: pad(x, (huge, 1), "replicate"), lambda: pad(x, (1, huge), "circular"),
    ):
        with pytest.raises((RuntimeError, MemoryError)):
            call()
