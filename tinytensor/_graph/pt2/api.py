"""`export.load`, and the program and the module that it leads to."""

from __future__ import annotations

import json
from os import PathLike
from typing import IO, Any, NoReturn

from tinytensor import Tensor, export
from tinytensor._core.device import CPU
from tinytensor._graph.graph import Graph, Node, Value
from tinytensor._graph.module import GraphModule, Weight
from tinytensor._graph.pt2.archive import PROGRAM, Package
from tinytensor._graph.pt2.constraints import Constraints, GuardError
from tinytensor._graph.pt2.nodes import Reader, compiled, union
from tinytensor._graph.pt2.trees import Fields, NamedItems, read_tree
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.formats import read_file
from tinytensor._serialization.reading import Options, Source

OLDEST_SCHEMA, NEWEST_SCHEMA, OPSET = (8, 7), (8, 20), 10
TABLES = {"parameter": "_parameters", "buffer": "_buffers", "tensor_constant": ""}


class Description:
    """All of a program but its tensors. It never changes."""

    def __init__(self, text: bytes) -> None:
        self.text, whole = text, json.loads(text)
        major, minor = whole["schema_version"]["major"], whole["schema_version"]["minor"]
        if not OLDEST_SCHEMA <= (major, minor) <= NEWEST_SCHEMA or whole["opset_version"].get("aten", OPSET) != OPSET:
            raise LoadError(f"PyTorch {whole.get('torch_version')} wrote it, in schema {major}.{minor} and with the "
                            f"operators {whole['opset_version']}; only the files of 2.7 to 2.13 are supported")
        module = whole["graph_module"]
        signature, fields = module["module_call_graph"][0]["signature"], module.get("treespec_namedtuple_fields", {})
        self.inputs, self.outputs = read_tree(signature["in_spec"], fields), read_tree(signature["out_spec"], fields)
        self.weights: list[Weight] = []
        wanted = self.read_graph(module["graph"], module["signature"])
        self.program = compiled(self.graph)
        args, keywords = self.inputs.children
        self.names = signature.get("forward_arg_names") or [*(f"arg_{i}" for i in args.keys), *keywords.keys]
        paths = [(str(self.names[key] if place == 0 else key), *keys) for place, key, *keys in self.inputs.paths()]
        if (len(paths), len(self.outputs.paths())) != (len(wanted), len(self.graph.outputs)):
            raise LoadError("it is damaged: its signature does not fit its graph")
        self.constraints = Constraints(wanted, paths, whole["range_constraints"])
        self.guards = [*map(str, whole.get("guards_code", []))]

    def read_graph(self, description: dict[str, Any], signature: dict[str, Any]) -> list[Any]:
        """Its inputs become the weights and then the user's, whose constraints are returned."""
        reader = Reader(description, [])
        values = [reader.result(each) for each in description["inputs"]]
        held: dict[str, Value] = {}
        given, wanted = list[Value](), list[Any]()
        for value, (kind, spec) in zip(values, map(union, signature["input_specs"]), strict=True):
            if kind in TABLES:
                self.weights.append(Weight(spec[f"{kind}_name"], TABLES[kind], spec.get("persistent", True)))
                held[spec[f"{kind}_name"]] = value
            elif kind == "token":
                reader.values[value.name] = None
            else:
                given.append(value)
                if kind == "constant_input":
                    wanted.append((reader.argument(*union(spec["value"])),))
                elif value.sizes is not None:
                    wanted.append([*value.sizes])
                else:
                    size = description["sym_int_values"][value.name]
                    wanted.append((size["as_int"],) if "as_int" in size else size["as_expr"]["expr_str"])
        outputs, written = [], {}
        for output, (kind, spec) in zip(reader.outputs(), map(union, signature["output_specs"]), strict=True):
            if kind == "user_output":
                outputs.append(output)
            elif kind.endswith("_mutation"):
                name = spec[kind.replace("_mutation", "_name")]
                written[output] = reader.values[name] if kind == "user_input_mutation" else held[name]
                reader.nodes.append(Node("aten::copy_", [written[output], output], {}, Value()))
            elif kind != "token":
                raise LoadError(f"it gives a {kind}, and tinytensor has no autograd")
        self.graph = Graph([*held.values(), *given], reader.nodes, [written.get(each, each) for each in outputs])
        return wanted


