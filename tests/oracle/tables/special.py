from operands import FLOATS
from oracle import Cases, Op

S = "special."
WIDE = ("int64", "float32", "float64")
ORDINARY = {"dtypes": WIDE, "special": False, "strides": False}
KINDS = "t u v w".split()

TABLE = [
    Op("arccos arccosh arcsin arcsinh arctan arctanh absolute negative fix", dtypes=WIDE),
    Op("special.round", dtypes=WIDE, differs={"more dtypes": "dtype is torch.int64"}),
    Op("arctan2 not_equal less less_equal greater greater_equal", "x, y", dtypes=WIDE),
    Op("erfc erfinv lgamma logit special.entr", "x", "x / 8", tolerance=4),
    Op("special.ndtr", "x", "x / 8", tolerance=4,
       differs={"result strides": "form == 'out' and layout == 'transposed'"}),
    Op("digamma", "x", "x / 8", tolerance=8),
    Op("special.erfc special.erfinv special.gammaln special.digamma special.psi special.logit", "x / 8", **ORDINARY,
       tolerance=8),
    Op("logit", "x / 4, 0.25", "x, -1", dtypes=FLOATS),
    Op("xlogy special.xlogy special.xlog1py", "x, w", "x, 2.5", "2, x"),
    Op("logaddexp2 fmax fmin gcd lcm", "x, w"),
    Op("heaviside", "x, y"),
    Op("addcdiv", "x, y, w", "x, y, z, value=2.5", special=False, tolerance=4),
    Op("resolve_neg positive isposinf isneginf isreal rad2deg sgn"),
    Op("conj_physical", differs={"expanded target": "form == 'in-place' and layout == 'broadcast'"}),
    Op("frexp", differs={"result strides": "form == 'out' and layout == 'transposed'"}),
    Op("resolve_conj"),
    Op("float_power", "x, y", "x, 2", "2.5, x", special=False, tolerance=4, strides=False),
    Op("ldexp", "x, y", "x, y.real.int()", special=False, strides=False),
    Op("rsub", "x, w", "x, 2", "x, y, alpha=3", special=False),
    Op("i0 special.i0 special.modified_bessel_i0", **ORDINARY),
    Op("mvlgamma special.multigammaln", "x + 2, 3", positive=True, **ORDINARY, tolerance=2),
    Op("polygamma special.polygamma", "0, x", "1, x", "3, x", positive=True, **ORDINARY, tolerance=1e5),
    Op("polygamma", "x, 2", forms=("method", "in-place"), positive=True, **ORDINARY, tolerance=4),
    Op(" ".join(S + name for name in (
        "erfcx i0e i1 i1e log_ndtr modified_bessel_i1 modified_bessel_k0 modified_bessel_k1 ndtri "
        "scaled_modified_bessel_k0 scaled_modified_bessel_k1 spherical_bessel_j0"
    ).split()), "x", "x / 8", dtypes=WIDE, strides=False, tolerance=8),
    Op("special.bessel_j0 special.bessel_y0 special.bessel_y1", dtypes=("float32",), strides=False, tolerance=8),
    Op("special.airy_ai special.bessel_j1", dtypes=WIDE, strides=False, tolerance=8,
       differs={"Bessel functions": "dtype is torch.float64 or layout == 'special'"}),
    Op("igamma igammac special.gammainc special.gammaincc", "x, y", **ORDINARY | {"dtypes": WIDE[1:]}, tolerance=8),
    Op("special.zeta", "x, y.abs()", "2, x", **ORDINARY, tolerance=8),
    Op(" ".join([
        *(f"{S}{shifted}chebyshev_polynomial_{kind}" for kind in KINDS for shifted in ("", "shifted_")),
        *(f"{S}{name}" for name in "hermite_polynomial_h hermite_polynomial_he laguerre_polynomial_l".split()),
        f"{S}legendre_polynomial_p",
    ]), "x / 4, y", "x, 3", "0.25, x", **ORDINARY, tolerance=40),
    Op("special.logsumexp", "x, 1", dtypes=FLOATS, special=False),
    Cases("special corners", """
        torch.tensor([-8.5, -0.5, -1e-20, 1e-20, -3.25]).digamma()
        torch.tensor([-8.5, -0.5, -1e-20, 1e-20, -3.25], dtype=torch.float64).digamma()
        torch.ldexp(torch.tensor([1e-30, 1e30, 0.0]), torch.tensor([190, -190, 10**10]))
        torch.special.bessel_j0(x.double() + 6)  # differs: Bessel functions
        torch.special.bessel_y1(x.double() + 6)  # differs: Bessel functions
        torch.special.chebyshev_polynomial_t(x, 2**21)  # differs: limits
        torch.polygamma(-1, x)
        torch.mvlgamma(x, 0)
        torch.addcdiv(x, y.long(), z.long())
        x.float_power_(2)
        torch.hypot(x.long(), 2)
        torch.logaddexp(2, x.long())
        torch.nextafter(2, 3)
        torch.linspace(x, y, 3)
        torch.logspace(x, 1, 3)
        x.narrow(0, y.long(), 1)
    """, tolerance=8),
]
