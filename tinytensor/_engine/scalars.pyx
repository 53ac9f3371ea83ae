"""Single values: from Python numbers to elements of any dtype, and back."""

import sys

from cpython.complex cimport PyComplex_FromDoubles, PyComplex_ImagAsDouble, PyComplex_RealAsDouble
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from libc.float cimport DBL_MAX, FLT_MAX
from libc.math cimport fabs, isfinite, ldexp
from libc.stdint cimport uint8_t, uint64_t

from tinytensor._core.base cimport TensorBase, data_of, is_tensor
from tinytensor._core.dtype cimport code_name, read_dtype
from tinytensor._core.shape cimport as_tuple
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport (
    BFLOAT16, BOOL, COMPLEX128, FLOAT16, FLOAT32, NO_CODE, UINT64, is_complex_code, is_float_code,
    is_integer_code, is_unsigned_code, item_size, real_code,
)

from tinytensor._core.dtype import BY_NAME

cdef dict numpy_codes = {}  # by scalar type


cdef int numpy_scalar_code(object given) except -2:
    """The dtype of a NumPy scalar, or NO_CODE for anything else. Never imports NumPy."""
    code = numpy_codes.get(type(given))
    if code is not None:
        return code
    numpy = sys.modules.get("numpy")
    if numpy is None or not isinstance(given, numpy.generic):
        return NO_CODE
    numpy_codes[type(given)] = code = read_dtype(BY_NAME.get(given.dtype.name), NO_CODE)
    return code


cdef bint read_other_number(object given, Scalar* scalar) except -1:
    cdef int overflow = 0, code
    if type(given) is bool:
        scalar.code, scalar.value.integer = BOOL, given is True
    elif isinstance(given, int):
        scalar.code, scalar.value.integer = INT64, PyLong_AsLongLongAndOverflow(given, &overflow)
        if overflow < 0 or (overflow > 0 and int.bit_length(given) > 64):
            raise OverflowError("the int does not fit in 64 bits")
        if overflow:
            scalar.code, scalar.value.integer = UINT64, <int64_t><uint64_t>given
    elif isinstance(given, float):
        scalar.code, scalar.value.real = FLOAT64, PyFloat_AS_DOUBLE(given)
    elif isinstance(given, complex):
        scalar.code = COMPLEX128
        scalar.value.pair = cdouble(PyComplex_RealAsDouble(given), PyComplex_ImagAsDouble(given))
    else:
        code = NO_CODE if is_tensor(given) else numpy_scalar_code(given)
        if code == NO_CODE:
            return False
        if code == BOOL:
            return read_number(bool(given), scalar)
        if is_integer_code(code):
            return read_number(PyNumber_Index(given), scalar)
        return read_number(float(given) if is_float_code(code) else complex(given), scalar)
    return True


cdef int read_scalar(object given, Scalar* scalar, str op, str name) except -1:
    """Read a number or a 0-d tensor."""
    cdef TensorBase tensor
    if read_number(given, scalar):
        return 0
    if not is_tensor(given):
        raise TypeError(f"{op}: {name} must be a number, not {type(given).__name__}")
    tensor = <TensorBase>given
    if tensor.rank:
        raise TypeError(f"{op}: {name} must be a number, not a tensor of shape {as_tuple(tensor.sizes, tensor.rank)}")
    load_scalar(scalar, data_of(tensor), tensor.code)
    return 0


cdef void load_scalar(Scalar* scalar, const void* source, int code) noexcept:
    if code == BOOL:
        scalar.code, scalar.value.integer = BOOL, (<const uint8_t*>source)[0] != 0
        return
    scalar.code = COMPLEX128 if is_complex_code(code) else FLOAT64 if is_float_code(code) else INT64
    cast(&scalar.value, scalar.code, source, code, 1)
    if code == UINT64 and scalar.value.integer < 0:
        scalar.code = UINT64


cdef object as_number(const Scalar* scalar):
    if scalar.code == FLOAT64:
        return scalar.value.real
    if scalar.code == INT64:
        return scalar.value.integer
    if scalar.code == BOOL:
        return scalar.value.integer != 0
    if scalar.code == UINT64:
        return <uint64_t>scalar.value.integer
    return PyComplex_FromDoubles(scalar.value.pair.real, scalar.value.pair.imag)


cdef object load_number(const void* source, int code):
    cdef Scalar scalar
    if code == FLOAT32:
        return (<const float*>source)[0]
    if code == INT64:
        return (<const int64_t*>source)[0]
    load_scalar(&scalar, source, code)
    return as_number(&scalar)


cdef int store_scalar(void* target, int code, const Scalar* scalar) except -1:
    """Write a number as one element, if the dtype's range holds it."""
    if code == scalar.code == INT64:
        (<int64_t*>target)[0] = scalar.value.integer
    elif code == FLOAT32 and scalar.code == FLOAT64 and fabs(scalar.value.real) <= FLT_MAX:
        (<float*>target)[0] = <float>scalar.value.real
    elif fits(scalar, code):
        cast(target, code, &scalar.value, INT64 if scalar.code == BOOL else scalar.code, 1)
    else:
        raise RuntimeError(f"{as_number(scalar)} cannot be converted to {code_name(code)} without overflow")
    return 0


cdef bint fits(const Scalar* scalar, int code) noexcept:
    cdef int value_bits = 8 * item_size(code) - (not is_unsigned_code(code))
    cdef uint64_t highest
    if code == BOOL or scalar.code == BOOL:
        return True
    if scalar.code == COMPLEX128:
        if scalar.value.pair.imag != 0 and not (is_complex_code(code) and float_fits(scalar.value.pair.imag, code)):
            return False
        return float_fits(scalar.value.pair.real, code)
    if scalar.code == FLOAT64:
        return float_fits(scalar.value.real, code)
    if not is_integer_code(code):
        return code != FLOAT16 or (scalar.code == INT64 and float_fits(scalar.value.integer, code))
    highest = ~<uint64_t>0 >> (64 - value_bits)
    if scalar.code == UINT64 or scalar.value.integer >= 0:
        return <uint64_t>scalar.value.integer <= highest
    # As in PyTorch, a negative int may wrap into an unsigned type: -1 is all ones.
    return <uint64_t>(-scalar.value.integer) <= highest + (not is_unsigned_code(code))


cdef bint float_fits(double value, int code) noexcept:
    cdef double limit
    if is_integer_code(code):
        limit = ldexp(1, 8 * item_size(code) - (not is_unsigned_code(code)))
        return (0 if is_unsigned_code(code) else -limit) <= value <= limit - 1 and value < limit
    if real_code(code) == FLOAT64 or not isfinite(value):
        return True
    return fabs(value) <= largest_finite(real_code(code))


cdef double largest_finite(int code) noexcept:
    if code == FLOAT16 or code == BFLOAT16:
        return 65504 if code == FLOAT16 else ldexp(255, 120)
    return FLT_MAX if code == FLOAT32 else DBL_MAX


cdef bint holds_exactly(int code, const Scalar* integer) noexcept:
    """Whether an integer dtype has this very value, without wrapping."""
    return fits(integer, code) and not (is_unsigned_code(code) and integer.code == INT64 and integer.value.integer < 0)
