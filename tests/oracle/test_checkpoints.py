"""Files to and from the real PyTorch."""

import io
import pickle
import warnings
import zipfile
from collections import Counter, OrderedDict
from unittest import mock

import pytest
import torch
from support import DTYPES, THOROUGH

import tinytensor as tt

both_ways = pytest.mark.parametrize("mmap", [False, True], ids=["read", "mapped"])
both_formats = pytest.mark.parametrize("zipped", [True, False], ids=["zip", "legacy"])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.pt"


def described(value, storages=None):
    """The same for both libraries' objects. A storage is told by the order in which it first comes up."""
    storages = {} if storages is None else storages
    if isinstance(value, torch.Tensor | tt.Tensor):
        number = storages.setdefault(value.untyped_storage().data_ptr(), len(storages))
        layout = tuple(value.shape), value.stride(), value.storage_offset()
        attributes = {name: item for name, item in vars(value).items() if name != "requires_grad"}
        state = type(value).__name__, value.requires_grad, described(attributes, storages)
        return described(value.dtype), layout, value.tolist(), number, state
    if isinstance(value, dict):
        items = [(key, described(item, storages)) for key, item in value.items()]
        return type(value), items, getattr(value, "_metadata", None)
    if type(value) in (list, tuple):
        return type(value)(described(item, storages) for item in value)
    return repr(value).replace("tinytensor.", "torch.")


def checkpoint(library):
    tensors = OrderedDict()
    for dtype in DTYPES:
        base = library.arange(24).to(getattr(library, dtype)).view(2, 3, 4)
        tensors[dtype] = [base, base.permute(2, 0, 1), base[1, :, ::2], base[1, 2, 3], base[:, :0]]
        tensors[dtype].append(base[0].expand(2, 3, 4))
    tensors._metadata = {"": {"version": 2}}
    return {
        "tensors": tensors, "empty": library.zeros(0, 3), "size": library.Size([1, 2]), "layout": library.strided,
        "dtypes": (library.half, library.uint16), "devices": [library.device("cpu"), library.device("cuda", 1)],
        "plain": [{1, 2}, Counter("aab"), b"\0\xff", bytearray(b"a"), 1j, 2**70, "é", None, True],
    }


@both_ways
@both_formats
@pytest.mark.parametrize("weights_only", [True, False])
@pytest.mark.parametrize("protocol", [1, 2, 4, 5])
def test_from_pytorch(path, protocol, weights_only, zipped, mmap):
    theirs = checkpoint(torch)
    with mock.patch("torch.serialization.location_tag", return_value="cuda:0"):
        torch.save(theirs, path, pickle_protocol=protocol, _use_new_zipfile_serialization=zipped)
    assert described(tt.load(path, mmap=mmap, weights_only=weights_only)) == described(theirs)


@both_ways
def test_to_pytorch(path, mmap):
    ours = checkpoint(tt) | {"no bytes": [b"", bytearray()]}
    tt.save(ours, path)
    theirs = torch.load(path, weights_only=True, mmap=mmap)
    assert described(theirs) == described(ours)
    assert all(views[0].data_ptr() % 64 == 0 for views in theirs["tensors"].values())


@both_ways
def test_views_that_pytorch_could_not_have_saved(path, mmap):
    base, odd = tt.arange(6.0).view(2, 3), tt.arange(5, dtype=tt.uint8)
    ours = [base, base.view(tt.int32), base.view(tt.uint16), base[:1][::-1], base[:, ::-1], odd[:4].view(tt.int16), odd]
    tt.save(ours, path)
    theirs = torch.load(path, weights_only=True, mmap=mmap)
    assert [each.tolist() for each in theirs] == [each.tolist() for each in ours]
    theirs[0].zero_()
    assert [bool(each.to(torch.int64).any()) for each in theirs[:5]] == [False, False, False, False, True]


@both_formats
def test_a_training_checkpoint(path, zipped):
    model = torch.nn.Sequential(torch.nn.Linear(300, 500), torch.nn.BatchNorm1d(500))
    optimizer = torch.optim.Adam(model.parameters())
    scheduler = torch.optim.lr_scheduler.MultiStepLR(optimizer, [3, 5])
    model(torch.rand(4, 300)).sum().backward()
    optimizer.step()
    tagged, parameter = torch.ones(2, requires_grad=True), torch.nn.Parameter(torch.ones(3))
    tagged.note = parameter.note = "an attribute"
    parameter.scale = torch.ones(3)[1:]
    theirs = [part.state_dict() for part in (model, optimizer, scheduler)]
    theirs += [list(model.parameters()), tagged, parameter, torch.nn.Buffer(torch.ones(1)), torch.get_rng_state()]
    torch.save(theirs, path, _use_new_zipfile_serialization=zipped)
    ours = tt.load(path)
    assert described(ours) == described(theirs)
    tt.save(ours, path)
    back = torch.load(path, weights_only=True)
    assert described(back) == described(theirs) and not model.load_state_dict(back[0]).missing_keys


@both_formats
def test_lazy_views_and_bare_storages(path, zipped):
    z = torch.tensor([1 + 2j, 3 - 4j])
    views = [z, z.conj(), z.conj()[1:], z.clone().conj().imag]
    with warnings.catch_warnings(action="ignore"):  # typed storages are deprecated
        storages = [torch.tensor([1, 0], dtype=torch.uint8).storage(), torch.UntypedStorage([7, 8])]
        torch.save((views, storages), path, _use_new_zipfile_serialization=zipped)
    ours, storages = tt.load(path)
    assert [each.tolist() for each in ours] == [each.tolist() for each in views]
    assert [each.tolist() for each in storages] == [[1, 0], [7, 8]]
    with warnings.catch_warnings(action="ignore"):
        torch.save(torch.ones(1).storage(), path, _use_new_zipfile_serialization=zipped)
        tt.save(typed := tt.load(path), path, _use_new_zipfile_serialization=zipped)
        assert (typed.dtype, typed.tolist(), torch.load(path).dtype) == (tt.float32, [1], torch.float32)


