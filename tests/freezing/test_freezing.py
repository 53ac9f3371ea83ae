"""`freeze` and `quantize` on models. tests/safety/test_frozen_calls.py gives frozen tensors to every operation."""

import copy
import pickle
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import EMULATED, WINDOWS, output_of, posix_only, reads_peak_memory, threads_after_fork

import tinytensor as tt
from tinytensor import nn
from tinytensor._freezing.values import FrozenValues, values_behind

F = nn.functional
PREPARATIONS = {"freeze": tt.freeze, "8": tt.quantize, "4": lambda model: tt.quantize(model, 4)}
LEAST_COSINE = {"freeze": 0.999999, "8": 0.9995, "4": 0.97}
each_preparation = pytest.mark.parametrize("how", PREPARATIONS)


class Transposed(nn.Module):
    """As in GPT-2, the weight is (in, out)."""

    def __init__(self, inputs, outputs):
        super().__init__()
        self.weight, self.bias = nn.Parameter(tt.randn(inputs, outputs) / 8), nn.Parameter(tt.randn(outputs))

    def forward(self, x):
        return tt.addmm(self.bias, x.flatten(0, -2), self.weight).unflatten(0, x.shape[:-1])


class Using(nn.Module):
    """A module that gives no sign of how it reads its weight."""

    def __init__(self, use, *shape):
        super().__init__()
        self.use, self.w = use, nn.Parameter(tt.randn(shape) / 8)

    def forward(self, x):
        return eval(self.use, {"tt": tt, "np": np, "F": F, "w": self.w, "x": x})


