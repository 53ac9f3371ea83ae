from tinytensor._core.base cimport TensorBase


cdef int refuse_dtype(object error, int code, str op) except -1
cdef int check_index_dtype(TensorBase index, bint int32_too, object error, str op) except -1
cdef int check_mask_dtype(TensorBase mask, str op) except -1
cdef int check_same_dtype(TensorBase tensor, object other, str op, str name) except -1
cdef int check_target(TensorBase tensor, str op) except -1


cdef inline object input_or_self(object input, object self, str op):
    """Where the first operand may be a number, PyTorch calls that `self`."""
    if self is not None and input is not None:
        raise TypeError(f"{op}: got both input and self, which are the same argument")
    return input if self is None else self
