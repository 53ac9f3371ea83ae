"""Special functions. They are other names for those of the package."""

from tinytensor._engine.exports import export as _export

_export(globals())
