"""The module that a file gives, and the programs that it runs once it is frozen."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING, Any, NoReturn

from tinytensor import Tensor
from tinytensor._core.forks import fork_guard
from tinytensor._graph.runner import Program
from tinytensor._graph.script.code import Class, Function
from tinytensor._graph.script.values import ScriptObject
from tinytensor.nn import Module

if TYPE_CHECKING:
    from tinytensor._graph.script.inlining import Specialised


class ScriptModule(ScriptObject, Module):
    """What `load` gives. It has the methods, attributes and constants of the class that was saved."""

    def __init__(self, cls: Class | None = None) -> None:
        if cls is None:
            raise NotImplementedError("only jit.load makes a ScriptModule; derive your own class from nn.Module")
        ScriptObject.__init__(self, cls)
        Module.__init__(self)
        self.training = False  # PyTorch's own freezing removes it
        for table in "_forward_pre_hooks", "_forward_hooks":
            for index, name in enumerate(cls.lists.get(f"_{table}__", ())):
                vars(self)[table][-1 - index] = cls.methods[name]

    def _fill_tables_(self) -> None:
        """Move its attributes to where a `Module` has each kind."""
        cls, own = self._class_, vars(self)
        tables = {name: table for table in ("_parameters", "_buffers") for name in cls.lists.get(f"_{table}__", ())}
        for name in cls.attributes:
            value = own["_attributes_"].pop(name, None)
            if name in tables and isinstance(value, Tensor | None):
                own[tables[name]][name] = value
            elif isinstance(value, ScriptModule):
                own["_modules"][name] = value
            elif name != "training":
                own["_attributes_"][name] = value

    @property
    def original_name(self) -> str:
        """The name of the class that was saved."""
        return self._class_.__name__

    def forward(self, /, *args: Any, **keywords: Any) -> Any:
        """The method of that name in the file."""
        return self._call_("forward", *args, **keywords)

    def register_forward_hook(self, *args: Any, **keywords: Any) -> NoReturn:
        """Raises, as in PyTorch: the file's code would call the module without it."""
        raise RuntimeError("hooks are not supported on a ScriptModule; call it from a Module of your own")

    register_forward_pre_hook = register_forward_hook

    def __getattr__(self, name: str) -> Any:
        try:
            return ScriptObject.__getattr__(self, name)
        except AttributeError:
            if name[:1] == name[-1:] == "_":
                raise
            return Module.__getattr__(self, name)

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *self._class_.attributes, *self._class_.finals, *self._class_.methods})

    def _get_name(self) -> str:
        return self.original_name

    def _optimize_(self) -> list[tuple[Tensor, str]]:
        """`freeze` calls this, as it does a `GraphModule`'s. Any method may write to a weight."""
        vars(self)["_specialised_"] = {}
        return [role for method in self._class_.methods.values() for role in self._specialise_(method).roles]

    def _constants_(self, ids: Container[int]) -> list[tuple[str, Tensor]]:
        """Those with these ids. PyTorch's own freezing turns weights into constants."""
        constants = self._class_.code.constants if "_specialised_" in vars(self) else ()
        return [(f"CONSTANTS.c{index}", each) for index, each in enumerate(constants) if id(each) in ids]

    def _specialise_(self, method: Function) -> Specialised:
        with fork_guard:
            from tinytensor._graph.script.inlining import Specialised

        self._specialised_[method] = specialised = Specialised(method, self, self._specialised_.get(method))
        return specialised

    def _program_for_(self, method: Function) -> tuple[Program, list[Tensor]] | None:
        if (table := vars(self).get("_specialised_")) is None:
            return None
        if (specialised := table.get(method)) is None or (weights := specialised.weights_of(self)) is None:
            weights = (specialised := self._specialise_(method)).weights_of(self)
        return None if weights is None else (specialised.program, weights)

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__() | {"_attributes_": dict(self._attributes_)}
        return state | {"_specialised_": {}} if "_specialised_" in state else state
