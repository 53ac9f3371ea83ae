"""The dense loops of every formula on complex numbers. The transcendental ones are the C library's."""

from libc cimport math
from libc.stdint cimport uint8_t, uint64_t

from tinytensor._kernels cimport approximations as quick, approximations64 as wide, formulas as f
from tinytensor._kernels.elements cimport COMPLEX64, cdouble, cfloat
from tinytensor._kernels.generic cimport floating, pair
from tinytensor._kernels.simd cimport word8


cdef extern from "tinytensor/_kernels/inlining.h":
    pass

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

ctypedef Complex (*ComplexFunction)(Complex) noexcept nogil

# The functions of one operand, by formula.
cdef ComplexFunction complex_functions[f.FORMULA_COUNT]


cdef void apply_complex(const Formula* formula, char** data, Py_ssize_t count) noexcept nogil:
    if formula.code == COMPLEX64:
        complex_loop(formula, <cfloat*>data[0], data, count)
    else:
        complex_loop(formula, <cdouble*>data[0], data, count)


cdef inline Complex plus(Complex a, Complex b) noexcept nogil:
    return make(creal(a) + creal(b), cimag(a) + cimag(b))


cdef inline Complex minus(Complex a, Complex b) noexcept nogil:
    return make(creal(a) - creal(b), cimag(a) - cimag(b))


cdef inline Complex times(Complex a, Complex b) noexcept nogil:
    return make(creal(a) * creal(b) - cimag(a) * cimag(b), creal(a) * cimag(b) + cimag(a) * creal(b))


cdef inline Complex scaled(Complex a, double scale) noexcept nogil:
    return make(creal(a) * scale, cimag(a) * scale)


cdef inline cdouble divided(double real, double imag, double x, double y) noexcept nogil:
    """By x + y * 1j. Divide through by its larger part first, so that the square cannot overflow."""
    cdef bint flat = math.fabs(x) >= math.fabs(y)
    cdef double large = x if flat else y, small = y if flat else x, ratio = small / large
    cdef double by_x = wide.opaque_one if flat else ratio, by_y = ratio if flat else wide.opaque_one
    cdef double scale = 1 / (large + small * ratio)
    cdef bint zero = (x == 0) & (y == 0)
    return cdouble(real * math.INFINITY if zero else (real * by_x + imag * by_y) * scale,
                   imag * math.INFINITY if zero else (imag * by_x - real * by_y) * scale)


cdef Complex over(Complex a, Complex b) noexcept nogil:
    cdef cdouble value = divided(creal(a), cimag(a), creal(b), cimag(b))
    return make(value.real, value.imag)


cdef Complex complex_log1p(Complex a) noexcept nogil:
    cdef double x = creal(a), y = cimag(a)
    if cabs(a) < 0.5:
        return make(math.log1p(x * (2 + x) + y * y) / 2, math.atan2(y, 1 + x))
    return clog(make(1 + x, y))


cdef Complex complex_expm1(Complex a) noexcept nogil:
    cdef double x = creal(a), y = cimag(a), half_sine = math.sin(y / 2)
    return make(math.expm1(x) * math.cos(y) - 2 * half_sine * half_sine, math.exp(x) * math.sin(y))


cdef inline double finite(double x, const double* p) noexcept nogil:
    return p[0] if x != x else p[1] if x == math.INFINITY else p[2] if x == -math.INFINITY else x


cdef Complex complex_value(int number, Complex a, Complex b, Complex c, const double* p) noexcept nogil:
    cdef Complex one = make(1, 0)
    if complex_functions[number] != NULL:
        return complex_functions[number](a)
    if number == f.CUBE:
        return times(times(a, a), a)
    if number == f.RSQRT:
        return over(one, csqrt(a))
    if number == f.FINITE:
        return make(finite(creal(a), p), finite(cimag(a), p))
    if number == f.PLUS_PRODUCT:
        return plus(a, times(b, c))
    if number == f.LERP:
        return plus(a, times(c, minus(b, a))) if cabs(c) < 0.5 else minus(b, times(minus(b, a), minus(one, c)))
    if number == f.POWER:
        return one if creal(b) == 0 and cimag(b) == 0 else cpow(a, b)
    if number == f.EXP2:
        return cexp(scaled(a, math.M_LN2))
    if number == f.LOG2 or number == f.LOG10:
        return scaled(clog(a), math.M_LOG2E if number == f.LOG2 else math.M_LOG10E)
    if number == f.SIGMOID:
        return over(one, plus(one, cexp(scaled(a, -1))))
    if number == f.SILU:
        return over(a, plus(one, cexp(scaled(a, -1))))
    if number == f.LOGADDEXP:
        if creal(a) < creal(b):
            a, b = b, a
        return a if creal(b) == -math.INFINITY else plus(a, complex_log1p(cexp(minus(b, a))))
    return a


