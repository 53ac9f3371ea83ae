"""The modules under `torch`. Each looks a name up in the table, then in tinytensor, and then among what is absent."""

from __future__ import annotations

from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from tinytensor.compat import _patching as patching
from tinytensor.compat import _table as table
from tinytensor.compat._absent import is_absent, stand_in

_PARENTS = {name.rsplit(".", depth)[0] for name in table.NAMES for depth in range(1, name.count(".") + 1)}


def _sources(name: str) -> list[str]:
    """Our modules whose names this one has."""
    return table.SOURCES.get(name) or table.SOURCES.get(name.rpartition(".")[0] + ".*", [])


def _is_module(name: str) -> bool:
    return name in _PARENTS or name in table.SOURCES or name in table.ABSENT_MODULES


def _find(name: str) -> Any:
    parent, _, last = name.rpartition(".")
    if name in table.NAMES:
        return table.NAMES[name]
    if name == "torch.torch":
        return import_module("torch")
    if _is_module(name) and name not in table.ALSO_FUNCTIONS:
        return import_module(name)
    if parent.startswith("torch.nn.modules.") and (holders := patching.holders(parent, last)):
        return getattr(holders[0], last)  # another file may have the name too, with a patch of its own
    for source in _sources(parent):
        if hasattr(module := import_module(source), last) and not isinstance(getattr(module, last), ModuleType):
            return getattr(module, last)
    if last in table.FILES.get(parent, "").split():
        return import_module(name)
    if is_absent(name) and not last.startswith("__"):
        return stand_in(name, _find)
    raise AttributeError(f"module {parent!r} has no attribute {last!r}; here it is tinytensor")


class _Module(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [each for each in dir(self) if not each.startswith("_")]
        vars(self)[name] = found = _find(f"{self.__name__}.{name}")
        return found

    def __setattr__(self, name: str, value: Any) -> None:
        """The import of a submodule must not hide the function of the same name."""
        if not (isinstance(value, _Module) and value.__name__ in table.ALSO_FUNCTIONS):
            super().__setattr__(name, value)
            patching.patch(self.__name__, name, value)

    def __delattr__(self, name: str) -> None:
        super().__delattr__(name)
        patching.unpatch(self.__name__, name)

    def __dir__(self) -> list[str]:
        ours = [name for source in _sources(self.__name__) for name in getattr(import_module(source), "__all__", ())]
        listed = [name.rpartition(".")[2] for name in table.NAMES if name.rpartition(".")[0] == self.__name__]
        return sorted({*vars(self), *ours, *listed})


class Importer:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        parent, _, last = name.rpartition(".")
        if name.partition(".")[0] == "torch" and (
            _is_module(name) or is_absent(name) or last in table.FILES.get(parent, "").split()
        ):
            return ModuleSpec(name, Importer, origin="tinytensor", is_package=True)  # type: ignore[arg-type]
        return None

    @staticmethod
    def create_module(spec: ModuleSpec) -> ModuleType:
        return _Module(spec.name)

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        module.__file__ = __file__
        if module.__name__ == "torch":
            patching.import_patchable()
