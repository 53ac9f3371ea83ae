"""Dead objects of one class, kept ready for reuse.

Cython's own free list clears each object and saves the error state around each `__dealloc__`, which
together cost a third of a view. A class that uses this puts its own function in `tp_dealloc`, which
calls `clear_weak_references`, resets the fields and calls `keep_or_destroy`. It must not count references to the
object. Without the GIL nothing is kept, as Python's allocator then has such lists for each thread.
"""

from cpython.object cimport PyObject, PyTypeObject, destructor

from tinytensor._core.free_threading cimport FREE_THREADED


cdef extern from "Python.h":
    object revive "PyObject_Init"(PyObject* dead, PyTypeObject* cls)


cdef extern from *:
    """
    static inline void tt_clear_weak_references(PyObject *dead) {
        if (*(PyObject **)((char *)dead + Py_TYPE(dead)->tp_weaklistoffset)) PyObject_ClearWeakRefs(dead);
    }
    """
    void clear_weak_references "tt_clear_weak_references"(PyObject* dead)


cdef enum:
    FREE_LIST_LENGTH = 256

ctypedef struct FreeList:
    int count
    int limit
    PyTypeObject* cls
    destructor destroy
    PyObject* objects[FREE_LIST_LENGTH]


cdef inline void start_free_list(FreeList* free_list, type cls, destructor recycle, bint enabled) noexcept:
    free_list.limit, free_list.cls = FREE_LIST_LENGTH if enabled and not FREE_THREADED else 0, <PyTypeObject*>cls
    free_list.destroy, free_list.cls.tp_dealloc = free_list.cls.tp_dealloc, recycle


cdef inline object pop_free(FreeList* free_list):
    free_list.count -= 1
    return revive(free_list.objects[free_list.count], free_list.cls)


cdef inline void keep_or_destroy(FreeList* free_list, PyObject* dead, bint is_reusable) noexcept:
    if is_reusable and free_list.count < free_list.limit:
        free_list.objects[free_list.count] = dead
        free_list.count += 1
    else:
        (<void (*)(PyObject*) noexcept>free_list.destroy)(dead)
