"""One way in for every kind of array: tensors, ndarrays, DLPack producers, buffers and `__array__`."""

import sys

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.pycapsule cimport PyCapsule_GetPointer

from tinytensor._core.classes cimport class_has
from tinytensor._core.tensor cimport thawed
from tinytensor._engine.copy cimport copy_of
from tinytensor._interop.buffer cimport import_buffer
from tinytensor._interop.dlpack cimport import_dlpack, is_dlpack_source
from tinytensor._interop.foreign cimport can_share, share

from tinytensor._core.forks import fork_guard
from tinytensor._interop.openblas import load_numpy


cdef int load_numpy_table() except -1:
    global numpy_table
    if numpy_table == NULL:
        load_numpy()
        with fork_guard:
            from tinytensor._interop.numpy import TABLE
        numpy_table = <const NumpyTable*>PyCapsule_GetPointer(TABLE, "tinytensor.numpy_table")
    return 0


cdef bint is_ndarray(object value) except -1:
    if numpy_table == NULL:
        if "numpy" not in sys.modules:
            return False
        load_numpy_table()
    return PyObject_TypeCheck(value, numpy_table.array_type)


cdef int refuse_masked(object value) except -1:
    """DLPack and the buffer protocol would pass over the mask of an ndarray."""
    cdef Array array
    if is_ndarray(value) and class_has(value, "mask"):
        describe(value, &array)
    return 0


cdef object as_array(object value, bint may_copy=True):
    """Something that `describe` understands; None if `value` is no array.

    It lies on the memory of `value`, unless that is out of reach and the owner has handed over a copy.
    """
    if is_tensor(value):
        return thawed(<Tensor>value)
    if is_ndarray(value):
        return value
    if isinstance(value, (str, list, tuple)):
        return None
    if not is_dlpack_source(value):
        if class_has(value, "__array__") or hasattr(value, "__array_interface__"):
            return through_numpy(value)
        return import_buffer(value) if PyObject_CheckBuffer(value) else None
    try:
        return import_dlpack(value, None, may_copy)
    except (BufferError, RuntimeError, TypeError, ValueError) as refusal:
        # Arrow, for one, keeps booleans and columns with nulls from DLPack, but gives them to NumPy.
        if not (class_has(value, "__array__") and (may_copy or isinstance(refusal, TypeError))):
            raise
        try:
            return through_numpy(value)
        except (RuntimeError, TypeError) as error:
            raise refusal from error


cdef object through_numpy(object value):
    load_numpy_table()
    return load_numpy().asanyarray(value)  # a masked array stays one


cdef object as_tensor_if_array(object value, bint any_kind):
    """On the same memory if that can be, or else a copy. None unless it is an ndarray, or `any_kind` of array."""
    cdef Array array
    found = as_array(value) if any_kind else value if is_ndarray(value) else None
    if describe(found, &array) == NULL:
        return None
    return share(&array, found) if can_share(&array) else copy_of(&array, found, array.typenum, False)


cdef Tensor imported(object value, str name):
    tensor = as_tensor_if_array(value, True)
    if tensor is None:
        raise TypeError(f"{name} must be a Tensor or an array, not {type(value).__name__}")
    return <Tensor>tensor


def operand(item):
    """A tensor, or any other array as one: for the items of a list, which the call context does not look into."""
    return as_operand(item, "each item")
