"""The arithmetic of recurrent layers, which ATen's operators for them share."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._ops.nn import unpatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinytensor._types import Tensor


def step(mode: str, gates: Tensor, state: Sequence[Tensor], weight: Tensor, bias: Tensor | None) -> list[Tensor]:
    """The next state: the hidden one, and for an LSTM the cell's. `gates` is the input's part of them."""
    hidden = state[0]
    recurrent = unpatched.linear(hidden, weight, bias)
    if mode == "GRU":
        both = 2 * hidden.shape[1]
        reset_gate, update_gate = (gates[:, :both] + recurrent[:, :both]).sigmoid_().chunk(2, 1)
        candidate = gates[:, both:].addcmul(reset_gate, recurrent[:, both:]).tanh_()
        return [candidate.lerp_(hidden, update_gate)]
    recurrent += gates
    if mode != "LSTM":
        return [recurrent.tanh_() if mode == "RNN_TANH" else recurrent.relu_()]
    input_gate, forget_gate, _, output_gate = recurrent.sigmoid().chunk(4, 1)  # one call is quicker than three
    candidate = recurrent.chunk(4, 1)[2].tanh()
    cell = (forget_gate * state[1]).addcmul_(input_gate, candidate)
    return [cell.tanh().mul_(output_gate), cell]


def _run_direction(
    layer: Any, rows: Tensor, sizes: list[int], state: list[Tensor], weights: Sequence[Tensor], reverse: bool
) -> tuple[Tensor, list[Tensor]]:
    """One layer in one direction. Step `t` has the first `sizes[t]` sequences."""
    weight_ih, weight_hh = weights[:2]
    bias_ih, bias_hh = weights[2:4] if layer.bias else (None, None)
    mode, projects, batch = layer.mode, layer.proj_size > 0, len(state[0])
    steps = unpatched.linear(rows, weight_ih, bias_ih).split(sizes)
    outputs = []
    for gates in reversed(steps) if reverse else steps:
        count = len(gates)
        running = state if count == batch else [part[:count] for part in state]
        new = step(mode, gates, running, weight_hh, bias_hh)
        if projects:
            new[0] = unpatched.linear(new[0], weights[-1])
        outputs.append(new[0])
        state = new if count == batch else [tt.cat([a, b[count:]]) for a, b in zip(new, state, strict=True)]
    if reverse:
        outputs.reverse()
    return tt.cat(outputs), state


def run_layers(
    layer: Any, weights: list[list[Tensor]], rows: Tensor, sizes: list[int], state: list[Tensor]
) -> tuple[Tensor, list[Tensor]]:
    """`layer` has the settings of an `RNNBase`, and `weights` a list for each of its layers and directions."""
    if len(weights) != len(state[0]):
        raise RuntimeError("num_layers and bidirectional no longer fit the layer's weights")
    finals: list[list[Tensor]] = []
    for depth in range(layer.num_layers):
        if depth > 0:
            rows = unpatched.dropout(rows, layer.dropout, layer.training)
        outputs = []
        for reverse in (False, True) if layer.bidirectional else (False,):
            first = [part[len(finals)] for part in state]
            output, final = _run_direction(layer, rows, sizes, first, weights[len(finals)], reverse)
            outputs.append(output)
            finals.append(final)
        rows = tt.cat(outputs, 1) if layer.bidirectional else outputs[0]
    return rows, [tt.stack(parts) for parts in zip(*finals, strict=True)]
