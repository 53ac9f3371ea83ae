"""Passes that recognise the parts of a transformer. Their nodes run the functions in `fused.pyx`."""

from __future__ import annotations

from sys import maxsize

import tinytensor as tt
from tinytensor._graph.graph import Node, Value
from tinytensor._graph.passes import fused
from tinytensor._graph.passes.editor import Editor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ACTIVATIONS = [f"aten::{name}{end}" for name in ("gelu", "silu", "relu", "tanh", "sigmoid") for end in ("", "_")]
# Their results are row-major, whatever the strides of their input.
INDIFFERENT = "aten::layer_norm", "aten::linear"


def other_operand(node: Node | None, value: Any) -> Any:
    """Of a sum or a product that has the value once, and no `alpha`. In place, it must write to the value."""
    if node is None or len(node.args) < 2 or node.argument(2, "alpha", 1) != 1 or "out" in node.kwargs:
        return None
    first, second = node.args[:2]
    if first is value:
        return None if second is value else second
    return first if second is value and not node.operator.endswith("_") else None


def may_be_floats(value: Any) -> bool:
    return type(value) is Value and value.dtype in (None, tt.float32)


def fuse_linear_layers(editor: Editor) -> None:
    """A product takes over its activation, and a residual or a gate."""
    unseen = values_with_unseen_strides(editor)
    for node in editor.nodes("aten::linear"):
        members, activation = [node], None
        if not may_be_floats(node.result):
            continue
        if (follower := editor.only_reader(node.result, *ACTIVATIONS)) and "out" not in follower.kwargs:
            activation = follower.operator.removeprefix("aten::").rstrip("_")
            if (approximate := follower.argument(1, "approximate", "none")) not in ("none", "tanh"):
                continue
            activation += "_by_tanh" if approximate == "tanh" else ""
            members.append(follower)
        operands = node.argument(0, "input"), node.argument(1, "weight"), node.argument(2, "bias"), activation
        value = members[-1].results[0]
        last = editor.only_reader(value, "aten::mul", "aten::mul_", "aten::add", "aten::add_")
        if last and may_be_floats(other := other_operand(last, value)) and has_sizes_of(other, value):
            adds = last.operator.startswith("aten::add")
            # Of two products that meet, the first is the other's operand.
            is_first = (maker := editor.makers.get(other)) and editor.place_of[maker] > editor.place_of[members[-1]]
            if not is_first and not (adds and activation) and editor.fuse(
                [*members, last], last.result, fused.linear, *operands, other, adds, last.result not in unseen,
            ):
                continue
        editor.fuse(members, value, fused.linear, *operands, None, False, True)


def has_sizes_of(value: Value, other: Value) -> bool:
    """As far as the hints tell. Two expressions can differ and still be equal."""
    if value.sizes is None or other.sizes is None:
        return True
    return len(value.sizes) == len(other.sizes) and all(
        a == b or type(a) is type(b) is str for a, b in zip(value.sizes, other.sizes, strict=True))


def values_with_unseen_strides(editor: Editor) -> set[Value]:
    found: set[Value] = set()
    for node in reversed(list(editor.nodes("aten::add", "aten::mul"))):
        if all(reader.operator in INDIFFERENT or found.issuperset(reader.results or [None])
               for reader in editor.users.get(node.results[0], ())):
            found.update(node.results)
    return found


