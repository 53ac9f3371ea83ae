import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ONE_OF_EACH_WIDTH, allocations, assert_same, ndarrays, noise, output_of, shapes

import tinytensor as tt

STORED_PACK = (
    b'\x80\x04\x95\x9a\x00\x00\x00\x00\x00\x00\x00\x8c\x17tinytensor.return_types\x94\x8c\x04pack\x94\x93\x94\x8c\n'
    b'tinytensor\x94\x8c\x0f_rebuild_tensor\x94\x93\x94(C\x03\x01\x02\x03\x94\x8c\x05uint8\x94K\x03\x85\x94K\x01'
    b'\x85\x94t\x94R\x94h\x05(C\x18\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x03\x00\x00\x00'
    b'\x00\x00\x00\x00\x94\x8c\x05int64\x94K\x03\x85\x94K\x01\x85\x94t\x94R\x94\x86\x94}\x94\x86\x94R\x94.'
)


def in_any_form(data, array):
    shareable = array.dtype.isnative and array.flags.aligned
    return tt.from_numpy(array) if shareable and data.draw(st.booleans()) else array


@given(st.integers(0, 3), st.sampled_from(ONE_OF_EACH_WIDTH), st.sampled_from(["left", "right"]), st.data())
def test_pad_stack_pads_every_dim(rank, dtype, side, data):
    arrays = data.draw(st.lists(shapes(rank, rank).flatmap(lambda s: ndarrays(s, dtype, True)), min_size=1, max_size=4))
    value = data.draw(st.sampled_from([0, 7]))
    values, mask = tt.pad_stack([in_any_form(data, array) for array in arrays], value=value, side=side)
    expected = np.full((len(arrays), *map(max, zip(*(array.shape for array in arrays), strict=True))), value, dtype)
    real = np.zeros(expected.shape, bool)
    for i, array in enumerate(arrays):
        ends = zip(array.shape, expected.shape[1:], strict=True)
        corner = (i, *(slice(full - size, full) if side == "left" else slice(size) for size, full in ends))
        expected[corner], real[corner] = array, True
    assert_same(values, expected)
    assert_same(mask, real)


@pytest.mark.parametrize(("sizes", "multiple_of", "expected"), [
    ([(3, 5), (9, 5)], 8, (16, 5)), ([(3, 5), (3, 6)], 4, (3, 8)), ([(3, 5), (2, 6)], 4, (4, 8)),
    ([(3, 5), (3, 5)], 4, (4, 5)), ([(3, 5), (2, 5)], (1, 4), (3, 8)), ([(0,), (0,)], 4, (0,)), ([(), ()], 4, ()),
])
def test_multiple_of_rounds_the_ragged_dims_or_else_the_first(sizes, multiple_of, expected):
    padded = tt.pad_stack([tt.ones(size) for size in sizes], multiple_of=multiple_of)
    assert padded.values.shape == padded.mask.shape == (2, *expected)
    assert padded.values.bool().tolist() == padded.mask.tolist()


def test_pad_stack_promotes_and_keeps_the_value_exactly():
    assert_same(tt.pad_stack([tt.tensor([1]), tt.tensor([2.5, 3])], value=-np.inf).values,
                np.array([[1, -np.inf], [2.5, 3]], "float32"))
    assert np.signbit(tt.pad_stack([tt.ones(0), tt.ones(1)], value=-0.0).values[0, 0].item())


def test_large_items(threads):
    arrays = [noise((300, 400)), noise((500, 200), seed=1).T]
    values, mask = tt.pad_stack(arrays, value=-1)
    assert_same(values[mask], np.concatenate([array.ravel() for array in arrays]))
    assert (values.numpy() == -1).sum() == 2 * 300 * 500 - 220_000


