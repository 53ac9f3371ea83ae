"""How a graph reads its weights, in the terms of `role_of` in `nn/_freezing/weights.py`."""

from __future__ import annotations

from tinytensor._graph.graph import Graph, Node, Value, values_in
from tinytensor._graph.passes.effects import ALIASES, declared_effects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from tinytensor import Tensor

# For each operator, by the argument's position
ROLES = {f"aten::{name}": roles for names, roles in {
    "linear": {1: "matrix"}, "mm matmul": {0: "matrix", 1: "transposed"}, "addmm": {1: "matrix", 2: "transposed"},
    "embedding": {0: "table"}, "embedding_bag _embedding_bag _bag _weight_norm": {0: "other"},
    "lstm gru rnn_tanh rnn_relu lstm_cell gru_cell rnn_tanh_cell rnn_relu_cell": {2: "matrix", 3: "matrix"},
    "_native_multi_head_attention": {5: "matrix", 7: "matrix"},
    "_transformer_encoder_layer_fwd": dict.fromkeys([3, 5, 14, 16], "matrix"),
    "layer_norm rms_norm bilinear": {2: "other", 3: "other"},
    "conv_transpose1d conv_transpose2d conv_transpose3d": {1: "other"},
}.items() for name in names.split()}
GROUPS_AT = {"aten::conv1d": 6, "aten::conv2d": 6, "aten::conv3d": 6, "aten::convolution": 8, "aten::_convolution": 8}
TRANSPOSES = "aten::t", "aten::transpose", "aten::permute", "aten::numpy_T", "aten::mT"
KEEP_ROWS = "aten::split", "aten::split_with_sizes", "aten::chunk", "aten::slice", "aten::to", "aten::detach"
FLIPPED = {"matrix": "transposed", "transposed": "matrix"}


def roles_in(graph: Graph, weights: Mapping[Value, Tensor]) -> Iterator[tuple[Tensor, str]]:
    """Each use of a weight that tells something. One that the graph writes has the role "written"."""
    # For a weight and its views: the weight, and whether the view is its transpose, or None if it is neither.
    views: dict[Value, tuple[Tensor, bool | None]] = {value: (weight, False) for value, weight in weights.items()}
    for node in graph.all_nodes():
        yield from ((views[value][0], "written") for value in values_in(node.kwargs.get("out")) if value in views)
        for position, argument in enumerate(node.args):
            for value in argument if type(argument) is list else [argument]:
                if type(value) is not Value or value not in views:
                    continue
                weight, is_flipped = views[value]
                if is_written(node, position):
                    yield weight, "written"
                elif (role := role_at(node, position, weight)) and is_flipped is not None:
                    yield weight, FLIPPED.get(role, "other") if is_flipped else role
                elif position == 0 and declared_effects(node.operator)[0] & ALIASES:
                    views.update(dict.fromkeys(node.results, (weight, flipped_after(node, is_flipped))))


def is_written(node: Node, position: int) -> bool:
    is_in_place = node.operator.endswith("_") and (not node.operator.endswith("__") or "::__i" in node.operator)
    return is_in_place and position == 0


def role_at(node: Node, position: int, weight: Tensor) -> str | None:
    if node.operator in GROUPS_AT and position == 1:
        is_transposed = node.operator.endswith("convolution") and node.argument(6, "transposed")
        is_plain = node.argument(GROUPS_AT[node.operator], "groups", 1) == 1 and not is_transposed
        return "filters" if is_plain and 3 <= weight.ndim <= 5 else "other"
    role = ROLES.get(node.operator, {}).get(position)
    return role if weight.ndim == 2 or role == "other" else None


def flipped_after(node: Node, is_flipped: bool | None) -> bool | None:
    """A wrong guess costs only time."""
    if is_flipped is None or node.operator not in TRANSPOSES + KEEP_ROWS:
        return None
    return is_flipped != (node.operator in TRANSPOSES)
