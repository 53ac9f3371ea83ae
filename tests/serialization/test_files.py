"""`save` and `load` with NumPy's formats, and their arguments."""

import io
import pickle
import zipfile

import numpy as np
import pytest
from file_checks import STORED, AnyFormat, ManyTensors, is_mapped, is_read_only, refused
from numpy.lib import format as npy
from support import NUMPY_DTYPES, allocations, assert_same, noise

import tinytensor as tt

both_ways = pytest.mark.parametrize("mmap", [False, True], ids=["read", "mapped"])


class TestNpy(AnyFormat):
    suffix, dtypes = ".npy", NUMPY_DTYPES


class TestNpz(AnyFormat, ManyTensors):
    suffix, dtypes = ".npz", NUMPY_DTYPES


def npy_bytes(shape, descr="<f4", data=b""):
    stream = io.BytesIO()
    npy.write_array_header_1_0(stream, {"shape": shape, "descr": descr, "fortran_order": False})
    return stream.getvalue() + data


@pytest.fixture(params=["npy", "stored", "deflated"])
def file_of(request, tmp_path):
    """Puts the bytes of one array into a file, by themselves or as an archive's member."""
    def write(data):
        if request.param == "npy":
            (tmp_path / "a.npy").write_bytes(data)
            return tmp_path / "a.npy"
        with zipfile.ZipFile(tmp_path / "a.npz", "w", getattr(zipfile, f"ZIP_{request.param.upper()}")) as archive:
            archive.writestr("a.npy", data)
        return tmp_path / "a.npz"
    return write


@both_ways
@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("dtype", ["?", "<i2", ">i2", ">f8", "<c8", ">c16", ">f2", "<u8"])
def test_what_numpy_writes(file_of, dtype, version, mmap):
    cube = noise((2, 3, 4), np.dtype(dtype).name).astype(dtype)
    for array in (cube, np.asfortranarray(cube), cube[1, 2, 3, ...], cube[:, :0]):
        stream = io.BytesIO()
        npy.write_array(stream, array, version)
        loaded = tt.load(file_of(stream.getvalue()), mmap=mmap)
        loaded = loaded["a"] if isinstance(loaded, dict) else loaded
        assert_same(loaded, array)
        assert is_read_only(loaded) == mmap
        del loaded  # Windows cannot overwrite a mapped file


@both_ways
@pytest.mark.parametrize("savez", [np.savez, np.savez_compressed])
def test_numpys_archives(tmp_path, savez, mmap):
    arrays = {"k" * length: noise((300, 500), "float64", length) for length in range(1, 9)}  # at every alignment
    savez(tmp_path / "a.npz", np.arange(3), **arrays)
    loaded = tt.load(tmp_path / "a.npz", mmap=mmap)
    assert loaded.pop("arr_0").tolist() == [0, 1, 2] and list(loaded) == list(arrays)
    for key, array in arrays.items():
        assert_same(loaded[key], array)


def test_numpys_own_files_are_mapped(tmp_path):
    np.save(tmp_path / "a.npy", np.asfortranarray(noise((3, 4))))
    np.savez(tmp_path / "a.npz", bytes=noise(9, "uint8"))
    before = allocations()
    assert is_mapped(tt.load(tmp_path / "a.npy", mmap=True), tmp_path / "a.npy")
    assert is_mapped(tt.load(tmp_path / "a.npz", mmap=True)["bytes"], tmp_path / "a.npz")
    assert allocations() == before


