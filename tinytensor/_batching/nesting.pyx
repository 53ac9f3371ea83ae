"""The containers in a sample: how to tell them, take them apart and rebuild them, and say where an error lies."""

from cpython.dict cimport PyDict_Keys
from cpython.exc cimport PyErr_CheckSignals

from tinytensor._core.classes cimport class_has
from tinytensor._core.tensor cimport is_tensor
from tinytensor._core.tuples cimport read_items
from tinytensor._engine.scalars cimport numpy_scalar_type
from tinytensor._interop.arrays cimport is_ndarray
from tinytensor._interop.dlpack cimport is_dlpack_source
from tinytensor._kernels.elements cimport NO_TYPE

from tinytensor._core.forks import fork_guard

cdef enum:
    DEEPEST = 64
    USUAL_DEPTH = 3

cdef tuple KIND_NAMES = (
    "something else", "an array", "a number", "a string", "a mapping", "a dataclass", "a sequence",
)


cdef int node_kind(object value) except -1:
    if type(value) is dict:
        return MAPPING
    if isinstance(value, (float, int)):
        return NUMBER
    if is_tensor(value) or is_ndarray(value):
        return ARRAY
    if isinstance(value, (str, bytes)):
        return TEXT
    if isinstance(value, (list, tuple)):
        return SEQUENCE
    if numpy_scalar_type(value) != NO_TYPE:
        return NUMBER
    if is_dlpack_source(value):
        return ARRAY
    with fork_guard:
        from collections.abc import Mapping, Sequence
    if isinstance(value, Mapping):
        return MAPPING
    if isinstance(value, Sequence):
        return SEQUENCE
    return RECORD if class_has(value, "__dataclass_fields__") else OTHER


cdef str kind_name(int kind):
    return KIND_NAMES[kind]


cdef str spelled(const Path* path):
    if path == NULL:
        return ""
    key = <object>path.key
    step = f".{key}" if path.kind == RECORD else f'["{key}"]' if isinstance(key, str) else f"[{key!r}]"
    return spelled(path.parent) + step


cdef str place(object whose, const Path* path):
    name = whose if isinstance(whose, str) else f"sample {whose}"
    return f"{name}" + (f", {spelled(path)}" if path else "")


cdef int descend(Path* child, const Path* parent, int kind, object key) except -1:
    child.parent, child.kind, child.key, child.depth = parent, kind, <PyObject*>key, parent.depth + 1 if parent else 1
    if child.depth > DEEPEST:
        raise ValueError(f"the data is nested more than {<int>DEEPEST} deep, or contains itself")
    if child.depth > USUAL_DEPTH:  # containers that share their children can make the walk all but endless
        PyErr_CheckSignals()
    return 0


cdef list keys_of(object container, int kind):
    if type(container) is dict:
        return PyDict_Keys(container)
    if kind == RECORD:
        with fork_guard:
            from dataclasses import fields
        return [field.name for field in fields(container)]
    return list(read_items(container if kind == MAPPING else range(len(container))))


cdef list children_of(object container, int kind, list keys, bint lenient, object whose, const Path* path):
    """The children of a container that must be like the first sample's."""
    cdef Path child
    if node_kind(container) != kind:
        raise TypeError(f"{place(whose, path)}: got {type(container).__name__} where sample 0 has {kind_name(kind)}")
    if kind == SEQUENCE:
        if len(container) != len(keys):
            raise RuntimeError(f"{place(whose, path)}: got length {len(container)} where sample 0 has {len(keys)}")
        return [container[key] for key in keys]
    present = container if kind == MAPPING else keys_of(container, kind)
    for key in keys:
        if key not in present:
            descend(&child, path, kind, key)
            raise KeyError(f"{place(whose, &child)}: missing, though sample 0 has it")
    if len(present) != len(keys) and not lenient:
        for key in present:
            if key not in keys:
                descend(&child, path, kind, key)
                raise KeyError(f"{place(whose, &child)}: present, though sample 0 lacks it")
    return [container[key] if kind == MAPPING else getattr(container, key) for key in keys]


cdef object rebuilt(object model, int kind, list keys, list children):
    """A container like `model` around new children, of the type that PyTorch's collate gives."""
    cdef Py_ssize_t i
    if type(model) is dict:
        return {keys[i]: children[i] for i in range(len(keys))}
    if isinstance(model, tuple):
        if type(model) is tuple or not hasattr(model, "_fields"):
            return children
        return type(model)(children) if hasattr(model, "n_sequence_fields") else type(model)(*children)
    if type(model) is list:
        return children
    with fork_guard:
        from copy import copy
    try:
        if kind == RECORD or hasattr(model, "__setitem__"):
            return with_children(copy(model), kind, keys, children)
        return type(model)(dict(zip(keys, children)) if kind == MAPPING else children)
    except TypeError:  # such as a range, which cannot hold tensors
        return dict(zip(keys, children)) if kind == MAPPING else children


cdef object with_children(object container, int kind, list keys, list children):
    for key, child in zip(keys, children):
        if kind == RECORD:
            object.__setattr__(container, key, child)  # a frozen one too
        else:
            container[key] = child
    return container
