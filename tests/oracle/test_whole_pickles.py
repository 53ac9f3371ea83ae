"""Whole modules and other objects, from PyTorch and to it, by `save` and by plain pickles."""

import io
import pickle
from copy import deepcopy
from functools import partial, update_wrapper, wraps
from operator import attrgetter

import pytest
import torch
from support import output_of
from test_modules import CASES, assert_close, evaluate, pytorchs_numbers  # noqa: F401 (a fixture)

import tinytensor as tt
from tinytensor._serialization.pytorch.counterparts import counterpart, pytorch_name

# PyTorch cannot pickle a parametrization.
LAYERS = [(layer, given) for layer, given in CASES if "parametrizations" not in layer]
OWNERS = "torch nn nn.functional nn.init nn.utils utils.data linalg fft special distributions".split()


def saved(library, value, **options):
    library.save(value, file := io.BytesIO(), **options)
    return file.getvalue()


def moved(writer, value, reader, **options):
    return reader.load(io.BytesIO(saved(writer, value, **options)), weights_only=False)


def run(library, module, given):
    return module(*evaluate(library, f"({given},)"))


@pytest.mark.parametrize(("layer", "given"), LAYERS, ids=[layer for layer, _ in LAYERS])
def test_a_layer_goes_both_ways(layer, given):
    ours, theirs = (evaluate(library, f"nn.{layer}").eval() for library in (tt, torch))
    loaded = moved(torch, theirs, tt)
    assert [type(each) for each in loaded.modules()] == [type(each) for each in ours.modules()]
    returned = [moved(tt, each, torch) for each in (ours, loaded)]
    assert b"tinytensor" not in saved(tt, [ours, loaded])
    expected = run(torch, theirs, given)
    assert_close(run(tt, loaded, given), expected)
    assert_close(run(tt, ours, given), expected)
    loaded.load_state_dict(ours.state_dict())
    for each in returned:
        assert_close(run(tt, ours, given), run(torch, each, given))
        assert [type(part) for part in each.modules()] == [type(part) for part in theirs.modules()]
        each.load_state_dict(each.state_dict())
        assert repr(each) == repr(theirs)


def test_a_wrapper_is_not_saved_as_the_function_that_it_is_named_after():
    total = moved(tt, update_wrapper(partial(tt.sum, dim=0), tt.sum), tt)
    assert total(tt.ones(2, 3)).tolist() == [2, 2, 2]
    with pytest.raises(pickle.PicklingError, match="not the same object"):
        saved(tt, wraps(tt.sum)(lambda x: x))


@pytest.mark.parametrize("protocol", [2, 4])
@pytest.mark.parametrize("owner", OWNERS)
def test_a_name_goes_both_ways(owner, protocol):
    mine, other = attrgetter(owner)(tt), attrgetter(owner)(torch)
    for name in filter(lambda name: callable(getattr(mine, name)), mine.__all__):
        ours, theirs = getattr(mine, name), getattr(other, name, None)
        assert moved(tt, ours, tt, pickle_protocol=protocol) is ours
        if theirs is None:
            assert pytorch_name(ours) is None
            continue
        if pytorch_name(ours):
            assert moved(tt, ours, torch, pickle_protocol=protocol) is theirs
        if isinstance(theirs, type) and owner == "nn":
            assert pytorch_name(ours) == f"{theirs.__module__}.{theirs.__name__}"
        try:
            pickle.dumps(theirs)
        except (AttributeError, pickle.PicklingError):  # as `max_pool2d`, which is a local function
            continue
        assert moved(torch, theirs, tt, pickle_protocol=protocol) is ours, name


@pytest.mark.parametrize("protocol", [2, 4])
def test_methods_datasets_results_and_generators(protocol):
    text = "[torch.Tensor.add, torch.Tensor.norm, torch.utils.data.TensorDataset(r(3)), r(2, 2).max(0)]"
    for writer, reader in (torch, tt), (tt, torch):
        add, norm, dataset, peaks = moved(writer, evaluate(writer, text), reader, pickle_protocol=protocol)
        assert [add, norm, type(dataset), type(peaks)] == [*evaluate(reader, text)[:2], reader.utils.data.TensorDataset,
                                                           reader.return_types.max]
        assert dataset[1][0].item() == pytest.approx(evaluate(writer, text)[2][1][0].item())
    generator = moved(torch, theirs := torch.Generator().manual_seed(5), tt, pickle_protocol=protocol)
    assert_close(tt.rand(3, generator=generator), torch.rand(3, generator=theirs))


@pytest.mark.parametrize("text", [
    "Normal(r(2), 2)", "Uniform(0, 2)", "Laplace(0, 2)", "Cauchy(0, 2)", "Exponential(2)", "Gamma(2, 3)", "Poisson(2)",
    "Dirichlet(torch.ones(1))", "Independent(torch.distributions.Normal(r(2), 2), 1)",
])
def test_a_distribution_goes_both_ways(text):
    ours, theirs = (evaluate(library, f"torch.distributions.{text}") for library in (tt, torch))
    for mine, other in (moved(torch, theirs, tt), theirs), (ours, moved(tt, ours, torch)):
        assert mine.has_rsample == other.has_rsample and isinstance(other, torch.distributions.Distribution)
        assert_close(mine.log_prob(tt.ones(mine.event_shape)), other.log_prob(torch.ones(other.event_shape)))
    assert moved(torch, torch.distributions.AffineTransform(0, 2, 1), tt).event_dim == 1


