"""What PyTorch exports runs here as its model does there. `tests/graph` has the tests that need no PyTorch."""

import copy
import dataclasses
import io
import json
import math
import runpy
import subprocess
import sys
import warnings
from collections import OrderedDict, defaultdict, deque, namedtuple
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F
from exported import Function, assert_agrees, assert_same, exported, loaded, ours
from torch import nn, randn
from torch._higher_order_ops import map, scan
from torch.export import Dim
from torch.utils import _pytree

import tinytensor as tt
from tinytensor._graph import composites, operators
from tinytensor._ops.aten import operation_for

both_forms = pytest.mark.parametrize("core", [False, True], ids=["training", "core"])
aten = torch.ops.aten
BATCH = {0: Dim.DYNAMIC}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def assigned(x, key, values):
    x = x.clone()
    x[key] = values
    return x


def spatial(x):
    filters, line, volume = x[:, :, :3, :3].repeat(2, 1, 1, 1), x[:, :, 0], x[:, :, None].repeat(1, 1, 3, 1, 1)
    grid = x[:, :2].permute(0, 2, 3, 1)
    return [
        F.conv2d(x, filters, None, 2, 1), F.conv2d(x, filters, padding="same"), F.conv1d(line, filters[:, :, 0]),
        F.conv_transpose2d(x, filters, None, 2, 1, 1, 2), F.max_pool2d(x, 2), F.max_pool2d(x, 3, 2, 1, 1, True, True),
        F.avg_pool2d(x, 2), F.adaptive_avg_pool2d(x, 3), F.adaptive_max_pool2d(x, 3), F.adaptive_max_pool1d(line, 2),
        *(F.pad(x, (1, 2, 0, 1), mode) for mode in ("constant", "reflect", "replicate", "circular")),
        *(F.interpolate(x, mode=mode, **size) for mode in ("nearest", "nearest-exact", "bilinear", "bicubic")
          for size in ({"size": (9, 4)}, {"scale_factor": 1.7})),
        F.interpolate(x, (3, 4), mode="bilinear", antialias=True), F.interpolate(line, 9, None, "linear", True),
        F.interpolate(volume, None, 2, "trilinear"), aten.upsample_bilinear2d(x, [10, 10], False, 1.7, 1.7),
        F.grid_sample(x, grid, "nearest", "border", True), F.grid_sample(x, grid, "bicubic", "reflection", False),
        F.group_norm(x, 2), F.instance_norm(x), F.layer_norm(x, [6], x[0, 0, 0], x[0, 0, 1]),
        F.batch_norm(x, x[0, :, 0, 0], x[1, :, 0, 0].abs()), F.unfold(x, 2), F.dropout2d(x, 0.5, False),
        F.scaled_dot_product_attention(x, x + 1, x * 2, is_causal=True),
        F.scaled_dot_product_attention(x, x[:, :2], x[:, 2:], x[0, 0] > 0, scale=0.3, enable_gqa=True),
    ]


def indexing(x):
    rows, ones = torch.tensor([1, 0, 1]), x.new_ones(())
    return [
        x[:, 1:, ::2, -3:-1], x[rows], x[:, rows, :, rows], x[..., rows], aten.index(x, [None, rows[0]]), x[1, ..., -1],
        assigned(x, (slice(None), rows), 2.0), assigned(x, (0, slice(1, 3)), x[1, :2]), assigned(x, x > 0, 0),
        aten.index_put(x, [None, rows], ones, True), x.index_put((rows,), ones, True), x.mT, x[0, 0].T,
        *x.split([1, 3], 1), *x.unbind(), *x.max(1), torch.slice_copy(x, 1, 1, 3), *torch.split_copy(x, 1),
        F.embedding(rows, x[0, 0]), F.embedding(rows, x[0, 0].clone(), max_norm=1.0),
        F.embedding_bag(rows, x[0, 0], torch.tensor([0, 2]), mode="max"), (x > 0) & (x < 1) | (x < -1), rows << 2,
        x.to(torch.float64), x.to("cpu", torch.int32), x.to(rows), x.to(memory_format=torch.channels_last),
        nn.utils.rnn.pad_sequence([x[0, 0], x[0, 1, :2]], True, 3.0), x.masked_fill(x > 0, -math.inf),
    ]


