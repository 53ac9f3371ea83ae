"""Dead objects of one class, kept ready for reuse.

Cython's own free list clears each object and saves the error state around each `__dealloc__`, which
together cost a third of a view. A class that uses this puts its own function in `tp_dealloc`, which
calls `begin_reset`, resets the fields and calls `keep_or_destroy`.
"""

from cpython.object cimport PyObject, PyTypeObject, destructor


cdef extern from "Python.h":
    object revive "PyObject_Init"(PyObject* dead, PyTypeObject* cls)
    void Py_SET_REFCNT(PyObject* instance, Py_ssize_t count)


cdef extern from *:
    """
    static inline void tt_begin_reset(PyObject *dead) {
        if (*(PyObject **)((char *)dead + Py_TYPE(dead)->tp_weaklistoffset)) PyObject_ClearWeakRefs(dead);
        Py_SET_REFCNT(dead, 1); /* so that Cython may count references to it meanwhile */
    }
    """
    void begin_reset "tt_begin_reset"(PyObject* dead)


cdef enum:
    MOST_SPARES = 256

ctypedef struct Spares:
    int count
    int limit
    PyTypeObject* cls
    destructor destroy
    PyObject* objects[MOST_SPARES]


cdef inline void keep_spares(Spares* spares, type cls, destructor recycle, bint enabled) noexcept:
    spares.limit, spares.cls = MOST_SPARES if enabled else 0, <PyTypeObject*>cls
    spares.destroy, spares.cls.tp_dealloc = spares.cls.tp_dealloc, recycle


cdef inline object take_spare(Spares* spares):
    spares.count -= 1
    return revive(spares.objects[spares.count], spares.cls)


cdef inline void keep_or_destroy(Spares* spares, PyObject* dead) noexcept:
    if spares.count < spares.limit:
        spares.objects[spares.count] = dead
        spares.count += 1
    else:
        Py_SET_REFCNT(dead, 0)
        (<void (*)(PyObject*) noexcept>spares.destroy)(dead)
