"""PyTorch's formats, without PyTorch. `oracle/test_checkpoints.py` exchanges files with the real one."""

import gc
import io
import os
import pickle
import struct
import sys
import tarfile
import tracemalloc
import weakref
import zipfile
from collections import Counter, OrderedDict

import numpy as np
import pytest
from file_checks import STORED, AnyDestination, is_mapped, properties, refused
from pytorch_files import Raw, call, legacy, name, opcodes, storage, tensor, zipped
from support import DTYPES, allocations, output_of

import tinytensor as tt

both_ways = pytest.mark.parametrize("mmap", [False, True], ids=["read", "mapped"])
both_formats = pytest.mark.parametrize("make", [zipped, legacy])
both_unpicklers = pytest.mark.parametrize("weights_only", [True, False], ids=["restricted", "trusting"])


class TestPt(AnyDestination):
    suffix = ".pt"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.pt"


@pytest.fixture
def load(path):
    def load(data, **options):
        path.unlink(missing_ok=True)
        path.write_bytes(data)
        return tt.load(path, **options)
    return load


@both_ways
@both_unpicklers
@pytest.mark.parametrize("file", ["checkpoint.pt", "pytorch.pt", "pytorch-legacy.pt"])
def test_the_stored_checkpoints(file, weights_only, mmap):
    loaded = tt.load(STORED / file, mmap=mmap, weights_only=weights_only)
    model = loaded.pop("model")
    assert type(model) is OrderedDict and model._metadata == {"": {"version": 1}}
    assert properties(model["half"]) == (tt.bfloat16, (2,), [1.5, -2])
    model["weight"][0, 1] = 9
    assert properties(model["tied"]) == (tt.float32, (2, 2), [[9, 4], [2, 5]])
    assert properties(loaded.pop("count")) == (tt.int64, (), 7)
    if "legacy" not in file:
        assert properties(loaded.pop("wide")) == (tt.uint16, (1,), [65535])
    assert type(loaded["shape"]) is tt.Size and loaded.pop("plain") == [b"\xff", {1}, 2j, None]
    assert loaded == {"shape": (2, 3), "dtype": tt.int8, "device": tt.device("cuda:1")}


@both_ways
@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_and_layout_round_trips(path, dtype, mmap):
    base = tt.arange(24).to(getattr(tt, dtype)).view(2, 3, 4)
    views = [base, base.permute(2, 1, 0), base[:, 1, ::2], base[1, 2, 3], base[:, :0], base.expand(2, 2, 3, 4)]
    tt.save((views, base[::-1], base.view(tt.uint8)), path)
    loaded, reversed_, raw = tt.load(path, mmap=mmap)
    assert [(properties(view), view.stride()) for view in loaded] == [(properties(view), view.stride())
                                                                      for view in views]
    assert all(view.untyped_storage() is raw.untyped_storage() for view in loaded)
    assert properties(reversed_) == properties(base[::-1])


@both_unpicklers
@pytest.mark.parametrize("protocol", [1, 2, 3, 4, 5])
def test_plain_values_round_trip_in_every_protocol(path, protocol, weights_only):
    values = [
        None, True, False, 0, 255, 65535, -1, 2**40, -(2**3000), 1.5, 2j, "", "é\udc80" * 300, b"", b"\0\xff" * 300,
        bytearray(), bytearray(b"\xff"), (), (1,), (1, 2, 3, 4), set(), {1, (2, (3,))}, frozenset([1]), {}, {(1, 2): 3},
        Counter("aab"), OrderedDict(b=1, a=2), list(map(str, range(3000))), tt.Size([2]), tt.bfloat16, tt.strided,
        tt.device("cpu"), tt.Tensor,
    ]
    loop = ([],)
    loop[0].append(loop)
    tt.save((values, loop, tt.UntypedStorage([1, 2])), path, pickle, protocol)
    loaded, loop, bare = tt.load(path, weights_only=weights_only)
    assert [(type(value), value) for value in loaded] == [(type(value), value) for value in values]
    assert loop[0][0] is loop and bare.tolist() == [1, 2]


@pytest.mark.parametrize("file", ["a.pt", "a.PTH", "a.bin", "a.ckpt", "a.npy.old", "npy"])
def test_any_other_name_gets_pytorchs_format(tmp_path, file):
    tt.save([tt.ones(1)], tmp_path / file)
    with zipfile.ZipFile(tmp_path / file) as archive:
        assert archive.testzip() is None and b"tinytensor" not in archive.read("archive/data.pkl")


def test_what_cannot_be_pickled_leaves_the_old_file(path):
    tt.save(1, path)
    with pytest.raises(TypeError, match=r"model\.pt.*cannot pickle"):
        tt.save([tt.ones(1), (x for x in "")], path)
    with pytest.raises(ValueError, match="protocol 0"):
        tt.save(2, path, pickle_protocol=0)
    assert tt.load(path) == 1 and os.listdir(path.parent) == [path.name]


