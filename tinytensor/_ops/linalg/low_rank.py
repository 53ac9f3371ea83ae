"""Approximate decompositions, by the randomised subspace iteration of Halko, Martinsson and Tropp (2009)."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.linalg.matrices import read_matrices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor

function, _, _ = decorators(shape=shapes.as_written, aten=[])

MOST_ITERATIONS = 10_000  # a few are usual


@function()
def svd_lowrank(
    A: Tensor, q: int | None = 6, niter: int | None = 2, M: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """`(U, S, V)` for about the `q` largest singular values of `A - M`. It draws random numbers.

    `niter` is at most 10,000.

    >>> tt.svd_lowrank(tt.ones(3, 3), 1)[1].round()
    tensor([3.])
    """
    if niter is not None and niter > MOST_ITERATIONS:
        raise ValueError(f"niter must be at most {MOST_ITERATIONS}; got {niter}")
    matrix = read_matrices(A if M is None else A - M.expand_as(A), square=False)
    if matrix.size(-2) < matrix.size(-1):
        v, values, u = svd_lowrank(matrix.mH, q, niter)
        return u, values, v
    probes = tt.randn(matrix.size(-1), 6 if q is None else q, dtype=matrix.dtype, device=matrix.device)
    basis = tt.linalg.qr(matrix @ probes).Q
    for _ in range(2 if niter is None else niter):
        basis = tt.linalg.qr(matrix @ tt.linalg.qr(matrix.mH @ basis).Q).Q
    u, values, vh = tt.linalg.svd(basis.mH @ matrix, full_matrices=False)
    return basis @ u, values, vh.mH


@function()
def pca_lowrank(A: Tensor, q: int | None = None, center: bool = True, niter: int = 2) -> tuple[Tensor, Tensor, Tensor]:
    """`svd_lowrank` of the rows less their mean. The columns of `V` are the principal directions.

    >>> tt.pca_lowrank(tt.tensor([[1., 5.], [3., 5.], [5., 5.]]), 1)[2].abs().round().T
    tensor([[1., 0.]])
    """
    most = min(read_matrices(A, square=False).shape[-2:])
    rank = min(6, most) if q is None else q
    if not 0 <= rank <= most or niter < 0:
        raise ValueError(f"q must be from 0 to {most}, and niter at least 0; got {q} and {niter}")
    return svd_lowrank(A - A.mean(-2, keepdim=True) if center else A, rank, niter)
