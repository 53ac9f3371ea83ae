"""Turn a function's tree into a graph.

PyTorch has compiled the function before printing it. So every operator is a call, no argument of a function is left
out, and only its last statement returns: `break`, `continue` and early returns have become branches.
"""

from __future__ import annotations

import ast
import math
from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from sys import maxsize
from typing import TYPE_CHECKING, Any

import tinytensor as tt
from tinytensor._graph.graph import Graph, Node, Value, values_in
from tinytensor._graph.operators import NAMESPACES, drop_unread_results
from tinytensor._graph.runner import Program
from tinytensor._graph.script.objects import named_by
from tinytensor._graph.script.operators import NUMBERED, OPERATORS, UPGRADED_BEFORE, gives_list, only_reads, resolve
from tinytensor._graph.script.syntax import Type, dotted, text_of, type_of, unexpected
from tinytensor._graph.script.values import EnumMember, fits

if TYPE_CHECKING:
    from tinytensor._graph.script.code import Code, Function

NUMBERS = {"inf": math.inf, "nan": math.nan, "infj": complex(0, math.inf), "nanj": complex(0, math.nan)}
BUILT_INS = {
    "int": "aten::Int", "float": "aten::Float", "bool": "aten::Bool", "str": "aten::str", "sorted": "aten::sorted",
    "print": "prim::Print",
}
# `annotate` with one of these types takes the number out of a tensor
IMPLICIT = {("int",): "aten::Int", ("float",): "aten::Float", ("number",): "aten::ScalarImplicit"}
LONGEST_LITERAL = 256
DTYPES_OF_LISTS = {("List", ("int",)): tt.int64, ("List", ("bool",)): tt.bool}


