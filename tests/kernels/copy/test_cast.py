import math

import numpy as np
import pytest
from support import DTYPES, NUMPY_DTYPES, assert_same, converted, noise, raw_bytes

import tinytensor as tt

INTEGERS = [name for name in NUMPY_DTYPES if "int" in name]
EVERY_PATTERN = np.arange(1 << 16, dtype=np.uint16)


@np.errstate(invalid="ignore")  # on ARM, NumPy warns of the signalling NaNs
def as_floats(dtype, bits):
    return bits.view(np.float16).astype(np.float32) if dtype == "float16" else (bits.astype("u4") << 16).view("f4")


def tensor_of(array, dtype):
    if dtype != "bfloat16":
        return tt.from_numpy(array)
    return tt.from_numpy((array.view(np.uint32) >> 16).astype(np.uint16)).view(tt.bfloat16)


@pytest.mark.parametrize("source", DTYPES)
def test_every_pair_of_dtypes(source):
    for length in (1, 7, 8, 33, 1100):
        values = noise(length, "float32" if source == "bfloat16" else source)
        for target in DTYPES:
            result = tensor_of(values, source).to(getattr(tt, target))
            assert result.dtype is getattr(tt, target)
            if target == "bfloat16":
                assert raw_bytes(result) == raw_bytes(tensor_of(converted(values, "float32"), target))
            else:
                assert_same(result, converted(values, target))


@pytest.mark.parametrize("source", INTEGERS)
def test_integers_of_every_size_wrap_or_round(source):
    values = np.frombuffer(np.random.default_rng(0).bytes(4000), source)
    for target in (*INTEGERS, "bool", "float32", "float64", "complex64"):
        assert_same(tt.from_numpy(values).to(getattr(tt, target)), values.astype(target))


@pytest.mark.parametrize("source", ["float16", "bfloat16", "float32", "float64", "complex64", "complex128"])
@pytest.mark.parametrize("target", INTEGERS)
def test_floats_truncate_and_saturate_and_nan_is_zero(source, target):
    limits = np.iinfo("int64" if target == "uint8" else target)
    edges = [float(limit) * scale + shift for limit in (limits.min, limits.max) for scale in (1, 1 - 1e-7, 1 - 1e-15)
             for shift in (-1, -0.5, 0, 0.5, 1)]
    tensor = tt.tensor([*edges, math.nan, math.inf, -math.inf, 1e30, -1e30, -0.9, 2.9], dtype=getattr(tt, source))
    reals = [value.real for value in tensor.tolist()]
    expected = [0 if math.isnan(value) else int(min(max(value, limits.min), limits.max)) for value in reals]
    expected = np.array(expected, limits.dtype).astype(target).tolist()
    assert tensor.to(getattr(tt, target)).tolist() == expected
    assert [one.to(getattr(tt, target)).item() for one in tensor] == expected


@pytest.mark.parametrize("source", ["float16", "bfloat16", "float32", "float64", "complex64"])
@pytest.mark.parametrize("largest", [300.0, 6e4, 2.0 ** 30, 2.0 ** 30 + 129, 2.0 ** 31, 2.0 ** 40 + 7])
def test_floats_wrap_to_uint8(source, largest):
    values = [-1.0, -0.9, -2.5, 255.9, 256.0, -256.0, 7.0] * 20 + [largest, -largest]
    tensor = tt.tensor(values, dtype=tt.float64).to(getattr(tt, source))
    tensor = tensor[tensor.isfinite()]
    expected = [int(value.real) % 256 for value in tensor.tolist()]
    assert expected[:3] == [255, 0, 254]
    assert tensor.byte().tolist() == expected
    assert tt.empty(len(tensor), 2, dtype=tt.uint8)[:, 0].copy_(tensor).tolist() == expected


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_every_half_widens_exactly(dtype):
    expected = as_floats(dtype, EVERY_PATTERN)
    widened = tt.from_numpy(EVERY_PATTERN).view(getattr(tt, dtype)).float().numpy()
    assert (np.isnan(widened) == np.isnan(expected)).all()
    assert (widened.view("u4") == expected.view("u4"))[~np.isnan(expected)].all()


