"""Named tuples for results, such as the `(values, indices)` of `max`."""

from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF

from tinytensor._core.free_threading cimport make_immortal


cdef extern from "Python.h":
    ctypedef struct PyStructSequence_Field:
        const char* name
        const char* doc
    ctypedef struct PyStructSequence_Desc:
        const char* name
        const char* doc
        PyStructSequence_Field* fields
        int n_in_sequence

    type PyStructSequence_NewType(PyStructSequence_Desc* description)
    object PyStructSequence_New(PyTypeObject* cls)
    void PyStructSequence_SET_ITEM(object result, Py_ssize_t index, PyObject* item)


cdef enum:
    MOST_FIELDS = 4

BY_NAME = {}  # `tinytensor.return_types` serves these, which is where pickles look for them
cdef list spellings = []  # the types point into these


cdef type named_type(str name, tuple fields):
    cdef PyStructSequence_Field members[MOST_FIELDS + 1]
    cdef PyStructSequence_Desc description
    cdef list spelled = [text.encode() for text in (*fields[:MOST_FIELDS], f"tinytensor.return_types.{name}")]
    cdef int i, count = len(spelled) - 1
    spellings.append(spelled)
    for i in range(count):
        members[i].name, members[i].doc = <bytes>spelled[i], NULL
    members[count].name = NULL
    description.name, description.doc = <bytes>spelled[count], NULL
    description.fields, description.n_in_sequence = members, count
    BY_NAME[name] = cls = PyStructSequence_NewType(&description)
    cls._fields = fields
    make_immortal(cls)
    return cls


cdef object named_pair(type cls, object first, object second):
    """For a type of two fields. Call a longer one with a tuple."""
    result = PyStructSequence_New(<PyTypeObject*>cls)
    Py_INCREF(first)
    PyStructSequence_SET_ITEM(result, 0, <PyObject*>first)
    Py_INCREF(second)
    PyStructSequence_SET_ITEM(result, 1, <PyObject*>second)
    return result
