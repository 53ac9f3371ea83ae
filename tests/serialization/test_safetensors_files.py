import json

import pytest
from file_checks import STORED, AnyFormat, ManyTensors, is_read_only, properties, refused
from support import DTYPES, raw_bytes

import tinytensor as tt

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
@pytest.mark.parametrize("padding", range(8))
@pytest.mark.parametrize(("code", "dtype"), [("F64", tt.float64), ("BF16", tt.bfloat16), ("C64", tt.complex64)])
def test_data_at_any_alignment(path, code, dtype, padding, mmap):
    expected = tt.arange(3).to(dtype)
    write_by_hand(path, code, [3], raw_bytes(expected), padding=padding)
    loaded = tt.load(path, mmap=mmap)["a"]
    assert properties(loaded) == properties(expected) and is_read_only(loaded) == mmap


def test_bad_headers(path):
    write_by_hand(path, "F32", [10**12], bytes(4), claimed=4 * 10**12)
    refused(path, "truncated")
    write_by_hand(path, "F4", [2], bytes(1))
    refused(path, "'a' is of dtype 'F4', which tinytensor lacks")
    entries = [json.dumps({"dtype": code, "shape": [], "data_offsets": [0, 1]}) for code in ("U8", "I8")]
    header = '{{"a": {}, "a": {}}}'.format(*entries).encode()
    path.write_bytes(len(header).to_bytes(8, "little") + header + bytes(1))
    refused(path, "'a' has two values")
    path.write_bytes(b"\xff" * 99)
    refused(path, "header too large")


def test_what_the_format_cannot_hold(path):
    with pytest.raises(ValueError, match="reserves the key '__metadata__'"):
        tt.save({"__metadata__": tt.ones(1)}, path)
    with pytest.raises(TypeError, match=r"complex128.*\.npz"):
        tt.save(tt.ones(1, dtype=tt.complex128), path)
    assert not list(path.parent.iterdir())


def test_a_dict_keeps_its_order(path):
    tt.save({"z": tt.ones(1, dtype=tt.int8), "a": tt.ones(1, dtype=tt.int64), "m": tt.ones(1)}, path)
    assert list(tt.load(path)) == ["z", "a", "m"]


@pytest.mark.parametrize("length", [0x7B, 0x280, 0x3C, 0x88B1F])
def test_a_header_length_that_looks_like_another_format(tmp_path, length):
    (tmp_path / "data").write_bytes(length.to_bytes(8, "little") + b"{}".ljust(length))
    assert tt.load(tmp_path / "data") == {}


def test_the_stored_bfloat16():
    assert properties(tt.load(STORED / "bfloat16.safetensors")) == (tt.bfloat16, (2,), [1.5, -2])
