"""Recurrent layers and their cells."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from typing import Any

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.nn import functional as F
from tinytensor.nn import init
from tinytensor.nn._layers.configured import Device, DType, Layer
from tinytensor.nn._layers.parameter import new_parameter
from tinytensor.nn._packing import PackedSequence

_GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}


def _step(mode: str, gates: Tensor, state: Sequence[Tensor], weight: Tensor, bias: Tensor | None) -> list[Tensor]:
    """The next state. `gates` is the input's part of them."""
    recurrent = F.linear(state[0], weight, bias)
    if mode == "GRU":
        size = state[0].shape[1]
        reset, update = (gates[:, : 2 * size] + recurrent[:, : 2 * size]).sigmoid_().chunk(2, 1)
        return [gates[:, 2 * size :].addcmul(reset, recurrent[:, 2 * size :]).tanh_().lerp_(state[0], update)]
    recurrent += gates
    if mode != "LSTM":
        return [recurrent.tanh_() if mode == "RNN_TANH" else recurrent.relu_()]
    taken, kept, _, shown = recurrent.sigmoid().chunk(4, 1)
    cell = (kept * state[1]).addcmul_(taken, recurrent.chunk(4, 1)[2].tanh())
    return [cell.tanh().mul_(shown), cell]


def _mode_of(nonlinearity: str) -> str:
    if nonlinearity not in ("tanh", "relu"):
        raise ValueError(f"nonlinearity must be 'tanh' or 'relu'; got {nonlinearity!r}")
    return f"RNN_{nonlinearity.upper()}"


class _Recurrent(Layer):
    def reset_parameters(self) -> None:
        """Draw them anew, uniform within one over the root of `hidden_size`."""
        bound = 1 / sqrt(self.hidden_size) if self.hidden_size else 0
        for parameter in self.parameters():
            init.uniform_(parameter, -bound, bound)

    def _first_state(self, given: Any, like: Tensor, shapes: list[tuple[int, ...]], missing: int | None) -> Any:
        """`missing` is where the batch's dim would be, for an input without one."""
        if given is None:
            return [like.new_zeros(shape) for shape in shapes]
        parts = [*given] if len(shapes) == 2 else [given]
        state = parts if missing is None else [part.unsqueeze(missing) for part in parts]
        if [part.shape for part in state] != shapes:
            raise RuntimeError(f"expected a state of shape {shapes}; got {[tuple(part.shape) for part in parts]}")
        return state

    def _check_features(self, input: Tensor) -> None:
        if input.shape[-1] != self.input_size:
            raise RuntimeError(f"expected {self.input_size} features, got {input.shape[-1]}")

    def _describe(self, **defaults: object) -> str:
        own = vars(self)
        changed = [f"{name}={own[name]}" for name, usual in defaults.items() if own.get(name, usual) != usual]
        return ", ".join([str(self.input_size), str(self.hidden_size), *changed])


