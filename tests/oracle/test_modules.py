"""Layers and modules against PyTorch's: the same text, keys, first weights for a seed, and outputs in both modes."""

import copy
import io
import pickle
import warnings

import numpy as np
import pytest
import torch

import tinytensor as tt

SEQUENCE, IMAGES, VOLUMES = "r(3, 4, 6)", "r(2, 4, 6, 6)", "r(2, 4, 4, 4, 4)"
PAIR, CLASSES = "r(3, 4), r(3, 4)", "r(3, 4), torch.tensor([0, 3, 1])"
PACKED = "nn.utils.rnn.pack_padded_sequence(r(5, 3, 4), [2, 5, 3], enforce_sorted=False)"
PADDING = "torch.arange(4) >= torch.tensor([[4], [2], [3]])"
BY_RANK = """MaxPool{}d(2); AvgPool{}d(3, 2, 1); LPPool{}d(2, 2); AdaptiveAvgPool{}d(2); AdaptiveMaxPool{}d(2, True)
    Conv{}d(4, 2, 2, padding='same', padding_mode='circular'); Conv{}d(4, 6, 3, 2, 1, groups=2, bias=False)
    ConvTranspose{}d(4, 2, 3, 2, 1, 1); BatchNorm{}d(4); BatchNorm{}d(4, momentum=None, affine=False); Dropout{}d(1.0)
    InstanceNorm{}d(4, affine=True, track_running_stats=True); ReflectionPad{}d(1); ReplicationPad{}d(1)
    CircularPad{}d(1); ZeroPad{}d(1); ConstantPad{}d(1, 2.5); LazyConv{}d(6, 3, 2, 1, groups=2)
    LazyConvTranspose{}d(2, 3, 2, bias=False); LazyBatchNorm{}d(); LazyInstanceNorm{}d(bias=False)"""
TABLE = [
    *((BY_RANK.replace("{}", str(rank)), given) for rank, given in enumerate((SEQUENCE, IMAGES, VOLUMES), 1)),
    ("""ReLU(True); SiLU(); Mish(); SELU(); Hardsigmoid(); Hardswish(); Sigmoid(); Tanh(); LogSigmoid(); Softsign()
     Tanhshrink(); GELU('tanh'); ELU(2.0, True); CELU(2.0); LeakyReLU(); Threshold(0.5, 2); Hardtanh(); ReLU6(True)
     RReLU(0.25, 0.25); Softplus(2); Hardshrink(); Softshrink(); GLU(); Softmax(1); Softmin(2); LogSoftmax(0)
     Softmax2d(); PReLU(4); Dropout(1.0); AlphaDropout(0.0); FeatureAlphaDropout(0.0); Identity(3); Flatten()
     Unflatten(1, (2, 2)); PixelShuffle(2); PixelUnshuffle(2); ChannelShuffle(2); Unfold(2); Upsample(scale_factor=2)
     UpsamplingBilinear2d(9); UpsamplingNearest2d(5); LayerNorm(6); LayerNorm((6, 6), bias=False); RMSNorm(6)
     GroupNorm(2, 4); LocalResponseNorm(2); SyncBatchNorm(4); Linear(6, 3); Sequential(nn.Linear(6, 2), nn.ReLU())
     utils.weight_norm(nn.Conv2d(4, 2, 3)); utils.remove_weight_norm(nn.utils.weight_norm(nn.Linear(6, 2), dim=None))
     utils.parametrizations.weight_norm(nn.Conv2d(4, 2, 3), dim=2); utils.spectral_norm(nn.ConvTranspose2d(4, 2, 3))
     utils.parametrizations.spectral_norm(nn.Linear(6, 3))
     utils.fuse_conv_bn_eval(nn.Conv2d(4, 2, 3).eval(), nn.BatchNorm2d(2, 0.5).eval())""", IMAGES),
    ("""LazyLinear(3); DataParallel(nn.Linear(4, 2), [0, 1]); LazyBatchNorm1d(affine=False)
     utils.fuse_linear_bn_eval(nn.Linear(4, 2).eval(), nn.BatchNorm1d(2, 0.5).eval())""", "r(3, 4)"),
    *((f"MaxUnpool{rank}d(2)", f"*nn.MaxPool{rank}d(2, return_indices=True)({given})")
      for rank, given in enumerate((SEQUENCE, IMAGES, VOLUMES), 1)),
    ("Fold((3, 4), 2); RNN(6, 5, 2, 'relu'); GRU(6, 5, bias=False, batch_first=True)", SEQUENCE),
    ("LSTM(4, 5, 2, bidirectional=True, proj_size=3); GRU(4, 2, bidirectional=True)", PACKED),
    ("LSTM(4, 5); RNNCell(4, 5); GRUCell(4, 5, False); LSTMCell(4, 5)", "r(3, 4)"),
    ("""L1Loss(); MSELoss(reduce=False); SmoothL1Loss(beta=2.0); HuberLoss('sum'); SoftMarginLoss(); PoissonNLLLoss()
     KLDivLoss(reduction='sum', log_target=True); BCEWithLogitsLoss(pos_weight=r(4)); HingeEmbeddingLoss()
     MultiLabelSoftMarginLoss(); CosineSimilarity(); PairwiseDistance(1); Bilinear(4, 4, 2)""", PAIR),
    ("NLLLoss(r(4)); CrossEntropyLoss(ignore_index=1); AdaptiveLogSoftmaxWithLoss(4, 5, [2, 3], 2.0)", CLASSES),
    ("MultiMarginLoss(); MultiMarginLoss(2, 0.5, r(4), reduction='none')", CLASSES),
    ("MultiLabelMarginLoss()", "r(2, 3), torch.tensor([[2, -1, 0], [1, 1, -1]])"),
    ("FractionalMaxPool2d(2, (3, 4), None, True, r(2, 4, 2).sigmoid())", "r(2, 4, 7, 9)"),
    ("FractionalMaxPool3d(2, None, 0.6, True, r(1, 2, 3).sigmoid())", "r(2, 5, 7, 9)"),
    ("CTCLoss(); CTCLoss(3, 'none', True)", "r(5, 2, 4), torch.tensor([[1, 2], [2, 2]]), [5, 2], [2, 2]"),
    ("BCELoss(r(3))", "r(3).sigmoid(), r(3).sigmoid()"),
    ("GaussianNLLLoss(); MarginRankingLoss(); TripletMarginLoss(); TripletMarginWithDistanceLoss()",
     f"{PAIR}, r(3, 4).exp()"),
    ("CosineEmbeddingLoss()", f"{PAIR}, r(3).sign()"),
    ("Embedding(5, 3, -1); EmbeddingBag(5, 3, mode='max')", "torch.tensor([[0, 4], [2, 2]])"),
    ("MultiheadAttention(6, 2, add_bias_kv=True, vdim=2)", "r(3, 4, 6), r(5, 4, 6), r(5, 4, 2)"),
    ("TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, 0.0, batch_first=True), 2)",
     f"r(3, 4, 6), None, {PADDING}"),
    ("Transformer(6, 3, 1, 2, 8, 0.0, 'gelu', norm_first=True)",
     "r(3, 4, 6), r(5, 4, 6), None, nn.Transformer.generate_square_subsequent_mask(5)"),
]
CASES = [(layer.strip(), given) for layers, given in TABLE for layer in layers.replace("\n", ";").split(";")]


