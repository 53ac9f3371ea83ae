"""Linear algebra on matrices and batches of them. NumPy computes the decompositions."""

from tinytensor._engine.exports import export as _export
from tinytensor._interop.numpy_functions import LinAlgError as LinAlgError

_export(globals())
