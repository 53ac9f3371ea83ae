"""float64 functions without branches, so that loops over them vectorise.

Each is within 2 ULP, with or without fused multiply-add, or else *declines* by returning NaN: then the C library must
be asked. That takes care of the rare inputs, such as subnormals and huge angles. The polynomials are minimax fits.
"""

from libc.math cimport INFINITY, M_LN2, M_LOG2E, M_LOG10E, M_PI_4, NAN, copysign, fabs, sqrt
from libc.stdint cimport uint64_t

from tinytensor._kernels.elements cimport bits_double, double_bits
from tinytensor._kernels.elementwise.compensated cimport (
    Sum, added, exact_sum, ordered_sum, product, quotient, residual, root, stretched, tightened, total,
)
from tinytensor._kernels.generic cimport opaque_one
from tinytensor._kernels.simd.intrinsics cimport HAS_FMA, mul_add_wide as mul_add

# exp(x) is 2**twos * (1 + head + tail). An angle is head + tail and some quarter turns.
ctypedef struct Reduced:
    uint64_t steps  # the twos or the quarter turns, in the low bits
    double head
    double tail

# The number 2**twos * (1 + f), with the last factor from sqrt(1/2) to sqrt(2).
ctypedef struct Factors:
    double twos
    double f


cdef inline double polynomial(double x, int count, const double* coefficients) noexcept nogil:
    """The constant comes first. Odd and even powers go in two chains, which the CPU can run side by side."""
    cdef double square = x * x, last = coefficients[count - 1], other = coefficients[count - 2]
    cdef int i
    for i in range(count - 3, 0, -1):
        last, other = other, mul_add(last, square, coefficients[i])
    return mul_add(mul_add(last, x, other), x, coefficients[0])


cdef inline double at_most(double x, double high) noexcept nogil:
    """NaN stays. The bound is hidden from the compiler, which would otherwise branch off a case for it."""
    high *= opaque_one
    return high if high < x else x


cdef inline double at_least(double x, double low) noexcept nogil:
    low *= opaque_one
    return low if low > x else x


cdef inline double only_if(bint valid, double value) noexcept nogil:
    return value if valid else <double>NAN


cdef inline double rounder() noexcept nogil:
    """Adding this rounds to an integer, which then stands in the low bits."""
    return 6755399441055744.0


cdef inline double negated_if_odd(double x, uint64_t number) noexcept nogil:
    return bits_double(double_bits(x) ^ (number << 63))


cdef inline double by_parity(uint64_t number, double even, double odd) noexcept nogil:
    """With masks, because SSE2 cannot compare 64-bit integers."""
    return bits_double(double_bits(even) ^ ((double_bits(even) ^ double_bits(odd)) & (0 - (number & 1))))


cdef inline double or_tiny(double x, double size) noexcept nogil:
    """For an odd function with a slope of one at zero, given its size."""
    return x if fabs(x) < 1e-8 else copysign(size, x)


cdef inline Sum times_log_of_two(double twos) noexcept nogil:
    """The head is exact."""
    return Sum(twos * 0.6931471805601177, twos * -1.7239444525614835e-13)


cdef inline Reduced exp_of_reduced(double rounded, double head, double tail) noexcept nogil:
    cdef double r = head + tail
    cdef double p = polynomial(r, 11, [
        0.5, 0.16666666666666677, 0.04166666666666669, 0.00833333333332182, 0.0013888888888890167,
        0.00019841269885253698, 2.4801587285377497e-05, 2.7557245256363395e-06, 2.7557324556459525e-07,
        2.510864750561155e-08, 2.0895324132080886e-09,
    ])
    return Reduced(double_bits(rounded), head, mul_add(r * r, p, tail))


cdef inline Reduced exp_parts(double x, double tail) noexcept nogil:
    cdef double rounded = mul_add(x, M_LOG2E, rounder())
    cdef double twos = rounded - rounder()
    cdef Sum step = times_log_of_two(-1)
    return exp_of_reduced(rounded, mul_add(twos, step.head, x), mul_add(twos, step.tail, tail))


