"""The classes and functions of a file."""

from __future__ import annotations

import ast
import operator
from collections.abc import Iterator
from typing import Any

from tinytensor._graph.runner import Program
from tinytensor._graph.script.lowering import Lowering
from tinytensor._graph.script.operators import resolve, run
from tinytensor._graph.script.syntax import Type, dotted, parse, text_of, type_of, type_text, unexpected
from tinytensor._graph.script.values import EnumMember, from_caller, to_caller
from tinytensor._serialization.errors import LoadError

KINDS = "Class", "Module", "NamedTuple", "Enum", "Interface", "ModuleInterface"


class Code:
    """All that a file defines, by qualified name. A pickle holds its text and its constants."""

    def __init__(self, sources: dict[str, bytes], version: int) -> None:
        self.sources, self.version = sources, version
        self.constants: tuple[Any, ...] = ()
        self.definitions: dict[str, Any] = {}
        self.signatures: set[tuple[str, int]] = set()  # of the methods: a name, and how many parameters
        self.attribute_names = {"name", "value"}  # of an enum's members
        for prefix, source in sources.items():
            for statement in parse(source):
                match statement:
                    case ast.FunctionDef(name):
                        Function(self, f"{prefix}.{name}", statement)
                    case ast.ClassDef(name):
                        Class(self, f"{prefix}.{name}", statement)
                    case ast.Import() | ast.Assign([ast.Name("op_version_set")]):  # early versions begin so
                        pass
                    case _:
                        raise unexpected(statement)

    def __getitem__(self, name: str) -> Any:
        if name not in self.definitions:
            raise LoadError(f"it names {name[:200]}, which it does not define and tinytensor lacks")
        return self.definitions[name]

    def functions(self) -> Iterator[Function]:
        return (each for each in self.definitions.values() if type(each) is Function)

    def __reduce__(self) -> tuple[Any, ...]:
        return Code, (self.sources, self.version), {"constants": self.constants}


class Definition:
    def __init__(self, code: Code, name: str) -> None:
        self.code, self.name, self.__name__ = code, name, name.rpartition(".")[2]
        code.definitions[name] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.getitem, (self.code, self.name)


class Class(Definition):
    def __init__(self, code: Code, name: str, tree: ast.ClassDef) -> None:
        super().__init__(code, name)
        self.kind = dotted(tree.bases[0]) if tree.bases else "Class"
        self.attributes: dict[str, Type] = {}
        self.finals: dict[str, ast.expr] = {}
        self.lists: dict[str, list[str]] = {}  # the names of its parameters, buffers and hooks
        self.methods: dict[str, Function] = {}
        self.members: list[EnumMember] = []
        if self.kind not in KINDS:
            raise unexpected(tree.bases[0])
        for statement in tree.body:
            self.add(statement)
        code.attribute_names.update(self.attributes)

    def add(self, statement: ast.stmt) -> None:
        match statement:
            case ast.FunctionDef(name):
                self.code.signatures.add((name, len(statement.args.args)))
                if not self.kind.endswith("Interface"):
                    self.methods[name] = Function(self.code, f"{self.name}.{name}", statement)
            case ast.Assign([ast.Name(name)], value) if self.kind == "Enum":
                self.members.append(member := EnumMember(self, name, Lowering(self.code).evaluate(value)))
                self.code.definitions[f"{self.name}.{name}"] = member
            case ast.AnnAssign(ast.Name(name), annotation, None):
                self.attributes[name] = type_of(annotation)
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                self.finals[name] = value
            case ast.Assign([ast.Subscript(ast.Name("__annotations__"), key)], annotation):
                self.attributes[text_of(key)] = type_of(annotation)
            case ast.Assign([ast.Name(name)], ast.List(names)):
                self.lists[name] = [text_of(each) for each in names]
            case _:
                raise unexpected(statement)

    def final(self, name: str) -> Any:
        return Lowering(self.code).evaluate(self.finals[name])


class Function(Definition):
    """Or a method. The file's code calls its program, and Python calls the object itself."""

    def __init__(self, code: Code, name: str, tree: ast.FunctionDef) -> None:
        super().__init__(code, name)
        self.tree = tree
        self.parameters = {each.arg: type_of(each.annotation) for each in tree.args.args}
        self.defaults: dict[str, Any] = {}
        self.program: Program | None = None

    def compile(self) -> Program:
        try:
            defaults = map(Lowering(self.code).evaluate, reversed(self.tree.args.defaults))
            self.defaults = dict(zip(reversed(self.parameters), defaults, strict=False))
            self.program = Program(Lowering(self.code).graph(self), resolve)
        except NotImplementedError as error:
            cause = str(error).partition("; in PyTorch")[0]  # that remedy is for a .pt2 file
            raise NotImplementedError(f"{cause} (in {self.name})") from None
        return self.program

    def __call__(self, instance: Any, /, *args: Any, **keywords: Any) -> Any:
        program = self.program or self.compile()
        if len(args) >= len(self.parameters):
            raise self.misused(f"takes at most {len(self.parameters) - 1} arguments, but got {len(args)}")
        values = [instance]
        for position, (name, kind) in enumerate(list(self.parameters.items())[1:]):
            if position >= len(args) and name not in keywords and name not in self.defaults:
                raise self.misused(f"lacks a value for {name!r}")
            given = args[position] if position < len(args) else keywords.pop(name, self.defaults.get(name))
            try:
                values.append(from_caller(given, kind, self.code))
            except (TypeError, OverflowError) as error:
                raise self.misused(f"takes {type_text(kind)} for {name!r}: {error}") from None
        if keywords:
            raise self.misused(f"has no parameter {next(iter(keywords))!r}, or got it twice")
        program, weights = instance._program_for_(self) or (program, ())
        return to_caller(run(program, [*values, *weights]))

    def misused(self, problem: str) -> RuntimeError:
        return RuntimeError(f"{self.__name__}() {problem}")