@given(shapes(min_dims=1), st.lists(st.integers(0, 4), min_size=1, max_size=5), st.data())
def test_unpack_undoes_pack(shape, lengths, data):
    dim = data.draw(st.integers(-len(shape), len(shape) - 1))
    at = dim % len(shape)
    arrays = [data.draw(ndarrays((*shape[:at], length, *shape[at + 1 :]), "int16", True)) for length in lengths]
    values, offsets = tt.pack([in_any_form(data, array) for array in arrays], dim)
    assert_same(values, np.concatenate(arrays, dim))
    assert_same(offsets, np.cumsum([0, *lengths]))
    for part, array in zip(tt.unpack(values, offsets, dim), arrays, strict=True):
        assert_same(part, array)
        assert part.untyped_storage() is values.untyped_storage()


def test_pack_lets_an_empty_vector_stand_for_nothing():
    assert tt.pack([tt.ones(2, 3), tt.tensor([]), tt.ones(2, 1)], 1).offsets.tolist() == [0, 3, 3, 4]


def test_unpack_takes_arrays_and_lists():
    array = np.arange(5)
    tt.unpack(array, [0, 2, 5])[1][0] = 9
    assert [part.tolist() for part in tt.unpack(array, np.array([0, 3, 5], "int32"))] == [[0, 1, 9], [3, 4]]


@pytest.mark.parametrize("assemble", [tt.pad_stack, tt.pack])
def test_each_output_is_allocated_once(assemble):
    items = [tt.ones(3), noise(5), noise(8, "int16")[::2]]
    before = allocations()
    assemble(items)
    assert allocations() - before == 2


@pytest.mark.parametrize(("call", "error", "message"), [
    (lambda x: tt.pad_stack([]), RuntimeError, "at least one"),
    (lambda x: tt.pad_stack(x), TypeError, "list or tuple"),
    (lambda x: tt.pad_stack([x, [1]]), TypeError, "item 1 must be a Tensor"),
    (lambda x: tt.pad_stack([x, x[None]]), RuntimeError, "tensor 1 has 2 dims"),
    (lambda x: tt.pad_stack([x], side="top"), ValueError, "side"),
    (lambda x: tt.pad_stack([x], value="a"), TypeError, "value"),
    (lambda x: tt.pad_stack([x.byte()], value=256), RuntimeError, "overflow"),
    (lambda x: tt.pad_stack([x], multiple_of=0), ValueError, "positive"),
    (lambda x: tt.pad_stack([x], multiple_of=(2, 2)), ValueError, "2 values"),
    (lambda x: tt.pad_stack([x, x], multiple_of=2**62), RuntimeError, "overflow"),
    (lambda x: tt.pack([]), ValueError, "at least one"),
    (lambda x: tt.pack([x[0]]), RuntimeError, "0-d"),
    (lambda x: tt.pack([x[None], x[None, 1:]]), RuntimeError, "tensor 1 has shape"),
    (lambda x: tt.pack([x], 1), IndexError, "dim 1"),
    (lambda x: tt.unpack(x, [0, 2]), ValueError, "from 0 to 3"),
    (lambda x: tt.unpack(x, [1, 3]), ValueError, "from 0 to 3"),
    (lambda x: tt.unpack(x, [0, 5, 3]), ValueError, "cannot fall"),
    (lambda x: tt.unpack(x, [0.0, 3.0]), TypeError, "integers"),
    (lambda x: tt.unpack(x, x.long()[:0]), ValueError, "from 0 to 3"),
])
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call(tt.ones(3))


def test_a_result_survives_pickling():
    padded = tt.pad_stack([tt.ones(1), tt.ones(2)])
    loaded = pickle.loads(pickle.dumps(padded))
    assert (type(loaded), loaded.mask.tolist()) == (type(padded), padded.mask.tolist())


def test_a_stored_result_loads_in_a_fresh_interpreter():
    code = f"import pickle; p = pickle.loads({STORED_PACK!r}); print(p.values.tolist(), p.offsets.tolist())"
    assert output_of(code) == "[1, 2, 3] [0, 1, 3]"
