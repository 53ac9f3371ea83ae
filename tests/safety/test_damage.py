"""Damaged files and pickles. Each is refused or gives sound tensors, and none costs much more memory than its size."""

import gc
import io
import json
import pickle
import struct
import tracemalloc
import warnings
import zipfile
from collections import Counter
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pytest
from file_checks import STORED
from pytorch_files import Raw, call, legacy, name, opcodes, storage, tensor, zipped
from spoiling import HUGE, WRONG_VALUES, check_inside_storage, contents
from support import THOROUGH, raw_bytes

import tinytensor as tt

MASKS = [1 << bit for bit in range(8)] + [0xFF] if THOROUGH else [0x81]
STEP = 1 if THOROUGH else 3
MOST_BYTES = 16 << 20
ARRAYS = {"a": np.arange(6, dtype="int16").reshape(2, 3), "b": np.array([1.5, 2])}
COUNTS = Counter()

both_ways = pytest.mark.parametrize("mmap", [False, True], ids=["read", "mapped"])


@pytest.fixture(scope="module", autouse=True)
def counting():
    yield
    print(f"\n{COUNTS.total()} damaged inputs: {dict(COUNTS)}")


@contextmanager
def within_memory():
    """Python's allocations are traced. A large block of the package's is still in its cache afterwards."""
    gc.collect()  # or an earlier test's garbage could land there
    tt.empty_cache()
    limit = tt.memory_stats()["cache_limit"]
    tt.set_cache_limit(HUGE)
    tracemalloc.start()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
        assert tracemalloc.get_traced_memory()[1] + tt.memory_stats()["cached_bytes"] < MOST_BYTES
    finally:
        tracemalloc.stop()
        tt.set_cache_limit(limit)


def flipped(data):
    for position in range(0, len(data), STEP):
        for mask in MASKS:
            yield position, data[:position] + bytes([data[position] ^ mask]) + data[position + 1 :]


def elements(array):
    return array.tobytes() if isinstance(array, np.ndarray) else raw_bytes(array)


def summary(loaded):
    tensors = loaded if isinstance(loaded, dict) else {"a": loaded}
    for each in tensors.values():
        if not isinstance(each, np.ndarray):
            check_inside_storage(each)
    return {key: (tensor.dtype, tensor.shape, elements(tensor)) for key, tensor in tensors.items()}


def load(path, data, mmap):
    """None if it is refused."""
    path.write_bytes(data)
    try:
        loaded = summary(tt.load(path, mmap=mmap))
    except ValueError as error:
        assert path.name in str(error)
        loaded = None
    COUNTS["files refused" if loaded is None else "files read"] += 1
    return loaded


@pytest.fixture(params=["npy", "npz", "compressed.npz", "safetensors"])
def path(request, tmp_path):
    path = tmp_path / f"data.{request.param}"
    if request.param == "compressed.npz":
        np.savez_compressed(path, **ARRAYS)
    else:
        tensors = {key: tt.tensor(array) for key, array in ARRAYS.items()}
        tt.save(tensors["a"] if request.param == "npy" else tensors, path)
    tt.load(path)  # so that its imports are not traced
    return path


@both_ways
def test_truncations_are_refused(path, mmap):
    data = path.read_bytes()
    with within_memory():
        assert [cut for cut in range(0, len(data), STEP) if load(path, data[:cut], mmap) is not None] == []


@both_ways
def test_a_flipped_byte_is_refused_or_changes_no_more_than_the_format_allows(path, mmap):
    data, whole = path.read_bytes(), summary(tt.load(path))
    with within_memory():
        results = [(position, load(path, damaged, mmap)) for position, damaged in flipped(data)]
    for (position, loaded), (_, damaged) in zip(results, flipped(data), strict=True):
        if loaded is not None and path.suffix == ".npz":  # it has checksums, and says how many members there are
            assert loaded == whole, position
        elif loaded is not None and path.suffix == ".npy":  # a smaller shape leaves bytes over, which NumPy ignores too
            with warnings.catch_warnings(action="ignore"):
                expected = np.load(io.BytesIO(damaged))
            assert (loaded["a"][1], len(loaded["a"][2])) == (expected.shape, expected.nbytes), position
        elif loaded is not None:  # all of the data must be accounted for
            assert [len(raw) for *_, raw in loaded.values()] == [len(raw) for *_, raw in whole.values()], position
    assert sum(loaded is None for _, loaded in results) > len(results) // 3


def npy(shape="(2,)", descr="'<f4'", order="False", data=bytes(8), length=None):
    header = f"{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}}}\n".encode()
    return b"\x93NUMPY\x02\x00" + struct.pack("<I", length or len(header)) + header + data


