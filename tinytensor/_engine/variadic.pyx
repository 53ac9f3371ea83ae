"""`*args` at the speed of fixed parameters.

Cython calls a `def f(*args)` through a tuple, a slice of it and a dict of the keywords, which doubles
the cost of a `view`. Such a function is written here with a plain tuple parameter instead, alone or
after `self`, and `@variadic` gathers the extra arguments into that.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.ref cimport Py_DECREF, Py_INCREF

from tinytensor._core.tuples cimport forget_hash

from tinytensor._core.forks import fork_guard


cdef extern from "Python.h":
    ctypedef PyObject* (*Vectorcall "vectorcallfunc")(PyObject*, PyObject**, size_t, PyObject*) noexcept
    ctypedef struct TupleItems "PyTupleObject":
        PyObject** ob_item
    ctypedef struct TypeSlots "PyTypeObject":
        unsigned long tp_flags
        Py_ssize_t tp_vectorcall_offset
        void* tp_call

    unsigned long Py_TPFLAGS_HAVE_VECTORCALL, Py_TPFLAGS_METHOD_DESCRIPTOR
    object PyMethod_New(object function, object instance)
    object PyVectorcall_Call(object, object, object)
    Vectorcall PyVectorcall_Function(object)
    Py_ssize_t PyVectorcall_NARGS(size_t)
    void PyObject_GC_UnTrack(void*)
    Py_ssize_t Py_REFCNT(PyObject*)
    PyObject* PyTuple_New(Py_ssize_t) except NULL
    Py_ssize_t PyTuple_GET_SIZE(PyObject*)
    PyObject* Py_NewRef(object)


cdef enum:
    MOST_KEYWORDS = 16
    LONGEST_SPARE = 6

# A used tuple of each length, to be filled again instead of allocated.
cdef PyObject* spare_tuples[LONGEST_SPARE + 1]


@cython.final
@cython.binding(False)
cdef class variadic:
    cdef void* entry
    cdef Vectorcall call_function
    cdef object function
    cdef Py_ssize_t leading
    cdef dict __dict__

    def __cinit__(self, function):
        self.entry, self.function, self.call_function = <void*>call, function, PyVectorcall_Function(function)
        self.leading = function.__code__.co_argcount - 1
        if self.call_function == NULL or not 0 <= self.leading <= 1:
            raise TypeError("expected a function of a tuple, or of a tensor and a tuple")
        for name in ("__doc__", "__module__", "__name__", "__qualname__"):
            setattr(self, name, getattr(function, name))

    def __get__(self, instance, owner):
        return self if instance is None else PyMethod_New(self, instance)

    def __reduce__(self):
        return self.__qualname__

    def __repr__(self):
        return f"<function {self.__qualname__}>"

    @property
    def __signature__(self):
        with fork_guard:
            from inspect import Parameter, signature
        written = signature(self.function)
        parameters = list(written.parameters.values())
        parameters[self.leading] = parameters[self.leading].replace(kind=Parameter.VAR_POSITIONAL)
        return written.replace(parameters=parameters)


cdef PyObject* call(variadic self, PyObject** args, size_t flagged_count, PyObject* keywords) except? NULL:
    cdef PyObject* forwarded[MOST_KEYWORDS + 2]
    cdef Py_ssize_t i, positional = PyVectorcall_NARGS(flagged_count), leading = self.leading
    cdef Py_ssize_t named = PyTuple_GET_SIZE(keywords) if keywords else 0, extra = positional - leading
    if named > MOST_KEYWORDS:
        raise TypeError(f"{self.__name__}() got too many keyword arguments")
    if extra < 0:
        return Py_NewRef(call_by_name(self, args, keywords))
    cdef PyObject* gathered = take_tuple(extra)
    for i in range(extra):
        (<TupleItems*>gathered).ob_item[i] = args[leading + i]  # borrowed from the caller
    if leading:
        forwarded[0] = args[0]
    forwarded[leading] = gathered
    for i in range(named):
        forwarded[leading + 1 + i] = args[positional + i]
    cdef PyObject* result = self.call_function(<PyObject*>self.function, forwarded, leading + 1, keywords)
    put_tuple(gathered, extra)
    return result


cdef object call_by_name(variadic self, PyObject** args, PyObject* keywords):
    """The leading argument was given by its name, or not at all."""
    named = {name: <object>args[i] for i, name in enumerate(<tuple>keywords if keywords else ())}
    named[self.function.__code__.co_varnames[1]] = ()
    return self.function(**named)


cdef inline PyObject* take_tuple(Py_ssize_t length) except NULL:
    cdef PyObject* spare
    if 0 < length <= LONGEST_SPARE and spare_tuples[length] != NULL:
        spare, spare_tuples[length] = spare_tuples[length], NULL
        forget_hash(spare)
        return spare
    spare = PyTuple_New(length)
    if length:
        PyObject_GC_UnTrack(spare)  # the collector must not show anyone a tuple of stale items
    return spare


cdef inline void put_tuple(PyObject* used, Py_ssize_t length) noexcept:
    cdef Py_ssize_t i
    if 0 < length <= LONGEST_SPARE and Py_REFCNT(used) == 1 and spare_tuples[length] == NULL:
        spare_tuples[length] = used
        return
    for i in range(length):  # make it an ordinary tuple, which owns its items
        Py_INCREF(<object>(<TupleItems*>used).ob_item[i])
    Py_DECREF(<object>used)


cdef void enable_vectorcall():
    cdef TypeSlots* slots = <TypeSlots*>variadic
    cdef variadic sample = None
    slots.tp_vectorcall_offset = <char*>&sample.entry - <char*><PyObject*>sample
    slots.tp_call = <void*>PyVectorcall_Call
    slots.tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR


enable_vectorcall()
