"""torchaudio's operators, against SciPy and plain loops."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.signal

import tinytensor as tt
from tinytensor._ops.aten import LIBRARIES
from tinytensor.compat._extensions import _lfilter

ops = SimpleNamespace(**LIBRARIES["torchaudio"])
RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(("dtype", "tolerance"), [(tt.float64, 1e-12), (tt.float32, 1e-5), (tt.float16, 2e-2)])
@pytest.mark.parametrize(("order", "length"), [(0, 5), (1, 1), (2, 9000), (6, 40)])
def test_lfilter(order, length, dtype, tolerance):
    waves, (a, b) = RANDOM.normal(size=(3, 2, length)), RANDOM.normal(size=(2, 2, order + 1)) / 5
    a[:, 0] = 1.5
    expected = np.stack([scipy.signal.lfilter(b[i], a[i], waves[:, i]) for i in range(2)], 1)
    got = _lfilter(*(tt.tensor(each, dtype=dtype) for each in (waves, a, b)))
    np.testing.assert_allclose(got.numpy(), expected, tolerance, tolerance)


def test_the_filter_starts_from_the_outputs_that_it_is_given():
    outputs = tt.tensor([[[8.0, 0, 0, 0, 0, 0]]])
    ops._lfilter_core_loop(tt.ones(1, 1, 2), tt.tensor([[-0.5, 1]]), outputs[..., ::2])
    assert outputs.flatten().tolist() == [8, 0, 5, 0, 3.5, 0]


def test_overdrive():
    (waves, driven), (last_in, last_out) = RANDOM.normal(size=(2, 3, 50)), RANDOM.normal(size=(2, 3))
    outputs, expected = [tt.tensor(each) for each in (last_in, last_out, waves)], np.zeros((3, 50))
    ops._overdrive_core_loop(tt.tensor(waves), tt.tensor(driven), *outputs)
    for i in range(50):
        last_in, last_out = driven[:, i], driven[:, i] - last_in + 0.995 * last_out
        expected[:, i] = waves[:, i] / 2 + 0.75 * last_out
    for got, wanted in zip(outputs, (last_in, last_out, expected), strict=True):
        np.testing.assert_allclose(got.numpy(), wanted, 1e-12, 1e-12)


def aligned(scores, targets, blank):
    lengths = tt.tensor([len(scores)]), tt.tensor([len(targets)])
    return ops.forced_align(tt.tensor(scores)[None], tt.tensor([targets], dtype=tt.int32), *lengths, blank)[0]


@pytest.mark.parametrize("targets", [[], [0], [0, 2], [2, 2], [0, 0, 2, 2], [2, 0, 2, 0, 2, 0]])
def test_forced_align_finds_the_best_of_all_paths(targets):
    paths = [list(path) for path in itertools.product(range(3), repeat=6)
             if [label for label, _ in itertools.groupby(path) if label != 1] == targets]
    for scores in RANDOM.normal(size=(10, 6, 3)):
        got = aligned(scores, targets, 1)
        assert got.dtype == tt.int32 and got.tolist() == [max(paths, key=lambda path: scores[range(6), path].sum())]


@pytest.mark.parametrize(("targets", "blank"), [([1, 1, 1], 0), ([3], 0), ([-1], 0), ([1], 3), ([1], -1)])
def test_forced_align_refuses_what_has_no_path(targets, blank):
    with pytest.raises(RuntimeError, match="too long|from 0 to 2"):
        aligned(np.zeros((4, 3)), targets, blank)


def test_forced_align_stays_among_its_labels_whatever_the_scores():
    for scores in RANDOM.choice([np.nan, np.inf, -np.inf, 0], (200, 7, 4)):
        assert set(aligned(scores, [1, 2, 2], 0)[0].tolist()) <= {0, 1, 2}