@pytest.fixture(autouse=True)
def pytorchs_numbers():
    state = tt.get_rng_state()
    tt.set_rng_state(tt.Generator(algorithm="mt19937").get_state())
    with torch.no_grad(), tt.no_grad(), warnings.catch_warnings(action="ignore"):
        yield
    tt.set_rng_state(state)


def evaluate(library, text):
    library.manual_seed(0)
    return eval(text, {"torch": library, "nn": library.nn, "r": library.randn})


def assert_close(ours, theirs):
    if isinstance(theirs, dict):
        assert list(ours) == list(theirs)
        ours, theirs = list(ours.values()), list(theirs.values())
    if torch.nn.parameter.is_lazy(theirs):
        assert repr(ours) == repr(theirs)
    elif isinstance(theirs, tuple | list):
        for pair in zip(ours, theirs, strict=True):
            assert_close(*pair)
    elif isinstance(theirs, torch.Tensor):
        np.testing.assert_allclose(ours.numpy(), theirs.detach().numpy(), 1e-4, 1e-5, strict=True)
    else:
        assert ours == theirs


@pytest.mark.parametrize(("layer", "given"), CASES, ids=[layer for layer, _ in CASES])
def test_a_layer(layer, given):
    ours, theirs = evaluate(tt, f"nn.{layer}"), evaluate(torch, f"nn.{layer}")
    assert repr(ours) == repr(theirs)
    assert_close(ours.state_dict(), theirs.state_dict())
    assert b"tinytensor.nn._" not in (stored := pickle.dumps(ours, 2)) and b"utils._" not in stored
    for training in True, False:
        expected = theirs.train(training)(*evaluate(torch, f"({given},)"))
        assert_close(ours.train(training)(*evaluate(tt, f"({given},)")), expected)
    assert_close(ours.state_dict(), theirs.state_dict())
    for again in copy.deepcopy(ours), pickle.loads(pickle.dumps(ours)):
        assert_close(again(*evaluate(tt, f"({given},)")), expected)


