"""The inner loops of `collate`, on a table whose rows are plain dicts, lists or tuples."""

from cpython.dict cimport PyDict_GetItem, PyDict_Next
from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_CheckExact
from cpython.object cimport PyObject
from cpython.ref cimport Py_XINCREF
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from cpython.tuple cimport PyTuple_GET_SIZE
from libc.stdint cimport int64_t

from tinytensor._core.tensor cimport Tensor, data_of, new_empty
from tinytensor._engine.arguments cimport is_short_int, short_int
from tinytensor._kernels.elements cimport FLOAT64, INT64
from tinytensor._kernels.memoryviews cimport dims_at


cdef inline PyObject* item_in_place(PyObject* row, Py_ssize_t position, PyObject* key) noexcept:
    """A borrowed child of a row, or NULL. The usual dict has the very same key in the same place."""
    cdef PyObject* found
    cdef PyObject* value
    if type(<object>row) is dict:
        return value if PyDict_Next(<object>row, &position, &found, &value) and found == key else NULL
    if position >= PySequence_Fast_GET_SIZE(<object>row):  # user code has shortened it
        return NULL
    return PySequence_Fast_ITEMS(<object>row)[position]


cdef inline PyObject* item_of(PyObject* row, Py_ssize_t position, PyObject* key) noexcept:
    """The same for any dict. Comparing keys can run user code."""
    cdef PyObject* value = item_in_place(row, position, key)
    return PyDict_GetItem(<object>row, <object>key) if value == NULL and type(<object>row) is dict else value


cdef inline Py_ssize_t take_column(PyObject** column, tuple rows, Py_ssize_t position, PyObject* key) noexcept:
    """New references to a column's children, up to the first that is missing. Returns how many."""
    cdef PyObject** row = PySequence_Fast_ITEMS(rows)
    cdef PyObject* value
    cdef Py_ssize_t i, taken = 0, count = PyTuple_GET_SIZE(rows)
    while taken < count:
        value = item_in_place(row[taken], position, key)
        if value == NULL:
            break
        column[taken] = value
        taken += 1
    for i in range(taken):  # apart, as these stores would hold up the loads above
        Py_XINCREF(column[i])
    for i in range(taken, count):
        column[i] = item_of(row[i], position, key)
        if column[i] == NULL:
            return i
        Py_XINCREF(column[i])
    return count


cdef inline Tensor plain_numbers(tuple rows, Py_ssize_t position, PyObject* key):
    """A column of nothing but floats, or nothing but small ints, straight into its tensor; or else None."""
    cdef PyObject** row = PySequence_Fast_ITEMS(rows)
    cdef Py_ssize_t i, count = PyTuple_GET_SIZE(rows)
    cdef PyObject* value = item_of(row[0], position, key)
    if value == NULL or not (PyFloat_CheckExact(<object>value) or is_short_int(<object>value)):
        return None
    cdef Tensor result = new_empty(FLOAT64 if PyFloat_CheckExact(<object>value) else INT64, dims_at(&count, 1))
    cdef char* data = data_of(result)
    if result.typenum == FLOAT64:
        for i in range(PyTuple_GET_SIZE(rows)):
            value = item_of(row[i], position, key)
            if value == NULL or not PyFloat_CheckExact(<object>value):
                return None
            (<double*>data)[i] = PyFloat_AS_DOUBLE(<object>value)
    else:
        for i in range(PyTuple_GET_SIZE(rows)):
            value = item_of(row[i], position, key)
            if value == NULL or not is_short_int(<object>value):
                return None
            (<int64_t*>data)[i] = short_int(<object>value)
    return result
