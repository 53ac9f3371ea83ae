"""A ufunc of a tensor and an array that has its own `__array_ufunc__` gives that kind of array."""

import numpy as np
import pytest

import tinytensor as tt

da = pytest.importorskip("dask.array")
pd = pytest.importorskip("pandas")
xr = pytest.importorskip("xarray")


@pytest.mark.parametrize("make", [pd.Series, pd.Index, xr.DataArray, da.from_array, lambda a: pd.DataFrame([a])])
def test_a_ufunc_defers(make):
    tensor, other = tt.tensor([7.0, 9.0]), make(np.array([2.0, 4.0]))
    results = [np.subtract(tensor, other), np.subtract(other, tensor), *np.divmod(tensor, other)]
    assert {type(result) for result in results} == {type(other)}
    assert [np.asarray(result).ravel().tolist() for result in results] == [[5, 5], [-5, -5], [3, 2], [1, 1]]


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="NumPy cannot read our dtypes yet")
def test_an_operator_with_a_series_gives_a_series():
    tensor, series = tt.tensor([7.0, 9.0]), pd.Series([2.0, 4.0], index=["a", "b"])
    assert (tensor - series).to_dict() == (-(series - tensor)).to_dict() == {"a": 5, "b": 5}


def test_labels_and_laziness_survive():
    assert np.add(tt.ones(2), pd.Series([1, 2], index=["a", "b"])).to_dict() == {"a": 2, "b": 3}
    assert np.add(tt.ones(2), xr.DataArray([1, 2], dims="time")).dims == ("time",)
    assert np.add(tt.ones(1), da.ones(10**15, chunks=10**14)).shape == (10**15,)
