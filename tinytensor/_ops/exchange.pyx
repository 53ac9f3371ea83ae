"""Share memory with NumPy, buffers and DLPack, without a copy."""

from cpython.buffer cimport PyObject_CheckBuffer

from tinytensor._core.base cimport alias, describe_tensor, twin
from tinytensor._core.dtype cimport code_name, read_dtype
from tinytensor._core.storage cimport UntypedStorage, pin
from tinytensor._engine.arguments cimport check_placement, read_int
from tinytensor._engine.transfer cimport copy_of
from tinytensor._interop cimport arrays
from tinytensor._interop.arrays cimport is_ndarray, load_numpy_table, refuse_masked
from tinytensor._interop.buffer cimport borrow_bytes
from tinytensor._interop.dlpack cimport import_dlpack, is_dlpack_source
from tinytensor._interop.foreign cimport Foreign, can_share, share
from tinytensor._kernels.elements cimport BFLOAT16, INT16, NO_CODE, Array, item_size

from tinytensor._core.forks import fork_guard


def from_numpy(ndarray, /):
    """A tensor on the memory of an ndarray. It is read-only if the array is.

    >>> array = np.array([1, 2])
    >>> tt.from_numpy(array)[0] = 9
    >>> array
    array([9, 2])
    """
    cdef Array array
    if not is_ndarray(ndarray):
        raise TypeError(f"from_numpy: expected an ndarray, not {type(ndarray).__name__}")
    arrays.numpy_table.describe(ndarray, &array)
    return share(&array, ndarray, "from_numpy")


def numpy(TensorBase self not None, *, force=False):
    """An ndarray on this tensor's memory. While it lives, the storage cannot grow.

    >>> x = tt.zeros(2)
    >>> x.numpy()[0] = 9
    >>> x
    tensor([9., 0.])
    """
    cdef Array array
    if arrays.numpy_table == NULL:
        load_numpy_table()
    if self.code == BFLOAT16:
        return bfloat16_ndarray(twin(self))
    owner = pin(self.storage)
    describe_tensor(self, &array)
    return arrays.numpy_table.export(&array, owner)


cdef object bfloat16_ndarray(TensorBase tensor):
    try:
        with fork_guard:
            from ml_dtypes import bfloat16
    except ImportError as error:
        raise TypeError("NumPy has no bfloat16: pip install ml_dtypes, or convert with float() first") from error
    bits = alias(tensor.storage, INT16, tensor.rank, tensor.sizes, tensor.strides, tensor.offset)
    return numpy(bits).view(bfloat16)


def as_ndarray(TensorBase self not None, dtype=None, copy=None):
    """The tensor as an ndarray, for `numpy.asarray`."""
    with fork_guard:
        from numpy import asarray
    return asarray(numpy(self), dtype=dtype, copy=copy)


def from_dlpack(ext_tensor, *, device=None, copy=None):
    """A tensor on the memory of a DLPack producer or capsule. `copy` demands a copy, or forbids one.

    With `device="cpu"` or `copy=True`, a producer on another device is asked for a copy on the CPU.

    >>> array = np.array([1, 2])
    >>> tt.from_dlpack(array)[0] = 9
    >>> array
    array([9, 2])
    """
    check_placement(None, device, False)
    if not is_dlpack_source(ext_tensor):
        raise RuntimeError(f"from_dlpack: expected a DLPack producer or capsule, not {type(ext_tensor).__name__}")
    refuse_masked(ext_tensor)
    cdef Foreign foreign = import_dlpack(ext_tensor, copy, device is not None or copy)
    if copy:
        return copy_of(&foreign.array, foreign, foreign.array.code, False)
    if not can_share(&foreign.array):
        raise BufferError("from_dlpack: cannot share data at a misaligned address; pass copy=True")
    return share(&foreign.array, foreign, "from_dlpack")


cdef TensorBase tensor_on_bytes(object buffer, int code, Py_ssize_t count, Py_ssize_t offset, str op):
    if not PyObject_CheckBuffer(buffer):
        raise ValueError(f"{op}: expected an object with the buffer protocol, not {type(buffer).__name__}")
    refuse_masked(buffer)
    cdef UntypedStorage whole = borrow_bytes(buffer)
    cdef Py_ssize_t width = item_size(code), available = whole.length - offset
    if whole.length == 0 or count == 0:
        raise ValueError(f"{op}: neither the buffer's length ({whole.length}) nor count ({count}) may be 0")
    if not 0 <= offset < whole.length:
        raise ValueError(f"{op}: offset {offset} lies outside a buffer of {whole.length} bytes")
    if count < 0 and available % width:
        raise ValueError(f"{op}: {available} bytes are no whole number of {code_name(code)} elements")
    if count > available // width:
        raise ValueError(f"{op}: {count} elements of {code_name(code)} do not fit in {available} bytes")
    if count < 0:
        count = available // width
    cdef Array array = Array(whole.bytes + offset, &count, &width, 1, count, 1, code, 0, True, whole.readonly)
    return share(&array, whole.owner, op)


def frombuffer(buffer, *, dtype not None, count=-1, offset=0, requires_grad=False):
    """A 1-D tensor on the bytes of a buffer: `count` elements, from byte `offset` on.

    >>> tt.frombuffer(bytearray(b"abc"), dtype=tt.uint8, offset=1)
    tensor([98, 99], dtype=tinytensor.uint8)
    """
    check_placement(None, None, requires_grad)
    return tensor_on_bytes(buffer, read_dtype(dtype, NO_CODE), read_int(count, "frombuffer", "count"),
                           read_int(offset, "frombuffer", "offset"), "frombuffer")
