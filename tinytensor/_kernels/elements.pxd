"""The element types, and the plain record by which kernels see any strided array."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy


cdef enum:
    MAX_DIMS = 64

# Type numbers, ordered by kind so that a kind is a range.
cdef enum:
    NO_TYPE = -1
    BOOL = 0
    UINT8 = 1
    UINT16 = 2
    UINT32 = 3
    UINT64 = 4
    INT8 = 5
    INT16 = 6
    INT32 = 7
    INT64 = 8
    FLOAT16 = 9
    BFLOAT16 = 10
    FLOAT32 = 11
    FLOAT64 = 12
    COMPLEX64 = 13
    COMPLEX128 = 14
    TYPE_COUNT = 15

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
    return (<const char*>b"\x01\x01\x02\x04\x08\x01\x02\x04\x08\x02\x02\x04\x08\x08\x10")[typenum]


cdef inline bint is_integer_type(int typenum) noexcept nogil:
    return UINT8 <= typenum <= INT64


cdef inline bint is_unsigned_type(int typenum) noexcept nogil:
    return UINT8 <= typenum <= UINT64


cdef inline bint is_float_type(int typenum) noexcept nogil:
    return FLOAT16 <= typenum <= FLOAT64


cdef inline bint is_complex_type(int typenum) noexcept nogil:
    return typenum >= COMPLEX64


cdef inline int real_type(int typenum) noexcept nogil:
    return FLOAT32 if typenum == COMPLEX64 else FLOAT64 if typenum == COMPLEX128 else typenum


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
