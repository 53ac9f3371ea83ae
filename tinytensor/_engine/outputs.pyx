"""Results that go into an existing tensor: `out=`, and the resizing that it shares with `resize_`."""

from cpython.exc cimport PyErr_WarnEx

from tinytensor._core.base cimport alias, bytes_needed, check_writable, describe_tensor, take_over
from tinytensor._core.dtype cimport code_name
from tinytensor._core.promotion cimport can_cast_code
from tinytensor._core.shape cimport Layout, as_tuple, row_major_strides, same_sizes
from tinytensor._core.storage cimport grow_storage
from tinytensor._engine.arguments cimport read_tensor
from tinytensor._engine.checks cimport check_same_dtype
from tinytensor._engine.named cimport named_pair
from tinytensor._engine.overlap cimport check_distinct_elements
from tinytensor._engine.transfer cimport assign_tensor
from tinytensor._kernels.elements cimport NO_CODE, Array, add_overflows, item_size, multiply_overflows


cdef int resize(TensorBase tensor, int rank, const Py_ssize_t* sizes, str op) except -1:
    """Reread the storage row-major from the same offset, growing it if need be. All or nothing."""
    cdef Layout layout
    cdef int dim
    layout.rank, layout.offset = rank, tensor.offset
    for dim in range(rank):
        layout.sizes[dim] = sizes[dim]
    row_major_strides(sizes, rank, layout.strides)
    cdef Py_ssize_t nbytes = bytes_needed(&layout, tensor.code, op)
    resized = alias(tensor.storage, tensor.code, rank, layout.sizes, layout.strides, layout.offset)
    grow_storage(tensor.storage, nbytes, op)
    return take_over(tensor, resized)


cdef int read_out_code(object out, int asked, str op) except -2:
    """The dtype that `out=` and `dtype=` fix between them, or NO_CODE if neither was given."""
    if out is None:
        return asked
    cdef int code = read_tensor(out, op, "out").code
    if asked != NO_CODE and asked != code:
        raise RuntimeError(f"{op}: dtype is {code_name(asked)}, but out is {code_name(code)}")
    return code


cdef int check_out_cast(int natural, int code, str op) except -1:
    if not can_cast_code(natural, code):
        raise TypeError(
            f"{op}: {code_name(natural)} values cannot go into an out of dtype {code_name(code)}; "
            "pass dtype= as well to cast them"
        )
    return 0


cdef bint fit_out(TensorBase out, int rank, const Py_ssize_t* sizes, str op) except -1:
    """Whether a result of this shape can now be written straight into `out`. Runs no user code.

    An `out` without any bytes is resized here, as no input can point into it. Any other of the wrong
    shape is left alone: the caller computes a new tensor and calls `deliver`.
    """
    cdef Array array
    check_writable(out, op)
    if same_sizes(out.sizes, out.rank, sizes, rank):
        describe_tensor(out, &array)
        check_distinct_elements(&array, op)
        return True
    if out.storage.length:
        return False
    resize(out, rank, sizes, op)
    return True


cdef int warn_of_resizing(TensorBase out, TensorBase result, str op) except -1:
    if out.count and not same_sizes(out.sizes, out.rank, result.sizes, result.rank):
        message = (
            f"{op}: out was resized from {as_tuple(out.sizes, out.rank)} to "
            f"{as_tuple(result.sizes, result.rank)}; pass it with that shape, or empty, to avoid this warning"
        )
        PyErr_WarnEx(UserWarning, message.encode(), 1)
    return 0


cdef TensorBase refill(TensorBase out, TensorBase result, str op):
    if not fit_out(out, result.rank, result.sizes, op):
        resize(out, result.rank, result.sizes, op)
    assign_tensor(out, result, op)
    return out


cdef TensorBase resize_and_fill(object out, TensorBase result, str op):
    cdef TensorBase target = read_tensor(out, op, "out")
    check_writable(target, op)
    warn_of_resizing(target, result, op)
    return refill(target, result, op)


cdef TensorBase checked_out(object out, TensorBase result, str op):
    cdef TensorBase target = read_tensor(out, op, "out")
    check_same_dtype(result, target, op, "out")
    check_writable(target, op)
    if same_sizes(target.sizes, target.rank, result.sizes, result.rank):
        fit_out(target, result.rank, result.sizes, op)
    return target


cdef Py_ssize_t room_needed(TensorBase out, TensorBase result, str op) except -1:
    cdef Py_ssize_t nbytes = 0
    if result.count == 0 or same_sizes(out.sizes, out.rank, result.sizes, result.rank):
        return 0
    if add_overflows(out.offset, result.count, &nbytes) or multiply_overflows(nbytes, item_size(out.code), &nbytes):
        raise RuntimeError(f"{op}: the storage offset of out is too large")
    return nbytes


cdef TensorBase deliver_same_dtype(TensorBase result, object out, str op):
    return result if out is None else resize_and_fill(checked_out(out, result, op), result, op)


def deliver_all(results, out, str op):
    """Each tensor of `out` is checked, warned about and given room, before any is written."""
    cdef TensorBase target, result
    given = tuple(out) if isinstance(out, (tuple, list)) else ()
    if len(given) != len(results):
        raise TypeError(f"{op}: out must be a tuple of {len(results)} tensors")
    pairs = [(checked_out(each, result, op), result) for each, result in zip(given, results)]
    rooms = [(room_needed(target, result, op), i, target.storage) for i, (target, result) in enumerate(pairs)]
    for nbytes, _, storage in rooms:
        if not storage.resizable():
            grow_storage(storage, nbytes, op)  # it raises if there is too little
    for target, result in pairs:
        warn_of_resizing(target, result, op)
    for nbytes, _, storage in sorted(rooms, reverse=True):  # the largest is the likeliest to fail
        grow_storage(storage, nbytes, op)
    return [refill(target, result, op) for target, result in pairs]


cdef object deliver_pair(type cls, TensorBase values, TensorBase indices, object out, str op):
    return named_pair(cls, values, indices) if out is None else cls(deliver_all((values, indices), out, op))
