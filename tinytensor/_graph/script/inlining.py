"""What `freeze` makes of a method: one graph for one module, whose weights are inputs, as the passes expect."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from tinytensor import Tensor
from tinytensor._graph.graph import Node, Value
from tinytensor._graph.passes import optimized
from tinytensor._graph.passes.roles import roles_in
from tinytensor._graph.runner import Program
from tinytensor._graph.script.code import Function
from tinytensor._graph.script.lowering import Lowering
from tinytensor._graph.script.objects import Instance, get_attribute, weights_at
from tinytensor._graph.script.operators import resolve

MOST_STATEMENTS, DEEPEST_CALLS = 500_000, 20  # beyond which a call stays one
CONDITIONS = {f"aten::{name}" for name in "__is__ __isnot__ __not__ Bool eq ne lt le gt ge".split()}
Setting = bool | int | float | str | Instance | None


class Inlining(Lowering):
    """An attribute that no code assigns is read now. The graph holds for as long as those `settings` do."""

    def __init__(self, method: Function, varying: set[str]) -> None:
        super().__init__(method.code)
        self.assigned = varying | {node.attr for function in self.code.functions() for node in ast.walk(function.tree)
                                   if type(node) is ast.Attribute and type(node.ctx) is ast.Store}
        self.settings: dict[tuple[Any, str], Any] = {}
        self.places: dict[tuple[Any, str], Value] = {}  # of the weights
        self.constants: dict[int, Value] = {}  # the weights of a module that PyTorch has frozen
        self.tensors: dict[Value, Tensor] = {}
        self.room, self.depth = MOST_STATEMENTS, 0

    def weight(self, table: dict[Any, Value], key: Any, tensor: Tensor) -> Value:
        self.tensors[value := table.setdefault(key, Value())] = tensor
        return value

    def attribute(self, instance: Any, name: str) -> Any:
        if self.is_own(instance) and name in instance._class_.attributes and name not in self.assigned:
            if isinstance(value := get_attribute(instance, name), Tensor):
                return self.weight(self.places, (instance, name), value)
            if isinstance(value, Setting):
                return self.settings.setdefault((instance, name), value)
        return super().attribute(instance, name)

    def constant(self, index: int) -> Any:
        value = super().constant(index)
        return self.weight(self.constants, index, value) if isinstance(value, Tensor) and value.ndim else value

    def is_own(self, instance: Any) -> bool:
        return isinstance(instance, Instance) and instance._class_.code is self.code

    def emit(self, operator: str, *args: Any, kwargs: dict[str, Any] | None = None) -> Any:
        known = [self.tensors.get(each, each) if type(each) is Value and "__is" in operator else each for each in args]
        if operator in CONDITIONS and not kwargs and all(
            isinstance(each, Setting) or (isinstance(each, Tensor) and known[-1] is None) for each in known
        ):
            with suppress(TypeError):  # of a None, after an assertion that it is not
                return resolve(Node(operator, known, {}, []))[0](*known)
        return super().emit(operator, *args, kwargs=kwargs)

    def statements(self, statements: list[ast.stmt]) -> None:
        self.room -= len(statements) + 1
        super().statements(statements)

    def call_function(self, function: Function, args: Sequence[Any]) -> Any:
        if self.room < 0 or self.depth > DEEPEST_CALLS or len(args) != len(function.parameters):
            return super().call_function(function, args)
        self.depth += 1
        result = self.inline(function, args)
        self.depth -= 1
        return result

    def call_method(self, name: str, instance: Any, args: Sequence[Any]) -> Any:
        if self.is_own(instance) and name in instance._class_.methods:
            return self.call_function(instance._class_.methods[name], [instance, *args])
        return super().call_method(name, instance, args)


class Specialised:
    settings: list[tuple[Any, str, Any]]

    def __init__(self, method: Function, module: Any, last: Specialised | None) -> None:
        """What the caller has changed since the `last` is read in each run from now on, unless it is `training`."""
        self.varying: set[str] = set() if last is None else last.varying | {
            name for owner, name, value in last.settings if get_attribute(owner, name) is not value} - {"training"}
        inlining = Inlining(method, self.varying)
        graph = inlining.graph(method, module)
        graph.inputs += [*inlining.places.values(), *inlining.constants.values()]
        self.program = Program(optimized(graph, inlining.tensors, resolve), resolve)
        self.module, self.roles = module, list(roles_in(graph, inlining.tensors))
        self.places, self.settings = [*inlining.places], [(*place, each) for place, each in inlining.settings.items()]
        self.constants = [inlining.tensors[value] for value in inlining.constants.values()]

    def weights_of(self, module: Any) -> list[Tensor] | None:
        """Its last inputs, or None if the module has changed too much for it."""
        found = weights_at(self.places, self.settings) if module is self.module else None
        return None if found is None else found + self.constants
