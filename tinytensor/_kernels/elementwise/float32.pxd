"""float32 functions without branches, so that loops over them vectorise.

Each is within 2 ULP for every input, with or without fused multiply-add. The polynomials are minimax
fits on the reduced ranges. Where rounding in float32 would cost too much, the last step is in float64.
Those from `sine_from` on may decline an input, as in `approximations64`.
"""

from libc.math cimport INFINITY, M_1_PI, M_LN2, M_LOG2E, M_LOG10E, NAN, copysignf, fabs, fabsf, sqrt, sqrtf
from libc.stdint cimport int32_t, uint32_t

from tinytensor._kernels.elements cimport bits_float, double_bits, float_bits
from tinytensor._kernels.elementwise cimport float64 as wide
from tinytensor._kernels.elementwise.float64 cimport only_if, opaque_one, polynomial
from tinytensor._kernels.simd.intrinsics cimport HAS_FMA, mul_add, mul_add_wide

# exp(x) is 2**twos * (1 + head + tail), and log(x) is twos * log(2) + head + tail.
ctypedef struct Parts:
    int32_t twos
    float head
    float tail


cdef inline float at_most(float x, float high) noexcept nogil:
    """NaN stays. The bound is hidden from the compiler, which would otherwise branch off a case for it."""
    high *= opaque_one
    return high if high < x else x


cdef inline float clamped(float x, float low, float high) noexcept nogil:
    low *= opaque_one
    return at_most(low if low > x else x, high)


cdef inline float rounder() noexcept nogil:
    """Adding this rounds to an integer, which then stands in the low bits."""
    return 12582912.0


cdef inline Parts exp_of_reduced(float r, float rounded) noexcept nogil:
    cdef float p = mul_add(0.00138707215, r, 0.00836627744)
    p = mul_add(mul_add(mul_add(p, r, 0.0416674353), r, 0.166665465), r, 0.49999997)
    return Parts(<int32_t>(float_bits(rounded) - float_bits(rounder())), r, r * r * p)


cdef inline Parts exp_parts(float x) noexcept nogil:
    cdef float rounded = mul_add(x, 1.44269504, rounder()), n = rounded - rounder()
    # log(2) in two parts, of which the first multiplies exactly.
    return exp_of_reduced(mul_add(n, 2.90889713e-05, mul_add(n, -0.69317626953125, x)), rounded)


cdef inline float two_to(int32_t n) noexcept nogil:
    return bits_float(<uint32_t>(n + 127) << 23)


cdef inline float times_two_to(float fraction, int32_t twos) noexcept nogil:
    """For a positive fraction, or NaN. It works on the bits: a product that underflows takes the CPU a hundred cycles.
    """
    cdef int32_t bits = <int32_t>(float_bits(fraction) + (<uint32_t>twos << 23))
    cdef int32_t subnormal = <int32_t>(float_bits(bits_float(<uint32_t>bits + (126U << 23)) + <float>1) - float_bits(1))
    bits = subnormal if bits < 1 << 23 else min(bits, <int32_t>0x7F800000)
    return fraction if fraction != fraction else bits_float(bits)


cdef inline float scaled(Parts parts) noexcept nogil:
    return times_two_to(<float>1 + (parts.head + parts.tail), parts.twos)


cdef inline double wide_scale(Parts parts) noexcept nogil:
    return <double>two_to(parts.twos >> 1) * <double>two_to(parts.twos - (parts.twos >> 1))


cdef inline float exp(float x) noexcept nogil:
    return scaled(exp_parts(clamped(x, -110, 89)))


cdef inline float usual_exp(float x) noexcept nogil:
    """For a normal result."""
    cdef Parts parts = exp_parts(x)
    return bits_float(float_bits(<float>1 + (parts.head + parts.tail)) + (<uint32_t>parts.twos << 23))


