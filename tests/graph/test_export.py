"""`export.load`, on files that PyTorch wrote, and on edited copies of one. Their model was exported with 3 rows:

    def forward(self, x, *, mask):
        self.calls.add_(1)
        y = self.second(self.first(x).relu())[:, :2] * self.scale + self.shift
        if x.shape[0] != 5:
            y = torch.cond(mask.any(), lambda y: y * mask[:, None], lambda y: -y, (y,))
        return {"y": y, "rows": (y.view(x.shape[0] * 2), self.calls + 0)}

The two layers share the weight [[1, 2], [3, 4]], and the first has the bias [1, -1]. `calls` is a buffer, `scale` a
buffer of 2 that is not persistent, and `shift` the constant [10, 20].
"""

import copy
import io
import json
import pickle
import random
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from support import output_of

import tinytensor as tt

STORED = Path(__file__).with_name("stored")
SAMPLE = STORED / "pytorch-2.13.pt2"
PROGRAM, WEIGHTS = "models/model.json", "data/weights/model_weights_config.json"
Y = [[42, 92], [0, 0]]
with zipfile.ZipFile(SAMPLE) as archive:
    MEMBERS = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def y_of(module, dtype=tt.float32):
    return module(tt.ones(2, 2, dtype=dtype), mask=tt.tensor([True, False]))["y"].tolist()


def load(changed=(), compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, data in (MEMBERS | dict(changed)).items():
            if data is not None:
                archive.writestr(f"model/{name}", data)
    return tt.export.load(io.BytesIO(file.getvalue()))


def replaced(old, new, member=PROGRAM):
    assert old.encode() in MEMBERS[member]
    return {member: MEMBERS[member].replace(old.encode(), new.encode())}


def with_node(target, *arguments, **keywords):
    whole = json.loads(MEMBERS[PROGRAM])
    inputs = [{"name": "", "arg": each, "kind": 1} for each in arguments]
    inputs += [{"name": name, "arg": each, "kind": 2} for name, each in keywords.items()]
    whole["graph_module"]["graph"]["nodes"].append({"target": target, "inputs": inputs, "outputs": []})
    return {PROGRAM: json.dumps(whole).encode()}


@pytest.fixture
def module():
    return tt.export.load(SAMPLE).module()


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("release", ["2.7", "2.8", "2.9", "2.13"])
def test_the_file_of_each_release_runs(release, mmap):
    module = tt.export.load(STORED / f"pytorch-{release}.pt2", extra_files=(extra := {}), mmap=mmap).module()
    assert (y_of(module), extra) == (Y, {"labels.txt": "cat dog"})
    result = module(tt.ones(1, 2), mask=tt.tensor([False]))
    assert [each.tolist() for each in result["rows"]] == [[-42, -92], 2] and type(result["rows"]) is tuple
    assert sorted(module.state_dict()) == ["calls", "first.bias", "first.weight", "second.weight"]
    assert [name for name, _ in module.named_buffers()] == ["calls", "scale"]
    assert module.first.weight is module.second.weight and type(module.first.weight) is tt.nn.Parameter


def test_a_compressed_file_runs():
    assert y_of(load(compression=zipfile.ZIP_DEFLATED).module()) == Y


def test_mapped_weights_lie_on_the_file_and_never_change_it(tmp_path):
    path = Path(shutil.copy(SAMPLE, tmp_path))
    module = tt.export.load(path, mmap=True).module()
    distance = module.first.bias.data_ptr() - module.first.weight.data_ptr()
    with zipfile.ZipFile(path) as archive:
        first, second = (each.header_offset for each in archive.infolist() if each.filename[-8:] in (
            "weight_0", "weight_1"))
    assert 0 < distance <= second - first + 128 and y_of(module) == Y
    assert path.read_bytes() == SAMPLE.read_bytes()


def test_each_call_reads_the_weights(module):
    state = {name: tensor.clone() for name, tensor in module.state_dict().items()}
    module.load_state_dict(state | {"first.bias": tt.zeros(2)})
    assert y_of(module)[0] == [44, 94]
    module.load_state_dict(state, assign=True)
    assert y_of(module) == Y
    module.scale, module.shift = tt.tensor(1.0), tt.zeros(2)
    assert y_of(module)[0] == [16, 36]
    module.second = tt.nn.Linear(2, 2)
    tt.nn.init.eye_(module.second.weight)
    assert y_of(module)[0] == [2, 0]  # the program reads a tied weight by one of its names
    assert y_of(module.double(), tt.float64)[0] == y_of(tt.freeze(module), tt.float64)[0] == [2, 0]
    del module.first.bias
    with pytest.raises(AttributeError, match="bias"):
        y_of(module)


def saved_and_loaded(module):
    tt.save(module, file := io.BytesIO())
    return tt.load(io.BytesIO(file.getvalue()), weights_only=False)


@pytest.mark.parametrize("prepare", [lambda module: module, tt.freeze])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each)), saved_and_loaded])
def test_a_copy_has_a_state_of_its_own(module, duplicate, prepare):
    y_of(prepare(module))
    other = duplicate(module)
    assert y_of(other) == Y and (module.calls, other.calls) == (1, 2)
    assert other.first.weight is other.second.weight and "scale" not in other.state_dict()
    with pytest.raises(AssertionError, match="guard"):
        other(tt.ones(5, 2), mask=tt.ones(5).bool())


