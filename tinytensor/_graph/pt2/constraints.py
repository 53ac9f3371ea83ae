"""What a program asks of its inputs. Sizes are the text of SymPy's expressions, and guards are Python's.

Either is parsed, and becomes nested calls of the functions in the table here. No text is evaluated.
"""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from tinytensor import Tensor
from tinytensor._graph.operators import ON_NUMBERS

Formula: TypeAlias = Callable[[Any], Any]  # of the symbols' values, or of the inputs
LONGEST_EXPRESSION = 10_000  # characters

FUNCTIONS: dict[str, Callable[..., Any]] = ON_NUMBERS | {
    "abs": abs, "max": max, "min": min, "round": round, "int": int, "float": float, "isnan": math.isnan,
    "isfinite": math.isfinite, "sqrt": math.sqrt, "log2": math.log2, "cast_symbool_to_symint_guardless": int,
    # SymPy's
    "Integer": int, "Add": lambda *terms: sum(terms), "Mul": lambda *factors: math.prod(factors), "Max": max,
    "Min": min, "FloorDiv": operator.floordiv, "CleanDiv": operator.floordiv, "PythonMod": operator.mod,
    "PowByNatural": operator.pow,
    # Python's syntax, and some of SymPy's
    **{name: ON_NUMBERS[own] for name, own in {
        "Sub": "sub", "Mult": "mul", "Div": "truediv", "Mod": "mod", "Pow": "pow", "USub": "neg", "Not": "sym_not",
        "LShift": "lshift", "RShift": "rshift", "BitAnd": "and_", "BitOr": "or_", "BitXor": "xor", "Eq": "eq",
        "NotEq": "ne", "Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge"}.items()},
}
METHODS: dict[str, Callable[..., Any]] = {
    "size": Tensor.size, "stride": Tensor.stride, "storage_offset": Tensor.storage_offset}


class GuardError(AssertionError, RuntimeError):
    """PyTorch raises the first with `check_guards`, and the second without."""


def formula(text: str, places: Mapping[tuple[Any, ...], int]) -> Formula:
    """`places` has the position of each input, by the keys that lead to it from `L`."""
    if len(text) > LONGEST_EXPRESSION:
        raise NotImplementedError(f"an expression has more than {LONGEST_EXPRESSION} characters")

    def applied(function: Callable[..., Any], *operands: ast.expr) -> Formula:
        parts = [*map(read, operands)]
        return lambda given: function(*[part(given) for part in parts])

    def read(node: ast.expr) -> Formula:
        if (path := path_of(node)) in places:
            return operator.itemgetter(places[path])
        match node:
            case ast.Constant(value):
                return lambda _: value
            case ast.Name("inf") | ast.Attribute(ast.Name("math"), "inf"):
                return lambda _: math.inf
            case ast.Call(ast.Name("Symbol"), [ast.Constant(str(name))]) if not places:
                return operator.itemgetter(name)
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("math" | "torch"), name), args) if name in FUNCTIONS:
                return applied(FUNCTIONS[name], *args)
            case ast.Call(ast.Attribute(tensor, name), []) if name in METHODS:
                return applied(METHODS[name], tensor)
            case ast.Subscript(ast.Call() as sizes, index):
                return applied(operator.getitem, sizes, index)
            case ast.BinOp(a, sign, b) | ast.Compare(a, [sign], [b]) if type(sign).__name__ in FUNCTIONS:
                return applied(FUNCTIONS[type(sign).__name__], a, b)
            case ast.UnaryOp(sign, a) if type(sign).__name__ in FUNCTIONS:
                return applied(FUNCTIONS[type(sign).__name__], a)
            case ast.IfExp(condition, a, b):
                return applied(FUNCTIONS["sym_ite"], condition, a, b)
            case ast.BoolOp(sign, operands):
                parts, combine = [*map(read, operands)], all if type(sign) is ast.And else any
                return lambda given: combine(part(given) for part in parts)
        raise NotImplementedError(f"{ast.unparse(node)} is not supported in the expression {text}")

    try:
        return read(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last is the parser's, for deep nesting
        raise NotImplementedError(f"the expression {text[:200]} is damaged, or nested too deep") from None


def path_of(node: ast.expr) -> Any:
    match node:
        case ast.Name("L"):
            return ()
        case ast.Subscript(inner, ast.Constant(key)) | ast.Attribute(inner, key):
            return None if (path := path_of(inner)) is None else (*path, key)
    return None


@lru_cache(256)
def read_size(text: str) -> tuple[list[str], Formula | None]:
    """Its symbols, and unless it is just one of them, its formula."""
    symbols = [*dict.fromkeys(part.partition("'")[0] for part in text.split("Symbol('")[1:])]
    return symbols, None if text.startswith("Symbol('") else formula(text, {})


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
        self.varying: list[tuple[int, int, list[str], Formula | None]] = []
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
                value = size if compute is None else solve(compute, symbols[0], size)
                low, high = self.ranges.get(symbols[0], (0, math.inf))
                if value is None or not low <= value <= high:
                    rule = f"from {low} to {high}" if compute is None else describe(compute, symbols[0], low, high)
                    raise self.error(shapes, place, dim, rule)
                known[symbols[0]] = value
            elif compute is None or all(symbol in known for symbol in symbols):
                if size != (expected := known[symbols[0]] if compute is None else compute(known)):
                    raise self.error(shapes, place, dim, f"{expected}, to fit the other inputs")

    def error(self, shapes: list[Any], place: int, dim: int, rule: str) -> GuardError:
        what = self.labels[place] + (f".shape[{dim}]" if type(self.inputs[place]) is list else "")
        return GuardError(f"{what} must be {rule}; got {shapes[place][dim]}")

    def read_guards(self, texts: Sequence[str]) -> list[tuple[str, Formula]]:
        """A guard may know the input `x_0` as `x[0]`, a keyword as an item of `kwargs`, and any by its position."""
        places: dict[tuple[Any, ...], int] = {}
        for place, (name, *keys) in enumerate(self.paths):
            stem, _, number = name.rpartition("_")
            starts = [(name,), ("kwargs", name), *([(stem, int(number))] if number.isdecimal() else [])]
            places = {(*start, *keys): place for start in starts[1:]} | places | {(name, *keys): place}
            places["flat_args", place] = place
        return [(text, formula(text, places)) for text in texts]


def is_same(given: Any, constant: Any) -> bool:
    if constant is None or not isinstance(given, int | float | str):
        return given is constant
    return bool(given == constant or (given != given and constant != constant))


def solve(compute: Formula, symbol: str, size: int) -> int | None:
    """A derived dim is a multiple of its symbol, plus a constant."""
    step = compute({symbol: 1}) - (start := compute({symbol: 0}))
    value = (size - start) // step if step else 0
    return value if compute({symbol: value}) == size else None


def describe(compute: Formula, symbol: str, low: int, high: float) -> str:
    start = compute({symbol: 0})
    return f"{compute({symbol: 1}) - start} * n + {start}, for a whole n from {low} to {high}"
