# Written by `python -m tools.describe`.

import builtins
from tinytensor._ops.linalg.results import Eig
from tinytensor._ops.linalg.results import Eigh
from tinytensor._ops.linalg.results import Lstsq
from tinytensor._ops.linalg.results import Qr
from tinytensor._ops.linalg.results import Slogdet
from tinytensor._ops.linalg.results import Svd
from tinytensor._tensor import Tensor
from tinytensor._types import Axes
from tinytensor._types import Flag
from tinytensor._types import ArrayLike
from tinytensor._types import DType
from tinytensor._types import Out
from tinytensor._types import Outs
from tinytensor._interop.numpy_functions import LinAlgError as LinAlgError

__all__ = [
    "LinAlgError", "cholesky", "det", "eig", "eigh", "eigvals", "eigvalsh", "inv", "lstsq", "matrix_power", "norm",
    "pinv", "qr", "slogdet", "solve", "svd", "svdvals", "vector_norm"
]


def cholesky(input: ArrayLike, *, upper: Flag = False, out: Out = None) -> Tensor:
    """The lower, or upper, triangular factor of each positive definite matrix. Only that triangle is read.

    >>> tt.linalg.cholesky(tt.tensor([[4., 2.], [2., 10.]]))
    tensor([[2., 0.],
            [1., 3.]])
    """

def det(A: ArrayLike, *, out: Out = None) -> Tensor:
    """The determinant of each square matrix.

    >>> tt.linalg.det(tt.tensor([[2., 1.], [0., 3.]]))
    tensor(6.)
    """

def eig(input: ArrayLike, *, out: Outs = None) -> Eig:
    """`(eigenvalues, eigenvectors)` of each square matrix, both complex.

    >>> tt.linalg.eig(tt.tensor([[2.]])).eigenvalues
    tensor([2.+0.j])
    """

def eigh(input: ArrayLike, UPLO: str = "L", *, out: Outs = None) -> Eigh:
    """`(eigenvalues, eigenvectors)` of each Hermitian matrix, ascending. Only the triangle `UPLO` is read.

    >>> tt.linalg.eigh(tt.tensor([[2., 1.], [1., 2.]])).eigenvalues
    tensor([1., 3.])
    """

def eigvals(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The eigenvalues of `eig` alone.

    >>> tt.linalg.eigvals(tt.tensor([[2.]]))
    tensor([2.+0.j])
    """

def eigvalsh(input: ArrayLike, UPLO: str = "L", *, out: Out = None) -> Tensor:
    """The eigenvalues of `eigh` alone.

    >>> tt.linalg.eigvalsh(tt.tensor([[2., 1.], [1., 2.]]))
    tensor([1., 3.])
    """

def inv(A: ArrayLike, *, out: Out = None) -> Tensor:
    """The inverse of each square matrix. A singular one raises `LinAlgError`.

    >>> tt.linalg.inv(tt.tensor([[1., 2.], [0., 1.]]))
    tensor([[ 1., -2.],
            [ 0.,  1.]])
    """

def lstsq(
    input: ArrayLike, b: ArrayLike, rcond: builtins.float | None = None, *, driver: str | None = None, out: Outs = None,
) -> Lstsq:
    """`(solution, residuals, rank, singular_values)` for the shortest X that brings `input @ X` nearest to `b`.

    Every `driver` uses the singular values. As in PyTorch, it says which of the last three are left empty.

    >>> tt.linalg.lstsq(tt.tensor([[1.], [1.]]), tt.tensor([[1.], [2.]])).solution
    tensor([[1.5000]])
    """

def matrix_power(input: ArrayLike, n: builtins.int, *, out: Out = None) -> Tensor:
    """Each square matrix multiplied by itself `n` times, or its inverse for a negative `n`.

    >>> tt.linalg.matrix_power(tt.tensor([[2.]]), 3)
    tensor([[8.]])
    """

def norm(
    input: ArrayLike, ord: builtins.float | str | None = None, dim: Axes = None, keepdim: builtins.bool = False, *,
    dtype: DType | None = None, axis: Axes = None, keepdims: builtins.bool | None = None, out: Out = None,
) -> Tensor:
    """A vector norm along one dim, or a matrix norm over two. Without `ord` and `dim`, the 2-norm of all elements.

    >>> x = tt.tensor([[1., -2.], [2., 4.]])
    >>> tt.linalg.norm(x), tt.linalg.norm(x, ord=1)
    (tensor(5.), tensor(6.))
    """

def pinv(
    input: ArrayLike, rcond: builtins.float | Tensor | None = None, hermitian: Flag = False, *,
    atol: builtins.float | Tensor | None = None, rtol: builtins.float | Tensor | None = None, out: Out = None,
) -> Tensor:
    """The pseudoinverse of each matrix. Singular values up to `atol`, or `rtol` times the largest, count as zero.

    >>> tt.linalg.pinv(tt.tensor([[1.], [2.]]))
    tensor([[0.2000, 0.4000]])
    """

def qr(A: ArrayLike, mode: str = "reduced", *, out: Outs = None) -> Qr:
    """`(Q, R)` with `Q @ R == A`. `mode` is "reduced", "complete", or "r" for an empty `Q`.

    >>> q, r = tt.linalg.qr(tt.ones(3, 2))
    >>> q.shape, r.shape, tt.allclose(q @ r, tt.ones(3, 2))
    (tinytensor.Size([3, 2]), tinytensor.Size([2, 2]), True)
    """

def slogdet(A: ArrayLike, *, out: Outs = None) -> Slogdet:
    """`(sign, logabsdet)`: the sign of each determinant, and the logarithm of its magnitude.

    >>> tt.linalg.slogdet(-tt.eye(3)).sign
    tensor(-1.)
    """

def solve(A: ArrayLike, B: ArrayLike, *, left: Flag = True, out: Out = None) -> Tensor:
    """The X of `A @ X == B`, or of `X @ A == B` with `left=False`. A singular `A` raises `LinAlgError`.

    >>> tt.linalg.solve(tt.tensor([[1., 1.], [0., 2.]]), tt.tensor([5., 4.]))
    tensor([3., 2.])
    """

def svd(A: ArrayLike, full_matrices: Flag = True, *, driver: None = None, out: Outs = None) -> Svd:
    """`(U, S, Vh)`: the singular values `S` in descending order, and their left and right vectors.

    >>> tt.linalg.svd(tt.tensor([[2., 0.], [0., -3.]])).S
    tensor([3., 2.])
    """

def svdvals(A: ArrayLike, *, driver: None = None, out: Out = None) -> Tensor:
    """The singular values of `svd` alone.

    >>> tt.linalg.svdvals(tt.tensor([[3., 4.]]))
    tensor([5.])
    """

def vector_norm(
    x: ArrayLike | None = None, ord: builtins.float = 2, dim: Axes = None, keepdim: builtins.bool = False, *,
    dtype: DType | None = None, axis: Axes = None, keepdims: builtins.bool | None = None,
    input: ArrayLike | None = None, out: Out = None,
) -> Tensor:
    """The `ord`-norm of the elements along `dim`, by default of all. `input` is another name for `x`.

    >>> tt.linalg.vector_norm(tt.tensor([[3., 4.], [0., -2.]]), dim=1)
    tensor([5., 2.])
    """
