"""Linear algebra on matrices and batches of them. NumPy computes the decompositions."""

from __future__ import annotations

from math import inf

import tinytensor as tt
from tinytensor._engine.arguments import checked_dim
from tinytensor._engine.checks import require_same_dtype
from tinytensor._engine.declaring import function
from tinytensor._interop.numpy_functions import in_numpy
from tinytensor._ops.linalg.matrices import read_matrices
from tinytensor._ops.linalg.results import Eig, Eigh, Lstsq, Qr, Slogdet, Svd
from tinytensor._ops.linalg.systems import solutions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Axes, DType, Flag, Tensor


def _check_choice(value: object, choices: tuple[str, ...], name: str) -> None:
    if value not in choices:
        error = RuntimeError if isinstance(value, str) else TypeError
        raise error(f"{name} must be one of {choices}; got {value!r}")


def _check_no_driver(driver: None) -> None:
    if driver is not None:
        raise RuntimeError("a driver can be chosen only on a GPU")


def _finite(np: Any, array: Any) -> Any:
    """LAPACK's iterations may never end on other values."""
    if not np.isfinite(array).all():
        raise np.linalg.LinAlgError("the matrix holds an infinity or a value that is not a number")
    return array


@function(out="same dtype", namespace="linalg")
def inv(A: Tensor) -> Tensor:
    """The inverse of each square matrix. A singular one raises `LinAlgError`.

    >>> tt.linalg.inv(tt.tensor([[1., 2.], [0., 1.]]))
    tensor([[ 1., -2.],
            [ 0.,  1.]])
    """
    return tt.inverse(A)


@function(out="same dtype", namespace="linalg")
def det(A: Tensor) -> Tensor:
    """The determinant of each square matrix.

    >>> tt.linalg.det(tt.tensor([[2., 1.], [0., 3.]]))
    tensor(6.)
    """
    return tt.det(A)


def _holds_vectors(matrix: Tensor, sides: Tensor) -> bool:
    return sides.ndim == 1 or sides.shape == matrix.shape[:-1]


def _read_sides(matrix: Tensor, sides: Tensor) -> Tensor:
    """The right-hand sides of a system, as matrices."""
    require_same_dtype(matrix, sides, "the right side")
    columns = sides.unsqueeze(-1) if _holds_vectors(matrix, sides) else sides
    if columns.ndim < 2 or columns.size(-2) != matrix.size(-2):
        raise RuntimeError(f"a right side of shape {tuple(sides.shape)} does not fit {tuple(matrix.shape)}")
    tt.broadcast_shapes(matrix.shape[:-2], columns.shape[:-2])
    return columns


@function(out="same dtype", namespace="linalg")
def solve(A: Tensor, B: Tensor, *, left: Flag = True) -> Tensor:
    """The X of `A @ X == B`, or of `X @ A == B` with `left=False`. A singular `A` raises `LinAlgError`.

    >>> tt.linalg.solve(tt.tensor([[1., 1.], [0., 2.]]), tt.tensor([5., 4.]))
    tensor([3., 2.])
    """
    matrix, sides = read_matrices(A, square=True), B
    vectors = _holds_vectors(matrix, sides)
    if not left:
        if vectors:
            raise RuntimeError("with left=False, B must hold matrices; unsqueeze it")
        return solve(matrix.mT, sides.mT).mT
    sides = _read_sides(matrix, sides)
    result = solutions(matrix, sides, tuple(tt.broadcast_shapes(matrix.shape[:-2], sides.shape[:-2])))
    return result.squeeze(-1) if vectors else result


def _cholesky(np: Any, a: Any, upper: bool) -> Any:
    factor = np.linalg.cholesky(a, upper=upper)
    if np.isnan(factor.diagonal(0, -2, -1)).any():  # not every LAPACK notices
        raise np.linalg.LinAlgError("matrix is not positive definite")
    return factor


@function(out="same dtype", namespace="linalg")
def cholesky(input: Tensor, *, upper: Flag = False) -> Tensor:
    """The lower, or upper, triangular factor of each positive definite matrix. Only that triangle is read.

    >>> tt.linalg.cholesky(tt.tensor([[4., 2.], [2., 10.]]))
    tensor([[2., 0.],
            [1., 3.]])
    """
    matrix = read_matrices(input, square=True)
    return tt.as_tensor(in_numpy(_cholesky, matrix, upper))


