"""The 8-bit floats keep every bit in each format that has them."""

import pickle

import pytest
from file_checks import STORED

import tinytensor as tt

# With the values of the bytes 0x38 and 0x41.
FLOAT8 = {
    "float8_e4m3fn": [1, 2.25], "float8_e4m3fnuz": [0.5, 1.125], "float8_e5m2": [0.5, 2.5],
    "float8_e5m2fnuz": [0.25, 1.25], "float8_e8m0fnu": [2.0**-71, 2.0**-62],
}


def every_value(library):
    """Each dtype has a storage of its own, or PyTorch would refuse to save them."""
    return {name: library.arange(256).to(library.uint8).view(getattr(library, name)).view(2, 128) for name in FLOAT8}


def check(library, tensors):
    assert tensors.keys() == FLOAT8.keys()
    for name, tensor in tensors.items():
        assert (tensor.dtype, tensor.shape) == (getattr(library, name), (2, 128))
        assert tensor.view(library.uint8).flatten().tolist() == list(range(256))
        assert tensor.float()[0, [0x38, 0x41]].tolist() == FLOAT8[name]


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("file", ["float8.pt", "float8.safetensors", "pytorch-float8.pt"])
def test_the_stored_files(file, mmap):
    check(tt, tt.load(STORED / file, mmap=mmap))


def test_pickles():
    check(tt, pickle.loads((STORED / "float8.pickle").read_bytes()))
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        check(tt, pickle.loads(pickle.dumps(every_value(tt), protocol)))


@pytest.mark.parametrize("zipped", [True, False], ids=["zip", "legacy"])
def test_to_and_from_pytorch(tmp_path, zipped):
    torch, path = pytest.importorskip("torch"), tmp_path / "a.pt"
    theirs = {name: torch.nn.Parameter(tensor) for name, tensor in every_value(torch).items()}
    torch.save(theirs, path, _use_new_zipfile_serialization=zipped)
    check(tt, ours := tt.load(path))
    tt.save(ours, path, _use_new_zipfile_serialization=zipped)
    check(torch, back := torch.load(path))
    assert all(type(each) is torch.nn.Parameter and each.requires_grad for each in back.values())


def test_to_and_from_safetensors(tmp_path):
    torch, library = pytest.importorskip("torch"), pytest.importorskip("safetensors.torch")
    library.save_file(every_value(torch), path := tmp_path / "a.safetensors")
    check(tt, ours := tt.load(path))
    tt.save({name: tensor.t().contiguous().t() for name, tensor in ours.items()}, path)
    check(torch, library.load_file(path))


@pytest.mark.parametrize("suffix", ["npy", "npz"])
@pytest.mark.parametrize("name", FLOAT8)
def test_numpys_formats_refuse_them(tmp_path, name, suffix):
    with pytest.raises(TypeError, match=rf"is {name}, .*\.safetensors"):
        tt.save(every_value(tt)[name], tmp_path / f"a.{suffix}")
