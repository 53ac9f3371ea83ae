"""The dense loops of arithmetic, comparison and selection: one branch for each formula."""

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from tinytensor._kernels cimport formulas as f
from tinytensor._kernels.complexes cimport apply_complex
from tinytensor._kernels.division cimport divide_floats, divide_integers
from tinytensor._kernels.elements cimport (
    BOOL, COMPLEX64, FLOAT32, FLOAT64, INT8, INT16, INT64, UINT8, UINT16, UINT32, UINT64, cdouble, item_size,
)
from tinytensor._kernels.functions cimport apply_function
from tinytensor._kernels.generic cimport (
    absolute, ceil, copysign, floating, floor, integer, is_nan, is_negative, real, rint, sqrt, trunc,
)

ctypedef fused item:
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    cdouble


cdef void apply(Formula* formula, char** data, Py_ssize_t count) noexcept nogil:
    cdef int code = formula.code
    if formula.number == f.CHOOSE:
        choose_by_width(item_size(code), data, count)
    elif code >= COMPLEX64:
        apply_complex(formula, data, count)
    elif code > INT64 and formula.number >= f.FIRST_FUNCTION:
        apply_function(formula, data, count)
    elif code == FLOAT32:
        real_loops(formula, <float*>data[0], data, count)
    elif code == INT64:
        real_loops(formula, <int64_t*>data[0], data, count)
    elif code == FLOAT64:
        real_loops(formula, <double*>data[0], data, count)
    elif code == BOOL:
        bool_loops(formula.number, <uint8_t*>data[0], data, count)
    elif code == UINT8:
        real_loops(formula, <uint8_t*>data[0], data, count)
    elif code == UINT16:
        real_loops(formula, <uint16_t*>data[0], data, count)
    elif code == UINT32:
        real_loops(formula, <uint32_t*>data[0], data, count)
    elif code == UINT64:
        real_loops(formula, <uint64_t*>data[0], data, count)
    elif code == INT8:
        real_loops(formula, <int8_t*>data[0], data, count)
    elif code == INT16:
        real_loops(formula, <int16_t*>data[0], data, count)
    else:
        real_loops(formula, <int32_t*>data[0], data, count)


cdef inline real larger(real a, real b) noexcept nogil:
    return b if (a < b) | is_nan(b) else a


cdef inline real smaller(real a, real b) noexcept nogil:
    return b if (a > b) | is_nan(b) else a


cdef void real_loops(Formula* formula, real* out, char** data, Py_ssize_t n) noexcept nogil:
    cdef const real* a = <const real*>data[1]
    cdef const real* b = <const real*>data[2]
    cdef const real* c = <const real*>data[3]
    cdef uint8_t* truth = <uint8_t*>out
    cdef int number = formula.number
    cdef Py_ssize_t i
    if number == f.PLUS:
        for i in range(n):
            out[i] = a[i] + b[i]
    elif number == f.MINUS:
        for i in range(n):
            out[i] = a[i] - b[i]
    elif number == f.TIMES:
        for i in range(n):
            out[i] = a[i] * b[i]
    elif number == f.PLUS_PRODUCT:
        for i in range(n):
            out[i] = a[i] + b[i] * c[i]
    elif number == f.IDENTITY:
        for i in range(n):
            out[i] = a[i]
    elif number == f.NEGATE:
        for i in range(n):
            out[i] = -a[i]
    elif number == f.SIGN:
        for i in range(n):
            out[i] = <real>((a[i] > 0) - is_negative(a[i]))
    elif number == f.SQUARE:
        for i in range(n):
            out[i] = a[i] * a[i]
    elif number == f.RECTIFY:
        for i in range(n):
            out[i] = 0 if is_negative(a[i]) else a[i]
    elif number == f.LARGER:
        for i in range(n):
            out[i] = larger(a[i], b[i])
    elif number == f.SMALLER:
        for i in range(n):
            out[i] = smaller(a[i], b[i])
    elif number == f.CLAMP:
        for i in range(n):
            out[i] = smaller(larger(a[i], b[i]), c[i])
    elif number == f.EQUAL:
        for i in range(n):
            truth[i] = a[i] == b[i]
    elif number == f.UNEQUAL:
        for i in range(n):
            truth[i] = a[i] != b[i]
    elif number == f.LESS or number == f.GREATER:
        if number == f.GREATER:
            a, b = b, a
        for i in range(n):
            truth[i] = a[i] < b[i]
    elif number == f.AT_MOST or number == f.AT_LEAST:
        if number == f.AT_LEAST:
            a, b = b, a
        for i in range(n):
            truth[i] = a[i] <= b[i]
    elif real is float or real is double:
        float_loops(formula, out, a, b, c, n)
    else:
        integer_loops(formula, out, a, b, n)