@pytest.mark.parametrize(("dtype", "infinity"), [("float16", 0x7C00), ("bfloat16", 0x7F80)])
@pytest.mark.parametrize("sign", [0, 0x8000])
def test_rounding_at_and_around_every_midpoint(dtype, infinity, sign):
    bits = EVERY_PATTERN[:infinity] | sign
    lower = as_floats(dtype, bits)
    gaps = np.diff(lower)
    middle = lower + np.append(gaps, gaps[-1]) / 2
    for values, expected in [
        (lower, bits),
        ((middle.view("u4") - 1).view("f4"), bits),
        (middle, bits + bits % 2),
        ((middle.view("u4") + 1).view("f4"), bits + 1),
    ]:
        assert_same(tt.from_numpy(values).to(getattr(tt, dtype)).view(tt.uint16), expected)


@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16])
def test_no_nan_narrows_to_a_number(dtype):
    nans = np.array([0x7F800001, 0xFF800001, 0x7FFFFFFF, 0xFFFFFFFF, 0x7FC00000] * 3, "u4").view("f4")
    assert np.isnan(tt.from_numpy(nans).to(dtype).float().numpy()).all()


def test_any_nonzero_byte_is_true():
    flags = tt.tensor([0, 1, 2, 255] * 10, dtype=tt.uint8).view(tt.bool)
    for name in DTYPES:
        assert flags.to(getattr(tt, name)).tolist() == [0, 1, 1, 1] * 10
    assert tt.equal(flags, tt.tensor([False, True, True, True] * 10))


def test_what_becomes_true():
    assert tt.tensor([0, -0.0, 1j, math.nan, 1e-40]).bool().tolist() == [False, False, True, True, True]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("bits", [10, 48, 49, 50, 51, 52, 53, 62])
def test_int64_on_both_sides_of_the_vector_loops_limit(dtype, bits):
    integers = np.random.default_rng(bits).integers(-2**bits, 2**bits, 101)
    assert_same(tt.from_numpy(integers).to(getattr(tt, dtype)), integers.astype(dtype))
    floats = (integers * 0.999).astype(dtype)
    assert_same(tt.from_numpy(floats).long(), floats.astype("int64"))


@pytest.mark.parametrize("source", ["float64", "complex128", "int32", "uint32", "int64", "uint64"])
@pytest.mark.parametrize("target", ["float16", "bfloat16"])
def test_a_wide_value_rounds_to_a_half_type_once(source, target):
    """Just beside the midpoint of each pair of neighbours, which as a float32 would be a tie."""
    halves = as_floats(target, EVERY_PATTERN[: 0x7C00 if target == "float16" else 0x7F80]).astype(np.float64)
    if "int" in source:
        halves = halves[(halves >= 4096) & (halves < np.iinfo(source).max)]
    below, above = halves[:-1], halves[1:]
    middle = (below + above) / 2
    if "int" in source:
        sides = middle.astype(source) - 1, middle.astype(source) + 1
    else:
        sides = np.nextafter(middle, 0).astype(source), np.nextafter(middle, np.inf).astype(source)
    for sign in (1,) if "uint" in source else (1, -1):
        for values, nearer in zip(sides, (below, above), strict=True):
            assert_same(tt.from_numpy(sign * values).to(getattr(tt, target)).double(), sign * nearer)


@pytest.mark.parametrize("target", [tt.float16, tt.bfloat16], ids=str)
def test_float64_beyond_the_range_of_float32_as_a_half_type(target):
    faintest_nan = np.array(0x7FF0_0000_0000_0001).view(np.float64)
    values = np.array([5e-324, -1e-300, 2.0**-140, 2.0**128, -1.7e308, np.inf, faintest_nan] * 9)
    assert_same(tt.from_numpy(values).to(target).double(), np.array([0, -0.0, 0, np.inf, -np.inf, np.inf, np.nan] * 9))