def test_another_pickle_module_does_the_pickling(path):
    cloudpickle = pytest.importorskip("cloudpickle")
    bias = tt.ones(2)
    tt.save(lambda x: x + bias, path, pickle_module=cloudpickle)
    assert tt.load(path, pickle_module=pickle, weights_only=False)(1).tolist() == [2, 2]


def test_a_mapped_checkpoint_is_copy_on_write(path):
    tt.save([tt.zeros(5000), tt.zeros(5000)], path)
    before = allocations()
    written, untouched = tt.load(path, mmap=True)
    assert allocations() == before and written.data_ptr() % 64 == 0
    written.fill_(7)
    assert not tt.load(path)[0].any()
    assert is_mapped(untouched, path) and written.sum() == 35000


@both_unpicklers
@both_formats
def test_a_load_keeps_nothing_alive(load, make, weights_only):
    gc.disable()
    try:
        reference = weakref.ref(load(make(tensor()), weights_only=weights_only).untyped_storage())
        assert reference() is None
    finally:
        gc.enable()


@both_ways
@pytest.mark.parametrize("folder", ["archive", "my model.v2", "重み"])
@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_an_archive_that_was_packed_again(load, compression, folder, mmap):
    loaded = load(zipped(tensor(), compression=compression, folder=folder), mmap=mmap)
    assert loaded.add_(1).tolist() == [2.5, -1]


@both_ways
@pytest.mark.parametrize(("dtype", "cls"), [
    ("int16", "Short"), ("float64", "Double"), ("complex64", "ComplexFloat"), ("uint8", "Byte"), ("uint32", None),
])
def test_a_big_endian_machine(load, dtype, cls, mmap):
    array = (np.arange(600_000) * (1 + 2j if "complex" in dtype else 1)).astype(dtype)
    swapped = array.byteswap().tobytes()
    count = array.size if cls else array.nbytes
    on = storage(count=count, cls=f"torch.{cls}Storage" if cls else "torch.storage.UntypedStorage")
    value = [tensor(on, shape=array.shape, dtype=None if cls else dtype)] * 2
    for data in (
        zipped(value, {"0": (count, swapped)}, big_endian=True),
        legacy(value, {"0": (count, array.tobytes() if cls else swapped)}, big_endian=True),
    ):
        assert all(np.array_equal(each.numpy(), array) for each in load(data, mmap=mmap))


@both_formats
def test_conjugated_and_negated_views(load, make):
    on = storage(count=1, cls="torch.ComplexFloatStorage")
    flags = None, {"conj": True}, {"neg": True}, {"conj": True, "neg": True}
    views = [tensor(on, 0, (2**40,), (0,), metadata=each) for each in flags]
    loaded = load(make(views, {"0": (1, struct.pack("<2f", 1, 2))}))
    assert [each[-1].item() for each in loaded] == [1 + 2j, 1 - 2j, -1 - 2j, -1 + 2j]


@both_unpicklers
def test_what_early_versions_wrote(load, weights_only):
    part = storage(cls="torch.cuda.FloatStorage", location="cuda:0", view=("1", 1, 1))
    weight = call("torch.nn.parameter.Parameter", call("torch._utils._rebuild_tensor", part, 0, (1,), (1,)))
    data = legacy(call("collections.OrderedDict", [[Raw(b"U\2\xe9a"), weight], ["whole", tensor()]]))
    loaded = load(data, encoding="latin1", weights_only=weights_only)
    assert loaded["éa"].add_(1).tolist() == [-1] and loaded["whole"].tolist() == [1.5, -1]
    assert list(load(data, encoding="bytes", weights_only=weights_only)) == [b"\xe9a", "whole"]


@both_formats
def test_map_location(load, make):
    data, seen = make(tensor(storage(location="cuda:1"))), []
    for where in (
        None, "cpu", tt.device("cpu"), {"cuda:1": "cpu"}, {"cuda:0": "cuda:2"}, lambda storage, _: storage.clone(),
        lambda storage, location: seen.append((len(storage), location)),
    ):
        assert load(data, map_location=where).tolist() == [1.5, -2]
    assert seen == [(8, "cuda:1")]
    for where in "cuda", tt.device("mps"), {"cuda:1": "cuda:0"}:
        with pytest.raises(RuntimeError, match="CPU only"):
            load(data, map_location=where)
    for weights_only in True, False:
        with pytest.raises(ZeroDivisionError):
            load(data, map_location=lambda *_: 1 / 0, weights_only=weights_only)
    with pytest.raises(TypeError, match="must return a storage"):
        load(data, map_location=lambda *_: "cpu")
    with pytest.raises(RuntimeError, match="given 8 bytes, and returned 1"):
        load(data, map_location=lambda *_: tt.UntypedStorage(1))


