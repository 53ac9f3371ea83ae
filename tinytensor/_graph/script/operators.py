"""TorchScript's operators on numbers, strings, containers and its own objects. The shared table has those on tensors.

The text does not name an overload, so an operator that has both kinds looks at its operands in each run.
"""

from __future__ import annotations

import math
import operator
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

import tinytensor as tt
from tinytensor._graph import operators as shared
from tinytensor._graph.composites import F
from tinytensor._graph.graph import Graph, Node, Value
from tinytensor._graph.primitives import same
from tinytensor._graph.runner import Program, make_list
from tinytensor._graph.script import objects
from tinytensor._graph.script.values import DTYPES, FORMATS, LAYOUTS, NUMBER_OF, ScriptObject, named_tuple, text
from tinytensor._serialization.pytorch.quantized import weight_of


class Error(Exception):
    """What a `raise` or a failed `assert` in TorchScript raises. Its message begins with the class that was named."""


class Managers(threading.local):
    def __init__(self) -> None:
        self.entered: list[Any] = []


managers = Managers()


def enter(manager: Any) -> Any:
    result = objects.call_method("__enter__", manager)
    managers.entered.append(manager)
    return result


def leave() -> None:
    objects.call_method("__exit__", managers.entered.pop(), None, None, None)


def run(program: Program, inputs: Sequence[Any]) -> Any:
    """For a caller in Python. As in PyTorch, whatever an operator raises becomes a RuntimeError."""
    depth = len(managers.entered)
    try:
        return program(*inputs)[0]
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise RuntimeError(f"{type(error).__name__} in TorchScript: {error}") from error
    finally:
        while len(managers.entered) > depth:
            leave()


def throw(message: str, cls: str | None = None) -> NoReturn:
    raise Error(f"{cls or 'RuntimeError'}: {message}")


def refuse(error: Exception, *args: Any) -> NoReturn:
    raise NotImplementedError(str(error))


# Numbers


def as_in_c(function: Callable[..., Any], name: str, *numbers: Any) -> Any:
    """Where Python raises, C gives an infinity or a NaN, as our operations do."""
    if complex in map(type, numbers):
        return getattr(tt, name)(*(tt.tensor(number, dtype=tt.complex128) for number in numbers)).item()
    try:
        return function(*map(float, numbers))
    except (ValueError, ArithmeticError):
        return getattr(tt, name)(*(tt.tensor(number, dtype=tt.float64) for number in numbers)).item()


divide, logarithm = partial(as_in_c, operator.truediv, "div"), partial(as_in_c, math.log, "log")
fmod = partial(as_in_c, math.fmod, "fmod")


def floor_divide(a: Any, b: Any) -> Any:
    if type(a) is type(b) is int:
        return a // b
    return quotient // 1 if math.isfinite(quotient := divide(a, b)) else quotient


def divide_and_remain(a: Any, b: Any) -> Any:
    if b == 0 or type(a) is type(b) is int:
        return divmod(a, b)
    if (rest := fmod(a, b)) and (a < 0) != (b < 0):
        rest += b
    return divide(a - rest, b), rest


def power(base: Any, exponent: Any) -> Any:
    if base == 0 and type(exponent) is not complex and exponent < 0:
        raise ZeroDivisionError("0.0 cannot be raised to a negative power")
    return as_in_c(math.pow, "pow", base, exponent)


def extreme(choose: Callable[..., Any], *operands: Any) -> Any:
    chosen = choose(*reversed(operands))  # the second wins a tie
    return float(chosen) if float in map(type, operands) else chosen


# Strings and containers


def on_bytes(function: Callable[..., Any], *args: Any) -> Any:
    """A string of TorchScript's is its UTF-8."""
    def recoded(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(recoded, value))
        if isinstance(value, bytes):
            return value.decode(errors="surrogateescape")
        return value.encode(errors="surrogateescape") if isinstance(value, str) else value

    return recoded(function(*recoded(args)))


