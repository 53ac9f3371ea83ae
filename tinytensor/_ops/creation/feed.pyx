"""Data into tensors: `feed` and `tensor` always copy, `as_tensor` and `asarray` share when they can."""

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.annotations cimport Data, Device, DType, Out, Truth
from tinytensor._core.dtype cimport read_dtype, type_name
from tinytensor._core.free_threading cimport snapshot
from tinytensor._core.promotion cimport number_type
from tinytensor._core.shape cimport same_sizes
from tinytensor._core.storage cimport UntypedStorage
from tinytensor._core.tensor cimport describe_tensor, is_tensor, new_vector
from tinytensor._engine.arguments cimport check_placement
from tinytensor._engine.copy cimport assign, copy_of
from tinytensor._engine.outputs cimport check_out_cast, deliver, fit_out, read_out_type
from tinytensor._engine.scalars cimport numpy_scalar_type
from tinytensor._interop.arrays cimport as_array, describe, is_ndarray, keep_sizes
from tinytensor._interop.dlpack cimport is_dlpack_source
from tinytensor._interop.foreign cimport can_share, share
from tinytensor._kernels.elements cimport MAX_DIMS, NO_TYPE, UINT64, Array
from tinytensor._kernels.memoryviews cimport array_sizes
from tinytensor._ops.creation.sequences cimport (
    KEEPS_PRECISION, LIKE_PYTORCH, classify, from_sequence, is_buffer_of_numbers,
)
from tinytensor._ops.creation.sharing cimport tensor_on_bytes
from tinytensor._ops.joining.cat cimport STACKS, STAGES_OVERLAP, join

from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.arguments import marked_for_grad
from tinytensor._ops.creation.shapes import from_data

function, method, _ = decorators(any_dtype=True)


cdef Tensor fed(object data, int asked, object out, int mode):
    cdef Array array
    cdef PyObject* owner = describe(data, &array)
    if owner == NULL and mode & LIKE_PYTORCH and is_buffer_of_numbers(data):  # as its items would be, but faster
        given, data = data, as_array(data)
        owner = describe(data, &array)
        if asked == NO_TYPE and array.typenum == UINT64:  # its values may not fit
            return from_sequence(list(given), asked, mode)
        if asked == NO_TYPE:
            asked = number_type(array.typenum)
    elif owner == NULL and not isinstance(data, (list, tuple)):
        given, data = data, classify(data, mode)
        if data is None:
            error = RuntimeError if asked == NO_TYPE and not isinstance(given, (str, bytes)) else TypeError
            raise error(f"expected a number, a sequence or an array, not {type(given).__name__}")
        owner = describe(data, &array)
    if owner != NULL:
        if out is None:
            return copy_of(&array, <object>owner, array.typenum if asked == NO_TYPE else asked, False)
        return array_into(<Tensor>out, &array, <object>owner, asked)
    if isinstance(data, (list, tuple)):
        data = snapshot(data)
        if are_like_arrays(data, mode):
            return join(data, 0, asked, out, STACKS | STAGES_OVERLAP)
    if out is None:
        return from_sequence(data, asked, mode)
    # A fault may lie anywhere in a list, so `out` is written only once all of it has been read.
    cdef int typenum = read_out_type(out, asked)
    cdef Tensor result = from_sequence(data, asked, mode | KEEPS_PRECISION)
    if result.count:
        check_out_cast(result.typenum, typenum)
    return deliver(result, out)


cdef Tensor array_into(Tensor out, const Array* array, object owner, int asked):
    cdef Array target
    cdef int typenum = read_out_type(out, asked)
    if asked == NO_TYPE:
        check_out_cast(array.typenum, typenum)
    if not fit_out(out, array_sizes(array)):
        return deliver(copy_of(array, owner, typenum, True), out)
    describe_tensor(out, &target)
    assign(&target, out.storage, array, owner)
    return out


cdef bint are_like_arrays(object items, int mode) except -1:
    """Whether `stack` would give what the walk over nested data does; it is faster, and threaded."""
    cdef PyObject** item = PySequence_Fast_ITEMS(items)
    cdef Array first, other
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef Py_ssize_t i, count = PySequence_Fast_GET_SIZE(items)
    if count == 0 or describe(<object>item[0], &first) == NULL or first.rank == MAX_DIMS:
        return False
    if mode & LIKE_PYTORCH and first.count == 1:
        return False
    keep_sizes(&first, sizes)
    for i in range(1, count):
        if describe(<object>item[i], &other) == NULL:
            return False
        if not same_sizes(array_sizes(&other), array_sizes(&first)):
            return False
    return True


cdef Tensor shared(object array, int asked):
    """A tensor on the memory of a result of `as_array`; None if its dtype or layout rules that out."""
    cdef Array record
    if describe(array, &record) == NULL or (asked != NO_TYPE and asked != record.typenum):
        return None
    if is_tensor(array):
        return <Tensor>array
    return share(&record, array) if can_share(&record) else None


