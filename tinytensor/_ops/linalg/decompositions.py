"""Linear algebra on matrices and batches of them. NumPy computes the decompositions."""

from __future__ import annotations

from itertools import product

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_same_dtype, widened
from tinytensor._interop.numpy_functions import in_numpy, in_scipy
from tinytensor._ops.linalg.matrices import read_matrices
from tinytensor._ops.linalg.systems import solutions
from tinytensor._ops.results import Eig, Eigh, Lstsq, OldSlogdet, OldSvd, Qr, Slogdet, Svd

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Flag, Tensor

_SVD_COPIES = 14  # of the matrix, in memory while LAPACK finds its singular vectors

function, _, operation = decorators(shape=shapes.factorised)


def _check_choice(value: object, choices: tuple[str, ...], name: str) -> None:
    if value not in choices:
        error = RuntimeError if isinstance(value, str) else TypeError
        raise error(f"{name} must be one of {choices}; got {value!r}")


def _check_no_driver(driver: None) -> None:
    if driver is not None:
        raise RuntimeError("a driver can be chosen only on a GPU")


def finite(np: Any, array: Any) -> Any:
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


def holds_vectors(matrix: Tensor, sides: Tensor) -> bool:
    return sides.ndim == 1 or sides.shape == matrix.shape[:-1]


def read_sides(matrix: Tensor, sides: Tensor) -> Tensor:
    """The right-hand sides of a system, as matrices."""
    require_same_dtype(matrix, sides, "the right side")
    columns = sides.unsqueeze(-1) if holds_vectors(matrix, sides) else sides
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
    vectors = holds_vectors(matrix, sides)
    if not left:
        if vectors:
            raise RuntimeError("with left=False, B must hold matrices; unsqueeze it")
        return solve(matrix.mT, sides.mT).mT
    sides = read_sides(matrix, sides)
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
    return tt.as_tensor(in_numpy(_cholesky, matrix, upper, blas_copies=5))


def _square_copies(matrix: Tensor) -> float:
    """The memory for a square factor on the longer side, in copies of the matrix."""
    shorter, longer = sorted(matrix.shape[-2:])
    return 2 * longer / max(shorter, 1)


@function(out="same dtype", namespace="linalg")
def qr(A: Tensor, mode: str = "reduced") -> Qr:
    """`(Q, R)` with `Q @ R == A`. `mode` is "reduced", "complete", or "r" for an empty `Q`.

    >>> q, r = tt.linalg.qr(tt.ones(3, 2))
    >>> q.shape, r.shape, tt.allclose(q @ r, tt.ones(3, 2))
    (tinytensor.Size([3, 2]), tinytensor.Size([2, 2]), True)
    """
    matrix = read_matrices(A, square=False)
    _check_choice(mode, ("reduced", "complete", "r"), "mode")
    copies = 7 + _square_copies(matrix) if mode == "complete" else 7
    result = in_numpy(lambda np, a: np.linalg.qr(a, mode), matrix, blas_copies=copies)
    return Qr((matrix.new_empty(0), result) if mode == "r" else result)


@function(out="same dtype", namespace="linalg")
def svd(A: Tensor, full_matrices: Flag = True, *, driver: None = None) -> Svd:
    """`(U, S, Vh)`: the singular values `S` in descending order, and their left and right vectors.

    >>> tt.linalg.svd(tt.tensor([[2., 0.], [0., -3.]])).S
    tensor([3., 2.])
    """
    matrix = read_matrices(A, square=False)
    _check_no_driver(driver)
    copies = _SVD_COPIES + _square_copies(matrix) if full_matrices else _SVD_COPIES
    results = in_numpy(lambda np, a: np.linalg.svd(finite(np, a), full_matrices), matrix, blas_copies=copies)
    return Svd(results)


@function(out="same dtype", namespace="linalg")
def eigh(input: Tensor, UPLO: str = "L") -> Eigh:
    """`(eigenvalues, eigenvectors)` of each Hermitian matrix, ascending. Only the triangle `UPLO` is read.

    >>> tt.linalg.eigh(tt.tensor([[2., 1.], [1., 2.]])).eigenvalues
    tensor([1., 3.])
    """
    matrix = read_matrices(input, square=True)
    _check_choice(UPLO, ("L", "U", "l", "u"), "UPLO")
    return Eigh(in_numpy(lambda np, a: np.linalg.eigh(a, UPLO), matrix, blas_copies=7))


