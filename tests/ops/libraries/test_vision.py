"""torchvision's operators, against plain loops. `tests/published/compiled.py` compares them with the real ones."""

import itertools
import math
from types import SimpleNamespace

import numpy as np
import pytest
from support import with_threads

import tinytensor as tt
from tinytensor._ops.aten import LIBRARIES, operation_for

ops = SimpleNamespace(**LIBRARIES["torchvision"])
RANDOM = np.random.default_rng(0)
EXTREMES = [math.nan, math.inf, -math.inf, 3e38, -3e38, 2.0**31, -(2.0**63), 1e9, 0, 3]


def normal(*sizes):
    return tt.tensor(RANDOM.normal(size=sizes))


def boxes(count, spread=4):
    corners = normal(count, 2) * spread + 3
    return tt.cat([corners, corners + normal(count, 2).abs() * 5], 1)


def rois(count):
    return tt.cat([tt.arange(count)[:, None] % 2, boxes(count)], 1)


def assert_close(got, expected):
    np.testing.assert_allclose(got.numpy(), expected, 1e-9, 1e-9)


@pytest.mark.parametrize("threshold", [0, 0.25, 0.5, 1])
def test_nms(threshold):
    given, scores, kept = boxes(150, 9).round().tolist(), normal(150).round(), []

    def overlap(a, b):
        shared = math.prod(max(0, min(a[i + 2], b[i + 2]) - max(a[i], b[i])) for i in (0, 1))
        return shared and shared / (sum((each[2] - each[0]) * (each[3] - each[1]) for each in (a, b)) - shared)

    for i in sorted(range(150), key=lambda i: -scores[i].item()):
        if all(overlap(given[i], given[j]) <= threshold for j in kept):
            kept.append(i)
    for dtype in tt.float16, tt.float32, tt.float64:
        assert ops.nms(tt.tensor(given, dtype=dtype), scores.to(dtype), threshold).tolist() == kept


def test_a_box_with_nan_suppresses_none_and_is_kept():
    given = tt.tensor([[0, 0, math.nan, 2], [0, 0, 2, 2], [math.nan, 0, 2, 2], [0, 0, 2, 2]])
    assert ops.nms(given, -tt.arange(4.0), 0.5).tolist() == [0, 1, 2]


def sampled(image, y, x):
    """Each channel, with zeros outside."""
    rows, columns = (np.maximum(0, 1 - abs(np.arange(image.shape[dim]) - at)) for dim, at in ((1, y), (2, x)))
    return rows @ image @ columns


def aligned_bins(image, box, bins, ratio, aligned):
    places = []
    for low, high, count, size in zip(box[1::-1], box[:1:-1], bins, image.shape[1:], strict=True):
        length = (high - low if aligned else max(high - low, 1)) / count
        samples = ratio if ratio > 0 else math.ceil(length)
        at = low - aligned / 2 + (np.arange(count * samples).reshape(count, -1) + 0.5) * length / samples
        places.append(np.where((at < -1) | (at > size), -9, at.clip(0, size - 1)))
    return [[np.mean([sampled(image, y, x) for y in ys for x in xs], 0) for xs in places[1]] for ys in places[0]]


def whole_bins(image, box, bins, inclusive):
    """The slices of each."""
    spans = []
    for low, high, count, size in zip(box[1::-1], box[:1:-1], bins, image.shape[1:], strict=True):
        length = max(round(high) - round(low) + inclusive, 1) / count
        ends = [(math.floor(i * length), math.ceil((i + 1) * length)) for i in range(count)]
        spans.append([slice(*np.clip(np.add(pair, round(low)), 0, size - 1 + inclusive)) for pair in ends])
    return itertools.product(*map(enumerate, spans))


