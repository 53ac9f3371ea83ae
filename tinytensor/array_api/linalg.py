"""The standard's linear algebra extension. Each function takes a matrix or a batch of them."""

from tinytensor._engine.homes import publish_all as _publish_all
from tinytensor.array_api._linalg import (
    cholesky, cross, det, diagonal, eig, eigh, eigvals, eigvalsh, inv, matrix_norm, matrix_power, matrix_rank, outer,
    pinv, qr, slogdet, solve, svd, svdvals, trace, vector_norm,
)
from tinytensor.array_api._products import matmul, matrix_transpose, tensordot, vecdot

__all__ = [
    "cholesky", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh", "inv", "matmul", "matrix_norm",
    "matrix_power", "matrix_rank", "matrix_transpose", "outer", "pinv", "qr", "slogdet", "solve", "svd", "svdvals",
    "tensordot", "trace", "vecdot", "vector_norm",
]
_publish_all(globals())
