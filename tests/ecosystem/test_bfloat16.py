import numpy as np
import pytest
from support import misaligned

import tinytensor as tt

ml_dtypes = pytest.importorskip("ml_dtypes")


@pytest.mark.parametrize("convert", [tt.Tensor.numpy, np.asarray])
def test_numpy_shares_a_tensor(convert):
    tensor = tt.arange(6).bfloat16().view(2, 3).t()
    array = convert(tensor)
    assert array.dtype == ml_dtypes.bfloat16 and array.tolist() == tensor.tolist()
    array[2, 1] = 1.5
    assert tensor[2, 1].item() == 1.5 and not tensor.untyped_storage().resizable()
    assert convert(tensor[0, 1]).shape == () and convert(tensor[:0]).shape == (0, 2)
    assert not convert(tt.frombuffer(bytes(4), dtype=tt.bfloat16)).flags.writeable


def test_such_arrays_come_back():
    array = np.array([[1.5, -2], [3, 2.0**100]], ml_dtypes.bfloat16).T
    assert tt.from_numpy(array).data_ptr() == array.ctypes.data
    for tensor in (
        tt.from_numpy(array), tt.feed(array), tt.feed(misaligned(array)), tt.feed(list(array)),
        tt.cat([array[:1], tt.feed(array[1:])]), tt.feed([list(row) for row in array]),
    ):
        assert (tensor.dtype, tensor.tolist()) == (tt.bfloat16, array.tolist())
    assert tt.feed(array, tt.float64).tolist() == array.tolist()


def test_a_ufunc_keeps_the_dtype():
    result = np.sqrt(tt.tensor([4, 9], dtype=tt.bfloat16))
    assert (result.dtype, result.tolist()) == (tt.bfloat16, [2, 3])


def test_the_other_dtypes_are_refused():
    with pytest.raises(TypeError, match="float8_e3m4"):
        tt.feed(np.zeros(2, ml_dtypes.float8_e3m4))


@pytest.mark.parametrize("name", ["e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0fnu"])
def test_the_8_bit_floats_are_shared_too(name):
    array = np.arange(256, dtype=np.uint8).view(getattr(ml_dtypes, f"float8_{name}"))
    tensor = tt.from_numpy(array)
    np.testing.assert_array_equal(tensor.float().numpy(), array.astype(np.float32))
    assert tensor.numpy().dtype == array.dtype and np.shares_memory(tensor.numpy(), array)
    with pytest.raises(NotImplementedError, match="storage only"):
        tt.sum(array)
