"""Each method of convolution beside the plain sum, in both formats, with plain, frozen and quantized filters."""
# ruff: noqa: B023  (each lambda is called within its round of the loop)

from itertools import product

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from support import raw_bytes, with_threads

import tinytensor as tt
from tinytensor import nn
from tinytensor._engine.filters import PackedFilters

TOLERANCES = {tt.float16: 2e-3, tt.bfloat16: 2e-2, tt.float32: 3e-6, tt.float64: 1e-12}
CASES = {  # the input's shape, and the layer's outputs, kernel, stride, padding, dilation and groups
    "winograd": ((2, 70, 9, 12), 50, 3, 1, 1),
    "winograd, several blocks": ((1, 130, 17, 19), 113, 3, 1, (0, 2)),
    "winograd, one row": ((1, 16, 1, 130), 64, 3, 1, 1),
    "winograd, tiny images": ((7, 33, 2, 1), 128, 3, 1, 1),
    "strided": ((2, 36, 23, 24), 100, 3, 2, 1),
    "deep": ((1, 470, 6, 5), 512, 3, 2, 1),
    "dilated": ((1, 34, 15, 16), 64, (2, 3), 1, 5, 4),
    "pointwise": ((2, 68, 23, 21), 130, 1),
    "pointwise, large": ((2, 40, 23, 25), 80, 1),
    "sixteen outputs": ((1, 20, 13, 14), 16, 3, 1, 1),
    "pointwise, odd": ((3, 33, 1, 1), 47, 1),
    "pointwise, strided": ((1, 64, 9, 10), 64, 1, (2, 3)),
    "pointwise, padded": ((1, 64, 4, 5), 64, 1, 2, (1, 0)),
    "patches": ((2, 3, 35, 32), 96, 16, 16),
    "large": ((1, 32, 50, 48), 48, 2, 1, 1),
    "signal": ((2, 40, 300), 64, 5, 2, 2),
    "short signal": ((3, 40, 6), 50, 3, 2, 1),
    "short signal, with a rest": ((1, 2, 700), 34, 256, 128),
    "volume": ((2, 32, 4, 6, 7), 64, (2, 3, 3), (1, 1, 2), 1),
    "flat volume": ((1, 32, 1, 6, 7), 64, (1, 3, 3), 1, (0, 1, 1)),
    "grouped": ((1, 64, 8, 9), 128, 3, 1, 1, 1, 2),
    "depthwise, small": ((3, 70, 7, 6), 70, 7, 1, 3, 1, 70),
    "depthwise, large": ((2, 100, 19, 33), 100, 3, (1, 2), 2, 2, 100),
    "depthwise, dense": ((1, 83, 18, 21), 83, 5, 1, 2, 1, 83),
    "depthwise volume": ((2, 9, 3, 4, 1), 9, 3, 1, 1, 1, 9),
}
each_case = pytest.mark.parametrize("case", CASES)


def normal(*shape):
    return tt.from_numpy(np.random.default_rng(sum(shape)).standard_normal(shape, np.float32))


def in_both_formats(batch):
    return batch, batch.movedim(1, -1).contiguous().movedim(-1, 1)


def make(case, dtype=tt.float32):
    shape, *settings = CASES[case]
    tt.manual_seed(0)
    return normal(*shape).to(dtype), getattr(nn, f"Conv{len(shape) - 2}d")(shape[1], *settings).to(dtype)


def plain_sum(x, layer):
    weight, rank = layer.weight.double().numpy(), x.ndim - 2
    padded = np.pad(x.double().numpy(), [(0, 0), (0, 0), *zip(layer.padding, layer.padding, strict=True)])
    reach = [(taps - 1) * step + 1 for taps, step in zip(layer.kernel_size, layer.dilation, strict=True)]
    windows = sliding_window_view(padded, reach, range(2, x.ndim))
    windows = windows[:, :, *(slice(None, None, step) for step in layer.stride + layer.dilation)]
    with np.errstate(invalid="ignore"):
        sums = [np.tensordot(part, filters, ([1, *range(-rank, 0)], range(1, rank + 2))) for part, filters
                in zip(np.split(windows, layer.groups, 1), np.split(weight, layer.groups), strict=True)]
    return np.moveaxis(np.concatenate(sums, -1) + layer.bias.double().numpy(), -1, 1)


def check(layer, x, expected, tolerance):
    with with_threads(1):
        found = layer(x)
    with with_threads(3):
        assert raw_bytes(layer(x)) == raw_bytes(found)
    scale = np.abs(expected[np.isfinite(expected)]).max()
    np.testing.assert_allclose(found.double().numpy(), expected, 0, tolerance * scale)
    return found


