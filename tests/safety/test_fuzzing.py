"""Small files that would cost a reader far more than their size. `tools/fuzz.py` looks for more of them."""

import io
import struct
import zipfile

import numpy as np
import pytest
from pytorch_files import Raw, call, legacy, name, opcodes, storage, tensor, zipped

import tinytensor as tt

MANY = 10_000
AGAIN = Raw(b"h\1")
COLLIDING = [i * (2**61 - 1) for i in range(MANY)]


def load(data):
    return tt.load(io.BytesIO(data))


def remembered(value):
    """`AGAIN` stands for it from here on."""
    return Raw(opcodes(value) + b"q\1")


def doubling_frozenset():
    return b"(\x91" + b"q\0000(h\0K\1\x86h\0K\2\x86\x91" * 40


def used_as_a_key_again_and_again(key):
    return [remembered(key), Raw(b"\x8f(" + AGAIN * MANY + b"\x90")]


SLOW_KEYS = {
    "one hash, at once": dict.fromkeys(COLLIDING),
    "one hash, one by one": Raw(b"}" + b"".join(opcodes(key) + b"Ns" for key in COLLIDING)),
    "one hash, in a set": call("builtins.set", COLLIDING),
    "one hash, in pairs": call("collections.OrderedDict", [[key, 0] for key in COLLIDING]),
    "equal frozensets": Raw(b"(" + doubling_frozenset() * 2 + b"\x91"),
    "a wide tuple": used_as_a_key_again_and_again((None,) * MANY),
    "a long Size": used_as_a_key_again_and_again(call("torch.Size", (1,) * MANY)),
    "a long int": used_as_a_key_again_and_again(1 << 1_000_000),
}


@pytest.mark.parametrize("make", [zipped, legacy])
@pytest.mark.parametrize("kind", SLOW_KEYS)
def test_keys_that_are_slow_to_hash_are_refused(kind, make):
    with pytest.raises(ValueError, match="very long to hash"):
        load(make([SLOW_KEYS[kind], tensor()]))


def test_many_honest_keys_are_read():
    shared = tuple(range(300))
    value = [
        {(i, str(i)): i for i in range(MANY)}, {i / 7 for i in range(MANY)}, [{shared: i} for i in range(MANY)],
        [frozenset([0.5]) for _ in range(MANY)], {frozenset((i, i) for i in range(200)): 1},
    ]
    for protocol in 2, 4:
        tt.save(value, file := io.BytesIO(), pickle_protocol=protocol)
        assert load(file.getvalue()) == value


FROM_TYPE, PARAMETER = "torch._tensor._rebuild_from_type_v2", "torch._utils._rebuild_parameter"
REUSABLE = {
    "arguments": call(PARAMETER, tensor(), *[None] * 99),
    "inner arguments": call(FROM_TYPE, name(PARAMETER), None, (tensor(), *[None] * 99), None),
    "nested calls": call(FROM_TYPE, name(FROM_TYPE), None, (name(PARAMETER), None, (tensor(),), None), None),
    "dtype": Raw(opcodes("torch") + opcodes("float8_" + "x" * MANY) + b"\x93"),
    "location": storage(location="x" * MANY),
    "device": call("torch.device", "cpu", 10**4000),
}


@pytest.mark.parametrize("kind", REUSABLE)
def test_what_is_long_and_can_be_used_again_for_nothing_is_refused(kind):
    with pytest.raises(ValueError, match="damaged"):
        load(zipped([REUSABLE[kind]]))


def npy(header):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + bytes(8)


@pytest.mark.parametrize("descr", [
    "'M8[s/0]'", "'<m8[2D/4294967296]'", r"'datetime64[s\x2f' '0]'", "[('a', [('b', b'M8[s/0]')])]",
    "('i8', 'M8[s/0]')", pytest.param("-" * 9000 + "1", id="deep"),
])
def test_a_header_that_numpy_or_python_cannot_survive_is_refused(descr):
    with pytest.raises(ValueError, match="load: "):
        load(npy(f"{{'descr': {descr}, 'fortran_order': False, 'shape': (1,)}}"))


def test_unusual_headers_are_read():
    assert load(npy("{'descr': '<f4', 'fortran_order': False, 'shape': (1L, 2L), }")).shape == (1, 2)
    np.savez(file := io.BytesIO(), a=np.ones(1), b=np.zeros(1, [("speed [m/s]", "f4"), ("when", "M8[s]")]))
    assert load(file.getvalue())["b"].dtype.names == ("speed [m/s]", "when")


def archive(member, compression, **lies):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as opened:
        opened.writestr("a.npy", member)
        for field, value in lies.items():
            setattr(opened.filelist[0], field, value)
    return file.getvalue()


@pytest.mark.parametrize("compression", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_member_is_not_unpacked_beyond_its_length(compression):
    np.save(file := io.BytesIO(), np.zeros(3 << 20, np.uint8))
    assert load(archive(file.getvalue(), compression))["a"].shape == (3 << 20,)
    with pytest.raises(ValueError, match="longer than its 100 bytes"):
        load(archive(file.getvalue(), compression, file_size=100))


def test_a_huge_lzma_dictionary_is_refused():
    data = archive(npy("{'descr': '<f4', 'fortran_order': False, 'shape': (2,)}"), zipfile.ZIP_LZMA)
    at = data.index(b"a.npy") + 10
    with pytest.raises(ValueError, match="(?i)memory usage limit"):
        load(data[:at] + b"\xff" * 4 + data[at + 4 :])
