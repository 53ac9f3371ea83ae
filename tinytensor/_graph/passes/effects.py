"""What a node may do beside giving its results. One that no declaration describes may do anything."""

from __future__ import annotations

from functools import cache

from tinytensor._graph.graph import Fused, Node
from tinytensor._graph.operators import SYNONYMS, declared

WRITES = 1  # to its operands or to the module; or it keeps an operand for later
ALIASES = 2  # its results may share memory with its operands
MUST_RUN = 4  # it may draw random numbers, or is there only to raise
KEEPS = 8  # it may put its operands in a list, and TorchScript's `add` and `mul` pass on the items of those unseen
ANYTHING = WRITES | ALIASES | MUST_RUN

UNDECLARED = {name: effects for effects, names in {
    0: "aten::index aten::Int aten::ScalarImplicit prim::NumToTensor aten::convolution aten::_convolution "
       "aten::len aten::floordiv prim::dtype prim::device",
    ALIASES: "aten::slice aten::numpy_T aten::mT aten::lift_fresh prim::unpack",
    ALIASES | KEEPS: "prim::listed",
    MUST_RUN: "aten::_assert_tensor_metadata aten::_assert_scalar aten::sym_constrain_range_for_size",
}.items() for name in names.split()}
RESTRIDING = {f"aten::{name}_" for name in (
    "as_strided resize resize_as set squeeze swapaxes swapdims t transpose unsqueeze").split()}
OF_RANDOM_OPERATIONS = {"generator", "train", "training", "dropout", "dropout_p"}  # parameters


def effects_of(node: Node) -> int:
    if type(node) is Fused:
        return 0
    if node.blocks or "out" in node.kwargs or (not node.results and node.operator not in UNDECLARED):
        return ANYTHING
    effects, switches = declared_effects(node.operator)
    for position, name in switches:
        if (switch := node.argument(position, name)) is not None and switch is not False:
            return ANYTHING
    if node.operator in ("aten::add", "aten::mul", "aten::slice") and list in map(type, node.args):
        return effects | ALIASES | KEEPS
    return effects


@cache
def declared_effects(operator: str) -> tuple[int, list[tuple[int, str]]]:
    """With the places of the arguments that make it write, as `training` does for batch norm."""
    if operator in UNDECLARED:
        return UNDECLARED[operator], []
    namespace, _, name = operator.partition("::")
    if namespace == "operator":  # on numbers
        return 0, []
    if (found := declared(f"{namespace}::{SYNONYMS.get(name, name)}")) is None:
        return ANYTHING, []
    operation, keywords = found
    declaration, names = operation._declaration, operation._declaration.own_names
    if keywords or declaration.written(operation._in_place, {})[:1] == names[:1]:
        return ANYTHING, []
    is_random = "rand" in operator or not OF_RANDOM_OPERATIONS.isdisjoint(names)
    effects = (ALIASES if declaration.view else 0) | (MUST_RUN if is_random else 0)
    return effects, [(names.index(name), name) for name in declaration.writes.values()]
