"""float32 functions without branches, so that loops over them vectorise.

Each is within 2 ULP for every input, with or without fused multiply-add. The polynomials are minimax
fits on the reduced ranges. Where rounding in float32 would cost too much, the last step is in float64.
"""

from libc.math cimport INFINITY, NAN, copysignf, fabsf
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcpy

from tinytensor._kernels.elements cimport bits_float, float_bits
from tinytensor._kernels.simd cimport mul_add, mul_add_wide


cdef extern from *:
    """
    __attribute__((used)) static float tt_opaque_one = 1;
    """
    float opaque_one "tt_opaque_one"


cdef enum:
    # Beyond this, `sine` and `cosine` lose their accuracy, and the C library must be asked.
    LARGEST_ANGLE = 1_000_000

# exp(x) is 2**twos * (1 + head + tail), and log(x) is twos * log(2) + head + tail.
ctypedef struct Parts:
    int32_t twos
    float head
    float tail


cdef inline float clamped(float x, float low, float high) noexcept nogil:
    """NaN stays. The bounds are hidden from the compiler, which would otherwise branch off a case for each."""
    low, high = low * opaque_one, high * opaque_one
    x = low if low > x else x
    return high if high < x else x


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


cdef inline float scaled(Parts parts) noexcept nogil:
    """Two factors, so that a result may be subnormal or overflow."""
    cdef float fraction = <float>1 + (parts.head + parts.tail)
    return fraction * two_to(parts.twos >> 1) * two_to(parts.twos - (parts.twos >> 1))


cdef inline double wide_scale(Parts parts) noexcept nogil:
    return <double>two_to(parts.twos >> 1) * <double>two_to(parts.twos - (parts.twos >> 1))


cdef inline float exponential(float x) noexcept nogil:
    return scaled(exp_parts(clamped(x, -110, 89)))


cdef inline float exponential2(float x) noexcept nogil:
    x = clamped(x, -160, 129)
    cdef float rounded = x + rounder()
    return scaled(exp_of_reduced((x - (rounded - rounder())) * <float>0.693147181, rounded))


cdef inline float exponential_less_one(float x) noexcept nogil:
    cdef Parts parts = exp_parts(clamped(x, -30, 89))
    cdef double scale = wide_scale(parts)
    return copysignf(<float>mul_add_wide(scale, <double>parts.head + <double>parts.tail, scale - 1), x)


cdef inline float logistic(float x) noexcept nogil:
    cdef Parts parts = exp_parts(clamped(-x, -30, 110))
    cdef double scale = wide_scale(parts)
    return <float>(1 / mul_add_wide(scale, <double>(parts.head + parts.tail), scale + 1))


cdef inline float hyperbolic_tangent(float x) noexcept nogil:
    cdef float size = clamped(fabsf(x), 0, 10), square = x * x
    cdef float p = mul_add(mul_add(-0.0051404899, square, 0.0200943556), square, -0.0535599664)
    p = mul_add(mul_add(p, square, 0.133291319), square, -0.333331913)
    cdef Parts parts = exp_parts(size + size)
    cdef float scale = two_to(parts.twos)
    cdef float far = <float>1 - <float>2 / mul_add(scale, parts.head + parts.tail, scale + <float>1)
    return copysignf(mul_add(size * square, p, size) if size < <float>0.7 else far, x)


cdef inline float error_function(float x) noexcept nogil:
    cdef float size = clamped(fabsf(x), 0, 4), square = x * x, past = size - <float>1
    cdef float p = mul_add(mul_add(mul_add(7.80690316e-05, square, -0.00079978531), square, 0.0051871622), square,
                           -0.0268533472)
    p = mul_add(mul_add(mul_add(p, square, 0.112835787), square, -0.37612626), square, 0.128379166)
    # From 1 on, the logarithm of 1 - erf(x) is nearly a parabola.
    cdef float q = mul_add(mul_add(mul_add(9.6969874e-05, past, -0.00150612753), past, 0.0094845295), past,
                           -0.0412792936)
    cdef Parts parts = exp_parts(mul_add(mul_add(mul_add(q, past, -0.843168676), past, -2.63896298), past, -1.84960556))
    cdef float far = <float>1 - two_to(parts.twos) * (<float>1 + (parts.head + parts.tail))
    return copysignf(mul_add(size, p, size) if size < <float>1 else far, x)


cdef inline Parts log_parts(float x) noexcept nogil:
    cdef bint subnormal = x < <float>1.17549435e-38
    cdef uint32_t bits = float_bits(x * <float>8388608 if subnormal else x)
    cdef int32_t twos = <int32_t>(bits - 0x3F3504F3U) >> 23  # so that the rest lies from sqrt(1/2) to sqrt(2)
    cdef float f = bits_float(bits - (<uint32_t>twos << 23)) - <float>1
    cdef float p = mul_add(mul_add(mul_add(-0.0763855353, f, 0.127649337), f, -0.131601661), f, 0.142012596)
    p = mul_add(mul_add(mul_add(mul_add(p, f, -0.166233152), f, 0.200012505), f, -0.250008225), f, 0.333333313)
    return Parts(twos - (23 if subnormal else 0), f, f * f * mul_add(p, f, -0.5))


cdef inline float or_edge_of_log(float x, float inside) noexcept nogil:
    cdef float edge = <float>-INFINITY if x == 0 else x if x > 0 else <float>NAN
    return inside if (x > 0) & (x < <float>INFINITY) else edge


cdef inline float logarithm(float x) noexcept nogil:
    cdef Parts parts = log_parts(x)
    cdef float n = <float>parts.twos
    return or_edge_of_log(x, mul_add(n, 0.69317626953125, parts.head + mul_add(n, -2.90889713e-05, parts.tail)))


cdef inline double wide_log(Parts parts) noexcept nogil:
    return mul_add_wide(parts.twos, 0.6931471805599453, <double>parts.head + <double>parts.tail)


cdef inline float scaled_logarithm(float x, double scale) noexcept nogil:
    return or_edge_of_log(x, <float>(wide_log(log_parts(x)) * scale))


cdef inline float logarithm_of_one_more(float x) noexcept nogil:
    cdef float total = <float>1 + x
    cdef float lost = (x - (total - <float>1)) / total  # what rounding the sum dropped, times the slope there
    return copysignf(or_edge_of_log(total, <float>(wide_log(log_parts(total)) + <double>lost)), x)


cdef inline float sine_from(float x, double phase) noexcept nogil:
    """The sine of x + phase * pi."""
    cdef double wide_rounder = 6755399441055744.0
    cdef double rounded = mul_add_wide(x, 0.3183098861837907, phase) + wide_rounder
    cdef double turns = (rounded - wide_rounder) - phase
    cdef double r = mul_add_wide(turns, -1.2154201013012384e-10, mul_add_wide(turns, -3.1415926534682512, x))
    cdef double square = r * r
    cdef double p = mul_add_wide(mul_add_wide(2.6057602760829e-06, square, -0.00019809594221774), square,
                                 0.0083330661357345)
    cdef uint64_t half_turns = 0
    memcpy(&half_turns, &rounded, 8)
    p = r * mul_add_wide(mul_add_wide(p, square, -0.16666659546497), square, 1)
    return bits_float(float_bits(<float>p) ^ (<uint32_t>half_turns << 31))


cdef inline float sine(float x) noexcept nogil:
    return x if x == 0 else sine_from(x, 0)


cdef inline float cosine(float x) noexcept nogil:
    return sine_from(x, 0.5)