class Language(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(200, 64)
        self.body = nn.Sequential(nn.Linear(64, 96), nn.GELU(), nn.Linear(96, 64), nn.LayerNorm(64))
        self.head = nn.Linear(64, 200, bias=False)
        self.head.weight = self.embedding.weight

    def forward(self, ids):
        return self.head(self.body(self.embedding(ids)))


MODELS = {
    "linear": lambda: nn.Sequential(nn.Linear(64, 100), nn.ReLU(), nn.Linear(100, 33, bias=False)),
    "transposed": lambda: nn.Sequential(Transposed(64, 96), Transposed(96, 96)),
    "lstm": lambda: nn.LSTM(64, 48, 2, bidirectional=True, proj_size=32),
    "gru": lambda: nn.GRU(64, 48),
    "encoder": lambda: nn.TransformerEncoderLayer(64, 4, 128, batch_first=True),
    **{use: lambda use=use: Using(use, 64, 64) for use in [
        "x @ w", "x @ w.T", "F.linear(x, w.to(x.dtype).contiguous())", "(w @ x.mT).mT", "w @ x[0, 0]",
        "x @ w + x @ w.T",
        "F.linear(x, w[16:48])", "F.linear(x, w[3:40])", "x + w[:7]", "tt.einsum('bti,oi->bto', x, w)", "x @ (w * 2)",
        "tt.addmm(x[0], x[1], w, alpha=2, beta=3)", "F.linear(x, w, w[0])", "w[tt.tensor([3, -1])]",
    ]},
    "experts": lambda: Using("F.linear(x, w[0]) + F.linear(x, w[2])", 3, 48, 64),
}
IDS = tt.arange(0, 200, 7).view(1, -1)


@pytest.fixture(autouse=True)
def seeded():
    tt.manual_seed(0)


def first(result):
    return result[0] if isinstance(result, tuple) else result


def cosine(a, b):
    return float(F.cosine_similarity(a.flatten().double(), b.flatten().double(), 0))


def formats(model):
    return {name: tt.weight_format(parameter) for name, parameter in model.named_parameters() if parameter.ndim > 1}


@each_preparation
@pytest.mark.parametrize("kind", MODELS)
def test_a_model_gives_what_it_did(kind, how):
    model, x = MODELS[kind]().eval(), tt.randn(2, 7, 64)
    expected = first(model(x))
    assert PREPARATIONS[how](model) is model and None not in formats(model).values()
    for _ in range(2):  # the first call may pack more
        actual = first(model(x))
        assert (actual.shape, actual.stride(), actual.dtype) == (expected.shape, expected.stride(), expected.dtype)
        assert cosine(actual, expected) > LEAST_COSINE[how] and tt.weight_format(actual) is None


@pytest.mark.parametrize("dtype", [tt.float32, tt.bfloat16, tt.float16, tt.float64])
def test_freezing_keeps_every_bit_and_stride(dtype):
    model = nn.Sequential(nn.Linear(40, 50), nn.Linear(50, 40), Using("x @ w", 40, 9)).to(dtype)
    model[1].weight = nn.Parameter(model[1].weight.T.contiguous().T)
    before, x = copy.deepcopy(model), tt.randn(3, 40).to(dtype)
    tt.testing.assert_close(tt.freeze(model)(x), before(x), rtol=0.02, atol=0.02)
    for new, old in zip(model.parameters(), before.parameters(), strict=True):
        assert type(new) is nn.Parameter and new.requires_grad and new.device == old.device and not new.is_meta
        assert new.equal(old) and new.stride() == old.stride() and repr(new) == repr(old)


@each_preparation
@pytest.mark.parametrize("kind", ["experts", "F.linear(x, w[16:48])", "x @ w.T"])
def test_rows_of_a_weight_need_no_second_copy(kind, how):
    model = PREPARATIONS[how](MODELS[kind]())
    model(tt.ones(64))
    assert sys.getsizeof(model.w) < model.w.nbytes * (1.1 if how == "freeze" else 0.35)


@pytest.mark.parametrize("bits", [8, 4])
@pytest.mark.parametrize("use", [
    "x @ w", "tt.bmm(x, w.mT)", "w @ x.mT", "x[0] @ w", "x[:, None] @ w.mT", "x @ w[:1]", "x @ w[None]",
    "tt.baddbmm(x, x, w, beta=2)", "tt.einsum('eti,eoi->eto', x, w)", "F.linear(x, w[tt.tensor(2)])",
    "F.linear(x, w[np.int64(1)])", "w[tt.tensor([[2], [-3]])]", "w[1][tt.tensor([5, -1], dtype=tt.int32)]",
    "w[1:].index_select(0, tt.tensor([1, 0, 1]))", "w[2, 8:].index_select(-2, tt.tensor(4))",
])
def test_a_stack_is_not_unpacked_for_a_product_or_a_lookup(use, bits, monkeypatch):
    model, x = Using(use, 3, 64, 64), tt.randn(3, 5, 64)
    expected = model(x)
    tt.quantize(model, bits)(x)  # which may pack more
    monkeypatch.delattr(FrozenValues, "values_of")
    actual = model(x)
    assert actual.shape == expected.shape and cosine(actual, expected) > LEAST_COSINE[str(bits)]


@each_preparation
def test_a_lookup_checks_its_indices_and_takes_any_view(how):
    weight = PREPARATIONS[how](nn.Linear(64, 64)).weight
    for view in weight, weight.T, weight[0], weight[:, 3:], weight.view(-1)[32:160].view(2, 64):
        assert view[tt.tensor([1, -2])].equal(view.clone()[[1, -2]])
        assert view.index_select(-1, tt.tensor([1, 0])).equal(view.clone()[..., [1, 0]])
    with pytest.raises(IndexError):
        weight[tt.tensor([64])]
    with pytest.raises(IndexError):
        weight.index_select(0, tt.tensor([-1]))


def test_a_mask_or_a_table_of_biases_stays_exact():
    model, mask = nn.Sequential(nn.Linear(256, 256)), tt.ones(64, 64).tril()
    model.mask, model.biases = nn.Parameter(mask.clone()), nn.Parameter(tt.randn(2, 32, 32))
    assert formats(tt.quantize(model)) == {"mask": "float32", "biases": "float32", "0.weight": "int8"}
    assert model.mask.equal(mask)


@pytest.mark.parametrize(("dtype", "peak"), [
    (tt.float32, 3e38), (tt.float32, 1e-39), (tt.bfloat16, 3e38), (tt.float16, 65504), (tt.float8_e4m3fn, 1),
])
def test_a_weight_at_the_edge_of_its_range_stays_exact(dtype, peak):
    model, values = nn.Linear(64, 64), (tt.randn(64, 64).sign() * peak).to(dtype)
    model.weight.data = values.clone()
    assert tt.weight_format(tt.quantize(model).weight) == str(dtype).removeprefix("tinytensor.")
    assert model.weight.float().equal(values.float())


@each_preparation
def test_a_negated_view_as_a_weight(how):
    model, values = nn.Linear(64, 64), tt.randn(64, 64, dtype=tt.complex64)
    model.weight = nn.Parameter(values.conj().imag)
    assert cosine(PREPARATIONS[how](model).weight, -values.imag) > LEAST_COSINE[how]


@each_preparation
def test_a_transposed_weight_stays_tied(how):
    model, x = nn.Sequential(nn.Linear(64, 96), nn.Linear(96, 64)), tt.randn(3, 64)
    model[1].weight = nn.Parameter(model[0].weight.T)
    expected = model(x)
    assert set(formats(tt.freeze(model, exclude="1")).values()) == {None}
    encoder, decoder = PREPARATIONS[how](model)[0].weight, model[1].weight
    assert encoder.untyped_storage() is decoder.untyped_storage() and encoder.T.equal(decoder)
    assert cosine(model(x), expected) > LEAST_COSINE[how]


def test_what_is_sensitive_stays_wider():
    model = Language()
    model.body.append(nn.Linear(64, 8)).append(nn.Linear(64, 64))
    model.body[-1].weight.data[3, 5] = -tt.inf
    assert formats(tt.quantize(model, 4)) == {
        "embedding.weight": "int8", "body.0.weight": "int4", "body.2.weight": "int4", "body.4.weight": "float32",
        "body.5.weight": "float32",
    }
    assert model.body[-1].weight[3, 5] == -tt.inf


def test_a_language_model_keeps_the_whole_range_of_its_codes():
    def largest_pair(weight):
        return values_behind(weight).portable()[1]["codes"].int().view(-1, 2).sum(1).abs().max()

    tt.manual_seed(0)
    assert largest_pair(tt.quantize(Language()).body[0].weight) > 128
    assert largest_pair(tt.quantize(Language().body)[0].weight) <= 128


def test_small_weights_stay_wider():
    layers = [nn.Embedding(32, 64), nn.Embedding(512, 64), *(nn.Linear(64, size) for size in (512, 32, 512, 512))]
    found = formats(tt.quantize(nn.ModuleList(layers), 4))
    assert list(found.values()) == ["float32", "int8", "int4", "int8", "int4", "int8"]


@each_preparation
def test_a_nan_or_an_infinity_does_not_become_a_number(how):
    model, x = PREPARATIONS[how](nn.Sequential(nn.Linear(64, 64), nn.Linear(64, 64))), tt.randn(4, 64)
    x[1, 5], x[2, 60] = tt.nan, tt.inf
    assert model(x).isfinite().any(1).tolist() == [True, False, False, True]


@each_preparation
@pytest.mark.parametrize("same_object", [True, False])
def test_tied_weights_stay_one_copy(how, same_object):
    model = Language()
    if not same_object:
        model.head.weight = nn.Parameter(model.embedding.weight)
    expected = model(IDS)
    PREPARATIONS[how](model)
    for twin in model, copy.deepcopy(model), pickle.loads(pickle.dumps(model)):
        assert twin.head.weight.untyped_storage() is twin.embedding.weight.untyped_storage()
        assert formats(twin) == formats(model) and twin(IDS).equal(model(IDS))
    assert cosine(model(IDS), expected) > LEAST_COSINE[how]


@pytest.mark.parametrize("write", [
    "w.add_(1)", "w.data.mul_(2)", "w.__iadd__(1)", "w.__setitem__(0, 1)", "w[1:].zero_()", "nn.init.normal_(w)",
    "tt.add(w, 1, out=w)", "tt.mm(w, w, out=w)", "w.copy_(tt.ones(64))", "w.untyped_storage().fill_(0)",
    "w.addmm_(w, w)", "model.load_state_dict({'bias': tt.ones(64), 'weight': tt.ones(64, 64)})",
])
@each_preparation
def test_a_write_raises_and_says_what_to_do(write, how):
    model = PREPARATIONS[how](nn.Linear(64, 64))
    before = [each.clone() for each in model.parameters()]
    with pytest.raises(RuntimeError, match=r"frozen.* before freeze\(\)"):
        eval(write, {"tt": tt, "nn": nn, "model": model, "w": model.weight})
    assert all(map(tt.equal, model.parameters(), before))


def test_no_old_alias_reaches_a_frozen_weight():
    model = nn.Sequential(nn.Embedding(4, 4), nn.Linear(4, 4))
    state, array = model.state_dict(), model[0].weight.detach().numpy()
    expected = tt.freeze(model)(tt.arange(4))
    array[:] = 0
    state["1.weight"].zero_()
    assert model(tt.arange(4)).equal(expected)
    with pytest.raises(ValueError, match="read-only"):
        model[1].weight.detach().numpy()[0] = 1


def test_a_weight_can_be_made_ordinary_again():
    model = tt.quantize(nn.Linear(64, 64))
    assert tt.weight_format(model.float().cpu().to(tt.float32).eval().requires_grad_(False).weight) == "int8"
    model.weight.data = model.weight.clone()
    model.weight.zero_()
    assert model(tt.ones(64)).equal(model.bias)
    assert tt.weight_format(tt.quantize(model).half().weight) is None


def test_an_address_holds_the_values():
    import ctypes

    weight = tt.quantize(nn.Linear(64, 64)).weight
    assert ctypes.string_at(weight[1].data_ptr(), 256) == bytes(weight[1].clone())


@each_preparation
def test_a_state_dict_goes_into_a_model_on_meta(how):
    model = PREPARATIONS[how](Language())
    with tt.device("meta"):
        other = Language()
    other.load_state_dict(model.state_dict(), assign=True)
    assert formats(other).items() >= formats(model).items() and other(IDS).equal(model(IDS))
    plain = Language()
    plain.load_state_dict(model.state_dict())
    assert set(formats(plain).values()) == {None} and plain.head.weight.equal(model.head.weight)


def test_a_second_call_only_narrows():
    model = tt.freeze(Language())
    assert formats(tt.quantize(model))["body.0.weight"] == "int8"
    assert formats(tt.quantize(model, 4))["body.0.weight"] == "int4"
    expected = model(IDS)
    assert tt.freeze(tt.quantize(model))(IDS).equal(expected)


@pytest.mark.parametrize(("exclude", "left"), [
    ("body.0", ["body.0"]), (["body.*"], ["body.0", "body.2"]), ("head", ["embedding"]),
    (nn.Sequential, ["body.0", "body.2"]), ([nn.Embedding, nn.Conv2d, "body.2"], ["embedding", "body.2"]),
])
def test_modules_can_be_excluded(exclude, left):
    found = formats(tt.quantize(Language(), exclude=exclude))
    assert [name.removesuffix(".weight") for name in found if found[name] is None] == left


def test_an_embedding_that_rewrites_its_rows_is_left():
    model = tt.quantize(nn.Embedding(64, 64, max_norm=1.0))
    assert model(tt.tensor(3)).norm() < 1.001


@pytest.mark.parametrize(("keywords", "error", "words"), [
    ({"bits": 2}, ValueError, "bits must be 8 or 4"), ({"exclude": "bdy"}, ValueError, "'bdy', which is none"),
    ({"exclude": [nn.ReLU()]}, ValueError, "a ReLU"), ({"exclude": 3}, TypeError, "got int"),
    ({"progress": "yes"}, TypeError, "progress"), ({}, RuntimeError, "later.weight is a meta tensor"),
])
def test_a_refusal_changes_nothing(keywords, error, words):
    model = Language()
    model.later = nn.Linear(4, 4, device="meta")
    with pytest.raises(error, match=f"^quantize: .*{words}"):
        tt.quantize(model, **keywords)
    assert set(formats(model).values()) == {None}


def test_progress_is_shown_when_asked_for(capsys):
    tt.quantize(Language())
    assert capsys.readouterr().err == ""
    tt.quantize(Language(), progress=True)
    assert capsys.readouterr().err.endswith("100%\n")


def test_a_subclass_or_a_mode_sees_one_call():
    class Tagged(tt.Tensor):
        pass

    class Log(tt.overrides.TorchFunctionMode):
        def __torch_function__(self, func, types, args=(), kwargs=None):
            seen.append(func)
            return func(*args, **kwargs)

    model, x, seen = tt.quantize(Using("x @ w", 64, 64)), tt.randn(3, 64), []
    with Log(), tt.device("meta"):
        result, total = model(x.as_subclass(Tagged)), model.w.sum()
    assert seen == [tt.Tensor.matmul, tt.Tensor.sum] and type(result) is Tagged
    assert result.equal(model(x)) and total == model.w.clone().sum()


@each_preparation
def test_threads_share_a_model_from_its_first_call(how):
    model, x = PREPARATIONS[how](Using("x @ w + x @ w.T", 256, 256)), tt.randn(64, 256)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(model, [x] * 16))
    assert all(result.equal(model(x)) for result in results)