cdef inline float exp2(float x) noexcept nogil:
    x = clamped(x, -160, 128.25)
    cdef float rounded = x + rounder()
    return scaled(exp_of_reduced((x - (rounded - rounder())) * <float>0.693147181, rounded))


cdef inline float expm1(float x) noexcept nogil:
    cdef Parts parts = exp_parts(clamped(x, -30, 89))
    cdef double scale = wide_scale(parts)
    return copysignf(<float>mul_add_wide(scale, <double>parts.head + <double>parts.tail, scale - 1), x)


cdef inline float sigmoid(float x) noexcept nogil:
    cdef Parts parts = exp_parts(clamped(-x, -30, 110))
    # 1 + exp(-x) is kept in two parts, and scaled down where it would overflow.
    cdef int32_t beyond = max(parts.twos - 64, 0)
    cdef float scale = two_to(parts.twos - beyond), one = opaque_one
    cdef float large = scale if scale > one else one, small = scale if scale < one else one
    cdef float rest = small + scale * (parts.head + parts.tail), whole = large + rest, inverse = one / whole
    return times_two_to(mul_add(((whole - large) - rest) * inverse, inverse, inverse), -beyond)


cdef inline float tanh(float x) noexcept nogil:
    cdef float size = at_most(fabsf(x), 10), square = x * x
    cdef float p = mul_add(mul_add(-0.0051404899, square, 0.0200943556), square, -0.0535599664)
    p = mul_add(mul_add(p, square, 0.133291319), square, -0.333331913)
    # exp(2 * size) is scale * exp(2 * r) / 2: `exp_parts`, with the doublings folded into its constants.
    cdef float biased = rounder() + 128, rounded = mul_add(size, 2.88539008, biased), n = rounded - biased
    cdef float r = mul_add(n, 1.45444856e-05, mul_add(n, -0.346588134765625, size))
    cdef float q = mul_add(mul_add(mul_add(0.0443863088, r, 0.133860439), r, 0.333339482), r, 0.66666186)
    cdef float scale = bits_float(float_bits(rounded) << 23), rest = mul_add(r * r, mul_add(q, r, 0.99999994), r)
    cdef float far = <float>1 - <float>2 / mul_add(scale, rest, mul_add(scale, 0.5, 1))
    return copysignf(mul_add(size * square, p, size) if size < <float>0.7 else far, x)


cdef inline float erf(float x) noexcept nogil:
    cdef float size = at_most(fabsf(x), 4), square = x * x, past = size - <float>1
    cdef float p = mul_add(mul_add(mul_add(7.80690316e-05, square, -0.00079978531), square, 0.0051871622), square,
                           -0.0268533472)
    p = mul_add(mul_add(mul_add(p, square, 0.112835787), square, -0.37612626), square, 0.128379166)
    # From 1 on, the logarithm of 1 - erf(x) is nearly a parabola.
    cdef float q = mul_add(mul_add(mul_add(9.6969874e-05, past, -0.00150612753), past, 0.0094845295), past,
                           -0.0412792936)
    cdef Parts parts = exp_parts(mul_add(mul_add(mul_add(q, past, -0.843168676), past, -2.63896298), past, -1.84960556))
    cdef float far = <float>1 - two_to(parts.twos) * (<float>1 + (parts.head + parts.tail))
    return copysignf(mul_add(size, p, size) if size < <float>1 else far, x)


cdef inline Parts normal_log_parts(float x) noexcept nogil:
    cdef uint32_t bits = float_bits(x)
    cdef int32_t twos = <int32_t>(bits - 0x3F3504F3U) >> 23  # so that the rest lies from sqrt(1/2) to sqrt(2)
    cdef float f = bits_float(bits - (<uint32_t>twos << 23)) - <float>1
    cdef float p = mul_add(mul_add(mul_add(-0.0763855353, f, 0.127649337), f, -0.131601661), f, 0.142012596)
    p = mul_add(mul_add(mul_add(mul_add(p, f, -0.166233152), f, 0.200012505), f, -0.250008225), f, 0.333333313)
    return Parts(twos, f, f * f * mul_add(p, f, -0.5))