def test_every_layer_is_tried():
    untried = {name for name in tt.nn.__all__ if name[0].isupper() and f"{name}(" not in str(CASES) + str(SCRIPTS)}
    assert untried == {"RNNBase", "RNNCellBase", "TransformerDecoder", "TransformerDecoderLayer"}  # parts of others


SCRIPTS = """
    repr(nn.ModuleList([nn.ReLU(), nn.ReLU(), nn.Sequential(nn.Tanh())]) + [nn.Tanh()])
    [repr(nn.ParameterList([r(2, 3), 'a'])), repr(nn.ParameterDict({'b': r(2), 'a': r(1)})), repr(nn.Parameter(r(1)))]
    [m := nn.Sequential(nn.ReLU(), nn.Tanh(), nn.GELU()), m.insert(1, nn.ELU()), m.pop(0), repr(m[1:] * 2)][-1]
    [m := nn.ModuleDict({'b': nn.PReLU()}), m.update([('a', m.b)]), [*m.state_dict(), len([*m.parameters()])]][2]
    [m := nn.Module(), setattr(m, 'b', nn.Buffer(r(1), persistent=False)), dict(m.named_buffers()), m.state_dict()][2:]
    [m := nn.ParameterDict({'z': 1, 'b': 2}), [*(m | {'y': 3, 'a': 4}).values()], [*({'y': 3, 'a': 4} | m)], [*m]][1:]
    [m := nn.ParameterDict().fromkeys('qba', 5), m.__ior__({'c': 6}), [*reversed(m)], m.popitem(), len(m)][2:]
    [m := nn.Sequential(nn.ReLU(), nn.Tanh()), m.__imul__(2) is m, len(m), m[3] is m[1]][1:]
    [p := nn.utils.rnn.pack_sequence([r(2)]), p.double().data, p.char().data, p.float() is p.cpu() is p, p.is_cuda][1:]
    [m := nn.LazyLinear(1), m.load_state_dict(nn.Linear(2, 1).state_dict()), m(r(2)), str(m), m.bias.requires_grad][2:]
    [m := nn.LazyBatchNorm1d(), m.load_state_dict(nn.BatchNorm1d(2).state_dict()), m.eval()(r(1, 2))][1:]
    [m := nn.LazyBatchNorm1d().double(), m(r(3, 2).double()), m.state_dict(), type(m.running_var) is torch.Tensor][1:]
    [m := nn.LazyConv1d(1, 1), m.load_state_dict(m.state_dict()), m.has_uninitialized_params(), m.bias.size()][1:]
    [p := nn.UninitializedParameter(False), p.materialize((2, 3)), type(p) is nn.Parameter, p.requires_grad, p.ndim][1:]
    [b := nn.UninitializedBuffer(), b.materialize(2, dtype=torch.int8), b.zero_() + 1][1:]
    nn.utils.fuse_conv_bn_weights(r(2, 3, 1), r(3).double(), r(3), r(3).exp(), 0.1, None, r(3), True)
    nn.utils.fuse_linear_bn_weights(r(2, 3), None, r(2), r(2).exp(), 0.1, r(2), r(2))
    nn.LSTM(2, 3, 2, bidirectional=True, proj_size=1)._flat_weights_names
    nn.BatchNorm1d(2).to(torch.float64, non_blocking=True).state_dict()
    nn.Conv2d(2, 3, 2).to(memory_format=torch.channels_last).weight.stride()
    nn.BatchNorm1d(2).load_state_dict({'extra.x': r(1), 'bias': r(2)}, strict=False)
    [m := nn.PReLU(), m.load_state_dict({'weight': (p := nn.Parameter(r(1)))}, assign=True), m.weight is p][2]
    nn.ConvTranspose1d(1, 1, 2, 3)(r(1, 2), output_size=[7])
    nn.utils.rnn.pad_packed_sequence(nn.utils.rnn.pack_sequence([r(1, 2), r(3, 2)], False), True, 9, 4)
    nn.utils.rnn.unpad_sequence(r(3, 4, 2), torch.tensor([-1, 0, 2, 5]))
    [nn.init.dirac_(r(4, 2, 3), 2), nn.init.eye_(r(2, 3)), nn.init.orthogonal_(r(2, 3)), nn.init.sparse_(r(5, 2), 0.3)]
    [nn.init.kaiming_normal_(r(4, 2, 3), 0.2, 'fan_out'), nn.init.kaiming_uniform_(r(4, 2), nonlinearity='tanh')]
    list(torch.utils.data.DataLoader(range(9), 4, shuffle=True, generator=torch.default_generator))
    [part.indices for part in torch.utils.data.random_split(range(11), [0.3, 0.3, 0.4])]
    [*torch.utils.data.SubsetRandomSampler([5, 7, 9]), *torch.utils.data.DistributedSampler('abcde', 2, 1, False)]
""".strip().splitlines()


