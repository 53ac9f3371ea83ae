"""The two things that a model does most with a `Module`: call it, and look up a parameter or a child."""

from cpython.object cimport PyObject

from tinytensor._core.free_threading cimport make_immortal


cdef extern from "Python.h":
    object PyObject_GenericGetAttr(object instance, object name)
    object PyObject_GenericGetDict(object instance, void* context)
    PyObject* find_in_class "_PyType_Lookup"(type cls, object name)

cdef tuple TABLES = ("_parameters", "_modules", "_buffers")


def get_attribute(module, str name not None, /):
    """`Module.__getattribute__`. To reach a `__getattr__`, Python would first make an AttributeError."""
    cdef dict attributes = PyObject_GenericGetDict(module, NULL)
    if name not in attributes and find_in_class(type(module), name) == NULL:
        for table in TABLES:
            members = attributes.get(table)
            if members is not None and name in members:
                return members[name]
    return PyObject_GenericGetAttr(module, name)


def call(module, /, *args, **keywords):
    """Run `forward`, with any hooks."""
    cdef dict attributes = PyObject_GenericGetDict(module, NULL)
    if attributes.get("_forward_hooks") or attributes.get("_forward_pre_hooks"):
        return module._call_impl(*args, **keywords)
    return PyObject_GenericGetAttr(module, "forward")(*args, **keywords)


for permanent in (TABLES, get_attribute, call):
    make_immortal(permanent)
