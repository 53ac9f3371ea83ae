"""What TorchScript does most between its tensor operators: read an attribute, call a method, choose an overload."""

cimport cython
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from cpython.number cimport PyNumber_Add
from cpython.object cimport PyObject_TypeCheck, PyTypeObject

from tinytensor._core.tensor cimport Tensor


cdef extern from "Python.h":
    object PyObject_GenericGetDict(object instance, void* context)

cdef enum:
    DEEPEST_TUPLE = 100

cdef tuple TABLES = ("_parameters", "_modules", "_attributes_", "_buffers")
cdef object MISSING = object()


class Instance:
    """Of a class of the file, which is its `_class_`. The file's code reaches its tables, and nothing else of it."""


cdef dict table_for(instance, str name):
    if not PyObject_TypeCheck(instance, <PyTypeObject*>Instance):
        raise RuntimeError(f"the program takes a {type(instance).__name__} for an object that has {name!r}")
    cdef dict own = PyObject_GenericGetDict(instance, NULL), table
    for table_name in TABLES:
        table = own.get(table_name)
        if table is not None and name in table:
            return table
    return own if name == "training" else own["_attributes_"]


def get_attribute(instance, str name not None, /):
    value = table_for(instance, name).get(name, MISSING)
    if value is MISSING:
        raise AttributeError(f"{instance._class_.name} has no attribute {name!r}")
    return value


def set_attribute(instance, str name not None, value, /):
    table_for(instance, name)[name] = value


def call_function(function, /, *args):
    return (function.program or function.compile())(*args)[0]


def call_method(str name not None, /, *args):
    if not args or not isinstance(args[0], Instance):
        raise RuntimeError(f"the program calls {name!r} on something that is not one of its objects")
    function = args[0]._class_.methods[name]
    return (function.program or function.compile())(*args)[0]


def weights_at(list weights not None, list settings not None, /):
    """The tensors at some places, each an object and a name. None if one is gone, or a setting has another value."""
    for instance, name, value in settings:
        if table_for(instance, name).get(name, MISSING) is not value:
            return None
    tensors = [table_for(instance, name).get(name) for instance, name in weights]
    for tensor in tensors:
        if not isinstance(tensor, Tensor):
            return None
    return tensors


@cython.final
@cython.binding(False)
cdef class Overloaded:
    """An operator with one meaning for tensors, and another for numbers, strings and containers. Its ints wrap."""

    cdef object for_tensors, for_others

    def __cinit__(self, for_tensors, for_others):
        self.for_tensors, self.for_others = for_tensors, for_others

    def __call__(self, *args):
        if args and isinstance(args[0], Tensor):
            return self.for_tensors(*args)
        if len(args) > 1 and isinstance(args[1], Tensor) and not isinstance(args[0], (list, dict)):
            return self.for_tensors(*args)
        result = self.for_others(*args)
        return <long long>PyLong_AsUnsignedLongLongMask(result) if type(result) is int else result


def to_int(value, /):
    return <long long>int(value)  # or an OverflowError


def add(a, b, /):
    total = PyNumber_Add(a, b)  # Cython's own makes 0 + -0.0 negative
    if type(total) is str:  # each may have a part of one character's bytes
        return total.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return total


def item_at(container, key, /):
    if type(container) is str:
        return bytes([container.encode(errors="surrogateescape")[key]]).decode(errors="surrogateescape")
    if type(container) is not list and isinstance(container, Instance):  # a ModuleList or a ModuleDict
        return get_attribute(container, str(key))
    return container[key]


def length(container, /):
    return len(container.encode(errors="surrogateescape") if type(container) is str else container)


def append(list items not None, item, /):
    items.append(item)
    return items


def new_tuple(*items):
    """Python would overflow its stack hashing a very deep one, which a loop can make."""
    level = [item for item in items if isinstance(item, tuple)]
    for _ in range(DEEPEST_TUPLE):
        if not level:
            return items
        level = {id(item): item for each in level for item in each if isinstance(item, tuple)}.values()
    raise RuntimeError(f"tuples are nested over {DEEPEST_TUPLE} deep")


def listed(result, /):
    """Where ATen gives a list, our operations give a tuple."""
    return list(result) if isinstance(result, tuple) else result


def named_by(dict table not None, value, /):
    """TorchScript has ints for dtypes, layouts and memory formats."""
    if type(value) is not int:
        return value
    if value not in table:
        raise NotImplementedError(f"tinytensor lacks the dtype, layout or memory format that has the number {value}")
    return table[value]
