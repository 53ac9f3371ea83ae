"""Arrays to test with, a comparison against NumPy, and a way to run code in a fresh interpreter."""

import math
import os
import subprocess
import sys
import sysconfig
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import tinytensor as tt

NUMPY_DTYPES = (
    "bool", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64",
    "float16", "float32", "float64", "complex64", "complex128",
)
DTYPES = (*NUMPY_DTYPES, "bfloat16")
ONE_OF_EACH_WIDTH = ("uint8", "int16", "float32", "int64", "complex128")
THREADED_BYTES = 192 * 1024  # from here on the GIL is released and the pool is used
STREAMED_BYTES = 16 * 1024 * 1024  # from here on, at the latest, a copy's stores bypass the cache
# Early NumPy 2 makes every DLPack import read-only, and 2.0 exports no read-only array.
NUMPY_HAS_FULL_DLPACK = np.from_dlpack(np.ones(1)).flags.writeable
PACKAGE = Path(tt.__file__).parent
THOROUGH = os.environ.get("TINYTENSOR_THOROUGH") == "1"  # the long forms of the safety tests
FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
SANITIZED = "asan" in os.environ.get("LD_PRELOAD", "")
EMULATED = os.environ.get("TINYTENSOR_EMULATED") == "1"  # by QEMU
WINDOWS = sys.platform == "win32"

reads_lists_in_place = pytest.mark.skipif(FREE_THREADED, reason="without the GIL, a call reads a copy of a list")
threads_after_fork = pytest.mark.skipif(EMULATED, reason="QEMU aborts when a forked child starts a thread")
# A joined thread may still be returning its memory, and gcc 12's AddressSanitizer takes no lock at a fork.
forks_pytest = pytest.mark.skipif(SANITIZED, reason="a child can inherit the sanitizer's allocator locked, and hang")
reads_peak_memory = pytest.mark.skipif(
    SANITIZED or EMULATED or WINDOWS or not Path("/proc/self/clear_refs").exists(),
    reason="it reads Linux's peak, which counts ASan's shadow memory and the code that QEMU translates",
)
posix_only = pytest.mark.skipif(WINDOWS, reason="Windows lacks forks, alarms, limits and most kinds of special file")


def noise(shape, dtype="float32", seed=0):
    """Random values that every dtype but bool holds exactly."""
    values = np.random.default_rng(seed).integers(0, 2 if dtype == "bool" else 128, shape, dtype=np.uint8)
    return np.array(values + 1j * (127 - values) if "complex" in dtype else values, dtype)


def converted(array, dtype):
    """NumPy's cast, without its warning about imaginary parts."""
    return (array if np.dtype(dtype).kind in "cb" else array.real).astype(dtype)


def assert_same(tensor, expected):
    assert type(tensor) is tt.Tensor
    assert (tensor.dtype, tensor.shape) == (getattr(tt, expected.dtype.name), expected.shape)
    actual = tensor.numpy()
    if not np.array_equal(actual, expected):
        np.testing.assert_array_equal(actual, expected)


def raw_bytes(tensor):
    """The elements, row-major. `bytes` itself refuses some integer tensors, and a memoryview some floats."""
    return bytes(tensor if tensor.is_floating_point() else memoryview(tensor))


def allocations():
    return tt.memory_stats()["allocations"]


def shapes(min_dims=0, max_dims=4):
    return st.lists(st.sampled_from([2, 3, 1, 4, 5, 9, 2, 3, 0]), min_size=min_dims, max_size=max_dims).map(tuple)


@st.composite
def shapes_around(draw, counts):
    """A shape in which one dim, or the whole, has about one of these numbers of elements."""
    others = draw(st.lists(st.sampled_from([2, 3, 1, 5, 17, 33, 50, 0]), max_size=2))
    count, rest = draw(st.sampled_from(counts)), max(math.prod(others), 1)
    size = count if count * rest < 100_000 and draw(st.booleans()) else count // rest
    return tuple(draw(st.permutations([max(size + draw(st.integers(-1, 1)), 1), *others])))


@contextmanager
def with_threads(count):
    before = tt.get_num_threads()
    tt.set_num_threads(count)
    try:
        yield
    finally:
        tt.set_num_threads(before)


def together(work, threads=4):
    """The results of `work(number)` on threads that start at the same moment."""
    start = threading.Barrier(threads)
    with ThreadPoolExecutor(threads) as executor:
        return list(executor.map(lambda number: (start.wait(), work(number))[1], range(threads)))


@st.composite
def ndarrays(draw, shape, dtype, awkward=False, broadcast=True):
    """An array in any order of dims, with gaps and reversals. An awkward one may be swapped or misaligned."""
    order = draw(st.permutations(range(len(shape))))
    steps = [draw(st.sampled_from([1, 1, 1, 2, -1, -3])) for _ in shape]
    whole = noise([shape[dim] * abs(steps[dim]) for dim in order], dtype, draw(st.integers(0, 99)))
    if awkward and draw(st.booleans()):
        whole = whole.astype(whole.dtype.newbyteorder())
    if awkward and draw(st.booleans()):
        whole = misaligned(whole)
    array = whole.transpose(np.argsort(order))[(*(slice(None, None, step) for step in steps), ...)]
    if broadcast and math.prod(shape) and shape and draw(st.integers(0, 5)) == 5:
        array = np.broadcast_to(array.take([0], draw(st.integers(0, len(shape) - 1))), shape)
    return array


def misaligned(array):
    shifted = np.ndarray(array.shape, array.dtype, bytearray(array.nbytes + 1), 1)
    shifted[...] = array
    return shifted


class Meddler:
    """An int that does something else first."""

    def __init__(self, value, action):
        self.value, self.action = value, action

    def __index__(self):
        self.action()
        return self.value


def python(*arguments, folder=PACKAGE.parent, timeout=900, **environment):
    """Run an interpreter that finds the package in `folder`: by default, the very one under test."""
    paths = os.pathsep.join([str(folder), str(Path(__file__).parent)])
    finished = subprocess.run(
        [sys.executable, "-P", "-W", "error", *arguments],
        env=os.environ | {"PYTHONPATH": paths} | environment, capture_output=True, text=True, timeout=timeout,
    )
    assert "Exception ignored" not in finished.stderr, finished.stderr
    return finished


def output_of(code, **environment):
    finished = python("-c", textwrap.dedent(code), **environment)
    assert (finished.returncode, finished.stderr) == (0, ""), finished.stderr
    return finished.stdout.strip()
