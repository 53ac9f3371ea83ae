"""Data into tensors: `feed` and `tensor` always copy, `as_tensor` and `asarray` share when they can."""

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.base cimport describe_tensor, is_tensor
from tinytensor._core.dtype cimport code_name, read_dtype
from tinytensor._core.shape cimport same_sizes
from tinytensor._engine.arguments cimport check_placement
from tinytensor._engine.outputs cimport check_out_cast, deliver, fit_out, read_out_code
from tinytensor._engine.scalars cimport numpy_scalar_code
from tinytensor._engine.transfer cimport assign, copy_of
from tinytensor._interop.arrays cimport as_array, describe, is_ndarray
from tinytensor._interop.dlpack cimport is_dlpack_source
from tinytensor._interop.foreign cimport can_share, share
from tinytensor._kernels.elements cimport MAX_DIMS, NO_CODE, Array
from tinytensor._ops.exchange cimport tensor_on_bytes
from tinytensor._ops.join cimport STACKS, STAGES_OVERLAP, join
from tinytensor._ops.nested cimport KEEPS_PRECISION, LIKE_PYTORCH, classify, from_nested


cdef TensorBase fed(object data, int asked, object out, int mode, str op):
    cdef Array array
    cdef PyObject* owner = describe(data, &array)
    if owner == NULL and not isinstance(data, (list, tuple)):
        given, data = data, classify(data, mode)
        if data is None:
            error = RuntimeError if asked == NO_CODE and not isinstance(given, (str, bytes)) else TypeError
            raise error(f"{op}: expected a number, a sequence or an array, not {type(given).__name__}")
        owner = describe(data, &array)
    if owner != NULL:
        if out is None:
            return copy_of(&array, <object>owner, array.code if asked == NO_CODE else asked, False)
        return array_into(<TensorBase>out, &array, <object>owner, asked, op)
    if isinstance(data, (list, tuple)) and are_like_arrays(data, mode):
        return join(data, 0, asked, out, STACKS | STAGES_OVERLAP, op)
    if out is None:
        return from_nested(data, asked, mode, op)
    # A fault may lie anywhere in a list, so `out` is written only once all of it has been read.
    cdef int code = read_out_code(out, asked, op)
    cdef TensorBase result = from_nested(data, asked, mode | KEEPS_PRECISION, op)
    if result.count:
        check_out_cast(result.code, code, op)
    return deliver(result, out, op)


cdef TensorBase array_into(TensorBase out, const Array* array, object owner, int asked, str op):
    cdef Array target
    cdef int code = read_out_code(out, asked, op)
    if asked == NO_CODE:
        check_out_cast(array.code, code, op)
    if not fit_out(out, array.rank, array.sizes, op):
        return deliver(copy_of(array, owner, code, True), out, op)
    describe_tensor(out, &target)
    assign(&target, out.storage, array, owner, op)
    return out


cdef bint are_like_arrays(object items, int mode) except -1:
    """Whether `stack` would give what the walk over nested data does; it is faster, and threaded."""
    cdef PyObject** item = PySequence_Fast_ITEMS(items)
    cdef Array first, other
    cdef Py_ssize_t i, count = PySequence_Fast_GET_SIZE(items)
    if count == 0 or describe(<object>item[0], &first) == NULL or first.rank == MAX_DIMS:
        return False
    if mode & LIKE_PYTORCH and first.count == 1:
        return False
    for i in range(1, count):
        if describe(<object>item[i], &other) == NULL:
            return False
        if not same_sizes(other.sizes, other.rank, first.sizes, first.rank):
            return False
    return True


cdef TensorBase shared(object array, int asked, str op):
    """A tensor on the memory of a result of `as_array`; None if its dtype or layout rules that out."""
    cdef Array record
    if describe(array, &record) == NULL or (asked != NO_CODE and asked != record.code):
        return None
    if is_tensor(array):
        return <TensorBase>array
    return share(&record, array, op) if can_share(&record) else None


