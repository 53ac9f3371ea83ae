from cpython.object cimport PyObject
from cpython.tuple cimport PyTuple_Check, PyTuple_GET_ITEM, PyTuple_GET_SIZE

from tinytensor._core.base cimport TensorBase, is_tensor
from tinytensor._core.shape cimport Layout, wrap_dim
from tinytensor._kernels.elements cimport MAX_DIMS


cdef object CPU_NAME  # interned, as the literal in a user's call is

cdef Py_ssize_t read_other_int(object value, str op, str name, object overflow_error) except? -1
cdef int read_other_ints(object given, Py_ssize_t* values, str op, str name) except -1
cdef int read_int_or_ints(object given, Py_ssize_t* values, str op, str name) except -1
cdef int read_other_spread_ints(tuple given, object by_keyword, Py_ssize_t* values, str op,
                                str name) except -1
cdef int read_strided_layout(Layout* layout, object size, object stride, str op) except -1
cdef int wrap_distinct_dims(Py_ssize_t* dims, int count, int rank, str op) except -1
cdef int check_other_placement(object layout, object device, object requires_grad) except -1
cdef bint wants_row_major(object memory_format, bint default) except -1
cdef int refuse_flag(object value, str op, str name) except -1
cdef int refuse_non_tensor(object value, str op, str name) except -1
cdef int refuse_both_dim_and_axis(str op) except -1


cdef extern from *:
    """
    /* A one-digit int, read without a call. */
    #if PY_VERSION_HEX >= 0x030C0000
    #define tt_is_short_int(o) (PyLong_CheckExact(o) && PyUnstable_Long_IsCompact((PyLongObject *)(o)))
    #define tt_short_int(o) PyUnstable_Long_CompactValue((PyLongObject *)(o))
    #else
    #define tt_is_short_int(o) (PyLong_CheckExact(o) && (size_t)(Py_SIZE(o) + 1) < 3)
    #define tt_short_int(o) (Py_SIZE(o) * (Py_ssize_t)((PyLongObject *)(o))->ob_digit[0])
    #endif
    """
    bint is_short_int "tt_is_short_int"(object value)
    Py_ssize_t short_int "tt_short_int"(object value)


# Reading an argument can run user code, so an operation reads them all before it looks at a tensor.
cdef inline Py_ssize_t read_int(object value, str op, str name) except? -1:
    return short_int(value) if is_short_int(value) else read_other_int(value, op, name, ValueError)


cdef inline bint read_short_ints(object items, Py_ssize_t* values) noexcept:
    """The usual tuple, of small ints only."""
    cdef Py_ssize_t i, count = PyTuple_GET_SIZE(items)
    cdef PyObject* item
    if count > MAX_DIMS:
        return False
    for i in range(count):
        item = PyTuple_GET_ITEM(items, i)
        if not is_short_int(<object>item):
            return False
        values[i] = short_int(<object>item)
    return True


cdef inline int read_ints(object given, Py_ssize_t* values, str op, str name) except -1:
    """Read a tuple or list of up to MAX_DIMS ints, and return how many there were."""
    if isinstance(given, tuple) and read_short_ints(given, values):
        return PyTuple_GET_SIZE(given)
    return read_other_ints(given, values, op, name)


cdef inline int read_spread_ints(tuple given, object by_keyword, Py_ssize_t* values, str op, str name) except -1:
    """Read `f(2, 3)`, `f((2, 3))` or `f(size=(2, 3))`."""
    if by_keyword is None and PyTuple_GET_SIZE(given):
        if PyTuple_GET_SIZE(given) == 1 and PyTuple_Check(<object>PyTuple_GET_ITEM(given, 0)):
            return read_ints(<object>PyTuple_GET_ITEM(given, 0), values, op, name)
        if read_short_ints(given, values):
            return PyTuple_GET_SIZE(given)
    return read_other_spread_ints(given, by_keyword, values, op, name)


cdef inline object dim_or_axis(object dim, object axis, object default, str op):
    """PyTorch takes NumPy's `axis` wherever it takes `dim`."""
    if axis is None:
        return dim
    if dim is not default:
        refuse_both_dim_and_axis(op)
    return axis


cdef inline Py_ssize_t read_dim(object dim, object axis, object default, str op) except? -1:
    return read_int(dim if axis is None else dim_or_axis(dim, axis, default, op), op, "dim")


cdef inline bint read_flag(object value, str op, str name) except -1:
    if value is not True and value is not False:
        refuse_flag(value, op, name)
    return value is True


cdef inline bint read_keepdim(object keepdim, object keepdims, str op) except -1:
    if keepdims is None:
        return read_flag(keepdim, op, "keepdim")
    if keepdim is not False:
        raise TypeError(f"{op}: got both keepdim and keepdims, which are the same argument")
    return read_flag(keepdims, op, "keepdims")


cdef inline TensorBase read_tensor(object value, str op, str name):
    if not is_tensor(value):
        refuse_non_tensor(value, op, name)
    return <TensorBase>value


cdef inline int check_placement(object layout, object device, object requires_grad) except -1:
    if layout is None and requires_grad is False and (device is None or device is CPU_NAME):
        return 0
    return check_other_placement(layout, device, requires_grad)


cdef inline int read_wrapped_dim(TensorBase tensor, object dim, object axis, object default, str op) except -1:
    cdef Py_ssize_t given = read_dim(dim, axis, default, op)
    return wrap_dim(given, tensor.rank, op)