cdef inline double scaled(Reduced parts) noexcept nogil:
    """Two factors, so that a result may be subnormal or overflow. A certain 0 is not left to underflow, which is slow.
    """
    cdef double rounded = bits_double(parts.steps)
    cdef bint small = rounded < rounder()
    cdef double first = bits_double(double_bits(rounded + (1023.0 + 64 if small else 1023.0 - 64)) << 52)
    cdef double second = 2.0 ** -64 if small else 2.0 ** 64
    return mul_add(first, parts.head + parts.tail, first) * (0 if rounded < rounder() - 1075 else second)


cdef inline double two_to(uint64_t steps) noexcept nogil:
    return bits_double((steps + 1023) << 52)


cdef inline double exp(double x) noexcept nogil:
    return scaled(exp_parts(at_least(at_most(x, 710), -750), 0))


cdef inline double usual_exp(double x) noexcept nogil:
    """For a normal result."""
    cdef Reduced parts = exp_parts(x, 0)
    return bits_double(double_bits(1 + (parts.head + parts.tail)) + (parts.steps << 52))


cdef inline double exp2(double x) noexcept nogil:
    x = at_least(at_most(x, 1025), -1080)
    cdef double rounded = x + rounder(), rest = x - (rounded - rounder())
    return scaled(exp_of_reduced(rounded, rest * M_LN2, rest * 2.3190468138462996e-17))


cdef inline Sum exp_sum(double x, double tail) noexcept nogil:
    """Tight, for x within 700 of zero."""
    cdef Reduced parts = exp_parts(x, tail)
    cdef double head = 1 + (parts.head + parts.tail)
    return stretched(Sum(head, ((1 - head) + parts.head) + parts.tail), two_to(parts.steps))


cdef inline double expm1(double x) noexcept nogil:
    cdef Sum power = exp_sum(at_least(x, -40), 0)
    return only_if(x < 700, copysign((power.head - 1) + power.tail, x))


cdef inline double times_sigmoid(double factor, double x) noexcept nogil:
    cdef double value = total(quotient(Sum(factor, 0), added(1, exp_sum(-at_most(x, 50), 0))))
    return only_if(x > -650, copysign(value, factor))


cdef inline double mean_of_exps(double x, double sign) noexcept nogil:
    """(exp(|x|) + sign * exp(-|x|)) / 2."""
    cdef Sum up = exp_sum(fabs(x), 0), down = quotient(Sum(sign, 0), up), heads = ordered_sum(up.head, down.head)
    return only_if(fabs(x) < 700, (heads.head + (heads.tail + (up.tail + down.tail))) * 0.5)


cdef inline double sinh(double x) noexcept nogil:
    return or_tiny(x, mean_of_exps(x, -1))


cdef inline double tanh(double x) noexcept nogil:
    cdef Sum power = exp_sum(2 * at_most(fabs(x), 20), 0), below = ordered_sum(power.head, -1)
    cdef Sum above = ordered_sum(power.head, 1)
    below.tail, above.tail = below.tail + power.tail, above.tail + power.tail
    return or_tiny(x, total(quotient(below, above)))


cdef inline double erf(double x) noexcept nogil:
    cdef double size = at_most(fabs(x), 6)
    cdef double near = polynomial(size * size, 12, [
        0.12837916709551256, -0.3761263890318335, 0.11283791670937163, -0.026866170641983888, 0.005223977596838838,
        -0.0008548325484430843, 0.00012055280301418674, -1.4924458297112796e-05, 1.6444014307751971e-06,
        -1.6182592289599388e-07, 1.3609102866055998e-08, -7.590755050011545e-10,
    ])
    # From 1 on, the logarithm of 1 - erf(x) is nearly a parabola.
    cdef Reduced parts = exp_parts(polynomial(size - 1, 18, [
        -1.8496055099332482, -2.638967514234783, -0.8431072563591633, -0.04156109802901351, 0.01003382521325672,
        -0.0019779013985015506, 0.00023731708157705793, 2.6294741661651787e-05, -2.7196200459599998e-05,
        9.66785034821558e-06, -2.1286408621309462e-06, 2.025358581826702e-07, 5.9163823925569094e-08,
        -3.3812782002244257e-08, 8.626935459004953e-09, -1.3375271646526089e-09, 1.2119296298716997e-10,
        -4.950053420774079e-12,
    ]), 0)
    cdef double far = mul_add(-two_to(parts.steps), 1 + (parts.head + parts.tail), 1)
    return copysign(mul_add(size, near, size) if size < 1 else far, x)


