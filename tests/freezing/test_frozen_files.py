"""`save` and `load` of frozen weights. tests/safety/test_damage.py damages such files."""

import gzip
import io
import json
import zipfile

import pytest
from support import output_of, reads_peak_memory

import tinytensor as tt
from tinytensor import nn

IDS = tt.arange(0, 200, 7).view(1, -1)


class Model(nn.Module):
    """With a tied weight, a column-major one, and one that is too small to quantize."""

    def __init__(self):
        super().__init__()
        self.embedding, self.head = nn.Embedding(200, 64), nn.Linear(64, 200, bias=False)
        self.head.weight = self.embedding.weight
        self.body = nn.Sequential(nn.Linear(64, 99), nn.Linear(99, 64), nn.Linear(64, 8), nn.Linear(8, 64))
        self.body[1].weight = nn.Parameter(tt.randn(99, 64).T)

    def forward(self, ids):
        return self.head(self.body(self.embedding(ids)))


@pytest.fixture(params=["pt", "safetensors"])
def path(request, tmp_path):
    return tmp_path / f"model.{request.param}"


def facts(state):
    return [(key, tt.weight_format(each), each.dtype, each.shape, each.stride()) for key, each in state.items()]


def assert_is_like(state, model):
    assert facts(state) == facts(model.state_dict())
    with tt.device("meta"):
        other = Model()
    other.load_state_dict(state, assign=True)
    assert other(IDS).equal(model(IDS))


def is_tied(state):
    return state["head.weight"].untyped_storage() is state["embedding.weight"].untyped_storage()


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize(("bits", "dtype"), [(8, tt.float32), (4, tt.float32), (4, tt.bfloat16)])
def test_a_quantized_model_comes_back_bit_for_bit(path, bits, dtype, mmap):
    model = tt.quantize(Model().to(dtype), bits)
    tt.save(model.state_dict(), path)
    state = tt.load(path, mmap=mmap)
    assert_is_like(state, model)
    assert is_tied(state) and vars(state)["_metadata"] == model.state_dict()._metadata
    assert path.stat().st_size < 1.5 * sum(each.numel() for each in model.parameters())
    tt.save(state, again := path.with_stem("again"))
    assert_is_like(tt.load(again), model)


@pytest.mark.parametrize("has_run", [False, True])
def test_convolutions(path, has_run):
    def new_model():
        return nn.Sequential(nn.Conv2d(3, 32, 3), nn.Conv2d(32, 64, 3), nn.Conv2d(64, 64, 3, groups=64))

    model, other, x = tt.quantize(new_model()), new_model(), tt.randn(1, 3, 20, 20)
    if has_run:  # which packs the exact filters
        model(x)
    tt.save(model.state_dict(), path)
    other.load_state_dict(tt.load(path), assign=True)
    assert facts(other.state_dict()) == facts(model.state_dict()) and tt.weight_format(other[1].weight) == "int8"
    assert other(x).equal(model(x))


def test_a_whole_module(tmp_path):
    model = tt.quantize(Model(), 4)
    tt.save(model, tmp_path / "model.pt")
    loaded = tt.load(tmp_path / "model.pt", weights_only=False)
    assert loaded.head.weight is loaded.embedding.weight and type(loaded.head.weight) is nn.Parameter
    assert_is_like(loaded.state_dict(), model)


def test_a_weight_that_is_packed_during_the_save(path):
    model, stack = tt.quantize(Model()), tt.freeze(nn.ParameterList([tt.randn(5, 7)]))

    class Multiplying(io.BytesIO):
        name = path.name

        def write(self, data):
            tt.ones(5) @ stack[0]
            return super().write(data)

    tt.save({"quantized": model.head.weight, "exact": stack[0]}, file := Multiplying())
    assert tt.load(io.BytesIO(file.getvalue()))["exact"].equal(stack[0])


def test_tied_weights_are_compared_without_unpacking(monkeypatch):
    weight = tt.quantize(nn.Linear(64, 64)).weight
    assert not weight.equal(weight.T) and not weight[0].equal(weight[1]) and weight.equal(weight.clone())
    monkeypatch.delattr("tinytensor._freezing.values.FrozenValues.values_of")
    assert tt.equal(weight, weight[...])


def test_a_lone_view(path):
    view = tt.quantize(nn.Linear(64, 64)).weight.detach()[3:9, ::2].T
    tt.save(view, path)
    assert facts({"": tt.load(path)}) == facts({"": view}) and tt.load(path).equal(view)


