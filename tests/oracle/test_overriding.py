"""What PyTorch's Python leaves open to patches and subclasses is open here too, and what is C++ there is not."""

import copy
import inspect
import re
import textwrap
from contextlib import ExitStack
from unittest import mock

import pytest
import torch
from support import output_of
from test_modules import CASES, assert_close, evaluate, pytorchs_numbers  # noqa: F401

import tinytensor as tt
from tinytensor.nn._layers import fastpath
from tinytensor.nn._module import hooks


def calls_made(library, layer, given):
    """Each call that the layer makes of `nn.init` and `nn.functional`: its name, and the form of its arguments."""
    calls, depth = [], 0

    def spy(name, function):
        def spying(*args, **keywords):
            nonlocal depth
            if depth == 0:
                calls.append((name, len(args), sorted(keywords)))
            depth += 1
            try:
                return function(*args, **keywords)
            finally:
                depth -= 1

        return spying

    inputs = evaluate(library, f"({given},)")
    with ExitStack() as patches:
        for module in "init", "functional":
            owner = getattr(library.nn, module)
            for name in getattr(tt.nn, module).__all__:
                if hasattr(owner, name):
                    patches.enter_context(mock.patch.object(owner, name, spy(name, getattr(owner, name))))
        made = evaluate(library, f"nn.{layer}")
        made(*inputs)
        if "Transformer" not in layer:  # PyTorch's fast path calls nothing
            made.eval()(*inputs)
    # PyTorch's attention calls `calculate_gain` and the like from initialisers that it has bound at import.
    return [call for call in calls if call[0] != "calculate_gain"]


# The count of these layers' calls of `normalize` and `log_softmax` is no part of their behaviour.
TRACED = [case for case in CASES if "spectral" not in case[0] and "AdaptiveLog" not in case[0]]


@pytest.mark.parametrize(("layer", "given"), TRACED, ids=[layer for layer, _ in TRACED])
def test_a_layer_calls_the_functions_that_pytorchs_does(layer, given):
    assert calls_made(tt, layer, given) == calls_made(torch, layer, given)


@pytest.mark.parametrize("layer", [layer for layer, _ in CASES])
def test_a_layer_has_pytorchs_attributes_and_takes_no_other_names(layer):
    ours, theirs = evaluate(tt, f"nn.{layer}"), evaluate(torch, f"nn.{layer}")
    for mine, other in zip(ours.modules(), theirs.modules(), strict=True):
        assert [*mine._parameters] == [*other._parameters] and [*mine._buffers] == [*other._buffers]
        assert {name for name in vars(other) if not name.startswith("_") and not hasattr(mine, name)} == set()
        private = {name for name in dir(mine) if name.startswith("_") and not name.endswith("_")}
        assert private - {*dir(other)} == set()
        if type(mine).forward is not tt.nn.Module.forward:
            assert [*inspect.signature(mine.forward).parameters] == [*inspect.signature(other.forward).parameters]


