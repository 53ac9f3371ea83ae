"""The passes for convolutional networks, beside the plain run: values, strides, aliasing and writes."""

import random
from itertools import combinations

import pytest
from support import raw_bytes, with_threads

import tinytensor as tt
from tinytensor import nn
from tinytensor._graph import passes
from tinytensor._graph.graph import Fused, Graph, Node, Value
from tinytensor._graph.operators import resolve
from tinytensor._graph.passes import images
from tinytensor._graph.runner import Program


class Network(nn.Module):
    """A graph that is written call by call. Its inputs are an image, and then its own tensors."""

    def __init__(self):
        super().__init__()
        tt.manual_seed(0)
        self.x, self.nodes, self.layers, self.members = Value("x"), [], nn.ModuleList(), {}

    def call(self, name, *args):
        self.nodes.append(Node(f"aten::{name}", args, {}, Value()))
        return self.nodes[-1].result

    def add_layer(self, layer, *names):
        self.layers.append(layer)
        values = [None if getattr(layer, name) is None else Value(name) for name in names]
        self.members |= {value: (layer, value.name) for value in values if value}
        return values

    def conv(self, x, *settings, traced=False, **keywords):
        layer = nn.Conv2d(*settings, **keywords)
        args = x, *self.add_layer(layer, "weight", "bias"), layer.stride, layer.padding, layer.dilation
        if traced:
            return self.call("_convolution", *args, False, [0, 0], layer.groups, False, False, True, True)
        return self.call("conv2d", *args, layer.groups)

    def norm(self, x, channels, affine=True, training=False):
        layer = nn.BatchNorm2d(channels, affine=affine)
        for vector in layer.running_mean, layer.running_var, *layer.parameters():
            vector.uniform_(0.5, 1.5)
        vectors = self.add_layer(layer, "weight", "bias", "running_mean", "running_var")
        return self.call("batch_norm", x, *vectors, training, 0.1, 1e-3, False)

    def weights(self):
        return {value: getattr(*member) for value, member in self.members.items()}

    def finish(self, *outputs, prepare=tt.freeze):
        self.plain = Graph([self.x, *self.members], self.nodes, outputs)
        self.optimized = passes.optimized(self.plain, self.weights(), resolve)
        return prepare(self)

    def run(self, graph, x):
        x = x.clone()
        return [x, *Program(graph, resolve)(x, *self.weights().values())]

    def check(self, x, tolerance=1e-5):
        expected, found = self.run(self.plain, x), self.run(self.optimized, x)
        for a, b in zip(found, expected, strict=True):
            assert (type(a), a.stride()) == (type(b), b.stride())
            peak = float(b.nan_to_num(0, 0, 0).abs().max()) if b.numel() else 0
            tt.testing.assert_close(a, b, rtol=0, atol=tolerance * peak, equal_nan=True)
        assert sharing(found) == sharing(expected)

    def check_both_formats(self, *shape, tolerance=1e-5):
        self.check(x := tt.randn(shape), tolerance)
        self.check(x.clone(memory_format=tt.channels_last), tolerance)

    def unfused(self):
        return [node.operator for node in self.optimized.nodes if type(node) is not Fused and not node.blocks]


def sharing(tensors):
    return [(a is b, a.untyped_storage() is b.untyped_storage()) for a, b in combinations(tensors, 2)]


class Calls(tt.overrides.TorchFunctionMode):
    """The name of each call that gave an image, and whether that was channels-last."""

    _takes_fused_nodes = True

    def __enter__(self):
        self.seen = []
        super().__enter__()
        return self.seen

    def __torch_function__(self, func, types, args=(), kwargs=None):
        result = func(*args, **kwargs or {})
        if isinstance(result, tt.Tensor) and result.ndim == 4:
            self.seen.append((func.__name__, not result.is_contiguous()))
        return result


METHODS = {  # channels, the image's side, and the layer's kernel, stride, padding, dilation and groups
    "pointwise": (70, 21, 1), "deep": (1100, 3, 1), "narrow": (20, 9, 1), "winograd": (70, 9, 3, 1, 1),
    "patches": (48, 12, 3, 1, 2, 2), "same": (48, 7, 2, 1, "same"), "depthwise": (70, 19, 3, 1, 1, 1, 70),
    "small depthwise": (70, 5, 3, 1, 1, 1, 70), "grouped": (32, 8, 3, 1, 1, 1, 4), "one pixel": (64, 1, 1),
}