def test_numpy_reads_what_we_write(tmp_path):
    tensor = tt.arange(6).view(2, 3).t()
    tt.save(tensor, tmp_path / "a.npy")
    tt.save({"file": tensor, "a/é": tensor}, tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as archive:
        for array in (np.load(tmp_path / "a.npy"), archive["file"], archive["a/é"]):
            assert array.flags.c_contiguous and array.tolist() == tensor.tolist()


@both_ways
@pytest.mark.parametrize(("data", "cause"), [
    (npy_bytes((10**15,), data=bytes(8)), "claims 4000000000000000 bytes"),
    (npy_bytes((2**62, 2**62)), "claims"),
    (npy_bytes((-1,), data=bytes(8)), "negative"),
    (npy_bytes((0, 2**70)), ""),
    (npy_bytes((1,) * 70, data=bytes(4)), "dim"),
    (npy_bytes((2,), "<U1", bytes(4)), "claims 8 bytes"),
    (b"\x93NUMPY\x09\x00" + bytes(99), "version"),
    (pickle.dumps([1.5] * 9), "magic"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_bad_headers(file_of, data, cause, mmap):
    refused(file_of(data), cause, mmap=mmap)


ONLY_NUMPYS = [
    np.array([["ash", "é🙂"], ["", "elm"]]), np.array([["a", "b", "c"], ["d", "e", "f"]], ">U2").T, np.array([b"a\0b"]),
    np.array("2020-02-29T12", "M8[s]"), np.array([3, "NaT"], "m8[ms]"), np.zeros((0, 2), "U3"), np.zeros(3, "V2"),
    np.array([(1.5, ("é", [1, 2]))], np.dtype([("x", ">f4"), ("y", [("s", "U1"), ("v", "i8", 2)])], align=True)),
]


def facts(array):
    return type(array), array.dtype, array.shape, array.flags.f_contiguous, repr(array.tolist())


@both_ways
@pytest.mark.parametrize("array", ONLY_NUMPYS, ids=lambda array: array.dtype.str)
def test_a_dtype_that_only_numpy_has_comes_as_its_array_and_is_saved_back(file_of, array, mmap):
    np.save(stream := io.BytesIO(), array)
    path = file_of(stream.getvalue())
    loaded = tt.load(path, mmap=mmap)
    tt.save(loaded, copy := path.with_stem("copy"))
    back = np.load(io.BytesIO(copy.read_bytes()))
    if path.suffix == ".npz":
        loaded, back = loaded["a"], back["a"]
    assert facts(loaded) == facts(back) == facts(array) and loaded.flags.writeable != mmap


def test_a_member_that_is_no_array_comes_as_bytes_and_is_saved_back(tmp_path):
    np.savez(path := tmp_path / "a.npz", ids=np.array(7))
    np.save(stream := io.BytesIO(), np.array(8))
    with zipfile.ZipFile(path, "a") as archive:
        archive.mkdir("notes")
        for name, data in {"notes/README": b"text", "empty": b"", "unsuffixed": stream.getvalue()}.items():
            archive.writestr(name, data)
    expected = {"ids": 7, "notes/README": b"text", "empty": b"", "unsuffixed": 8}
    assert tt.load(path) == expected
    tt.save(tt.load(path), path)
    with np.load(path) as archive:
        assert dict(archive) == expected


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(("names", "cause"), [
    (["a.npy", "a.npy"], "two members called 'a.npy'"), (["a.npy", "a"], "two members for the key 'a'"),
])
def test_a_key_with_two_values_is_refused(tmp_path, names, cause):
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        for number, name in enumerate(names):
            archive.writestr(name, npy_bytes((), "u1", bytes([number])))
    refused(tmp_path / "a.npz", cause)


def test_an_archive_without_an_array_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        archive.writestr("README", "text")
    refused(tmp_path / "a.npz", "neither")


@both_ways
def test_arrays_in_a_row_and_trailing_bytes(tmp_path, mmap):
    with open(tmp_path / "a.npy", "w+b") as file:
        tt.save(tt.arange(3, dtype=tt.int8), file)
        np.save(file, np.arange(2.0))
        file.write(b"padding")
        file.seek(0)
        assert [tt.load(file, mmap=mmap).tolist() for _ in range(2)] == [[0, 1, 2], [0, 1]]
        assert file.read() == b"padding"
    refused(tmp_path / "a.npy", "several saves in a row", mmap=mmap)


def test_more_members_than_a_plain_archive_counts(tmp_path):
    tt.save(dict.fromkeys(map(str, range(65_536)), tt.ones(1)), tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as archive:
        assert len(archive) == 65_536 and archive["65535"] == 1


def test_an_object_array_is_unpickled_only_if_trusted(file_of, tmp_path):
    class Tripwire:
        def __reduce__(self):
            return (tmp_path / "tripped").touch, ()

    stream = io.BytesIO()
    np.save(stream, np.array([Tripwire()]))
    path = file_of(stream.getvalue())
    refused(path, "object array.*weights_only=False")
    assert not (tmp_path / "tripped").exists()
    tt.load(path, weights_only=False)
    assert (tmp_path / "tripped").exists()


def test_an_object_array_is_saved_as_numpy_does(tmp_path):
    array = np.array([[None, {"a": 1}]])
    tt.save({"any": array}, path := tmp_path / "a.npz")
    refused(path, "'any.npy'.*object array")
    with np.load(path, allow_pickle=True) as archive:
        assert facts(archive["any"]) == facts(tt.load(path, weights_only=False)["any"]) == facts(array)


def test_a_flipped_bit_in_an_archive_is_noticed(tmp_path):
    tt.save(tt.zeros(10_000), tmp_path / "a.npz")
    data = bytearray((tmp_path / "a.npz").read_bytes())
    data[20_000] ^= 1
    (tmp_path / "a.npz").write_bytes(data)
    refused(tmp_path / "a.npz", "CRC")


@pytest.mark.parametrize(("obj", "name", "error", "cause"), [
    (tt.ones(1).bfloat16(), "a.npy", TypeError, r"bfloat16.*\.safetensors"),
    ({"w": tt.ones(1).bfloat16()}, "a.npz", TypeError, r"'w' is bfloat16.*\.safetensors"),
    ({"w": tt.ones(1)}, "a.npy", TypeError, r"one tensor; use \.npz"),
    ([tt.ones(1)], "a.npz", TypeError, "not list"),
    ({"w": {"v": tt.ones(1)}}, "a.npz", TypeError, "'w' must be a Tensor, not dict"),
    ({"m": np.ma.array([1], mask=[True])}, "a.npz", TypeError, "'m' is of the class MaskedArray"),
    (np.zeros(1, np.dtype("S1", metadata={"encoding": "utf-8"})), "a.npy", TypeError, "cannot hold whole"),
    (np.zeros(1, [(f"field {i}", "u1") for i in range(900)]), "a.npy", TypeError, "cannot hold whole"),
    ({"text": b""}, "a.npz", TypeError, "only beside an array"),
    ({"w": tt.ones(1), "w.npy": b""}, "a.npz", ValueError, "'w.npy' would load as something else"),
    ({"w": tt.ones(1), "v": npy_bytes((0,))}, "a.npz", ValueError, "'v' would load as something else"),
    (tt.nn.ReLU().state_dict(), "a.npz", ValueError, "no room for the dict's _metadata"),
    ({1: tt.ones(1)}, "a.npz", TypeError, "key 1"),
    ({"\udc80": tt.ones(1)}, "a.npz", ValueError, "UTF-8"),
    ({"a\0b": tt.ones(1)}, "a.npz", ValueError, "NUL"),
    ({"k" * 70_000: tt.ones(1)}, "a.npz", ValueError, "too long"),
])
def test_what_cannot_be_saved(tmp_path, obj, name, error, cause):
    with pytest.raises(error, match=f"{name}.*{cause}"):
        tt.save(obj, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_pytorchs_arguments():
    path = STORED / "tensor.npy"
    assert tt.equal(tt.load(path, map_location="cpu", weights_only=True), tt.load(path, tt.device("cpu")))
    with pytest.raises(RuntimeError, match="cuda"):
        tt.load(path, map_location="cuda")
    with pytest.raises(RuntimeError, match="cuda"):
        tt.load(path, map_location={"cpu": "cuda"})
    assert tt.equal(tt.load(path, lambda storage, location: storage, mmap=None, weights_only=None), tt.load(path))


def test_the_file_is_a_path_or_a_binary_file_object(tmp_path):
    path = tmp_path / "a.npy"
    tt.save(obj=tt.ones(1), f=path)
    assert tt.load(f=path).item() == 1
    for wrong in None, 3, io.StringIO():
        with pytest.raises(TypeError, match="load: "):
            tt.load(wrong)
        with pytest.raises(TypeError, match="save: "):
            tt.save(tt.ones(1), wrong)


def test_the_stored_text():
    names, day, readme = tt.load(STORED / "text.npz").values()
    assert (names.tolist(), str(day), readme) == (["ash", "é"], "2020-02-29", b"text")
