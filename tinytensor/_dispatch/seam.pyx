"""Where a call goes that fails the test in `seam.pxd`: to a handler, a shape rule, or the operands' values."""

from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS

from tinytensor._core.free_threading cimport make_immortal, snapshot
from tinytensor._core.tensor cimport is_tensor, thawed
from tinytensor._dispatch.overrides cimport DEEPEST_LIST, call_handlers, has_mode, overriding_among, type_overrides


cdef enum:
    SHORT_LIST = 64  # no key or shape is longer

# Those that come here as themselves; `+=` comes as `add_`.
cdef tuple WRITING_OPERATORS = ("__setitem__", "__iand__", "__ior__", "__ixor__", "__ilshift__", "__irshift__")

AS_USUAL = object()
make_immortal(AS_USUAL)


cdef int traits_of_other(PyObject* value, int depth) except -1:
    cdef int traits = OVERRIDES if type_overrides(value.ob_type) else 0
    if is_tensor(<object>value):
        return traits | traits_of_tensor(<Tensor>value)
    if depth and isinstance(<object>value, (tuple, list)):
        return traits | traits_of_items(snapshot(<object>value), depth - 1)
    return traits


cdef bint is_unusual_other(object value, int depth) except -1:
    return traits_of(<PyObject*>value, depth) & (OVERRIDES | META | FROZEN | CONJUGATE | SPARSE) != 0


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
    if traits & SPARSE:
        result = first_sparse((*args, *keywords.values())).storage.owner.handle(function, args, keywords)
        if result is not NotImplemented:
            return result
    if traits & META:
        result = shape_rule(function, args, keywords)
        return AS_USUAL if result is NotImplemented else result
    if traits & (FROZEN | CONJUGATE):
        return call_with_values(function, traits & (FROZEN | CONJUGATE), args, keywords)
    return AS_USUAL


cdef Tensor first_sparse(object values, int depth=DEEPEST_LIST):
    for value in values:
        if traits_of(<PyObject*>value, depth) & SPARSE:
            return <Tensor>value if is_tensor(value) else first_sparse(value, depth - 1)
    raise RuntimeError("an operand has changed during the call")


cdef inline size_t key_of(object value) noexcept:
    return <size_t><PyObject*>value  # `id` would call the audit hooks


cdef object call_with_values(object function, int traits, tuple args, dict keywords):
    """Each tensor with one of these traits gives way to its values. Only those of a conjugate can be written."""
    cdef list written = tensors_written(function, args, keywords) if traits & CONJUGATE else []
    cdef list targets = [each for each in written if is_lazy(<Tensor>each)]
    cdef dict replaced = {key_of(each): (each, (<Tensor>each).storage.owner.values_of(each, True)) for each in targets}
    result = function(*[with_values(value, traits, replaced, DEEPEST_LIST) for value in args],
                      **{name: with_values(value, traits, replaced, DEEPEST_LIST) for name, value in keywords.items()})
    for target in targets:
        (<Tensor>target).storage.owner.write(*replaced[key_of(target)])
    originals = {key_of(values): tensor for tensor, values in replaced.values()}
    if targets and isinstance(result, (tuple, list)):  # it is `out`
        return type(result)([originals.get(key_of(item), item) for item in result])
    return originals.get(key_of(result), result)


cpdef list tensors_written(object function, tuple args, dict keywords):
    """The operands that a call of an operation or an operator may change."""
    if (declaration := getattr(function, "_declared", None)) is not None:
        if not (keywords or function._in_place or declaration.writes_by_position):
            return []
        arguments = dict(zip(declaration.positional_names, args)) | keywords
        written = [arguments.get(name) for name in declaration.written(function._in_place, arguments)]
    else:
        written = args[:1] if function.__name__ in WRITING_OPERATORS else ()
    return [item for value in written for item in (value if isinstance(value, (tuple, list)) else [value])
            if is_tensor(item)]


cdef object with_values(object value, int traits, dict replaced, int depth):
    """`replaced` has each tensor and its values, by `key_of` the tensor."""
    if not traits_of(<PyObject*>value, depth) & traits:
        return value
    if is_tensor(value):
        if key_of(value) not in replaced:
            replaced[key_of(value)] = value, thawed(<Tensor>value)
        return replaced[key_of(value)][1]
    items = [with_values(item, traits, replaced, depth - 1) for item in value]
    return tuple(items) if isinstance(value, tuple) else items
