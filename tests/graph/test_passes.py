"""The passes that simplify, and those for transformers, beside the plain run: values, strides, aliasing and writes."""

import copy
import pickle
from itertools import combinations
from pathlib import Path
from sys import maxsize

import pytest

import tinytensor as tt
from tinytensor import nn
from tinytensor._freezing.values import values_behind
from tinytensor._graph import passes
from tinytensor._graph.graph import Fused, Graph, Node, Value
from tinytensor._graph.module import GraphModule, Weight
from tinytensor._graph.operators import resolve
from tinytensor._graph.runner import Program
from tinytensor.overrides import TorchFunctionMode


class Aten:
    """`aten.add(x, y)` adds that node."""

    def __init__(self):
        self.nodes = []

    def __getattr__(self, name):
        def add_node(*args, **kwargs):
            self.nodes.append(Node(f"aten::{name}", args, kwargs, Value()))
            return self.nodes[-1].result

        return add_node


def graphs(write, count):
    aten, inputs = Aten(), [Value() for _ in range(count)]
    outputs = write(aten, *inputs)
    plain = Graph(inputs, aten.nodes, outputs if isinstance(outputs, tuple) else [outputs])
    return plain, passes.optimized(plain, {}, resolve)


def outcome(program, inputs):
    """The inputs as they are afterwards, and the outputs. A tensor that is given twice stays one."""
    copies = {id(each): each if tt.weight_format(each) else each.clone() for each in inputs if tt.is_tensor(each)}
    inputs = [copies.get(id(each), each) for each in inputs]
    tt.manual_seed(0)
    try:
        return [*copies.values(), *program(*inputs)]
    except (RuntimeError, TypeError, IndexError) as error:
        return type(error), str(error)


def compare(write, *inputs):
    """Returns the names of the operators that are left, and of those that ran."""
    plain, optimized = graphs(write, len(inputs))
    expected, program = outcome(Program(plain, resolve), inputs), Program(optimized, resolve)
    for _ in range(2):
        got = outcome(program, inputs)
        if isinstance(expected, tuple):
            assert got == expected
            continue
        for a, b in zip(got, expected, strict=True):
            tt.testing.assert_close(a, b, rtol=1e-5, atol=1e-5, equal_nan=True)
            assert [s for s, n in zip(a.stride(), a.shape, strict=True) if n > 1] == [
                s for s, n in zip(b.stride(), b.shape, strict=True) if n > 1]
        for (a, b), (c, d) in zip(combinations(got, 2), combinations(expected, 2), strict=True):
            assert (a.untyped_storage() is b.untyped_storage()) == (c.untyped_storage() is d.untyped_storage())
        for tensor in got:  # which the next run must not see
            if not tt.weight_format(tensor):
                tensor.zero_()
    with tt.profiler.profile() as profile:
        outcome(program, inputs)
    ran = [event.name.partition("::")[2] for event in profile.events() if event.name.startswith("aten")]
    return [node.operator.partition("::")[2] + "*" * (type(node) is Fused) for node in optimized.nodes], ran


def frozen(outputs, inputs, bits=None):
    layer = nn.Linear(inputs, outputs)
    return (tt.quantize(nn.Sequential(layer, nn.Linear(32, 32)), bits)[0] if bits else tt.freeze(layer)).weight


@pytest.fixture(autouse=True)
def seeded():
    tt.manual_seed(0)


def test_no_ops_go_and_their_aliases_stay():
    def write(aten, x, y):
        aten._assert_tensor_metadata(x, dtype=tt.float32)
        return aten.dropout(aten.to(x, tt.float32), 0.5, False), aten.neg(aten.slice(y, 0, 0, maxsize))

    assert compare(write, tt.rand(3), tt.rand(3))[0] == ["_assert_tensor_metadata", "neg"]
    compare(write, tt.rand(3).double(), tt.rand(3))


