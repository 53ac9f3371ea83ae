"""Each layer beside its definition in NumPy, at sizes on both sides of the kernels' vectors, tiles and blocks."""
# ruff: noqa: B023  (each lambda is called within its round of the loop)

from itertools import product

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from support import raw_bytes, with_threads

import tinytensor as tt
import tinytensor.nn.functional as F

TOLERANCES = {tt.float16: 2e-3, tt.bfloat16: 2e-2, tt.float32: 1e-5, tt.float64: 1e-12}
every_float = pytest.mark.parametrize("dtype", TOLERANCES, ids=str)


def normal(dtype, *shape):
    return tt.from_numpy(np.random.default_rng(sum(shape)).standard_normal(shape)).to(dtype)


def exact(tensor):
    return tensor.double().numpy()


def check(call, expected):
    """The call must give the very same on one thread and on several."""
    with with_threads(1):
        found = call()
    with with_threads(3):
        assert raw_bytes(call()) == raw_bytes(found)
    tolerance, scale = TOLERANCES.get(found.dtype, 0), np.abs(expected[np.isfinite(expected)]).max(initial=0)
    assert found.shape == expected.shape
    np.testing.assert_allclose(exact(found), expected, tolerance, tolerance * scale)


def windows_of(images, kernel, stride, padding, dilation, fill=0):
    padded = np.pad(images, [(0, 0), (0, 0), *[(padding, padding)] * 2], constant_values=fill)
    reach = (kernel - 1) * dilation + 1
    return sliding_window_view(padded, (reach, reach), (2, 3))[:, :, ::stride, ::stride, ::dilation, ::dilation]


def softmax(scores, axis):
    with np.errstate(invalid="ignore"):
        exps = np.exp(scores - scores.max(axis, keepdims=True))
        return exps / exps.sum(axis, keepdims=True)


SLIDES = [  # height, width, kernel, stride, padding, dilation
    (7, 7, 3, 1, 1, 1), (30, 57, 3, 1, 1, 1), (23, 24, 5, 2, 2, 1), (3, 2200, 2, 1, 0, 1), (20, 19, 3, 1, 1, 9),
    (17, 33, 4, 4, 0, 1), (21, 22, 3, 2, 1, 2), (21, 21, 19, 3, 1, 1), (1, 1, 3, 1, 1, 1),
]


@pytest.mark.parametrize("dtype", [*TOLERANCES, tt.int32, tt.int64], ids=str)
@pytest.mark.parametrize(("groups", "inputs", "outputs"), [(1, 38, 11), (2, 2, 70), (5, 1, 1), (1, 3, 2)])
def test_convolution(dtype, groups, inputs, outputs):
    for height, width, kernel, *settings in SLIDES:
        x, weight = (
            normal(dtype, 2, groups * inputs, height, width),
            normal(dtype, groups * outputs, inputs, kernel, kernel),
        )
        bias, patches = normal(dtype, groups * outputs), windows_of(exact(x), kernel, *settings)
        parts = zip(np.split(patches, groups, 1), np.split(exact(weight), groups), strict=True)
        expected = np.concatenate([np.einsum("nchwij,ocij->nohw", *part, optimize=True) for part in parts], 1)
        check(lambda: F.conv2d(x, weight, bias, *settings, groups), expected + exact(bias)[:, None, None])


@pytest.mark.parametrize(("stride", "padding", "dilation"), [(1, 0, 1), (2, 1, 1), (4, 3, 2), (5, 0, 1), (3, 2, 2)])
def test_transposed_convolution_is_the_adjoint(stride, padding, dilation):
    x, weight = normal(tt.float64, 2, 6, 13, 14), normal(tt.float64, 6, 5, 3, 4)
    spread = F.conv_transpose2d(x, weight, None, stride, padding, 0, 2, dilation)
    probe = normal(tt.float64, *spread.shape)
    gathered = F.conv2d(probe, weight, None, stride, padding, dilation, 2)
    assert (spread * probe).sum().item() == pytest.approx((gathered * x).sum().item(), rel=1e-10)


