# Written by `python -m tools.describe`.

import builtins
from tinytensor._tensor import Tensor
from tinytensor._types import Int
from tinytensor._types import Axes
from tinytensor._types import Flag
from tinytensor._types import ArrayLike
from tinytensor._types import Operand
from tinytensor._types import DType
from tinytensor._types import Out

__all__ = [
    "airy_ai", "bessel_j0", "bessel_j1", "bessel_y0", "bessel_y1", "chebyshev_polynomial_t", "chebyshev_polynomial_u",
    "chebyshev_polynomial_v", "chebyshev_polynomial_w", "digamma", "entr", "erf", "erfc", "erfcx", "erfinv", "exp2",
    "expit", "expm1", "gammainc", "gammaincc", "gammaln", "hermite_polynomial_h", "hermite_polynomial_he", "i0", "i0e",
    "i1", "i1e", "laguerre_polynomial_l", "legendre_polynomial_p", "log1p", "log_ndtr", "log_softmax", "logit",
    "logsumexp", "modified_bessel_i0", "modified_bessel_i1", "modified_bessel_k0", "modified_bessel_k1", "multigammaln",
    "ndtr", "ndtri", "polygamma", "psi", "round", "scaled_modified_bessel_k0", "scaled_modified_bessel_k1",
    "shifted_chebyshev_polynomial_t", "shifted_chebyshev_polynomial_u", "shifted_chebyshev_polynomial_v",
    "shifted_chebyshev_polynomial_w", "sinc", "softmax", "spherical_bessel_j0", "xlog1py", "xlogy", "zeta"
]


