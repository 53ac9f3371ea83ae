"""No layer of the package reaches one that is built on it. docs/architecture.md has the table."""

import re
from pathlib import Path
from textwrap import dedent

import pytest

SOURCE = Path(__file__).parent.parent / "tinytensor"
API = "the API"  # every public module but compat
LAYERS = [
    "_kernels", "_core", "_engine", "_interop", "_dispatch", "_ops", "_batching", "_printing", "_tensor",
    "_freezing", "_serialization", "_profiling", API, "compat",
]
OTHERS = {
    "_native": "_kernels", "__init__": API, "_C": API, "__main__": "compat", "_pyinstaller": "compat",
    "_graph": API,  # a program is a `Module`, and `freeze` runs its passes
    "_distributions": API,  # a name that stored pickles have
}
UNKNOWN = "a module that is chosen at run time"
BY_NAME = re.compile(r"\b(?:modules\[|modules\.get\(|__import__\(|import_module\(|PyImport_\w+\()\s*(.*)")
# These modules only export what `_ops` declares.
OF_OPERATIONS = ("fft", "linalg", "nn.functional", "signal.windows", "special")

UNAVOIDABLE = {
    ("_dispatch/call.pyx", UNKNOWN): "an operation that loads on first use imports the module that declares it",
    ("_interop/openblas.pyx", UNKNOWN): "a module of SciPy",
    ("_ops/exports.py", UNKNOWN): "a public module names the file that it loads on first use",
    ("_tensor.pyx", API): "`__array_namespace__` must return `tinytensor.array_api`",
    ("_serialization/formats.py", API): "`load` hands a TorchScript file on to `jit.load`, as PyTorch's does",
    ("_serialization/flat.py", API): "a `Parameter` is saved as a plain tensor is",
    ("_serialization/pytorch/counterparts.py", UNKNOWN): "a trusted file may name any class",
    **{
        (f"_serialization/pytorch/{name}.py", API): "PyTorch's format has a record for `nn.Parameter`"
        for name in ("rebuilding", "saving", "unpickling")
    },
}


def layer_of(name):
    """Of a file, a folder or a member at the top of the package."""
    return OTHERS.get(name) or (name if name.startswith("_") or name == "compat" else API)


def running_code(text):
    """Without docstrings, comments, and the imports that only annotations use."""
    text = re.sub(r'(?s)""".*?"""', "", text)
    text = re.sub(r"(?m)(^\s*|  )# .*", "", text)
    return re.sub(r"(?m)^if TYPE_CHECKING:\n(?:(?: .*)?\n)*", "", text)


def reached(path, text):
    """The layers that a file reaches, by whatever means."""
    code = running_code(text)
    found = re.findall(r"\b(?:from|c?import) tinytensor\.(\w+)", code)
    found += re.findall(r"""["']tinytensor[./](_\w+)""", code)  # a header, or a name that is imported elsewhere
    for names in re.findall(r"\bfrom tinytensor c?import (\([^)]*\)|.*)", code):
        found += re.findall(r"\w+", re.sub(r" as \w+", "", names))
    for dots, module, name in re.findall(r"\bfrom (\.+)(\w*)[\w.]* c?import (\w+)", code):
        if len(dots) >= len(Path(path).parts):
            found.append(module or name)
    layers = set()
    for argument in BY_NAME.findall(code):
        if named := re.match(r"""[bf]?["']tinytensor\.(\w+)""", argument):
            found.append(named[1])
        elif not re.match(r"""[bf]?["'](?!tinytensor)\w""", argument):
            layers.add(UNKNOWN)
    if re.search(r"\bimport tinytensor\b(?!\.)", code):
        # An operation calls others as users do, because the bare function behind one has no call context.
        layers.add("_ops")
        for name in re.findall(r"\b(?:tt|tinytensor)\.([\w.]+)", re.sub(r'".*?"|(?:from|import) \S+', "", code)):
            top = name.partition(".")[0]
            is_module = (SOURCE / top).is_dir() or (SOURCE / f"{top}.py").exists()
            if is_module and not name.startswith(OF_OPERATIONS):
                found.append(top)
    return layers | set(map(layer_of, found))


def reached_upward(path, text):
    own = LAYERS.index(layer_of(Path(path).parts[0].partition(".")[0]))
    allowed = LAYERS[: own + 1] + ([UNKNOWN] if own >= LAYERS.index(API) else [])
    return reached(path, text).difference(allowed)


def test_no_layer_reaches_upward():
    paths = [path for path in SOURCE.rglob("*.*") if path.suffix in (".py", ".pyx", ".pxd", ".h", ".c")]
    sources = {path.relative_to(SOURCE).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    del sources["_native.pyx"]  # the importer of every compiled module
    unplaced = {layer_of(Path(path).parts[0].partition(".")[0]) for path in sources}.difference(LAYERS)
    assert not unplaced, "add it to LAYERS, and to the table in docs/architecture.md"
    found = {(path, layer) for path, text in sources.items() for layer in reached_upward(path, text)}
    assert found == set(UNAVOIDABLE)


@pytest.mark.parametrize(("code", "layer"), [
    ("from tinytensor._ops.views import dims", "_ops"),
    ("from tinytensor._ops.views.dims cimport transposed", "_ops"),
    ("cimport tinytensor._dispatch.call", "_dispatch"),
    ("from tinytensor cimport _core, _tensor", "_tensor"),
    ("from tinytensor import (\n    _core as core,\n    nn,\n)", API),
    ("from .._ops import index", "_ops"),
    ("from .. import _ops", "_ops"),
    ("def f():\n    import tinytensor.compat", "compat"),
    ("import tinytensor as tt", "_ops"),
    ('cdef extern from "tinytensor/_interop/api.h":', "_interop"),
    ('sys.modules["tinytensor.nn"].Module', API),
    ("sys.modules.get('tinytensor._printing.text')", "_printing"),
    ('sys.modules["tinytensor"].cat', UNKNOWN),
    ("sys.modules[name]", UNKNOWN),
    ('__import__(f"tinytensor._ops.{name}")', "_ops"),
    ('import_module("tinytensor" + name)', UNKNOWN),
    ('PyImport_ImportModule(b"tinytensor.utils")', API),
    ('SOURCE = "tinytensor._batching.deque"', "_batching"),
    ("if TYPE_CHECKING:\n    pass\nelse:\n    import tinytensor._ops", "_ops"),
])
def test_each_way_upward_is_seen(code, layer):
    assert reached_upward("_engine/sample.pyx", code + "\n") == {layer}


def test_an_operation_may_call_only_other_operations():
    code = "import tinytensor as tt\ntt.cat, tt.linalg.inv, tt.nn.functional.pad\n"
    assert reached_upward("_ops/sample.py", code) == set()
    assert reached_upward("_dispatch/sample.py", code) == {"_ops"}
    assert reached_upward("_ops/sample.py", code + "tt.nn.Parameter\n") == {API}


def test_what_does_not_run_or_is_foreign_does_not_count():
    assert reached_upward("_core/sample.py", dedent('''
        """>>> import tinytensor as tt"""
        if TYPE_CHECKING:
            from tinytensor._tensor import Tensor
        numpy = sys.modules.get("numpy")  # import tinytensor.nn
        __module__ = "tinytensor.linalg"
    ''')) == set()


def test_the_top_level_has_only_public_modules_and_the_class():
    private = {path.name for path in SOURCE.glob("_[!_]*.py*") if path.suffix in (".py", ".pyx")}
    assert private == {"_C.py", "_native.pyx", "_tensor.pyx"}  # the first is PyTorch's name, which libraries use