cdef inline bint has_plain_log(double x) noexcept nogil:
    return (x >= 2.2250738585072014e-308) & (x < INFINITY)


cdef inline Factors factors(double x) noexcept nogil:
    cdef uint64_t field = (double_bits(x) + 0x00095F619980C433ULL) >> 52  # carries from sqrt(2) on
    cdef double twos = bits_double(double_bits(rounder()) | field) - (rounder() + 1023)
    return Factors(twos, bits_double(double_bits(x) - ((field - 1023) << 52)) - 1)


cdef inline Sum log_sum(double x) noexcept nogil:
    """x must have a plain log. The head is exact, so the whole error is a few ULP of the tail."""
    cdef double f = factors(x).f  # log(1 + f) is 2 * atanh(s), where s is f / (2 + f)
    cdef Sum whole = times_log_of_two(factors(x).twos)
    cdef double inverse = 2 / (2 + f), twice = f * inverse, s = twice * 0.5, square = s * s
    cdef double lost = residual(f - twice, s, f) * inverse
    cdef double p = polynomial(square, 8, [
        0.6666666666666666, 0.4000000000001252, 0.2857142856442826, 0.22222223700042848, 0.18181667921043748,
        0.15392633952544843, 0.1311015335723503, 0.1463149311879961,
    ])
    cdef Sum heads = ordered_sum(whole.head, twice)
    return Sum(heads.head, mul_add(square, mul_add(s, p, lost), lost + (heads.tail + whole.tail)))


cdef inline double or_edge_of_log(double x, double inside) noexcept nogil:
    cdef double edge = only_if(x == 0, -INFINITY)
    return inside if has_plain_log(x) else edge


cdef inline double usual_log(double x) noexcept nogil:
    return total(log_sum(x))


cdef inline double log(double x) noexcept nogil:
    return or_edge_of_log(x, usual_log(x))


cdef inline double scaled_log(double x, Sum scale) noexcept nogil:
    cdef Sum log = log_sum(x), most = product(log, scale.head)
    return or_edge_of_log(x, most.head + mul_add(log.head, scale.tail, most.tail))


cdef inline Sum log_of_sum(Sum tight) noexcept nogil:
    cdef Sum log = log_sum(tight.head)
    return Sum(log.head, only_if(has_plain_log(tight.head), log.tail + tight.tail / tight.head))


cdef inline double log1p(double x) noexcept nogil:
    return copysign(total(log_of_sum(exact_sum(1, x))), x)


cdef inline double log_with_root(double x, double shift) noexcept nogil:
    """log(x + sqrt(x * x + shift))."""
    return total(log_of_sum(added(x, root(tightened(added(shift, product(Sum(x, 0), x)))))))


cdef inline double asinh(double x) noexcept nogil:
    return or_tiny(x, log_with_root(fabs(x), 1))


cdef inline double acosh(double x) noexcept nogil:
    return only_if(x > 1, log_with_root(x, -1))


cdef inline double atanh(double x) noexcept nogil:
    return or_tiny(x, total(log_of_sum(quotient(ordered_sum(1, fabs(x)), ordered_sum(1, -fabs(x))))) * 0.5)


cdef inline double logaddexp(double a, double b) noexcept nogil:
    cdef double high = a if a > b else b
    cdef Sum gap = exact_sum(b if a > b else a, -high), power = exp_sum(gap.head, gap.tail)
    cdef Sum heads = ordered_sum(1, power.head)
    cdef double value = total(added(high, log_of_sum(Sum(heads.head, heads.tail + power.tail))))
    cdef double edge = only_if(gap.head < -750, high + 0)
    return value if gap.head > -650 else edge


