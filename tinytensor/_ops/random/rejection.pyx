"""Gamma, Poisson and binomial numbers from a Mersenne twister, by the methods that PyTorch uses.

Each takes as many words as it happens to need, so they are drawn one by one. The caller holds the stream's lock, and
gives private, contiguous float64 parameters, which the draws replace.
"""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport (
    M_PI, NAN, ceil, cos, exp, fabs, floor, isfinite, isnan, ldexp, lgamma, log, log1p, pow, sin, sqrt,
)
from libc.stdint cimport uint64_t

from tinytensor._core.tensor cimport Tensor, data_of
from tinytensor._kernels.generic cimport floating


ctypedef struct Bits:  # the start of `bitgen_t`, which NumPy documents for its bit generators' capsules
    void* state
    uint64_t (*next_uint64)(void* state) noexcept nogil


cdef Bits* bits_of(object bit_generator) except NULL:
    return <Bits*>PyCapsule_GetPointer(bit_generator.capsule, "BitGenerator")


cdef inline double uniform(Bits* bits) noexcept:
    return ldexp(<double>(bits.next_uint64(bits.state) << 11 >> 11), -53)


cdef double normal(Bits* bits, double* spare) noexcept:
    """By Box and Muller's method. `spare` is the second of the last pair, or NaN."""
    cdef double held = spare[0]
    if not isnan(held):
        spare[0] = NAN
        return held
    cdef double angle = 2 * M_PI * uniform(bits)
    cdef double radius = sqrt(-2 * log1p(-uniform(bits)))
    spare[0] = radius * sin(angle)
    return radius * cos(angle)


cdef double gamma(Bits* bits, double* spare, double shape) noexcept:
    """Marsaglia and Tsang, "A simple method for generating gamma variables", 2000."""
    cdef double x, u, v, factor = 1
    if not shape > 0:
        return 0 if shape == 0 else NAN
    if shape < 1:
        factor = pow(1 - uniform(bits), 1 / shape)
        shape += 1
    cdef double d = shape - <float>(1.0 / 3)  # PyTorch's third has only these digits
    while True:
        x = normal(bits, spare)
        v = pow(1 + x / sqrt(9 * d), 3)
        if v <= 0:
            continue
        u = 1 - uniform(bits)
        if u < 1 - 0.0331 * x * x * x * x or log(u) < x * x / 2 + d * (1 - v + log(v)):
            return factor * d * v


cdef double small_poisson(Bits* bits, double rate) noexcept:
    """How many uniform numbers can be multiplied before the product falls to `exp(-rate)`."""
    cdef double count = 0, limit = exp(-rate), product = uniform(bits)
    while product > limit:
        product *= uniform(bits)
        count += 1
    return count


cdef double large_poisson(Bits* bits, double rate) noexcept:
    """Hörmann, "The transformed rejection method for generating Poisson random variables", 1993."""
    cdef double u, v, margin, k
    cdef double b = 0.931 + 2.53 * sqrt(rate)
    cdef double a = -0.059 + 0.02483 * b, height = 1.1239 + 1.1328 / (b - 3.4), sure = 0.9277 - 3.6224 / (b - 2)
    while True:
        u = uniform(bits) - 0.5
        v = uniform(bits)
        margin = 0.5 - fabs(u)
        k = floor((2 * a / margin + b) * u + rate + 0.43)
        if margin >= 0.07 and v <= sure:
            return k
        if k < 0 or (margin < 0.013 and v > margin):
            continue
        if log(v * height / (a / (margin * margin) + b)) <= k * log(rate) - rate - lgamma(k + 1):
            return k


cdef double small_binomial(Bits* bits, double trials, double p) noexcept:
    """How many geometric waits fit into the trials."""
    cdef double count = -1, spent = 0, step = log1p(-p)
    while spent <= trials:
        spent += ceil(log(uniform(bits)) / step)
        count += 1
    return count


cdef double large_binomial(Bits* bits, floating trials, floating p) noexcept:
    """Hörmann, "The generation of binomial random variates", 1993. The moments round as the parameters' dtype does."""
    cdef double u, v, margin, k, n = trials
    cdef floating mean = trials * p, q = 1 - p
    cdef floating variance = mean * q
    cdef floating spread = sqrt(variance)
    cdef double b = 1.15 + 2.53 * spread
    cdef double a = -0.0873 + 0.0248 * b + 0.01 * p, height = (2.83 + 5.1 / b) * spread, sure = 0.92 - 4.2 / b
    cdef double mode = floor((n + 1) * p), log_odds = log(<double>p / q)
    cdef double at_mode = lgamma(mode + 1) + lgamma(n - mode + 1)
    while True:
        u = uniform(bits) - 0.5
        v = uniform(bits)
        margin = 0.5 - fabs(u)
        k = floor((2 * a / margin + b) * u + (mean + 0.5))
        if not 0 <= k <= n:
            continue
        if margin >= 0.07 and v <= sure:
            return k
        if (log(v * height / (a / (margin * margin) + b))
                <= at_mode - lgamma(k + 1) - lgamma(n - k + 1) + (k - mode) * log_odds):
            return k


cdef double binomial(Bits* bits, floating trials, floating p) noexcept:
    cdef floating q = 1 - p, mean = trials * p
    if not isfinite(trials) or isnan(p):
        return NAN
    if trials <= 0 or p <= 0:
        return 0
    if p > 0.5:
        return trials - binomial(bits, trials, q)
    return large_binomial(bits, trials, p) if mean >= 10 else small_binomial(bits, trials, p)


def draw_gammas(bit_generator, Tensor shapes not None, double spare):
    """Returns the new spare normal."""
    cdef Bits* bits = bits_of(bit_generator)
    cdef double* values = <double*>data_of(shapes)
    cdef Py_ssize_t i
    for i in range(shapes.count):
        values[i] = gamma(bits, &spare, values[i])
    return spare


def draw_poissons(bit_generator, Tensor rates not None):
    cdef Bits* bits = bits_of(bit_generator)
    cdef double* values = <double*>data_of(rates)
    cdef Py_ssize_t i
    for i in range(rates.count):
        if values[i] >= 10:
            values[i] = large_poisson(bits, values[i]) if isfinite(values[i]) else NAN
        elif values[i] > 0:
            values[i] = small_poisson(bits, values[i])


def draw_binomials(bit_generator, Tensor trials not None, Tensor chances not None, bint in_float32):
    cdef Bits* bits = bits_of(bit_generator)
    cdef double* values = <double*>data_of(trials)
    cdef const double* p = <double*>data_of(chances)
    cdef Py_ssize_t i
    for i in range(min(trials.count, chances.count)):
        if in_float32:
            values[i] = binomial[float](bits, <float>values[i], <float>p[i])
        else:
            values[i] = binomial[double](bits, values[i], p[i])
