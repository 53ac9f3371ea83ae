"""Where a call goes that fails the test in `seam.pxd`: to a handler, or to the shape rule for meta tensors."""

from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS

from tinytensor._core.free_threading cimport make_immortal, snapshot
from tinytensor._core.tensor cimport is_tensor
from tinytensor._dispatch.overrides cimport call_handlers, has_mode, overriding_among, type_overrides


cdef enum:
    SHORT_LIST = 64  # no key or shape is longer

AS_USUAL = object()
make_immortal(AS_USUAL)


cdef int traits_of_other(PyObject* value, int depth) except -1:
    cdef int traits = OVERRIDES if type_overrides(value.ob_type) else 0
    if is_tensor(<object>value):
        return traits | traits_of_tensor(<Tensor>value)
    if depth and isinstance(<object>value, (tuple, list)):
        return traits | traits_of_items(snapshot(<object>value), depth - 1)
    return traits


cdef inline int traits_of_items(object sequence, int depth) except -1:
    cdef PyObject** items = PySequence_Fast_ITEMS(sequence)
    cdef Py_ssize_t i, count = PySequence_Fast_GET_SIZE(sequence)
    cdef int traits = 0
    if count > SHORT_LIST and isinstance(<object>items[0], (int, float)):  # it is data, and reading it twice would show
        return 0
    for i in range(count):
        traits |= traits_of(items[i], depth)
    return traits


cdef object divert(object function, bint for_modes, bint for_operands, object shape_rule, tuple args, dict keywords):
    """`shape_rule` is None unless the call has a meta tensor or asks for one."""
    overriding = overriding_among((*args, *keywords.values())) if for_operands else []
    if overriding or (for_modes and has_mode()):
        return call_handlers(function, overriding, args, keywords)
    result = NotImplemented if shape_rule is None else shape_rule(function, args, keywords)
    return AS_USUAL if result is NotImplemented else result
