"""Meta tensors. tests/oracle/test_dispatch.py compares their shapes and strides with PyTorch's."""

import copy
import io
import pickle
from pathlib import Path

import numpy as np
import pytest

import tinytensor as tt


def meta(*shape, **keywords):
    return tt.empty(*shape, device="meta", **keywords)


def header(tensor):
    return type(tensor), tensor.device.type, tensor.dtype, tuple(tensor.shape), tensor.stride()


@pytest.mark.parametrize("read", [
    "x.tolist()", "x[0, 0].item()", "x.numpy()", "np.asarray(x)", "np.from_dlpack(x)", "memoryview(x)", "bytes(x)",
    "bool(x[0, 0])", "x.cpu()", "x.to('cpu')", "x.to(cpu)", "cpu.copy_(x)", "cpu.add_(x[0, 0])", "x.nonzero()",
    "x[x > 0]", "x.unique()", "tt.where(x > 0)", "tt.equal(x, x)", "tt.tensor(x, device='cpu')",
    "tt.tensor([[x[0, 0]]])", "tt.TensorDeque().extend(x)", "tt.zeros(i[0])", "tt.arange(i[0])", "cpu.view(i[0])",
    "x.repeat_interleave(i, 0)", "tt.nn.functional.one_hot(i)", "tt.exp(x[0, 0], out=cpu[0, 0])",
    "cpu.__setitem__(i, 0)", "cpu.__setitem__(0, x[0])", "x.untyped_storage()[0]", "x.untyped_storage().tolist()",
    "x.untyped_storage()[1:]", "cpu.untyped_storage().copy_(x.untyped_storage())", "memoryview(x.untyped_storage())",
    "1 in x", "x.unique_consecutive()", "x.unique(dim=0)", "i.bincount()", "x.masked_select(x > 0)", "x.histogram(3)",
    "tt.linalg.lstsq(x, x)", "tt.combinations(i)", "tt.tensordot(x, x, i[0])", "cpu[i]", "tt.diag(x[0], out=cpu)",
    "tt.allclose(x, x)", "tt.nn.functional.batch_norm(x, cpu[0], cpu[1], training=True)",
])
def test_nothing_reads_one(read):
    cpu = tt.ones(2, 2)
    with pytest.raises(NotImplementedError, match="a meta tensor has no values"):
        eval(read, {"tt": tt, "np": np, "x": meta(2, 2), "i": meta(2, dtype=tt.int64), "cpu": cpu})
    assert cpu.tolist() == [[1, 1], [1, 1]]


def test_samples_are_collated():
    assert header(tt.collate([{"a": meta(2)}] * 3)["a"]) == header(meta(3, 2))


@pytest.mark.parametrize("change", [
    lambda a, b: setattr(a, "data", b), lambda a, b: a.set_(b), lambda a, b: a.set_(b.untyped_storage()),
    lambda a, b: a.untyped_storage().__init__(8, device=b.device),
])
def test_no_tensor_changes_its_device(change):
    for a, b in (tt.ones(2), meta(3)), (meta(2), tt.ones(3)):
        before = header(a)
        with pytest.raises(RuntimeError, match="cannot move"):
            change(a, b)
        assert header(a) == before


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_copies(duplicate):
    for x in meta(1 << 20, 1 << 20, dtype=tt.half).T, tt.nn.Parameter(meta(2, 3)), meta(0, 2), meta(4, 4)[::2]:
        assert header(duplicate(x)) == header(x)


def test_a_stored_pickle():
    stored = (
        b"\x80\x02ctinytensor\n_rebuild_meta_tensor\n(X\x07\x00\x00\x00float16K\x03K\x02\x86K\x01K\x03\x86K\x00K\x0ctR."
    )
    assert header(pickle.loads(stored)) == (tt.Tensor, "meta", tt.half, (3, 2), (1, 3))


