"""Special functions, losses and the less used activations. `special.py` beside this package loads them."""

from tinytensor._ops.pointwise.ufuncs import TO_FLOAT, Binary, Unary

UFUNCS = [
    Unary("erfc", promote=TO_FLOAT, floats="special.erfc(a)", aliases=["special.erfc"],
          doc="1 - erf(x), accurate for large x.", example=("[0., 5.]", "[1.0000e+00, 1.5375e-12]")),
    Unary("erfinv", promote=TO_FLOAT, floats="special.erfinv(a)", aliases=["special.erfinv"],
          doc="The inverse of `erf`.", example=("[0.5, 1.]", "[0.4769,    inf]")),
    Unary("lgamma", promote=TO_FLOAT, floats="special.lgamma(a)", aliases=["special.gammaln"],
          doc="The logarithm of the magnitude of the gamma function.", example=("[1., 4.]", "[0.0000, 1.7918]")),
    Unary("digamma", promote=TO_FLOAT, floats="special.digamma(a)", aliases=["special.digamma", "special.psi"],
          doc="The derivative of `lgamma`.", example=("[1., 2.]", "[-0.5772,  0.4228]")),
    Unary("logit", promote=TO_FLOAT, parameters=["low", "high"],
          floats="special.log(within(a, low, high) / (<T>1 - within(a, low, high)))"),
    Unary("entr", promote=TO_FLOAT, floats="<T>-math.INFINITY if a < 0 else <T>0 if a == 0 else -a * special.log(a)"),
    Binary("xlogy", promote=TO_FLOAT, floats="<T>0 if (a == 0) & (b == b) else a * special.log(b)",
           aliases=["special.xlogy"], synonyms={"self": "input"},
           doc="input * log(other), and 0 where `input` is 0.", example=("[0., 2.]", "0", "[0., -inf]")),
    Binary("xlog1py", promote=TO_FLOAT, floats="<T>0 if (a == 0) & (b == b) else a * special.log1p(b)"),
    Binary("logaddexp2", inplace=False, floats="a if (a == b) & is_infinite(a) else larger(a, b) "
                                               "+ <T>math.M_LOG2E * poly.log1p(poly.exp2(-absolute(a - b)))",
           doc="log2(2**input + 2**other), without overflow.", example=("[1000.]", "tt.tensor(1000.)", "[1001.]")),
    Unary("elu", floats="scale * (a if a > 0 else alpha * poly.expm1(smaller(a, <T>0) * sharpness))",
          parameters=["alpha", "scale", "sharpness"]),
    Unary("softplus", floats="a if a * beta > threshold else special.softplus(a * beta) / beta",
          parameters=["beta", "threshold"]),
    Unary("logsigmoid", floats="-special.softplus(-a)"),
    Unary("mish", floats="special.mish(a)"),
    Unary("hardsigmoid", floats="within(a + <T>3, <T>0, <T>6) / <T>6"),
    Unary("hardswish", floats="a * within(a + <T>3, <T>0, <T>6) / <T>6"),
    Unary("hardshrink", floats="<T>0 if absolute(a) <= lambd else a", parameters=["lambd"]),
    Unary("softshrink", floats="a - within(a, -lambd, lambd)", parameters=["lambd"]),
    Unary("leaky_relu", floats="a if a > 0 else a * slope", parameters=["slope"]),
    Unary("threshold", floats="value if a <= bound else a", parameters=["bound", "value"]),
    Binary("glu", floats="a / (<T>1 + poly.exp(-b))"),
    Binary("prelu", floats="a if a > 0 else a * b"),
    Binary("squared_difference", floats="(a - b) * (a - b)"),
    Binary("huber", parameters=["delta", "scale"],
           floats="scale * smaller(absolute(a - b), delta) "
                  "* (absolute(a - b) - <T>0.5 * smaller(absolute(a - b), delta))"),
    Binary("binary_cross_entropy",
           floats="(b - <T>1) * larger(special.log1p(-a), <T>-100) - b * larger(special.log(a), <T>-100)"),
]