def arithmetic(x):
    a, b, classes = x[0, 0], x[1, 1], torch.arange(6) % 4
    return [
        aten.add.Scalar(x, 2, 3), torch.sub(a, b, alpha=2), x * (1 + 2j), F.elu(x, 0.5), aten.elu(x, 2, 3, 4),
        aten.elu_(x.clone(), 2, 3, 4), F.elu(x.clone(), 0.5, True),
        F.rrelu(x), F.logsigmoid(x), aten.gelu_(x.clone()), F.silu(x.clone(), True), x.softmax(1), x.log_softmax(-1),
        torch.einsum("ij,kj->ik", a, b), torch.tensordot(a, b, 1), torch.block_diag(a, b), torch.cdist(a, b),
        *torch.broadcast_tensors(a, x), F.bilinear(a, b, x[0]), torch._weight_norm(a, b[:, :1], 0),
        torch.fft.rfft(x), torch.fft.ifft2(x, norm="ortho"), torch.fft.irfft(torch.fft.fft(x), 7, norm="forward"),
        torch.stft(x.flatten(), 8, 2, window=x.flatten()[:8], return_complex=True),
        torch.linalg.det(a), *torch.linalg.slogdet(a), torch.linalg.svdvals(a), torch.linalg.eigvalsh(a),
        torch.linalg.solve(a @ a.T + torch.eye(6), b), torch.linalg.inv(a @ a.T + torch.eye(6)),
        F.cross_entropy(a, classes, b[0].abs(), ignore_index=1, reduction="sum", label_smoothing=0.1),
        F.multi_margin_loss(a, classes, 2, reduction="sum"), F.multilabel_margin_loss(a, (b > 0).long(), False),
        F.fractional_max_pool2d(a[None], 1, 2, _random_samples=a[None, :1, :2].sigmoid()),
        F.nll_loss(a, classes), F.mse_loss(a, b, reduction="none"), F.smooth_l1_loss(a, b, beta=0.5),
        F.huber_loss(a, b, "sum", 0.3), F.binary_cross_entropy_with_logits(a, b.sigmoid(), pos_weight=b[0].abs()),
    ]


@both_forms
@pytest.mark.parametrize("function", [spatial, indexing, arithmetic])
def test_the_operators_that_the_table_adapts(function, core):
    assert_agrees(loaded(exported(function, randn(2, 4, 6, 6), core=core)), function, randn(2, 4, 6, 6))


def test_an_operator_that_is_not_adapted_has_its_operations_parameters():
    """Or its arguments would silently go to other parameters."""
    adapted = {*operators.ADAPTERS, *operators.KEYWORDS, *operators.FIRST_RESULT, *composites.COMPOSITES}
    # These tell their overloads apart as PyTorch's functions do, or only have other names.
    known = set("max min std var std_mean var_mean randint randint_like random_ scatter scatter_ view split polygamma "
                "special_polygamma normal result_type meshgrid atleast_1d atleast_2d atleast_3d".split())
    wrong = set()
    for schema in torch._C._jit_get_all_schemas():
        name, found = schema.name.removeprefix("aten::"), operation_for(schema.name)
        if found and name not in adapted | known and torch._C._dispatch_has_kernel(
                f"{schema.name}.{schema.overload_name}".rstrip(".")):
            declaration = found[0]._declaration
            theirs = [each.name for each in schema.arguments if not each.kwarg_only]
            if "out_dtype" not in theirs and any(own not in (other, declaration.synonyms.get(other)) for own, other
                                                 in zip(declaration.positional_names[1:], theirs[1:], strict=False)):
                wrong.add(name)
            if "reduction" in theirs:  # which ATen numbers
                wrong.add(name)
    assert wrong == set()


