"""Results that go into an existing tensor: `out=`, and the resizing that it shares with `resize_`."""

from cpython.exc cimport PyErr_WarnEx

from tinytensor._core.dtype cimport type_name
from tinytensor._core.free_threading cimport FREE_THREADED, make_immortal
from tinytensor._core.promotion cimport can_cast_type
from tinytensor._core.shape cimport Layout, as_tuple, row_major_strides, same_sizes
from tinytensor._core.storage cimport grow_storage, refuse_meta
from tinytensor._core.tensor cimport (
    bytes_needed, check_writable, describe_header, is_tensor, set_header, shallow_copy, view_with,
)
from tinytensor._engine.arguments cimport read_tensor
from tinytensor._engine.checks cimport check_same_dtype
from tinytensor._engine.copy cimport assign_tensor, copy_tensor, is_gapless
from tinytensor._engine.overlap cimport check_distinct_elements
from tinytensor._kernels.elements cimport MAX_DIMS, NO_TYPE, Array, add_overflows, item_size, multiply_overflows
from tinytensor._kernels.memoryviews cimport dims_at

IN_PLACE = object()
make_immortal(IN_PLACE)


cdef int resize(Tensor tensor, Dims sizes) except -1:
    cdef Py_ssize_t strides[MAX_DIMS]
    row_major_strides(sizes, dims_at(strides, len(sizes)))
    return lay_out(tensor, sizes, dims_at(strides, len(sizes)))


cdef int lay_out(Tensor tensor, Dims sizes, Dims strides) except -1:
    """Reread the storage from the same offset, growing it if need be. All or nothing."""
    cdef Layout layout
    cdef int dim
    layout.rank, layout.offset = len(sizes), tensor.offset
    for dim in range(layout.rank):
        layout.sizes[dim], layout.strides[dim] = sizes[dim], strides[dim]
    cdef Py_ssize_t nbytes = bytes_needed(&layout, tensor.typenum)
    resized = view_with(tensor, &layout)
    grow_storage(resized.storage, nbytes)
    return set_header(tensor, resized)


cdef int read_out_type(object out, int asked) except -2:
    """The dtype that `out=` and `dtype=` fix between them, or NO_TYPE if neither was given."""
    if out is None:
        return asked
    cdef int typenum = read_tensor(out, "out").typenum
    if asked != NO_TYPE and asked != typenum:
        raise RuntimeError(f"dtype is {type_name(asked)}, but out is {type_name(typenum)}")
    return typenum


cdef int check_out_cast(int natural, int typenum) except -1:
    if not can_cast_type(natural, typenum):
        raise TypeError(
            f"{type_name(natural)} values cannot go into an out of dtype {type_name(typenum)}; "
            "pass dtype= as well to cast them"
        )
    return 0


cdef int check_result_type(int result, Tensor out, bint exact) except -1:
    if out.typenum != result and (exact or not can_cast_type(result, out.typenum)):
        raise RuntimeError(f"a {type_name(result)} result cannot be written to {type_name(out.typenum)}")
    return check_writable(out)


cdef bint fit_out(Tensor out, Dims sizes) except -1:
    """Whether a result of this shape can now be written straight into `out`. Runs no user code.

    An `out` without any bytes is resized here, as no input can point into it. Any other of the wrong
    shape is left alone: the caller computes a new tensor and calls `deliver`.
    """
    cdef Array array
    check_writable(out)
    if same_sizes(out.sizes, sizes):
        describe_header(out, &array)
        check_distinct_elements(&array)
        return True
    if len(out.storage.bytes) or FREE_THREADED:  # there the inputs could change while it is resized
        return False
    resize(out, sizes)
    return True


cdef int lay_out_if_empty(Tensor out, Dims sizes, Dims strides) except -1:
    """An `out` without any bytes takes the gapless layout of a result. No input with elements can point into it."""
    cdef Py_ssize_t dim
    if len(out.storage.bytes):
        return 0
    for dim in range(len(sizes)):
        if sizes[dim] == 0:
            return 0  # `out` may be an input, whose sizes are still in use
    check_writable(out)
    return lay_out(out, sizes, strides)


