import json

import pytest
from file_checks import STORED, AnyFormat, ManyTensors, facts, is_read_only, refused
from support import DTYPES

import tinytensor as tt

pytest.importorskip("safetensors", "0.8")

STORABLE = tuple(dtype for dtype in DTYPES if dtype != "complex128")


class TestSafetensors(AnyFormat, ManyTensors):
    suffix, dtypes = ".safetensors", STORABLE


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.safetensors"


def write_by_hand(path, dtype, shape, data, claimed=None, padding=0):
    header = json.dumps({"a": {"dtype": dtype, "shape": shape, "data_offsets": [0, claimed or len(data)]}})
    path.write_bytes((len(header) + padding).to_bytes(8, "little") + header.encode() + b" " * padding + data)


@pytest.mark.parametrize("mmap", [False, True])
def test_to_and_from_pytorch(path, mmap):
    torch, library = pytest.importorskip("torch"), pytest.importorskip("safetensors.torch")
    theirs = {dtype: torch.arange(6).view(2, 3).to(getattr(torch, dtype)) for dtype in STORABLE}
    library.save_file(theirs, path, {"format": "pt"})
    ours = tt.load(path, mmap=mmap)
    tt.save({dtype: tensor.t() for dtype, tensor in ours.items()}, path)
    back = library.load_file(path)
    for dtype, tensor in theirs.items():
        assert facts(ours[dtype]) == (getattr(tt, dtype), (2, 3), tensor.tolist())
        assert facts(back[dtype]) == facts(tensor.t())


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("padding", range(8))
@pytest.mark.parametrize(("code", "dtype"), [("F64", tt.float64), ("BF16", tt.bfloat16), ("C64", tt.complex64)])
def test_data_at_any_alignment(path, code, dtype, padding, mmap):
    expected = tt.arange(3).to(dtype)
    write_by_hand(path, code, [3], bytes(expected), padding=padding)
    loaded = tt.load(path, mmap=mmap)["a"]
    assert facts(loaded) == facts(expected) and is_read_only(loaded) == mmap


def test_bad_headers(path):
    write_by_hand(path, "F32", [10**12], bytes(4), claimed=4 * 10**12)
    refused(path, "truncated")
    write_by_hand(path, "F8_E4M3", [1], bytes(1))
    refused(path, "'a' is of dtype F8_E4M3")
    path.write_bytes(b"\xff" * 99)
    refused(path, "header too large")


def test_what_the_format_cannot_hold(path):
    with pytest.raises(ValueError, match="reserves the key '__metadata__'"):
        tt.save({"__metadata__": tt.ones(1)}, path)
    with pytest.raises(TypeError, match=r"complex128.*\.npz"):
        tt.save(tt.ones(1, dtype=tt.complex128), path)
    assert not list(path.parent.iterdir())


def test_the_stored_bfloat16():
    assert facts(tt.load(STORED / "bfloat16.safetensors")) == (tt.bfloat16, (2,), [1.5, -2])
