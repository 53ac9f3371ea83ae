"""Powers, logarithms, and the activations that are made of them."""

from tinytensor._ops.pointwise.ufuncs import MISSING, TO_FLOAT, Binary, Run, Unary

UFUNCS = [
    Unary("exp", promote=TO_FLOAT, floats="poly.exp(a)", bfloats=True, options=["costly"], complexes="cexp(a)",
          usual=("poly.usual_exp(a)", -87, 87),
          doc="e to the power of each element.", example=("[0., 1.]", "[1.0000, 2.7183]")),
    Unary("exp2", promote=TO_FLOAT, floats="poly.exp2(a)", options=["costly"],
          complexes="cexp(scaled(a, math.M_LN2))", aliases=["special.exp2"],
          doc="2 to the power of each element.", example=("[3., -1.]", "[8.0000, 0.5000]")),
    Unary("expm1", promote=TO_FLOAT, floats="poly.expm1(a)", fallback64="math.expm1(a)", complexes="cexpm1(a)",
          aliases=["special.expm1"],
          doc="exp(x) - 1, accurate for small x.", example=("[1e-10]", "[1.0000e-10]")),
    Unary("log", promote=TO_FLOAT, floats="poly.log(a)", fallback64="math.log(a)", complexes="clog(a)",
          usual=("poly.usual_log(a)", 1.2e-38, 3e38),
          doc="The natural logarithm of each element.", example=("[1., 0.]", "[0., -inf]")),
    Unary("log2", promote=TO_FLOAT, floats="poly.log2(a)", fallback64="math.log2(a)",
          complexes="scaled(clog(a), math.M_LOG2E)",
          doc="The logarithm to base 2 of each element.", example=("[8., 0.5]", "[ 3., -1.]")),
    Unary("log10", promote=TO_FLOAT, floats="poly.log10(a)", fallback64="math.log10(a)",
          complexes="scaled(clog(a), math.M_LOG10E)",
          doc="The logarithm to base 10 of each element.", example=("[1., 100.]", "[0., 2.]")),
    Unary("log1p", promote=TO_FLOAT, floats="poly.log1p(a)", fallback64="math.log1p(a)", complexes="clog1p(a)",
          aliases=["special.log1p"],
          doc="log(1 + x), accurate for small x.", example=("[1e-10]", "[1.0000e-10]")),
    Unary("erf", promote=TO_FLOAT, floats="poly.erf(a)", fallback64="math.erf(a)", aliases=["special.erf"],
          doc="The error function of each element.", example=("[0., 1.]", "[0.0000, 0.8427]")),
    Unary("sigmoid", promote=TO_FLOAT, floats="poly.sigmoid(a)", bfloats=True, fallback64="exact_sigmoid(a)",
          complexes="over(one(), plus(one(), cexp(scaled(a, -1))))", aliases=["special.expit", "nn.functional.sigmoid"],
          doc="1 / (1 + exp(-x)) for each element.", example=("[0., tt.inf]", "[0.5000, 1.0000]")),
    Unary("silu", floats="poly.silu(a)", bfloats=True, fallback64="a / (1 + math.exp(-a))",
          complexes="over(a, plus(one(), cexp(scaled(a, -1))))"),
    Unary("gelu", floats="poly.gelu(a)", bfloats=True, fallback64="a * 0.5 * (1 + math.erf(a * math.M_SQRT1_2))"),
    Unary("gelu_by_tanh", floats="a / (<T>1 + poly.exp(<T>-2 * gelu_argument(a)))", bfloats=True,
          fallback64="a * 0.5 * (1 + math.tanh(gelu_argument(a)))"),
    Binary("logaddexp", floats="poly.logaddexp(a, b)", complexes="clogaddexp(a, b)", inplace=False,
           options=["tensors"],
           fallback="a if a == b and math.isinf(a) else math.fmax(a, b) + math.log1p(math.exp(-math.fabs(a - b)))",
           doc="log(exp(input) + exp(other)), without overflow.",
           example=("[1000.]", "tt.tensor(1000.)", "[1000.6932]")),
    *(
        Binary(name, bools=bools, integers=Run("raise_integers(out, a, b, n)"), floats="poly.power(a, b)",
               fallback="math.pow(a, b)", complexes="one() if creal(b) == 0 and cimag(b) == 0 else cpow(a, b)",
               options=options)
        for name, bools, options in (("pow", MISSING, []), ("pow_of_number", "a >= b", ["numbers must fit"]))
    ),
]