@function(out="same dtype", namespace="linalg")
def qr(A: Tensor, mode: str = "reduced") -> Qr:
    """`(Q, R)` with `Q @ R == A`. `mode` is "reduced", "complete", or "r" for an empty `Q`.

    >>> q, r = tt.linalg.qr(tt.ones(3, 2))
    >>> q.shape, r.shape, tt.allclose(q @ r, tt.ones(3, 2))
    (tinytensor.Size([3, 2]), tinytensor.Size([2, 2]), True)
    """
    matrix = read_matrices(A, square=False)
    _check_choice(mode, ("reduced", "complete", "r"), "mode")
    result = in_numpy(lambda np, a: np.linalg.qr(a, mode), matrix)
    return Qr((matrix.new_empty(0), result) if mode == "r" else result)


@function(out="same dtype", namespace="linalg")
def svd(A: Tensor, full_matrices: Flag = True, *, driver: None = None) -> Svd:
    """`(U, S, Vh)`: the singular values `S` in descending order, and their left and right vectors.

    >>> tt.linalg.svd(tt.tensor([[2., 0.], [0., -3.]])).S
    tensor([3., 2.])
    """
    matrix = read_matrices(A, square=False)
    _check_no_driver(driver)
    results = in_numpy(lambda np, a: np.linalg.svd(_finite(np, a), full_matrices), matrix)
    return Svd(results)


@function(out="same dtype", namespace="linalg")
def eigh(input: Tensor, UPLO: str = "L") -> Eigh:
    """`(eigenvalues, eigenvectors)` of each Hermitian matrix, ascending. Only the triangle `UPLO` is read.

    >>> tt.linalg.eigh(tt.tensor([[2., 1.], [1., 2.]])).eigenvalues
    tensor([1., 3.])
    """
    matrix = read_matrices(input, square=True)
    _check_choice(UPLO, ("L", "U", "l", "u"), "UPLO")
    return Eigh(in_numpy(lambda np, a: np.linalg.eigh(a, UPLO), matrix))


@function(namespace="linalg", out="same dtype")
def eigvalsh(input: Tensor, UPLO: str = "L") -> Tensor:
    """The eigenvalues of `eigh` alone.

    >>> tt.linalg.eigvalsh(tt.tensor([[2., 1.], [1., 2.]]))
    tensor([1., 3.])
    """
    _check_choice(UPLO, ("L", "U", "l", "u"), "UPLO")
    return tt.as_tensor(_iterated("eigvalsh", read_matrices(input, square=True), UPLO))


def _iterated(name: str, matrix: Tensor, *options: object) -> Any:
    return in_numpy(lambda np, a: getattr(np.linalg, name)(_finite(np, a), *options), matrix)


@function(namespace="linalg", out="same dtype")
def eig(input: Tensor) -> Eig:
    """`(eigenvalues, eigenvectors)` of each square matrix, both complex.

    >>> tt.linalg.eig(tt.tensor([[2.]])).eigenvalues
    tensor([2.+0.j])
    """
    return Eig([part.to(input.dtype.to_complex()) for part in _iterated("eig", read_matrices(input, square=True))])


@function(namespace="linalg", out="same dtype")
def eigvals(input: Tensor) -> Tensor:
    """The eigenvalues of `eig` alone.

    >>> tt.linalg.eigvals(tt.tensor([[2.]]))
    tensor([2.+0.j])
    """
    return tt.as_tensor(_iterated("eigvals", read_matrices(input, square=True)), input.dtype.to_complex())


@function(namespace="linalg", out="same dtype")
def svdvals(A: Tensor, *, driver: None = None) -> Tensor:
    """The singular values of `svd` alone.

    >>> tt.linalg.svdvals(tt.tensor([[3., 4.]]))
    tensor([5.])
    """
    _check_no_driver(driver)
    return tt.as_tensor(_iterated("svdvals", read_matrices(A, square=False)))


