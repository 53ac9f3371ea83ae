"""Single values: from Python numbers to elements of any dtype, and back."""

import sys

from cpython.complex cimport PyComplex_FromDoubles, PyComplex_ImagAsDouble, PyComplex_RealAsDouble
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from libc.float cimport FLT_MAX
from libc.math cimport fabs, isinf, isnan, ldexp
from libc.stdint cimport uint8_t, uint64_t

from tinytensor._core.dtype cimport read_dtype, type_name
from tinytensor._core.shape cimport as_tuple
from tinytensor._core.tensor cimport Tensor, data_of, is_tensor
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport (
    BOOL, COMPLEX128, FLOAT8_E5M2, FLOAT32, NO_TYPE, UINT64, is_complex_type, is_float_type, is_integer_type,
    is_storage_only, is_unsigned_type, item_size, largest_finite,
)

from tinytensor._core.dtype import BY_NAME

cdef dict numpy_types = {}  # by scalar type


cdef double read_real(object given, str name) except? -1:
    cdef Scalar scalar
    cdef double value = 0
    read_scalar(given, &scalar, name)
    if is_complex_type(scalar.typenum):
        raise TypeError(f"{name} must be a real number, not a complex one")
    store_scalar(&value, FLOAT64, &scalar)
    return value


cdef int numpy_scalar_type(object given) except -2:
    """The dtype of a NumPy scalar, or NO_TYPE for anything else. Never imports NumPy."""
    typenum = numpy_types.get(type(given))
    if typenum is not None:
        return typenum
    numpy = sys.modules.get("numpy")
    if numpy is None or not isinstance(given, getattr(numpy, "generic", ())):  # another thread may be importing it
        return NO_TYPE
    numpy_types[type(given)] = typenum = read_dtype(BY_NAME.get(given.dtype.name), NO_TYPE)
    return typenum


cdef bint read_other_number(object given, Scalar* scalar) except -1:
    cdef int overflow = 0, typenum
    if type(given) is bool:
        scalar.typenum, scalar.value.integer = BOOL, given is True
    elif isinstance(given, int):
        scalar.typenum, scalar.value.integer = INT64, PyLong_AsLongLongAndOverflow(given, &overflow)
        if overflow < 0 or (overflow > 0 and int.bit_length(given) > 64):
            raise OverflowError("the int does not fit in 64 bits")
        if overflow:
            scalar.typenum, scalar.value.integer = UINT64, <int64_t><uint64_t>given
    elif isinstance(given, float):
        scalar.typenum, scalar.value.real = FLOAT64, PyFloat_AS_DOUBLE(given)
    elif isinstance(given, complex):
        scalar.typenum = COMPLEX128
        scalar.value.pair = cdouble(PyComplex_RealAsDouble(given), PyComplex_ImagAsDouble(given))
    else:
        typenum = NO_TYPE if is_tensor(given) else numpy_scalar_type(given)
        if typenum == NO_TYPE:
            return False
        if typenum == BOOL:
            return read_number(bool(given), scalar)
        if is_integer_type(typenum):
            return read_number(PyNumber_Index(given), scalar)
        return read_number(float(given) if is_float_type(typenum) else complex(given), scalar)
    return True


cdef int read_scalar(object given, Scalar* scalar, str name) except -1:
    """Read a number or a 0-d tensor."""
    cdef Tensor tensor
    if read_number(given, scalar):
        return 0
    if not is_tensor(given):
        raise TypeError(f"{name} must be a number, not {type(given).__name__}")
    tensor = <Tensor>given
    if tensor.rank:
        raise TypeError(f"{name} must be a number, not a tensor of shape {as_tuple(tensor.sizes)}")
    load_scalar(scalar, data_of(tensor), tensor.typenum)
    return 0


