"""TorchScript files, without PyTorch. tests/oracle/script_samples.py wrote the samples."""

import copy
import io
import pickle
import signal
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tinytensor as tt
from tinytensor.testing import assert_close

STORED = Path(__file__).parent / "stored"
IMAGES = tt.arange(150.0).view(2, 3, 5, 5).sin()
INPUTS = {"language": IMAGES[0, 0, :3, :3], "traced": IMAGES, "frozen": IMAGES}
X = INPUTS["language"]


def sample(name="language", **keywords):
    return tt.jit.load(STORED / f"{name}.jit", **keywords)


def check(module, name="language", tolerance=1e-5):
    assert_close(module(INPUTS[name]), tt.load(STORED / "results.pt")[name], rtol=tolerance, atol=tolerance)


def called(module, x):
    with tt.profiler.profile() as profile:
        module(x)
    return [event.name for event in profile.events()]


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("name", INPUTS)
def test_a_sample_and_its_copies_give_pytorchs_result(name, mmap):
    module = sample(name, mmap=mmap)
    for prepare in lambda module: module, tt.freeze:
        prepare(module)
        for each in module, copy.copy(module), copy.deepcopy(module), pickle.loads(pickle.dumps(module)):
            check(each, name)


def test_a_stored_pickle_keeps_its_state():
    module = pickle.loads((STORED / "language.pickle").read_bytes())
    check(module)
    assert module.history == [1, 7] and module.colour.name == "GREEN" and module.tally.total == 12
    assert module.kinds(None, module.span, module.colour)[1].start == 2


def test_it_is_an_ordinary_module():
    files = {"note.txt": "", "absent": ""}
    module = sample(_extra_files=files, map_location="cpu")
    assert files == {"note.txt": b"kept", "absent": b""}
    assert isinstance(module, tt.nn.Module) and isinstance(module.norm, tt.jit.ScriptModule) and not module.training
    assert repr(module).startswith("Language(\n  (layers): ModuleDict(\n    (0): Linear()")
    assert [*module.state_dict()][:3] == ["layers.0.weight", "layers.0.bias", "norm.weight"]
    assert {"remember", "gain", "WIDTH"} < {*dir(module)}
    assert sample(map_location="meta").norm.weight.is_meta
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check, [module] * 20))


@pytest.mark.parametrize("prepare", [lambda module: module, tt.freeze])
def test_changes_take_effect(prepare):
    module = prepare(sample())
    before, twin = module(X), copy.deepcopy(module)
    for gain in 2, 3, 1:
        module.gain = gain
        assert_close(module(X), before * gain)
    assert not module.train()(X).any()  # it drops everything
    module.eval().norm.load_state_dict(twin.norm.state_dict() | {"bias": tt.ones(3)})
    assert_close(module(X), before + 2)
    module.norm.bias = tt.full((3,), 2.0)
    assert_close(module(X), before + 4)
    assert_close(twin(X), before)
    assert module.double()(X.double()).dtype is tt.float64


@pytest.mark.parametrize(("name", "value"), [("gain", "a"), ("WIDTH", 4), ("norm", tt.nn.ReLU()), ("history", [0.5])])
def test_an_attribute_keeps_its_type(name, value):
    module = sample()
    with pytest.raises(RuntimeError, match=name):
        setattr(module, name, value)
    check(module)


def test_containers_are_copied_on_the_way_in_and_out():
    module, items = sample(), [3, 2]
    module.containers(items, {})
    module.remember(X, 5)[1].clear()
    assert items == [3, 2] and module.history == [1, 5]


def test_an_error_leaves_the_blocks_that_were_entered():
    module, was_enabled = sample(), tt.is_grad_enabled()
    with pytest.raises(tt.jit.Error, match="ValueError: at depth 1"):
        module.managed(X, True)
    assert module.tally.depth == 0 and tt.is_grad_enabled() == was_enabled


@pytest.mark.parametrize("name", ["traced", "frozen"])
def test_the_passes_and_quantizing_reach_it(name):
    module = sample(name)
    twin = copy.deepcopy(module)
    assert {"aten::gelu", "aten::relu"} < {*called(module, IMAGES)}
    assert {"aten::gelu", "aten::relu", "aten::batch_norm"}.isdisjoint(called(tt.quantize(module), IMAGES))
    check(module, name, 0.02)
    assert not module(IMAGES).allclose(twin(IMAGES))
    check(twin, name)


# Files that are made here

HEAD = "class M(Module):\n  __parameters__ = []\n  training : bool\n"
STATE = b"\x80\2c__torch__\nM\n)\x81}(X\x08\0\0\0training\x89ub."


def archive(code, state=STATE, version="10"):
    members = {"code/__torch__.py": code, "data.pkl": state, "constants.pkl": b"\x80\2).", "version": version}
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as opened:
        for name, data in members.items():
            opened.writestr(f"m/{name}", data)
    return io.BytesIO(file.getvalue())


def program(*lines, head=HEAD):
    body = "".join(f"    {line}\n" for line in lines)
    return f"{head}  def forward(self: __torch__.M,\n    x: Tensor) -> Any:\n{body}"