@function(namespace="linalg", out="same dtype")
def slogdet(A: Tensor) -> Slogdet:
    """`(sign, logabsdet)`: the sign of each determinant, and the logarithm of its magnitude.

    >>> tt.linalg.slogdet(-tt.eye(3)).sign
    tensor(-1.)
    """
    return Slogdet(in_numpy(lambda np, a: np.linalg.slogdet(a), read_matrices(A, square=True)))


@function(namespace="linalg", out="same dtype")
def matrix_power(input: Tensor, n: int) -> Tensor:
    """Each square matrix multiplied by itself `n` times, or its inverse for a negative `n`.

    >>> tt.linalg.matrix_power(tt.tensor([[2.]]), 3)
    tensor([[8.]])
    """
    if input.ndim < 2 or input.size(-1) != input.size(-2):
        raise RuntimeError(f"expected square matrices, got shape {tuple(input.shape)}")
    if n == 0:
        return tt.eye(input.size(-1), dtype=input.dtype).expand(input.shape).contiguous()
    base = tt.inverse(input) if n < 0 else input.clone()
    result = base
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result @ base if bit == "1" else result @ result
    return result


def _pseudoinverse(np: Any, a: Any, atol: Any, rtol: Any, hermitian: bool) -> tuple[Any, Any, Any]:
    """With the rank and the singular values. It is in double precision, so that using it loses no more."""
    if rtol is None:
        rtol = np.where(np.asarray(atol) > 0, 0, np.finfo(a.dtype).eps * max(a.shape[-2:]))
    u, values, vh = np.linalg.svd(_finite(np, a).astype(np.promote_types(a.dtype, "float64")), False, True, hermitian)
    kept = values > np.maximum(atol, rtol * values.max(-1, initial=0))[..., None]
    inverse = (vh.conj().mT * np.where(kept, 1 / values, 0)[..., None, :]) @ u.conj().mT
    return inverse, kept.sum(-1), values.astype(a.real.dtype)


@function(out="same dtype", namespace="linalg")
def pinv(
    input: Tensor, rcond: float | Tensor | None = None, hermitian: Flag = False, *, atol: float | Tensor | None = None,
    rtol: float | Tensor | None = None,
) -> Tensor:
    """The pseudoinverse of each matrix. Singular values up to `atol`, or `rtol` times the largest, count as zero.

    >>> tt.linalg.pinv(tt.tensor([[1.], [2.]]))
    tensor([[0.2000, 0.4000]])
    """
    matrix = read_matrices(input, square=hermitian)
    if rcond is not None and (atol is not None or rtol is not None):
        raise TypeError("rcond is another name for rtol, and goes with neither rtol nor atol")
    tolerances = 0 if atol is None else atol, rtol if rcond is None else rcond
    result: Tensor = in_numpy(lambda *given: _pseudoinverse(*given)[0], matrix, *tolerances, hermitian)
    return result.to(matrix.dtype)


def _least_squares(np: Any, a: Any, b: Any, rcond: float | None, driver: str) -> tuple[Any, ...]:
    inverse, rank, values = _pseudoinverse(np, a, 0, 0 if driver == "gels" else rcond, False)
    (rows, columns), solution = a.shape[-2:], inverse @ b
    if driver == "gels" and (rank < min(rows, columns)).any():
        raise np.linalg.LinAlgError("the driver 'gels' needs a matrix of full rank")
    residuals = nothing = np.empty(0, values.dtype)
    if driver != "gelsy" and rows > columns and (rank == columns).all():
        residuals = (abs(a @ solution - b) ** 2).sum(-2).astype(values.dtype)
    return (
        solution.astype(a.dtype),
        residuals,
        np.empty(0, "int64") if driver == "gels" else rank,
        values if driver in ("gelsd", "gelss") else nothing,
    )


@function(out="same dtype", namespace="linalg")
def lstsq(input: Tensor, b: Tensor, rcond: float | None = None, *, driver: str | None = None) -> Lstsq:
    """`(solution, residuals, rank, singular_values)` for the shortest X that brings `input @ X` nearest to `b`.

    Every `driver` uses the singular values. As in PyTorch, it says which of the last three are left empty.

    >>> tt.linalg.lstsq(tt.tensor([[1.], [1.]]), tt.tensor([[1.], [2.]])).solution
    tensor([[1.5000]])
    """
    matrix, sides = read_matrices(input, square=False), b
    driver = "gelsy" if driver is None else driver.lower() if isinstance(driver, str) else driver
    _check_choice(driver, ("gels", "gelsy", "gelsd", "gelss"), "driver")
    if not 0 <= matrix.ndim - sides.ndim <= 1:
        raise RuntimeError(f"b must have {matrix.ndim} dims, or one fewer; got {sides.ndim}")
    solution, *others = in_numpy(_least_squares, matrix, _read_sides(matrix, sides), rcond, driver)
    solution = solution.squeeze(-1) if _holds_vectors(matrix, sides) else solution
    return Lstsq((solution, *others))