def test_an_error_tells_the_real_sizes():
    with pytest.raises(RuntimeError, match="^matmul: .*2 for 100, 3 for 200, 4 for 300"):
        meta(100, 200).matmul(meta(300, 100))


def test_a_draw_leaves_the_stream_alone():
    before = tt.get_rng_state()
    x = tt.randn(9, 9, device="meta").uniform_().exponential_()
    tt.nn.functional.dropout(x), x.multinomial(2), tt.nn.functional.gumbel_softmax(x), tt.poisson(x), x.bernoulli()
    assert tt.equal(tt.get_rng_state(), before)


def test_default_devices_nest():
    tt.set_default_device("meta")
    try:
        with tt.device("cpu"):
            assert tt.ones(1).is_cpu and tt.get_default_device().type == "cpu"
            with tt.device("meta"):
                assert tt.as_tensor([1]).is_meta and tt.ones(1, device="cpu").is_cpu
        real = tt.ones(2, device="cpu")
        assert tt.tensor([1]).is_meta and tt.zeros_like(real).is_cpu and real.diff().is_cpu
    finally:
        tt.set_default_device(None)
    assert tt.ones(1).is_cpu


def test_a_model_runs_for_its_shapes():
    with tt.device("meta"):
        layer = tt.nn.TransformerEncoderLayer(1 << 14, 128, 1 << 16, batch_first=True)
        assert layer(tt.empty(64, 4096, 1 << 14)).shape == (64, 4096, 1 << 14)


def test_printing():
    assert repr(meta(2, 3, dtype=tt.int64)) == "tensor(..., device='meta', size=(2, 3), dtype=tinytensor.int64)"
    assert f"{meta(())}" == "tensor(..., device='meta', size=())"
    assert meta(2)._repr_html_() is None


def test_arrays_and_masks_on_the_cpu():
    x = meta(300, 200)
    assert x[tt.arange(300) % 3 == 0, :7].shape == (100, 7) and x[:, np.arange(50)].shape == (300, 50)
    assert x.copy_(np.ones(200)) is x and x.repeat_interleave(tt.arange(300), 0).shape == (44850, 200)
    with pytest.raises(RuntimeError, match="one device"):
        x + np.ones(200)


def test_many_dims_are_refused_before_they_take_memory():
    with pytest.raises(NotImplementedError, match="too many dims"):
        meta([2] * 40).exp()
    assert tt.cat([meta(length, 4096, 8192) for length in range(500)]).shape == (124750, 4096, 8192)


class Counting(io.BytesIO):
    count = 0

    def read(self, size=-1):
        self.count += len(data := super().read(size))
        return data

    def readinto(self, target):
        self.count += (count := super().readinto(target))
        return count


@pytest.mark.parametrize("where", ["meta", tt.device("meta"), {"cpu": "meta"}])
@pytest.mark.parametrize("name", ["x.pt", "legacy.pt", "x.npz", "x.safetensors"])
def test_loading_onto_meta_reads_no_data(tmp_path, name, where):
    saved = {"a": tt.ones(1000, 1000, dtype=tt.half), "b": tt.arange(3)}
    tt.save(saved, tmp_path / name, _use_new_zipfile_serialization=name != "legacy.pt")
    data = (tmp_path / name).read_bytes()
    for loaded in tt.load(file := Counting(data), where), tt.load(tmp_path / name, where, mmap=True):
        assert [header(each) for each in loaded.values()] == [header(each.to("meta")) for each in saved.values()]
    assert 0 < file.count < len(data) / 10
    with pytest.raises(RuntimeError, match="truncated"):
        tt.load(io.BytesIO(data[:-10]), where)


def test_a_stored_checkpoint():
    loaded = tt.load(Path(__file__).parents[1] / "serialization/stored/meta.pt")
    assert header(loaded["weight"]) == (tt.Tensor, "meta", tt.half, (3, 2), (1, 3))


def test_a_keyword_that_was_made_at_run_time_names_the_device():
    assert tt.ones(2, **{"".join(["dev", "ice"]): "meta"}).is_meta
