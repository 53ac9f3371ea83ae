"""Datasets, samplers and a loader, under PyTorch's names. `tinytensor.collate` also takes `out=` and `convert=`."""

from tinytensor._ops.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor.utils._data")
