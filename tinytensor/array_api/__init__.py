"""The Python array API standard over `Tensor`: `import tinytensor.array_api as xp`."""

from tinytensor._ops.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor.array_api._namespace")