def method(name: str, self: Any, *args: Any) -> Any:
    """One that Python's strings, lists or dicts have too."""
    if type(self) is list or type(self) is dict:
        result = getattr(self, name)(*args)
        if name == "items":
            return [objects.new_tuple(*pair) for pair in result]
        return list(result) if name in ("keys", "values") else result
    if name in SEARCHES and len(args) == 3 and args[2] < 0:  # an end of -1 is after the last character
        args = *args[:2], args[2] + 1 or None
    return on_bytes(getattr(bytes, name), self, *(args or DEFAULTS.get(name, ())))


def cut(whole: Any, start: int | None = None, end: int | None = None, step: int = 1) -> Any:
    part = operator.itemgetter(slice(start, end, step))
    return on_bytes(part, whole) if type(whole) is str else part(whole)


def formatted(template: str, *args: Any) -> str:
    """Only `{}` is special."""
    first, *pieces = template.split("{}")
    return first + "".join(text(args[index]) + piece for index, piece in enumerate(pieces))


def percent_formatted(template: str, *args: Any) -> str:
    """It knows no width or precision."""
    pending = list(args[0] if len(args) == 1 and type(args[0]) is tuple else args)

    def field(found: re.Match[str]) -> str:
        if found[0] == "%%":
            return "%"
        value = pending.pop(0)
        if found[0][-1] in "eEfF":
            value = tt.tensor(value, dtype=tt.float32).item()
        return text(value) if found[0] == "%s" else found[0] % value

    return re.sub("%.?", field, template)


def set_item(container: Any, key: Any, item: Any) -> Any:
    container[key] = item
    return container


def not_none(value: Any) -> Any:
    if value is None:
        raise ValueError("an optional that must have a value is None")
    return value


# Tensors


def old_div(divide: Callable[..., Any], a: Any, b: Any, **keywords: Any) -> Any:
    """It truncated integers."""
    dtypes = [each.dtype if isinstance(each, tt.Tensor) else type(each) for each in (a, b, keywords.get("out"))]
    has_float = any(each is float or getattr(each, "is_floating_point", False) for each in dtypes)
    return divide(a, b, **{"rounding_mode": None if has_float else "trunc"} | keywords)


def old_space(space: Callable[..., Any], start: Any, end: Any, steps: Any = None, *base: Any, **keywords: Any) -> Any:
    return space(start, end, 100 if steps is None else steps, *base, **keywords)


def old_full(size: Any, fill_value: Any, **keywords: Any) -> Any:
    has_dtype = keywords.get("dtype") is not None or "out" in keywords
    return tt.full(size, fill_value if has_dtype else float(fill_value), **keywords)


def property_of(cls: type, name: str, value: Any) -> Any:
    if not isinstance(value, cls):
        raise TypeError(f"expected a {cls.__name__}, got {type(value).__name__}")
    return getattr(value, name)


def scalar_tensor(number: Any) -> tt.Tensor:
    return tt.tensor(number, dtype={float: tt.float64, complex: tt.complex128}.get(type(number)))


SEARCHES = "count", "endswith", "find", "index", "rfind", "rindex", "startswith"
DEFAULTS = {"rsplit": (" ",), **dict.fromkeys(["strip", "lstrip", "rstrip"], (" \n\t\f\v",))}

