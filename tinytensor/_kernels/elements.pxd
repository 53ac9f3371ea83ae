"""The element types, and the plain record by which kernels see any strided array."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy


cdef enum:
    MAX_DIMS = 64

cdef extern from "tinytensor/_kernels/dtypes.h" nogil:
    enum:
        NO_TYPE "TT_NO_TYPE"
        BOOL "TT_BOOL"
        UINT8 "TT_UINT8"
        UINT16 "TT_UINT16"
        UINT32 "TT_UINT32"
        UINT64 "TT_UINT64"
        INT8 "TT_INT8"
        INT16 "TT_INT16"
        INT32 "TT_INT32"
        INT64 "TT_INT64"
        FLOAT16 "TT_FLOAT16"
        BFLOAT16 "TT_BFLOAT16"
        FLOAT32 "TT_FLOAT32"
        FLOAT64 "TT_FLOAT64"
        COMPLEX64 "TT_COMPLEX64"
        COMPLEX128 "TT_COMPLEX128"
        FLOAT8_E4M3FN "TT_FLOAT8_E4M3FN"
        FLOAT8_E4M3FNUZ "TT_FLOAT8_E4M3FNUZ"
        FLOAT8_E5M2 "TT_FLOAT8_E5M2"
        FLOAT8_E5M2FNUZ "TT_FLOAT8_E5M2FNUZ"
        FLOAT8_E8M0FNU "TT_FLOAT8_E8M0FNU"
        TYPE_COUNT "TT_TYPE_COUNT"

    enum:
        BOOL_KIND "TT_BOOL_KIND"
        INTEGER_KIND "TT_INTEGER_KIND"
        FLOAT_KIND "TT_FLOAT_KIND"
        COMPLEX_KIND "TT_COMPLEX_KIND"

    cdef struct TypeFacts "tt_dtype":
        unsigned char size, is_signed
        signed char kind, working, real
        unsigned char fraction_bits
        short bias
        double largest
        const char* name
        const char* legacy
        const char* safetensors
        const char* buffer
        unsigned char dlpack

    const TypeFacts* DTYPES "tt_dtypes"

# What can be odd about foreign data. A tensor's own data has neither quirk.
cdef enum:
    SWAPPED = 1
    MISALIGNED = 2

ctypedef struct boolean:
    uint8_t bits  # anything but zero is true

ctypedef struct half:
    uint16_t bits

ctypedef struct bfloat:
    uint16_t bits

ctypedef struct cfloat:
    float real
    float imag

ctypedef struct cdouble:
    double real
    double imag

ctypedef struct Array:
    char* data
    const Py_ssize_t* sizes
    const Py_ssize_t* strides
    Py_ssize_t stride_unit  # bytes in one unit of stride: the item size for a tensor, 1 for an ndarray
    Py_ssize_t count
    int rank
    int typenum
    int quirks
    bint row_major
    bint readonly


cdef extern from * nogil:
    bint multiply_overflows "__builtin_mul_overflow"(Py_ssize_t a, Py_ssize_t b, Py_ssize_t* product)
    bint add_overflows "__builtin_add_overflow"(Py_ssize_t a, Py_ssize_t b, Py_ssize_t* total)


cdef inline Py_ssize_t item_size(int typenum) noexcept nogil:
    return DTYPES[typenum].size


cdef inline int kind_of(int typenum) noexcept nogil:
    return DTYPES[typenum].kind


cdef inline bint is_integer_type(int typenum) noexcept nogil:
    return kind_of(typenum) == INTEGER_KIND


cdef inline bint is_integral_type(int typenum) noexcept nogil:
    """An integer or bool."""
    return kind_of(typenum) == BOOL_KIND or kind_of(typenum) == INTEGER_KIND


cdef inline bint is_unsigned_type(int typenum) noexcept nogil:
    return is_integer_type(typenum) and not DTYPES[typenum].is_signed


cdef inline bint is_float_type(int typenum) noexcept nogil:
    return kind_of(typenum) == FLOAT_KIND


cdef inline bint is_half_type(int typenum) noexcept nogil:
    return typenum == FLOAT16 or typenum == BFLOAT16


cdef inline bint is_complex_type(int typenum) noexcept nogil:
    return kind_of(typenum) == COMPLEX_KIND


cdef inline bint is_storage_only(int typenum) noexcept nogil:
    """It can be viewed, copied and cast, but no other kernel takes it."""
    return DTYPES[typenum].working == NO_TYPE and is_float_type(typenum)


cdef inline bint is_in_numpy(int typenum) noexcept nogil:
    return DTYPES[typenum].buffer[0] != 0


cdef inline int working_type(int typenum) noexcept nogil:
    return DTYPES[typenum].working


cdef inline int real_type(int typenum) noexcept nogil:
    return DTYPES[typenum].real


cdef inline double largest_finite(int typenum) noexcept nogil:
    return DTYPES[typenum].largest


cdef inline Py_ssize_t alignment(int typenum) noexcept nogil:
    return item_size(real_type(typenum))


cdef inline Py_ssize_t magnitude(Py_ssize_t value) noexcept nogil:
    return -value if value < 0 else value


cdef inline Py_ssize_t divide_up(Py_ssize_t count, Py_ssize_t part) noexcept nogil:
    return (count - 1) // part + 1 if count > 0 else 0


cdef inline uint32_t float_bits(float value) noexcept nogil:
    cdef uint32_t bits = 0
    memcpy(&bits, &value, 4)
    return bits


cdef inline float bits_float(uint32_t bits) noexcept nogil:
    cdef float value = 0
    memcpy(&value, &bits, 4)
    return value


cdef inline uint64_t double_bits(double value) noexcept nogil:
    cdef uint64_t bits = 0
    memcpy(&bits, &value, 8)
    return bits


cdef inline double bits_double(uint64_t bits) noexcept nogil:
    cdef double value = 0
    memcpy(&value, &bits, 8)
    return value
