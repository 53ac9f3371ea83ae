"""What formulas on complex numbers may call. The transcendental functions are the C library's."""

from libc cimport math
from libc.stdint cimport uint8_t

from tinytensor._kernels.elements cimport cfloat
from tinytensor._kernels.elementwise cimport float32, float64
from tinytensor._kernels.generic cimport floating, opaque_one, pair
from tinytensor._kernels.simd.intrinsics cimport word8


cdef extern from "<complex.h>" nogil:
    """
    #define tt_complex(real, imag) __builtin_complex((double)(real), (double)(imag))
    """
    ctypedef struct Complex "double _Complex":
        pass
    Complex make "tt_complex"(double real, double imag)
    double creal(Complex)
    double cimag(Complex)
    double cabs(Complex)
    Complex cpow(Complex, Complex)
    Complex csqrt(Complex)
    Complex cexp(Complex)
    Complex clog(Complex)
    Complex csin(Complex)
    Complex ccos(Complex)
    Complex ctan(Complex)
    Complex casin(Complex)
    Complex cacos(Complex)
    Complex catan(Complex)
    Complex csinh(Complex)
    Complex ccosh(Complex)
    Complex ctanh(Complex)
    Complex casinh(Complex)
    Complex cacosh(Complex)
    Complex catanh(Complex)


cdef inline Complex one() noexcept nogil:
    return make(1, 0)


cdef inline Complex plus(Complex a, Complex b) noexcept nogil:
    return make(creal(a) + creal(b), cimag(a) + cimag(b))


cdef inline Complex minus(Complex a, Complex b) noexcept nogil:
    return make(creal(a) - creal(b), cimag(a) - cimag(b))


cdef inline Complex times(Complex a, Complex b) noexcept nogil:
    return make(creal(a) * creal(b) - cimag(a) * cimag(b), creal(a) * cimag(b) + cimag(a) * creal(b))


cdef inline Complex scaled(Complex a, double scale) noexcept nogil:
    return make(creal(a) * scale, cimag(a) * scale)


cdef inline Complex over(Complex a, Complex b) noexcept nogil:
    """Divide through by the larger part of `b` first, so that its square cannot overflow."""
    cdef double real = creal(a), imag = cimag(a), x = creal(b), y = cimag(b)
    cdef bint flat = math.fabs(x) >= math.fabs(y), zero = (x == 0) & (y == 0)
    cdef double large = x if flat else y, small = y if flat else x, ratio = small / large
    cdef double by_x = opaque_one if flat else ratio, by_y = ratio if flat else opaque_one
    cdef double scale = 1 / (large + small * ratio)
    return make(real * math.INFINITY if zero else (real * by_x + imag * by_y) * scale,
                imag * math.INFINITY if zero else (imag * by_x - real * by_y) * scale)


cdef inline Complex clog1p(Complex a) noexcept nogil:
    cdef double x = creal(a), y = cimag(a)
    if cabs(a) < 0.5:
        return make(math.log1p(x * (2 + x) + y * y) / 2, math.atan2(y, 1 + x))
    return clog(make(1 + x, y))


cdef inline Complex cexpm1(Complex a) noexcept nogil:
    cdef double x = creal(a), y = cimag(a), half_sine = math.sin(y / 2)
    return make(math.expm1(x) * math.cos(y) - 2 * half_sine * half_sine, math.exp(x) * math.sin(y))


cdef inline Complex clogaddexp(Complex a, Complex b) noexcept nogil:
    if creal(a) < creal(b):
        a, b = b, a
    return a if creal(b) == -math.INFINITY else plus(a, clog1p(cexp(minus(b, a))))


cdef inline bint is_close_complex(Complex a, Complex b, double rtol, double atol, bint equal_nan) noexcept nogil:
    cdef double error = cabs(minus(a, b))
    return ((creal(a) == creal(b) and cimag(a) == cimag(b)) or (error <= atol + rtol * cabs(b) and math.isfinite(error))
            or (equal_nan and has_nan_part(a) and has_nan_part(b)))


cdef inline bint has_nan_part(Complex a) noexcept nogil:
    return math.isnan(creal(a)) or math.isnan(cimag(a))


cdef inline bint magnitudes(floating* out, const void* numbers, Py_ssize_t n) noexcept nogil:
    """The result is real, so it never shares memory with the operand."""
    cdef const floating* parts = <const floating*>numbers
    cdef int declined = 0
    cdef Py_ssize_t i
    for i in range(n):
        if floating is float:
            out[i] = float32.hypot(parts[2 * i], parts[2 * i + 1])
        else:
            out[i] = float64.hypot(parts[2 * i], parts[2 * i + 1])
        declined |= out[i] != out[i]
    if declined:
        for i in range(n):
            if out[i] != out[i]:
                out[i] = <floating>math.hypot(parts[2 * i], parts[2 * i + 1])
    return False


cdef inline bint angles(floating* out, const void* numbers, Py_ssize_t n) noexcept nogil:
    cdef const floating* parts = <const floating*>numbers
    cdef int declined = 0
    cdef Py_ssize_t i
    for i in range(n):
        if floating is float:
            out[i] = float32.atan2(parts[2 * i + 1], parts[2 * i])
        else:
            out[i] = float64.atan2(parts[2 * i + 1], parts[2 * i])
        declined |= out[i] != out[i]
    if declined:
        for i in range(n):
            if out[i] != out[i]:
                out[i] = <floating>math.atan2(parts[2 * i + 1], parts[2 * i])
    return False


# These two vectorise well only on whole words.

cdef inline bint conjugates(pair* out, const pair* a, Py_ssize_t n) noexcept nogil:
    cdef word8* target = <word8*>out
    cdef const word8* source = <const word8*>a
    cdef word8 sign = 1ULL << 63, unchanged = opaque_one < 0  # as a plain copy, the real part would go by itself
    cdef Py_ssize_t i
    for i in range(n):
        if pair is cfloat:
            target[i] = source[i] ^ sign
        else:
            target[2 * i], target[2 * i + 1] = source[2 * i] ^ unchanged, source[2 * i + 1] ^ sign
    return False


cdef inline bint choices(pair* out, const uint8_t* a, const pair* b, const pair* c, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, at, part, words = sizeof(pair) // 8
    cdef word8 mask
    for i in range(n):
        mask = -<word8>(a[i] != 0)
        for part in range(words):
            at = i * words + part
            (<word8*>out)[at] = ((<const word8*>b)[at] & mask) | ((<const word8*>c)[at] & ~mask)
    return False
