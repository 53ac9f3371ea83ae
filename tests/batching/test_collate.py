import dataclasses
import re
import sys
from collections import namedtuple

import numpy as np
import pytest
from support import NUMPY_HAS_FULL_DLPACK, THREADED_BYTES, allocations, assert_same, misaligned, noise

import tinytensor as tt

Step = namedtuple("Step", "state done")


@dataclasses.dataclass(frozen=True, slots=True)
class Box:
    corners: object
    name: str


class Producer:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


def sample(i):
    image = noise((2, 3), "uint8", i)
    return {"obs": {"image": image}, "step": Step([i, i / 2], i == 1), "box": Box(noise(4), f"#{i}")}


def samples(count, first=0):
    return [sample(i) for i in range(first, first + count)]


def plain(value):
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, Box):
        return Box(plain(value.corners), plain(value.name))
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    return value.tolist() if hasattr(value, "tolist") else value


def test_structure_and_dtypes():
    given = samples(3)
    before = allocations()
    batch = tt.collate(given)
    assert allocations() - before == 5
    assert_same(batch["obs"]["image"], np.stack([each["obs"]["image"] for each in given]))
    assert_same(batch["step"].state[0], np.array([0, 1, 2]))
    assert_same(batch["step"].state[1], np.array([0, 0.5, 1]))
    assert_same(batch["step"].done, np.array([False, True, False]))
    assert (batch["box"].corners.shape, batch["box"].name) == ((3, 4), ["#0", "#1", "#2"])
    assert plain(given) == plain(samples(3))


@pytest.mark.parametrize("count", [6, THREADED_BYTES])
def test_every_kind_of_array_may_follow_any_other(count, threads):
    row = noise(count)
    kinds = [
        row, tt.tensor(row), Producer(row), row.astype(">f4"), misaligned(row), row[::-1].copy()[::-1],
        row.astype("int8"), np.ma.array(row),
    ]
    for first in kinds:
        column = [each for other in kinds for each in (first, first, other)]
        assert_same(tt.collate(column), np.stack([row] * len(column)))


def test_keys_in_any_order_and_number():
    wide = {f"key {i}": i for i in range(100)}
    assert plain(tt.collate([wide, dict(reversed(wide.items()))])) == {key: [i, i] for key, i in wide.items()}
    holed = {"gone": 0, "a": 3, "b": 4}
    del holed["gone"]
    assert plain(tt.collate(iter([{"a": 1, "b": 2}, holed, {"b": 6, "a": 5}]))) == {"a": [1, 3, 5], "b": [2, 4, 6]}


def test_only_default_collate_ignores_extra_keys():
    given = [{"a": 1}, {"a": 2, "b": 3}]
    assert plain(tt.utils.data.default_collate(given)) == {"a": [1, 2]}
    with pytest.raises(KeyError, match="sample 1.*b.*sample 0 lacks it"):
        tt.collate(given)


FAULTS = [
    ({"obs": {"image": noise((2, 4), "uint8")}}, RuntimeError, '["obs"]["image"]: got shape (2, 4) where sample 0'),
    ({"obs": {"image": noise(6, "uint8")}}, RuntimeError, '["obs"]["image"]: got shape (6,)'),
    ({"obs": {"image": np.full((2, 3), "a")}}, TypeError, '["obs"]["image"]: cannot convert'),
    ({"obs": {"image": None}}, TypeError, '["obs"]["image"]: got NoneType'),
    ({"obs": {"picture": 1}}, KeyError, '["obs"]["image"]: missing'),
    ({"obs": [1]}, TypeError, '["obs"]: got list where sample 0 has a mapping'),
    ({"step": Step([1], True)}, RuntimeError, '["step"][0]: got length 1'),
    ({"step": Step([1, "a"], True)}, TypeError, '["step"][0][1]: got str'),
    ({"box": Box(noise(4), 5)}, TypeError, '["box"].name: got int'),
    ({"box": Box(noise(5), "")}, RuntimeError, '["box"].corners: got shape (5,)'),
]


@pytest.mark.parametrize(("change", "error", "message"), FAULTS)
def test_an_error_names_the_sample_and_path_and_leaves_out_alone(change, error, message):
    out, given = tt.collate(samples(2, 50)), samples(14)
    given[12] |= change
    for target in None, out:
        with pytest.raises(error, match=re.escape(f"sample 12, {message}")):
            tt.collate(given, out=target)
    assert plain(out) == plain(tt.collate(samples(2, 50)))


@pytest.mark.parametrize(("corners", "error", "message"), [
    (tt.zeros(2, 5), RuntimeError, "has shape"), (tt.zeros(()), RuntimeError, "has shape"),
    (tt.zeros(2, 4, dtype=tt.int64), TypeError, "cannot take float32"), (None, TypeError, "got None"),
    (tt.zeros(4).expand(2, 4), RuntimeError, "expanded"),
    (np.broadcast_to(noise(4), (2, 4)), RuntimeError, "read-only"),
    (noise((1, 4)), RuntimeError, "cannot be resized"),
    (tt.from_numpy(noise((1, 4))), RuntimeError, "cannot be resized"),
    ("text", TypeError, "expected a tensor"),
], ids=range(9))
def test_an_out_that_does_not_fit_is_left_alone(corners, error, message):
    out = tt.collate(samples(2, 50)) | {"box": Box(corners, ["a", "b"])}
    before = plain(out)
    with pytest.raises(error, match=rf'out, \["box"\].corners: .*{message}'):
        tt.collate(samples(2), out=out)
    assert plain(out) == before


