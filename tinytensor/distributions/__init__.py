"""Probability distributions, under the names that `torch.distributions` gives them."""

import sys as _sys

from tinytensor._ops.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor.distributions._exports")

# Stored pickles of an inverse transform look for its class there.
_sys.modules["tinytensor._distributions.transforms"] = _sys.modules[__name__]
