"""The elementwise formulas by number. Operands are called a, b and c, and fixed parameters p."""

cdef enum:
    # Complex numbers have all theirs in `complexes`. The others have these in `arithmetic`.
    # Unless noted, operands and result share one dtype.
    IDENTITY
    NEGATE
    ABSOLUTE  # of a complex number, the result is real; so is that of ANGLE
    SIGN
    SQUARE
    CUBE
    RECTIFY
    FLOOR
    CEIL
    ROUND
    TRUNCATE
    FRACTION
    RECIPROCAL
    SQRT
    RSQRT
    CONJUGATE
    FINITE  # NaN and the infinities become p
    NOT
    PLUS
    MINUS
    TIMES
    OVER
    FLOOR_DIVIDE
    TRUNC_DIVIDE
    REMAINDER
    FMOD
    LARGER
    SMALLER
    COPYSIGN
    AND
    OR
    XOR
    SHIFT_LEFT
    SHIFT_RIGHT
    PLUS_PRODUCT
    CLAMP
    LERP
    CHOOSE  # a is bool
    # These give bool.
    FIRST_PREDICATE
    IS_NAN = FIRST_PREDICATE
    IS_INFINITE
    IS_FINITE
    EQUAL
    UNEQUAL
    LESS
    AT_MOST
    GREATER
    AT_LEAST
    CLOSE  # p is rtol, atol and equal_nan
    # In `functions`, for floats; integer powers are in `arithmetic`.
    FIRST_FUNCTION
    POWER = FIRST_FUNCTION
    ROUND_DECIMALS  # p is two factors of 10**abs(decimals), and whether they are negative
    ANGLE
    EXP
    EXP2
    EXPM1
    LOG
    LOG2
    LOG10
    LOG1P
    SIN
    COS
    TAN
    ASIN
    ACOS
    ATAN
    SINH
    COSH
    TANH
    ASINH
    ACOSH
    ATANH
    ERF
    SIGMOID
    SILU
    GELU
    GELU_TANH
    ATAN2
    HYPOT
    LOGADDEXP
    FORMULA_COUNT

ctypedef struct Formula:
    int number
    int code  # of the operands: no half type, but for CHOOSE
    bint divided_by_zero  # set by the integer loops, which divide by 1 instead
    double p[3]
