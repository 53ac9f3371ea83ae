"""Linear algebra on matrices and batches of them. NumPy computes the decompositions."""

from tinytensor._engine.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor._ops.linalg.decompositions")
