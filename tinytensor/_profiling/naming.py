"""The name of a call in a profile: that of the ATen operator that PyTorch would record."""

from __future__ import annotations

from types import MethodWrapperType
from typing import Any

from tinytensor._dispatch.call import Operation
from tinytensor._tensor import Tensor

# These only read a header, as do those that begin with `is_`. PyTorch does not record them either.
_QUESTIONS = {
    "data_ptr", "dense_dim", "dim", "dim_order", "element_size", "get_device", "ndimension", "nelement", "numel",
    "size", "sparse_dim", "storage_offset", "stride", "untyped_storage",
}
# The operators and properties that are recorded, of those that reach a mode under their own names
_PROTOCOLS = {
    "T": "numpy_T", "mT": "mT", "H": "matrix_H", "mH": "mH", "real": "real", "imag": "imag",
    "__bool__": "is_nonzero", "__int__": "item", "__float__": "item", "__complex__": "item", "__index__": "item",
    "__eq__": "eq", "__contains__": "eq", "__invert__": "bitwise_not", "__reversed__": "flip",
    "__rsub__": "rsub", "__rtruediv__": "div", "__floordiv__": "floor_divide", "__rfloordiv__": "floor_divide",
    "__rmod__": "remainder", "__rpow__": "pow", "__rmatmul__": "matmul",
    "__rlshift__": "bitwise_left_shift", "__rrshift__": "bitwise_right_shift",
    **{name: name for name in ("__and__", "__or__", "__xor__", "__lshift__", "__rshift__")},
    **{name: name for name in ("__iand__", "__ior__", "__ixor__", "__ilshift__", "__irshift__")},
}
_MEMBERS = {id(member): name for cls in Tensor.__mro__ for name, member in vars(cls).items()}


def name_of(function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> str | None:
    """None for a call that is not recorded."""
    if isinstance(function, Operation):
        return _operation_name(function, args, keywords)
    is_accessor = isinstance(function, MethodWrapperType)  # a property's `__get__` or `__set__`
    name = _MEMBERS.get(id(function.__self__ if is_accessor else function))
    if name is None:  # a user's function, by way of `handle_torch_function`
        return str(getattr(function, "__qualname__", type(function).__name__))
    if name in ("__getitem__", "__setitem__"):
        return f"aten::{_subscript_name(*args[1:])}"
    return f"aten::{_PROTOCOLS[name]}" if name in _PROTOCOLS else None


def _operation_name(operation: Operation, args: tuple[Any, ...], keywords: dict[str, Any]) -> str | None:
    name, declaration = operation.__name__, operation._declaration
    if name in _QUESTIONS or (name.startswith("is_") and name != "is_nonzero"):
        return None
    operators = declaration.aten_names(operation)
    shown = f"aten::{operators[0]}" if operators else f"tinytensor::{name}"
    if "inplace" in declaration.own_names and not operation._in_place:
        if dict(zip(declaration.positional_names, args, strict=False), **keywords).get("inplace"):
            return f"{shown}_"
    return shown


def _subscript_name(key: Any, *value: Any) -> str:
    """PyTorch has an event for each part of a key. Here the whole takes one step, which is named for the largest."""
    parts = key if isinstance(key, tuple) else (key,)
    kinds = {type(part) for part in parts}
    gathers = any(isinstance(part, list | tuple) or getattr(part, "ndim", 0) for part in parts) or bool in kinds
    if value:
        return "index_put_" if gathers else "fill_" if isinstance(value[0], int | float | complex) else "copy_"
    if gathers:
        return "index"
    if kinds - {slice, type(None), type(...)}:
        return "select"
    return "unsqueeze" if type(None) in kinds else "slice" if slice in kinds else "alias"