def test_a_cast_stays_without_an_assertion_and_a_view_if_its_header_is_written():
    assert compare(lambda aten, x: aten.neg(aten.to(x, tt.float32)), tt.arange(3))[0] == ["to", "neg"]
    assert "slice" in compare(lambda aten, x: aten.unsqueeze_(aten.slice(x, 0, 0, maxsize), 0), tt.rand(3))[0]


def test_a_view_stays_if_its_source_gets_other_sizes_under_another_name():
    def write(aten, x):
        view = aten.detach(aten.neg_(x))
        aten.t_(x)
        return aten.neg(view)

    compare(write, tt.rand(2, 3))


def test_constants_fold_unless_they_are_returned_written_random_or_large():
    def write(aten, x):
        table, returned, written = aten.sin(aten.arange(3)), aten.ones([3]), aten.zeros([3])
        aten.add_(aten.view(written, [3]), x)
        return aten.add(x, table), aten.view(returned, [1, 3]), aten.neg(written), aten.neg(aten.rand([3]))

    left, _ = compare(write, tt.rand(3))
    assert not {"arange", "sin"} & set(left) and {"ones", "zeros", "rand"} <= set(left)
    assert "ones" in compare(lambda aten: aten.sum(aten.ones([2 << 20])))[0]
    assert "reshape" in compare(lambda aten: aten.sum(aten.reshape(aten.expand(aten.ones([2]), [1 << 20, 2]), [-1])))[0]
    compare(lambda aten: aten.neg(aten.view(aten.ones([3]), [2])))


def test_a_tensor_among_the_arguments_is_not_folded():
    held = tt.ones(3)
    program = Program(graphs(lambda aten: aten.neg(aten.neg(held)), 0)[1], resolve)
    held.numpy()[:] = 5
    assert program()[0].tolist() == [5, 5, 5]


def test_repeats_are_shared_only_where_nothing_can_tell():
    x = tt.rand(3)
    assert compare(lambda aten, x: aten.mul(aten.exp(x), aten.exp(x)), x)[0] == ["exp", "mul"]
    compare(lambda aten, x: (aten.exp(x), aten.exp(x)), x)
    compare(lambda aten, x: aten.sub(aten.rand_like(x), aten.rand_like(x)), x)
    compare(lambda aten, x: aten.sub(aten.exp(x), aten.relu_(aten.neg_(aten.exp(x)))), x)
    compare(lambda aten, x: (aten.neg(aten.add(x, 1)), aten.abs(aten.add(x, 1.0))), tt.arange(3))

    def across_a_write(aten, x, alias):
        before = aten.exp(x)
        aten.add_(alias, 1)
        return aten.sub(before, aten.exp(x))

    compare(across_a_write, x, x)


def test_dead_nodes_go_but_writes_and_random_draws_stay():
    def write(aten, x):
        aten.neg(aten.exp(x)), aten.rand([2]), aten.add_(x, 1), aten.mul(x, 2, out=x)
        return aten.rand([2])

    assert compare(write, tt.rand(3))[0] == ["rand", "add_", "mul", "rand"]


@pytest.mark.parametrize("bits", [None, 8, 4])
@pytest.mark.parametrize(("rows", "depth"), [(1, 64), (7, 1100), (300, 96)])
@pytest.mark.parametrize("activation", ["gelu", "silu", "silu_", "relu", "relu_", "tanh", "sigmoid"])
def test_a_product_takes_over_its_activation_gate_and_residual(activation, rows, depth, bits):
    def write(aten, x, gate, up, down, bias):
        gated = aten.mul(getattr(aten, activation)(aten.linear(x, gate, bias)), aten.linear(x, up))
        return gated, aten.add(x, aten.linear(aten.round(gated), down))

    weights = frozen(70, depth, bits), frozen(70, depth, bits), frozen(depth, 70, bits)
    x = tt.randn(1, rows, depth)
    x[0, 3:4, 0] = tt.nan
    left, ran = compare(write, x, *weights, tt.randn(70))
    assert left == ["linear*", "linear*", "round", "linear*"] and "linear" not in ran


def residual_layer(aten, x, weight, bias, other):
    return aten.add(other, aten.linear(x, weight, bias)), aten.gelu(aten.linear(other, weight), approximate="tanh")


