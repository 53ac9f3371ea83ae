"""Share memory with NumPy, buffers and DLPack, without a copy."""

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.object cimport PyObject

from tinytensor._core.annotations cimport Buffer, CapsuleType, Device, DType, Int, NDArray, SupportsDLPack, Truth
from tinytensor._core.dtype cimport read_dtype, type_name
from tinytensor._core.storage cimport UntypedStorage, new_pin
from tinytensor._core.tensor cimport describe_tensor, new_view, shallow_copy, thawed
from tinytensor._dispatch.call cimport add_short_cut
from tinytensor._engine.arguments cimport check_placement
from tinytensor._engine.copy cimport copy_of
from tinytensor._interop cimport arrays
from tinytensor._interop.arrays cimport describe, is_ndarray, load_numpy_table, refuse_masked
from tinytensor._interop.buffer cimport borrow_bytes
from tinytensor._interop.dlpack cimport import_dlpack, is_dlpack_source
from tinytensor._interop.foreign cimport Foreign, can_share, share
from tinytensor._kernels.elements cimport INT16, NO_TYPE, UINT8, Array, is_in_numpy, item_size
from tinytensor._kernels.memoryviews cimport start_of
from tinytensor._ops.views.conjugates cimport resolved

from tinytensor._core.forks import fork_guard
from tinytensor._interop.openblas import load_numpy
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import OPERATIONS, decorators
from tinytensor._engine.arguments import marked_for_grad
from tinytensor._interop.dlpack import dlpack_device, export_dlpack

function, method, _ = decorators(shape=shapes.as_written, any_dtype=True)

method(name="__dlpack__", borrows=True, takes_frozen=True)(export_dlpack)
method(name="__dlpack_device__", borrows=True)(dlpack_device)


@function(borrows=True, seen_by="none")
def from_numpy(ndarray: NDArray, /) -> Tensor:
    """A tensor on the memory of an ndarray. It is read-only if the array is.

    >>> array = np.array([1, 2])
    >>> tt.from_numpy(array)[0] = 9
    >>> array
    array([9, 2])
    """
    if not is_ndarray(ndarray):
        raise TypeError(f"expected an ndarray, not {type(ndarray).__name__}")
    return on_ndarray(ndarray)


cdef inline object on_ndarray(object ndarray):
    cdef Array array
    arrays.numpy_table.describe(ndarray, &array)
    return share(&array, ndarray)


cdef object from_one_ndarray(PyObject** args, Py_ssize_t count):
    return on_ndarray(<object>args[0]) if count == 1 and is_ndarray(<object>args[0]) else None


add_short_cut(OPERATIONS["tinytensor"]["from_numpy"], from_one_ndarray)


@method(borrows=True, aten=[], takes_frozen=True)
def numpy(self: Tensor, *, force: bool = False) -> NDArray:
    """An ndarray on this tensor's memory. While it lives, the storage cannot grow.

    A conjugate gives a copy, which is read-only unless `force` is set.

    >>> x = tt.zeros(2)
    >>> x.numpy()[0] = 9
    >>> x
    tensor([9., 0.])
    """
    cdef Array array
    if arrays.numpy_table == NULL:
        load_numpy_table()
    if self.storage.is_frozen:
        self = thawed(resolved(self) if force else self)
    if not is_in_numpy(self.typenum):
        return ml_dtypes_ndarray(shallow_copy(self))
    owner = new_pin(self.storage)
    describe_tensor(self, &array)
    return arrays.numpy_table.export(&array, owner)


cdef object ml_dtypes_ndarray(Tensor tensor):
    cdef str name = type_name(tensor.typenum)
    try:
        with fork_guard:
            ml_dtypes = __import__("ml_dtypes")
    except ImportError as error:
        raise TypeError(f"NumPy has no {name}: pip install ml_dtypes, or convert with float() first") from error
    cdef int raw_type = UINT8 if item_size(tensor.typenum) == 1 else INT16
    bits = new_view(tensor.storage, raw_type, tensor.sizes, tensor.strides, tensor.offset)
    return numpy(bits).view(getattr(ml_dtypes, name))


