"""One way in for every kind of array: tensors, ndarrays, DLPack producers, buffers and `__array__`."""

import sys

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.pycapsule cimport PyCapsule_GetPointer

from tinytensor._engine.transfer cimport copy_of
from tinytensor._interop.buffer cimport import_buffer
from tinytensor._interop.dlpack cimport import_dlpack, is_dlpack_source
from tinytensor._interop.foreign cimport can_share, share


cdef int load_numpy_table() except -1:
    global numpy_table
    if numpy_table == NULL:
        from tinytensor._interop.numpy import TABLE
        numpy_table = <const NumpyTable*>PyCapsule_GetPointer(TABLE, "tinytensor.numpy_table")
    return 0


cdef bint is_ndarray(object value) except -1:
    if numpy_table == NULL:
        if "numpy" not in sys.modules:
            return False
        load_numpy_table()
    return PyObject_TypeCheck(value, numpy_table.array_type)


cdef object as_array(object value):
    """Something that `describe` understands, on the memory of `value`; None if `value` is no array."""
    if is_tensor(value) or is_ndarray(value):
        return value
    if isinstance(value, (str, list, tuple)):
        return None
    if is_dlpack_source(value):
        try:
            return import_dlpack(value, None)
        except TypeError:  # Arrow keeps booleans and columns with nulls from DLPack, but gives them to NumPy
            if not hasattr(type(value), "__array__"):
                raise
    if hasattr(type(value), "__array__") or hasattr(value, "__array_interface__"):
        import numpy
        load_numpy_table()
        return numpy.asarray(value)
    return import_buffer(value) if PyObject_CheckBuffer(value) else None


cdef TensorBase as_operand(object value, str op, str name):
    """Any array as a tensor to read from: on the same memory if that can be, or else a copy."""
    cdef Array array
    if is_tensor(value):
        return <TensorBase>value
    found = as_array(value)
    if describe(found, &array) == NULL:
        raise TypeError(f"{op}: {name} must be a Tensor or an array, not {type(value).__name__}")
    return share(&array, found, op) if can_share(&array) else copy_of(&array, found, array.code, False)
