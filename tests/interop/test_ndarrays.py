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
