from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_CheckExact
from libc.stdint cimport int64_t

from tinytensor._engine.arguments cimport is_short_int, short_int
from tinytensor._kernels.elements cimport FLOAT64, INT64, cdouble

# Room for one element of any dtype.
ctypedef union Element:
    int64_t integer
    double real
    cdouble pair

# A Python number as INT64, UINT64, FLOAT64, COMPLEX128 or BOOL.
ctypedef struct Scalar:
    int typenum
    Element value

cdef bint read_other_number(object given, Scalar* scalar) except -1
cdef int read_scalar(object given, Scalar* scalar, str name) except -1
cdef double read_real(object given, str name) except? -1
cdef int numpy_scalar_type(object given) except -2
cdef int store_scalar(void* target, int typenum, const Scalar* scalar) except -1
cdef void load_scalar(Scalar* scalar, const void* source, int typenum) noexcept
cdef bint fits(const Scalar* scalar, int typenum) noexcept
cdef bint holds_exactly(int typenum, const Scalar* integer) noexcept
cdef object as_number(const Scalar* scalar)
cdef object load_number(const void* source, int typenum)


cdef inline bint read_number(object given, Scalar* scalar) except -1:
    """Read a Python or NumPy number; False if `given` is neither."""
    if PyFloat_CheckExact(given):
        scalar.typenum, scalar.value.real = FLOAT64, PyFloat_AS_DOUBLE(given)
    elif is_short_int(given):
        scalar.typenum, scalar.value.integer = INT64, short_int(given)
    else:
        return read_other_number(given, scalar)
    return True
