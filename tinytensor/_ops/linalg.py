"""Linear algebra on matrices and batches of them. NumPy computes the decompositions."""

from __future__ import annotations

from math import inf

from tinytensor._core.promotion import promote_types
from tinytensor._engine.outputs import deliver_all
from tinytensor._ops import matrices
from tinytensor._ops.bridge import (
    check_same_dtype,
    deliver,
    dim_or_axis,
    in_numpy,
    operand,
    read_dim,
    read_flag,
)
from tinytensor._ops.dims import broadcast_shapes
from tinytensor._ops.linalg_results import Eigh, Lstsq, Qr, Svd
from tinytensor._ops.matrices import read_matrices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    from tinytensor._tensor import Tensor
    from tinytensor._types import ArrayLike, DType, Int, Ints

    Named = TypeVar("Named")


def _deliver_all(
    named: Callable[[Sequence[Tensor]], Named], results: Sequence[Tensor], out: Sequence[Tensor] | None, op: str
) -> Named:
    return named(results if out is None else deliver_all(results, out, op))


def _check_choice(value: object, choices: tuple[str, ...], op: str, name: str) -> None:
    if value not in choices:
        error = RuntimeError if isinstance(value, str) else TypeError
        raise error(f"{op}: {name} must be one of {choices}; got {value!r}")


def finite(np: Any, array: Any) -> Any:
    """LAPACK's iterations may never end on other values."""
    if not np.isfinite(array).all():
        raise np.linalg.LinAlgError("the matrix holds an infinity or a value that is not a number")
    return array


def inv(A: ArrayLike, *, out: Tensor | None = None) -> Tensor:
    """The inverse of each square matrix. A singular one raises `LinAlgError`.

    >>> tt.linalg.inv(tt.tensor([[1., 2.], [0., 1.]]))
    tensor([[ 1., -2.],
            [ 0.,  1.]])
    """
    return matrices.inverse(A, out=out)


def det(A: ArrayLike, *, out: Tensor | None = None) -> Tensor:
    """The determinant of each square matrix.

    >>> tt.linalg.det(tt.tensor([[2., 1.], [0., 3.]]))
    tensor(6.)
    """
    return deliver(matrices.det(A), out, "det")


def _holds_vectors(matrix: Tensor, sides: Tensor) -> bool:
    return sides.ndim == 1 or sides.shape == matrix.shape[:-1]


def _read_sides(matrix: Tensor, sides: Tensor, op: str) -> Tensor:
    """The right-hand sides of a system, as matrices."""
    check_same_dtype(matrix, sides, op, "the right side")
    columns = sides.unsqueeze(-1) if _holds_vectors(matrix, sides) else sides
    if columns.ndim < 2 or columns.size(-2) != matrix.size(-2):
        raise RuntimeError(f"{op}: a right side of shape {tuple(sides.shape)} does not fit {tuple(matrix.shape)}")
    broadcast_shapes(matrix.shape[:-2], columns.shape[:-2])
    return columns


def solve(A: ArrayLike, B: ArrayLike, *, left: bool = True, out: Tensor | None = None) -> Tensor:
    """The X of `A @ X == B`, or of `X @ A == B` with `left=False`. A singular `A` raises `LinAlgError`.

    >>> tt.linalg.solve(tt.tensor([[1., 1.], [0., 2.]]), tt.tensor([5., 4.]))
    tensor([3., 2.])
    """
    matrix, sides = read_matrices(A, "solve", square=True), operand(B, "solve")
    vectors = _holds_vectors(matrix, sides)
    if not read_flag(left, "solve", "left"):
        if vectors:
            raise RuntimeError("solve: with left=False, B must hold matrices; unsqueeze it")
        return deliver(solve(matrix.mT, sides.mT).mT, out, "solve")
    result = in_numpy("solve", lambda np, a, b: np.linalg.solve(a, b), matrix, _read_sides(matrix, sides, "solve"))
    return deliver(result.squeeze(-1) if vectors else result, out, "solve")


def _cholesky(np: Any, a: Any, upper: bool) -> Any:
    factor = np.linalg.cholesky(a, upper=upper)
    if np.isnan(factor.diagonal(0, -2, -1)).any():  # not every LAPACK notices
        raise np.linalg.LinAlgError("matrix is not positive definite")
    return factor


def cholesky(input: ArrayLike, *, upper: bool = False, out: Tensor | None = None) -> Tensor:
    """The lower, or upper, triangular factor of each positive definite matrix. Only that triangle is read.

    >>> tt.linalg.cholesky(tt.tensor([[4., 2.], [2., 10.]]))
    tensor([[2., 0.],
            [1., 3.]])
    """
    matrix = read_matrices(input, "cholesky", square=True)
    return deliver(in_numpy("cholesky", _cholesky, matrix, read_flag(upper, "cholesky", "upper")), out, "cholesky")