@pytest.mark.parametrize("protocol", [2, 4])
def test_the_legacy_format_to_pytorch(path, protocol):
    ours = checkpoint(tt)
    tt.save(ours, path, pickle_protocol=protocol, _use_new_zipfile_serialization=False)
    assert not zipfile.is_zipfile(path) and described(tt.load(path)) == described(ours)
    assert described(torch.load(path, weights_only=protocol == 2)) == described(ours)


def test_nesting_as_deep_as_pytorch_writes(path):
    nested = None
    for _ in range(400):
        nested = {"inner": nested}
    torch.save(nested, path)
    tt.save(tt.load(path), path)
    assert torch.load(path) == nested


def test_a_big_endian_archive_loads_as_in_pytorch(path):
    stream = io.BytesIO()
    dtypes = torch.int16, torch.half, torch.double, torch.cfloat
    torch.save([torch.arange(1, 9).to(dtype) for dtype in dtypes], stream)
    with zipfile.ZipFile(stream) as old, zipfile.ZipFile(path, "w") as new:
        for member in old.namelist():
            new.writestr(member, b"big" if member.endswith("byteorder") else old.read(member))
    assert described(tt.load(path)) == described(torch.load(path))


def test_every_dtype_of_pytorchs_loads_or_is_refused_by_name(path):
    for dtype in {value for value in vars(torch).values() if isinstance(value, torch.dtype)}:
        torch.save(dtype, path)
        name = str(dtype).removeprefix("torch.")
        if hasattr(tt, name):
            assert tt.load(path) is getattr(tt, name)
        elif name in ("qint8", "quint8", "qint32"):
            assert repr(tt.load(path)) == repr(dtype)
        else:
            with pytest.raises(RuntimeError, match=f"{name}, a dtype that tinytensor lacks"):
                tt.load(path)


@pytest.mark.filterwarnings("ignore:(?!Exception ignored)")
@pytest.mark.parametrize("weights_only", [True, False])
def test_what_is_out_of_scope_is_named(path, weights_only):
    for cause, value in {
        "quantized": torch.quantize_per_tensor(torch.ones(2), 0.1, 0, torch.quint4x2),
        "CrossMapLRN2d": torch.nn.CrossMapLRN2d(1),
    }.items():
        torch.save({"w": value}, path)
        with pytest.raises(RuntimeError, match=cause):
            tt.load(path, weights_only=weights_only)


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
def test_torchscript_is_handed_on_only_from_a_trusted_file(path):
    layer = torch.nn.Linear(1, 1)
    torch.jit.trace(layer, torch.ones(1)).save(path)
    with pytest.raises(RuntimeError, match="TorchScript"):
        tt.load(path)
    assert tt.load(path, weights_only=False)(tt.ones(1)).item() == pytest.approx(layer(torch.ones(1)).item())


def test_pytorchs_version_in_a_trusted_file(path):
    torch.save({"version": torch.__version__}, path)
    version = tt.load(path, weights_only=False)["version"]
    assert str(version) == str(torch.__version__)
    tt.save(version, path)
    for each in version, pickle.loads(pickle.dumps(version)), torch.load(path, weights_only=False):
        assert "2.9" < each < (2, 100)


@both_ways
def test_zip64_fields(path, monkeypatch, mmap):
    monkeypatch.setattr("tinytensor._serialization.archives.ZIP64_FROM", 100)
    ours = checkpoint(tt)
    tt.save(ours, path)
    assert described(torch.load(path, mmap=mmap)) == described(tt.load(path, mmap=mmap)) == described(ours)


@pytest.mark.skipif(not THOROUGH, reason="needs 9 GB of memory, and 5 GB of disk")
def test_a_file_of_over_4_gib(path):
    large = tt.zeros(2**30 + 5)
    large[-1] = 7
    tt.save([large, tt.arange(3)], path)
    del large
    for library, mmap in (tt, False), (tt, True), (torch, False), (torch, True):
        large, after = library.load(path, mmap=mmap)
        assert (len(large), large[-1].item(), after.tolist()) == (2**30 + 5, 7, [0, 1, 2])
        del large
    path.unlink()


@both_formats
@pytest.mark.parametrize(("writer", "reader"), [(torch, tt), (tt, torch), (tt, tt)])
def test_meta_tensors(path, zipped, writer, reader):
    noted = writer.empty(3, dtype=writer.uint16, device="meta")
    noted.note = 5
    vast = writer.empty(1 << 20, 1 << 21, dtype=writer.half, device="meta")
    saved = [vast.T, vast[1:, ::2], writer.nn.Parameter(vast), noted]
    writer.save(saved, path, _use_new_zipfile_serialization=zipped)
    loaded = reader.load(path, map_location="cpu")
    for before, after in zip(saved, loaded, strict=True):
        assert after.is_meta and type(after).__name__ == type(before).__name__
        assert (after.shape, after.stride(), after.itemsize) == (before.shape, before.stride(), before.itemsize)
    assert loaded[2].requires_grad and loaded[3].note == 5
