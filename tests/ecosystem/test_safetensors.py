"""Files to and from the safetensors library."""

import numpy as np
import pytest
from file_checks import properties
from support import DTYPES, NUMPY_DTYPES, assert_same, noise

import tinytensor as tt

pytest.importorskip("safetensors", "0.8")

STORABLE = tuple(dtype for dtype in DTYPES if dtype != "complex128")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.safetensors"


@pytest.mark.parametrize("mmap", [False, True])
def test_to_and_from_numpy(path, mmap):
    from safetensors.numpy import load_file, save_file

    arrays = {f"é{dtype}": noise((301, 501), dtype) for dtype in NUMPY_DTYPES if dtype in STORABLE}
    arrays |= {"empty": np.zeros((0, 2)), "scalar": np.array(1.5)}
    save_file(arrays, path)
    ours = tt.load(path, mmap=mmap)
    tt.save(ours, path)
    back = load_file(path)
    for key, array in arrays.items():
        assert_same(ours[key], array)
        assert back[key].dtype == array.dtype and np.array_equal(back[key], array)


@pytest.mark.parametrize("mmap", [False, True])
def test_to_and_from_pytorch(path, mmap):
    torch, library = pytest.importorskip("torch"), pytest.importorskip("safetensors.torch")
    theirs = {dtype: torch.arange(6).view(2, 3).to(getattr(torch, dtype)) for dtype in STORABLE}
    library.save_file(theirs, path, {"format": "pt"})
    ours = tt.load(path, mmap=mmap)
    tt.save({dtype: tensor.t() for dtype, tensor in ours.items()}, path)
    back = library.load_file(path)
    for dtype, tensor in theirs.items():
        assert properties(ours[dtype]) == (getattr(tt, dtype), (2, 3), tensor.tolist())
        assert properties(back[dtype]) == properties(tensor.t())


def test_the_librarys_small_floats_are_left_out(path):
    torch, library = pytest.importorskip("torch"), pytest.importorskip("safetensors.torch")
    names = "float8_e4m3fn", "float8_e5m2", "float8_e8m0fnu", "float4_e2m1fn_x2"
    small = {name: torch.zeros(2, 4, dtype=torch.uint8).view(getattr(torch, name)) for name in names}
    library.save_file(small | {"scale": torch.ones(1)}, path)
    with pytest.warns(UserWarning) as caught:
        assert tt.load(path) == {"scale": tt.ones(1)}
    assert all(repr(name) in str(caught[0].message) for name in names)
