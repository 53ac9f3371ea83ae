"""The dense loops of the transcendental functions, and of most formulas on complex numbers.

The real functions are our own, and vectorised. The C library, in double precision, has the rare inputs that they
decline, and the complex functions.
"""

from libc cimport math
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from tinytensor._kernels cimport approximations as quick, approximations64 as wide, formulas as f
from tinytensor._kernels.compensated cimport Sum, double_bits
from tinytensor._kernels.elements cimport COMPLEX64, FLOAT32, FLOAT64, cdouble, cfloat
from tinytensor._kernels.generic cimport rint
from tinytensor._kernels.simd cimport word8


cdef extern from "<complex.h>" nogil:
    """
    /* A loop vectorises only if all that it calls is inlined. */
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline, unused))

    #define tt_complex(real, imag) __builtin_complex((double)(real), (double)(imag))
    """
    ctypedef struct Complex "double _Complex":
        pass
    Complex make "tt_complex"(double real, double imag)
    double creal(Complex)
    double cimag(Complex)
    double cabs(Complex)
    double carg(Complex)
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

ctypedef double (*RealFunction)(double) noexcept nogil
ctypedef Complex (*ComplexFunction)(Complex) noexcept nogil

ctypedef fused floating:
    float
    double

ctypedef fused pair:
    cfloat
    cdouble


cdef enum:
    FORMULA_COUNT = f.LOGADDEXP + 1
    BLOCK = 256

# The functions of one operand, by formula.
cdef RealFunction real_functions[FORMULA_COUNT]
cdef ComplexFunction complex_functions[FORMULA_COUNT]


cdef void apply_function(const Formula* formula, char** data, Py_ssize_t count) noexcept nogil:
    if formula.code == FLOAT32:
        if not common_float32_loops(formula.number, <float*>data[0], <const float*>data[1], count):
            real_function(formula, <float*>data[0], data, count)
    elif formula.code == FLOAT64:
        real_function(formula, <double*>data[0], data, count)
    elif formula.code == COMPLEX64:
        complex_loop(formula, <cfloat*>data[0], data, count)
    else:
        complex_loop(formula, <cdouble*>data[0], data, count)


cdef bint common_float32_loops(int number, float* out, const float* a, Py_ssize_t n) noexcept nogil:
    """These decline nothing."""
    cdef float half = 0.5, one = 1
    cdef Py_ssize_t i
    if number == f.EXP:
        for i in range(n):
            out[i] = quick.exponential(a[i])
    elif number == f.EXP2:
        for i in range(n):
            out[i] = quick.exponential2(a[i])
    elif number == f.EXPM1:
        for i in range(n):
            out[i] = quick.exponential_less_one(a[i])
    elif number == f.LOG:
        for i in range(n):
            out[i] = quick.logarithm(a[i])
    elif number == f.LOG2 or number == f.LOG10:
        for i in range(n):
            out[i] = quick.scaled_logarithm(a[i], math.M_LOG2E if number == f.LOG2 else math.M_LOG10E)
    elif number == f.LOG1P:
        for i in range(n):
            out[i] = quick.logarithm_of_one_more(a[i])
    elif number == f.TANH:
        for i in range(n):
            out[i] = quick.hyperbolic_tangent(a[i])
    elif number == f.ERF:
        for i in range(n):
            out[i] = quick.error_function(a[i])
    elif number == f.SIGMOID:
        for i in range(n):
            out[i] = quick.logistic(a[i])
    elif number == f.SILU:
        for i in range(n):
            out[i] = a[i] / (one + quick.exponential(-a[i]))
    elif number == f.GELU:
        for i in range(n):
            out[i] = a[i] * half * (one + quick.error_function(a[i] * <float>math.M_SQRT1_2))
    elif number == f.GELU_TANH:
        for i in range(n):
            out[i] = a[i] * half * (one + quick.hyperbolic_tangent(gelu_argument(a[i])))
    else:
        return False
    return True


cdef inline floating gelu_argument(floating x) noexcept nogil:
    return <floating>0.7978845608028654 * (x + <floating>0.044715 * x * x * x)  # the first is sqrt(2 / pi)


cdef inline void real_function(const Formula* formula, floating* out, char** data, Py_ssize_t n) noexcept nogil:
    cdef const floating* a = <const floating*>data[1]
    cdef const floating* b = <const floating*>data[2] if data[2] else a
    cdef floating only = 0
    if formula.number == f.ROUND_DECIMALS or formula.number == f.ANGLE:
        exact_loops(formula, out, a, n)
    elif n == 1:
        declining_loops(formula.number, &only, a, b, 1)
        out[0] = only if only == only else <floating>library_value(formula.number, a[0], b[0])
    else:
        run_blocks(formula.number, out, a, b, n)


cdef void exact_loops(const Formula* formula, floating* out, const floating* a, Py_ssize_t n) noexcept nogil:
    cdef floating scale = <floating>formula.p[0]
    cdef Py_ssize_t i
    if formula.number == f.ROUND_DECIMALS:
        for i in range(n):
            out[i] = rint(a[i] / scale) * scale if formula.p[1] else rint(a[i] * scale) / scale
    else:
        for i in range(n):
            out[i] = a[i] if a[i] != a[i] else <floating>math.M_PI if a[i] < 0 else 0


