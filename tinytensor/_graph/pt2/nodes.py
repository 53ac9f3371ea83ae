"""Turns the JSON of a graph into a `Graph`. The tags and numbers are those of torch/_export/serde/schema.py."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import tinytensor as tt
from tinytensor._core.dtype import BY_NAME
from tinytensor._graph.composites import HIGHER_ORDER
from tinytensor._graph.graph import Graph, Node, Value
from tinytensor._graph.operators import drop_unread_results, resolve
from tinytensor._graph.runner import Program

MOST_NESTED = 32  # graphs within graphs
POSITIONAL = 1

_DTYPE_NAMES = {
    1: "uint8", 2: "int8", 3: "int16", 4: "int32", 5: "int64", 6: "float16", 7: "float32", 8: "float64",
    10: "complex64", 11: "complex128", 12: "bool", 13: "bfloat16", 28: "uint16", 29: "float8_e4m3fn",
    30: "float8_e5m2", 31: "float8_e4m3fnuz", 32: "float8_e5m2fnuz", 33: "float8_e8m0fnu", 34: "uint32", 35: "uint64",
}
DTYPES = {number: BY_NAME[name] for number, name in _DTYPE_NAMES.items()}
NUMBERED: dict[str, dict[int, Any]] = {
    "as_scalar_type": DTYPES, "as_layout": {7: tt.strided},
    "as_memory_format": {1: tt.contiguous_format, 2: tt.channels_last, 3: tt.channels_last_3d, 4: tt.preserve_format},
}
PLAIN = {"as_int": int, "as_bool": bool, "as_string": str, "as_operator": str}
UNIONS = {"as_sym_int", "as_sym_bool", "as_sym_float", "as_optional_tensor"}
# The tag of each list's items
LISTS = {f"{tag}s": tag for tag in ("as_tensor", "as_int", "as_bool", "as_float", "as_string", *UNIONS)} | {
    "as_nested_tensors": "as_tensors", "as_int_lists": "as_ints", "as_float_lists": "as_floats"}

# These only run a graph. Each function takes the operator's arguments, and gives that graph and its inputs.
WRAPPERS: dict[str, Callable[..., tuple[Any, Sequence[Any]]]] = {
    "wrap_with_set_grad_enabled": lambda enabled, graph, *args: (graph, args),
    "wrap_with_autocast": lambda device_type, dtype, enabled, cache_enabled, graph, *args: (graph, args),
    "invoke_subgraph": lambda graph, identifier, *args: (graph, args),
    "hints_wrapper": lambda graph, args, kwargs, hints: (graph, args),
    "strict_mode": lambda graph, args: (graph, args),
    **dict.fromkeys(["wrap", "tag_activation_checkpoint"], lambda graph, *args, **options: (graph, args)),
}


class Subgraph:
    def __init__(self, description: dict[str, Any]) -> None:
        self.description = description


def numbered(tag: str, number: int) -> Any:
    if number not in NUMBERED[tag]:
        raise NotImplementedError(f"{tag[3:].replace('_', ' ')} number {number} is not supported")
    return NUMBERED[tag][number]


def sizes_in(items: list[dict[str, Any]]) -> list[Any]:
    return [item["as_int"] if "as_int" in item else item["as_expr"]["expr_str"] for item in items]


def split_target(target: str) -> tuple[str, str]:
    """The operator and its overload."""
    if target.startswith("torch.ops."):
        namespace, name, overload = f"{target}.".split(".")[2:5]
        return f"{namespace}::{name}", "" if overload == "default" else overload
    module, _, name = target.rpartition(".")
    return f"operator::{name}" if module in ("_operator", "math", "torch") else f"python::{target}", ""


class Reader:
    """Of one graph, which has names of its own. Its nodes are added to `nodes`."""

    def __init__(self, description: dict[str, Any], nodes: list[Node], depth: int = 0) -> None:
        if depth > MOST_NESTED:
            raise ValueError(f"its graphs are nested more than {MOST_NESTED} deep")
        self.description, self.nodes, self.depth = description, nodes, depth
        self.values: dict[str, Any] = {}

    def graph(self) -> Graph:
        inputs = [self.result(each) for each in self.description["inputs"]]
        outputs = self.outputs()
        return Graph(inputs, self.nodes, outputs)

    def outputs(self) -> list[Any]:
        for node in self.description["nodes"]:
            args, keywords = [], {}
            for each in node["inputs"]:
                (tag, content), = each["arg"].items()
                if each["kind"] == POSITIONAL:
                    args.append(self.argument(tag, content))
                else:
                    keywords[each["name"]] = self.argument(tag, content)
            self.add(node["target"], args, keywords, node["outputs"])
        return [self.argument(*union(each)) for each in self.description["outputs"]]

    def argument(self, tag: str, content: Any) -> Any:
        if tag == "as_tensor" or tag == "as_name":
            name = content["name"] if tag == "as_tensor" else content
            if name not in self.values:
                raise ValueError(f"it is damaged: it uses {name!r}, which has no value")
            return self.values[name]
        if type(content) is PLAIN.get(tag):
            return content
        if tag in LISTS:
            return [self.argument(LISTS[tag], item) for item in content]
        if tag in UNIONS:
            return self.argument(*union(content))
        if tag in NUMBERED:
            return numbered(tag, content)
        match tag, content:
            case "as_none", _:
                return None
            case "as_float", _:
                return float(content)  # an infinity or a NaN is text
            case "as_complex", {"real": real, "imag": imag}:
                return complex(float(real), float(imag))
            case "as_device", {"type": "cpu"}:
                return tt.device("cpu")
            case "as_device", {"type": device}:
                raise NotImplementedError(f"it was exported for the device {device!r}; export it on the CPU")
            case "as_graph", {"graph": dict(graph)}:
                return Subgraph(graph)
            case "as_string_to_argument", dict():
                return {name: self.argument(*union(item)) for name, item in content.items()}
        raise NotImplementedError(f"an argument {tag} of {str(content)[:100]} is not supported")

    def result(self, description: dict[str, Any]) -> Any:
        """A new value or a list of them. That of a constant has no name, as nodes repeat the constant itself."""
        tag, content = union(description)
        if tag == "as_tensors":
            return [self.result({"as_tensor": item}) for item in content]
        if tag == "as_tensor":
            meta = self.description["tensor_values"].get(content["name"])  # a token has none
            value = Value(content["name"], meta and DTYPES.get(meta["dtype"]), meta and sizes_in(meta["sizes"]))
        elif tag in UNIONS and "as_name" in content:
            value = Value(content["as_name"])
        elif tag == "as_custom_obj":
            raise NotImplementedError(f"it needs an object of the class {content['class_fqn']}")
        else:
            return Value()
        self.values[value.name] = value
        return value

    def add(self, target: str, args: list[Any], keywords: dict[str, Any], outputs: list[Any]) -> None:
        operator, overload = split_target(target)
        results, blocks = [self.result(each) for each in outputs], []
        if not operator.startswith("higher_order::"):
            if any(type(arg) is Subgraph for arg in args):
                raise NotImplementedError(f"the operator {operator} cannot take a graph")
            whole = [Value() if type(each) is list else each for each in results]
            result = Value() if not results else results[0] if len(results) == 1 else whole
            self.nodes.append(Node(operator, args, keywords, result, overload=overload))
            if len(results) > 1:
                self.nodes += [Node("prim::unpack", [value], {}, items)
                               for value, items in zip(whole, results, strict=True) if value is not items]
            return
        name = operator.removeprefix("higher_order::")
        results = [value for each in results for value in (each if type(each) is list else [each])]
        if name == "with_effects":  # its token only keeps the nodes in order
            self.values[results[0].name] = None
            return self.add(args[1], args[2:], keywords, outputs[1:])
        if name.startswith("auto_functionalized"):  # ATen's own operators have functional forms
            raise NotImplementedError(f"the operator {split_target(args[0])[0]} is not supported")
        if name == "wrap_with_autocast" and args[0] == "cpu" and args[2] and args[1] is not tt.float32:
            raise NotImplementedError("autocast is not supported; cast the model with to(dtype) before exporting it")
        if name in WRAPPERS:
            given = self.inline(*WRAPPERS[name](*args, **keywords), self.nodes)
            self.values |= zip([value.name for value in results], given, strict=bool(given))
            return
        if name == "cond":
            condition, *branches, operands = args
            for branch in branches[0], branches[1]:
                nodes: list[Node] = []
                outputs = self.inline(branch, operands, nodes)
                blocks.append(Graph([], nodes, outputs))
            operator, args = "prim::If", [condition]
        elif name in HIGHER_ORDER:
            args = [self.program(arg) if type(arg) is Subgraph else arg for arg in args]
        self.nodes.append(Node(operator, args, keywords, results, blocks=blocks))

    def inline(self, graph: Subgraph, operands: Sequence[Any], nodes: list[Node]) -> list[Any]:
        reader = Reader(graph.description, nodes, self.depth + 1)
        names = [reader.result(each).name for each in graph.description["inputs"]]
        reader.values = dict(zip(names, operands, strict=True))
        return reader.outputs()

    def program(self, graph: Subgraph) -> Program:
        return compiled(Reader(graph.description, [], self.depth + 1).graph())


def compiled(graph: Graph) -> Program:
    drop_unread_results(graph)
    return Program(graph, resolve)


def union(description: dict[str, Any]) -> tuple[str, Any]:
    (tag, content), = description.items()
    return tag, content