cdef inline Parts log_parts(float x) noexcept nogil:
    cdef bint subnormal = x < <float>1.17549435e-38
    cdef Parts parts = normal_log_parts(x * <float>8388608 if subnormal else x)
    return Parts(parts.twos - (23 if subnormal else 0), parts.head, parts.tail)


cdef inline float or_edge_of_log(float x, float inside) noexcept nogil:
    if float_bits(x) >= float_bits(INFINITY):  # infinity stays, and a negative number becomes NaN
        inside = mul_add(x, INFINITY, INFINITY)
    return <float>-INFINITY if x == 0 else inside


cdef inline float log_from(Parts parts) noexcept nogil:
    cdef float n = <float>parts.twos
    return mul_add(n, 0.69317626953125, parts.head + mul_add(n, -2.90889713e-05, parts.tail))


cdef inline float log(float x) noexcept nogil:
    return or_edge_of_log(x, log_from(log_parts(x)))


cdef inline float usual_log(float x) noexcept nogil:
    """For a positive, normal x."""
    return log_from(normal_log_parts(x))


cdef inline double wide_log(Parts parts) noexcept nogil:
    return mul_add_wide(parts.twos, 0.6931471805599453, <double>parts.head + <double>parts.tail)


cdef inline float scaled_log(float x, double scale) noexcept nogil:
    cdef Parts parts = log_parts(x)
    cdef float high = <float>scale, low = <float>(scale - high), n = <float>parts.twos
    cdef float step = <float>(scale * M_LN2), rest_of_step = <float>(scale * M_LN2 - step)
    if not HAS_FMA:
        return or_edge_of_log(x, <float>(wide_log(parts) * scale))
    cdef float small = mul_add(parts.tail, high, mul_add(parts.head, low, n * rest_of_step))
    return or_edge_of_log(x, mul_add(n, step, mul_add(parts.head, high, small)))


cdef inline float log1p(float x) noexcept nogil:
    cdef float total = <float>1 + x
    cdef float lost = (x - (total - <float>1)) / total  # what rounding the sum dropped, times the slope there
    cdef Parts parts = log_parts(total)
    cdef float n = <float>parts.twos, small = mul_add(n, -2.90889713e-05, parts.tail + lost)
    return copysignf(or_edge_of_log(total, mul_add(n, 0.69317626953125, parts.head + small)), x)


cdef inline double less_half_turns(float x, double turns) noexcept nogil:
    return mul_add_wide(turns, -1.2154201013012384e-10, mul_add_wide(turns, -3.1415926534682512, x))


cdef inline float unless_huge(float angle, float value) noexcept nogil:
    return value if fabsf(angle) <= <float>1e6 else <float>NAN


cdef inline float sine_from(float x, double phase) noexcept nogil:
    """The sine of x + phase * pi."""
    cdef double rounded = mul_add_wide(x, M_1_PI, wide.rounder())
    if phase:
        rounded = mul_add_wide(x, M_1_PI, phase) + wide.rounder()
    cdef double r = less_half_turns(x, (rounded - wide.rounder()) - phase), square = r * r
    cdef double p = mul_add_wide(mul_add_wide(2.6057602760829e-06, square, -0.00019809594221774), square,
                                 0.0083330661357345)
    p = r * mul_add_wide(mul_add_wide(p, square, -0.16666659546497), square, 1)
    return unless_huge(x, bits_float(float_bits(<float>p) ^ (<uint32_t>double_bits(rounded) << 31)))


cdef inline float sin(float x) noexcept nogil:
    return sine_from(x, 0)


cdef inline float cos(float x) noexcept nogil:
    return sine_from(x, 0.5)


