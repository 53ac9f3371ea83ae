"""PyTorch's type promotion, completed for the wide unsigned types by the Array API's table."""

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.annotations cimport DType
from tinytensor._core.dtype cimport default_complex, dtype_of, read_dtype, type_name
from tinytensor._kernels.elements cimport (
    BOOL, COMPLEX64, COMPLEX128, COMPLEX_KIND, FLOAT16, FLOAT32, FLOAT64, FLOAT_KIND, INT16, INT32, INT64, INTEGER_KIND,
    NO_TYPE, UINT8, UINT16, UINT64, is_half_type, is_storage_only, is_unsigned_type, item_size,
)


cdef int promote_distinct(int a, int b) except -1:
    if is_storage_only(a) or is_storage_only(b):
        raise RuntimeError(f"{type_name(a)} and {type_name(b)} do not promote; cast one of them first")
    if kind_of(a) > kind_of(b) or (kind_of(a) == kind_of(b) and item_size(a) > item_size(b)):
        a, b = b, a
    if kind_of(a) != kind_of(b):
        return COMPLEX128 if a == FLOAT64 else b
    if is_half_type(b):
        return FLOAT32
    if is_unsigned_type(a) == is_unsigned_type(b):
        return b
    return promote_signs(a, b) if is_unsigned_type(a) else promote_signs(b, a)


cdef int promote_signs(int unsigned_type, int signed_type) except -1:
    if unsigned_type == UINT64:
        raise RuntimeError(f"no dtype holds both uint64 and {type_name(signed_type)}; cast one of them first")
    if item_size(signed_type) > item_size(unsigned_type):
        return signed_type
    return INT16 if unsigned_type == UINT8 else INT32 if unsigned_type == UINT16 else INT64


cdef int promote_ranked(int strong, int weak) except -1:
    """The result for operands of two ranks, either of which may be NO_TYPE but not both."""
    if strong == NO_TYPE or weak == NO_TYPE:
        return weak if strong == NO_TYPE else strong
    if kind_of(weak) <= kind_of(strong):
        return strong
    if strong == FLOAT16:
        raise NotImplementedError("float16 with a complex number gives complex32, which is absent; call float() first")
    if kind_of(strong) == FLOAT_KIND:
        return COMPLEX128 if strong == FLOAT64 else COMPLEX64
    return weak


cdef int number_type(int typenum) noexcept:
    """The dtype that a Python number of this kind stands for."""
    cdef int kind = kind_of(typenum)
    if kind == FLOAT_KIND:
        return dtypes.default_float
    return default_complex() if kind == COMPLEX_KIND else INT64 if kind == INTEGER_KIND else BOOL


def promote_types(type1: DType, type2: DType) -> DType:
    """The smallest dtype that both `type1` and `type2` promote to.

    >>> tt.promote_types(tt.uint8, tt.int8)
    tinytensor.int16
    """
    return dtype_of(promote(read_dtype(type1, NO_TYPE), read_dtype(type2, NO_TYPE)))


def can_cast(from_: DType, to: DType) -> bool:
    """Whether a result of dtype `from_` may be written to an `out=` of dtype `to`.

    >>> tt.can_cast(tt.float64, tt.float16), tt.can_cast(tt.float16, tt.int64)
    (True, False)
    """
    return can_cast_type(read_dtype(from_, NO_TYPE), read_dtype(to, NO_TYPE))
