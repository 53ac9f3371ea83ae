import numpy as np
import pytest

import tinytensor as tt

EXPORTS = {
    "numpy": tt.Tensor.numpy, "memoryview": memoryview, "capsule": tt.Tensor.__dlpack__, "dlpack": np.from_dlpack,
    "storage": lambda tensor: memoryview(tensor.untyped_storage()),
}


def header(tensor):
    return tensor.shape, tensor.stride(), tensor.storage_offset(), tensor.data_ptr(), tensor.untyped_storage().nbytes()


def test_views_follow_growth():
    tensor = tt.arange(4)
    view = tensor.narrow(0, 2, 2)
    for size in (5, 6, 1000, 1 << 19):
        tensor.resize_(size)
        assert view.tolist() == [2, 3] and view.data_ptr() == tensor.data_ptr() + 16
        assert tensor.untyped_storage().nbytes() == 8 * size


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_pins_the_storage_while_it_lives(export):
    tensor = tt.arange(4)
    held, before = EXPORTS[export](tensor), header(tensor)
    for grow in (
        lambda: tensor.resize_(5), lambda: tensor.untyped_storage().resize_(999),
        lambda: tensor.set_(tensor.untyped_storage(), 3, (4,)),
    ):
        with pytest.raises(RuntimeError, match="exported"):
            grow()
        assert header(tensor) == before
    del held
    assert tensor.resize_(999).narrow(0, 0, 4).tolist() == [0, 1, 2, 3]


def test_a_storage_shrinks_only_once_no_tensor_uses_it():
    tensor = tt.ones(4, dtype=tt.uint8)
    storage, view = tensor.untyped_storage(), tensor.view(2, 2)
    del tensor
    with pytest.raises(RuntimeError, match="cannot shrink"):
        storage.resize_(2)
    view.set_()
    assert storage.resize_(2).tolist() == [1, 1]


@pytest.mark.parametrize(("change", "message"), [
    (lambda t: t.resize_(-1), "negative"),
    (lambda t: t.resize_(7), "borrowed"),
    (lambda t: t.resize_(2**40, 2**40), "overflows"),
    (lambda t: t.resize_([1] * 65), "64 dims"),
    (lambda t: t.set_(tt.zeros(2)), "expected float64"),
    (lambda t: t.set_(t.untyped_storage(), 5, (2,)), "borrowed"),
    (lambda t: t.set_(t.untyped_storage(), -1, (2,)), "negative"),
    (lambda t: t.set_(t.untyped_storage(), 0, (2,), (-1,)), "before the start"),
    (lambda t: t.set_(t.untyped_storage(), 2**62, (2,), (2**62,)), "overflow"),
    (lambda t: t.set_(tt.from_numpy(np.zeros(17, "u1")[1:]).untyped_storage()), "not aligned"),
])
def test_a_failed_change_changes_nothing(change, message):
    tensor = tt.from_numpy(np.zeros((2, 3))).t()
    before = header(tensor)
    with pytest.raises(RuntimeError, match=message):
        change(tensor)
    assert header(tensor) == before


@pytest.mark.parametrize("write", [
    lambda t: t.fill_(1), lambda t: t.fill_(tt.tensor(1)), lambda t: t.zero_(), lambda t: t.copy_(1),
    lambda t: t.copy_(tt.ones(2)), lambda t: t.view(tt.int16).detach().zero_(), lambda t: tt.feed([1, 2], out=t),
    lambda t: tt.feed(np.ones(1, "u1"), out=t), lambda t: tt.cat([t.clone()], out=t), lambda t: tt.zeros(2, out=t),
    lambda t: tt.arange(2, out=t), lambda t: tt.eye(1, out=t), lambda t: t.untyped_storage().fill_(0),
    lambda t: t.untyped_storage().__setitem__(0, 1), lambda t: t.untyped_storage().__init__(b"xy"),
    lambda t: t.untyped_storage().copy_(tt.UntypedStorage(2)), lambda t: t.new().set_(t).zero_(),
])
def test_read_only_data_is_never_written(write):
    data = bytes([7, 8])
    tensor = tt.frombuffer(data, dtype=tt.uint8)
    with pytest.raises(RuntimeError, match="read-only"):
        write(tensor)
    assert list(data) == tensor.tolist() == [7, 8]


def test_a_slice_shares_and_pins_the_bytes():
    whole = tt.UntypedStorage([1, 2, 3, 4])
    part = whole[1:-1].fill_(0)
    assert (whole.tolist(), whole.resizable(), len(part), len(whole[3:1])) == ([1, 0, 0, 4], False, 2, 0)


def test_any_part_of_a_mapped_file_can_be_viewed_and_never_written_back(tmp_path):
    (path := tmp_path / "odd").write_bytes(content := b"x" + bytes(tt.arange(4.0)))
    floats = tt.asarray(tt.UntypedStorage.from_file(path, nbytes=17)[1:], dtype=tt.uint8).view(tt.float32)
    assert floats.add_(1).tolist() == [1, 2, 3, 4] and path.read_bytes() == content
    with pytest.raises(RuntimeError, match="has 17 bytes"):
        tt.UntypedStorage.from_file(path, nbytes=18)
