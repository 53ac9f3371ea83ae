"""The containers around a program's inputs and outputs, as the JSON of a pytree's spec describes them."""

from __future__ import annotations

import json
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from typing import Any

# By their names in files, the classes that libraries register under `compat`: how to take an instance apart, how to
# make one, and how to read its context, unless that is JSON
REGISTERED: dict[str, tuple[Callable[..., Any], Callable[..., Any], Callable[[Any], Any] | None]] = {}

SEQUENCES = {"builtins.tuple": tuple, "builtins.list": list, "torch.fx.immutable_collections.immutable_list": list}
MAPPINGS = {"builtins.dict": dict, "collections.OrderedDict": OrderedDict,
            "torch.fx.immutable_collections.immutable_dict": dict}
FACTORIES = {f"builtins.{kind.__name__}": kind for kind in (list, dict, set, tuple, int, float, str)}


class Fields(OrderedDict[str, Any]):
    """Stands for a class that is not at hand, such as a model's output. It is read by name, attribute or position."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no field {name!r} among {[*self]}")
        return self[name]

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(key) if isinstance(key, str) else tuple(self.values())[key]


class NamedItems(tuple[Any, ...]):
    """Stands for a named tuple. `collections.namedtuple` would evaluate a file's names."""

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("_fields", ()):
            raise AttributeError(f"the named tuple has no field {name!r}")
        return self[self._fields.index(name)]

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))


class Tree:
    """A leaf has no `kind`. `keys` are those of a mapping, the names of fields, or positions."""

    def __init__(self, spec: dict[str, Any], fields: Mapping[str, Any]) -> None:
        self.kind, context = spec["type"], spec["context"]
        self.children = [Tree(child, fields) for child in spec["children_spec"]]
        self.keys: Any = range(len(self.children))
        self.parts: Callable[[Any], Any] = self.by_position
        self.make: Callable[[list[Any]], Any]
        if self.kind is None or self.kind in SEQUENCES:
            self.make = SEQUENCES.get(self.kind, tuple)
        elif self.kind == "collections.deque":
            longest = json.loads(context)
            self.make = lambda items: deque(items, longest)
        elif self.kind == "collections.namedtuple":
            self.keys, self.make = tuple(fields[context]["field_names"]), self.named_items
        elif self.kind in REGISTERED:
            flatten, unflatten, read_context = REGISTERED[self.kind]
            context = (read_context or json.loads)(context)
            self.keys = (names_in(context, len(self.children)) or [self.keys])[0]
            self.parts = lambda node: items_if_same(flatten(node), context)
            self.make = lambda items: unflatten(items, context)
        else:
            self.parts, make = self.by_key, self.read_mapping(context)
            self.make = lambda items: make(zip(self.keys, items, strict=True))
        if len(self.keys) != len(self.children):
            raise ValueError(f"it is damaged: a {self.kind} has {len(self.children)} items for the keys {self.keys}")

    def read_mapping(self, context: Any) -> Callable[[Any], Any]:
        if self.kind == "collections.defaultdict":
            self.keys = context["dict_context"]
            factory = FACTORIES.get(f"{context['default_factory_module']}.{context['default_factory_name']}")
            return lambda pairs: defaultdict(factory, pairs)
        context = json.loads(context) if isinstance(context, str) and context.startswith("[") else None
        if self.kind in MAPPINGS:
            self.keys = [*dict.fromkeys(context)]  # it refuses a key that cannot be one
            return MAPPINGS[self.kind]
        if (names := names_in(context, len(self.children))) is None:
            raise NotImplementedError(f"it takes or gives a {self.kind}, which no library has registered")
        self.keys = names[0]
        return lambda pairs: Fields([*pairs, *dict.fromkeys(names[1]).items()])

    def named_items(self, items: list[Any]) -> NamedItems:
        vars(result := NamedItems(items))["_fields"] = self.keys
        return result

    def by_position(self, node: Any) -> Any:
        return node if isinstance(node, tuple | list | deque) else None

    def by_key(self, node: Any) -> Any:
        if not isinstance(node, Mapping):
            node = {key: item for key, item in getattr(node, "__dict__", {}).items() if key in self.keys}
        return [node[key] for key in self.keys] if node.keys() == {*self.keys} else None

    def flatten(self, node: Any, leaves: list[Any]) -> None:
        if (items := self.parts(node)) is None or len(items) != len(self.children):
            got = f"the keys {[*node]}" if isinstance(node, Mapping) else f"a {type(node).__name__}"
            got = f"{len(node)} items" if isinstance(node, tuple | list) else got
            wanted = f"{len(self.keys)} items" if type(self.keys) is range else f"the keys {[*self.keys]}"
            raise ValueError(f"the program was exported with a {self.kind.rpartition('.')[2]} of {wanted} among its "
                             f"arguments and keywords, but got {got}")
        for child, item in zip(self.children, items, strict=True):
            if child.kind is None:
                leaves.append(item)
            else:
                child.flatten(item, leaves)

    def unflatten(self, leaves: Iterator[Any]) -> Any:
        if self.kind is None:
            return next(leaves)
        return self.make([next(leaves) if child.kind is None else child.unflatten(leaves) for child in self.children])

    def paths(self) -> list[tuple[Any, ...]]:
        """The keys that lead to each leaf."""
        if self.kind is None:
            return [()]
        return [(key, *path) for key, child in zip(self.keys, self.children, strict=True) for path in child.paths()]


def items_if_same(flattened: tuple[Any, Any], context: Any) -> list[Any] | None:
    return [*flattened[0]] if flattened[1] == context else None


def names_in(context: Any, count: int) -> tuple[list[str], list[str]] | None:
    """Those of a class's fields, and of a dataclass's further fields that are None."""
    given, absent = context if type(context) is list and [*map(type, context)] == [list, list] else (context, [])
    is_valid = type(given) is list and len(given) == count and all(type(name) is str for name in (*given, *absent))
    return (given, absent) if is_valid else None


def read_tree(text: str, fields: Mapping[str, Any]) -> Tree:
    version, spec = json.loads(text)
    if version != 1:
        raise NotImplementedError(f"version {version} of the description of containers is not supported")
    return Tree(spec, fields)