@every_float
def test_pooling(dtype):
    for height, width, kernel, stride, padding, dilation in SLIDES:
        x = normal(dtype, 2, 3, height, width)
        check(lambda: F.avg_pool2d(x, kernel, stride, padding),
              windows_of(exact(x), kernel, stride, padding, 1).mean((4, 5)))
        x[1, 1, height // 2, width // 2] = tt.nan
        expected = windows_of(exact(x), kernel, stride, padding, dilation, -np.inf).max((4, 5))
        check(lambda: F.max_pool2d(x, kernel, stride, padding, dilation), expected)
        values, places = F.max_pool2d(x, kernel, stride, padding, dilation, return_indices=True)
        np.testing.assert_array_equal(exact(values), expected)
        np.testing.assert_array_equal(
            exact(x.flatten(2).gather(2, places.flatten(2))).reshape(expected.shape), expected
        )


def test_a_window_that_misses_the_input_gives_minus_infinity():
    values, _ = F.max_pool1d(tt.ones(1, 1), 2, 1, 1, 2, return_indices=True)
    assert values.tolist() == F.max_pool1d(tt.ones(1, 1), 2, 1, 1, 2).tolist() == [[-tt.inf]]


@every_float
@pytest.mark.parametrize("channels_last", [False, True])
def test_linear_interpolation(dtype, channels_last):
    for (height, width), size in product([(1, 1), (5, 70), (150, 37)], [(3, 2), (66, 131)]):
        x = (
            normal(dtype, 2, height, width, 3).permute(0, 3, 1, 2)
            if channels_last
            else normal(dtype, 2, 3, height, width)
        )
        down, across = (
            np.array([np.interp(np.linspace(0, old - 1, new), np.arange(old), row) for row in np.eye(old)])
            for old, new in zip((height, width), size, strict=True)
        )
        found = F.interpolate(x, size, mode="bilinear", align_corners=True)
        tolerance = 10 * TOLERANCES[dtype]
        np.testing.assert_allclose(exact(found), down.T @ exact(x) @ across, tolerance, tolerance)


@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic", "lanczos"])
def test_bytes_are_resized_as_floats_are_but_for_rounding(mode):
    image = (normal(tt.float32, 1, 3, 90, 130) * 15 + 128).to(tt.uint8)
    for size in (7, 11), (200, 170):
        bytes_, floats = (
            F.interpolate(each, size, mode=mode, antialias=mode != "nearest") for each in (image, image.float())
        )
        assert bytes_.dtype is tt.uint8 and (bytes_ - floats).abs().max() < 1.3


@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic"])
@pytest.mark.parametrize("outside", ["zeros", "border", "reflection"])
def test_grid_sample_reads_the_pixels_and_survives_any_place(mode, outside):
    x = normal(tt.float32, 2, 3, 9, 17)
    grid = tt.stack(tt.meshgrid(tt.linspace(-1, 1, 17), tt.linspace(-1, 1, 9), indexing="xy"), -1).expand(2, -1, -1, -1)
    check(lambda: F.grid_sample(x, grid, mode, outside, True), exact(x))
    wild = tt.tensor([tt.nan, tt.inf, -tt.inf, 3e38, -3e38, 1e19, 1.0001, -7]).repeat(2, 1, 5, 1).view(2, 1, -1, 2)
    assert not (F.grid_sample(x, wild, mode, outside, False).abs() > 10).any()


@every_float
@pytest.mark.parametrize("masking", ["none", "causal", "bool", "added"])
def test_attention(dtype, masking):
    for queries, keys, depth in (1, 900, 64), (3, 5, 7), (140, 410, 20):
        query, key, value = (
            normal(dtype, 2, 4, queries, depth),
            normal(dtype, 2, 2, keys, depth),
            normal(dtype, 2, 2, keys, 9),
        )
        noise = normal(dtype, 4, queries, keys)
        mask = {"bool": noise > 1.5, "added": noise}.get(masking)
        scores = exact(query) @ exact(key).repeat(2, 1).mT / depth**0.5
        if masking == "added":
            scores += exact(mask)
        elif masking != "none":
            scores = np.where(np.tri(queries, keys) if mask is None else mask.numpy(), scores, -np.inf)
        check(lambda: F.scaled_dot_product_attention(query, key, value, mask, 0, masking == "causal", enable_gqa=True),
              np.nan_to_num(softmax(scores, -1)) @ exact(value).repeat(2, 1))


def attention(query, key, value, visible=True):
    scores = np.where(visible, exact(query) @ exact(key).mT / query.shape[-1] ** 0.5, -np.inf)
    return softmax(scores, -1) @ exact(value)


@pytest.mark.parametrize("dtype", [tt.float32, tt.float64], ids=str)
@pytest.mark.parametrize("causal", [False, True])
def test_attention_at_every_edge_of_a_panel(dtype, causal):
    for queries, keys in product([2, 5, 9, 16, 17, 33, 49, 64, 97, 390], [1, 6, 131]):
        query, key, value = normal(dtype, queries, 5), normal(dtype, keys, 5) * 9, normal(dtype, keys, 19)
        check(lambda: F.scaled_dot_product_attention(query, key, value, is_causal=causal),
              attention(query, key, value, np.tri(queries, keys) if causal else True))


@every_float
@pytest.mark.parametrize("queries", [2, 150])
def test_attention_on_views(dtype, queries):
    """Heads that are interleaved, with rows far enough apart to be copied, and masks that are broadcast either way."""
    query, key, value = normal(dtype, 2, 150, 3, 2, 300)[..., :16].permute(2, 0, 3, 1, 4)
    query, shown = query[:, :, :queries], normal(dtype, 2, 1, 150, 150) > -1
    for mask in shown[:, :, :1], shown.mT[:, :, :queries], shown.new_ones(queries, 1):
        for k, v in (key, value), (key.mT.contiguous().mT, value[..., ::2]):
            check(lambda: F.scaled_dot_product_attention(query, k, v, mask), attention(query, k, v, mask.numpy()))


@pytest.mark.parametrize("queries", [2, 40])
def test_attention_with_extreme_scores(queries):
    query, key, value = tt.ones(queries, 1), tt.zeros(600, 1), tt.arange(600.0)[:, None]

    def attend(fill, **entries):
        mask = tt.full((600,), fill)
        mask[[0, 599]] = tt.tensor([entries.get("first", fill), entries.get("last", fill)])
        return F.scaled_dot_product_attention(query, key, value, mask.expand(queries, -1)).flatten().tolist()

    assert attend(tt.finfo(tt.float32).min) == pytest.approx([299.5] * queries)
    assert attend(-tt.inf) == [0] * queries
    assert attend(-tt.inf, last=-1e30) == attend(0.0, last=1e30) == attend(-1e38, last=3e38) == [599] * queries
    for spoiled in tt.nan, tt.inf:
        assert np.isnan(attend(0.0, first=spoiled) + attend(-tt.inf, first=spoiled) + attend(0.0, last=spoiled)).all()


def test_attention_refuses_a_depth_that_it_has_no_room_for():
    deep = tt.ones(1).expand(20, 2**55)
    with pytest.raises(MemoryError):
        F.scaled_dot_product_attention(deep, deep, tt.ones(20, 1))


def test_attention_drops_weights_and_scales_up_the_rest():
    keys = tt.zeros(1000, 1)
    weights = F.scaled_dot_product_attention(keys[:4], keys, tt.eye(1000), dropout_p=0.75)
    assert (weights.unique() * 1000).round().tolist() == [0, 4] and 800 < weights.count_nonzero() < 1200


@pytest.mark.parametrize("call", [
    "F.scaled_dot_product_attention(x, x, x)", "F.conv2d(x.view(1, 1, 128, -1), tt.ones(3, 1, 15, 15))",
])
def test_scratch_memory_does_not_grow_with_the_input(call):
    scope = {"F": F, "tt": tt, "x": tt.ones(4096, 8)}
    tt.empty_cache()
    with with_threads(1):
        _result = eval(call, scope)
    assert tt.memory_stats()["cached_bytes"] < 4 << 20


@every_float
def test_norms(dtype):
    for channels, length in (2, 1), (6, 5), (4, 16), (2, 45), (2, 1100):
        x, weight, bias = normal(dtype, 40, channels, length) + 3, normal(dtype, length), normal(dtype, channels)
        a, rows, groups = exact(x), exact(x).reshape(40, -1), exact(x).reshape(40, 2, -1)
        standard, grouped = ((each - each.mean(-1, keepdims=True)) / np.sqrt(each.var(-1, keepdims=True) + 0.5)
                             for each in (rows, groups))
        for call, expected in [
            (
                "F.layer_norm(x, x.shape[1:], weight.expand(x.shape[1:]), eps=0.5)",
                standard.reshape(a.shape) * exact(weight),
            ),
            (
                "F.layer_norm(x, [length], weight, weight.flip(0), 0.5)",
                (a - a.mean(2, keepdims=True)) / np.sqrt(a.var(2, keepdims=True) + 0.5) * exact(weight)
                + exact(weight)[::-1],
            ),
            ("F.rms_norm(x, [length], weight, 0.5)", a / np.sqrt((a * a).mean(2, keepdims=True) + 0.5) * exact(weight)),
            ("F.group_norm(x, 2, None, bias, 0.5)", grouped.reshape(a.shape) + exact(bias)[:, None]),
            (
                "F.batch_norm(x, bias, bias.abs(), eps=0.5)",
                (a - exact(bias)[:, None]) / np.sqrt(abs(exact(bias))[:, None] + 0.5),
            ),
        ]:
            scope = globals() | locals()
            check(lambda: eval(call, scope), expected)


@every_float
@pytest.mark.parametrize("channels", [6, 18, 150])
def test_channels_last_norms_and_pooling(dtype, channels):
    x, weight = (normal(dtype, 2, 13, 11, channels) + 3).permute(0, 3, 1, 2), normal(dtype, channels)
    groups, factors = exact(x).reshape(2, 3, -1), exact(weight)[:, None, None]
    standard = (groups - groups.mean(-1, keepdims=True)) / np.sqrt(groups.var(-1, keepdims=True) + 0.5)
    check(lambda: F.group_norm(x, 3, weight, weight, 0.5), standard.reshape(x.shape) * factors + factors)
    check(lambda: F.batch_norm(x, weight, weight.abs(), eps=0.5), (exact(x) - factors) / np.sqrt(abs(factors) + 0.5))
    check(lambda: F.avg_pool2d(x, 3, 2, 1), windows_of(exact(x), 3, 2, 1, 1).mean((4, 5)))
    check(lambda: F.avg_pool2d(x, 3, 1, 1, False, False), np.nanmean(windows_of(exact(x), 3, 1, 1, 1, np.nan), (4, 5)))
    x[1, -1, 5, 5] = tt.nan
    check(lambda: F.max_pool2d(x, 3, 2, 1, 2), windows_of(exact(x), 3, 2, 1, 2, -np.inf).max((4, 5)))


@pytest.mark.parametrize("scale", [1e-25, 1e25])
def test_a_channels_last_group_norm_takes_values_of_any_size(scale):
    x = normal(tt.float32, 1, 9, 9, 32).permute(0, 3, 1, 2)
    check(lambda: F.group_norm(x * scale, 4, eps=0), exact(F.group_norm(x.double(), 4, eps=0)))


@every_float
def test_softmax_along_every_dim(dtype):
    for shape, dim in product([(40, 3, 17), (5, 130, 2), (2, 24, 1100), (700, 1, 1)], range(3)):
        x = (normal(dtype, *shape) * 4).masked_fill(normal(dtype, *shape) > 1, -tt.inf)
        check(lambda: x.softmax(dim), softmax(exact(x), dim))
        with np.errstate(divide="ignore"):
            check(lambda: x.log_softmax(dim), np.log(softmax(exact(x), dim)))


@pytest.mark.parametrize("dim", [0, 1])
def test_softmax_keeps_subnormal_results(dim):
    x = tt.tensor([0.0, -100.0]).repeat(20, 1).movedim(1, dim).contiguous()
    assert x.softmax(dim).min().item() == pytest.approx(np.exp(-100.0), rel=0.04)


@pytest.mark.parametrize("mode", ["sum", "mean", "max"])
@pytest.mark.parametrize("width", [1, 19, 200])
def test_embedding_bag(mode, width, threads):
    rng = np.random.default_rng(0)
    table, indices = rng.standard_normal((50, width + 3), np.float32)[::-1, 1:-2], rng.integers(0, 50, 3000)
    offsets = np.r_[0, np.sort(rng.integers(0, 3000, 400))]
    bags = np.split(table[indices], offsets[1:])
    expected = [getattr(rows, mode)(0) if len(rows) else np.zeros(width) for rows in bags]
    np.testing.assert_allclose(F.embedding_bag(indices, table, offsets, mode=mode).numpy(), expected, atol=1e-5)


@pytest.mark.parametrize("mode", ["sum", "mean", "max"])
@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16, tt.float32, tt.float64])
def test_embedding_bag_reads_any_table_in_place(mode, dtype, threads):
    indices = tt.arange(4000).view(4, -1) % 7
    for table in (normal(dtype, 7, 300), normal(dtype, 300, 7).t()):
        dense = table.to(tt.promote_types(dtype, tt.float32)).contiguous()
        tt.empty_cache()
        found = F.embedding_bag(indices, table, mode=mode)
        assert tt.memory_stats()["cached_bytes"] < indices.numel() * 300  # what it freed is in the cache
        assert found.equal(F.embedding_bag(indices, dense, mode=mode).to(dtype))
