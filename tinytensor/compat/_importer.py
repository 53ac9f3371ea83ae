"""The modules under `torch`. Each looks a name up in NAMES, then in tinytensor, and then among what is absent."""

from __future__ import annotations

import re
import sys
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from tinytensor._serialization.pytorch.counterparts import LAYER_FILES
from tinytensor.compat import _patching as patching
from tinytensor.compat import _pickles as pickles
from tinytensor.compat import _table as table
from tinytensor.compat._absent import stand_in
from tinytensor.compat._library import Namespace
from tinytensor.compat._names import NAMES


def _parents(name: str) -> list[str]:
    return [name.rsplit(".", depth)[0] for depth in range(1, name.count(".") + 1)]


_LISTED = {*table.SOURCES, *table.SAME, *table.ABSENT_MODULES}
_MODULES = _LISTED | {parent for name in (*NAMES, *_LISTED) for parent in _parents(name)}
_FILES = {f"{package}.{file}": sources for package, (sources, files) in table.FILES.items() for file in files}


def _sources(name: str) -> list[ModuleType]:
    """Our modules whose names this one has."""
    return [import_module(source) for source in table.SOURCES.get(name) or _FILES.get(name, [])]


def _is_under_absent_module(name: str) -> bool:
    return not table.ABSENT_MODULES.isdisjoint(_parents(name))


def _find(name: str) -> Any:
    parent, _, last = name.rpartition(".")
    if name in NAMES:
        return NAMES[name]
    if name == "torch.torch":
        return import_module("torch")
    if name in _MODULES and name not in table.ALSO_FUNCTIONS:
        return import_module(name)
    if parent.startswith("torch.nn.modules.") and (holders := patching.holders(parent, last)):
        return getattr(holders[0], last)  # another file may have the name too, with a patch of its own
    for module in _sources(parent):
        if hasattr(module, last) and not isinstance(getattr(module, last), ModuleType):
            return getattr(module, last)
    if name in _FILES:
        return import_module(name)
    if not last.startswith("__"):
        if (pickled := pickles.find(parent, last)) is not None:
            return pickled
        if parent == "torch.ops":
            return Namespace(last)
        if last in table.ABSENT.get(parent, ()) or _is_under_absent_module(name):
            return stand_in(name)
    raise AttributeError(f"module {parent!r} has no attribute {last!r}; here it is tinytensor")


class _Module(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [each for each in dir(self) if not each.startswith("_")]
        return super().__dict__.setdefault(name, _find(f"{self.__name__}.{name}"))

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        """Libraries look layers and optimisers up in it, so it must hold the names that are yet to be found too."""
        for name in dir(self):
            with suppress(AttributeError):  # a module of ours that PyTorch lacks
                getattr(self, name)
        return super().__dict__

    def __setattr__(self, name: str, value: Any) -> None:
        """The import of a submodule must not hide the function of the same name."""
        if not (isinstance(value, _Module) and value.__name__ in table.ALSO_FUNCTIONS):
            patching.patch(self.__name__, name, value)
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        super().__delattr__(name)
        patching.unpatch(self.__name__, name)

    def __dir__(self) -> list[str]:
        ours = [name for module in _sources(self.__name__) for name in getattr(module, "__all__", ())]
        package, _, file = self.__name__.rpartition(".")
        if package == "torch.nn.modules" and file in LAYER_FILES:
            ours = [name for name in ours if re.fullmatch(LAYER_FILES[file], name)]
        listed = [name.rpartition(".")[2] for name in NAMES if name.rpartition(".")[0] == self.__name__]
        return sorted({*super().__dict__, *ours, *listed})


class Importer:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in _MODULES or name in _FILES or (name not in NAMES and _is_under_absent_module(name)):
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
        elif module.__name__ in table.SAME:
            sys.modules[module.__name__] = import_module(table.SAME[module.__name__])

    @staticmethod
    def adopt(module: Any) -> None:
        """Turn `_path/torch.py` into `torch`. It keeps its spec, which tells other threads to wait for the import."""
        spec = module.__spec__
        spec.loader, spec.origin, spec.submodule_search_locations = Importer, "tinytensor", []
        vars(module).update(__doc__=None, __loader__=Importer, __package__="torch", __path__=[])
        vars(module).pop("__getattr__", None)
        module.__class__ = _Module
