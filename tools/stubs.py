"""The stubs of the public modules and of Tensor's methods, from the declarations; and the docstrings in the others."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import tinytensor as tt
from tinytensor._dispatch.call import Operation
from tinytensor._dispatch.declaring import OPERATIONS
from tinytensor._dispatch.signatures import signature_of

PACKAGE = Path("tinytensor")
MODULES = (
    "", "distributions", "export", "fft", "jit", "linalg", "nn.functional", "nn.utils.rnn", "overrides", "profiler",
    "signal.windows", "special", "testing", "utils.data",
)
ARRAY_API = "array_api", "array_api.fft", "array_api.linalg"
# The stubs of the compiled classes are written by hand, but for their docstrings.
CLASS_STUBS = "_tensor", "_core.dtype", "_core.shape", "_core.storage", "_batching.deque", "_ops.random.generator"
NOTICE = "# Written by `python -m tools.describe`.\n"


def type_names(stub: str) -> list[str]:
    return re.findall(r"^(?:class )?([A-Z]\w+)[:(]", (PACKAGE / stub).read_text(encoding="utf-8"), re.M)


# Where the names in annotations come from.
IMPORTS = {
    "collections.abc": ["Callable", "Iterable", "Sequence"],
    "typing": ["Any", "Literal", "SupportsIndex", "overload", "type_check_only"],
    "typing_extensions": ["Buffer", "CapsuleType", "TypeIs"],
    "numpy.typing": ["DTypeLike"],
    "tinytensor._core.dtype": ["dtype"],
    "tinytensor._core.shape": ["Size"],
    "tinytensor._core.storage": ["UntypedStorage"],
    "tinytensor._ops.results": type_names("_ops/results.pyi"),
    "tinytensor._ops.views.typed_storage": ["TypedStorage"],
    "tinytensor._tensor": ["Tensor"],
    "tinytensor._types": type_names("_types.pyi"),
}


def docstring(member: object, indent: str) -> str:
    text = (inspect.getdoc(member) or "").replace("\\", "\\\\")
    width = 114 - len(indent)
    text = "\n\n".join(
        textwrap.fill(part, width) if ">>>" not in part and max(map(len, part.split("\n"))) > width else part
        for part in text.split("\n\n")
    )
    return textwrap.indent(f'"""{text}{chr(10) * (chr(10) in text)}"""', indent)


def written_signature(operation: Operation) -> str:
    """A parameter that is a `Tensor` by the time that the function sees it may be any array to the caller."""
    signature = signature_of(operation._declaration, operation._in_place)
    parameters = []
    for parameter in signature.parameters.values():
        annotation = parameter.annotation
        if annotation.removesuffix(" | None") == "Tensor" and parameter.name != "self":
            annotation = annotation.replace("Tensor", "ArrayLike")
        if parameter.default is parameter.empty:  # None gets past Cython only to be refused as PyTorch does
            annotation = annotation.removesuffix(" | None")
        parameters.append(parameter.replace(annotation=f"<{annotation}>"))
    result = signature.return_annotation.replace("DType", "dtype")
    text = str(signature.replace(parameters=parameters, return_annotation=f"<{result}>"))
    return re.sub(r"""['"]<|>['"]""", "", text).replace("= Ellipsis", "= ...").replace("'", '"')


def definitions(name: str, operation: Operation, indent: str = "") -> Iterator[str]:
    overloads = () if operation._in_place else operation._declaration.overloads
    for signature in overloads or [written_signature(operation)]:
        if indent:  # of a method, whose first parameter needs no type
            signature = re.sub(r"^\((\w+): [\w |]+?(?: = None)?(?=[,)])", r"(\1", signature)
        signature = re.sub(r"(?<![\w.\"])(bool|complex|float|int|type)\b(?!\")", r"builtins.\1", signature)
        heading = f"{indent}def {name}{signature}:"
        if len(heading) > 120:
            parameters, _, result = signature[1:].rpartition(") -> ")
            unbroken = re.sub(r"(?<!,) ", "\0", parameters + ",")
            rows = textwrap.fill(unbroken, 120, initial_indent=indent + "    ", subsequent_indent=indent + "    ")
            heading = f"{indent}def {name}(\n{rows.replace(chr(0), ' ')}\n{indent}) -> {result}:"
        if overloads:
            heading = f"{indent}@overload\n{heading}"
        yield f"{heading}\n{docstring(operation, indent + '    ')}\n"