def test_a_stored_pickle_runs():
    assert y_of(pickle.loads((STORED / "module.pickle").read_bytes())) == Y


def test_a_pickle_names_nothing_private_though_the_layers_are_not_loaded():
    assert output_of(f"""
        import pickle, sys
        import tinytensor as tt
        program = tt.export.load({str(SAMPLE)!r})
        module = program.module()
        module(tt.ones(2, 2), mask=tt.ones(2).bool())
        print({{"numpy", "tinytensor.nn._layers"}} & set(sys.modules))
        data = pickle.dumps([module, program])
        print([name for name in (b"tinytensor._", b"tinytensor.nn._") if name in data], len(pickle.loads(data)))
    """).splitlines() == ["set()", "[] 2"]


def test_threads_share_a_module(module):
    def run(rows):
        return module(tt.ones(rows, 2), mask=tt.ones(rows).bool())["y"].tolist() == Y[:1] * rows

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(run, range(6, 200)))


def test_it_prints_and_keeps_its_mode(module):
    assert repr(module).startswith("ExportedModule(\n  forward(x, mask), ") and "(first): Module()" in repr(module)
    assert "aten::linear(%x, " in str(tt.export.load(SAMPLE))
    with pytest.raises(NotImplementedError, match="stays in the mode"):
        module.eval()


def test_under_compat_it_is_torchs_and_knows_registered_classes():
    text = replaced('"out_spec": "[1, {\\"type\\": \\"builtins.dict', '"out_spec": "[1, {\\"type\\": \\"my.Output')
    result = load(text).module()(tt.ones(2, 2), mask=tt.tensor([True, False]))
    assert result.y is result["y"] is result[0] and pickle.loads(pickle.dumps(result)).y.tolist() == Y
    assert output_of(f"""
        import io, zipfile, pytest
        import tinytensor.compat
        tinytensor.compat.install()
        import torch
        from torch.utils._pytree import register_pytree_node
        class Output(dict): ...
        register_pytree_node(Output, None, lambda items, keys: Output(zip(keys, items)),
                             serialized_type_name="my.Output")
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, data in {MEMBERS | text | {"data/sample_inputs/model.pt": b""}!r}.items():
                archive.writestr("model/" + name, data)
        result = torch.export.load(io.BytesIO(file.getvalue())).module()(torch.ones(1, 2), mask=torch.ones(1).bool())
        for name in "export", "save":
            with pytest.raises(NotImplementedError, match="torch.export." + name):
                getattr(torch.export, name)(None, None)
        print(type(result).__name__, result["y"].tolist())
    """) == "Output [[42.0, 92.0]]"


@pytest.mark.parametrize(("shape", "rows", "words"), [
    ((2, 3), 2, r"x.shape\[1\] must be 2"), ((2,), 2, "x must be a Tensor of 2 dims"),
    ((2, 2), 3, r"mask.shape\[0\] must be 2"), ((5, 2), 5, r"guard.* != 5"),
])
def test_an_input_that_breaks_a_constraint_raises_and_changes_nothing(module, shape, rows, words):
    for kind in AssertionError, RuntimeError:
        with pytest.raises(kind, match=words):
            module(tt.ones(shape), mask=tt.ones(rows).bool())
    assert module.calls == 0


def test_the_arguments_must_come_as_they_were_exported(module):
    x, mask = tt.ones(2, 2), tt.ones(2).bool()
    for args, keywords in ((x, mask), {}), ((x,), {}), ((x,), {"mask": mask, "more": 1}):
        with pytest.raises(ValueError, match="was exported with"):
            module(*args, **keywords)
    with pytest.raises(RuntimeError, match="x must be a Tensor"):
        module(x.tolist(), mask=mask)


