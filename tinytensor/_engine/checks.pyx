"""Checks of arguments that several families of operations make."""

from tinytensor._core.base cimport check_writable, describe_tensor
from tinytensor._core.dtype cimport code_name
from tinytensor._engine.arguments cimport read_tensor
from tinytensor._engine.overlap cimport check_distinct_elements
from tinytensor._kernels.elements cimport BOOL, INT32, INT64, Array


cdef int refuse_dtype(object error, int code, str op) except -1:
    raise error(f"{op} is not defined for {code_name(code)}; cast the tensor first")


cdef int check_index_dtype(TensorBase index, bint int32_too, object error, str op) except -1:
    if index.code != INT64 and not (int32_too and index.code == INT32):
        raise error(f"{op}: the index must be int64{' or int32' if int32_too else ''}; got {code_name(index.code)}")
    return 0


cdef int check_mask_dtype(TensorBase mask, str op) except -1:
    if mask.code != BOOL:
        raise RuntimeError(f"{op}: the mask must be bool; got {code_name(mask.code)}")
    return 0


cdef int check_same_dtype(TensorBase tensor, object other, str op, str name) except -1:
    """`other` may be None."""
    if other is not None and read_tensor(other, op, name).code != tensor.code:
        raise RuntimeError(f"{op}: {name} must be {code_name(tensor.code)}; got {code_name((<TensorBase>other).code)}")
    return 0


cdef int check_target(TensorBase tensor, str op) except -1:
    """That it can be written, and has a place of its own for each element."""
    cdef Array array
    check_writable(tensor, op)
    describe_tensor(tensor, &array)
    return check_distinct_elements(&array, op)