cdef void run_blocks(int number, floating* out, const floating* a, const floating* b, Py_ssize_t left) noexcept nogil:
    """Our own loop, and then the C library for each element that it declined, whose operands must still be there."""
    cdef floating stage[BLOCK]
    cdef floating* results
    cdef Py_ssize_t i, n
    while left:
        n, results = min(left, <Py_ssize_t>BLOCK), &stage[0] if out == a or out == b else out
        declining_loops(number, results, a, b, n)
        for i in range(n if has_nan(results, n) else 0):
            if results[i] != results[i]:
                results[i] = <floating>library_value(number, a[i], b[i])
        if results != out:
            memcpy(out, results, n * sizeof(floating))
        out, a, b, left = out + n, a + n, b + n, left - n


cdef inline bint has_nan(const floating* values, Py_ssize_t n) noexcept nogil:
    cdef uint32_t found = 0
    cdef uint64_t wide_found = 0
    cdef Py_ssize_t i
    for i in range(n):
        if floating is float:
            found |= values[i] != values[i]
        else:  # SSE2 cannot gather comparisons of float64, so this difference is negative for NaN
            wide_found |= double_bits(math.INFINITY) - double_bits(math.fabs(values[i]))
    return found or wide_found >> 63


cdef inline void declining_loops(int number, floating* out, const floating* a, const floating* b,
                                 Py_ssize_t n) noexcept nogil:
    if floating is float:
        float32_loops(number, out, a, b, n)
    else:
        float64_loops(number, out, a, b, n)


