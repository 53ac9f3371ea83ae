"""The inner loops of `collate`, on a table whose rows are plain dicts, lists or tuples."""

from cpython.dict cimport PyDict_GetItem
from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_CheckExact
from cpython.object cimport PyObject
from cpython.ref cimport Py_XINCREF
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from cpython.tuple cimport PyTuple_GET_SIZE
from libc.stdint cimport int64_t

from tinytensor._core.base cimport TensorBase, data_of, new_empty
from tinytensor._engine.arguments cimport is_short_int, short_int
from tinytensor._kernels.elements cimport FLOAT64, INT64


cdef extern from *:
    """
    /* The value of a dict's entry at a position, if that has this very key; or else NULL, and the caller
       looks the key up. A call for each value is a third of a small collate, so on CPython 3.11 alone, which
       gets only security fixes now, the entry is read in place. The private layout comes from the interpreter's
       own header, and only a dict of str keys that holds its own values is read. The rest use the public API. */
    #if PY_VERSION_HEX >> 16 == 0x030B && !defined(PYPY_VERSION) && __has_include("internal/pycore_dict.h")
    #define Py_BUILD_CORE 1
    #include "internal/pycore_dict.h"
    #undef Py_BUILD_CORE
    static inline PyObject *tt_peek(PyObject *dict, Py_ssize_t position, PyObject *key) {
        PyDictKeysObject *keys = ((PyDictObject *)dict)->ma_keys;
        if (keys->dk_kind != DICT_KEYS_UNICODE || position >= keys->dk_nentries) return NULL;
        PyDictUnicodeEntry *entry = DK_UNICODE_ENTRIES(keys) + position;
        return entry->me_key == key ? entry->me_value : NULL;
    }
    #else
    static inline PyObject *tt_peek(PyObject *dict, Py_ssize_t position, PyObject *key) {
        PyObject *found, *value;
        return PyDict_Next(dict, &position, &found, &value) && found == key ? value : NULL;
    }
    #endif
    """
    PyObject* peek "tt_peek"(PyObject* mapping, Py_ssize_t position, PyObject* key)


cdef inline PyObject* cell_in_place(PyObject* row, Py_ssize_t position, PyObject* key) noexcept:
    """A borrowed child of a row, or NULL. The usual dict has the very same key in the same place."""
    if type(<object>row) is dict:
        return peek(row, position, key)
    if position >= PySequence_Fast_GET_SIZE(<object>row):  # user code has shortened it
        return NULL
    return PySequence_Fast_ITEMS(<object>row)[position]


cdef inline PyObject* cell(PyObject* row, Py_ssize_t position, PyObject* key) noexcept:
    """The same for any dict. Comparing keys can run user code."""
    cdef PyObject* value = cell_in_place(row, position, key)
    return PyDict_GetItem(<object>row, <object>key) if value == NULL and type(<object>row) is dict else value


cdef inline Py_ssize_t take_cells(PyObject** cells, tuple rows, Py_ssize_t position, PyObject* key) noexcept:
    """New references to a column's children, up to the first that is missing. Returns how many."""
    cdef PyObject** row = PySequence_Fast_ITEMS(rows)
    cdef PyObject* value
    cdef Py_ssize_t i, taken = 0, count = PyTuple_GET_SIZE(rows)
    while taken < count:
        value = cell_in_place(row[taken], position, key)
        if value == NULL:
            break
        cells[taken] = value
        taken += 1
    for i in range(taken):  # apart, as these stores would hold up the loads above
        Py_XINCREF(cells[i])
    for i in range(taken, count):
        cells[i] = cell(row[i], position, key)
        if cells[i] == NULL:
            return i
        Py_XINCREF(cells[i])
    return count


cdef inline TensorBase plain_numbers(tuple rows, Py_ssize_t position, PyObject* key):
    """A column of nothing but floats, or nothing but small ints, straight into its tensor; or else None."""
    cdef PyObject** row = PySequence_Fast_ITEMS(rows)
    cdef Py_ssize_t i, count = PyTuple_GET_SIZE(rows)
    cdef PyObject* value = cell(row[0], position, key)
    if value == NULL or not (PyFloat_CheckExact(<object>value) or is_short_int(<object>value)):
        return None
    cdef TensorBase result = new_empty(FLOAT64 if PyFloat_CheckExact(<object>value) else INT64, 1, &count)
    cdef char* data = data_of(result)
    if result.code == FLOAT64:
        for i in range(PyTuple_GET_SIZE(rows)):
            value = cell(row[i], position, key)
            if value == NULL or not PyFloat_CheckExact(<object>value):
                return None
            (<double*>data)[i] = PyFloat_AS_DOUBLE(<object>value)
    else:
        for i in range(PyTuple_GET_SIZE(rows)):
            value = cell(row[i], position, key)
            if value == NULL or not is_short_int(<object>value):
                return None
            (<int64_t*>data)[i] = short_int(<object>value)
    return result