def archive(member, compression=zipfile.ZIP_STORED, **lies):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as opened:
        opened.writestr("a.npy", member)
        for field, value in lies.items():
            setattr(opened.filelist[0], field, value)
    return stream.getvalue()


LYING_NPY = [
    *(npy(shape=shape) for shape in (
        (3,), (2**28,), (2**62,), (2**32, 2**32), (-2,), (-1, -2), (0, 2**63), (2**40, 0, 2**40), (2.0,),
        (1,) * 65, ("2",), [2], None, "(" * 300, "(2,) * 10**9",
    )),
    *(npy(descr=descr) for descr in ("'<f16'", "'S5'", "'(2,)f4'", "'V2000000000'", "''", 4)),
    npy(order=2), npy(length=2**32 - 1), npy(length=2**28), npy(length=9),
]


@both_ways
def test_lying_numpy_headers_are_refused(tmp_path, mmap):
    assert load(tmp_path / "a.npy", npy(), mmap) and load(tmp_path / "a.npz", archive(npy()), mmap)
    with within_memory():
        for data in LYING_NPY:
            assert load(tmp_path / "a.npy", data, mmap) is None, data
            for compression in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
                assert load(tmp_path / "a.npz", archive(data, compression), mmap) is None, data
        for data in npy(shape=(1,)), npy(descr=[]):  # only a file by itself may have bytes to spare
            assert load(tmp_path / "a.npz", archive(data), mmap) is None, data


@both_ways
@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_an_archive_that_backs_a_lying_header_is_refused(tmp_path, compression, mmap):
    with within_memory():
        for count in 100, 2**26, 2**50:
            for lies in {"file_size": 5 * count}, {"file_size": 5 * count, "compress_size": 5 * count}:
                assert load(tmp_path / "a.npz", archive(npy((count,)), compression, **lies), mmap) is None


@both_ways
def test_what_only_looks_like_damage_is_read(tmp_path, mmap):
    assert load(tmp_path / "a.npy", npy() + b"padding", mmap) == load(tmp_path / "a.npy", npy(), mmap)
    np.savez_compressed(tmp_path / "a.npz", a=np.zeros(10**6))
    assert tt.equal(tt.load(tmp_path / "a.npz", mmap=mmap)["a"], tt.zeros(10**6, dtype=tt.float64))


def safetensors_file(length=None, **changes):
    header = json.dumps({"a": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]} | changes}).encode()
    return struct.pack("<Q", length or len(header)) + header + bytes(8)


@both_ways
def test_lying_safetensors_headers_are_refused(tmp_path, mmap):
    path = tmp_path / "a.safetensors"
    assert load(path, safetensors_file(), mmap) is not None
    lies = {
        "length": [1, 2**26, 2**63, 2**64 - 1], "dtype": ["F64", "F8_E4M3", "", 4, None],
        "shape": [[1], [3], [2**28], [2**63, 2], [-2], [2.0], [1] * 64 + [2], 2, None],
        "data_offsets": [[0, 4], [4, 12], [8, 0], [0, 2**62], [-8, 0], [0], None],
    }
    with within_memory():
        for field, values in lies.items():
            for value in values:
                assert load(path, safetensors_file(**{field: value}), mmap) is None, (field, value)


def load_checkpoint(path, data, mmap=False):
    """Whether it loads. If so, its tensors are sound."""
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    try:
        pending = [tt.load(path, mmap=mmap)]
    except ValueError as error:
        assert path.name in str(error) and not isinstance(error.__cause__, SystemError)
        COUNTS["files refused"] += 1
        return False
    for value in pending:
        if type(value) is tt.Tensor:
            check_inside_storage(value)
        elif isinstance(value, dict) and len(pending) < 1000:
            pending += dict.values(value)
    COUNTS["files read"] += 1
    return True


@both_ways
@pytest.mark.parametrize("file", ["checkpoint.pt", "pytorch.pt", "pytorch-legacy.pt"])
def test_damaged_checkpoints(tmp_path, file, mmap):
    path, data = tmp_path / file, (STORED / file).read_bytes()
    assert load_checkpoint(path, data, mmap)
    with within_memory():
        assert not any(load_checkpoint(path, data[:cut], mmap) for cut in range(0, len(data), STEP))
        results = [load_checkpoint(path, damaged, mmap) for _, damaged in flipped(data)]
    assert results.count(False) > len(results) // 4


def with_state(target, state):
    return Raw(target + opcodes(state) + b"b")