cdef void float32_loops(int number, float* out, const float* a, const float* b, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    if number == f.SIN:
        for i in range(n):
            out[i] = quick.sine(a[i])
    elif number == f.COS:
        for i in range(n):
            out[i] = quick.cosine(a[i])
    elif number == f.TAN:
        for i in range(n):
            out[i] = quick.tangent(a[i])
    elif number == f.ASIN:
        for i in range(n):
            out[i] = quick.arc_sine(a[i])
    elif number == f.ACOS:
        for i in range(n):
            out[i] = quick.arc_cosine(a[i])
    elif number == f.ATAN:
        for i in range(n):
            out[i] = quick.arc_tangent(a[i], wide.opaque_one)
    elif number == f.SINH:
        for i in range(n):
            out[i] = quick.hyperbolic_sine(a[i])
    elif number == f.COSH:
        for i in range(n):
            out[i] = <float>quick.mean_of_exps(a[i], 1)
    elif number == f.ASINH:
        for i in range(n):
            out[i] = quick.area_sine(a[i])
    elif number == f.ACOSH:
        for i in range(n):
            out[i] = quick.area_cosine(a[i])
    elif number == f.ATANH:
        for i in range(n):
            out[i] = quick.area_tangent(a[i])
    elif number == f.POWER:
        for i in range(n):
            out[i] = quick.power(a[i], b[i])
    elif number == f.ATAN2:
        for i in range(n):
            out[i] = quick.arc_tangent(a[i], b[i])
    elif number == f.HYPOT:
        for i in range(n):
            out[i] = quick.hypotenuse(a[i], b[i])
    elif number == f.LOGADDEXP:
        for i in range(n):
            out[i] = quick.log_of_exp_sum(a[i], b[i])


cdef void float64_loops(int number, double* out, const double* a, const double* b, Py_ssize_t n) noexcept nogil:
    cdef Sum scale = Sum(math.M_LOG2E, 2.0355273740931033e-17)
    cdef Py_ssize_t i
    if number == f.LOG10:
        scale = Sum(math.M_LOG10E, 1.098319650216765e-17)
    if number == f.EXP:
        for i in range(n):
            out[i] = wide.exponential(a[i])
    elif number == f.EXP2:
        for i in range(n):
            out[i] = wide.exponential2(a[i])
    elif number == f.EXPM1:
        for i in range(n):
            out[i] = wide.exponential_less_one(a[i])
    elif number == f.LOG:
        for i in range(n):
            out[i] = wide.logarithm(a[i])
    elif number == f.LOG2 or number == f.LOG10:
        for i in range(n):
            out[i] = wide.scaled_logarithm(a[i], scale)
    elif number == f.LOG1P:
        for i in range(n):
            out[i] = wide.logarithm_of_one_more(a[i])
    elif number == f.SIN:
        for i in range(n):
            out[i] = wide.sine(a[i])
    elif number == f.COS:
        for i in range(n):
            out[i] = wide.cosine(a[i])
    elif number == f.TAN:
        for i in range(n):
            out[i] = wide.tangent(a[i])
    elif number == f.ASIN:
        for i in range(n):
            out[i] = wide.arc_sine(a[i])
    elif number == f.ACOS:
        for i in range(n):
            out[i] = wide.arc_cosine(a[i])
    elif number == f.ATAN:
        for i in range(n):
            out[i] = wide.arc_tangent(a[i], wide.opaque_one)
    elif number == f.SINH:
        for i in range(n):
            out[i] = wide.hyperbolic_sine(a[i])
    elif number == f.COSH:
        for i in range(n):
            out[i] = wide.mean_of_exps(a[i], 1)
    elif number == f.TANH:
        for i in range(n):
            out[i] = wide.hyperbolic_tangent(a[i])
    elif number == f.ASINH:
        for i in range(n):
            out[i] = wide.area_sine(a[i])
    elif number == f.ACOSH:
        for i in range(n):
            out[i] = wide.area_cosine(a[i])
    elif number == f.ATANH:
        for i in range(n):
            out[i] = wide.area_tangent(a[i])
    elif number == f.ERF:
        for i in range(n):
            out[i] = wide.error_function(a[i])
    elif number == f.SIGMOID:
        for i in range(n):
            out[i] = wide.times_logistic(1, a[i])
    elif number == f.SILU:
        for i in range(n):
            out[i] = wide.times_logistic(a[i], a[i])
    elif number == f.GELU:
        for i in range(n):
            out[i] = a[i] * 0.5 * (1 + wide.error_function(a[i] * math.M_SQRT1_2))
    elif number == f.GELU_TANH:
        for i in range(n):
            out[i] = a[i] * 0.5 * (1 + wide.hyperbolic_tangent(gelu_argument(a[i])))
    elif number == f.POWER:
        for i in range(n):
            out[i] = wide.power(a[i], b[i])
    elif number == f.ATAN2:
        for i in range(n):
            out[i] = wide.arc_tangent(a[i], b[i])
    elif number == f.HYPOT:
        for i in range(n):
            out[i] = wide.hypotenuse(a[i], b[i])
    elif number == f.LOGADDEXP:
        for i in range(n):
            out[i] = wide.log_of_exp_sum(a[i], b[i])


cdef inline double library_value(int number, double a, double b) noexcept nogil:
    if real_functions[number] != NULL:
        return real_functions[number](a)
    if number == f.LOGADDEXP:
        return log_of_exp_sum(a, b)
    return math.pow(a, b) if number == f.POWER else math.atan2(a, b) if number == f.ATAN2 else math.hypot(a, b)


cdef inline double log_of_exp_sum(double a, double b) noexcept nogil:
    return a if a == b and math.isinf(a) else math.fmax(a, b) + math.log1p(math.exp(-math.fabs(a - b)))


cdef double logistic(double x) noexcept nogil:
    cdef double small = math.exp(-math.fabs(x))
    return <double>((1 if x >= 0 else small) / (1 + <long double>small))


cdef double silu(double x) noexcept nogil:
    return x / (1 + math.exp(-x))


cdef double gelu(double x) noexcept nogil:
    return x * 0.5 * (1 + math.erf(x * math.M_SQRT1_2))


cdef double gelu_by_tanh(double x) noexcept nogil:
    return x * 0.5 * (1 + math.tanh(gelu_argument(x)))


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
    if number == f.ANGLE:
        return make(carg(a), 0)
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
    if number == f.NEGATE or number == f.CONJUGATE:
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
    elif number == f.ABSOLUTE:  # its result is real, so `out` is a stage and never `a`
        for i in range(n):
            if pair is cfloat:
                out[i].real, out[i].imag = quick.hypotenuse(a[i].real, a[i].imag), 0
            else:
                out[i].real, out[i].imag = wide.hypotenuse(a[i].real, a[i].imag), 0
        for i in range(n if has_nan(&out.real, 2 * n) else 0):
            if out[i].real != out[i].real:
                out[i].real = math.hypot(a[i].real, a[i].imag)
    else:
        return False
    return True


cdef void list_function(int number, RealFunction real, ComplexFunction complex) noexcept nogil:
    real_functions[number], complex_functions[number] = real, complex


list_function(f.SQRT, NULL, csqrt)
list_function(f.EXP, math.exp, cexp)
list_function(f.EXP2, math.exp2, NULL)
list_function(f.EXPM1, math.expm1, complex_expm1)
list_function(f.LOG, math.log, clog)
list_function(f.LOG2, math.log2, NULL)
list_function(f.LOG10, math.log10, NULL)
list_function(f.LOG1P, math.log1p, complex_log1p)
list_function(f.SIN, math.sin, csin)
list_function(f.COS, math.cos, ccos)
list_function(f.TAN, math.tan, ctan)
list_function(f.ASIN, math.asin, casin)
list_function(f.ACOS, math.acos, cacos)
list_function(f.ATAN, math.atan, catan)
list_function(f.SINH, math.sinh, csinh)
list_function(f.COSH, math.cosh, ccosh)
list_function(f.TANH, math.tanh, ctanh)
list_function(f.ASINH, math.asinh, casinh)
list_function(f.ACOSH, math.acosh, cacosh)
list_function(f.ATANH, math.atanh, catanh)
list_function(f.ERF, math.erf, NULL)
list_function(f.SIGMOID, logistic, NULL)
list_function(f.SILU, silu, NULL)
list_function(f.GELU, gelu, NULL)
list_function(f.GELU_TANH, gelu_by_tanh, NULL)
