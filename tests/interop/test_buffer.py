import array
import ctypes
import hashlib
import io
import mmap
import socket
import zlib

import numpy as np
import pytest
from support import DTYPES, assert_same, noise, raw_bytes

import tinytensor as tt

WRITABLE, FORMAT, SHAPE, STRIDES, ROW_MAJOR, COLUMN_MAJOR, EITHER_ORDER = 0x1, 0x4, 0x8, 0x18, 0x38, 0x58, 0x98


def grants(tensor, flags):
    view = ctypes.create_string_buffer(256)
    try:
        ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(tensor), view, flags | FORMAT)
    except BufferError:
        return False
    ctypes.pythonapi.PyBuffer_Release(view)
    return True


def test_a_request_is_granted_only_if_the_layout_meets_it():
    matrix, requests = tt.zeros(3, 4), (0, SHAPE, ROW_MAJOR, COLUMN_MAJOR, EITHER_ORDER, STRIDES)
    assert [grants(matrix, flags) for flags in requests] == [1, 1, 1, 0, 1, 1]
    assert [grants(matrix.t(), flags) for flags in requests] == [0, 0, 0, 1, 1, 1]
    assert [grants(matrix.narrow(1, 0, 2), flags) for flags in requests] == [0, 0, 0, 0, 0, 1]
    assert matrix.untyped_storage().resizable()
    assert grants(matrix, WRITABLE) and not grants(tt.frombuffer(b"a", dtype=tt.uint8), WRITABLE)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(), (0, 2), (3,), (300, 400)])
def test_a_contiguous_tensor_goes_wherever_bytes_do(dtype, shape, tmp_path):
    tensor = tt.feed(noise(shape), getattr(tt, dtype))
    raw = raw_bytes(tensor)
    assert hashlib.sha256(tensor).digest() == hashlib.sha256(raw).digest()
    assert zlib.decompress(zlib.compress(tensor)) == raw
    with open(tmp_path / "raw", "w+b") as file:
        assert file.write(tensor) == len(raw)
        file.seek(0)
        assert file.readinto(memoryview(tensor.zero_().view(-1).view(tt.uint8))) == len(raw)
    assert raw_bytes(tensor) == raw


def test_a_socket_takes_a_tensor():
    sender, receiver = socket.socketpair()
    with sender, receiver:
        sender.sendall(tt.arange(3, dtype=tt.int16))
        assert receiver.recv(9) == bytes([0, 0, 1, 0, 2, 0])


def test_what_plain_bytes_or_a_format_cannot_describe_is_refused():
    with pytest.raises(BufferError, match=r"contiguous\(\)"):
        io.BytesIO().write(tt.ones(2, 3).t())
    with pytest.raises(BufferError, match="bfloat16"):
        memoryview(tt.ones(2).bfloat16())


def test_the_buffer_of_a_0d_tensor_has_no_shape():
    view = (ctypes.c_void_p * 16)()
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(tt.tensor(1.5)), view, STRIDES | FORMAT)
    shape_and_strides = view[6:8]
    ctypes.pythonapi.PyBuffer_Release(view)
    assert shape_and_strides == [None, None]


def test_a_memoryview_writes_through_and_outlives_changes():
    tensor = tt.arange(6).view(2, 3).t()
    view = memoryview(tensor)
    view[2, 1] = 9
    assert tensor.tolist() == [[0, 3], [1, 4], [2, 9]]
    tensor.set_()
    assert view.tolist() == [[0, 3], [1, 4], [2, 9]]


def test_bytes_are_row_major():
    values = noise((300, 400)).T[::-1]
    assert bytes(tt.from_numpy(values)) == values.tobytes()
    assert bytes(tt.tensor([3], dtype=tt.uint8)) == b"\3"
    assert bytes(tt.ones(1, 2, dtype=tt.int16)) == bytearray(tt.ones(1, 2, dtype=tt.int16)) == b"\1\0\1\0"
    assert bytes(tt.tensor([104, 0, 105], dtype=tt.uint8)[::2]) == bytearray(tt.tensor([104, 105]).byte()) == b"hi"


