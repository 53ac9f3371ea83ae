"""The dense loops of the transcendental functions on floats.

They are our own, and vectorised. The C library, in double precision, has the rare inputs that they decline.
"""

from libc cimport math
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from tinytensor._kernels cimport approximations as quick, approximations64 as wide, formulas as f
from tinytensor._kernels.compensated cimport Sum, double_bits
from tinytensor._kernels.elements cimport FLOAT32
from tinytensor._kernels.generic cimport floating, rint


cdef extern from "tinytensor/_kernels/inlining.h":
    pass

ctypedef double (*RealFunction)(double) noexcept nogil


cdef enum:
    BLOCK = 256

# The functions of one operand, by formula.
cdef RealFunction real_functions[f.FORMULA_COUNT]


cdef void apply_function(const Formula* formula, char** data, Py_ssize_t count) noexcept nogil:
    if formula.code == FLOAT32:
        if not common_float32_loops(formula.number, <float*>data[0], <const float*>data[1], count):
            real_function(formula, <float*>data[0], data, count)
    else:
        real_function(formula, <double*>data[0], data, count)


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
    cdef floating scale = <floating>formula.p[0], extra = <floating>formula.p[1], scaled
    cdef floating whole = 2.0 ** (24 if floating is float else 53)  # from here on there is no digit left to drop
    cdef Py_ssize_t i
    if formula.number == f.ROUND_DECIMALS and formula.p[2]:
        for i in range(n):
            scaled = a[i] / scale / extra
            out[i] = rint(scaled) * extra * scale if -whole < scaled < whole else a[i]
    elif formula.number == f.ROUND_DECIMALS:
        for i in range(n):
            scaled = a[i] * scale * extra
            out[i] = rint(scaled) / extra / scale if -whole < scaled < whole else a[i]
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


real_functions[f.EXP] = math.exp
real_functions[f.EXP2] = math.exp2
real_functions[f.EXPM1] = math.expm1
real_functions[f.LOG] = math.log
real_functions[f.LOG2] = math.log2
real_functions[f.LOG10] = math.log10
real_functions[f.LOG1P] = math.log1p
real_functions[f.SIN] = math.sin
real_functions[f.COS] = math.cos
real_functions[f.TAN] = math.tan
real_functions[f.ASIN] = math.asin
real_functions[f.ACOS] = math.acos
real_functions[f.ATAN] = math.atan
real_functions[f.SINH] = math.sinh
real_functions[f.COSH] = math.cosh
real_functions[f.TANH] = math.tanh
real_functions[f.ASINH] = math.asinh
real_functions[f.ACOSH] = math.acosh
real_functions[f.ATANH] = math.atanh
real_functions[f.ERF] = math.erf
real_functions[f.SIGMOID] = logistic
real_functions[f.SILU] = silu
real_functions[f.GELU] = gelu
real_functions[f.GELU_TANH] = gelu_by_tanh