@function(namespace="linalg", out="same dtype")
def eigvalsh(input: Tensor, UPLO: str = "L") -> Tensor:
    """The eigenvalues of `eigh` alone.

    >>> tt.linalg.eigvalsh(tt.tensor([[2., 1.], [1., 2.]]))
    tensor([1., 3.])
    """
    _check_choice(UPLO, ("L", "U", "l", "u"), "UPLO")
    matrix = read_matrices(input, square=True)
    return tt.as_tensor(_iterated("eigvalsh", matrix.tril() if UPLO in "Ll" else matrix.triu(), UPLO))


def _iterated(name: str, matrix: Tensor, *options: object) -> Any:
    copies = 12 if name == "eig" else 4
    return in_numpy(lambda np, a: getattr(np.linalg, name)(finite(np, a), *options), matrix, blas_copies=copies)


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
    return Slogdet(in_numpy(lambda np, a: np.linalg.slogdet(a), read_matrices(A, square=True), blas_copies=3))


@operation(aliases=["linalg.matrix_power"], out="same dtype")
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
    u, values, vh = np.linalg.svd(finite(np, a).astype(np.promote_types(a.dtype, "float64")), False, True, hermitian)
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
    if any(isinstance(each, (list, tuple, range)) for each in tolerances):
        raise TypeError("a tolerance is a number or a tensor, not a sequence")
    result: Tensor = in_numpy(
        lambda *given: _pseudoinverse(*given)[0], matrix, *tolerances, hermitian, blas_copies=_SVD_COPIES
    )
    return result.to(matrix.dtype)


def _least_squares(np: Any, a: Any, b: Any, rcond: float | None, driver: str) -> tuple[Any, ...]:
    if driver == "gels":
        rcond = 0
    elif rcond is not None and ((driver == "gelss" and rcond < 0) or (driver == "gelsd" and not 0 < rcond < 1)):
        rcond = np.finfo(a.dtype).eps / 2  # as LAPACK reads it
    inverse, rank, values = _pseudoinverse(np, a, 0, rcond, False)
    (rows, columns), solution = a.shape[-2:], inverse @ b
    if driver == "gels" and (rank < min(rows, columns)).any():
        raise np.linalg.LinAlgError("the driver 'gels' needs a matrix of full rank")
    residuals = np.empty(0, values.dtype)
    if driver != "gelsy" and rows > columns and (rank == columns).all():
        residuals = (abs(a @ solution - b) ** 2).sum(-2).astype(values.dtype)
    return (
        solution.astype(a.dtype),
        residuals,
        np.empty(0, "int64") if driver == "gels" else rank,
        values,
    )


def _by_pivoted_qr(matrix: Tensor, sides: Tensor, rcond: float) -> tuple[Tensor, Tensor]:
    """The solutions and ranks of LAPACK's gelsy."""
    batch = tt.broadcast_shapes(matrix.shape[:-2], sides.shape[:-2])
    solutions = matrix.new_empty(*batch, matrix.size(-1), sides.size(-1))
    ranks = tt.empty(batch, dtype=tt.int64)

    def solve_each(linalg: Any, a: Any, b: Any, solutions: Any, ranks: Any) -> Any:
        for i in product(*map(range, batch)):
            solutions[i], _, ranks[i], _ = linalg.lstsq(a[i], b[i], rcond, check_finite=False, lapack_driver="gelsy")
        return ()

    in_scipy("linalg", solve_each, matrix.expand(*batch, -1, -1), sides.expand(*batch, -1, -1), solutions, ranks,
             blas_copies=3)
    return solutions, ranks[tuple(map(slice, matrix.shape[:-2]))].contiguous()