def _read_normed(tensor: Tensor, dtype: DType | None) -> Tensor:
    if not (tensor.is_floating_point() or tensor.is_complex()):
        raise RuntimeError(f"expected a float or complex dtype, got {tensor.dtype}")
    if dtype is None:
        return tensor
    wider = tensor.to(dtype)
    if wider.is_complex() != tensor.is_complex() or tt.promote_types(tensor.dtype, dtype) is not wider.dtype:
        raise RuntimeError(f"dtype must be {tensor.dtype} or a wider one of its kind; got {wider.dtype}")
    return wider


@function(out="same dtype", namespace="linalg", synonyms={"input": "x"})
def vector_norm(
    x: Tensor, ord: float = 2, dim: Axes = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    """The `ord`-norm of the elements along `dim`, by default of all. `input` is another name for `x`.

    >>> tt.linalg.vector_norm(tt.tensor([[3., 4.], [0., -2.]]), dim=1)
    tensor([5., 2.])
    """
    if isinstance(ord, str) or ord is None:
        raise TypeError(f"expected a number for ord; got {ord!r}")
    return _read_normed(x, dtype).norm(ord, dim, bool(keepdim))


def _matrix_norm(np: Any, a: Any, ord: float | str) -> Any:
    if ord in ("nuc", 2, -2):
        values = np.linalg.svd(_finite(np, a), compute_uv=False)
    else:
        values = abs(a).sum(-2 if ord in (1, -1) else -1)
    if isinstance(ord, str):
        return values.sum(-1)
    if ord < 0 and values.shape[-1] == 0:
        raise IndexError(f"ord={ord} takes a minimum, and the matrix is empty")
    return values.max(-1, initial=0) if ord > 0 else values.min(-1)


@function(out="same dtype", namespace="linalg")
def norm(
    input: Tensor, ord: float | str | None = None, dim: Axes = None, keepdim: bool = False, *,
    dtype: DType | None = None,
) -> Tensor:
    """A vector norm along one dim, or a matrix norm over two. Without `ord` and `dim`, the 2-norm of all elements.

    >>> x = tt.tensor([[1., -2.], [2., 4.]])
    >>> tt.linalg.norm(x), tt.linalg.norm(x, ord=1)
    (tensor(5.), tensor(6.))
    """
    tensor, dims, keepdim = _read_normed(input, dtype), dim, bool(keepdim)
    if dims is None and ord is None:
        return tensor.norm(2, None, keepdim)
    dims = tuple(range(tensor.ndim)) if dims is None else dims if isinstance(dims, (tuple, list)) else (dims,)
    if len(dims) != 2 and (len(dims) != 1 or isinstance(ord, str)):
        raise RuntimeError(f"there is no norm with ord={ord!r} over {len(dims)} dims")
    if len(dims) == 1 or ord is None or ord == "fro":
        return tensor.norm(2 if ord is None or ord == "fro" else ord, dims, keepdim)
    if tensor.ndim < 2 or ord not in ("nuc", 1, -1, 2, -2, inf, -inf):
        raise RuntimeError(f"shape {tuple(tensor.shape)} has no matrix norm with ord={ord!r}")
    dims = [checked_dim(dim, tensor.ndim) for dim in dims]
    matrix = tensor.movedim(dims, (-2, -1))
    if tensor.itemsize == 2 and ord not in ("nuc", 2, -2):
        result: Tensor = in_numpy(_matrix_norm, matrix.float(), ord).to(tensor.dtype)
    else:
        result = in_numpy(_matrix_norm, read_matrices(matrix, square=False), ord)
    return result.unsqueeze(min(dims)).unsqueeze(max(dims)) if keepdim else result
