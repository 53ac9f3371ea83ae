from tinytensor._core.base cimport TensorBase, is_tensor
from tinytensor._core.shape cimport Layout, wrap_dim


cdef Py_ssize_t read_other_int(object value, str op, str name, object overflow_error) except? -1
cdef int read_ints(object given, Py_ssize_t* values, str op, str name) except -1
cdef int read_int_or_ints(object given, Py_ssize_t* values, str op, str name) except -1
cdef int read_spread_ints(tuple given, object by_keyword, Py_ssize_t* values, str op, str name) except -1
cdef int read_strided_layout(Layout* layout, object size, object stride, str op) except -1
cdef int wrap_distinct_dims(Py_ssize_t* dims, int count, int rank, str op) except -1
cdef int check_other_placement(object layout, object device, object requires_grad) except -1
cdef bint wants_row_major(object memory_format, bint default) except -1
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


cdef inline object dim_or_axis(object dim, object axis, object default, str op):
    """PyTorch takes NumPy's `axis` wherever it takes `dim`."""
    if axis is None:
        return dim
    if dim is not default:
        refuse_both_dim_and_axis(op)
    return axis


cdef inline Py_ssize_t read_dim(object dim, object axis, object default, str op) except? -1:
    return read_int(dim if axis is None else dim_or_axis(dim, axis, default, op), op, "dim")


cdef inline TensorBase read_tensor(object value, str op, str name):
    if not is_tensor(value):
        refuse_non_tensor(value, op, name)
    return <TensorBase>value


cdef inline int check_placement(object layout, object device, object requires_grad) except -1:
    if layout is None and device is None and requires_grad is False:
        return 0
    return check_other_placement(layout, device, requires_grad)


cdef inline int read_wrapped_dim(TensorBase tensor, object dim, object axis, object default, str op) except -1:
    cdef Py_ssize_t given = read_dim(dim, axis, default, op)
    return wrap_dim(given, tensor.rank, op)
