"""PyTorch's type promotion, completed for the wide unsigned types by the Array API's table."""

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.annotations cimport DType
from tinytensor._core.dtype cimport default_complex, dtype_of, read_dtype, type_name
from tinytensor._kernels.elements cimport (
    BFLOAT16, COMPLEX64, COMPLEX128, FLOAT16, FLOAT32, INT8, INT16, NO_TYPE, UINT8, UINT64, is_unsigned_type,
)


cdef int promote_distinct(int a, int b) except -1:
    cdef int low = min(a, b), high = max(a, b)
    if is_unsigned_type(low) and INT8 <= high <= INT64:
        if low == UINT64:
            raise RuntimeError(f"no dtype holds both uint64 and {type_name(high)}; cast one of them first")
        return max(high, INT16 + low - UINT8)  # a signed type of twice the width
    if low == FLOAT16 and high == BFLOAT16:
        return FLOAT32
    if low == FLOAT64 and high == COMPLEX64:
        return COMPLEX128
    return high


cdef int promote_ranked(int strong, int weak) except -1:
    """The result for operands of two ranks, either of which may be NO_TYPE but not both."""
    if strong == NO_TYPE or weak == NO_TYPE:
        return max(strong, weak)
    if kind_of(weak) <= kind_of(strong):
        return strong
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
