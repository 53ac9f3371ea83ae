import sys

import pytest
from support import python

import tinytensor as tt

pytest.importorskip("Cython")
pytest.importorskip("setuptools")

SOURCE = """
def double(float[:, ::1] rows):
    cdef Py_ssize_t i, j
    with nogil:
        for i in range(rows.shape[0]):
            for j in range(rows.shape[1]):
                rows[i, j] *= 2
    return rows
"""


@pytest.fixture(scope="module")
def double(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cython")
    path = folder / "users_module.pyx"
    path.write_text(SOURCE)
    built = python("-W", "ignore", "-m", "Cython.Build.Cythonize", "-3", "-i", path, CFLAGS="-O0")
    assert built.returncode == 0, built.stderr
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield __import__("users_module").double
    del sys.modules["users_module"]


def test_it_writes_in_place_and_its_result_comes_back(double):
    tensor = tt.ones(3, 2)
    result = tt.asarray(double(tensor[1:]))
    assert tensor.tolist() == [[1, 1], [2, 2], [2, 2]]
    assert (result.shape, result.data_ptr()) == ((2, 2), tensor[1].data_ptr())


@pytest.mark.parametrize(("tensor", "error", "cause"), [
    (tt.ones(3, 2).t(), BufferError, "contiguous"),
    (tt.ones(3, 2).double(), ValueError, "dtype mismatch"),
    (tt.ones(3), ValueError, "dimensions"),
    (tt.frombuffer(bytes(8), dtype=tt.float32).view(1, 2), BufferError, "read-only"),
])
def test_a_tensor_that_does_not_fit_is_refused(double, tensor, error, cause):
    with pytest.raises(error, match=cause):
        double(tensor)