cdef bint complex_truth(int number, Complex a, Complex b, const double* p) noexcept nogil:
    cdef bint same = creal(a) == creal(b) and cimag(a) == cimag(b)
    cdef bint nan = math.isnan(creal(a)) or math.isnan(cimag(a))
    cdef bint infinite = math.isinf(creal(a)) or math.isinf(cimag(a))
    cdef double error
    if number == f.CLOSE:
        error = cabs(minus(a, b))
        return (same or (error <= p[1] + p[0] * cabs(b) and math.isfinite(error))
                or (p[2] != 0 and nan and (math.isnan(creal(b)) or math.isnan(cimag(b)))))
    return nan if number == f.IS_NAN else infinite if number == f.IS_INFINITE else not (nan or infinite)


cdef void complex_loop(const Formula* formula, pair* out, char** data, Py_ssize_t n) noexcept nogil:
    cdef const pair* a = <const pair*>data[1]
    cdef const pair* b = <const pair*>data[2] if data[2] else a
    cdef const pair* c = <const pair*>data[3] if data[3] else a
    cdef Complex x, y, value
    cdef Py_ssize_t i
    if vectorised_complex_loops(formula.number, out, a, b, n):
        return
    for i in range(n):
        x, y = make(a[i].real, a[i].imag), make(b[i].real, b[i].imag)
        if f.FIRST_PREDICATE <= formula.number < f.FIRST_FUNCTION:
            (<uint8_t*>out)[i] = complex_truth(formula.number, x, y, formula.p) != 0
        else:
            value = complex_value(formula.number, x, y, make(c[i].real, c[i].imag), formula.p)
            out[i].real, out[i].imag = creal(value), cimag(value)


cdef inline bint vectorised_complex_loops(int number, pair* out, const pair* a, const pair* b,
                                          Py_ssize_t n) noexcept nogil:
    cdef uint8_t* truth = <uint8_t*>out
    cdef word8* to = <word8*>out
    cdef const word8* source = <const word8*>a
    cdef uint64_t sign = 1ULL << 63, real_sign = sign if number == f.NEGATE else 0
    cdef cdouble value
    cdef Py_ssize_t i
    if number == f.PLUS:
        for i in range(n):
            out[i].real, out[i].imag = a[i].real + b[i].real, a[i].imag + b[i].imag
    elif number == f.MINUS:
        for i in range(n):
            out[i].real, out[i].imag = a[i].real - b[i].real, a[i].imag - b[i].imag
    elif number == f.TIMES or number == f.SQUARE:
        b = a if number == f.SQUARE else b
        for i in range(n):
            out[i].real, out[i].imag = (a[i].real * b[i].real - a[i].imag * b[i].imag,
                                        a[i].real * b[i].imag + a[i].imag * b[i].real)
    elif number == f.NEGATE or number == f.CONJUGATE:
        for i in range(n):
            if pair is cfloat:
                to[i] = source[i] ^ (sign | real_sign >> 32)
            else:
                to[2 * i], to[2 * i + 1] = source[2 * i] ^ real_sign, source[2 * i + 1] ^ sign
    elif number == f.RECIPROCAL:
        for i in range(n):
            value = divided(1, 0, a[i].real, a[i].imag)
            out[i].real, out[i].imag = value.real, value.imag
    elif number == f.OVER:
        for i in range(n):
            value = divided(a[i].real, a[i].imag, b[i].real, b[i].imag)
            out[i].real, out[i].imag = value.real, value.imag
    elif number == f.EQUAL or number == f.UNEQUAL:
        for i in range(n):
            truth[i] = ((a[i].real == b[i].real) & (a[i].imag == b[i].imag)) ^ (number == f.UNEQUAL)
    elif number == f.ABSOLUTE or number == f.ANGLE:
        if pair is cfloat:
            polar_part(number, <float*>out, <const float*>a, n)
        else:
            polar_part(number, <double*>out, <const double*>a, n)
    else:
        return False
    return True


cdef inline void polar_part(int number, floating* out, const floating* parts, Py_ssize_t n) noexcept nogil:
    """The result is real, so it never shares memory with the operand."""
    cdef int declined = 0
    cdef Py_ssize_t i
    if number == f.ANGLE:
        for i in range(n):
            out[i] = <floating>math.atan2(parts[2 * i + 1], parts[2 * i])
        return
    for i in range(n):
        if floating is float:
            out[i] = quick.hypotenuse(parts[2 * i], parts[2 * i + 1])
        else:
            out[i] = wide.hypotenuse(parts[2 * i], parts[2 * i + 1])
        declined |= out[i] != out[i]
    for i in range(n if declined else 0):
        if out[i] != out[i]:
            out[i] = <floating>math.hypot(parts[2 * i], parts[2 * i + 1])


complex_functions[f.SQRT] = csqrt
complex_functions[f.EXP] = cexp
complex_functions[f.EXPM1] = complex_expm1
complex_functions[f.LOG] = clog
complex_functions[f.LOG1P] = complex_log1p
complex_functions[f.SIN] = csin
complex_functions[f.COS] = ccos
complex_functions[f.TAN] = ctan
complex_functions[f.ASIN] = casin
complex_functions[f.ACOS] = cacos
complex_functions[f.ATAN] = catan
complex_functions[f.SINH] = csinh
complex_functions[f.COSH] = ccosh
complex_functions[f.TANH] = ctanh
complex_functions[f.ASINH] = casinh
complex_functions[f.ACOSH] = cacosh
complex_functions[f.ATANH] = catanh