@pytest.mark.parametrize("changes", [
    {}, {"x": tt.ones(8, 5).T}, {"x": tt.ones(5, 7)}, {"x": tt.ones(0, 8), "other": tt.ones(0, 8)}, {"x": 3},
    {"x": tt.ones(5, 8).double()}, {"weight": tt.ones(8, 8)}, {"weight": tt.ones(8)}, {"bias": None},
    {"bias": tt.ones(1)}, {"bias": tt.ones(8).half()}, {"other": tt.ones(8)}, {"other": tt.ones(2, 5, 8)},
    {"other": tt.ones(8, 5).T}, {"other": tt.ones(5, 8).double()},
], ids=str)
def test_a_fused_product_checks_its_operands(changes):
    usual = {"x": tt.randn(5, 8), "weight": frozen(8, 8), "bias": tt.randn(8), "other": tt.randn(5, 8)}
    assert compare(residual_layer, *(usual | changes).values())[0] == ["linear*", "linear*"]


def test_a_residual_may_change_its_strides_if_nothing_sees_them():
    def write(aten, x, weight):
        return aten.layer_norm(aten.add(x, aten.linear(x, weight)), [8])

    assert "linear" not in compare(write, tt.randn(8, 5).T, frozen(8, 8))[1]


def test_no_fusion_hides_a_value_or_crosses_a_write():
    def across_a_write(aten, x, weight, alias):
        product = aten.linear(x, weight)
        aten.mul_(alias, 2)
        return aten.add(product, x)

    x, weight = tt.randn(5, 8), frozen(8, 8)
    compare(across_a_write, x, weight, x)
    compare(lambda aten, x, w: (product := aten.linear(x, w), aten.relu_(product)), x, weight)
    compare(lambda aten, x, w: aten.add_(x, aten.linear(x, w)), x, weight)
    compare(lambda aten, x, w: aten.add(x, aten.linear(x, w), alpha=2), x, weight)
    compare(lambda aten, x, w: aten.mul(product := aten.linear(x, w), product), x, weight)
    assert compare(lambda aten, x, w: aten.add_(aten.linear(x, w), x), x, weight)[0] == ["linear*"]


def rms_norm(aten, x, weight):
    scaled = aten.mul(x, aten.rsqrt(aten.add(aten.mean(aten.pow(x, 2), [-1], True), 1e-5)))
    aten._assert_tensor_metadata(scaled, dtype=tt.float32)
    return aten.mul(weight, aten.to(scaled, tt.float32))


@pytest.mark.parametrize(("x", "weight", "is_fused"), [
    (tt.randn(2, 3, 70), tt.randn(70), True), (tt.tensor([[tt.inf, 1], [tt.nan, 1], [0, 0]]), tt.ones(2), True),
    (tt.randn(4, 3).T, tt.randn(4), False), (tt.randn(3, 4).double(), tt.randn(4), False),
    (tt.randn(3, 4), tt.randn(3, 1), False), (tt.randn(3, 4), tt.randn(4).double(), False),
    (tt.randn(3, 0), tt.randn(0), False), (tt.randn(3, 4), 2, False),
])
def test_rms_norm(x, weight, is_fused):
    left, ran = compare(rms_norm, x, weight)
    assert left == ["rms_norm*"] and ("rsqrt" not in ran) == is_fused


@pytest.mark.parametrize(("eps", "is_fused"), [(tt.tensor(0.5).double(), True), (tt.ones(3, 1), False), (-0.5, False)])
def test_rms_norm_as_a_trace_has_it(eps, is_fused):
    def write(aten, x, weight):
        scaled = aten.mul(x, aten.rsqrt(aten.add(aten.mean(aten.pow(x, 2), [-1], True), eps)))
        return aten.mul(weight, aten.to(scaled, tt.float32))

    for x in tt.randn(3, 4), tt.randn(3, 4).double():
        assert (compare(write, x, tt.randn(4))[0] == ["rms_norm*"]) == is_fused


