import _thread
import shutil
import sys
import threading
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path

import pytest
from support import python

import tinytensor as tt

pytest.importorskip("Cython")
pytestmark = pytest.mark.skipif(not find_spec("setuptools"), reason="needs setuptools")

SOURCE = """
def double(float[:, ::1] rows):
    cdef Py_ssize_t i, j
    with nogil:
        for i in range(rows.shape[0]):
            for j in range(rows.shape[1]):
                rows[i, j] *= 2
    return rows
"""


API_SOURCE = """
cimport tinytensor_api as capi
from libc.stdint cimport uintptr_t

def describe(tensor, dtype=None, int flags=0):
    cdef capi.Array array
    held = capi.pin(tensor, dtype, flags, &array)
    dims = [(array.sizes[dim], array.strides[dim]) for dim in range(array.rank)]
    return held, (<uintptr_t>array.data, <object>array.dtype, array.count, array.is_contiguous, dims)

def empty(dtype, int rank, Py_ssize_t size):
    cdef capi.Array array
    cdef Py_ssize_t[2] sizes = [size, size]
    return capi.empty(dtype, rank, sizes, &array)

def view(tensor, Py_ssize_t size, Py_ssize_t stride, Py_ssize_t offset):
    return capi.view(tensor, 1, &size, &stride, offset)

cdef void count_for_ever(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    for _ in range(begin, end):
        (<Py_ssize_t*>context)[0] += 1

def endless():
    cdef Py_ssize_t count = 0
    capi.run(count_for_ever, &count, 1 << 50, 1e16)
"""
WRITABLE, CONTIGUOUS = 1, 2
EXAMPLE = Path(__file__).parents[2] / "docs/examples/extension"
GUIDE = EXAMPLE.parents[1] / "kernels.md"


def build(folder, name, source, include=None):
    """The module, without a place in `sys.modules`."""
    (folder / f"{name}.pyx").write_text(source)
    shutil.copy(include or Path(tt.get_include(), "tinytensor_api.pxd"), folder / "tinytensor_api.pxd")
    built = python("-W", "ignore", "-m", "Cython.Build.Cythonize", "-3", "-i", folder / f"{name}.pyx", CFLAGS="-O0")
    assert built.returncode == 0, built.stderr
    spec = PathFinder.find_spec(name, [str(folder)])
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    sys.modules.pop(name, None)
    return module


@pytest.fixture(scope="module")
def users(tmp_path_factory):
    source = (EXAMPLE / "distances.pyx").read_text() + API_SOURCE + SOURCE
    return build(tmp_path_factory.mktemp("cython"), "users_module", source)


@pytest.fixture
def double(users):
    return users.double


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


@pytest.mark.parametrize("shape", [(), (0, 3), (8, 8), (700, 900)])
def test_the_example_on_any_layout(users, shape):
    x, y = tt.randn(shape), tt.randn(shape[::-1]).t()
    assert tt.equal(users.squared(x, y), (x - y) * (x - y))


def test_the_guide_shows_the_example_as_it_is():
    source = (EXAMPLE / "distances.pyx").read_text()
    assert source[source.index("def squared"):] in GUIDE.read_text()


def test_a_pin_describes_a_tensor_and_keeps_its_bytes_in_place(users):
    whole = tt.zeros(4, 6, dtype=tt.int16)
    held, found = users.describe(whole[1:, ::2])
    assert found == (whole[1].data_ptr(), tt.int16, 9, False, [(3, 6), (3, 2)])
    with pytest.raises((BufferError, RuntimeError), match="resize|grow"):
        whole.resize_(10_000)
    del held
    assert whole.resize_(10_000).shape == (10_000,)


def test_frozen_weights_are_read_as_their_values(users):
    layer = tt.nn.Linear(40, 40)
    before = layer.weight.detach().clone()
    assert not users.squared(tt.freeze(layer).weight, before).any()
    with pytest.raises(RuntimeError, match="frozen"):
        users.describe(layer.weight, None, WRITABLE)


@pytest.mark.parametrize(("arguments", "error", "cause"), [
    (([1.0],), TypeError, "expected a Tensor, not list"),
    ((None,), TypeError, "expected a Tensor"),
    ((tt.ones(2), tt.int64), TypeError, "dtype int64, not float32"),
    ((tt.ones(2, device="meta"),), NotImplementedError, "meta"),
    ((tt.ones(2, 3, device="meta").t(), None, CONTIGUOUS), NotImplementedError, "meta"),
    ((tt.ones(2, 3).t(), None, WRITABLE | CONTIGUOUS), ValueError, "contiguous"),
    ((tt.frombuffer(bytes(8), dtype=tt.float32), None, WRITABLE), (RuntimeError, ValueError), "read-only"),
])
def test_a_pin_refuses(users, arguments, error, cause):
    with pytest.raises(error, match=cause):
        users.describe(*arguments)


def test_new_tensors_and_views_are_checked(users):
    assert (users.empty(tt.uint8, 2, 3).shape, users.empty(None, 0, 3).dtype) == ((3, 3), tt.float32)
    for rank, size in (-1, 1), (65, 1), (2, -1), (2, 2**62):
        with pytest.raises((RuntimeError, ValueError)):
            users.empty(tt.uint8, rank, size)
    x = tt.arange(6)[2:]
    assert users.view(x, 3, -2, 2).tolist() == [4, 2, 0]
    for size, stride, offset in (5, 1, 0), (4, -2, 2), (1, 1, -3), (1, 1, 2**63 - 1), (-1, 1, 0):
        with pytest.raises(RuntimeError):
            users.view(x, size, stride, offset)


def test_a_long_run_releases_the_gil_and_stops_at_an_interrupt(users):
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        users.endless()


def test_another_version_is_an_import_error(tmp_path):
    other = tmp_path / "other"
    other.write_text(Path(tt.get_include(), "tinytensor_api.pxd").read_text().replace("VERSION = 1", "VERSION = 0"))
    with pytest.raises(ImportError, match="built for version 0 .* has version 1"):
        build(tmp_path, "old_module", "cimport tinytensor_api\ntinytensor_api.import_tinytensor()", other)


def test_the_guide_to_numba():
    names = {"numba": pytest.importorskip("numba"), "tt": tt, "x": tt.tensor([1.0, 3, 2])}
    exec(GUIDE.read_text().split("```python")[1].split("```")[0], names)
    assert names["out"].tolist() == [1, 3, 3]