@both_formats
def test_only_a_trusted_file_runs_code(load, make, tmp_path):
    marker = tmp_path / "marker"
    data = make([tensor(), call("os.mkdir", str(marker))])
    for options in {}, {"weights_only": None}, {"weights_only": True}:
        with pytest.raises(pickle.UnpicklingError, match=r"model\.pt.*os\.mkdir.*weights_only=False"):
            load(data, **options)
    assert not marker.exists()
    assert load(data, weights_only=False)[0].tolist() == [1.5, -2] and marker.exists()


def test_a_refused_name_is_not_even_imported(load):
    with pytest.raises(pickle.UnpicklingError, match="tabnanny.check"):
        load(zipped(name("tabnanny.check")))
    assert "tabnanny" not in sys.modules


def test_the_names_in_a_trusted_file(load):
    names = [name("torch.cat"), name("torch.nn.functional.softmax"), name("torch.nn.parameter.Parameter")]
    assert load(zipped(names), weights_only=False) == [tt.cat, tt.nn.functional.softmax, tt.nn.Parameter]
    with pytest.raises(pickle.UnpicklingError, match=r"torch\.optim\.SGD, which tinytensor lacks"):
        load(zipped(name("torch.optim.SGD")), weights_only=False)
    with pytest.raises(ModuleNotFoundError, match="my_models"):
        load(zipped(name("my_models.Net")), weights_only=False)


@both_unpicklers
@both_formats
def test_a_dtype_that_we_lack_is_refused(load, make, weights_only):
    packed = tensor(storage(count=8, cls="torch.storage.UntypedStorage"), dtype="float4_e2m1fn_x2")
    with pytest.raises(ValueError, match="torch.float4_e2m1fn_x2, a dtype that tinytensor lacks"):
        load(make({"w": packed, "n": 1}, {"0": (8, bytes(8))}), weights_only=weights_only)


def with_attributes(state):
    arguments = storage(), 0, (2,), (1,), False, None
    rebuild = name("torch._utils._rebuild_tensor_v2")
    return call("torch._tensor._rebuild_from_type_v2", rebuild, name("torch.Tensor"), arguments, state)


def test_which_attributes_a_file_may_set(load):
    assert vars(load(zipped(with_attributes({"mean": 0.5, "_note": None})))) == {"mean": 0.5, "_note": None}
    for state in {"__array_interface__": {}}, {"clone": name("builtins.bytearray")}:
        with pytest.raises(ValueError, match="replaces a tensor's .* needs weights_only=False"):
            load(zipped(with_attributes(state)))
        assert list(vars(load(zipped(with_attributes(state)), weights_only=False))) == list(state)
    for attribute in "data", "__class__", "__dict__":
        with pytest.raises(ValueError, match=f"'{attribute}', which is a property"):
            load(zipped(with_attributes({attribute: tensor()})))
    many = Raw(opcodes(dict.fromkeys(map(str, range(2000)))) + b"q\xff")
    with pytest.raises(ValueError, match="far more than it holds"):
        load(zipped([many, *[with_attributes(Raw(b"h\xff"))] * 200]))


class Reduced(tt.Tensor):
    def __reduce_ex__(self, protocol):
        return complex, (1.0, 2.0)


class Stateful(tt.Tensor):
    def __getstate__(self):
        return 0

    def __setstate__(self, state):
        self.given = state


def test_a_subclass_may_pickle_itself(path):
    tt.save([tt.ones(1).as_subclass(cls) for cls in (Reduced, Stateful)], path)
    reduced, stateful = tt.load(path, weights_only=False)
    assert (reduced, type(stateful), vars(stateful)) == (1 + 2j, Stateful, {"given": 0})


def test_no_finalizer_in_python_runs_during_a_load(path):
    """Python would ignore what a signal handler raised there."""
    tt.save(tt.ones(1), path)
    tt.load(path)
    gc.collect()
    called = set()
    sys.setprofile(lambda frame, event, argument: called.add(frame.f_code.co_name))
    try:
        tt.load(path)
        gc.collect()
    finally:
        sys.setprofile(None)
    assert "read_file" in called and "__del__" not in called


def test_an_attribute_that_leads_back_to_its_tensor(path):
    weight = tt.ones(1)
    weight.owner = owner = [weight]
    tt.save(owner, path)
    loaded = tt.load(path)
    assert loaded[0].owner is loaded
    with pytest.raises(ValueError, match="leads back to it"):
        tt.save(weight, path)


