"""Stand-ins for what libraries name but never run on a CPU."""

from __future__ import annotations

import re
from abc import ABCMeta
from collections.abc import Callable
from functools import cache, wraps
from inspect import isfunction
from typing import Any, NoReturn

from tinytensor.compat import _table as table

_QUESTION = re.compile(r"_?(is|has|can)_\w+|\w+_(enabled|available|supported|initialized|active)")


def is_absent(name: str) -> bool:
    """Whether it is in the table of such names, or under one that is."""
    return any(name.rsplit(".", depth)[0] in table.ABSENT for depth in range(name.count(".")))


def _refuse(name: str) -> NoReturn:
    raise NotImplementedError(f"{name} is not available: here torch is tinytensor, which does inference on the CPU")


class _Absent(ABCMeta):
    """The class of a stand-in. That is false, has further stand-ins as attributes, and can be subclassed."""

    _absent_name: str
    _find: Callable[[str], Any]

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__") or "_absent_name" not in vars(cls):
            raise AttributeError(f"{cls.__name__} has no attribute {name!r}")
        return cls._find(f"{cls._absent_name}.{name}")

    def __call__(cls, *args: Any, **keywords: Any) -> Any:
        """A function may be decorated. Then it is the call of that which fails."""
        if len(args) != 1 or not isfunction(args[0]) or cls.__name__.endswith("_hook"):
            _refuse(cls._absent_name)
        return wraps(args[0])(lambda *args, **keywords: _refuse(cls._absent_name))

    def __getitem__(cls, parameters: object) -> _Absent:
        return cls

    def __iter__(cls) -> NoReturn:
        _refuse(cls._absent_name)

    def __bool__(cls) -> bool:
        return "_absent_name" not in vars(cls)

    def __repr__(cls) -> str:
        return vars(cls).get("_absent_name") or super().__repr__()


@cache
def stand_in(name: str, find: Callable[[str], Any]) -> Any:
    module, _, last = name.rpartition(".")
    if _QUESTION.fullmatch(last):
        return table.answer(False)
    bases = (RuntimeError,) if last.endswith(("Error", "Exception")) else (Warning,) if last.endswith("Warning") else ()
    members = {"__module__": module, "_absent_name": name, "_find": staticmethod(find)}
    return (type if bases else _Absent)(last, bases, members)
