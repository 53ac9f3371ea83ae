"""Recurrent layers and their cells."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from typing import Any

from tinytensor import Tensor
from tinytensor._ops.nn import unpatched
from tinytensor._ops.nn.recurrent import run_layers, step
from tinytensor.nn import _toplevel as toplevel
from tinytensor.nn import init
from tinytensor.nn._layers.configured import Device, DType, Layer, changed_settings
from tinytensor.nn._module.parameter import Parameter
from tinytensor.nn._packing import PackedSequence

_GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}


def _check_features(input: Tensor, count: int) -> None:
    if input.shape[-1] != count:
        raise RuntimeError(f"expected {count} features, got {input.shape[-1]}")


def _parts_of(hx: Any, mode: str) -> list[Tensor]:
    if mode != "LSTM":
        return [hx]
    if len(hx) != 2:
        raise RuntimeError(f"the state of an LSTM is a pair (h, c); got {len(hx)} items")
    return [*hx]


def _state_of(parts: list[Tensor]) -> Any:
    return tuple(parts) if len(parts) == 2 else parts[0]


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


class RNNBase(_Recurrent):
    """The base of `RNN`, `GRU` and `LSTM`. An input is (length, [batch,] features), or a `PackedSequence`."""

    _before_settings_ = {"proj_size": 0}

    def __init__(
        self, mode: str, input_size: int, hidden_size: int, num_layers: int = 1, bias: bool = True,
        batch_first: bool = False, dropout: float = 0.0, bidirectional: bool = False, proj_size: int = 0,
        device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure_(locals(), dropout=float(dropout))
        self.bias = bias
        if mode not in _GATES or not 0 <= dropout <= 1 or min(input_size, hidden_size, num_layers) <= 0:
            raise ValueError(f"expected a mode of {[*_GATES]}, a dropout from 0 to 1, and positive sizes")
        if proj_size and (mode != "LSTM" or not 0 < proj_size < hidden_size):
            raise ValueError(f"proj_size is for an LSTM, and must be less than hidden_size; got {proj_size}")
        gates, outputs = _GATES[mode] * hidden_size, proj_size or hidden_size
        suffixes = ["", "_reverse"] if bidirectional else [""]
        self._all_weights: list[list[str]] = []
        for layer in range(num_layers):
            inputs = input_size if layer == 0 else outputs * len(suffixes)
            shapes: dict[str, tuple[int, ...]] = {"weight_ih": (gates, inputs), "weight_hh": (gates, outputs)}
            if bias:
                shapes |= {"bias_ih": (gates,), "bias_hh": (gates,)}
            if proj_size:
                shapes["weight_hr"] = proj_size, hidden_size
            for suffix in suffixes:
                self._all_weights.append([f"{name}_l{layer}{suffix}" for name in shapes])
                for name, shape in zip(self._all_weights[-1], shapes.values(), strict=True):
                    setattr(self, name, Parameter(toplevel.empty(shape, device=device, dtype=dtype)))
        self._flat_weights_names = [name for names in self._all_weights for name in names]  # libraries read this
        self.reset_parameters()

    def __getstate__(self) -> dict[str, Any]:
        """PyTorch needs its copy of the list. The weights of a parametrization are not in it."""
        own = vars(self) | self._parameters
        return super().__getstate__() | {"_flat_weights": [own.get(name) for name in self._flat_weights_names]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        names = state.get("all_weights") or state["_all_weights"]  # as early versions of PyTorch wrote them
        kept = {name: value for name, value in state.items() if name not in ("_flat_weights", "all_weights")}
        flat_names = [name for each in names for name in each]
        super().__setstate__({"_all_weights": names, "_flat_weights_names": flat_names} | kept)

    @property
    def all_weights(self) -> list[list[Tensor]]:
        """The parameters of each layer and direction."""
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    @property
    def _flat_weights(self) -> tuple[Tensor, ...]:
        return tuple(getattr(self, name) for name in self._flat_weights_names)

    @_flat_weights.setter
    def _flat_weights(self, weights: Sequence[Tensor]) -> None:
        """PyTorch computes with this copy of the list, so libraries refresh it. A call here reads the attributes."""
        for name, weight in zip(self._flat_weights_names, weights, strict=True):
            own = getattr(self, name, None)
            if weight is not own and (weight is None or own is None or not weight.equal(own)):
                raise NotImplementedError(f"_flat_weights must be the layer's own weights; assign {name} instead")

    def flatten_parameters(self) -> None:
        """Nothing needs doing on the CPU."""

    def check_input(self, input: Tensor, batch_sizes: Tensor | None) -> None:
        """Raise unless it has the weights' dtype, `input_size` features, and 3 dims, or 2 if it is packed."""
        dtype = getattr(self, self._flat_weights_names[0]).dtype
        if input.dtype is not dtype:
            raise ValueError(f"expected an input of {dtype}, as the weights are; got {input.dtype}")
        dims = 3 if batch_sizes is None else 2
        if input.ndim != dims:
            raise RuntimeError(f"expected {dims} dims, got {input.ndim}")
        _check_features(input, self.input_size)

    def _state_size_(self, input: Tensor, batch_sizes: Tensor | None, width: int) -> tuple[int, int, int]:
        batch = input.shape[0 if self.batch_first else 1] if batch_sizes is None else int(batch_sizes[0])
        return self.num_layers * (2 if self.bidirectional else 1), batch, width

    def get_expected_hidden_size(self, input: Tensor, batch_sizes: Tensor | None) -> tuple[int, int, int]:
        """The shape of `h` for this input: (layers times directions, batch, features)."""
        return self._state_size_(input, batch_sizes, self.proj_size or self.hidden_size)

    def check_hidden_size(
        self, hx: Tensor, expected_hidden_size: tuple[int, int, int], msg: str = "expected a state of shape {}; got {}"
    ) -> None:
        """Raise unless it has that shape."""
        if hx.shape != expected_hidden_size:
            raise RuntimeError(msg.format(expected_hidden_size, [*hx.shape]))

    def check_forward_args(self, input: Tensor, hidden: Any, batch_sizes: Tensor | None) -> None:
        """Raise unless the input and the state fit the layer."""
        self.check_input(input, batch_sizes)
        self.check_hidden_size(hidden, self.get_expected_hidden_size(input, batch_sizes))

    def permute_hidden(self, hx: Any, permutation: Tensor | None) -> Any:
        """The state, with its batch in this order."""
        if permutation is None:
            return hx
        return _state_of([part.index_select(1, permutation) for part in _parts_of(hx, self.mode)])

    def forward(self, input: Any, hx: Any = None) -> Any:
        packed, batch_dim = isinstance(input, PackedSequence), 0 if self.batch_first else 1
        data, batch_sizes, sorted_indices, unsorted_indices = input if packed else (input, None, None, None)
        if not packed and data.ndim not in (2, 3):
            raise ValueError(f"expected 2 or 3 dims, got {data.ndim}")
        unbatched = not packed and data.ndim == 2
        if unbatched:
            data = data.unsqueeze(batch_dim)
        if hx is None:
            widths = [self.proj_size or self.hidden_size]
            if self.mode == "LSTM":
                widths.append(self.hidden_size)
            shapes = [self._state_size_(data, batch_sizes, width) for width in widths]
            hx = _state_of([toplevel.zeros(shape, dtype=data.dtype, device=data.device) for shape in shapes])
            self.check_forward_args(data, hx, batch_sizes)
        else:
            if unbatched:
                hx = _state_of([part.unsqueeze(1) for part in _parts_of(hx, self.mode)])
            self.check_forward_args(data, hx, batch_sizes)
            hx = self.permute_hidden(hx, sorted_indices)

        if packed:
            rows, sizes = data, input.batch_sizes.tolist()
        else:
            steps = data.transpose(0, 1) if self.batch_first else data
            rows, sizes = steps.flatten(0, 1), [steps.shape[1]] * len(steps)
        if not sizes:
            raise RuntimeError("expected a sequence of at least one step")
        weights = [[getattr(self, name) for name in names] for names in self._all_weights]
        rows, state = run_layers(self, weights, rows, sizes, _parts_of(hx, self.mode))

        if packed:
            output = input._replace(data=rows)
        elif unbatched:
            output, state = rows, [part.squeeze(1) for part in state]
        else:
            output = rows.unflatten(0, (len(sizes), sizes[0]))
            if self.batch_first:
                output = output.transpose(0, 1)
        return output, self.permute_hidden(_state_of(state), unsorted_indices)

    def extra_repr(self) -> str:
        changed = changed_settings(self, proj_size=0, num_layers=1, bias=True, batch_first=False, dropout=0,
                                   bidirectional=False)
        return ", ".join([f"{self.input_size}, {self.hidden_size}", *changed])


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

    def get_expected_cell_size(self, input: Tensor, batch_sizes: Tensor | None) -> tuple[int, int, int]:
        """The shape of `c` for this input."""
        return self._state_size_(input, batch_sizes, self.hidden_size)

    def check_forward_args(self, input: Tensor, hidden: Any, batch_sizes: Tensor | None) -> None:
        """Raise unless the input and both parts of the state fit the layer."""
        h, c = _parts_of(hidden, "LSTM")
        super().check_forward_args(input, h, batch_sizes)
        self.check_hidden_size(c, self.get_expected_cell_size(input, batch_sizes))