class ExportedModule(GraphModule):
    """What `ExportedProgram.module` gives. It takes the arguments that the model was exported with."""

    def __init__(self, description: Description, check_guards: bool) -> None:
        super().__init__(description.graph, description.program, description.weights)
        self._description_, self._check_guards_ = description, check_guards
        try:
            self._guards_ = description.constraints.read_guards(description.guards if check_guards else [])
        except NotImplementedError as error:
            raise NotImplementedError(f"module: {error}; check_guards=False leaves the guards out") from None

    def forward(self, *args: Any, **keywords: Any) -> Any:
        description, leaves = self._description_, list[Any]()
        description.inputs.flatten((args, keywords), leaves)
        description.constraints.check(leaves)
        if not all(verdicts := self._guards_(*leaves)):
            failed = next(text for text, holds in zip(description.guards, verdicts, strict=True) if not holds)
            raise GuardError(f"the inputs fail a guard of the program: {failed}")
        return description.outputs.unflatten(iter(self._program_(*self._read_weights_(), *leaves)))

    def train(self, mode: bool = True) -> NoReturn:
        """Raises, as `eval` does."""
        raise NotImplementedError("an exported program stays in the mode that its model was exported in")

    def extra_repr(self) -> str:
        return f"forward({', '.join(map(str, self._description_.names))}), {len(self._graph_.nodes)} nodes"

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild_module, (self._description_.text, self._check_guards_), self.__getstate__()


def _rebuild_module(text: bytes, check_guards: bool) -> ExportedModule:
    """Pickles name it, with the program's JSON as its file had it. Their state has the weights."""
    return ExportedModule(Description(text), check_guards)


class ExportedProgram:
    """What `load` gives. `state_dict` has its parameters and persistent buffers, and `constants` its other tensors."""

    def __init__(self, text: bytes, state_dict: dict[str, Tensor], constants: dict[str, Tensor]) -> None:
        self._description, self.state_dict, self.constants = Description(text), state_dict, constants

    def module(self, check_guards: bool = True) -> ExportedModule:
        """A `Module` that runs the program, on these very tensors.

        Its inputs' sizes are always checked. `check_guards` adds the further conditions that tracing came across.
        """
        module = ExportedModule(self._description, bool(check_guards))
        tensors = self.constants | self.state_dict
        module._fill_(tensors[weight.name] for weight in self._description.weights)
        return module

    def __reduce__(self) -> tuple[Any, ...]:
        return ExportedProgram, (self._description.text, self.state_dict, self.constants)

    def __str__(self) -> str:
        graph = self._description.graph
        return "\n    ".join([f"ExportedProgram{tuple(graph.inputs)}:", *map(repr, graph.nodes), f"{graph.outputs}"])


def load(
    f: str | PathLike[str] | IO[bytes], *, extra_files: dict[str, Any] | None = None,
    expected_opset_version: dict[str, int] | None = None, mmap: bool = False,
) -> ExportedProgram:
    """The program in a `.pt2` file, from a path or a binary file object. Its `module()` runs it.

    Nothing in the file runs as Python, and what cannot be run is refused now. `extra_files` gets the texts that were
    saved beside the program. `mmap=True` leaves the weights on the file's own pages, copy-on-write.

    >>> tt.export.load("model.pt2").module()(tt.ones(1, 4))  # doctest: +SKIP
    """

    def read(source: Source) -> ExportedProgram:
        package = Package(source)
        try:
            program = ExportedProgram(package.read(PROGRAM), {}, {})
            program.state_dict, program.constants = package.tensors("weights"), package.tensors("constants")
            program.module(check_guards=False)  # it checks the weights' names
        except (KeyError, IndexError, AttributeError, TypeError) as error:
            raise LoadError(f"it is damaged: {error!r}") from error
        if (expected_opset_version or {}).get("aten", OPSET) != OPSET:
            raise LoadError(f"it has version {OPSET} of ATen's operators, not {expected_opset_version}")
        if extra_files is not None:
            extra_files.update(package.extra_files())
        return program

    with CPU:
        program: ExportedProgram = read_file("export.load", f, Options((), mmap=bool(mmap)), read)
    return program


EXPORTS = {"ExportedProgram": ExportedProgram, "load": load}
# Pickles name these too, but programs should not.
_PICKLED: list[Any] = [_rebuild_module, Fields, GuardError, NamedItems]
for _member in _PICKLED:
    _member.__module__, _member.__qualname__ = export.__name__, f"_{_member.__name__.lstrip('_')}"
    setattr(export, _member.__qualname__, _member)
