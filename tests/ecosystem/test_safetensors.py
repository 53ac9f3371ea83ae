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


def test_a_dtype_that_we_lack_is_refused(path):
    torch, library = pytest.importorskip("torch"), pytest.importorskip("safetensors.torch")
    library.save_file({"packed": torch.zeros(2, 4, dtype=torch.uint8).view(torch.float4_e2m1fn_x2)}, path)
    with pytest.raises(ValueError, match="'packed' is of dtype 'F4'"):
        tt.load(path)


def test_the_metadata_survives(path):
    from safetensors import safe_open
    from safetensors.numpy import save_file

    def metadata():
        with safe_open(path, "np") as file:
            return file.metadata()

    theirs = {"format": "np", "licence": "é"}
    save_file({"a": np.ones(1)}, path, theirs)
    loaded = tt.load(path)
    tt.save(loaded, path)
    assert loaded.metadata == metadata() == theirs
    tt.save(tt.nn.Linear(1, 1).state_dict(), path)
    assert metadata()["format"] == "pt"
