"""The C library's functions that exist in float and in double, each under one name."""

from libc cimport math

ctypedef fused floating:
    float
    double


cdef inline floating absolute(floating a) noexcept nogil:
    return math.fabsf(a) if floating is float else math.fabs(a)


cdef inline floating ceil(floating a) noexcept nogil:
    return math.ceilf(a) if floating is float else math.ceil(a)


cdef inline floating floor(floating a) noexcept nogil:
    return math.floorf(a) if floating is float else math.floor(a)


cdef inline floating rint(floating a) noexcept nogil:
    return math.rintf(a) if floating is float else math.rint(a)


cdef inline floating trunc(floating a) noexcept nogil:
    return math.truncf(a) if floating is float else math.trunc(a)


cdef inline floating sqrt(floating a) noexcept nogil:
    return math.sqrtf(a) if floating is float else math.sqrt(a)


cdef inline floating copysign(floating a, floating b) noexcept nogil:
    return math.copysignf(a, b) if floating is float else math.copysign(a, b)


cdef inline floating fmod(floating a, floating b) noexcept nogil:
    return math.fmodf(a, b) if floating is float else math.fmod(a, b)


cdef inline floating power(floating a, floating b) noexcept nogil:
    return math.powf(a, b) if floating is float else math.pow(a, b)
