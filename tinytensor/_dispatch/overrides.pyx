"""The `__torch_function__` protocol: which handlers get a call, in what order, and what the default one does.

A handler ends by calling the function again. A mode is off the stack by then, and a subclass has disabled the
subclasses or unwrapped its operands. So that call runs the operation, and no handler sees the calls inside it.
"""

cimport cython
from cpython.object cimport Py_TPFLAGS_HEAPTYPE
from libc.string cimport strcmp

from tinytensor._core.classes cimport find_in_class
from tinytensor._core.free_threading cimport make_immortal
from tinytensor._core.modes cimport EVERYTHING, NOTHING, SUBCLASSES, ThreadState, this_thread
from tinytensor._core.tensor cimport is_tensor

from tinytensor._core import device
from tinytensor._core.modes import push_mode, remove_mode


@cython.binding(False)  # so that it does not become a method
def disabled_handler(func, types, args=(), kwargs=None):
    """As a class's `__torch_function__`, it keeps the class's instances on the fast paths, and their results plain."""
    with DisableTorchFunctionSubclass():
        return func(*args, **(kwargs or {}))


cdef object DISABLED_HANDLER = disabled_handler
cdef str HANDLER = "__torch_function__"
make_immortal(DISABLED_HANDLER)


cdef bint type_overrides(PyTypeObject* cls) noexcept:
    """Runs no user code."""
    if cls == public_type or not cls.tp_flags & Py_TPFLAGS_HEAPTYPE:
        return False
    cdef PyObject* handler = find_in_class(<type>cls, HANDLER)
    return handler != NULL and handler != <PyObject*>DISABLED_HANDLER and not is_pytorchs_tensor(cls)


cdef bint is_pytorchs_tensor(PyTypeObject* cls) noexcept:
    """To us that is just another array, whose handler knows nothing of our functions."""
    while cls != NULL and strcmp(cls.tp_name, "torch._C.TensorBase") != 0:
        cls = cls.tp_base
    return cls != NULL


cdef list overriding_among(object arguments):
    """One operand for each overriding class, a subclass before its bases, and otherwise from left to right."""
    cdef list found = []
    if this_thread().disabled == NOTHING:
        add_overriding(found, arguments, DEEPEST_LIST)
    return found


cdef int add_overriding(list found, object arguments, int depth) except -1:
    for value in arguments:
        if type_overrides((<PyObject*>value).ob_type):
            add_in_order(found, value)
        elif depth and isinstance(value, (tuple, list)):
            add_overriding(found, value, depth - 1)
    return 0


cdef int add_in_order(list found, object value) except -1:
    if type(value) in [type(each) for each in found]:
        return 0
    for place, earlier in enumerate(found):
        if issubclass(type(value), type(earlier)):
            found.insert(place, value)
            return 0
    found.append(value)
    return 0


cdef bint has_mode() except -1:
    if not modes.active_modes:
        return False
    cdef ThreadState state = this_thread()
    return state.active != 0 and len(state.modes) != 0 and state.disabled != EVERYTHING


cdef bint would_handle(object value) except -1:
    return has_mode() or (type_overrides((<PyObject*>value).ob_type) and this_thread().disabled == NOTHING)


cdef object call_handlers(object function, list overriding, tuple args, dict keywords):
    """The innermost mode's, and then each operand's, until one does not give NotImplemented."""
    cdef ThreadState state
    types = tuple([type(each) for each in overriding])
    asked = list(types)
    if has_mode():
        state = this_thread()
        mode = state.modes[len(state.modes) - 1]
        remove_mode(mode)  # if it was the only one, the calls inside take their fast paths again
        try:
            result = mode.__torch_function__(function, types, args, keywords)
        finally:
            push_mode(mode)
        if result is not NotImplemented:
            return result
        asked.insert(0, type(mode))
    for operand in overriding:
        result = operand.__torch_function__(function, types, args, keywords)
        if result is not NotImplemented:
            return result
    names = ", ".join([cls.__name__ for cls in asked])
    raise TypeError(f"no __torch_function__ implements {getattr(function, '__name__', function)}; asked {names}")


