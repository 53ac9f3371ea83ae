"""Quantized tensors and packed state dicts that the real PyTorch has saved, and our own files there."""

import copy
import io
import pickle

import pytest
import torch

import tinytensor as tt
from tinytensor.compat._names import NAMES

pytestmark = pytest.mark.filterwarnings("ignore:(?!Exception ignored)")
QUESTIONS = [
    "dequantize()", "int_repr()", "q_scale()", "q_zero_point()", "q_per_channel_scales()", "q_per_channel_axis()",
    "q_per_channel_zero_points()", "qscheme()", "dtype", "shape", "size(1)", "stride()", "numel()", "ndim",
    "device.type", "is_quantized", "is_meta", "is_floating_point()", "element_size()", "__len__()", "requires_grad",
]
QUANTIZERS = {
    "per tensor": lambda x, dtype: torch.quantize_per_tensor(x, 0.03, 7, dtype),
    "a view": lambda x, dtype: torch.quantize_per_tensor(x, 0.03, 7, dtype)[1:].transpose(0, 2),
    "per channel": lambda x, dtype: torch.quantize_per_channel(x, torch.rand(3).double(), torch.arange(3), 1, dtype),
    "float zero points": lambda x, _: torch.quantize_per_channel(x, torch.rand(2), torch.rand(2) * 9, 0, torch.quint8),
}


def sent(value, writer=torch, reader=tt, **options):
    writer.save(value, file := io.BytesIO(), **options)
    return reader.load(io.BytesIO(file.getvalue()))


def answer(tensor, question):
    try:
        value = eval(f"it.{question}", {"it": tensor})
    except RuntimeError:
        return RuntimeError
    if isinstance(value, torch.Tensor | tt.Tensor):
        return str(value.dtype).partition(".")[2], value.tolist()
    return repr(value).replace("tinytensor", "torch")


@pytest.mark.parametrize("zipped", [True, False])
@pytest.mark.parametrize("dtype", [torch.qint8, torch.quint8, torch.qint32])
@pytest.mark.parametrize("kind", QUANTIZERS)
def test_a_quantized_tensor_answers_as_in_pytorch(kind, dtype, zipped):
    torch.manual_seed(0)
    theirs = QUANTIZERS[kind](9 * torch.randn(2, 3, 4), dtype)
    ours = copy.deepcopy(sent(theirs, _use_new_zipfile_serialization=zipped))
    assert isinstance(ours, tt.Tensor) and "qint" in repr(ours).replace("quint", "qint")
    assert {each: answer(ours, each) for each in QUESTIONS} == {each: answer(theirs, each) for each in QUESTIONS}


@pytest.mark.parametrize("use", [
    "it + 1", "it.float()", "it[0]", "it.numpy()", "it.tolist()", "tt.ones(2, 2).copy_(it)", "tt.cat([it])", "it.data",
    "tt.tensor(it)", "memoryview(it)", "tt.save(it, io.BytesIO())", "pickle.dumps(it)", "it.zero_()",
    "tt.nn.Linear(2, 2, bias=False).load_state_dict({'weight': it}, assign=True)",
])
def test_nothing_takes_the_codes_for_values(use):
    ours = sent(torch.quantize_per_tensor(torch.ones(2, 2), 0.1, 0, torch.qint8))
    with pytest.raises((TypeError, RuntimeError, BufferError), match=r"(?i)quantized|meta"):
        eval(use, {"tt": tt, "io": io, "pickle": pickle, "it": ours})


def layers(lib):
    nn = lib.nn
    return nn.ModuleDict({
        "linear": nn.Linear(40, 33), "bare": nn.Linear(40, 1, bias=False), "gru": nn.GRU(40, 32),
        "lstm": nn.LSTM(40, 16, 2, bidirectional=True), "cell": nn.LSTMCell(40, 8), "rnn": nn.RNNCell(40, 8),
        "table": nn.Embedding(9, 40), "bag": nn.EmbeddingBag(9, 40, mode="sum"), "norm": nn.LayerNorm(40),
    })