@method(name="__array__", borrows=True)
def as_ndarray(self: Tensor, dtype: DTypeLike | None = None, copy: Truth | None = None) -> NDArray:
    """The tensor as an ndarray, for `numpy.asarray`."""
    return load_numpy().asarray(self.numpy(), dtype=dtype, copy=copy)


@method(borrows=True, aten=[])
def to_numpy(self: Tensor, dtype: DTypeLike | None = None, copy: bool = False) -> NDArray:
    """`numpy()` under pandas' name for it, which is how Matplotlib knows an array from a list of rows.

    >>> tt.tensor([1, 2]).to_numpy()
    array([1, 2])
    """
    return as_ndarray(self, dtype, copy or None)


@function(borrows=True, seen_by="none", view="maybe")
def from_dlpack(ext_tensor: SupportsDLPack | CapsuleType, *, device: Device | None = None,
                copy: Truth | None = None) -> Tensor:
    """A tensor on the memory of a DLPack producer or capsule. `copy` demands a copy, or forbids one.

    With `device="cpu"` or `copy=True`, a producer on another device is asked for a copy on the CPU.
    As in NumPy, data from before DLPack 1.0 is read-only, since it cannot say whether it may be written.

    >>> array = np.array([1, 2])
    >>> tt.from_dlpack(array)[0] = 9
    >>> array
    array([9, 2])
    """
    check_placement("device", device)
    if not is_dlpack_source(ext_tensor):
        raise RuntimeError(f"expected a DLPack producer or capsule, not {type(ext_tensor).__name__}")
    refuse_masked(ext_tensor)
    cdef Foreign foreign = import_dlpack(ext_tensor, copy, device is not None or copy)
    if copy:
        return copy_of(&foreign.array, foreign, foreign.array.typenum, False)
    if not can_share(&foreign.array):
        raise BufferError("cannot share data at a misaligned address; pass copy=True")
    cdef Array ndarray
    if foreign.array.readonly and is_ndarray(ext_tensor):  # NumPy 2.0's DLPack cannot say, but the array itself can
        describe(ext_tensor, &ndarray)
        foreign.array.readonly = ndarray.readonly or ndarray.data != foreign.array.data
    return share(&foreign.array, foreign)


cdef Tensor tensor_on_bytes(object buffer, int typenum, Py_ssize_t count, Py_ssize_t offset):
    if not PyObject_CheckBuffer(buffer):
        raise ValueError(f"expected an object with the buffer protocol, not {type(buffer).__name__}")
    refuse_masked(buffer)
    cdef UntypedStorage whole = borrow_bytes(buffer)
    cdef Py_ssize_t width = item_size(typenum), available = len(whole.bytes) - offset
    if len(whole.bytes) == 0 or count == 0:
        raise ValueError(f"neither the buffer's length ({len(whole.bytes)}) nor count ({count}) may be 0")
    if not 0 <= offset < len(whole.bytes):
        raise ValueError(f"offset {offset} lies outside a buffer of {len(whole.bytes)} bytes")
    if count < 0 and available % width:
        raise ValueError(f"{available} bytes are no whole number of {type_name(typenum)} elements")
    if count > available // width:
        raise ValueError(f"{count} elements of {type_name(typenum)} do not fit in {available} bytes")
    if count < 0:
        count = available // width
    cdef Array array = Array(start_of(whole.bytes) + offset, &count, &width, 1, count, 1, typenum, 0, True,
                             whole.readonly)
    return share(&array, whole.owner)


@function(borrows=True, seen_by="none")
def frombuffer(buffer: Buffer, *, dtype: DType, count: Int = -1, offset: Int = 0,
               requires_grad: bool = False) -> Tensor:
    """A 1-D tensor on the bytes of a buffer: `count` elements, from byte `offset` on.

    >>> tt.frombuffer(bytearray(b"abc"), dtype=tt.uint8, offset=1)
    tensor([98, 99], dtype=tinytensor.uint8)
    """
    result = tensor_on_bytes(buffer, read_dtype(dtype, NO_TYPE), count, offset)
    return marked_for_grad(result) if requires_grad else result
