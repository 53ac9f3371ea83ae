"""Choices between two operands, and division. `pointwise/arithmetic.py` loads them on first use."""

from tinytensor._ops.pointwise.ufuncs import Binary, Ternary

UFUNCS = [
    Binary("fmax", bools="a | b", reals="b if (a < b) | is_nan(a) else a", inplace=False,
           doc="The larger of each pair of elements; NaN only if both are.",
           example=("[1., tt.nan]", "tt.tensor(0.)", "[1., 0.]")),
    Binary("fmin", bools="a & b", reals="b if (a > b) | is_nan(a) else a", inplace=False,
           doc="The smaller of each pair of elements; NaN only if both are.",
           example=("[-1., tt.nan]", "tt.tensor(0.)", "[-1.,  0.]")),
    Binary("heaviside", bools="a | b", reals="b if a == 0 else <T>(a > 0)", synonyms={"values": "other"},
           doc="0 below zero, 1 above, and `other` at zero.",
           example=("[-2., 0., 2.]", "tt.tensor(0.5)", "[0.0000, 0.5000, 1.0000]")),
    Binary("gcd", integers="common_divisor(a, b)",
           doc="The greatest common divisor of each pair of integers.", example=("[12, 9]", "tt.tensor(8)", "[4, 1]")),
    Binary("lcm", integers="common_multiple(a, b)",
           doc="The least common multiple of each pair of integers.", example=("[12, 9]", "tt.tensor(8)", "[24, 72]")),
    Ternary("addcdiv", floats="a + value * b / c", parameters=["value"]),
]