cdef inline float tan(float x) noexcept nogil:
    cdef double rounded = mul_add_wide(x, 0.6366197723675814, wide.rounder())
    cdef double r = less_half_turns(x, (rounded - wide.rounder()) * 0.5), square = r * r
    # Five steps of the tangent's continued fraction.
    cdef double above = r * mul_add_wide(square - 105, square, 945)
    cdef double below = mul_add_wide(mul_add_wide(square, 15, -420), square, 945)
    return unless_huge(x, <float>(wide.by_parity(double_bits(rounded), above, -below)
                                  / wide.by_parity(double_bits(rounded), below, above)))


cdef inline float arc_from(float size, float quarters, float sense) noexcept nogil:
    """Quarter turns, plus `sense` times asin(size) up to a half and acos(size) beyond."""
    cdef bint near = size <= <float>0.5
    cdef float square = size * size if near else mul_add(size, -0.5, 0.5), chord = sqrtf(<float>4 * square)
    cdef float head = sense * (size if near else chord)
    cdef float p = mul_add(mul_add(0.042158615, square, 0.02418466), square, 0.04546916)
    p = mul_add(mul_add(p, square, 0.074953094), square, 0.16666752)
    cdef float turn = quarters * <float>1.57079637, most = turn + head
    return most + mul_add(head * square, p, mul_add(quarters, -4.37113883e-08, (turn - most) + head))


cdef inline float asin(float x) noexcept nogil:
    cdef float far = opaque_one if fabsf(x) > <float>0.5 else <float>0
    return copysignf(arc_from(fabsf(x), far, mul_add(far, -2, 1)), x)


cdef inline float acos(float x) noexcept nogil:
    cdef float side = copysignf(1, x)
    cdef bint near = fabsf(x) <= <float>0.5
    return arc_from(fabsf(x), opaque_one if near else <float>1 - side, -side if near else side)


cdef inline float atan2(float y, float x) noexcept nogil:
    cdef bint steep = fabsf(y) > fabsf(x)
    cdef float side = copysignf(1, x), large = fabsf(y) if steep else fabsf(x), small = fabsf(x) if steep else fabsf(y)
    cdef float t = small / (opaque_one if large == 0 else large), square = t * t
    cdef float p = mul_add(mul_add(mul_add(-0.00179361971, square, 0.0109145975), square, -0.0311778316), square,
                           0.0579575805)
    p = mul_add(mul_add(mul_add(p, square, -0.0840344964), square, 0.109521856), square, -0.142642416)
    p = mul_add(mul_add(p, square, 0.199985483), square, -0.333332991)
    cdef float quarters = opaque_one if steep else <float>1 - side, head = t * (-side if steep else side)
    cdef float turn = quarters * <float>1.57079637, most = turn + head
    return copysignf(most + mul_add(head * square, p, mul_add(quarters, -4.37113883e-08, (turn - most) + head)), y)


# The rest work in float64 throughout, with polynomials just long enough for float32.

cdef inline float hypot(double a, double b) noexcept nogil:
    return <float>sqrt(a * a + b * b)


cdef inline double rough_exp(double x) noexcept nogil:
    """For x within 700 of zero."""
    cdef double rounded = mul_add_wide(x, M_LOG2E, wide.rounder())
    cdef double r = mul_add_wide(rounded - wide.rounder(), -M_LN2, x)
    cdef double p = polynomial(r, 6, [
        0.500000004425, 0.1666666637, 0.0416663605182, 0.00833338943762, 0.00139406604484, 0.000198458766178,
    ])
    return mul_add_wide(r * r, p, 1 + r) * wide.two_to(double_bits(rounded))


cdef inline double rough_log(double x) noexcept nogil:
    """x must have a plain log."""
    cdef double f = wide.factors(x).f, s = f / (2 + f)
    cdef double p = polynomial(s * s, 5, [2, 0.66666665644, 0.400003355503, 0.285372838841, 0.235826508482])
    return mul_add_wide(s, p, wide.factors(x).twos * M_LN2)


