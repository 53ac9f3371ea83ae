"""`tinytensor.array_api`, above all where the standard differs from PyTorch. `.ci/array-api` runs the public suite."""

import array
import doctest
import pickle

import numpy as np
import pytest
from support import assert_same, noise, output_of

import tinytensor as tt
import tinytensor.array_api as xp

INFO = xp.__array_namespace_info__()
MEMBERS = [getattr(module, name) for module in (xp, xp.fft, xp.linalg) for name in module.__all__]
METHODS = [method for name, method in vars(type(INFO)).items() if not name.startswith("_")]
FUNCTIONS = list(dict.fromkeys(filter(callable, MEMBERS + METHODS)))


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_each_function_has_a_true_example_and_pickles(function):
    examples = doctest.DocTestParser().get_doctest(function.__doc__, {"xp": xp, "tt": tt}, function.__name__, None, 0)
    assert f".{function.__name__}(" in examples.examples[0].source
    assert doctest.DocTestRunner().run(examples).failed == 0
    assert pickle.loads(pickle.dumps(function)) is function


def test_the_namespace_loads_on_first_use():
    assert output_of("""
        import sys, tinytensor as tt
        print("tinytensor.array_api._namespace" in sys.modules, tt.ones(1).__array_namespace__().__name__)
    """) == "False tinytensor.array_api"


def test_versions():
    assert tt.ones(1).__array_namespace__(api_version=xp.__array_api_version__) is xp
    with pytest.raises(ValueError, match="2020.10"):
        tt.ones(1).__array_namespace__(api_version="2020.10")


def test_to_device():
    x = tt.ones(1)
    assert x.to_device(x.device) is x
    with pytest.raises(RuntimeError, match="CPU"):
        x.to_device("cuda")
    with pytest.raises(ValueError, match="stream"):
        x.to_device("cpu", stream=1)


NEEDS_RECENT_NUMPY = pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.3.0", reason="it is the reference")
INPUTS = {
    "f": noise((2, 3, 4), "float32"),
    "u": noise((2, 3, 4), "uint8"),
    "z": noise((3, 4), "complex128"),
    "m": noise((3, 3, 3), "float64") + 400 * np.eye(3),
    "wide": np.array(2.0),
    "special": np.array([np.nan, -np.inf, -0.0, 0.0, 2.5]),
    "index": np.array([-1, 0, 1], "int8"),
}


@pytest.mark.parametrize("call", [
    "xp.add(f, wide)", "xp.subtract(1, u)", "xp.maximum(f, 60)", "xp.where(f > 60, f, wide)", "xp.multiply(f, 2j)",
    "xp.matmul(f, z.mT)", "xp.sign(special)", "xp.sign(z)", "xp.signbit(special)", "xp.round(z / 3)",
    "xp.add(f, 2**70)", "xp.nextafter(f, 0)", "xp.clip(special, 0, 1)",
    "xp.sum(u)", "xp.sum(f, axis=())", "xp.sum(wide, keepdims=True)", "xp.prod(u, axis=(0, -1), keepdims=True)",
    "xp.any(u, axis=1)", "xp.all(u, axis=())", "xp.max(f, axis=(0, 2))", "xp.var(f, axis=0)",
    "xp.std(f, correction=1)", "xp.count_nonzero(u, axis=1, keepdims=True)", "xp.argmax(f, keepdims=True)",
    "xp.arange(3, 0)", "xp.arange(3, 0, -1)", "xp.eye(2, 4, k=-1, dtype=xp.int8)", "xp.eye(2, k=5, dtype=xp.bool)",
    "xp.arange(2**63 - 1, 2**63 + 2, dtype=xp.uint64)", "xp.eye(2, k=2**63, dtype=xp.int8)",
    "xp.linspace(0, 1, 5, endpoint=False, dtype=xp.float64)", "xp.full((), 2**64 - 1, dtype=xp.uint64)",
    "xp.asarray([f, f])", "xp.concat([f, wide], axis=None)", "xp.expand_dims(z, (0, -1))", "xp.flip(f)",
    "xp.flip(f, axis=())", "xp.roll(f, 1, axis=(0, 2))", "xp.squeeze(f[:1, :1], ())", "xp.repeat(z, index + 1, axis=0)",
    "xp.take(f, index, axis=1)", "xp.searchsorted(special[1:], 1)",
    "xp.unique_all(z).indices", "xp.unique_inverse(u).inverse_indices", "xp.unique_counts(special).counts",
    "xp.vecdot(z, z, axis=-2)", "xp.vecdot(u, u)", "xp.linalg.cross(m, z[:, :3], axis=-2)",
    "xp.linalg.solve(m, m[0] + 1)",
    "xp.linalg.trace(u, offset=1)", "xp.linalg.matrix_rank(m, rtol=0.9)", "xp.linalg.matrix_power(m, -2)",
    "xp.linalg.vector_norm(f, axis=(0, 2), ord=1)", "xp.linalg.matrix_norm(m, ord='nuc', keepdims=True)",
    "xp.fft.rfft(f, n=6, axis=1)", "xp.fft.irfftn(z, s=(2, 5), axes=(1, 0), norm='ortho')", "xp.fft.hfft(z)",
    "xp.fft.fft(z[:, :0], n=2)", "xp.fft.fftshift(f)", "xp.fft.ifftshift(f, axes=1)",
    *(pytest.param(call, marks=NEEDS_RECENT_NUMPY) for call in (
        "xp.clip(u, -1, 60)", "xp.clip(u, max=300)", "xp.take_along_axis(z, index[:, None])",
        "xp.cumulative_sum(u, axis=1, include_initial=True)", "xp.cumulative_prod(index, include_initial=True)",
    )),
])
def test_it_agrees_with_numpy(call):
    tensors = {name: tt.feed(value) for name, value in INPUTS.items()}
    result = eval(call, {"xp": xp, **tensors})
    expected = np.asarray(eval(call, {"xp": np, **INPUTS}))
    np.testing.assert_allclose(result.numpy(), expected, rtol=1e-5, strict=True)
    for name, value in INPUTS.items():
        assert_same(tensors[name], value)