@pytest.mark.parametrize("channels", [6, 42])
@pytest.mark.parametrize("ratio", [-1, 1, 3])
@pytest.mark.parametrize("aligned", [False, True])
def test_roi_align(channels, ratio, aligned):
    images, given = normal(2, channels, 7, 9), rois(12)
    bins = [aligned_bins(images[int(i)].numpy(), np.multiply(box, 0.75), (2, 3), ratio, aligned)
            for i, *box in given.tolist()]
    expected = np.moveaxis(bins, 3, 1)
    assert_close(ops.roi_align(images, given, 0.75, 2, 3, ratio, aligned), expected)
    assert_close(ops.roi_align(images.mT.contiguous().mT, given[:1], 0.75, 2, 3, ratio, aligned), expected[:1])
    if aligned:
        values, sources = ops.ps_roi_align(images, given, 0.75, 2, 3, ratio)
        assert_close(values, np.einsum("kcijij->kcij", expected.reshape(12, -1, 2, 3, 2, 3)))
        assert sources.dtype == tt.int32 and sources.flatten(1).tolist() == [list(range(channels))] * 12


@pytest.mark.parametrize("channels", [6, 42])
def test_roi_pool(channels):
    images, given = normal(2, channels, 7, 9), rois(20)
    (peaks, places), (means, _) = (pool(images, given, 1.0, 2, 3) for pool in (ops.roi_pool, ops.ps_roi_pool))
    for k, (index, *box) in enumerate(given.tolist()):
        image = images[int(index)].numpy()
        for (i, rows), (j, columns) in whole_bins(image, box, (2, 3), True):
            part, at = image[:, rows, columns], places[k, :, i, j].numpy()
            assert_close(peaks[k, :, i, j], part.max((1, 2)) if part.size else 0)
            assert_close(peaks[k, :, i, j], np.where(at < 0, 0, image.reshape(channels, -1)[range(channels), at]))
        for (i, rows), (j, columns) in whole_bins(image, box, (2, 3), False):
            part = image[3 * i + j::6, rows, columns]
            assert_close(means[k, :, i, j], part.mean((1, 2)) if part.size else 0)


POOLS = {
    "roi_align": lambda *args: ops.roi_align(*args, 1.0, 2, 2, -1, False),
    "aligned": lambda *args: ops.roi_align(*args, 1.0, 2, 2, 3, True),
    "ps_roi_align": lambda *args: ops.ps_roi_align(*args, 1.0, 2, 2, 0)[0],
    "roi_pool": lambda *args: ops.roi_pool(*args, 1.0, 2, 2)[0],
    "ps_roi_pool": lambda *args: ops.ps_roi_pool(*args, 1.0, 2, 2)[0],
}


@pytest.mark.parametrize("dtype", [tt.float32, tt.float64, tt.bfloat16])
@pytest.mark.parametrize("name", POOLS)
def test_no_box_reads_outside_its_image(name, dtype):
    given = tt.tensor([(0, *box) for box in itertools.product(EXTREMES, repeat=4)], dtype=dtype)
    for size in 0, 1, 5:
        around = tt.full((3, 4, size + 4, size + 4), 1e30, dtype=tt.promote_types(dtype, tt.float32))
        image = around[1:2, :, 2:-2, 2:-2].fill_(1).to(dtype)
        assert not (POOLS[name](image, given).abs() > 1.01).any()


def test_a_huge_box_is_sampled_where_it_meets_the_image():
    image, box = tt.ones(1, 1, 4, 4, dtype=tt.float64), tt.tensor([[0, -1e9, 0, 1e9, 4]], dtype=tt.float64)
    assert ops.roi_align(image, box, 1.0, 1, 1, 0, False).item() == pytest.approx(5 / 2e9, abs=0)


@pytest.mark.parametrize("index", [-1, 2, math.nan, 1e30])
@pytest.mark.parametrize("name", POOLS)
def test_a_box_must_name_an_image(name, index):
    with pytest.raises(RuntimeError, match="one of the 2 images"):
        POOLS[name](tt.ones(2, 4, 3, 3), tt.tensor([[0, 0, 0, 1, 1], [index, 0, 0, 1, 1.0]]))