@each_case
@pytest.mark.parametrize("dtype", [tt.float32, tt.bfloat16, tt.float64], ids=str)
def test_plain_and_frozen_filters_give_the_plain_sum(case, dtype):
    for formats in product((0, 1), repeat=2):
        x, layer = make(case, dtype)
        x, weight = in_both_formats(x)[formats[0]], in_both_formats(layer.weight.clone())[formats[1]]
        layer.weight.data, expected = weight.clone(), plain_sum(x, layer)
        plain = check(layer, x, expected, TOLERANCES[dtype])
        assert check(tt.freeze(layer), x, expected, TOLERANCES[dtype]).stride() == plain.stride()
        assert layer.weight.equal(weight) and layer.weight.stride() == weight.stride()


@each_case
@pytest.mark.parametrize("dtype", [tt.float32, tt.float16], ids=str)
def test_quantized_filters_round_only_the_input(case, dtype):
    x, layer = make(case, dtype)
    tt.quantize(layer)
    assert (tt.weight_format(layer.weight) == "int8") == (layer.groups == 1 and layer.in_channels >= 32)
    whole = x.mul(40).round().clamp(-100, 153)  # 253 steps, so these are their own codes
    whole[:, 0], whole[:, -1] = -100, 153
    for given, tolerance in (x, 2e-2), (x.relu(), 1e-2), (-x.abs() - 1, 2e-2), (whole, 2 * TOLERANCES[dtype]):
        for each in in_both_formats(given):
            check(layer, each, plain_sum(each, layer), tolerance)
    assert layer(x * 0).movedim(1, -1).eq(layer.bias).all()


def test_the_filters_in_front_of_a_larger_model_stay_exact():
    model = tt.quantize(nn.Sequential(nn.Conv1d(32, 32, 3), nn.Linear(256, 256)))
    assert [tt.weight_format(layer.weight) for layer in model] == ["float32", "int8"]


def test_an_image_is_quantized_without_regard_to_the_others():
    x, layer = make("strided")
    x[1] *= 1000
    assert tt.quantize(layer)(x)[:1].equal(layer(x[:1]))


@pytest.mark.parametrize("case", ["winograd", "strided", "pointwise"])
@pytest.mark.parametrize("prepare", [lambda layer: layer, tt.freeze, tt.quantize], ids=["plain", "frozen", "quantized"])
@pytest.mark.parametrize("value", [np.nan, -np.nan, np.inf, -np.inf, 3e38])
def test_an_extreme_value_reaches_its_own_windows_and_no_others(case, prepare, value):
    x, layer = make(case)
    x[1, 5, 4, 4] = value
    expected, found = plain_sum(x, prepare(layer)), layer(x)
    reached = ~(np.abs(expected) < 1e20).all(1, keepdims=True)
    assert 0 < reached.sum() <= 9
    np.testing.assert_allclose(np.where(reached, 0, found.numpy()), np.where(reached, 0, expected), 0, 1e-5)
    np.testing.assert_allclose(found.numpy(), expected, 0, 1e32)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_quantized_filters_take_inputs_of_any_scale(scale):
    x, layer = make("strided")
    layer.bias.zero_()
    check(tt.quantize(layer), x * scale, plain_sum(x * scale, layer), 2e-2)


def test_winograd_is_as_accurate_as_the_plain_sum():
    x, weight = normal(1, 256, 12, 12).relu(), normal(64, 256, 3, 3)
    exact = tt.conv2d(x.double(), weight.double())
    by_planes = tt.cat([tt.conv2d(x, some) for some in weight.split(8)], 1)
    assert (tt.conv2d(x, weight) - exact).std() < 1.5 * (by_planes - exact).std()


@pytest.mark.parametrize("format", [None, "int8"])
@pytest.mark.parametrize("dtype", [tt.float32, tt.bfloat16], ids=str)
def test_packed_filters_come_back_from_their_portable_form(format, dtype):
    weight = normal(20, 7, 2, 3).to(dtype)
    filters = PackedFilters(weight, format)
    copy = PackedFilters.from_portable(filters.portable(), filters.format, filters.shape, dtype)
    assert copy.unpack().equal(filters.unpack()) and (copy.format, copy.nbytes) == (filters.format, filters.nbytes)
    assert (filters.unpack() - weight).abs().max() <= (0.03 if format else 0)
    if format:  # stored files rely on this order
        codes, scales = filters.portable().values()
        assert (codes * scales[:, None]).to(dtype).view(20, 2, 3, 7).permute(0, 3, 1, 2).equal(filters.unpack())


@pytest.mark.parametrize("call", [
    "PackedFilters(w[0, 0])", "PackedFilters(w[:0])", "PackedFilters(w, 'int4')", "PackedFilters(w, 'float16')",
    "PackedFilters(w / 0, 'int8')", "PackedFilters.from_portable(PackedFilters(w).portable(), 'float32', (4, 3, 5))",
    "PackedFilters.from_portable(PackedFilters(w).portable(), 'float32', (4, -3, -2, 2))",
])
def test_bad_filters_are_refused(call):
    with pytest.raises(ValueError, match="filters|format|weight|values"):
        eval(call, {"PackedFilters": PackedFilters, "w": normal(4, 3, 2, 2)})
