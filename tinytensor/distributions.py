"""Probability distributions, under the names that `torch.distributions` gives them."""

from tinytensor._engine.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor._distributions")
