"""Read Python arguments into C values, refusing what PyTorch refuses."""

from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.pyport cimport PY_SSIZE_T_MAX, PY_SSIZE_T_MIN
from cpython.sequence cimport PySequence_Fast_GET_ITEM, PySequence_Fast_GET_SIZE
from libc.stdint cimport uint64_t

from tinytensor._core.free_threading cimport make_immortal, snapshot
from tinytensor._core.shape cimport refuse_rank, wrap_dim, wrap_dim_or_scalar
from tinytensor._core.tensor cimport Tensor, attributes_of
from tinytensor._kernels.elements cimport is_integral_type

from tinytensor._core import device as placement

cdef object CPU_NAME = "cpu"  # interned, as the literal in a user's call is
cdef object CPU = placement.CPU
cdef object CONTIGUOUS_FORMAT = placement.contiguous_format
cdef object PRESERVE_FORMAT = placement.preserve_format
cdef object CHANNELS_LAST = placement.channels_last, CHANNELS_LAST_3D = placement.channels_last_3d
make_immortal(CPU)


cdef Py_ssize_t read_other_int(object value, str name, object overflow_error) except? -1:
    if type(value) is bool or not PyIndex_Check(value):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    number = PyNumber_Index(value)
    if not PY_SSIZE_T_MIN <= number <= PY_SSIZE_T_MAX:
        raise overflow_error(f"{name} does not fit in 64 bits")
    return number


cdef int read_other_ints(object given, Py_ssize_t* values, str name) except -1:
    cdef int count = 0
    if not isinstance(given, (tuple, list)):
        raise TypeError(f"{name} must be a tuple or list of ints, not {type(given).__name__}")
    given = snapshot(given)
    while count < PySequence_Fast_GET_SIZE(given):  # an item's __index__ may change the list
        if count == MAX_DIMS:
            refuse_rank(PySequence_Fast_GET_SIZE(given))
        item = <object>PySequence_Fast_GET_ITEM(given, count)
        if is_short_int(item):
            values[count] = short_int(item)
        elif count and type(item) is bool:  # PyTorch checks the type of the first item only
            values[count] = item is True
        else:
            values[count] = read_other_int(item, f"item {count} of {name}", TypeError)
        count += 1
    return count


cdef int read_int_or_ints(object given, Py_ssize_t* values, str name) except -1:
    if isinstance(given, (tuple, list)):
        return read_ints(given, values, name)
    values[0] = read_int(given, name)
    return 1


cdef int read_strided_layout(Layout* layout, object size, object stride) except -1:
    layout.rank = read_ints(size, layout.sizes, "size")
    cdef int strides = read_ints(stride, layout.strides, "stride")
    if strides != layout.rank:
        raise RuntimeError(f"got {layout.rank} sizes but {strides} strides")
    return 0


cdef int wrap_distinct_dims(Py_ssize_t* dims, int count, int rank) except -1:
    cdef uint64_t seen = 0
    cdef int i
    for i in range(count):
        dims[i] = wrap_dim_or_scalar(dims[i], rank)
        if seen >> dims[i] & 1:
            raise RuntimeError(f"dim {dims[i]} is named more than once")
        seen |= <uint64_t>1 << dims[i]
    return 0


cdef int check_placement(str keyword, object value) except -1:
    """`pin_memory` means nothing without a GPU."""
    if keyword == "device":
        if value is not None and value is not CPU and value is not CPU_NAME:
            placement.check_device(value)
    elif keyword == "layout" and value is not None and value is not placement.strided:
        raise TypeError(f"the layout must be tinytensor.strided; got {value!r}")
    return 0


cdef bint names_meta(object device) except -1:
    return device is not None and device is not CPU and device is not CPU_NAME and placement.is_meta_device(device)


cdef int channels_last_rank(object memory_format) noexcept:
    """0 for any other format."""
    return 4 if memory_format is CHANNELS_LAST else 5 if memory_format is CHANNELS_LAST_3D else 0


cdef bint wants_row_major(object memory_format, bint default) except -1:
    if memory_format is None:
        return default
    if memory_format is not CONTIGUOUS_FORMAT and memory_format is not PRESERVE_FORMAT:
        raise TypeError(f"memory_format must be one such as tinytensor.contiguous_format; got {memory_format!r}")
    return memory_format is CONTIGUOUS_FORMAT


cdef int refuse_non_tensor(object value, str name) except -1:
    raise TypeError(f"{name} must be a Tensor, not {type(value).__name__}")


cdef int refuse_flag(object value, str name) except -1:
    raise TypeError(f"{name} must be a bool, not {type(value).__name__}")


# For the operations that are written in Python.

def marked_for_grad(Tensor tensor not None):
    """The tensor, with `requires_grad` set. That is only remembered."""
    if is_integral_type(tensor.typenum):
        raise RuntimeError("requires_grad=True needs a float or complex dtype")
    attributes_of(tensor)["requires_grad"] = True
    return tensor


def checked_int(value, str name):
    return read_int(value, name)


def checked_dim(value, int rank):
    return wrap_dim(read_int(value, "dim"), rank)