@pytest.mark.parametrize(("line", "cause"), [
    ("torch.no_such(x)", "aten::no_such"), ("torch.relu(x, x, x)", "aten::relu"), ("torch.apply_(x, x)", "apply_"),
    ('torch.save(x, "path")', "aten::save"), ('torch.from_file("path")', "aten::from_file"),
    ('ops.image.read_file("path")', "image::read_file"), ("ops.prim.mkldnn_convolution(x)", "mkldnn"),
    ("ops.prim.If(x)", "prim::If"), ("ops.operator.pow(9, 9)", "operator::pow"), ("ops.higher_order.scan(x)", "scan"),
    ("ops.prim.CallFunction(x)", "CallFunction"), ('ops.prim.GetAttr(self, "_modules")', "GetAttr"),
    ("self.__class__", "__class__"), ('getattr(self, "_forward_hooks")', "_forward_hooks"), ("(x).numpy()", "numpy"),
    ('eval("1")', "eval"), ('__import__("os")', "__import__"), ('f"{x}"', "not TorchScript"), ("y", "'y'"),
    ("CONSTANTS.c0", "CONSTANTS"), ("__torch__.M", "__torch__"), ("__torch__.M.forward", "__torch__"),
    ("(" * 33 + "x" + ")" * 33, "nested"), ("(\n" * 99 + "x" + ")" * 99, "left open"),
    *((start * 9000 + "x", "not TorchScript") for start in ("-", "not ", "x if x else ", "lambda: ", "x ** ")),
    ("(self).forward()", "forward"), ("x" + ".a" * 90000, "recursion"),
], ids=lambda each: each[:30])
def test_what_a_file_may_not_do_is_refused_when_it_is_loaded(line, cause):
    with pytest.raises(RuntimeError, match=f"jit.load: .*{cause}"):
        tt.jit.load(archive(program(f"return {line}")))


@pytest.mark.parametrize("line", [
    "x.__class__", "x.data", "(x).forward(x, )", '(self)["_forward_hooks"]', "ops.prim.type(x)", "ops.prim.index([1])",
    "torch.pop(self, 1)", "torch.values(self)",
])
def test_declaring_a_name_opens_nothing_of_ours(line):
    module = tt.jit.load(archive("class Other:\n  __class__ : int\n  data : int\n" + program(f"return {line}")))
    with pytest.raises(RuntimeError):
        module(X)


def test_a_files_attributes_hide_none_of_ours():
    names = "_forward_hooks", "__class__", "__deepcopy__", "eval", "_class_"
    state = STATE[:-3] + b"".join(b"X%c\0\0\0%bK\7" % (len(name), name.encode()) for name in names) + b"ub."
    head = HEAD + "".join(f"  {name} : int\n" for name in names)
    code = program("self._forward_hooks = 1", 'return torch.format("{0.__class__}{}", self._forward_hooks)', head=head)
    module = copy.deepcopy(tt.jit.load(archive(code, state))).eval()
    assert module(X) == "{0.__class__}1" and module._forward_hooks == {}


SOUND = program("return x")
PARENT, OPENED = SOUND.replace("training", "children"), STATE[2:-4].replace(b"training", b"children")


@pytest.mark.parametrize(("file", "cause"), [
    (archive(SOUND, version="11"), "version 11"), (archive(SOUND + " " * (32 << 20)), "MiB of code"),
    (archive(SOUND, b"\x80\2cos\nsystem\n."), "os.system"), (archive(SOUND, b"\x80\2K\1."), "no module"),
    (archive(SOUND, STATE.replace(b"\x89", b"ccollections\nOrderedDict\n")), "state that it cannot have"),
    (archive(SOUND, STATE.replace(b"training", b"draining")), "attributes of its class"),
    (archive(SOUND, STATE.replace(b"M\n", b"N\n")), "__torch__.N"),
    (archive(SOUND, STATE[:17] + b"."), "lacks its state"),
    (archive(SOUND, b"\x80\2c__torch__.M\nforward\n)R."), "calls a Function"),
    (archive(PARENT, OPENED.replace(b"\x81", b"\x81q\0") + b"h\0ub."), "damaged"),
    (archive(PARENT, OPENED * 101 + b"N" + b"ub" * 101 + b"."), "nested over 100"),
    (io.BytesIO((STORED / "results.pt").read_bytes()), "no TorchScript file"),
    (io.BytesIO((STORED / "language.jit").read_bytes()[:-99]), "truncated"),
], ids=lambda each: each if isinstance(each, str) else "")
def test_a_damaged_file_is_refused(file, cause):
    with pytest.raises(RuntimeError, match=cause):
        tt.jit.load(file)


def test_old_versions_default_to_a_hundred_steps():
    assert len(tt.jit.load(archive(program("return torch.linspace(0, 1)"), version="7"))(X)) == 100


@pytest.mark.parametrize("wrap", ["(t,)", "(torch.items({0: t}))[0]", "torch.popitem({0: t})"])
def test_a_tuple_too_deep_to_hash_is_not_made(wrap):
    module = tt.jit.load(archive(program("t = 0", "for i in range(1000000):", f"  t = {wrap}", "return {t: 0}")))
    with pytest.raises(RuntimeError, match="nested over 100"):
        module(X)


def test_endless_recursion_raises():
    module = tt.jit.load(archive(program("return (self).forward(x, )")))
    for prepare in lambda module: module, tt.freeze:
        with pytest.raises(RecursionError):
            prepare(module)(X)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
def test_an_interrupt_stops_an_endless_loop():
    module = tt.jit.load(archive(program("going = True", "while going:", "  pass", "return x")))
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            module(X)
    finally:
        signal.signal(signal.SIGVTALRM, previous)
