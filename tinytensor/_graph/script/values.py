"""TorchScript's values that Python lacks, their text, and how values pass between a program and its caller."""

from __future__ import annotations

import enum
import operator
from collections.abc import Mapping, Sequence
from functools import lru_cache
from numbers import Integral, Real
from types import MethodType
from typing import TYPE_CHECKING, Any

import tinytensor as tt
from tinytensor._graph.script.objects import Instance, get_attribute, new_tuple, set_attribute
from tinytensor._graph.script.syntax import Type, type_text

if TYPE_CHECKING:
    from tinytensor._graph.runner import Program
    from tinytensor._graph.script.code import Class, Code, Function

DTYPES = {
    0: tt.uint8, 1: tt.int8, 2: tt.int16, 3: tt.int32, 4: tt.int64, 5: tt.float16, 6: tt.float32, 7: tt.float64,
    9: tt.complex64, 10: tt.complex128, 11: tt.bool, 15: tt.bfloat16, 23: tt.float8_e5m2, 24: tt.float8_e4m3fn,
    25: tt.float8_e5m2fnuz, 26: tt.float8_e4m3fnuz, 27: tt.uint16, 28: tt.uint32, 29: tt.uint64, 44: tt.float8_e8m0fnu,
}
LAYOUTS = {0: tt.strided}
FORMATS = dict(enumerate([tt.contiguous_format, tt.preserve_format, tt.channels_last, tt.channels_last_3d]))
NUMBER_OF: dict[Any, int] = {each: number for table in (DTYPES, LAYOUTS, FORMATS) for number, each in table.items()}
CLASSES: dict[str, Any] = {
    "Tensor": tt.Tensor, "int": int, "float": float, "complex": complex, "bool": bool, "str": str, "Device": tt.device,
    "number": int | float | complex, "NoneType": type(None), "Generator": tt.Generator, "Any": object, "Future": object,
    "List": list, "list": list, "Tuple": tuple, "tuple": tuple, "Dict": dict,
}


class ScriptObject(Instance):
    """An instance of a class of a TorchScript file."""

    def __init__(self, cls: Class) -> None:
        vars(self).update(_class_=cls, _attributes_={})

    def __getattr__(self, name: str) -> Any:
        cls = vars(self).get("_class_")
        if cls and not name[:1] == name[-1:] == "_":  # Python, NumPy and Jupyter look for their protocols so
            if name in cls.methods:
                return MethodType(cls.methods[name], self)
            if name in cls.finals:
                return cls.final(name)
            if name in cls.attributes:
                return to_caller(get_attribute(self, name))
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        cls = self._class_
        if name in cls.finals:
            raise RuntimeError(f"{name!r} is a constant of {cls.name}")
        if name not in cls.attributes:
            return super().__setattr__(name, value)
        try:
            set_attribute(self, name, from_caller(value, cls.attributes[name], cls.code))
        except (TypeError, OverflowError) as error:
            raise RuntimeError(f"the attribute {name!r} takes {type_text(cls.attributes[name])}: {error}") from None

    def _call_(self, name: str, /, *args: Any, **keywords: Any) -> Any:
        if name not in self._class_.methods:
            raise NotImplementedError(f"{self._class_.name} has no method {name!r}")
        return self._class_.methods[name](self, *args, **keywords)

    def __lt__(self, other: Any) -> Any:
        return self._call_("__lt__", other)

    def _program_for_(self, method: Function) -> tuple[Program, list[tt.Tensor]] | None:
        """One to run in the place of the method's own, and its further inputs."""


class EnumMember(ScriptObject):
    def __init__(self, cls: Class, name: str, value: Any) -> None:
        vars(self).update(_class_=cls, _attributes_={"name": name, "value": value}, name=name, value=value)

    def __repr__(self) -> str:
        return f"{self._class_.__name__}.{self.name}"

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.getitem, (self._class_.code, f"{self._class_.name}.{self.name}")


@lru_cache(1024)
def tuple_class(name: str, fields: tuple[str, ...]) -> Any:
    """`namedtuple` would put the names into code."""
    members: dict[str, Any] = {
        field: property(operator.itemgetter(index)) for index, field in enumerate(fields) if not field.startswith("_")
    }
    return type(name, (tuple,), members | {
        "_fields": fields, "_asdict": lambda self: dict(zip(fields, self, strict=True)),
        "__new__": lambda cls, *items: tuple.__new__(cls, items),
        "__reduce__": lambda self: (named_tuple, (name, fields, *self)),
        "__repr__": lambda self: f"{name}({', '.join(f'{key}={item!r}' for key, item in self._asdict().items())})",
    })


