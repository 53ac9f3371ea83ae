import ctypes
import weakref
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from functools import partial

import numpy as np
import pytest
from support import DTYPES, NUMPY_DTYPES, NUMPY_HAS_FULL_DLPACK, noise, output_of

import tinytensor as tt

NAME = b"dltensor_versioned"
Deleter = ctypes.CFUNCTYPE(None, c_void_p)
new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, ctypes.c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
pointer_of = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


class Managed(ctypes.Structure):
    _fields_ = [
        ("major", c_uint32), ("minor", c_uint32), ("context", c_void_p), ("deleter", Deleter), ("flags", c_uint64),
        ("data", c_void_p), ("device", c_int32), ("device_id", c_int32), ("rank", c_int32), ("kind", c_uint8),
        ("bits", c_uint8), ("lanes", c_uint16), ("sizes", ctypes.POINTER(c_int64)),
        ("strides", ctypes.POINTER(c_int64)), ("byte_offset", c_uint64),
    ]


def pair(a, b):
    return (c_int64 * 2)(a, b)


class Producer:
    """A hand-made capsule of 2 by 2 int32 values, which counts the calls of its deleter."""

    def __init__(self, **changes):
        self.values, self.deletions = np.arange(8, dtype=np.int32), []
        fields = {
            "major": 1, "minor": 9, "deleter": Deleter(self.deletions.append), "data": self.values.ctypes.data,
            "device": 1, "rank": 2, "bits": 32, "lanes": 1, "sizes": pair(2, 2),
        }
        self.managed = Managed(**fields | changes)
        self.capsule = new_capsule(ctypes.addressof(self.managed), NAME, None)


def flags_of(tensor, **options):
    capsule = tensor.__dlpack__(max_version=(1, 0), **options)
    return Managed.from_address(pointer_of(capsule, NAME)).flags


@pytest.mark.parametrize(("changes", "expected"), [
    ({}, [[0, 1], [2, 3]]), ({"byte_offset": 12, "strides": pair(-1, 4)}, [[3, 7], [2, 6]]),
    ({"rank": 0, "sizes": None}, 0), ({"sizes": pair(2, 0), "data": None}, [[], []]),
])
def test_the_deleter_runs_once_when_the_last_view_dies(changes, expected):
    producer = Producer(**changes)
    view = tt.from_dlpack(producer.capsule).detach()
    assert view.tolist() == expected and not producer.deletions
    with pytest.raises(RuntimeError, match="consumed"):
        tt.from_dlpack(producer.capsule)
    del view
    assert len(producer.deletions) == 1


def test_the_deleter_may_be_null():
    producer = Producer(deleter=Deleter())
    assert tt.from_dlpack(producer.capsule).tolist() == [[0, 1], [2, 3]]


@pytest.mark.parametrize(("changes", "error"), [
    ({"major": 2}, BufferError), ({"device": 2}, BufferError), ({"lanes": 4}, BufferError), ({"bits": 4}, BufferError),
    ({"kind": 9}, BufferError), ({"sizes": None}, BufferError), ({"data": None}, BufferError),
    ({"rank": -1}, RuntimeError), ({"rank": 65}, RuntimeError), ({"sizes": pair(2, -1)}, RuntimeError),
    ({"sizes": pair(2**40, 2**40)}, RuntimeError), ({"strides": pair(2**62, 1)}, ValueError),
])
def test_a_refused_capsule_stays_with_its_producer(changes, error):
    producer = Producer(**changes)
    with pytest.raises(error):
        tt.from_dlpack(producer.capsule)
    assert not producer.deletions and pointer_of(producer.capsule, NAME)


@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
def test_numpy_gets_a_writable_view(dtype):
    tensor = tt.feed(noise((2, 3), dtype)).t()
    array = np.from_dlpack(tensor)
    np.testing.assert_array_equal(array, noise((2, 3), dtype).T, strict=True)
    assert array.ctypes.data == tensor.data_ptr() and array.flags.writeable == NUMPY_HAS_FULL_DLPACK


@pytest.mark.parametrize("dtype", DTYPES)
def test_a_producer_of_legacy_capsules(dtype):
    tensor = tt.ones(2, dtype=getattr(tt, dtype))

    class Legacy:
        def __dlpack__(self):
            return tensor.__dlpack__()

    assert '"dltensor"' in repr(tensor.__dlpack__())
    imported = tt.from_dlpack(Legacy())
    assert (imported.dtype, imported.data_ptr()) == (tensor.dtype, tensor.data_ptr())