@function(out="same dtype", namespace="linalg", shape=shapes.needs_values)
def lstsq(input: Tensor, b: Tensor, rcond: float | None = None, *, driver: str | None = None) -> Lstsq:
    """`(solution, residuals, rank, singular_values)` for the shortest X that brings `input @ X` nearest to `b`.

    As in PyTorch, `driver` says which of the last three are left empty, and how `rcond` cuts the rank: "gelsd" and
    "gelss" go by the singular values, and "gelsy", the default, by a pivoted QR. That needs SciPy, if it cuts more
    than rounding errors.

    >>> tt.linalg.lstsq(tt.tensor([[1.], [1.]]), tt.tensor([[1.], [2.]])).solution
    tensor([[1.5000]])
    """
    matrix, sides = read_matrices(input, square=False), b
    driver = "gelsy" if driver is None else driver.lower() if isinstance(driver, str) else driver
    _check_choice(driver, ("gels", "gelsy", "gelsd", "gelss"), "driver")
    if not 0 <= matrix.ndim - sides.ndim <= 1:
        raise RuntimeError(f"b must have {matrix.ndim} dims, or one fewer; got {sides.ndim}")
    columns = read_sides(matrix, sides)
    solution, residuals, rank, values = in_numpy(
        _least_squares, matrix, columns, rcond, driver, blas_copies=_SVD_COPIES
    )
    if driver == "gelsy" and rcond is not None and values.numel() and columns.numel():
        noise = values[..., :1] * (tt.finfo(values.dtype).eps * max(matrix.shape[-2:]))
        if (rank < (values > noise).sum(-1)).any():  # the two methods agree if no more than noise is cut
            solution, rank = _by_pivoted_qr(matrix, columns, rcond)
    solution = solution.squeeze(-1) if holds_vectors(matrix, sides) else solution
    return Lstsq((solution, residuals, rank, values if driver in ("gelsd", "gelss") else values.new_empty(0)))


@operation(name="svd", out="same dtype")
def old_svd(input: Tensor, some: Flag = True, compute_uv: Flag = True) -> OldSvd:
    """`(U, S, V)`: the older form of `linalg.svd`, whose `V` is not transposed. Without `compute_uv` they are zeros.

    >>> tt.svd(tt.tensor([[3., 4.]])).S
    tensor([5.])
    """
    if compute_uv:
        u, values, vh = svd(input, not some)
        return OldSvd((u, values, vh.mT.conj_physical()))
    values, (*batch, rows, columns) = svdvals(input), input.shape
    return OldSvd((input.new_zeros(*batch, rows, rows), values, input.new_zeros(*batch, columns, columns)))


@operation(name="slogdet", out="same dtype")
def old_slogdet(input: Tensor) -> OldSlogdet:
    """The same as `linalg.slogdet`.

    >>> tt.slogdet(-tt.eye(3)).sign
    tensor(-1.)
    """
    return OldSlogdet(slogdet(input))


@operation()
def logdet(input: Tensor) -> Tensor:
    """The logarithm of each determinant, without overflow.

    >>> tt.logdet(tt.eye(200) * 10)
    tensor(460.5170)
    """
    sign, magnitude = slogdet(input)
    return sign.log() + magnitude


@operation()
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    """The older form of `linalg.pinv`.

    >>> tt.pinverse(tt.tensor([[1.], [2.]]))
    tensor([[0.2000, 0.4000]])
    """
    return pinv(input, rcond)


@operation(aliases=["linalg.matrix_exp"])
def matrix_exp(input: Tensor) -> Tensor:
    """The exponential of each square matrix. It needs SciPy.

    >>> tt.linalg.matrix_exp(tt.tensor([[0., 2.], [0., 0.]]))
    tensor([[1., 2.],
            [0., 1.]])
    """
    matrix = read_matrices(widened(input), square=True)
    wide = matrix.to(tt.promote_types(matrix.dtype, tt.float64))
    usable = wide.isfinite().all((-2, -1), True)
    finite = wide.where(usable, 0)
    halvings = (finite * 2.0**-60).abs().sum((-2, -1), True).log2().ceil().clamp(min=0)
    if halvings.any():  # where the tenth power overflows, SciPy gives NaN, or on aarch64 squares two billion times
        halvings = halvings.masked_fill(finite.matrix_power(10).abs().sum((-2, -1), True) < 1e300, 0)
    result: Tensor = in_scipy("linalg", lambda linalg, a: linalg.expm(a), finite * (-halvings).exp2(), blas_copies=10)
    while halvings.any():
        result, halvings = (result @ result).where(halvings > 0, result), (halvings - 1).clamp(min=0)
    return result.where(usable, wide.exp() if wide.size(-1) == 1 else tt.nan).to(input.dtype)