@pytest.mark.parametrize("count", [4, 2, 9])
def test_out_is_refilled_and_only_its_batch_dim_resized(count):
    out = tt.collate(samples(4, 50))
    image = out["obs"]["image"]
    assert tt.collate(samples(count), out=out) is out
    assert out["obs"]["image"] is image
    assert plain(out) == plain(tt.collate(samples(count)))


def test_refilling_arrays_allocates_nothing():
    given = [(noise(3, seed=i), tt.full((2,), i)) for i in range(5)]
    out = tt.collate(given[::-1])
    before = allocations()
    tt.collate(given, out=out)
    assert allocations() == before
    assert plain(out) == plain(tt.collate(given))


def test_samples_that_are_views_of_out_are_read_first():
    out = {"now": tt.arange(6).view(3, 2), "next": tt.arange(6, 12).view(3, 2)}
    swapped = [{"now": each["next"], "next": each["now"]} for each in tt.uncollate(out)]
    assert plain(tt.collate(swapped, out=out)) == {"now": [[6, 7], [8, 9], [10, 11]], "next": [[0, 1], [2, 3], [4, 5]]}
    assert plain(tt.collate(tt.uncollate(out)[:0:-1], out=out))["next"] == [[4, 5], [2, 3]]


@pytest.mark.parametrize("count", [2, 3])
def test_samples_may_lie_in_any_of_many_leaves(count):
    out = [tt.arange(6).view(2, 3) + 10 * leaf for leaf in range(23)]
    given = [[out[7 * leaf % 23][i % 2, ::-1] for leaf in range(23)] for i in range(count)]
    expected = plain(tt.collate(given))
    assert plain(tt.collate(given, out=out)) == expected


@pytest.mark.skipif(not NUMPY_HAS_FULL_DLPACK, reason="this NumPy's from_dlpack gives read-only arrays")
def test_convert_is_applied_to_each_tensor_and_its_results_can_be_refilled():
    batch = tt.collate(samples(3), convert=np.from_dlpack)
    assert type(batch["step"].done) is np.ndarray
    shorter = tt.collate(samples(2, 7), out=batch, convert=np.from_dlpack)
    assert plain(shorter) == plain(tt.collate(samples(2, 7)))
    assert np.shares_memory(shorter["obs"]["image"], batch["obs"]["image"])


def test_uncollate_gives_views():
    batch = tt.collate(samples(3))
    before = allocations()
    parts = tt.uncollate(batch)
    assert allocations() == before
    assert plain(parts) == plain(samples(3))
    assert (type(parts[0]["step"]), type(parts[0]["box"])) == (Step, Box)
    parts[1]["obs"]["image"][0, 0] = 200
    assert batch["obs"]["image"][1, 0, 0].item() == 200


def test_named_results_are_containers_too():
    padded = tt.pad_stack([tt.ones(1), tt.ones(2)])
    parts = tt.uncollate(padded)
    assert parts[0].mask.tolist() == [True, False]
    assert tt.equal(tt.collate(parts).values, padded.values)


def test_bad_calls():
    endless = []
    endless.append(endless)
    for call, error, message in [
        (lambda: tt.collate([]), ValueError, "at least one"),
        (lambda: tt.collate(sample(0)), TypeError, "sequence of samples"),
        (lambda: tt.collate([{"a": None}]), TypeError, r'sample 0, \["a"\]: expected a tensor'),
        (lambda: tt.collate([{"a": 2**70}]), ValueError, r'\["a"\]: .*does not fit'),
        (lambda: tt.collate([1], convert=3), TypeError, "callable"),
        (lambda: tt.collate([endless]), ValueError, "contains itself"),
        (lambda: tt.uncollate(endless), ValueError, "contains itself"),
        (lambda: tt.uncollate({}), ValueError, "no tensor"),
        (lambda: tt.uncollate({"a": tt.zeros(())}), RuntimeError, "0-d"),
        (lambda: tt.uncollate({"a": 1}), TypeError, "not a tensor"),
        (lambda: tt.uncollate({"a": tt.zeros(2), "b": ["x"]}), RuntimeError, r'\["b"\] has 1 samples; expected 2'),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_no_sample_is_kept_alive():
    leaf = noise(3)
    given = [{"a": (leaf, 1)}, {"a": (leaf, 2)}]
    before = sys.getrefcount(leaf)
    tt.collate(given, out=tt.collate(given))
    with pytest.raises(RuntimeError):
        tt.collate([*given, {"a": (leaf,)}])
    assert sys.getrefcount(leaf) == before


def test_uncollate_refuses_more_samples_than_memory_can_hold():
    with pytest.raises(MemoryError, match="does not fit"):
        tt.uncollate({"x": tt.zeros(2**58, 0)})
