"""LU factors, systems that are solved from factors, and the forms that report a failure and do not raise."""

from __future__ import annotations

from bisect import bisect_left

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_same_dtype
from tinytensor._interop.numpy_functions import LinAlgError, in_scipy
from tinytensor._ops.linalg.decompositions import cholesky, holds_vectors, read_sides
from tinytensor._ops.linalg.matrices import read_matrices
from tinytensor._ops.results import CholeskyEx, InvEx, Lu, LuFactor, LuFactorEx, LuUnpack, SolveEx

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tinytensor._types import Flag, Tensor

_LARGEST_BLOCK = 16  # of a triangular matrix that is solved whole

function, _, operation = decorators(shape=shapes.factorised)


def _identity(like: Tensor) -> Tensor:
    return tt.eye(like.size(-1), dtype=like.dtype)


def _back_substitute(matrix: Tensor, sides: Tensor) -> Tensor:
    """Elimination leaves an upper triangle as it is, and would refuse only a zero on its diagonal."""
    order, half = matrix.size(-1), matrix.size(-1) // 2
    if order == 1:
        return sides / matrix
    if order <= _LARGEST_BLOCK and matrix.diagonal(0, -2, -1).all():
        return tt.linalg.solve(matrix, sides)
    last = _back_substitute(matrix[..., half:, half:], sides[..., half:, :])
    first = _back_substitute(matrix[..., :half, :half], sides[..., :half, :] - matrix[..., :half, half:] @ last)
    return tt.cat([first, last], -2)


@function(out="same dtype", namespace="linalg")
def solve_triangular(
    input: Tensor, B: Tensor, *, upper: Flag, left: Flag = True, unitriangular: Flag = False
) -> Tensor:
    """`solve` for triangular matrices. The other triangle is not read, nor is the diagonal if `unitriangular`.

    >>> tt.linalg.solve_triangular(tt.tensor([[1., 1.], [9., 2.]]), tt.tensor([[5.], [4.]]), upper=True)
    tensor([[3.],
            [2.]])
    """
    matrix, sides = read_matrices(input, square=True), read_matrices(B, square=False).to(input.dtype)
    if not left:
        return solve_triangular(matrix.mT, sides.mT, upper=not upper, unitriangular=unitriangular).mT
    if not upper:
        return solve_triangular(matrix.flip(-2, -1), sides.flip(-2), upper=True, unitriangular=unitriangular).flip(-2)
    sides = sides.expand(*tt.broadcast_shapes(matrix.shape[:-2], sides.shape[:-2]), -1, -1)
    sides = read_sides(matrix, sides[None] if sides.ndim < matrix.ndim else sides)
    return _back_substitute(matrix.triu(1) + _identity(matrix) if unitriangular else matrix.triu(), sides)


@operation(out="same dtype")
def cholesky_solve(input: Tensor, input2: Tensor, upper: Flag = False) -> Tensor:
    """Solve for the right sides in `input`, given the `linalg.cholesky` factor of the matrix.

    >>> tt.cholesky_solve(tt.tensor([[8.]]), tt.tensor([[2.]]))
    tensor([[2.]])
    """
    require_same_dtype(input, input2, "the factor")
    lower = read_matrices(input2, square=True).mT.conj_physical() if upper else input2
    return solve_triangular(lower.mT.conj_physical(), solve_triangular(lower, input, upper=False), upper=True)


@operation(out="same dtype")
def cholesky_inverse(input: Tensor, upper: Flag = False) -> Tensor:
    """The inverse of a matrix, given its `linalg.cholesky` factor.

    >>> tt.cholesky_inverse(tt.tensor([[2.]]))
    tensor([[0.2500]])
    """
    if not read_matrices(input, square=True).diagonal(0, -2, -1).all():
        raise LinAlgError("singular matrix")
    return cholesky_solve(_identity(input), input, upper)


def _factor_each(linalg: Any, matrices: Any, factors: Any, pivots: Any, faults: Any) -> Any:
    factor = linalg.get_lapack_funcs("getrf", (matrices,))
    for i, matrix in enumerate(matrices):
        factors[i], pivots[i], faults[i] = factor(matrix)
    return ()