def rotary_embedding(aten, x, cos, sin, half):
    turned = aten.cat([aten.neg(aten.slice(x, 3, half, maxsize)), aten.slice(x, 3, 0, half)], -1)
    return aten.add(aten.mul(x, cos), aten.mul(turned, sin))


@pytest.mark.parametrize(("x", "angles", "half", "is_fused"), [
    (tt.randn(2, 300, 3, 74).transpose(1, 2), tt.randn(1, 1, 300, 74), 37, True),
    (tt.randn(1, 1, 3, 8).transpose(1, 2), tt.randn(8), 4, True), (tt.randn(1, 1, 1, 2), tt.randn(2), 1, True),
    (tt.randn(2, 3, 5, 8), tt.randn(5, 8), 3, False), (tt.randn(2, 3, 5, 8), tt.randn(5, 1), 4, False),
    (tt.randn(1, 3, 5, 8), tt.randn(2, 1, 5, 8), 4, False), (tt.randn(2, 3, 8, 5).mT, tt.randn(5, 8), 4, False),
    (tt.randn(2, 3, 5, 8).half(), tt.randn(5, 8), 4, False), (tt.randn(2, 3, 5, 8, 8), tt.randn(8), 4, False),
])
def test_rotary_embedding(x, angles, half, is_fused):
    left, ran = compare(rotary_embedding, x, angles.cos(), angles.sin(), half)
    assert left == ["rotary_embedding*"] and ("cat" not in ran) == is_fused


@pytest.mark.parametrize("queries", [1, 20])
@pytest.mark.parametrize(("expanded", "merged", "is_fused"), [
    ([2, 2, 3, 5, 8], [2, 6, 5, 8], True), ([2, 2, 6, 5, 8], [2, 6, 10, 8], False),
    ([2, 2, 3, 4, 8], [2, 6, 5, 8], False),
])
def test_repeated_heads(queries, expanded, merged, is_fused):
    def write(aten, query, key, value, mask):
        key, value = (aten.reshape(aten.expand(aten.unsqueeze(each, 2), expanded), merged) for each in (key, value))
        return aten.scaled_dot_product_attention(query, key, value, mask, scale=0.3)

    query, mask = tt.randn(2, queries, 6, 8).transpose(1, 2), tt.randn(1, 6, queries, merged[2])
    left, ran = compare(write, query, tt.randn(2, 2, 5, 8), tt.randn(2, 2, 5, 8), mask)
    assert left == ["grouped_attention*"] and ("expand" not in ran) == is_fused


def test_a_pattern_that_reads_one_of_its_own_parts_stays():
    def norm_times_its_square(aten, x):
        square = aten.pow(x, 2)
        return aten.mul(square, aten.mul(x, aten.rsqrt(aten.add(aten.mean(square, [-1], True), 1e-5))))

    def times_its_own_turn(aten, x):
        turned = aten.cat([aten.neg(aten.slice(x, 3, 4, maxsize)), aten.slice(x, 3, 0, 4)], -1)
        return aten.add(aten.mul(x, turned), x)

    def attention_to_itself(aten, x):
        repeated = aten.reshape(aten.expand(aten.unsqueeze(x, 2), [1, 2, 3, 5, 8]), [1, 6, 5, 8])
        return aten.scaled_dot_product_attention(repeated, repeated, repeated)

    for write in norm_times_its_square, times_its_own_turn, attention_to_itself:
        assert not any(name.endswith("*") for name in compare(write, tt.randn(1, 2, 5, 8))[0])


def test_the_profiler_sees_a_fused_node_and_any_other_handler_its_parts():
    seen = []

    class Watching(TorchFunctionMode):
        def __torch_function__(self, func, types, args=(), kwargs=None):
            seen.append(func.__name__)
            return func(*args, **kwargs or {})

    class Marked(tt.Tensor):
        pass

    program, x, weight = Program(graphs(rms_norm, 2)[1], resolve), tt.randn(3, 4), tt.randn(4)
    with tt.profiler.profile() as profile:
        program(x, weight)
    assert profile.events()[0].name == "tinytensor::rms_norm"
    with Watching():
        program(x, weight)
    assert "rsqrt" in seen and type(program(x.as_subclass(Marked), weight)[0]) is Marked
    assert program(x.to("meta"), weight.to("meta"))[0].is_meta