cdef inline bint is_close(floating a, floating b, floating rtol, floating atol, bint equal_nan) noexcept nogil:
    cdef floating error = absolute(a - b)
    return (a == b) | ((error <= atol + rtol * absolute(b)) & (error < INFINITY)) | (equal_nan & (a != a) & (b != b))


cdef void float_loops(const Formula* formula, floating* out, const floating* a, const floating* b, const floating* c,
                      Py_ssize_t n) noexcept nogil:
    cdef floating p = <floating>formula.p[0], q = <floating>formula.p[1], r = <floating>formula.p[2]
    cdef floating one = 1, infinity = INFINITY
    cdef uint8_t* truth = <uint8_t*>out
    cdef int number = formula.number
    cdef Py_ssize_t i
    if number == f.OVER:
        for i in range(n):
            out[i] = a[i] / b[i]
    elif number == f.ABSOLUTE:
        for i in range(n):
            out[i] = absolute(a[i])
    elif number == f.CUBE:
        for i in range(n):
            out[i] = a[i] * a[i] * a[i]
    elif number == f.FLOOR:
        for i in range(n):
            out[i] = floor(a[i])
    elif number == f.CEIL:
        for i in range(n):
            out[i] = ceil(a[i])
    elif number == f.ROUND:
        for i in range(n):
            out[i] = rint(a[i])
    elif number == f.TRUNCATE:
        for i in range(n):
            out[i] = trunc(a[i])
    elif number == f.FRACTION:
        for i in range(n):
            out[i] = a[i] - trunc(a[i])
    elif number == f.RECIPROCAL:
        for i in range(n):
            out[i] = one / a[i]
    elif number == f.SQRT:
        for i in range(n):
            out[i] = sqrt(a[i])
    elif number == f.RSQRT:
        for i in range(n):
            out[i] = one / sqrt(a[i])
    elif number == f.FINITE:
        for i in range(n):
            out[i] = p if a[i] != a[i] else q if a[i] == infinity else r if a[i] == -infinity else a[i]
    elif number == f.TRUNC_DIVIDE:
        for i in range(n):
            out[i] = trunc(a[i] / b[i])
    elif f.FLOOR_DIVIDE <= number <= f.FMOD:
        divide_floats(number, out, a, b, n)
    elif number == f.COPYSIGN:
        for i in range(n):
            out[i] = copysign(a[i], b[i])
    elif number == f.LERP:
        for i in range(n):  # from the nearer end, so that both ends are exact
            out[i] = a[i] + c[i] * (b[i] - a[i]) if absolute(c[i]) * 2 < one else b[i] - (b[i] - a[i]) * (one - c[i])
    elif number == f.IS_NAN:
        for i in range(n):
            truth[i] = a[i] != a[i]
    elif number == f.IS_INFINITE:
        for i in range(n):
            truth[i] = absolute(a[i]) == infinity
    elif number == f.IS_FINITE:
        for i in range(n):
            truth[i] = absolute(a[i]) < infinity
    elif number == f.CLOSE:
        for i in range(n):
            truth[i] = is_close(a[i], b[i], p, q, r != 0)


cdef inline integer integer_power(integer base, integer exponent) noexcept nogil:
    cdef uint64_t result = 1, factor = base, rest = exponent
    if is_negative(exponent):
        return (base if rest & 1 else 1) if base == 1 or base == <integer>-1 else 0
    while rest:
        result *= factor if rest & 1 else 1
        factor *= factor
        rest >>= 1
    return <integer>result


