"""`torch.utils._pytree`: nested containers as flat lists. Libraries register their own classes at import."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

Context: TypeAlias = Any
PyTree: TypeAlias = Any
IsLeaf: TypeAlias = Callable[[Any], bool] | None


class NodeDef(NamedTuple):
    type: type
    flatten_fn: Callable[[Any], tuple[Iterable[Any], Context]]
    unflatten_fn: Callable[[Iterable[Any], Context], Any]


class TreeSpec(NamedTuple):
    node: NodeDef | None
    context: Context
    children_specs: list[TreeSpec]
    num_leaves: int


class MappingKey(NamedTuple):
    key: Any


SUPPORTED_NODES: dict[type, NodeDef] = {}
_NAMED_TUPLE = NodeDef(tuple, lambda tree: (tree, type(tree)), lambda items, cls: cls(*items))


def register_pytree_node(cls: type, flatten_fn: Any, unflatten_fn: Any, **for_export: Any) -> None:
    SUPPORTED_NODES[cls] = NodeDef(cls, flatten_fn, unflatten_fn)


def _dict_flatten(tree: dict[Any, Any]) -> tuple[list[Any], Context]:
    return [*tree.values()], [*tree]


def _dict_unflatten(values: Iterable[Any], context: Context) -> dict[Any, Any]:
    return dict(zip(context, values, strict=True))


_register_pytree_node = register_pytree_node
register_pytree_node(tuple, lambda tree: (tree, None), lambda items, _: tuple(items))
register_pytree_node(list, lambda tree: (tree, None), lambda items, _: list(items))
register_pytree_node(dict, _dict_flatten, _dict_unflatten)
register_pytree_node(OrderedDict, _dict_flatten, lambda values, keys: OrderedDict(_dict_unflatten(values, keys)))


def tree_flatten(tree: PyTree, is_leaf: IsLeaf = None) -> tuple[list[Any], TreeSpec]:
    node = _NAMED_TUPLE if isinstance(tree, tuple) and hasattr(tree, "_fields") else SUPPORTED_NODES.get(type(tree))
    if node is None or (is_leaf and is_leaf(tree)):
        return [tree], TreeSpec(None, None, [], 1)
    children, context = node.flatten_fn(tree)
    parts = [tree_flatten(child, is_leaf) for child in children]
    leaves = [leaf for some, _ in parts for leaf in some]
    return leaves, TreeSpec(node, context, [spec for _, spec in parts], len(leaves))


def tree_unflatten(leaves: Iterable[Any], treespec: TreeSpec) -> PyTree:
    rest = iter(leaves)
    if treespec.node is None:
        return next(rest)
    children = [tree_unflatten([*islice(rest, spec.num_leaves)], spec) for spec in treespec.children_specs]
    return treespec.node.unflatten_fn(children, treespec.context)


def tree_leaves(tree: PyTree, is_leaf: IsLeaf = None) -> list[Any]:
    return tree_flatten(tree, is_leaf)[0]


def tree_map(func: Callable[..., Any], tree: PyTree, *rests: PyTree, is_leaf: IsLeaf = None) -> PyTree:
    leaves, spec = tree_flatten(tree, is_leaf)
    columns = [leaves, *(tree_leaves(other, is_leaf) for other in rests)]
    return tree_unflatten([func(*row) for row in zip(*columns, strict=True)], spec)


def tree_map_only(kinds: Any, func: Callable[[Any], Any], tree: PyTree, is_leaf: IsLeaf = None) -> PyTree:
    return tree_map(lambda leaf: func(leaf) if isinstance(leaf, kinds) else leaf, tree, is_leaf=is_leaf)
