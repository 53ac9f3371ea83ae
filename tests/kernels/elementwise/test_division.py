"""Division with a remainder, on both sides of the limits of its vector loops."""

import numpy as np
import pytest
from support import assert_same

import tinytensor as tt

INTEGERS = ["uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"]


def check_integers(a, b):
    x, y = tt.from_numpy(a), tt.from_numpy(b)
    with np.errstate(all="ignore"):
        assert_same(x // y, a // b)
        assert_same(x % y, a % b)
        assert_same(x.fmod(y), np.fmod(a, b))
        assert_same(x.div(y, rounding_mode="trunc"), (a - np.fmod(a, b)) // b)


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("bits", [4, 7, 16, 31, 32, 48, 49, 50, 53, 64])
def test_integers(dtype, bits):
    rng, limits = np.random.default_rng(bits), np.iinfo(dtype)
    low, high = max(limits.min, -2**bits), min(limits.max, 2**bits - 1)
    a = np.concatenate([rng.integers(low, high, 200, dtype, endpoint=True), np.array([low, high, 0], dtype)])
    for divisor in 1, 2, 3, 7, 49, 107, high, high - 1, high // 3, -1, -3, -49, low, low + 1:
        if limits.min <= divisor <= limits.max and divisor:
            b = np.array([divisor], dtype)
            multiples = a - np.fmod(a, b)  # where a rounding error would show
            for dividends in a, multiples, multiples - np.sign(multiples):
                check_integers(dividends, b)
    b = a[::-1] >> rng.integers(0, min(bits, limits.bits), len(a), dtype)
    check_integers(a, np.where(b == 0, 5, b))
    check_integers(a, np.where((b == 0) | (b + 1 == 0), 5, b))


@pytest.mark.parametrize("at", [0, 17, 99])
def test_one_zero_among_the_divisors(at):
    divisors = tt.full((100,), 3)
    divisors[at] = 0
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        tt.arange(100) // divisors


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("bits", [0, 3, 21, 23, 24, 50, 52, 53, 70])
@pytest.mark.parametrize("scale", [1, 1e-42, 1e15])
def test_floats(dtype, bits, scale):
    rng = np.random.default_rng(bits)
    b = (rng.uniform(0.5, 1, 500) * rng.choice([-scale, scale], 500)).astype(dtype)
    multiples = (np.round(rng.uniform(-0.99, 0.99, 500) * 2.0**bits) * b).astype(dtype)
    for a in multiples, np.nextafter(multiples, 0), np.nextafter(multiples, np.inf), multiples / 3:
        x, y = tt.from_numpy(a), tt.from_numpy(b)
        assert x.fmod(y).numpy().tobytes() == np.fmod(a, b).tobytes()
        assert_same(x % y, a % b)
        assert_same(x // y, a // b)


@pytest.mark.parametrize("odd", [0.0, np.inf, -np.inf, np.nan])
def test_one_odd_float_among_everyday_ones(odd):
    plain, spoilt = np.linspace(-9, 9, 40), np.linspace(1, 2, 40)
    spoilt[13] = odd
    for a, b in (plain, spoilt), (spoilt, plain):
        with np.errstate(all="ignore"):
            assert_same(tt.from_numpy(a) % tt.from_numpy(b), a % b)
            assert_same(tt.from_numpy(a) // tt.from_numpy(b), a // b)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integer_powers_wrap(dtype):
    random, limits = np.random.default_rng(0), np.iinfo(dtype)
    bases = random.integers(max(limits.min, -9), 9, 700, dtype)
    exponents = random.integers(limits.min, limits.max, 700, dtype, endpoint=True)
    exponents[:300] %= 6
    expected = [0 if power < 0 and abs(base) != 1 else pow(base, abs(power), 2**64)
                for base, power in zip(bases.tolist(), exponents.tolist(), strict=True)]
    assert_same(tt.feed(bases).pow_(tt.from_numpy(exponents)), np.array(expected, "uint64").astype(dtype))
    for power in range(7):
        assert_same(tt.from_numpy(exponents) ** power, exponents**power)
