"""Passes that remove nodes."""

from __future__ import annotations

from sys import maxsize

import tinytensor as tt
from tinytensor._graph.graph import Graph, Node, Value
from tinytensor._graph.passes.editor import Editor, asserted_dtype
from tinytensor._graph.passes.effects import MUST_RUN, WRITES
from tinytensor._graph.runner import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FOLDED_BYTES = 4 << 20  # that the constants of a block may take


def drop_no_ops(editor: Editor) -> None:
    exposed, changes_headers = editor.exposed(), editor.changes_headers()
    for node in editor.nodes("aten::dropout", "aten::feature_dropout", "aten::to", "aten::slice", "aten::detach"):
        gives_header = node.operator in ("aten::slice", "aten::detach")  # and not the very tensor
        if is_no_op(editor, node) and not (gives_header and (changes_headers or node.args[0] in exposed)):
            editor.remove(node)
            editor.substitute(node.results[0], node.args[0])


def is_no_op(editor: Editor, node: Node) -> bool:
    if not node.args or type(node.args[0]) is not Value or type(node.result) is not Value:
        return False
    if node.operator == "aten::slice":
        bounds = node.argument(2, "start"), node.argument(3, "end"), node.argument(4, "step", 1)
        return all(type(bound) is int for bound in bounds) and bounds == (0, maxsize, 1)
    if node.operator == "aten::to":  # the file's dtypes are hints, but an assertion is checked in each run
        before = editor.places[editor.place_of[node] - 1]
        return (before is not None and len(node.args) == 2 and not node.kwargs and node.args[1] is not None
                and asserted_dtype(before) is node.args[1] and before.args[0] is node.args[0])
    return node.operator == "aten::detach" or node.argument(2, "train") is False


def fold_constants(editor: Editor) -> None:
    """Only what follows from numbers alone: a weight or a buffer may yet change, and nothing would tell."""
    exposed, room, counted = editor.exposed(), FOLDED_BYTES, set[int]()
    for node in editor.nodes():
        if editor.effects[node] & (WRITES | MUST_RUN) or node.blocks or next(node.reads(), None):
            continue
        if not exposed.isdisjoint(node.results) or not is_literal([*node.args, *node.kwargs.values()], editor):
            continue
        try:
            constants = Program(Graph([], [node], node.results), editor.resolve)()
            tensors = [constant for constant in constants if isinstance(constant, tt.Tensor)]
            made = {id(storage := tensor.untyped_storage()): storage for tensor in tensors}
        except Exception:  # each run will raise it
            continue
        if (nbytes := sum(made[key].nbytes() for key in made.keys() - counted)) <= room:
            counted |= made.keys()
            room -= nbytes
            editor.folded.update({id(tensor): tensor for tensor in tensors})
            editor.remove(node)
            for value, constant in zip(node.results, constants, strict=True):
                editor.substitute(value, constant)


def is_literal(argument: Any, editor: Editor) -> bool:
    if type(argument) is list or type(argument) is tuple:
        return all(is_literal(item, editor) for item in argument)
    return not isinstance(argument, tt.Tensor) or id(argument) in editor.folded


def share_repeats(editor: Editor) -> None:
    exposed = editor.exposed()
    seen: dict[Any, Node] = {}
    for node in editor.nodes():
        if editor.effects[node] & WRITES:
            seen.clear()
        elif not editor.effects[node] & MUST_RUN and not node.blocks and exposed.isdisjoint(node.results):
            key = node.operator, node.overload, type(node.result), key_of([*node.args, *node.kwargs.items()])
            if (first := seen.setdefault(key, node)) is not node and len(first.results) == len(node.results):
                editor.remove(node)
                for value, same in zip(node.results, first.results, strict=True):
                    editor.substitute(value, same)


def key_of(argument: Any) -> Any:
    """It tells 1 from 1.0 and from True, and 0.0 from -0.0."""
    if type(argument) is list or type(argument) is tuple:
        return type(argument), *map(key_of, argument)
    return repr(argument) if isinstance(argument, int | float | complex | str | tt.device) else id(argument)


def drop_dead_nodes(editor: Editor) -> None:
    for node in reversed(list(editor.nodes())):
        if not editor.effects[node] & (WRITES | MUST_RUN) and not any(map(editor.users.get, node.results)):
            editor.remove(node)