class RNNCellBase(_Recurrent):
    """The base of the cells, which take one step. An input is ([batch,] features)."""

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool, num_chunks: int, device: Device = None, dtype: DType = None
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        gates = num_chunks * hidden_size
        self.weight_ih = Parameter(toplevel.empty((gates, input_size), device=device, dtype=dtype))
        self.weight_hh = Parameter(toplevel.empty((gates, hidden_size), device=device, dtype=dtype))
        for name in "bias_ih", "bias_hh":
            if bias:
                setattr(self, name, Parameter(toplevel.empty(gates, device=device, dtype=dtype)))
            else:
                self.register_parameter(name, None)
        self.reset_parameters()

    def _advance_(self, mode: str, input: Tensor, hx: Any) -> list[Tensor]:
        if input.ndim not in (1, 2):
            raise ValueError(f"expected 1 or 2 dims, got {input.ndim}")
        _check_features(input, self.weight_ih.shape[1])
        unbatched = input.ndim == 1
        rows = input.unsqueeze(0) if unbatched else input
        if hx is None:
            zeros = toplevel.zeros(len(rows), self.hidden_size, dtype=input.dtype, device=input.device)
            state = [zeros, zeros] if mode == "LSTM" else [zeros]
        else:
            state = [part.unsqueeze(0) if unbatched else part for part in _parts_of(hx, mode)]
        shape = len(rows), self.weight_hh.shape[1]
        if any(part.shape != shape for part in state):
            raise RuntimeError(f"expected a state of shape {shape}; got {[tuple(part.shape) for part in state]}")
        state = step(mode, unpatched.linear(rows, self.weight_ih, self.bias_ih), state, self.weight_hh, self.bias_hh)
        return [part[0] for part in state] if unbatched else state

    def extra_repr(self) -> str:
        changed = changed_settings(self, bias=True)
        if hasattr(self, "nonlinearity"):
            changed += changed_settings(self, nonlinearity="tanh")
        return ", ".join([f"{self.input_size}, {self.hidden_size}", *changed])


class RNNCell(RNNCellBase):
    """One step of an `RNN`."""

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, nonlinearity: str = "tanh", device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        return self._advance_(_mode_of(self.nonlinearity), input, hx)[0]


class GRUCell(RNNCellBase):
    """One step of a `GRU`."""

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Device = None, dtype: DType = None
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 3, device, dtype)

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        return self._advance_("GRU", input, hx)[0]


class LSTMCell(RNNCellBase):
    """One step of an `LSTM`. The state is `(h, c)`."""

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Device = None, dtype: DType = None
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 4, device, dtype)

    def forward(self, input: Tensor, hx: tuple[Tensor, Tensor] | None = None) -> tuple[Tensor, ...]:
        return tuple(self._advance_("LSTM", input, hx))
