"""PyTorch's type promotion, completed for the wide unsigned types by the Array API's table."""

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.dtype cimport code_name, default_complex, dtype_of, read_dtype
from tinytensor._kernels.elements cimport (
    BFLOAT16, COMPLEX64, COMPLEX128, FLOAT16, FLOAT32, INT8, INT16, NO_CODE, UINT8, UINT64, is_unsigned_code,
)


cdef int promote_distinct(int a, int b) except -1:
    cdef int low = min(a, b), high = max(a, b)
    if is_unsigned_code(low) and INT8 <= high <= INT64:
        if low == UINT64:
            raise RuntimeError(f"no dtype holds both uint64 and {code_name(high)}; cast one of them first")
        return max(high, INT16 + low - UINT8)  # a signed type of twice the width
    if low == FLOAT16 and high == BFLOAT16:
        return FLOAT32
    if low == FLOAT64 and high == COMPLEX64:
        return COMPLEX128
    return high


cdef int promote_ranked(int strong, int weak) except -1:
    """The result for operands of two ranks, either of which may be NO_CODE but not both."""
    if strong == NO_CODE or weak == NO_CODE:
        return max(strong, weak)
    if kind_of(weak) <= kind_of(strong):
        return strong
    if kind_of(strong) == FLOAT_KIND:
        return COMPLEX128 if strong == FLOAT64 else COMPLEX64
    return weak


cdef int number_code(int code) noexcept:
    """The dtype that a Python number of this kind stands for."""
    cdef int kind = kind_of(code)
    if kind == FLOAT_KIND:
        return dtypes.default_float
    return default_complex() if kind == COMPLEX_KIND else INT64 if kind == INTEGER_KIND else BOOL


def promote_types(type1 not None, type2 not None):
    """The smallest dtype that both `type1` and `type2` promote to.

    >>> tt.promote_types(tt.uint8, tt.int8)
    tinytensor.int16
    """
    return dtype_of(promote(read_dtype(type1, NO_CODE), read_dtype(type2, NO_CODE)))


def can_cast(from_ not None, to not None):
    """Whether a result of dtype `from_` may be written to an `out=` of dtype `to`.

    >>> tt.can_cast(tt.float64, tt.float16), tt.can_cast(tt.float16, tt.int64)
    (True, False)
    """
    return can_cast_code(read_dtype(from_, NO_CODE), read_dtype(to, NO_CODE))
