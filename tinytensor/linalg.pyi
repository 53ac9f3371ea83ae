# Written by `python -m tools.describe`.

import builtins
from collections.abc import Sequence
from tinytensor._ops.results import Eig
from tinytensor._ops.results import Eigh
from tinytensor._ops.results import Lstsq
from tinytensor._ops.results import Qr
from tinytensor._ops.results import Slogdet
from tinytensor._ops.results import Svd
from tinytensor._ops.results import CholeskyEx
from tinytensor._ops.results import InvEx
from tinytensor._ops.results import SolveEx
from tinytensor._ops.results import Lu
from tinytensor._ops.results import LuFactor
from tinytensor._ops.results import LuFactorEx
from tinytensor._tensor import Tensor
from tinytensor._types import Int
from tinytensor._types import Ints
from tinytensor._types import Axes
from tinytensor._types import Flag
from tinytensor._types import ArrayLike
from tinytensor._types import DType
from tinytensor._types import Out
from tinytensor._types import Outs
from tinytensor._interop.numpy_functions import LinAlgError as LinAlgError

__all__ = [
    "LinAlgError", "cholesky", "cholesky_ex", "cond", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh",
    "inv", "inv_ex", "lstsq", "lu", "lu_factor", "lu_factor_ex", "lu_solve", "matmul", "matrix_exp", "matrix_norm",
    "matrix_power", "matrix_rank", "multi_dot", "norm", "pinv", "qr", "slogdet", "solve", "solve_ex",
    "solve_triangular", "svd", "svdvals", "tensorinv", "tensorsolve", "vander", "vecdot", "vector_norm"
]


def cholesky(input: ArrayLike, *, upper: Flag = False, out: Out = None) -> Tensor:
    """The lower, or upper, triangular factor of each positive definite matrix. Only that triangle is read.

    >>> tt.linalg.cholesky(tt.tensor([[4., 2.], [2., 10.]]))
    tensor([[2., 0.],
            [1., 3.]])
    """

def cholesky_ex(input: ArrayLike, *, upper: Flag = False, check_errors: Flag = False, out: Outs = None) -> CholeskyEx:
    """`(L, info)`. A matrix that has no `cholesky` factor gives NaN, and the order of its first corner that has
    none.

    >>> tt.linalg.cholesky_ex(tt.tensor([[1., 0.], [0., -1.]])).info
    tensor(2, dtype=tinytensor.int32)
    """

def cond(input: ArrayLike, p: builtins.float | str | None = None, *, out: Out = None) -> Tensor:
    """The `matrix_norm` of each matrix times that of its inverse; by default the 2-norm.

    >>> tt.linalg.cond(tt.tensor([[4., 0.], [0., 0.5]]))
    tensor(8.)
    """

def cross(
    input: ArrayLike, other: ArrayLike, *, dim: builtins.int = -1, axis: builtins.int | None = None, out: Out = None,
) -> Tensor:
    """The cross product of the vectors along `dim`.

    >>> tt.linalg.cross(tt.tensor([1, 0, 0]), tt.tensor([0, 1, 0]))
    tensor([0, 0, 1])
    """

def det(A: ArrayLike, *, out: Out = None) -> Tensor:
    """The determinant of each square matrix.

    >>> tt.linalg.det(tt.tensor([[2., 1.], [0., 3.]]))
    tensor(6.)
    """

