"""`quantize_dynamic`. A layer keeps its class and gets frozen weights, which PyTorch's packed ones can replace."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

import tinytensor as tt
from tinytensor import Tensor, nn
from tinytensor._serialization.pytorch.quantized import QINT8, QUINT8, PackedWeights, QuantizedTensor, weight_of
from tinytensor.compat._absent import refuse
from tinytensor.nn._layers.linear import NonDynamicallyQuantizableLinear


class QConfig(NamedTuple):
    """How weights are rounded is `quantize`'s affair, so only their dtype tells one from another."""

    dtype: Any


INT8, FLOAT16, TABLE = QConfig(QINT8), QConfig(tt.float16), QConfig(QUINT8)
PRODUCTS = nn.Linear, nn.LSTM, nn.GRU, nn.LSTMCell, nn.GRUCell, nn.RNNCell
TABLES = nn.Embedding, nn.EmbeddingBag
LAYERS = *PRODUCTS, *TABLES, NonDynamicallyQuantizableLinear  # and not their subclasses


def quantize_dynamic(
    model: nn.Module, qconfig_spec: Any = None, dtype: Any = QINT8, mapping: Any = None, inplace: bool = False
) -> nn.Module:
    if mapping is not None:
        refuse("the mapping of quantize_dynamic")
    if qconfig_spec is None or isinstance(qconfig_spec, set):
        if (qconfig := QConfig(dtype)) not in (INT8, FLOAT16, TABLE):
            if repr(dtype) == "torch.quint4x2":
                refuse(repr(dtype))
            error = ValueError if qconfig_spec is None else RuntimeError
            raise error(f"quantize_dynamic: dtype must be qint8, float16 or quint8; got {dtype!r}")
        usual = TABLES if qconfig == TABLE else PRODUCTS
        qconfig_spec = dict.fromkeys(usual if qconfig_spec is None else qconfig_spec, qconfig)
    model = model if inplace else deepcopy(model)
    chosen = dict(_chosen_layers(model, "", qconfig_spec, None))
    for module in model.eval().modules():
        vars(module).pop("qconfig", None)
    for layer, qconfig in chosen.items():
        for name, parameter in list(layer.named_parameters(recurse=False)):
            values = parameter.detach()  # in a new parameter, so that what was tied to the old one stays as it is
            if qconfig == FLOAT16 and values.ndim == 2:
                values = values.clamp(-65504, 65504).half().to(values.dtype)
            setattr(layer, name, nn.Parameter(values, False))
        (tt.freeze if qconfig == FLOAT16 else tt.quantize)(layer, progress=False)
        if not vars(layer).get("_replaces_frozen"):
            vars(layer)["_replaces_frozen"] = True
            layer.register_load_state_dict_pre_hook(_take_packed_state)
    return model


def _chosen_layers(module: nn.Module, path: str, spec: Any, inherited: Any) -> Iterator[tuple[nn.Module, QConfig]]:
    """A module's own `qconfig` comes first, then its name, its class and its parent. The root is never converted."""
    qconfig = getattr(module, "qconfig", spec.get(path, spec.get(type(module), inherited)))
    if path and qconfig is not None and type(module) in LAYERS:
        if not isinstance(qconfig, QConfig):
            refuse(f"the qconfig {qconfig!r}")
        if (qconfig == TABLE) != isinstance(module, TABLES):
            raise AssertionError(f"quantize_dynamic: {path} is a {type(module).__name__}, and embeddings, but no other "
                                 "layers, need float_qparams_weight_only_qconfig")
        if any(parameter.is_meta for parameter in module.parameters()):
            raise RuntimeError(f"quantize_dynamic: {path} has meta tensors, which have no values")
        yield module, qconfig
    for name, child in module.named_children():
        yield from _chosen_layers(child, f"{path}.{name}".removeprefix("."), spec, qconfig)


def _take_packed_state(
    layer: nn.Module, state: dict[str, Any], prefix: str, metadata: dict[str, Any], strict: bool, missing: list[str],
    unexpected: list[str], faults: list[str],
) -> None:
    """Put PyTorch's entries under the layer's own keys. Its weights cannot be written, and so are replaced."""
    own = dict(layer.named_parameters(recurse=False))
    try:
        for name, given in dict(_unpacked(layer, state, prefix)).items():
            if given is not None:
                state[prefix + name] = given
    except ValueError as error:
        faults.append(f"cannot load {prefix[:-1]}: {error}")
    for name, parameter in own.items():
        given = state.get(prefix + name)
        if isinstance(given, Tensor) and given.shape == parameter.shape:
            state[prefix + name] = _replacement(given, parameter)
    metadata["assign_to_params_buffers"] = True


_take_packed_state.__module__ = "tinytensor.compat"


def _unpacked(layer: nn.Module, state: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    """The tensors of the packed entries, by their names in the layer. Those entries are taken out of `state`."""
    if prefix + "_packed_params._packed_weight" in state:
        yield "weight", state.pop(prefix + "_packed_params._packed_weight")
    if prefix + "_packed_params._packed_params" in state:
        yield from zip(("weight", "bias"), _pair(state.pop(prefix + "_packed_params._packed_params")), strict=True)
    for name in "_packed_params.dtype", "scale", "zero_point":  # a dynamic layer makes no use of the last two
        state.pop(prefix + name, None)
    for side in "ih", "hh":
        if (key := f"{prefix}_packed_weight_{side}") in state:
            yield from zip((f"weight_{side}", f"bias_{side}"), _pair(state.pop(key)), strict=True)
    for number, names in enumerate(vars(layer).get("_all_weights", ())):
        if (key := f"{prefix}_all_weight_values.{number}.param") in state:
            match getattr(state.pop(key), "state", None):
                case ("quantized_dynamic" | "quantized_fp16", _, _, _, [ih, hh]) if len(names) == 4:
                    (weight_ih, bias_ih), (weight_hh, bias_hh) = _pair(ih), _pair(hh)
                    yield from zip(names, (weight_ih, weight_hh, bias_ih, bias_hh), strict=True)
                case _:
                    raise ValueError("its packed weights are not those of such a layer, quantized dynamically")


def _pair(packed: object) -> tuple[Tensor, Tensor | None]:
    match packed.state if isinstance(packed, PackedWeights) else packed:
        case (Tensor() as weight, Tensor() | None as bias):
            return weight, bias
    raise ValueError("its packed weights are not a weight and a bias")


def _replacement(given: Tensor, own: Tensor) -> Tensor:
    """Exactly the given values, which no later write to `given` changes."""
    if isinstance(given, QuantizedTensor):
        given = weight_of(given)
    return given.detach() if tt.weight_format(given) else given.detach().to(own.dtype, copy=True)