def test_map_location(path):
    model = tt.quantize(Model())
    tt.save(model.state_dict(), path)
    state = tt.load(path, map_location="meta")
    assert all(each.is_meta for each in state.values()) and is_tied(state)
    assert [each[2:] for each in facts(state)] == [each[2:] for each in facts(model.state_dict())]
    assert_is_like(tt.load(path, map_location=lambda storage, location: storage), model)
    with tt.device("meta"):
        state = tt.load(path)
    assert_is_like(state, model)


def test_shards(path):
    model = tt.quantize(Model(), 4)
    state, index = model.state_dict(), path.with_name("index.json")
    names = {key: f"{number // 4}{path.suffix}" for number, key in enumerate(state) if "body.3" not in key}
    names |= {key: f"1{path.suffix}" for key in state if key not in names}
    for name in set(names.values()):
        tt.save({key: state[key] for key in state if names[key] == name}, path.with_name(name))
    index.write_text(json.dumps({"weight_map": {key: names[key] for key in state}}))
    assert_is_like(tt.load(index), model)


def test_streams_and_compressed_archives():
    model = tt.quantize(Model(), 4)
    tt.save(model.state_dict(), file := io.BytesIO())
    assert_is_like(tt.load(gzip.open(io.BytesIO(gzip.compress(file.getvalue())))), model)
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name))
    assert_is_like(tt.load(io.BytesIO(packed.getvalue())), model)
    assert tt.serialization.get_unsafe_globals_in_checkpoint(io.BytesIO(file.getvalue())) == []


@pytest.mark.parametrize(("name", "zipped"), [("a.pt", True), ("a.pt", False), ("a.safetensors", 1), ("a.npz", 1)])
def test_exact_weights_are_saved_as_ordinary_ones(tmp_path, name, zipped):
    model, path = Model(), tmp_path / name
    tt.save(model.state_dict(), path, _use_new_zipfile_serialization=zipped)
    before = path.read_bytes()
    tt.save(tt.freeze(model).state_dict(), path, _use_new_zipfile_serialization=zipped)
    assert path.read_bytes() == before


def test_other_formats_get_the_values_or_refuse(tmp_path):
    state = tt.quantize(Model(), 4).state_dict()
    tt.save(state, tmp_path / "a.npz")
    tt.testing.assert_close(tt.load(tmp_path / "a.npz"), state, rtol=0, atol=0)
    with pytest.raises(TypeError, match="legacy format cannot hold a quantized weight"):
        tt.save(state, tmp_path / "a.pt", _use_new_zipfile_serialization=False)
    with pytest.raises(ValueError, match="'w:codes' is needed"):
        tt.save({"w": state["head.weight"], "w:codes": IDS}, tmp_path / "a.safetensors")
    assert [each.name for each in tmp_path.iterdir()] == ["a.npz"]


def test_metadata_cannot_pass_for_a_description(tmp_path):
    state = tt.quantize(Model()).state_dict()
    for state.metadata in {"licence": "MIT"}, {"tinytensor.frozen": "[1]"}:
        tt.save(state, tmp_path / "a.safetensors")
        assert tt.load(tmp_path / "a.safetensors").metadata == state.metadata


def test_the_safetensors_package_opens_the_file(tmp_path):
    package = pytest.importorskip("safetensors.numpy")
    tt.save(tt.quantize(nn.Linear(64, 32)).state_dict(), tmp_path / "a.safetensors")
    shapes = {key: array.shape for key, array in package.load_file(tmp_path / "a.safetensors").items()}
    assert shapes == {"weight": (0,), "bias": (32,), "weight:codes": (32, 64), "weight:scales": (32,),
                      "weight:factors": (64,)}


def growth_of_peak(before, measured):
    return int(output_of(f"""
        import pathlib, tinytensor as tt
        from peak_memory import peak
        def model():
            return tt.nn.Sequential(*[tt.nn.Linear(1024, 2048) for _ in range(24)])
        {before}
        pathlib.Path("/proc/self/clear_refs").write_text("5")
        start = peak()
        {measured}
        print(peak() - start)
    """))


@reads_peak_memory
def test_the_peak_of_memory(path):
    name = repr(str(path))
    saving = f"tt.save(frozen.state_dict(), {name})"
    assert growth_of_peak("frozen = tt.freeze(model(), progress=False)", saving) < 40e6  # of 200
    assert growth_of_peak("frozen = tt.quantize(model(), progress=False)", saving) < 20e6
    small = path.with_stem("small")  # the first load imports megabytes of modules
    tt.save(tt.quantize(nn.Linear(64, 64)).state_dict(), small)
    assert growth_of_peak(f"tt.load({str(small)!r})", f"tt.load({name}, mmap=True)") < 1.15 * path.stat().st_size