cdef void integer_loops(Formula* formula, integer* out, const integer* a, const integer* b,
                        Py_ssize_t n) noexcept nogil:
    cdef uint64_t bits = 8 * sizeof(integer)
    cdef int number = formula.number
    cdef Py_ssize_t i
    if number == f.ABSOLUTE:
        for i in range(n):
            out[i] = -a[i] if is_negative(a[i]) else a[i]
    elif number == f.NOT:
        for i in range(n):
            out[i] = ~a[i]
    elif number == f.AND:
        for i in range(n):
            out[i] = a[i] & b[i]
    elif number == f.OR:
        for i in range(n):
            out[i] = a[i] | b[i]
    elif number == f.XOR:
        for i in range(n):
            out[i] = a[i] ^ b[i]
    elif number == f.SHIFT_LEFT:
        for i in range(n):
            out[i] = <integer>(<uint64_t>a[i] << b[i]) if <uint64_t>b[i] < bits else 0
    elif number == f.SHIFT_RIGHT:
        for i in range(n):
            out[i] = a[i] >> b[i] if <uint64_t>b[i] < bits else <integer>-is_negative(a[i])
    elif number == f.POWER:
        for i in range(n):
            out[i] = integer_power(a[i], b[i])
    elif f.FLOOR_DIVIDE <= number <= f.FMOD:
        if divide_integers(number, out, a, b, n):
            formula.divided_by_zero = True


cdef void bool_loops(int number, uint8_t* out, char** data, Py_ssize_t n) noexcept nogil:
    """Every formula on bools is one of the sixteen truth tables, here as the bits for 11, 10, 01 and 00."""
    cdef const uint8_t* a = <const uint8_t*>data[1]
    cdef const uint8_t* b = <const uint8_t*>data[2] if number > f.NOT else a
    cdef const uint8_t* c = <const uint8_t*>data[3]
    cdef Py_ssize_t i
    cdef uint8_t table = (
        0b1110 if number in (f.PLUS, f.LARGER, f.OR)
        else 0b0110 if number in (f.XOR, f.UNEQUAL)
        else 0b1001 if number == f.EQUAL
        else 0b0010 if number == f.LESS
        else 0b1011 if number == f.AT_MOST
        else 0b0100 if number == f.GREATER
        else 0b1101 if number in (f.AT_LEAST, f.POWER)
        else 0b0001 if number == f.NOT
        else 0b1000  # and, which on a single operand is the identity
    )
    cdef uint8_t both = table >> 3 & 1, first = table >> 2 & 1, second = table >> 1 & 1, neither = table & 1
    if number == f.PLUS_PRODUCT:
        for i in range(n):
            out[i] = (a[i] != 0) | ((b[i] != 0) & (c[i] != 0))
    elif number == f.CLAMP:
        for i in range(n):
            out[i] = ((a[i] | b[i]) != 0) & (c[i] != 0)
    else:
        for i in range(n):
            out[i] = select_byte(a[i], select_byte(b[i], both, first), select_byte(b[i], second, neither))


cdef inline uint8_t select_byte(uint8_t condition, uint8_t yes, uint8_t no) noexcept nogil:
    return yes if condition else no


cdef void choose_by_width(Py_ssize_t width, char** data, Py_ssize_t count) noexcept nogil:
    if width == 4:
        choose(<uint32_t*>data[0], data, count)
    elif width == 8:
        choose(<uint64_t*>data[0], data, count)
    elif width == 1:
        choose(<uint8_t*>data[0], data, count)
    elif width == 2:
        choose(<uint16_t*>data[0], data, count)
    else:
        choose(<cdouble*>data[0], data, count)


cdef inline void choose(item* out, char** data, Py_ssize_t n) noexcept nogil:
    cdef const uint8_t* condition = <const uint8_t*>data[1]
    cdef const item* b = <const item*>data[2]
    cdef const item* c = <const item*>data[3]
    cdef item yes, no
    cdef Py_ssize_t i
    for i in range(n):
        yes, no = b[i], c[i]
        out[i] = yes if condition[i] else no
