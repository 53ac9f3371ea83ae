"""Windows for signals. Each is symmetric unless `sym` is false."""

from tinytensor._ops.exports import export as _export

_export(globals())