@pytest.mark.parametrize(("groups", "offset_groups", "use_mask"), [(1, 1, False), (2, 3, True), (3, 2, True)])
def test_deform_conv2d(groups, offset_groups, use_mask):
    images, weight, bias = normal(2, 6, 5, 4), normal(6, 6 // groups, 3, 2), normal(6)
    offset, mask = normal(2, offset_groups, 3, 2, 2, 3, 6) * 2, normal(2, offset_groups, 3, 2, 3, 6)
    expected = np.zeros((2, 6, 3, 6)) + bias.numpy()[:, None, None]
    for n, group, i, j, row, column in np.ndindex(*mask.shape):
        down, right = offset[n, group, i, j, :, row, column].tolist()
        seen = sampled(images[n].numpy(), 2 * row - 1 + i + down, column - 2 + 2 * j + right)
        seen *= np.arange(6) * offset_groups // 6 == group
        seen *= mask[n, group, i, j, row, column].item() if use_mask else 1
        filters = weight[..., i, j].view(groups, 6 // groups, -1).numpy()
        expected[n, :, row, column] += (filters @ seen.reshape(groups, -1, 1)).flatten()
    assert_close(ops.deform_conv2d(images, weight, offset.flatten(1, 4), mask.flatten(1, 3), bias, 2, 1, 1, 2, 1, 2,
                                   groups, offset_groups, use_mask), expected)


def convolved(images, weight, offset):
    return ops.deform_conv2d(images, weight, offset, offset, weight.new_zeros(len(weight)), *[1] * 8, False)


def test_without_offsets_it_is_a_convolution_also_in_several_blocks():
    images, weight = normal(1, 40, 60, 60), normal(2, 40, 3, 3)
    assert_close(convolved(images, weight, images.new_zeros(1, 18, 60, 60)), tt.conv2d(images, weight, padding=1))


@pytest.mark.parametrize("shift", EXTREMES[:-2])
def test_a_tap_that_is_far_away_reads_nothing(shift):
    result = convolved(tt.ones(1, 1, 2, 2), tt.ones(1, 1, 3, 3), tt.full((1, 18, 2, 2), shift))
    assert (result.isnan() if math.isnan(shift) else result == 0).all()


def test_rotated_overlaps():
    square, octagon = [0, 0, 2, 2, 0], 8 * (math.sqrt(2) - 1)
    others = [square, [0, 0, 2, 2, 90], [0, 0, 2, 2, 45], [1, 0, 2, 2, 180], [2, 0, 2, 2, 0], [0, 0, 1, 1, 33], [0] * 5]
    got = ops.box_iou_rotated(tt.tensor([square]).float(), tt.tensor(others).float())
    assert got[0].tolist() == pytest.approx([1, 1, octagon / (8 - octagon), 1 / 3, 0, 1 / 4, 0], abs=1e-6)
    up_right = tt.tensor([[0, 0, 10, 1, 45.0]])  # the angle is counterclockwise, and y points down
    got = ops.box_iou_rotated(up_right, tt.tensor([[2, -2, 0.5, 0.5, 0], [2, 2, 0.5, 0.5, 0]]))
    assert got[0].tolist() == pytest.approx([0.025, 0])


def test_rotated_overlaps_are_symmetric_beside_any_other_boxes():
    given = tt.cat([normal(30, 5).abs() * tt.tensor([1, 1, 2, 2, 99]), tt.tensor(RANDOM.choice(EXTREMES, (200, 5)))])
    got = ops.box_iou_rotated(given, given)[:30, :30]
    assert tt.allclose(got, got.T, atol=1e-6) and got.diag().tolist() == pytest.approx([1] * 30)


def test_results_do_not_depend_on_the_threads():
    images, given, offset, weight = (each.float() for each in (
        normal(2, 40, 30, 30), rois(300), normal(2, 18, 30, 30), normal(8, 40, 3, 3)))
    results = []
    for count in 1, 3:
        with with_threads(count):
            results.append([*(pool(images, given) for pool in POOLS.values()), convolved(images, weight, offset)])
    assert all(map(tt.equal, *results))


def test_a_graph_finds_them_but_cannot_reach_a_file():
    assert operation_for("torchvision::nms") == operation_for("torch.ops.torchvision.nms.default") == (ops.nms, {})
    assert operation_for("image::read_file") is operation_for("image::write_file") is None