def qr(A: ArrayLike, mode: str = "reduced", *, out: Sequence[Tensor] | None = None) -> Qr:
    """`(Q, R)` with `Q @ R == A`. `mode` is "reduced", "complete", or "r" for an empty `Q`.

    >>> q, r = tt.linalg.qr(tt.ones(3, 2))
    >>> q.shape, r.shape, tt.allclose(q @ r, tt.ones(3, 2))
    (tinytensor.Size([3, 2]), tinytensor.Size([2, 2]), True)
    """
    matrix = read_matrices(A, "qr", square=False)
    _check_choice(mode, ("reduced", "complete", "r"), "qr", "mode")
    result = in_numpy("qr", lambda np, a: np.linalg.qr(a, mode), matrix)
    return _deliver_all(Qr, (matrix.new_empty(0), result) if mode == "r" else result, out, "qr")


def svd(
    A: ArrayLike, full_matrices: bool = True, *, driver: None = None, out: Sequence[Tensor] | None = None
) -> Svd:
    """`(U, S, Vh)`: the singular values `S` in descending order, and their left and right vectors.

    >>> tt.linalg.svd(tt.tensor([[2., 0.], [0., -3.]])).S
    tensor([3., 2.])
    """
    matrix, full = read_matrices(A, "svd", square=False), read_flag(full_matrices, "svd", "full_matrices")
    if driver is not None:
        raise RuntimeError("svd: a driver can be chosen only on a GPU")
    results = in_numpy("svd", lambda np, a: np.linalg.svd(finite(np, a), full), matrix)
    return _deliver_all(Svd, results, out, "svd")


def eigh(input: ArrayLike, UPLO: str = "L", *, out: Sequence[Tensor] | None = None) -> Eigh:
    """`(eigenvalues, eigenvectors)` of each Hermitian matrix, ascending. Only the triangle `UPLO` is read.

    >>> tt.linalg.eigh(tt.tensor([[2., 1.], [1., 2.]])).eigenvalues
    tensor([1., 3.])
    """
    matrix = read_matrices(input, "eigh", square=True)
    _check_choice(UPLO, ("L", "U", "l", "u"), "eigh", "UPLO")
    return _deliver_all(Eigh, in_numpy("eigh", lambda np, a: np.linalg.eigh(a, UPLO), matrix), out, "eigh")


def _pseudoinverse(np: Any, a: Any, atol: Any, rtol: Any, hermitian: bool) -> tuple[Any, Any, Any]:
    """With the rank and the singular values. It is in double precision, so that using it loses no more."""
    if rtol is None:
        rtol = np.where(np.asarray(atol) > 0, 0, np.finfo(a.dtype).eps * max(a.shape[-2:]))
    u, values, vh = np.linalg.svd(finite(np, a).astype(np.promote_types(a.dtype, "float64")), False, True, hermitian)
    kept = values > np.maximum(atol, rtol * values.max(-1, initial=0))[..., None]
    inverse = (vh.conj().mT * np.where(kept, 1 / values, 0)[..., None, :]) @ u.conj().mT
    return inverse, kept.sum(-1), values.astype(a.real.dtype)


def pinv(
    input: ArrayLike, rcond: float | Tensor | None = None, hermitian: bool = False, *,
    atol: float | Tensor | None = None, rtol: float | Tensor | None = None, out: Tensor | None = None,
) -> Tensor:
    """The pseudoinverse of each matrix. Singular values up to `atol`, or `rtol` times the largest, count as zero.

    >>> tt.linalg.pinv(tt.tensor([[1.], [2.]]))
    tensor([[0.2000, 0.4000]])
    """
    matrix = read_matrices(input, "pinv", square=read_flag(hermitian, "pinv", "hermitian"))
    if rcond is not None and (atol is not None or rtol is not None):
        raise TypeError("pinv: rcond is another name for rtol, and goes with neither rtol nor atol")
    tolerances = 0 if atol is None else atol, rtol if rcond is None else rcond
    result = in_numpy("pinv", lambda *given: _pseudoinverse(*given)[0], matrix, *tolerances, hermitian)
    return deliver(result.to(matrix.dtype), out, "pinv")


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


def lstsq(
    input: ArrayLike, b: ArrayLike, rcond: float | None = None, *, driver: str | None = None,
    out: Sequence[Tensor] | None = None,
) -> Lstsq:
    """`(solution, residuals, rank, singular_values)` for the shortest X that brings `input @ X` nearest to `b`.

    Every `driver` uses the singular values. As in PyTorch, it says which of the last three are left empty.

    >>> tt.linalg.lstsq(tt.tensor([[1.], [1.]]), tt.tensor([[1.], [2.]])).solution
    tensor([[1.5000]])
    """
    matrix, sides = read_matrices(input, "lstsq", square=False), operand(b, "lstsq")
    driver = "gelsy" if driver is None else driver.lower() if isinstance(driver, str) else driver
    _check_choice(driver, ("gels", "gelsy", "gelsd", "gelss"), "lstsq", "driver")
    if not 0 <= matrix.ndim - sides.ndim <= 1:
        raise RuntimeError(f"lstsq: b must have {matrix.ndim} dims, or one fewer; got {sides.ndim}")
    solution, *others = in_numpy("lstsq", _least_squares, matrix, _read_sides(matrix, sides, "lstsq"), rcond, driver)
    solution = solution.squeeze(-1) if _holds_vectors(matrix, sides) else solution
    return _deliver_all(Lstsq, (solution, *others), out, "lstsq")


