"""What `freeze` and `quantize` do to a graph. Each pass edits one block, and can be left out."""

from __future__ import annotations

from copy import copy

from tinytensor._dispatch.overrides import DisableTorchFunction
from tinytensor._graph.graph import Graph
from tinytensor._graph.passes import images, simplifying, transformers
from tinytensor._graph.passes.editor import Editor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from tinytensor import Tensor
    from tinytensor._graph.graph import Node, Value
    from tinytensor._graph.operators import Call

# In order. Tests and benchmarks take some out.
PASSES: list[Callable[[Editor], None]] = [
    simplifying.drop_no_ops,
    simplifying.fold_constants,
    simplifying.share_repeats,
    transformers.fuse_rms_norms,
    transformers.fuse_rotary_embeddings,
    transformers.group_heads,
    transformers.fuse_linear_layers,
    images.fuse_convolutions,
    simplifying.drop_dead_nodes,
    images.keep_channels_last,
]


def optimized(graph: Graph, weights: Mapping[Value, Tensor], resolve: Callable[[Node], Call]) -> Graph:
    """A new graph with the same inputs and outputs, which is right whatever becomes of the weights."""
    nodes = [copy(node) for node in graph.nodes]
    for node in nodes:
        node.blocks = [optimized(block, weights, resolve) for block in node.blocks]
    with DisableTorchFunction():
        editor = Editor(Graph(graph.inputs, nodes, graph.outputs), weights, resolve)
        for run_pass in PASSES:
            run_pass(editor)
    return editor.graph()