class Lowering:
    """An expression becomes an argument of a node: a value or a constant."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.nodes: list[Node] = []
        self.names: ChainMap[str, Any] = ChainMap()  # a map for each open block
        self.tuples: dict[Value, list[Any]] = {}
        self.types: dict[Value, Type] = {}  # where the text has one

    def graph(self, function: Function, *known: Any) -> Graph:
        """The first parameters may have `known` values. They are inputs all the same."""
        inputs = [Value(name) for name in function.parameters]
        self.types.update(zip(inputs, function.parameters.values(), strict=True))
        output = self.inline(function, [*known, *inputs[len(known):]])
        drop_unread_results(graph := simplified(Graph(inputs, self.nodes, [output])))
        return graph

    def evaluate(self, node: ast.expr) -> Any:
        output = self.expression(node)
        return Program(Graph([], self.nodes, [output]), resolve)()[0] if self.nodes else output

    def inline(self, function: Function, args: Sequence[Any]) -> Any:
        outer, self.names = self.names, ChainMap(dict(zip(function.parameters, args, strict=True)))
        output = self.body(function.tree.body)
        self.names = outer
        return output

    def body(self, statements: list[ast.stmt]) -> Any:
        *others, last = statements
        if type(last) is not ast.Return or last.value is None:
            raise unexpected(last)
        self.statements(others)
        return self.expression(last.value)

    def emit(self, operator: str, *args: Any, kwargs: dict[str, Any] | None = None) -> Any:
        self.nodes.append(Node(operator, args, kwargs or {}, result := Value()))
        return result

    # Statements

    def statements(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            match statement:
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    self.assign(target, value)
                case ast.If(test, first, second):
                    self.branch(self.expression(test), first, second)
                case ast.Expr(ast.Call(ast.Attribute(ast.Name("torch"), "sort"), args)):  # a tensor's has results
                    self.emit("prim::sort", *self.each(args))
                case ast.Expr(value):
                    self.expression(value)
                case ast.For(ast.Name(counter), ast.Call(ast.Name("range"), [count]), body, []):
                    self.loop(self.expression(count), counter, "", body)
                case ast.While(ast.Name(condition), body, []):
                    self.loop(maxsize, "", condition, body)
                case ast.With([ast.withitem(manager, ast.Name() | None as target)], body):
                    entered = self.emit("prim::Enter", self.expression(manager))
                    self.names[dotted(target) if target else ""] = entered
                    self.statements(body)
                    self.emit("prim::Exit")
                case ast.FunctionDef(name):  # for `fork`
                    self.names[f"{name}()"] = statement
                case ast.Pass():
                    pass
                case _:
                    raise unexpected(statement)

    def assign(self, target: ast.expr, source: ast.expr) -> None:
        match target:
            case ast.Name(name) if dotted(source).startswith("__torch__.") and self.function(source):
                self.names[f"{name}()"] = self.function(source)  # so that it can be called, and nothing else
            case ast.Name(name):
                self.names[name] = self.expression(source)
            case ast.Tuple(targets) if all(type(each) is ast.Name for each in targets):
                self.names.update(zip(map(dotted, targets), self.unpack(source, len(targets)), strict=True))
            case ast.Attribute(instance, name) if name in self.code.attribute_names:
                self.emit("prim::SetAttr", self.expression(instance), name, self.expression(source))
            case _:
                raise unexpected(target)

    def unpack(self, source: ast.expr, count: int) -> list[Any]:
        if type(source) is ast.Tuple:
            return self.each(source.elts)
        whole, items = self.expression(source), [Value() for _ in range(count)]
        if type(whole) is Value and whole in self.tuples:
            return self.tuples[whole]
        if dotted(getattr(source, "func", source)).startswith("torch.") and self.nodes[-1].result is whole:
            if self.nodes[-1].operator == "prim::listed":
                self.nodes.pop()
            self.nodes[-1].result = items
        else:
            self.nodes.append(Node("prim::listed", [whole], {}, items))
        return items

    @contextmanager
    def block(self, inputs: Sequence[Value] = ()) -> Iterator[Graph]:
        graph, outer = Graph(inputs, [], []), self.nodes
        self.nodes, self.names = graph.nodes, self.names.new_child()
        yield graph
        self.nodes, self.names = outer, self.names.parents

    def branch(self, condition: Any, *bodies: list[ast.stmt]) -> None:
        if type(condition) is bool:
            return self.statements(bodies[0] if condition else bodies[1])
        blocks, scopes = [], []
        for body in bodies:
            with self.block() as block:
                self.statements(body)
                blocks.append(block)
                scopes.append(self.names)
        assigned = {**scopes[0].maps[0], **scopes[1].maps[0]}
        names = [name for name in assigned if name.isidentifier() and all(name in scope for scope in scopes)]
        for block, scope in zip(blocks, scopes, strict=True):
            block.outputs = [scope[name] for name in names]
        self.nodes.append(Node("prim::If", [condition], {}, self.define(names), blocks=blocks))

    def loop(self, most: Any, counter: str, condition: str, body: list[ast.stmt]) -> None:
        assigned = (each.id for statement in body for each in ast.walk(statement)
                    if type(each) is ast.Name and type(each.ctx) is ast.Store)
        carried = [name for name in dict.fromkeys(assigned) if name in self.names]
        test = ast.Name(condition) if condition else ast.Constant(True)
        args = [most, self.expression(test), *(self.names[name] for name in carried)]
        with self.block() as block:
            block.inputs = self.define([counter, *carried])
            self.statements(body)
            block.outputs = [self.expression(test), *(self.names[name] for name in carried)]
        self.nodes.append(Node("prim::Loop", args, {}, self.define(carried), blocks=[block]))

    def define(self, names: list[str]) -> list[Value]:
        values = [Value(name) for name in names]
        self.names.update(zip(names, values, strict=True))
        return values

    # Expressions

    def each(self, nodes: list[ast.expr]) -> list[Any]:
        return [self.expression(node) for node in nodes]

    def expression(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name) if name in self.names:
                return self.names[name]
            case ast.Constant(str()):
                return text_of(node)
            case ast.Constant(None | int() | float() | complex() as number):
                return number
            case ast.Call(callee, args, keywords):
                return self.call(node, callee, args, keywords)
            case ast.Attribute(ast.Name("CONSTANTS"), name) if int(name[1:]) < len(self.code.constants):
                return self.constant(int(name[1:]))
            case ast.Attribute() if type(member := self.code.definitions.get(dotted(node))) is EnumMember:
                return member
            case ast.Attribute(instance, name) if name in self.code.attribute_names:
                return self.attribute(self.expression(instance), name)
            case ast.List(items):  # each run needs a list of its own
                return self.emit("prim::ListConstruct", *self.each(items))
            case ast.Tuple(items):
                parts = self.each(items)
                self.tuples[whole := self.emit("prim::TupleConstruct", *parts)] = parts
                return whole
            case ast.Dict(keys, items):
                pairs = [self.expression(part) for pair in zip(keys, items, strict=True) for part in pair if part]
                return self.emit("prim::DictConstruct", *pairs)
            case ast.Subscript(whole, ast.Slice(ast.expr() as start, ast.expr() as end, None)):
                return self.emit("prim::TupleSlice", *self.each([whole, start, end]))
            case ast.Subscript(container, key):
                whole, index = self.each([container, key])
                parts = self.tuples.get(whole, []) if type(whole) is Value else []
                is_known = type(index) is int and 0 <= index < len(parts)
                return parts[index] if is_known else self.emit("aten::__getitem__", whole, index)
            case ast.Name(name) if name in NUMBERS:
                return NUMBERS[name]
            case ast.UnaryOp(ast.USub(), ast.Constant() | ast.Name("inf" | "nan" | "infj" | "nanj") as number):
                return -self.expression(number)
            case ast.BinOp(real, ast.Add() | ast.Sub() as sign, imaginary):
                a, b = self.each([real, imaginary])
                return complex(a, b.imag if type(sign) is ast.Add else -b.imag)
        raise unexpected(node)

    def constant(self, index: int) -> Any:
        return self.code.constants[index]

    def attribute(self, instance: Any, name: str) -> Any:
        return self.emit("prim::GetAttr", instance, name)

    def function(self, node: ast.expr) -> Function | None:
        found = self.names.get(f"{dotted(node)}()") or self.code.definitions.get(dotted(node))
        return found if callable(found) else None

    def call_function(self, function: Function, args: Sequence[Any]) -> Any:
        return self.emit("prim::CallFunction", function, *args)

    def call_method(self, name: str, instance: Any, args: Sequence[Any]) -> Any:
        return self.emit("prim::CallMethod", name, instance, *args)

    def call(self, node: ast.expr, callee: ast.expr, args: list[ast.expr], keywords: list[ast.keyword]) -> Any:
        name = dotted(callee)
        match name.split("."), args:
            case ["torch", operator], _:
                return self.operation(f"aten::{operator}", args, keywords)
            case ["ops", namespace, operator], _:
                return self.operation(f"{namespace}::{operator}", args, keywords)
            case _ if keywords:
                raise unexpected(node)
            case [_], _ if name in BUILT_INS:
                return self.emit(BUILT_INS[name], *self.each(args))
            case ["getattr"], [instance, key] if text_of(key) in self.code.attribute_names:
                return self.attribute(self.expression(instance), text_of(key))
            case ["annotate"], [kind, source] if type_of(kind) in IMPLICIT:
                return self.emit(IMPLICIT[type_of(kind)], self.expression(source))
            case ["annotate" | "unchecked_cast"], [kind, source]:
                if type(value := self.expression(source)) is Value:
                    self.types[value] = type_of(kind)
                return value
            case ["uninitialized"], [_]:
                return None
            case ["isinstance"], [source, kinds]:
                union = "Union", *map(type_of, kinds.elts if type(kinds) is ast.Tuple else [kinds])
                return self.emit("prim::isinstance", partial(fits, union, self.code), self.expression(source))
            case ["fork" | "awaitable"], [ast.Name(forked)] if f"{forked}()" in self.names:
                return self.body(self.names.pop(f"{forked}()").body)  # it runs at once, and its future is its result
            case ["__torch__", *_, "__new__"], [cls] if self.code[dotted(cls)].kind == "Class":
                return self.emit("prim::CreateObject", self.code[dotted(cls)])
            case _ if (function := self.function(callee)) and len(args) == len(function.parameters):
                return self.call_function(function, self.each(args))
            case ["__torch__", *_], _ if (cls := self.code[name]).kind == "NamedTuple":
                return self.emit("prim::NamedTuple", cls.__name__, tuple(cls.attributes), *self.each(args))
        match callee:
            case ast.Attribute(instance, method) if (method, 1 + len(args)) in self.code.signatures:
                return self.call_method(method, self.expression(instance), self.each(args))
            case ast.Attribute(tensor, "tolist"):
                return self.emit("prim::tolist", self.expression(tensor))
        raise unexpected(node)

    def operation(self, operator: str, nodes: list[ast.expr], keywords: list[ast.keyword]) -> Any:
        if operator not in OPERATORS and operator.partition("::")[0] not in NAMESPACES:
            raise NotImplementedError(f"the operator {operator} is not supported")
        args, kwargs = self.each(nodes), {str(keyword.arg): self.expression(keyword.value) for keyword in keywords}
        for key, table in (NUMBERED[""] | NUMBERED.get(operator, {})).items():
            place: Any = kwargs if key in kwargs else args if type(key) is int and key < len(args) else None
            if place is not None:
                is_known = type(place[key]) is not Value
                place[key] = named_by(table, place[key]) if is_known else self.emit("prim::named_by", table, place[key])
        if operator in ("aten::tensor", "aten::as_tensor") and type(args[0]) is Value and not kwargs.get("dtype"):
            kwargs["dtype"] = DTYPES_OF_LISTS.get(self.types.get(args[0], ()))  # which an empty list does not show
        if self.code.version < UPGRADED_BEFORE.get(operator, 0):
            operator = operator.replace("aten::", "old::")
        result = self.emit(operator, *args, kwargs=kwargs)
        return self.emit("prim::listed", result) if gives_list(operator, len(args)) else result


def simplified(graph: Graph) -> Graph:
    """A list or a tuple that nodes only read becomes an argument of theirs, where the passes can see its items."""
    nodes = list(graph.all_nodes())
    blocks = [graph, *(block for node in nodes for block in node.blocks)]
    literals = {node.results[0]: node.args for node in nodes if len(node.args) <= LONGEST_LITERAL
                and node.operator in ("prim::ListConstruct", "prim::TupleConstruct")}
    for kept in [block.outputs for block in blocks] + [node.args for node in nodes if not only_reads(node.operator)]:
        for value in values_in(kept):
            literals.pop(value, None)

    def literal(argument: Any) -> Any:
        return literals.get(argument, argument) if type(argument) is Value else argument

    # A trace puts each size into a tensor, mostly just to take it out again.
    others = [*(block.outputs for block in blocks), *(
        [node.args, *node.kwargs.values()] for node in nodes if node.operator != "aten::Int")]
    needed = set(values_in(others))
    for node in nodes:
        if node.operator == "prim::NumToTensor" and needed.isdisjoint(node.results):
            node.operator = "aten::Int"
        node.args, node.kwargs = [*map(literal, node.args)], {key: literal(each) for key, each in node.kwargs.items()}
    for block in blocks:
        block.nodes = [node for node in block.nodes if type(node.result) is list or node.result not in literals]
    return graph
