"""What a program does too often to pay for a Python frame, and no operation does for it."""

from tinytensor._core.tensor cimport Tensor, is_tensor


cdef extern from "Python.h":
    object PyObject_GenericGetDict(object instance, void* context)

cdef tuple WHOLE = (slice(None),)


def same(value):
    return value


def sliced(self, dim=0, start=None, end=None, step=1):
    cdef Py_ssize_t rank = self.ndim, at = dim
    if not -rank <= at < rank:
        raise IndexError(f"slice: dim {dim} is out of range for {rank} dims")
    return self[WHOLE * (at + rank if at < 0 else at) + (slice(start, end, step),)]


def key_of(indices):
    return tuple([slice(None) if index is None else index for index in indices])


def indexed(self, indices):
    """Unlike a subscript, it copies for a 0-d index too."""
    result = self[key_of(indices)]
    is_view = is_tensor(self) and is_tensor(result) and (<Tensor>result).storage is (<Tensor>self).storage
    return result.clone() if is_view else result


def check_metadata(a, size=None, stride=None, dtype=None, *, device=None, layout=None):
    if dtype is not None and a.dtype is not dtype:
        raise RuntimeError(f"the program was exported for a tensor of {dtype} here, but got one of {a.dtype}")
    if (size is not None and a.shape != tuple(size)) or (stride is not None and a.stride() != tuple(stride)):
        raise RuntimeError(f"the program was exported for sizes {size} and strides {stride} here, but got "
                           f"{[*a.shape]} and {[*a.stride()]}")


def check(self, assert_msg="an assertion of the program failed"):
    if not self:
        raise RuntimeError(assert_msg)


def read_weights(module, list steps not None):
    """A step names a module by its place among those found so far, and one of its tables, and a member of that."""
    cdef list modules = [module], weights = []
    cdef Py_ssize_t place
    for place, table, name in steps:
        if not 0 <= place < len(modules):
            raise IndexError(f"there is no module {place} yet")
        members = PyObject_GenericGetDict(modules[place], NULL).get(table)
        member = (<dict>members).get(name) if type(members) is dict else None
        if member is None:  # a constant is a plain attribute, and a parametrized weight a property
            member = getattr(modules[place], name)
        (modules if table == "_modules" else weights).append(member)
    return weights
