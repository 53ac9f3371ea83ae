"""What a program asks of its inputs. Sizes are the text of SymPy's expressions, and guards are Python's.

Either is parsed, and becomes a graph of the functions in the table here. No text is evaluated.
"""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from tinytensor import Tensor
from tinytensor._graph.graph import Graph, Node, Value
from tinytensor._graph.operators import ON_NUMBERS
from tinytensor._graph.runner import Program

LONGEST_EXPRESSION = 10_000  # characters

FUNCTIONS: dict[str, Callable[..., Any]] = ON_NUMBERS | {
    "abs": abs, "max": max, "min": min, "round": round, "int": int, "float": float, "isnan": math.isnan,
    "isfinite": math.isfinite, "sqrt": math.sqrt, "log2": math.log2, "cast_symbool_to_symint_guardless": int,
    "size": Tensor.size, "stride": Tensor.stride, "storage_offset": Tensor.storage_offset,
    # SymPy's
    "Integer": int, "Add": lambda *terms: sum(terms), "Mul": lambda *factors: math.prod(factors), "Max": max,
    "Min": min, "FloorDiv": operator.floordiv, "CleanDiv": operator.floordiv, "PythonMod": operator.mod,
    "Mod": operator.mod, "Pow": operator.pow, "PowByNatural": operator.pow,
    "And": lambda *conditions: all(conditions), "Or": lambda *conditions: any(conditions),
}
# By the names of their classes in `ast`
SIGNS = {
    "Add": "add", "Sub": "sub", "Mult": "mul", "Div": "truediv", "FloorDiv": "floordiv", "Mod": "mod", "Pow": "pow",
    "USub": "neg", "Not": "sym_not", "LShift": "lshift", "RShift": "rshift", "BitAnd": "and_", "BitOr": "or_",
    "BitXor": "xor", "Eq": "eq", "NotEq": "ne", "Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge",
}


class GuardError(AssertionError, RuntimeError):
    """PyTorch raises the first with `check_guards`, and the second without."""


def compile_expressions(texts: Sequence[str], count: int, places: Mapping[Any, int]) -> Program:
    """It gives each one's value. `places` has each input's position, by a symbol's name or by the keys after `L`."""
    inputs = [Value() for _ in range(count)]
    nodes: dict[Any, Node] = {}  # guards repeat one another's parts

    def applied(name: str, *operands: ast.expr) -> Any:
        args = [*map(read, operands)]
        return nodes.setdefault((name, *args, *map(type, args)), Node(name, args, {}, Value())).result

    def chosen(condition: ast.expr, *branches: ast.expr) -> Value:
        """Only one branch is computed, as the other may divide by zero."""
        choice = Node("prim::If", [read(condition)], {}, [Value()])
        for branch in branches:
            count, output = len(nodes), read(branch)
            choice.blocks.append(Graph([], [nodes.pop(key) for key in [*nodes][count:]], [output]))
        return nodes.setdefault(choice, choice).results[0]

    def read(node: ast.expr) -> Any:
        if (path := path_of(node)) in places:
            return inputs[places[path]]
        match node:
            case ast.Constant(value):
                return value
            case ast.Name("inf") | ast.Attribute(ast.Name("math"), "inf"):
                return math.inf
            case ast.Call(ast.Name("Symbol"), [ast.Constant(name)]) if name in places:
                return inputs[places[name]]
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("math" | "torch"), name), args) if name in FUNCTIONS:
                return applied(name, *args)
            case ast.Call(ast.Attribute(tensor, "size" | "stride" | "storage_offset" as name), []):
                return applied(name, tensor)
            case ast.Subscript(ast.Call(ast.Attribute(tensor, "size" | "stride" as name), []), dim):
                return applied(name, tensor, dim)
            case ast.BinOp(a, sign, b) | ast.Compare(a, [sign], [b]) if type(sign).__name__ in SIGNS:
                return applied(SIGNS[type(sign).__name__], a, b)
            case ast.UnaryOp(sign, a) if type(sign).__name__ in SIGNS:
                return applied(SIGNS[type(sign).__name__], a)
            case ast.IfExp(condition, a, b):
                return chosen(condition, a, b)
            case ast.BoolOp(sign, [first, *others]):
                rest = ast.BoolOp(sign, others) if len(others) > 1 else others[0]
                branches = (ast.Constant(True), rest) if isinstance(sign, ast.Or) else (rest, ast.Constant(False))
                return chosen(first, *branches)
        raise NotImplementedError(f"{ast.unparse(node)[:200]} is not supported in the expression {text[:200]}")

    outputs = []
    for text in texts:
        if len(text) > LONGEST_EXPRESSION:
            raise NotImplementedError(f"an expression has more than {LONGEST_EXPRESSION} characters")
        try:
            outputs.append(read(ast.parse(text, mode="eval").body))
        except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last is the parser's, for deep nesting
            raise NotImplementedError(f"the expression {text[:200]} is damaged, or nested too deep") from None
    return Program(Graph(inputs, [*nodes.values()], outputs), lambda node: (FUNCTIONS[node.operator], node.args, {}))


