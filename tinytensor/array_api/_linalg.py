"""The standard's linear algebra extension. Each function takes a matrix or a batch of them."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._ops.results import Eigh, Qr, Svd
from tinytensor.array_api._arguments import (
    Axes,
    DType,
    described,
    picklable,
    promoted,
    read_array,
    reduce_over,
    vectors_last,
)
from tinytensor.array_api._statistics import sum as _sum


@picklable
class Eig(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor


@picklable
class Slogdet(NamedTuple):
    sign: Tensor
    logabsdet: Tensor


def _of_matrix(name: str, summary: str, given: str, result: str) -> Callable[[Tensor], Tensor]:
    def function(x: Tensor, /) -> Tensor:
        values: Tensor = getattr(tt.linalg, name)(x)
        return values

    return described(function, name, summary, f"xp.asarray({given})", f"tensor({result})", "xp.linalg")


det = _of_matrix("det", "The determinant.", "[[2.0]]", "2.")
eigvals = _of_matrix("eigvals", "The eigenvalues of a square matrix, as complex numbers.", "[[2.0]]", "[2.+0.j]")
eigvalsh = _of_matrix("eigvalsh", "The eigenvalues of a Hermitian matrix, ascending.", "[[2., 1], [1, 2]]", "[1., 3.]")
inv = _of_matrix("inv", "The inverse. A singular matrix raises `tinytensor.linalg.LinAlgError`.", "[[0.5]]", "[[2.]]")
svdvals = _of_matrix("svdvals", "The singular values, in descending order.", "[[3.0, 4.0]]", "[5.]")


def cholesky(x: Tensor, /, *, upper: bool = False) -> Tensor:
    """The lower, or upper, triangular factor of a positive definite matrix.

    >>> xp.linalg.cholesky(xp.asarray([[4.0]]))
    tensor([[2.]])
    """
    return tt.linalg.cholesky(x, upper=upper)


def cross(x1: Tensor, x2: Tensor, /, *, axis: int = -1) -> Tensor:
    """The cross product of the vectors along `axis`.

    >>> xp.linalg.cross(xp.asarray([1, 0, 0]), xp.asarray([0, 1, 0]))
    tensor([0, 0, 1])
    """
    first, second = tt.broadcast_tensors(*vectors_last(x1, x2, axis))
    return tt.cross(first, second, -1).movedim(-1, axis)


def diagonal(x: Tensor, /, *, offset: int = 0) -> Tensor:
    """A view of the diagonal `offset` places above the main one.

    >>> xp.linalg.diagonal(xp.asarray([[1, 2], [3, 4]]))
    tensor([1, 4])
    """
    return tt.diagonal(x, offset, -2, -1)


def eig(x: Tensor, /) -> Eig:
    """`(eigenvalues, eigenvectors)` of a square matrix, both complex.

    >>> xp.linalg.eig(xp.asarray([[2.0]])).eigenvalues
    tensor([2.+0.j])
    """
    return Eig(*tt.linalg.eig(x))


def eigh(x: Tensor, /) -> Eigh:
    """`(eigenvalues, eigenvectors)` of a Hermitian matrix, ascending.

    >>> xp.linalg.eigh(xp.asarray([[2.0, 1.0], [1.0, 2.0]])).eigenvalues
    tensor([1., 3.])
    """
    return tt.linalg.eigh(x)


def matrix_norm(x: Tensor, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] | None = "fro") -> Tensor:
    """The norm of order "fro", "nuc", ±1, ±2 or ±inf.

    >>> xp.linalg.matrix_norm(xp.asarray([[3.0, 4.0]]))
    tensor(5.)
    """
    return tt.linalg.norm(x, ord, (-2, -1), keepdims)


def matrix_power(x: Tensor, n: int, /) -> Tensor:
    """A square matrix multiplied by itself `n` times, or its inverse for a negative `n`.

    >>> xp.linalg.matrix_power(xp.asarray([[2.0]]), 3)
    tensor([[8.]])
    """
    return tt.linalg.matrix_power(x, n)


def matrix_rank(x: Tensor, /, *, rtol: float | Tensor | None = None) -> Tensor:
    """How many singular values exceed `rtol` times the largest.

    >>> xp.linalg.matrix_rank(xp.ones((2, 2)))
    tensor(1)
    """
    values = svdvals(read_array(x))
    tolerance = max(x.shape[-2:]) * tt.finfo(x.dtype).eps if rtol is None else rtol
    return tt.count_nonzero(values > tt.as_tensor(tolerance, dtype=values.dtype).unsqueeze(-1) * values[..., :1], -1)


def outer(x1: Tensor, x2: Tensor, /) -> Tensor:
    """The matrix of the products of each element of one vector with each of another.

    >>> xp.linalg.outer(xp.asarray([2]), xp.asarray([3, 4]))
    tensor([[6, 8]])
    """
    return tt.outer(x1, x2)


def pinv(x: Tensor, /, *, rtol: float | Tensor | None = None) -> Tensor:
    """The pseudoinverse. Singular values up to `rtol` times the largest count as zero.

    >>> xp.linalg.pinv(xp.ones((2, 1)))
    tensor([[0.5000, 0.5000]])
    """
    return tt.linalg.pinv(x, rtol=rtol)


def qr(x: Tensor, /, *, mode: Literal["reduced", "complete"] = "reduced") -> Qr:
    """`(Q, R)`, orthonormal and upper triangular, with `Q @ R == x`.

    >>> abs(xp.linalg.qr(xp.asarray([[3.0], [4.0]])).R)
    tensor([[5.]])
    """
    return tt.linalg.qr(x, mode)


def slogdet(x: Tensor, /) -> Slogdet:
    """`(sign, logabsdet)`: the determinant's sign, and the logarithm of its magnitude.

    >>> xp.linalg.slogdet(-xp.eye(3)).sign
    tensor(-1.)
    """
    return Slogdet(*tt.linalg.slogdet(x))


def solve(x1: Tensor, x2: Tensor, /) -> Tensor:
    """The X of `x1 @ X == x2`, where `x2` is one vector or holds matrices.

    >>> xp.linalg.solve(2 * xp.eye(2), xp.asarray([2.0, 4.0]))
    tensor([1., 2.])
    """
    matrix, sides = promoted(x1, x2)
    if sides.ndim > 1 and sides.ndim == matrix.ndim - 1:  # PyTorch could take it for a batch of vectors
        sides = sides.unsqueeze(0)
    return tt.linalg.solve(matrix, sides)


def svd(x: Tensor, /, *, full_matrices: bool = True) -> Svd:
    """`(U, S, Vh)`: the singular values `S` in descending order, and their left and right vectors.

    >>> xp.linalg.svd(xp.asarray([[3.0, 4.0]])).S
    tensor([5.])
    """
    return tt.linalg.svd(x, full_matrices)


def trace(x: Tensor, /, *, offset: int = 0, dtype: DType | None = None) -> Tensor:
    """The sum of the diagonal `offset` places above the main one.

    >>> xp.linalg.trace(xp.eye(3))
    tensor(3.)
    """
    return _sum(diagonal(x, offset=offset), axis=-1, dtype=dtype)


def vector_norm(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Tensor:
    """The `ord`-norm of the elements over `axis`, by default of all.

    >>> xp.linalg.vector_norm(xp.asarray([3.0, 4.0]))
    tensor(5.)
    """
    return reduce_over(lambda a, dims: tt.linalg.vector_norm(a, ord, dims), x, axis, keepdims)