# What these operators of ATen's do when they get no tensor
OVERLOADS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in "sub mul neg eq ne lt le gt ge __and__ __or__ __xor__".split()},
    **{name: partial(as_in_c, getattr(math, name), name) for name in (
        "acos acosh asin asinh atan atan2 atanh copysign cos cosh erf erfc exp expm1 lgamma log10 log1p sin sinh sqrt "
        "tan tanh").split()},
    **{name: getattr(math, name) for name in "floor ceil gcd isnan isinf isfinite ldexp frexp".split()},
    **{name: partial(method, name) for name in "copy index split values".split()},
    "add": objects.add, "add_": operator.iadd, "mul_": operator.imul, "div": divide, "fmod": fmod, "pow": power,
    "remainder": lambda a, b: a % b if type(a) is type(b) is int else fmod(b + fmod(a, b), b),
    "log": lambda a, base=None: logarithm(a) if base is None else divide(logarithm(a), logarithm(base)),
    "round": lambda a: round(float(a), 0), "__lshift__": lambda a, b: a << (b & 63),
    "__rshift__": lambda a, b: a >> (b & 63), "all": all, "any": any, "sum": sum, "slice": cut,
    "select": objects.item_at,
}
# ATen's that the shared table lacks
OTHERS: dict[str, Callable[..., Any]] = {
    **{name: partial(method, name) for name in (
        "clear count extend get insert items keys pop remove reverse setdefault update capitalize endswith expandtabs "
        "find isalnum isalpha isdigit islower isspace istitle isupper join ljust lower lstrip partition replace rfind "
        "rindex rjust rpartition rsplit rstrip splitlines startswith strip swapcase title upper zfill").split()},
    "__is__": operator.is_, "__isnot__": operator.is_not, "__not__": operator.not_, "Bool": bool, "Float": float,
    "Int": objects.to_int, "Complex": complex, "ScalarImplicit": tt.Tensor.item, "str": text, "format": formatted,
    "floordiv": objects.Overloaded(tt.floor_divide, floor_divide), "fabs": math.fabs, "degrees": math.degrees,
    "radians": math.radians, "bin": bin, "hex": hex, "oct": oct, "ord": partial(on_bytes, ord),
    "chr": lambda code: bytes([code]).decode("ascii"), "divmod": divide_and_remain,
    "percentFormat": percent_formatted, "__interpolate": F.interpolate,
    "__range_length": lambda *bounds: len(range(*bounds)), "__derive_index": lambda i, start, step: start + i * step,
    "len": objects.length, "__getitem__": objects.item_at, "_set_item": set_item, "append": objects.append,
    "__contains__": operator.contains, "Delete": operator.delitem, "dict": dict, "sorted": sorted, "Size": same,
    "list": lambda whole: [objects.item_at(whole, index) for index in range(objects.length(whole))],
    "popitem": lambda pairs: objects.new_tuple(key := [*pairs][0], pairs.pop(key)),
    "_unwrap_optional": not_none, "wait": same,
    "warn": lambda message, stacklevel=2: warnings.warn(message, stacklevel=4), "device": tt.device,
    "tensor": tt.tensor, "as_tensor": tt.as_tensor, "cpu": tt.Tensor.cpu, "cuda": tt.Tensor.cuda,
    "is_grad_enabled": tt.is_grad_enabled, "set_grad_enabled": tt.set_grad_enabled, "is_scripting": lambda: True,
    **dict.fromkeys(["is_autocast_enabled", "is_autocast_cpu_enabled", "_get_tracing_state"], lambda: False),
    "element_size": tt.Tensor.element_size, "result_type": lambda a, b: NUMBER_OF[tt.result_type(a, b)],
    "promote_types": lambda a, b: NUMBER_OF[tt.promote_types(DTYPES[a], DTYPES[b])],
    **dict.fromkeys(["_infer_size", "broadcast_shapes"], lambda a, b: [*tt.broadcast_shapes(a, b)]),
}
OPERATORS: dict[str, Callable[..., Any]] = {
    **{f"aten::{name}": function for name, function in OTHERS.items()},
    **{f"prim::{name}": partial(property_of, tt.Tensor, name) for name in (
        "data device is_cpu is_cuda is_meta is_mkldnn is_mps is_quantized is_sparse is_xpu itemsize nbytes "
        "requires_grad").split()},
    **{f"prim::{name}": partial(property_of, tt.device, name) for name in ("index", "type")},
    "prim::dtype": lambda tensor: NUMBER_OF[tensor.dtype], "prim::layout": lambda tensor: NUMBER_OF[tensor.layout],
    "prim::is_nested": lambda tensor: hasattr(tensor, "_padding_"), "prim::NumToTensor": scalar_tensor,
    "prim::abs": objects.Overloaded(abs, abs), "prim::min": partial(extreme, min), "prim::max": partial(extreme, max),
    "prim::rangelist": lambda count: [*range(count)], "prim::unchecked_unwrap_optional": same,
    "prim::RaiseException": throw, "prim::awaitable_wait": same, "prim::awaitable_nowait": same,
    # A packed matrix is its weight and its bias.
    **dict.fromkeys(["quantized::linear_dynamic", "quantized::linear_dynamic_fp16"],
                    lambda input, packed, reduce_range=False: F.linear(input, *packed)),
    "quantized::linear_unpack": same, "quantized::linear_unpack_fp16": same,
    "quantized::linear_prepack": lambda weight, bias=None: [weight_of(weight), bias],
    "quantized::linear_prepack_fp16": lambda weight, bias=None: [weight.clamp(-65504, 65504).half().float(), bias],
}
# Those that only `lowering.py` makes, and a file cannot name
INTERNAL: dict[str, Callable[..., Any]] = {
    "prim::GetAttr": objects.get_attribute, "prim::SetAttr": objects.set_attribute, "prim::CreateObject": ScriptObject,
    "prim::CallMethod": objects.call_method, "prim::CallFunction": objects.call_function, "prim::Enter": enter,
    "prim::Exit": leave, "prim::ListConstruct": make_list, "prim::TupleConstruct": objects.new_tuple,
    "prim::DictConstruct": lambda *flat: dict(zip(flat[::2], flat[1::2], strict=True)), "prim::TupleSlice": cut,
    "prim::NamedTuple": named_tuple, "prim::isinstance": operator.call, "prim::tolist": tt.Tensor.tolist,
    "prim::sort": lambda items, reverse=False: list.sort(items, reverse=reverse), "prim::listed": objects.listed,
    "prim::Print": lambda *args: print(*map(text, args)), "prim::named_by": objects.named_by,
    "old::div": partial(old_div, tt.div), "old::div_": partial(old_div, tt.Tensor.div_), "old::full": old_full,
    "old::linspace": partial(old_space, tt.linspace), "old::logspace": partial(old_space, tt.logspace),
}
# The versions of the format that changed these. Version 10 only gave `gelu` a keyword.
UPGRADED_BEFORE = {"aten::div": 4, "aten::div_": 4, "aten::full": 5, "aten::linspace": 8, "aten::logspace": 9}
# The keywords of any operator, and the positions of some, where an int stands for something else
NUMBERED: dict[str, dict[Any, dict[int, Any]]] = {
    "": {"dtype": DTYPES, "layout": LAYOUTS, "memory_format": FORMATS}, "aten::is_contiguous": {1: FORMATS},
    "aten::to": {1: DTYPES, 2: DTYPES, 4: FORMATS, 5: FORMATS}, "aten::can_cast": {0: DTYPES, 1: DTYPES},
    **dict.fromkeys([f"aten::{kind}softmax" for kind in ("", "log_", "special_", "_safe_")], {2: DTYPES}),
}
GIVE_LISTS = {f"aten::{name}" for name in (
    "atleast_1d atleast_2d atleast_3d broadcast_tensors chunk dsplit gradient hsplit meshgrid nonzero_numpy "
    "split split_with_sizes tensor_split unbind unsafe_chunk unsafe_split unsafe_split_with_sizes vsplit").split()}


