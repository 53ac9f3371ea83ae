from cpython.object cimport PyObject
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE

from tinytensor._core.shape cimport Layout
from tinytensor._core.tensor cimport Tensor, is_tensor
from tinytensor._kernels.elements cimport MAX_DIMS

cdef Py_ssize_t read_other_int(object value, str name, object overflow_error) except? -1
cdef int read_other_ints(object given, Py_ssize_t* values, str name) except -1
cdef int read_int_or_ints(object given, Py_ssize_t* values, str name) except -1
cdef int read_strided_layout(Layout* layout, object size, object stride) except -1
cdef int wrap_distinct_dims(Py_ssize_t* dims, int count, int rank) except -1
cdef int check_placement(str keyword, object value) except -1
cdef bint names_meta(object device) except -1
cdef int channels_last_rank(object memory_format) noexcept
cdef bint wants_row_major(object memory_format, bint default) except -1
cdef int refuse_flag(object value, str name) except -1
cdef int refuse_non_tensor(object value, str name) except -1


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


# Reading an argument can run user code, so an operation that borrows its tensors does that before it looks at them.
cdef inline Py_ssize_t read_int(object value, str name) except? -1:
    return short_int(value) if is_short_int(value) else read_other_int(value, name, ValueError)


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


cdef inline int read_ints(object given, Py_ssize_t* values, str name) except -1:
    """Read a tuple or list of up to MAX_DIMS ints, and return how many there were."""
    if isinstance(given, tuple) and read_short_ints(given, values):
        return PyTuple_GET_SIZE(given)
    return read_other_ints(given, values, name)


cdef inline bint read_flag(object value, str name) except -1:
    if value is not True and value is not False:
        refuse_flag(value, name)
    return value is True


cdef inline Tensor read_tensor(object value, str name):
    if not is_tensor(value):
        refuse_non_tensor(value, name)
    return <Tensor>value