# Each sets `got`. `patch` is `mock.patch.object`, and lasts until the program's end.
PROGRAMS = {
    "a subclass's __getattr__ is asked for members": """
        class Doubled(nn.Linear):
            factor = None
            def __getattr__(self, name):
                return super().__getattr__(name) * self.factor if self.factor else super().__getattr__(name)
        layer = Doubled(2, 2)
        layer.factor = 2
        got = layer(r(2))
    """,
    "a patch of Module.__getattr__": """
        layer, original = nn.Linear(2, 2), nn.Module.__getattr__
        patch(nn.Module, "__getattr__", lambda self, name: original(self, name) + 1)
        got = layer(r(2))
    """,
    "a subclass's __getattribute__ sees forward, and no members": """
        class Watched(nn.Linear):
            def __getattribute__(self, name):
                found = super().__getattribute__(name)
                return (lambda x: found(x) + 1) if name == "forward" else found * 0 if name == "weight" else found
        got = Watched(2, 2)(r(2))
    """,
    "the __getattribute__ of a base after Module": """
        class Mixin:
            def __getattribute__(self, name):
                return 5.0 if name == "eps" else super().__getattribute__(name)
        class Norm(nn.LayerNorm, Mixin): ...
        got = Norm(3)(r(3))
    """,
    "a subclass's __setattr__ sees new parameters": """
        got = []
        for kind, args in [(nn.Linear, (2, 2)), (nn.LayerNorm, (2,)), (nn.MultiheadAttention, (2, 1)),
                           (nn.GRUCell, (2, 2)), (nn.TransformerEncoderLayer, (2, 1, 2))]:
            class Watched(kind):
                def __setattr__(self, name, value):
                    if isinstance(value, nn.Parameter | nn.Module):
                        got.append(name)
                    super().__setattr__(name, value)
            Watched(*args)
    """,
    "_call_impl on the class and on the instance": """
        class Plus(nn.ReLU):
            def _call_impl(self, x):
                return super()._call_impl(x) + 1
        first, second = nn.ReLU(), nn.ReLU()
        first._call_impl, second._compiled_call_impl = torch.neg, torch.exp
        got = [Plus()(r(2)), first(r(2)), second(r(2))]
        patch(nn.Module, "_call_impl", lambda self, x: x * 3)
        got.append(nn.Tanh()(r(2)))
    """,
    "a subclass's private names are its own": """
        class Own(nn.Conv2d):
            _rank = _register = _member = _check_member = _load_tensor = _configure = _cast_floats = _shown = 1
        layer = Own(1, 1, 2).double()
        layer.load_state_dict(layer.state_dict())
        got = layer(r(1, 3, 3).double()), layer.get_parameter("bias"), repr(layer)
    """,
    "an override of __getstate__ edits a copy": """
        class Slim(nn.ReLU):
            def __getstate__(self):
                state = super().__getstate__()
                del state["inplace"]
                return state
        layer = Slim()
        got = hasattr(copy.deepcopy(layer), "inplace"), hasattr(layer, "inplace")
    """,
    "a partial state keeps the members": """
        layer = nn.Linear(2, 2).eval()
        layer.__setstate__({"note": 1})
        got = layer.state_dict(), layer.training
    """,
    "statistics start right without reset_parameters": """
        patch(nn.BatchNorm1d, "reset_parameters", lambda self: None)
        got = nn.BatchNorm1d(500, affine=False).state_dict()
    """,
    "initialisers do not call one another": """
        for name in "uniform_", "normal_", "constant_":
            patch(nn.init, name, None)
        names = "kaiming_uniform_ kaiming_normal_ xavier_uniform_ xavier_normal_ ones_ zeros_ eye_ orthogonal_"
        got = [getattr(nn.init, name)(r(3, 2)) for name in names.split()]
    """,
    "the initialisers' helpers": """
        patch(nn.init, "calculate_gain", lambda *args: 9)
        patch(nn.init, "_no_grad_uniform_", lambda tensor, *args: tensor.fill_(4))
        got = nn.Linear(2, 2).state_dict()
    """,
    "a seed for trunc_normal_": """
        bounds = [(-2, 2), (-0.5, 0.5), (0, 0.3), (3, 5)]
        got = [nn.init.trunc_normal_(torch.empty(n, 7), a=a, b=b) for a, b in bounds for n in (1, 9)], r(2)
    """,
    "a seed for a channels-last convolution": """
        layer = nn.Conv2d(3, 2, 2).to(memory_format=torch.channels_last)
        layer.reset_parameters()
        got = layer.state_dict()
    """,
    "dropout that a patch keeps on": """
        patch(F, "dropout", lambda x, *args: x * 0)
        got = nn.Dropout().eval()(r(2))
    """,
    "alpha dropout leaves its input": """
        got = r(9)
        nn.AlphaDropout(0.5, inplace=True)(got), nn.FeatureAlphaDropout(0.5, inplace=True)(got.view(1, 9))
    """,
    "attention projects with the patched functions": """
        layer, x, memory, got = nn.MultiheadAttention(4, 2), r(3, 2, 4), r(5, 2, 4), []
        linear, attend = F.linear, F.scaled_dot_product_attention
        patch(F, "linear", lambda x, w, b: got.append((*w.shape, w is layer.in_proj_weight)) or linear(x, w, b))
        patch(F, "scaled_dot_product_attention", lambda *args: attend(*args) * 2)
        patch(F, "softmax", lambda x, dim: x.sigmoid())
        got += [layer(x, x, x, need_weights=False), layer(x, memory, memory), layer(x, memory, memory + 1)]
    """,
    "what is C++ sees no patch": """
        for name in "linear", "dropout", "pad", "softmax":
            patch(F, name, None)
        got = [nn.LSTM(2, 3, 2)(r(4, 2)), nn.GRUCell(2, 3)(r(2)), torch.constant_pad_nd(r(2), (1, 1)),
               F.softmin(r(3), 0), F.unfold(r(1, 2, 2), 2, padding=1), torch.fft.rfft(r(4, 3), 8)]
    """,
    "a block of an encoder layer gets masks to add": """
        class Biased(nn.TransformerEncoderLayer):
            def _sa_block(self, x, attn_mask, key_padding_mask, *, is_causal):
                return super()._sa_block(x, attn_mask + 1, key_padding_mask)
        got = Biased(4, 2, 4, 0.0)(r(3, 4), torch.ones(3, 3).triu(1).bool())
    """,
    "the layout of attention's output": """
        layer, x = nn.MultiheadAttention(4, 2, batch_first=True).eval(), r(2, 3, 4)
        with torch.no_grad():
            got = [layer(x, x, x)[0].stride(), layer(x, x + 1, x)[0].stride(), layer(x, x, x, r(2, 3))[0].stride()]
        with torch.enable_grad():
            got.append(layer(x, x, x)[0].stride())
    """,
    "forward on the instance, and as any kind of attribute": """
        class Static(nn.Module):
            forward = staticmethod(torch.neg)
        class Chosen(nn.Module):
            forward = property(lambda self: torch.exp)
        layer = nn.ReLU()
        layer.forward = lambda x, module: x + module
        got = Static()(r(2)), Chosen()(r(2)), layer(r(2), module=1)
    """,
    "copies of parameters are apart": """
        flat = r(4)
        both = nn.ParameterList([flat[:3], flat[1:]])
        both[0].was_loaded = True
        copied = copy.deepcopy(both)
        copied[0].data.zero_()
        got = [*copied], hasattr(copied[0], "was_loaded")
    """,
    "an empty custom encoder": """
        got = [*nn.Transformer(2, 1, 1, 1, 2, custom_encoder=nn.Sequential()).state_dict()]
    """,
    "the steps of an instance norm": """
        class Shifted(nn.InstanceNorm1d):
            def _apply_instance_norm(self, input):
                return super()._apply_instance_norm(input) + input.ndim
        got = Shifted(2)(r(2, 3)), Shifted(2)(r(1, 2, 3))
    """,
    "the output padding of a transposed convolution": """
        class Padded(nn.ConvTranspose1d):
            def _output_padding(self, *args):
                return [1]
        got = Padded(1, 1, 2, 2)(r(1, 3))
    """,
    "the checks and the order of a recurrent layer": """
        got = []
        class Checked(nn.LSTM):
            def check_hidden_size(self, hx, expected_hidden_size, msg=""):
                got.append(expected_hidden_size)
            def permute_hidden(self, hx, permutation):
                return hx[0] + 1, hx[1]
        layer = Checked(2, 3, batch_first=True, proj_size=2)
        layer._flat_weights = [*layer.parameters()]
        got += [layer(r(4, 5, 2)), layer(r(5, 2), (r(1, 2), r(1, 3)))]
    """,
    "settings that are assigned later": """
        conv, norm, pad, pool, gru = nn.Conv1d(2, 2, 2), nn.LayerNorm(4), nn.ZeroPad1d(1), nn.MaxPool1d(2), nn.GRU(4, 2)
        conv.padding, conv.stride, norm.eps, pad.value, pool.stride, gru.batch_first = (2,), (2,), 3.0, 7.0, 1, True
        attention, x = nn.MultiheadAttention(4, 1), r(3, 2, 4)
        attention.bias_k = attention.bias_v = r(1, 1, 4)
        got = [layer(x) for layer in (conv, norm, pad, pool, gru)], attention(x, x, x)
    """,
    "containers call the methods that PyTorch's do": """
        got = []
        def watched(kind):
            def method(name):
                return lambda self, *args: got.append(name) or getattr(kind, name)(self, *args)
            names = "append extend update add_module __setitem__ __delitem__ __delattr__".split()
            return type("Watched", (kind,), {name: method(name) for name in names if hasattr(kind, name)})
        watched(nn.ModuleDict)(), watched(nn.ModuleList)(), watched(nn.ParameterDict)(), watched(nn.ParameterList)()
        watched(nn.ModuleList)([nn.ReLU()]).pop(0), watched(nn.ModuleDict)({"a": nn.ReLU()}).clear()
        watched(nn.ParameterList)([r(1)]), watched(nn.ParameterDict)({"a": r(1)}).setdefault("a")
        watched(nn.Sequential)().extend([nn.ReLU()]).__imul__(2).register_module("a", nn.ReLU())
    """,
    "containers keep their names": """
        first, second = nn.ModuleList(), nn.Sequential()
        first.add_module("1", nn.ReLU()), first.add_module("0", nn.Tanh()), second.add_module("a", nn.PReLU())
        got = repr(first[0]), [*second.insert(1, nn.PReLU()).state_dict()]
    """,
    "hooks of every module": """
        got, layer = [], nn.ReLU()
        layer.register_forward_hook(lambda module, args, output: output * 2)
        with (everywhere.register_module_forward_pre_hook(lambda module, args: args[0] + 1),
              everywhere.register_module_forward_hook(lambda module, args, named, out: out - 3, with_kwargs=True),
              everywhere.register_module_parameter_registration_hook(lambda module, name, p: got.append(name)),
              everywhere.register_module_buffer_registration_hook(lambda module, name, buffer: buffer * 5),
              everywhere.register_module_module_registration_hook(lambda module, name, child: nn.Tanh())):
            got += [layer(r(3)), nn.Sequential(nn.ReLU())(r(3)), nn.BatchNorm1d(2).state_dict()]
        got.append(layer(r(3)))
    """,
    "conversion to SyncBatchNorm": """
        model = nn.Sequential(norm := nn.BatchNorm2d(2).eval())
        converted = nn.SyncBatchNorm.convert_sync_batchnorm(model)
        got = repr(converted), converted[0].weight is norm.weight, converted(r(3, 2))
    """,
    "the weight under weight_norm is no view": """
        layer = nn.utils.weight_norm(nn.Linear(2, 2))
        layer.weight.data.fill_(1)
        got = layer(r(2))
    """,
    "the text of a layer with a parametrized bias": """
        got = repr(nn.utils.parametrize.register_parametrization(nn.Linear(2, 2), "bias", nn.Tanh()))
    """,
    "arguments by position and by name": """
        table = nn.Embedding.from_pretrained(r(3, 2), False, 0, 0.5), nn.EmbeddingBag.from_pretrained(r(3, 2), True, 1)
        got = [(repr(each), each.weight.requires_grad, each(torch.tensor([[1, 2]]))) for each in table]
        got.append(nn.PoissonNLLLoss()(log_input=r(2), target=r(2)))
    """,
}
FAULTS = [
    "nn.utils.spectral_norm(nn.Linear(2, 2), n_power_iterations=0)",
    "nn.utils.parametrizations.spectral_norm(nn.Linear(2, 2), n_power_iterations=0)",
    "nn.utils.parametrize.register_parametrization(nn.Linear(2, 2), 'weight', nn.Tanh()).weight = r(2, 2)",
    "nn.utils.parametrize.register_parametrization("
    "nn.utils.parametrizations.weight_norm(nn.Linear(2, 2)), 'weight', nn.Flatten(0))",
    "m = nn.ConvTranspose1d(1, 1, 1); m.padding_mode = 'reflect'; m(r(1, 2))",
    "nn.ConvTranspose1d(1, 1, 1, padding_mode='reflect')", "nn.CircularPad1d(1)(r(3))",
    "nn.GRU(2, 2)(r(1, 2).double())",
    "m = nn.GRU(2, 2, 2); m.num_layers = 1; m(r(1, 2))", "nn.LSTMCell(2, 2)(r(2), (r(3), r(2)))",
    "m = nn.ReLU(); m.register_forward_pre_hook(lambda *args: r(2, 2), with_kwargs=True); m(r(1))",
]