class Layers(GraphModule):
    """A table, then a matrix of each kind. Only the graph tells what each weight is."""

    NAMES = "table.weight", "first.weight", "first.bias", "flipped.weight", "written.weight", "head.weight"

    def __init__(self):
        aten, held, ids = Aten(), [Value() for _ in self.NAMES], Value()
        table, first, bias, flipped, written, head = held
        hidden = aten.gelu(aten.linear(aten.embedding(table, ids), first, bias))
        aten.mul_(aten.t(written), 1)
        logits = aten.linear(aten.linear(aten.matmul(hidden, flipped), written), head)
        graph = Graph([*held, ids], aten.nodes, [logits])
        super().__init__(graph, Program(graph, resolve), [Weight(name, "_parameters") for name in self.NAMES])
        shapes = (2000, 96), (128, 96), (128,), (128, 96), (96, 96), (100, 96)
        self._fill_(nn.Parameter(tt.randn(shape) / 10) for shape in shapes)

    def forward(self, ids):
        return self._program_(*self._read_weights_(), ids)[0]


def test_the_graph_tells_each_weights_role():
    model, ids = nn.Sequential(Layers()), tt.arange(20)
    expected = model(ids)
    tt.quantize(model, 4)
    assert [tt.weight_format(each) for each in model.parameters()] == ["int8", "int4", None, "int4", None, "int8"]
    assert tt.cosine_similarity(model(ids), expected).mean() > 0.98
    assert values_behind(model[0].flipped.weight).copied_bytes == 0
    assert tt.weight_format(tt.quantize(Layers(), exclude="fir*").first.weight) is None


def test_a_frozen_program_reads_its_weights_anew():
    plain, ids = Layers(), tt.arange(20)
    model = Layers()
    model.load_state_dict(plain.state_dict())
    tt.freeze(model)(ids)
    for each in model, plain:
        each.first.bias.numpy()[:] = 1
        each.head.weight = nn.Parameter(tt.ones(3, 96))
    tt.testing.assert_close(model(ids), plain(ids))
    tt.testing.assert_close(model.double()(ids), plain.double()(ids))


def test_a_copy_or_a_pickle_runs_the_passes_again():
    module = tt.freeze(tt.export.load(Path(__file__).with_name("stored") / "pytorch-2.13.pt2").module())
    for each in module, copy.deepcopy(module), pickle.loads(pickle.dumps(module)):
        with tt.profiler.profile() as profile:
            assert each(tt.ones(2, 2), mask=tt.tensor([True, False]))["y"].tolist() == [[42, 92], [0, 0]]
        assert "tinytensor::linear" in [event.name for event in profile.events()]


@pytest.mark.parametrize("name", ["weights.pt", "weights.safetensors"])
def test_quantized_weights_load_back(tmp_path, name):
    model, other, ids = tt.quantize(Layers(), 4), Layers(), tt.arange(20)
    tt.save(model.state_dict(), tmp_path / name)
    other.load_state_dict(tt.load(tmp_path / name), assign=True)
    assert tt.equal(tt.freeze(other)(ids), model(ids)) and tt.weight_format(other.first.weight) == "int4"


def test_weights_that_lie_side_by_side_are_freed_one_by_one():
    before, x = tt.memory_stats()["active_bytes"], tt.randn(2, 300)
    weights = [frozen(outputs, 300) for outputs in [70, 9000, 700, 30_000, 70] * 2]
    expected = [x @ weight.T for weight in weights[::2]]
    del weights[1::2]
    assert all(tt.equal(x @ weight.T, product) for weight, product in zip(weights, expected, strict=True))
    del weights, expected, x
    assert tt.memory_stats()["active_bytes"] <= before