def quantized(lib, qconfig):
    def find(name):
        return NAMES[f"torch.ao.quantization.{name}"] if lib is tt else getattr(torch.ao.quantization, name)

    spec = {"": find(qconfig), **dict.fromkeys(["table", "bag"], find("float_qparams_weight_only_qconfig"))}
    return find("quantize_dynamic")(layers(lib), spec)


def results(lib, model):
    x, ids = lib.arange(240.0).view(6, 40).sin(), lib.arange(6).view(2, 3)
    found = {name: layer(ids if name in ("table", "bag") else x[:, None] if name in ("gru", "lstm") else x)
             for name, layer in model.items()}
    return {name: tt.tensor((each[0] if type(each) is tuple else each).tolist()) for name, each in found.items()}


@pytest.mark.parametrize(("qconfig", "format", "tolerance"), [
    ("default_dynamic_qconfig", "qint8", 0.03), ("per_channel_dynamic_qconfig", "qint8", 0.03),
    ("float16_dynamic_qconfig", None, 1e-5),
])
def test_a_packed_state_dict_loads(qconfig, format, tolerance):
    torch.manual_seed(0)
    theirs, ours = quantized(torch, qconfig), quantized(tt, qconfig)
    assert not any(ours.load_state_dict(sent(theirs.state_dict())))
    tt.testing.assert_close(results(tt, ours), results(torch, theirs), rtol=0, atol=tolerance)
    for weight, expected in (
        (ours.linear.weight, theirs.linear.weight()), (ours.bare.weight, theirs.bare.weight()),
        (ours.lstm.weight_hh_l1_reverse, theirs.lstm.get_weight()["weight_hh_l1_reverse"]),
    ):
        assert tt.weight_format(weight) == format and weight.tolist() == expected.dequantize().tolist()
    for again in quantized(tt, qconfig), pickle.loads(pickle.dumps(quantized(tt, qconfig))):
        again.load_state_dict(sent(ours.state_dict(), tt))
        tt.testing.assert_close(results(tt, again), results(tt, ours), rtol=0, atol=0)


def test_a_weight_with_a_zero_point_keeps_its_values():
    weight = torch.quantize_per_tensor(torch.randn(33, 40), 0.05, 3, torch.qint8)
    layer = quantized(tt, "default_dynamic_qconfig").linear
    layer.load_state_dict(sent({"_packed_params._packed_params": (weight, torch.ones(33))}))
    assert layer.weight.tolist() == weight.dequantize().tolist()


def test_a_state_that_does_not_fit_is_refused():
    state = sent(quantized(torch, "default_dynamic_qconfig").state_dict())
    for changes, words in (
        ({"bare._packed_params._packed_params": state["linear._packed_params._packed_params"]}, "size mismatch"),
        ({"linear._packed_params._packed_params": 1}, "not a weight and a bias"),
        ({"gru._all_weight_values.0.param": state["cell._packed_weight_ih"]}, "not those of such a layer"),
        ({"gru._all_weight_values.1.param": state["gru._all_weight_values.0.param"]}, "Unexpected"),
    ):
        with pytest.raises(RuntimeError, match=words):
            quantized(tt, "default_dynamic_qconfig").load_state_dict(state | changes)
    with pytest.raises(RuntimeError, match="Missing"):
        layers(tt).load_state_dict(state)


@pytest.mark.parametrize("keywords", [{"mapping": {}}, {"qconfig_spec": {"linear": "default_qconfig"}}])
def test_other_kinds_of_quantization_are_refused(keywords):
    with pytest.raises(NotImplementedError, match=r"mapping|default_qconfig"):
        NAMES["torch.quantization.quantize_dynamic"](layers(tt), **keywords)


def test_pytorch_opens_frozen_weights_and_names_quantized_ones():
    model = tt.freeze(tt.nn.Linear(40, 40))
    state = sent({"a": model.weight, "b": model.weight.detach().T}, tt, torch)
    assert state["a"].tolist() == model.weight.tolist() and state["a"].data_ptr() == state["b"].data_ptr()
    with pytest.raises(pickle.UnpicklingError, match="persistent_load"):
        sent(tt.quantize(model).state_dict(), tt, torch)
