"""Special functions: the common ones by our kernels, and the rest by SciPy."""

from __future__ import annotations

from math import inf, log, pi, sqrt

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import floating, require_floats, widened
from tinytensor._interop.numpy_functions import in_numpy, in_scipy
from tinytensor._ops.pointwise.functions import add_family, apply_ufunc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tinytensor._types import Int, Operand, Out, Tensor

function, method, operation = decorators(shape=shapes.elementwise)

add_family("special", __name__)
apply_special = apply_ufunc  # to import this is to load the family

_HIGHEST_DEGREE = 1 << 20  # of a polynomial; each degree is a step for each element
_AIRY_UNDERFLOW = 200.0  # Ai is 0 from well below this, and SciPy gives NaN far above
_AIRY_WAVES = -1e6  # SciPy gives NaN from a little below this, where two terms of the asymptotic series are exact
_PIECE = 1 << 16  # elements that NumPy or SciPy gets at a time
_DOC = "{}\n\n>>> tt.special.{}({})\ntensor({})\n"


def _as_floats(*operands: Any) -> list[Tensor]:
    """Tensors or numbers, in the real float dtype of their result."""
    dtype = tt.result_type(operands[0], operands[-1])
    return [require_floats(floating(tt.as_tensor(operand, dtype))) for operand in operands]


def _in_pieces(compute: Callable[..., Tensor], *operands: Any) -> Tensor:
    """An elementwise function in float64, whose temporaries stay small."""
    tensors = tt.broadcast_tensors(*_as_floats(*operands))
    if tensors[0].numel() <= _PIECE:
        return compute(*[each.double() for each in tensors]).to(tensors[0].dtype)
    result = tt.empty_like(tensors[0])
    order = result.dim_order()
    rows = [each.permute(order).flatten().split(_PIECE) for each in (result, *tensors)]
    for target, *pieces in zip(*rows, strict=True):
        target.copy_(compute(*[piece.double() for piece in pieces]))
    return result


def _by_scipy(compute: Callable[..., Any], *operands: Any) -> Tensor:
    return _in_pieces(lambda *pieces: in_scipy("special", compute, *pieces), *operands)


@operation(aliases=["special.logit"], inplace="values")
def logit(input: Tensor, eps: float | None = None, *, out: Out = None) -> Tensor:
    """The inverse of `sigmoid`. With `eps`, each element is first kept that far from 0 and 1.

    >>> tt.logit(tt.tensor([0.5, 0.75]))
    tensor([0.0000, 1.0986])
    """
    return apply_ufunc("logit", input, (-inf, inf) if eps is None or eps < 0 else (eps, 1 - eps), out=out)


@function(namespace="special")
def entr(input: Tensor, *, out: Out = None) -> Tensor:
    """-x * log(x): 0 at zero, and -inf below.

    >>> tt.special.entr(tt.tensor([0., 0.5]))
    tensor([0.0000, 0.3466])
    """
    return apply_ufunc("entr", input, out=out)


