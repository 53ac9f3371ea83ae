"""Checks of arguments that several families of operations make."""

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.dtype cimport type_name
from tinytensor._core.tensor cimport check_writable, describe_tensor
from tinytensor._engine.arguments cimport read_tensor
from tinytensor._engine.copy cimport copy_tensor
from tinytensor._engine.overlap cimport check_distinct_elements
from tinytensor._kernels.elements cimport (
    BOOL, FLOAT32, INT32, INT64, Array, is_complex_type, is_float_type, is_half_type, is_integral_type, is_storage_only,
)


cdef int refuse_dtype(object error, int typenum) except -1:
    raise error(f"not defined for {type_name(typenum)}; cast the tensor first")


cdef int check_computable(int typenum) except -1:
    if is_storage_only(typenum):
        raise NotImplementedError(f"{type_name(typenum)} is for storage only; cast it with float() to compute")
    return 0


cdef int check_index_dtype(Tensor index, bint int32_too, object error) except -1:
    if index.typenum != INT64 and not (int32_too and index.typenum == INT32):
        raise error(f"the index must be int64{' or int32' if int32_too else ''}; got {type_name(index.typenum)}")
    return 0


cdef int check_mask_dtype(Tensor mask) except -1:
    if mask.typenum != BOOL:
        raise RuntimeError(f"the mask must be bool; got {type_name(mask.typenum)}")
    return 0


cdef int check_same_dtype(Tensor tensor, object other, str name) except -1:
    """`other` may be None."""
    if other is not None and read_tensor(other, name).typenum != tensor.typenum:
        raise RuntimeError(f"{name} must be {type_name(tensor.typenum)}; got {type_name((<Tensor>other).typenum)}")
    return 0


cdef int check_target(Tensor tensor) except -1:
    """That it can be written, and has a place of its own for each element."""
    cdef Array array
    check_writable(tensor)
    describe_tensor(tensor, &array)
    return check_distinct_elements(&array)


def require_same_dtype(Tensor tensor not None, other, str name):
    """For the operations that are written in Python."""
    check_same_dtype(tensor, other, name)


def require_floats(Tensor tensor not None, bint complexes=False):
    """The tensor itself."""
    if not (is_float_type(tensor.typenum) or (complexes and is_complex_type(tensor.typenum))):
        refuse_dtype(NotImplementedError, tensor.typenum)
    return tensor


def floating(Tensor tensor not None):
    """Integers and bools as the default dtype, and anything else as it is."""
    if is_integral_type(tensor.typenum):
        tensor = copy_tensor(tensor, dtypes.default_float, False)
    return tensor


def widened(Tensor tensor not None):
    """A half type as float32, for a formula of several steps, so that it rounds only once."""
    if is_half_type(tensor.typenum):
        tensor = copy_tensor(tensor, FLOAT32, False)
    return tensor
