"""`torch.utils._pytree`: nested containers as flat lists. Libraries register their own classes at import."""

from __future__ import annotations

from collections import OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from types import UnionType
from typing import Any, NamedTuple, TypeAlias

import tinytensor as tt
from tinytensor._graph.pt2.trees import REGISTERED

IsLeaf: TypeAlias = Callable[[Any], bool] | None
Flatten: TypeAlias = Callable[[Any], tuple[Iterable[Any], Any]]
Unflatten: TypeAlias = Callable[[Iterable[Any], Any], Any]

_DICTS = dict, OrderedDict, defaultdict


class NodeDef(NamedTuple):
    type: Any
    flatten_fn: Flatten
    unflatten_fn: Unflatten
    flatten_with_keys_fn: Flatten | None


@dataclass(frozen=True)
class MappingKey:
    key: Any

    def __str__(self) -> str:
        return f"[{self.key!r}]"

    def get(self, mapping: Any) -> Any:
        return mapping[self.key]


@dataclass(frozen=True)
class SequenceKey:
    idx: int

    def __str__(self) -> str:
        return f"[{self.idx!r}]"

    def get(self, sequence: Any) -> Any:
        return sequence[self.idx]


SUPPORTED_NODES: dict[Any, NodeDef] = {}


def _register_pytree_node(
    cls: Any, flatten_fn: Flatten, unflatten_fn: Unflatten, to_str_fn: Any = None, maybe_from_str_fn: Any = None, *,
    serialized_type_name: str | None = None, to_dumpable_context: Any = None, from_dumpable_context: Any = None,
    flatten_with_keys_fn: Flatten | None = None,
) -> None:
    """A tree's structure is never written as text, but `export.load` reads it."""
    if serialized_type_name is not None:
        REGISTERED[serialized_type_name] = flatten_fn, unflatten_fn, from_dumpable_context
    SUPPORTED_NODES[cls] = NodeDef(cls, flatten_fn, unflatten_fn, flatten_with_keys_fn)


def register_pytree_node(
    cls: Any, flatten_fn: Flatten, unflatten_fn: Unflatten, *, serialized_type_name: str | None = None,
    to_dumpable_context: Any = None, from_dumpable_context: Any = None, flatten_with_keys_fn: Flatten | None = None,
) -> None:
    if cls in SUPPORTED_NODES:
        raise ValueError(f"register_pytree_node: {cls} is registered already")
    _register_pytree_node(cls, flatten_fn, unflatten_fn, serialized_type_name=serialized_type_name,
                          from_dumpable_context=from_dumpable_context, flatten_with_keys_fn=flatten_with_keys_fn)


def register_constant(cls: Any) -> None:
    """Its instances belong to a tree's structure, and have no leaves."""
    _register_pytree_node(cls, lambda node: ([], node), lambda _, node: node)


def _dict_flatten(d: dict[Any, Any]) -> tuple[list[Any], Any]:
    return list(d.values()), list(d)


def _dict_unflatten(values: Iterable[Any], context: Any) -> dict[Any, Any]:
    return dict(zip(context, values, strict=True))


register_pytree_node(tuple, lambda node: (node, None), lambda items, _: tuple(items))
register_pytree_node(tt.Size, lambda node: (node, None), lambda items, _: tuple(items))
register_pytree_node(list, lambda node: (node, None), lambda items, _: list(items))
register_pytree_node(namedtuple, lambda node: (node, type(node)), lambda items, cls: cls(*items))
register_pytree_node(deque, lambda node: (node, node.maxlen), deque)
register_pytree_node(dict, _dict_flatten, _dict_unflatten)
register_pytree_node(OrderedDict, _dict_flatten, lambda values, keys: OrderedDict(_dict_unflatten(values, keys)))
register_pytree_node(defaultdict, lambda node: (node.values(), [node.default_factory, list(node)]),
                     lambda values, context: defaultdict(context[0], _dict_unflatten(values, context[1])))


def _get_node_type(tree: Any) -> Any:
    """The key in SUPPORTED_NODES, which all named tuples share."""
    if isinstance(tree, tuple) and hasattr(tree, "_fields") and hasattr(tree, "_make"):
        return namedtuple
    kind: Any = type(tree)
    if kind not in SUPPORTED_NODES and kind.__module__ == "tinytensor.return_types":  # each is made on first use
        _register_pytree_node(kind, lambda result: (result, None), lambda items, _: kind(items))
    return kind


