"""The vectorised functions against wider types. `asv_bench/accuracy.py` does the same with far more inputs."""

from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import python

import tinytensor as tt
from tinytensor._kernels.simd.cpu import available

SCRIPT = str(Path(__file__).parents[3] / "asv_bench" / "accuracy.py")
ACCURACY = run_path(SCRIPT)
each_float = pytest.mark.parametrize("dtype", ["float32", "float64"])
each_complex = pytest.mark.parametrize("dtype", ["complex64", "complex128"])
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's, about the special values


def call(name, *operands):
    return (ACCURACY["GATED"].get(name) or getattr(tt, name))(*map(tt.from_numpy, operands)).numpy()


def assert_identical(got, expected):
    """Zeros must agree in sign. NaNs need not."""
    assert got.dtype == expected.dtype
    for a, b in (got.real, expected.real), (got.imag, expected.imag):
        assert_array_equal(a, b)
        assert_array_equal(np.signbit(a[a == 0]), np.signbit(b[a == 0]))


def need_a_wider_type(dtype):
    if dtype == "float64" and np.finfo(np.longdouble).nmant < 63:
        pytest.skip("long double is too narrow to judge float64")


@each_float
@pytest.mark.parametrize("chosen", [name for name in available if name in ("baseline", "avx2", "avx512")])
def test_every_function_is_within_two_ulp(chosen, dtype):
    need_a_wider_type(dtype)
    finished = python(SCRIPT, "--dtype", dtype, "--stride", "100003", TINYTENSOR_ISA=chosen)
    assert (finished.returncode, finished.stderr) == (0, "")
    header, _, *rows = [line.split("|") for line in finished.stdout.splitlines()]
    assert chosen in header[1] and len(rows) == len(ACCURACY["REFERENCES"])
    assert [row for row in rows if not float(row[2]) <= 2] == []


@each_float
def test_the_measure_sees_errors(dtype):
    need_a_wider_type(dtype)
    info, wider = np.finfo(dtype), ACCURACY["WIDER"][dtype]
    got = np.array([1 + 3 * info.eps, 0, np.nan, np.nan, 1, np.inf, info.max, -0.0], dtype)
    exact = np.array([1, 5 * info.smallest_subnormal, np.nan, 1, np.nan, wider(info.max) * 9, np.inf, 0], wider)
    assert ACCURACY["ulp_errors"](got, exact, exact).tolist() == [3, 5, 0, np.inf, np.inf, 0, 1, np.inf]


@each_float
@pytest.mark.parametrize("name", [name for name in ACCURACY["REFERENCES"] if name not in ACCURACY["GATED"]])
def test_special_values_are_exact(name, dtype):
    special = np.array([0, -0.0, np.inf, -np.inf, np.nan, 1, -1], dtype)
    operands = [grid.ravel() for grid in np.meshgrid(*[special] * (2 if name in ACCURACY["BINARY"] else 1))]
    exact = ACCURACY["REFERENCES"][name](*(x.astype(np.longdouble) for x in operands))
    got, rounded = call(name, *operands), exact.astype(dtype)
    inexact = np.isfinite(exact) & (exact != exact.astype(np.float32))  # the exact results are all short
    assert_identical(got[~inexact], rounded[~inexact])


@pytest.mark.parametrize("name", "sin cos tan sinh asinh acosh atanh exp exp2 expm1 log log1p pow atan2".split())
def test_float64_is_close_to_numpys_even_where_no_type_is_wider(name):
    rng, function = np.random.default_rng(0), getattr(np, name)
    operands = [ACCURACY["random_floats"](rng, "float64", 5000) for _ in range(function.nin)]
    assert_allclose(call(name, *operands), function(*operands), rtol=2e-15, atol=2e-323)


@each_float
def test_exact_powers_and_logarithms(dtype):
    info = np.finfo(dtype)
    twos = np.arange(info.minexp - info.nmant, info.maxexp)
    powers, twos = np.ldexp(np.ones(1, dtype), twos), twos.astype(dtype)
    assert_identical(call("exp2", twos), powers)
    assert_identical(call("pow", np.full_like(twos, 2), twos), powers)
    assert_identical(call("log2", powers), twos)
    tens = range(11 if dtype == "float32" else 23)
    assert_identical(call("log10", np.array([float(10**n) for n in tens], dtype)), np.array(tens, dtype))
    cases = [(x, n, x**n) for x in range(-1000, 1001) for n in range(54) if abs(x**n) <= 2 ** (info.nmant + 1)]
    base, exponent, power = np.array(cases, dtype).T
    assert_identical(call("pow", base, exponent), power)
    assert_identical(call("pow", base * base, np.full_like(base, 0.5)), abs(base))
    assert_identical(call("hypot", 3 * base, 4 * base), 5 * abs(base))


@each_float
@pytest.mark.parametrize("name", ACCURACY["REFERENCES"])
def test_a_result_depends_on_its_operands_alone(name, dtype):
    """Elements that go to the C library lie among the others, over several blocks."""
    rng = np.random.default_rng(0)
    operands = [ACCURACY["random_floats"](rng, dtype, 601) for _ in range(2 if name in ACCURACY["BINARY"] else 1)]
    together = call(name, *operands)
    assert_identical(np.concatenate([call(name, *(x[i:i + 1] for x in operands)) for i in range(601)]), together)
    for target in range(0 if name in ACCURACY["GATED"] else len(operands)):
        tensors = [tt.tensor(x) for x in operands]
        assert_identical(getattr(tt, name)(*tensors, out=tensors[target]).numpy(), together)


def complex_samples(dtype, seed):
    real, rng = np.finfo(dtype).dtype.name, np.random.default_rng(seed)
    parts = np.concatenate([
        np.stack(ACCURACY["landmarks"](real, 2), axis=1), ACCURACY["random_floats"](rng, real, 2002).reshape(-1, 2),
    ])
    return rng.permutation(parts + -0.0).view(dtype).ravel()


@each_complex
def test_complex_sign_changes_and_equality(dtype):
    a = complex_samples(dtype, 0)
    b = np.choose(np.arange(len(a)) % 3, [a, a.conj(), -a.conj()])
    assert_identical(call("neg", a), -a)
    assert_identical(call("conj", a), a.conj())
    assert_array_equal(call("eq", a, b), a == b)
    assert_array_equal(call("ne", a, b), a != b)


@each_complex
def test_complex_abs_is_hypot(dtype):
    a = complex_samples(dtype, 0)
    assert_identical(call("abs", a), call("hypot", a.real, a.imag))


@each_complex
def test_complex_division(dtype):
    a, b, info = complex_samples(dtype, 0), complex_samples(dtype, 1), np.finfo(dtype)
    got, exact = call("div", a, b), a.astype(np.clongdouble) / b
    sizes = abs(np.array([a, b, exact]))
    in_range = ((sizes > info.tiny * 16) & (sizes < info.max / 16)).all(axis=0)
    assert in_range.sum() > 1000 and (abs(got - exact) <= 3 * info.eps * abs(exact))[in_range].all()
    assert_identical(call("reciprocal", b), call("div", np.ones_like(b), b))
    a, b = np.array([[1 - 2j, 1, 0, 1 + 1j], [0, -0.0, 0, np.inf]], dtype)
    assert_identical(call("div", a, b), a / b)