def test_a_copy_keeps_a_constant_whatever_its_name():
    model = Function(lambda x: x * model._scale_, _scale_=randn(3))
    assert_agrees(copy.deepcopy(loaded(exported(model, randn(3)))), model, randn(3))


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList([nn.LSTM(4, 5, 2, batch_first=True, bidirectional=True), nn.GRU(4, 3, bias=False),
                                     nn.RNN(4, 3, nonlinearity="relu"), nn.LSTM(4, 5, proj_size=2)])
        self.cells = nn.ModuleList([nn.LSTMCell(4, 3), nn.GRUCell(4, 3), nn.RNNCell(4, 3)])

    def forward(self, x):
        return [layer(x) for layer in self.layers], [cell(x[0]) for cell in self.cells]


def test_recurrent_layers():
    model = Recurrent().eval()
    assert_agrees(loaded(exported(model, randn(2, 3, 4))), model, randn(2, 3, 4))


MODELS = {
    "transformer": (lambda: nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 16, batch_first=True), 2),
                    (2, 5, 8), (3, 9, 8)),
    "convolutions": (lambda: nn.Sequential(
        nn.Conv2d(3, 8, 3, 2), nn.BatchNorm2d(8), nn.ReLU(True), nn.Conv2d(8, 8, 3, groups=8), nn.Hardswish(),
        nn.Upsample(scale_factor=2), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 2)),
        (2, 3, 16, 16), (3, 3, 21, 30)),
}


@pytest.mark.parametrize(("name", "core"), [("transformer", False), ("convolutions", False), ("convolutions", True)])
def test_a_model_at_another_shape(name, core):
    make, first, second = MODELS[name]
    model, dims = make().eval(), {dim: Dim.AUTO for dim in range(len(first)) if first[dim] != second[dim]}
    module = loaded(exported(model, randn(first), dynamic_shapes=[dims], core=core))
    assert sorted(module.state_dict()) == sorted(model.state_dict())
    assert_agrees(module, model, randn(second))
    assert_agrees(tt.freeze(module), model, randn(second))


def controlled(x, y):
    def nested(x):
        return torch.cond(x[0, 0] > 0, lambda: (x + y, y * 2), lambda: (x - y, y * 3))

    chosen = torch.cond(x.sum() > 0, nested, lambda x: (x.cos(), y.sin()), (x,))
    by_size = torch.cond(x.shape[0] > 3, lambda: x * 2, lambda: x * 3)
    looped = torch.while_loop(lambda i, v: i < y.abs().sum(), lambda i, v: (i + 1, v + y), (torch.tensor(0), x))
    return (chosen, by_size, looped, map(lambda row, y: (row * y, row.sum()), x, y),
            scan(lambda carried, row: (carried + row, carried * y), y.clone(), x))


@both_forms
def test_control_flow(core):
    module = loaded(exported(controlled, randn(4, 3), randn(3), dynamic_shapes=[(BATCH, None)], core=core))
    for rows, sign in (3, 1), (5, -1), (4, 1):
        x, y = (randn(rows, 3) + 3 * sign).abs() * sign, randn(3)
        got = module(ours(x), ours(y))
        sums = x.cumsum(0)
        turns = math.ceil(y.abs().sum())
        assert_same(got, [
            (x + y, y * 2) if sign > 0 else (x.cos(), y.sin()), x * (2 if rows > 3 else 3),
            (torch.tensor(turns), x + turns * y), (x * y, x.sum(1)), (y + sums[-1], (y + sums - x) * y)])


def test_blocks_with_other_modes():
    def function(x):
        with torch.enable_grad():
            y = x.detach() + 1
            with torch.autocast("cpu", enabled=False):
                z, w = y @ y, y * 2
        return z + w

    data = exported(function, randn(3, 3))
    assert b"wrap_with_set_grad_enabled" in data and b"wrap_with_autocast" in data
    assert_agrees(loaded(data), function, randn(3, 3))


