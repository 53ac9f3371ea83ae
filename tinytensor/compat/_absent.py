"""Stand-ins for what libraries name but never run on a CPU."""

from __future__ import annotations

from abc import ABCMeta
from typing import Any, NoReturn


def refuse(name: str) -> NoReturn:
    raise NotImplementedError(f"{name} is not available: here torch is tinytensor, which does inference on the CPU")


class _Absent(ABCMeta):
    """The class of a stand-in, which can be named in annotations and `isinstance`, and subclassed. Any use raises."""

    _absent_name: str

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__") or _is_subclass(cls):
            raise AttributeError(f"{cls.__name__} has no attribute {name!r}")
        return stand_in(f"{cls._absent_name}.{name}")

    def __getitem__(cls, parameters: object) -> _Absent:
        """A generic class in an annotation."""
        return cls

    def _refuse(cls, *args: Any, **keywords: Any) -> NoReturn:
        refuse(cls._absent_name)

    __call__ = __iter__ = __enter__ = __exit__ = __int__ = __float__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse

    def __bool__(cls) -> bool:
        if _is_subclass(cls):
            return True
        refuse(cls._absent_name)

    def __eq__(cls, other: object) -> bool:
        """It may stand for a flag or a setting. Those of `torch` itself are dtypes, classes and functions."""
        if isinstance(other, (str, int, float)) and not _is_subclass(cls) and cls.__module__ != "torch":
            refuse(cls._absent_name)
        return cls is other

    __hash__ = type.__hash__

    def __repr__(cls) -> str:
        return super().__repr__() if _is_subclass(cls) else cls._absent_name


def _is_subclass(cls: _Absent) -> bool:
    """Whether it is a library's own class."""
    return "_absent_name" not in vars(cls)


_STAND_INS: dict[str, _Absent] = {}


def stand_in(name: str) -> Any:
    if name not in _STAND_INS:
        module, _, last = name.rpartition(".")
        members = {"__module__": module, "_absent_name": name, "__new__": lambda *_, **__: refuse(name)}  # for pickles
        _STAND_INS.setdefault(name, _Absent(last, (), members))
    return _STAND_INS[name]
