"""Linear algebra on matrices and batches of them. NumPy computes the decompositions."""

from tinytensor._engine.homes import publish_all as _publish_all
from tinytensor._ops.bridge import LinAlgError
from tinytensor._ops.linalg import cholesky, det, eigh, inv, lstsq, norm, pinv, qr, solve, svd, vector_norm

__all__ = [
    "LinAlgError", "cholesky", "det", "eigh", "inv", "lstsq", "norm", "pinv", "qr", "solve", "svd", "vector_norm",
]
_publish_all(globals())