DEEP_TUPLE = Raw(b")" + b"\x85" * 20_000)
DOUBLING_TUPLE = Raw(b")" + b"q\0h\0\x86" * 80)
HOSTILE_CHECKPOINTS = [
    *(tensor(storage(count=count)) for count in (1, 3, -2, 2**28, 2**62, 2**64, 2.0, None)),
    *(tensor(offset=offset) for offset in (1, -1, 2**61, 2**64, None)),
    *(tensor(shape=shape) for shape in ((3,), (-1,), (2**28,), (2**64,), (1, 1), (2.0,), 2, DOUBLING_TUPLE)),
    *(tensor(strides=strides) for strides in ((2,), (-1,), (2**62,), (), None)),
    tensor(shape=(1,) * 65, strides=(1,) * 65), tensor(shape=(2**62, 2**62), strides=(0, 0)), tensor(dtype="float64"),
    tensor(storage("1")), tensor(storage(DOUBLING_TUPLE)), tensor(storage(cls="torch.Size")), tensor(tensor()),
    call("builtins.bytearray", 2**30), call("builtins.bytes", 2**30), call("_codecs.encode", "a", "punycode"),
    call("torch.Tensor", 2**28), call("torch.storage.UntypedStorage", 2**30), call("torch.FloatStorage", 2**28),
    *(call(cls, tensor(shape=(2**28,), strides=(0,))) for cls in ("torch.Size", "builtins.set", "collections.Counter")),
    call("torch._tensor._rebuild_from_type_v2", name("builtins.bytearray"), None, (2**30,), None),
    call("torch.Size", (tensor(),)), call("torch.load", "a.pt"), call("tinytensor.zeros", 2**28),
    name("collections.OrderedDict.fromkeys"), Raw(b"\x82\1"), Raw(name("builtins.bytearray") + opcodes((9,)) + b"\x81"),
    with_state(call("torch.serialization._get_layout", "torch.strided"), (None, {"_name": "changed"})),
    with_state(name("torch.device"), (None, {"type": 1})), with_state(name("collections.Counter"), {"a": 1}),
    with_state(call("collections.OrderedDict"), {"items": 1}), with_state(tensor(), {"a": 1}),
    *(call("torch._utils._rebuild_qtensor", storage(count=8, cls=f"torch.{cls}Storage"), 0, (2,), (1,), given, 0, None)
      for cls, given in (
        ("QInt8", None), ("QInt8", (name("torch.per_tensor_affine"), 1.0, 2**64)), ("QInt8", (tensor(), 1.0, 0)),
        ("QInt8", (name("torch.per_channel_affine"), tensor(), tensor(), 1)),
        ("QInt8", (name("torch.per_channel_affine"), tensor(shape=(2**28,), strides=(0,)), tensor(), 0)),
        ("Bool", (name("torch.per_tensor_affine"), 1.0, 0)),
    )),
    *(with_state(call("torch.ScriptObject"), state) for state in (None, (1, "__torch__.Other"), {"state": 1})),
    with_state(name("torch.qint8"), {"name": "changed"}), with_state(name("torch.ScriptObject"), {"state": 1}),
    Raw(tensor() + b"K\0K\7s"), Raw(b"}K\0a"),
    *(Raw(code + struct.pack("<I", 2**30)) for code in (b"X", b"B", b"T", b"\x8b", b"j")),
    *(Raw(code + struct.pack("<Q", 2**30)) for code in (b"\x8d", b"\x8e", b"\x96")),
    *(
        keyed for key in (DEEP_TUPLE, DOUBLING_TUPLE) for keyed in (
            {key: 1}, call("builtins.set", [key]), call("collections.OrderedDict", [[key, 1]]),
            Raw(b"(" + key + b"\x91"), Raw(b"\x8f(" + key + b"\x90"),
        )
    ),
    [Raw(opcodes(list(range(5000))) + b"q\1"), *[call("builtins.set", Raw(b"h\1"))] * 1000],
]


@both_ways
@pytest.mark.parametrize("make", [zipped, legacy])
def test_hostile_checkpoints_are_refused(tmp_path, make, mmap):
    path = tmp_path / "a.pt"
    assert load_checkpoint(path, make([1, tensor()]), mmap)
    with within_memory():
        for value in HOSTILE_CHECKPOINTS:
            assert not load_checkpoint(path, make([value, tensor()]), mmap), value
        assert load_checkpoint(path, make(Raw(tensor() + b"r\xff\xff\xff\x7f")), mmap)  # a memo index costs nothing
    assert repr(tt.strided) == "tinytensor.strided" and tt.device("cpu").type == "cpu"


