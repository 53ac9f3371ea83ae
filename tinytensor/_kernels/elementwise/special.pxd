"""Special functions without branches. They are accurate to a few ULP, but for `lgamma` and `digamma` near their zeros.
"""

from libc cimport math
from libc.math cimport INFINITY, M_2_SQRTPI, M_PI, NAN, fabs

from tinytensor._kernels.elementwise cimport float32, float64
from tinytensor._kernels.elementwise.compensated cimport residual, total
from tinytensor._kernels.elementwise.float64 cimport at_least, at_most, polynomial
from tinytensor._kernels.generic cimport floating, rint
from tinytensor._kernels.simd.intrinsics cimport mul_add


cdef inline float narrow_polynomial(float x, int count, const float* coefficients) noexcept nogil:
    cdef float value = coefficients[count - 1]
    cdef int i
    for i in range(count - 2, -1, -1):
        value = mul_add(value, x, coefficients[i])
    return value


cdef inline floating erfc(floating x) noexcept nogil:
    """exp(-x * x) times a function that is smooth in t. What rounding the square has lost is put back."""
    cdef floating size, t, tail, high, lost
    if floating is float:
        size = float32.clamped(math.fabsf(x), 0, 10.1)
        high, t = float32.bits_float(float32.float_bits(size) & 0xFFFFF000U), <float>4 / (<float>4 + size)
        lost = (high - size) * (high + size)
        tail = t * narrow_polynomial(t + t - <float>1, 10, [
            0.2739989233, 0.2441373473, 0.1933012038, 0.1352077384, 0.08273531241, 0.04354329043, 0.01891182253,
            0.006606780423, 0.001997217793, -0.0004396230292,
        ])
        tail *= narrow_polynomial(lost, 5, [1, 1, 0.5, 0.16666667, 0.04166667]) * float32.exp(-high * high)
        return <float>2 - tail if x < 0 else <float>0 if x > <float>10.1 else <float>1 if x == 0 else tail
    else:
        size = at_most(fabs(x), 27.3)
        t = 4 / (4 + size)
        tail = t * polynomial(t + t - 1, 23, [
            0.27399891525012277, 0.24413718227022052, 0.1933021755663094, 0.13521345782830527, 0.08271289696949509,
            0.04350273431010423, 0.019095378727514302, 0.006592513333161514, 0.0015280139117887696,
            7.023973339263365e-05, -0.00011376315777900479, -4.420329648960674e-05, -9.088390604748416e-07,
            4.715535872518233e-06, 1.1736924474005357e-06, -3.567316426146716e-07, -2.116276019508663e-07,
            1.979474284846362e-08, 3.103180995857141e-08, -8.960485700842807e-10, -3.807637719412761e-09,
            1.8065564302114134e-10, 2.2031707608271298e-10,
        ])
        tail *= float64.scaled(float64.exp_parts(-size * size, residual(size * size, size, size)))
        return 2 - tail if x < 0 else 1 if x == 0 else tail


cdef inline floating erfinv(floating x) noexcept nogil:
    """x times a function that is smooth in u. In float64 a step of Halley's method follows."""
    cdef floating u, y, size = math.fabsf(<float>x) if floating is float else fabs(x), one = 1, step
    if floating is float:
        u = math.sqrtf(<float>2 - float32.log((one - x) * (one + x))) - <float>3
        y = size * narrow_polynomial(u, 16, [
            2.47977213, 1.12342149, -0.0229236671, -0.0112450608, 0.0194491137, -0.01357927, 0.00402128205,
            0.00174475417, -0.0025985222, 0.00103901101, 0.000420410133, -0.000560935749, 2.37596441e-05,
            0.000131014573, -1.22435246e-05, -1.39212078e-05,
        ])
    else:
        u = math.sqrt(2 - float64.log((one - x) * (one + x))) - 3
        y = size * polynomial(u, 16, [
            2.479774852, 1.123400884, -0.02299576265, -0.0110580332, 0.01975103719, -0.01415216903, 0.003573134121,
            0.002629373235, -0.002331605095, 0.0002590679455, 0.0003906278706, -0.0001585410112, -5.527756808e-06,
            1.622095896e-05, -3.753393294e-06, 2.839637263e-07,
        ])
        step = (float64.erf(y) - size if size < 0.5 else (1 - size) - erfc(y)) * float64.exp(y * y) / M_2_SQRTPI
        y -= step / (1 + y * step)
    y = <floating>INFINITY if size == 1 else y
    return math.copysignf(y, x) if floating is float else math.copysign(y, x)


