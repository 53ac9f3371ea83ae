"""The one test that every kind of call passes: is a mode open, or is some operand not a plain one?"""

from cpython.object cimport Py_TPFLAGS_HEAPTYPE, PyObject

from tinytensor._core cimport modes
from tinytensor._core.dtype cimport dtype
from tinytensor._core.sparse cimport is_sparse
from tinytensor._core.storage cimport lacks_bytes
from tinytensor._core.tensor cimport Tensor, public_type
from tinytensor._engine.conjugates cimport is_lazy
from tinytensor._kernels.elements cimport is_storage_only


cdef extern from "Python.h":
    unsigned long Py_TPFLAGS_LIST_SUBCLASS, Py_TPFLAGS_TUPLE_SUBCLASS


# What can keep an operand from a kernel.
cdef enum:
    OVERRIDES = 1
    META = 2
    FROZEN = 4
    STORAGE_ONLY = 8
    CONJUGATE = 16
    SPARSE = 32

cdef object AS_USUAL  # what `divert` gives if the caller is to do the call itself after all

cdef int traits_of_other(PyObject* value, int depth) except -1
cdef bint is_unusual_other(object value, int depth) except -1
cdef object divert(object function, bint for_modes, int traits, object shape_rule, tuple args, dict keywords)


cdef inline bint is_class_or_list(PyObject* value) noexcept:
    """An instance of a class made in Python can override, and a list or tuple can hold operands. No other can."""
    return value.ob_type.tp_flags & (Py_TPFLAGS_HEAPTYPE | Py_TPFLAGS_LIST_SUBCLASS | Py_TPFLAGS_TUPLE_SUBCLASS) != 0


cdef inline int traits_of_tensor(Tensor tensor) noexcept:
    cdef int traits = STORAGE_ONLY if is_storage_only(tensor.typenum) else 0
    if lacks_bytes(tensor.storage):
        if is_sparse(tensor.storage):
            return traits | SPARSE
        traits |= META if tensor.storage.is_meta else CONJUGATE if is_lazy(tensor) else FROZEN
    return traits


cdef inline int traits_of(PyObject* value, int depth=1) except -1:
    """With those of its items, to this depth of lists. Runs no user code."""
    if value.ob_type == public_type:
        return traits_of_tensor(<Tensor>value)
    if is_class_or_list(value):
        return traits_of_other(value, depth)
    return STORAGE_ONLY if type(<object>value) is dtype and is_storage_only((<dtype>value).typenum) else 0


cdef inline bint is_unusual(object value, int depth=0) except -1:
    """For an operand of an operator or of indexing, whose engines refuse the dtypes that they cannot take."""
    if (<PyObject*>value).ob_type == public_type:
        return lacks_bytes((<Tensor>value).storage)
    return is_class_or_list(<PyObject*>value) and is_unusual_other(value, depth)


cdef inline bint is_plain(object value) noexcept:
    """Whether it is a tensor that passes the test without a look at its class."""
    return (<PyObject*>value).ob_type == public_type and not lacks_bytes((<Tensor>value).storage)


cdef inline bint any_mode() noexcept:
    """In any thread."""
    return modes.active_modes != 0