class TreeSpec:
    """A tree without its leaves. The `type` of a leaf is None."""

    def __init__(self, type: Any, context: Any, children_specs: list[TreeSpec]) -> None:
        self.type, self.context, self.children_specs = type, context, children_specs
        self.num_children = len(children_specs)
        self.num_nodes: int = 1 + sum(child.num_nodes for child in children_specs)
        self.num_leaves: int = 1 if type is None else sum(child.num_leaves for child in children_specs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TreeSpec) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.type, *self.children_specs))

    def __repr__(self) -> str:
        return "*" if self.is_leaf() else f"TreeSpec({self.type.__name__}, {self.context}, {self.children_specs})"

    def is_leaf(self) -> bool:
        return self.type is None

    def children(self) -> list[TreeSpec]:
        return list(self.children_specs)

    def child(self, index: int) -> TreeSpec:
        return self.children_specs[index]

    def unflatten(self, leaves: Iterable[Any]) -> Any:
        leaves = list(leaves)
        if len(leaves) != self.num_leaves:
            raise ValueError(f"expected {self.num_leaves} leaves for {self}, got {len(leaves)}")
        if self.is_leaf():
            return leaves[0]
        rest = iter(leaves)
        children = [child.unflatten(islice(rest, child.num_leaves)) for child in self.children_specs]
        return SUPPORTED_NODES[self.type].unflatten_fn(children, self.context)

    def flatten_up_to(self, tree: Any) -> list[Any]:
        """What `tree` has in the place of each leaf."""
        if self.is_leaf():
            return [tree]
        pairs = zip(self.children_specs, self._matching_children(tree), strict=True)
        return [part for spec, child in pairs for part in spec.flatten_up_to(child)]

    def _matching_children(self, node: Any) -> list[Any]:
        kind = _get_node_type(node)
        if kind in _DICTS and self.type in _DICTS:
            keys = self.context[1] if self.type is defaultdict else self.context
            if set(keys) != set(node):
                raise ValueError(f"the trees differ: expected the keys {keys}, got {list(node)}")
            return [node[key] for key in keys]
        if kind is not self.type:
            raise ValueError(f"the trees differ: expected a {self.type.__name__}, got a {kind.__name__}")
        items, context = SUPPORTED_NODES[kind].flatten_fn(node)
        children = list(items)
        if len(children) != self.num_children:
            raise ValueError(f"the trees differ: expected {self.num_children} items, got {len(children)}")
        if kind is not deque and context != self.context:
            raise ValueError(f"the trees differ: expected a {kind.__name__} of {self.context}, got one of {context}")
        return children


class LeafSpec(TreeSpec):
    def __init__(self) -> None:
        super().__init__(None, None, [])


def tree_is_leaf(tree: Any, is_leaf: IsLeaf = None) -> bool:
    return bool(is_leaf is not None and is_leaf(tree)) or _get_node_type(tree) not in SUPPORTED_NODES


def tree_flatten(tree: Any, is_leaf: IsLeaf = None) -> tuple[list[Any], TreeSpec]:
    if tree_is_leaf(tree, is_leaf):
        return [tree], LeafSpec()
    kind = _get_node_type(tree)
    children, context = SUPPORTED_NODES[kind].flatten_fn(tree)
    parts = [tree_flatten(child, is_leaf) for child in children]
    return [leaf for leaves, _ in parts for leaf in leaves], TreeSpec(kind, context, [spec for _, spec in parts])


def tree_unflatten(leaves: Iterable[Any], treespec: TreeSpec) -> Any:
    if not isinstance(treespec, TreeSpec):
        raise TypeError(f"tree_unflatten: treespec must be a TreeSpec, not {type(treespec).__name__}")
    return treespec.unflatten(leaves)


def tree_leaves(tree: Any, is_leaf: IsLeaf = None) -> list[Any]:
    return tree_flatten(tree, is_leaf)[0]


def tree_structure(tree: Any, is_leaf: IsLeaf = None) -> TreeSpec:
    return tree_flatten(tree, is_leaf)[1]


def tree_map(func: Callable[..., Any], tree: Any, *rests: Any, is_leaf: IsLeaf = None) -> Any:
    leaves, spec = tree_flatten(tree, is_leaf)
    others = [spec.flatten_up_to(other) for other in rests]
    return spec.unflatten([func(*row) for row in zip(leaves, *others, strict=True)])


def tree_map_only(type_or_types_or_pred: Any, /, func: Callable[[Any], Any], tree: Any, is_leaf: IsLeaf = None) -> Any:
    def visit(leaf: Any) -> Any:
        if isinstance(type_or_types_or_pred, (type, tuple, UnionType)):
            chosen = isinstance(leaf, type_or_types_or_pred)
        else:
            chosen = type_or_types_or_pred(leaf)
        return func(leaf) if chosen else leaf

    return tree_map(visit, tree, is_leaf=is_leaf)
