import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from support import ONE_OF_EACH_WIDTH, allocations, assert_same, ndarrays, shapes

import tinytensor as tt

VIEWS = [
    "view(-1)", "view(t.shape)", "view(tt.int16)", "view_as(t)", "reshape(6, 4)", "reshape_as(t)", "flatten()",
    "unflatten(2, (2, 2))", "ravel()", "squeeze()", "unsqueeze(1)", "permute(2, 0, 1)", "transpose(0, 2)", "T", "mT",
    "select(0, 1).t()", "swapaxes(0, 1)", "movedim(0, 2)", "moveaxis(0, 2)", "expand(5, 2, 3, 4)", "expand_as(t)",
    "broadcast_to((1, 2, 3, 4))", "narrow(1, 1, 2)", "diagonal()", "unfold(2, 2, 1)", "as_strided((2,), (3,))",
    "split(1)[1]", "split_with_sizes([1, 1])[1]", "chunk(2)[1]", "tensor_split(2)[1]", "unbind()[1]", "detach()",
    "data", "__iter__().__next__()",
]
FUNCTIONS = [
    "tt.atleast_3d(t.view(-1))", "tt.broadcast_tensors(t.select(0, 0), t)[0]",
    "tt.view_as_real(tt.view_as_complex(t.view(-1, 2)))",
]


@pytest.mark.parametrize("code", [f"t.{view}" for view in VIEWS] + FUNCTIONS)
def test_a_view_is_a_new_header_and_allocates_nothing(code):
    tensor = tt.zeros(2, 3, 4)
    before = allocations()
    view = eval(code, {"tt": tt, "t": tensor})
    assert allocations() == before
    assert view is not tensor and view.untyped_storage() is tensor.untyped_storage()


def draw_shape(draw, count):
    sizes = []
    for _ in range(draw(st.integers(0, 3))):
        sizes.append(draw(st.sampled_from([size for size in range(1, 13) if count % size == 0])))
        count //= sizes[-1]
    return draw(st.permutations([*sizes, count]))


def draw_view(draw, tensor, array):
    """The same random view of both."""
    kind = draw(st.sampled_from(["permute", "unsqueeze", "squeeze", "expand", "select", "narrow", "unfold", "diagonal",
                                 "split", "movedim"]))
    if kind == "unsqueeze" or array.ndim == 0:
        dim = draw(st.integers(-array.ndim - 1, array.ndim))
        return tensor.unsqueeze(dim), np.expand_dims(array, dim)
    dim, other = (draw(st.integers(0, array.ndim - 1)) for _ in range(2))
    size, before = array.shape[dim], (slice(None),) * dim
    start = draw(st.integers(0, max(size - 1, 0)))
    length, step = draw(st.integers(min(size, 1), size - start)), draw(st.integers(1, 3))
    if kind == "squeeze":
        return tensor.squeeze(), array.squeeze()
    if kind == "expand":
        shape = [step if size == 1 else size for size in array.shape]
        return tensor.expand(shape), np.broadcast_to(array, shape)
    if kind == "select" and size:
        return tensor.select(dim, start - size), array[(*before, start, ...)]
    if kind == "narrow":
        return tensor.narrow(dim, start, length), array[(*before, slice(start, start + length))]
    if kind == "unfold" and size:
        windows = sliding_window_view(array, length, dim)
        return tensor.unfold(dim, length, step), windows[(*before, slice(0, None, step))]
    if kind == "diagonal" and dim != other:
        return tensor.diagonal(step - 2, dim, other), array.diagonal(step - 2, dim, other)
    if kind == "split":
        return tensor.tensor_split(step, dim)[start % step], np.array_split(array, step, dim)[start % step]
    if kind == "movedim":
        return tensor.movedim(dim, other), np.moveaxis(array, dim, other)
    order = draw(st.permutations(range(array.ndim)))
    return tensor.permute(order), array.transpose(order)


@settings(max_examples=400)
@given(st.data(), shapes(), st.sampled_from(ONE_OF_EACH_WIDTH))
def test_chains_of_views_match_numpy(data, shape, dtype):
    array = data.draw(ndarrays(shape, dtype))
    tensor = tt.from_numpy(array)
    for _ in range(data.draw(st.integers(1, 5))):
        before = allocations()
        tensor, array = draw_view(data.draw, tensor, array)
        assert allocations() == before
        assert_same(tensor, array)
        assert tensor.is_contiguous() == array.flags.c_contiguous and tensor.tolist() == array.tolist()

        shape = draw_shape(data.draw, array.size)
        expected = array.reshape(shape)
        if np.may_share_memory(expected, array) or array.size == 0:
            assert_same(tensor.reshape(shape), expected)
            tensor, array = tensor.view(shape), expected
            assert allocations() == before
        else:
            with pytest.raises(RuntimeError, match="cannot merge"):
                tensor.view(shape)
            assert_same(tensor.reshape(shape), expected)
            assert allocations() == before + 1


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(-6, 6)), max_size=3), st.integers(0, 25))
def test_as_strided_takes_exactly_what_lies_inside(dims, offset):
    sizes, strides = [size for size, _ in dims], [stride for _, stride in dims]
    places = [offset + int(np.dot(index, strides)) for index in np.ndindex(*sizes)]
    if all(0 <= place < 24 for place in places):
        assert tt.arange(24).as_strided(sizes, strides, offset).reshape(math.prod(sizes)).tolist() == places
    else:
        with pytest.raises(RuntimeError, match="storage"):
            tt.arange(24).as_strided(sizes, strides, offset)


def test_a_refused_view_names_the_dims_and_the_remedy():
    with pytest.raises(RuntimeError, match="dims 1 and 2 cannot merge; use reshape"):
        tt.zeros(2, 3, 4).mT.view(2, 12)


@pytest.mark.parametrize("make", [
    lambda: tt.zeros(2**32, 2**32), lambda: tt.zeros(2**61), lambda: tt.zeros(0).view(0, 2**40, 2**40),
    lambda: tt.zeros(1).expand(2**62), lambda: tt.zeros(1).expand(2**60).unfold(0, 2**59, 1),
    lambda: tt.zeros(4).as_strided((3,), (2**62,)), lambda: tt.empty_strided((3, 3), (2**62, -(2**62))),
    lambda: tt.cat([tt.zeros(1, dtype=tt.bool).expand(2**62)] * 4), lambda: tt.stack([tt.zeros(1).expand(2**60)] * 4),
    lambda: tt.zeros(1, dtype=tt.bool).expand(2**62).double(), lambda: tt.eye(2**40),
])
def test_sizes_that_overflow(make):
    with pytest.raises(RuntimeError, match="overflow|negative"):
        make()


@pytest.mark.parametrize("grow", [
    lambda t: t.unsqueeze(0), lambda t: t.unsqueeze_(0), lambda t: t.view([1] * 65), lambda t: t.expand(*[1] * 65),
    lambda t: t.unflatten(0, (1, 1)), lambda t: t.unfold(0, 1, 1), lambda t: tt.stack([t]), tt.view_as_real,
])
def test_more_than_64_dims(grow):
    tensor = tt.zeros([1] * 64, dtype=tt.complex64)
    with pytest.raises(RuntimeError, match="at most 64 dims"):
        grow(tensor)
    assert tensor.ndim == 64