@pytest.mark.parametrize("dtype", ["bool", "uint64", "int8", "float32", "complex64"])
@pytest.mark.parametrize("shape", [(), (0, 2), (5, 7), (300, 100)])
def test_unique_all_agrees_with_numpy(shape, dtype):
    real, imag = np.random.default_rng(0).integers(0, 4, (2, *shape))
    array = np.asarray(real + 1j * imag if "complex" in dtype else real).astype(dtype).T
    values, indices, inverse, counts = np.unique(array.ravel(), True, True, True)
    expected = values, indices, inverse.reshape(array.shape), counts
    for ours, theirs in zip(xp.unique_all(xp.asarray(array)), expected, strict=True):
        assert_same(ours, theirs)


def test_floor_divide_of_infinities_is_the_true_quotient():
    result = xp.floor_divide(xp.asarray([xp.inf, 1, 7]), xp.asarray([2, -xp.inf, 2]))
    assert (result.tolist(), xp.signbit(result).tolist()) == ([xp.inf, 0, 3], [False, True, False])


def test_a_remainder_of_zero_has_the_divisors_sign():
    assert xp.signbit(xp.remainder(xp.asarray([-0.0, -4, 4]), xp.asarray([1, 2, -2]))).tolist() == [False, False, True]


def test_expm1_of_complex_infinities_and_of_small_values():
    result = xp.expm1(xp.asarray([complex(xp.inf, 0), complex(-xp.inf, xp.inf), 2**-60], dtype=xp.complex128))
    assert result.tolist() == [xp.inf, -1, 2**-60]


def test_operators_keep_pytorchs_promotion():
    vector, wide = xp.ones(2, dtype=xp.float32), xp.ones((), dtype=xp.float64)
    assert ((vector + wide).dtype, xp.add(vector, wide).dtype) == (xp.float32, xp.float64)


def test_a_buffer_keeps_its_own_dtype_and_memory():
    assert_same(xp.asarray(b"ab"), np.array([97, 98], "uint8"))
    numbers = array.array("d", [1, 2])
    xp.asarray(numbers, copy=False)[0] = 5
    assert numbers.tolist() == [5, 2]


@pytest.mark.parametrize("copy", [False, True])
@pytest.mark.parametrize("call", [
    lambda x, copy: xp.asarray(x, copy=copy), lambda x, copy: xp.astype(x, x.dtype, copy=copy),
    lambda x, copy: xp.reshape(x, (-1,), copy=copy), lambda x, copy: xp.from_dlpack(x, copy=copy),
])
def test_copy_says_whether_memory_is_shared(call, copy):
    x = xp.ones((2, 3))
    assert np.shares_memory(call(x, copy).numpy(), x.numpy()) is not copy


def test_defaults_follow_the_default_dtype():
    tt.set_default_dtype(tt.float64)
    try:
        defaults, made = INFO.default_dtypes(), [xp.zeros(1), xp.asarray(1.0), xp.fft.fftfreq(2), xp.asarray(1j)]
    finally:
        tt.set_default_dtype(tt.float32)
    assert (defaults["real floating"], defaults["complex floating"]) == (xp.float64, xp.complex128)
    assert [x.dtype for x in made] == [xp.float64] * 3 + [xp.complex128]


def test_the_most_dims_is_true():
    most = INFO.capabilities()["max dimensions"]
    assert xp.ones((1,) * most).ndim == most
    with pytest.raises(RuntimeError):
        xp.ones((1,) * (most + 1))


@pytest.mark.parametrize(("call", "error", "cause"), [
    ("xp.add(1, 2)", TypeError, "at least one Tensor"),
    ("xp.sin([1.0])", TypeError, "not list"),
    ("xp.sum(x, axis=2)", IndexError, "axis 2"),
    ("xp.sum(x, axis=(1, -1))", ValueError, "repeated"),
    ("xp.cumulative_sum(x)", ValueError, "needs an axis"),
    ("xp.broadcast_shapes((2,), (3,))", ValueError, "do not broadcast"),
    ("xp.squeeze(x, 0)", ValueError, "size 1"),
    ("xp.reshape(x.mT, (6,), copy=False)", ValueError, "copy=False"),
    ("xp.asarray([1], copy=False)", ValueError, "copy=False"),
    ("xp.take(x, x[0], axis=0)", TypeError, "integers"),
    ("xp.take(x, xp.asarray([2**64 - 1], dtype=xp.uint64), axis=0)", IndexError, "out of range"),
    ("xp.nonzero(x[0, 0])", ValueError, "0-d"),
    ("xp.vecdot(x, x[:, :1])", ValueError, "3 and 1"),
    ("xp.isdtype(xp.int8, 'whole')", ValueError, "whole"),
    ("xp.astype(x, xp.int8, device='cuda')", RuntimeError, "CPU"),
    ("xp.linalg.svdvals(x * xp.inf)", tt.linalg.LinAlgError, "infinity"),
    ("xp.fft.fftfreq(0)", ValueError, "one point"),
])
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        eval(call, {"xp": xp, "x": xp.ones((2, 3))})


def test_tanh_at_an_infinite_real_part_keeps_the_sign_of_the_imaginary_one():
    given = [complex(xp.inf, 2), complex(-xp.inf, 2), complex(xp.inf, -2), 0j]
    assert repr(xp.tanh(xp.asarray(given)).tolist()) == "[(1+0j), (-1+0j), (1-0j), 0j]"
