"""Batching under PyTorch's name. `tinytensor.collate` also takes `out=` and `convert=`."""

from tinytensor._engine.exports import export as _export

_export(globals())
