"""What is ours alone in modules: the meta device, the fast stream and stored models. `oracle/` compares the rest."""

import contextvars
import copy
import pickle
import threading
from pathlib import Path

import pytest
from scipy import stats
from support import with_threads

import tinytensor as tt
from tinytensor import nn


def model():
    return nn.Sequential(nn.Embedding(9, 4, 0), nn.utils.weight_norm(nn.Linear(4, 4)), nn.BatchNorm1d(4), nn.GELU())


def test_a_model_built_on_meta_takes_no_memory_and_then_its_weights():
    real, ids = model().eval(), tt.tensor([1, 2])
    with tt.device("meta"):
        empty, huge = model(), nn.Linear(10**6, 10**6).half()
    assert all(each.is_meta and isinstance(each, nn.Parameter) for each in empty.parameters())
    assert (huge.weight.shape, huge.weight.dtype, huge.weight.device.type) == ((10**6, 10**6), tt.half, "meta")
    empty.load_state_dict(real.state_dict(), assign=True)
    assert empty.eval()(ids).equal(real(ids))


def test_a_model_moves_to_meta_and_back():
    real, moved = model().eval(), model().to("meta")
    assert all(each.is_meta for each in moved.state_dict().values())
    with pytest.raises(NotImplementedError, match="to_empty"):
        moved.to("cpu")
    with pytest.warns(UserWarning, match="assign=True"):
        moved.load_state_dict(real.state_dict())
    moved.to_empty(device="cpu").eval().load_state_dict(real.state_dict())
    assert moved(tt.tensor([1, 2])).equal(real(tt.tensor([1, 2])))


@pytest.mark.parametrize("text", [
    "(x * 2 + x[0]).T", "tt.cat([x, x], 1).tril()", "x[None, 1:].long()", "x.unsqueeze_(0)", "x.max(1).indices",
    "tt.zeros_like(x).normal_()", "x.new_ones(5)", "1 / x @ x.T", "copy.deepcopy(x)", "x.sum() > 0",
    "x.long() // x.long()", "x.repeat_interleave(2, 0)", "x.long().divide(x.long(), rounding_mode='floor')",
    "tt.nn.functional.one_hot(x.long(), 4)", "tt.feed(x, tt.half)",
])
def test_a_meta_result_has_the_real_ones_shape_and_dtype(text):
    empty, real = (eval(text, {"tt": tt, "copy": copy, "x": tt.ones(2, 3, device=each)}) for each in ("meta", "cpu"))
    assert (empty.is_meta, empty.shape, empty.dtype) == (True, real.shape, real.dtype)


@pytest.mark.parametrize("text", [
    "x.item()", "x.tolist()", "x.numpy()", "bool(x)", "float(x)", "x.cpu()", "x.to('cpu')", "x.nonzero()", "x[x > 0]",
    "tt.ones(1).copy_(x)", "tt.add(x, x, out=tt.ones(1))", "tt.equal(x, x)", "tt.feed(x).item()",
    "tt.tensor([x, x]).tolist()", "tt.ones(1).__setitem__(0, x)", "x.to(tt.ones(1))",
    "tt.arange(x[0])", "tt.zeros(x[0].long())", "x.repeat_interleave(x.long())", "tt.nn.functional.one_hot(x.long())",
    "tt.nn.functional.one_hot(x.long(), -1)", "tt.nn.functional.one_hot(x.long(), num_classes=-1)",
])
def test_a_meta_tensor_gives_no_values(text):
    with pytest.raises((NotImplementedError, TypeError)):
        eval(text, {"tt": tt, "x": tt.ones(1).to("meta")})


def test_the_default_device_is_the_threads_own_and_nests():
    made = []
    with tt.device("meta"):
        thread = threading.Thread(target=lambda: made.append(tt.ones(1)))
        thread.start()
        thread.join()
        with tt.device("cpu"):
            made.append(tt.arange(2))
        made += [tt.ones(1, device="cpu"), nn.functional.one_hot(made[1]), tt.tensor([1])]
    assert [each.is_meta for each in (*made, tt.ones(1))] == [False, False, False, False, True, False]