def run(library, program):
    library.manual_seed(0)
    with ExitStack() as patches:
        names = {
            "torch": library, "nn": library.nn, "F": library.nn.functional, "r": library.randn, "copy": copy,
            "patch": lambda *args: patches.enter_context(mock.patch.object(*args)),
            "everywhere": hooks if library is tt else torch.nn.modules.module,
            "fastpath": fastpath if library is tt else torch.backends.mha,
        }
        exec(textwrap.dedent(program), names)
    return names["got"]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program(name):
    assert_close(run(tt, PROGRAMS[name]), run(torch, PROGRAMS[name]))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_raises_the_same_type(fault):
    with pytest.raises((RuntimeError, ValueError)) as theirs:
        run(torch, fault)
    with pytest.raises(theirs.type):
        run(tt, fault)


@pytest.mark.parametrize("change", [
    "pass", "fastpath.set_fastpath_enabled(False)", "encoder.training = True", "encoder.layers[0].training = True",
    "torch.set_grad_enabled(True)", "torch.set_grad_enabled(True); encoder.requires_grad_(False)",
    "padding = padding.flip(1)", "padding = padding.flip(1); encoder.mask_check = False", "padding = padding * -0.5",
    "x[padding] = torch.nan", "padding[1] = True", "mask = torch.zeros(4, 4).bool()",
    "layer.norm2.eps = 0.5; encoder = nn.TransformerEncoder(layer, 1).eval()",
    "encoder = nn.TransformerEncoder(layer, 1, nn.LayerNorm(4), enable_nested_tensor=False).eval()",
])
def test_an_encoder_skips_padding_when_pytorchs_does(change):
    program = f"""
        layer = nn.TransformerEncoderLayer(4, 2, 8, 0.0, batch_first=True)
        encoder, x, mask = nn.TransformerEncoder(layer, 2).eval(), r(3, 4, 4), None
        padding = torch.arange(4) >= torch.tensor([[4], [2], [3]])
        with torch.no_grad():
            try:
                {change}
                got = encoder(x, mask, padding)
            finally:
                fastpath.set_fastpath_enabled(True)
    """
    assert_close(run(tt, program), run(torch, program))