def residual_block(method, *activation, prepare=tt.freeze):
    (channels, side, *settings), net = METHODS[method], Network()
    x = net.conv(net.x, 3, channels, 1)
    y = net.call("add_", net.norm(net.conv(x, channels, channels, *settings), channels), x)
    y = net.call("avg_pool2d", net.call(activation[0], y, *activation[1:]), [1, 1])
    return net.finish(y, prepare=prepare), (2, 3, side, side)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("activation", ["relu", "silu"])
@pytest.mark.parametrize("prepare", [lambda net: net, tt.freeze, tt.quantize], ids=["plain", "frozen", "quantized"])
def test_each_method_takes_over_a_norm_a_residual_and_an_activation(method, activation, prepare):
    net, shape = residual_block(method, activation, prepare=prepare)
    net.check_both_formats(*shape, tolerance=2e-2 if prepare is tt.quantize else 1e-5)
    x = tt.randn(shape)
    with Calls() as seen:
        net.run(net.optimized, x)
    assert [name for name, _ in seen][:4] == ["clone", "convolution", "convolution", "avg_pool2d"]
    results = set()
    for count in 1, 3:
        with with_threads(count):
            results.add(raw_bytes(net.run(net.optimized, x)[1]))
    assert len(results) == 1


@pytest.mark.parametrize("activation", [*([name] for name in images.ACTIVATIONS), ["relu_"], ["hardtanh_", 0, 0.5],
                                        ["leaky_relu_", 0.2]], ids=str)
@pytest.mark.parametrize("method", ["pointwise", "winograd"])
def test_each_activation_keeps_what_is_not_finite(method, activation):
    net, shape = residual_block(method, *activation)
    assert net.unfused() == ["aten::avg_pool2d"]
    net.check(x := tt.randn(shape) * 8)
    x[0, 0, 1, 1] = tt.nan
    net.check(x)