def test_only_our_own_unversioned_capsules_are_writable():
    constant, own = np.arange(3), tt.arange(3)

    class Legacy:
        def __dlpack__(self):
            return constant.__dlpack__()

    for imported in (tt.from_dlpack(Legacy()), tt.asarray(Legacy()), tt.from_dlpack(constant.__dlpack__())):
        with pytest.raises(RuntimeError, match="read-only"):
            imported.add_(1)
    assert tt.from_dlpack(Legacy(), copy=True).add_(1).tolist() == [1, 2, 3] and constant.tolist() == [0, 1, 2]
    tt.from_dlpack(own.__dlpack__()).add_(1)
    assert own.tolist() == [1, 2, 3]


def test_an_ndarray_stays_writable_though_its_capsule_is_unversioned():
    class Legacy(np.ndarray):
        def __dlpack__(self):
            return np.asarray(getattr(self, "other", self)).__dlpack__()

    array = np.zeros(2).view(Legacy)
    tt.from_dlpack(array)[0] = 9
    assert array.tolist() == [9, 0]
    array.other = np.zeros(2)
    with pytest.raises(RuntimeError, match="read-only"):
        tt.from_dlpack(array)[0] = 9


def test_the_flags_tell_of_read_only_data_and_of_copies():
    frozen, backwards = tt.frombuffer(b"ab", dtype=tt.uint8), tt.from_numpy(np.arange(3)[::-1])
    assert [flags_of(tt.ones(1)), flags_of(frozen), flags_of(frozen, copy=True), flags_of(backwards)] == [0, 1, 2, 2]
    assert np.from_dlpack(backwards).tolist() == [2, 1, 0]
    for export in (
        frozen.__dlpack__, lambda: backwards.__dlpack__(copy=False), lambda: backwards.__dlpack__(stream=1),
        lambda: backwards.__dlpack__(dl_device=(2, 0)),
    ):
        with pytest.raises(BufferError):
            export()


@pytest.mark.parametrize("export", [tt.Tensor.__dlpack__, np.from_dlpack, tt.from_dlpack])
def test_an_export_frees_the_storage_from_any_thread(export):
    tensor = tt.ones(2)
    reference, held = weakref.ref(tensor.untyped_storage()), [export(tensor)]
    del tensor
    assert reference() is not None
    with ThreadPoolExecutor(1) as executor:
        executor.submit(held.clear).result()
    assert reference() is None


def test_exports_may_live_until_shutdown():
    assert output_of("""
        import numpy, tinytensor as tt
        numpy.kept = [tt.ones(2).__dlpack__(), numpy.from_dlpack(tt.ones(2)), tt.from_dlpack(numpy.ones(2))]
        print(len(numpy.kept))
    """) == "3"


class Elsewhere:
    """On another device. Unless it is asked for the CPU, it refuses, or gives a capsule of that device."""

    def __init__(self, refuses):
        self.refuses, self.there, self.here = refuses, Producer(device=2), Producer()

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, max_version=None, dl_device=None, copy=None):
        if dl_device == (1, 0) and copy is not False:
            return self.here.capsule
        if self.refuses:
            raise BufferError("not without a copy")
        return self.there.capsule


@pytest.mark.parametrize("refuses", [False, True])
def test_a_producer_on_another_device_is_asked_for_a_copy(refuses):
    producers = [Elsewhere(refuses) for _ in range(5)]
    reads = [tt.feed, tt.asarray, partial(tt.from_dlpack, device="cpu"), partial(tt.from_dlpack, copy=True)]
    for read, producer in zip(reads, producers, strict=False):
        assert read(producer).tolist() == [[0, 1], [2, 3]]
    for share in (
        tt.from_dlpack, partial(tt.from_dlpack, device="cpu", copy=False), partial(tt.asarray, copy=False),
        lambda out: tt.collate([tt.ones(2).int()] * 2, out=out),
    ):
        with pytest.raises(BufferError):
            share(producers[-1])


@pytest.mark.parametrize("error", [BufferError, RuntimeError, TypeError, ValueError])
def test_array_is_tried_when_dlpack_is_refused(error):
    class Column:
        def __init__(self, values):
            self.values = values

        def __dlpack__(self, **_):
            raise error("stored in pieces")

        def __array__(self, dtype=None, copy=None):
            return np.array(self.values + [])

    assert tt.feed(Column([1.5])).tolist() == tt.cat([Column([1.5])]).tolist() == [1.5]
    with pytest.raises(error, match="stored in pieces"):
        tt.feed(Column(None))