def path_of(node: ast.expr) -> Any:
    match node:
        case ast.Name("L"):
            return ()
        case ast.Subscript(inner, ast.Constant(key)) | ast.Attribute(inner, key):
            return None if (path := path_of(inner)) is None else (*path, key)
    return None


@lru_cache(256)
def read_size(text: str) -> tuple[list[str], Program | None]:
    """Its symbols, and unless it is just one of them, the program that takes their values."""
    symbols = [*dict.fromkeys(part.partition("'")[0] for part in text.split("Symbol('")[1:])]
    if text.startswith("Symbol('"):
        return symbols, None
    return symbols, compile_expressions([text], len(symbols), {symbol: i for i, symbol in enumerate(symbols)})


class Constraints:
    """Each input is a tensor with a list of sizes, an int with the text of its size, or a constant in a tuple."""

    def __init__(self, inputs: Sequence[Any], paths: Sequence[tuple[Any, ...]], ranges: Mapping[str, Any]) -> None:
        self.inputs, self.paths = inputs, paths
        self.labels = [str(path[0]) + "".join(f"[{key!r}]" for key in path[1:]) for path in paths]
        self.ranges: dict[str, tuple[int, float]] = {}
        for name, each in ranges.items():  # as in PyTorch, a size that may be 2 may be 0 or 1 too
            low, high = int(each["min_val"] or 0), each["max_val"]
            self.ranges[name] = low if low > 2 else 0, math.inf if high is None else int(high)
        self.fixed: list[tuple[int, int, int]] = []  # an input, a dim and a size
        self.varying: list[tuple[int, int, list[str], Program | None]] = []
        for place, wanted in enumerate(inputs):
            for dim, size in enumerate([wanted] if type(wanted) is str else wanted if type(wanted) is list else []):
                if type(size) is int:
                    self.fixed.append((place, dim, size))
                else:
                    self.varying.append((place, dim, *read_size(size)))
        self.varying.sort(key=lambda each: (each[3] is not None, len(each[2])))  # so that symbols get values first

    def check(self, leaves: list[Any]) -> None:
        shapes: list[Any] = []
        for leaf, wanted, label in zip(leaves, self.inputs, self.labels, strict=True):
            if type(wanted) is list:
                if not isinstance(leaf, Tensor) or len(shape := leaf.shape) != len(wanted):
                    got = f"shape {tuple(leaf.shape)}" if isinstance(leaf, Tensor) else f"a {type(leaf).__name__}"
                    raise GuardError(f"{label} must be a Tensor of {len(wanted)} dims; got {got}")
                shapes.append(shape)
                continue
            shapes.append([leaf])
            if type(wanted) is str and type(leaf) is not int:
                raise GuardError(f"{label} must be an int; got a {type(leaf).__name__}")
            if type(wanted) is tuple and not is_same(leaf, wanted[0]):
                raise GuardError(f"{label} must be {wanted[0]!r}, as it was at the export; got {leaf!r}")
        for place, dim, size in self.fixed:
            if shapes[place][dim] != size:
                raise self.error(shapes, place, dim, f"{size}, unless it is exported as dynamic")
        known: dict[str, int] = {}
        for place, dim, symbols, compute in self.varying:
            size = shapes[place][dim]
            if len(symbols) == 1 and symbols[0] not in known:
                low, high = self.ranges.get(symbols[0], (0, math.inf))
                if compute is None:
                    known[symbols[0]] = size
                    if not low <= size <= high:
                        raise self.error(shapes, place, dim, f"from {low} to {high}")
                else:  # a derived dim is a multiple of its symbol, plus a constant
                    step = compute(1)[0] - (start := compute(0)[0])
                    known[symbols[0]] = value = (size - start) // (step or 1)
                    if compute(value) != [size] or not low <= value <= high:
                        raise self.error(shapes, place, dim, f"{step} * n + {start}, for an n from {low} to {high}")
            elif compute is None or all(symbol in known for symbol in symbols):
                if size != (expected := known[symbols[0]] if compute is None else compute(*map(known.get, symbols))[0]):
                    raise self.error(shapes, place, dim, f"{expected}, to fit the other inputs")

    def error(self, shapes: list[Any], place: int, dim: int, rule: str) -> GuardError:
        what = self.labels[place] + (f".shape[{dim}]" if type(self.inputs[place]) is list else "")
        return GuardError(f"{what} must be {rule}; got {shapes[place][dim]}")

    def read_guards(self, texts: Sequence[str]) -> Program:
        """A guard may know the input `x_0` as `x[0]`, and any by its position."""
        places: dict[tuple[Any, ...], int] = {}
        for place, (name, *keys) in enumerate(self.paths):
            stem, _, number = name.rpartition("_")
            places[name, *keys] = places["flat_args", place] = place
            if number.isdecimal():
                places.setdefault((stem, int(number), *keys), place)
        return compile_expressions(texts, len(self.paths), places)


def is_same(given: Any, constant: Any) -> bool:
    if constant is None or not isinstance(given, int | float | str):
        return given is constant
    return bool(given == constant or (given != given and constant != constant))
