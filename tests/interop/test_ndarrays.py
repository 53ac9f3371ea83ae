import sys
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import NUMPY_DTYPES, NUMPY_HAS_FULL_DLPACK, allocations, assert_same, misaligned, ndarrays, shapes

import tinytensor as tt


@given(st.data(), shapes(), st.sampled_from(NUMPY_DTYPES))
def test_every_way_out_shares_the_memory_that_came_in(data, shape, dtype):
    array, before = data.draw(ndarrays(shape, dtype)), allocations()
    tensors = [tt.from_numpy(array), tt.as_tensor(array), tt.asarray(array)]
    if array.flags.writeable or NUMPY_HAS_FULL_DLPACK:
        tensors.append(tt.from_dlpack(array))
    for tensor in tensors:
        for back in (tensor.numpy(), np.asarray(tensor), tensor.__array__(), np.asarray(memoryview(tensor))):
            np.testing.assert_array_equal(back, array, strict=True)
            assert back.flags.writeable == array.flags.writeable
            assert back.ctypes.data == array.ctypes.data or array.size == 0
    assert allocations() == before


def test_each_side_keeps_the_other_alive_and_no_longer():
    array = np.arange(3)
    reference, back = weakref.ref(array), tt.from_numpy(array).view(3, 1).numpy()
    del array
    assert reference() is not None and back.tolist() == [[0], [1], [2]]
    del back
    assert reference() is None


def test_read_only_cannot_be_undone():
    array = tt.frombuffer(b"abcd", dtype=tt.uint8).numpy()
    with pytest.raises(ValueError, match="WRITEABLE"):
        array.flags.writeable = True


@pytest.mark.parametrize(("array", "reason"), [
    (np.arange(3, dtype=np.dtype("i4").newbyteorder()), "byte order"),
    (misaligned(np.arange(3.0)), "misaligned"),
    (np.ones(3, "f4,i1")["f0"], "whole elements"),
])
def test_what_cannot_be_shared_can_be_fed(array, reason):
    with pytest.raises(ValueError, match=reason):
        tt.from_numpy(array)
    with pytest.raises(ValueError, match="copy=False"):
        tt.asarray(array, copy=False)
    for copy in (tt.feed, tt.as_tensor, tt.asarray):
        assert_same(copy(array), array)


@pytest.mark.parametrize("dtype", ["O", "U1", "S1", "M8[s]", "f4,f4", np.dtypes.StringDType()], ids=str)
def test_arrays_of_other_things_are_refused(dtype):
    for use in (tt.from_numpy, tt.feed, lambda a: tt.feed([a]), lambda a: tt.cat([a]), tt.zeros(2).copy_):
        with pytest.raises(TypeError, match="ndarray of dtype"):
            use(np.zeros(2, dtype))


def test_array_honours_dtype_and_copy():
    tensor = tt.ones(2)
    assert not np.shares_memory(tensor.__array__(copy=True), tensor.numpy())
    assert tensor.__array__(np.int8).dtype == np.int8
    with pytest.raises(ValueError, match="copy"):
        tensor.__array__(np.int8, copy=False)


def test_bfloat16_asks_for_ml_dtypes(monkeypatch):
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    with pytest.raises(TypeError, match="bfloat16: pip install ml_dtypes"):
        np.asarray(tt.ones(2).bfloat16())


MASK_READERS = {
    "feed": tt.feed, "tensor": tt.tensor, "as_tensor": tt.as_tensor, "asarray": tt.asarray, "from_numpy": tt.from_numpy,
    "from_dlpack": tt.from_dlpack, "frombuffer": lambda a: tt.frombuffer(a, dtype=tt.int64).view(2, 3),
    "Tensor": lambda a: tt.Tensor(a.astype("f4")).long(), "nested": lambda a: tt.feed([[a.data, a]])[0, 1],
    "after plain ones": lambda a: tt.stack([a.data, a.data, a])[2],
    "after whole ones": lambda a: tt.stack([np.ma.array(a.data), a])[1],
    "operand": lambda a: tt.tensor(0) + a, "ufunc": lambda a: np.add(tt.tensor(0), a),
    "index": lambda a: tt.arange(6)[a], "copy_": lambda a: tt.empty(2, 3).long().copy_(a),
    "collate": lambda a: tt.collate([{"x": a.data}, {"x": a}])["x"][1], "pad_stack": lambda a: tt.pad_stack([a])[0][0],
    "__array__": lambda a: tt.feed(type("Holder", (), {"__array__": lambda *_, **__: a})()),
}


@pytest.mark.parametrize("read", MASK_READERS.values(), ids=MASK_READERS)
def test_a_masked_array_is_refused_if_it_hides_anything(read):
    values = np.arange(6).reshape(2, 3)
    for mask in (np.ma.nomask, values < 0):
        assert_same(read(np.ma.array(values, mask=mask)), values)
    with pytest.raises(ValueError, match="masked array.*filled"):
        read(np.ma.array(values, mask=values == 5))


def test_only_the_mask_of_the_view_counts():
    whole = np.ma.masked_equal(np.arange(6), 1)
    assert tt.feed(whole[::2]).tolist() == [0, 2, 4]
    with pytest.raises(ValueError, match="masked array"):
        tt.tensor([whole[0], whole[1]])


@pytest.mark.parametrize("export", [np.asarray, memoryview, tt.Tensor.numpy, np.from_dlpack])
def test_a_tensor_that_holds_its_own_export_is_freed(export):
    tensor = tt.ones(2)
    tensor.array, reference = export(tensor), weakref.ref(tensor.untyped_storage())
    del tensor
    assert reference() is None


def test_a_tensor_that_is_set_to_its_own_export_is_freed():
    tensor = tt.ones(2)
    reference = weakref.ref(tensor.untyped_storage())
    tensor.set_(tt.from_numpy(np.asarray(tensor)))
    del tensor
    assert reference() is None
