"""Passes for convolutional networks. Their nodes run the functions in `fused_images.pyx`."""

from __future__ import annotations

from math import inf

import tinytensor as tt
from tinytensor._graph.graph import Fused, Graph, Node, Value
from tinytensor._graph.passes import fused_images
from tinytensor._graph.passes.editor import Editor
from tinytensor._graph.passes.effects import ALIASES, WRITES
from tinytensor._graph.passes.transformers import has_sizes_of, may_be_floats, other_operand
from tinytensor._ops.nn.spatial.windows import per_dim
from tinytensor._ops.pointwise import special  # noqa: F401  # it adds its ufuncs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

CONVOLUTIONS = "aten::conv2d", "aten::conv3d", "aten::convolution", "aten::_convolution"
# The ufunc of each, and the names and defaults of its parameters
ACTIVATIONS: dict[str, tuple[str, dict[str, float]]] = {
    **{name: (name, {}) for name in ("silu", "mish", "sigmoid", "tanh", "hardswish", "hardsigmoid")},
    "relu": ("clamp", {"min_val": 0, "max_val": inf}), "relu6": ("clamp", {"min_val": 0, "max_val": 6}),
    "hardtanh": ("clamp", {"min_val": -1, "max_val": 1}), "leaky_relu": ("leaky_relu", {"negative_slope": 0.01}),
}
SPLITS = "chunk", "split", "split_with_sizes"
PIECES = *SPLITS, "slice"  # views that keep the order of the strides
# These give the same values from either format, and row-major images from row-major ones or their pieces. So many of
# their first arguments have a say in that.
ANY_FORMAT = {name: count for count, names in {
    1: [*ACTIVATIONS, "gelu", "elu", "batch_norm", "group_norm", "cat", "mean", "pad", "constant_pad_nd", "max_pool2d",
        "max_pool3d", "avg_pool2d", "adaptive_avg_pool2d", "upsample_nearest2d", "upsample_bilinear2d",
        *PIECES],
    2: ["add", "sub", "mul", "div", "prelu", "conv_transpose2d", "conv_transpose3d", "convolution", "_convolution"],
}.items() for name in names}
SIZE_READERS = "aten::size", "aten::sym_size", "aten::dim", "aten::_assert_tensor_metadata"


def name_of(node: Node) -> str:
    return node.operator.removeprefix("aten::")


def fuse_convolutions(editor: Editor) -> None:
    """A convolution takes over its batch norm, a residual and an activation."""
    for node in editor.nodes(*CONVOLUTIONS):
        if not may_be_floats(node.result) or (settings := settings_of(editor, node)) is None:
            continue
        members, norm, other = [node], None, None
        if (last := editor.only_reader(node.result, "aten::batch_norm")) and (norm := statistics_of(last, node)):
            members.append(last)
        value = members[-1].results[0]
        last = editor.only_reader(value, "aten::add", "aten::add_")
        if last and may_be_floats(addend := other_operand(last, value)) and has_sizes_of(addend, value):
            members, other, value = [*members, last], addend, last.results[0]
        followers = editor.readers(value)
        if activation := len(followers) == 1 and activation_of(followers[0]):
            members += followers
        editor.fuse(members, members[-1].result, fused_images.convolution, node.argument(0, "input"),
                    node.argument(1, "weight"), other, node.argument(2, "bias"), settings,
                    *norm or [None] * 5, *activation or (None, (0, 0)), False, False)


def settings_of(editor: Editor, node: Node) -> tuple[Any, ...] | None:
    """The stride, padding, dilation and groups, if they are known and good, and it is not transposed."""
    stride, padding = node.argument(3, "stride", 1), node.argument(4, "padding", 0)
    if name_of(node) in ("conv2d", "conv3d"):
        rank, groups = int(name_of(node)[-2]), node.argument(6, "groups", 1)
    elif (weight := editor.weight(node.argument(1, "weight"))) is not None and node.argument(6, "transposed") is False:
        rank, groups = weight.ndim - 2, node.argument(8, "groups")
    else:
        return None
    try:
        stride, dilation = per_dim(stride, rank, "", 1), per_dim(node.argument(5, "dilation", 1), rank, "", 1)
        if not (padding == "same" and max(stride) == 1):
            padding = per_dim(0 if padding == "valid" else padding, rank, "", 0)
    except (RuntimeError, TypeError, ValueError):
        return None
    return (stride, padding, dilation, groups) if rank in (2, 3) and type(groups) is int else None


def statistics_of(norm: Node, maker: Node) -> list[Any] | None:
    """The weight, bias, mean, variance and eps."""
    vectors = [norm.argument(i, name) for i, name in enumerate(("weight", "bias", "running_mean", "running_var"), 1)]
    eps = norm.argument(7, "eps")
    if norm.argument(5, "training") is False and type(eps) is float and eps >= 0:
        return [*vectors, eps] if all(vector is not maker.result for vector in vectors) else None
    return None