@function(out="same dtype", namespace="linalg")
def lu_factor_ex(input: Tensor, *, pivot: Flag = True, check_errors: Flag = False) -> LuFactorEx:
    """`lu_factor` with an `info` for each matrix: 0, or which pivot is the first to be zero. It needs SciPy.

    >>> tt.linalg.lu_factor_ex(tt.ones(2, 2)).info
    tensor(2, dtype=tinytensor.int32)
    """
    *batch, rows, columns = read_matrices(input, square=False).shape
    if not pivot:
        raise RuntimeError("pivot=False is possible only on a GPU")
    factors, faults = input.new_empty(input.shape), tt.zeros(batch, dtype=tt.int32)
    pivots = faults.new_empty(*batch, min(rows, columns))
    if input.numel():
        in_scipy("linalg", _factor_each, input.reshape(-1, rows, columns), factors.view(-1, rows, columns),
                 pivots.view(faults.numel(), -1), faults.view(-1), blas_copies=1)
    if check_errors and faults.any():
        raise RuntimeError("a pivot is zero, so the factors cannot solve a system; lu_factor_ex gives them even so")
    return LuFactorEx((factors, pivots.add_(1), faults))


@function(out="same dtype", namespace="linalg")
def lu_factor(A: Tensor, *, pivot: Flag = True) -> LuFactor:
    """`(LU, pivots)`: both factors of `lu` in one matrix, and the row swaps, counted from 1. It needs SciPy.

    >>> tt.linalg.lu_factor(tt.tensor([[1., 1.], [2., 4.]])).pivots
    tensor([2, 2], dtype=tinytensor.int32)
    """
    return LuFactor(lu_factor_ex(A, pivot=pivot, check_errors=True)[:2])


def _row_order(pivots: Tensor, rows: int) -> Tensor:
    """Where each row of `L @ U` comes from."""
    if pivots.dtype is not tt.int32 or (pivots.numel() and not 1 <= int(pivots.min()) <= int(pivots.max()) <= rows):
        raise RuntimeError(f"the pivots must be int32, from 1 to {rows}, as lu_factor gives them")
    order = tt.arange(rows).repeat(*pivots.shape[:-1], 1)
    for row, other in enumerate(pivots.long().sub_(1).unsqueeze(-1).unbind(-2)):
        moved = order.gather(-1, other)
        order.scatter_(-1, other, order[..., row : row + 1].clone())[..., row : row + 1] = moved
    return order


@function(out="same dtype")
def lu_unpack(LU_data: Tensor, LU_pivots: Tensor, unpack_data: Flag = True, unpack_pivots: Flag = True) -> LuUnpack:
    """`(P, L, U)` from the results of `linalg.lu_factor`. What is not unpacked is empty.

    >>> tt.lu_unpack(tt.tensor([[2., 4.], [0.5, -1.]]), tt.tensor([2, 2], dtype=tt.int32)).L
    tensor([[1.0000, 0.0000],
            [0.5000, 1.0000]])
    """
    *batch, rows, columns = read_matrices(LU_data, square=False).shape
    rank, parts = min(rows, columns), [LU_data.new_empty(0) for _ in range(3)]
    if unpack_pivots:
        if LU_pivots.shape != (*batch, rank):
            raise ValueError(f"expected pivots of shape {(*batch, rank)}; got {tuple(LU_pivots.shape)}")
        parts[0] = (tt.arange(rows).unsqueeze(1) == _row_order(LU_pivots, rows).unsqueeze(-2)).to(LU_data.dtype)
    if unpack_data:
        lower = LU_data[..., :rank].tril(-1) + tt.eye(rows, rank, dtype=LU_data.dtype)
        parts[1:] = lower, LU_data[..., :rank, :].triu()
    return LuUnpack(parts)


@function(out="same dtype", namespace="linalg")
def lu(A: Tensor, *, pivot: Flag = True) -> Lu:
    """`(P, L, U)` with `P @ L @ U == A`: a permutation, and a lower and an upper triangle. It needs SciPy.

    >>> tt.linalg.lu(tt.tensor([[1., 1.], [2., 4.]])).U
    tensor([[ 2.,  4.],
            [ 0., -1.]])
    """
    factors, pivots, _ = lu_factor_ex(A, pivot=pivot)
    return Lu(lu_unpack(factors, pivots))