def gives_list(name: str, argument_count: int) -> bool:
    return name in GIVE_LISTS or (name in ("aten::size", "aten::stride", "aten::where") and argument_count == 1)


def only_reads(name: str) -> bool:
    """Whether the operator neither changes nor keeps a list that it gets."""
    return name.partition("::")[0] in shared.NAMESPACES and name not in OPERATORS and name[6:] not in ("add_", "mul_")


def resolve(node: Node) -> shared.Call:
    namespace, _, name = node.operator.partition("::")
    if function := OPERATORS.get(node.operator) or INTERNAL.get(node.operator):
        is_overloaded = node.operator == "old::div" and not node.kwargs
        return objects.Overloaded(function, divide) if is_overloaded else function, node.args, node.kwargs
    if namespace != "aten" or name not in OVERLOADS or node.kwargs:
        return shared.resolve(node)
    inputs, result = [Value() for _ in node.args], Value()
    alone = Node(node.operator, inputs, {}, result)
    try:
        function, args, keywords = shared.resolve(alone)
        if keywords or args != inputs:
            function = partial(first_output, Program(Graph(inputs, [alone], [result]), shared.resolve))
    except NotImplementedError as error:  # so it is not for tensors
        function = partial(refuse, error)
    return objects.Overloaded(function, OVERLOADS[name]), node.args, {}


def first_output(program: Program, *inputs: Any) -> Any:
    return program(*inputs)[0]
