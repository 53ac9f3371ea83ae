"""Special functions. The rarer ones need SciPy."""

from tinytensor._engine.exports import export as _export

_export(globals())