@pytest.mark.parametrize("script", [line.strip() for line in SCRIPTS])
def test_a_script(script):
    ours = evaluate(tt, script)
    assert_close(eval(repr(ours).replace("tinytensor", "torch")) if "repr" in script else ours, evaluate(torch, script))


@pytest.mark.parametrize("fault", [
    "nn.Linear(1, 1).to(torch.int32)", "setattr(nn.Linear(1, 1), 'weight', r(1))", "nn.Module()(1)", "nn.Module(1)",
    "nn.Module().register_buffer('a.b', r(1))", "nn.Module().add_module('eval', nn.ReLU())", "nn.Module().missing",
    "nn.Parameter(torch.tensor(1))", "nn.Conv1d(3, 2, 1, groups=2)", "nn.BatchNorm2d(2)(r(2, 2))", "nn.ModuleList()[0]",
    "nn.LSTM(2, 2)(r(3, 1, 2), (r(1, 2, 2), r(1, 2, 2)))", "nn.Linear(1, 1).get_parameter('in_features')",
    "nn.utils.rnn.pack_padded_sequence(r(3, 2), [1, 2])", "nn.Dropout(2)", "nn.Linear(1, 1).load_state_dict({})",
    "nn.ParameterDict().popitem()", "nn.UninitializedParameter().shape", "nn.UninitializedBuffer() + 1",
    "nn.LazyLinear(1).weight.numel()", "nn.LazyConv1d(2, 1, groups=2)(r(3, 4))", "nn.LazyConv2d(2, 1)(r(3, 4))",
    "nn.utils.fuse_linear_bn_eval(nn.Linear(1, 2).eval(), nn.BatchNorm1d(3).eval())",
])
def test_a_fault_raises_the_same_type(fault):
    with pytest.raises(Exception) as theirs:
        evaluate(torch, fault)
    with pytest.raises(theirs.type):
        evaluate(tt, fault)


def test_a_whole_model_that_pytorch_saved_loads():
    theirs = evaluate(torch, "nn.Sequential(nn.Conv1d(2, 3, 1), nn.BatchNorm1d(3), nn.GELU(), nn.Linear(4, 2)).eval()")
    torch.save(theirs, file := io.BytesIO())
    ours = tt.load(io.BytesIO(file.getvalue()), weights_only=False)
    assert type(ours[0].weight) is tt.nn.Parameter
    assert_close(ours(evaluate(tt, "r(1, 2, 4)")), theirs(evaluate(torch, "r(1, 2, 4)")))


@pytest.mark.parametrize("dtype", ["float32", "float64", "bfloat16", "float16"])
@pytest.mark.parametrize("draw", [
    "torch.rand(70_001, dtype=d)", "torch.randn(5, dtype=d)", "torch.randn(70_003, dtype=d)",
    "torch.randn(32, dtype=d)", "torch.randint(2**28, (9,))",
    "torch.empty(5, 7, dtype=d).T.normal_(2, 3)", "torch.empty(40, dtype=d)[::2].normal_()", "torch.randperm(99)",
    "torch.empty(5, 7, dtype=d).T.uniform_(-2, 3)", "torch.randint(-5, 99, (9,), dtype=d)",
    "torch.randint(-2**62, 2**62 + 9, (9,))", "torch.empty(9, dtype=d).random_()", "torch.empty(9).long().random_()",
    "torch.empty(9).int().random_()", "torch.empty(9).byte().random_(3, 9)", "torch.randn(20, dtype=torch.cfloat).real",
])
def test_a_seed_gives_pytorchs_numbers(draw, dtype):
    text = f"[(lambda d: [{draw}, {draw}])(torch.{dtype}), torch.get_rng_state(), torch.randn(3)]"
    (ours, our_state, our_next), (theirs, their_state, their_next) = evaluate(tt, text), evaluate(torch, text)
    for got, expected in zip(ours, theirs, strict=True):
        error = 8 * torch.finfo(expected.dtype).eps if "rand(" not in draw and expected.is_floating_point() else 0
        np.testing.assert_allclose(got.double().numpy(), expected.double().numpy(), error, error)
    assert_close(our_next, their_next)
    assert_close(tt.randn(3, generator=tt.Generator().set_state(tt.from_dlpack(their_state))), their_next)
    assert_close(our_next, torch.randn(3, generator=torch.Generator().set_state(torch.from_dlpack(our_state))))