def airy_ai(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The Airy function Ai. It needs SciPy.

    >>> tt.special.airy_ai(tt.tensor(0.5))
    tensor(0.2317)
    """

def bessel_j0(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The Bessel function of the first kind and order 0. It needs SciPy.

    >>> tt.special.bessel_j0(tt.tensor(0.5))
    tensor(0.9385)
    """

def bessel_j1(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The Bessel function of the first kind and order 1. It needs SciPy.

    >>> tt.special.bessel_j1(tt.tensor(0.5))
    tensor(0.2423)
    """

def bessel_y0(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The Bessel function of the second kind and order 0. It needs SciPy.

    >>> tt.special.bessel_y0(tt.tensor(0.5))
    tensor(-0.4445)
    """

def bessel_y1(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The Bessel function of the second kind and order 1. It needs SciPy.

    >>> tt.special.bessel_y1(tt.tensor(0.5))
    tensor(-1.4715)
    """

def chebyshev_polynomial_t(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Chebyshev polynomial of the first kind, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.chebyshev_polynomial_t(tt.tensor(2.), 2)
    tensor(7.)
    """

def chebyshev_polynomial_u(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Chebyshev polynomial of the second kind, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.chebyshev_polynomial_u(tt.tensor(2.), 2)
    tensor(15.)
    """

def chebyshev_polynomial_v(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Chebyshev polynomial of the third kind, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.chebyshev_polynomial_v(tt.tensor(2.), 2)
    tensor(11.)
    """

def chebyshev_polynomial_w(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Chebyshev polynomial of the fourth kind, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.chebyshev_polynomial_w(tt.tensor(2.), 2)
    tensor(19.)
    """

def digamma(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The derivative of `lgamma`.

    >>> tt.digamma(tt.tensor([1., 2.]))
    tensor([-0.5772,  0.4228])
    """

def entr(input: ArrayLike, *, out: Out = None) -> Tensor:
    """-x * log(x): 0 at zero, and -inf below.

    >>> tt.special.entr(tt.tensor([0., 0.5]))
    tensor([0.0000, 0.3466])
    """

def erf(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The error function of each element.

    >>> tt.erf(tt.tensor([0., 1.]))
    tensor([0.0000, 0.8427])
    """

def erfc(input: ArrayLike, *, out: Out = None) -> Tensor:
    """1 - erf(x), accurate for large x.

    >>> tt.erfc(tt.tensor([0., 5.]))
    tensor([1.0000e+00, 1.5375e-12])
    """

def erfcx(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """exp(x * x) * erfc(x), without overflow. It needs SciPy.

    >>> tt.special.erfcx(tt.tensor(0.5))
    tensor(0.6157)
    """

def erfinv(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The inverse of `erf`.

    >>> tt.erfinv(tt.tensor([0.5, 1.]))
    tensor([0.4769,    inf])
    """

def exp2(input: ArrayLike, *, out: Out = None) -> Tensor:
    """2 to the power of each element.

    >>> tt.exp2(tt.tensor([3., -1.]))
    tensor([8.0000, 0.5000])
    """

def expit(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `sigmoid`.

    1 / (1 + exp(-x)) for each element.

    >>> tt.sigmoid(tt.tensor([0., tt.inf]))
    tensor([0.5000, 1.0000])
    """

def expm1(input: ArrayLike, *, out: Out = None) -> Tensor:
    """exp(x) - 1, accurate for small x.

    >>> tt.expm1(tt.tensor([1e-10]))
    tensor([1.0000e-10])
    """

def gammainc(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Another name for `igamma`.

    The regularised lower incomplete gamma function. It needs SciPy.

    >>> tt.special.gammainc(tt.tensor(2.), tt.tensor(1.))
    tensor(0.2642)
    """

def gammaincc(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Another name for `igammac`.

    1 - igamma(input, other). It needs SciPy.

    >>> tt.special.gammaincc(tt.tensor(2.), tt.tensor(1.))
    tensor(0.7358)
    """

def gammaln(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `lgamma`.

    The logarithm of the magnitude of the gamma function.

    >>> tt.lgamma(tt.tensor([1., 4.]))
    tensor([0.0000, 1.7918])
    """

def hermite_polynomial_h(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The physicists' Hermite polynomial, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.hermite_polynomial_h(tt.tensor(2.), 2)
    tensor(14.)
    """

def hermite_polynomial_he(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The probabilists' Hermite polynomial, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.hermite_polynomial_he(tt.tensor(2.), 2)
    tensor(3.)
    """

def i0(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The modified Bessel function of the first kind and order 0.

    >>> tt.i0(tt.tensor([0., 1.]))
    tensor([1.0000, 1.2661])
    """

def i0e(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """exp(-abs(x)) * i0(x). It needs SciPy.

    >>> tt.special.i0e(tt.tensor(0.5))
    tensor(0.6450)
    """

def i1(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The modified Bessel function of the first kind and order 1. It needs SciPy.

    >>> tt.special.i1(tt.tensor(0.5))
    tensor(0.2579)
    """

def i1e(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """exp(-abs(x)) * i1(x). It needs SciPy.

    >>> tt.special.i1e(tt.tensor(0.5))
    tensor(0.1564)
    """

def laguerre_polynomial_l(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Laguerre polynomial, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.laguerre_polynomial_l(tt.tensor(2.), 2)
    tensor(-1.)
    """

def legendre_polynomial_p(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Legendre polynomial, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.legendre_polynomial_p(tt.tensor(2.), 2)
    tensor(5.5000)
    """

def log1p(input: ArrayLike, *, out: Out = None) -> Tensor:
    """log(1 + x), accurate for small x.

    >>> tt.log1p(tt.tensor([1e-10]))
    tensor([1.0000e-10])
    """

def log_ndtr(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The logarithm of `ndtr`, without underflow. It needs SciPy.

    >>> tt.special.log_ndtr(tt.tensor(0.5))
    tensor(-0.3689)
    """

def log_softmax(
    input: ArrayLike, dim: Int | None = None, dtype: DType | None = None, *, axis: Int | None = None, out: Out = None,
) -> Tensor:
    """The logarithm of `softmax`, computed without its rounding.

    >>> tt.log_softmax(tt.tensor([1000., 1000.]), dim=0)
    tensor([-0.6931, -0.6931])
    """

def logit(input: ArrayLike, eps: builtins.float | None = None, *, out: Out = None) -> Tensor:
    """The inverse of `sigmoid`. With `eps`, each element is first kept that far from 0 and 1.

    >>> tt.logit(tt.tensor([0.5, 0.75]))
    tensor([0.0000, 1.0986])
    """

def logsumexp(
    input: ArrayLike, dim: Axes = None, keepdim: Flag = False, *, out: Out = None, axis: Axes = None,
    keepdims: Flag | None = None,
) -> Tensor:
    """`log(sum(exp(input)))` over `dim`, without overflow.

    >>> tt.logsumexp(tt.tensor([1000., 1000.]), dim=0)
    tensor(1000.6932)
    """

def modified_bessel_i0(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `i0`.

    The modified Bessel function of the first kind and order 0.

    >>> tt.i0(tt.tensor([0., 1.]))
    tensor([1.0000, 1.2661])
    """

def modified_bessel_i1(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The same as `i1`. It needs SciPy.

    >>> tt.special.modified_bessel_i1(tt.tensor(0.5))
    tensor(0.2579)
    """

def modified_bessel_k0(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The modified Bessel function of the second kind and order 0. It needs SciPy.

    >>> tt.special.modified_bessel_k0(tt.tensor(0.5))
    tensor(0.9244)
    """

def modified_bessel_k1(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The modified Bessel function of the second kind and order 1. It needs SciPy.

    >>> tt.special.modified_bessel_k1(tt.tensor(0.5))
    tensor(1.6564)
    """

def multigammaln(input: ArrayLike, p: Int, *, out: Out = None) -> Tensor:
    """Another name for `mvlgamma`.

    The logarithm of the multivariate gamma function of dimension `p`.

    >>> tt.mvlgamma(tt.tensor([2., 3.]), 2)
    tensor([0.4516, 1.5502])
    """

def ndtr(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The distribution function of the standard normal.

    >>> tt.special.ndtr(tt.tensor([0., 1.]))
    tensor([0.5000, 0.8413])
    """

def ndtri(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The inverse of `ndtr`. It needs SciPy.

    >>> tt.special.ndtri(tt.tensor(0.5))
    tensor(0.)
    """

def polygamma(n: builtins.int, input: ArrayLike, *, out: Out = None) -> Tensor:
    """The `n`th derivative of `digamma`. It needs SciPy, unless `n` is 0.

    >>> tt.polygamma(0, tt.tensor([1., 2.]))
    tensor([-0.5772,  0.4228])
    """

def psi(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `digamma`.

    The derivative of `lgamma`.

    >>> tt.digamma(tt.tensor([1., 2.]))
    tensor([-0.5772,  0.4228])
    """

def round(input: ArrayLike, *, decimals: builtins.int | None = 0, out: Out = None) -> Tensor:
    """Each element rounded to the nearest integer, or to `decimals` places. Halves go to the even one.

    >>> tt.round(tt.tensor([0.5, 1.5, 2.5]))
    tensor([0., 2., 2.])
    """

def scaled_modified_bessel_k0(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """exp(x) * modified_bessel_k0(x). It needs SciPy.

    >>> tt.special.scaled_modified_bessel_k0(tt.tensor(0.5))
    tensor(1.5241)
    """

def scaled_modified_bessel_k1(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """exp(x) * modified_bessel_k1(x). It needs SciPy.

    >>> tt.special.scaled_modified_bessel_k1(tt.tensor(0.5))
    tensor(2.7310)
    """

def shifted_chebyshev_polynomial_t(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Chebyshev polynomial T at 2 * x - 1, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.shifted_chebyshev_polynomial_t(tt.tensor(2.), 2)
    tensor(17.)
    """

def shifted_chebyshev_polynomial_u(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Chebyshev polynomial U at 2 * x - 1, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.shifted_chebyshev_polynomial_u(tt.tensor(2.), 2)
    tensor(35.)
    """

def shifted_chebyshev_polynomial_v(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Chebyshev polynomial V at 2 * x - 1, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.shifted_chebyshev_polynomial_v(tt.tensor(2.), 2)
    tensor(29.)
    """

def shifted_chebyshev_polynomial_w(
    x: Operand | None = None, n: Operand | None = None, *, input: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Chebyshev polynomial W at 2 * x - 1, of degree `n`; 0 if that is negative. It needs SciPy.

    >>> tt.special.shifted_chebyshev_polynomial_w(tt.tensor(2.), 2)
    tensor(41.)
    """

def sinc(input: ArrayLike, *, out: Out = None) -> Tensor:
    """sin(pi * x) / (pi * x) for each element, and 1 for 0.

    >>> tt.sinc(tt.tensor([0., 0.5]))
    tensor([1.0000, 0.6366])
    """

def softmax(
    input: ArrayLike, dim: Int | None = None, dtype: DType | None = None, *, axis: Int | None = None, out: Out = None,
) -> Tensor:
    """The exponentials of the elements, scaled to add up to 1 along `dim`.

    >>> tt.softmax(tt.tensor([1., 1., -tt.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])
    """

def spherical_bessel_j0(input: ArrayLike | None = None, *, x: ArrayLike | None = None, out: Out = None) -> Tensor:
    """The spherical Bessel function of order 0, sin(x) / x. It needs SciPy.

    >>> tt.special.spherical_bessel_j0(tt.tensor(0.5))
    tensor(0.9589)
    """

def xlog1py(
    input: Operand | None = None, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """input * log1p(other), and 0 where `input` is 0.

    >>> tt.special.xlog1py(tt.tensor([0., 1.]), -1)
    tensor([0., -inf])
    """

def xlogy(
    input: Operand | None = None, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """input * log(other), and 0 where `input` is 0.

    >>> tt.xlogy(tt.tensor([0., 2.]), 0)
    tensor([0., -inf])
    """

def zeta(
    input: Operand | None = None, other: Operand | None = None, *, self: Operand | None = None, out: Out = None,
) -> Tensor:
    """The Hurwitz zeta function: the sum of (k + other) ** -input from k = 0. It needs SciPy.

    >>> tt.special.zeta(tt.tensor(2.), tt.tensor(1.))
    tensor(1.6449)
    """