def fuse_rms_norms(editor: Editor) -> None:
    """`x * rsqrt(x.pow(2).mean(-1, keepdim=True) + eps)`, and a weight that multiplies it."""
    for root in editor.nodes("aten::rsqrt"):
        add = editor.made_by(root.argument(0, "self"), "aten::add")
        mean = editor.made_by(add.argument(0, "self"), "aten::mean") if add else None
        if add is None or mean is None or mean.args[1:3] != [[-1], True] or mean.argument(3, "dtype") is not None:
            continue
        square, scale = editor.made_by(mean.args[0], "aten::pow"), editor.only_reader(root.result, "aten::mul")
        eps, x = other_operand(add, mean.result), other_operand(scale, root.result)
        if isinstance(eps, tt.Tensor) and eps.ndim == 0 and eps.dtype is tt.float64:  # as a trace has a number
            eps = eps.item()
        if not (square and scale and type(eps) is float and eps > 0 and may_be_floats(x)):
            continue
        if square.args[0] is x and type(power := square.argument(1, "exponent")) in (int, float) and power == 2:
            members, cast = [square, mean, add, root, scale], editor.only_reader(scale.result, "aten::to")
            scaled = cast if cast and len(cast.args) == 2 and cast.args[1] is tt.float32 and not cast.kwargs else scale
            weight = other_operand(last := editor.only_reader(scaled.result, "aten::mul"), scaled.result)
            if not (last and may_be_floats(weight) and len(weight.sizes or [0]) == 1
                    and editor.fuse([*members, scaled, last], last.result, fused.rms_norm, x, weight, eps)):
                editor.fuse(members, scale.result, fused.rms_norm, x, None, eps)


def fuse_rotary_embeddings(editor: Editor) -> None:
    """`x * cos + cat([-x[..., half:], x[..., :half]], -1) * sin`."""
    for cat in editor.nodes("aten::cat"):
        parts = cat.argument(0, "tensors")
        if type(parts) is not list or len(parts) != 2 or not (negation := editor.made_by(parts[0], "aten::neg")):
            continue
        second, first = editor.made_by(negation.args[0], "aten::slice"), editor.made_by(parts[1], "aten::slice")
        with_sin = editor.only_reader(cat.result, "aten::mul")
        add = editor.only_reader(with_sin.result, "aten::add") if with_sin else None
        if not (first and second and with_sin and add and cat.argument(1, "dim") == -1):
            continue
        with_cos, (x, dim, start, half, step) = editor.made_by(add.args[0], "aten::mul"), bounds_of(first)
        if not (with_cos and with_cos.args[0] is x and other_operand(add, with_cos.result) is with_sin.result):
            continue
        if may_be_floats(x) and (start, step) == (0, 1) and bounds_of(second) == (x, dim, half, maxsize, 1):
            editor.fuse([with_cos, first, second, negation, cat, with_sin, add], add.result, fused.rotary_embedding,
                        x, with_cos.args[1], other_operand(with_sin, cat.result), dim, half)


def bounds_of(node: Node) -> tuple[Any, ...]:
    start, end = node.argument(2, "start"), node.argument(3, "end")
    return (node.args[0], node.argument(1, "dim", 0), 0 if start is None else start, maxsize if end is None else end,
            node.argument(4, "step", 1))


def group_heads(editor: Editor) -> None:
    """Attention reads the heads of a key and a value that were repeated for it from where they came."""
    for node in editor.nodes("aten::scaled_dot_product_attention"):
        key, value = repetition(editor, node.argument(1, "key")), repetition(editor, node.argument(2, "value"))
        if key and value and node.argument(4, "dropout_p", 0) == 0:
            operands = [argument for split, expand, merge in (key, value)
                        for argument in (split.args[0], expand.argument(1, "size"), merge.argument(1, "shape"))]
            editor.fuse([*key, *value, node], node.result, fused.grouped_attention, node.args[0],
                        node.argument(3, "attn_mask"), node.argument(5, "is_causal", False), node.argument(6, "scale"),
                        *operands)


def repetition(editor: Editor, value: Any) -> list[Node]:
    """The nodes of `x.unsqueeze(2).expand(...).reshape(...)`, if nothing else reads them."""
    nodes: list[Node] = []
    for operator in "aten::reshape", "aten::expand", "aten::unsqueeze":
        if not (node := editor.made_by(value, operator)) or len(editor.users[value]) > 1:
            return []
        nodes, value = [node, *nodes], node.args[0]
    return nodes if nodes[0].argument(1, "dim") == 2 else []
