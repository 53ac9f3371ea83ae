"""Circular and hyperbolic functions, and polar coordinates."""

from tinytensor._ops.pointwise.ufuncs import TO_FLOAT, Binary, Run, Unary


def from_libm(name: str, doc: str, *example: str) -> Unary:
    """One that the C library has under the same name, for real and for complex numbers."""
    return Unary(name, promote=TO_FLOAT, floats=f"poly.{name}(a)", fallback=f"math.{name}(a)", complexes=f"c{name}(a)",
                 doc=doc, example=example, aliases=["arc" + name[1:]] if name[0] == "a" else [])


UFUNCS = [
    from_libm("sin", "The sine of each element.", "[0., tt.pi / 6]", "[0.0000, 0.5000]"),
    from_libm("cos", "The cosine of each element.", "[0., tt.pi / 3]", "[1.0000, 0.5000]"),
    from_libm("tan", "The tangent of each element.", "[0., 1.]", "[0.0000, 1.5574]"),
    from_libm("asin", "The inverse sine of each element.", "[1., 2.]", "[1.5708,    nan]"),
    from_libm("acos", "The inverse cosine of each element.", "[1., -1.]", "[0.0000, 3.1416]"),
    from_libm("atan", "The inverse tangent of each element.", "[1., tt.inf]", "[0.7854, 1.5708]"),
    from_libm("sinh", "The hyperbolic sine of each element.", "[0., 1.]", "[0.0000, 1.1752]"),
    from_libm("cosh", "The hyperbolic cosine of each element.", "[0., 1.]", "[1.0000, 1.5431]"),
    from_libm("asinh", "The inverse hyperbolic sine of each element.", "[0., 1.]", "[0.0000, 0.8814]"),
    from_libm("acosh", "The inverse hyperbolic cosine of each element.", "[1., 2.]", "[0.0000, 1.3170]"),
    from_libm("atanh", "The inverse hyperbolic tangent of each element.", "[0.5, 1.]", "[0.5493,    inf]"),
    Unary("tanh", promote=TO_FLOAT, floats="poly.tanh(a)", fallback64="math.tanh(a)", complexes="ctanh(a)",
          aliases=["nn.functional.tanh"],
          doc="The hyperbolic tangent of each element.", example=("[0., 1., tt.inf]", "[0.0000, 0.7616, 1.0000]")),
    Unary("sinc", promote=TO_FLOAT, floats="<T>1 if a == 0 else poly.sin(<T>math.M_PI * a) / (<T>math.M_PI * a)",
          fallback="math.sin(math.M_PI * a) / (math.M_PI * a)", aliases=["special.sinc"],
          complexes="over(csin(scaled(a, math.M_PI)), scaled(a, math.M_PI)) if cabs(a) else one()",
          doc="sin(pi * x) / (pi * x) for each element, and 1 for 0.", example=("[0., 0.5]", "[1.0000, 0.6366]")),
    Unary("angle", promote=TO_FLOAT, floats="a if a != a else <T>math.M_PI if a < 0 else 0",
          complexes=Run("angles(out, a, n)"), result="real", inplace=False,
          doc="The argument of each element in radians: pi for a negative real one.",
          example=("[1j, -1]", "[1.5708, 3.1416]")),
    Binary("atan2", promote=TO_FLOAT, floats="poly.atan2(a, b)", fallback="math.atan2(a, b)", aliases=["arctan2"],
           doc="The angle of the point with x = `other` and y = `input`.",
           example=("[1., -1.]", "tt.tensor(-1.)", "[ 2.3562, -2.3562]")),
    Binary("hypot", floats="poly.hypot(a, b)", fallback="math.hypot(a, b)", options=["tensors"],
           doc="The square root of the sum of both squares.", example=("[3., 0.]", "tt.tensor(4.)", "[5., 4.]")),
]