def with_imports(exports: list[str], body: str) -> str:
    code = re.sub(r'(?s)""".*?"""|"\w+"|\w+: ', "", body)
    used = set(re.findall(r"\w+", code)) - {line.split()[-1] for line in exports}
    lines = ["import builtins"] if "builtins" in used else []
    lines += [f"from {source} import {name}" for source, names in IMPORTS.items() for name in names if name in used]
    return "\n".join([NOTICE, *lines, *exports, "", body]).rstrip("\n") + "\n"


def source_of(name: str, member: Any, places: list[str]) -> str:
    """The one of these private modules that defines it, or else the first that holds it."""
    if hasattr(member, "__wrapped__"):
        return str(member.__wrapped__.__module__)
    holders = [place for place in places if vars(import_module(place)).get(name) is member]
    for place in holders:
        path = Path(*place.split("."))
        for file in path.with_suffix(".py"), path.with_suffix(".pyi"):
            if file.exists() and re.search(rf"^(class|def) {name}\b", file.read_text(encoding="utf-8"), re.M):
                return place
    return holders[0]


def module_stub(module: Any) -> str:
    source, listed = Path(module.__file__).read_text(encoding="utf-8"), module.__all__
    places = [*re.findall(r"^from (tinytensor\S+) import", source, re.M), "tinytensor.array_api._inspection"]
    behind_lazy_modules = r"tinytensor\.(_dispatch|_graph|_profiling|distributions|utils\._data)\."
    places += sorted(name for name in sys.modules if re.match(behind_lazy_modules, name))
    exports, constants = [], []
    functions: list[str] = []
    for name in [*listed, "__version__"] if module is tt else listed:
        member = getattr(module, name)
        if isinstance(member, Operation):
            functions += definitions(name, member)
        elif inspect.ismodule(member) or callable(member):
            origin = module.__name__ if inspect.ismodule(member) else source_of(name, member, places)
            exports.append(f"from {origin} import {name} as {name}")
        else:
            kind = type(member).__name__
            constants.append(f"{name}: {'builtins.float' if kind == 'float' else 'None' if member is None else kind}")
    names = textwrap.fill(", ".join(f'"{name}"' for name in module.__all__), 116)
    listing = f"__all__ = [\n{textwrap.indent(names, '    ')}\n]\n"
    return with_imports(exports, "\n".join([listing, *constants, "", *functions]))


def methods_stub() -> str:
    methods = [text for name, each in sorted(OPERATIONS["Tensor"].items()) for text in definitions(name, each, "    ")]
    return with_imports([], "\n".join(["@type_check_only\nclass Methods:", *methods]))


def with_docstrings(source: str, module: Any) -> str:
    lines = source.splitlines()
    edits: list[tuple[int, int, list[str]]] = []
    for cls in ast.parse(source).body:
        if not (isinstance(cls, ast.ClassDef) and cls.name in tt.__all__):
            continue
        owner, old_end = getattr(module, cls.name), cls.body[0].end_lineno if ast.get_docstring(cls) else None
        edits.append((cls.lineno, old_end or cls.lineno, [docstring(owner, "    ")]))
        for node in (node for node in cls.body if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")):
            first, body = node.body[0].lineno - 1, [docstring(getattr(owner, node.name), " " * 8)]
            if any("setter" in ast.dump(each) for each in node.decorator_list):
                continue
            heading = [] if ast.get_docstring(node) else [lines[first].removesuffix(" ...")]
            edits.append((first, node.end_lineno or 0, heading + body))
    for start, stop, new in sorted(edits, reverse=True):
        lines[start:stop] = new
    return "\n".join(lines) + "\n"


def files() -> dict[Path, str]:
    found = {PACKAGE / "_methods.pyi": methods_stub()}
    for name in (*MODULES, *ARRAY_API):
        module = import_module(f"tinytensor.{name}".rstrip("."))
        folder = PACKAGE.joinpath(*name.split("."))
        path = folder / "__init__.pyi" if hasattr(module, "__path__") else folder.with_suffix(".pyi")
        found[path] = module_stub(module)
    for name in CLASS_STUBS:
        path = PACKAGE.joinpath(*name.split(".")).with_suffix(".pyi")
        found[path] = with_docstrings(path.read_text(encoding="utf-8"), import_module(f"tinytensor.{name}"))
    return found
