"""`save` and `load` with NumPy's formats, and their arguments."""

import io
import pickle
import re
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


def check_left_out(path, dtype, **options):
    """A file of one array has no rest to load."""
    if path.suffix == ".npy":
        refused(path, f"only .*{re.escape(dtype)}", **options)
    else:
        with pytest.warns(UserWarning, match=rf"a\.npz.*'a' \({re.escape(dtype)}\)"):
            assert tt.load(path, **options) == {}


@both_ways
@pytest.mark.parametrize("dtype", ["<U1", "S4", "V2", "datetime64[s]", [("x", "<f4")]], ids=str)
def test_a_dtype_that_we_lack(file_of, dtype, mmap):
    stream = io.BytesIO()
    np.save(stream, np.zeros(3, dtype))
    check_left_out(file_of(stream.getvalue()), str(np.dtype(dtype)), mmap=mmap)


@both_ways
@pytest.mark.parametrize("savez", [np.savez, np.savez_compressed])
def test_the_rest_of_an_archive_loads(tmp_path, savez, mmap):
    savez(tmp_path / "a.npz", before=np.array(1), names=np.array(["ash"]), any=np.array([None]), after=np.array(2))
    with pytest.warns(UserWarning, match=r"'names' \(<U3\), 'any' \(object\)"):
        assert tt.load(tmp_path / "a.npz", mmap=mmap) == {"before": 1, "after": 2}


@both_ways
def test_arrays_in_a_row_and_trailing_bytes(tmp_path, mmap):
    with open(tmp_path / "a.npy", "w+b") as file:
        tt.save(tt.arange(3, dtype=tt.int8), file)
        np.save(file, np.arange(2.0))
        file.write(b"padding")
        file.seek(0)
        assert [tt.load(file, mmap=mmap).tolist() for _ in range(2)] == [[0, 1, 2], [0, 1]]
        assert file.read() == b"padding"


def test_more_members_than_a_plain_archive_counts(tmp_path):
    tt.save(dict.fromkeys(map(str, range(65_536)), tt.ones(1)), tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as archive:
        assert len(archive) == 65_536 and archive["65535"] == 1


def test_an_object_array_is_never_unpickled(file_of, tmp_path):
    class Tripwire:
        def __reduce__(self):
            return (tmp_path / "tripped").touch, ()

    stream = io.BytesIO()
    np.save(stream, np.array([Tripwire()]))
    check_left_out(file_of(stream.getvalue()), "object", weights_only=False)
    assert not (tmp_path / "tripped").exists()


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


def test_the_file_is_given_once_by_either_name(tmp_path):
    path = tmp_path / "a.npy"
    tt.save(obj=tt.ones(1), f=path)
    assert tt.load(path=path).item() == 1
    tt.save(obj=tt.zeros(1), path=path)
    assert tt.load(f=path).item() == 0
    for arguments in {}, {"f": path, "path": path}, {"f": 3}, {"f": io.StringIO()}:
        with pytest.raises(TypeError, match="load: "):
            tt.load(**arguments)
        with pytest.raises(TypeError, match="save: "):
            tt.save(tt.ones(1), **arguments)