def activation_of(node: Node) -> tuple[str, tuple[float, ...]] | None:
    """The ufunc and its two parameters."""
    ufunc, defaults = ACTIVATIONS.get(name_of(node).rstrip("_"), (None, {}))
    if ufunc is None or "out" in node.kwargs:
        return None
    given = [node.argument(i, name, default) for i, (name, default) in enumerate(defaults.items(), 1)]
    are_floats = all(type(each) in (int, float) and (abs(each) < 1e38 or each == inf) for each in given)
    return (ufunc, (*given, 0, 0)[:2]) if are_floats and given == sorted(given) else None


def keep_channels_last(editor: Editor) -> None:
    """Within a region, images may have any format. What other nodes read is made row-major again.

    That is what the plain nodes give if all that enters the region is row-major. So a node before it asks whether it
    is, and if not, nothing is changed.
    """
    if editor.changes_headers():
        return
    checks = find_regions(editor)
    if len(checks) == len({*checks.values()}):  # no region has more than its first convolution
        return
    for node in reversed([*checks]):
        if name_of(node) in PIECES and leaves_region(editor, node, checks):  # so they must share the row-major image
            del checks[node]
    leaving = {node for node in checks if leaves_region(editor, node, checks)}
    nodes: dict[Node, None] = {}
    for node in editor.nodes():
        if (check := checks.get(node)) is None:
            nodes[node] = None
            continue
        nodes |= {check: None, node: None}
        if node in leaving:
            image, node.result = node.results[0], Value()
            nodes[made_row_major(node.result, image, check.results[0])] = None
        elif type(node) is Fused:
            node.args = [*node.args[:-2], check.result, reads_addend_last(editor, node, leaving)]
    editor.arrange([*nodes])


def leaves_region(editor: Editor, node: Node, checks: dict[Node, Node]) -> bool:
    return any(checks.get(reader) is not checks[node] and not reads_only_sizes(reader)
               for value in node.results for reader in editor.users.get(value, ()))


def reads_addend_last(editor: Editor, node: Node, leaving: set[Node]) -> bool:
    """Whether a convolution of the region made it, and the other readers have run by then and made no view of it."""
    addend = node.args[2]
    maker = editor.made_by(addend, node.operator)
    if maker is None or maker in leaving or sum(each is addend for each in node.args) > 1:
        return False
    return all(editor.place_of[reader] <= editor.place_of[node] and not editor.effects[reader] & (ALIASES | WRITES)
               for reader in editor.users[addend])


def find_regions(editor: Editor) -> dict[Node, Node]:
    """For each node in a region, the check of what enters it. A convolution that cannot join one starts the next."""
    checks: dict[Node, Node] = {}
    check, start = None, 0
    for node in editor.nodes():
        is_convolution = type(node) is Fused and node.function is fused_images.convolution
        count = 3 if is_convolution else ANY_FORMAT.get(name_of(node).rstrip("_"), 0)
        if not count or (type(node.result) is Value) == (name_of(node) in SPLITS):  # no value may be a list
            continue
        operands = [*tensors_in([*node.args[:count], *node.kwargs.values()])]
        makers = [editor.makers.get(each) if type(each) is Value else None for each in operands]
        entering = [each for each, maker in zip(operands, makers, strict=True)
                    if maker is None or editor.place_of[maker] < start]
        inner = [maker for maker in makers if maker in checks and checks[maker] is check]
        if check and len(entering) + len(inner) == len(operands) and (
            is_convolution or (inner and is_indifferent(editor, node, inner[0]))
        ):
            check.args += entering
            checks[node] = check
        elif is_convolution:
            check = checks[node] = Fused(fused_images.are_row_major, operands, Value(), Graph([], [], [False]))
            start = editor.place_of[node]
    return checks


def is_indifferent(editor: Editor, node: Node, maker: Node) -> bool:
    """In place, nothing else may see what it writes. With a fractional factor, the nearest pixel depends on the format.
    """
    if editor.effects[node] & WRITES:
        return (node.operator.endswith("_") and node.argument(0, "self") is maker.result
                and editor.readers(maker.result) == [node] and name_of(maker) not in PIECES)
    if editor.effects[node] & ALIASES:
        return name_of(node) in PIECES
    return not any(type(each) is Value or (type(each) is float and each % 1)
                   for each in leaves(node.args[2:] if "nearest" in node.operator else []))


def reads_only_sizes(node: Node) -> bool:
    return node.operator in SIZE_READERS and node.argument(2, "stride") is None


def leaves(argument: Any) -> Iterator[Any]:
    if type(argument) is list or type(argument) is tuple:
        for item in argument:
            yield from leaves(item)
    else:
        yield argument


def tensors_in(argument: Any) -> Iterator[Any]:
    return (each for each in leaves(argument) if isinstance(each, Value | tt.Tensor))


def made_row_major(image: Value, result: Value, condition: Value) -> Node:
    """The views settle the strides of any dims of size 1."""
    dense, flat, settled = Value(), Value(), Value()
    steps = [Node("aten::contiguous", [image], {}, dense), Node("aten::view", [dense, [-1]], {}, flat),
             Node("aten::view_as", [flat, image], {}, settled)]
    return Node("prim::If", [condition], {}, [result], blocks=[Graph([], steps, [settled]), Graph([], [], [image])])