cdef inline float or_tiny(float x, double size) noexcept nogil:
    return x if fabsf(x) < <float>1e-4 else copysignf(<float>size, x)


cdef inline double mean_of_exps(float x, double sign) noexcept nogil:
    cdef double up = rough_exp(at_most(fabsf(x), 90))
    return mul_add_wide(up, 0.5, sign * 0.5 / up)


cdef inline float sinh(float x) noexcept nogil:
    return or_tiny(x, mean_of_exps(x, -1))


cdef inline double checked_log(double x) noexcept nogil:
    return only_if(wide.has_plain_log(x), rough_log(x))


cdef inline float asinh(float x) noexcept nogil:
    return or_tiny(x, checked_log(fabs(x) + sqrt(mul_add_wide(x, x, 1))))


cdef inline float acosh(double x) noexcept nogil:
    return <float>only_if((x >= 1) & (x < INFINITY), rough_log(x + sqrt(mul_add_wide(x, x, -1))))


cdef inline float atanh(float x) noexcept nogil:
    return or_tiny(x, checked_log((1 + fabs(x)) / (1 - fabs(x))) * 0.5)


cdef inline float logaddexp(float a, float b) noexcept nogil:
    cdef double small = rough_exp(wide.at_least(-fabs(<double>a - <double>b), -200)), s = small / (2 + small)
    cdef double p = polynomial(s * s, 5, [2, 0.666664126676, 0.400217295596, 0.279985886334, 0.280274162081])
    return <float>mul_add_wide(s, p, a if a > b else b)


cdef inline float power(float x, float y) noexcept nogil:
    """The signs and the edges are settled in float32, where a vector holds twice as many."""
    cdef double exponent = y * rough_log(fabsf(x))
    cdef bint valid = (x != 0) & (fabsf(x) < <float>INFINITY) & (fabsf(<float>exponent) < 700)
    cdef float edge = <float>0 if (x == 0) & (y > 0) & (y < <float>4e6) else <float>NAN
    cdef float size = <float>rough_exp(exponent), rounded = y + rounder()
    cdef bint whole = (rounded - rounder() == y) & (fabsf(y) < <float>4e6)  # beyond that, the parity would be lost
    size = size if valid & (whole | (x > 0)) else edge
    return bits_float(float_bits(size) ^ (float_bits(x) & float_bits(rounded) << 31)) if whole else size


cdef inline float log2(float x) noexcept nogil:
    return scaled_log(x, M_LOG2E)


cdef inline float log10(float x) noexcept nogil:
    return scaled_log(x, M_LOG10E)


cdef inline float silu(float x) noexcept nogil:
    return x / (<float>1 + exp(-x))


cdef inline float gelu(float x) noexcept nogil:
    """Within 1e-7 of x times the normal distribution, whose tail is two to the power of a polynomial."""
    cdef float size = at_most(fabsf(x), 6)
    cdef float p = mul_add(mul_add(mul_add(2.73989485e-07, size, -6.19026514e-06), size, 5.59886466e-05), size,
                           -0.000229102996)
    p = mul_add(mul_add(mul_add(p, size, -7.45728903e-05), size, 0.00701232813), size, -0.0524738133)
    p = mul_add(mul_add(mul_add(p, size, -0.45921275), size, -1.15110493), size, -1)
    cdef float rounded = p + rounder(), r = p - (rounded - rounder())
    p = mul_add(mul_add(mul_add(0.00132647296, r, 0.00967151299), r, 0.0555073358), r, 0.240222424)
    cdef float tail = bits_float(float_bits(mul_add(mul_add(p, r, 0.693147004), r, 1)) + (float_bits(rounded) << 23))
    return mul_add(-size, tail, x) if x > 0 else x * (tail if x > -6 else <float>0)


cdef inline float cosh(float x) noexcept nogil:
    return <float>mean_of_exps(x, 1)


cdef inline float atan(float x) noexcept nogil:
    return atan2(x, opaque_one)