@function(out="same dtype", namespace="linalg")
def lu_solve(LU: Tensor, pivots: Tensor, B: Tensor, *, left: Flag = True, adjoint: Flag = False) -> Tensor:
    """`solve`, given the results of `lu_factor`. With `adjoint`, for the conjugate transpose of the matrix.

    >>> tt.linalg.lu_solve(tt.tensor([[2.]]), tt.tensor([1], dtype=tt.int32), tt.tensor([[8.]]))
    tensor([[4.]])
    """
    require_same_dtype(read_matrices(LU, square=True), read_matrices(B, square=False), "B")
    if not left:
        return lu_solve(LU, pivots, B.mT.conj_physical(), adjoint=not adjoint).mT.conj_physical()
    if pivots.shape != LU.shape[:-1] or B.size(-2) != LU.size(-1):
        raise RuntimeError(f"shapes {[tuple(each.shape) for each in (LU, pivots, B)]} do not fit one another")
    order, sides = tt.broadcast_tensors(_row_order(pivots, LU.size(-1)).unsqueeze(-1), B)
    if adjoint:
        LU = LU.mT.conj_physical()
        moved = solve_triangular(LU, solve_triangular(LU, sides, upper=False), upper=True, unitriangular=True)
        return moved.scatter(-2, order, moved)
    halfway = solve_triangular(LU, sides.gather(-2, order), upper=False, unitriangular=True)
    return solve_triangular(LU, halfway, upper=True)


def _attempted(
    compute: Callable[[Tensor], Tensor], locate: Callable[[Tensor], int], matrices: Tensor, check_errors: bool
) -> tuple[Tensor, Tensor]:
    """The results, with an identity in place of each matrix that fails, and what `locate` says of those."""
    faults = tt.zeros(matrices.shape[:-2], dtype=tt.int32)
    try:
        return compute(matrices), faults
    except LinAlgError:
        if check_errors:
            raise
    faults.view(-1)[:] = tt.tensor([locate(matrix) for matrix in matrices.reshape(-1, *matrices.shape[-2:])])
    return compute(matrices.where(faults[..., None, None] == 0, _identity(matrices))), faults


def _fails(compute: Callable[[Tensor], Tensor], matrix: Tensor) -> bool:
    try:
        compute(matrix)
    except LinAlgError:
        return True
    return False


def _first_dependent_column(matrix: Tensor) -> int:
    if not _fails(tt.inverse, matrix):
        return 0
    shares = tt.linalg.qr(matrix, "r").R.diagonal().abs().div_(matrix.norm(2, 0)).nan_to_num_(0)
    return int(shares.clamp_min_(len(matrix) * tt.finfo(shares.dtype).eps).argmin()) + 1


def _spoiled(results: Tensor, faults: Tensor, rank: int) -> Tensor:
    return results.masked_fill_(faults[(..., *[None] * rank)] > 0, tt.nan) if faults.any() else results


@function(out="same dtype", namespace="linalg")
def inv_ex(A: Tensor, *, check_errors: Flag = False) -> InvEx:
    """`(inverse, info)`. A singular matrix gives NaN, and as its `info` the first column that the earlier ones span.

    >>> tt.linalg.inv_ex(tt.ones(2, 2)).info
    tensor(2, dtype=tinytensor.int32)
    """
    results, faults = _attempted(tt.inverse, _first_dependent_column, A, check_errors)
    return InvEx((_spoiled(results, faults, 2), faults))


@function(out="same dtype", namespace="linalg")
def solve_ex(A: Tensor, B: Tensor, *, left: Flag = True, check_errors: Flag = False) -> SolveEx:
    """`(result, info)`: `solve`, with singular matrices reported as by `inv_ex`.

    >>> tt.linalg.solve_ex(tt.zeros(1, 1), tt.ones(1)).info
    tensor(1, dtype=tinytensor.int32)
    """
    results, faults = _attempted(lambda a: tt.linalg.solve(a, B, left=left), _first_dependent_column, A, check_errors)
    return SolveEx((_spoiled(results, faults, 1 if holds_vectors(A, B) else 2), faults))


@function(out="same dtype", namespace="linalg")
def cholesky_ex(input: Tensor, *, upper: Flag = False, check_errors: Flag = False) -> CholeskyEx:
    """`(L, info)`. A matrix that has no `cholesky` factor gives NaN, and the order of its first corner that has none.

    >>> tt.linalg.cholesky_ex(tt.tensor([[1., 0.], [0., -1.]])).info
    tensor(2, dtype=tinytensor.int32)
    """

    def factor(matrix: Tensor) -> Tensor:
        return cholesky(matrix, upper=upper)

    def locate(matrix: Tensor) -> int:
        order = bisect_left(range(len(matrix) + 1), True, key=lambda size: _fails(factor, matrix[:size, :size]))
        return order if order <= len(matrix) else 0

    results, faults = _attempted(factor, locate, input, check_errors)
    return CholeskyEx((_spoiled(results, faults, 2), faults))
