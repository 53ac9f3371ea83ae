# Written by `python -m tools.describe`.

from tinytensor._tensor import Tensor
from tinytensor._types import Int
from tinytensor._types import ArrayLike
from tinytensor._types import DType
from tinytensor._types import Out

__all__ = [
    "erf", "exp2", "expit", "expm1", "log1p", "log_softmax", "sinc", "softmax"
]


def erf(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The error function of each element.

    >>> tt.erf(tt.tensor([0., 1.]))
    tensor([0.0000, 0.8427])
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

def log1p(input: ArrayLike, *, out: Out = None) -> Tensor:
    """log(1 + x), accurate for small x.

    >>> tt.log1p(tt.tensor([1e-10]))
    tensor([1.0000e-10])
    """

def log_softmax(
    input: ArrayLike, dim: Int | None = None, dtype: DType | None = None, *, axis: Int | None = None, out: Out = None,
) -> Tensor:
    """The logarithm of `softmax`, computed without its rounding.

    >>> tt.log_softmax(tt.tensor([1000., 1000.]), dim=0)
    tensor([-0.6931, -0.6931])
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
