"""Where a call goes that fails the test in `seam.pxd`: to a handler, a shape rule, or a frozen tensor's values."""

from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS

from tinytensor._core.free_threading cimport make_immortal, snapshot
from tinytensor._core.tensor cimport is_tensor, thawed
from tinytensor._dispatch.overrides cimport DEEPEST_LIST, call_handlers, has_mode, overriding_among, type_overrides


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


cdef object divert(object function, bint for_modes, int traits, object shape_rule, tuple args, dict keywords):
    """`traits` are those of the operands that the function cannot ignore."""
    overriding = overriding_among((*args, *keywords.values())) if traits & OVERRIDES else []
    if overriding or (for_modes and has_mode()):
        return call_handlers(function, overriding, args, keywords)
    if traits & META:
        result = shape_rule(function, args, keywords)
        return AS_USUAL if result is NotImplemented else result
    if traits & FROZEN:
        return call_with_values(function, args, keywords)
    return AS_USUAL


cdef object call_with_values(object function, tuple args, dict keywords):
    """Each frozen tensor gives way to its values, which are read-only."""
    cdef list replaced = []  # pairs of those values and the tensor
    result = function(*with_values(args, replaced, DEEPEST_LIST + 1),
                      **dict(zip(keywords, with_values(tuple(keywords.values()), replaced, DEEPEST_LIST + 1))))
    for values, frozen in replaced:
        if result is values:
            return frozen
    return result


cdef object with_values(object value, list replaced, int depth):
    if is_tensor(value) and (<Tensor>value).storage.is_frozen:
        replaced.append((thawed(<Tensor>value), value))
        return replaced[len(replaced) - 1][0]
    if depth and isinstance(value, (tuple, list)) and traits_of(<PyObject*>value, depth) & FROZEN:
        items = [with_values(item, replaced, depth - 1) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    return value
