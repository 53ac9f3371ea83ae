"""The elementwise kernel against NumPy, in any layout and on both sides of each size where it changes its ways."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import NUMPY_DTYPES, assert_same, ndarrays, shapes_around, with_threads

import tinytensor as tt

# A long row, a stage of the widest and of the narrowest items, a tile, and the start of threading.
SHAPES = shapes_around([48, 512, 2048, 8192, 12_288, 49_152])
REAL_DTYPES = [dtype for dtype in NUMPY_DTYPES if dtype != "bool" and "complex" not in dtype]
OPERATIONS = {
    "neg": (1, np.negative), "add": (2, np.add), "mul": (2, np.multiply), "maximum": (2, np.maximum),
    "lt": (2, np.less), "logical_xor": (2, np.logical_xor), "clamp": (3, np.clip),
}


@st.composite
def broadcast_to(draw, shape, dtype):
    sizes = [draw(st.sampled_from([size, size, size, 1])) for size in shape]
    return draw(ndarrays(tuple(sizes[draw(st.sampled_from([0, 0, 0, 1, len(shape)])):]), dtype))


@given(st.data(), SHAPES, st.sampled_from(REAL_DTYPES), st.sampled_from(list(OPERATIONS)))
def test_any_layout(data, shape, dtype, name):
    arity, reference = OPERATIONS[name]
    arrays = data.draw(st.permutations([data.draw(ndarrays(shape, dtype))] + [
        data.draw(broadcast_to(shape, dtype)) for _ in range(arity - 1)
    ]))
    expected, operands = np.asarray(reference(*arrays)), [tt.from_numpy(array) for array in arrays]
    out = tt.from_numpy(data.draw(ndarrays(shape, expected.dtype.name, broadcast=False)))
    with with_threads(data.draw(st.sampled_from([1, 3]))):
        assert_same(getattr(tt, name)(*operands), expected)
        assert_same(getattr(tt, name)(*operands, out=out), expected)


@given(st.data(), SHAPES, st.sampled_from(["bool", *REAL_DTYPES]), st.sampled_from(["float16", "float64", "complex64"]))
def test_mixed_dtypes_in_place(data, shape, other_dtype, dtype):
    array = data.draw(ndarrays(shape, dtype, broadcast=False))
    other, mask = data.draw(broadcast_to(shape, other_dtype)), data.draw(broadcast_to(shape, "bool"))
    expected = np.where(mask, 3, array + other).astype(dtype)
    assert_same(tt.from_numpy(array).add_(tt.from_numpy(other)).masked_fill_(tt.from_numpy(mask), 3), expected)


@pytest.mark.parametrize("name", ["exp", "log", "sin", "tanh", "erf", "sigmoid", "rsqrt"])
def test_a_function_depends_on_neither_threads_nor_layout(name):
    x = tt.from_numpy(np.random.default_rng(0).lognormal(0, 4, (301, 401)).astype("float32"))
    function = getattr(tt, name)
    with with_threads(1):
        expected = function(x).numpy()
    with with_threads(3):
        assert_same(function(x), expected)
        assert_same(function(x.T[::-1]), expected.T[::-1])
        assert_same(function(x[5, :7]), expected[5, :7])


@pytest.mark.parametrize("dtype", [tt.float32, tt.float64], ids=str)
@pytest.mark.parametrize("name", ["exp", "log"])
def test_a_rare_input_changes_no_other_result(name, dtype):
    function, x = getattr(tt, name), tt.linspace(-87, 87, 3000, dtype=dtype)
    x = x if name == "exp" else x.exp()
    usual = function(x)
    for rare in (tt.nan, tt.inf, -tt.inf, -100, 100, 0, 1e-40, 1e-320):
        for place in (0, 1500, 2999):
            changed, expected = x.clone(), usual.clone()
            changed[place], expected[place] = rare, function(tt.tensor(rare, dtype=dtype))
            tt.testing.assert_close(function(changed, out=changed), expected, rtol=0, atol=0, equal_nan=True)