@both_forms
def test_sizes_and_numbers_that_depend_on_values(core):
    def function(x, n):
        count, scale = n.item(), x.max().item()
        torch._check(count >= 0)
        torch._check(count <= x.shape[0])
        torch._assert_async(x.isfinite().all(), "not finite")
        half = torch.sym_max(x.shape[0] // 2, 3)
        return (x[:count], x[x > 0], x.nonzero(), x * scale, x.new_ones(half), x / math.sqrt(x.shape[0]), count + 1,
                x.shape[0] / 4, x.round().unique(return_counts=True))

    module = loaded(exported(function, randn(8), torch.tensor(2), dynamic_shapes=[({0: Dim.AUTO}, None)], core=core))
    assert_agrees(module, function, randn(8), torch.tensor(5))
    with pytest.raises(RuntimeError, match="assertion failed"):
        module(tt.ones(8), tt.tensor(9))
    with pytest.raises(RuntimeError, match="not finite"):
        module(tt.ones(8) / 0, tt.tensor(1))


class Stateful(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second, self.norm = nn.Linear(3, 3), nn.Linear(3, 3), nn.BatchNorm1d(3)
        self.second.weight, self.constant = self.first.weight, randn(3)
        self.register_buffer("total", torch.zeros(3))
        self.register_buffer("calls", torch.tensor(0), persistent=False)

    def forward(self, x, cache):
        self.total += x.sum(0)
        self.calls.add_(1)
        cache[0] = self.total
        return self.norm(self.second(self.first(x))) * self.calls + self.constant + torch.tensor([1.0, 2, 3]), cache


@both_forms
def test_buffers_and_inputs_that_are_written(core):
    model = Stateful()
    module = loaded(exported(model, randn(4, 3), randn(2, 3), core=core))
    assert module.first.weight is module.second.weight
    for _ in range(3):
        x, cache = randn(4, 3), randn(2, 3)
        own_cache = ours(cache)
        got = module(ours(x), own_cache)
        assert_same([got, own_cache], [model(x, cache), cache])
        assert got[1].data_ptr() == own_cache.data_ptr()
        assert_same(dict(sorted(module.state_dict().items())), dict(sorted(model.state_dict().items())))


Pair = namedtuple("Pair", "left right")
_pytree._register_namedtuple(Pair, serialized_type_name="tests.Pair")


@dataclasses.dataclass
class Record:
    value: torch.Tensor
    absent: None = None


torch.export.register_dataclass(Record, serialized_type_name="tests.Record")


class Nested(nn.Module):
    def forward(self, pair, items, mode, *, table, record, factor=2.0, nothing=None):
        total = pair.left + pair.right * items[1][0] + table["b"] - table[3] + record.value * factor
        return {"pair": Pair(total, None), "more": [deque([total]), OrderedDict(z=total, a=7), mode],
                "record": Record(items[0]), "default": defaultdict(list, x=total)}


def test_containers_and_constants():
    a, b, c = randn(3, 2)
    keywords = {"table": {"b": a, 3: b}, "record": Record(c), "factor": 0.5, "nothing": None}
    module = loaded(exported(Nested(), Pair(a, b), [c, (a.clone(),)], "sum", kwargs=_pytree.tree_map_only(
        torch.Tensor, torch.clone, keywords)))
    args = Pair(b, c), [a, (b,)], "sum"
    expected = Nested()(*args, **keywords)
    given = ours({"nothing": None, "factor": 0.5, "record": Record(c), "table": {3: b, "b": a}})
    got = module(*ours(args), **given)
    assert_same([got["pair"].left, got["record"].value, got["default"]["x"]],
                [expected["pair"].left, a, expected["pair"].left])
    assert [type(each) for each in got["more"]] == [deque, OrderedDict, str] and got["more"][1]["a"] == 7
    assert (got["pair"][1], got["record"].absent, got["default"]["new"]) == (None, None, [])
    for wrong in {"factor": 2.0}, {"nothing": 0}:
        with pytest.raises(AssertionError, match=f"{[*wrong][0]} must be"):
            module(*ours(args), **given | wrong)
    for wrong in {"table": {"b": tt.ones(2)}}, {"other": 1}, {"record": 5}:
        with pytest.raises(ValueError, match="was exported with a"):
            module(*ours(args), **given | wrong)


class Sized(nn.Module):
    def forward(self, x, y, z, n):
        if x.shape[1] % 3 == 0:
            x = x + 1
        return x.sum() + y.sum() + z.sum() + n


def test_the_constraints_are_pytorchs():
    rows = Dim("rows", min=3, max=9)
    shapes = {"x": {0: rows, 1: Dim.DYNAMIC}, "y": {0: 2 * rows + 1}, "z": {0: rows}, "n": Dim.DYNAMIC}
    data = exported(Sized(), randn(4, 6), randn(9), randn(4, 2), 5, dynamic_shapes=shapes)
    theirs, module = torch.export.load(io.BytesIO(data)).module(), loaded(data)
    accepted = 0
    for sizes in [(5, 9, 11, 5, 2), (9, 3, 19, 9, 2), (2, 6, 5, 2, 2), (10, 6, 21, 10, 2), (5, 6, 10, 5, 2),
                  (5, 6, 11, 4, 2), (5, 6, 11, 5, 3), (5, 7, 11, 5, 2)]:
        args = randn(sizes[:2]), randn(sizes[2]), randn(sizes[3:]), 8
        try:
            expected = theirs(*args)
        except AssertionError:
            with pytest.raises(AssertionError):
                module(*ours(args))
        else:
            assert_same(module(*ours(args)), expected)
            accepted += 1
    assert accepted == 2


class Variadic(nn.Module):
    def forward(self, pair, *rest, z):
        sizes = pair.right.shape[0], rest[1].shape[0], z["key"].shape[0]
        return pair.left + sum(1 for size in sizes if size % 3 == 0)


@pytest.mark.parametrize("strict", [False, True])
def test_a_guard_finds_its_input_in_any_container(strict):
    def arguments(a, b, c):
        return (Pair(randn(2), randn(a)), randn(2), randn(b)), {"z": {"key": randn(c)}}

    args, keywords = arguments(6, 9, 12)
    shapes = {"pair": Pair(None, BATCH), "rest": (None, BATCH), "z": {"key": BATCH}}
    module = loaded(exported(Variadic(), *args, kwargs=keywords, dynamic_shapes=shapes, strict=strict))
    args, keywords = arguments(3, 6, 9)
    assert_agrees(module, Variadic(), *args, **keywords)
    for args, keywords in arguments(4, 6, 9), arguments(3, 7, 9), arguments(3, 6, 10):
        with pytest.raises(AssertionError, match="guard"):
            module(*ours(args), **ours(keywords))


@torch.library.custom_op("tests::bump", mutates_args=["x"])
def bump(x: torch.Tensor) -> None:
    x.add_(1)


def in_autocast(x):
    with torch.autocast("cpu", torch.bfloat16):
        return x @ x


@pytest.mark.parametrize(("function", "core", "words"), [
    (lambda x: [bump(x), x][1], False, "tests::bump"), (lambda x: [bump(x), x][1], True, "tests::bump"),
    (in_autocast, False, "autocast"), (lambda x: torch.geqrf(x)[0], False, "aten::geqrf"),
    (lambda x: aten.native_layer_norm(x, [3], None, None, 0.1)[1], False, "first result of .* aten::native_layer_norm"),
    (lambda x: x.to("meta"), False, "device 'meta'"),
])
def test_what_cannot_run_is_refused_when_it_is_loaded(function, core, words):
    data = exported(Function(function), randn(3, 3), core=core)
    with pytest.raises(RuntimeError, match=words):
        loaded(data)


def test_the_guides_example_serves_the_models_results(tmp_path, monkeypatch):
    folder, path = Path(__file__).parents[2] / "docs" / "examples" / "exporting", str(tmp_path / "model.pt2")
    monkeypatch.setattr(sys, "argv", ["", path])
    with warnings.catch_warnings(action="ignore"):
        model = runpy.run_path(str(folder / "export_model.py"))["model"]

    def ask(ids):
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            connection.request("POST", "/", json.dumps({"ids": ids}))
            return json.load(connection.getresponse())

    with subprocess.Popen([sys.executable, folder / "serve.py", path, "0"], stdout=subprocess.PIPE) as server:
        try:
            port = int(server.stdout.readline().split()[-1])
            assert_same(torch.tensor(ask([[5, 17, 3]])["scores"]), model(torch.tensor([[5, 17, 3]]))["scores"])
            assert ask([[1] * 513]) == {"error": "ids.shape[1] must be from 0 to 512; got 513"}
        finally:
            server.kill()