cdef inline double power(double x, double y) noexcept nogil:
    cdef Sum log = log_sum(fabs(x)), exponent = product(tightened(log), y)
    # The exponent multiplies the error of the logarithm. While that stays small, exact powers come out exactly.
    cdef bint valid = has_plain_log(fabs(x)) & (fabs(exponent.head) < 650) & (fabs(y * log.tail) < 0.0625)
    cdef double size = exp_sum(exponent.head, exponent.tail).head
    cdef double edge = only_if((x == 0) & (y > 0), 0), rounded = at_least(at_most(y, 1e15), -1e15) + rounder()
    cdef uint64_t negative = double_bits(x) >> 63
    cdef double if_whole = negated_if_odd(1, double_bits(rounded) & negative), if_not = by_parity(negative, 1, NAN)
    return (size if valid else edge) * (if_whole if rounded - rounder() == y else if_not)


cdef inline double hypot(double a, double b) noexcept nogil:
    cdef double square = a * a + b * b
    return only_if(((square > 1e-290) & (square < INFINITY)) | (fabs(a) + fabs(b) == 0), sqrt(square))


cdef inline Reduced reduced_angle(double size) noexcept nogil:
    """To within an eighth of a turn. Declines a huge angle, and one so near a quarter turn that few digits are left."""
    cdef double rounded = mul_add(size, 0.6366197723675814, rounder()), quarters = rounded - rounder()
    # pi / 2 in three parts, of which the first two multiply and subtract exactly.
    cdef double most = mul_add(quarters, -9.920935184482005e-10, mul_add(quarters, -1.570796325802803, size))
    if HAS_FMA:  # which rounds nothing here, for any number of quarters
        most = mul_add(quarters, -1.5707963267948966, size)
    cdef Sum rest = ordered_sum(most, quarters * -6.123233995736766e-17)
    cdef bint valid = (size < (1e12 if HAS_FMA else 1e8)) & (fabs(most) >= size * 4e-15)
    return Reduced(double_bits(rounded), rest.head, only_if(valid, rest.tail))


cdef inline Sum near_sine(Reduced angle) noexcept nogil:
    cdef double square = angle.head * angle.head
    cdef double p = polynomial(square, 6, [
        -0.1666666666666663, 0.008333333333321882, -0.0001984126982941567, 2.7557313564861088e-06,
        -2.5050739367544933e-08, 1.58957646571605e-10,
    ])
    return Sum(angle.head, mul_add(square, mul_add(angle.head, p, -0.5 * angle.tail), angle.tail))


cdef inline Sum near_cosine(Reduced angle) noexcept nogil:
    cdef double square = angle.head * angle.head
    cdef double p = polynomial(square, 6, [
        0.041666666666666595, -0.0013888888888873338, 2.480158728899742e-05, -2.755731421525802e-07,
        2.087570510601944e-09, -1.1358732137993583e-11,
    ])
    cdef Sum parabola = ordered_sum(1, -0.5 * square)
    return Sum(parabola.head, mul_add(square * square, p, mul_add(-angle.head, angle.tail, parabola.tail)))


cdef inline double sine_from(double size, uint64_t quarters) noexcept nogil:
    cdef Reduced angle = reduced_angle(size)
    quarters += angle.steps
    return negated_if_odd(by_parity(quarters, total(near_sine(angle)), total(near_cosine(angle))), quarters >> 1)


cdef inline double sin(double x) noexcept nogil:
    return negated_if_odd(sine_from(fabs(x), 0), double_bits(x) >> 63)


cdef inline double cos(double x) noexcept nogil:
    return sine_from(fabs(x), 1)


cdef inline double tan(double x) noexcept nogil:
    cdef Reduced angle = reduced_angle(fabs(x))
    cdef Sum sin = near_sine(angle), cos = near_cosine(angle)
    cdef Sum above = Sum(by_parity(angle.steps, sin.head, cos.head), by_parity(angle.steps, sin.tail, cos.tail))
    cdef Sum below = Sum(by_parity(angle.steps, cos.head, sin.head), by_parity(angle.steps, cos.tail, sin.tail))
    return negated_if_odd(total(quotient(above, tightened(below))), angle.steps + (double_bits(x) >> 63))


