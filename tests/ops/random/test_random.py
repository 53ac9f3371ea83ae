"""The seeds are fixed, and each bound is at least five standard errors wide."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest

import tinytensor as tt

N = 40_000
FLOATS = [tt.float16, tt.bfloat16, tt.float32, tt.float64]
DRAWS = {
    "rand": lambda **g: tt.rand(33, **g),
    "randn": lambda **g: tt.randn(33, **g),
    "randint": lambda **g: tt.randint(99, (33,), **g),
    "randperm": lambda **g: tt.randperm(33, **g),
    "rand_like": lambda **g: tt.rand_like(tt.ones(33), **g),
    "randn_like": lambda **g: tt.randn_like(tt.ones(33), **g),
    "randint_like": lambda **g: tt.randint_like(tt.ones(33), 99, **g),
    "uniform_": lambda **g: tt.ones(33).uniform_(**g),
    "normal_": lambda **g: tt.ones(33).normal_(**g),
    "normal": lambda **g: tt.normal(tt.ones(33), **g),
    "bernoulli": lambda **g: tt.bernoulli(tt.full((33,), 0.5), **g),
    "bernoulli_": lambda **g: tt.ones(33).bernoulli_(**g),
    "multinomial": lambda **g: tt.multinomial(tt.ones(33), 33, **g),
}


@pytest.fixture(autouse=True)
def seeded():
    tt.manual_seed(0)


def assert_shares(values, expected):
    counts = Counter(values)
    assert counts.keys() == expected.keys()
    for value, share in expected.items():
        assert counts[value] / len(values) == pytest.approx(share, abs=2.5 / len(values) ** 0.5)


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_a_seed_fixes_the_stream(draw):
    first, second = draw().tolist(), draw().tolist()
    assert first != second
    tt.manual_seed(0)
    assert draw(generator=tt.Generator().manual_seed(0)).tolist() == first
    assert draw(generator=tt.Generator().manual_seed(1)).tolist() != first
    assert draw().tolist() == first


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_a_saved_state_goes_on_alike(draw):
    generator = tt.Generator()
    seed = generator.seed()
    tt.randn(3, generator=generator)  # may leave half of a word unused
    saved = tt.Generator().set_state(generator.get_state()), pickle.loads(pickle.dumps(generator)), copy.copy(generator)
    expected = draw(generator=generator).tolist()
    for each in saved:
        assert each.initial_seed() == seed and draw(generator=each).tolist() == expected


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("low", "high"), [(0, 1), (-3, 5), (64, 96)])
def test_uniform_fills_a_half_open_range(dtype, low, high):
    drawn = tt.rand(N, dtype=dtype) if high == 1 else tt.empty(N, dtype=dtype).uniform_(low, high)
    values = (drawn.double().numpy() - low) / (high - low)
    assert 0 <= values.min() and values.max() < 1
    assert_shares((values * 4).astype(int).tolist(), dict.fromkeys(range(4), 0.25))


@pytest.mark.parametrize("dtype", FLOATS)
def test_normal_moments(dtype):
    mean, std = tt.full((N,), 3, dtype=dtype), tt.full((N,), 2, dtype=dtype)
    for drawn in (mean.clone().normal_(3, 2), tt.normal(mean, std), tt.normal(3, std), tt.normal(3, 2, (N,))):
        values = (drawn.double().numpy() - 3) / 2
        assert [values.mean(), values.var(), (values**4).mean() / 10] == pytest.approx([0, 1, 0.3], abs=0.04)


def test_complex_parts():
    assert tt.view_as_real(tt.randn(N, dtype=tt.cfloat)).numpy().var(0) == pytest.approx([0.5, 0.5], abs=0.02)
    assert tt.view_as_real(tt.rand(N, dtype=tt.cdouble)).numpy().mean(0) == pytest.approx([0.5, 0.5], abs=0.01)


@pytest.mark.parametrize("dtype", [tt.uint8, tt.uint16, tt.uint32, tt.uint64, tt.int8, tt.int64, tt.float16])
def test_integers_are_even(dtype):
    assert_shares(tt.randint(2, 7, (N,), dtype=dtype).tolist(), dict.fromkeys(range(2, 7), 0.2))
    assert sorted(tt.randperm(100, dtype=dtype).tolist()) == list(range(100))


def test_integers_of_a_huge_range_are_even():
    values = tt.randint(-(2**63), 2**62, (N,)).tolist()
    assert_shares([value >> 62 for value in values], dict.fromkeys([-2, -1, 0], 1 / 3))
    assert_shares([value % 3 for value in values], dict.fromkeys(range(3), 1 / 3))


def test_integers_do_not_round_out_of_their_range():
    values = tt.randint(-1023, 1024, (N,), dtype=tt.bfloat16).tolist()
    assert -1023 <= min(values) and max(values) < 1024


def test_integers_round_once_to_bfloat16():
    """By way of float32, some would land on a tie and then go the wrong way."""
    exact, rounded = (tt.randint(2**30, 2**31 + 1, (10**6,), dtype=dtype, generator=tt.Generator().manual_seed(0))
                      for dtype in (tt.int64, tt.bfloat16))
    assert rounded.equal(exact.bfloat16()) and not rounded.equal(exact.float().bfloat16())


def test_every_order_is_as_likely():
    orders = [tuple(tt.randperm(3).tolist()) for _ in range(6000)]
    assert_shares(orders, dict.fromkeys([(0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)], 1 / 6))


def test_bernoulli_follows_each_probability():
    chances = tt.tensor([0, 0.1, 0.7, 1])
    for drawn in (chances.expand(N, 4).bernoulli(), tt.empty(N, 4, dtype=tt.uint32).bernoulli_(chances)):
        assert drawn.numpy().mean(0) == pytest.approx(chances.tolist(), abs=0.012)


@pytest.mark.parametrize("scale", [1.0, 2.5e307, 1e-310])
def test_multinomial_follows_the_weights(scale):
    weights = tt.tensor(np.array([1, 0, 2, 7, 0]) * scale)
    assert_shares(weights.multinomial(N, True).tolist(), {0: 0.1, 2: 0.2, 3: 0.7})
    pairs = [tuple(pair) for pair in weights.expand(N, 5).multinomial(2).tolist()]
    shares = {0: 0.1, 2: 0.2, 3: 0.7}
    assert_shares(pairs, {(a, b): p * q / (1 - p) for a, p in shares.items() for b, q in shares.items() if a != b})


@pytest.mark.parametrize("fill", ["uniform_", "normal_", "bernoulli_"])
def test_fills_touch_only_their_view(fill):
    array = np.full((4, 6), 99.0)
    getattr(tt.from_numpy(array[::-1, ::-2]), fill)()
    assert (array[:, ::2] == 99).all() and (array[:, 1::2] != 99).all()
    array.flags.writeable = False
    with pytest.raises(RuntimeError, match="read-only"):
        getattr(tt.from_numpy(array), fill)()