def _read_normed(given: object, dtype: DType | None, op: str) -> Tensor:
    tensor = operand(given, op)
    if not (tensor.is_floating_point() or tensor.is_complex()):
        raise RuntimeError(f"{op}: expected a float or complex dtype, got {tensor.dtype}")
    if dtype is None:
        return tensor
    wider = tensor.to(dtype)
    if wider.is_complex() != tensor.is_complex() or promote_types(tensor.dtype, dtype) is not wider.dtype:
        raise RuntimeError(f"{op}: dtype must be {tensor.dtype} or a wider one of its kind; got {wider.dtype}")
    return wider


def vector_norm(
    x: ArrayLike | None = None, ord: float = 2, dim: Int | Ints | None = None, keepdim: bool = False, *,
    dtype: DType | None = None, out: Tensor | None = None, input: ArrayLike | None = None,
    axis: Int | Ints | None = None, keepdims: bool = False,
) -> Tensor:
    """The `ord`-norm of the elements along `dim`, by default of all. `input` is another name for `x`.

    >>> tt.linalg.vector_norm(tt.tensor([[3., 4.], [0., -2.]]), dim=1)
    tensor([5., 2.])
    """
    if isinstance(ord, str) or ord is None or (x is not None and input is not None):
        raise TypeError(f"vector_norm: expected one tensor, and a number for ord; got ord={ord!r}")
    tensor = _read_normed(input if x is None else x, dtype, "vector_norm")
    result = tensor.norm(ord, dim_or_axis(dim, axis, None, "vector_norm"), keepdim or keepdims)
    return deliver(result, out, "vector_norm")


def _matrix_norm(np: Any, a: Any, ord: float | str) -> Any:
    if ord in ("nuc", 2, -2):
        values = np.linalg.svd(finite(np, a), compute_uv=False)
    else:
        values = abs(a).sum(-2 if ord in (1, -1) else -1)
    if isinstance(ord, str):
        return values.sum(-1)
    if ord < 0 and values.shape[-1] == 0:
        raise IndexError(f"norm: ord={ord} takes a minimum, and the matrix is empty")
    return values.max(-1, initial=0) if ord > 0 else values.min(-1)


def norm(
    input: ArrayLike, ord: float | str | None = None, dim: Int | Ints | None = None, keepdim: bool = False, *,
    out: Tensor | None = None, dtype: DType | None = None, axis: Int | Ints | None = None, keepdims: bool = False,
) -> Tensor:
    """A vector norm along one dim, or a matrix norm over two. Without `ord` and `dim`, the 2-norm of all elements.

    >>> x = tt.tensor([[1., -2.], [2., 4.]])
    >>> tt.linalg.norm(x), tt.linalg.norm(x, ord=1)
    (tensor(5.), tensor(6.))
    """
    tensor, keepdim = _read_normed(input, dtype, "norm"), keepdim or keepdims
    dims = dim_or_axis(dim, axis, None, "norm")
    if dims is None and ord is None:
        return deliver(tensor.norm(2, None, keepdim), out, "norm")
    dims = tuple(range(tensor.ndim)) if dims is None else dims if isinstance(dims, (tuple, list)) else (dims,)
    if len(dims) != 2 and (len(dims) != 1 or isinstance(ord, str)):
        raise RuntimeError(f"norm: there is no norm with ord={ord!r} over {len(dims)} dims")
    if len(dims) == 1 or ord is None or ord == "fro":
        return deliver(tensor.norm(2 if ord is None or ord == "fro" else ord, dims, keepdim), out, "norm")
    if tensor.ndim < 2 or ord not in ("nuc", 1, -1, 2, -2, inf, -inf):
        raise RuntimeError(f"norm: shape {tuple(tensor.shape)} has no matrix norm with ord={ord!r}")
    dims = [read_dim(dim, tensor.ndim, "norm") for dim in dims]
    matrix = tensor.movedim(dims, (-2, -1))
    if tensor.itemsize == 2 and ord not in ("nuc", 2, -2):
        result = in_numpy("norm", _matrix_norm, matrix.float(), ord).to(tensor.dtype)
    else:
        result = in_numpy("norm", _matrix_norm, read_matrices(matrix, "norm", square=False), ord)
    return deliver(result.unsqueeze(min(dims)).unsqueeze(max(dims)) if keepdim else result, out, "norm")