cdef inline double turned(double eighths, Sum angle) noexcept nogil:
    """Add up to four eighths of a turn."""
    cdef Sum heads = ordered_sum(eighths * M_PI_4, angle.head)
    return heads.head + (mul_add(eighths, 3.061616997868383e-17, heads.tail) + angle.tail)


cdef inline double gelu(double x) noexcept nogil:
    return x * 0.5 * (1 + erf(x * 0.7071067811865476))


cdef inline double atan2(double y, double x) noexcept nogil:
    cdef bint steep = fabs(y) > fabs(x)
    cdef double small = fabs(x) if steep else fabs(y), large = fabs(y) if steep else fabs(x)
    # The angle is measured from the nearer axis, or from the diagonal: its tangent t is then at most a half.
    cdef double diagonal = opaque_one if small + small > large else 0
    cdef Sum t = quotient(Sum(mul_add(diagonal, -large, small), 0), ordered_sum(large, diagonal * small))
    cdef double square = t.head * t.head
    cdef double p = polynomial(square, 12, [
        -0.3333333333333298, 0.19999999999903117, -0.14285714276386752, 0.11111110659672967, -0.09090896245546229,
        0.07692073923267703, -0.06663810706760141, 0.05858299400956329, -0.05122007454480677, 0.04186507745997738,
        -0.027434986961230343, 0.01011686269694858,
    ])
    t.tail = mul_add(square, mul_add(t.head, p, -t.tail), t.tail)
    cdef double side = copysign(1, x), sense = -side if steep else side
    cdef double axis = 2 if steep else 2 - 2 * side
    cdef double size = turned(mul_add(sense, diagonal, axis), stretched(t, sense))
    return only_if(((small > 1e-150) | (small == 0)) & (large < 1e140), copysign(size, y))


cdef inline Sum reduced_asin(double size) noexcept nogil:
    """asin(size) up to a half, and acos(size) beyond."""
    cdef bint near = size <= 0.5
    cdef double square = size * size if near else mul_add(size, -0.5, 0.5)
    cdef Sum chord = root(Sum(4 * square, 0))
    cdef double head = size if near else chord.head, tail = 0 if near else chord.tail
    cdef double p = polynomial(square, 12, [
        0.16666666666665408, 0.07500000000337112, 0.04464285682825644, 0.030381959139732666, 0.022371757986912894,
        0.01735970569583277, 0.013885226408565604, 0.012169270536238841, 0.006527721564799987, 0.01952895996519401,
        -0.01622534762832873, 0.031913025412532735,
    ])
    return Sum(head, mul_add(head * square, p, tail))


cdef inline double asin(double x) noexcept nogil:
    cdef Sum angle = reduced_asin(fabs(x))
    return copysign(total(angle) if fabs(x) <= 0.5 else turned(2, stretched(angle, -1)), x)


cdef inline double acos(double x) noexcept nogil:
    cdef double side = copysign(1, x)
    cdef bint near = fabs(x) <= 0.5
    cdef double eighths = 2 * opaque_one if near else 2 - 2 * side
    return turned(eighths, stretched(reduced_asin(fabs(x)), -side if near else side))


cdef inline double log2(double x) noexcept nogil:
    return scaled_log(x, Sum(M_LOG2E, 2.0355273740931033e-17))


cdef inline double log10(double x) noexcept nogil:
    return scaled_log(x, Sum(M_LOG10E, 1.098319650216765e-17))


cdef inline double sigmoid(double x) noexcept nogil:
    return times_sigmoid(1, x)


cdef inline double silu(double x) noexcept nogil:
    return times_sigmoid(x, x)


cdef inline double cosh(double x) noexcept nogil:
    return mean_of_exps(x, 1)


cdef inline double atan(double x) noexcept nogil:
    return atan2(x, opaque_one)