cdef Tensor copy_unless_in_place(Tensor input, object out, bint row_major):
    """What an operation changes, if it works by changing its input."""
    if out is IN_PLACE:
        return input
    check_same_dtype(input, out, "out")
    return copy_tensor(input, input.typenum, row_major)


cdef inline int check_receives(Tensor out, Tensor result) except -1:
    if result.storage.is_meta and not out.storage.is_meta:
        refuse_meta()
    return check_writable(out)


cdef int warn_of_resizing(Tensor out, Tensor result) except -1:
    if out.count and not same_sizes(out.sizes, result.sizes):
        message = (
            f"out was resized from {as_tuple(out.sizes)} to "
            f"{as_tuple(result.sizes)}; pass it with that shape, or empty, to avoid this warning"
        )
        PyErr_WarnEx(UserWarning, message.encode(), 1)
    return 0


cdef Tensor write_out(Tensor out, Tensor result):
    if not fit_out(out, result.sizes):
        resize(out, result.sizes)
    if not out.storage.is_meta:
        assign_tensor(out, result)
    return out


cdef Tensor resize_and_fill(object out, Tensor result):
    cdef Tensor target = read_tensor(out, "out")
    check_receives(target, result)
    warn_of_resizing(target, result)
    return write_out(target, result)


cdef Tensor checked_out(object out, Tensor result):
    cdef Tensor target = read_tensor(out, "out")
    check_same_dtype(result, target, "out")
    check_receives(target, result)
    if same_sizes(target.sizes, result.sizes):
        fit_out(target, result.sizes)
    return target


cdef Py_ssize_t room_needed(Tensor out, Tensor result) except -1:
    cdef Py_ssize_t nbytes = 0
    if result.count == 0 or same_sizes(out.sizes, result.sizes):
        return 0
    if add_overflows(out.offset, result.count, &nbytes) or multiply_overflows(nbytes, item_size(out.typenum), &nbytes):
        raise RuntimeError("the storage offset of out is too large")
    return nbytes


cdef object deliver_same_dtype(object result, object out):
    """For a tensor or a tuple of them. Each `out` is checked, warned about and given room, before any is written."""
    cdef Tensor target, part
    if out is None:
        return result
    if is_tensor(result):
        return resize_and_fill(checked_out(out, result), result)
    given = tuple(out) if isinstance(out, (tuple, list)) else ()
    if len(given) != len(result):
        raise TypeError(f"out must be a tuple of {len(result)} tensors")
    pairs = [(checked_out(each, part), part) for each, part in zip(given, result)]
    rooms = [(room_needed(target, part), i, target.storage) for i, (target, part) in enumerate(pairs)]
    for nbytes, _, storage in rooms:
        if not storage.resizable():
            grow_storage(storage, nbytes)  # it raises if there is too little
    for target, part in pairs:
        warn_of_resizing(target, part)
    for nbytes, _, storage in sorted(rooms, reverse=True):  # the largest is the likeliest to fail
        grow_storage(storage, nbytes)
    return type(result)([write_out(target, part) for target, part in pairs])


cdef object deliver_cast(object result, object out):
    """As an elementwise operation delivers."""
    cdef Tensor values = result, target = read_tensor(out, "out")
    check_result_type(values.typenum, target, False)
    check_receives(target, values)
    if is_gapless(values):
        lay_out_if_empty(target, values.sizes, values.strides)
    return resize_and_fill(target, values)


cdef int write_back(Tensor target, Tensor result) except -1:
    check_result_type(result.typenum, target, False)
    if not same_sizes(target.sizes, result.sizes):
        target = shallow_copy(target)
        raise RuntimeError(
            f"the result has shape {as_tuple(result.sizes)}, and the target only {as_tuple(target.sizes)}"
        )
    return 0 if target.storage.is_meta else assign_tensor(target, result)


def delivered_range(Tensor result not None, out):
    """As in PyTorch, an `out` for evenly spaced values keeps its shape if it has the right number of elements."""
    if out is not None and read_tensor(out, "out").count == result.count:
        result = result.view_as(out)
    return deliver_same_dtype(result, out)


def delivered(result, out, bint cast=False):
    """For an operation in Python that takes `out` itself."""
    return deliver_cast(result, out) if cast and out is not None else deliver_same_dtype(result, out)
