import pickle

import numpy as np
import pytest

import tinytensor as tt

ARRAY = np.arange(9.0).reshape(3, 3) ** 2 % 7 + 9 * np.eye(3)


def test_an_ndarray_may_be_either_factor():
    x = tt.tensor(ARRAY)
    for found in (x @ ARRAY, x.__rmatmul__(ARRAY), tt.mm(ARRAY, ARRAY.astype(">f8")), tt.einsum("ij,jk", ARRAY, x)):
        assert found.tolist() == (ARRAY @ ARRAY).tolist()


def test_out_may_be_a_factor():
    x = tt.tensor(ARRAY)
    assert tt.mm(x, x, out=x) is x and x.tolist() == (ARRAY @ ARRAY).tolist()
    x = tt.tensor(ARRAY)
    assert x.addmm_(x, x.T).tolist() == (ARRAY + ARRAY @ ARRAY.T).tolist()


@pytest.mark.parametrize("dtype", ["uint16", "uint32", "uint64"])
def test_wide_unsigned(dtype):
    a = ARRAY.astype(dtype)
    x = tt.tensor(a)
    assert tt.addmm(x, x, x, beta=2, alpha=3).tolist() == (2 * a + 3 * a @ a).tolist()
    assert tt.tensordot(x, x, 1).tolist() == (a @ a).tolist()
    assert tt.cross(x, x.T, 1).tolist() == np.cross(a.astype(int), a.T.astype(int)).astype(dtype).tolist()
    assert x.trace().item() == a.trace()


@pytest.mark.parametrize(
    "function",
    [
        tt.inverse, tt.det, tt.trace, tt.linalg.pinv, tt.fft.rfft, tt.linalg.cholesky,
        lambda x: tt.linalg.svd(x).S, lambda x: tt.linalg.solve(x, x.T), lambda x: tt.cdist(x, x.T),
        lambda x: tt.einsum("ii,ij,kj->k", x, x, x), lambda x: tt.addmm(x, x, x),
    ],
)
def test_read_only_input_with_negative_strides(function):
    view = ARRAY[::-1, ::-1]
    view.flags.writeable = False
    tt.testing.assert_close(function(tt.from_numpy(view)), function(tt.tensor(view.copy())))


def test_singular_matrices_raise_linalg_error():
    for function in (tt.inverse, tt.linalg.cholesky, lambda x: tt.linalg.solve(x, x)):
        with pytest.raises(tt.linalg.LinAlgError):
            function(tt.zeros(2, 2))
    for function in (tt.linalg.svd, tt.linalg.pinv, lambda x: tt.linalg.lstsq(x, x)):
        with pytest.raises(tt.linalg.LinAlgError, match="infinity"):
            function(tt.full((3, 3), tt.inf))


def test_numpy_results_own_their_storage_and_pickle():
    found = tt.linalg.qr(tt.tensor(ARRAY))
    assert pickle.loads(pickle.dumps(found)).R.tolist() == found.R.tolist()
    assert found.Q.resize_(100).shape == (100,)


@pytest.mark.parametrize("shape", [(5,), (2, 5), (4, 2, 5)])
def test_linear(shape):
    linear = tt.nn.functional.linear
    x, weight, bias = np.arange(np.prod(shape)).reshape(shape), np.arange(15).reshape(3, 5), np.arange(3)
    assert linear(x, weight).tolist() == (x @ weight.T).tolist()
    assert linear(x, weight, bias).tolist() == (x @ weight.T + bias).tolist()
    assert linear(x, weight[1]).tolist() == (x @ weight[1]).tolist()


def test_assert_close_says_what_differs():
    with pytest.raises(AssertionError, match=r"1 of 2 elements .* 0\.5 at index \(1,\), in item \['a'\]"):
        tt.testing.assert_close({"a": tt.tensor([1.0, 2.0])}, {"a": tt.tensor([1.0, 2.5])})
    with pytest.raises(AssertionError, match="^step 3: the shapes"):
        tt.testing.assert_close(tt.ones(1), tt.ones(2), msg=lambda text: f"step 3: {text}")