@pytest.mark.parametrize("protocol", [1, 2, 5])
def test_deep_nesting_is_pickled_as_shallow_nesting_is(path, protocol):
    loop = ([],)
    loop[0].append(loop)
    inner = [tt.nn.Parameter(tt.ones(2)), OrderedDict(a={1}), b"\xff" * 70_000, "é" * 70_000, tt.Size([1]), loop]
    nested = inner
    for _ in range(2000):
        nested = {"next": [(OrderedDict(next=nested, inner=inner),)]}
    tt.save(nested, path, pickle_protocol=protocol)
    for weights_only in True, False:
        loaded = tt.load(path, weights_only=weights_only)
        shared = loaded["next"][0][0]["inner"]
        for _ in range(2000):
            loaded = loaded["next"][0][0]["next"]
        assert loaded is shared and repr(loaded) == repr(inner) and loaded[-1][0][0] is loaded[-1]


def test_endless_nesting_is_refused(path, monkeypatch):
    monkeypatch.setattr("tinytensor._serialization.pytorch.nesting.DEEPEST", 5000)

    class Endless:
        def __reduce__(self):
            return set, (Endless(),)

    with pytest.raises(RecursionError, match="nested more than"):
        tt.save(Endless(), path)


def tar():
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("storages"))
    return stream.getvalue()


@both_unpicklers
@pytest.mark.parametrize(("data", "cause"), [
    (b"", "empty"),
    (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n", "git lfs pull"),
    (b"\n<!DOCTYPE html><html>404</html>", "HTML"),
    (b"\x1f\x8b\x08" + bytes(20), "gzip"),
    (b'{"error": "not found"}', "JSON without"),
    (b"Entry not found", "none of"),
    (tar(), "tar archive"),
    (pickle.dumps({"a": 1}), "plain pickle"),
    (zipped(1) + zipped(2), "several zip archives"),
    (zipped(name("torch._utils._rebuild_nested_tensor")), "nested"),
    (zipped(name("torch.QUInt4x2Storage")), "quantized"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_what_is_no_checkpoint_is_named(path, data, cause, weights_only):
    path.write_bytes(data)
    refused(path, cause, weights_only=weights_only)
    with pytest.raises(RuntimeError):
        tt.load(path)


@both_formats
def test_a_large_checkpoint_needs_no_memory_but_its_own(load, make, threads):
    array = np.arange(18_000_001, dtype="float32")  # longer than one round of reading
    data = make(tensor(storage(count=array.size), shape=array.shape), {"0": (array.size, array.tobytes())})
    load(make(tensor()))  # so that its imports are not traced
    tt.empty_cache()
    tracemalloc.start()
    try:
        loaded = load(data)
        assert tracemalloc.get_traced_memory()[1] < 2 << 20
    finally:
        tracemalloc.stop()
    assert np.array_equal(loaded.numpy(), array) and tt.memory_stats()["cached_bytes"] < 1 << 20


def test_legacy_saves_in_a_row(load):
    stream = io.BytesIO(legacy([1, tensor()]) + legacy([2, tensor()]) + b"rest")
    assert [tt.load(stream)[0], tt.load(stream)[0], stream.read()] == [1, 2, b"rest"]
    with pytest.raises(ValueError, match="several saves in a row"):
        load(stream.getvalue())


def test_new_data_under_an_old_directory_is_refused(load):
    old, new = io.BytesIO(), io.BytesIO()
    tt.save([tt.ones(1), tt.ones(1)], old)
    tt.save([tt.zeros(1), tt.zeros(1)], new)
    cut = new.getvalue().index(b"archive/data/1") - 30
    with pytest.raises(ValueError, match="directory is wrong about 'archive/data/0'"):
        load(new.getvalue()[:cut] + old.getvalue()[cut:])


def test_neither_numpy_nor_pytorch_is_imported():
    assert output_of(f"""
        import io, sys, tinytensor as tt
        for file in "pytorch.pt", "pytorch-legacy.pt", "dict.safetensors":
            tt.save(tt.load({str(STORED)!r} + "/" + file, weights_only=False), io.BytesIO())
        print({{"numpy", "torch", "safetensors"}} & set(sys.modules))
    """) == "set()"


def test_the_stored_legacy_file_and_attributes():
    assert {key: properties(each) for key, each in tt.load(STORED / "legacy.pt").items()} == {
        "w": (tt.float32, (2,), [1.5, -2]), "wide": (tt.uint16, (1,), [65535]),
    }
    assert [(type(each), each.tolist(), each.scale) for each in tt.load(STORED / "attributes.pt")] == [
        (tt.Tensor, [1, 1], 0.5), (tt.nn.Parameter, [0], 0.5),
    ]


def test_torchscript_is_not_taken_for_weights():
    with pytest.raises(RuntimeError, match="TorchScript.*jit.load"):
        tt.load(io.BytesIO(zipped(1, **{"constants.pkl": ""})))