@function(namespace="special", synonyms={"self": "input"})
def xlog1py(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """input * log1p(other), and 0 where `input` is 0.

    >>> tt.special.xlog1py(tt.tensor([0., 1.]), -1)
    tensor([0., -inf])
    """
    return apply_ufunc("xlog1py", input, other=other, out=out)


@function(namespace="special", out="cast")
def ndtr(input: Tensor) -> Tensor:
    """The distribution function of the standard normal.

    >>> tt.special.ndtr(tt.tensor([0., 1.]))
    tensor([0.5000, 0.8413])
    """
    values = require_floats(floating(input))
    return widened(values).mul(-sqrt(0.5)).erfc_().mul_(0.5).to(values.dtype)


@operation(aliases=["special.i0", "special.modified_bessel_i0"], out="cast", inplace="values")
def i0(input: Tensor) -> Tensor:
    """The modified Bessel function of the first kind and order 0.

    >>> tt.i0(tt.tensor([0., 1.]))
    tensor([1.0000, 1.2661])
    """
    return _in_pieces(lambda piece: in_numpy(lambda np, a: np.i0(a), piece), input)


@operation(aliases=["special.multigammaln"], out="cast", inplace="values")
def mvlgamma(input: Tensor, p: Int) -> Tensor:
    """The logarithm of the multivariate gamma function of dimension `p`.

    >>> tt.mvlgamma(tt.tensor([2., 3.]), 2)
    tensor([0.4516, 1.5502])
    """
    if input.dtype is tt.bool or int(p) < 1:
        raise RuntimeError(f"expected numbers and a p of at least 1; got {input.dtype} and {p}")
    values = require_floats(floating(input))
    wide = widened(values)
    terms = wide - tt.arange(int(p), dtype=wide.dtype).div_(2).view(-1, *[1] * wide.ndim)
    return terms.lgamma_().sum(0).add_(int(p) * (int(p) - 1) * log(pi) / 4).to(values.dtype)


@function(aliases=["special.polygamma"], out="cast")
def polygamma(n: int, input: Tensor) -> Tensor:
    """The `n`th derivative of `digamma`. It needs SciPy, unless `n` is 0.

    >>> tt.polygamma(0, tt.tensor([1., 2.]))
    tensor([-0.5772,  0.4228])
    """
    if n < 0:
        raise RuntimeError(f"n cannot be negative; got {n}")
    return _by_scipy(lambda special, a: special.polygamma(n, a), input) if n else input.digamma()


@method(name="polygamma", inplace="values")
def polygamma_method(self: Tensor, n: int) -> Tensor:
    """`polygamma(n, self)`.

    >>> tt.tensor([1., 2.]).polygamma(0)
    tensor([-0.5772,  0.4228])
    """
    return polygamma(n, self)


def _airy(x: Tensor) -> Tensor:
    near: Tensor = in_scipy("special", lambda special, a: special.airy(a)[0], x.clamp(_AIRY_WAVES, _AIRY_UNDERFLOW))
    if not (x < _AIRY_WAVES).any():
        return near
    root = x.neg().sqrt_()
    angle = root * x * (-2 / 3)
    correction = 5 / 72 / angle
    waves = (angle.sin() * (1 + correction) + angle.cos() * (1 - correction)) / (root * (2 * pi)).sqrt_()
    return waves.where(x < _AIRY_WAVES, near)


@function(namespace="special", out="cast", synonyms={"x": "input"})
def airy_ai(input: Tensor) -> Tensor:
    """The Airy function Ai. It needs SciPy.

    >>> tt.special.airy_ai(tt.tensor(0.5))
    tensor(0.2317)
    """
    return _in_pieces(_airy, input)


def _declare_unary(name: str, scipy_name: str, summary: str, result: str) -> None:
    def compute(special: Any, a: Any) -> Any:
        return special.spherical_jn(0, a) if scipy_name == "spherical_jn" else getattr(special, scipy_name)(a)

    def unary(input: Tensor) -> Tensor:
        return _by_scipy(compute, input)

    doc = _DOC.format(f"{summary} It needs SciPy.", name, "tt.tensor(0.5)", result)
    function(namespace="special", name=name, out="cast", synonyms={"x": "input"}, doc=doc)(unary)


for _row in (
    ("bessel_j0", "j0", "The Bessel function of the first kind and order 0.", "0.9385"),
    ("bessel_j1", "j1", "The Bessel function of the first kind and order 1.", "0.2423"),
    ("bessel_y0", "y0", "The Bessel function of the second kind and order 0.", "-0.4445"),
    ("bessel_y1", "y1", "The Bessel function of the second kind and order 1.", "-1.4715"),
    ("erfcx", "erfcx", "exp(x * x) * erfc(x), without overflow.", "0.6157"),
    ("i0e", "i0e", "exp(-abs(x)) * i0(x).", "0.6450"),
    ("i1", "i1", "The modified Bessel function of the first kind and order 1.", "0.2579"),
    ("i1e", "i1e", "exp(-abs(x)) * i1(x).", "0.1564"),
    ("log_ndtr", "log_ndtr", "The logarithm of `ndtr`, without underflow.", "-0.3689"),
    ("modified_bessel_i1", "i1", "The same as `i1`.", "0.2579"),
    ("modified_bessel_k0", "k0", "The modified Bessel function of the second kind and order 0.", "0.9244"),
    ("modified_bessel_k1", "k1", "The modified Bessel function of the second kind and order 1.", "1.6564"),
    ("ndtri", "ndtri", "The inverse of `ndtr`.", "0."),
    ("scaled_modified_bessel_k0", "k0e", "exp(x) * modified_bessel_k0(x).", "1.5241"),
    ("scaled_modified_bessel_k1", "k1e", "exp(x) * modified_bessel_k1(x).", "2.7310"),
    ("spherical_bessel_j0", "spherical_jn", "The spherical Bessel function of order 0, sin(x) / x.", "0.9589"),
):
    _declare_unary(*_row)


def _declare_binary(name: str, top_name: str | None, summary: str, result: str) -> None:
    def binary(input: Operand, other: Operand) -> Tensor:
        return _by_scipy(lambda special, a, b: getattr(special, name)(a, b), input, other)

    doc = _DOC.format(f"{summary} It needs SciPy.", name, "tt.tensor(2.), tt.tensor(1.)", result)
    if top_name:
        operation(name=top_name, aliases=[f"special.{name}"], out="cast", inplace="values", doc=doc)(binary)
    else:
        function(name=name, namespace="special", out="cast", synonyms={"self": "input"}, doc=doc)(binary)


_declare_binary("gammainc", "igamma", "The regularised lower incomplete gamma function.", "0.2642")
_declare_binary("gammaincc", "igammac", "1 - igamma(input, other).", "0.7358")
_declare_binary("zeta", None, "The Hurwitz zeta function: the sum of (k + other) ** -input from k = 0.", "1.6449")


def _declare_polynomial(name: str, scipy_name: str, lower: int, kind: str, result: str) -> None:
    """`lower` is how much of the polynomial of the degree below is added."""

    def compute(special: Any, x: Any, n: Any) -> Any:
        evaluate, degrees = getattr(special, f"eval_{scipy_name}"), n.astype("int64")
        if lower:
            return evaluate(degrees, x) + lower * evaluate(degrees - 1, x)
        return evaluate(degrees, x)

    def polynomial(x: Operand, n: Operand) -> Tensor:
        x, n = _as_floats(x, n)
        degrees = n.nan_to_num(-1).long()
        if (degrees > _HIGHEST_DEGREE).any():
            raise RuntimeError(f"the degree can be at most {_HIGHEST_DEGREE}; got {int(degrees.max())}")
        values = _by_scipy(compute, x.double() * 2 - 1 if "shifted" in name else x.double(), degrees.clamp_min(1))
        return values.where(degrees > 0, degrees == 0).to(x.dtype)

    doc = _DOC.format(f"The {kind}, of degree `n`; 0 if that is negative. It needs SciPy.", name, "tt.tensor(2.), 2",
                      result)
    function(namespace="special", name=name, out="cast", synonyms={"input": "x"}, doc=doc)(polynomial)


for _polynomial in (
    ("chebyshev_polynomial_t", "chebyt", 0, "Chebyshev polynomial of the first kind", "7."),
    ("chebyshev_polynomial_u", "chebyu", 0, "Chebyshev polynomial of the second kind", "15."),
    ("chebyshev_polynomial_v", "chebyu", -1, "Chebyshev polynomial of the third kind", "11."),
    ("chebyshev_polynomial_w", "chebyu", 1, "Chebyshev polynomial of the fourth kind", "19."),
    ("shifted_chebyshev_polynomial_t", "chebyt", 0, "Chebyshev polynomial T at 2 * x - 1", "17."),
    ("shifted_chebyshev_polynomial_u", "chebyu", 0, "Chebyshev polynomial U at 2 * x - 1", "35."),
    ("shifted_chebyshev_polynomial_v", "chebyu", -1, "Chebyshev polynomial V at 2 * x - 1", "29."),
    ("shifted_chebyshev_polynomial_w", "chebyu", 1, "Chebyshev polynomial W at 2 * x - 1", "41."),
    ("hermite_polynomial_h", "hermite", 0, "physicists' Hermite polynomial", "14."),
    ("hermite_polynomial_he", "hermitenorm", 0, "probabilists' Hermite polynomial", "3."),
    ("laguerre_polynomial_l", "laguerre", 0, "Laguerre polynomial", "-1."),
    ("legendre_polynomial_p", "legendre", 0, "Legendre polynomial", "5.5000"),
):
    _declare_polynomial(*_polynomial)