class RNNBase(_Recurrent):
    """The base of `RNN`, `GRU` and `LSTM`. An input is (length, [batch,] features), or a `PackedSequence`."""

    def __init__(
        self, mode: str, input_size: int, hidden_size: int, num_layers: int = 1, bias: bool = True,
        batch_first: bool = False, dropout: float = 0.0, bidirectional: bool = False, proj_size: int = 0,
        device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure(locals(), dropout=float(dropout))
        self.bias = bias
        if mode not in _GATES or not 0 <= dropout <= 1 or min(input_size, hidden_size, num_layers) <= 0:
            raise ValueError(f"expected a mode of {[*_GATES]}, a dropout from 0 to 1, and positive sizes")
        if not 0 <= proj_size < (hidden_size if mode == "LSTM" else 1):
            raise ValueError(f"proj_size is for an LSTM, and must be less than hidden_size; got {proj_size}")
        gates, outputs = _GATES[mode] * hidden_size, proj_size or hidden_size
        self._all_weights: list[list[str]] = []
        for layer in range(num_layers):
            inputs = outputs * (1 + bidirectional) if layer else input_size
            shapes: dict[str, tuple[int, ...]] = {"weight_ih": (gates, inputs), "weight_hh": (gates, outputs)}
            shapes |= {"bias_ih": (gates,), "bias_hh": (gates,)} if bias else {}
            shapes |= {"weight_hr": (proj_size, hidden_size)} if proj_size else {}
            for suffix in ("", "_reverse")[: 1 + bidirectional]:
                self._all_weights.append([f"{name}_l{layer}{suffix}" for name in shapes])
                for name, shape in zip(self._all_weights[-1], shapes.values(), strict=True):
                    setattr(self, name, new_parameter(*shape, device=device, dtype=dtype))
        self._flat_weights_names = [name for names in self._all_weights for name in names]  # libraries read this
        self.reset_parameters()

    @property
    def all_weights(self) -> list[list[Tensor]]:
        """The parameters of each layer and direction."""
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    def flatten_parameters(self) -> None:
        """Nothing needs doing on the CPU."""

    def _run(self, rows: Tensor, sizes: list[int], state: list[Tensor], weights: list[Tensor], order: int) -> Any:
        """One layer in one direction. Step `t` has the first `sizes[t]` sequences."""
        biases = weights[2:4] if self.bias else (None, None)
        mode, projects, batch, outputs = self.mode, self.proj_size, len(state[0]), []
        for gates in F.linear(rows, weights[0], biases[0]).split(sizes)[::order]:
            count = len(gates)
            running = state if count == batch else [part[:count] for part in state]
            new = _step(mode, gates, running, weights[1], biases[1])
            if projects:
                new[0] = F.linear(new[0], weights[-1])
            outputs.append(new[0])
            state = new if count == batch else [tt.cat([a, b[count:]]) for a, b in zip(new, state, strict=True)]
        return tt.cat(outputs[::order]), state

    def _run_layers(self, rows: Tensor, sizes: list[int], state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        directions, weights, last = 1 + self.bidirectional, self.all_weights, []
        for first in range(0, len(weights), directions):
            rows = F.dropout(rows, self.dropout, self.training and first > 0)
            runs = [self._run(rows, sizes, [part[first + i] for part in state], weights[first + i], 1 - 2 * i)
                    for i in range(directions)]
            rows = tt.cat([output for output, _ in runs], 1) if self.bidirectional else runs[0][0]
            last += [final for _, final in runs]
        return rows, [tt.stack(parts) for parts in zip(*last, strict=True)]

    def forward(self, input: Any, hx: Any = None) -> Any:
        packed = isinstance(input, PackedSequence)
        if not packed and input.ndim not in (2, 3):
            raise ValueError(f"expected 2 or 3 dims, got {input.ndim}")
        single = not packed and input.ndim == 2
        if packed:
            rows, sizes = input.data, input.batch_sizes.tolist()
        else:
            steps = input.unsqueeze(1) if single else input.transpose(0, 1) if self.batch_first else input
            rows, sizes = steps.flatten(0, 1), [steps.shape[1]] * len(steps)
        self._check_features(rows)
        if not sizes:
            raise RuntimeError("expected a sequence of at least one step")
        widths = [self.proj_size or self.hidden_size, *[self.hidden_size] * (self.mode == "LSTM")]
        shapes: list[tuple[int, ...]] = [(len(self._all_weights), sizes[0], width) for width in widths]
        state = self._first_state(hx, rows, shapes, 1 if single else None)
        if packed and input.sorted_indices is not None:
            rows, state = self._run_layers(rows, sizes, [part[:, input.sorted_indices] for part in state])
            state = [part[:, input.unsorted_indices] for part in state]
        else:
            rows, state = self._run_layers(rows, sizes, state)
        if packed:
            output = input._replace(data=rows)
        elif single:
            output, state = rows, [part.squeeze(1) for part in state]
        else:
            output = rows.unflatten(0, (len(sizes), sizes[0])).transpose(0, int(self.batch_first))
        return output, tuple(state) if self.mode == "LSTM" else state[0]

    def extra_repr(self) -> str:
        return self._describe(proj_size=0, num_layers=1, bias=True, batch_first=False, dropout=0, bidirectional=False)


class RNN(RNNBase):
    """An Elman network: at each step, `h = tanh(W x + U h + biases)`, or the `relu` of that."""

    def __init__(
        self, input_size: int, hidden_size: int, num_layers: int = 1, nonlinearity: str = "tanh", *args: Any,
        **keywords: Any,
    ) -> None:
        super().__init__(_mode_of(nonlinearity), input_size, hidden_size, num_layers, *args, **keywords)
        self.nonlinearity = nonlinearity


class GRU(RNNBase):
    """Gated recurrent units. It takes the arguments of `RNNBase` after the mode, and returns `(output, h)`."""

    def __init__(self, input_size: int, hidden_size: int, *args: Any, **keywords: Any) -> None:
        super().__init__("GRU", input_size, hidden_size, *args, **keywords)


class LSTM(RNNBase):
    """Long short-term memory. It takes the arguments of `RNNBase` after the mode, and returns `(output, (h, c))`.

    >>> output, (h, c) = tt.nn.LSTM(3, 8, bidirectional=True)(tt.ones(5, 2, 3))
    >>> output.shape, h.shape
    (tinytensor.Size([5, 2, 16]), tinytensor.Size([2, 2, 8]))
    """

    def __init__(self, input_size: int, hidden_size: int, *args: Any, **keywords: Any) -> None:
        super().__init__("LSTM", input_size, hidden_size, *args, **keywords)


class RNNCellBase(_Recurrent):
    """The base of the cells, which take one step. An input is ([batch,] features)."""

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool, num_chunks: int, device: Device = None, dtype: DType = None
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        gates = num_chunks * hidden_size
        self.weight_ih = new_parameter(gates, input_size, device=device, dtype=dtype)
        self.weight_hh = new_parameter(gates, hidden_size, device=device, dtype=dtype)
        for name in "bias_ih", "bias_hh":
            self.register_parameter(name, new_parameter(gates, device=device, dtype=dtype) if bias else None)
        self.reset_parameters()

    def _advance(self, mode: str, input: Tensor, hx: Any) -> list[Tensor]:
        if input.ndim not in (1, 2):
            raise ValueError(f"expected 1 or 2 dims, got {input.ndim}")
        self._check_features(input)
        rows = tt.atleast_2d(input)
        shapes: list[tuple[int, ...]] = [(len(rows), self.hidden_size)] * (1 + (mode == "LSTM"))
        state = self._first_state(hx, rows, shapes, None if input.ndim == 2 else 0)
        state = _step(mode, F.linear(rows, self.weight_ih, self.bias_ih), state, self.weight_hh, self.bias_hh)
        return state if input.ndim == 2 else [part[0] for part in state]

    def extra_repr(self) -> str:
        return self._describe(bias=True, nonlinearity="tanh")


class RNNCell(RNNCellBase):
    """One step of an `RNN`."""

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, nonlinearity: str = "tanh", device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        return self._advance(_mode_of(self.nonlinearity), input, hx)[0]


class GRUCell(RNNCellBase):
    """One step of a `GRU`."""

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Device = None, dtype: DType = None
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 3, device, dtype)

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        return self._advance("GRU", input, hx)[0]


class LSTMCell(RNNCellBase):
    """One step of an `LSTM`. The state is `(h, c)`."""

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Device = None, dtype: DType = None
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 4, device, dtype)

    def forward(self, input: Tensor, hx: tuple[Tensor, Tensor] | None = None) -> tuple[Tensor, ...]:
        return tuple(self._advance("LSTM", input, hx))