cdef void load_scalar(Scalar* scalar, const void* source, int typenum) noexcept:
    if typenum == BOOL:
        scalar.typenum, scalar.value.integer = BOOL, (<const uint8_t*>source)[0] != 0
        return
    scalar.typenum = COMPLEX128 if is_complex_type(typenum) else FLOAT64 if is_float_type(typenum) else INT64
    cast(&scalar.value, scalar.typenum, source, typenum, 1)
    if typenum == UINT64 and scalar.value.integer < 0:
        scalar.typenum = UINT64


cdef object as_number(const Scalar* scalar):
    if scalar.typenum == FLOAT64:
        return scalar.value.real
    if scalar.typenum == INT64:
        return scalar.value.integer
    if scalar.typenum == BOOL:
        return scalar.value.integer != 0
    if scalar.typenum == UINT64:
        return <uint64_t>scalar.value.integer
    return PyComplex_FromDoubles(scalar.value.pair.real, scalar.value.pair.imag)


cdef object load_number(const void* source, int typenum):
    cdef Scalar scalar
    if typenum == FLOAT32:
        return (<const float*>source)[0]
    if typenum == INT64:
        return (<const int64_t*>source)[0]
    load_scalar(&scalar, source, typenum)
    return as_number(&scalar)


cdef int store_scalar(void* target, int typenum, const Scalar* scalar) except -1:
    """Write a number as one element, if the dtype's range holds it."""
    if typenum == scalar.typenum == INT64:
        (<int64_t*>target)[0] = scalar.value.integer
    elif typenum == FLOAT32 and scalar.typenum == FLOAT64 and fabs(scalar.value.real) <= FLT_MAX:
        (<float*>target)[0] = <float>scalar.value.real
    elif fits(scalar, typenum):
        cast(target, typenum, &scalar.value, INT64 if scalar.typenum == BOOL else scalar.typenum, 1)
    else:
        raise RuntimeError(f"{as_number(scalar)} cannot be converted to {type_name(typenum)} without overflow")
    return 0


cdef inline int value_bits(int typenum) noexcept:
    """Those of an integer type, less any sign."""
    return 8 * item_size(typenum) if is_unsigned_type(typenum) else 8 * item_size(typenum) - 1


cdef bint fits(const Scalar* scalar, int typenum) noexcept:
    cdef uint64_t highest
    if typenum == BOOL or scalar.typenum == BOOL:
        return True
    if scalar.typenum == COMPLEX128:
        if scalar.value.pair.imag != 0 and not (is_complex_type(typenum)
                                                and float_fits(scalar.value.pair.imag, typenum)):
            return False
        return float_fits(scalar.value.pair.real, typenum)
    if scalar.typenum == FLOAT64:
        return float_fits(scalar.value.real, typenum)
    if not is_integer_type(typenum):
        return float_fits(<double><uint64_t>scalar.value.integer if scalar.typenum == UINT64 else scalar.value.integer,
                          typenum)
    highest = ~<uint64_t>0 >> (64 - value_bits(typenum))
    if scalar.typenum == UINT64 or scalar.value.integer >= 0:
        return <uint64_t>scalar.value.integer <= highest
    # As in PyTorch, a negative int may wrap into an unsigned type: -1 is all ones.
    return <uint64_t>(-scalar.value.integer) <= (highest if is_unsigned_type(typenum) else highest + 1)


cdef bint float_fits(double value, int typenum) noexcept:
    cdef double limit
    if is_integer_type(typenum):
        limit = ldexp(1, value_bits(typenum))
        return (0 if is_unsigned_type(typenum) else -limit) <= value <= limit - 1 and value < limit
    if isinf(value):
        return not is_storage_only(typenum) or typenum == FLOAT8_E5M2
    return isnan(value) or fabs(value) <= largest_finite(typenum)


cdef bint holds_exactly(int typenum, const Scalar* integer) noexcept:
    """Whether an integer dtype has this very value, without wrapping."""
    return fits(integer, typenum) and not (is_unsigned_type(typenum) and integer.typenum == INT64
                                           and integer.value.integer < 0)
