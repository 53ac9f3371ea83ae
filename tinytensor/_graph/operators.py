"""The operator table: all that a file can call."""

from __future__ import annotations

from tinytensor._ops.aten import operation_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from tinytensor._graph.graph import Node

    Call: TypeAlias = tuple[Callable[..., Any], list[Any], dict[str, Any]]


def resolve(node: Node) -> Call:
    """The function that does a node's work, with its arguments and keywords."""
    found = operation_for(node.operator)
    if found is None:
        raise NotImplementedError(f"the operator {node.operator} is not supported")
    operation, keywords = found
    return operation, node.args, node.kwargs | keywords
