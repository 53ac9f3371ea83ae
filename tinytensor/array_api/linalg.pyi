# Written by `python -m tools.describe`.

from tinytensor.array_api._linalg import cholesky as cholesky
from tinytensor.array_api._linalg import cross as cross
from tinytensor.array_api._linalg import det as det
from tinytensor.array_api._linalg import diagonal as diagonal
from tinytensor.array_api._linalg import eig as eig
from tinytensor.array_api._linalg import eigh as eigh
from tinytensor.array_api._linalg import eigvals as eigvals
from tinytensor.array_api._linalg import eigvalsh as eigvalsh
from tinytensor.array_api._linalg import inv as inv
from tinytensor.array_api._products import matmul as matmul
from tinytensor.array_api._linalg import matrix_norm as matrix_norm
from tinytensor.array_api._linalg import matrix_power as matrix_power
from tinytensor.array_api._linalg import matrix_rank as matrix_rank
from tinytensor.array_api._products import matrix_transpose as matrix_transpose
from tinytensor.array_api._linalg import outer as outer
from tinytensor.array_api._linalg import pinv as pinv
from tinytensor.array_api._linalg import qr as qr
from tinytensor.array_api._linalg import slogdet as slogdet
from tinytensor.array_api._linalg import solve as solve
from tinytensor.array_api._linalg import svd as svd
from tinytensor.array_api._linalg import svdvals as svdvals
from tinytensor.array_api._products import tensordot as tensordot
from tinytensor.array_api._linalg import trace as trace
from tinytensor.array_api._products import vecdot as vecdot
from tinytensor.array_api._linalg import vector_norm as vector_norm

__all__ = [
    "cholesky", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh", "inv", "matmul", "matrix_norm",
    "matrix_power", "matrix_rank", "matrix_transpose", "outer", "pinv", "qr", "slogdet", "solve", "svd", "svdvals",
    "tensordot", "trace", "vecdot", "vector_norm"
]