X, PATH = {"as_tensor": {"name": "x"}}, {"as_string": "/no/such/file"}
GUARD, SIZE = "L['x'].size()[0] != 5", "Symbol('s31', positive=True, integer=True)"
REFUSALS = {
    "schema 8.21": replaced('"minor": 20', '"minor": 21'),
    "schema 9.20": replaced('"major": 8', '"major": 9'),
    "'aten': 11": replaced('"aten": 10', '"aten": 11'),
    "archive_version": {"archive_version": b"1"},
    "byteorder": {"byteorder": b"big"},
    "holds no program": {PROGRAM: None},
    "lacks the member": {"data/weights/weight_0": None},
    "need 16 bytes": {"data/weights/weight_0": bytes(12)},
    "no values for": {"data/weights/weight_0": b""},
    "pickled object": replaced('"use_pickle": false', '"use_pickle": true', WEIGHTS),
    "scalar type number 9": replaced('"dtype": 7', '"dtype": 9', WEIGHTS),
    "layout number 1": replaced('"layout": 7', '"layout": 1', WEIGHTS),
    "KeyError.*first.bias": replaced("first.bias", "other", WEIGHTS),
    "(recursion|Stack overflow)": {PROGRAM: b"[" * 100_000},
    "has no value": with_node("torch.ops.aten.neg.default", {"as_tensor": {"name": "unknown"}}),
    "aten::from_file": with_node("torch.ops.aten.from_file.default", PATH),
    "aten::save": with_node("torch.ops.aten.save.default", X, PATH),
    "aten::apply_": with_node("torch.ops.aten.apply_.default", X, X),
    "aten::backward": with_node("torch.ops.aten.backward.default", X),
    "aten::to_sparse_csr": with_node("torch.ops.aten.to_sparse_csr.default", X),
    "prim::If": with_node("torch.ops.prim.If.default", X),
    "aten::numpy": with_node("torch.ops.aten.numpy.default", X),
    "image::read_file": with_node("torch.ops.image.read_file.default", PATH),
    "python::builtins.open": with_node("builtins.open", PATH),
    "operator::load": with_node("torch.load", PATH),
    "operator::attrgetter": with_node("_operator.attrgetter", PATH),
    "higher_order::flex_attention": with_node("torch.ops.higher_order.flex_attention", X),
    "aten::neg.*too many": with_node("torch.ops.aten.neg.default", X, X),
    "aten::mm.*too few": with_node("torch.ops.aten.mm.default", X),
    "aten::mm.dtype.*'out_dtype'": with_node("torch.ops.aten.mm.dtype", X, X, out_dtype={"as_scalar_type": 7}),
    "as_custom_obj": with_node("torch.ops.aten.neg.default", {"as_custom_obj": {"name": "a", "class_fqn": "b"}}),
    "as_int of 1.5": with_node("torch.ops.aten.neg.default", {"as_int": 1.5}),
    "device 'cuda'": with_node("torch.ops.aten.to.device", X, {"as_device": {"type": "cuda", "index": 0}}),
    "exit.* is not supported": replaced(SIZE, "exit()"),
    "10000 characters": replaced(SIZE, "1" * 10_001),
    **{f"called '{name}'": replaced('"shift"', f'"{name}"') | replaced(
        '"shift"', f'"{name}"', "data/constants/model_constants_config.json")
       for name in ("forward", "__class__", "_program_", "_modules", "first")},
    "100 modules deep": replaced("first.bias", "a." * 101 + "b") | replaced("first.bias", "a." * 101 + "b", WEIGHTS),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_file_is_refused_by_name_when_it_is_loaded(words):
    with pytest.raises(RuntimeError, match=f"export.load: a BytesIO: .*{words}"):
        load(REFUSALS[words])


def test_graphs_nest_only_so_deep():
    graph = {"inputs": [], "outputs": [], "nodes": []}
    for _ in range(40):
        wrapped = [{"name": "", "arg": {"as_graph": {"graph": graph}}, "kind": 1}]
        graph = graph | {"nodes": [{"target": "torch.ops.higher_order.wrap", "inputs": wrapped, "outputs": []}]}
    with pytest.raises(RuntimeError, match="nested more than 32 deep"):
        load(with_node("torch.ops.higher_order.wrap", {"as_graph": {"graph": graph}}))


@pytest.mark.parametrize("guard", ["exit()", "L['x'].__class__", "L['x'].size.__self__", "(lambda: 1)()", "1 +",
                                   "-" * 9000 + "1"])
def test_a_guard_is_data(guard):
    program = load(replaced(GUARD, guard))
    with pytest.raises(NotImplementedError, match="check_guards=False"):
        program.module()
    assert y_of(program.module(check_guards=False)) == Y


@pytest.mark.parametrize("guard", ["N == 3 or N == 2 or 12 // (N - 2) > 1", "not (N != 2 and 12 // (N - 2) > 1)",
                                   "(N - 1 if N == 2 else 12 // (N - 2)) == N - 1"])
def test_a_guard_computes_only_what_python_would(guard):
    guard = guard.replace("N", "L['x'].size()[0]")
    assert y_of(load(replaced(GUARD, guard)).module()) == Y
    with pytest.raises(AssertionError, match="guard"):
        y_of(load(replaced(GUARD, f"not ({guard})")).module())


def places_in(tree):
    for key in tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ():
        yield tree, key
        yield from places_in(tree[key])


def test_damage_anywhere_in_the_json_is_an_error_or_does_no_harm():
    rng, refused = random.Random(0), 0
    for _ in range(300):
        tree = json.loads(MEMBERS[member := rng.choice([PROGRAM, PROGRAM, WEIGHTS])])
        (owner, key), (other, other_key) = rng.sample([*places_in(tree)], 2)
        owner[key] = rng.choice([None, -1, 2**64, "", [], {}, copy.deepcopy(other[other_key])])
        try:
            program = load({member: json.dumps(tree).encode()})
        except pickle.UnpicklingError:
            refused += 1
            continue
        with suppress(RuntimeError, TypeError, ValueError, IndexError, OverflowError, AttributeError):
            y_of(program.module())
    assert 50 < refused < 250
