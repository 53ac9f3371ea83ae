from cpython.object cimport PyObject, PyTypeObject

from tinytensor._core cimport modes
from tinytensor._core.tensor cimport public_type


cdef enum:
    DEEPEST_LIST = 2  # as in the key `(0, [index])`

cdef bint type_overrides(PyTypeObject* cls) noexcept
cdef list overriding_among(object arguments)
cdef bint has_mode() except -1
cdef bint would_handle(object value) except -1
cdef object call_handlers(object function, list overriding, tuple args, dict keywords)
cdef object hand_over(str name, tuple args)
cdef object hand_over_property(str name, tuple args)


cdef inline bint has_handler(object tensor) except -1:
    """Whether a mode or the tensor's own class takes a call that has no other operand."""
    return (modes.active_modes != 0 or (<PyObject*>tensor).ob_type != public_type) and would_handle(tensor)
