"""Special functions. The rarer ones need SciPy."""

from tinytensor._ops.exports import export as _export

_export(globals())