def test_a_call_that_meets_a_second_copy_being_packed_gives_the_same(monkeypatch):
    model, x, results = tt.quantize(Using("x @ w", 64, 64)), tt.randn(4, 64), []

    def pack_after_another_call(*arguments):
        monkeypatch.undo()
        results.append(model(x))
        return FrozenValues._pack(*arguments)

    monkeypatch.setattr(FrozenValues, "_pack", pack_after_another_call)
    assert model(x).equal(results[0])


@posix_only
@threads_after_fork
def test_a_forked_child_runs_it():
    assert output_of("""
        import os, warnings
        import tinytensor as tt
        warnings.simplefilter("ignore")
        model, x = tt.quantize(tt.nn.Linear(512, 512)), tt.randn(256, 512)
        expected = model(x)
        if os.fork() == 0:
            print(model(x).equal(expected), flush=True)
            os._exit(0)
        os.wait()
    """) == "True"


@pytest.mark.skipif(EMULATED or WINDOWS or not Path("/proc/self/pagemap").exists(), reason="it reads Linux's pages")
def test_a_mapped_checkpoint_leaves_memory_but_keeps_what_was_written_to_it(tmp_path):
    def resident():
        return int(re.search(r"Rss: +(\d+)", Path("/proc/self/smaps").read_text().partition("model.pt")[2])[1]) * 1024

    model = nn.Linear(1024, 2048)
    tt.save(model.state_dict(), tmp_path / "model.pt")
    state = tt.load(tmp_path / "model.pt", mmap=True)
    state["weight"][700] = 5
    expected = state["weight"].clone()
    model.load_state_dict(state, assign=True)
    assert resident() > expected.nbytes
    tt.freeze(model)
    assert resident() < expected.nbytes / 2
    assert state["weight"].equal(expected) and model.weight.equal(expected)


@reads_peak_memory
@pytest.mark.parametrize("call", ["freeze", "quantize"])
def test_the_peak_of_memory_stays_near_the_model(call):
    growth = output_of(f"""
        import tinytensor as tt
        from peak_memory import peak
        tt.quantize(tt.nn.Linear(64, 64))
        model = tt.nn.Sequential(*[tt.nn.Linear(1024, 1024 + 256 * i) for i in range(12)], tt.nn.Linear(1024, 12_000))
        size, before = sum(each.nbytes for each in model.parameters()), peak()
        tt.{call}(model, progress=False)
        print((peak() - before) / size)
    """)
    assert float(growth) < 0.15