@pytest.mark.parametrize("dtype", [tt.float32, tt.float64, tt.float16])
def test_the_fast_stream_has_its_distributions(dtype):
    tt.manual_seed(0)
    uniform, normal = nn.init.uniform_(tt.empty(10**5, dtype=dtype), -1, 3), nn.init.normal_(tt.empty(100, 1024), 1, 2)
    assert stats.kstest(uniform.double().numpy(), stats.uniform(-1, 4).cdf).pvalue > 1e-4
    assert stats.kstest(normal.flatten().numpy(), stats.norm(1, 2).cdf).pvalue > 1e-4
    assert (normal.corrcoef() - tt.eye(100)).abs().max() < 0.16
    assert tt.stack([uniform[1:], uniform[:-1]]).float().corrcoef()[0, 1].abs() < 0.015
    cut = nn.init.trunc_normal_(tt.empty(10**4, dtype=dtype), 1, 2, 0, 5)
    assert stats.kstest(cut.double().numpy(), stats.truncnorm(-0.5, 2, 1, 2).cdf).pvalue > 1e-4


@pytest.mark.parametrize(("a", "b"), [(13, tt.inf), (-15, -12), (10, 10.5)])
def test_a_truncated_normal_is_right_far_out_in_a_tail(a, b):
    tt.manual_seed(0)
    cut = nn.init.trunc_normal_(tt.empty(10**4), 1, 2, a, b)
    assert stats.kstest(cut.double().numpy(), stats.truncnorm((a - 1) / 2, (b - 1) / 2, 1, 2).cdf).pvalue > 1e-4


def test_a_seed_keeps_its_weights_on_any_number_of_threads():
    for count in 1, 3:
        with with_threads(count):
            tt.manual_seed(0)
            assert nn.Linear(500, 500).weight[-1, -2:].tolist() == pytest.approx([-0.013206692, 0.0099047059], rel=1e-6)


def test_a_cast_and_a_file_keep_weights_tied(tmp_path):
    tied = nn.Sequential(nn.Embedding(5, 3), nn.Linear(3, 5, bias=False))
    tied[1].weight = tied[0].weight
    tt.save(tied.double().requires_grad_(False), tmp_path / "model.pt")
    for each in tied, copy.deepcopy(tied), tt.load(tmp_path / "model.pt", weights_only=False):
        assert each[1].weight is each[0].weight and each[0].weight.dtype is tt.float64
        assert type(each[0].weight) is nn.Parameter and not each[0].weight.requires_grad


def test_a_member_that_a_library_puts_in_a_table_is_found():
    layer = nn.Linear(1, 1)
    layer._parameters["weight"], layer._parameters["bias"] = nn.Parameter(tt.full((1, 1), 3.0)), None
    assert layer(tt.ones(1)).item() == 3


def test_hooks_can_take_keywords_and_run_after_a_failure():
    layer, seen = nn.Identity(), []
    layer.register_forward_pre_hook(lambda _, args, keywords: ((), {"input": keywords["x"]}), with_kwargs=True)
    layer.register_forward_hook(lambda _, args, output: seen.append(output), always_call=True)
    layer(x=5)
    with pytest.raises(KeyError):
        layer(y=6)
    assert seen == [5, None]


def test_a_context_that_outlives_a_cached_block_sees_new_weights():
    layer = nn.utils.parametrize.register_parametrization(nn.Linear(1, 1), "weight", nn.Tanh())
    with nn.utils.parametrize.cached():
        with nn.utils.parametrize.cached():
            weight = layer.weight
        assert layer.weight is weight
        inherited = contextvars.copy_context()
    layer.parametrizations.weight.original.zero_()
    assert inherited.run(lambda: layer.weight.item()) == 0


def test_a_stored_model_and_generator_still_open():
    stored, generator, output = pickle.loads(Path(__file__).with_name("stored.pickle").read_bytes())
    tt.testing.assert_close(stored(tt.randint(9, (5,), generator=generator)), output)


def test_an_error_inside_a_property_names_what_is_missing():
    class Head(tt.nn.Module):
        width = property(lambda self: self.hiden_size)
        double_width = property(lambda self: 2 * self.width)

    with pytest.raises(AttributeError, match=r"'double_width'.*'width'.*'hiden_size'"):
        _ = Head().double_width
    assert not hasattr(Head(), "width")


def test_a_lazy_layer_can_be_copied_and_saved_before_its_first_call(tmp_path):
    model = tt.nn.Sequential(tt.nn.LazyLinear(2), tt.nn.LazyBatchNorm1d()).double()
    tt.save(model, tmp_path / "model.pt")
    loaded = tt.load(tmp_path / "model.pt", weights_only=False)
    for again in copy.deepcopy(model), pickle.loads(pickle.dumps(model)), loaded:
        assert again(tt.ones(4, 3, dtype=tt.float64)).shape == (4, 2) and type(again[1]) is tt.nn.BatchNorm1d
    assert model[0].has_uninitialized_params()
