"""Comparisons, tests of a value's class, and choices that rest on them."""

from tinytensor._ops.pointwise.ufuncs import MISSING, REFUSED, TO_DOUBLE, TO_FLOAT, Binary, Parts, Run, Ternary, Unary


def comparison(name: str, alias: str, sign: str, doc: str, printed: str, complexes: str = MISSING) -> Binary:
    return Binary(name, bools=f"a {sign} b", reals=f"a {sign} b", result="bool", options=["compares"], doc=doc,
                  example=("[1, 2, 3]", "2", printed), complexes=complexes, aliases=[alias] if alias else [])


UFUNCS = [
    comparison("eq", "", "==", "Whether each pair of elements is equal.", "[False,  True, False]",
               complexes=Parts("(a.real == b.real) & (a.imag == b.imag)")),
    comparison("ne", "not_equal", "!=", "Whether each pair of elements differs.", "[ True, False,  True]",
               complexes=Parts("(a.real != b.real) | (a.imag != b.imag)")),
    comparison("lt", "less", "<", "Whether each element is less than `other`.", "[ True, False, False]"),
    comparison("le", "less_equal", "<=", "Whether each element is at most `other`.", "[ True,  True, False]"),
    comparison("gt", "greater", ">", "Whether each element is greater than `other`.", "[False, False,  True]"),
    comparison("ge", "greater_equal", ">=", "Whether each element is at least `other`.", "[False,  True,  True]"),
    Unary("isnan", promote=TO_FLOAT, floats="a != a", complexes=Parts("(a.real != a.real) | (a.imag != a.imag)"),
          result="bool", inplace=False, doc="Whether each element is NaN.",
          example=("[tt.nan, tt.inf]", "[ True, False]")),
    Unary("isinf", promote=TO_DOUBLE, floats="is_infinite(a)",
          complexes=Parts("is_infinite(a.real) | is_infinite(a.imag)"), result="bool", inplace=False,
          doc="Whether each element is infinite.", example=("[tt.nan, -tt.inf]", "[False,  True]")),
    Unary("isfinite", promote=TO_DOUBLE, floats="is_finite(a)",
          complexes=Parts("is_finite(a.real) & is_finite(a.imag)"),
          result="bool", inplace=False, doc="Whether each element is neither infinite nor NaN.",
          example=("[1., tt.nan, tt.inf]", "[ True, False, False]")),
    Unary("signbit", promote=TO_DOUBLE, floats="copysign(<T>1, a) < 0", result="bool",
          options=["same out"], inplace=False,
          doc="Whether each element is negative, or a negative zero.", example=("[-0., 0.]", "[ True, False]")),
    # The distance of two integers is taken exactly, as a double cannot tell large neighbours apart.
    Binary("isclose", bools="(a == b) | (1 <= atol + rtol * b)",
           integers="(a == b) | (<uint64_t>larger(a, b) - <uint64_t>smaller(a, b) <= atol + rtol * math.fabs(1. * b))",
           floats="is_close(a, b, rtol, atol, equal_nan != 0)", result="bool",
           complexes="is_close_complex(a, b, rtol, atol, equal_nan != 0)", parameters=["rtol", "atol", "equal_nan"]),
    Binary("maximum", bools="a | b", reals="larger(a, b)", complexes=REFUSED, inplace=False,
           doc="The larger of each pair of elements. NaN wins.",
           example=("[1., 5., tt.nan]", "tt.tensor(3.)", "[3., 5., nan]")),
    Binary("minimum", bools="a & b", reals="smaller(a, b)", complexes=REFUSED, inplace=False,
           doc="The smaller of each pair of elements. NaN wins.",
           example=("[1., 5., tt.nan]", "tt.tensor(3.)", "[1., 3., nan]")),
    Binary("clamp_min", bools="a | b", reals="larger(a, b)", options=["numbers must fit"]),
    Binary("clamp_max", bools="a & b", reals="smaller(a, b)", options=["numbers must fit"]),
    Ternary("clamp", reals="smaller(larger(a, b), c)", options=["numbers must fit"]),
    *(
        Ternary(name, bools="b if a else c", reals="b if a else c", halves="b if a else c",
                complexes=Run("choices(out, a, b, c, n)"), options=["condition", option])
        for name, option in (("where", "same out"), ("masked_fill", "row major"))
    ),
]
