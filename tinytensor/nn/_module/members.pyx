"""The two things that a model does most with a `Module`: call it, and look up a parameter or a child.

Each takes a short cut only while nothing on PyTorch's longer way has been overridden or patched.
"""

from _thread import _local
from collections import OrderedDict

from cpython.dict cimport PyDict_Size
from cpython.function cimport PyFunction_Check
from cpython.object cimport PyObject

from tinytensor._core.classes cimport find_in_class
from tinytensor._core.free_threading cimport make_immortal


cdef extern from "Python.h":
    object PyObject_Call(object function, object args, PyObject* keywords)
    object PyObject_GenericGetAttr(object instance, object name)
    object PyObject_GenericGetDict(object instance, void* context)

cdef tuple TABLES = ("_parameters", "_modules", "_buffers")
cdef object MISSING = object()
# Python drops a property's AttributeError, and asks `__getattr__`. So each thread keeps the text of its last one.
cdef object failures = _local()

# The hooks that every module runs
global_forward_pre_hooks = OrderedDict()
global_forward_hooks = OrderedDict()
cdef object GLOBAL_PRE_HOOKS = global_forward_pre_hooks, GLOBAL_HOOKS = global_forward_hooks


cdef inline object find_member(dict attributes, name):
    """Or MISSING."""
    for table in TABLES:
        members = attributes.get(table)
        if type(members) is dict:  # one lookup, not two
            member = (<dict>members).get(name, MISSING)
            if member is not MISSING:
                return member
        elif members is not None and name in members:
            return members[name]
    return MISSING


def get_member(module, name, /):
    """`Module.__getattr__`."""
    member = find_member(PyObject_GenericGetDict(module, NULL), name)
    if member is MISSING:
        message = f"{type(module).__name__!r} object has no attribute {name!r}"
        key, cause = getattr(failures, "last", (None, None))
        if key == (<size_t><PyObject*>module, name) and find_in_class(type(module), name) != NULL:
            raise AttributeError(f"{message}, because reading it failed: {cause}")
        raise AttributeError(message, name=name, obj=module)
    return member


def get_attribute(module, str name not None, /):
    """`Module.__getattribute__`. To reach `__getattr__`, Python would first make an AttributeError."""
    cdef dict attributes = PyObject_GenericGetDict(module, NULL)
    cdef type cls = type(module)
    if name in attributes:
        return PyObject_GenericGetAttr(module, name)
    if find_in_class(cls, name) != NULL:
        try:
            return PyObject_GenericGetAttr(module, name)
        except AttributeError as error:
            failures.last = (<size_t><PyObject*>module, name), str(error)
            raise
    if inherits(cls, "__getattr__", GET_MEMBER) and inherits(cls, "__getattribute__", GET_ATTRIBUTE):
        member = find_member(attributes, name)
        if member is not MISSING:
            return member
    return PyObject_GenericGetAttr(module, name)


def call_impl(module, /, *args, **keywords):
    """`Module._call_impl`."""
    return module._call_with_hooks_(*args, **keywords)


def call(*args, **keywords):
    """Run `forward`, with any hooks."""
    if not args:
        raise TypeError("Module.__call__ needs a module")
    module = args[0]  # it stays in `args`, so that no tuple or bound method need be made
    cdef dict attributes = PyObject_GenericGetDict(module, NULL)
    cdef type cls = type(module)
    if attributes.get("_compiled_call_impl") is not None:
        return module._compiled_call_impl(*args[1:], **keywords)
    if (attributes.get("_forward_hooks", True) or attributes.get("_forward_pre_hooks", True)
            or PyDict_Size(GLOBAL_HOOKS) or PyDict_Size(GLOBAL_PRE_HOOKS) or "_call_impl" in attributes
            or not inherits(cls, "_call_impl", CALL_IMPL) or not inherits(cls, "__getattribute__", GET_ATTRIBUTE)):
        return module._call_impl(*args[1:], **keywords)
    forward = getattr(cls, "forward", None)
    if "forward" in attributes or not PyFunction_Check(forward) or not inherits(cls, "forward", forward):
        return module.forward(*args[1:], **keywords)  # it is no plain method
    return PyObject_Call(forward, args, <PyObject*>keywords if keywords else NULL)  # `**` would copy them


cdef inline bint inherits(type cls, str name, object function) noexcept:
    return find_in_class(cls, name) == <PyObject*>function


cdef object GET_MEMBER = get_member, GET_ATTRIBUTE = get_attribute, CALL_IMPL = call_impl

for permanent in (TABLES, MISSING, GLOBAL_PRE_HOOKS, GLOBAL_HOOKS, get_member, get_attribute, call_impl, call):
    make_immortal(permanent)