cdef object hand_over(str name, tuple args):
    """For a method of Python's protocols, once `has_handler` has said so."""
    return call_handlers(getattr(<object>public_type, name), overriding_among(args), args, {})


cdef object hand_over_property(str name, tuple args):
    """The same for reading a property, or with a second argument for assigning it."""
    descriptor = getattr(<object>public_type, name)
    return call_handlers(descriptor.__get__ if len(args) == 1 else descriptor.__set__, overriding_among(args), args, {})


def default_handler(cls, func, types, args=(), kwargs=None):
    """Run the call, and make the tensors that it gives instances of this class.

    A subclass overrides this to see every call that has one of its instances among the operands.

    >>> class Volts(tt.Tensor): ...
    >>> tt.ones(2).as_subclass(Volts) * 2
    Volts([2., 2.])
    """
    if is_pytorchs_function(func) or not all([issubclass(cls, each) for each in types]):
        return NotImplemented
    with DisableTorchFunctionSubclass():
        return as_instances(func(*args, **(kwargs or {})), cls)


cdef bint is_pytorchs_function(object function) except -1:
    """Real PyTorch asks the handler of our tensors too, and would ask again if that called it."""
    module = getattr(getattr(function, "__objclass__", function), "__module__", None)
    return device.package != "torch" and str(module).partition(".")[0] == "torch"


cdef object as_instances(object result, object cls):
    if is_tensor(result):
        return result if isinstance(result, cls) else result.as_subclass(cls)
    if not isinstance(result, (tuple, list)) or not len(result) or isinstance(result[0], (int, float, complex)):
        return result
    items = [as_instances(item, cls) for item in result]
    return result._make(items) if hasattr(result, "_make") else type(result)(items)


def has_torch_function(relevant_args, /) -> bool:
    """Whether a mode is open, or the class of one of these objects overrides `__torch_function__`.

    >>> tt.overrides.has_torch_function([tt.ones(2), 1.5])
    False
    """
    return has_mode() or len(overriding_among(tuple(relevant_args))) != 0


def handle_torch_function(public_api, relevant_args, /, *args, **kwargs):
    """Hand the call `public_api(*args, **kwargs)` to the innermost mode, or to the handlers of `relevant_args`.

    >>> def double(x):
    ...     if tt.overrides.has_torch_function([x]):
    ...         return tt.overrides.handle_torch_function(double, [x], x)
    ...     return tt.tensor(2 * x.item())
    >>> class Volts(tt.Tensor): ...
    >>> double(tt.tensor(1.0).as_subclass(Volts))
    Volts(2.)
    """
    return call_handlers(public_api, overriding_among(tuple(relevant_args)), args, kwargs)


def are_subclasses_enabled() -> bool:
    """Whether operands' handlers are called on this thread."""
    return this_thread().disabled == NOTHING


@cython.binding(False)
cdef class Disabling:
    cdef list before  # one context may be entered again
    cdef int level

    def __cinit__(self):
        self.before = []

    def __enter__(self):
        cdef ThreadState state = this_thread()
        self.before.append(state.disabled)
        state.disabled = max(state.disabled, self.level)

    def __exit__(self, *exception):
        this_thread().disabled = self.before.pop()


cdef class DisableTorchFunctionSubclass(Disabling):
    """In this context, no operand's `__torch_function__` is called on this thread. Modes still are."""

    def __cinit__(self):
        self.level = SUBCLASSES


cdef class DisableTorchFunction(Disabling):
    """In this context, no `__torch_function__` is called on this thread."""

    def __cinit__(self):
        self.level = EVERYTHING


has_torch_function.__module__ = handle_torch_function.__module__ = "tinytensor.overrides"