def diagonal(A: ArrayLike, *, offset: Int = 0, dim1: Int = -2, dim2: Int = -1) -> Tensor:
    """A view of the diagonal of each matrix.

    >>> tt.linalg.diagonal(tt.tensor([[[1, 2], [3, 4]]]))
    tensor([[1, 4]])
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

def inv_ex(A: ArrayLike, *, check_errors: Flag = False, out: Outs = None) -> InvEx:
    """`(inverse, info)`. A singular matrix gives NaN, and as its `info` the first column that the earlier ones span.

    >>> tt.linalg.inv_ex(tt.ones(2, 2)).info
    tensor(2, dtype=tinytensor.int32)
    """

def lstsq(
    input: ArrayLike, b: ArrayLike, rcond: builtins.float | None = None, *, driver: str | None = None, out: Outs = None,
) -> Lstsq:
    """`(solution, residuals, rank, singular_values)` for the shortest X that brings `input @ X` nearest to `b`.

    As in PyTorch, `driver` says which of the last three are left empty, and how `rcond` cuts the rank: "gelsd"
    and "gelss" go by the singular values, and "gelsy", the default, by a pivoted QR. That needs SciPy, if it cuts
    more than rounding errors.

    >>> tt.linalg.lstsq(tt.tensor([[1.], [1.]]), tt.tensor([[1.], [2.]])).solution
    tensor([[1.5000]])
    """

def lu(A: ArrayLike, *, pivot: Flag = True, out: Outs = None) -> Lu:
    """`(P, L, U)` with `P @ L @ U == A`: a permutation, and a lower and an upper triangle. It needs SciPy.

    >>> tt.linalg.lu(tt.tensor([[1., 1.], [2., 4.]])).U
    tensor([[ 2.,  4.],
            [ 0., -1.]])
    """

def lu_factor(A: ArrayLike, *, pivot: Flag = True, out: Outs = None) -> LuFactor:
    """`(LU, pivots)`: both factors of `lu` in one matrix, and the row swaps, counted from 1. It needs SciPy.

    >>> tt.linalg.lu_factor(tt.tensor([[1., 1.], [2., 4.]])).pivots
    tensor([2, 2], dtype=tinytensor.int32)
    """

def lu_factor_ex(input: ArrayLike, *, pivot: Flag = True, check_errors: Flag = False, out: Outs = None) -> LuFactorEx:
    """`lu_factor` with an `info` for each matrix: 0, or which pivot is the first to be zero. It needs SciPy.

    >>> tt.linalg.lu_factor_ex(tt.ones(2, 2)).info
    tensor(2, dtype=tinytensor.int32)
    """

def lu_solve(
    LU: ArrayLike, pivots: ArrayLike, B: ArrayLike, *, left: Flag = True, adjoint: Flag = False, out: Out = None,
) -> Tensor:
    """`solve`, given the results of `lu_factor`. With `adjoint`, for the conjugate transpose of the matrix.

    >>> tt.linalg.lu_solve(tt.tensor([[2.]]), tt.tensor([1], dtype=tt.int32), tt.tensor([[8.]]))
    tensor([[4.]])
    """

def matmul(input: ArrayLike, other: ArrayLike, *, out: Out = None) -> Tensor:
    """The matrix product over the last two dims; the others broadcast.

    A 1-D `input` acts as a row and a 1-D `other` as a column, and that dim is left out of the result.

    >>> tt.matmul(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    >>> tt.matmul(tt.ones(5, 2, 3), tt.ones(3, 4)).shape
    tinytensor.Size([5, 2, 4])
    """

def matrix_exp(input: ArrayLike) -> Tensor:
    """The exponential of each square matrix. It needs SciPy.

    >>> tt.linalg.matrix_exp(tt.tensor([[0., 2.], [0., 0.]]))
    tensor([[1., 2.],
            [0., 1.]])
    """

def matrix_norm(
    input: ArrayLike, ord: builtins.float | str = "fro", dim: Ints = (-2, -1), keepdim: builtins.bool = False, *,
    dtype: DType | None = None, axis: Ints | None = None, keepdims: builtins.bool | None = None, out: Out = None,
) -> Tensor:
    """The norm of each matrix. `ord` is "fro", "nuc", or 1, 2 or inf, which may be negated to take a minimum.

    >>> tt.linalg.matrix_norm(tt.tensor([[1., -2.], [2., 4.]]), "fro")
    tensor(5.)
    """

def matrix_power(input: ArrayLike, n: builtins.int, *, out: Out = None) -> Tensor:
    """Each square matrix multiplied by itself `n` times, or its inverse for a negative `n`.

    >>> tt.linalg.matrix_power(tt.tensor([[2.]]), 3)
    tensor([[8.]])
    """

def matrix_rank(
    input: ArrayLike, tol: builtins.float | Tensor | None = None, hermitian: Flag = False, *,
    atol: builtins.float | Tensor | None = None, rtol: builtins.float | Tensor | None = None, out: Out = None,
) -> Tensor:
    """How many singular values of each matrix exceed both `atol`, or `tol`, and `rtol` times the largest.

    >>> tt.linalg.matrix_rank(tt.ones(3, 3))
    tensor(1)
    """

def multi_dot(tensors: Sequence[Tensor], *, out: Out = None) -> Tensor:
    """The product of a chain of matrices, whose ends may be vectors. The longest shared dim is summed first.

    >>> tt.linalg.multi_dot([tt.ones(2), tt.eye(2), tt.ones(2)])
    tensor(2.)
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

def solve_ex(A: ArrayLike, B: ArrayLike, *, left: Flag = True, check_errors: Flag = False, out: Outs = None) -> SolveEx:
    """`(result, info)`: `solve`, with singular matrices reported as by `inv_ex`.

    >>> tt.linalg.solve_ex(tt.zeros(1, 1), tt.ones(1)).info
    tensor(1, dtype=tinytensor.int32)
    """

def solve_triangular(
    input: ArrayLike, B: ArrayLike, *, upper: Flag, left: Flag = True, unitriangular: Flag = False, out: Out = None,
) -> Tensor:
    """`solve` for triangular matrices. The other triangle is not read, nor is the diagonal if `unitriangular`.

    >>> tt.linalg.solve_triangular(tt.tensor([[1., 1.], [9., 2.]]), tt.tensor([[5.], [4.]]), upper=True)
    tensor([[3.],
            [2.]])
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

def tensorinv(input: ArrayLike, ind: builtins.int = 2, *, out: Out = None) -> Tensor:
    """The inverse for `tensordot` over `ind` dims.

    >>> tt.linalg.tensorinv(tt.eye(6).view(6, 2, 3), 1).shape
    tinytensor.Size([2, 3, 6])
    """

def tensorsolve(input: ArrayLike, other: ArrayLike, dims: Ints | None = None, *, out: Out = None) -> Tensor:
    """The X of `tensordot(input, X, X.ndim) == other`. Any `dims` of `input` are first moved to its end.

    >>> tt.linalg.tensorsolve(tt.eye(2).view(2, 1, 2) * 2, tt.ones(2))
    tensor([[0.5000, 0.5000]])
    """

def vander(x: ArrayLike, *, N: builtins.int | None = None) -> Tensor:
    """The first `N` powers of each element, from the 0th, along a new last dim.

    >>> tt.linalg.vander(tt.tensor([2, 3]), N=3)
    tensor([[1, 2, 4],
            [1, 3, 9]])
    """

def vecdot(x: ArrayLike, y: ArrayLike, *, dim: Int = -1, axis: Int | None = None, out: Out = None) -> Tensor:
    """`vdot` of the vectors along `dim` of two tensors that broadcast.

    >>> tt.linalg.vecdot(tt.tensor([[1., 2.], [3., 4.]]), tt.tensor([1., 10.]))
    tensor([21., 43.])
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