@pytest.mark.parametrize("file", ["quantized.pt", "quantized.safetensors"])
def test_damaged_quantized_weights(tmp_path, file):
    path, data = tmp_path / file, (STORED.parent.parent / "freezing" / "stored" / file).read_bytes()
    assert load_checkpoint(path, data)
    with within_memory():
        assert not any(load_checkpoint(path, data[:cut]) for cut in range(0, len(data), 23 * STEP))
        results = [load_checkpoint(path, damaged) for _, damaged in islice(flipped(data), 0, None, 7)]
    assert results.count(False) > len(results) // 4


def frozen_file(suffix, changes, uses=1):
    """A weight in int8 of shape (2, 2), described so many times."""
    codes, scales = bytes([1, 2, 3, 4]), struct.pack("<2f", 1, 2)
    description = {"version": 1, "kind": "matrix", "format": "qint8", "dtype": "float32", "shape": [2, 2],
                   "strides": [2, 1]}
    if suffix == "pt":
        parts = {"codes": {"dtype": "int8", "shape": [2, 2]}, "scales": {"dtype": "float32", "shape": [2]}}
        stored = Raw(opcodes(("tinytensor.frozen", "0", description | {"parts": parts} | changes)) + b"Q")
        return zipped({"w": tensor(stored, dtype="float32")}, {"0.codes": (4, codes), "0.scales": (8, scales)})
    view = {"dtype": "float32", "shape": [2], "strides": [1], "offset": 0}
    description |= {"parts": {"codes": "c", "scales": "s"}, "tensors": {"w": view | changes.get("view", {})}} | changes
    header = json.dumps({
        "__metadata__": {"tinytensor.frozen": json.dumps([description] * uses)},
        "s": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]},
        "c": {"dtype": "I8", "shape": [2, 2], "data_offsets": [8, 12]},
        "w": {"dtype": "U8", "shape": [0], "data_offsets": [12, 12]},
    }).encode()
    return struct.pack("<Q", len(header)) + header + scales + codes


LYING_DESCRIPTIONS = [
    *({"shape": [rows, columns], "strides": [columns, 1]} for rows, columns in (
        (2, 3), (4, 1), (2**14, 2**14), (2**30, 2**30), (2**40, 2**40), (0, 2**50), (2**50, 0), (-2, -2), (2.0, 2),
    )),
    *({"strides": strides} for strides in ([0, 1], [1, 1], [2**28, 1], [-2, 1], [1], None)),
    {"shape": [4], "strides": [1]}, {"shape": [1] * 65, "strides": [1] * 65}, {"shape": 4},
    {"version": 2}, {"version": None}, {"kind": "plain"}, {"kind": "other"}, {"format": "int4"}, {"format": "float32"},
    {"format": "int2"}, {"dtype": "int8"}, {"dtype": "float"}, {"parts": {}}, {"parts": None},
]
LYING_PARTS = {
    "pt": [
        {"shape": [DOUBLING_TUPLE]},
        *({"parts": {part: {"dtype": dtype, "shape": shape}}} for part, dtype, shape in (
            ("codes", "int8", [2, 2]), ("codes", "int8", [2**28]), ("codes", "int8", [-2, -2]), ("codes", 1, [4]),
            ("other", "int8", [4]), (1, "int8", [4]),
        )),
    ],
    "safetensors": [
        *({"parts": {"codes": "c", "scales": key}} for key in ("c", "w", "other", 1, [])),
        {"tensors": {}}, {"tensors": {"w": None}}, {"view": {"offset": 3}}, {"view": {"offset": -1}},
        {"view": {"shape": [2**28]}}, {"view": {"strides": [2**62]}}, {"view": {"dtype": "complex128"}},
        *({"tensors": {key: {"dtype": "float32", "shape": [], "strides": [], "offset": 0}}} for key in ("c", "other")),
    ],
}


