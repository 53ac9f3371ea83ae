import copy
import pickle

import numpy as np
import pytest
from support import DTYPES, allocations, raw_bytes

import tinytensor as tt

PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)
# Users have pickles like this on disk, so it must load for good. Never regenerate it.
STORED = (
    b"\x80\x03]q\x00(ctinytensor\n_rebuild_tensor\nq\x01(C\x0c\x00\x00\x01\x00\x02\x00\x03\x00\x04\x00\x05\x00q\x02"
    b"X\x05\x00\x00\x00int16q\x03K\x03K\x02\x86q\x04K\x01K\x03\x86q\x05tq\x06Rq\x07ctinytensor\nbfloat16\nq\x08c"
    b"tinytensor\nSize\nq\t]q\n(K\x02K\x03e\x85q\x0bRq\x0cctinytensor\ndevice\nq\rX\x03\x00\x00\x00cpuq\x0e\x85q"
    b"\x0fRq\x10e."
)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_a_round_trip_gives_an_independent_writable_tensor(protocol, dtype):
    base = tt.arange(24).to(getattr(tt, dtype)).view(2, 3, 4)
    frozen = tt.frombuffer(raw_bytes(base), dtype=base.dtype)
    for tensor in (
        base, base.permute(2, 0, 1), base.select(0, 1), base.select(2, 1), base.narrow(1, 3, 0), frozen,
        base.as_strided((), (), 5), base.expand(2, 2, 3, 4), base.as_strided((3,), (-2,), 9),
    ):
        loaded = pickle.loads(pickle.dumps(tensor, protocol))
        assert (loaded.dtype, loaded.shape, raw_bytes(loaded)) == (tensor.dtype, tensor.shape, raw_bytes(tensor))
        assert loaded.untyped_storage().nbytes() == tensor.nbytes
        assert loaded.stride() == tensor.clone().stride()
        loaded.zero_().resize_(1000).zero_()
    assert raw_bytes(base) == raw_bytes(frozen) != bytes(base.nbytes)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_other_public_objects(protocol):
    def round_trip(value):
        return pickle.loads(pickle.dumps(value, protocol))

    for value in (*(getattr(tt, name) for name in DTYPES), tt.strided, tt.preserve_format, tt.Tensor, tt.zeros, tt.cat):
        assert round_trip(value) is value and copy.deepcopy(value) is value
    for value in (tt.Size([2, 3]), tt.device("cpu:0"), tt.finfo(tt.half)):
        assert (type(round_trip(value)), round_trip(value)) == (type(value), value)
    assert round_trip(tt.UntypedStorage([1, 2])).tolist() == [1, 2]


def test_the_stored_pickle():
    tensor, *others = loaded = pickle.loads(STORED)
    assert (tensor.dtype, tensor.tolist(), tensor.stride()) == (tt.int16, [[0, 3], [1, 4], [2, 5]], (1, 3))
    assert others == [tt.bfloat16, (2, 3), tt.device("cpu")] and type(others[1]) is tt.Size
    assert b"tinytensor._" not in pickle.dumps(loaded, 0)


def test_out_of_band_data_is_not_copied():
    tensor, buffers = tt.arange(6).view(2, 3).t(), []
    before = allocations()
    loaded = pickle.loads(pickle.dumps(tensor, 5, buffer_callback=buffers.append), buffers=buffers)
    assert (loaded.data_ptr(), loaded.tolist(), allocations()) == (tensor.data_ptr(), tensor.tolist(), before)


def test_read_only_out_of_band_data_is_not_copied_and_stays_read_only():
    writable = tt.arange(4)
    for tensor in (writable, tt.frombuffer(raw_bytes(writable), dtype=tt.int64)):
        buffers = []
        pickled = pickle.dumps(tensor, 5, buffer_callback=buffers.append)
        loaded = pickle.loads(pickled, buffers=[buffer.raw().toreadonly() for buffer in buffers])
        assert (loaded.data_ptr(), loaded.tolist()) == (tensor.data_ptr(), [0, 1, 2, 3])
        with pytest.raises(RuntimeError, match="read-only"):
            loaded.zero_()


def test_misaligned_out_of_band_data_is_copied():
    pickled = pickle.dumps(tt.arange(4), 5, buffer_callback=[].append)
    shifted = memoryview(bytearray(b"\0" + raw_bytes(tt.arange(4))))[1:]
    loaded = pickle.loads(pickled, buffers=[shifted])
    assert loaded.tolist() == [0, 1, 2, 3] and loaded.data_ptr() % 8 == 0


def test_the_size_in_memory_counts_elements_that_are_not_borrowed():
    tensor, header = tt.zeros(10, 100), tt.Tensor.__sizeof__(tt.zeros(0))
    tensors = tensor, tensor[0], tensor.expand(99, 10, 100), tt.from_numpy(np.zeros(99))
    assert [tt.Tensor.__sizeof__(each) - header for each in tensors] == [4000, 400, 4000, 0]


@pytest.mark.parametrize(("parts", "error"), [
    ((bytes(8), "float128", (1,), (1,)), ValueError), ((bytes(8), "int32", (3,), (1,)), ValueError),
    ((bytes(8), "int32", (2,), (2,)), ValueError), ((bytes(8), "int32", (2,), (-1,)), RuntimeError),
    ((bytes(8), "int32", (2,), ()), RuntimeError), ((bytes(8), "int32", (-2,), (1,)), RuntimeError),
    (("text", "int32", (1,), (1,)), TypeError),
])
def test_a_damaged_pickle_is_refused(parts, error):
    with pytest.raises(error):
        tt._rebuild_tensor(*parts)


def test_copy_shares_and_deepcopy_keeps_views_together():
    base = tt.from_numpy(np.arange(4))
    assert copy.copy(base).untyped_storage() is base.untyped_storage()
    whole, part = copy.deepcopy([base, base.narrow(0, 2, 2)])
    part.zero_()
    assert (whole.tolist(), base.tolist()) == ([0, 1, 0, 0], [0, 1, 2, 3])
