"""The module that holds a graph."""

from __future__ import annotations

from collections.abc import Iterable
from sys import intern
from typing import Any, NamedTuple

from tinytensor import Tensor
from tinytensor._core.forks import fork_guard
from tinytensor._graph.graph import Graph
from tinytensor._graph.operators import resolve
from tinytensor._graph.primitives import read_weights
from tinytensor._graph.runner import Program
from tinytensor._ops.exports import claim
from tinytensor.nn._module.module import Module
from tinytensor.nn._module.parameter import Parameter

# `nn` does this as it loads its layers, which would delay a program's first result by a tenth.
claim({"__name__": "tinytensor.nn", "__all__": []}, Module, Parameter)

MOST_LEVELS = 100  # of modules within modules


class Weight(NamedTuple):
    """Where a module keeps one input of its graph."""

    name: str  # as in the state dict
    table: str  # "_parameters", "_buffers", or "" for a constant, which is a plain attribute
    persistent: bool = True


class GraphModule(Module):
    """The first inputs of `_graph_` are its `_weights_`, in order, and are read from the module at each call.

    Modules may share a graph, so a pass makes another, and replaces `_program_`. None of these is in a pickle.
    """

    def __init__(self, graph: Graph, program: Program, weights: list[Weight]) -> None:
        super().__init__()
        self._graph_, self._program_, self._weights_ = graph, program, weights
        self._steps_: list[tuple[int, str, str]] = []
        places = {"": 0}
        for weight in weights:
            *path, name = map(intern, weight.name.split("."))  # fewer strings, fewer cache misses in a call
            if len(path) > MOST_LEVELS:
                raise ValueError(f"{weight.name[:100]!r} lies more than {MOST_LEVELS} modules deep")
            prefix = ""
            for part in path:
                owner, prefix = places[prefix], f"{prefix}{part}."
                if prefix not in places:
                    places[prefix] = len(places)
                    self._steps_.append((owner, "_modules", part))
            self._steps_.append((places[prefix], weight.table, name))

    def _fill_(self, tensors: Iterable[Tensor]) -> None:
        """The names are a file's, so they go straight into the tables, and may hide no attribute."""
        modules: list[Module] = [self]
        member: Any
        given = zip(self._weights_, tensors, strict=True)
        for place, table, name in self._steps_:
            owner = vars(modules[place])
            is_taken = name in owner or any(name in owner[each] for each in ("_parameters", "_buffers", "_modules"))
            if is_taken or not name or (not table and hasattr(type(modules[place]), name)):
                raise ValueError(f"a module cannot have a member called {name!r}, or not twice")
            if table == "_modules":
                modules.append(member := Module())
            else:
                weight, member = next(given)
                if not isinstance(member, Parameter if table == "_parameters" else Tensor):
                    raise ValueError(f"{weight.name!r} cannot be a {type(member).__name__}")
                if not weight.persistent:
                    owner["_non_persistent_buffers_set"].add(name)
            (owner[table] if table else owner)[name] = member

    def _read_weights_(self) -> list[Any]:
        weights: list[Any] = read_weights(self, self._steps_)
        return weights

    def _optimize_(self) -> list[tuple[Tensor, str]]:
        """`freeze` calls this before it packs any weight. It runs the passes, and tells the weights' roles."""
        with fork_guard:
            from tinytensor._graph.passes import optimized
            from tinytensor._graph.passes.roles import roles_in

        weights = {value: weight for value, weight in zip(self._graph_.inputs, self._read_weights_(), strict=False)
                   if isinstance(weight, Tensor)}
        self._program_, self._is_optimized = Program(optimized(self._graph_, weights, resolve), resolve), True
        return list(roles_in(self._graph_, weights))

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if state.get("_is_optimized"):
            self._optimize_()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items()
                if isinstance(value, Tensor) or not (name.startswith("_") and name.endswith("_"))}