cdef TensorBase shared_or_fed(object data, int asked, str op):
    tensor = shared(data, asked, op) if is_tensor(data) or is_ndarray(data) else None
    return fed(data, asked, None, LIKE_PYTORCH, op) if tensor is None else tensor


def feed(data, dtype=None, *, out=None):
    """Copy `data` into a new tensor, or into `out`, and return that tensor.

    `data` is an ndarray of any layout, byte order or alignment, a tensor, a buffer, a DLPack producer, a
    number, nested sequences, or a list of arrays. The dtype is inferred as `tensor` infers it, and `out`
    is resized and cast to as it is by `cat`.

    >>> tt.feed(np.arange(3)[::-1], tt.float32)
    tensor([2., 1., 0.])
    """
    if out is not None and not is_tensor(out):
        raise TypeError(f"feed: out must be a Tensor, not {type(out).__name__}")
    return fed(data, read_dtype(dtype, NO_CODE), out, 0, "feed")


def tensor(data, *, dtype=None, device=None, requires_grad=False, pin_memory=False):
    """Copy `data` into a new tensor. Arrays keep their dtype, and Python floats get the default one.

    >>> tt.tensor([[1, 2], [3, 4.5]])
    tensor([[1.0000, 2.0000],
            [3.0000, 4.5000]])
    """
    check_placement(None, device, requires_grad)
    return fed(data, read_dtype(dtype, NO_CODE), None, LIKE_PYTORCH, "tensor")


def new_tensor(TensorBase self not None, data, *, dtype=None, device=None, requires_grad=False, layout=None,
               pin_memory=False):
    """Copy `data` into a new tensor, by default of this tensor's dtype.

    >>> tt.ones(1, dtype=tt.int8).new_tensor([1, 2])
    tensor([1, 2], dtype=tinytensor.int8)
    """
    check_placement(layout, device, requires_grad)
    return fed(data, read_dtype(dtype, self.code), None, LIKE_PYTORCH, "new_tensor")


def as_tensor(data, dtype=None, device=None):
    """A tensor or ndarray of the right dtype without a copy; anything else as `tensor` copies it.

    >>> array = np.array([1, 2])
    >>> tt.as_tensor(array)[0] = 9
    >>> array
    array([9, 2])
    """
    check_placement(None, device, False)
    return shared_or_fed(data, read_dtype(dtype, NO_CODE), "as_tensor")


cdef bint is_raw_bytes(object source) except -1:
    if is_tensor(source) or not PyObject_CheckBuffer(source) or is_dlpack_source(source):
        return False
    with memoryview(source) as view:
        return view.format == "B" and view.ndim == 1 and view.c_contiguous


def asarray(obj, *, dtype=None, device=None, copy=None, requires_grad=False):
    """`obj` as a tensor, on the same memory if that can be. `copy` demands a copy, or forbids one.

    As in PyTorch, a buffer of plain bytes is reread as `dtype`, by default the default dtype.

    >>> x = tt.ones(2)
    >>> tt.asarray(x).data_ptr() == x.data_ptr(), tt.asarray(x, copy=True).data_ptr() == x.data_ptr()
    (True, False)
    """
    cdef int asked = read_dtype(dtype, NO_CODE)
    check_placement(None, device, requires_grad)
    if is_raw_bytes(obj):
        array = tensor_on_bytes(obj, dtypes.default_float if asked == NO_CODE else asked, -1, 0, "asarray")
    else:
        array = as_array(obj, copy is None or copy) if numpy_scalar_code(obj) == NO_CODE else None
    result = None if copy else shared(array, asked, "asarray")
    if result is None and copy is not None and not copy:
        wanted = "" if asked == NO_CODE else f" as {code_name(asked)}"
        raise ValueError(f"asarray: cannot share this {type(obj).__name__}{wanted}, and copy=False forbids a copy")
    return fed(obj if array is None else array, asked, None, LIKE_PYTORCH, "asarray") if result is None else result
