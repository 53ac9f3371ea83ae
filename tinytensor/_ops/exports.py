"""Fill the public modules. Each shows nothing but its `__all__`, and all that it holds pickles under its name."""

from __future__ import annotations

import sys

from tinytensor._core.forks import fork_guard
from tinytensor._dispatch.call import Operation
from tinytensor._dispatch.declaring import OPERATIONS, operation_at
from tinytensor._ops.index import INDEX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


def operations_of(owner: str) -> dict[str, Operation]:
    """Those that are declared, and those that will be when they are first used."""
    for source, names in INDEX.get(owner, {}).items():
        module = f"tinytensor._ops.{source}"
        for name in names.split():
            operation_at(owner, name, module)
    return OPERATIONS.setdefault(owner, {})


def export(namespace: dict[str, Any], others: Mapping[str, Any] = {}) -> None:
    """Add the declared functions and `others` to a module's `globals()`, and list its public names.

    Several threads may be doing so at once.
    """
    for name, member in {**operations_of(namespace["__name__"]), **others}.items():
        namespace.setdefault(name, member)  # it may have been patched already
    namespace["__all__"] = sorted({name for name in namespace.copy() if not name.startswith("_")}.union(others))
    claim(namespace)


def claim(namespace: dict[str, Any], *pickled: Any) -> None:
    """Have a module's functions and classes name it, and not their private files: those of `__all__`, and these."""
    for member in (*(namespace[name] for name in namespace["__all__"]), *pickled):
        if isinstance(member, type | type(claim)) and "._" in member.__module__:
            member.__module__ = namespace["__name__"]
            if isinstance(member, type):
                member.__annotations__ = {}  # `typing` would look their names up in that module


def export_lazily(namespace: dict[str, Any], source: str) -> None:
    """The same on first use (PEP 562), with what the module `source` declares, or has in `EXPORTS`."""

    def load() -> None:
        with fork_guard:
            __import__(source)
        export(namespace, getattr(sys.modules[source], "EXPORTS", {}))
        for hook in ("__getattr__", "__dir__"):  # they would slow every lookup
            namespace.pop(hook, None)

    def find(name: str) -> Any:
        if name not in ("__path__", "__wrapped__"):  # the import system and `inspect` ask for these
            load()
        if name not in namespace:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        return namespace[name]

    def names() -> list[str]:
        load()
        return list(namespace)

    namespace.update(__getattr__=find, __dir__=names)