@pytest.mark.parametrize("kernel", [1, 3])
@pytest.mark.parametrize("prepare", [lambda net: net, tt.freeze, tt.quantize], ids=["plain", "frozen", "quantized"])
@pytest.mark.parametrize("later", [None, "read", "returned", "viewed"])
def test_a_result_takes_the_place_of_a_residual_that_nothing_else_can_see(kernel, prepare, later):
    net = Network()
    x = net.conv(net.x, 32, 320, 1)
    others = [net.call("slice", x, 1, 0, 320)] if later == "viewed" else [x] if later else []
    y = net.call("relu", net.call("add", net.conv(net.conv(x, 320, 32, 1), 32, 320, kernel, 1, kernel // 2), x))
    y = net.call("mul", y, others.pop()) if later in ("read", "viewed") else y
    net.finish(net.call("avg_pool2d", y, [1, 1]), *others, prepare=prepare)
    assert any(node.args[-1] is True for node in net.optimized.nodes if type(node) is Fused) == (later is None)
    for side in 1, 24:
        net.check(image := tt.randn(1, 32, side, side), 4e-2 if prepare is tt.quantize else 1e-5)
        image[0, 0, -1, -1] = tt.nan
        net.check(image, 4e-2 if prepare is tt.quantize else 1e-5)


def test_statistics_are_read_in_each_run():
    net, shape = residual_block("pointwise", "relu")
    before, norm = net.run(net.optimized, x := tt.randn(shape))[1], net.layers[2]
    norm.running_var.numpy()[:] = 9
    norm.bias = nn.Parameter(tt.randn(140)[::2])
    net.check(x)
    assert not net.run(net.optimized, x)[1].allclose(before)


def test_a_norm_in_training_stays():
    net = Network()
    net.finish(net.call("relu", net.norm(net.conv(net.x, 3, 32, 3), 32, training=True)))
    net.check_both_formats(2, 3, 6, 6)
    assert "aten::batch_norm" in net.unfused()


def test_images_stay_channels_last_between_traced_convolutions():
    net = Network()
    x = net.call("relu_", net.norm(net.conv(net.x, 3, 32, 3, 1, 1, traced=True, bias=False), 32, affine=False))
    y = net.conv(net.call("max_pool2d", x, [2, 2]), 32, 32, 3, 1, 1, traced=True)
    y = net.call("cat", [x, net.call("upsample_nearest2d", y, None, [2.0, 2.0])], 1)
    net.finish(net.call("flatten", net.conv(y, 64, 32, 1, traced=True)))
    net.check_both_formats(1, 3, 8, 8)
    x = tt.randn(1, 3, 8, 8)
    with Calls() as seen:
        net.run(net.optimized, x)
    assert [name for name, is_channels_last in seen if is_channels_last] == [
        "convolution", "max_pool2d", "convolution", "interpolate", "cat", "convolution"]


@pytest.mark.parametrize("returned", [False, True])
def test_chunks_stay_channels_last_unless_one_leaves(returned):
    net, halves = Network(), [Value(), Value()]
    net.nodes.append(Node("aten::chunk", [whole := net.conv(net.x, 3, 64, 1), 2, 1], {}, halves))
    y = net.conv(net.call("cat", [*halves, net.conv(halves[1], 32, 32, 3, 1, 1)], 1), 96, 32, 1)
    net.finish(y, *([halves[1], whole] if returned else []))
    net.check_both_formats(2, 3, 6, 5)
    x = tt.randn(2, 3, 6, 5)
    with Calls() as seen:
        net.run(net.optimized, x)
    assert ("cat", not returned) in seen


def test_a_fractional_factor_picks_the_same_pixels():
    net = Network()
    net.finish(net.call("upsample_nearest2d", net.conv(net.x, 3, 32, 1), None, [2.02, 2.02]))
    net.check_both_formats(1, 3, 40, 40)


def test_strides_that_change_in_place_are_left_alone():
    net = Network()
    x = net.conv(net.x, 3, 32, 1)
    net.call("transpose_", net.x, 2, 3)
    net.finish(net.call("add", net.conv(net.x, 3, 32, 1), x))
    net.check_both_formats(1, 3, 4, 4)


def test_other_operands_take_the_plain_nodes():
    class Picture(tt.Tensor):
        pass

    net, shape = residual_block("winograd", "relu", prepare=lambda net: net)
    x = tt.randn(shape)
    for given in x[:0], x[0, :, :1].expand(1, -1, 9, -1), x.mT, x.as_subclass(Picture):
        net.check(given)
    with pytest.raises(RuntimeError, match=r"conv2d.*expected 3 channels"):
        net.run(net.optimized, x[:, :2])
    net.layers[2].weight = nn.Parameter(tt.ones(3))
    with pytest.raises(RuntimeError, match="batch_norm"):
        net.run(net.optimized, x)
    net.layers[2].weight = None
    net.layers[2].running_mean = net.layers[2].running_mean.as_subclass(Picture)
    net.check(x)
    net.double().check(x.double())


STEPS = [
    *[lambda net, a, b: net.conv(a, 32, 32, 1)] * 4, *[lambda net, a, b: net.conv(a, 32, 32, 3, 1, 1)] * 2,
    lambda net, a, b: net.conv(a, 32, 32, 3, 1, 1, 1, 32), *[lambda net, a, b: net.norm(a, 32)] * 2,
    *[lambda net, a, b, name=name: net.call(name, a) for name in ("relu", "relu_", "tanh_", "contiguous", "detach")],
    *[lambda net, a, b, name=name: net.call(name, a, b) for name in ("add", "add", "mul")],
    lambda net, a, b: net.call("add_", a, net.call("tanh", b)), lambda net, a, b: net.call("transpose", a, 2, 3),
    lambda net, a, b: net.call("mul", net.call("adaptive_avg_pool2d", a, [1, 1]), b),
    lambda net, a, b: net.call("add", net.conv(a, 32, 32, 1), net.call("mean", b, [2, 3], True)),
    lambda net, a, b: net.call("max_pool2d", a, [3, 3], [1, 1], [1, 1]),
    lambda net, a, b: net.conv(net.call("cat", [a, b], 1), 64, 32, 1),
    *[lambda net, a, b: net.call("slice", net.conv(a, 32, 64, 1), 1, 16, 48)] * 2,
    lambda net, a, b: net.call("slice", a, 3, 0, 9),
    lambda net, a, b: (net.call("zero_", net.call("select", a, 1, 3)), a)[1],
]


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("left_out", [None, images.keep_channels_last], ids=["all", "only fused"])
def test_random_networks_that_alias_and_write(seed, left_out, monkeypatch):
    monkeypatch.setattr(passes, "PASSES", [each for each in passes.PASSES if each is not left_out])
    choices, net = random.Random(seed), Network()
    values = [net.x]
    for _ in range(12):
        values.append(choices.choice(STEPS)(net, choices.choice(values[-2:] + values[-1:] * 3), choices.choice(values)))
    net.finish(values[-1], *choices.sample(values, seed % 3))
    for shape in (2, 32, 5, 5), (1, 32, 1, 1):
        net.check_both_formats(*shape, tolerance=1e-4)