@pytest.mark.parametrize(("layer", "lacking", "given"), [
    ("Upsample(scale_factor=1.7, mode='linear')", "recompute_scale_factor", "r(1, 2, 4)"),
    ("Conv1d(2, 1, 3, padding=1)", "padding_mode", "r(1, 2, 4)"),
    ("AvgPool3d(2)", "padding ceil_mode count_include_pad", "r(1, 3, 3, 3)"),
    *((f"{name}(0)", "dim", "r(2, 3)") for name in ("Softmax", "Softmin", "LogSoftmax")),
    ("LSTM(2, 3, bidirectional=True)", "proj_size", "r(4, 2)"),
    ("MultiheadAttention(2, 1)", "_qkv_same_embed_dim", "r(3, 2), r(3, 2), r(3, 2)"),
    ("TransformerEncoderLayer(2, 1, 3)", "activation", "r(3, 2)"),
    ("TransformerDecoderLayer(2, 1, 3)", "activation", "r(3, 2), r(3, 2)"),
    ("Linear(2, 1)", "_forward_pre_hooks _non_persistent_buffers_set _state_dict_hooks", "r(3, 2)"),
])
def test_a_layer_of_an_older_release(layer, lacking, given):
    old = evaluate(torch, f"nn.{layer}").eval()
    for name in lacking.split():
        del vars(old)[name]
    assert_close(run(tt, moved(torch, old, tt), given), run(torch, moved(torch, old, torch), given))


def doubled(module, args, output):
    return 2 * output


def note_width(module, state, *_):
    module.width = state["weight"].shape[1]


@pytest.mark.parametrize(("writer", "reader"), [(torch, tt), (tt, torch), (tt, tt)])
def test_hooks_and_their_handles(writer, reader):
    layer = evaluate(writer, "nn.Linear(2, 1)")
    layer.handle = layer.register_forward_hook(doubled)
    layer.register_load_state_dict_pre_hook(note_width)
    loaded = moved(writer, layer, reader)
    loaded.load_state_dict(loaded.state_dict())
    hooked = loaded(reader.ones(2))
    loaded.handle.remove()
    assert loaded.width == 2 and hooked.item() == 2 * loaded(reader.ones(2)).item()


@pytest.mark.parametrize(("writer", "reader"), [(torch, tt), (tt, torch)])
def test_wrappers_and_lazy_layers(writer, reader):
    text = "nn.DataParallel(nn.Sequential(nn.LazyLinear(2), nn.LazyBatchNorm1d()))"
    loaded = moved(writer, evaluate(writer, text), reader)
    assert run(reader, loaded, "r(3, 4)").shape == (3, 2)
    assert [type(each) for each in loaded.module] == [reader.nn.Linear, reader.nn.BatchNorm1d]


@pytest.mark.parametrize(("writer", "reader"), [(torch, tt), (tt, torch), (tt, tt)])
def test_safe_globals_know_a_layer(writer, reader):
    with reader.serialization.safe_globals([reader.nn.Linear]):
        assert type(reader.load(io.BytesIO(saved(writer, writer.nn.Linear(1, 1))))) is reader.nn.Linear


def test_a_layer_of_the_same_name_elsewhere_is_not_taken():
    assert counterpart("torch.ao.nn.quantized.modules.linear", "Linear") is None
    assert counterpart("torch.nn.quantized.modules.linear", "Linear") is None


@pytest.mark.parametrize("module", ["pickle", "joblib", "cloudpickle"])
def test_plain_pickles_under_compat(module, tmp_path):
    pickler = pytest.importorskip(module)
    noted = torch.arange(6.0).view(2, 3).T[1:]
    noted.note = 5
    values = [noted, torch.eye(2).to_sparse(), torch.eye(2).to_sparse_csr().layout, torch.ones(1).bfloat16(),
              noted.shape, torch.tensor([1j]).conj(), torch.nn.Parameter(torch.ones(1)), torch.device("cpu"),
              torch.int8]
    layers = [(evaluate(torch, f"nn.{layer}").eval(), evaluate(torch, f"({given},)")) for layer, given in LAYERS]
    outputs = [layer(*deepcopy(given)) for layer, given in layers]  # some work in place
    with open(tmp_path / "all", "wb") as file:
        pickler.dump([values, [torch.tanh, torch.linalg.norm], layers, outputs], file)
    assert output_of(f"""
        import {module}, tinytensor.compat; tinytensor.compat.install(); import torch
        torch.set_grad_enabled(False)
        with open({str(tmp_path / "all")!r}, "rb") as file:
            values, functions, layers, outputs = {module}.load(file)
        assert functions == [torch.tanh, torch.linalg.norm] and values[0].note == 5
        for (layer, given), expected in zip(layers, outputs, strict=True):
            torch.testing.assert_close(layer(*given), expected, rtol=1e-4, atol=1e-5, msg=repr(layer))
        print(values)
    """) == repr(values)


def test_a_plain_pickle_of_what_is_absent_is_refused():
    stored = pickle.dumps(torch.distributions.Weibull(1.0, 1.0))
    assert "Weibull is not available" in output_of(f"""
        import pickle, tinytensor.compat; tinytensor.compat.install()
        try:
            pickle.loads({stored})
        except NotImplementedError as error:
            print(error)
    """)