@pytest.mark.parametrize("suffix", LYING_PARTS)
def test_lying_descriptions_of_frozen_weights_are_refused(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    assert load_checkpoint(path, frozen_file(suffix, {})) and tt.load(path)["w"].tolist() == [1, 2]
    with within_memory():
        for changes in LYING_DESCRIPTIONS + LYING_PARTS[suffix]:
            assert not load_checkpoint(path, frozen_file(suffix, changes)), changes
        assert not load_checkpoint(path, frozen_file("safetensors", {}, uses=2))
    with pytest.raises(pickle.UnpicklingError, match="newer release"):
        tt.load(io.BytesIO(frozen_file(suffix, {"version": 2})), weights_only=False)


def test_a_legacy_storage_is_never_left_unread(tmp_path):
    assert not load_checkpoint(tmp_path / "a.pt", legacy(tensor(), {}))
    assert not load_checkpoint(tmp_path / "a.pt", legacy([storage(), storage(count=0)], {"0": (0, b"")}))


@pytest.mark.parametrize("make", [zipped, legacy])
def test_a_large_truncated_checkpoint_is_refused_before_it_is_read(tmp_path, make):
    keys, count = "0123456789", 1 << 20
    data = make([tensor(storage(key, count)) for key in keys], dict.fromkeys(keys, (count, bytes(4 * count))))
    assert load_checkpoint(tmp_path / "a.pt", data)
    data = data[:-9]
    with within_memory():
        assert not load_checkpoint(tmp_path / "a.pt", data)


def filled_deque():
    deque = tt.TensorDeque(1, 5)
    deque.extend(tt.ones(2, 3))
    return deque


PICKLABLE = {
    "Tensor": lambda: tt.arange(6, dtype=tt.int16).view(2, 3).t(), "UntypedStorage": lambda: tt.UntypedStorage([1, 2]),
    "Size": lambda: tt.Size([2, 3]), "device": lambda: tt.device("cpu:0"), "Generator": tt.Generator,
    "TensorDeque": filled_deque, "dtype": lambda: tt.int8, "layout": lambda: tt.strided,
    "memory_format": lambda: tt.preserve_format, "finfo": tt.finfo, "iinfo": lambda: tt.iinfo(tt.int8),
    "max": lambda: tt.ones(2).max(0),
}


def use(value):
    for each in contents(value):
        repr(each)
        if type(each) is tt.Generator:
            tt.rand(2, generator=each)
        if type(each) is tt.TensorDeque:
            each.extend(each.view())
            each = each.view()
        if type(each) is tt.Tensor:
            check_inside_storage(each)
            each.clone()


class Unpickler(pickle._Unpickler):
    """The one in C allocates whatever a damaged length asks for. No damaged name may leave the package."""

    def find_class(self, module, name):
        if module.partition(".")[0] != "tinytensor":
            raise pickle.UnpicklingError(module)
        return super().find_class(module, name)


@pytest.mark.parametrize("name", PICKLABLE)
def test_damaged_pickles(name):
    data = pickle.dumps(PICKLABLE[name](), 4)
    use(Unpickler(io.BytesIO(data)).load())
    with within_memory():
        for position, damaged in [*((None, data[:length]) for length in range(len(data))), *flipped(data)]:
            try:
                loaded = Unpickler(io.BytesIO(damaged)).load()
            except Exception as error:
                assert not isinstance(error, SystemError), damaged
                COUNTS["pickles refused"] += 1
            else:
                assert position is not None, "a truncated pickle was read"
                COUNTS["pickles read"] += 1
                use(loaded)


def rebuilt(function, args, state=None):
    if type(args) is not tuple:
        raise TypeError("pickle passes on nothing but a tuple")
    value = function(*args)
    if state is not None:
        value.__setstate__(state)
    return value


def with_one_part_replaced(parts, make):
    yield make()
    for at, part in enumerate(parts if type(parts) in (tuple, list) else ()):
        for damaged in with_one_part_replaced(part, make):
            yield type(parts)([*parts[:at], damaged, *parts[at + 1 :]])


@pytest.mark.filterwarnings("ignore:.*'np.bool' scalars:DeprecationWarning")  # newer NumPy refuses them as ints
@pytest.mark.parametrize("name", ["Tensor", "UntypedStorage", "Size", "device", "Generator", "TensorDeque"])
def test_damaged_states(name):
    function, *parts = PICKLABLE[name]().__reduce_ex__(4)[:3]
    use(rebuilt(function, *parts))
    for how, make in WRONG_VALUES.items():
        for damaged in list(with_one_part_replaced(parts, make))[1:]:
            try:
                value = rebuilt(function, *damaged)
            except (TypeError, ValueError, RuntimeError, IndexError, ArithmeticError, MemoryError):
                COUNTS["states refused"] += 1
            else:
                assert how != "object()", damaged
                COUNTS["states read"] += 1
                use(value)


@pytest.mark.parametrize("strides", [(3, 0), (0, 3), (1, 1), (2, 2), (-2, 1)])
def test_strides_that_are_not_gapless_are_refused(strides):
    with pytest.raises((ValueError, RuntimeError), match="unpickling"):
        tt._rebuild_tensor(bytes(4), "uint8", (2, 2), strides)
