"""Sums, products, quotients and signs."""

from tinytensor._ops.pointwise.ufuncs import MISSING, REFUSED, TO_FLOAT, TO_INT64, Binary, Parts, Run, Ternary, Unary

UFUNCS = [
    Unary("copy", bools="a", reals="a", complexes=Parts("a.real, a.imag")),
    Unary("neg", bools=REFUSED, reals="-a", complexes=Parts("-a.real, -a.imag"), halves="a ^ 0x8000",
          options=["same out"], aliases=["negative"],
          doc="The negative of each element.", example=("[1, -2]", "[-1,  2]")),
    Unary("abs", integers="-a if is_negative(a) else a", floats="absolute(a)", complexes=Run("magnitudes(out, a, n)"),
          result="real", halves="a & 0x7FFF", aliases=["absolute"],
          doc="The absolute value of each element.", example=("[1, -2]", "[1, 2]")),
    Unary("sign", bools="a", reals="(a > 0) - is_negative(a)", options=["same out"],
          doc="-1, 0 or 1 for each element, and 0 for NaN.", example=("[-3., 0., tt.nan]", "[-1.,  0.,  0.]")),
    Unary("relu", bools=REFUSED, reals="0 if is_negative(a) else a", unstaged="rectify",
          doc="Each element, or 0 if it is negative.", example=("[-1, 2]", "[0, 2]")),
    Unary("square", bools=TO_INT64, reals="a * a",
          complexes=Parts("a.real * a.real - a.imag * a.imag, a.real * a.imag + a.imag * a.real"),
          doc="The square of each element.", example=("[2, -3]", "[4, 9]")),
    Unary("cube", reals="a * a * a", complexes="times(times(a, a), a)"),
    Unary("reciprocal", promote=TO_FLOAT, floats="<T>1 / a", complexes="over(one(), a)",
          doc="One over each element.", example=("[2., 0.]", "[0.5000,    inf]")),
    Unary("sqrt", promote=TO_FLOAT, floats="sqrt(a)", complexes="csqrt(a)",
          doc="The square root of each element.", example=("[4., -1.]", "[2., nan]")),
    Unary("rsqrt", promote=TO_FLOAT, floats="<T>1 / sqrt(a)", complexes="over(one(), csqrt(a))",
          doc="One over the square root of each element.", example=("[4., 0.]", "[0.5000,    inf]")),
    Unary("conjugate", complexes=Run("conjugates(out, a, n)")),
    Binary("add", bools="a | b", reals="a + b", complexes=Parts("a.real + b.real, a.imag + b.imag"), unstaged="add",
           operator="add"),
    Binary("sub", reals="a - b", complexes=Parts("a.real - b.real, a.imag - b.imag"), unstaged="subtract",
           options=["no bools"], operator="sub"),
    Binary("mul", bools="a & b", reals="a * b", unstaged="multiply", options=["wide numbers"],
           complexes=Parts("a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real"),
           aliases=["multiply"], operator="mul",
           doc="The product of each pair of elements.", example=("[1, 2]", "3", "[3, 6]")),
    Binary("true_divide", promote=TO_FLOAT, floats="a / b", complexes="over(a, b)", unstaged="divide",
           options=["wide numbers"], operator="truediv",
           doc="The quotient of each pair of elements, as a float.", example=("[1., 3.]", "2", "[0.5000, 1.5000]")),
    Binary("copysign", promote=TO_FLOAT, floats="copysign(a, b)",
           doc="The magnitude of `input` with the sign of `other`.", example=("[1., -2.]", "-0.0", "[-1., -2.]")),
    *(
        Ternary(name, bools=bools, reals="a + b * c", complexes="plus(a, times(b, c))", options=options)
        for name, bools, options in (
            ("add_scaled", "a | (b & c)", ["wide numbers"]),
            ("sub_scaled", MISSING, ["wide numbers", "no bools"]),
            ("addcmul", MISSING, []),
        )
    ),
    Ternary("addcmul_scaled", floats="a + value * b * c", parameters=["value"]),
    # From the nearer end, so that both ends are exact.
    Ternary("lerp", floats="a + c * (b - a) if absolute(c) * 2 < <T>1 else b - (b - a) * (<T>1 - c)",
            complexes="plus(a, times(c, minus(b, a))) if cabs(c) < 0.5 "
                      "else minus(b, times(minus(b, a), minus(one(), c)))",
            options=["wide numbers"]),
]
