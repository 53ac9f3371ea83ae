"""What takes the place of the GIL in a free-threaded Python. With the GIL, each of these does nothing.

Reading a tensor takes no lock. Whoever changes a header, or moves a storage's bytes, stops the other threads first, as
the collector does. They stop only where they could have lost the GIL, so one set of safety rules holds for both builds.
"""

from cpython.dict cimport PyDict_Copy
from cpython.list cimport PyList_AsTuple


cdef extern from *:
    """
    #if defined(Py_GIL_DISABLED)
    #if PY_VERSION_HEX < 0x030E0000
    #error "tinytensor needs Python 3.14 or later for a free-threaded build"
    #endif
    /* CPython exports these, and declares them only in its internal headers. */
    PyAPI_FUNC(void) _PyEval_StopTheWorld(PyInterpreterState *);
    PyAPI_FUNC(void) _PyEval_StartTheWorld(PyInterpreterState *);
    PyAPI_FUNC(void) _Py_SetImmortal(PyObject *);
    #define TT_FREE_THREADED 1
    #define tt_stop_the_world() _PyEval_StopTheWorld(PyInterpreterState_Get())
    #define tt_start_the_world() _PyEval_StartTheWorld(PyInterpreterState_Get())
    #define tt_make_immortal(object) (tt_stop_the_world(), _Py_SetImmortal(object), tt_start_the_world())
    #define tt_add_to(count, change) ((void)__atomic_fetch_add(count, change, __ATOMIC_RELAXED))
    #else
    #define TT_FREE_THREADED 0
    #define tt_stop_the_world() ((void)0)
    #define tt_start_the_world() ((void)0)
    #define tt_make_immortal(object) ((void)0)
    #define tt_add_to(count, change) ((void)(*(count) += (change)))
    #endif
    """
    const bint FREE_THREADED "TT_FREE_THREADED"

    # Another thread may get its turn first, and change any tensor. Nothing between the two may raise or free an object.
    void stop_the_world "tt_stop_the_world"()
    void start_the_world "tt_start_the_world"()

    # For what every call refers to: threads that count references to one object slow each other down.
    void make_immortal "tt_make_immortal"(object permanent)

    void add_to "tt_add_to"(void* count, Py_ssize_t change)  # any integer that threads share


cdef inline object snapshot(object items):
    """A user's list, tuple or plain dict, in a form whose items can be borrowed: no other thread can take them away."""
    if not FREE_THREADED:
        return items
    return PyList_AsTuple(items) if isinstance(items, list) else PyDict_Copy(items) if type(items) is dict else items