UNDER_COMPAT = """
    import sys, warnings
    from unittest import mock
    import torch
    from torch import nn

    warnings.simplefilter("ignore")

    def seen(target, build):
        owner, _, name = target.rpartition(".")
        original = getattr(sys.modules[owner], name)
        with mock.patch(target, side_effect=lambda *args, **keywords: original(*args, **keywords)) as spy:
            build()
            count = spy.call_count
        build()
        return count, spy.call_count - count

    x = torch.ones(2, 4)
    for target, build in [
        ("torch.nn.init.kaiming_uniform_", lambda: nn.Conv1d(1, 1, 1)),
        ("torch.nn.init.xavier_uniform_", lambda: nn.MultiheadAttention(4, 2)),
        ("torch.nn.modules.activation.xavier_uniform_", lambda: nn.Transformer(4, 2, 1, 1, 4)),
        ("torch.nn.modules.transformer.xavier_uniform_", lambda: nn.Transformer(4, 2, 1, 1, 4)),
        ("torch.nn.modules.transformer.LayerNorm", lambda: nn.TransformerDecoderLayer(4, 2, 4)),
        ("torch.nn.functional.linear", lambda: nn.Linear(4, 2)(x)),
        ("torch.nn.functional.pad", lambda: torch.constant_pad_nd(x, (1, 1))),
        ("torch.empty", lambda: [nn.Linear(1, 1), nn.Embedding(1, 1), nn.PReLU(), nn.GroupNorm(1, 1)]),
        ("torch.zeros", lambda: [nn.BatchNorm1d(1), nn.LSTM(4, 2)(x)]),
        ("torch.tanh", lambda: nn.Tanh()(x)),
        ("torch.cat", lambda: [torch.hstack([x, x]), nn.GRU(4, 2)(x)]),
        ("torch.einsum", lambda: nn.Bilinear(4, 4, 1)(x, x)),
    ]:
        print(target, *seen(target, build))

    with mock.patch("torch.nn.functional.gelu", lambda x, approximate: -x):  # never looked up before
        print(nn.GELU()(x).sum().item())
    with nn.modules.module.register_module_forward_hook(lambda module, args, output: output.round()):
        print(nn.GELU()(x).sum().item())
"""
INSTALL = "    import tinytensor.compat; tinytensor.compat.install()"


