"""Linear algebra on matrices and batches of them. NumPy computes the decompositions."""

from tinytensor._interop.numpy_functions import LinAlgError as LinAlgError
from tinytensor._ops.exports import export as _export

_export(globals())