@pytest.mark.parametrize("convert", [bytes, bytearray, int.from_bytes])
@pytest.mark.parametrize("shape", [(2,), (2, 1)])
@pytest.mark.parametrize("dtype", [tt.int16, tt.int32, tt.int64, tt.uint32])
def test_integers_that_pytorch_reads_as_a_byte_each_are_refused(convert, shape, dtype):
    tensor = tt.tensor([104, 105], dtype=dtype).view(shape)
    with pytest.raises(TypeError, match=r"ambiguous.*tolist.*memoryview"):
        convert(tensor)
    assert bytes(memoryview(tensor)) == tensor.numpy().tobytes()


def test_bytes_of_an_integer_that_could_be_a_length_are_refused():
    with pytest.raises(TypeError, match="ambiguous"):
        bytes(tt.tensor(3, dtype=tt.uint8))


def test_a_tensor_that_is_no_index_still_has_a_buffer():
    tensor = tt.tensor([2, 0])
    with pytest.raises(TypeError, match="index"):
        range(tensor)
    assert memoryview(tensor).tolist() == np.arange(3)[tensor].tolist() == [2, 0]


def test_plain_writable_bytes_are_refused_and_pin_nothing():
    tensor = tt.zeros(2, dtype=tt.uint8)
    with pytest.raises(TypeError, match="read-write"):
        io.BytesIO(b"ab").readinto(tensor)
    assert tensor.untyped_storage().resizable()
    assert io.BytesIO(b"ab").readinto(memoryview(tensor)) == 2 and tensor.tolist() == [97, 98]


@pytest.mark.parametrize("buffer", [
    *(array.array(code, [1, 2, 3]) for code in "bBhHiIlLqQfd"), bytearray(b"ab"), memoryview(b"abcdef")[::-2],
    (ctypes.c_int16 * 2 * 3)((1, 2)), (ctypes.c_long * 2)(1, 2), (ctypes.c_float.__ctype_be__ * 2)(1, 2),
    memoryview(np.array(2.5)), memoryview(np.array([1 + 2j], ">c8")), memoryview(np.zeros((0, 2), "?")),
], ids=lambda buffer: memoryview(buffer).format)
def test_a_buffer_is_read_in_its_own_dtype(buffer):
    expected = np.asarray(memoryview(buffer))
    assert_same(tt.feed(buffer), expected)
    assert_same(tt.stack([buffer]), expected[None])


def test_asarray_does_not_guess_between_rereading_a_buffer_and_converting_it():
    numbers = array.array("d", [1.5, 2])
    assert tt.asarray(numbers, dtype=tt.float64).data_ptr() == numbers.buffer_info()[0]
    with pytest.raises(ValueError, match=r"frombuffer\(\).*tensor\(\)"):
        tt.asarray(numbers, dtype=tt.uint8)


def test_a_buffer_of_records_is_refused():
    with pytest.raises(TypeError, match="format"):
        tt.feed(memoryview(np.zeros(2, "i4,f4")))


def test_frombuffer_shares_and_pins_its_owner():
    data = bytearray(12)
    tensor = tt.frombuffer(data, dtype=tt.int16, count=2, offset=4).fill_(-1)
    assert data == bytes(4) + b"\xff" * 4 + bytes(4)
    with pytest.raises(BufferError):
        data.clear()
    del tensor
    data.clear()


def test_a_mapping_cannot_close_under_a_tensor():
    with mmap.mmap(-1, 4096) as mapping:
        tensor = tt.frombuffer(mapping, dtype=tt.int64)
        with pytest.raises(BufferError):
            mapping.close()
        del tensor


@pytest.mark.parametrize(("options", "message"), [
    ({"offset": -1}, "outside"), ({"offset": 16}, "outside"), ({"offset": 2}, "no whole number"),
    ({"count": 5}, "do not fit"), ({"count": 2**62}, "do not fit"), ({"count": 1, "offset": 1}, "misaligned"),
])
def test_frombuffer_stays_inside_the_buffer(options, message):
    with pytest.raises(ValueError, match=message):
        tt.frombuffer(bytearray(16), dtype=tt.int32, **options)