def named_tuple(name: str, fields: tuple[str, ...], *items: Any) -> Any:
    return tuple_class(name, fields)(*new_tuple(*items))


def fits(kind: Type, code: Code, value: Any) -> bool:
    """TorchScript's `isinstance`."""
    name, *parts = kind
    if name in ("Optional", "Union"):
        return (name == "Optional" and value is None) or any(fits(part, code, value) for part in parts)
    if name not in CLASSES:
        cls = code.definitions.get(name)
        if cls and cls.kind == "NamedTuple":
            return fits(("Tuple", *cls.attributes.values()), code, value)
        return isinstance(value, Instance) and (value._class_ is cls or not cls or cls.kind.endswith("Interface"))
    if not isinstance(value, CLASSES[name]) or (name == "int" and type(value) is bool):
        return False
    if name == "Tuple":
        return len(value) == len(parts) and all(map(fits, parts, [code] * len(parts), value))
    if name == "Dict":
        return all(fits(("Tuple", *parts), code, pair) for pair in value.items())
    return name != "List" or all(fits(parts[0], code, item) for item in value)


def from_caller(value: Any, kind: Type, code: Code) -> Any:
    """The value as that type, with its containers copied. TypeError if it is of another."""
    name, *parts = kind
    if name == "Tensor" and isinstance(value, tt.Tensor):
        return value
    if name == "int" and not isinstance(value, float):
        number = NUMBER_OF[value] if isinstance(value, tt.dtype | tt.layout | tt.memory_format) else value
        return int.from_bytes(operator.index(number).to_bytes(8, signed=True), signed=True)
    if name in ("float", "bool", "complex") and (hasattr(value, "__float__") or type(value) is CLASSES[name]):
        return CLASSES[name](value)
    if name == "number" and isinstance(value, Real) and not isinstance(value, bool):
        return from_caller(value, ("int" if isinstance(value, Integral) else "float",), code)
    if name == "Device" and isinstance(value, str):
        return tt.device(value)
    if name in ("Optional", "Union") and value is not None:
        return from_caller(value, next((part for part in parts if fits(part, code, value)), parts[0]), code)
    if name == "Dict" and isinstance(value, Mapping):
        return dict(from_caller(pair, ("Tuple", *parts), code) for pair in value.items())
    is_sequence = (isinstance(value, Sequence) or getattr(value, "ndim", 0) > 0) and not isinstance(value, str)
    if name == "List" and is_sequence:
        return [from_caller(item, parts[0], code) for item in value]
    if name == "Tuple" and is_sequence and len(value) == len(parts):
        return tuple(from_caller(item, part, code) for item, part in zip(value, parts, strict=True))
    if (cls := code.definitions.get(name)) and cls.kind == "NamedTuple":
        items = from_caller(value, ("Tuple", *cls.attributes.values()), code)
        return named_tuple(cls.__name__, tuple(cls.attributes), *items)
    if cls and isinstance(value, enum.Enum | EnumMember):
        value = code.definitions.get(f"{name}.{value.name}", value)
    if not fits(kind, code, value) or (name in ("Any", "Future") and not is_data(value)):
        raise TypeError(f"got {type(value).__name__} in the place of {type_text(kind)}")
    return to_caller(value)


def to_caller(value: Any) -> Any:
    """With its containers copied."""
    if type(value) is dict:
        return {key: to_caller(item) for key, item in value.items()}
    return type(value)(map(to_caller, value)) if type(value) is list or type(value) is tuple else value


def is_data(value: Any, seen: dict[int, Any] | None = None) -> bool:
    """Whether it is made of TorchScript's values alone."""
    if not isinstance(value, list | tuple | dict):
        return isinstance(value, tt.Tensor | int | float | complex | str | tt.device | Instance | None)
    seen = {} if seen is None else seen
    if id(value) in seen:
        return True
    seen[id(value)] = value
    if isinstance(value, tuple):
        new_tuple(*value)  # it checks the depth
    return all(is_data(item, seen) for item in ([*value, *value.values()] if isinstance(value, dict) else value))


def text(value: Any) -> str:
    """TorchScript's `str`."""
    if isinstance(value, float):
        is_whole = abs(value) < 2**63 and value.is_integer()
        return f"{int(value)}." if is_whole else f"{value:.17g}"
    if isinstance(value, complex):
        return f"{text(value.real)}{'-' if value.imag < 0 else '+'}{text(abs(value.imag))}j"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{text(key)}: {text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(text, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(text, value))}{',' if len(value) == 1 else ''})"
    return f"Enum<{value._class_.name}.{value.name}>" if isinstance(value, EnumMember) else str(value)