cdef Tensor shared_or_fed(object data, int asked):
    tensor = shared(data, asked) if is_tensor(data) or is_ndarray(data) else None
    return fed(data, asked, None, LIKE_PYTORCH) if tensor is None else tensor


@function(borrows=True, seen_by="modes", aten=[], shape=from_data)
def feed(data: Data | None, dtype: DType | None = None, *, out: Out = None) -> Tensor:
    """Copy `data` into a new tensor, or into `out`, and return that tensor.

    `data` is an ndarray of any layout, byte order or alignment, a tensor, a buffer, a DLPack producer, a
    number, nested sequences, or a list of arrays. The dtype is inferred as `tensor` infers it, and `out`
    is resized and cast to as it is by `cat`.

    >>> tt.feed(np.arange(3)[::-1], tt.float32)
    tensor([2., 1., 0.])
    """
    if out is not None and not is_tensor(out):
        raise TypeError(f"out must be a Tensor, not {type(out).__name__}")
    return fed(data, read_dtype(dtype, NO_TYPE), out, 0)


@function(factory=True, borrows=True, shape=from_data)
def tensor(data: Data | None, *, dtype: DType | None = None) -> Tensor:
    """Copy `data` into a new tensor. Arrays keep their dtype, and Python floats get the default one.

    >>> tt.tensor([[1, 2], [3, 4.5]])
    tensor([[1.0000, 2.0000],
            [3.0000, 4.5000]])
    """
    return fed(data, read_dtype(dtype, NO_TYPE), None, LIKE_PYTORCH)


@method(factory=True, borrows=True, aten=[], shape=from_data)
def new_tensor(self: Tensor, data: Data | None, *, dtype: DType | None = None) -> Tensor:
    """Copy `data` into a new tensor, by default of this tensor's dtype.

    >>> tt.ones(1, dtype=tt.int8).new_tensor([1, 2])
    tensor([1, 2], dtype=tinytensor.int8)
    """
    return fed(data, read_dtype(dtype, self.typenum), None, LIKE_PYTORCH)


@function(borrows=True, default_device=True, view="maybe", shape=from_data)
def as_tensor(data: Data | None, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """A tensor or ndarray of the right dtype without a copy; anything else as `tensor` copies it.

    >>> array = np.array([1, 2])
    >>> tt.as_tensor(array)[0] = 9
    >>> array
    array([9, 2])
    """
    check_placement("device", device)
    return shared_or_fed(data, read_dtype(dtype, NO_TYPE))


cdef bint is_raw_bytes(object source) except -1:
    if is_tensor(source) or not PyObject_CheckBuffer(source) or is_dlpack_source(source):
        return False
    with memoryview(source) as view:
        return view.format == "B" and view.ndim == 1 and view.c_contiguous


@function(borrows=True, default_device=True, view="maybe", aten=[], shape=from_data)
def asarray(obj: Data | None, *, dtype: DType | None = None, device: Device | None = None, copy: Truth | None = None,
            requires_grad: bool = False) -> Tensor:
    """`obj` as a tensor, on the same memory if that can be. `copy` demands a copy, or forbids one.

    As in PyTorch, a buffer of plain bytes is reread as `dtype`, by default the default dtype.

    >>> x = tt.ones(2)
    >>> tt.asarray(x).data_ptr() == x.data_ptr(), tt.asarray(x, copy=True).data_ptr() == x.data_ptr()
    (True, False)
    """
    cdef int asked = read_dtype(dtype, NO_TYPE)
    check_placement("device", device)
    if type(obj) is UntypedStorage and len(obj) == 0:  # `safetensors` reads an empty tensor so
        array = new_vector(dtypes.default_float if asked == NO_TYPE else asked, 0)
    elif is_raw_bytes(obj):
        array = tensor_on_bytes(obj, dtypes.default_float if asked == NO_TYPE else asked, -1, 0)
    else:
        array = as_array(obj, copy is None or copy) if numpy_scalar_type(obj) == NO_TYPE else None
        if asked != NO_TYPE and is_buffer_of_numbers(obj) and shared(array, asked) is None:
            raise ValueError(
                f"this buffer does not hold {type_name(asked)} as it lies; frombuffer() rereads its bytes, as PyTorch "
                f"would here, and tensor() converts its values"
            )
    result = None if copy else shared(array, asked)
    if result is None and copy is not None and not copy:
        wanted = "" if asked == NO_TYPE else f" as {type_name(asked)}"
        raise ValueError(f"cannot share this {type(obj).__name__}{wanted}, and copy=False forbids a copy")
    if result is None:
        result = fed(obj if array is None else array, asked, None, LIKE_PYTORCH)
    return marked_for_grad(result) if requires_grad else result