cdef inline double rising(double x) noexcept nogil:
    """x (x + 1) ... (x + 7)."""
    cdef double pair = x * (x + 7)
    return pair * (pair + 6) * ((pair + 10) * (pair + 12))


cdef inline float rough_lgamma(double x) noexcept nogil:
    """Stirling's series at x + 8, and for a negative x the reflection formula."""
    cdef double y = at_most(1 - x if x < 0 else x, 1e37), z = y + 8, inverse = 1 / z, turn = M_PI * fabs(x - rint(x))
    cdef double sine = turn * polynomial(turn * turn, 7, [
        1, -1 / 6.0, 1 / 120.0, -1 / 5040.0, 1 / 362880.0, -1 / 39916800.0, 1 / 6227020800.0,
    ])
    cdef double value = (z - 0.5) * float64.log(z) - z + 0.9189385332046728 + inverse * polynomial(
        inverse * inverse, 5, [1 / 12.0, -1 / 360.0, 1 / 1260.0, -1 / 1680.0, 1 / 1188.0]
    )
    value -= float64.log(rising(y) / (sine / M_PI if x < 0 else 1))
    value = INFINITY if (fabs(x) == INFINITY) | ((x < 0) & (turn == 0)) else -value if x < 0 else value
    return <float>(0 if (x == 1) | (x == 2) else value)


cdef inline floating lgamma(floating x) noexcept nogil:
    return rough_lgamma(x) if floating is float else <floating>math.lgamma(x)


cdef inline double digamma(double x) noexcept nogil:
    """The asymptotic series at x + 8, and for a negative x the reflection formula."""
    cdef double y = 1 - x if x < 0 else x, z = y + 8, square = 1 / (z * z), fraction = x - rint(x)
    cdef double near = at_most(y, 1e30), pair = near * (near + 7), a = pair * (pair + 6), b = (pair + 10) * (pair + 12)
    cdef double steps = (2 * near + 7) * ((2 * pair + 6) * b + (2 * pair + 22) * a) / (a * b)
    cdef double value = float64.log(z) - 0.5 / z - steps - square * polynomial(square, 8, [
        1 / 12.0, -1 / 120.0, 1 / 252.0, -1 / 240.0, 1 / 132.0, -691 / 32760.0, 1 / 12.0, -3617 / 8160.0,
    ])
    cdef float64.Reduced angle = float64.Reduced(0, M_PI * at_most(fabs(fraction), 0.5 - fabs(fraction)), 0)
    cdef double sine = total(float64.near_sine(angle)), cosine = total(float64.near_cosine(angle))
    cdef double cotangent = math.copysign(cosine / sine if fabs(fraction) < 0.25 else sine / cosine, fraction)
    cdef double reflected = value - M_PI * cotangent if fraction != 0 else <double>NAN
    return reflected if x < 0 else x if x == INFINITY else value


cdef inline floating log(floating x) noexcept nogil:
    """Of any input: the float64 one declines infinity and subnormals."""
    if floating is float:
        return float32.log(x)
    else:
        return x if x == INFINITY else float64.log(x * (2.0 ** 60 if x < 1e-300 else 1)) - (41.58883083359672
                                                                                            if x < 1e-300 else 0)


cdef inline floating log1p(floating x) noexcept nogil:
    """Likewise."""
    if floating is float:
        return float32.log1p(x)
    else:
        return x if x == INFINITY else -<double>INFINITY if x == -1 else float64.log1p(x)


cdef inline floating softplus(floating x) noexcept nogil:
    if floating is float:
        return (<float>0 if x < 0 else x) + float32.log1p(float32.exp(-math.fabsf(x)))
    else:
        return at_least(x, 0) + float64.log1p(float64.exp(-fabs(x)))


cdef inline floating mish(floating x) noexcept nogil:
    """tanh(log(1 + e)) is e (e + 2) / (e (e + 2) + 2)."""
    cdef floating two = 2, power
    if floating is float:
        power = float32.exp(float32.clamped(x, -110, 20))
    else:
        power = float64.exp(at_most(x, 40))
    power *= power + two
    return x * (power / (power + two))