def test_under_compat_a_patch_reaches_what_it_does_in_pytorch():
    assert output_of(INSTALL + UNDER_COMPAT) == output_of(UNDER_COMPAT)


def test_what_cannot_take_effect_is_refused():
    layer = tt.nn.GRU(1, 1)
    with pytest.raises(NotImplementedError, match="assign weight_ih_l0"):
        layer._flat_weights = [weight + 1 for weight in layer.parameters()]
    assert "patch members of torch.nn.functional" in output_of(INSTALL + """
    import torch.nn.modules.pooling as file
    try:
        file.F = None
    except NotImplementedError as error:
        print(error)
    """)


def test_a_patch_that_pytorchs_functional_would_see_is_refused():
    source = re.sub(r'(?s)""".*?"""', "", inspect.getsource(torch.nn.functional)).replace("def _", "def ")
    names = [
        name for name in [*tt.__all__, "embedding"]
        if f" torch.{name}(" in source and f"def {name.rstrip('_')}(" in source
    ]
    assert {"relu", "relu_", "layer_norm", "max_pool2d"} <= set(names)
    assert output_of(INSTALL + f"""
    import torch
    for name in {names}:
        setattr(torch, name, original := getattr(torch, name))
        try:
            setattr(torch, name, print)
        except NotImplementedError as error:
            print(name if "patch torch.nn.functional" in str(error) and getattr(torch, name) is original else error)
    """).split() == names
